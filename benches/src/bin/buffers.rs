//! The buffers, against the same by hand with glow. By hand, structs are padded already, so there
//! is nothing to pack. The context is current and owns every handle, which is all that `unsafe`
//! needs here.

use std::hint::black_box;

use glam::{Mat4, Vec3, Vec4};
use glow::{Context, HasContext};
use headless::{Api, Headless};
use ubo_benches::{heading, row};
use ubo_core::{
    BlockBatch, GlslStruct, Layout, StorageBlock, StorageBuffer, UniformArena, UniformBlock,
    UniformBuffer, UniformStream, field,
};

const DRAWS: usize = 10_000;

#[derive(Clone, UniformBlock)]
struct Object {
    model: [[f32; 4]; 4],
    normal: [[f32; 3]; 3],
    color: [f32; 4],
    id: u32,
}

#[derive(Clone, UniformBlock)]
struct Material {
    tint: [f32; 3],
    gloss: f32,
}

const OBJECT: Object =
    Object { model: [[0.5; 4]; 4], normal: [[0.5; 3]; 3], color: [0.5; 4], id: 1 };
const MATERIAL: Material = Material { tint: [0.5; 3], gloss: 0.5 };

const VERTEX: &str = "#version 330
layout(std140) uniform Object { mat4 model; mat3 normal; vec4 color; uint id; };
layout(std140) uniform Material { vec3 tint; float gloss; };
void main() { gl_Position = model * color + vec4(normal[0] * tint * gloss, id); }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Headless::open(Api::Desktop)?;
    let gl = &context.gl;
    heading(&format!("On {}:", context.driver()));
    unsafe {
        let fragment = "#version 330\nout uint word; void main() { word = 1u; }";
        let program = headless::link(
            gl,
            &[(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, fragment)],
        )?;
        let target = Some(gl.create_renderbuffer()?);
        gl.bind_renderbuffer(glow::RENDERBUFFER, target);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::R32UI, 1, 1);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer()?));
        gl.framebuffer_renderbuffer(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::RENDERBUFFER,
            target,
        );
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        gl.use_program(Some(program));
        Layout::<Material>::fixed().attach(gl, program, 1)?;
        draws(gl)?;
        uploads(gl)?;
        transfers(gl)?;
        assert_eq!(gl.get_error(), glow::NO_ERROR);
    }
    Ok(())
}

unsafe fn draws(gl: &Context) -> Result<(), Box<dyn std::error::Error>> {
    let (objects, materials) = (vec![OBJECT; DRAWS], vec![MATERIAL; DRAWS]);
    unsafe {
        let alignment = gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize;
        let (first, second) = (
            Object::STD140_SIZE.next_multiple_of(alignment),
            Material::STD140_SIZE.next_multiple_of(alignment),
        );
        let buffer = Some(gl.create_buffer()?);
        // Without the draws, which cost the most on a software driver, the rest shows.
        let draw = |is_on| {
            if is_on {
                gl.draw_arrays(glow::POINTS, 0, 1);
            }
        };
        let by_hand = |stride: usize, draws: bool| {
            let mut bytes = vec![0; DRAWS * stride];
            for out in bytes.chunks_mut(stride) {
                objects[0].write_std140(out).unwrap();
                materials[0].write_std140(&mut out[first..]).ok();
            }
            move || {
                gl.bind_buffer(glow::UNIFORM_BUFFER, buffer);
                gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, &bytes, glow::STREAM_DRAW);
                for start in (0..bytes.len()).step_by(stride) {
                    gl.bind_buffer_range(glow::UNIFORM_BUFFER, 0, buffer, start as i32, 144);
                    if stride > first {
                        let start = (start + first) as i32;
                        gl.bind_buffer_range(glow::UNIFORM_BUFFER, 1, buffer, start, 16);
                    }
                    draw(draws);
                }
                gl.finish();
            }
        };

        UniformBuffer::new(gl, Layout::std140(), &materials[0])?.bind(gl, 1)?;
        let mut stream = UniformStream::<Object>::new(gl, Layout::std140())?;
        let through_stream = || {
            stream.upload(gl, &objects).unwrap();
            for index in 0..DRAWS {
                stream.bind(gl, 0, index).unwrap();
                draw(true);
            }
            gl.finish();
        };
        let what = "10,000 draws through `UniformStream`";
        row(what, "glow by hand", through_stream, by_hand(first, true));

        let (mut arena, mut slots, layouts) =
            (UniformArena::new(gl)?, Vec::new(), (Layout::std140(), Layout::std140()));
        for (what, draws) in [
            ("10,000 draws of two types through `UniformArena`", true),
            ("their pushes, upload and binds alone", false),
        ] {
            let through_arena = || {
                arena.clear();
                for (object, material) in objects.iter().zip(&materials) {
                    slots.push((
                        arena.push(&layouts.0, object).unwrap(),
                        arena.push(&layouts.1, material).unwrap(),
                    ));
                }
                arena.upload(gl).unwrap();
                for (object, material) in slots.drain(..) {
                    arena.bind(gl, 0, object).unwrap();
                    arena.bind(gl, 1, material).unwrap();
                    draw(draws);
                }
                gl.finish();
            };
            row(what, "glow by hand", through_arena, by_hand(first + second, draws));
        }
    }
    Ok(())
}

