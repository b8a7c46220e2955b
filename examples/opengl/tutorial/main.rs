//! The program of docs/tutorial.md: `cargo run -p opengl --example tutorial [FILE]`.
//! tests/docs checks that the page shows these files, so change both together.

#[path = "../../support/picture.rs"]
mod picture;
mod renderer;

use renderer::Renderer;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // SAFETY: `save` keeps its context current while the closure runs.
    picture::save("balls.png", |context| unsafe {
        let mut renderer = Renderer::new(&context.gl)?; // With a window: once.
        renderer.draw(&context.gl, picture::ASPECT) // With a window: for each frame.
    })
}

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    ubo_core::Audit::new().read("tutorial").run().map(|report| println!("{report}"))
}
