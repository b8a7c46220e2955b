//! Guesses what the author of a wrong struct meant, from its names. Only the wording of an error
//! and its cure rest on this, never a verdict.

use super::mistake::Flaw;
use super::names::{has_known_word, member_worded};
use super::narrowing::last_real_before;
use super::paths::{Leaves, Words};
use super::report::Report;
use super::shader::{Part, smaller};
use super::subject::Subject;

impl<'a> Report<'a> {
    /// The member that has the name of the field that is to blame.
    pub const fn namesake(&self) -> Option<Part<'a>> {
        let spelling = self.mistake.value.spelling();
        match self.sides.member_spelled(self.subject.part, spelling) {
            None => self.sides.member_spelled(self.sides.block, spelling),
            found => found,
        }
    }

    /// The member that the field to blame seems to be meant for, if that starts at another offset.
    pub const fn member_elsewhere(&self) -> Option<Part<'a>> {
        let field = self.whole_field(&self.mistake.value);
        let member = match self.mistake.flaw {
            Flaw::Apart => self.namesake(),
            Flaw::Misnamed(_) | Flaw::Unread | Flaw::WrongScalar(_) | Flaw::Cut(_) => {
                match member_worded(self.sides.outline, self.subject.part, &field) {
                    Some(member) if !self.has_own_field(&member) => Some(member),
                    _ => None,
                }
            }
            _ => None,
        };
        if matches!(member, Some(member) if member.start != field.start) { member } else { None }
    }

    /// Whether a field that starts on `member` has all the words of its name.
    const fn has_own_field(&self, member: &Part) -> bool {
        let theirs = Words::of_member(self.sides.outline, member);
        let mut next = self.subject.value.inner_at(member.start);
        while let Some(field) = next {
            let missing = theirs.letters() & !theirs.shared_with(&Words::NONE.and(&field, false));
            if field.start == member.start && missing == 0 {
                return member_worded(self.sides.outline, self.subject.part, &field).is_none();
            }
            next = if field.innermost().is_struct() { field.inner_at(member.start) } else { None };
        }
        false
    }

    /// Where an edit has to start. Fields before the mistake have passed, but one may only have
    /// seemed right: it lies on the blamed field's own member, or is meant for the next member too.
    pub const fn first_doubtful_offset(&self) -> usize {
        let Subject { value: holder, part, .. } = self.subject;
        let offset = match (self.member_elsewhere(), self.mistake.flaw) {
            (Some(member), _) => smaller(member.start, self.mistake.offset),
            (_, Flaw::Swapped(other)) => smaller(other.start, self.mistake.offset),
            _ => self.mistake.offset,
        };
        let mut previous = holder;
        while previous.is_struct() {
            // A struct that has the mistake inside it is replaced as a whole anyway.
            let Some(field) = last_real_before(&previous, offset) else { return offset };
            previous = field;
        }
        let outline = self.sides.outline;
        let words = Words::NONE.and(&previous, false);
        let (mut own, mut explained) = (Leaves::under(outline, part, &previous, holder.start), 0);
        while let Some(leaf) = own.next() {
            explained |= words.shared_with(&leaf.words);
        }
        let rest = previous.moved_to(previous.end).ending_at(usize::MAX);
        let is_for_next = matches!(Leaves::under(outline, part, &rest, holder.start).next(),
            Some(next) if words.shared_with(&next.words) & !explained != 0);
        // The shader knows the blamed field's name and not this one, so this is the odd one.
        let is_displaced = self.member_elsewhere().is_some()
            || matches!(self.mistake.flaw, Flaw::Unread | Flaw::Misnamed(_));
        let is_stranger = is_displaced
            && explained & words.letters() == 0
            && has_known_word(outline, &part, &Words::NONE.and(&self.mistake.value, false));
        let is_doubtful = self.sides.namesake(&previous, &part).is_none()
            && (is_for_next || is_stranger || member_worded(outline, part, &previous).is_some());
        if is_doubtful { previous.start } else { offset }
    }
}
