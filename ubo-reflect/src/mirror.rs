//! Spells the Rust names and types that have a member's bytes, for the errors of `MatchesShader` to
//! offer. The types are scalars and arrays of them, since those need no crate.

use std::fmt::Write;

use ubo_layout::{Basic, Text, snake_case};

use crate::tree::{Declaration, Declared, Record};
use crate::usage::{Reality, Usage};

/// No error has room for more definitions than this.
const MOST_BYTES: usize = 2000;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield _";

/// A name that the check takes for the member's own, and that rustc takes without a warning.
pub(crate) fn field_name(member: &Declaration) -> String {
    if member.is_nameless {
        return format!("at_{}", member.spacing.offset);
    }
    let name = identifier(&member.name);
    let name = if name.is_ascii() { snake_case(&name) } else { name };
    let is_keyword = KEYWORDS.contains(&name) && KEYWORDS.split(' ').any(|word| word == name);
    if is_keyword { name + "_" } else { name }
}

fn struct_name(record: &Record) -> String {
    match identifier(record.plain_name.as_ref().unwrap_or(&record.name)) {
        name if name.is_empty() => format!("Element{}", record.totals.fingerprint % 1000),
        name => name,
    }
}

/// A module's names may have any characters, and a driver's have brackets.
fn identifier(name: &str) -> String {
    let name = name.trim_end_matches(']').replace(|letter: char| !letter.is_alphanumeric(), "_");
    if name.starts_with(char::is_numeric) { format!("n{name}") } else { name }
}

/// The Rust side of one member.
pub(crate) struct Mirror<'a> {
    usage: &'a Usage,
    /// The structs that the types so far need.
    pub definitions: String,
}

impl<'a> Mirror<'a> {
    pub fn new(usage: &'a Usage) -> Mirror<'a> {
        Mirror { usage, definitions: String::new() }
    }

    /// The type of a member, or if it is an array, of one element. `None` if no
    /// plain type fills its strides.
    pub fn element_type(&mut self, member: &Declaration) -> Option<String> {
        let strides = &member.spacing.strides;
        let (mut ty, mut size) = match member.ty.innermost() {
            &Declared::Basic(basic, _) => basic_type(basic, member, strides.last().copied())?,
            // A cure puts the members of a lone struct in its place, so it needs no definition.
            Declared::Struct(record) if strides.is_empty() => (struct_name(record), 0),
            other => (self.define(other.as_record()?, *strides.last()?), *strides.last()?),
        };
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

    /// Adds a struct of `size` bytes for `record`, and gives its name.
    fn define(&mut self, record: &Record, size: usize) -> String {
        let name = struct_name(record);
        let start = format!("struct {name} {{");
        if self.definitions.len() < MOST_BYTES && !self.definitions.contains(&start) {
            let mut fields = Fields::default();
            self.add_fields(record, 0, "", &mut fields);
            fields.pad_to(size);
            let separator = if self.definitions.is_empty() { "" } else { " " };
            let _ = write!(self.definitions, "{separator}{start} {} }}", fields.all.join(", "));
        }
        name
    }

    /// A nested struct's members become fields of the outer one, with `prefix` before their names.
    fn add_fields(&mut self, record: &Record, start: usize, prefix: &str, fields: &mut Fields) {
        let usage = self.usage;
        let members = record.by_offset().into_iter();
        for member in members.filter(|member| usage.reality(&member.name) == Reality::Real) {
            // Each field takes more than ten bytes of text.
            if fields.all.len() > MOST_BYTES / 10 {
                return;
            }
            let (name, offset) = (format!("{prefix}{}", field_name(member)), member.spacing.offset);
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

#[derive(Default)]
struct Fields {
    all: Vec<String>,
    end: usize,
}

impl Fields {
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

fn basic_size(basic: Basic, member: &Declaration) -> usize {
    match vectors(basic, member) {
        (1, len) => len * basic.scalar.size(),
        (count, _) => count * member.spacing.matrix_stride,
    }
}

/// The type and its size. A vector or a column may grow to four scalars, to fill its stride.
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
