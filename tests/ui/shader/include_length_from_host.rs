use ubo_core::include_blocks;

include_blocks!("shaders/host.glsl");

fn main() {}
