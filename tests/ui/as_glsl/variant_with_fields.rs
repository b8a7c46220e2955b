use ubo_core::AsGlsl;

#[derive(AsGlsl)]
enum Fog {
    Off,
    Linear(f32),
}

fn main() {}
