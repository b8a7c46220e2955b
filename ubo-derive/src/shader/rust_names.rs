//! Turns a shader's names and comments into Rust ones, for `include_blocks!`.
//!
//! A shader's name may be a Rust keyword, may clash with another once it is in snake_case, or may
//! have been mangled by a shader composer such as naga_oil. A comment may hold text that rustdoc
//! would take for a link or a test. The result here always compiles.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, Span};
use ubo_layout::{is_identifier, snake_case};
use ubo_reflect::Record;

/// Hands out identifiers that differ from each other.
#[derive(Default)]
pub struct Namespace {
    taken: HashSet<String>,
    /// For each name, the last number that was tried after it, so that many clashes stay linear.
    last_suffix: HashMap<String, usize>,
}

impl Namespace {
    /// An identifier for `name`, or if that is taken, for `name_2`, `name_3` and so on. A keyword
    /// becomes a raw identifier, or gets a `_` after it if it cannot be raw.
    pub fn claim(&mut self, name: &str) -> Ident {
        let name = match name {
            "_" | "crate" | "self" | "Self" | "super" => format!("{name}_"),
            _ => name.into(),
        };
        let mut unique = name.clone();
        let suffix = self.last_suffix.entry(name.clone()).or_insert(1);
        while !self.taken.insert(unique.clone()) {
            *suffix += 1;
            unique = format!("{}_{suffix}", name.trim_end_matches('_'));
        }
        // A raw identifier is the plain one wherever that is no keyword, in any edition.
        Ident::new_raw(&unique, Span::call_site())
    }

    /// The names of the fields for `members`, in the same order. A member that is in snake_case
    /// already claims its name first, and so keeps it.
    pub fn fields<'a>(members: impl Iterator<Item = &'a str>) -> Vec<Ident> {
        let mut names: Vec<_> =
            members.enumerate().map(|(index, name)| (snake_case(name), name, index)).collect();
        names.sort_by_key(|(snake, name, _)| snake != name);
        let mut namespace = Namespace::default();
        let mut idents: Vec<_> =
            names.iter().map(|(snake, _, index)| (*index, namespace.claim(snake))).collect();
        idents.sort_by_key(|(index, _)| *index);
        idents.into_iter().map(|(_, ident)| ident).collect()
    }
}

/// Decides which structs get back the name that they had before a composer mangled it.
pub struct TypeNames<'a> {
    /// For each name that a struct could get, the [`members_key`] of each struct that could get it.
    claims: HashMap<&'a str, HashSet<u64>>,
}

impl<'a> TypeNames<'a> {
    /// Collects the names of `blocks`, and of all structs inside them.
    pub fn new(blocks: impl Iterator<Item = &'a Record>) -> TypeNames<'a> {
        let mut pending: Vec<&Record> = blocks.collect();
        let mut seen: HashSet<*const Record> = HashSet::new();
        let mut claims = HashMap::<_, HashSet<_>>::new();
        while let Some(record) = pending.pop() {
            if seen.insert(record) {
                let name = sure_name(record).unwrap_or(&record.name);
                claims.entry(name).or_default().insert(members_key(record));
                pending.extend(record.members.iter().filter_map(|it| Some(&**it.inner_record()?)));
            }
        }
        TypeNames { claims }
    }

    /// The name that the author gave `record`, if it was mangled. It is `None` too if a different
    /// struct has that name, since which of them got it would depend on their order.
    pub fn unmangled<'r>(&self, record: &'r Record) -> Option<&'r str> {
        sure_name(record).filter(|name| self.claims.get(name).is_none_or(|all| all.len() == 1))
    }
}

/// The name that the author gave `record`, if its present name is surely a mangled one.
fn sure_name(record: &Record) -> Option<&str> {
    record.plain_name.as_deref().filter(|_| record.is_surely_mangled)
}

/// A hash of a struct's members, which tells different structs of one name apart. It is the same
/// for one struct under each layout, and however the structs inside it are mangled.
fn members_key(record: &Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    for member in &record.members {
        let lengths: Vec<_> = member.ty.lengths().collect();
        let inner = member.inner_record().map(|inner| sure_name(inner).unwrap_or(&inner.name));
        (&member.name, lengths, member.ty.innermost().as_basic(), inner).hash(&mut hasher);
    }
    hasher.finish()
}

/// Makes a type's `name` an identifier. One from WGSL or SPIR-V may have any characters, or none.
pub fn as_identifier(name: &str) -> String {
    let plain: String = name
        .chars()
        .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' })
        .collect();
    if is_identifier(&plain) { plain } else { format!("Block{plain}") }
}

/// Markdown that shows `text` as it is: no links, no HTML, and above all no doctest.
pub fn plain_doc(text: &str) -> String {
    let mut doc = String::new();
    for character in text.trim().chars() {
        if "\\`*_[]<>#~|&".contains(character) || doc.is_empty() && "-+".contains(character) {
            doc.push('\\');
        }
        doc.push(if character.is_control() { ' ' } else { character });
    }
    doc.split_whitespace().collect::<Vec<_>>().join(" ")
}
