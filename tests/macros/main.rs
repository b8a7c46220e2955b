//! The tests of the macros. They are one program, so that those which wait for a compiler run side
//! by side. tests/ui has the full text of the errors.

#[path = "../../ubo-core/tests/common/mod.rs"]
mod common;
#[path = "../support/scratch.rs"]
mod scratch;
mod table;

mod audit;
mod both_comparisons;
mod composed_wgsl;
mod derive_forms;
mod errors_on_build;
mod generated_code;
mod matches;
mod repeated_tokens;
mod shader_forms;
mod shader_paths;
mod source_text;
mod targets;
