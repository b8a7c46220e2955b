//! `MatchesShader` against a wgpu device that reads each struct's raw bytes.

use devices::Wgpu;
use ubo_core::ShaderBlocks;

use crate::harness::{Suite, Tool};
use crate::padded_cases::{CASES, Harmful};

pub fn add(suite: &mut Suite) {
    let name = "wgpu::each_slip_that_a_shader_would_feel_is_refused";
    suite.with(Tool::Vulkan(false), name, each_slip_that_a_shader_would_feel_is_refused);
}

fn each_slip_that_a_shader_would_feel_is_refused() {
    let (gpu, mut harmful) = (Wgpu::open().unwrap(), Harmful::default());
    for (case, wgsl) in CASES.iter().filter_map(|case| Some((case, case.wgsl?))) {
        let copies = case.leaves.iter().enumerate();
        let copies =
            copies.map(|(index, (path, _))| format!("seen[{index}] = bitcast<u32>({path});"));
        let source = format!(
            "{wgsl} @group(0) @binding(1) var<storage, read_write> seen: array<u32>;
            @compute @workgroup_size(1) fn main() {{ {} }}",
            copies.collect::<String>()
        );
        let schema = ShaderBlocks::from_wgsl(&source).unwrap().get("B").unwrap();
        harmful
            .verify(case, &[schema], |bytes| gpu.compute(&source, bytes, &[], case.leaves.len()));
    }
    harmful.assert_every_kind();
}
