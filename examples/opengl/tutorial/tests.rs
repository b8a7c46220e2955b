//! The tutorial's structs match its shaders, and the error that the page shows is the real one.

use glow::HasContext;
use headless::{Api, Headless};

use crate::renderer::Renderer;

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    ubo_core::Audit::new().read("tutorial").run().map(|report| println!("{report}"))
}

#[test]
fn a_forgotten_bind_gives_the_error_on_the_page() -> Result<(), Box<dyn std::error::Error>> {
    let context = Headless::open(Api::Desktop)?;
    let gl = &context.gl;
    // SAFETY: the context is current, and the renderer's own.
    let error = unsafe {
        let mut renderer = Renderer::new(gl)?;
        renderer.draw(gl, 1.0)?;
        gl.bind_buffer_base(glow::UNIFORM_BUFFER, 2, None); // As if `light.bind` had never run.
        renderer.draw(gl, 1.0).unwrap_err()
    };
    let printed_by_main = format!("Error: {error:?}\n");
    let page = include_str!("../../../docs/tutorial.md");
    assert!(page.contains(&printed_by_main), "{printed_by_main}");
    Ok(())
}
