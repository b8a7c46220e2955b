//! Prints a block as a table, for the `Display` of schemas, layouts and [`BlockInfo`]. It takes the
//! members as GL lists them, sorts them by offset, and adds a line for each gap:
//!
//! ```text
//! Fog: 32 bytes
//!   offset  bytes  type          member
//!        0      4  float         density
//!        4     12  (padding)
//!       16     12  vec3          color
//!       28      4  (padding)
//! ```

use std::string::{String, ToString};
use std::vec::Vec;
use std::{fmt, format};

use super::info::{BlockInfo, MemberInfo};
use super::{Declared, Record, Schema};
use ubo_layout::{BlockKind, Language, Place, Shape};

impl Schema {
    /// Prints the block's table, headed by `size`. `value` gives the text that ends a member's
    /// line.
    pub(crate) fn print(
        &self,
        f: &mut fmt::Formatter<'_>,
        size: usize,
        value: &dyn Fn(&MemberInfo) -> String,
    ) -> fmt::Result {
        let unlisted = unlisted(self.record(), self.kind(), self.root());
        print_table(f, self.name(), size, self.members(), &unlisted, value)
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, self.size(), &|_| String::new())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = self
            .record()
            .members
            .iter()
            .map(|member| format!("{} {}", member.ty.name(Language::Glsl), member.name));
        f.debug_struct("Schema")
            .field("name", &self.name())
            .field("kind", &self.kind())
            .field("set", &self.set())
            .field("binding", &self.binding())
            .field("size", &self.size())
            .field("members", &members.collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

impl fmt::Display for BlockInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        print_table(f, &self.name, self.data_size, &self.members, &[], &|_| String::new())
    }
}

/// The elements after the first of an array that GL lists by its first element alone. They get a
/// line of their own, or the table would show their bytes as padding.
struct Unlisted<'a> {
    name: &'a str,
    /// The offset of element 1.
    start: usize,
    /// Where the last element ends. A run-time array has no end.
    end: Option<usize>,
    stride: usize,
}

/// Finds the arrays of structs or of arrays among a storage block's own members.
fn unlisted<'a>(block: &'a Record, kind: BlockKind, root: &Place) -> Vec<Unlisted<'a>> {
    let arrays = block.members.iter().zip(&root.inner).filter_map(|(member, place)| {
        let (Shape::Even { count: 2.., stride, .. }, Declared::Array(element, len)) =
            (place.shape, &member.ty)
        else {
            return None;
        };
        let offset = root.offset + place.offset;
        let is_listed_by_first = kind == BlockKind::Storage && element.as_basic().is_none();
        is_listed_by_first.then(|| Unlisted {
            name: &member.name,
            start: offset + stride,
            end: len.map(|_| offset + place.len),
            stride,
        })
    });
    arrays.collect()
}

/// Prints the table of the block `name`. `value` gives the text that ends a member's line.
fn print_table(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    size: usize,
    members: &[MemberInfo],
    unlisted: &[Unlisted],
    value: &dyn Fn(&MemberInfo) -> String,
) -> fmt::Result {
    let mut members: Vec<&MemberInfo> = members.iter().collect();
    members.sort_by_key(|member| member.offset);
    // This is a stack, with the lowest offset on top.
    let mut unlisted: Vec<&Unlisted> = unlisted.iter().collect();
    unlisted.sort_by_key(|rest| std::cmp::Reverse(rest.start));

    write!(f, "{name}: {size} bytes\n  offset  bytes  type          member")?;
    // Where the lines so far end. It is `None` after one whose size is not known.
    let mut end = Some(0);
    // The last round has no member, and prints the unlisted elements that are left.
    for member in members.into_iter().map(Some).chain([None]) {
        let offset = member.map_or(usize::MAX, |member| member.offset);
        while let Some(rest) = unlisted.last().copied().filter(|rest| rest.start <= offset) {
            print_padding(f, end, rest.start)?;
            print_unlisted(f, rest)?;
            end = rest.end;
            unlisted.pop();
        }

        let Some(member) = member else { break };
        print_padding(f, end, member.offset)?;
        print_member(f, member)?;
        f.write_str(&value(member))?;
        end = member.span().map(|span| member.offset.saturating_add(span).max(end.unwrap_or(0)));
    }
    print_padding(f, end, size)
}

/// Prints a line for the gap from `start` to `end`, if it is known that there is one.
fn print_padding(f: &mut fmt::Formatter<'_>, start: Option<usize>, end: usize) -> fmt::Result {
    match start {
        Some(start) if start < end => write!(f, "\n{start:>8} {:>6}  (padding)", end - start),
        _ => Ok(()),
    }
}

fn print_unlisted(f: &mut fmt::Formatter<'_>, rest: &Unlisted) -> fmt::Result {
    let &Unlisted { name, start, end, stride } = rest;
    let bytes = end.map_or("?".into(), |end| (end - start).to_string());
    write!(f, "\n{start:>8} {bytes:>6}  (more of {name}, array stride {stride})")
}

fn print_member(f: &mut fmt::Formatter<'_>, member: &MemberInfo) -> fmt::Result {
    let mut ty = member.type_name();
    if member.is_array() {
        ty += &match member.array_size {
            0 => "[]".into(),
            len => format!("[{len}]"),
        };
    }
    let bytes = member.span().filter(|&span| span > 0).map_or("?".into(), |span| span.to_string());
    let name = member.name.strip_suffix("[0]").unwrap_or(&member.name);
    write!(f, "\n{:>8} {bytes:>6}  {ty:<12}  {name}", member.offset)?;

    if member.is_array() {
        write!(f, ", array stride {}", member.array_stride)?;
    }
    if member.matrix_stride > 0 {
        let axis = if member.row_major { "row" } else { "column" };
        write!(f, ", {axis} stride {}", member.matrix_stride)?;
    }
    Ok(())
}
