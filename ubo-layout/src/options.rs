//! What a block's `#[ubo(...)]` says about it as a whole.

use crate::{Basic, Scalar, Standard};

/// How a shader gets a block's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockKind {
    /// GLSL's `uniform`, or WGSL's `var<uniform>`.
    Uniform,
    /// GLSL's `buffer`, or WGSL's `var<storage>`.
    Storage,
    /// GLSL's `layout(push_constant) uniform`, or WGSL's `var<immediate>`.
    PushConstant,
}

impl BlockKind {
    /// The word that declares such a block.
    pub const fn keyword(self) -> &'static str {
        match self {
            BlockKind::Uniform | BlockKind::PushConstant => "uniform",
            BlockKind::Storage => "buffer",
        }
    }

    /// What messages call such a block.
    pub const fn noun(self) -> &'static str {
        match self {
            BlockKind::Uniform => "uniform block",
            BlockKind::Storage => "storage block",
            BlockKind::PushConstant => "push-constant block",
        }
    }

    /// How a struct becomes such a block.
    pub const fn advice(self) -> &'static str {
        match self {
            BlockKind::Uniform => "derive `UniformBlock`",
            BlockKind::Storage => "derive `StorageBlock`",
            BlockKind::PushConstant => "derive `UniformBlock` with `#[ubo(push_constant)]`",
        }
    }
}

/// What a block was read from. It decides how a type is spelled, and what a `bool` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
    SpirV,
}

impl Language {
    /// Whether a Rust value of `ours` is what a shader reads as `theirs`. Only GLSL stores a `bool`.
    pub const fn matches(self, ours: Basic, theirs: Basic) -> bool {
        let holds_bool = matches!(
            (self, theirs.scalar),
            (Language::Wgsl | Language::SpirV, Scalar::Uint) | (Language::SpirV, Scalar::Int)
        );
        ours.is(theirs) || holds_bool && ours.is(Basic { scalar: Scalar::Bool, ..theirs })
    }
}

/// The value of a block's option `layout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Std140,
    Std430,
    Scalar,
    Wgsl,
    Shared,
    Packed,
}

impl Qualifier {
    /// `None` where the driver picks the offsets.
    pub const fn standard(self) -> Option<Standard> {
        match self {
            Qualifier::Std140 => Some(Standard::Std140),
            Qualifier::Std430 => Some(Standard::Std430),
            Qualifier::Scalar => Some(Standard::Scalar),
            Qualifier::Wgsl => Some(Standard::Wgsl),
            Qualifier::Shared | Qualifier::Packed => None,
        }
    }

    pub const fn word(self) -> &'static str {
        match (self.standard(), self) {
            (Some(standard), _) => standard.word(),
            (None, Qualifier::Packed) => "packed",
            (None, _) => "shared",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub kind: BlockKind,
    pub layout: Qualifier,
    pub instance: Option<&'static str>,
    pub binding: Option<u32>,
    /// Whether a program may lack parts of the block.
    pub allow_inactive: bool,
}

impl Options {
    /// Those of a uniform block with no attribute.
    pub const DEFAULT: Options = Options {
        kind: BlockKind::Uniform,
        layout: Qualifier::Std140,
        instance: None,
        binding: None,
        allow_inactive: false,
    };
}
