use ubo_core::{Layout, include_blocks};

include_blocks!("shaders/unqualified.glsl");

fn main() {
    Layout::<Items>::fixed();
}
