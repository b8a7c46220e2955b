//! Replaces `{{NAME}}` and `${NAME}` in a file's text, as a host does before anything else reads
//! it.

use std::collections::HashMap;

use super::tokens::template;
use crate::fault::Result;
use crate::files::Loader;
use crate::options::ReadOptions;

/// The text for each name that the options speak of. An undefined one has none.
pub(super) struct Templates<'a>(HashMap<&'a str, &'a str>);

impl<'a> Templates<'a> {
    pub fn new(options: &'a ReadOptions) -> Templates<'a> {
        let undefined = options.undefined.iter().map(|name| (&**name, ""));
        let defined = options.defines.iter().map(|(name, value)| (&**name, &**value));
        Templates(undefined.chain(defined).collect())
    }

    /// `text`, from the file `shown`, with each template of a known name replaced. Any other stays,
    /// and is an error for a block that depends on it.
    pub fn fill(&self, text: String, shown: &str, loader: &mut Loader<'_>) -> Result<String> {
        if self.0.is_empty() || !(text.contains("{{") || text.contains("${")) {
            return Ok(text);
        }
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

/// Keeps the numbers of the lines after `value`. To WGSL a form feed ends a line too, and so a
/// comment, but it is not counted. A directive needs a real line.
fn on_one_line(value: &str) -> String {
    let value = value.replace("\r\n", "\n").replace('\r', "\n");
    if value.contains('#') { value } else { value.replace('\n', "\x0C") }
}
