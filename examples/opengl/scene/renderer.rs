//! A lit scene of many objects: a camera block that two programs share, a `shared` lights block,
//! and a stream with one value for each draw. The examples in ../apps draw it too.

use std::error::Error;

use glam::{Mat3, Mat4, Quat, Vec3, vec3};
use glow::HasContext;
use ubo_core::{GlslStruct, Layout, UniformBlock, UniformBuffer, UniformStream, field};

#[derive(Default, UniformBlock)]
struct Camera {
    view_projection: Mat4,
    eye: Vec3,
}

#[derive(GlslStruct)]
struct Light {
    position: Vec3,
    color: Vec3,
}

#[derive(UniformBlock)]
#[ubo(layout = "shared")]
struct Lights {
    exposure: f32,
    #[ubo(array)]
    power: [f32; 3],
    lights: [Light; 3],
}

#[derive(UniformBlock)]
struct Object {
    model: Mat4,
    normal_matrix: Mat3,
    color: Vec3,
}

// Binding points.
const CAMERA: u32 = 0;
const LIGHTS: u32 = 1;
const OBJECT: u32 = 2;

/// Objects along each side of the grid.
const SIDE: usize = 24;

/// For each method, the context must be current, and be the one that `new` got.
pub struct Scene {
    lit: glow::Program,
    lamps: glow::Program,
    no_vertices: glow::VertexArray,
    camera: UniformBuffer<Camera>,
    lights: UniformBuffer<Lights>,
    objects: UniformStream<Object>,
}

impl Scene {
    pub unsafe fn new(gl: &glow::Context) -> Result<Scene, Box<dyn Error>> {
        let lights = [
            Light { position: vec3(-7.0, 4.5, 3.0), color: vec3(1.0, 0.35, 0.1) },
            Light { position: vec3(7.0, 4.5, 4.0), color: vec3(0.1, 0.45, 1.0) },
            Light { position: vec3(0.0, 5.0, -6.0), color: vec3(0.5, 1.0, 0.6) },
        ];
        let lights = Lights { exposure: 1.0, power: [40.0, 50.0, 25.0], lights };
        // SAFETY: the caller's promise; every handle is made here.
        unsafe {
            let lit = link(gl, include_str!("shaders/lit.vert"), include_str!("shaders/lit.frag"))?;
            let lamps =
                link(gl, include_str!("shaders/lamp.vert"), include_str!("shaders/lamp.frag"))?;
            let camera = UniformBuffer::new(gl, Layout::std140(), &Camera::default())?;
            let lights = UniformBuffer::new(gl, Lights::bind_layout(gl, lit)?, &lights)?;
            let objects = UniformStream::new(gl, Layout::std140())?;
            // `attach` checks that each program has the buffer's layout.
            for program in [lit, lamps] {
                camera.attach(gl, program, CAMERA)?;
                lights.attach(gl, program, LIGHTS)?;
            }
            objects.attach(gl, lit, OBJECT)?;
            Ok(Scene {
                lit,
                lamps,
                no_vertices: gl.create_vertex_array()?,
                camera,
                lights,
                objects,
            })
        }
    }

    /// Uploads four bytes, wherever the driver put them.
    pub unsafe fn set_exposure(
        &mut self,
        gl: &glow::Context,
        exposure: f32,
    ) -> Result<(), ubo_core::Error> {
        // SAFETY: the caller's promise.
        unsafe { self.lights.set(gl, field!(Lights, exposure), &exposure) }
    }

    /// Draws into the current framebuffer and viewport, which need a depth buffer.
    pub unsafe fn draw(
        &mut self,
        gl: &glow::Context,
        aspect: f32,
        seconds: f32,
    ) -> Result<(), ubo_core::Error> {
        let eye = Quat::from_rotation_y(0.1 * seconds) * vec3(3.0, 12.0, 22.0);
        let view = glam::camera::rh::view::look_at_mat4(eye, vec3(0.0, -1.0, 0.0), Vec3::Y);
        let projection = glam::camera::rh::proj::opengl::perspective(0.7, aspect, 1.0, 100.0);
        // SAFETY: the caller's promise.
        unsafe {
            self.camera.write(gl, &Camera { view_projection: projection * view, eye })?;
            self.objects.upload(gl, (0..SIDE * SIDE).map(|index| object(index, seconds)))?;
            self.camera.bind(gl, CAMERA)?;
            self.lights.bind(gl, LIGHTS)?;

            gl.enable(glow::DEPTH_TEST);
            gl.clear_color(0.04, 0.04, 0.06, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.bind_vertex_array(Some(self.no_vertices));
            gl.use_program(Some(self.lit));
            for index in 0..SIDE * SIDE {
                self.objects.bind(gl, OBJECT, index)?;
                gl.draw_arrays(glow::TRIANGLES, 0, 36);
            }
            gl.use_program(Some(self.lamps));
            gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, 3);
        }
        Ok(())
    }
}

fn object(index: usize, seconds: f32) -> Object {
    let [x, z] = [index % SIDE, index / SIDE].map(|cell| cell as f32 - (SIDE - 1) as f32 / 2.0);
    let height = 0.8 + 0.6 * (0.7 * x.hypot(z) - 2.0 * seconds).sin();
    let model =
        Mat4::from_translation(vec3(x, height, z)) * Mat4::from_scale(vec3(0.4, height, 0.4));
    Object {
        model,
        normal_matrix: Mat3::from_mat4(model).inverse().transpose(),
        color: Vec3::splat(0.3 + 0.4 * height),
    }
}

unsafe fn link(gl: &glow::Context, vertex: &str, fragment: &str) -> Result<glow::Program, String> {
    let version = if gl.version().is_embedded { "300 es\nprecision highp float;" } else { "330" };
    let blocks = concat!(include_str!("shaders/camera.glsl"), include_str!("shaders/lights.glsl"));
    // SAFETY: the caller's promise that the context is current; every handle is made here.
    unsafe {
        let (program, mut log) = (gl.create_program()?, String::new());
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &format!("#version {version}\n{blocks}{source}"));
            gl.compile_shader(shader);
            log += &gl.get_shader_info_log(shader);
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            Ok(program)
        } else {
            Err(log + &gl.get_program_info_log(program))
        }
    }
}
