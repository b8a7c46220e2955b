//! `UniformStream` and `UniformArena`.

use glow::HasContext;
use ubo_core::{ErrorKind, Layout, UniformArena, UniformBlock, UniformStream};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
use crate::spy;

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        values_are_spaced_by_the_drivers_alignment,
        draws_in_flight_keep_their_frame,
        each_frame_gets_fresh_storage,
        a_failed_call_keeps_the_last_frame,
        an_arena_holds_blocks_of_two_types,
    );
}

fn values_are_spaced_by_the_drivers_alignment<G: Backend>(gl: &Gl<G>) {
    let native = gl.glow();
    let program = gl.program(PAIR, &VALUES);
    let own = unsafe { native.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) };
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
                        native.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_START, 4) as usize,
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
fn draws_in_flight_keep_their_frame<G: Backend>(gl: &Gl<G>) {
    let native = gl.glow();
    const DRAWS: usize = 64;
    let (program, context) = (gl.program(PAIR, &["a"; 3 * DRAWS]), &**gl);
    unsafe {
        let target = native.create_renderbuffer().ok();
        native.bind_renderbuffer(glow::RENDERBUFFER, target);
        native.renderbuffer_storage(glow::RENDERBUFFER, glow::R32UI, 3 * DRAWS as i32, 1);
        native.bind_framebuffer(glow::FRAMEBUFFER, native.create_framebuffer().ok());
        native.framebuffer_renderbuffer(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::RENDERBUFFER,
            target,
        );
        native.bind_vertex_array(native.create_vertex_array().ok());
        native.use_program(Some(G::glow_program(program)));

        let mut stream =
            UniformStream::new(context, Pair::bind_layout(context, program).unwrap()).unwrap();
        let values: Vec<Pair> = (0..3 * DRAWS).map(|pixel| pair(pixel as f32)).collect();
        for frame in values.chunks(DRAWS) {
            stream.upload(context, frame).unwrap();
            for (index, value) in frame.iter().enumerate() {
                stream.bind(context, 0, index).unwrap();
                native.viewport(value.a as i32, 0, 1, 1);
                native.draw_arrays(glow::TRIANGLES, 0, 3);
            }
        }
        let mut pixels = [0; 3 * DRAWS * 16];
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        native.read_pixels(0, 0, 3 * DRAWS as i32, 1, glow::RGBA_INTEGER, glow::UNSIGNED_INT, into);
        for (pixel, value) in pixels.chunks(16).zip(values) {
            assert_eq!(pixel[..4], value.a.to_ne_bytes());
        }
    }
}

/// A software driver never stalls, so this looks at the calls. Storage is fresh if the upload
/// starts with `glBufferData`, or with a mapping that discards the buffer.
fn each_frame_gets_fresh_storage<G: Backend>(gl: &Gl<G>) {
    let (context, layout) = (&spy::context(gl, &[]), Layout::<Pair>::std140());
    unsafe {
        let mut stream = UniformStream::new(context, layout.clone()).unwrap();
        let mut arena = UniformArena::new(context).unwrap();
        for (len, grows) in [(10, true), (10, false), (3, false), (11, true), (12, false)] {
            let values = vec![pair(1.0); len];
            arena.clear();
            values.iter().for_each(|value| _ = arena.push(&layout, value).unwrap());
            let uploads = [
                spy::calls(|| stream.upload(context, &values).unwrap()),
                spy::calls(|| arena.upload(context).unwrap()),
            ];
            for calls in uploads {
                match grows {
                    true => assert_eq!(calls[..2], ["glBufferData", "glGetBufferParameteriv"]),
                    false => assert_eq!(calls, [spy::DISCARDING_MAP], "{len} values"),
                }
            }
        }
    }
}

fn a_failed_call_keeps_the_last_frame<G: Backend>(gl: &Gl<G>) {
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

fn an_arena_holds_blocks_of_two_types<G: Backend>(gl: &Gl<G>) {
    #[derive(UniformBlock)]
    struct Tint {
        #[ubo(max = 20)]
        shades: Vec<f32>,
    }
    let program = gl
        .program(&format!("{PAIR} uniform Tint {{ float shades[20]; }};"), &["b[1]", "shades[1]"]);
    let context = &spy::context(gl, &[(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT, 256)]);
    unsafe {
        let (pairs, tints) = (
            Pair::bind_layout(context, program).unwrap(),
            Tint::bind_layout(context, program).unwrap(),
        );
        pairs.attach(context, program, 1).unwrap();
        tints.attach(context, program, 2).unwrap();
        let [mut arena, mut other] = [(); 2].map(|()| UniformArena::new(context).unwrap());
        let mut stale = other.push(&pairs, &pair(0.0)).unwrap();
        for len in [200, 3, 200] {
            arena.clear();
            let push = |x: usize| {
                (
                    arena.push(&pairs, &pair(x as f32)).unwrap(),
                    arena.push(&tints, &Tint { shades: vec![x as f32; 2] }).unwrap(),
                )
            };
            let slots: Vec<_> = (len..2 * len).map(push).collect();
            assert_error(
                arena.push(&tints, &Tint { shades: vec![0.0; 21] }),
                ErrorKind::OutOfRange,
                &["`shades`"],
            );
            assert_error(
                arena.bind(context, 1, slots[0].0),
                ErrorKind::OutOfRange,
                &["not uploaded"],
            );
            arena.upload(context).unwrap();
            assert_error(arena.bind(context, 1, stale), ErrorKind::OutOfRange, &["before `clear`"]);
            for index in [0, len - 1] {
                arena.bind(context, 1, slots[index].0).unwrap();
                arena.bind(context, 2, slots[index].1).unwrap();
                assert_eq!(
                    gl.glow().get_parameter_indexed_i32(glow::UNIFORM_BUFFER_START, 2) % 256,
                    0
                );
                assert_eq!(gl.floats(program, 2), [(len + index + 2) as f32, (len + index) as f32]);
            }
            stale = slots[0].0;
        }
        assert_error(arena.bind(context, 9999, stale), ErrorKind::LimitExceeded, &[]);
        let raw = G::glow_buffer(arena.raw(context));
        arena.destroy(context);
        assert!(!gl.glow().is_buffer(raw));
    }
}
