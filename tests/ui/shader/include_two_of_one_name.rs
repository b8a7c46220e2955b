use ubo_core::include_blocks;

include_blocks!("shaders/blocks.glsl", "shaders/other.glsl");

fn main() {}
