//! The names that authors wrote, in text that naga_oil or WESL has composed.

use std::sync::Arc;

/// A hash has up to 20 digits. Fewer than this many are too likely the author's own.
const LEAST_HASH_DIGITS: usize = 12;

/// What the struct or variable `name` was called before, if it may be mangled. `engine_view_View`
/// may be, and so may `u_Camera`.
pub(super) fn plain_name(name: &str) -> Option<Arc<str>> {
    let (path, last) = name.rsplit_once('_')?;
    let is_like_a_path =
        path.starts_with(char::is_lowercase) && last.starts_with(char::is_uppercase);
    sure_name(name).or(is_like_a_path.then_some(last)).map(Arc::from).or_else(|| plain_member(name))
}

/// [`plain_name`], if no author would have written `name`.
pub(super) fn sure_name(name: &str) -> Option<&str> {
    let by_naga_oil = name.split_once("X_naga_oil_mod_X").map(|(plain, _)| plain);
    let plain = by_naga_oil.or_else(|| before_hash(name)).or_else(|| before_wesl(name));
    plain.filter(|plain| !plain.is_empty())
}

/// naga's writer puts `_` after a name that ends in a digit.
pub(super) fn plain_member(name: &str) -> Option<Arc<str>> {
    let plain = name.strip_suffix('_')?;
    plain.ends_with(|last: char| last.is_ascii_digit()).then(|| plain.into())
}

/// wesl-rs can put `_` and a 64-bit hash after a name, and naga's writer one more `_`.
fn before_hash(name: &str) -> Option<&str> {
    let (plain, hash) = name.strip_suffix('_').unwrap_or(name).rsplit_once('_')?;
    (hash.len() >= LEAST_HASH_DIGITS && hash.parse::<u64>().is_ok()).then_some(plain)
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
    let is_mangled = last_escape.is_some()
        || name.starts_with("package_")
        || name.strip_prefix('_').and_then(escaped).is_some();
    name.rsplit('_').next().filter(|_| is_mangled)
}
