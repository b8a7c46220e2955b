//! Where a declaration is in a shader's source, and how messages show that: `sky.frag:7`, or
//! `line 7` for a text that is in no file. A SPIR-V module has no lines, so only its path is shown.

use std::fmt;
use std::sync::Arc;

/// A file and a line. The default has neither, as for a member that a GL driver reported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// The path as it was written. It is empty for a text or a module that is in no file.
    pub file: Arc<str>,
    /// The first line is 1. It is 0 in a module, which has no lines.
    pub line: usize,
    /// Whether an engine's own directive, such as `#import`, led to the file, and not only
    /// `#include`s.
    pub is_imported: bool,
}

impl Location {
    /// Words to put after a name in a message, as in " at sky.frag:7". They are empty if neither
    /// the file nor the line is known.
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
