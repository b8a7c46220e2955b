//! Recovers the names that authors wrote, from text that naga_oil or WESL has already composed.
//!
//! A composer renames what it imports, so that modules cannot clash. A Rust struct called `View`
//! should still find its block under any of these names:
//!
//! ```text
//! ViewX_naga_oil_mod_XMFRGGX   naga_oil
//! package_engine_View          WESL, from the path `package::engine::View`
//! View_10613284759201837465    wesl-rs, with a hash
//! ```
//!
//! The author may have written such a name too, so [`plain_name`] gives a likely original, and
//! [`sure_name`] only a certain one.

use std::sync::Arc;

/// A 64-bit hash has up to 20 digits. A number with fewer than this many is too likely to be the
/// author's own.
const LEAST_HASH_DIGITS: usize = 12;

/// What the struct or variable `name` was called before, if it may be mangled. `engine_view_View`
/// gives `View`, and `u_Camera` gives `Camera`, since both look like a path that ends in a type.
pub(super) fn plain_name(name: &str) -> Option<Arc<str>> {
    let (path, last) = name.rsplit_once('_')?;
    let is_like_a_path =
        path.starts_with(char::is_lowercase) && last.starts_with(char::is_uppercase);
    sure_name(name).or(is_like_a_path.then_some(last)).map(Arc::from).or_else(|| plain_member(name))
}

/// Like [`plain_name`], but only for a `name` that no author would have written.
pub(super) fn sure_name(name: &str) -> Option<&str> {
    let by_naga_oil = name.split_once("X_naga_oil_mod_X").map(|(plain, _)| plain);
    let plain = by_naga_oil.or_else(|| before_hash(name)).or_else(|| before_wesl(name));
    plain.filter(|plain| !plain.is_empty())
}

/// Turns `uv0_` back into `uv0`. naga's writer puts a `_` after any name that ends in a digit.
pub(super) fn plain_member(name: &str) -> Option<Arc<str>> {
    let plain = name.strip_suffix('_')?;
    plain.ends_with(|last: char| last.is_ascii_digit()).then(|| plain.into())
}

/// The name without the `_` and the 64-bit hash that wesl-rs can put after it. naga's writer may
/// have added one more `_`.
fn before_hash(name: &str) -> Option<&str> {
    let (plain, hash) = name.strip_suffix('_').unwrap_or(name).rsplit_once('_')?;
    (hash.len() >= LEAST_HASH_DIGITS && hash.parse::<u64>().is_ok()).then_some(plain)
}

/// The last segment of a path that WESL has joined into one name.
///
/// WESL joins segments with `_`. Before a segment that has `n` underscores of its own it also
/// writes `_n`, so `package::my_light` becomes `package__1my_light`. Plain snake case looks like a
/// joined path too, so either such an escape or the prefix `package_` has to show the mangling.
fn before_wesl(name: &str) -> Option<&str> {
    /// Splits `1my_light` into the count and what follows it.
    fn escaped(segment: &str) -> Option<(usize, &str)> {
        let plain = segment.trim_start_matches(|letter: char| letter.is_ascii_digit());
        Some((segment[..segment.len() - plain.len()].parse().ok()?, plain))
    }

    let mut escapes = name.rmatch_indices("__").filter_map(|(at, _)| escaped(&name[at + 2..]));
    let last_escape = escapes.next();
    if let Some((_, plain)) =
        last_escape.filter(|(underscores, plain)| plain.matches('_').count() == *underscores)
    {
        return Some(plain);
    }
    let is_mangled = last_escape.is_some()
        || name.starts_with("package_")
        || name.strip_prefix('_').and_then(escaped).is_some();
    name.rsplit('_').next().filter(|_| is_mangled)
}
