//! The errors that the manual shows are those that a real driver leads to.

use ubo_core::{UniformBlock, UniformBuffer, check_bindings};

use crate::harness::{Gl, Suite, Tool};

pub fn add(suite: &mut Suite) {
    suite.on_driver(Tool::LLVMPIPE, "manual::the_errors_of_the_page_on_opengl", opengl_page);
    suite.on_driver(Tool::LLVMPIPE, "manual::the_tutorials_forgotten_bind", tutorial);
}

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

fn opengl_page(gl: &Gl) {
    let gl = gl.glow();
    let errors = unsafe {
        let program = headless::link_probe(gl, CAMERA).unwrap();
        let misnamed = Camera::bind_layout(gl, program).unwrap_err();

        let program = headless::link_probe(gl, SUN_AND_TINT).unwrap();
        let sun = Sun::bind_layout(gl, program).unwrap();
        let tint = Tint::bind_layout(gl, program).unwrap();
        UniformBuffer::new(gl, sun, &Sun::default()).unwrap().bind(gl, 2).unwrap();
        UniformBuffer::new(gl, tint, &Tint::default()).unwrap().bind(gl, 1).unwrap();
        [misnamed, check_bindings(gl, program).unwrap_err()]
    };
    let shown = text_blocks(include_str!("../../../docs/opengl.md"));
    assert_eq!(shown, errors.map(|error| on_one_line(&error.to_string())));
}

fn tutorial(gl: &Gl) {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", binding = 2)]
    struct Light {
        ambient: f32,
    }

    let gl = gl.glow();
    let shader = "#version 330
        uniform Light { float ambient; };
        uint probe(int k) { return uint(ambient); }";
    let error = unsafe {
        let program = headless::link_probe(gl, shader).unwrap();
        Light::bind_layout(gl, program).unwrap();
        check_bindings(gl, program).unwrap_err()
    };
    let printed_by_main = on_one_line(&format!("Error: {error:?}"));
    assert_eq!(text_blocks(include_str!("../../../docs/tutorial.md"))[0], printed_by_main);
}

/// The output that `page` shows, block by block.
fn text_blocks(page: &str) -> Vec<String> {
    let blocks = page.split("```text\n").skip(1);
    blocks.map(|rest| on_one_line(rest.split_once("```").unwrap().0)).collect()
}

/// A page wraps long lines, so only the words are compared.
fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
