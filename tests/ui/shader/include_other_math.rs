use ubo_core::include_blocks;

include_blocks!("shaders/blocks.glsl", math = nalgebra);

fn main() {}
