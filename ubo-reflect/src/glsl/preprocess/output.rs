//! What the preprocessor hands to the scanner: one list of tokens for the whole shader, and what
//! the tokens alone do not show, such as the directives that were skipped between them and the
//! names in switched-off text.

use super::off_text::OffText;
use crate::glsl::guess::Basis;
use crate::glsl::lex::GlslToken;
use crate::{Fault, Location};

/// The result of preprocessing a shader once.
#[derive(Default)]
pub struct Preprocessed {
    /// The text that is switched on, with includes filled in and macros expanded.
    pub tokens: Vec<GlslToken>,
    /// Each directive that the scanner has to know of, with the number of tokens before it.
    pub skipped: Vec<(usize, SkippedDirective)>,
    /// A file may hold several shader stages. For each `#version` but the first, this has the
    /// number of tokens before it.
    pub stages: Vec<usize>,
    pub off_text: OffText,
    /// The questions that could change any of the text, such as one about which file is included.
    pub everywhere: Basis,
    /// Whether preprocessing for Vulkan might give another result.
    pub differs_for_vulkan: bool,
    /// Whether the shader enables `GL_EXT_buffer_reference2`, which allows arithmetic on a
    /// `buffer_reference`.
    pub steps_references: bool,
    /// The number of tokens that were read from files, and that macros took and made.
    pub cost: usize,
}

/// A directive that could not be carried out. Whether that matters depends on where it stands,
/// which only the scanner can tell: inside a function's body it does no harm.
#[derive(Clone)]
pub enum SkippedDirective {
    Error(ErrorDirective),
    /// An `#include` whose file was not found.
    MissingInclude(Fault),
    /// An engine's own directive, which the engine may replace with any text. If it is an import,
    /// `import_note` is the sentence for later messages about something missing.
    Placeholder {
        line: String,
        at: Location,
        import_note: Option<Fault>,
    },
}

/// An `#error` in text that is switched on.
#[derive(Clone)]
pub struct ErrorDirective {
    pub fault: Fault,
    pub at: Location,
    /// The questions of the conditions around it. Other answers may avoid the error.
    pub under: Basis,
}
