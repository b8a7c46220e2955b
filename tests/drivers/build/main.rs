//! Writes each shape as shader files and as Rust. Nothing here uses ubo.

mod devices;
mod glsl;
mod leaks;
mod padded;
mod rust;
mod shape;
mod wgsl;

use std::{env, fs};

use shape::Shape;

const FIXTURE: &str = "fixtures/block-shapes.json";

fn main() {
    println!("cargo::rerun-if-changed={FIXTURE}");
    let fixture: Vec<_> = serde_json::from_str(&fs::read_to_string(FIXTURE).unwrap()).unwrap();
    let random = (0..60).map(|seed| Shape::random(seed, seed >= 40));
    let random = random.chain((60..76).map(|seed| Shape::random_with_holders(seed, seed >= 68)));
    let (out, mut modules, mut visits) =
        (env::var("OUT_DIR").unwrap(), String::new(), String::new());
    // Seven shares no factor with the numbers by which a seed picks its features.
    let step = if cfg!(feature = "sweep") { 1 } else { 7 };
    let (mut for_wgpu, mut for_vulkan) = (String::new(), String::new());
    for shape in fixture.iter().map(Shape::from_json).chain(random).step_by(step) {
        // A real engine's block keeps its kind, and a random one is tried as both.
        if shape.storage || shape.id.starts_with("random") {
            for_wgpu += &devices::wgsl_row(&wgsl::nearest(&shape), &out);
        }
        if !shape.storage {
            for_wgpu += &devices::wgsl_row(&wgsl::nearest_uniform(&shape), &out);
        }
        for_vulkan += &devices::vulkan_row(&shape, &out);
        let shader = format!("{out}/{}.glsl", shape.id);
        fs::write(&shader, glsl::declarations(&shape)).unwrap();
        modules += &rust::module(&shape, &shader);
        visits += &format!(
            "visitor.{}::<{}::Block>();\n",
            if shape.storage { "storage" } else { "uniform" },
            shape.id
        );
    }
    let all = format!("{modules}pub fn visit_all(visitor: &mut impl ShapeVisitor) {{ {visits} }}");
    let seeds = if cfg!(feature = "sweep") { 24 } else { 12 };
    fs::write(format!("{out}/leaks.rs"), leaks::modules(seeds)).unwrap();
    fs::write(format!("{out}/padded.rs"), padded::cases(seeds * 3 / 2, &out)).unwrap();
    fs::write(format!("{out}/shapes.rs"), all).unwrap();
    let tables = format!(
        "pub static WGSL: &[WgslCase] = &[{for_wgpu}]; pub static VULKAN: \
         &[VulkanCase] = &[{for_vulkan}];"
    );
    fs::write(format!("{out}/device_shapes.rs"), tables).unwrap();
}
