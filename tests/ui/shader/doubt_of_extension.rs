use ubo_core::include_blocks;

include_blocks!("shaders/doubts.glsl", only(Clock));

mod cured {
    ubo_core::include_blocks!(
        "shaders/doubts.glsl",
        only(Clock),
        undefined(GL_ARB_gpu_shader_fp64)
    );
}

fn main() {}
