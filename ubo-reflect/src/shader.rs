//! [`Shader`], the result of every reader: the blocks and structs of one shader, its specialization
//! constants, and notes on what the reader could not see, which explain a block that is missing.
//!
//! This file has only the data. `search` finds a block in it, and `absence` words those notes.

use std::collections::BTreeMap;
use std::sync::Arc;

use ubo_layout::Language;

use crate::block::ShaderEntry;
use crate::fault::{Fault, Result, faults};
use crate::location::Location;
use crate::options::Constant;
use crate::usage::Usage;

/// A message lists at most this many specialization constants.
const MAX_LISTED_CONSTANTS: usize = 32;

/// All that a reader finds in one shader.
#[derive(Debug)]
pub struct Shader {
    /// The path as it was written. It is empty for a text or a module that is in no file.
    pub path: Arc<str>,
    pub language: Language,
    /// The specialization constants.
    pub constants: Vec<Constant>,
    /// Whether bindings work as in Vulkan: each is in a set, and an array of blocks takes just one.
    /// That is so for all but OpenGL's GLSL.
    pub is_vulkan: bool,
    /// Whether WGSL says `requires uniform_buffer_standard_layout`.
    pub lifts_uniform_constraints: bool,
    /// Each block, or why it cannot be read. A *doubt* is a macro that the shader tests or uses but
    /// that nobody has defined or undefined. A block that a doubt could change is an error here,
    /// and so is one that a doubt may hide.
    pub blocks: Vec<ShaderEntry>,
    /// The structs that the shader declares, whether a block uses them or not, each made by
    /// `DeclaredBlock::of_struct`. Those of GLSL have no offsets, since a block decides them.
    pub structs: Vec<ShaderEntry>,
    /// Which of the members that are named like padding the code uses.
    pub usage: Arc<Usage>,
    /// The blocks and structs that seem to be declared in text that a condition switches off.
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    /// A `{` that never closes, and so hid the rest of the text from the reader.
    pub unclosed: Option<Location>,
    /// An import that the reader could not follow. It is worded as a sentence that may follow any
    /// message about something missing.
    pub skipped: Option<Fault>,
}

/// A name that comes before a `{` in text that a condition switches off. That text is not parsed,
/// so this is only a sign of a declaration.
#[derive(Clone, Debug)]
pub struct SwitchedOff {
    /// Where the name is, worded to follow "is": "under `#if FOG` at a.frag:3".
    pub reason: Arc<str>,
    /// Whether the name seems to be a block's: in GLSL, `uniform` or `buffer` comes before it. A
    /// C++ namespace in a shared header has neither.
    pub is_block: bool,
    pub at: Location,
    /// The macros that could switch the block on, and that neither the options nor the text define
    /// or undefine.
    pub open_macros: Vec<Arc<str>>,
}

impl Shader {
    /// A shader that has only these `blocks`. The reader fills in the rest.
    pub(crate) fn new(path: Arc<str>, language: Language, blocks: Vec<ShaderEntry>) -> Shader {
        Shader {
            path,
            language,
            blocks,
            structs: Vec::new(),
            constants: Vec::new(),
            is_vulkan: language != Language::Glsl,
            lifts_uniform_constraints: false,
            usage: Arc::default(),
            switched_off: BTreeMap::new(),
            unclosed: None,
            skipped: None,
        }
    }

    /// What messages call the shader.
    pub fn label(&self) -> &str {
        if self.path.is_empty() { "the shader" } else { &self.path }
    }

    /// Fails unless one of `shaders` has the specialization constant `named`.
    pub fn check_constant<'a>(
        shaders: impl Iterator<Item = &'a Shader>,
        named: &Constant,
    ) -> Result<()> {
        let known: Vec<&Constant> = shaders.flat_map(|shader| &shader.constants).collect();
        if known.iter().any(|constant| constant.is(named)) {
            return Ok(());
        }

        let each = known.iter().take(MAX_LISTED_CONSTANTS).map(|constant| {
            match (&constant.name, constant.id) {
                (Some(name), Some(id)) => format!("`{name}` (id {id})"),
                _ => format!("`{}`", constant.label()),
            }
        });
        let (name, list) = (named.label(), each.collect::<Vec<_>>().join(", "));
        Err(if known.is_empty() {
            NoConstant::AtAll { name }
        } else {
            NoConstant::Named { name, list }
        }
        .into())
    }
}

faults!(
    #[cures(_)]
    enum NoConstant {
        #[kind(Mismatch)]
        #[says("there is no specialization constant `{name}`, nor any other: leave it out")]
        AtAll { name: Arc<str> },
        #[kind(Mismatch)]
        #[says("there is no specialization constant `{name}`: name one of {list}")]
        Named { name: Arc<str>, list: String },
    }
);
