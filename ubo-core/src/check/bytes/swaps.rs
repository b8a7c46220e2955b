//! The rule of swaps: two fields of one struct that hold the same scalars must not be able to trade
//! offsets unnoticed.
//!
//! A field's *score* at an offset is the number of its words that the members there have. Pairs,
//! phrases and spellings count as words here (see `paths`). Two fields `a` and `b` pass if
//!
//! ```text
//! score(a where it is) + score(b where it is) > score(a at b's offset) + score(b at a's offset)
//! ```
//!
//! So for `u_near, uFar`, the fields `near, far` pass. `far, near` are `Swapped`, since they would
//! score more the other way round. `x, y` are `Indistinct`, since they score 0 both ways.
//!
//! This file judges one pair, and `swap_table` picks the pairs to judge.

use ubo_layout::{Scalar, Word, is_number, number_word};

use super::host::{HostFields, HostValue};
use super::mistake::{ByteFlaw, ByteMistake, stop_at};
use super::names::check_words;
use super::pairing::Sides;
use super::paths::{NO_PAIRS, PathWords, WITH_PAIRS, WordMask, WordedLeaves};
use super::shader::{NO_NAME, ShaderValue, smaller};

/// The offset of the member that a field lies inside, if there is just one under it. Two fields
/// inside one member, such as `width` and `height` in a `vec2`, are not scored against each other.
pub(super) type SoleMember = Option<usize>;

/// Stands for the member of a field that nothing reads, so that two such fields are not compared
/// either.
const UNREAD: SoleMember = Some(usize::MAX);

pub(super) const fn is_same_member(a: SoleMember, b: SoleMember) -> bool {
    matches!((a, b), (Some(a), Some(b)) if a == b)
}

/// Stands for the rarest word of a field that scores nothing.
pub(super) const NO_SCORE: Word = 0;

/// The fields of one Rust struct, with what is needed to compare their names.
#[derive(Clone, Copy)]
pub(super) struct Siblings<'a> {
    pub sides: Sides<'a>,
    /// The struct that has the `fields`.
    pub holder: HostValue,
    pub fields: HostFields,
    /// Holds every scalar of the shader that is under the struct.
    pub around: ShaderValue<'a>,
    /// The struct of the shader that paths start from.
    pub scope: ShaderValue<'a>,
    /// The phrase of the path to the struct, without its words. Those are in the path of every
    /// field, and so could not tell two fields apart.
    pub path: PathWords,
}

/// A field that the rule applies to.
#[derive(Clone, Copy)]
pub(super) struct SwapCandidate {
    pub field: HostValue,
    /// A hash of how many scalars of each type the field holds. Only fields with equal hashes can
    /// be swapped.
    pub scalars: Word,
    pub inside: SoleMember,
}

/// What a field scores at one offset.
pub(super) struct Tally {
    score: usize,
    /// Whether `rarest` and `missed` are worked out. Only the swap table needs them.
    wants_words: bool,
    /// Of the words that the field scores with, the one that the fewest members have, and their
    /// number.
    pub rarest: (Word, u64),
    /// The words that the field does not score with here, but that some member has.
    pub missed: PathWords,
}

impl<'a> Siblings<'a> {
    /// `field` as a candidate, or `None` if the rule skips it: it is padding, its namesake pins it,
    /// or it or the first member under it has no name.
    pub const fn candidate(&self, field: HostValue) -> Option<SwapCandidate> {
        if field.spelling() == NO_NAME || !self.sides.is_real(&field, &self.around) {
            return None;
        }
        // The field lies on the only member of its name, and would fail anywhere else.
        if self.sides.outline.count(self.scope.node, field.spelling()) == 1
            && self.sides.namesake(&field, &self.around).is_some()
        {
            return None;
        }

        let mut leaves = self.leaves(&field);
        let inside = match leaves.next() {
            None => UNREAD,
            Some(leaf) if !leaf.has_name() => return None,
            Some(leaf) if leaves.next().is_none() => Some(leaf.member.start),
            Some(_) => None,
        };
        Some(SwapCandidate { field, scalars: scalars_of(&field), inside })
    }

