//! The rule of words: a field that has no namesake must not speak of other members than those that
//! it lies on.

use ubo_layout::{Outline, Word, is_letters, join_phrases, phrase_of};

use super::host::Value;
use super::mistake::{Flaw, Mistake, stop_at};
use super::paths::{Leaf, Leaves, Mask, Words, member_with_phrase};
use super::shader::Part;

/// Compares `words`, which are those of the path of `field`, with the `leaves` under that field.
pub(super) const fn check_words<'a>(
    outline: &Outline,
    scope: &Part,
    (field, words): (&Value, &Words),
    leaves: Leaves<'a>,
) -> Option<Mistake<'a>> {
    stop_at!(check_own_member(outline, scope, (field, words), leaves));
    if field.innermost().is_struct() {
        return None;
    }
    let (mut in_any, mut in_all): (Mask, Mask) = (0, Mask::MAX);
    let leaves = leaves.without_indices();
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
            field.allows_inactive() && is_unread && outline.count(scope.node, words.phrase) > 0;
        return if is_moved { Flaw::Unread.at(field.start, field) } else { None };
    };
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
    let known = Known::of(outline, &scope, &words).words;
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
    let known = Known::of(outline, scope, words);
    known.words & !shared != 0 && outline.count(scope.node, known.phrase) > 0
}

/// Those words of a path that some member in a scope has.
struct Known {
    words: Mask,
    phrase: Word,
    /// Whether only one member has one of them.
    has_private_word: bool,
}

impl Known {
    const fn of(outline: &Outline, scope: &Part, words: &Words) -> Known {
        let (mut known, mut index) = (Known { words: 0, phrase: 0, has_private_word: false }, 0);
        while index < words.len {
            if let count @ 1.. = outline.count(scope.node, words.get(index)) {
                known.words |= 1 << index;
                known.phrase = join_phrases(known.phrase, phrase_of(words.get(index)));
                known.has_private_word |= count == 1;
            }
            index += 1;
        }
        known
    }
}

/// The phrase of the one member that the `words` of a path are meant for, if they leave no doubt.
/// They are all of its words, or all that the shader knows, and then more than one or a rare one.
const fn own_phrase(outline: &Outline, scope: &Part, field: &Value, words: &Words) -> Option<Word> {
    if let count @ 1.. = outline.count(scope.node, words.phrase) {
        return if count == 1 { Some(words.phrase) } else { None };
    }
    let Known { words: known, phrase, has_private_word } = Known::of(outline, scope, words);
    // A struct such as `group1` may have any members.
    let is_numbered_group = field.innermost().is_struct() && known & words.letters() == 0;
    let is_telling = (has_private_word || known.count_ones() > 1) && !is_numbered_group;
    if is_telling && outline.count(scope.node, phrase) == 1 { Some(phrase) } else { None }
}

/// Whether the name of `field` is meant for a member that is not at `offset`.
pub(super) const fn points_elsewhere(
    outline: &Outline,
    scope: &Part,
    field: &Value,
    offset: usize,
) -> bool {
    matches!(own_phrase(outline, scope, field, &Words::NONE.and(field, false)),
        Some(phrase) if member_with_phrase(outline, scope, offset, phrase).is_none())
}

/// A field whose words are meant for one member lies on that member. So `light_dir` does not serve
/// `uLightColor`, if the shader has a `uLightDir`.
const fn check_own_member<'a>(
    outline: &Outline,
    scope: &Part,
    (field, words): (&Value, &Words),
    mut leaves: Leaves<'a>,
) -> Option<Mistake<'a>> {
    let Some(phrase) = own_phrase(outline, scope, field, words) else { return None };
    // A field that has no other words stands for no other member, as if it had the very name.
    let is_exclusive = phrase == words.phrase && !field.innermost().is_struct();
    let mut other = None;
    while let Some(leaf) = leaves.next() {
        let is_own = member_with_phrase(outline, scope, leaf.part.start, phrase).is_some();
        if is_own && !is_exclusive {
            return None;
        }
        other = if other.is_none() && !is_own && leaf.has_name() { Some(leaf.part) } else { other };
    }
    if let Some(other) = other { Flaw::Misnamed(other).at(field.start, field) } else { None }
}

/// The member that `field` lies inside, if the `words` of its path are meant for that one. They
/// pass `check_words` there and nowhere else, so the field cannot be swapped unnoticed. Most fields
/// are like that, and this is far quicker than the rules that it stands in for.
pub(super) const fn holding_member<'a>(
    outline: &Outline,
    scope: &Part<'a>,
    field: &Value,
    words: &Words,
) -> Option<Part<'a>> {
    let Some(phrase) = own_phrase(outline, scope, field, words) else { return None };
    let Some(member) = member_with_phrase(outline, scope, field.start, phrase) else { return None };
    // Where nothing reads a field, only all of a member's words give it away.
    let may_hide = field.allows_inactive() && phrase != words.phrase;
    let is_inside = field.start < member.end && field.end <= member.limit;
    let is_alike = field.innermost().is_struct() || !member.innermost().is_struct();
    if is_inside && is_alike && !may_hide { Some(member) } else { None }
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
