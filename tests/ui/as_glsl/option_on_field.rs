use ubo_core::AsGlsl;

#[derive(AsGlsl)]
struct Taps(#[ubo(array)] [f32; 3]);

fn main() {}
