//! Reads the operands of `#import`, `#include` and `#define_import_path`, which do not follow
//! WGSL's rules for tokens.
//!
//! ```wgsl
//! #define_import_path engine::lights   // names this file's module
//! #include <./noise.wgsl>              // the target is `<./noise.wgsl>`
//! #import engine::view::{View,         // the target is `engine`, and the rest is the list
//!     view}
//! ```

use super::tokens::{TextCursor, WgslToken};

/// The name that `#define_import_path` gives the module in `text`, if it has such a line outside
/// comments.
pub(super) fn import_path(text: &str) -> Option<&str> {
    let mut cursor = TextCursor::new(text, 0);
    // This search is quick even in an unoptimised macro, and spares most files the scan below.
    text.split('#').any(|rest| rest.starts_with("define_import_path")).then_some(())?;
    loop {
        cursor.skip_code(|_| ());
        match cursor.next().text {
            "#define_import_path" => return cursor.rest().split_whitespace().next(),
            "" => return None,
            _ => {}
        }
    }
}

/// The length in bytes of the target that `text` starts with: a file name, with any quotes or angle
/// brackets around it, or the first segment of a path.
pub(super) fn target_len(text: &str) -> usize {
    let closed =
        |close| text[1..].find([close, '\n']).filter(|&at| text[1 + at..].starts_with(close));
    let quoted = match text.chars().next() {
        Some('<') => closed('>'),
        Some(quote @ ('"' | '\'')) => closed(quote),
        _ => None,
    };
    let ends = |letter: char| letter.is_whitespace() || ":;,{".contains(letter);
    quoted.map_or_else(|| text.find(ends).unwrap_or(text.len()), |len| len + 2)
}

/// Takes the tokens that are left in an `#import`. It ends with its line, unless a brace is still
/// open.
pub(super) fn import_list<'a>(cursor: &mut TextCursor<'a>) -> Vec<WgslToken<'a>> {
    let mut depth = 0;
    let next = || {
        let token = if depth > 0 { cursor.next() } else { cursor.next_on_line()? };
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        (!token.text.is_empty()).then_some(token)
    };
    std::iter::from_fn(next).collect()
}
