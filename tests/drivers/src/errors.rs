//! What a driver makes go wrong is a clear `Error`, and changes nothing.

use glow::HasContext;
use ubo_core::{
    BlockInfo, ErrorKind, Layout, StorageBlock, StorageBuffer, UniformBlock, UniformBuffer,
    UniformStream, field,
};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Backend, Gl, Suite, Tool, assert_error, on_every_driver};
use crate::storage::Compute;
use crate::{glslang, spy};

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
        a_block_of_the_other_kind_or_loose_uniforms,
    );
    suite.on_driver(
        Tool::Spirv,
        "errors::a_program_from_spirv",
        a_program_from_spirv::<glow::Context>,
    );
    suite.on_driver(
        Tool::Spirv,
        "errors::a_program_from_spirv",
        a_program_from_spirv::<ubo_core::RawGl>,
    );
}

fn an_unlinked_or_deleted_program<G: Backend>(gl: &Gl<G>) {
    let native = gl.glow();
    let (deleted, gl) = (gl.program(PAIR, &VALUES), &**gl);
    unsafe {
        let unlinked = G::program(native.create_program().unwrap());
        native.delete_program(G::glow_program(deleted));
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

fn a_missing_block_lists_the_others<G: Backend>(gl: &Gl<G>) {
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

fn a_binding_point_past_the_limit<G: Backend>(gl: &Gl<G>) {
    let native = gl.glow();
    let (program, gl) = (gl.program(PAIR, &VALUES), &**gl);
    unsafe {
        let limit = native.get_parameter_i32(glow::MAX_UNIFORM_BUFFER_BINDINGS) as u32;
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

fn a_block_past_the_limit<G: Backend>(gl: &Gl<G>) {
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "std430")]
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

fn an_index_out_of_range<G: Backend>(gl: &Gl<G>) {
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

fn attach_refuses_another_layout<G: Backend>(gl: &Gl<G>) {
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

fn check_std140_refuses_shared_where_it_differs<G: Backend>(gl: &Gl<G>) {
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

fn a_vector_that_should_be_an_array<G: Backend>(gl: &Gl<G>) {
    #[derive(UniformBlock)]
    struct Weights {
        x: [f32; 4],
    }
    let program = gl.program("layout(std140) uniform Weights { float x[4]; };", &["x[3]"]);
    let outcome = unsafe { Weights::bind_layout(&**gl, program) };
    assert_error(outcome, ErrorKind::Mismatch, &["`vec4`", "`float[4]`", "#[ubo(array)]"]);
}

fn a_block_of_the_other_kind_or_loose_uniforms<G: Backend>(gl: &Gl<G>) {
    let block = PAIR.replace("uniform", "layout(std430, binding = 1) buffer");
    let storage = G::program(
        Compute::new(gl, &gl.header, &block, "void main() { seen[0] = uint(a); }").program,
    );
    let loose = gl.program("uniform float a; uniform Other { float x; };", &["a", "x"]);
    let in_struct =
        gl.program("struct Pair { float a; float b[2]; }; uniform Pair pair;", &["pair.a"]);
    let cases: [(_, &[&str]); 3] = [
        (storage, &["`buffer` block", "derive `StorageBlock`"]),
        (loose, &["`a` as loose uniforms", "`uniform Pair { ... };`"]),
        (in_struct, &["`pair.a`", "loose uniforms"]),
    ];
    for (program, parts) in cases {
        assert_error(unsafe { Pair::bind_layout(&**gl, program) }, ErrorKind::BlockNotFound, parts);
    }
}

fn a_program_from_spirv<G: Backend>(gl: &Gl<G>) {
    let source = format!(
        "#version 450\nlayout(local_size_x = 1) in; layout(std140, binding = 2) {PAIR}
        layout(std430, binding = 0) buffer Seen {{ uint seen[]; }}; \
        void main() {{ seen[0] = uint(b[1]); }}"
    );
    let (binary, native) = (glslang::to_spirv(&source), gl.glow());
    type Binary = extern "system" fn(i32, &u32, u32, *const u8, i32);
    type Specialize = extern "system" fn(u32, *const std::ffi::c_char, u32, *const u32, *const u32);
    unsafe {
        let functions =
            ["glShaderBinary", "glSpecializeShaderARB"].map(|name| gl.context.function(name));
        let (load, specialize): (Binary, Specialize) = std::mem::transmute(functions);
        let (shader, program) =
            (native.create_shader(glow::COMPUTE_SHADER).unwrap(), native.create_program().unwrap());
        load(
            1,
            &shader.0.get(),
            glow::SHADER_BINARY_FORMAT_SPIR_V,
            binary.as_ptr(),
            binary.len() as i32,
        );
        specialize(shader.0.get(), c"main".as_ptr(), 0, std::ptr::null(), std::ptr::null());
        native.attach_shader(program, shader);
        native.link_program(program);
        let outcome = Pair::bind_layout(&**gl, G::program(program));
        assert_error(outcome, ErrorKind::Unsupported, &["SPIR-V", "`Layout::fixed()`", "`bind`"]);

        // The cure works.
        UniformBuffer::new(&**gl, Layout::fixed(), &pair(1.0)).unwrap().bind(&**gl, 2).unwrap();
        assert_eq!(Compute { program }.run(gl, 1), [3]);
    }
}
