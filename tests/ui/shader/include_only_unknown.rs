use ubo_core::include_blocks;

include_blocks!("shaders/blocks.glsl", only(Fogs));

fn main() {}
