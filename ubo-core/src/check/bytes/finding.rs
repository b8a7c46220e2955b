//! The first half of an error, which says what differs.

use ubo_layout::{Basic, Column, Kind, Scalar};

use super::host::Value;
use super::mistake::{Flaw, Mistake};
use super::narrowing::last_real_before;
use super::report::{Report, say};
use super::shader::{Part, Row};
use super::subject::Size;

impl<'a> Report<'a> {
    pub const fn finding(&mut self) {
        if let Some((array, member)) = self.unequal_arrays() {
            return self.arrays(&array, &member);
        }
        let Mistake { flaw, offset, value } = self.mistake;
        if let Some(member) = self.member_elsewhere() {
            return self.elsewhere(&self.whole_field(&value), &member, member.start);
        }
        match flaw {
            Flaw::Uncovered(row) => self.uncovered(&row),
            Flaw::WrongScalar(row) => self.wrong_scalar(&row),
            Flaw::Unread if offset == value.start => {
                say!(self; "nothing in ", self.block, " reads ", @value, ", at offset ", #offset);
            }
            Flaw::Unread => {
                say!(self; @value, " takes offsets ", #value.start, " to ", #value.end, ", but ");
                match self.sides.block.first_row(value.start, offset, 0) {
                    Some(row) => say!(self; %row.part),
                    None => say!(self; self.block),
                }
                say!(self; " reads nothing at ", #offset);
            }
            Flaw::Cut(row) => {
                let is_whole =
                    self.sides.block.member_at(row.start).node.span == row.end - row.start;
                let what = if is_whole { "" } else { "one vector of " };
                say!(self; @value, " takes offsets ", #value.start, " to ", #value.end, ", but ");
                say!(self; what, %row.part, " takes ", #row.start, " to ", #row.end);
            }
            Flaw::WrongMatrix(row) => self.wrong_matrix(&row),
            Flaw::Apart => self.apart(),
            Flaw::Misnamed(member) => {
                say!(self; @value, " lies on ", %member, ", but its name speaks of another member");
            }
            Flaw::Misordered(member) => {
                say!(self; @value, " lies on ", %member, ", but names the members under it in ");
                say!(self; "another order");
            }
            Flaw::Swapped(other) => {
                self.places(&value, &other);
                say!(self; ", but their names agree better if they are swapped");
            }
            Flaw::Indistinct(other) => {
                self.places(&value, &other);
                say!(self; ", and no name shows that this is the right order");
            }
            Flaw::WrongSize => self.wrong_size(),
            Flaw::WrongTail => self.wrong_tail(),
            Flaw::PartlyPushed(member) => {
                say!(self; "the struct is pushed at offsets ", #value.start, " to ", #value.end);
                say!(self; ", but ", %member, " takes ", #member.start, " to ", #member.end);
            }
        }
    }

    /// An array that starts on one of the shader, if the mistake comes from its length or stride.
    pub const fn unequal_arrays(&self) -> Option<(Value, Part<'a>)> {
        let Mistake { flaw, offset, value } = self.mistake;
        let holder = &self.subject.value;
        let field = match flaw {
            Flaw::Swapped(_) | Flaw::Indistinct(_) | Flaw::WrongSize => return None,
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

    const fn as_unequal_array(
        &self,
        field: Option<Value>,
        offset: usize,
    ) -> Option<(Value, Part<'a>)> {
        let Some(field) = field else { return None };
        let Some(row) = self.subject.part.first_row(field.start, field.end, 0) else { return None };
        let member = self.subject.part.member_at(row.start);
        let (Some((element, len, stride)), Some(their_stride)) =
            (field.as_array(), member.stride())
        else {
            return None;
        };
        let is_endless = member.end == usize::MAX;
        let is_unequal = match stride == their_stride {
            true => len != member.len() && !is_endless,
            // Unless its elements are as many, the array may group the scalars in another way.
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

    const fn arrays(&mut self, array: &Value, member: &Part) {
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

    const fn elsewhere(&mut self, value: &Value, member: &Part, offset: usize) {
        say!(self; @value, " is at offset ", #value.start, " in Rust, but ");
        say!(self; %member, " is at ", #offset);
    }

    const fn uncovered(&mut self, row: &Row) {
        let (offset, holder) = (self.mistake.offset, self.subject.value);
        say!(self; %row.part, " reads offset ", #offset, ", but ");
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

    const fn wrong_scalar(&mut self, row: &Row) {
        let Mistake { offset, value, .. } = self.mistake;
        let Some((ours, _)) = value.rows() else { return };
        let theirs =
            if let Scalar::Bool = row.basic.scalar { Scalar::Uint } else { row.basic.scalar };
        if ours as u8 == theirs as u8 {
            return self.elsewhere(&value, &row.part, row.start);
        }
        say!(self; @value, " holds `", ours.rust_name(), "` at offset ", #offset, ", but ");
        say!(self; %row.part, " reads `", theirs.rust_name(), "` there");
    }

    const fn wrong_matrix(&mut self, row: &Row) {
        let value = self.mistake.value;
        let Kind::Basic(basic) = value.ty.kind else { return };
        say!(self; @value, " has ");
        self.vectors(basic, value.strides(basic));
        say!(self; " in Rust, but ", %row.part, " has ");
        self.vectors(row.basic, row.strides);
    }

    const fn vectors(&mut self, basic: Basic, (columns, scalars): (usize, usize)) {
        match scalars == basic.scalar.size() {
            true => say!(self; "columns ", #columns, " bytes apart"),
            false => say!(self; "rows ", #scalars, " bytes apart"),
        }
    }

    const fn apart(&mut self) {
        let (field, Some(member)) = (self.mistake.value, self.namesake()) else { return };
        if let (Some(row), Kind::Basic(ours)) = (member.first_row(0, usize::MAX, 0), field.ty.kind)
        {
            let (columns, scalars) = field.strides(ours);
            let is_other = columns != row.strides.0 || scalars != row.strides.1;
            if ours.is_matrix() && row.basic.is_matrix() && is_other {
                return self.wrong_matrix(&row);
            }
        }
        say!(self; @field, " takes offsets ", #field.start, " to ", #field.end, " in Rust, but ");
        match member.end {
            usize::MAX => say!(self; %member, " has a run-time length"),
            end => say!(self; %member, " takes ", #member.start, " to ", #end),
        }
    }

    /// As in "`a` lies on ..., and `b` on ...".
    const fn places(&mut self, first: &Value, second: &Value) {
        say!(self; @first, " lies on ");
        self.member_under(first);
        say!(self; ", and ", @second, " on ");
        self.member_under(second);
    }

    const fn member_under(&mut self, field: &Value) {
        let block = &self.sides.block;
        let row = block.first_row(field.start, field.end, field.spelling());
        match (self.sides.same_struct(field, block), row, block.inner_at(field.start)) {
            (Some(member), ..) if field.is_struct() => say!(self; %member),
            (_, Some(row), _) => say!(self; %row.part),
            // Only a field of its own name makes such a member real.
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
        let (value, part) = (self.subject.value, self.subject.part);
        say!(self; "`");
        self.rust_type(&value);
        let size =
            if let Size::Stride(_) = self.subject.size { value.stride() } else { value.size() };
        say!(self; "` takes ", #size, " bytes in Rust, but ");
        let array = self.column(&part, Column::Label);
        match (self.subject.size, part.tail()) {
            (Size::Header(start), Some(tail)) => say!(self; %tail, " starts at ", #start),
            (Size::Stride(stride), Some(tail)) => say!(self; %tail, " has a stride of ", #stride),
            (Size::Stride(stride), None) if array.is_empty() => {
                say!(self; "an array of ", self.block, " has a stride of ", #stride);
            }
            (Size::Stride(stride), None) => say!(self; array, " has a stride of ", #stride),
            (wanted, _) => say!(self; self.block, " takes ", #wanted.wanted(size)),
        }
    }
}
