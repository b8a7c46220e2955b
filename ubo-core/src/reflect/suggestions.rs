//! Guesses which name was meant.

use std::vec::Vec;

/// The candidate that `name` most likely misspells. Case and underscores do not count.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |name: &str| -> Vec<u8> {
        name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()).collect()
    };
    let name = plain(name);
    // The bound keeps a block whose names are all wrong from taking quadratic time.
    let scored = candidates.take(256).filter_map(|candidate| {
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
