//! Checks that bytes which are written at one set of offsets are right for a block that has its
//! own. That is the question when a struct of constant layout meets a shader, and when a buffer
//! that was laid out for one program is attached to another.
//!
//! Both sides come as trees of places (offsets and strides). `matching` has paired them by name
//! already, so they have the same shape, and this file walks them in step. In all of it, `ours` is
//! where the host's type is written, and `theirs` is where the block reads. The error lists each
//! field that the block would look for somewhere else.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::column::SideColumn;
use super::places::At;
use super::side_by_side::{Mark, side_by_side, without_indices};
use super::{Declared, Host, Record, Schema};
use crate::error::{Error, ErrorKind};
use ubo_layout::{Basic, Place, Shape};

/// Checks that the bytes which `host` writes at the places `ours` are right for `block`, whose
/// places are `theirs`. Both trees have the shape of the host's type.
///
/// If all members agree, the bytes that are `written` must also be no fewer than those that are
/// `needed`. `cure` is called only for an error, and gives its last line.
pub(crate) fn check_against(
    host: Host<'_>,
    [ours, theirs]: [&Place; 2],
    [written, needed]: [usize; 2],
    block: &Schema,
    cure: impl FnOnce() -> Option<String>,
) -> Result<(), Error> {
    let mut comparer = Comparer { block, reported: BTreeSet::new(), differences: Vec::new() };
    comparer.members(host.record, At::root(ours), At::root(theirs), "", "");
    let Comparer { mut differences, reported, .. } = comparer;
    if differences.is_empty() && written >= needed {
        return Ok(());
    }

    if differences.is_empty() {
        differences.push(format!("{written} bytes are written, but the program needs {needed}"));
    }
    let mut columns =
        [Host { places: Some(ours), ..host }.column(block), SideColumn::of_schema(block)];
    // A block that ends in a run-time array has no one size to show.
    if block.stride().is_none() {
        [columns[0].size, columns[1].size] = [Some(written), Some(needed)];
    }
    let table = side_by_side(&columns, Mark::Paths(&reported));
    let error = block.list_differences(host.name, &table, &differences, differences.len());
    Err(match cure() {
        Some(cure) => Error::new(ErrorKind::Mismatch, format!("{error}\n  - cure: {cure}")),
        None => error,
    })
}

impl At<'_> {
    /// Words this place for an error, as in "at offset 16, 4 elements 32 bytes apart".
    fn describe(self) -> String {
        let offset = self.offset;
        let count = self.place.count();
        let stride = self.stride().unwrap_or(0);
        let mut text = match count {
            _ if self.place.is_absent() => return "inactive".into(),
            // This count marks a run-time array.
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

/// Walks the two trees of places, and collects their differences.
struct Comparer<'a> {
    block: &'a Schema,
    /// The paths of the fields in `differences`, with no indices, so that a wrong array is reported
    /// once and not for each element.
    reported: BTreeSet<String>,
    differences: Vec<String>,
}

impl Comparer<'_> {
    /// Compares the two places of one value of the type `ty`, which the two paths lead to.
    fn value(
        &mut self,
        ty: &Declared,
        ours: At<'_>,
        theirs: At<'_>,
        field_path: &str,
        member_path: &str,
    ) {
        let is_right = match ty {
            // The shader does not read an inactive member, so any bytes will do.
            _ if theirs.place.is_absent() => true,
            Declared::Unknown(_) => true,
            Declared::Basic(basic, _) => same_scalars(ours, theirs, *basic),
            Declared::Struct(record) => {
                return self.members(record, ours, theirs, field_path, member_path);
            }
            Declared::Array(element, _) => {
                self.elements(element, ours, theirs, field_path, member_path)
            }
        };
        if !is_right {
            let (ours, theirs) = (ours.describe(), theirs.describe());
            let at = self.block.at(member_path);
            let difference = format!(
                "field `{field_path}` is {ours}, but member `{member_path}`{at} is {theirs}"
            );
            self.report(field_path, difference);
        }
    }

    /// Compares two arrays of `element`. It reports what differs inside an element that is a struct
    /// or an array, and gives false if the array as a whole is to be reported.
    fn elements(
        &mut self,
        element: &Declared,
        ours: At<'_>,
        theirs: At<'_>,
        field_path: &str,
        member_path: &str,
    ) -> bool {
        let count = theirs.place.count().unwrap_or(1);
        let same_spacing =
            ours.place.count() >= Some(count) && (count == 1 || ours.stride() == theirs.stride());
        if let Some(basic) = element.as_basic() {
            return same_spacing && same_scalars(ours.element(0), theirs.element(0), basic);
        }

        // If both arrays are evenly spaced, element 0 and the stride settle all other elements.
        let are_even =
            theirs.stride().is_some() && (ours.stride().is_some() || ours.place.is_absent());
        let compared = if are_even { 1 } else { count };
        for index in 0..compared {
            let field_path = format!("{field_path}[{index}]");
            let member_path = format!("{member_path}[{index}]");
            let (ours, theirs) = (ours.element(index), theirs.element(index));
            self.value(element, ours, theirs, &field_path, &member_path);
        }
        // If our array is absent, its element 0 has been reported, which says enough.
        !are_even || same_spacing || ours.place.is_absent()
    }

    /// Compares each member of the struct `record`. The paths are empty for the block itself.
    fn members(
        &mut self,
        record: &Record,
        ours: At<'_>,
        theirs: At<'_>,
        field_path: &str,
        member_path: &str,
    ) {
        let join =
            |outer: &str, name| if outer.is_empty() { name } else { format!("{outer}.{name}") };
        for (index, member) in record.members.iter().enumerate() {
            let field = join(field_path, member.rust_name().into());
            let name = join(member_path, (*member.name).into());
            self.value(&member.ty, ours.member(index), theirs.member(index), &field, &name);

            // A field with `len_of` tells the shader how many elements of a list to read. If our
            // list is longer than their array, that count could send the shader past its end.
            let counted_list = member.rust.and_then(|field| field.len_of);
            let is_read = !theirs.member(index).place.is_absent();
            let Some(list_index) = counted_list.filter(|_| is_read) else { continue };
            let list = &record.members[list_index];
            let name = join(member_path, (*list.name).into());
            let declared_len = list.ty.lengths().next().flatten();
            let our_len = ours.place.member(list_index).count().or(declared_len);
            if let (Some(most), Some(len)) = (our_len, theirs.place.member(list_index).count()) {
                if most > len {
                    let at = self.block.at(&name);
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
        if self.reported.insert(without_indices(field)) {
            self.differences.push(difference);
        }
    }
}

/// Whether a scalar, vector or matrix is written, with each scalar where the block reads it.
fn same_scalars(ours: At<'_>, theirs: At<'_>, basic: Basic) -> bool {
    let strides = |at: At<'_>| at.place.shape.strides(basic);
    !ours.place.is_absent() && (ours.offset, strides(ours)) == (theirs.offset, strides(theirs))
}
