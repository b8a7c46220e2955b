//! Words the errors about a schema: how they name the block and a member's line, and the frame that
//! every mismatch shares.
//!
//! ```text
//! `Fog` does not match the shader's block `Fog` at line 7:
//!   (the table from side_by_side.rs, if there is one)
//!   - field `color` (`vec3`) has no member `color`: ...
//! ```

use std::format;
use std::string::String;

use ubo_layout::shown;
use ubo_reflect::Location;

use super::description::{OffsetSource, Schema};
use crate::error::{Error, ErrorKind};

/// The most differences that one error lists. A longer list helps nobody, so the rest are counted.
pub(super) const MOST_LISTED: usize = 32;

impl Schema {
    /// Names the block for an error, as in "the shader's block `Fog` at line 7".
    pub(crate) fn describe(&self) -> String {
        let owner = match self.head().source {
            OffsetSource::Driver => "program's ",
            OffsetSource::Shader | OffsetSource::LeftToDriver(_) => "shader's ",
            OffsetSource::Rust => "",
        };
        let noun = if self.head().is_struct { "struct" } else { "block" };
        format!("the {owner}{noun} `{}`{}", shown(self.name()), self.head().at.phrase())
    }

    /// Says where the shader declares the member at `path`, as in " at line 7". The text is empty
    /// if that is not known.
    pub(super) fn at(&self, path: &str) -> String {
        let mut record = Some(self.record());
        let locations = path.split('.').map(|step| {
            let name = step.split('[').next()?;
            let member = record?.member(name);
            record = member.and_then(|member| member.inner_record().map(|record| &**record));
            Some(&member?.at)
        });
        // Each step moves `record` on, so all must be taken to reach the last.
        let innermost = locations.fold(None, |_, location| location);
        innermost.map_or(String::new(), Location::phrase)
    }

    /// The error for one `difference` between the Rust type `name` and this block, where a table of
    /// their members would not help.
    pub(super) fn mismatch(&self, name: &str, difference: String) -> Error {
        self.list_differences(name, "", &[difference], 1)
    }

    /// The error for `count` differences between `name` and this block, of which `first` words the
    /// first few. `table` is from `side_by_side`, or empty.
    pub(super) fn list_differences(
        &self,
        name: &str,
        table: &str,
        first: &[String],
        count: usize,
    ) -> Error {
        let listed = &first[..first.len().min(MOST_LISTED)];
        let (block, list) = (self.describe(), listed.join("\n  - "));
        let mut message = format!("`{name}` does not match {block}:{table}\n  - {list}");
        if count > listed.len() {
            message += &format!("\n  - and {} more", count - listed.len());
        }
        Error::new(ErrorKind::Mismatch, message)
    }
}
