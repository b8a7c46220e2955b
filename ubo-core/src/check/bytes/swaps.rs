//! The rule of swaps: no two fields of one struct that hold the same scalars can change places
//! unnoticed.
//!
//! A field's *score* at a place is the number of its words that the members there have. Two fields
//! must score more together where they stand than if they were swapped.

use ubo_layout::{Scalar, Word, is_number, number_word};

use super::host::{Fields, Value};
use super::mistake::{Flaw, Mistake, stop_at};
use super::names::check_words;
use super::pairing::Sides;
use super::paths::{Leaves, Mask, Words};
use super::shader::{Part, smaller};

/// The offset of the member that a field lies inside, if there is just one under it. Two fields
/// inside one member are not compared, and nor are two that nothing reads.
pub(super) type Inside = Option<usize>;

const UNREAD: Inside = Some(usize::MAX);

pub(super) const fn is_same_member(a: Inside, b: Inside) -> bool {
    matches!((a, b), (Some(a), Some(b)) if a == b)
}

/// Stands for the rarest word of a field that scores nothing.
pub(super) const NO_SCORE: Word = 0;

/// The fields of one struct, and what their names are compared in.
#[derive(Clone, Copy)]
pub(super) struct Siblings<'a> {
    pub sides: Sides<'a>,
    pub holder: Value,
    pub fields: Fields,
    pub around: Part<'a>,
    pub scope: Part<'a>,
    /// Has the phrase of the path to the struct. Its words are in both fields' paths, so they tell
    /// nothing.
    pub path: Words,
}

/// A field that the rule applies to.
#[derive(Clone, Copy)]
pub(super) struct Entrant {
    pub field: Value,
    /// A hash of how many scalars of each type it holds.
    pub scalars: Word,
    pub inside: Inside,
}

/// What a field scores at one place.
pub(super) struct Tally {
    score: usize,
    /// Whether the two below are worked out.
    wants_words: bool,
    /// The rarest word that it scores with, and how many members have that.
    pub rarest: (Word, u64),
    /// The words that it does not score with, but that some member has.
    pub missed: Words,
}

impl<'a> Siblings<'a> {
    pub const fn entrant(&self, field: Value) -> Option<Entrant> {
        if field.spelling() == 0 || !self.sides.is_real(&field, &self.around) {
            return None;
        }
        // The rule of namesakes holds this field in its place.
        if self.sides.outline.count(self.scope.node, field.spelling()) == 1
            && self.sides.namesake(&field, &self.around).is_some()
        {
            return None;
        }
        let mut leaves = self.leaves(&field);
        let inside = match leaves.next() {
            None => UNREAD,
            Some(leaf) if !leaf.has_name() => return None,
            Some(leaf) if leaves.next().is_none() => Some(leaf.part.start),
            Some(_) => None,
        };
        Some(Entrant { field, scalars: scalars_of(&field), inside })
    }

