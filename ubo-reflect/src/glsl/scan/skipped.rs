//! Decides what each directive that the preprocessor skipped means, by where it stands.
//!
//! ```glsl
//! #pragma engine_globals        // harmless between declarations
//! uniform Sky {
//!     #pragma engine_members    // an error for `Sky`: the engine may put members here
//! };
//! void main() {
//!     #include "missing.glsl"   // harmless in a function, but fails the shader anywhere else
//! }
//! ```

use std::iter::Peekable;
use std::slice;

use crate::Fault;
use crate::glsl::errors::GlslError;
use crate::glsl::preprocess::{ErrorDirective, SkippedDirective};

/// The skipped directives that the scanner has yet to pass, and what those behind it amount to.
pub(super) struct DirectiveQueue<'a> {
    /// Each directive comes with the number of tokens before it.
    ahead: Peekable<slice::Iter<'a, (usize, SkippedDirective)>>,
    /// Each `#error` outside function bodies.
    pub error_directives: Vec<ErrorDirective>,
    /// The error for the first `#include` outside function bodies whose file was not found.
    pub missing_file: Option<Fault>,
}

impl<'a> DirectiveQueue<'a> {
    pub fn new(skipped: &'a [(usize, SkippedDirective)]) -> Self {
        DirectiveQueue {
            ahead: skipped.iter().peekable(),
            error_directives: Vec::new(),
            missing_file: None,
        }
    }

    /// Passes the directives before token `end`, which are outside all braces.
    pub fn pass_top_level(&mut self, end: usize, import_note: &mut Option<Fault>) {
        self.pass(end, Some(""), import_note);
    }

    /// Passes the directives before token `end`, which are in the body of the block or struct
    /// `owner`. Returns the error that the first missing include or engine's directive causes it.
    ///
    /// A function's body has no `owner`, and there only imports count. Any import replaces `note`,
    /// the sentence that ends a message about something missing.
    pub fn pass(
        &mut self,
        end: usize,
        owner: Option<&str>,
        note: &mut Option<Fault>,
    ) -> Option<Fault> {
        let mut first_fault = None;
        while let Some((_, directive)) = self.ahead.next_if(|(before, _)| *before <= end) {
            match directive.clone() {
                SkippedDirective::Error(error) => {
                    self.error_directives.extend(owner.map(|_| error))
                }
                SkippedDirective::MissingInclude(fault) => {
                    self.missing_file = self.missing_file.take().or(owner.map(|_| fault.clone()));
                    first_fault.get_or_insert(fault);
                }
                SkippedDirective::Placeholder { line, at, import_note } => {
                    *note = import_note.or(note.take());
                    let name = owner.unwrap_or_default().into();
                    first_fault.get_or_insert(GlslError::Placeholder { name, line, at }.into());
                }
            }
        }
        first_fault
    }
}
