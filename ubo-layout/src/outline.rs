//! Where a shader keeps each scalar of a block, and what it calls it, as flat tables. The macros
//! write them as constants, and a program builds them at run time, so that one check serves both.

use crate::{Basic, Word, number_at};

/// A block or a struct of a shader. For a struct's own memory, the members that are surely padding
/// are left out.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    /// The block itself is last. A struct's members are listed once, however often it is used.
    pub nodes: &'a [Node],
    /// The `words` of all names, one name after another, in little-endian bytes.
    pub words: &'a [u8],
    /// For each struct, the words, phrases and spellings of all that is inside it, as a hash table
    /// that `vocabulary` makes.
    pub vocabulary: &'a [u8],
    /// The [`Column`]s of each node, with a tab after each.
    pub wording: &'a str,
}

/// A member, an array's element, or the block itself.
#[derive(Clone, Copy)]
pub struct Node {
    /// The `spelling` of a member whose name counts, or else 0. If a driver has
    /// dropped elements of an array, the others are members, and this is the word for their index.
    pub spelling: Word,
    /// Where its name starts among the outline's words, and how many it has there. A name that has
    /// any ends with its phrase once more, without a prefix that all its neighbours have too.
    pub words: (usize, usize),
    /// Where its columns start in the outline's wording.
    pub line: usize,
    /// Whether this member is padding, except under a field of its name.
    pub needs_namesake: bool,
    /// From the start of its struct.
    pub offset: usize,
    /// The bytes up to the end of its last scalar. With a run-time array inside, `usize::MAX`.
    pub span: usize,
    pub form: Form,
}

impl Node {
    pub const fn unnamed(span: usize, form: Form) -> Node {
        Node { spelling: 0, words: (0, 0), line: 0, needs_namesake: false, offset: 0, span, form }
    }
}

#[derive(Clone, Copy)]
pub enum Form {
    /// With the bytes between its columns, and between the scalars of one column.
    Basic(Basic, (usize, usize)),
    /// The element is the node at index `element`. `None` is a run-time length.
    Array { element: usize, len: Option<usize>, stride: usize },
    /// The members are `len` nodes from index `first` on, in the order of their offsets.
    Struct { first: usize, len: usize },
}

/// The text of a node. A column that its comparison does not need is empty.
#[derive(Clone, Copy)]
pub enum Column {
    /// The member's name, or nothing if a module gives it none.
    Name,
    /// The name as its author wrote it, if a composer has changed it.
    PlainName,
    /// As in "`sun: vec3<f32>` at sky.wgsl:4".
    Label,
    /// The specialization constant that a length inside depends on.
    SpecializedBy,

    /// For a struct that ubo packs: the type as the shader spells it.
    Type,
    /// The file and the line.
    Location,
    /// The options that would move a packed field to its offset.
    Options,

    /// For a struct's own memory: a Rust name for the member's field.
    Field,
    /// A Rust type that has its bytes. For an array, that of one element. It is empty if no plain
    /// type has them.
    RustType,
    /// The structs that the Rust type needs.
    Definitions,
}

/// The low bits of a vocabulary's entry count the members that have the word.
const COUNT: u64 = 0xFF;

/// Says that `count` members inside the struct whose members start at node `first` have `word`.
pub const fn vocabulary_entry(first: usize, word: Word, count: u64) -> u64 {
    // The shift keeps the bits that tell a word's kind. An odd number gives each struct a mask.
    let key = word << 8 ^ (first as u128 * 0x9E37_79B9_7F4A_7C15) as u64;
    key & !COUNT | if count < COUNT { count } else { COUNT }
}

/// A hash table of `entries`, in little-endian bytes. An entry is in the first free slot from its
/// own on, and at least half of the slots are 0.
#[cfg(feature = "std")]
pub fn vocabulary(entries: &[u64]) -> std::vec::Vec<u8> {
    let mut slots = std::vec![0; 2 * entries.len() + 1];
    for &entry in entries {
        let mut index = ((entry >> 8) % slots.len() as u64) as usize;
        while slots[index] != 0 {
            index = (index + 1) % slots.len();
        }
        slots[index] = entry;
    }
    crate::number_table(&slots)
}

impl<'a> Outline<'a> {
    pub const fn word(&self, index: usize) -> Word {
        number_at(self.words, index)
    }

    /// How many members have `word` inside the struct `holder`. It stops counting at 255.
    pub const fn count(&self, holder: &Node, word: Word) -> u64 {
        let Form::Struct { first, .. } = holder.form else { return 0 };
        let sought = vocabulary_entry(first, word, 0);
        let slots = self.vocabulary.len() / 8;
        let mut index = ((sought >> 8) % slots as u64) as usize;
        loop {
            match number_at(self.vocabulary, index) {
                0 => return 0,
                entry if entry & !COUNT == sought => return entry & COUNT,
                _ => index = (index + 1) % slots,
            }
        }
    }

    /// One column of node `index`.
    pub const fn says(&self, index: usize, column: Column) -> &'a str {
        let Node { line, .. } = self.nodes[index];
        let mut rest = self.wording.as_bytes().split_at(line).1;
        let mut tabs = column as usize;
        while let (1.., [byte, others @ ..]) = (tabs, rest) {
            tabs -= (*byte == b'\t') as usize;
            rest = others;
        }
        let mut len = 0;
        while rest[len] != b'\t' {
            len += 1;
        }
        match core::str::from_utf8(rest.split_at(len).0) {
            Ok(text) => text,
            Err(_) => panic!("a tab is never inside a character"),
        }
    }
}
