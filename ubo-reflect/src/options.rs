//! What a reader has to be told because the shader's own file does not say it: the macros that the
//! *host* (the Rust program that compiles the shader) defines, the folders that it searches, the
//! text that it puts first, and the values of specialization constants.
//!
//! The macros' options and the methods of `ShaderReader` both fill a [`ReadOptions`]. Each reader
//! ignores the options that mean nothing in its language.

use std::sync::Arc;

use ubo_layout::SourceLanguage;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    /// Macros that come before the first line, each with its value.
    pub defines: Vec<(String, String)>,
    /// Names that the host is known not to define. A name in neither list may or may not be
    /// defined, as far as the reader of a file can tell.
    pub undefined: Vec<String>,
    /// The folders in which includes and imports are looked for.
    pub include_dirs: Vec<String>,
    /// Files that the host puts before the shader.
    pub preludes: Vec<String>,
    /// The name and the folder of each other WESL package.
    pub packages: Vec<(String, String)>,
    /// Whether WGSL's `#` lines go to an engine's own preprocessor, which follows C, and not to
    /// naga_oil.
    pub c_preprocessor: bool,
    /// Whether GLSL is compiled for Vulkan, even if nothing in the text shows that.
    pub is_vulkan: bool,
    /// The language that a SPIR-V module was compiled from. It overrides what the module says.
    pub compiled_from: Option<SourceLanguage>,
    /// The values of specialization constants, as their bits. The last one for a constant wins.
    pub specialized: Vec<(Constant, u32)>,
}

impl ReadOptions {
    /// Every file and folder that the options name.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        let packages = self.packages.iter().map(|(_, folder)| folder);
        self.include_dirs.iter().chain(&self.preludes).chain(packages)
    }
}

/// A specialization constant: either one that a shader has, or one that a caller asks for by its id
/// or by its name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// GLSL's `constant_id`, which is SPIR-V's `SpecId`.
    pub id: Option<u32>,
    pub name: Option<Arc<str>>,
}

impl Constant {
    /// The constant that the option `specialize` means by `name`, which is a name or an id in
    /// digits.
    pub fn named(name: &str) -> Constant {
        Constant { id: name.parse().ok(), name: Some(name.into()) }
    }

    /// Whether the two have the same id, or the same name.
    pub fn is(&self, other: &Constant) -> bool {
        self.id.is_some() && self.id == other.id || self.name.is_some() && self.name == other.name
    }

    /// What a message calls the constant: its name, or else its id.
    pub fn label(&self) -> Arc<str> {
        self.name.clone().unwrap_or_else(|| self.id.unwrap_or(0).to_string().into())
    }

    /// The last value that `values` gives this constant.
    pub fn value_in(&self, values: &[(Constant, u32)]) -> Option<u32> {
        values.iter().rev().find(|(named, _)| self.is(named)).map(|(_, value)| *value)
    }
}
