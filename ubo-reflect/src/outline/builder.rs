//! Fills the tables of an outline from a block whose members have their offsets.
//!
//! The walk goes depth first. Each member becomes a `Node`, with one more node for the element of
//! each array level, and the members of a struct are neighbours in the order of their offsets. A
//! struct is listed once, however many members have its type. The block's own node comes last.
//!
//! So `struct S { float a; }; uniform B { S s[2]; vec3 v;
//! }` gives five nodes: `a`, an element of `s`, `s`, `v`, and the block.

use std::collections::HashMap;
use std::rc::Rc;

use ubo_layout::{
    Column, Form, Language, Node, Shape, Word, is_letters, is_number, join_phrases, number_table,
    number_word, phrase_of, spelling, vocabulary, words,
};

use super::names::NamesInside;
use super::tables::OutlineTables;
use crate::mirror::{Mirror, field_name};
use crate::tree::{Declaration, Declared, Record};
use crate::usage::{MemberRole, Usage};

/// How many variants [`Column`] has.
const COLUMNS: usize = Column::Definitions as usize + 1;

/// A run-time array counts as this many elements where names are counted: as more than one, so that
/// no name inside it seems to occur only once.
const ELEMENTS_OF_A_TAIL: usize = 2;

/// What a block is compared with.
#[derive(Clone, Copy)]
pub enum Counterpart<'a> {
    /// A struct's own memory, whose fields may have other names than the members. The [`Usage`]
    /// tells which members are padding.
    OwnMemory(&'a Usage),
    /// A struct that ubo packs, which has a field of the same name for each member, padding too.
    Packed,
}

impl OutlineTables {
    /// The outline of `block`, with types spelled as in `language`. `is_bare` says that the author
    /// declared only a variable and its type, so that the name of the block's one member is made
    /// up.
    pub fn new(
        block: &Record,
        is_bare: bool,
        language: Language,
        counterpart: Counterpart,
    ) -> OutlineTables {
        // If the block only wraps a struct, a field may have the name of the wrapping member, and
        // yet stand for a member inside it, so that name does not count. A struct that lists the
        // elements of an array, as `a[0]` and `a[2]`, is not wrapped in this sense.
        let is_no_element = |member: &Declaration| !member.name.ends_with(']');
        let is_wrapper =
            block.wrapped().is_some_and(|(_, inner)| inner.members.iter().all(is_no_element));

        let (tables, entries, structs) = Default::default();
        let mut builder = OutlineBuilder { tables, entries, structs, language, counterpart };
        let root = builder.add_struct(block, !(is_bare || is_wrapper)).node;
        let line = builder.add_columns(&[""; COLUMNS]);
        let OutlineBuilder { mut tables, entries, .. } = builder;
        tables.nodes.push(Node { line, ..root });
        tables.vocabulary = vocabulary(&entries);
        tables
    }
}

/// The state of the walk over one block.
struct OutlineBuilder<'a> {
    tables: OutlineTables,
    /// The entries for the vocabulary, which becomes a hash table once they are all known.
    entries: Vec<u64>,
    /// The structs that are in the tables already, by the address of their record.
    structs: HashMap<*const Record, Rc<OutlinedStruct>>,
    language: Language,
    counterpart: Counterpart<'a>,
}

/// A member that goes into the outline, since it is not surely padding.
struct ListedMember<'a> {
    member: &'a Declaration,
    /// The member's name. It is empty if the member has none, or if its name does not count.
    name: &'a str,
    /// The unmangled name, but only if it finds this member and no other.
    plain_name: Option<&'a str>,
    /// What `ubo_layout::words` gives for `name`. It is empty for a packed counterpart, whose
    /// fields are matched by their exact names.
    words: Vec<Word>,
    role: MemberRole,
}

impl ListedMember<'_> {
    /// Whether this is the one member of a block that only wraps a struct.
    fn is_wrapper(&self) -> bool {
        self.name.is_empty() && !self.member.is_nameless && self.member.ty.as_record().is_some()
    }
}

