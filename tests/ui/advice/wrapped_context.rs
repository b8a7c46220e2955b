struct Wrapper(glow::Context);

impl std::ops::Deref for Wrapper {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.0
    }
}

unsafe fn make(gl: &Wrapper) {
    let _ = unsafe { ubo_core::UniformArena::new(gl) };
}

fn main() {}
