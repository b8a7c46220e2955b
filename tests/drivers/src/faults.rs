//! Drivers that run out of memory, lose a mapping, misreport a length, or lack a function.

use glow::HasContext;
use ubo_core::{
    ErrorKind, Layout, RawGl, StorageBlock, StorageBuffer, UniformArena, UniformBlock,
    UniformBuffer, UniformStream, field,
};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};
use crate::spy::{self, SPY};
use crate::storage::{COUNTED, Compute, Counted};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        a_storage_buffer_that_cannot_grow,
        a_frame_that_does_not_fit,
        every_allocation_is_checked,
        a_buffer_that_lost_its_bytes_starts_afresh,
        what_the_host_does_to_the_handle_is_reported,
        an_array_that_the_program_lacks_reads_as_empty
    );
    suite.on_drivers(
        "faults::names_are_read_whatever_length_is_reported",
        true,
        names_are_read_whatever_length_is_reported,
    );
    suite.on_drivers("faults::a_lost_mapping_is_an_error", true, a_lost_mapping_is_an_error);
    suite.on_drivers(
        "faults::what_the_context_lacks_is_never_called",
        true,
        what_the_context_lacks_is_never_called,
    );
}

fn a_storage_buffer_that_cannot_grow<G: Backend>(gl: &Gl<G>) {
    let compute =
        Compute::new(gl, &gl.header, COUNTED, "void main() { seen[0] = values[count - 1u]; }");
    let (context, counted) =
        (&spy::context(gl, &[]), |len| Counted { count: len, values: (1..=len).collect() });
    SPY.with_borrow_mut(|spy| spy.memory = Some(4000));
    unsafe {
        assert_error(
            StorageBuffer::new(context, &counted(1000)),
            ErrorKind::Driver,
            &["4004 bytes"],
        );
        let mut buffer = StorageBuffer::new(context, &counted(5)).unwrap();
        buffer.bind(context, 1).unwrap();
        assert_error(buffer.resize(context, 1000), ErrorKind::Driver, &["4004 bytes"]);
        assert_eq!((buffer.read(context).unwrap(), buffer.len()), (counted(5), 5));

        for _ in 0..2 {
            assert_error(buffer.write(context, &counted(1000)), ErrorKind::Driver, &["4004 bytes"]);
        }
        assert_error(
            buffer.set(context, field!(Counted, count), &0),
            ErrorKind::Driver,
            &["`write`"],
        );
        assert_error(buffer.read(context), ErrorKind::Driver, &["lost its contents"]);
        buffer.write(context, &counted(5)).unwrap();
        assert_eq!(compute.run(gl, 1), [5]);

        SPY.with_borrow_mut(|spy| spy.memory = None);
        buffer.write(context, &counted(1000)).unwrap();
        assert_eq!(compute.run(gl, 1), [1000]);
        let steady = spy::calls(|| buffer.write(context, &counted(1000)).unwrap());
        assert!(steady.iter().all(|&call| call == "glBufferSubData"), "{steady:?}");
    }
}

fn a_frame_that_does_not_fit<G: Backend>(gl: &Gl<G>) {
    let program = gl.program(&format!("layout(std140) {PAIR}"), &VALUES);
    let (context, layout) = (&spy::context(gl, &[]), Layout::<Pair>::fixed());
    unsafe {
        let (mut stream, mut arena) = (
            UniformStream::new(context, layout.clone()).unwrap(),
            UniformArena::new(context).unwrap(),
        );
        stream.upload(context, [pair(1.0)]).unwrap();
        let slots: Vec<_> = (0..1000).map(|_| arena.push(&layout, &pair(7.0)).unwrap()).collect();

        SPY.with_borrow_mut(|spy| spy.memory = Some(40_000));
        for _ in 0..2 {
            assert_error(
                stream.upload(context, [pair(4.0); 1000]),
                ErrorKind::Driver,
                &["allocate"],
            );
            assert_error(arena.upload(context), ErrorKind::Driver, &["allocate"]);
        }
        assert_error(stream.bind(context, 0, 0), ErrorKind::OutOfRange, &[]);
        assert_error(arena.bind(context, 0, slots[0]), ErrorKind::OutOfRange, &[]);

        SPY.with_borrow_mut(|spy| spy.memory = None);
        stream.upload(context, [pair(4.0); 1000]).unwrap();
        stream.bind(context, 0, 999).unwrap();
        assert_eq!(gl.floats(program, 3), [4.0, 5.0, 6.0]);
        arena.upload(context).unwrap();
        arena.bind(context, 0, slots[999]).unwrap();
        assert_eq!(gl.floats(program, 3), [7.0, 8.0, 9.0]);
        assert_eq!(
            spy::calls(|| stream.upload(context, [pair(4.0); 1000]).unwrap()),
            [spy::DISCARDING_MAP]
        );
    }
}

