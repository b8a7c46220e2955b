//! What a block's `#[ubo(...)]` says about it as a whole.

use super::Standard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Uniform,
    Storage,
}

impl BlockKind {
    /// The word that declares such a block.
    pub(crate) const fn keyword(self) -> &'static str {
        match self {
            BlockKind::Uniform => "uniform",
            BlockKind::Storage => "buffer",
        }
    }

    /// What messages call such a block.
    pub(crate) const fn noun(self) -> &'static str {
        match self {
            BlockKind::Uniform => "uniform block",
            BlockKind::Storage => "storage block",
        }
    }

    pub(crate) const fn derive(self) -> &'static str {
        match self {
            BlockKind::Uniform => "UniformBlock",
            BlockKind::Storage => "StorageBlock",
        }
    }

    pub(crate) const fn other(self) -> BlockKind {
        match self {
            BlockKind::Uniform => BlockKind::Storage,
            BlockKind::Storage => BlockKind::Uniform,
        }
    }
}

/// The word in a block's `layout(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Std140,
    Std430,
    Shared,
    Packed,
}

impl Qualifier {
    /// `None` where the driver picks the offsets.
    pub(crate) const fn standard(self) -> Option<Standard> {
        match self {
            Qualifier::Std140 => Some(Standard::Std140),
            Qualifier::Std430 => Some(Standard::Std430),
            Qualifier::Shared | Qualifier::Packed => None,
        }
    }

    pub(crate) const fn word(self) -> &'static str {
        match self {
            Qualifier::Std140 => "std140",
            Qualifier::Std430 => "std430",
            Qualifier::Shared => "shared",
            Qualifier::Packed => "packed",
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
    pub(crate) const DEFAULT: Options = Options {
        kind: BlockKind::Uniform,
        layout: Qualifier::Std140,
        instance: None,
        binding: None,
        allow_inactive: false,
    };
}
