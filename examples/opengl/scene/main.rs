//! Draws the scene with no window, and writes a PNG: `cargo run -p opengl --example scene [FILE]`.

#[path = "../../support/picture.rs"]
mod picture;
mod renderer;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // SAFETY: the context is current, and the scene's own.
    picture::save("scene.png", |context| unsafe {
        let mut scene = renderer::Scene::new(&context.gl)?;
        scene.set_exposure(&context.gl, 1.2)?;
        Ok(scene.draw(&context.gl, picture::ASPECT, 0.0)?)
    })
}

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    ubo_core::Audit::new().read("scene/shaders").run().map(|report| println!("{report}"))
}
