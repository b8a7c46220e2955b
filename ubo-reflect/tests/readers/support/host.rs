//! Builds the options of a read in one expression, and reads a shader with them.

use std::path::Path;

use ubo_layout::Language;
use ubo_reflect::{Constant, Disk, ReadOptions, Result, Shader};

/// What the host, the program that compiles the shader, adds to it.
#[derive(Clone, Default)]
pub struct HostOptions(ReadOptions);

fn as_text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_str().unwrap().into()
}

impl HostOptions {
    pub fn new() -> HostOptions {
        HostOptions::default()
    }

    pub fn define(mut self, name: &str, value: impl ToString) -> HostOptions {
        self.0.defines.push((name.into(), value.to_string()));
        self
    }

    pub fn undefine(mut self, name: &str) -> HostOptions {
        self.0.undefined.push(name.into());
        self
    }

    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> HostOptions {
        self.0.include_dirs.push(as_text(folder));
        self
    }

    pub fn prelude(mut self, file: impl AsRef<Path>) -> HostOptions {
        self.0.preludes.push(as_text(file));
        self
    }

    pub fn package(mut self, name: &str, folder: impl AsRef<Path>) -> HostOptions {
        self.0.packages.push((name.into(), as_text(folder)));
        self
    }

    pub fn c_preprocessor(mut self) -> HostOptions {
        self.0.c_preprocessor = true;
        self
    }

    pub fn specialize(mut self, id: u32, value: u32) -> HostOptions {
        self.0.specialized.push((Constant { id: Some(id), name: None }, value));
        self
    }

    /// Reads the file at `path`, in the language that its name or its first bytes tell.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Shader> {
        ubo_reflect::read_file(&mut Disk::default(), &as_text(path), &self.0)
    }

    /// Reads a text or a module that is in no file.
    pub fn read_bytes(&self, language: Language, bytes: &[u8]) -> Result<Shader> {
        ubo_reflect::read_bytes(&mut Disk::default(), language, bytes, &self.0)
    }

    pub fn read_wgsl(&self, text: &str) -> Result<Shader> {
        self.read_bytes(Language::Wgsl, text.as_bytes())
    }
}
