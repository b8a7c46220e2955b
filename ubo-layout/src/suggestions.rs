//! Names in messages: which one was meant, and which there are.

use std::format;
use std::string::String;
use std::vec::Vec;

/// Up to 32 names, as in "`a`, `b` and 5 more".
pub fn quoted_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(32);
    let list =
        names.take(32).map(|name| format!("`{}`", shown(name))).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}

/// A user's text, short and on one line.
pub fn shown(text: &str) -> String {
    let start: String = text.chars().take(200).flat_map(char::escape_debug).collect();
    if text.chars().nth(200).is_some() { start + "..." } else { start }
}

/// The candidate that `name` most likely misspells. Case and underscores do not count.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| -> Vec<u8> {
        name.bytes()
            .filter(|&byte| byte != b'_')
            .take(64)
            .map(|byte| byte.to_ascii_lowercase())
            .collect()
    };
    let name = plain(name);
    // The bounds keep a block with many or long names from taking long.
    let scored = candidates.take(1024).filter_map(|candidate| {
        let other = plain(candidate);
        let distance = edit_distance(&name, &other);
        let short = name.len().min(other.len());
        let long = name.len().max(other.len());
        let contained = short >= 3 && distance == long - short;
        (distance <= long.div_ceil(3) && distance < long || contained)
            .then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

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
