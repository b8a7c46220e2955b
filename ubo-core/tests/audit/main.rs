//! `Audit`, on small projects. All structs of a program register, so each test keeps its own in a
//! module, and audits only those. The offsets are worked out from GLSL's and WGSL's rules.

mod copies;
mod coverage;
mod files;
mod named_files;
mod pairing;
mod project;
mod report;
mod skips;
mod variants;
