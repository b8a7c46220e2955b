use ubo_core::{Layout, UniformBuffer};

unsafe fn upload(gl: &glow::Context, layout: Layout<glam::Mat4>) {
    let _ = unsafe { UniformBuffer::new(gl, layout, &glam::Mat4::ZERO) };
}

fn main() {}
