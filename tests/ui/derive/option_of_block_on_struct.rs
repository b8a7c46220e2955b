use ubo_core::GlslStruct;

#[derive(GlslStruct)]
#[ubo(layout = "shared")]
struct Block {
    a: f32,
}

fn main() {}
