//! What a driver makes go wrong is a clear `Error`, and changes nothing.

use glow::HasContext;
use ubo_core::{
    BlockInfo, Error, ErrorKind, Layout, StorageBlock, StorageBuffer, UniformBlock, UniformBuffer,
    UniformStream, field,
};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Gl, Suite, on_every_driver};
use crate::spy;

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        an_unlinked_or_deleted_program,
        a_missing_block_lists_the_others,
        a_binding_point_past_the_limit,
        a_block_past_the_limit,
        an_index_out_of_range,
        attach_refuses_another_layout,
        check_std140_refuses_shared_where_it_differs,
        a_vector_that_should_be_an_array,
    );
}

#[track_caller]
fn assert_error<T>(outcome: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let error = outcome.map(drop).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}

fn an_unlinked_or_deleted_program(gl: &Gl) {
    let (deleted, gl) = (gl.program(PAIR, &VALUES), &**gl);
    unsafe {
        let unlinked = gl.create_program().unwrap();
        gl.delete_program(deleted);
        for (program, cause) in [(unlinked, "not linked"), (deleted, "deleted")] {
            assert_error(Pair::bind_layout(gl, program), ErrorKind::InvalidProgram, &[cause]);
            assert_error(Pair::check_std140(gl, program), ErrorKind::InvalidProgram, &[cause]);
            assert_error(BlockInfo::query(gl, program), ErrorKind::InvalidProgram, &[cause]);
            assert_error(
                Layout::<Pair>::std140().attach(gl, program, 0),
                ErrorKind::InvalidProgram,
                &[cause],
            );
        }
    }
}

fn a_missing_block_lists_the_others(gl: &Gl) {
    let (others, none) = (
        gl.program("uniform Pairs { float a; }; uniform Fog { float d; };", &["a", "d"]),
        gl.program("", &["1"]),
    );
    unsafe {
        assert_error(
            Pair::bind_layout(&**gl, others),
            ErrorKind::BlockNotFound,
            &["`Pair`", "`Fog`", "name = \"Pairs\""],
        );
        assert_error(Pair::bind_layout(&**gl, none), ErrorKind::BlockNotFound, &["it has none"]);
        assert_error(
            Pair::bind_layout_named(&**gl, others, "a\0b"),
            ErrorKind::BlockNotFound,
            &["a\\0b"],
        );
    }
}

fn a_binding_point_past_the_limit(gl: &Gl) {
    let (program, gl) = (gl.program(PAIR, &VALUES), &**gl);
    unsafe {
        let limit = gl.get_parameter_i32(glow::MAX_UNIFORM_BUFFER_BINDINGS) as u32;
        let buffer =
            UniformBuffer::new(gl, Pair::bind_layout(gl, program).unwrap(), &pair(1.0)).unwrap();
        buffer.attach(gl, program, limit - 1).unwrap();
        buffer.bind(gl, limit - 1).unwrap();
        let cure = format!("0 to {}", limit - 1);
        assert_error(buffer.attach(gl, program, limit), ErrorKind::LimitExceeded, &[&cure]);
        assert_error(buffer.bind(gl, limit), ErrorKind::LimitExceeded, &[&cure]);
        assert_eq!(Pair::bind_layout(gl, program).unwrap().binding(), Some(limit - 1));
    }
}

fn a_block_past_the_limit(gl: &Gl) {
    #[derive(Debug, PartialEq, StorageBlock)]
    struct Many {
        values: Vec<u32>,
    }
    let gl = &spy::context(
        gl,
        &[(glow::MAX_UNIFORM_BLOCK_SIZE, 32), (glow::MAX_SHADER_STORAGE_BLOCK_SIZE, 32)],
    );
    unsafe {
        let uploads = spy::calls(|| {
            assert_error(
                UniformBuffer::new(gl, Layout::std140(), &pair(1.0)),
                ErrorKind::LimitExceeded,
                &["48 bytes", "32"],
            );
            assert_error(
                UniformStream::new(gl, Layout::<Pair>::std140()),
                ErrorKind::LimitExceeded,
                &["`Pair`"],
            );
        });
        assert!(!uploads.contains(&"glBufferData"));
        let mut buffer = StorageBuffer::new(gl, &Many { values: vec![1; 8] }).unwrap();
        assert_error(
            buffer.write(gl, &Many { values: vec![2; 9] }),
            ErrorKind::LimitExceeded,
            &["36 bytes"],
        );
        assert_eq!(buffer.read(gl).unwrap().values, [1; 8]);
    }
}

fn an_index_out_of_range(gl: &Gl) {
    unsafe {
        let mut buffer = UniformBuffer::new(&**gl, Layout::std140(), &pair(1.0)).unwrap();
        assert_error(
            buffer.set(&**gl, field!(Pair, b[2]), &0.0),
            ErrorKind::OutOfRange,
            &["index 2", "`b`"],
        );
        assert_eq!(buffer.read(&**gl).unwrap(), pair(1.0));
    }
}

fn attach_refuses_another_layout(gl: &Gl) {
    let swapped = gl.program("layout(std140) uniform Pair { float b[2]; float a; };", &VALUES);
    unsafe {
        let outcome = Layout::<Pair>::std140().attach(&**gl, swapped, 7);
        assert_error(
            outcome,
            ErrorKind::Mismatch,
            &["field `a` is at offset 0, but member `a` is at offset 32", "field `b"],
        );
        assert_eq!(Pair::bind_layout(&**gl, swapped).unwrap().binding(), Some(0));
    }
}

fn check_std140_refuses_shared_where_it_differs(gl: &Gl) {
    let program = gl.program(PAIR, &VALUES);
    unsafe {
        let (outcome, block) =
            (Pair::check_std140(&**gl, program), &BlockInfo::query(&**gl, program).unwrap()[0]);
        let is_std140 =
            block.members.iter().any(|member| (member.offset, member.array_stride) == (16, 16));
        assert!(!(is_std140 && gl.is("llvmpipe")));
        match is_std140 {
            true => outcome.unwrap(),
            false => assert_error(
                outcome,
                ErrorKind::Mismatch,
                &["offset 16", "layout(std140)", "bind_layout"],
            ),
        }
    }
}

fn a_vector_that_should_be_an_array(gl: &Gl) {
    #[derive(UniformBlock)]
    struct Weights {
        x: [f32; 4],
    }
    let program = gl.program("layout(std140) uniform Weights { float x[4]; };", &["x[3]"]);
    let outcome = unsafe { Weights::bind_layout(&**gl, program) };
    assert_error(outcome, ErrorKind::Mismatch, &["`vec4`", "`float[4]`", "#[ubo(array)]"]);
}
