//! Makes one side of the table that an error shows, in which a struct and a block stand side by
//! side. `side_by_side.rs` pairs two sides and prints them.
//!
//! A side comes from a block, from a struct that ubo packs, or from a Rust type's own memory. Each
//! gives a flat list of cells, such as `lights[0].color: vec3` at offset 16. A nested struct is
//! replaced by its members, and an array of structs is followed by the members of its first
//! element.

use std::format;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{Basic, Kind, Language, Place, Shape, Text, Type, shown};

use super::description::{OffsetSource, Schema};
use super::places::At;
use super::{Declared, Record};

/// A list stops growing past this many cells. No block has so many members, but a Rust type can,
/// since it may nest one struct many times.
const MOST_CELLS: usize = 20_000;

/// One side of the table.
pub(super) struct SideColumn {
    /// The heading, which says where the offsets come from.
    pub title: &'static str,
    pub cells: Vec<Cell>,
    /// The bytes of the whole block or struct, if the table is to show them.
    pub size: Option<usize>,
}

/// One member or field in a [`SideColumn`].
pub(super) struct Cell {
    /// The name and the type, as in `lights[0].color: vec3`.
    pub text: String,
    /// The names that lead to the member on its own side, with no indices, as in `lights.color`.
    pub path: String,
    /// `path`, with the names that a shader would have.
    pub shader_path: String,
    /// The offset in the block, if this side has offsets.
    pub offset: Option<usize>,
    /// Where the last scalar ends: 0 if there is no offset, and `usize::MAX` for a run-time array.
    pub end: usize,
    /// Whether this is an array of structs, so that more cells follow for its first element.
    pub has_cells_inside: bool,
}

/// The names of the members that lead into a struct. Each text is empty, or ends with a dot.
#[derive(Default)]
struct CellPrefix {
    /// What goes before a cell's text. It has a `[0]` for each array level.
    shown: String,
    path: String,
    shader_path: String,
}

impl CellPrefix {
    /// The prefix inside the member `name`, whose type has this many array `levels`.
    fn inside(&self, name: &str, shader_name: &str, levels: usize) -> CellPrefix {
        CellPrefix {
            shown: format!("{}{name}{}.", self.shown, "[0]".repeat(levels)),
            path: format!("{}{name}.", self.path),
            shader_path: format!("{}{shader_name}.", self.shader_path),
        }
    }

    /// The cell for the member `name` of the type `ty`, with no offset yet.
    fn cell(&self, name: &str, shader_name: &str, ty: &str) -> Cell {
        Cell {
            // A type that is checked by itself, such as an array, has no name.
            text: shown(format!("{}{name}: {ty}", self.shown).trim_start_matches(": ")),
            path: [&self.path, name].concat(),
            shader_path: [&self.shader_path, shader_name].concat(),
            offset: None,
            end: 0,
            has_cells_inside: false,
        }
    }
}

impl SideColumn {
    /// This column, with `size` as the bytes of the whole.
    pub fn sized(self, size: usize) -> SideColumn {
        SideColumn { size: Some(size), ..self }
    }

    /// The members of the block `schema`.
    pub fn of_schema(schema: &Schema) -> SideColumn {
        SideColumn::of_body(schema, schema.record(), At::root(schema.root()))
    }

    /// The members of `record`, which is the block `schema` or a struct in it, and lies at `at`.
    pub fn of_body(schema: &Schema, record: &Record, at: At<'_>) -> SideColumn {
        let (title, at) = match schema.head().source {
            OffsetSource::Driver => ("program", Some(at)),
            OffsetSource::Shader => ("shader", Some(at)),
            OffsetSource::LeftToDriver(_) => ("shader", None),
            OffsetSource::Rust => ("block", Some(at)),
        };
        let mut column = SideColumn { title, cells: Vec::new(), size: None };
        column.add_members(record, at, schema.head().language, &CellPrefix::default());
        column
    }

    /// The `fields` of a struct that ubo packs, or the members of a block with no struct. `places`
    /// is their table of offsets. They have none if they are written wherever the other side has
    /// them.
    pub fn of_fields(fields: &Record, places: Option<&Place>, language: Language) -> SideColumn {
        let is_rust = fields.members.iter().all(|field| field.rust.is_some());
        let title = if is_rust { "Rust" } else { "schema" };
        let mut column = SideColumn { title, cells: Vec::new(), size: None };
        column.add_members(fields, places.map(At::root), language, &CellPrefix::default());
        column
    }

