//! The tests whose oracle is an outside tool: a GL driver, glslang or valgrind.
//!
//! In each test the context is current and owns every handle, which is all that the `unsafe` blocks
//! need.
//!
//! # More drivers
//!
//! The tests of fixed blocks have passed on these too, with
//! `cargo test --test drivers -p ubo-driver-tests -- FILTER`.
//!
//! - **ANGLE on SwiftShader**, from Debian's `chromium-common` 150: ES 3.1, and `shared` is std140.
//!   Link `libEGL.so.1` to its `libEGL.so`. Set `LD_LIBRARY_PATH` to that folder, and
//!   `ANGLE_DEFAULT_PLATFORM=swiftshader`. The filter is `::gpu::`.
//! - **llvmpipe of Mesa 26.2**, from conda-forge's `mesalib` in the prefix `M`: OpenGL 4.6, and
//!   `shared` is std430. Set `LD_LIBRARY_PATH=M/lib`, a `MESA_SHADER_CACHE_DIR` of its own, and
//!   `__EGL_VENDOR_LIBRARY_DIRS=M/share/glvnd/egl_vendor.d`. The filter is `::llvmpipe::Desktop`.
//! - **virgl**, with Debian's `virgl-server` 0.10: OpenGL 4.3 and ES 3.2, and `shared` is std140.
//!   With `LIBGL_ALWAYS_SOFTWARE=1`, start `virgl_test_server --use-egl-surfaceless`, and set
//!   `GALLIUM_DRIVER=virpipe` for the tests. The filter is `::gpu::`.

mod allocations;
mod audit;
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
mod manual;
mod math;
mod padded;
#[allow(dead_code, reason = "the tests in devices/ use the rest")]
mod padded_cases;
mod recorded;
mod sequences;
mod shapes;
mod spy;
mod storage;
mod stream;
mod valgrind;
mod values;

fn main() -> std::process::ExitCode {
    let mut suite = harness::Suite::default();
    leaks::add(&mut suite);
    if !cfg!(feature = "marker-only") {
        allocations::add(&mut suite);
        sequences::add(&mut suite);
        valgrind::add(&mut suite);
    }
    if !cfg!(feature = "few-shapes") {
        audit::add(&mut suite);
        bindings::add(&mut suite);
        buffers::add(&mut suite);
        dynamic::add(&mut suite);
        errors::add(&mut suite);
        faults::add(&mut suite);
        glow_versions::add(&mut suite);
        glslang::add(&mut suite);
        layouts::add(&mut suite);
        manual::add(&mut suite);
        math::add(&mut suite);
        padded::add(&mut suite);
        recorded::add(&mut suite);
        shapes::add(&mut suite);
        storage::add(&mut suite);
        stream::add(&mut suite);
    }
    suite.run(|| unreachable!("those tests are in devices/"))
}
