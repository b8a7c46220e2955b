//! Flattens a placed struct into the tables that a Rust struct's bytes are compared with.

use std::collections::HashMap;
use std::rc::Rc;

use ubo_layout::{
    Column, Form, Language, Node, Outline, Shape, Word, is_letters, is_number, join_phrases,
    number_table, number_word, phrase_of, spelling, vocabulary, vocabulary_entry, words,
};

use crate::mirror::{Mirror, field_name};
use crate::tree::{Declaration, Declared, Record};
use crate::usage::{Reality, Usage};

/// How many variants [`Column`] has.
const COLUMNS: usize = Column::Definitions as usize + 1;

/// Owns what an [`Outline`] borrows.
#[derive(Default)]
pub struct OutlineTables {
    pub nodes: Vec<Node>,
    pub words: Vec<u8>,
    pub vocabulary: Vec<u8>,
    pub wording: String,
}

/// What a block is compared with.
#[derive(Clone, Copy)]
pub enum Counterpart<'a> {
    /// A struct's own memory, whose names may differ from the members'.
    OwnMemory(&'a Usage),
    /// A struct that ubo packs, which has a field of the same name for each member, padding too.
    Packed,
}

impl OutlineTables {
    /// `is_bare` says that `block` stands for a variable of a bare type.
    pub fn new(
        block: &Record,
        is_bare: bool,
        language: Language,
        counterpart: Counterpart,
    ) -> OutlineTables {
        // A field may have the name of a wrapper's member, and stand for a member inside it. A
        // struct that lists the elements of an array is no wrapper.
        let has_plain_name = |member: &Declaration| !member.name.ends_with(']');
        let is_wrapper =
            block.wrapped().is_some_and(|(_, inner)| inner.members.iter().all(has_plain_name));
        let (tables, entries, structs) = Default::default();
        let mut builder = Builder { tables, entries, structs, language, counterpart };
        let root = builder.structure(block, !(is_bare || is_wrapper)).node;
        let line = builder.line(&[""; COLUMNS]);
        let Builder { mut tables, entries, .. } = builder;
        tables.nodes.push(Node { line, ..root });
        tables.vocabulary = vocabulary(&entries);
        tables
    }

    /// Fails if no walk in the order of the offsets can compare the block. The error is a message.
    pub fn check_order(&self) -> Result<(), String> {
        let Some(node) = self.interleaved() else { return Ok(()) };
        Err(format!(
            "{} lies between the scalars of another member or element, so its bytes cannot be \
             compared: derive `UniformBlock` or `StorageBlock` with `layout = \"shared\"`, and \
             write through a `Layout`",
            self.outline().says(node, Column::Label)
        ))
    }

    /// The index of the first member of the block, or of the struct that it wraps.
    pub fn first_member(&self, is_wrapped: bool) -> usize {
        let first = |node: &Node| match node.form {
            Form::Struct { first, .. } => first,
            _ => unreachable!("a block is a struct, and so is what it wraps"),
        };
        let own = first(&self.nodes[self.nodes.len() - 1]);
        if is_wrapped { first(&self.nodes[own]) } else { own }
    }

    pub fn outline(&self) -> Outline<'_> {
        let OutlineTables { nodes, words, vocabulary, wording } = self;
        Outline { nodes, words, vocabulary, wording }
    }

    /// The index of a node that starts before the member or the element before it has ended.
    fn interleaved(&self) -> Option<usize> {
        let end = |node: &Node| node.offset.saturating_add(node.span);
        self.nodes.iter().find_map(|node| match node.form {
            Form::Basic(..) | Form::Array { len: Some(1), .. } => None,
            Form::Array { element, stride, .. } => {
                (self.nodes[element].span > stride).then_some(element)
            }
            Form::Struct { first, len } => (first + 1..first + len)
                .find(|&index| end(&self.nodes[index - 1]) > self.nodes[index].offset),
        })
    }
}

struct Builder<'a> {
    tables: OutlineTables,
    /// The entries of the vocabulary.
    entries: Vec<u64>,
    structs: HashMap<*const Record, Rc<Structure>>,
    language: Language,
    counterpart: Counterpart<'a>,
}

/// A member that is not surely padding.
struct Named<'a> {
    member: &'a Declaration,
    /// Empty if it does not count.
    name: &'a str,
    /// Only if it finds this member, and no other.
    plain_name: Option<&'a str>,
    words: Vec<Word>,
    reality: Reality,
}

impl Named<'_> {
    /// Whether this is the one member of a block that only wraps a struct.
    fn is_wrapper(&self) -> bool {
        self.name.is_empty() && !self.member.is_nameless && self.member.ty.as_record().is_some()
    }
}

