//! What a schema knows of its block apart from the members: its name, kind, binding and sizes, and
//! where the description came from. Each source of a schema starts from [`BlockHead::new`], and
//! fills in what it knows.

use std::string::String;
use std::sync::Arc;

use ubo_layout::{BlockKind, Language, Qualifier, Standard};
use ubo_reflect::{Holder, Location, Usage};

/// All that is known of a block as a whole, as opposed to its members.
#[derive(Clone, Debug)]
pub(crate) struct BlockHead {
    /// The block's name, which is `Lights[1]` for one of an array of blocks.
    pub name: Arc<str>,
    pub kind: BlockKind,
    pub source: OffsetSource,
    /// The language of the shader, in which errors spell types. It is GLSL unless another is known.
    pub language: Language,
    pub is_vulkan: bool,
    /// What the shader's code shows about which members are only padding, if a shader was read.
    pub usage: Option<Arc<Usage>>,
    /// What holds the block in WGSL, which decides the limits that apply to it. It is `None` unless
    /// WGSL was read.
    pub holder: Option<Holder>,
    /// The layout that the source names, or that fits it best.
    pub standard: Option<Standard>,
    /// Like `standard`, but it can be `shared` or `packed` too. It is `None` unless a shader was
    /// read.
    #[cfg_attr(not(feature = "audit"), expect(dead_code))]
    pub qualifier: Option<Qualifier>,
    /// The name of its instance in GLSL, or of its variable in WGSL or SPIR-V.
    pub instance: Option<String>,
    /// Whether GL would put `Block.` before each member's name.
    pub has_prefix: bool,
    /// Whether this is a variable whose type is no struct, such as `var<uniform> time: f32`. It is
    /// described as a block of one member, which matches a field of any name.
    pub is_bare: bool,
    /// Whether this is one of the shader's structs, described as if it were a block.
    pub is_struct: bool,
    /// The bytes between the elements, if the shader has an array of this struct.
    pub element_stride: Option<usize>,
    /// Whether the struct that it was matched with says `#[ubo(allow_inactive)]`.
    pub allow_inactive: bool,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    /// Where the shader declares it, for errors.
    pub at: Location,
}

/// Where a schema's offsets come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OffsetSource {
    /// A driver, or the user's own table.
    Driver,
    /// A shader's text or module.
    Shader,
    /// Nowhere, since the shader's text leaves them to the driver. The string says how, to follow
    /// "the block" in an error: "says `layout(packed)`".
    #[cfg_attr(not(feature = "__reader"), expect(dead_code))]
    LeftToDriver(String),
    /// A struct, or a list of members.
    Rust,
}

/// What `Schema::size` and `Schema::min_size` give.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// The bytes to write, with no element in a run-time array.
    pub size: usize,
    /// The least size that a binding may have.
    pub min_size: usize,
}

impl BlockHead {
    /// The head of a GLSL block of which nothing more is known.
    pub fn new(name: impl Into<Arc<str>>, kind: BlockKind, source: OffsetSource) -> BlockHead {
        BlockHead {
            name: name.into(),
            kind,
            source,
            language: Language::Glsl,
            is_vulkan: false,
            usage: None,
            holder: None,
            standard: None,
            qualifier: None,
            instance: None,
            has_prefix: false,
            is_bare: false,
            is_struct: false,
            element_stride: None,
            allow_inactive: false,
            set: None,
            binding: None,
            at: Location::default(),
        }
    }

    /// The name without its index into an array of blocks: `Lights` for `Lights[1]`.
    pub fn stem(&self) -> &str {
        self.name.split('[').next().unwrap_or_default()
    }
}
