//! The tests whose oracle is an outside tool: a GL driver, glslang or valgrind.
//!
//! In each test the context is current and owns every handle, which is all that the `unsafe` blocks
//! need.

mod allocations;
mod bindings;
mod buffers;
mod context;
mod dynamic;
mod errors;
mod faults;
mod glow_versions;
mod glslang;
#[allow(dead_code, reason = "the tests in devices/ use the rest")]
mod harness;
mod layouts;
mod leaks;
mod math;
mod sequences;
mod shapes;
mod spy;
mod storage;
mod stream;
mod valgrind;
mod values;

fn main() -> std::process::ExitCode {
    let mut suite = harness::Suite::default();
    allocations::add(&mut suite);
    leaks::add(&mut suite);
    sequences::add(&mut suite);
    valgrind::add(&mut suite);
    if !cfg!(feature = "few-shapes") {
        bindings::add(&mut suite);
        buffers::add(&mut suite);
        dynamic::add(&mut suite);
        errors::add(&mut suite);
        faults::add(&mut suite);
        glow_versions::add(&mut suite);
        glslang::add(&mut suite);
        layouts::add(&mut suite);
        math::add(&mut suite);
        shapes::add(&mut suite);
        storage::add(&mut suite);
        stream::add(&mut suite);
    }
    suite.run(|| unreachable!("those tests are in devices/"))
}