/// A struct whose members are in the tables, and the names at any depth inside it.
struct Structure {
    node: Node,
    names: Names,
}

/// Each list is sorted, and has each word once, with the number of members that have it.
#[derive(Default)]
struct Names {
    /// Words and spellings.
    words: Vec<(Word, u64)>,
    /// The phrase of each member's whole path from the struct.
    phrases: Vec<(Word, u64)>,
    /// The same without each word that starts all names in its struct, such as the `m` of `m_near`.
    short_phrases: Vec<(Word, u64)>,
    /// The members that are no structs.
    leaves: u64,
}

impl Builder<'_> {
    fn line(&mut self, columns: &[&str; COLUMNS]) -> usize {
        let wording = &mut self.tables.wording;
        let start = wording.len();
        for column in columns {
            // A module's names may have any characters.
            match column.contains('\t') {
                true => wording.push_str(&column.replace('\t', " ")),
                false => wording.push_str(column),
            }
            wording.push('\t');
        }
        start
    }

    fn structure(&mut self, record: &Record, names_count: bool) -> Rc<Structure> {
        if let Some(known) = self.structs.get(&std::ptr::from_ref(record)) {
            return known.clone();
        }
        let mut names = Names::default();
        let named = record.by_offset().into_iter().filter_map(|member| {
            let name = if member.is_nameless || !names_count { "" } else { &*member.name };
            let (reality, words) = match self.counterpart {
                Counterpart::OwnMemory(usage) => (usage.reality(name), words(name)),
                Counterpart::Packed => (Reality::Real, Vec::new()),
            };
            let plain_name = member
                .plain_name
                .as_deref()
                .filter(|plain| record.index_of(plain) == record.index_of(&member.name));
            (reality != Reality::Padding).then_some(Named {
                member,
                name,
                plain_name,
                words,
                reality,
            })
        });
        let named: Vec<Named> = named.collect();
        let has_prefix =
            named.len() > 1 && named.iter().all(|it| it.words.get(1) == named[0].words.get(1));
        let members = named.iter().filter_map(|it| self.member(it, has_prefix, &mut names));
        let members: Vec<Node> = members.collect();
        let ends = members.iter().map(|node| node.offset.saturating_add(node.span));
        let (first, span) = (self.tables.nodes.len(), ends.max().unwrap_or(0));
        let node = Node::unnamed(span, Form::Struct { first, len: members.len() });
        self.tables.nodes.extend(members);
        [&mut names.words, &mut names.phrases, &mut names.short_phrases]
            .into_iter()
            .for_each(sum_up);
        let is_new = |(phrase, _): &&(Word, u64)| {
            names.phrases.binary_search_by_key(phrase, |it| it.0).is_err()
        };
        let all = names
            .words
            .iter()
            .chain(&names.phrases)
            .chain(names.short_phrases.iter().filter(is_new));
        self.entries.extend(all.map(|&(word, count)| vocabulary_entry(first, word, count)));
        let structure = Rc::new(Structure { node, names });
        self.structs.insert(record, structure.clone());
        structure
    }

    /// Adds the member's names to `names`. It is `None` if the member holds nothing but padding.
    fn member(&mut self, named: &Named, has_prefix: bool, names: &mut Names) -> Option<Node> {
        let &Named { member, name, ref words, reality, .. } = named;
        let spacing = &member.spacing;
        let inner = member.inner_record().map(|record| self.structure(record, true));
        let mut node = match (member.ty.innermost(), &inner) {
            (&Declared::Basic(basic, _), _) => {
                let shape = Shape::of(basic, spacing.matrix_stride, spacing.row_major);
                Node::unnamed(shape.span(basic), Form::Basic(basic, shape.strides(basic)))
            }
            (_, inner) => Some(inner.as_ref()?.node).filter(|node| node.span > 0)?,
        };
        node.line = self.member_line(named);
        // A struct that GLSL only declares has no strides.
        let strides = spacing.strides.iter().chain(std::iter::repeat(&0));
        let levels: Vec<_> = member.ty.lengths().zip(strides).collect();
        for (len, &stride) in levels.into_iter().rev() {
            let last = len.map_or(usize::MAX, |len| stride.saturating_mul(len - 1));
            let form = Form::Array { element: self.tables.nodes.len(), len, stride };
            self.tables.nodes.push(node);
            node = Node { span: last.saturating_add(node.span), form, ..node };
        }

        let index = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')?.1.parse().ok());
        let spelling = index.map_or_else(|| spelling(name), number_word);
        let needs_namesake = reality == Reality::NeedsNamesake;
        let copies = member.ty.lengths().fold(1, |all, len| len.unwrap_or(2).saturating_mul(all));
        names.words.extend((spelling != 0).then_some((spelling, 1)));
        let singles = words.iter().filter(|&&word| is_letters(word) || is_number(word));
        let short_phrase =
            singles.skip(has_prefix.into()).map(|&word| phrase_of(word)).fold(0, join_phrases);
        let (own, own_short) =
            if needs_namesake { (&[][..], 0) } else { (&words[..], short_phrase) };
        names.add(own, own_short, inner.as_deref(), copies as u64);
        let all: Vec<Word> =
            words.iter().copied().chain(words.first().map(|_| short_phrase)).collect();
        let range = (self.tables.words.len() / 8, all.len());
        self.tables.words.append(&mut number_table(&all));
        // A wrapper's name is no name to keep fields from, but a field may still have it.
        let is_wrapper = named.is_wrapper();
        let spelling = if is_wrapper { ubo_layout::spelling(&member.name) } else { spelling };
        Some(Node { spelling, words: range, needs_namesake, offset: spacing.offset, ..node })
    }

    fn member_line(&mut self, named: &Named) -> usize {
        let &Named { member, plain_name, .. } = named;
        let (ty, at) = (member.ty.name(self.language), member.at.phrase());
        let label = match member.is_nameless {
            true => format!("a nameless `{ty}`{at}"),
            false => format!("`{}`{at}", member.spelled(self.language)),
        };
        let mut owned = [const { String::new() }; COLUMNS];
        match self.counterpart {
            Counterpart::OwnMemory(usage) => {
                let is_wrapper = named.is_wrapper();
                let mut mirror = Mirror::new(usage);
                owned[Column::Field as usize] =
                    if is_wrapper { String::new() } else { field_name(member) };
                owned[Column::RustType as usize] = mirror.element_type(member).unwrap_or_default();
                owned[Column::Definitions as usize] = mirror.definitions;
            }
            Counterpart::Packed => {
                owned[Column::Type as usize] = ty;
                owned[Column::Location as usize] = member.at.to_string();
                owned[Column::Options as usize] = moving_options(member, self.language);
            }
        }
        let mut columns = owned.each_ref().map(String::as_str);
        columns[Column::Name as usize] = if member.is_nameless { "" } else { &member.name };
        columns[Column::PlainName as usize] = plain_name.unwrap_or_default();
        columns[Column::Label as usize] = &label;
        columns[Column::SpecializedBy as usize] =
            member.specialized_by.as_deref().unwrap_or_default();
        self.line(&columns)
    }
}

