//! Small tests and conversions on the names of fields and members.
//!
//! The `const fn`s here also run while a user's crate compiles, where `str`'s own methods are
//! mostly unavailable, so they loop over bytes. `words.rs` has the finer splitting of names that
//! the comparison by bytes needs.

/// `==` on text, for constants.
pub const fn same_text(a: &str, b: &str) -> bool {
    let mut a = a.as_bytes();
    let mut b = b.as_bytes();
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        a = a_rest;
        b = b_rest;
    }
    a.is_empty() && b.is_empty()
}

/// Whether every shader language takes the characters of `name`.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether one of the words of `name` is `pad`, `padding`, `unused` or `reserved`, in any case.
/// Underscores and digits separate words, and so does a capital after a small letter. So `_pad0`
/// and `lightPadding` say padding, but `paddle` does not.
pub const fn is_padding(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while !rest.is_empty() {
        let mut len = 1;
        while len < rest.len() && continues_word(rest[len - 1], rest[len]) {
            len += 1;
        }
        let word;
        (word, rest) = rest.split_at(len);
        if is_word(word, "pad")
            || is_word(word, "padding")
            || is_word(word, "unused")
            || is_word(word, "reserved")
        {
            return true;
        }
    }
    false
}

/// Whether `next` belongs to the same word as the byte before it.
const fn continues_word(previous: u8, next: u8) -> bool {
    previous.is_ascii_alphabetic()
        && next.is_ascii_alphabetic()
        && !(previous.is_ascii_lowercase() && next.is_ascii_uppercase())
}

/// Whether `word` is `lowercase`, ignoring case.
const fn is_word(word: &[u8], lowercase: &str) -> bool {
    let lowercase = lowercase.as_bytes();
    if word.len() != lowercase.len() {
        return false;
    }
    let mut index = 0;
    while index < word.len() && word[index].to_ascii_lowercase() == lowercase[index] {
        index += 1;
    }
    index == word.len()
}

/// An ASCII `name` in snake_case: `GPUCameraData` is `gpu_camera_data`, and `texture2D` is
/// `texture2d`.
#[cfg(feature = "std")]
pub fn snake_case(name: &str) -> std::string::String {
    let bytes = name.as_bytes();
    let mut snake = std::string::String::new();
    for (index, byte) in bytes.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(b'_', |previous| bytes[previous]);
        let is_before_lowercase = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase()
            && previous != b'_'
            && (previous.is_ascii_lowercase() || is_before_lowercase)
        {
            snake.push('_');
        }
        snake.push(byte.to_ascii_lowercase().into());
    }
    snake
}