    /// The members under `field`.
    pub const fn leaves(&self, field: &HostValue) -> WordedLeaves<'a> {
        WordedLeaves::under(self.sides.outline, self.scope, field, self.holder.start)
    }

    /// Adds to `tally` what `field` scores with the members before the offset `end`. `path` leads
    /// to the field. A struct scores the sum of the fields inside it.
    const fn tally(&self, field: &HostValue, path: PathWords, end: usize, tally: &mut Tally) {
        let mut words = path.with_field(field, WITH_PAIRS);
        words.push(field.spelling());

        let mut inner = field.innermost().fields();
        while let Some(inner) = inner.next() {
            if inner.looks_real() {
                self.tally(&inner, words, end, tally);
            }
        }
        if field.innermost().is_struct() {
            return;
        }

        words.push(words.phrase);
        let mut shared: WordMask = 0;
        let mut leaves = self.leaves(&field.ending_at(smaller(field.end, end)));
        while let Some(mut leaf) = leaves.next() {
            leaf.words.push(leaf.words.phrase);
            shared |= words.shared_with(&leaf.words);
        }
        tally.score += shared.count_ones() as usize;

        let mut index = 0;
        while index < words.len && tally.wants_words {
            let word = words.get(index);
            // A number may also match an array index, which the outline does not count.
            let count = self.sides.outline.count(self.scope.node, word) + is_number(word) as u64;
            match shared >> index & 1 {
                0 if count > 0 => tally.missed.push(word),
                1 if count < tally.rarest.1 => tally.rarest = (word, count),
                _ => {}
            }
            index += 1;
        }
    }

    /// What `field` would score at the offset of `other`.
    pub const fn tally_at(&self, field: &HostValue, other: &HostValue, wants_words: bool) -> Tally {
        let rarest = (NO_SCORE, u64::MAX);
        let mut tally = Tally { score: 0, wants_words, rarest, missed: PathWords::NONE };
        self.tally(&field.moved_to(other.start), self.path, other.end, &mut tally);
        tally
    }

    const fn score(&self, field: &HostValue, position: &HostValue) -> usize {
        self.tally_at(field, position, false).score
    }

    /// Whether `field` lies on its namesake, and would not at the offset of `other`. The rule of
    /// namesakes would then notice the swap.
    const fn is_pinned_from(&self, field: &HostValue, other: &HostValue) -> bool {
        self.sides.namesake(field, &self.around).is_some()
            && self.sides.namesake(&field.moved_to(other.start), &self.around).is_none()
    }

    /// Applies the rule to one pair of fields.
    pub const fn compare(&self, a: &HostValue, b: &HostValue) -> Option<ByteMistake<'a>> {
        let (first, second) = if a.start < b.start { (a, b) } else { (b, a) };
        let swapped = self.score(a, b) + self.score(b, a);
        let standing = self.score(a, a) + self.score(b, b);
        match swapped < standing || self.is_pinned_from(a, b) || self.is_pinned_from(b, a) {
            true => None,
            false if swapped > standing => ByteFlaw::Swapped(*second).at(first.start, first),
            false => ByteFlaw::Indistinct(*second).at(first.start, first),
        }
    }

    /// Checks two neighbours that lie inside one member. If that member's name gives their order,
    /// as `width_height` does, they have to follow it.
    pub const fn compare_inside_one_member(
        &self,
        first: &SwapCandidate,
        second: &SwapCandidate,
    ) -> Option<ByteMistake<'a>> {
        if first.scalars != second.scalars || !is_same_member(first.inside, second.inside) {
            return None;
        }
        let Some(leaf) = self.leaves(&first.field).next() else { return None };
        let name = PathWords::of_member(self.sides.outline, &leaf.member);
        let of_first =
            name.shared_with(&PathWords::NONE.with_field(&first.field, NO_PAIRS)) & name.letters();
        let of_second =
            name.shared_with(&PathWords::NONE.with_field(&second.field, NO_PAIRS)) & name.letters();

        // They are swapped if, in the member's name, the last word that only the second field has
        // comes before the first word that only the first field has.
        match (of_first & !of_second, of_second & !of_first) {
            (only_first @ 1.., only_second @ 1..)
                if only_second.ilog2() < only_first.trailing_zeros() =>
            {
                ByteFlaw::Swapped(second.field).at(first.field.start, &first.field)
            }
            _ => None,
        }
    }

    /// Compares `own` with every field that it could be swapped with. This is the slow way, for
    /// when the swap table has no room.
    pub const fn compare_with_all(&self, own: &SwapCandidate) -> Option<ByteMistake<'a>> {
        let mut others = self.fields;
        while let Some(other) = others.next() {
            let Some(other) = self.candidate(other) else { continue };
            if other.scalars == own.scalars
                && other.field.start != own.field.start
                && !is_same_member(own.inside, other.inside)
            {
                stop_at!(self.compare(&own.field, &other.field));
            }
        }
        None
    }

    /// For a `field` whose name has failed, looks for a swap that would mend it. After the swap
    /// both names have to pass, `field` has to score more, and the other field has to score
    /// something.
    pub const fn mending_swap(
        &self,
        field: &HostValue,
        path: &PathWords,
    ) -> Option<ByteMistake<'a>> {
        let (mut others, scalars) = (self.fields, scalars_of(field));
        while let Some(other) = others.next() {
            let is_mended = other.start < other.end
                && scalars_of(&other) == scalars
                && self.name_passes(&field.moved_to(other.start), path)
                && self.name_passes(&other.moved_to(field.start), path)
                && self.score(field, &other) > self.score(field, field)
                && self.score(&other, field) > 0;
            if is_mended {
                return ByteFlaw::Swapped(other).at(field.start, field);
            }
        }
        None
    }

    /// Whether `field` passes the rule of namesakes or that of words, at its present offset. `path`
    /// leads to its struct.
    const fn name_passes(&self, field: &HostValue, path: &PathWords) -> bool {
        let (outline, words) = (self.sides.outline, &path.with_field(field, NO_PAIRS));
        match self.sides.has_member(field.spelling()) {
            true => self.sides.namesake(field, &self.around).is_some(),
            false => {
                check_words(outline, &self.scope, (field, words), self.leaves(field)).is_none()
            }
        }
    }

    /// Whether the rule applies to `field`, and no member under it has any of its words.
    pub const fn scores_nothing(&self, field: &HostValue) -> bool {
        self.candidate(*field).is_some() && self.score(field, field) == 0
    }
}

/// A hash of how many scalars of each type `value` holds. It is the sum of one hash for each
/// scalar, so their order and their nesting make no difference.
const fn scalars_of(value: &HostValue) -> Word {
    if let Some((scalar, rows)) = value.rows() {
        let count = rows.count * rows.len / Scalar::rust_size(scalar);
        return number_word(scalar as usize).wrapping_mul(count as Word);
    }
    if let Some((element, len, _)) = value.as_array() {
        return scalars_of(&element).wrapping_mul(len as Word);
    }
    let (mut fields, mut sum): (HostFields, Word) = (value.fields(), 0);
    while let Some(field) = fields.next() {
        if field.looks_real() {
            sum = sum.wrapping_add(scalars_of(&field));
        }
    }
    sum
}
