//! From Rust names to GLSL names, and to the keys that `field!` looks them up by.

/// serde's spellings that make a GLSL name, for a field in snake_case.
pub const CASES: [(&str, Rename); 6] = [
    ("lowercase", str::to_owned),
    ("UPPERCASE", str::to_ascii_uppercase),
    ("PascalCase", pascal_case),
    ("camelCase", camel_case),
    ("snake_case", str::to_owned),
    ("SCREAMING_SNAKE_CASE", str::to_ascii_uppercase),
];

pub type Rename = fn(&str) -> String;

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect()
}

fn camel_case(name: &str) -> String {
    with_first(&pascal_case(name), char::to_ascii_lowercase)
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
}

pub fn not_an_identifier(name: &str) -> String {
    format!(
        "`{}` is no GLSL identifier: use ASCII letters, digits and `_`, and no digit first",
        name.escape_debug()
    )
}

/// FNV-1a of a field's name.
pub fn key(rust_name: &str) -> u64 {
    rust_name.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

/// The method that tells `field!` how a field is packed.
pub fn marker_method(rust_name: &str) -> proc_macro2::Ident {
    quote::format_ident!("__ubo_marker_{rust_name}")
}
