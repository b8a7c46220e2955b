//! Draws three lit balls from a `std140` block and a `shared` block, into any current context.

use std::error::Error;

use glam::{Mat4, Vec3, vec3};
use glow::HasContext;
use ubo_core::{UniformBlock, UniformBuffer, check_bindings, field};

#[derive(Default, UniformBlock)]
#[ubo(layout = "std140", shader = "tutorial/ball.vert", binding = 1)]
struct Ball {
    radius: f32,
    color: Vec3,
    transform: Mat4,
}

#[derive(UniformBlock)]
#[ubo(layout = "shared", shader = "tutorial/ball.frag", binding = 2)]
struct Light {
    ambient: f32,
    direction: Vec3,
}

pub struct Renderer {
    program: glow::Program,
    ball: UniformBuffer<Ball>,
    light: UniformBuffer<Light>,
}

impl Renderer {
    /// The context must be current.
    pub unsafe fn new(gl: &glow::Context) -> Result<Renderer, Box<dyn Error>> {
        unsafe {
            let program = link(gl, include_str!("ball.vert"), include_str!("ball.frag"))?;
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));

            let ball = UniformBuffer::new(gl, Ball::bind_layout(gl, program)?, &Ball::default())?;
            ball.bind(gl, 1)?;

            let noon = Light { ambient: 0.15, direction: Vec3::Y };
            let light = UniformBuffer::new(gl, Light::bind_layout(gl, program)?, &noon)?;
            light.bind(gl, 2)?;

            Ok(Renderer { program, ball, light })
        }
    }

    /// The context must be current, and the one that `new` was given.
    pub unsafe fn draw(&mut self, gl: &glow::Context, aspect: f32) -> Result<(), Box<dyn Error>> {
        unsafe {
            gl.clear_color(0.08, 0.09, 0.12, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.use_program(Some(self.program));
            if cfg!(debug_assertions) {
                check_bindings(gl, self.program)?;
            }

            self.light.set(gl, field!(Light, direction), &vec3(-0.5, 0.6, 0.6).normalize())?;

            let view = Mat4::from_scale(vec3(1.0 / aspect, 1.0, 1.0));
            for (x, radius, color) in [
                (-1.35, 0.35, vec3(0.9, 0.3, 0.2)),
                (-0.3, 0.5, vec3(0.9, 0.8, 0.3)),
                (1.05, 0.65, vec3(0.3, 0.6, 0.9)),
            ] {
                let transform = view * Mat4::from_translation(vec3(x, 0.0, 0.0));
                self.ball.write(gl, &Ball { radius, color, transform })?;
                gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
            }
        }
        Ok(())
    }
}

/// The context must be current.
unsafe fn link(gl: &glow::Context, vertex: &str, fragment: &str) -> Result<glow::Program, String> {
    unsafe {
        let program = gl.create_program()?;
        for (stage, text) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader));
            }
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program));
        }
        Ok(program)
    }
}
