//! Pairs Rust structs with items, by names alone. In go the pairs that `shader` gave and the items
//! in scope, and out come all pairs. Layouts play no part, since a stale block may fit a struct
//! that was never meant for it.
//!
//! A struct *claims* each item that one of its names finds. [`pair`] grants the claims in rounds,
//! the surest first, and each round takes only what the earlier ones left.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::vec::Vec;

use ubo_layout::{BlockKind, Language};
use ubo_reflect::Key;

use super::compare::has_right_kind;
use super::coverage::Coverage;
use super::items::{Item, ItemId, Items, Role, Site};
use super::named_files::NamedFiles;
use super::pairs::Pairs;
use super::scope::Scope;
use super::structs::{RustStruct, RustStructs, StructId};

pub(super) struct Pairing {
    pub pairs: Pairs,
    /// Groups of structs that claim one item by the same name, and have no `shader` to settle it.
    pub rivals: Vec<Vec<StructId>>,
}

pub(super) fn pair(
    structs: &RustStructs,
    items: &Items,
    scope: &Scope,
    named: &NamedFiles,
) -> Pairing {
    let mut matchmaker = Matchmaker::new(structs, items, scope, named);
    matchmaker.blocks_by_name();
    matchmaker.given_types(false);
    matchmaker.whatever_is_uncovered();
    matchmaker.given_types(true);
    matchmaker.other_namesakes();
    matchmaker.blocks_of_another_kind();
    let Matchmaker { pairs, rivals, .. } = matchmaker;
    Pairing { pairs, rivals: rivals.into_values().map(Vec::from_iter).collect() }
}

/// The way in which one of the struct's names finds `item`, if it could stand for that.
pub(super) fn claim(own: &RustStruct, item: &Item) -> Option<Key> {
    let wanted = own.wanted();
    let is_possible = match item.role {
        Role::Block => !own.is_glsl_struct(),
        _ if wanted.kind == Some(BlockKind::PushConstant) => false,
        Role::Nested => true,
        Role::Declared => own.is_glsl_struct() || !item.lacks_offsets(),
    };
    let by_binding = (item.role == Role::Block && wanted.binds(&item.entry)).then_some(Key::Own);
    wanted.rank_of(&item.entry).map(|(rank, _)| rank.key).or(by_binding).filter(|_| is_possible)
}

/// Whether `key` finds a block by a name of its own, and not by that of a struct inside it.
fn is_direct(key: Key, item: &Item) -> bool {
    item.role == Role::Block && !matches!(key, Key::WrappedStruct | Key::WrappedMember)
}

struct Matchmaker<'a> {
    structs: &'a RustStructs,
    items: &'a Items,
    scope: &'a Scope,
    pairs: Pairs,
    /// By the first struct of each group.
    rivals: BTreeMap<StructId, BTreeSet<StructId>>,
    /// For each item, the claims of the structs that go by name.
    claims: Vec<Vec<(StructId, Key)>>,
    /// For each item, the structs with `shader` that may have it if nothing else does.
    fallbacks: HashMap<ItemId, Vec<StructId>>,
    /// The declarations that a struct with `shader` stands for: each such struct, and the hash of
    /// the members that it met there.
    taken: HashMap<&'a Site, Vec<(StructId, u64)>>,
}

impl<'a> Matchmaker<'a> {
    fn new(
        structs: &'a RustStructs,
        items: &'a Items,
        scope: &'a Scope,
        named: &NamedFiles,
    ) -> Self {
        let mut pairs = Pairs::new(structs.len(), items.len());
        let mut taken: HashMap<&Site, Vec<_>> = HashMap::new();
        for &(own, item) in &named.pairs {
            pairs.add(own, item, structs);
            let met = (own, items[item].members_hash());
            let takers = taken.entry(&items[item].members_site).or_default();
            if takers.last() != Some(&met) {
                takers.push(met);
            }
        }
        let mut fallbacks: HashMap<ItemId, Vec<StructId>> = HashMap::new();
        for &(own, item) in &named.namesakes {
            fallbacks.entry(item).or_default().push(own);
        }
        let claims = claims_by_name(structs, items, scope);
        Matchmaker {
            structs,
            items,
            scope,
            pairs,
            rivals: BTreeMap::new(),
            claims,
            fallbacks,
            taken,
        }
    }

