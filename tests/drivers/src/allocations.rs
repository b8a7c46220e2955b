//! No write allocates, after the first frame.

use std::alloc::{GlobalAlloc, Layout as Allocation, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use ubo_core::{
    BlockInfo, Layout, StorageBlock, StorageBuffer, UniformArena, UniformBlock, UniformBuffer,
    UniformStream, field,
};

use crate::buffers::{Pair, pair};
use crate::harness::{Backend, Gl, Suite, on_every_driver};

/// Counts Rust's allocations. The driver's own go to `malloc`, past this.
struct Counting;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, allocation: Allocation) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        unsafe { System.alloc(allocation) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, allocation: Allocation) {
        unsafe { System.dealloc(memory, allocation) }
    }
}

pub fn add(suite: &mut Suite) {
    on_every_driver!(suite, no_write_allocates_after_the_first_frame);
}

fn no_write_allocates_after_the_first_frame<G: Backend>(gl: &Gl<G>) {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Many {
        pairs: Vec<Pair>,
    }
    let mut members = Layout::<Pair>::std140().members().to_vec();
    members[0].offset = 20;
    let woven =
        Layout::from_info(&BlockInfo { members, data_size: 48, ..BlockInfo::default() }).unwrap();
    let (gl, value, many, mut bytes) =
        (&**gl, pair(1.0), Many { pairs: vec![pair(1.0); 9] }, [0; 256]);
    for layout in [Layout::std140(), woven] {
        unsafe {
            let mut buffer = UniformBuffer::new(gl, layout.clone(), &value).unwrap();
            let mut stream = UniformStream::new(gl, layout.clone()).unwrap();
            let mut storage = StorageBuffer::new(gl, &many).unwrap();
            let mut arena = UniformArena::new(gl).unwrap();
            let mut frame = || {
                let before = ALLOCATIONS.load(Ordering::Relaxed);
                value.write_std140(&mut bytes).unwrap();
                value.write_std140(&mut bytes[..1]).unwrap_err();
                many.write_std430(&mut bytes).unwrap();
                layout.write(&value, &mut bytes).unwrap();
                layout.write_field(field!(Pair, b[1]), &2.0, &mut bytes).unwrap();
                buffer.write(gl, &value).unwrap();
                buffer.write_mapped(gl, &value).unwrap();
                buffer.set(gl, field!(Pair, b), &value.b).unwrap();
                buffer.bind(gl, 1).unwrap();
                stream.upload(gl, &many.pairs).unwrap();
                stream.bind(gl, 1, 8).unwrap();
                storage.set(gl, field!(Many, pairs[3]), &value).unwrap();
                storage.write(gl, &many).unwrap();
                storage.set(gl, field!(Many, pairs[2..5]), &many.pairs[..3]).unwrap();
                arena.clear();
                let slot = arena.push(&layout, &value).unwrap();
                arena.upload(gl).unwrap();
                arena.bind(gl, 1, slot).unwrap();
                ALLOCATIONS.load(Ordering::Relaxed) - before
            };
            assert!(frame() > 0, "the stream's first frame is counted");
            assert_eq!(frame(), 0);
        }
    }
}
