//! The rule that picks, from the blocks of a shader or a GL program, those that a caller asks for.
//! The macros and `ShaderBlocks` share it, so a struct means the same block at compile time and at
//! run time.
//!
//! [`find`] takes a list of [`Entry`]s and a [`Wanted`], and tries three things in turn:
//!
//! 1. The wanted name and its aliases, against all the names of each block. The best [`Rank`] wins.
//! 2. For a struct of push constants, every block of push constants, whatever it is called.
//! 3. Otherwise the blocks that have no name, by the wanted set and binding.
//!
//! If nothing is found, [`not_found`] makes an error that lists the blocks.

use std::sync::Arc;

use ubo_layout::{BlockKind, nearest, quoted_list, shown};

use crate::entry::{Entry, Key};
use crate::fault::{Fault, faults};
use crate::location::Location;

/// What a struct, or a caller of `ShaderBlocks::get`, asks for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub name: &'a str,
    /// Other names to try, in order, where shaders call one block differently.
    pub aliases: &'a [&'a str],
    /// `None` takes a block of any kind.
    pub kind: Option<BlockKind>,
    /// With `binding`, this finds a block that has no name. `None` takes any set.
    pub set: Option<u32>,
    pub binding: Option<u32>,
}

impl<'a> Wanted<'a> {
    /// Asks for a block of any kind by this one name.
    pub fn named(name: &'a str) -> Wanted<'a> {
        Wanted { name, aliases: &[], kind: None, set: None, binding: None }
    }

    /// The name, and then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// Each name under which a wanted entry may be listed: the [`names`](Self::names), and for one
    /// such as `Lights[1]`, also `Lights`.
    pub fn stems(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.names().chain(self.names().filter_map(|name| Some(name.split_once('[')?.0)))
    }

    /// The best way in which one of the wanted names finds `entry`, whatever its kind. For a name
    /// such as `Lights[1]`, the second value is the index into the array of blocks.
    pub fn rank_of<B>(&self, entry: &Entry<B>) -> Option<(Rank, Option<usize>)> {
        let ranks = self.names().enumerate().filter_map(|(position, name)| {
            let of_element = || {
                let (stem, index) = name.strip_suffix(']')?.split_once('[')?;
                let element = index.parse().ok().filter(|&index| Some(index) < entry.elements)?;
                Some((entry.key_of(stem)?, Some(element)))
            };
            let (key, element) = entry.key_of(name).map(|key| (key, None)).or_else(of_element)?;
            Some((Rank { is_plain: key == Key::Plain, position, key }, element))
        });
        ranks.min()
    }

    /// Whether `entry` has no name, and is at the binding that is wanted.
    pub fn binds<B>(&self, entry: &Entry<B>) -> bool {
        entry.is_nameless
            && entry.binding.is_some_and(|binding| Some(binding) == self.binding)
            && self.set.is_none_or(|set| Some(set) == entry.set)
    }
}

/// How well a name finds a block. The least rank wins, and the fields are compared in order, so any
/// name that the shader spells exactly wins over one that matches only once it is unmangled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Whether `key` is [`Key::Plain`].
    is_plain: bool,
    /// Which of the wanted names matched: 0 for the struct's own, and then its aliases.
    position: usize,
    pub key: Key,
}

/// An index into the entries, and the element that is meant if that entry is an array of blocks.
#[derive(Clone, Copy)]
pub struct Hit {
    pub index: usize,
    pub element: Option<usize>,
}

/// The blocks that a search found.
pub struct Selection<T> {
    /// The list is never empty.
    pub hits: Vec<T>,
    /// Whether a struct has to fit only one of the hits, as with blocks of push constants that no
    /// name tells apart. Otherwise the hits are copies of one block, as several stages have, and
    /// the struct has to fit them all.
    pub is_choice: bool,
}

/// Looks for `wanted` by name, then among the push constants, and then among the nameless blocks.
pub fn find<B>(entries: &[Entry<B>], wanted: Wanted<'_>) -> Option<Selection<Hit>> {
    let all_of =
        |hits: Vec<Hit>| (!hits.is_empty()).then_some(Selection { hits, is_choice: false });
    let select = |test: &dyn Fn(&Entry<B>) -> bool| {
        let indices = (0..entries.len()).filter(|&index| test(&entries[index]));
        all_of(indices.map(|index| Hit { index, element: None }).collect())
    };
    let has_kind = |entry: &Entry<B>| wanted.kind.is_none_or(|kind| kind == entry.kind);

    if let Some(found) = all_of(by_name(entries, wanted, &has_kind)) {
        return Some(found);
    }
    if wanted.kind == Some(BlockKind::PushConstant) {
        return select(&has_kind).map(|found| Selection { is_choice: true, ..found });
    }
    select(&|entry| has_kind(entry) && wanted.binds(entry))
}

