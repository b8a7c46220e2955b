use ubo_core::UniformBlock;

struct Fixed([f32; 2]);

impl std::ops::Deref for Fixed {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.0
    }
}

#[derive(UniformBlock)]
struct Block {
    #[ubo(max = 2)]
    values: Fixed,
}

fn main() {}