    pub const fn leaves(&self, field: &Value) -> Leaves<'a> {
        Leaves::under(self.sides.outline, self.scope, field, self.holder.start)
    }

    /// Adds what `field` scores, without going past `end`. A struct scores with each field inside.
    const fn tally(&self, field: &Value, path: Words, end: usize, tally: &mut Tally) {
        let mut words = path.and(field, true);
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
        let mut shared: Mask = 0;
        let mut leaves = self.leaves(&field.ending_at(smaller(field.end, end)));
        while let Some(mut leaf) = leaves.next() {
            leaf.words.push(leaf.words.phrase);
            shared |= words.shared_with(&leaf.words);
        }
        tally.score += shared.count_ones() as usize;
        let mut index = 0;
        while index < words.len && tally.wants_words {
            let word = words.get(index);
            // A number may be an index too, which the outline does not count.
            let count = self.sides.outline.count(self.scope.node, word) + is_number(word) as u64;
            match shared >> index & 1 {
                0 if count > 0 => tally.missed.push(word),
                1 if count < tally.rarest.1 => tally.rarest = (word, count),
                _ => {}
            }
            index += 1;
        }
    }

    /// What `field` would score in the place of `other`.
    pub const fn tally_at(&self, field: &Value, other: &Value, wants_words: bool) -> Tally {
        let rarest = (NO_SCORE, u64::MAX);
        let mut tally = Tally { score: 0, wants_words, rarest, missed: Words::NONE };
        self.tally(&field.moved_to(other.start), self.path, other.end, &mut tally);
        tally
    }

    const fn score(&self, field: &Value, place: &Value) -> usize {
        self.tally_at(field, place, false).score
    }

    /// Whether `field` lies on its namesake, and would not in the place of `other`.
    const fn is_held_from(&self, field: &Value, other: &Value) -> bool {
        self.sides.namesake(field, &self.around).is_some()
            && self.sides.namesake(&field.moved_to(other.start), &self.around).is_none()
    }

    pub const fn compare(&self, a: &Value, b: &Value) -> Option<Mistake<'a>> {
        let (first, second) = if a.start < b.start { (a, b) } else { (b, a) };
        let swapped = self.score(a, b) + self.score(b, a);
        let standing = self.score(a, a) + self.score(b, b);
        match swapped < standing || self.is_held_from(a, b) || self.is_held_from(b, a) {
            true => None,
            false if swapped > standing => Flaw::Swapped(*second).at(first.start, first),
            false => Flaw::Indistinct(*second).at(first.start, first),
        }
    }

    /// Two neighbours inside one member have to follow its name, if that gives their order, as
    /// `width_height` does.
    pub const fn compare_inside_one_member(
        &self,
        first: &Entrant,
        second: &Entrant,
    ) -> Option<Mistake<'a>> {
        if first.scalars != second.scalars || !is_same_member(first.inside, second.inside) {
            return None;
        }
        let Some(leaf) = self.leaves(&first.field).next() else { return None };
        let name = Words::of_member(self.sides.outline, &leaf.part);
        let of_first = name.shared_with(&Words::NONE.and(&first.field, false)) & name.letters();
        let of_second = name.shared_with(&Words::NONE.and(&second.field, false)) & name.letters();
        match (of_first & !of_second, of_second & !of_first) {
            (early @ 1.., late @ 1..) if late.ilog2() < early.trailing_zeros() => {
                Flaw::Swapped(second.field).at(first.field.start, &first.field)
            }
            _ => None,
        }
    }

    pub const fn compare_with_all(&self, own: &Entrant) -> Option<Mistake<'a>> {
        let mut others = self.fields;
        while let Some(other) = others.next() {
            let Some(other) = self.entrant(other) else { continue };
            if other.scalars == own.scalars
                && other.field.start != own.field.start
                && !is_same_member(own.inside, other.inside)
            {
                stop_at!(self.compare(&own.field, &other.field));
            }
        }
        None
    }

    /// A swap of `field` with another, after which both names pass and `field` scores more.
    pub const fn mending_swap(&self, field: &Value, path: &Words) -> Option<Mistake<'a>> {
        let (mut others, scalars) = (self.fields, scalars_of(field));
        while let Some(other) = others.next() {
            let is_mended = other.start < other.end
                && scalars_of(&other) == scalars
                && self.name_passes(&field.moved_to(other.start), path)
                && self.name_passes(&other.moved_to(field.start), path)
                && self.score(field, &other) > self.score(field, field)
                && self.score(&other, field) > 0;
            if is_mended {
                return Flaw::Swapped(other).at(field.start, field);
            }
        }
        None
    }

    /// Whether the name of `field` passes where it is. `path` leads to its struct.
    const fn name_passes(&self, field: &Value, path: &Words) -> bool {
        let (outline, words) = (self.sides.outline, &path.and(field, false));
        match self.sides.has_member(field.spelling()) {
            true => self.sides.namesake(field, &self.around).is_some(),
            false => {
                check_words(outline, &self.scope, (field, words), self.leaves(field)).is_none()
            }
        }
    }

    /// Whether the rule applies to `field`, and no member under it has any of its words.
    pub const fn scores_nothing(&self, field: &Value) -> bool {
        self.entrant(*field).is_some() && self.score(field, field) == 0
    }
}

/// A hash of how many scalars of each type `value` holds.
const fn scalars_of(value: &Value) -> Word {
    if let Some((scalar, rows)) = value.rows() {
        let count = rows.count * rows.len / Scalar::rust_size(scalar);
        return number_word(scalar as usize).wrapping_mul(count as Word);
    }
    if let Some((element, len, _)) = value.as_array() {
        return scalars_of(&element).wrapping_mul(len as Word);
    }
    let (mut fields, mut sum): (Fields, Word) = (value.fields(), 0);
    while let Some(field) = fields.next() {
        if field.looks_real() {
            sum = sum.wrapping_add(scalars_of(&field));
        }
    }
    sum
}
