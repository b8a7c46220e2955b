//! The list of all structs in the program that have one of ubo's derives.
//!
//! With the feature `audit`, each derive writes a [`Registration`], which is all constants, and the
//! crate `inventory` links those into one list. ubo-derive's `register.rs` writes them, so the two
//! files must change together.

#![allow(missing_docs, reason = "public for generated code only")]

use std::string::String;
use std::vec::Vec;

use ubo_layout::{SourceLanguage, StructOptions, Type};
use ubo_reflect::Constant;

/// One struct that has one of the four derives, and no type or const parameters.
pub struct Registration {
    pub rust_name: &'static str,
    /// As `module_path!()` gives it.
    pub module: &'static str,
    /// As `file!()` gives it, which for a member of the workspace is from the workspace's root.
    pub file: &'static str,
    pub line: u32,
    /// The name of the struct's package, or `None` in a crate that Cargo did not build.
    pub package: Option<&'static str>,
    /// The folder of that package's Cargo.toml, or `None` likewise.
    pub manifest_dir: Option<&'static str>,
    pub derive: Derive,
    /// The name that finds its block: the option `name`, or else the struct's own.
    pub name: &'static str,
    /// The description of the struct's fields, and its `#[ubo(...)]` options.
    pub subject: (&'static Type, StructOptions),
    pub shaders: &'static ShaderFiles,
}

inventory::collect!(Registration);

/// Which derive has registered a struct.
#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    MatchesShader,
    /// `UniformBlock` or `StorageBlock`.
    Block,
    GlslStruct,
}

/// The option `shader` of a struct, and the options for reading those files. From `defines` on, the
/// fields are those of `ubo_reflect::ReadOptions`, in a form that a constant can hold.
pub struct ShaderFiles {
    /// Each starts at the struct's Cargo.toml, unless it is absolute.
    pub paths: &'static [&'static str],
    /// Whether `include_blocks!` wrote the struct. Then it may be in only some of the files.
    pub is_generated: bool,
    pub defines: &'static [(&'static str, &'static str)],
    pub undefined: &'static [&'static str],
    pub include_dirs: &'static [&'static str],
    pub preludes: &'static [&'static str],
    pub packages: &'static [(&'static str, &'static str)],
    pub c_preprocessor: bool,
    pub is_vulkan: bool,
    pub compiled_from: Option<SourceLanguage>,
    pub specialized: &'static [(&'static str, u32)],
}

impl ShaderFiles {
    /// The value for a struct that names no shader.
    pub const NONE: ShaderFiles = ShaderFiles {
        paths: &[],
        is_generated: false,
        defines: &[],
        undefined: &[],
        include_dirs: &[],
        preludes: &[],
        packages: &[],
        c_preprocessor: false,
        is_vulkan: false,
        compiled_from: None,
        specialized: &[],
    };

    /// The options as a reader takes them.
    pub(super) fn reading_options(&self) -> ubo_reflect::ReadOptions {
        let texts = |all: &[&str]| all.iter().map(|&text| String::from(text)).collect();
        let pairs = |all: &[(&str, &str)]| all.iter().map(|&(a, b)| (a.into(), b.into())).collect();
        let specialized = self.specialized.iter();
        ubo_reflect::ReadOptions {
            defines: pairs(self.defines),
            undefined: texts(self.undefined),
            include_dirs: texts(self.include_dirs),
            preludes: texts(self.preludes),
            packages: pairs(self.packages),
            c_preprocessor: self.c_preprocessor,
            is_vulkan: self.is_vulkan,
            compiled_from: self.compiled_from,
            specialized: specialized.map(|&(name, value)| (Constant::named(name), value)).collect(),
        }
    }
}

/// Every struct in the program, in the order of the source. They are sorted because the linker's
/// order may change from one build to the next.
pub(super) fn registered() -> Vec<&'static Registration> {
    let mut all: Vec<&Registration> = inventory::iter::<Registration>.into_iter().collect();
    all.sort_by_key(|entry| (entry.file, entry.line, entry.module, entry.rust_name));
    all
}
