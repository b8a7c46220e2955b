//! What a struct's `#[ubo(...)]` says about its block as a whole: the kind of block, its layout,
//! its names and its binding.
//!
//! The derive writes these as a constant [`StructOptions`], and ubo-core reads that. The shader
//! readers describe a block with the same enums, so that the two sides can be compared. A few
//! sentences that the errors of several crates share are here too.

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
    /// The GLSL keyword that declares such a block.
    #[doc(hidden)]
    pub const fn keyword(self) -> &'static str {
        match self {
            BlockKind::Uniform | BlockKind::PushConstant => "uniform",
            BlockKind::Storage => "buffer",
        }
    }

    /// What messages call such a block.
    #[doc(hidden)]
    pub const fn noun(self) -> &'static str {
        match self {
            BlockKind::Uniform => "uniform block",
            BlockKind::Storage => "storage block",
            BlockKind::PushConstant => "push-constant block",
        }
    }

    /// Tells a user how to make a struct such a block.
    #[doc(hidden)]
    pub const fn advice(self) -> &'static str {
        match self {
            BlockKind::Uniform => "derive `UniformBlock`",
            BlockKind::Storage => "derive `StorageBlock`",
            BlockKind::PushConstant => "derive `UniformBlock` with `#[ubo(push_constant)]`",
        }
    }
}

/// The language that a block was read from. It decides how messages spell a type, and which members
/// a Rust `bool` can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Wgsl,
    SpirV,
}

impl Language {
    /// Every variant, each at the index that `as usize` gives.
    pub const ALL: [Language; 3] = [Language::Glsl, Language::Wgsl, Language::SpirV];

    /// The error for a file for which [`of_path`](Self::of_path) gives `None`. The file's path goes
    /// before it.
    pub const NOT_COMPILED: &str = "is HLSL or Slang, which ubo reads only as SPIR-V: compile it, \
        and name the module, as in \"$OUT_DIR/shader.spv\"";

    /// What an error advises when a SPIR-V module's members have no names, so that they are matched
    /// in order, and the struct has more fields than the module has members.
    pub const COUNTS_DIFFER: &str = "members with no names are matched in order here, so give the \
        struct one field for each, or a constant `layout`, or compile the shader with names";

    /// Ends the error for a GLSL block that has no offsets for `MatchesShader` to compare. The
    /// reason, such as "`Fog` says `layout(shared)`,", goes before it.
    pub const LEFT_TO_DRIVER: &str = "so only a driver knows its offsets: write `layout(std140)` \
        in the shader, or `check` the struct against `ShaderBlocks::query`. If the shader is for \
        Vulkan, add the option `vulkan`";

    /// The language of a file, by its extension, or `None` for HLSL and Slang. GLSL has too many
    /// extensions to list, so any other file counts as GLSL.
    pub fn of_path(path: &str) -> Option<Language> {
        let extension = path.rsplit('.').next().unwrap_or_default();
        let is_one_of =
            |known: &[&str]| known.iter().any(|known| extension.eq_ignore_ascii_case(known));
        if is_one_of(&["hlsl", "hlsli", "slang"]) {
            None
        } else if is_one_of(&["wgsl", "wesl"]) {
            Some(Language::Wgsl)
        } else if is_one_of(&["spv", "spirv"]) {
            Some(Language::SpirV)
        } else {
            Some(Language::Glsl)
        }
    }

    /// The feature of ubo-core that reads this language.
    pub const fn feature(self) -> &'static str {
        ["glsl", "wgsl", "spirv"][self as usize]
    }

    /// Whether a Rust value of type `ours` is what a shader reads as `theirs`. Only GLSL has a
    /// `bool` in blocks, so elsewhere a Rust `bool` also matches the integer that stands in for
    /// one.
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

/// The value of a block's option `layout`: one of the constant layouts of [`Standard`], or `shared`
/// or `packed`, under which the GL driver picks the offsets.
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
    /// Every variant, each at the index that `as usize` gives. The constant layouts come first, in
    /// the order of [`Standard::ALL`].
    pub const ALL: [Qualifier; 6] = {
        use Qualifier::*;
        [Std140, Std430, Scalar, Wgsl, Shared, Packed]
    };

    /// The qualifier that `layout = "word"` names.
    pub fn from_word(word: &str) -> Option<Qualifier> {
        Qualifier::ALL.into_iter().find(|qualifier| qualifier.word() == word)
    }

    /// Whether the offsets are constants.
    pub const fn is_fixed(self) -> bool {
        self.standard().is_some()
    }

    /// The constant layout that this names, or `None` if the driver picks the offsets.
    pub const fn standard(self) -> Option<Standard> {
        match self {
            Qualifier::Std140 => Some(Standard::Std140),
            Qualifier::Std430 => Some(Standard::Std430),
            Qualifier::Scalar => Some(Standard::Scalar),
            Qualifier::Wgsl => Some(Standard::Wgsl),
            Qualifier::Shared | Qualifier::Packed => None,
        }
    }

    /// The qualifier as it is written in `layout = "..."`.
    pub const fn word(self) -> &'static str {
        match (self.standard(), self) {
            (Some(standard), _) => standard.word(),
            (None, Qualifier::Packed) => "packed",
            (None, _) => "shared",
        }
    }
}

/// The option `backends`: which of wgpu's back ends a WGSL block has to work on.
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

/// The options of a struct that ubo-core needs to find and check its block.
#[derive(Clone, Copy, Debug)]
pub struct StructOptions {
    pub kind: BlockKind,
    pub layout: Qualifier,
    /// The block's instance name in generated declarations.
    pub instance: Option<&'static str>,
    /// More names that find the block, beside the struct's own.
    pub aliases: &'static [&'static str],
    pub set: Option<u32>,
    pub binding: Option<u32>,
    /// Whether a program may lack some fields, or the last elements of an array.
    pub allow_inactive: bool,
    /// For a `MatchesShader` struct that is one range of the push constants: the offset at which
    /// that range starts.
    pub offset: Option<usize>,
    pub backends: Backends,
}

impl StructOptions {
    /// The options of a uniform block with no attribute.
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
