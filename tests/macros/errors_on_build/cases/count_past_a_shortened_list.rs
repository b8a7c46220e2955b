use ubo_core::UniformBlock;

#[derive(UniformBlock)]
#[ubo(allow_inactive, shader = "shaders/counted.glsl")]
struct Counted {
    #[ubo(len_of = values)]
    count: i32,
    #[ubo(max = 8)]
    values: Vec<f32>,
}

fn main() {
    Counted::read_std140(&[]).ok();
}
