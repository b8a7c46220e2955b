//! An allocator that counts what each thread asks for, and can refuse large requests.

use std::alloc::{GlobalAlloc, System};
use std::cell::Cell;

thread_local! {
    /// The bytes that this thread has asked for, and the most that it gets at once.
    static ASKED: Cell<usize> = const { Cell::new(0) };
    pub static MOST: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: the system's allocator does the work, and null is how an allocator refuses.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, allocation: std::alloc::Layout) -> *mut u8 {
        ASKED.set(ASKED.get() + allocation.size());
        if allocation.size() > MOST.get() {
            std::ptr::null_mut()
        } else {
            unsafe { System.alloc(allocation) }
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, allocation: std::alloc::Layout) {
        unsafe { System.dealloc(memory, allocation) }
    }
}

/// The bytes that `work` asks for.
pub fn allocated(work: impl FnOnce()) -> usize {
    let before = ASKED.get();
    work();
    ASKED.get() - before
}
