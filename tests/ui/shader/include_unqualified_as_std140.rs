use ubo_core::include_blocks;

include_blocks!("shaders/blocks.glsl", only(Loose));

fn main() {
    Loose { x: 0.0 }.to_std140();
}
