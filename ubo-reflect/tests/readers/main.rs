//! The tests of the three readers, through ubo-reflect's own API. They need no outside tool, and
//! they are one binary, since each further one would cost build time.
//!
//! `glsl`, `spirv` and `wgsl` each test one reader. `text_and_module` holds the GLSL reader and the
//! SPIR-V reader to the same answers, and `paths` tests how a path leads to a file and a language.
//! `support` has what they share.

mod support;

mod glsl;
mod paths;
mod spirv;
mod text_and_module;
mod wgsl;
