//! The rule of words: a field must not be named after a member that it does not lie on.
//!
//! The rule is for a field whose exact name no member has. It compares the words of the field's
//! path with those of the members under it (`paths` explains words, phrases and scopes). A word is
//! *known* if any member in the scope has it. A field with no known word passes, since its name
//! says nothing. For `vec3 uDir; float uPower;`:
//!
//! - `dir: [f32; 3]` and `dir_power: [f32; 4]` pass;
//! - `dir: [f32; 4]` fails, since it also covers `uPower`, and shares no word with that;
//! - `power_dir: [f32; 4]` fails, since it has the members in the wrong order.
//!
//! `check_words` gives the verdict. The other public functions answer related questions, for the
//! walk's short cuts and for the cures.

use ubo_layout::{Outline, Word, is_letters, join_phrases, phrase_of};

use super::host::HostValue;
use super::mistake::{ByteFlaw, ByteMistake, stop_at};
use super::paths::{NO_PAIRS, PathWords, WordMask, WordedLeaf, WordedLeaves, member_with_phrase};
use super::shader::{ENDLESS, ShaderValue};

/// Applies the rule to `field`, whose path has these `words`, and which lies on these `leaves`.
pub(super) const fn check_words<'a>(
    outline: &Outline,
    scope: &ShaderValue,
    (field, words): (&HostValue, &PathWords),
    leaves: WordedLeaves<'a>,
) -> Option<ByteMistake<'a>> {
    stop_at!(check_own_member(outline, scope, (field, words), leaves));
    // The rest is checked for each of a struct's own fields.
    if field.innermost().is_struct() {
        return None;
    }

    // Each member under the field must share a word with it. Note which of the field's words any of
    // those members has, and which all of them have.
    let (mut in_any, mut in_all): (WordMask, WordMask) = (0, WordMask::MAX);
    let leaves = leaves.without_indices();
    let (mut rest, mut is_unread) = (leaves, true);
    let (mut first, mut last): (Option<WordedLeaf>, Option<WordedLeaf>) = (None, None);
    while let Some(leaf) = rest.next() {
        is_unread = false;
        if !leaf.has_name() {
            continue;
        }
        let shared = words.shared_with(&leaf.words);
        // `dir` does not serve `uPower`, if the shader has a `uDir`.
        if shared == 0 && has_known_word(outline, scope, words) {
            return ByteFlaw::Misnamed(leaf.member).at(field.start, field);
        }
        (in_any, in_all) = (in_any | shared, in_all & shared);
        first = if first.is_none() { Some(leaf) } else { first };
        last = Some(leaf);
    }

    // With no named member under the field, there are no words to compare.
    let (Some(first), Some(last)) = (first, last) else {
        // But `allow_inactive` does not excuse a field whose member is just somewhere else.
        let is_moved =
            field.allows_inactive() && is_unread && outline.count(scope.node, words.phrase) > 0;
        return if is_moved { ByteFlaw::Unread.at(field.start, field) } else { None };
    };

    if in_any.count_ones() < words.len as u32 && spells_another(outline, scope, words, in_any) {
        return ByteFlaw::Misnamed(last.member).at(field.start, field);
    }

    // A word is *telling* if some of the members have it and others do not. A number tells members
    // apart only beside a word that they all share, as in `dir0` and `dir1`.
    let counted = if in_all & words.letters() == 0 { words.letters() } else { WordMask::MAX };
    match in_any & !in_all & counted {
        0 => None,
        telling => check_listing((field, words), telling, leaves, [&first.words, &last.words]),
    }
}

/// The member in `scope` that `field` seems to be named after, if the field does not lie on it.
/// That member has all the field's known words, and the fewest others. Only messages and cures use
/// this.
pub(super) const fn intended_member<'a>(
    outline: &'a Outline<'a>,
    scope: ShaderValue<'a>,
    field: &HostValue,
) -> Option<ShaderValue<'a>> {
    let words = PathWords::NONE.with_field(field, NO_PAIRS);
    let known = KnownWords::of(outline, &scope, &words).words;
    let everything = field.moved_to(0).ending_at(ENDLESS);
    let mut leaves = WordedLeaves::under(outline, scope, &everything, 0);

    let (mut fewest, mut found) = (u32::MAX, None);
    while let Some(leaf) = leaves.next() {
        if known != 0 && words.shared_with(&leaf.words) == known && leaf.is_named_in(&words) {
            // A member with fewer other words wins, and of equals, the one that the field lies on.
            let others = leaf.missing_from(&words).count_ones();
            let is_under = leaf.member.start == field.start
                || leaf.member.start < field.start && field.end <= leaf.member.end;
            if others < fewest || others == fewest && is_under {
                (fewest, found) = (others, if is_under { None } else { Some(leaf.member) });
            }
        }
    }
    found
}

/// Whether any member in `scope` has one of `words`. A number does not count.
pub(super) const fn has_known_word(
    outline: &Outline,
    scope: &ShaderValue,
    words: &PathWords,
) -> bool {
    let mut index = 0;
    while index < words.len {
        if is_letters(words.get(index)) && outline.count(scope.node, words.get(index)) > 0 {
            return true;
        }
        index += 1;
    }
    false
}

/// Whether the known words among `words` make up the name of some member, although the members
/// under the field have only the `shared` ones.
const fn spells_another(
    outline: &Outline,
    scope: &ShaderValue,
    words: &PathWords,
    shared: WordMask,
) -> bool {
    let known = KnownWords::of(outline, scope, words);
    known.words & !shared != 0 && outline.count(scope.node, known.phrase) > 0
}

