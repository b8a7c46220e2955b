//! The rule of words: a field that has no namesake must not speak of other members than those that
//! it lies on.

use ubo_layout::{Outline, is_letters, join_bags};

use super::host::Value;
use super::mistake::{Flaw, Mistake};
use super::paths::{Leaf, Leaves, Mask, Words};
use super::shader::Part;

/// Compares `words`, which are those of the path of `field`, with the `leaves` under that field.
pub(super) const fn check_words<'a>(
    outline: &Outline,
    scope: &Part,
    (field, words): (&Value, &Words),
    leaves: Leaves<'a>,
) -> Option<Mistake<'a>> {
    let (mut in_any, mut in_all): (Mask, Mask) = (0, Mask::MAX);
    let (mut rest, mut is_unread) = (leaves, true);
    let (mut first, mut last): (Option<Leaf>, Option<Leaf>) = (None, None);
    while let Some(leaf) = rest.next() {
        is_unread = false;
        if !leaf.has_name() {
            continue;
        }
        let shared = words.shared_with(&leaf.words);
        // `dir` does not serve `uPower`, if the shader has a `uDir`.
        if shared == 0 && has_known_word(outline, scope, words) {
            return Flaw::Misnamed(leaf.part).at(field.start, field);
        }
        (in_any, in_all) = (in_any | shared, in_all & shared);
        first = if first.is_none() { Some(leaf) } else { first };
        last = Some(leaf);
    }
    let (Some(first), Some(last)) = (first, last) else {
        // The shader does not lack a field whose words it has somewhere else.
        let is_moved =
            field.allows_inactive() && is_unread && outline.count(scope.node, words.bag) > 0;
        return if is_moved { Flaw::Unread.at(field.start, field) } else { None };
    };
    // `light_dir` does not serve `uLightColor`, if the shader has a `uLightDir`.
    if in_any.count_ones() < words.len as u32 && spells_another(outline, scope, words, in_any) {
        return Flaw::Misnamed(last.part).at(field.start, field);
    }
    // A number tells members apart only beside a word that they share, as in `dir0` and `dir1`.
    let counted = if in_all & words.letters() == 0 { words.letters() } else { Mask::MAX };
    match in_any & !in_all & counted {
        0 => None,
        telling => check_listing((field, words), telling, leaves, [&first.words, &last.words]),
    }
}

/// The member in `scope` that has all the words of `field` that the shader has at all, and the
/// fewest others. It is `None` if the field lies on that member.
pub(super) const fn member_worded<'a>(
    outline: &'a Outline<'a>,
    scope: Part<'a>,
    field: &Value,
) -> Option<Part<'a>> {
    let words = Words::NONE.and(field, false);
    let (mut known, mut index): (Mask, usize) = (0, 0);
    while index < words.len {
        known |= ((outline.count(scope.node, words.get(index)) > 0) as Mask) << index;
        index += 1;
    }
    let everything = field.moved_to(0).ending_at(usize::MAX);
    let mut leaves = Leaves::under(outline, scope, &everything, 0);
    let (mut fewest, mut found) = (u32::MAX, None);
    while let Some(leaf) = leaves.next() {
        if known != 0 && words.shared_with(&leaf.words) == known && leaf.is_named_in(&words) {
            // A member with fewer other words wins, and of equals, the one that the field lies on.
            let others = leaf.missing_from(&words).count_ones();
            let is_under = leaf.part.start == field.start
                || leaf.part.start < field.start && field.end <= leaf.part.end;
            if others < fewest || others == fewest && is_under {
                (fewest, found) = (others, if is_under { None } else { Some(leaf.part) });
            }
        }
    }
    found
}

/// Whether any member in `scope` has one of `words`. A number alone does not count.
pub(super) const fn has_known_word(outline: &Outline, scope: &Part, words: &Words) -> bool {
    let mut index = 0;
    while index < words.len {
        if is_letters(words.get(index)) && outline.count(scope.node, words.get(index)) > 0 {
            return true;
        }
        index += 1;
    }
    false
}

/// Whether some member has just those of `words` that the shader has at all, although the members
/// under the field have only the `shared` ones.
const fn spells_another(outline: &Outline, scope: &Part, words: &Words, shared: Mask) -> bool {
    let (mut bag, mut has_more, mut index) = (0, false, 0);
    while index < words.len {
        let is_shared = shared >> index & 1 == 1;
        if is_shared || outline.count(scope.node, words.get(index)) > 0 {
            (bag, has_more) = (join_bags(bag, words.get(index)), has_more || !is_shared);
        }
        index += 1;
    }
    has_more && outline.count(scope.node, bag) > 0
}

/// A field that singles out one of several members by a `telling` word has to name them all, and in
/// their order. So `light_dir` does not serve `light.dir` and `light.power`.
const fn check_listing<'a>(
    (field, words): (&Value, &Words),
    telling: Mask,
    mut leaves: Leaves<'a>,
    [first, last]: [&Words; 2],
) -> Option<Mistake<'a>> {
    // The words that no earlier member has used up.
    let mut unused = Mask::MAX;
    let mut previous = 0;
    while let Some(leaf) = leaves.next() {
        let shared = words.shared_with(&leaf.words);
        if !leaf.has_name() || shared == previous {
            continue;
        }
        let own = match shared & telling {
            // All that the field may leave out of this name is what the other members have too.
            0 if leaf.missing_from(words)
                & (leaf.missing_from(first) | leaf.missing_from(last))
                == 0 =>
            {
                shared
            }
            0 => return Flaw::Misnamed(leaf.part).at(field.start, field),
            own => own,
        };
        if own & unused == 0 {
            return Flaw::Misordered(leaf.part).at(field.start, field);
        }
        let start = (own & unused).trailing_zeros();
        let end = start + (shared >> start).trailing_ones();
        unused = if end < Mask::BITS { Mask::MAX << end } else { 0 };
        previous = shared;
    }
    None
}
