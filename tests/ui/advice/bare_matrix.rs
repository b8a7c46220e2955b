use ubo_core::Layout;

fn layout() -> Layout<glam::Mat4> {
    Layout::fixed()
}

fn main() {}
