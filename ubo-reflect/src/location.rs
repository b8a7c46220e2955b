//! Where a declaration is.

use std::fmt;
use std::sync::Arc;

/// The default is nowhere, as for a member that a driver reported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// Empty for a text or a module that is in no file.
    pub file: Arc<str>,
    /// 0 in a module, which has no lines.
    pub line: usize,
    /// Whether an engine's own directive, and no `#include`, led to the file.
    pub is_imported: bool,
}

impl Location {
    /// As in " at sky.frag:7", or nothing if neither the file nor the line is known.
    pub fn phrase(&self) -> String {
        if self.file.is_empty() && self.line == 0 { String::new() } else { format!(" at {self}") }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&*self.file, self.line) {
            ("", 0) => f.write_str("the module"),
            ("", line) => write!(f, "line {line}"),
            (file, 0) => f.write_str(file),
            (file, line) => write!(f, "{file}:{line}"),
        }
    }
}
