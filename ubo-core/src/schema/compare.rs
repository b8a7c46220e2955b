//! Finds where bytes that are written by one table would be wrong for another.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::column::Column;
use super::places::At;
use super::side_by_side::{Mark, side_by_side, without_indices};
use super::{Declared, Host, Record, Schema};
use crate::error::{Error, ErrorKind};
use ubo_layout::{Place, Shape};

/// Checks that bytes which `host` writes at the places `ours` are right for the block `label`,
/// whose places are `theirs`. Both have the shape of the host. An array is reported once. If the
/// members agree, this compares the bytes that are `written` with those that are `needed`.
pub(crate) fn check_against(
    host: Host<'_>,
    [ours, theirs]: [&Place; 2],
    [written, needed]: [usize; 2],
    label: &Schema,
    cure: impl FnOnce() -> Option<String>,
) -> Result<(), Error> {
    let mut comparer = Comparer { label, seen: BTreeSet::new(), differences: Vec::new() };
    comparer.members(host.record, At::root(ours), At::root(theirs), "", "");
    let Comparer { mut differences, seen, .. } = comparer;
    if differences.is_empty() && written >= needed {
        return Ok(());
    }
    if differences.is_empty() {
        differences.push(format!("{written} bytes are written, but the program needs {needed}"));
    }
    let mut columns = [Host { places: Some(ours), ..host }.column(label), Column::of_schema(label)];
    if label.stride().is_none() {
        [columns[0].size, columns[1].size] = [Some(written), Some(needed)];
    }
    let table = side_by_side(&columns, Mark::Paths(&seen));
    let error = label.list_differences(host.name, &table, &differences, differences.len());
    Err(match cure() {
        Some(cure) => Error::new(ErrorKind::Mismatch, format!("{error}\n  - cure: {cure}")),
        None => error,
    })
}

impl At<'_> {
    fn describe(self) -> String {
        let offset = self.offset;
        let count = self.place.count();
        let stride = self.stride().unwrap_or(0);
        let mut text = match count {
            _ if self.place.is_absent() => return "inactive".into(),
            Some(usize::MAX) => {
                format!("at offset {offset}, with elements {stride} bytes apart")
            }
            Some(count @ 2..) => {
                format!("at offset {offset}, {count} elements {stride} bytes apart")
            }
            _ => format!("at offset {offset}"),
        };
        let element = if count.is_some() { self.place.member(0) } else { self.place };
        if let Shape::Strided { basic, columns, scalars } = element.shape {
            text += &match scalars == basic.scalar.size() {
                true => format!(", column_major with stride {columns}"),
                false => format!(", row_major with stride {scalars}"),
            };
        }
        text
    }
}

struct Comparer<'a> {
    label: &'a Schema,
    /// The declarations that were reported already.
    seen: BTreeSet<String>,
    differences: Vec<String>,
}

impl Comparer<'_> {
    fn value(&mut self, ty: &Declared, ours: At<'_>, theirs: At<'_>, rust: &str, glsl: &str) {
        let count = theirs.place.count().unwrap_or(1);
        let same_start = |ours: At<'_>, theirs: At<'_>, basic| {
            let strides = |at: At<'_>| at.place.shape.strides(basic);
            !ours.place.is_absent()
                && (ours.offset, strides(ours)) == (theirs.offset, strides(theirs))
        };
        let same_spacing =
            ours.place.count() >= Some(count) && (count == 1 || ours.stride() == theirs.stride());
        let is_filled = match ty {
            _ if theirs.place.is_absent() => true,
            Declared::Unknown(_) => true,
            Declared::Basic(basic, _) => same_start(ours, theirs, *basic),
            Declared::Struct(record) => return self.members(record, ours, theirs, rust, glsl),
            Declared::Array(element, _) => match element.as_basic() {
                Some(basic) => {
                    same_spacing && same_start(ours.element(0), theirs.element(0), basic)
                }
                None => {
                    // If both are evenly spaced, element 0 and the stride tell all.
                    let are_even = theirs.stride().is_some()
                        && (ours.stride().is_some() || ours.place.is_absent());
                    for index in 0..if are_even { 1 } else { count } {
                        let rust = format!("{rust}[{index}]");
                        let glsl = format!("{glsl}[{index}]");
                        self.value(
                            element,
                            ours.element(index),
                            theirs.element(index),
                            &rust,
                            &glsl,
                        );
                    }
                    !are_even || same_spacing || ours.place.is_absent()
                }
            },
        };
        if !is_filled {
            let ours = ours.describe();
            let theirs = theirs.describe();
            let at = self.label.at(glsl);
            self.report(
                rust,
                format!("field `{rust}` is {ours}, but member `{glsl}`{at} is {theirs}"),
            );
        }
    }

    fn members(&mut self, record: &Record, ours: At<'_>, theirs: At<'_>, rust: &str, glsl: &str) {
        let path =
            |outer: &str, name| if outer.is_empty() { name } else { format!("{outer}.{name}") };
        for (index, member) in record.members.iter().enumerate() {
            let field = path(rust, member.rust_name().into());
            let name = path(glsl, (*member.name).into());
            self.value(&member.ty, ours.member(index), theirs.member(index), &field, &name);

            let Some(list) = member
                .rust
                .and_then(|field| field.len_of)
                .filter(|_| !theirs.member(index).place.is_absent())
            else {
                continue;
            };
            let name = path(glsl, (*record.members[list].name).into());
            let written = ours.place.member(list).count().or(record.members[list]
                .ty
                .lengths()
                .next()
                .flatten());
            if let (Some(most), Some(len)) = (written, theirs.place.member(list).count()) {
                if most > len {
                    let at = self.label.at(&name);
                    let difference = format!(
                        "field `{field}` counts up to {most}, but member `{name}`{at} has {len} \
                         elements"
                    );
                    self.report(&field, difference);
                }
            }
        }
    }

    fn report(&mut self, field: &str, difference: String) {
        if self.seen.insert(without_indices(field)) {
            self.differences.push(difference);
        }
    }
}
