//! An *outline*: a shader's block as flat tables that a `const fn` can walk. It says where each
//! scalar lies, and what each member is called.
//!
//! A constant cannot allocate, so the tree of members is a list of [`Node`]s that refer to each
//! other by index. A constant is slow too, so names are already split into hashed words (see
//! `words.rs`). ubo-reflect builds the tables. The macros write them out as constants, and a
//! program can build them at run time, so one comparison in ubo-core serves both.

use crate::{Basic, Word, number_at};

/// A block or a struct of a shader. If it is to be compared with a Rust struct's own memory, the
/// members that are surely padding are left out.
#[derive(Clone, Copy)]
pub struct Outline<'a> {
    /// The block's own node is last. A struct's members are listed once, however often the struct
    /// is used.
    pub nodes: &'a [Node],
    /// The hashed words of all names, one name after another, as a `number_table`.
    pub words: &'a [u8],
    /// A hash table that counts, for each struct, the members at any depth inside it that have a
    /// given word, phrase or spelling. [`count`](Outline::count) reads it.
    pub vocabulary: &'a [u8],
    /// The text that errors need: the [`Column`]s of each node, with a tab after each.
    pub wording: &'a str,
}

/// A member, an array's element, or the block itself.
#[derive(Clone, Copy)]
pub struct Node {
    /// The [`spelling`](crate::spelling) of the member's name, or 0 if its name does not count. If
    /// a driver has dropped some elements of an array, each of the others is a member, and this is
    /// the word for its index.
    pub spelling: Word,
    /// The index in [`Outline::words`] at which the name's entries start, and how many there are.
    /// They are what the function `words` gives. If there are any, one more follows: the name's
    /// phrase again, but without a first word that all members of its struct share.
    pub words: (usize, usize),
    /// The byte of [`Outline::wording`] at which the node's columns start.
    pub line: usize,
    /// Whether this member counts as padding unless a Rust field has its name.
    pub needs_namesake: bool,
    /// The bytes from the start of its struct.
    pub offset: usize,
    /// The bytes from its start to the end of its last scalar, or `usize::MAX` if a run-time array
    /// is inside.
    pub span: usize,
    pub form: Form,
}

impl Node {
    /// A node at offset 0, with no name and no text of its own.
    pub const fn unnamed(span: usize, form: Form) -> Node {
        Node { spelling: 0, words: (0, 0), line: 0, needs_namesake: false, offset: 0, span, form }
    }
}

/// What kind of type a [`Node`] has, and where the nodes inside it are.
#[derive(Clone, Copy)]
pub enum Form {
    /// A scalar, a vector or a matrix, with the bytes between its columns, and then the bytes
    /// between the scalars of one column.
    Basic(Basic, (usize, usize)),
    /// The element is the node at index `element`. `None` is a run-time length.
    Array { element: usize, len: Option<usize>, stride: usize },
    /// The members are `len` nodes from index `first` on, in the order of their offsets.
    Struct { first: usize, len: usize },
}

/// One of the texts that [`Outline::wording`] has for each node. A column that the comparison in
/// hand does not need is empty.
#[derive(Clone, Copy)]
pub enum Column {
    /// The member's name, or nothing if a module gives it none.
    Name,
    /// The name as its author wrote it, if a shader composer such as naga_oil has changed it.
    PlainName,
    /// The member as errors show it, as in "`sun: vec3<f32>` at sky.wgsl:4".
    Label,
    /// The specialization constant that an array's length in this member depends on.
    SpecializedBy,

    // These three are for a struct that ubo packs.
    /// The type as the shader spells it.
    Type,
    /// The file and the line of the member.
    Location,
    /// The options that would move a field to this member's offset.
    Options,

    // These three are for a struct's own memory, under `MatchesShader`.
    /// A Rust name for the member's field.
    Field,
    /// A Rust type that has the member's bytes, or for an array, those of one element. It is empty
    /// if no plain type has them.
    RustType,
    /// The definitions of the structs that `RustType` names.
    Definitions,
}

/// The low byte of a vocabulary's entry counts the members that have the word. The other bits are
/// its key.
const COUNT: u64 = 0xFF;

/// 2^64 divided by the golden ratio. It is odd, so each struct's index times this is another mask.
const GOLDEN_RATIO: u128 = 0x9E37_79B9_7F4A_7C15;

/// The vocabulary's entry which says that `count` members inside one struct have `word`. The struct
/// is the one whose members start at node `first`.
pub const fn vocabulary_entry(first: usize, word: Word, count: u64) -> u64 {
    // The shift makes room for the count, and keeps the low bits, which tell a word's kind.
    let key = word << 8 ^ (first as u128 * GOLDEN_RATIO) as u64;
    key & !COUNT | if count < COUNT { count } else { COUNT }
}

/// A hash table of `entries`, as a `number_table`. Each entry is in the first free bucket from the
/// one that its key picks. An empty bucket is 0, and over half are empty, so every search ends.
#[cfg(feature = "std")]
pub fn vocabulary(entries: &[u64]) -> std::vec::Vec<u8> {
    let mut buckets = std::vec![0; 2 * entries.len() + 1];
    for &entry in entries {
        let mut index = ((entry >> 8) % buckets.len() as u64) as usize;
        while buckets[index] != 0 {
            index = (index + 1) % buckets.len();
        }
        buckets[index] = entry;
    }
    crate::number_table(&buckets)
}

impl<'a> Outline<'a> {
    /// The entry at `index` of [`words`](Outline::words).
    pub const fn word(&self, index: usize) -> Word {
        number_at(self.words, index)
    }

    /// How many members have `word` inside the struct `holder`. It stops counting at 255.
    pub const fn count(&self, holder: &Node, word: Word) -> u64 {
        let Form::Struct { first, .. } = holder.form else { return 0 };
        let sought = vocabulary_entry(first, word, 0);
        let buckets = self.vocabulary.len() / 8;
        let mut index = ((sought >> 8) % buckets as u64) as usize;
        loop {
            match number_at(self.vocabulary, index) {
                0 => return 0,
                entry if entry & !COUNT == sought => return entry & COUNT,
                _ => index = (index + 1) % buckets,
            }
        }
    }

    /// The text that node `index` has in `column`.
    pub const fn says(&self, index: usize, column: Column) -> &'a str {
        let Node { line, .. } = self.nodes[index];
        let mut rest = self.wording.as_bytes().split_at(line).1;
        let mut tabs_to_skip = column as usize;
        while let (1.., [byte, others @ ..]) = (tabs_to_skip, rest) {
            tabs_to_skip -= (*byte == b'\t') as usize;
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