/// The words of a path that some member in the scope has too.
struct KnownWords {
    words: WordMask,
    /// The phrase of just those words.
    phrase: Word,
    /// Whether one of those words belongs to a single member.
    has_private_word: bool,
}

impl KnownWords {
    const fn of(outline: &Outline, scope: &ShaderValue, words: &PathWords) -> KnownWords {
        let (mut known, mut index) =
            (KnownWords { words: 0, phrase: 0, has_private_word: false }, 0);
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

/// The phrase of the one member that a field's `words` are clearly meant for, if there is one.
///
/// Either all of the words make up that member's path, or the known ones do. The known ones are
/// enough only if there are several, or if no other member has one of them.
const fn own_phrase(
    outline: &Outline,
    scope: &ShaderValue,
    field: &HostValue,
    words: &PathWords,
) -> Option<Word> {
    if let count @ 1.. = outline.count(scope.node, words.phrase) {
        return if count == 1 { Some(words.phrase) } else { None };
    }

    let KnownWords { words: known, phrase, has_private_word } =
        KnownWords::of(outline, scope, words);
    // A struct such as `group1` may hold any members, so its number alone points to none.
    let is_numbered_group = field.innermost().is_struct() && known & words.letters() == 0;
    let is_telling = (has_private_word || known.count_ones() > 1) && !is_numbered_group;
    if is_telling && outline.count(scope.node, phrase) == 1 { Some(phrase) } else { None }
}

/// Whether the name of `field` is clearly meant for one member, and that member is not at `offset`.
pub(super) const fn points_elsewhere(
    outline: &Outline,
    scope: &ShaderValue,
    field: &HostValue,
    offset: usize,
) -> bool {
    matches!(own_phrase(outline, scope, field, &PathWords::NONE.with_field(field, NO_PAIRS)),
        Some(phrase) if member_with_phrase(outline, scope, offset, phrase).is_none())
}

/// Fails unless a field whose words are clearly meant for one member lies on that member. So
/// `light_dir` does not serve `uLightColor`, if the shader has a `uLightDir`.
const fn check_own_member<'a>(
    outline: &Outline,
    scope: &ShaderValue,
    (field, words): (&HostValue, &PathWords),
    mut leaves: WordedLeaves<'a>,
) -> Option<ByteMistake<'a>> {
    let Some(phrase) = own_phrase(outline, scope, field, words) else { return None };
    // If the field has no words but that member's, it must cover no other member, just as if it had
    // the very name.
    let is_exclusive = phrase == words.phrase && !field.innermost().is_struct();
    let mut other = None;
    while let Some(leaf) = leaves.next() {
        let is_own = member_with_phrase(outline, scope, leaf.member.start, phrase).is_some();
        if is_own && !is_exclusive {
            return None;
        }
        other =
            if other.is_none() && !is_own && leaf.has_name() { Some(leaf.member) } else { other };
    }
    if let Some(other) = other { ByteFlaw::Misnamed(other).at(field.start, field) } else { None }
}

/// The member that `field` lies inside, if the `words` of its path are clearly meant for that one.
///
/// The words then pass `check_words` here and nowhere else, so the field is pinned: it cannot be
/// swapped unnoticed. Most fields without a namesake are like that, and this test is far quicker
/// than the rules of words and of swaps that it stands in for.
pub(super) const fn pinning_member<'a>(
    outline: &Outline,
    scope: &ShaderValue<'a>,
    field: &HostValue,
    words: &PathWords,
) -> Option<ShaderValue<'a>> {
    let Some(phrase) = own_phrase(outline, scope, field, words) else { return None };
    let Some(member) = member_with_phrase(outline, scope, field.start, phrase) else { return None };
    // With `allow_inactive`, the field could also pass at an offset that nothing reads. It fails
    // there only if it has exactly a member's words.
    let may_hide = field.allows_inactive() && phrase != words.phrase;
    let is_inside = field.start < member.end && field.end <= member.limit;
    let is_alike = field.innermost().is_struct() || !member.innermost().is_struct();
    if is_inside && is_alike && !may_hide { Some(member) } else { None }
}

/// Checks a field that covers several members, and singles one out by a `telling` word. It then has
/// to name them all, and in their order. So `light_dir` does not serve `light.dir` and
/// `light.power` together. `first` and `last` are the paths of the outer two members.
const fn check_listing<'a>(
    (field, words): (&HostValue, &PathWords),
    telling: WordMask,
    mut leaves: WordedLeaves<'a>,
    [first, last]: [&PathWords; 2],
) -> Option<ByteMistake<'a>> {
    // The words of the field that come after those that earlier members have used.
    let mut unused = WordMask::MAX;
    let mut previous = 0;
    while let Some(leaf) = leaves.next() {
        let shared = words.shared_with(&leaf.words);
        if !leaf.has_name() || shared == previous {
            continue;
        }

        // Find the words of the field that stand for this member.
        let own = match shared & telling {
            // A member needs no telling word if the field lacks only words of its name that the
            // first and the last member have too.
            0 if leaf.missing_from(words)
                & (leaf.missing_from(first) | leaf.missing_from(last))
                == 0 =>
            {
                shared
            }
            0 => return ByteFlaw::Misnamed(leaf.member).at(field.start, field),
            own => own,
        };
        if own & unused == 0 {
            return ByteFlaw::Misordered(leaf.member).at(field.start, field);
        }

        // Use up the first of those words, and the shared words that directly follow it.
        let start = (own & unused).trailing_zeros();
        let end = start + (shared >> start).trailing_ones();
        unused = if end < WordMask::BITS { WordMask::MAX << end } else { 0 };
        previous = shared;
    }
    None
}
