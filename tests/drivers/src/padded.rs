//! `MatchesShader` against a GL driver that reads each struct's raw bytes.

use glow::HasContext;
use ubo_core::{BlockKind, RawGl, ShaderBlocks};

use crate::glslang;
use crate::harness::{Gl, Suite, Tool};
use crate::padded_cases::{CASES, Harmful};
use crate::storage::Compute;

pub fn add(suite: &mut Suite) {
    let name = "padded::each_slip_that_a_shader_would_feel_is_refused";
    suite.on_driver(Tool::Spirv, name, each_slip_that_a_shader_would_feel_is_refused);
}

fn each_slip_that_a_shader_would_feel_is_refused(gl: &Gl<RawGl>) {
    let mut harmful = Harmful::default();
    for case in CASES {
        let copies = case.leaves.iter().enumerate().map(|(index, (path, is_float))| {
            format!(
                "seen[{index}] = {}({path});\n",
                if *is_float { "floatBitsToUint" } else { "uint" }
            )
        });
        let main = format!("void main() {{ {} }}", copies.collect::<String>());
        let compute = Compute::new(gl, "#version 430\n", case.glsl, &main);
        let source = format!("#version 450\n{}\nvoid main() {{}}", case.glsl);
        let nameless = ShaderBlocks::from_spirv(&glslang::to_spirv(&source)).unwrap();
        (case.variants[0].check)(&nameless.at(0, 1).unwrap()).unwrap();
        let module = glslang::to_spirv_with(&[], &source);
        let all = [ShaderBlocks::from_glsl(case.glsl), ShaderBlocks::from_spirv(&module), unsafe {
            ShaderBlocks::query(&**gl, compute.program.0.get())
        }];
        let schemas = all.map(|blocks| blocks.unwrap().get("B").unwrap());
        let is_uniform = schemas[0].kind() == BlockKind::Uniform;
        let target = if is_uniform { glow::UNIFORM_BUFFER } else { glow::SHADER_STORAGE_BUFFER };
        harmful.verify(case, &schemas, |bytes| unsafe {
            gl.glow().bind_buffer_base(target, 1, Some(gl.glow().create_buffer().unwrap()));
            gl.glow().buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            compute.run(gl, case.leaves.len())
        });
    }
    harmful.assert_every_kind();
}