    fn coverage(&self) -> Coverage<'_> {
        Coverage { items: self.items, structs: self.structs, pairs: &self.pairs }
    }

    fn blocks(&self) -> impl Iterator<Item = ItemId> + use<'a> {
        let items = self.items;
        self.scope.items.iter().copied().filter(move |&id| items[id].role == Role::Block)
    }

    /// Whether the struct is for this kind of item, and if it is a range, whether that is read.
    fn suits(&self, own: StructId, item: ItemId) -> bool {
        let own = &self.structs[own];
        has_right_kind(own, &self.items[item])
            && (!own.is_range() || self.coverage().reads_from(item, own))
    }

    /// The structs that go by name, claim `item` and suit it, and whose claim passes `test`.
    fn claimants(&self, item: ItemId, test: impl Fn(StructId, Key) -> bool) -> Vec<StructId> {
        let claims = self.claims[item].iter().filter(|&&(own, key)| {
            !self.structs[own].is_generated() && test(own, key) && self.suits(own, item)
        });
        claims.map(|&(own, _)| own).collect()
    }

    /// Pairs `item` with each of `claimants`, but for those that cannot be told apart.
    fn grant(&mut self, item: ItemId, claimants: Vec<StructId>) {
        let mut groups: BTreeMap<_, Vec<StructId>> = BTreeMap::new();
        for id in claimants {
            let own = &self.structs[id];
            // All structs that find a block by its binding ask for it in the same way.
            let name = own.wanted().rank_of(&self.items[item].entry).map(|_| own.checked.name);
            groups.entry((name, own.checked.options.offset)).or_default().push(id);
        }
        for group in groups.into_values() {
            match group[..] {
                [only] => self.pairs.add(only, item, self.structs),
                _ => self.rivals.entry(group[0]).or_default().extend(group),
            }
        }
    }

    /// A struct with no `shader` takes each block of its name that no `shader` has led to. Ranges
    /// of push constants share a block.
    fn blocks_by_name(&mut self) {
        for block in self.blocks() {
            let is_free = !self.coverage().has_writer(block);
            let has_room = self.coverage().writers(block).all(RustStruct::is_range)
                && !self.coverage().is_covered(block);
            let claimants = self.claimants(block, |own, key| {
                is_direct(key, &self.items[block])
                    && (is_free || has_room && self.structs[own].is_range())
            });
            self.grant(block, claimants);
        }
    }

    /// A type from `with` takes what has its name and no struct. That is a block that has the name
    /// itself, or if `is_last_round`, a struct or a block that only wraps one.
    fn given_types(&mut self, is_last_round: bool) {
        let mut by_name: HashMap<&str, Vec<StructId>> = HashMap::new();
        for (name, own) in &self.structs.given {
            by_name.entry(name).or_default().push(*own);
        }
        for &id in self.scope.items.iter().filter(|_| !by_name.is_empty()) {
            let item = &self.items[id];
            let has_struct = match item.role {
                Role::Block => self.coverage().has_writer(id) && self.coverage().is_covered(id),
                Role::Nested | Role::Declared => !self.pairs.structs_of(id).is_empty(),
            };
            let is_in_round = |name: &str| {
                item.entry.key_of(name).is_some_and(|key| is_direct(key, item) != is_last_round)
            };
            let label = item.entry.label();
            let names = item.names().map(|name| &**name).filter(|name| is_in_round(name));
            // A block with no name goes by its label, such as `at(0, 1)`.
            let names = names.chain(item.names().next().is_none().then_some(&*label));
            let given = names.filter_map(|name| by_name.get(name)).flatten().copied();
            let is_read = |&own: &StructId| !self.structs[own].is_range() || self.suits(own, id);
            let given: Vec<StructId> = given.filter(is_read).collect();
            if !has_struct && !item.lacks_offsets() {
                given.into_iter().for_each(|own| self.pairs.add(own, id, self.structs));
            }
        }
    }

    /// A block that is not yet covered goes to the struct that it wraps, and failing that, each of
    /// its arrays goes to the struct of its elements.
    fn whatever_is_uncovered(&mut self) {
        for block in self.blocks() {
            let has_room = self.coverage().writers(block).all(RustStruct::is_range);
            if has_room && !self.coverage().is_covered(block) {
                self.grant_to_anyone(block);
            }
            let gaps = self.coverage().gaps(block);
            let elements: Vec<ItemId> = gaps.iter().filter_map(|gap| gap.element).collect();
            elements.into_iter().for_each(|element| self.grant_to_anyone(element));
        }
    }

    /// Pairs an item that a block needs with the first of these that claims it:
    ///
    /// 1. a struct with `shader` that has the item in its own files, or has the same declaration
    /// 2. a struct that goes by name
    /// 3. a struct with `shader` that has another layout of that declaration, which will most
    ///    likely be a mismatch
    /// 4. a struct that `include_blocks!` wrote from another file
    fn grant_to_anyone(&mut self, id: ItemId) {
        let item = &self.items[id];
        let can_have =
            |own: &StructId| claim(&self.structs[*own], item).is_some() && self.suits(*own, id);
        let (same_layout, other_layout) = self.takers_of_declaration(item);
        let in_own_files = self.fallbacks.get(&id).into_iter().flatten().copied();
        let mut chosen: Vec<StructId> = in_own_files.chain(same_layout).filter(can_have).collect();
        if chosen.is_empty() {
            let by_name = self.claimants(id, |_, _| true);
            if !by_name.is_empty() {
                return self.grant(id, by_name);
            }
            chosen.extend(other_layout.into_iter().filter(can_have));
        }
        if chosen.is_empty() {
            let claimants = self.claims[id].iter().map(|&(own, _)| own);
            chosen.extend(claimants.filter(|&own| self.structs[own].is_generated()).find(can_have));
        }
        chosen.into_iter().for_each(|own| self.pairs.add(own, id, self.structs));
    }

    /// The structs with `shader` that stand for the declaration of the item's members, or of the
    /// struct that it wraps: those that met the item's layout there, and those that met another.
    fn takers_of_declaration(&self, item: &Item) -> (Vec<StructId>, Vec<StructId>) {
        let wraps = item.schema().is_ok_and(|schema| schema.record().wrapped().is_some());
        let wrapped = item.inner.first().filter(|_| wraps).map(|&(_, inner)| &self.items[inner]);
        let (mut same_layout, mut other_layout) = (Vec::new(), Vec::new());
        for shared in [item].into_iter().chain(wrapped) {
            for &(own, members) in self.taken.get(&shared.members_site).into_iter().flatten() {
                let is_same = members == shared.members_hash();
                if is_same { same_layout.push(own) } else { other_layout.push(own) }
            }
        }
        (same_layout, other_layout)
    }

    /// A struct is compared with every other item of its name, though no block needs that. A field
    /// is spared where the block around the item is covered, since the two sides of a pair may nest
    /// differently.
    fn other_namesakes(&mut self) {
        let exposed = self.coverage().exposed(self.scope);
        for &id in &self.scope.items {
            let item = &self.items[id];
            let partners = self.pairs.structs_of(id);
            // A block that only wraps a struct may have a partner for each of its two names.
            let is_settled = self.taken.contains_key(&item.members_site)
                || item.role == Role::Nested && !partners.is_empty()
                || partners.iter().any(|&other| !self.structs[other].goes_by_name());
            if is_settled {
                continue;
            }
            let claimants = self.claimants(id, |own, key| {
                let is_spared = self.pairs.is_held(own) && !exposed.contains(&id);
                !is_direct(key, item)
                    && !is_spared
                    && has_comparable_offsets(&self.structs[own], item)
            });
            self.grant(id, claimants);
        }
    }

    /// A struct and a block of one name that have nothing else are a pair, whose error says which
    /// derive the struct needs.
    fn blocks_of_another_kind(&mut self) {
        for block in self.blocks() {
            let item = &self.items[block];
            let is_lonely = |&(own, key): &(StructId, Key)| {
                is_direct(key, item)
                    && !has_right_kind(&self.structs[own], item)
                    && !self.pairs.accounts_for(own)
            };
            let lonely = self.claims[block].iter().find(|claim| is_lonely(claim));
            if let (Some(&(own, _)), []) = (lonely, self.pairs.structs_of(block)) {
                self.pairs.add(own, block, self.structs);
            }
        }
    }
}

