//! Vulkan's layouts, as glslang decorates them and as a device reads them. Each module is valid and
//! stays within the buffers that it is given, which is all that the `unsafe` blocks need.

mod compilers;
mod features;
mod shapes;

use std::process::Command;
use std::{env, fs};

use devices::{Buffer, Dispatch, Vulkan};
use ubo_core::{Block, Layout};

use crate::harness::Suite;

pub fn add(suite: &mut Suite) {
    compilers::add(suite);
    features::add(suite);
    shapes::add(suite);
}

fn module(name: &str) -> Vec<u8> {
    fs::read(format!("{}/../shaders/spirv/{name}.spv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn compile(source: &str) -> Vec<u8> {
    let file = format!(
        "{}/{}.comp",
        env!("CARGO_TARGET_TMPDIR"),
        env::var("UBO_TEST").unwrap().replace(':', "")
    );
    fs::write(&file, source).unwrap();
    let output = Command::new("glslangValidator")
        .args([
            "--auto-map-bindings",
            "--target-env",
            "vulkan1.2",
            &file,
            "-o",
            &format!("{file}.spv"),
        ])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}{source}", String::from_utf8_lossy(&output.stdout));
    fs::read(file + ".spv").unwrap()
}

/// Runs a module whose last binding takes `count` words, and gives those.
fn run(device: &Vulkan, dispatch: Dispatch, count: usize) -> Vec<u32> {
    let seen = device.buffer(&vec![0; 4 * count]).unwrap();
    unsafe {
        device.run(&Dispatch { storage: &[dispatch.storage, &[&seen]].concat(), ..dispatch })
    }
    .unwrap();
    seen.words()
}

fn floats(device: &Vulkan, dispatch: Dispatch, count: usize) -> Vec<f32> {
    run(device, dispatch, count).into_iter().map(f32::from_bits).collect()
}

fn upload<T: Block>(device: &Vulkan, layout: &Layout<T>, value: &T, len: usize) -> Buffer {
    let mut bytes = vec![0; layout.size_for(len)];
    layout.write(value, &mut bytes).unwrap();
    device.buffer(&bytes).unwrap()
}