/// A struct whose members are in the tables, and the names at any depth inside it.
struct OutlinedStruct {
    node: Node,
    names: NamesInside,
}

impl OutlineBuilder<'_> {
    /// Adds the text of one node to the tables, with a tab after each column, and returns where it
    /// starts.
    fn add_columns(&mut self, columns: &[&str; COLUMNS]) -> usize {
        let wording = &mut self.tables.wording;
        let start = wording.len();
        for column in columns {
            // A module's names may have any characters, and a tab would end the column early.
            match column.contains('\t') {
                true => wording.push_str(&column.replace('\t', " ")),
                false => wording.push_str(column),
            }
            wording.push('\t');
        }
        start
    }

    /// Adds the members of `record` to the tables, unless they are there already. Without
    /// `names_count` they are listed with no names, so that a field of any name may stand for them.
    fn add_struct(&mut self, record: &Record, names_count: bool) -> Rc<OutlinedStruct> {
        if let Some(known) = self.structs.get(&std::ptr::from_ref(record)) {
            return known.clone();
        }

        let listed = self.members_to_list(record, names_count);
        // The list of a name's words starts with its phrase, so the first word has the index 1.
        let first_word = |member: &ListedMember| member.words.get(1).copied();
        let has_prefix =
            listed.len() > 1 && listed.iter().all(|it| first_word(it) == first_word(&listed[0]));

        // The members' nodes have to be neighbours, so they are added after all that is in them.
        let mut names = NamesInside::default();
        let members = listed.iter().filter_map(|it| self.member_node(it, has_prefix, &mut names));
        let members: Vec<Node> = members.collect();
        let ends = members.iter().map(|node| node.offset.saturating_add(node.span));
        let (first, span) = (self.tables.nodes.len(), ends.max().unwrap_or(0));
        let node = Node::unnamed(span, Form::Struct { first, len: members.len() });
        self.tables.nodes.extend(members);

        names.sum_up();
        self.entries.extend(names.vocabulary_entries(first));

        let outlined = Rc::new(OutlinedStruct { node, names });
        self.structs.insert(record, outlined.clone());
        outlined
    }

    /// The members of `record` in the order of their offsets, except those that are surely padding.
    fn members_to_list<'r>(&self, record: &'r Record, names_count: bool) -> Vec<ListedMember<'r>> {
        let listed = record.by_offset().into_iter().filter_map(|member| {
            let name = if member.is_nameless || !names_count { "" } else { &*member.name };
            let (role, words) = match self.counterpart {
                Counterpart::OwnMemory(usage) => (usage.role(name), words(name)),
                Counterpart::Packed => (MemberRole::Real, Vec::new()),
            };
            let finds_this_member =
                |plain: &&str| record.index_of(plain) == record.index_of(&member.name);
            let plain_name = member.plain_name.as_deref().filter(finds_this_member);
            let listed = ListedMember { member, name, plain_name, words, role };
            (role != MemberRole::Padding).then_some(listed)
        });
        listed.collect()
    }

    /// The node of a member, which the caller has to add to the tables. The member's names, and
    /// those inside it, are added to `names`. `None` if the member holds nothing but padding.
    ///
    /// `has_prefix` says that all names in the member's struct start with the same word.
    fn member_node(
        &mut self,
        listed: &ListedMember,
        has_prefix: bool,
        names: &mut NamesInside,
    ) -> Option<Node> {
        let &ListedMember { member, name, ref words, role, .. } = listed;
        let spacing = &member.spacing;
        let inner = member.inner_record().map(|record| self.add_struct(record, true));
        let mut innermost = match (member.ty.innermost(), &inner) {
            (&Declared::Basic(basic, _), _) => {
                let shape = Shape::of(basic, spacing.matrix_stride, spacing.row_major);
                Node::unnamed(shape.span(basic), Form::Basic(basic, shape.strides(basic)))
            }
            (_, inner) => Some(inner.as_ref()?.node).filter(|node| node.span > 0)?,
        };
        innermost.line = self.add_wording(listed);
        let node = self.wrap_in_arrays(innermost, member);

        // Where a driver has dropped some elements of an array, the others are members such as
        // `lights[2]`, and their index stands for their name.
        let index = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')?.1.parse().ok());
        let spelling = index.map_or_else(|| spelling(name), number_word);
        let singles = words.iter().filter(|&&word| is_letters(word) || is_number(word));
        let short_phrase =
            singles.skip(has_prefix.into()).map(|&word| phrase_of(word)).fold(0, join_phrases);

        // A member that may be padding is counted only under its exact spelling.
        let needs_namesake = role == MemberRole::NeedsNamesake;
        let (counted_words, counted_short_phrase) =
            if needs_namesake { (&[][..], 0) } else { (&words[..], short_phrase) };
        let lengths = member.ty.lengths().map(|len| len.unwrap_or(ELEMENTS_OF_A_TAIL));
        let copies = lengths.fold(1, usize::saturating_mul) as u64;
        let names_inside = inner.as_deref().map(|inner| &inner.names);
        names.add_spelling(spelling);
        names.add_member(counted_words, counted_short_phrase, names_inside, copies);

        let words = self.add_words(words, short_phrase);
        // A wrapper's name is not counted, so it keeps no field from standing for a member inside
        // the wrapper. But a field may still have that name.
        let is_wrapper = listed.is_wrapper();
        let spelling = if is_wrapper { ubo_layout::spelling(&member.name) } else { spelling };
        Some(Node { spelling, words, needs_namesake, offset: spacing.offset, ..node })
    }

    /// Puts `node` inside each array level of `member`, from the innermost out. Each element's node
    /// is added to the tables, and the outermost node is returned.
    fn wrap_in_arrays(&mut self, mut node: Node, member: &Declaration) -> Node {
        // A struct that GLSL only declares has no strides.
        let strides = member.spacing.strides.iter().chain(std::iter::repeat(&0));
        let levels: Vec<_> = member.ty.lengths().zip(strides).collect();
        for (len, &stride) in levels.into_iter().rev() {
            let last_offset = len.map_or(usize::MAX, |len| stride.saturating_mul(len - 1));
            let form = Form::Array { element: self.tables.nodes.len(), len, stride };
            self.tables.nodes.push(node);
            node = Node { span: last_offset.saturating_add(node.span), form, ..node };
        }
        node
    }

    /// Adds a name's `words` to the tables, and if it has any, its `short_phrase` after them.
    /// Returns the index of the first, and how many were added.
    fn add_words(&mut self, words: &[Word], short_phrase: Word) -> (usize, usize) {
        let all: Vec<Word> =
            words.iter().copied().chain(words.first().map(|_| short_phrase)).collect();
        let start = self.tables.words.len() / size_of::<Word>();
        self.tables.words.append(&mut number_table(&all));
        (start, all.len())
    }

    /// Adds all the text that a message about this member may need, and returns where it starts.
    fn add_wording(&mut self, listed: &ListedMember) -> usize {
        let &ListedMember { member, plain_name, .. } = listed;
        let (ty, at) = (member.ty.name(self.language), member.at.phrase());
        let label = match member.is_nameless {
            true => format!("a nameless `{ty}`{at}"),
            false => format!("`{}`{at}", member.spelled(self.language)),
        };

        let mut owned = [const { String::new() }; COLUMNS];
        match self.counterpart {
            Counterpart::OwnMemory(usage) => {
                let is_wrapper = listed.is_wrapper();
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
        self.add_columns(&columns)
    }
}

/// For a message: the options that would move a packed field to the offset of `member`. It is empty
/// if the field needs none.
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
