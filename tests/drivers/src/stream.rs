//! `UniformStream`.

use glow::HasContext;
use ubo_core::{ErrorKind, Layout, UniformBlock, UniformStream};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Gl, Suite, on_every_driver};
use crate::spy;

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        values_are_spaced_by_the_drivers_alignment,
        draws_in_flight_keep_their_frame,
        a_failed_call_keeps_the_last_frame
    );
}

fn values_are_spaced_by_the_drivers_alignment(gl: &Gl) {
    let program = gl.program(PAIR, &VALUES);
    let own = unsafe { gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) };
    for alignment in [own, 256, 3 * 256] {
        let context = &spy::context(gl, &[(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT, alignment)]);
        unsafe {
            let layout = Pair::bind_layout(context, program).unwrap();
            let stride = layout.size().next_multiple_of(alignment as usize);
            let mut stream = UniformStream::new(context, layout).unwrap();
            stream.attach(context, program, 4).unwrap();
            for len in [2, 3000, 5] {
                // No size hint, so the stream grows as it goes.
                stream
                    .upload(
                        context,
                        (0..len).filter(|_| true).map(|index| pair((len + index) as f32)),
                    )
                    .unwrap();
                for index in [0, 1, len - 1] {
                    stream.bind(context, 4, index).unwrap();
                    assert_eq!(
                        gl.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_START, 4) as usize,
                        index * stride
                    );
                    assert_eq!(
                        gl.floats(program, 3),
                        [0, 1, 2].map(|step| (len + index + step) as f32)
                    );
                }
            }
        }
    }
}

/// Each draw fills a pixel of its own, and nothing waits for one until all frames are sent.
fn draws_in_flight_keep_their_frame(gl: &Gl) {
    const DRAWS: usize = 64;
    let (program, context) = (gl.program(PAIR, &["a"; 3 * DRAWS]), &**gl);
    unsafe {
        let target = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, target);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::R32UI, 3 * DRAWS as i32, 1);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::RENDERBUFFER,
            target,
        );
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        gl.use_program(Some(program));

        let mut stream =
            UniformStream::new(context, Pair::bind_layout(context, program).unwrap()).unwrap();
        let values: Vec<Pair> = (0..3 * DRAWS).map(|pixel| pair(pixel as f32)).collect();
        for frame in values.chunks(DRAWS) {
            stream.upload(context, frame).unwrap();
            for (index, value) in frame.iter().enumerate() {
                stream.bind(context, 0, index).unwrap();
                gl.viewport(value.a as i32, 0, 1, 1);
                gl.draw_arrays(glow::TRIANGLES, 0, 3);
            }
        }
        let mut pixels = [0; 3 * DRAWS * 16];
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        gl.read_pixels(0, 0, 3 * DRAWS as i32, 1, glow::RGBA_INTEGER, glow::UNSIGNED_INT, into);
        for (pixel, value) in pixels.chunks(16).zip(values) {
            assert_eq!(pixel[..4], value.a.to_ne_bytes());
        }
    }
}

fn a_failed_call_keeps_the_last_frame(gl: &Gl) {
    let (program, context) = (gl.program(&format!("layout(std140) {PAIR}"), &VALUES), &**gl);
    unsafe {
        let mut stream = UniformStream::new(context, Layout::<Pair>::std140()).unwrap();
        assert_eq!(stream.bind(context, 0, 0).unwrap_err().kind(), ErrorKind::OutOfRange);
        stream.upload(context, [pair(1.0), pair(5.0)]).unwrap();
        assert_eq!(
            stream.upload(context, std::iter::repeat(pair(0.0))).unwrap_err().kind(),
            ErrorKind::LimitExceeded
        );
        stream.bind(context, 0, 1).unwrap();
        assert_eq!(stream.bind(context, 0, 2).unwrap_err().kind(), ErrorKind::OutOfRange);
        assert_eq!(stream.bind(context, 9999, 0).unwrap_err().kind(), ErrorKind::LimitExceeded);
        assert_eq!(gl.floats(program, 3), [5.0, 6.0, 7.0]);

        stream.upload(context, Vec::<Pair>::new()).unwrap();
        assert_eq!(stream.bind(context, 0, 0).unwrap_err().kind(), ErrorKind::OutOfRange);
        stream.destroy(context);
    }
}