/// The entries that pass `has_kind`, and that share the best [`Rank`] among those that do.
fn by_name<B>(
    entries: &[Entry<B>],
    wanted: Wanted<'_>,
    has_kind: &dyn Fn(&Entry<B>) -> bool,
) -> Vec<Hit> {
    let each = entries.iter().enumerate().filter(|(_, entry)| has_kind(entry));
    let ranked = each.filter_map(|(index, entry)| {
        let (rank, element) = wanted.rank_of(entry)?;
        Some((rank, Hit { index, element }))
    });
    let ranked: Vec<(Rank, Hit)> = ranked.collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, hit)| hit).collect()
}

/// The error for a block that has the wanted name, but is of another kind.
pub(crate) fn wrong_kind<B>(entries: &[Entry<B>], wanted: Wanted<'_>) -> Option<Fault> {
    let hit = *by_name(entries, wanted, &|_| true).first()?;
    let Entry { at, kind, .. } = &entries[hit.index];
    let cure = match (kind, wanted.kind) {
        (BlockKind::Uniform, Some(BlockKind::PushConstant)) => "remove `push_constant`",
        _ => kind.advice(),
    };
    Some(
        NotSelected::WrongKind { name: wanted.name.into(), at: at.clone(), kind: *kind, cure }
            .into(),
    )
}

/// The error for the struct `name`, which has to say which of several blocks of push constants it
/// stands for. `labels` are the names of those blocks.
pub fn several_push_constants<'a>(
    name: &str,
    labels: impl ExactSizeIterator<Item = &'a str>,
) -> Fault {
    NotSelected::SeveralPushConstants { name: shown(name), list: quoted_list(labels) }.into()
}

/// Says why [`find`] found nothing in `owner`, which is a path or a phrase such as "the program".
pub fn not_found<B>(entries: &[Entry<B>], wanted: Wanted<'_>, owner: &str) -> Fault {
    if let Some(fault) = wrong_kind(entries, wanted) {
        return fault;
    }
    let (owner, name) = (owner.into(), shown(wanted.name));
    let names = || entries.iter().map(|entry| &*entry.name);
    let mut labels: Vec<String> = entries.iter().map(Entry::label).collect();
    labels.dedup();
    let list = quoted_list(labels.iter().map(String::as_str));

    match nearest(wanted.name, names()) {
        _ if entries.is_empty() => NotSelected::NoBlocks { owner, name },
        _ if wanted.kind == Some(BlockKind::PushConstant) => {
            NotSelected::PushConstants { owner, list }
        }
        Some(near) => NotSelected::Misspelled { owner, name, list, near: shown(near) },
        None if names().all(str::is_empty) => NotSelected::Nameless { owner, name, list },
        None => NotSelected::Others { owner, name, list },
    }
    .into()
}

faults!(
    #[cures(_)]
    enum NotSelected {
        #[kind(NotFound)]
        #[says("`{name}`{} is a {}: {cure} instead", at.phrase(), kind.noun())]
        WrongKind { name: Arc<str>, at: Location, kind: BlockKind, cure: &'static str },
        #[kind(NotFound)]
        #[says(
            "{owner} has no push constants, only {list}: declare them, or for a struct, remove \
             `push_constant`"
        )]
        PushConstants { owner: String, list: String },
        #[kind(Mismatch)]
        #[says(
            "the shader has several blocks of push constants, {list}, and none is called `{name}`: \
             name the struct's own with `#[ubo(name = \"...\")]`"
        )]
        SeveralPushConstants { name: String, list: String },
        #[kind(NotFound)]
        #[says(
            "{owner} has no block{}, nor any other: check that it is the right one",
            if name.is_empty() { " of that kind".into() } else { format!(" `{name}`") }
        )]
        NoBlocks { owner: String, name: String },
        #[kind(NotFound)]
        #[says(
            "{owner} has no block `{name}`, only {list}: did you mean `{near}`? For a struct, that \
             is `#[ubo(name = \"{near}\")]`"
        )]
        Misspelled { owner: String, name: String, list: String, near: String },
        #[kind(NotFound)]
        #[says(
            "{owner} has no block `{name}`, only {list}, since its blocks have no names: give the \
             struct a `binding` and a `set` as numbers, or `push_constant`, find the block with \
             `at`, or compile the shader with names"
        )]
        Nameless { owner: String, name: String, list: String },
        #[kind(NotFound)]
        #[says(
            "{owner} has no block `{name}`, only {list}: ask for one of those. For a struct, name \
             one with `#[ubo(name = \"...\")]`, or with `alias` if shaders differ"
        )]
        Others { owner: String, name: String, list: String },
    }
);