fn every_allocation_is_checked<G: Backend>(gl: &Gl<G>) {
    let program = gl.program(&format!("layout(std140) {PAIR}"), &VALUES);
    let context = &spy::context::<G>(gl, &[]);
    let counted = |len| Counted { count: 0, values: vec![1; len] };
    unsafe {
        let mut buffer = StorageBuffer::new(context, &counted(10)).unwrap();
        let mut stream = UniformStream::new(context, Layout::fixed()).unwrap();
        stream.upload(context, [pair(1.0); 3]).unwrap();
        SPY.with_borrow_mut(|spy| spy.memory = Some(0));
        assert_error(buffer.write(context, &counted(2)), ErrorKind::Driver, &["12 bytes"]);

        // A frame that fits the buffer needs fresh storage too.
        assert_error(stream.upload(context, [pair(1.0); 2]), ErrorKind::Driver, &["memory"]);
        assert_error(stream.bind(context, 0, 0), ErrorKind::OutOfRange, &[]);
        assert_error(stream.upload(context, [pair(1.0); 4]), ErrorKind::Driver, &["allocate"]);
        assert_eq!((buffer.len(), stream.len()), (0, 0));

        SPY.with_borrow_mut(|spy| spy.memory = None);
        let growing = spy::calls(|| {
            (1..200).for_each(|len| stream.upload(context, vec![pair(1.0); len]).unwrap());
        });
        assert!(growing.iter().filter(|&&call| call == "glBufferData").count() < 20);
        stream.bind(context, 0, 198).unwrap();
        assert_eq!(gl.floats(program, 1), [1.0]);
    }
}

fn a_buffer_that_lost_its_bytes_starts_afresh<G: Backend>(gl: &Gl<G>) {
    let context = &spy::context::<G>(gl, &[(glow::MAX_UNIFORM_BLOCK_SIZE, 100)]);
    let with = |offset| {
        Layout::<Pair>::from_source(&format!(
            "layout(std140) uniform Pair {{ layout(offset = {offset}) float a; float b[2]; }};"
        ))
        .unwrap()
    };
    unsafe {
        let mut buffer = UniformBuffer::new(context, with(0), &pair(1.0)).unwrap();
        SPY.with_borrow_mut(|spy| spy.memory = Some(50));
        assert_error(
            buffer.set_layout(context, with(16), &pair(2.0)),
            ErrorKind::Driver,
            &["64 bytes"],
        );
        buffer.write_mapped(context, &pair(3.0)).unwrap();
        assert_eq!(buffer.read(context).unwrap(), pair(3.0));

        SPY.with_borrow_mut(|spy| spy.memory = None);
        assert_error(
            UniformArena::new(context).unwrap().push(&with(64), &pair(1.0)),
            ErrorKind::LimitExceeded,
            &["limit of 100"],
        );
    }
}

fn what_the_host_does_to_the_handle_is_reported<G: Backend>(gl: &Gl<G>) {
    let value = Counted { count: 2, values: vec![7, 8] };
    let (context, host) = (&**gl, gl.glow());
    unsafe {
        let mut buffer = StorageBuffer::new(context, &value).unwrap();
        let handle = G::glow_buffer(buffer.raw(context));
        host.bind_buffer(glow::ARRAY_BUFFER, Some(handle));
        host.map_buffer_range(glow::ARRAY_BUFFER, 0, 4, glow::MAP_READ_BIT);
        assert_error(buffer.resize(context, 5), ErrorKind::Driver, &["is mapped"]);
        if cfg!(debug_assertions) {
            assert_error(buffer.write(context, &value), ErrorKind::Driver, &["is mapped"]);
            assert_error(
                buffer.set(context, field!(Counted, values[0]), &1),
                ErrorKind::Driver,
                &["is mapped"],
            );
        }
        host.unmap_buffer(glow::ARRAY_BUFFER);
        assert_eq!(buffer.read(context).unwrap(), value);

        if cfg!(debug_assertions) {
            host.buffer_data_size(glow::ARRAY_BUFFER, 64, glow::STATIC_DRAW);
            assert_error(buffer.write(context, &value), ErrorKind::Driver, &["resized"]);
            let mut stream = UniformStream::new(context, Layout::fixed()).unwrap();
            host.delete_buffer(handle);
            host.delete_buffer(G::glow_buffer(stream.raw(context)));
            assert_error(buffer.write(context, &value), ErrorKind::Driver, &["deleted"]);
            assert_error(buffer.bind(context, 0), ErrorKind::Driver, &["deleted"]);
            assert_error(stream.upload(context, [pair(1.0)]), ErrorKind::Driver, &["deleted"]);
        }
    }
}

