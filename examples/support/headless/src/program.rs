//! Links programs, and runs those that report what they read.

use glow::{Context, HasContext, Program};

/// Pixels in a row of the probe's target.
const WIDTH: usize = 256;

/// Links shaders, each given as its stage and source. The error is the driver's log.
pub unsafe fn link(gl: &Context, shaders: &[(u32, &str)]) -> Result<Program, String> {
    // SAFETY: the caller's promise; every handle is made here.
    unsafe {
        let program = gl.create_program()?;
        for &(stage, source) in shaders {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader));
            }
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            Ok(program)
        } else {
            Err(gl.get_program_info_log(program))
        }
    }
}

/// Links a program for [`read_words`]. `source` starts with its `#version` line, and defines
/// `uint probe(int k)`, which gives the `k`th word.
pub unsafe fn link_probe(gl: &Context, source: &str) -> Result<Program, String> {
    let version = source.lines().next().unwrap_or_default();
    let vertex = format!(
        "{version}
        void main() {{ gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : \
        -1, 0, 1); }}"
    );
    let fragment = format!(
        "{source}
        out highp uint word;
        void main() {{ word = probe(int(gl_FragCoord.y) * {WIDTH} + int(gl_FragCoord.x)); }}"
    );
    // SAFETY: the caller's promise.
    unsafe { link(gl, &[(glow::VERTEX_SHADER, &vertex), (glow::FRAGMENT_SHADER, &fragment)]) }
}

/// Draws with a program from [`link_probe`], and returns its first `count` words.
pub unsafe fn read_words(gl: &Context, program: Program, count: usize) -> Vec<u32> {
    let (width, height) = (count.min(WIDTH) as i32, count.div_ceil(WIDTH) as i32);
    let mut pixels = vec![0; (width * height) as usize * 16];
    // SAFETY: the caller's promise; `pixels` holds the four words of each pixel that is read.
    unsafe {
        let (target, framebuffer) =
            (gl.create_renderbuffer().unwrap(), gl.create_framebuffer().unwrap());
        let vertices = gl.create_vertex_array().unwrap();
        gl.bind_renderbuffer(glow::RENDERBUFFER, Some(target));
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::R32UI, width, height);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_renderbuffer(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::RENDERBUFFER,
            Some(target),
        );
        gl.viewport(0, 0, width, height);
        gl.bind_vertex_array(Some(vertices));
        gl.use_program(Some(program));
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        gl.read_pixels(0, 0, width, height, glow::RGBA_INTEGER, glow::UNSIGNED_INT, into);
        gl.delete_framebuffer(framebuffer);
        gl.delete_renderbuffer(target);
        gl.delete_vertex_array(vertices);
    }
    pixels
        .chunks(16)
        .take(count)
        .map(|pixel| u32::from_ne_bytes([pixel[0], pixel[1], pixel[2], pixel[3]]))
        .collect()
}
