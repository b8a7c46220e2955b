//! The tests whose oracle is a device, through wgpu or ash.

#[allow(dead_code, reason = "the GL tests use the rest")]
#[path = "../context.rs"]
mod context;
mod glam_values;
#[allow(dead_code, unused, reason = "the GL tests use the rest")]
#[path = "../harness.rs"]
mod harness;
mod mapped;
mod padded;
#[allow(dead_code, reason = "the GL tests use the rest")]
#[path = "../padded_cases.rs"]
mod padded_cases;
mod shapes;
#[allow(dead_code, reason = "the GL tests use the rest")]
#[path = "../values.rs"]
mod values;
mod vulkan;
mod webgpu;
mod webgpu_gl;
mod wgsl_text;

// The benchmarks share glam_values.rs, and have another name for this crate.
extern crate glam_034;

fn main() -> std::process::ExitCode {
    let mut suite = harness::Suite::default();
    mapped::add(&mut suite);
    padded::add(&mut suite);
    vulkan::add(&mut suite);
    webgpu::add(&mut suite);
    webgpu_gl::add(&mut suite);
    wgsl_text::add(&mut suite);
    suite.run(|| drop(devices::Vulkan::open().unwrap()))
}
