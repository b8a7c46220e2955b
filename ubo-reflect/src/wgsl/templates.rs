//! Replaces `{{NAME}}` and `${NAME}` in a file's text, as a host does with string replacement
//! before anything else reads the shader.
//!
//! With `defines(EXTRA = "glow: f32,")`, the text `struct P { {{EXTRA}} }` becomes
//! `struct P { glow: f32, }`. With `undefined(EXTRA)`, nothing is left there. These templates have
//! nothing to do with WGSL's template lists, such as the `<f32>` of `vec3<f32>`.

use std::collections::HashMap;

use super::tokens::template;
use crate::fault::Result;
use crate::files::Loader;
use crate::options::ReadOptions;

/// The replacement for each name that the options mention. That of an undefined name is empty.
pub(super) struct Templates<'a>(HashMap<&'a str, &'a str>);

impl<'a> Templates<'a> {
    pub fn new(options: &'a ReadOptions) -> Templates<'a> {
        let undefined = options.undefined.iter().map(|name| (&**name, ""));
        let defined = options.defines.iter().map(|(name, value)| (&**name, &**value));
        Templates(undefined.chain(defined).collect())
    }

    /// Replaces each template of a known name in `text`, which is from the file `shown`. Any other
    /// template stays, and becomes an error for a block that depends on it. The replacements count
    /// against the `loader`'s limit on size.
    pub fn fill(&self, text: String, shown: &str, loader: &mut Loader<'_>) -> Result<String> {
        if self.0.is_empty() || !(text.contains("{{") || text.contains("${")) {
            return Ok(text);
        }

        // `copied` is how many bytes of `text` have been dealt with.
        let (mut filled, mut copied) = (String::new(), 0);
        for (at, _) in text.match_indices(['{', '$']) {
            let found = (at >= copied).then(|| template(&text[at..])).flatten();
            let Some((value, len)) = found.and_then(|(name, len)| Some((self.0.get(name)?, len)))
            else {
                continue;
            };
            loader.spend(shown, value.len())?;
            filled += &text[copied..at];
            filled += &on_one_line(value);
            copied = at + len;
        }
        Ok(filled + &text[copied..])
    }
}

/// Makes `value` take up one line, so that messages keep the right numbers for the lines after it.
///
/// Each line break becomes a form feed. In WGSL that ends a line too, and so a `//` comment, but
/// the lexer does not count it. A value with a `#` keeps its line breaks, since a directive needs a
/// real line.
fn on_one_line(value: &str) -> String {
    let value = value.replace("\r\n", "\n").replace('\r', "\n");
    if value.contains('#') { value } else { value.replace('\n', "\x0C") }
}
