//! The errors that docs/opengl.md shows are those that a real driver leads to.

use headless::{Api, Headless};
use ubo_core::{UniformBlock, UniformBuffer, check_bindings};

use crate::page::Page;

#[derive(UniformBlock)]
#[ubo(layout = "std140")]
struct Camera {
    view: [[f32; 4]; 4],
    time: f32,
}

#[derive(Default, UniformBlock)]
#[ubo(layout = "std140", binding = 1)]
struct Sun {
    direction: [f32; 3],
    power: f32,
}

#[derive(Default, UniformBlock)]
#[ubo(layout = "std140", binding = 2)]
struct Tint {
    color: [f32; 4],
}

const CAMERA: &str = "#version 330
    layout(std140) uniform Camera { mat4 view; float uTime; };
    uint probe(int k) { return uint(view[0].x + uTime); }";

const SUN_AND_TINT: &str = "#version 330
    layout(std140) uniform Sun { vec3 direction; float power; };
    layout(std140) uniform Tint { vec4 color; };
    uint probe(int k) { return uint(direction.x + power + color.x); }";

#[test]
fn the_errors_from_opengl_are_the_real_ones() -> Result<(), Box<dyn std::error::Error>> {
    let context = Headless::open(Api::Desktop)?;
    let gl = &context.gl;
    // SAFETY: the context is current, and every handle is made here.
    let errors = unsafe {
        let misnamed = Camera::bind_layout(gl, headless::link_probe(gl, CAMERA)?).unwrap_err();

        let program = headless::link_probe(gl, SUN_AND_TINT)?;
        UniformBuffer::new(gl, Sun::bind_layout(gl, program)?, &Sun::default())?.bind(gl, 2)?;
        UniformBuffer::new(gl, Tint::bind_layout(gl, program)?, &Tint::default())?.bind(gl, 1)?;
        [misnamed, check_bindings(gl, program).unwrap_err()]
    };

    // The page wraps long lines.
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let page = Page::read("docs/opengl.md");
    let shown = page.blocks.iter().filter(|block| block.language == "text");
    let shown: Vec<_> = shown.map(|block| words(&block.code)).collect();
    let real = errors.map(|error| error.to_string());
    assert!(shown == real.each_ref().map(|it| words(it)), "ubo says:\n{}", real.join("\n\n"));
    Ok(())
}
