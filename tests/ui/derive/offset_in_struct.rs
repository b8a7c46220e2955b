use ubo_core::GlslStruct;

#[derive(GlslStruct)]
struct Block {
    #[ubo(offset = 16)]
    a: f32,
}

fn main() {}
