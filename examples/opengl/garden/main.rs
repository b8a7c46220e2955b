//! Skinned stalks under a changing number of lights, and fireflies that a compute shader moves.
//! It needs OpenGL 4.3, and writes a PNG: `cargo run -p opengl --example garden [FILE]`.

#[path = "../../support/picture.rs"]
mod picture;

use std::error::Error;

use glam::{Mat4, Vec3, Vec4, vec3};
use glow::HasContext;
use headless::Headless;
use ubo_core::{
    GlslStruct, Layout, RawGl, StorageBlock, StorageBuffer, UniformArena, UniformBlock,
    UniformBuffer, field,
};

#[derive(GlslStruct)]
struct Light {
    position: Vec3,
    color: Vec3,
}

#[derive(Default, UniformBlock)]
#[ubo(allow_inactive)] // Only some variants have `fog`.
struct Frame<'a> {
    view_projection: Mat4,
    #[ubo(len_of = lights)]
    light_count: i32,
    #[ubo(max = 8)]
    lights: &'a [Light],
    fog: Vec4,
}

#[derive(UniformBlock)]
struct Skin<'a> {
    #[ubo(len_of = bones)]
    bone_count: i32,
    #[ubo(max = 16)]
    bones: &'a [Mat4],
}

#[derive(UniformBlock)]
struct Material {
    #[ubo(via = u32, with = |rgba| u32::from_le_bytes(*rgba))]
    color: [u8; 4],
    glow: f32,
}

#[derive(GlslStruct)]
struct Fly {
    position: Vec3,
    age: f32,
}

#[derive(StorageBlock)]
#[ubo(layout = "shared")]
struct Swarm {
    /// The shader counts the flies that are high up here.
    high: u32,
    #[ubo(len_of = flies)]
    count: u32,
    flies: Vec<Fly>,
}

/// Each kind of mesh, and the macros of its shader.
const VARIANTS: [&[&str]; 3] = [&["STALK", "FOG"], &["GROUND", "FOG"], &["FLY"]];
const NIGHT: Vec3 = vec3(0.004, 0.006, 0.02);

fn source(stage: &str, variant: &[&str]) -> String {
    let defines: String =
        variant.iter().chain([&stage]).map(|name| format!("#define {name}\n")).collect();
    format!("#version 430\n{defines}{}", include_str!("garden.glsl"))
}

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: the context is current.
    picture::save("garden.png", |context| unsafe { draw(context) })
}

