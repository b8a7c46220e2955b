//! Spells a Rust field that has a shader member's bytes, for the errors of `MatchesShader` to offer
//! as their cure.
//!
//! The input is a member that a reader has placed. The output is text: a field's name, its type,
//! and the definition of each struct that the type needs, with padding fields written out. The
//! types are scalars and arrays of them, since those need no math crate. So under std140 the member
//! `mat3 normalMatrix` gives `normal_matrix` and `[[f32; 4]; 3]`.

use std::fmt::Write;

use ubo_layout::{Basic, Text, snake_case};

use crate::tree::{Declaration, Declared, Record};
use crate::usage::{MemberRole, Usage};

/// No error has room for more bytes of definitions than this.
const MOST_BYTES: usize = 2000;
/// A field takes about ten bytes of text or more, so more fields than this would not fit either.
const MOST_FIELDS: usize = MOST_BYTES / 10;

/// The words that a Rust field cannot be called.
const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield _";

/// A name for the member's field. The comparison takes it for the member's own name, and rustc
/// takes it without a warning.
pub(crate) fn field_name(member: &Declaration) -> String {
    if member.is_nameless {
        return format!("at_{}", member.spacing.offset);
    }
    let name = identifier(&member.name);
    let name = if name.is_ascii() { snake_case(&name) } else { name };
    // The search for a substring is quick, and rules out most names.
    let is_keyword = KEYWORDS.contains(&name) && KEYWORDS.split(' ').any(|word| word == name);
    if is_keyword { name + "_" } else { name }
}

/// A Rust name for the struct. One that has no name gets a number from its members.
fn struct_name(record: &Record) -> String {
    match identifier(record.plain_name.as_ref().unwrap_or(&record.name)) {
        name if name.is_empty() => format!("Element{}", record.totals.fingerprint % 1000),
        name => name,
    }
}

/// Makes `name` a Rust identifier. A SPIR-V module's names may have any characters, and a driver's
/// have brackets.
fn identifier(name: &str) -> String {
    let name = name.trim_end_matches(']').replace(|letter: char| !letter.is_alphanumeric(), "_");
    if name.starts_with(char::is_numeric) { format!("n{name}") } else { name }
}

/// Spells the Rust type of one member, and collects the structs that it needs.
pub(crate) struct Mirror<'a> {
    /// Tells which of a struct's members are padding, and so get no field.
    usage: &'a Usage,
    /// The definitions of the structs that the types so far have named.
    pub definitions: String,
}

