//! 10,000 draws through `UniformStream`, against the same by hand with glow.

use glow::HasContext;
use headless::{Api, Headless};
use ubo_core::{UniformBlock, UniformStream};

const DRAWS: usize = 10_000;

#[derive(Clone, UniformBlock)]
struct Object {
    model: [[f32; 4]; 4],
    normal: [[f32; 3]; 3],
    color: [f32; 4],
    id: u32,
}

const VERTEX: &str = "#version 330
layout(std140) uniform Object { mat4 model; mat3 normal; vec4 color; uint id; };
void main() { gl_Position = model * color + vec4(normal[0], id); }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Headless::open(Api::Desktop)?;
    let gl = &context.gl;
    let objects =
        vec![Object { model: [[0.5; 4]; 4], normal: [[0.5; 3]; 3], color: [0.5; 4], id: 1 }; DRAWS];
    // SAFETY: the context is current, and every handle is made here.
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
        let mut stream = UniformStream::new(gl, Object::bind_layout(gl, program)?)?;

        // By hand, the structs are padded already, so there is nothing to pack.
        let stride = Object::STD140_SIZE
            .next_multiple_of(gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize);
        let (buffer, mut bytes) = (gl.create_buffer()?, vec![0; DRAWS * stride]);
        for (object, out) in objects.iter().zip(bytes.chunks_mut(stride)) {
            object.write_std140(out)?;
        }

        let times = ubo_benches::interleave(2, 101, |contender, frames| {
            for _ in 0..frames {
                if contender == 0 {
                    stream.upload(gl, &objects).unwrap();
                    for index in 0..DRAWS {
                        stream.bind(gl, 0, index).unwrap();
                        gl.draw_arrays(glow::POINTS, 0, 1);
                    }
                } else {
                    gl.bind_buffer(glow::UNIFORM_BUFFER, Some(buffer));
                    gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, &bytes, glow::STREAM_DRAW);
                    for index in 0..DRAWS {
                        gl.bind_buffer_range(
                            glow::UNIFORM_BUFFER,
                            0,
                            Some(buffer),
                            (index * stride) as i32,
                            144,
                        );
                        gl.draw_arrays(glow::POINTS, 0, 1);
                    }
                }
                gl.finish();
            }
        });
        assert_eq!(gl.get_error(), glow::NO_ERROR);
        println!("\n10,000 draws on {}:", context.driver());
        println!(
            "UniformStream takes {:.2} times as long as glow by hand ({:.1} ms).",
            times[0] / times[1],
            times[1] / 1e6
        );
    }
    Ok(())
}