/// The context must be current.
unsafe fn draw(context: &Headless) -> Result<(), Box<dyn Error>> {
    let gl = &context.gl;
    // SAFETY: the caller's promise; every handle is made here.
    unsafe {
        let mover = headless::link(gl, &[(glow::COMPUTE_SHADER, &source("COMPUTE", &[]))])?;
        let [stalks, ground, flies] = VARIANTS.map(|variant| {
            let [vertex, fragment] = ["VERTEX", "FRAGMENT"].map(|stage| source(stage, variant));
            headless::link(
                gl,
                &[(glow::VERTEX_SHADER, &vertex), (glow::FRAGMENT_SHADER, &fragment)],
            )
        });
        let (stalks, ground, flies) = (stalks?, ground?, flies?);

        // glow cannot ask for a storage block's offsets, so a `RawGl` does.
        let raw = RawGl::from_loader_function(|name| context.function(name))?;
        let mut swarm = StorageBuffer::zeroed(gl, Swarm::bind_layout(&raw, mover.0.get())?, 400)?;
        swarm.layout().check(&raw, flies.0.get())?;
        swarm.bind(gl, 0)?;
        let mut frame: UniformBuffer<Frame<'static>> =
            UniformBuffer::new(gl, Layout::fixed(), &Frame::default())?;
        frame.bind(gl, 0)?;
        let (skins, materials): (Layout<Skin<'static>>, _) = (Layout::fixed(), Layout::fixed());
        let mut arena = UniformArena::new(gl)?;

        let view =
            glam::camera::rh::view::look_at_mat4(vec3(0.0, 6.0, 17.0), 2.0 * Vec3::Y, Vec3::Y);
        let view_projection =
            glam::camera::rh::proj::opengl::perspective(0.6, picture::ASPECT, 1.0, 99.0) * view;
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        gl.enable(glow::DEPTH_TEST);
        gl.clear_color(NIGHT.x.sqrt(), NIGHT.y.sqrt(), NIGHT.z.sqrt(), 1.0);
        for light_count in 3..=5 {
            swarm.set(gl, field!(Swarm, high), &0)?;
            gl.use_program(Some(mover));
            gl.dispatch_compute(swarm.len().div_ceil(64) as u32, 1, 1);
            gl.memory_barrier(glow::SHADER_STORAGE_BARRIER_BIT);

            let lights: &[Light] = &Vec::from_iter((0..light_count).map(light));
            frame.lend().write(
                gl,
                &Frame { view_projection, light_count: 0, lights, fog: NIGHT.extend(0.04) },
            )?;

            arena.clear();
            let soil =
                arena.push(&materials, &Material { color: [110, 100, 90, 255], glow: 0.0 })?;
            let spark =
                arena.push(&materials, &Material { color: [255, 220, 90, 255], glow: 3.0 })?;
            let mut draws = Vec::new();
            for index in 0..60 {
                let skin = Skin { bone_count: 0, bones: &pose(index, light_count as f32) };
                let material =
                    Material { color: [40 + 3 * index, 200, 220 - 3 * index, 255], glow: 0.02 };
                draws.push((arena.push(skins.lend(), &skin)?, arena.push(&materials, &material)?));
            }
            arena.upload(gl)?;

            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            gl.use_program(Some(stalks));
            for (skin, material) in draws {
                arena.bind(gl, 1, skin)?;
                arena.bind(gl, 2, material)?;
                gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 66, 12);
            }
            for (program, material, instances) in [(ground, soil, 1), (flies, spark, swarm.len())] {
                gl.use_program(Some(program));
                arena.bind(gl, 2, material)?;
                gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, instances as i32);
            }
            let high = swarm.get(gl, field!(Swarm, high))?;
            println!("{light_count} lights; {high} of {} flies are high up.", swarm.len());
        }
    }
    Ok(())
}

fn light(index: usize) -> Light {
    let (sin, cos) = (1.26 * index as f32).sin_cos();
    Light {
        position: vec3(7.0 * sin, 4.0, 3.0 + 6.0 * cos),
        color: 14.0 * vec3(1.2 + sin, 0.9, 1.2 - sin),
    }
}

/// A stalk has from 5 to 12 of the shader's 16 bones.
fn pose(index: u8, time: f32) -> Vec<Mat4> {
    let (turn, radius) = (2.4 * f32::from(index), 1.1 * f32::from(index).sqrt());
    let root = Mat4::from_rotation_y(turn) * Mat4::from_translation(radius * Vec3::X);
    let joint = |bone: u8| {
        Mat4::from_translation(0.4 * Vec3::Y)
            * Mat4::from_rotation_z(0.3 * (0.7 * f32::from(bone) + turn + time).sin())
    };
    (0..5 + index % 8)
        .scan(root, |parent, bone| Some(std::mem::replace(parent, *parent * joint(bone))))
        .collect()
}

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    let drawing = VARIANTS.iter().flat_map(|&variant| [("VERTEX", variant), ("FRAGMENT", variant)]);
    let mut audit = ubo_core::Audit::new();
    for (stage, variant) in drawing.chain([("COMPUTE", &[][..])]) {
        let blocks = ubo_core::ShaderBlocks::from_glsl(&source(stage, variant))?;
        audit = audit.blocks(format!("{stage} {variant:?}"), blocks);
    }
    audit.run().map(|report| println!("{report}"))
}
