//! Reads the operands of `#import`, `#include` and `#define_import_path`.

use super::tokens::{Cursor, Token};

/// What `#define_import_path` calls the module in `text`.
pub(super) fn import_path(text: &str) -> Option<&str> {
    let mut cursor = Cursor::new(text, 0);
    // This test is quick even in a macro, and spares most files the scan for comments.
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

/// The length of the file name, or the first part of a path, that `text` starts with.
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

/// The rest of an `#import`, which goes on to the next line while a brace is open.
pub(super) fn import_list<'a>(cursor: &mut Cursor<'a>) -> Vec<Token<'a>> {
    let mut depth = 0;
    let next = || {
        let token = if depth > 0 { cursor.next() } else { cursor.next_on_line()? };
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        (!token.text.is_empty()).then_some(token)
    };
    std::iter::from_fn(next).collect()
}
