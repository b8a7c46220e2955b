//! The error that lists how something differs from a schema.

use std::format;
use std::string::String;

use super::description::Schema;
use crate::error::{Error, ErrorKind};

/// A longer list of differences helps nobody.
pub(super) const MOST_LISTED: usize = 32;

impl Schema {
    /// An error that lists how `name` differs from this block, if it does.
    pub(crate) fn mismatch(&self, name: &str, differences: &[String]) -> Result<(), Error> {
        let listed = &differences[..differences.len().min(MOST_LISTED)];
        self.list_differences(name, listed, differences.len())
    }

    /// `listed` are the first of `count` differences.
    pub(super) fn list_differences(
        &self,
        name: &str,
        listed: &[String],
        count: usize,
    ) -> Result<(), Error> {
        if count == 0 {
            return Ok(());
        }
        let (block, list) = (self.describe(), listed.join("\n  - "));
        let mut message = format!("`{name}` does not match {block}:\n  - {list}");
        if count > listed.len() {
            message += &format!("\n  - and {} more", count - listed.len());
        }
        Err(Error::new(ErrorKind::Mismatch, message))
    }
}