/// Whether `own` could be meant for the bytes of `item`, which it claims but does not have to have.
fn has_comparable_offsets(own: &RustStruct, item: &Item) -> bool {
    let is_uniform_block = own.checked.is_packed && own.checked.options.kind == BlockKind::Uniform;
    match item.role {
        _ if own.is_glsl_struct() => true,
        _ if item.is_left_to_driver() => false,
        Role::Block => true,
        // Only in WGSL does a `UniformBlock` stand for a struct.
        Role::Nested | Role::Declared => !is_uniform_block || item.language == Language::Wgsl,
    }
}

/// For each item in scope, the structs that claim it and name no file, or were generated.
fn claims_by_name(
    structs: &RustStructs,
    items: &Items,
    scope: &Scope,
) -> Vec<Vec<(StructId, Key)>> {
    let mut by_name: HashMap<&str, Vec<StructId>> = HashMap::new();
    let mut by_binding: HashMap<u32, Vec<StructId>> = HashMap::new();
    for (id, own) in structs.iter().filter(|(_, own)| own.goes_by_name() || own.is_generated()) {
        own.wanted().stems().for_each(|name| by_name.entry(name).or_default().push(id));
        if let Some(binding) = own.checked.options.binding {
            by_binding.entry(binding).or_default().push(id);
        }
    }
    let mut all = std::vec![Vec::new(); items.len()];
    for &id in &scope.items {
        let item = &items[id];
        let named = item.names().filter_map(|name| by_name.get(&**name));
        let binding = item.entry.binding.filter(|_| item.entry.is_nameless);
        let bound = binding.and_then(|binding| by_binding.get(&binding));
        let candidates: BTreeSet<StructId> = named.chain(bound).flatten().copied().collect();
        let claims =
            candidates.into_iter().filter_map(|own| Some((own, claim(&structs[own], item)?)));
        all[id] = claims.collect::<Vec<_>>();
        // A name that a composer may have mangled counts only where no exact name does.
        if all[id].iter().any(|&(_, key)| key != Key::Plain) {
            all[id].retain(|&(_, key)| key != Key::Plain);
        }
    }
    all
}
