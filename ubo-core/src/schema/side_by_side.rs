//! Draws the table in the error for a mismatch. It takes the members of a Rust type and of a block,
//! as `column.rs` lists them, and sets them side by side in the order of their offsets, with `>` at
//! the first difference:
//!
//! ```text
//!       offset  Rust             shader
//!            0  sun: [f32; 3]    sun: vec3<f32>
//!     >     12  tint: [f32; 3]
//!           16                   tint: vec3<f32>
//!         size  24               32
//! ```
//!
//! Where one side has no offsets of its own, the members are lined up by name instead.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::column::{Cell, SideColumn};

/// How many lines a long table keeps before the marked one, and after it.
const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 7;

/// A table of up to this many lines is shown whole, since cutting it may add two lines that say
/// "...".
const MOST_LINES: usize = LINES_BEFORE + 1 + LINES_AFTER + 2;

/// Which line of the table shows the first difference.
#[derive(Clone, Copy)]
pub(super) enum Mark<'a> {
    /// The line of the member that has this byte.
    Offset(usize),
    /// The first line with one of these paths, which have no indices, on either side.
    Paths(&'a BTreeSet<String>),
    /// The last line, which has the sizes.
    Size,
}

/// What the two sides have at one offset, or under one name.
type Line<'a> = [Option<&'a Cell>; 2];

/// Draws the table of `columns`, of which the first is the Rust side. Each line of the text starts
/// with a line break.
pub(super) fn side_by_side(columns: &[SideColumn; 2], mark: Mark<'_>) -> String {
    let has_offsets = |column: &SideColumn| column.cells.iter().all(|cell| cell.offset.is_some());
    let lines = if columns.iter().all(has_offsets) { by_offset(columns) } else { by_name(columns) };
    let marked = marked_line(&lines, mark);
    let (start, end) = match lines.len() <= MOST_LINES {
        true => (0, lines.len()),
        false => (marked.saturating_sub(LINES_BEFORE), lines.len().min(marked + 1 + LINES_AFTER)),
    };

    // A row has whether it is marked, its first cell, and the text of each side.
    let left_out = |count: usize| {
        (count > 0).then(|| (false, "...".into(), [format!("({count} more)"), String::new()]))
    };
    let mut rows: Vec<(bool, String, [String; 2])> = Vec::new();
    rows.push((false, "offset".into(), columns.each_ref().map(|column| column.title.into())));
    rows.extend(left_out(start));
    for (index, line) in lines.iter().enumerate().take(end).skip(start) {
        let offset = offset_of(line).map_or("-".into(), |offset| offset.to_string());
        let texts = line.map(|cell| cell.map_or(String::new(), |cell| cell.text.clone()));
        rows.push((index == marked, offset, texts));
    }
    rows.extend(left_out(lines.len() - end));
    if let [Some(ours), Some(theirs)] = columns.each_ref().map(|column| column.size) {
        rows.push((marked == lines.len(), "size".into(), [ours, theirs].map(|it| it.to_string())));
    }

    let width = rows.iter().map(|(.., [ours, _])| ours.chars().count()).max().unwrap_or(0);
    let mut table = String::new();
    for (is_marked, offset, [ours, theirs]) in rows {
        let sign = if is_marked { '>' } else { ' ' };
        let row = format!("    {sign} {offset:>6}  {ours:<width$}   {theirs}");
        let _ = write!(table, "\n{}", row.trim_end());
    }
    table
}

#[cfg(feature = "audit")]
impl super::Schema {
    /// The table of this block, titled "here", and `other`, with the mark at the byte `offset`.
    pub(crate) fn beside(&self, other: &Self, offset: usize) -> String {
        let titled = |title, block| SideColumn { title, ..SideColumn::of_schema(block) };
        side_by_side(&[titled("here", self), titled("there", other)], Mark::Offset(offset))
    }
}

fn offset_of(line: &Line<'_>) -> Option<usize> {
    line.iter().flatten().find_map(|cell| cell.offset)
}

/// Lines up the two sides by offset, as one merges two sorted lists.
///
/// An array of structs and the first member of its first element share an offset, and the array
/// comes first. Where only one side has such an array there, the array takes a line of its own.
fn by_offset(columns: &[SideColumn; 2]) -> Vec<Line<'_>> {
    let order = |cell: &Cell| (cell.offset, !cell.has_cells_inside);
    let [mut ours, mut theirs] = columns.each_ref().map(|column| {
        let mut cells: Vec<&Cell> = column.cells.iter().collect();
        cells.sort_by_key(|cell| order(cell));
        cells.into_iter().peekable()
    });
    let mut lines = Vec::new();
    while let Some(next) = ours.peek().into_iter().chain(theirs.peek()).map(|it| order(it)).min() {
        lines.push([&mut ours, &mut theirs].map(|side| side.next_if(|cell| order(cell) == next)));
    }
    lines
}

/// Lines up the two sides by name. The lines have the shader's order, and end with the fields that
/// the shader lacks.
fn by_name([ours, theirs]: &[SideColumn; 2]) -> Vec<Line<'_>> {
    let mut unclaimed: HashMap<&str, &Cell> =
        ours.cells.iter().map(|cell| (&*cell.shader_path, cell)).collect();
    let mut lines: Vec<Line<'_>> = theirs
        .cells
        .iter()
        .map(|cell| [unclaimed.remove(&*cell.shader_path), Some(cell)])
        .collect();
    let rest = ours.cells.iter().filter(|cell| unclaimed.contains_key(&*cell.shader_path));
    lines.extend(rest.map(|cell| [Some(cell), None]));
    lines
}

/// The index of the line that gets the `>`. The index after the last stands for the line of sizes.
fn marked_line(lines: &[Line<'_>], mark: Mark<'_>) -> usize {
    let has = |line: &Line<'_>, test: &dyn Fn(&Cell) -> bool| {
        line.iter().flatten().any(|cell| test(cell))
    };
    let found = match mark {
        Mark::Size => None,
        Mark::Paths(paths) => {
            // A struct has no line of its own, so its first member stands for it.
            let is_listed = |cell: &Cell| {
                let outer = cell.path.match_indices('.').map(|(dot, _)| &cell.path[..dot]);
                outer.chain([&*cell.path]).any(|path| paths.contains(path))
            };
            lines.iter().position(|line| has(line, &is_listed))
        }
        Mark::Offset(offset) => {
            // Of the lines that hold the byte, the last is the innermost. If the byte is padding on
            // both sides, the next line gets the mark.
            let holds = |cell: &Cell| cell.offset <= Some(offset) && offset < cell.end;
            let holder = lines.iter().rposition(|line| has(line, &holds));
            holder.or_else(|| lines.iter().position(|line| offset_of(line) >= Some(offset)))
        }
    };
    found.unwrap_or(lines.len())
}

/// Turns `lights[2].color` or `lights[].color` into `lights.color`, which [`Mark::Paths`] takes.
pub(super) fn without_indices(path: &str) -> String {
    path.split(['[', ']']).step_by(2).collect()
}