    /// The own memory of `ty`, whose first byte is at the offset `start` of the block.
    pub fn of_memory(ty: &Type, start: usize) -> SideColumn {
        let mut column = SideColumn { title: "Rust", cells: Vec::new(), size: None };
        match ty.kind {
            Kind::Struct { .. } => column.add_fields(ty, start, &CellPrefix::default()),
            _ => column.add_field("", ty, start, &CellPrefix::default()),
        }
        column
    }

    /// Adds cells for the members of `record`, leaving out those that the program lacks.
    fn add_members(
        &mut self,
        record: &Record,
        at: Option<At>,
        language: Language,
        outer: &CellPrefix,
    ) {
        for (index, member) in record.members.iter().enumerate() {
            let at = at.map(|at| at.member(index));
            if at.is_some_and(|at| at.place.is_absent()) || self.cells.len() > MOST_CELLS {
                continue;
            }
            let (name, levels) = (member.rust_name(), member.ty.lengths().count());
            let inner = member.inner_record();
            if !matches!(member.ty, Declared::Struct(_)) {
                let ty = member.ty.name(language) + &at.map_or(String::new(), spacing);
                let end = |at: At| match at.place.is_tail() {
                    true => usize::MAX,
                    false => at.offset.saturating_add(at.place.len),
                };
                self.cells.push(Cell {
                    offset: at.map(|at| at.offset),
                    end: at.map_or(0, end),
                    has_cells_inside: inner.is_some(),
                    ..outer.cell(name, &member.name, &ty)
                });
            }
            if let Some(inner) = inner {
                let first = at.map(At::first_element);
                self.add_members(inner, first, language, &outer.inside(name, &member.name, levels));
            }
        }
    }

    /// Adds cells for the fields of the Rust struct `ty` at the offset `start`, if they have bytes.
    fn add_fields(&mut self, ty: &Type, start: usize, outer: &CellPrefix) {
        for field in ty.members().iter().filter(|field| field.ty.memory.size > 0) {
            if self.cells.len() <= MOST_CELLS {
                self.add_field(field.rust_name, field.ty, start + field.rust_offset, outer);
            }
        }
    }

    /// Adds a cell for one Rust field, unless it is a lone struct with fields, and then cells for
    /// the fields inside it.
    fn add_field(&mut self, name: &str, ty: &Type, offset: usize, outer: &CellPrefix) {
        let (element, levels) = (ty.innermost(), ty.lengths().count());
        let has_fields = !element.members().is_empty();
        if levels > 0 || !has_fields {
            let mut text = rust_type(ty);
            if has_fields {
                text += &format!(", stride {}", element.memory.size);
            }
            self.cells.push(Cell {
                offset: Some(offset),
                end: offset + ty.memory.size,
                has_cells_inside: has_fields,
                ..outer.cell(name, name, &text)
            });
        }
        self.add_fields(element, offset, &outer.inside(name, name, levels));
    }
}

/// What the name of a member's type does not tell about its bytes, as in ", stride 16".
fn spacing(at: At<'_>) -> String {
    let mut text = at.stride().map_or(String::new(), |stride| format!(", stride {stride}"));
    if let Shape::Strided { basic, columns, scalars } = at.first_element().place.shape {
        if scalars != basic.scalar.size() {
            text += &format!(", rows {scalars} apart");
        } else if columns != basic.column_size() {
            text += &format!(", columns {columns} apart");
        }
    }
    text
}

/// Spells the Rust type whose own memory `ty` describes. A math crate's type is spelled as an
/// array, since its name is not known.
pub(super) fn rust_type(ty: &Type) -> String {
    match ty.kind {
        Kind::Array(element, len) => {
            format!("[{}; {}]", rust_type(element), len.declared().unwrap_or(0))
        }
        Kind::Basic(Basic { scalar, columns, rows }) => {
            Text::new().rust_basic(scalar.rust_name(), columns.into(), rows.into()).as_str().into()
        }
        Kind::Struct { name: "", .. } => format!("({} bytes)", ty.memory.size),
        Kind::Struct { name, .. } => name.into(),
    }
}
