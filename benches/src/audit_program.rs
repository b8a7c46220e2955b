//! The program that bin/audit.rs builds, with a project's structs after this text. It takes a job
//! and a folder, and prints the job's seconds and its peak of heap memory.

#![allow(dead_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: it leaves all allocation to `System`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(IN_USE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: `System` asks of `layout` what this method does.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: `memory` came from `System`, with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let (job, folder) = (&*arguments[1], &arguments[2]);
    let start = std::time::Instant::now();
    match job {
        "read" => {
            for file in std::fs::read_dir(folder).unwrap() {
                ubo_core::ShaderReader::new().read(file.unwrap().path()).unwrap();
            }
        }
        "pass" => assert!(ubo_core::Audit::new().read(folder).run().unwrap().proved() >= 500),
        _ => assert!(ubo_core::Audit::new().read(folder).run().is_err()),
    }
    println!("{} {}", start.elapsed().as_secs_f64(), PEAK.load(Relaxed));
}
