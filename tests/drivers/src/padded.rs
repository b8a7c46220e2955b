//! `MatchesShader` against a GL driver that reads each struct's raw bytes.

use glow::HasContext;
use headless::Api;
use ubo_core::{BlockKind, RawGl, Schema, ShaderBlocks};

use crate::glslang;
use crate::harness::{Gl, Suite, Tool};
use crate::padded_cases::{CASES, Case, Harmful};
use crate::storage::Compute;

pub fn add(suite: &mut Suite) {
    let name = "padded::each_slip_that_a_shader_would_feel_is_refused";
    suite
        .on_driver(Tool::Spirv, name, |gl| each_slip_that_a_shader_would_feel_is_refused(gl, true));
    let gpu = Tool::Driver("gpu", Api::Desktop);
    suite.on_driver(gpu, name, |gl| each_slip_that_a_shader_would_feel_is_refused(gl, false));
}

/// A program that copies out each scalar of a case's block.
pub struct Reader<'a> {
    gl: &'a Gl<RawGl>,
    compute: Compute,
    count: usize,
    /// The driver's table.
    pub schema: Schema,
}

impl<'a> Reader<'a> {
    /// `glsl` declares the block of `case`, in any layout.
    pub fn new(gl: &'a Gl<RawGl>, case: &Case, glsl: &str) -> Reader<'a> {
        let copies = case.leaves.iter().enumerate().map(|(index, (path, is_float))| {
            let cast = if *is_float { "floatBitsToUint" } else { "uint" };
            format!("seen[{index}] = {cast}({path});\n")
        });
        let main = format!("void main() {{ {} }}", copies.collect::<String>());
        let compute = Compute::new(gl, "#version 430\n", glsl, &main);
        let blocks = unsafe { ShaderBlocks::query(&**gl, compute.program.0.get()) };
        Reader { gl, compute, count: case.leaves.len(), schema: blocks.unwrap().get("B").unwrap() }
    }

    pub fn read(&self, bytes: &[u8]) -> Vec<u32> {
        let (gl, is_uniform) = (self.gl.glow(), self.schema.kind() == BlockKind::Uniform);
        let target = if is_uniform { glow::UNIFORM_BUFFER } else { glow::SHADER_STORAGE_BUFFER };
        unsafe {
            gl.bind_buffer_base(target, 1, Some(gl.create_buffer().unwrap()));
            gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        }
        self.compute.run(self.gl, self.count)
    }
}

fn each_slip_that_a_shader_would_feel_is_refused(gl: &Gl<RawGl>, with_modules: bool) {
    let mut harmful = Harmful::default();
    for case in CASES {
        let reader = Reader::new(gl, case, case.glsl);
        let text = ShaderBlocks::from_glsl(case.glsl).unwrap().get("B").unwrap();
        let mut schemas = vec![text, reader.schema.clone()];
        if with_modules {
            let source = format!("#version 450\n{}\nvoid main() {{}}", case.glsl);
            let nameless = ShaderBlocks::from_spirv(&glslang::to_spirv(&source)).unwrap();
            (case.variants[0].check)(&nameless.at(0, 1).unwrap()).unwrap();
            let named = ShaderBlocks::from_spirv(&glslang::to_spirv_with(&[], &source)).unwrap();
            schemas.push(named.get("B").unwrap());
        }
        harmful.verify(case, &schemas, |bytes| reader.read(bytes));
    }
    harmful.assert_every_kind();
}
