#[derive(Clone, Copy)]
struct Color(f32);

impl Color {
    fn to_array(self) -> [f32; 4] {
        [self.0; 4]
    }
}

#[derive(ubo_core::UniformBlock)]
struct Block {
    #[ubo(via = [f32; 4], with = Color::to_array)]
    color: Color,
}

fn main() {}
