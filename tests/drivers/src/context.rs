//! The context that a test gets.

use std::ffi::c_void;

use headless::{Api, Headless};
use ubo_core::{GlContext, RawGl};

/// What ubo reaches GL through.
pub trait Backend: GlContext + 'static {
    const NAME: &str;
    fn load(loader: impl FnMut(&str) -> *const c_void) -> Self;
    fn program(program: glow::Program) -> Self::Program;
    fn glow_program(program: Self::Program) -> glow::Program;
    fn glow_buffer(buffer: Self::Buffer) -> glow::Buffer;
}

impl Backend for glow::Context {
    const NAME: &str = "glow";

    fn load(loader: impl FnMut(&str) -> *const c_void) -> Self {
        unsafe { Self::from_loader_function(loader) }
    }

    fn program(program: glow::Program) -> glow::Program {
        program
    }

    fn glow_program(program: glow::Program) -> glow::Program {
        program
    }

    fn glow_buffer(buffer: glow::Buffer) -> glow::Buffer {
        buffer
    }
}

impl Backend for RawGl {
    const NAME: &str = "raw";

    fn load(loader: impl FnMut(&str) -> *const c_void) -> Self {
        unsafe { Self::from_loader_function(loader) }.unwrap()
    }

    fn program(program: glow::Program) -> u32 {
        program.0.get()
    }

    fn glow_program(program: u32) -> glow::Program {
        glow::NativeProgram(program.try_into().unwrap())
    }

    fn glow_buffer(buffer: u32) -> glow::Buffer {
        glow::NativeBuffer(buffer.try_into().unwrap())
    }
}

/// A context, and what its shaders start with. It derefs to the back end that is being tested.
pub struct Gl<G = glow::Context> {
    pub context: Headless,
    backend: G,
    pub api: Api,
    pub header: String,
}

impl<G> std::ops::Deref for Gl<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.backend
    }
}

impl<G: Backend> Gl<G> {
    pub fn open(api: Api) -> Self {
        let context = Headless::open(api).unwrap();
        let extensions = [
            "arrays_of_arrays",
            "compute_shader",
            "enhanced_layouts",
            "gpu_shader_fp64",
            "shader_storage_buffer_object",
            "shading_language_420pack",
        ];
        let header = match api {
            Api::Desktop => extensions.iter().fold("#version 330\n".into(), |header, name| {
                format!("{header}#extension GL_ARB_{name} : enable\n")
            }),
            Api::Es => "#version 310 es\nprecision highp float; precision highp int;\n".into(),
        };
        Gl { backend: G::load(|name| context.function(name)), context, api, header }
    }

    /// For the test's own GL calls.
    pub fn glow(&self) -> &glow::Context {
        &self.context.gl
    }

    /// The same context, through another back end.
    pub fn load<B: Backend>(&self) -> B {
        B::load(|name| self.context.function(name))
    }

    /// Links `source`, which defines `uint probe(int k)`.
    pub fn probe(&self, source: &str) -> G::Program {
        let source = format!("{}{source}", self.header);
        let program = unsafe { headless::link_probe(self.glow(), &source) };
        G::program(program.unwrap_or_else(|log| panic!("{log}\n{source}")))
    }

    /// Links a probe that reads each of `values` as a float.
    pub fn program(&self, declarations: &str, values: &[&str]) -> G::Program {
        let cases: String = values
            .iter()
            .enumerate()
            .map(|(k, value)| format!("if (k == {k}) w = float({value});\n"))
            .collect();
        self.probe(&format!(
            "{declarations}\nuint probe(int k) {{ float w = 0.0; {cases} \
                             return floatBitsToUint(w); }}"
        ))
    }

    /// What a program from [`Gl::program`] reads.
    pub fn floats(&self, program: G::Program, count: usize) -> Vec<f32> {
        unsafe { headless::read_words(self.glow(), G::glow_program(program), count) }
            .into_iter()
            .map(f32::from_bits)
            .collect()
    }

    pub fn is(&self, driver: &str) -> bool {
        self.context.driver().starts_with(driver)
    }
}
