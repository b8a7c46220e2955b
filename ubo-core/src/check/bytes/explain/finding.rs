//! Writes the first half of a message, which says what differs.
//!
//! Each `ByteFlaw` has a sentence here. But the first wrong byte is often only a symptom, so two
//! likelier causes come first: an array with another length or stride than the shader's, and a
//! field that lies at another offset than the member it is named after.

use ubo_layout::{Basic, Column, Kind, Scalar};

use super::explanation::{Explanation, say};
use super::narrowing::last_real_before;
use crate::check::bytes::host::HostValue;
use crate::check::bytes::mistake::{ByteFlaw, ByteMistake};
use crate::check::bytes::shader::{ENDLESS, NO_NAME, ShaderRow, ShaderValue};
use crate::check::bytes::subject::NeededSize;

impl<'a> Explanation<'a> {
    /// Appends what is wrong, without a cure.
    pub const fn finding(&mut self) {
        if let Some((array, member)) = self.unequal_arrays() {
            return self.arrays(&array, &member);
        }
        let ByteMistake { flaw, offset, value } = self.mistake;
        if let Some(member) = self.member_elsewhere() {
            return self.elsewhere(&self.whole_field(&value), &member, member.start);
        }

        match flaw {
            ByteFlaw::Uncovered(row) => self.uncovered(&row),
            ByteFlaw::WrongScalar(row) => self.wrong_scalar(&row),
            ByteFlaw::Unread if offset == value.start => {
                say!(self; "nothing in ", self.block, " reads ", @value, ", at offset ", #offset);
            }
            ByteFlaw::Unread => {
                say!(self; @value, " takes offsets ", #value.start, " to ", #value.end, ", but ");
                match self.sides.block.first_row(value.start, offset, NO_NAME) {
                    Some(row) => say!(self; %row.owner),
                    None => say!(self; self.block),
                }
                say!(self; " reads nothing at ", #offset);
            }
            ByteFlaw::Cut(row) => {
                let is_whole =
                    self.sides.block.member_at(row.start).node.span == row.end - row.start;
                let what = if is_whole { "" } else { "one vector of " };
                say!(self; @value, " takes offsets ", #value.start, " to ", #value.end, ", but ");
                say!(self; what, %row.owner, " takes ", #row.start, " to ", #row.end);
            }
            ByteFlaw::WrongMatrix(row) => self.wrong_matrix(&row),
            ByteFlaw::Apart => self.apart(),
            ByteFlaw::Misnamed(member) => {
                say!(self; @value, " lies on ", %member, ", but its name speaks of another member");
            }
            ByteFlaw::Misordered(member) => {
                say!(self; @value, " lies on ", %member, ", but names the members under it in ");
                say!(self; "another order");
            }
            ByteFlaw::Swapped(other) => {
                self.both_members(&value, &other);
                say!(self; ", but their names agree better if they are swapped");
            }
            ByteFlaw::Indistinct(other) => {
                self.both_members(&value, &other);
                say!(self; ", and no name shows that this is the right order");
            }
            ByteFlaw::WrongSize => self.wrong_size(),
            ByteFlaw::WrongTail => self.wrong_tail(),
            ByteFlaw::PartlyPushed(member) => {
                say!(self; "the struct is pushed at offsets ", #value.start, " to ", #value.end);
                say!(self; ", but ", %member, " takes ", #member.start, " to ", #member.end);
            }
        }
    }

    /// A Rust array and the shader's array that it starts on, if their lengths or strides differ
    /// and that explains the mistake. The Rust array may be the field to blame, the subject's field
    /// at the wrong byte, or the field before that byte.
    pub const fn unequal_arrays(&self) -> Option<(HostValue, ShaderValue<'a>)> {
        let ByteMistake { flaw, offset, value } = self.mistake;
        let holder = &self.subject.value;
        let field = match flaw {
            ByteFlaw::Swapped(_) | ByteFlaw::Indistinct(_) | ByteFlaw::WrongSize => return None,
            _ if value.depth > holder.depth && !value.is_struct() => Some(self.whole_field(&value)),
            _ => holder.inner_at(offset),
        };

        if let found @ Some(_) = self.as_unequal_array(field, offset) {
            return found;
        }
        if let found @ Some(_) = self.as_unequal_array(holder.inner_at(offset), offset) {
            return found;
        }
        self.as_unequal_array(last_real_before(holder, offset), offset)
    }

    /// `field` and the member under it, if they are such arrays and either reaches past `offset`.
    const fn as_unequal_array(
        &self,
        field: Option<HostValue>,
        offset: usize,
    ) -> Option<(HostValue, ShaderValue<'a>)> {
        let Some(field) = field else { return None };
        let Some(row) = self.subject.shader.first_row(field.start, field.end, NO_NAME) else {
            return None;
        };
        let member = self.subject.shader.member_at(row.start);
        let (Some((element, len, stride)), Some(their_stride)) =
            (field.as_array(), member.stride())
        else {
            return None;
        };

        let is_endless = member.end == ENDLESS;
        let is_unequal = match stride == their_stride {
            true => len != member.len() && !is_endless,
            // An array of smaller elements, and of another length, may only group the same scalars
            // in another way.
            false => {
                len == member.len() || is_endless || element.size() >= member.inner(0).node.span
            }
        };
        let is_involved = offset < field.end || offset < member.end;
        match field.looks_real() && member.start == field.start && is_unequal && is_involved {
            true => Some((field, member)),
            false => None,
        }
    }

    /// Says how two arrays differ: in their strides, or else in their lengths.
    const fn arrays(&mut self, array: &HostValue, member: &ShaderValue) {
        let (Some((_, len, stride)), Some(their_stride)) = (array.as_array(), member.stride())
        else {
            return;
        };
        let (what, ours, theirs) = match stride == their_stride {
            true => (" has a length of ", len, member.len()),
            false => (" has a stride of ", stride, their_stride),
        };
        say!(self; @array, what, #ours, " in Rust, but ", %member, what, #theirs);
    }

    /// Says that `value` does not start at `offset`, where `member` is.
    const fn elsewhere(&mut self, value: &HostValue, member: &ShaderValue, offset: usize) {
        say!(self; @value, " is at offset ", #value.start, " in Rust, but ");
        say!(self; %member, " is at ", #offset);
    }

    /// Says that the shader reads `row`, and what Rust has there in place of a real field.
    const fn uncovered(&mut self, row: &ShaderRow) {
        let (offset, holder) = (self.mistake.offset, self.subject.value);
        say!(self; %row.owner, " reads offset ", #offset, ", but ");
        match self.padding_at(offset) {
            Some(padding) => say!(self; @padding, " is padding"),
            None if offset < holder.start => say!(self; "the struct starts at ", #holder.start),
            None if offset >= holder.end => {
                say!(self; "`");
                self.rust_type(&holder);
                say!(self; "` ends at offset ", #holder.end);
            }
            None => say!(self; "Rust has a gap at offset ", #offset),
        }
    }

    const fn wrong_scalar(&mut self, row: &ShaderRow) {
        let ByteMistake { offset, value, .. } = self.mistake;
        let Some((ours, _)) = value.rows() else { return };
        // A shader reads its `bool` as a `u32`.
        let theirs =
            if let Scalar::Bool = row.basic.scalar { Scalar::Uint } else { row.basic.scalar };
        // The types agree, so the scalars must have failed to line up.
        if ours as u8 == theirs as u8 {
            return self.elsewhere(&value, &row.owner, row.start);
        }
        say!(self; @value, " holds `", ours.rust_name(), "` at offset ", #offset, ", but ");
        say!(self; %row.owner, " reads `", theirs.rust_name(), "` there");
    }

    const fn wrong_matrix(&mut self, row: &ShaderRow) {
        let value = self.mistake.value;
        let Kind::Basic(basic) = value.ty.kind else { return };
        say!(self; @value, " has ");
        self.vectors(basic, value.strides(basic));
        say!(self; " in Rust, but ", %row.owner, " has ");
        self.vectors(row.basic, row.strides);
    }

    /// Says whether a matrix with these strides is stored by columns or by rows, and how far apart
    /// those are.
    const fn vectors(&mut self, basic: Basic, (columns, scalars): (usize, usize)) {
        match scalars == basic.scalar.size() {
            true => say!(self; "columns ", #columns, " bytes apart"),
            false => say!(self; "rows ", #scalars, " bytes apart"),
        }
    }

    /// Says how a field differs from its namesake, when the two start at the same offset.
    const fn apart(&mut self) {
        let (field, Some(member)) = (self.mistake.value, self.namesake()) else { return };
        if let (Some(row), Kind::Basic(ours)) =
            (member.first_row(0, ENDLESS, NO_NAME), field.ty.kind)
        {
            let (columns, scalars) = field.strides(ours);
            let is_other = columns != row.strides.0 || scalars != row.strides.1;
            if ours.is_matrix() && row.basic.is_matrix() && is_other {
                return self.wrong_matrix(&row);
            }
        }
        say!(self; @field, " takes offsets ", #field.start, " to ", #field.end, " in Rust, but ");
        match member.end {
            ENDLESS => say!(self; %member, " has a run-time length"),
            end => say!(self; %member, " takes ", #member.start, " to ", #end),
        }
    }

    /// Says what each of two fields lies on, as in "`a` lies on ..., and `b` on ...".
    const fn both_members(&mut self, first: &HostValue, second: &HostValue) {
        say!(self; @first, " lies on ");
        self.member_under(first);
        say!(self; ", and ", @second, " on ");
        self.member_under(second);
    }

    /// Names the member that `field` lies on.
    const fn member_under(&mut self, field: &HostValue) {
        let block = &self.sides.block;
        let row = block.first_row(field.start, field.end, field.spelling());
        match (self.sides.same_struct(field, block), row, block.inner_at(field.start)) {
            (Some(member), ..) if field.is_struct() => say!(self; %member),
            (_, Some(row), _) => say!(self; %row.owner),
            // This member has no row, since it is padding unless a field has its name.
            (.., Some(member)) if member.start == field.start => say!(self; %member),
            _ => say!(self; "no member"),
        }
    }

    const fn wrong_tail(&mut self) {
        let (array, Some(tail)) = (self.mistake.value, self.sides.block.tail()) else { return };
        if array.start == tail.start {
            return self.arrays(&array, &tail);
        }
        self.elsewhere(&array, &tail, tail.start);
    }

    const fn wrong_size(&mut self) {
        let (value, shader) = (self.subject.value, self.subject.shader);
        say!(self; "`");
        self.rust_type(&value);
        let size = if let NeededSize::Stride(_) = self.subject.size {
            value.stride()
        } else {
            value.size()
        };
        say!(self; "` takes ", #size, " bytes in Rust, but ");
        let array = self.column(&shader, Column::Label);
        match (self.subject.size, shader.tail()) {
            (NeededSize::Header(start), Some(tail)) => say!(self; %tail, " starts at ", #start),
            (NeededSize::Stride(stride), Some(tail)) => {
                say!(self; %tail, " has a stride of ", #stride)
            }
            (NeededSize::Stride(stride), None) if array.is_empty() => {
                say!(self; "an array of ", self.block, " has a stride of ", #stride);
            }
            (NeededSize::Stride(stride), None) => say!(self; array, " has a stride of ", #stride),
            (wanted, _) => say!(self; self.block, " takes ", #wanted.wanted(size)),
        }
    }
}
