//! Puts names into error messages: lists them, shortens them, and guesses which one a misspelled
//! name means.
//!
//! Names come from shaders and users, so there may be any number of them, of any length. Each
//! function here has a bound, which keeps a message short and quick to make.

use std::format;
use std::string::String;
use std::vec::Vec;

/// How many names a list shows.
const MOST_LISTED: usize = 32;
/// How many characters of a user's text a message shows.
const MOST_SHOWN: usize = 200;
/// How many candidates [`nearest`] tries, and how many bytes of each name it compares.
const MOST_CANDIDATES: usize = 1024;
const MOST_COMPARED: usize = 64;
/// A shorter name than this is found inside too many others to suggest one.
const SHORTEST_ABBREVIATION: usize = 3;

/// Lists `names`, as in "`a`, `b` and 5 more".
pub fn quoted_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(MOST_LISTED);
    let quoted = names.take(MOST_LISTED).map(|name| format!("`{}`", shown(name)));
    let list = quoted.collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}

/// A user's text, cut short and escaped so that it stays on one line.
pub fn shown(text: &str) -> String {
    let start: String = text.chars().take(MOST_SHOWN).flat_map(char::escape_debug).collect();
    if text.chars().nth(MOST_SHOWN).is_some() { start + "..." } else { start }
}

/// The candidate that `name` most likely misspells. Case and underscores do not count.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let normalized = |name: &str| -> Vec<u8> {
        let letters = name.bytes().filter(|&byte| byte != b'_').take(MOST_COMPARED);
        letters.map(|byte| byte.to_ascii_lowercase()).collect()
    };
    let name = normalized(name);
    let scored = candidates.take(MOST_CANDIDATES).filter_map(|candidate| {
        let other = normalized(candidate);
        let distance = edit_distance(&name, &other);
        let short = name.len().min(other.len());
        let long = name.len().max(other.len());
        // At most a third of the letters differ, rounded up, and not all of them.
        let is_misspelling = distance <= long.div_ceil(3) && distance < long;
        // Only leaving letters out turns the longer name into the shorter.
        let is_abbreviation = short >= SHORTEST_ABBREVIATION && distance == long - short;
        (is_misspelling || is_abbreviation).then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

/// The Levenshtein distance: how many bytes must be added, removed or replaced to turn `a` into
/// `b`. Only one row of the usual table is kept.
fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
