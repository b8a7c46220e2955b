//! Makes other names from a field's Rust name.
//!
//! `rename_all` turns it into the shader's name. The derive and `field!` also each turn it into a
//! hash and into a method's name, and since both do that here, they agree.

/// The values of `rename_all`, each with its conversion from snake_case. They are serde's, less the
/// kebab ones, which make no GLSL name.
pub const CASES: [(&str, Rename); 6] = [
    ("lowercase", str::to_owned),
    ("UPPERCASE", str::to_ascii_uppercase),
    ("PascalCase", pascal_case),
    ("camelCase", camel_case),
    ("snake_case", str::to_owned),
    ("SCREAMING_SNAKE_CASE", str::to_ascii_uppercase),
];

/// Turns a field's name into a member's.
pub type Rename = fn(&str) -> String;

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect()
}

fn camel_case(name: &str) -> String {
    with_first(&pascal_case(name), char::to_ascii_lowercase)
}

/// `word`, with `change` applied to its first character.
fn with_first(word: &str, change: fn(&char) -> char) -> String {
    word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
}

/// The error for a `name` that a shader cannot have.
pub fn not_an_identifier(name: &str) -> String {
    format!(
        "`{}` is no GLSL identifier: use ASCII letters, digits and `_`, and no digit first",
        name.escape_debug()
    )
}

/// The hash by which `field!` finds a field in its struct's description. It is 64-bit FNV-1a.
pub fn key(rust_name: &str) -> u64 {
    const OFFSET_BASIS: u64 = 0xCBF2_9CE4_8422_2325;
    const PRIME: u64 = 0x100_0000_01B3;
    rust_name.bytes().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// The name of the method that tells `field!` how a field is packed. See `field_path.rs`.
pub fn marker_method(rust_name: &str) -> proc_macro2::Ident {
    quote::format_ident!("__ubo_marker_{rust_name}")
}
