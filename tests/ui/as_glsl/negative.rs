use ubo_core::AsGlsl;

#[derive(AsGlsl)]
enum Sign {
    Minus = -1,
    Plus = 1,
}

fn main() {}
