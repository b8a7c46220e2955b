//! Guesses from its names what the author of a wrong struct meant.
//!
//! If `color` lies at offset 12 and the shader has a `uColor` at 16, the field was surely meant for
//! that member, whichever rule it happened to break. `member_elsewhere` finds such a member, for
//! the message to name. `edit_start` finds the offset from which the struct has to be changed,
//! which may be before the first wrong byte.
//!
//! Only the wording of a message and its cure rest on these guesses, never a verdict.

use super::explanation::Explanation;
use super::narrowing::last_real_before;
use crate::check::bytes::mistake::ByteFlaw;
use crate::check::bytes::names::{has_known_word, intended_member};
use crate::check::bytes::paths::{NO_PAIRS, PathWords, WordedLeaves};
use crate::check::bytes::shader::{ENDLESS, ShaderValue, smaller};
use crate::check::bytes::subject::Subject;

impl<'a> Explanation<'a> {
    /// The member that has the name of the field to blame. One inside the subject is preferred.
    pub const fn namesake(&self) -> Option<ShaderValue<'a>> {
        let spelling = self.mistake.value.spelling();
        match self.sides.member_spelled(self.subject.shader, spelling) {
            None => self.sides.member_spelled(self.sides.block, spelling),
            found => found,
        }
    }

    /// The member that the field to blame seems to be meant for, if that starts at another offset.
    pub const fn member_elsewhere(&self) -> Option<ShaderValue<'a>> {
        let field = self.whole_field(&self.mistake.value);
        let member = match self.mistake.flaw {
            ByteFlaw::Apart => self.namesake(),
            ByteFlaw::Misnamed(_)
            | ByteFlaw::Unread
            | ByteFlaw::WrongScalar(_)
            | ByteFlaw::Cut(_) => {
                match intended_member(self.sides.outline, self.subject.shader, &field) {
                    Some(member) if !self.has_own_field(&member) => Some(member),
                    _ => None,
                }
            }
            _ => None,
        };
        if matches!(member, Some(member) if member.start != field.start) { member } else { None }
    }

    /// Whether `member` is already served by a field that starts on it, has all the words of its
    /// name, and is not named after another member.
    const fn has_own_field(&self, member: &ShaderValue) -> bool {
        let theirs = PathWords::of_member(self.sides.outline, member);
        let mut next = self.subject.value.inner_at(member.start);
        while let Some(field) = next {
            let missing = theirs.letters()
                & !theirs.shared_with(&PathWords::NONE.with_field(&field, NO_PAIRS));
            if field.start == member.start && missing == 0 {
                return intended_member(self.sides.outline, self.subject.shader, &field).is_none();
            }
            next = if field.innermost().is_struct() { field.inner_at(member.start) } else { None };
        }
        false
    }

    /// The offset from which an edit has to change the struct.
    ///
    /// The fields before the mistake have passed, but one may only have seemed right. It may lie on
    /// the member that the blamed field is meant for, or be named after another member too.
    pub const fn edit_start(&self) -> usize {
        let Subject { value: holder, shader, .. } = self.subject;
        let offset = match (self.member_elsewhere(), self.mistake.flaw) {
            (Some(member), _) => smaller(member.start, self.mistake.offset),
            (_, ByteFlaw::Swapped(other)) => smaller(other.start, self.mistake.offset),
            _ => self.mistake.offset,
        };

        // Find the last real field before that offset, at any depth.
        let mut previous = holder;
        while previous.is_struct() {
            // A struct that has the mistake inside it is replaced as a whole anyway.
            let Some(field) = last_real_before(&previous, offset) else { return offset };
            previous = field;
        }

        // See whether that field has a word that the members under it lack, and the next member
        // has.
        let outline = self.sides.outline;
        let words = PathWords::NONE.with_field(&previous, NO_PAIRS);
        let (mut own, mut explained) =
            (WordedLeaves::under(outline, shader, &previous, holder.start), 0);
        while let Some(leaf) = own.next() {
            explained |= words.shared_with(&leaf.words);
        }
        let rest = previous.moved_to(previous.end).ending_at(ENDLESS);
        let is_for_next = matches!(WordedLeaves::under(outline, shader, &rest, holder.start).next(),
            Some(next) if words.shared_with(&next.words) & !explained != 0);

        // If the blamed field is out of position and the shader knows its name, while the field
        // before it shares no word with its members, then that one is likely the intruder.
        let is_displaced = self.member_elsewhere().is_some()
            || matches!(self.mistake.flaw, ByteFlaw::Unread | ByteFlaw::Misnamed(_));
        let is_stranger = is_displaced
            && explained & words.letters() == 0
            && has_known_word(
                outline,
                &shader,
                &PathWords::NONE.with_field(&self.mistake.value, NO_PAIRS),
            );

        let is_suspect = self.sides.namesake(&previous, &shader).is_none()
            && (is_for_next
                || is_stranger
                || intended_member(outline, shader, &previous).is_some());
        if is_suspect { previous.start } else { offset }
    }
}
