//! All that a reader finds in one shader.

use std::collections::BTreeMap;
use std::sync::Arc;

use ubo_layout::Language;

use crate::block::DeclaredBlock;
use crate::entry::Entry;
use crate::fault::{Fault, Result, faults};
use crate::location::Location;
use crate::options::Constant;
use crate::usage::Usage;

#[derive(Debug)]
pub struct Shader {
    /// Empty for a text or a module that is in no file.
    pub path: Arc<str>,
    pub language: Language,
    pub constants: Vec<Constant>,
    /// Whether a binding has a set, and an array of blocks takes just one.
    pub is_vulkan: bool,
    /// Whether WGSL says `requires uniform_buffer_standard_layout`.
    pub lifts_uniform_constraints: bool,
    /// A block that is in doubt is an error here, and so is one that a doubt may hide.
    pub blocks: Vec<Entry<Result<DeclaredBlock>>>,
    /// The structs that a text declares, whether a block uses them or not, each made by
    /// `DeclaredBlock::of_struct`. Only WGSL's have offsets.
    pub structs: Vec<Entry<Result<DeclaredBlock>>>,
    pub usage: Arc<Usage>,
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    /// A brace that hid the rest of the text.
    pub unclosed: Option<Location>,
    /// An import that was skipped. It is worded as a sentence that may follow any message about
    /// something missing.
    pub skipped: Option<Fault>,
}

/// A name that comes before a `{` in text that is switched off.
#[derive(Clone, Debug)]
pub struct SwitchedOff {
    /// Follows "is", as in "under `#if FOG` at a.frag:3".
    pub reason: Arc<str>,
    /// Whether `uniform` or `buffer` comes before it. A C++ namespace in a shared header has
    /// neither.
    pub is_block: bool,
    pub at: Location,
    /// The macros that could switch a block on, and that neither the options nor the text settle.
    pub open_macros: Vec<Arc<str>>,
}

impl Shader {
    pub(crate) fn new(
        path: Arc<str>,
        language: Language,
        blocks: Vec<Entry<Result<DeclaredBlock>>>,
    ) -> Shader {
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

    /// What messages call it.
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
        let each = known.iter().take(32).map(|constant| match (&constant.name, constant.id) {
            (Some(name), Some(id)) => format!("`{name}` (id {id})"),
            _ => format!("`{}`", constant.label()),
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
