//! The names that authors wrote, in text that naga_oil or WESL has composed.

use std::sync::Arc;

/// What the struct or variable `name` was called before, if it looks mangled.
pub(super) fn plain_name(name: &str) -> Option<Arc<str>> {
    name.contains('_').then_some(())?;
    let by_naga_oil = name.split_once("X_naga_oil_mod_X").map(|(plain, _)| plain);
    let plain = by_naga_oil.or_else(|| before_wesl(name)).filter(|plain| !plain.is_empty());
    plain.map(Arc::from).or_else(|| plain_member(name))
}

/// naga's writer puts `_` after a name that ends in a digit.
pub(super) fn plain_member(name: &str) -> Option<Arc<str>> {
    let plain = name.strip_suffix('_')?;
    plain.ends_with(|last: char| last.is_ascii_digit()).then(|| plain.into())
}

/// WESL joins a path with `_`, and writes `_2` before a part that has two underscores of its own.
/// Plain snake case looks like such a path too, so something else has to show the mangling.
fn before_wesl(name: &str) -> Option<&str> {
    fn escaped(part: &str) -> Option<(usize, &str)> {
        let plain = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        Some((part[..part.len() - plain.len()].parse().ok()?, plain))
    }
    let mut escapes = name.rmatch_indices("__").filter_map(|(at, _)| escaped(&name[at + 2..]));
    let last_escape = escapes.next();
    if let Some((_, plain)) = last_escape.filter(|(n, plain)| plain.matches('_').count() == *n) {
        return Some(plain);
    }
    let (path, last) = name.rsplit_once('_')?;
    let is_mangled = last_escape.is_some()
        || name.starts_with("package_")
        || name.strip_prefix('_').and_then(escaped).is_some()
        || path.starts_with(char::is_lowercase) && last.starts_with(char::is_uppercase);
    is_mangled.then_some(last)
}
