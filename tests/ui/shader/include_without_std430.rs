use ubo_core::include_blocks;

include_blocks!("shaders/unqualified.glsl");

fn main() {}
