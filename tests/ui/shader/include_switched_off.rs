use ubo_core::include_blocks;

include_blocks!("shaders/header.glsl");

fn main() {}
