//! GLSL's preprocessor. It turns the files of a shader into one list of tokens, with includes
//! filled in, conditions decided and macros expanded.
//!
//! Unlike a compiler's preprocessor, it may not know every macro that the host or the driver
//! defines. It guesses, and marks each token with the guesses that could change it (see
//! `super::guess`).
//!
//! - `directives` has the entry point, and the loop over the lines of a file.
//! - `state` has what that loop keeps, and `output` what it produces.
//! - `sources` loads and lexes files, and `includes` decides which ones to enter.
//! - `conditions` decides `#if` and its relatives, and `off_text` skims what they switch off.
//! - `macros` expands macros, and `version` sets those of `#version` and `#line`.

mod conditions;
mod directives;
mod includes;
mod macros;
mod off_text;
mod output;
mod sources;
mod state;
mod version;

pub(super) use directives::preprocess;
pub(super) use off_text::{DEFAULTS, WORK_GROUP_SIZE};
pub(super) use output::{ErrorDirective, Preprocessed, SkippedDirective};
pub(super) use sources::GlslFiles;
