//! The error that lists how something differs from a schema.

use std::format;
use std::string::String;

use super::description::Schema;
use crate::error::{Error, ErrorKind};

/// A longer list of differences helps nobody.
pub(super) const MOST_LISTED: usize = 32;

impl Schema {
    /// The error for a `difference` between `name` and this block that is not one of their layouts.
    pub(super) fn mismatch(&self, name: &str, difference: String) -> Error {
        self.list_differences(name, "", &[difference], 1)
    }

    /// The error for `count` differences, which start with `first`. `table` is from `side_by_side`.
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
