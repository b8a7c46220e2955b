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
    /// Each is at the index that `as usize` gives.
    pub const ALL: [Language; 3] = [Language::Glsl, Language::Wgsl, Language::SpirV];

    /// Follows the path of a file for which [`of_path`](Self::of_path) gives `None`.
    pub const NOT_COMPILED: &str = "is HLSL or Slang, which ubo reads only as SPIR-V: compile it, \
        and name the module, as in \"$OUT_DIR/shader.spv\"";

    /// The cure for a field that a module with nameless members lacks, where those go by order.
    pub const COUNTS_DIFFER: &str = "members with no names are matched in order here, so give the \
        struct one field for each, or a constant `layout`, or compile the shader with names";

    /// Follows the reason why a block of GLSL has no offsets for `MatchesShader` to compare.
    pub const LEFT_TO_DRIVER: &str = "so only a driver knows its offsets: write `layout(std140)` \
        in the shader, or `check` the struct against `ShaderBlocks::query`. If the shader is for \
        Vulkan, add the option `vulkan`";

    /// The language of a file, by its extension. GLSL has too many to list.
    pub fn of_path(path: &str) -> Option<Language> {
        let extension = path.rsplit('.').next().unwrap_or_default();
        let is = |known: &[&str]| known.iter().any(|known| extension.eq_ignore_ascii_case(known));
        match () {
            _ if is(&["hlsl", "hlsli", "slang"]) => None,
            _ if is(&["wgsl", "wesl"]) => Some(Language::Wgsl),
            _ if is(&["spv", "spirv"]) => Some(Language::SpirV),
            _ => Some(Language::Glsl),
        }
    }

    /// The feature of ubo-core that reads it.
    pub const fn feature(self) -> &'static str {
        ["glsl", "wgsl", "spirv"][self as usize]
    }

    /// Whether a Rust value of `ours` is what a shader reads as `theirs`. Only GLSL stores a
    /// `bool`.
    pub const fn matches(self, ours: Basic, theirs: Basic) -> bool {
        let holds_bool = matches!(
            (self, theirs.scalar),
            (Language::Wgsl | Language::SpirV, Scalar::Uint) | (Language::SpirV, Scalar::Int)
        );
        ours.is(theirs) || holds_bool && ours.is(Basic { scalar: Scalar::Bool, ..theirs })
    }
}

/// What a SPIR-V module was compiled from, which decides what its matrices mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SourceLanguage {
    /// GLSL, or another language whose columns are SPIR-V's, such as WGSL or Rust.
    Glsl,
    /// HLSL, whose rows are SPIR-V's columns.
    Hlsl,
    /// Slang, whose matrices are like HLSL's.
    Slang,
}

/// The value of a block's option `layout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Qualifier {
    Std140,
    Std430,
    Scalar,
    Wgsl,
    Shared,
    Packed,
}

impl Standard {
    pub const fn qualifier(self) -> Qualifier {
        Qualifier::ALL[self as usize]
    }
}

impl Qualifier {
    /// Each is at the index that `as usize` gives, and those of [`Standard::ALL`] come first.
    pub const ALL: [Qualifier; 6] = {
        use Qualifier::*;
        [Std140, Std430, Scalar, Wgsl, Shared, Packed]
    };

    pub fn from_word(word: &str) -> Option<Qualifier> {
        Qualifier::ALL.into_iter().find(|qualifier| qualifier.word() == word)
    }

    /// Whether the offsets are constants.
    pub const fn is_fixed(self) -> bool {
        self.standard().is_some()
    }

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

/// The option `backends`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Backends {
    /// The block has to be read alike by every back end that takes it.
    #[default]
    Unstated,
    /// Vulkan, Metal, Direct3D and WebGPU, which all read WGSL as it is written.
    Primary,
    /// Every back end has to take the block, and read it alike.
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct StructOptions {
    pub kind: BlockKind,
    pub layout: Qualifier,
    pub instance: Option<&'static str>,
    /// More names that find the block.
    pub aliases: &'static [&'static str],
    pub set: Option<u32>,
    pub binding: Option<u32>,
    /// Whether a program may lack parts of the block.
    pub allow_inactive: bool,
    /// Where the range of push constants starts that a `MatchesShader` struct is, if it is one.
    pub offset: Option<usize>,
    pub backends: Backends,
}

impl StructOptions {
    /// Those of a uniform block with no attribute.
    pub const DEFAULT: StructOptions = StructOptions {
        kind: BlockKind::Uniform,
        layout: Qualifier::Std140,
        instance: None,
        aliases: &[],
        set: None,
        binding: None,
        allow_inactive: false,
        offset: None,
        backends: Backends::Unstated,
    };
}