/// The options that give a packed field the offset of `member`, or nothing.
fn moving_options(member: &Declaration, language: Language) -> String {
    match (language, member.offset, member.align) {
        (_, None, Some(align)) => format!("`#[ubo(align = {align})]`"),
        (Language::Wgsl, ..) => {
            "the shader's `@size` as `#[ubo(size = ...)]` on the field before".into()
        }
        (_, Some(offset), _) => format!("`#[ubo(offset = {offset})]`"),
        (_, None, None) => String::new(),
    }
}

impl Names {
    /// Adds a member whose name has `words`, and that holds `copies` of the struct `inner`.
    fn add(&mut self, words: &[Word], short_phrase: Word, inner: Option<&Structure>, copies: u64) {
        let (phrase, words) =
            words.split_first().map_or((0, words), |(phrase, rest)| (*phrase, rest));
        let leaves = inner.map_or(1, |inner| inner.names.leaves.saturating_mul(copies));
        self.leaves = self.leaves.saturating_add(leaves);
        self.words.extend(words.iter().map(|&word| (word, leaves)));
        self.phrases.extend((phrase != 0).then_some((phrase, 1)));
        self.short_phrases.extend((short_phrase != 0).then_some((short_phrase, 1)));
        let Some(Structure { names, .. }) = inner else { return };
        let times = |count: u64| count.saturating_mul(copies);
        self.words.extend(names.words.iter().map(|&(word, count)| (word, times(count))));
        let under =
            |phrase| move |&(own, count): &(Word, u64)| (join_phrases(phrase, own), times(count));
        self.phrases.extend(names.phrases.iter().map(under(phrase)));
        self.short_phrases.extend(names.short_phrases.iter().map(under(short_phrase)));
    }
}

/// Leaves each word once, with the sum of its counts.
fn sum_up(list: &mut Vec<(Word, u64)>) {
    list.sort_unstable();
    list.dedup_by(|(word, count), (kept, sum)| {
        let is_same = word == kept;
        *sum = sum.saturating_add(if is_same { *count } else { 0 });
        is_same
    });
}
