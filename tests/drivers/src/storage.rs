//! `StorageBuffer`, with compute shaders.

use std::ffi::CString;

use glow::HasContext;
use ubo_core::{ErrorKind, StorageBlock, StorageBuffer, field};

use crate::harness::{Gl, Suite, on_every_driver};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        write_resizes_and_keeps_the_binding,
        set_refuses_what_is_past_the_vec,
        an_empty_vec_works
    );
}

/// A compute shader that reports words in `uint seen[]`.
pub struct Compute {
    pub program: glow::Program,
}

impl Compute {
    pub fn new(gl: &Gl, header: &str, declarations: &str, main: &str) -> Compute {
        let seen = "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Seen { uint seen[]; };";
        let source = format!("{header}{declarations}\n{seen}\n{main}");
        let program = unsafe { headless::link(gl, &[(glow::COMPUTE_SHADER, &source)]) };
        Compute { program: program.unwrap_or_else(|log| panic!("{log}\n{source}")) }
    }

    pub fn run(&self, gl: &Gl, count: usize) -> Vec<u32> {
        const TARGET: u32 = glow::SHADER_STORAGE_BUFFER;
        unsafe {
            gl.bind_buffer_base(TARGET, 0, Some(gl.create_buffer().unwrap()));
            gl.buffer_data_u8_slice(TARGET, &vec![0; 4 * count], glow::DYNAMIC_READ);
            gl.use_program(Some(self.program));
            gl.dispatch_compute(1, 1, 1);
            gl.memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT);
            let mapping = gl.map_buffer_range(TARGET, 0, 4 * count as i32, glow::MAP_READ_BIT);
            let words = std::slice::from_raw_parts(mapping.cast(), count).to_vec();
            gl.unmap_buffer(TARGET);
            words
        }
    }
}

/// The offset of a buffer variable. glow cannot ask for it.
pub fn driver_offset(gl: &Gl, program: glow::Program, name: &str) -> usize {
    type Index = extern "system" fn(u32, u32, *const std::ffi::c_char) -> u32;
    type Property = extern "system" fn(u32, u32, u32, i32, &u32, i32, *mut i32, &mut i32);
    // SAFETY: these are the functions' signatures.
    let (index, property): (Index, Property) = unsafe {
        std::mem::transmute(
            ["glGetProgramResourceIndex", "glGetProgramResourceiv"]
                .map(|name| gl.context.function(name)),
        )
    };
    let (program, name, mut offset) = (program.0.get(), CString::new(name).unwrap(), -1);
    let variable = index(program, glow::BUFFER_VARIABLE, name.as_ptr());
    property(
        program,
        glow::BUFFER_VARIABLE,
        variable,
        1,
        &glow::OFFSET,
        1,
        std::ptr::null_mut(),
        &mut offset,
    );
    offset.try_into().unwrap_or_else(|_| panic!("the driver has no {name:?}"))
}

#[derive(Clone, Debug, PartialEq, StorageBlock)]
struct Numbers {
    total: u32,
    values: Vec<u32>,
}

fn write_resizes_and_keeps_the_binding(gl: &Gl) {
    let compute = Compute::new(
        gl,
        &gl.header,
        "layout(std430, binding = 1) buffer Numbers { uint total; uint values[]; };",
        "void main() { seen[0] = uint(values.length()); for (int i = 0; i < values.length(); i++) total += values[i]; }",
    );
    unsafe {
        let mut buffer = StorageBuffer::new(&**gl, &Numbers { total: 0, values: vec![1] }).unwrap();
        buffer.bind(&**gl, 1).unwrap();
        for len in [5, 1000, 2, 2] {
            let values: Vec<u32> = (1..=len).collect();
            buffer.write(&**gl, &Numbers { total: 0, values: values.clone() }).unwrap();
            assert_eq!(compute.run(gl, 1), [len]);
            assert_eq!(buffer.read(&**gl).unwrap(), Numbers { total: len * (len + 1) / 2, values });
        }
        let raw = buffer.raw(&**gl);
        buffer.destroy(&**gl);
        assert!(!gl.is_buffer(raw));
    }
}

fn set_refuses_what_is_past_the_vec(gl: &Gl) {
    let (gl, value) = (&**gl, Numbers { total: 9, values: vec![1, 2] });
    unsafe {
        let mut buffer = StorageBuffer::new(gl, &value).unwrap();
        let errors = [
            buffer.set(gl, field!(Numbers, values[2]), &7),
            buffer.set(gl, field!(Numbers, values[usize::MAX]), &7),
            buffer.set(gl, field!(Numbers, values), &vec![7; 3]),
        ];
        assert_eq!(errors.map(|error| error.unwrap_err().kind()), [ErrorKind::OutOfRange; 3]);
        assert_eq!(buffer.bind(gl, u32::MAX).unwrap_err().kind(), ErrorKind::LimitExceeded);
        assert_eq!(buffer.read(gl).unwrap(), value);

        buffer.set(gl, field!(Numbers, values), &vec![7, 8]).unwrap();
        assert_eq!(buffer.read(gl).unwrap(), Numbers { total: 9, values: vec![7, 8] });
    }
}

fn an_empty_vec_works(gl: &Gl) {
    #[derive(Debug, PartialEq, StorageBlock)]
    struct Only {
        values: Vec<[f32; 3]>,
    }
    unsafe {
        let mut buffer = StorageBuffer::new(&**gl, &Only { values: vec![] }).unwrap();
        buffer.bind(&**gl, 1).unwrap();
        for values in [vec![], vec![[1.0; 3]], vec![]] {
            let value = Only { values };
            buffer.write(&**gl, &value).unwrap();
            assert_eq!(buffer.read(&**gl).unwrap(), value);
        }
    }
}
