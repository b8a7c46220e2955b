//! What the program that compiles a shader adds to it.

use std::sync::Arc;

use ubo_layout::SourceLanguage;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    /// Macros that come before the first line, each with its value.
    pub defines: Vec<(String, String)>,
    /// Names that the host does not define.
    pub undefined: Vec<String>,
    pub include_dirs: Vec<String>,
    /// Files that the host puts before the shader.
    pub preludes: Vec<String>,
    /// The name and the folder of each other WESL package.
    pub packages: Vec<(String, String)>,
    /// Whether WGSL's `#` lines are for an engine's own preprocessor, and not for naga_oil.
    pub c_preprocessor: bool,
    pub is_vulkan: bool,
    pub compiled_from: Option<SourceLanguage>,
    pub specialized: Vec<(Constant, u32)>,
}

impl ReadOptions {
    /// Each path among the options.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        let packages = self.packages.iter().map(|(_, folder)| folder);
        self.include_dirs.iter().chain(&self.preludes).chain(packages)
    }
}

/// A specialization constant: one that a shader has, or one that a caller names in either way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub id: Option<u32>,
    pub name: Option<Arc<str>>,
}

impl Constant {
    /// As the option `specialize` gives it: by its name, or by its id in digits.
    pub fn named(name: &str) -> Constant {
        Constant { id: name.parse().ok(), name: Some(name.into()) }
    }

    pub fn is(&self, other: &Constant) -> bool {
        self.id.is_some() && self.id == other.id || self.name.is_some() && self.name == other.name
    }

    /// Its name, or else its id.
    pub fn label(&self) -> Arc<str> {
        self.name.clone().unwrap_or_else(|| self.id.unwrap_or(0).to_string().into())
    }

    /// The last of `values` that is for this constant.
    pub fn value_in(&self, values: &[(Constant, u32)]) -> Option<u32> {
        values.iter().rev().find(|(named, _)| self.is(named)).map(|(_, value)| *value)
    }
}