fn an_array_that_the_program_lacks_reads_as_empty<G: Backend>(gl: &Gl<G>) {
    #[derive(StorageBlock)]
    #[ubo(allow_inactive)]
    struct Lacking {
        n: u32,
        v: Vec<u32>,
    }
    let layout = Layout::from_source("layout(std430) buffer Lacking { uint n; };").unwrap();
    unsafe {
        let mut buffer =
            StorageBuffer::with_layout(&**gl, layout, &Lacking { n: 1, v: vec![5; 3] }).unwrap();
        assert!(
            buffer.read(&**gl).unwrap().v.is_empty()
                && buffer.get(&**gl, field!(Lacking, v)).unwrap().is_empty()
        );
        assert!(buffer.get(&**gl, field!(Lacking, v[..])).unwrap().is_empty());
        assert_error(
            buffer.get(&**gl, field!(Lacking, v[..usize::MAX])),
            ErrorKind::OutOfRange,
            &[],
        );
        assert_error(buffer.resize(&**gl, usize::MAX), ErrorKind::LimitExceeded, &[]);
    }
}

fn names_are_read_whatever_length_is_reported(gl: &Gl<RawGl>) {
    let long = "n".repeat(300);
    let program =
        gl.program(&format!("uniform {long} {{ float {long}x; }};"), &[&format!("{long}x")]);
    for change in [|len| len - 1, |_| 0] {
        SPY.with_borrow_mut(|spy| spy.name_length = Some(change));
        let blocks =
            unsafe { ubo_core::BlockInfo::query(&spy::context(gl, &[]), program) }.unwrap();
        assert_eq!((&blocks[0].name, &blocks[0].members[0].name), (&long, &format!("{long}x")));
    }
    assert_error(unsafe { Pair::bind_layout(&**gl, 0) }, ErrorKind::InvalidProgram, &[]);
}

fn a_lost_mapping_is_an_error(gl: &Gl<RawGl>) {
    let context = &spy::context(gl, &[]);
    unsafe {
        let mut buffer = UniformBuffer::new(context, Layout::fixed(), &pair(1.0)).unwrap();
        SPY.with_borrow_mut(|spy| spy.loses_mappings = true);
        assert_error(
            buffer.write_mapped(context, &pair(2.0)),
            ErrorKind::Driver,
            &["`glUnmapBuffer`"],
        );
        assert_error(buffer.read(context), ErrorKind::Driver, &["`glUnmapBuffer`"]);
        SPY.with_borrow_mut(|spy| spy.loses_mappings = false);
        buffer.write_mapped(context, &pair(3.0)).unwrap();
        assert_eq!(buffer.read(context).unwrap(), pair(3.0));
    }
}

fn what_the_context_lacks_is_never_called(gl: &Gl<RawGl>) {
    let program =
        Compute::new(gl, &gl.header, COUNTED, "void main() { seen[0] = count; }").program.0.get();
    let without = |absent: &str| unsafe {
        RawGl::from_loader_function_cstr(|name| match name.to_str().unwrap() {
            name if name == absent => std::ptr::null(),
            name => spy::function(gl, name),
        })
    };
    let value = Counted { count: 0, values: vec![1] };
    unsafe {
        assert_error(without("glGetString"), ErrorKind::Unsupported, &["`glGetString`"]);
        assert_error(without("glBufferSubData"), ErrorKind::Unsupported, &["`glBufferSubData`"]);
        assert_error(
            StorageBuffer::new(&without("glMemoryBarrier").unwrap(), &value),
            ErrorKind::Unsupported,
            &["4.3"],
        );
        assert_error(
            Counted::bind_layout(&without("glGetProgramResourceiv").unwrap(), program),
            ErrorKind::Unsupported,
            &["from_source"],
        );
        let outcome = Layout::<Counted>::fixed().attach(
            &without("glShaderStorageBlockBinding").unwrap(),
            program,
            2,
        );
        assert_error(outcome, ErrorKind::Unsupported, &["binding = 2"]);

        // EGL gives an address for each name all the same.
        spy::context(gl, &[(glow::NUM_EXTENSIONS, 0)]);
        SPY.with_borrow_mut(|spy| spy.version = Some(c"OpenGL ES 3.0 Vendor 4.5"));
        assert_error(
            StorageBuffer::new(&without("").unwrap(), &value),
            ErrorKind::Unsupported,
            &["no storage blocks"],
        );
        SPY.with_borrow_mut(|spy| spy.version = Some(c"3.0.0 Vendor 4.5"));
        assert_error(without(""), ErrorKind::Unsupported, &["no uniform blocks", "3.1"]);
        SPY.with_borrow_mut(|spy| spy.version = Some(c""));
        assert_error(without(""), ErrorKind::Unsupported, &["no context is current"]);
    }
}
