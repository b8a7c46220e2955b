use ubo_core::AsGlsl;

#[derive(AsGlsl)]
enum Never {}

fn main() {}
