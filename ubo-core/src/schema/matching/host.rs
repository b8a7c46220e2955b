//! The host's side of a match. The host is the user's Rust program, as opposed to the shader. What
//! it writes is described by a `Record` of names and types, as a block is, so the same code matches
//! a Rust struct and the schema of a block that has no struct.

use ubo_layout::Place;

use crate::schema::column::SideColumn;
use crate::schema::{Record, Schema};

/// The side that writes the bytes: a Rust struct, or a schema that is checked against a program.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    /// What errors call it.
    pub name: &'a str,
    pub record: &'a Record,
    /// Whether it may have fields, or elements of arrays, that the block lacks.
    pub allow_inactive: bool,
    /// Where it writes each member, if that is settled. Only the table in an error shows these.
    pub places: Option<&'a Place>,
}

impl<'a> Host<'a> {
    pub fn new(name: &'a str, record: &'a Record, allow_inactive: bool) -> Host<'a> {
        Host { name, record, allow_inactive, places: None }
    }

    /// Its side of an error's table, with the types spelled in the language of `schema`.
    pub(in crate::schema) fn column(&self, schema: &Schema) -> SideColumn {
        SideColumn::of_fields(self.record, self.places, schema.head().language)
    }
}