impl<'a> Mirror<'a> {
    pub fn new(usage: &'a Usage) -> Mirror<'a> {
        Mirror { usage, definitions: String::new() }
    }

    /// The Rust type of a member, or if it is an array, of one element. It is `None` if no plain
    /// type fills the member's strides.
    pub fn element_type(&mut self, member: &Declaration) -> Option<String> {
        let strides = &member.spacing.strides;
        let (mut ty, mut size) = match member.ty.innermost() {
            &Declared::Basic(basic, _) => basic_type(basic, member, strides.last().copied())?,
            // A cure puts the members of a lone struct in its place, so it needs no definition.
            Declared::Struct(record) if strides.is_empty() => (struct_name(record), 0),
            other => (self.define(other.as_record()?, *strides.last()?), *strides.last()?),
        };

        // Wrap the type in each array level but the outermost, from the inside out. A Rust array
        // has no gaps, so each stride must be its element's size.
        let lengths: Vec<_> = member.ty.lengths().collect();
        for (level, (len, &stride)) in lengths.into_iter().zip(strides).enumerate().rev() {
            if size != stride {
                return None;
            }
            if level > 0 {
                (ty, size) = (format!("[{ty}; {}]", len?), stride * len?);
            }
        }
        Some(ty)
    }

    /// Adds the definition of a struct of `size` bytes for `record`, and gives its name.
    fn define(&mut self, record: &Record, size: usize) -> String {
        let name = struct_name(record);
        let start = format!("struct {name} {{");
        if self.definitions.len() < MOST_BYTES && !self.definitions.contains(&start) {
            let mut fields = FieldTexts::default();
            self.add_fields(record, 0, "", &mut fields);
            fields.pad_to(size);
            let separator = if self.definitions.is_empty() { "" } else { " " };
            let _ = write!(self.definitions, "{separator}{start} {} }}", fields.all.join(", "));
        }
        name
    }

    /// Adds a field for each real member of `record`, which lies at the offset `start`. A nested
    /// struct's members become fields of the outer one, with `prefix` before their names.
    fn add_fields(&mut self, record: &Record, start: usize, prefix: &str, fields: &mut FieldTexts) {
        let usage = self.usage;
        let members = record.by_offset().into_iter();
        for member in members.filter(|member| usage.role(&member.name) == MemberRole::Real) {
            if fields.all.len() > MOST_FIELDS {
                return;
            }
            let name = format!("{prefix}{}", field_name(member));
            let offset = member.spacing.offset;
            if let Declared::Struct(inner) = &member.ty {
                self.add_fields(inner, start + offset, &format!("{name}_"), fields);
                continue;
            }

            let len = member.ty.lengths().next().flatten();
            let size = match (len, member.ty.as_basic()) {
                (Some(len), _) => len * member.spacing.strides[0],
                (None, basic) => basic.map_or(0, |basic| basic_size(basic, member)),
            };
            fields.pad_to(start + offset);
            fields.end = start + offset + size;
            fields.all.push(match (self.element_type(member), len) {
                (Some(ty), Some(len)) => format!("{name}: [{ty}; {len}]"),
                (Some(ty), None) => format!("{name}: {ty}"),
                (None, _) => format!("#[ubo(unchecked)] {name}: [u8; {size}]"),
            });
        }
    }
}

/// The fields of a struct that is being spelled.
#[derive(Default)]
struct FieldTexts {
    /// Each field as it is written, as in `radius: f32`.
    all: Vec<String>,
    /// The offset at which the last field ends.
    end: usize,
}

impl FieldTexts {
    /// Adds a padding field, if the fields so far end before `offset`.
    fn pad_to(&mut self, offset: usize) {
        if offset > self.end {
            self.all.push(format!("_pad{}: [u8; {}]", self.end, offset - self.end));
        }
    }
}

/// How many vectors `member` stores for `basic`, and how many scalars each has.
fn vectors(basic: Basic, member: &Declaration) -> (usize, usize) {
    let (columns, rows) = (basic.columns as usize, basic.rows as usize);
    if member.spacing.row_major && columns > 1 { (rows, columns) } else { (columns, rows) }
}

/// The bytes that `member` takes as a lone `basic`, with the padding in a matrix.
fn basic_size(basic: Basic, member: &Declaration) -> usize {
    match vectors(basic, member) {
        (1, len) => len * basic.scalar.size(),
        (count, _) => count * member.spacing.matrix_stride,
    }
}

/// The Rust type for `basic`, and its size. `stride` is that of the array around it, if any. A
/// scalar, a vector or a matrix's column may grow to four scalars, to fill its stride.
fn basic_type(
    basic: Basic,
    member: &Declaration,
    stride: Option<usize>,
) -> Option<(String, usize)> {
    let (count, len) = vectors(basic, member);
    let scalar_size = basic.scalar.size();
    let vector_size = match count {
        1 => stride.unwrap_or(len * scalar_size),
        _ => member.spacing.matrix_stride,
    };
    let padded_len = vector_size / scalar_size;
    if ![1, len, 4].contains(&padded_len) {
        return None;
    }

    let mut text = Text::new();
    text.rust_basic(basic.scalar.as_stored().rust_path(), count, padded_len);
    Some((text.as_str().into(), count * vector_size))
}