/// Packing and its upload with no draw, against the raw call with bytes that were packed
/// beforehand.
unsafe fn uploads(gl: &Context) -> Result<(), Box<dyn std::error::Error>> {
    #[derive(Clone, Default, GlslStruct)]
    struct Light {
        position: Vec3,
        radius: f32,
        color: Vec3,
        power: f32,
        direction: Vec3,
        kind: u32,
    }
    #[derive(UniformBlock)]
    struct Lights {
        #[ubo(len_of = all)]
        count: u32,
        #[ubo(max = 256)]
        all: Vec<Light>,
    }
    unsafe {
        let by_hand = |bytes: Vec<u8>| {
            gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes, glow::DYNAMIC_DRAW);
            move || gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, black_box(&bytes))
        };
        for len in [5, 256] {
            let lights = Lights { count: 0, all: vec![Light::default(); len] };
            let mut buffer = UniformBuffer::new(gl, Layout::std140(), &lights)?;
            row(
                &format!("`UniformBuffer::write`, a list of {len} structs with `max = 256`"),
                "`glBufferSubData` of the block",
                || buffer.write(gl, black_box(&lights)).unwrap(),
                by_hand(lights.to_std140_vec()),
            );
        }

        let (mut arena, layouts) = (UniformArena::new(gl)?, (Layout::std140(), Layout::std140()));
        let alignment = gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize;
        for count in [1000, DRAWS] {
            let (scene, mut batch) = (vec![(OBJECT, MATERIAL); count], BlockBatch::new(alignment));
            for (object, material) in &scene {
                batch.push(&layouts.0, object)?;
                batch.push(&layouts.1, material)?;
            }
            let through_arena = || {
                arena.clear();
                for (object, material) in black_box(&scene) {
                    black_box(arena.push(&layouts.0, object).unwrap());
                    black_box(arena.push(&layouts.1, material).unwrap());
                }
                arena.upload(gl).unwrap();
            };
            row(
                &format!("`UniformArena`, {count} values of each of two types, with no draw"),
                "`glBufferSubData`",
                through_arena,
                by_hand(batch.bytes().to_vec()),
            );
        }
    }
    Ok(())
}

unsafe fn transfers(gl: &Context) -> Result<(), Box<dyn std::error::Error>> {
    #[derive(StorageBlock)]
    struct Instances<'a> {
        count: u32,
        models: &'a [Mat4],
    }
    #[derive(Clone, GlslStruct)]
    struct Particle {
        position: Vec3,
        velocity: Vec3,
        color: Vec4,
        age: f32,
    }
    #[derive(StorageBlock)]
    struct Particles<'a> {
        particles: &'a [Particle],
    }
    #[derive(UniformBlock)]
    struct Skin {
        bones: [Mat4; 256],
    }
    let models = &vec![Mat4::IDENTITY; 100_000];
    unsafe {
        let bytes =
            std::slice::from_raw_parts(models.as_ptr().cast::<u8>(), size_of_val(&models[..]));
        // ubo binds its buffer too, so only the transfer is timed by hand.
        let by_hand = |size: usize, len: usize| {
            gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes[..size], glow::DYNAMIC_DRAW);
            move || gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, 0, black_box(&bytes[..len]))
        };

        let instances = Instances { count: 0, models };
        let mut buffer = StorageBuffer::new(gl, &instances)?;
        let write = || buffer.write(gl, &instances).unwrap();
        row(
            "`StorageBuffer::write`, 100,000 `mat4`",
            "`glBufferSubData`",
            write,
            by_hand(bytes.len(), bytes.len()),
        );

        let mut buffer =
            UniformBuffer::new(gl, Layout::fixed(), &Skin { bones: [Mat4::ZERO; 256] })?;
        let set = || {
            let pose = black_box(&models[..30]);
            buffer.set(gl, field!(Skin, bones[..pose.len()]), pose).unwrap();
        };
        row("`set` of 30 of 256 bones", "`glBufferSubData`", set, by_hand(256 * 64, 30 * 64));

        let particle =
            Particle { position: Vec3::ONE, velocity: Vec3::ONE, color: Vec4::ONE, age: 1.0 };
        let particles = &vec![particle; 2000];
        let mut buffer = StorageBuffer::new(gl, &Particles { particles })?;
        let set = || {
            buffer
                .set(gl, field!(Particles, particles[..1000]), black_box(&particles[..1000]))
                .unwrap()
        };
        row(
            "`set` of 1,000 padded structs",
            "`glBufferSubData`",
            set,
            by_hand(2000 * 64, 1000 * 64),
        );

        let [large, small] = [(1 << 20) - 1, 1]
            .map(|len| StorageBuffer::<Instances>::zeroed(gl, Layout::fixed(), len).unwrap());
        let get = |buffer: &StorageBuffer<Instances>| {
            _ = black_box(buffer.get(gl, field!(Instances, count)).unwrap())
        };
        row(
            "`get` of a counter from 64 MiB",
            "the same from 80 bytes",
            || get(&large),
            || get(&small),
        );
    }
    Ok(())
}
