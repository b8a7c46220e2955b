//! What names say, and when two are the same.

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

/// Whether one of the words of `name`, less any digits, is `pad`, `padding`, `unused` or
/// `reserved`. Underscores and digits part words, and so does a capital after a small letter.
pub const fn is_padding(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while !rest.is_empty() {
        let mut len = 1;
        while len < rest.len() && is_in_word(rest[len - 1], rest[len]) {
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

const fn is_in_word(previous: u8, next: u8) -> bool {
    previous.is_ascii_alphabetic()
        && next.is_ascii_alphabetic()
        && !(previous.is_ascii_lowercase() && next.is_ascii_uppercase())
}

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

/// `GPUCameraData` is `gpu_camera_data`, and `texture2D` is `texture2d`.
#[cfg(feature = "std")]
pub fn snake_case(name: &str) -> std::string::String {
    let bytes = name.as_bytes();
    let mut snake = std::string::String::new();
    for (index, byte) in bytes.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(b'_', |previous| bytes[previous]);
        let starts_word = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase()
            && previous != b'_'
            && (previous.is_ascii_lowercase() || starts_word)
        {
            snake.push('_');
        }
        snake.push(byte.to_ascii_lowercase().into());
    }
    snake
}
