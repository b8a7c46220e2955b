//! The rule of names: a field and a member of one name start at one offset, and the field holds all
//! of the member. Names count within each pair of structs. A nested struct that has no counterpart
//! counts as its fields.

use ubo_layout::{Basic, Form, same_letters};

use super::field_names::FieldNames;
use super::host::Value;
use super::mistake::{Earliest, Flaw};
use super::shader::{Part, Runs};

pub(super) struct Names<'a, 'b> {
    pub block: Part<'a>,
    /// Whether a struct or an array of the shader starts at its first active scalar.
    pub hides_starts: bool,
    pub found: &'b mut Earliest<'a>,
}

impl<'a> Names<'a, '_> {
    /// Compares a pair of structs.
    pub const fn structs(&mut self, ours: Value, theirs: Part<'a>) {
        self.members((&ours, &theirs), &mut FieldNames::of(ours.ty), ours, theirs);
    }

    /// Finds a field for each member of `part`, which is the shader's struct of `pair` or is nested
    /// in it. `fields` is the Rust struct, less some fields that end before `part`.
    const fn members(
        &mut self,
        pair: (&Value, &Part<'a>),
        names: &mut FieldNames,
        mut fields: Value,
        part: Part<'a>,
    ) {
        let mut index = 0;
        while index < part.len() {
            let member = part.inner(index);
            if member.start > self.found.before {
                return;
            }
            index += 1;
            let field = match fields.seek(member.start) {
                Some(field) if field.start == member.start && is_namesake(&field, &member) => {
                    Some(field)
                }
                _ if member.node.name.is_empty() || !names.has(member.node.name) => None,
                _ => self.namesake(*pair.0, pair.1, &member),
            };
            if let Some(field) = field {
                self.namesakes(field, member);
            } else if let Some(field) = self.counterpart(fields, &member) {
                self.insides(field, member, false);
            } else if member.innermost().is_struct() && member.len() > 0 {
                self.members(pair, names, fields, member.innermost());
            }
        }
    }

    /// The field with the name of `member`, which is one of `members`. One at its offset wins.
    const fn namesake(&self, mut fields: Value, members: &Part, member: &Part) -> Option<Value> {
        let mut elsewhere = None;
        while let Some(field) = fields.next_field() {
            let is_nested = !is_namesake(&field, member);
            let found = match field.innermost() {
                _ if !is_nested => Some(field),
                inner if inner.is_struct() => self.namesake(inner, members, member),
                _ => None,
            };
            match found {
                Some(found) if found.start == member.start => return Some(found),
                Some(_) if elsewhere.is_none() && !self.is_taken(&field, members, is_nested) => {
                    elsewhere = found;
                }
                _ => {}
            }
        }
        elsewhere
    }

    /// Whether `field` belongs to another member, at any depth of `members`. A struct whose fields
    /// are searched, as `is_nested` says, belongs to its counterpart too.
    const fn is_taken(&self, field: &Value, members: &Part, is_nested: bool) -> bool {
        let mut index = 0;
        while index < members.len() {
            let member = members.inner(index);
            let inner = member.innermost();
            if is_namesake(field, &member) && (is_nested || field.start == member.start)
                || is_nested && self.are_counterparts(field, &member)
                || inner.is_struct() && self.is_taken(field, &inner, is_nested)
            {
                return true;
            }
            index += 1;
        }
        false
    }

    /// The field of another name that stands for `member`, if that is an array or a struct.
    const fn counterpart(&self, mut value: Value, member: &Part) -> Option<Value> {
        if let Form::Basic(..) = member.node.form {
            return None;
        }
        while let Some(inner) = value.step(member.start, member.start + 1) {
            if self.are_counterparts(&inner, member) {
                return Some(inner);
            }
            value = inner;
        }
        None
    }

    const fn are_counterparts(&self, field: &Value, member: &Part) -> bool {
        let holds_only_it = member.end <= field.end && !self.block.reads(member.end, field.end);
        field.start == member.start
            && match (field.as_array(), member.node.form) {
                (_, Form::Basic(basic, _)) => basic.rows > 1 && holds_only_it,
                (Some((element, ..)), Form::Array { .. }) => {
                    holds_only_it || field.is_packed || are_one_struct(element, &member.inner(0))
                }
                _ => holds_only_it,
            }
    }

    const fn namesakes(&mut self, field: Value, member: Part<'a>) {
        // A driver may drop the end of an array of basic values, but never its start.
        let lacks_its_start = self.hides_starts
            && member.innermost().is_struct()
            && field.start < member.start
            && member.start < field.end;
        if field.start != member.start && !lacks_its_start {
            let offset = if field.start < member.start { field.start } else { member.start };
            return self.found.note(Flaw::Misplaced, offset, field, member);
        }
        if !matches!(member.node.form, Form::Basic(Basic { columns: 1, .. }, _)) {
            self.insides(field, member, true);
        }
        if field.end < member.end && member.end < usize::MAX {
            self.found.note(Flaw::Short, field.end, field, member);
        }
    }

    /// Compares the strides of a field and its member, and the structs under their array levels.
    const fn insides(&mut self, field: Value, member: Part<'a>, mut are_namesakes: bool) {
        let (mut value, mut part) = (field, member);
        while let Some((element, len, ours)) = value.as_array() {
            let (count, theirs) = match part.node.form {
                Form::Array { stride, .. } => (part.len(), stride),
                Form::Basic(basic, strides) => {
                    let Runs { count, stride, .. } = Runs::of(basic, strides);
                    (count, stride)
                }
                Form::Struct { .. } => break,
            };
            // Under another stride the shader may find scalars of the right type, but the wrong
            // ones.
            let is_held = part.inner(0).end <= element.end;
            let has_same_elements = are_namesakes && len == count
                || are_one_struct(element, &part.inner(0))
                || value.is_packed && ours < theirs && is_held;
            if ours != theirs && len > 1 && count > 1 && has_same_elements {
                let offset = value.start + if ours < theirs { ours } else { theirs };
                self.found.note(Flaw::Stride(ours, theirs), offset, field, member);
            }
            if let Form::Basic(..) = part.node.form {
                return;
            }
            (value, part, are_namesakes) = (element, part.inner(0), are_namesakes && is_held);
        }
        match value.as_array() {
            None if value.repeats_in(&self.block) => {}
            Some(_) if part.lists_elements() => self.elements(value, part),
            _ if part.innermost().is_struct() && part.len() > 0 => {
                self.structs(value.innermost(), part.innermost());
            }
            _ => {}
        }
    }

    /// Compares an array with one whose elements a driver has placed one by one.
    const fn elements(&mut self, array: Value, elements: Part<'a>) {
        let Some((first, _, stride)) = array.as_array() else { return };
        let mut index = 0;
        while index < elements.len() {
            let element = elements.inner(index);
            let ours = first.moved(stride * last_index(element.node.name.as_bytes()));
            if ours.start != element.start && !element.innermost().is_struct() {
                self.found.note(Flaw::Misplaced, array.start, array, elements);
            }
            self.insides(ours, element, true);
            index += 1;
        }
    }
}

/// The number in the brackets that `name` ends with, or 0.
const fn last_index(name: &[u8]) -> usize {
    match name {
        [rest @ .., b']'] => last_index(rest),
        [rest @ .., digit @ b'0'..=b'9'] => 10 * last_index(rest) + (*digit - b'0') as usize,
        _ => 0,
    }
}

const fn is_namesake(field: &Value, member: &Part) -> bool {
    same_letters(field.name(), member.node.name)
}

/// Whether the two are structs that have one name, or whose first members do.
const fn are_one_struct(mut value: Value, part: &Part) -> bool {
    match (value.next_field(), part.node.form) {
        (Some(first), Form::Struct { name, .. }) => {
            same_letters(value.ty.name(), name) || is_namesake(&first, &part.inner(0))
        }
        _ => false,
    }
}
