use ubo_core::StorageBuffer;

unsafe fn upload(gl: &glow::Context, all: &Vec<glam::Mat4>) {
    let _ = unsafe { StorageBuffer::new(gl, all) };
}

fn main() {}
