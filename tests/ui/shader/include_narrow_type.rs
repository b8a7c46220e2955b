use ubo_core::include_blocks;

include_blocks!("shaders/halves.glsl");

fn main() {}
