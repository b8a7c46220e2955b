//! Prints a block's table of offsets.

use std::string::{String, ToString};
use std::vec::Vec;
use std::{fmt, format};

use super::info::{BlockInfo, MemberInfo};
use super::{Declared, Record};
use ubo_layout::{BlockKind, Place, Shape};

impl fmt::Display for BlockInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        print_table(f, &self.name, self.data_size, &self.members, &[], &|_| String::new())
    }
}

/// Elements of an array that GL does not list.
pub(super) struct Unlisted<'a> {
    pub name: &'a str,
    /// The bytes from element 1 on. A run-time array has no end.
    pub start: usize,
    pub end: Option<usize>,
    pub stride: usize,
}

pub(super) fn unlisted<'a>(block: &'a Record, kind: BlockKind, root: &Place) -> Vec<Unlisted<'a>> {
    let each = block.members.iter().zip(&root.inner).filter_map(|(member, place)| {
        let (Shape::Even { count: 2.., stride, .. }, Declared::Array(element, len)) =
            (place.shape, &member.ty)
        else {
            return None;
        };
        let offset = root.offset + place.offset;
        let is_cut = kind == BlockKind::Storage && element.as_basic().is_none();
        is_cut.then(|| Unlisted {
            name: &member.name,
            start: offset + stride,
            end: len.map(|_| offset + place.len),
            stride,
        })
    });
    each.collect()
}

/// `value` gives the text that ends a member's line.
pub(super) fn print_table(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    size: usize,
    members: &[MemberInfo],
    unlisted: &[Unlisted],
    value: &dyn Fn(&MemberInfo) -> String,
) -> fmt::Result {
    let padding = |f: &mut fmt::Formatter<'_>, start: Option<usize>, end: usize| match start {
        Some(start) if start < end => write!(f, "\n{start:>8} {:>6}  (padding)", end - start),
        _ => Ok(()),
    };
    let mut members: Vec<&MemberInfo> = members.iter().collect();
    members.sort_by_key(|member| member.offset);
    write!(f, "{name}: {size} bytes\n  offset  bytes  type          member")?;
    let mut unlisted: Vec<&Unlisted> = unlisted.iter().collect();
    unlisted.sort_by_key(|rest| std::cmp::Reverse(rest.start));
    let mut end = Some(0);
    for member in members.into_iter().map(Some).chain([None]) {
        let offset = member.map_or(usize::MAX, |member| member.offset);
        while let Some(rest) = unlisted.last().copied().filter(|rest| rest.start <= offset) {
            padding(f, end, rest.start)?;
            let bytes = rest.end.map_or("?".into(), |end| (end - rest.start).to_string());
            write!(
                f,
                "\n{:>8} {bytes:>6}  (more of {}, array stride {})",
                rest.start, rest.name, rest.stride
            )?;
            end = rest.end;
            unlisted.pop();
        }
        let Some(member) = member else { break };
        padding(f, end, member.offset)?;
        let mut ty = member.type_name();
        if member.is_array() {
            ty += &if member.array_size == 0 {
                "[]".into()
            } else {
                format!("[{}]", member.array_size)
            };
        }
        let bytes =
            member.span().filter(|&span| span > 0).map_or("?".into(), |span| span.to_string());
        let name = member.name.strip_suffix("[0]").unwrap_or(&member.name);
        write!(f, "\n{:>8} {bytes:>6}  {ty:<12}  {name}", member.offset)?;
        if member.is_array() {
            write!(f, ", array stride {}", member.array_stride)?;
        }
        if member.matrix_stride > 0 {
            let axis = if member.row_major { "row" } else { "column" };
            write!(f, ", {axis} stride {}", member.matrix_stride)?;
        }
        f.write_str(&value(member))?;
        end = member.span().map(|span| member.offset.saturating_add(span).max(end.unwrap_or(0)));
    }
    padding(f, end, size)
}
