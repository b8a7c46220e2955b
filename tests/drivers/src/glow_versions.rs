//! Each version of glow, and a context behind each kind of pointer.

use std::rc::Rc;
use std::sync::Arc;

use ubo_core::{GlContext, UniformBlock, UniformBuffer};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Gl, Suite};

pub fn add(suite: &mut Suite) {
    suite.on_drivers(
        "glow_versions::all_versions_work_side_by_side",
        true,
        all_versions_work_side_by_side,
    );
}

fn all_versions_work_side_by_side(gl: &Gl) {
    fn check<G: GlContext>(
        gl: &Gl,
        context: &G,
        handle: G::Program,
        program: glow::Program,
        a: f32,
    ) -> G::Buffer {
        unsafe {
            let mut buffer = UniformBuffer::new(
                context,
                Pair::bind_layout(context, handle).unwrap(),
                &pair(0.0),
            )
            .unwrap();
            buffer.attach(context, handle, 2).unwrap();
            buffer.bind(context, 2).unwrap();
            buffer.write_mapped(context, &pair(a)).unwrap();
            assert_eq!(gl.floats(program, 3), [a, a + 1.0, a + 2.0]);
            assert_eq!(
                buffer.read(&**gl).unwrap(),
                pair(a),
                "another version reads the same buffer"
            );
            buffer.raw(context)
        }
    }
    let program = gl.program(PAIR, &VALUES);
    macro_rules! version {
        ($($glow:ident),+) => {$(
            let load = ||
                unsafe { $glow::Context::from_loader_function(|name| gl.context.function(name)) };
            let handle = $glow::NativeProgram(program.0);
            let raw: $glow::Buffer = check(gl, &load(), handle, program, 1.0);
            assert!(unsafe { $glow::HasContext::is_buffer(&load(), raw) });
            check(gl, &&load(), handle, program, 2.0);
            check(gl, &Box::new(load()), handle, program, 3.0);
            check(gl, &Rc::new(load()), handle, program, 4.0);
            check(gl, &&Arc::new(load()), handle, program, 5.0);
        )+};
    }
    #[cfg(feature = "sweep")]
    version!(glow_016, glow_017);
    version!(glow);
}
