//! What the reader finds.

use core::fmt;
use core::hash::{Hash, Hasher};

use crate::prelude::*;
use crate::{Base, Doubt, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// Empty for a text.
    pub file: Rc<str>,
    pub line: usize,
    /// Whether an engine's own directive, and no `#include`, led to the file.
    pub is_imported: bool,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.file {
            "" => write!(f, "line {}", self.line),
            file => write!(f, "{file}:{}", self.line),
        }
    }
}

#[derive(Debug)]
pub struct Shader {
    pub(crate) path: Rc<str>,
    /// Whether it says `#version 300 es`, which is what WebGL2 runs.
    pub may_be_webgl: bool,
    pub blocks: Vec<Declared>,
    /// Blocks that would be there if a guess had gone the other way.
    pub hidden: BTreeMap<Rc<str>, Doubt>,
    pub(crate) switched_off: BTreeMap<Rc<str>, SwitchedOff>,
    /// A brace that hid the rest of the text.
    pub(crate) unclosed: Option<Location>,
    /// Ends a message about something that is missing, if an import was skipped.
    pub(crate) skipped: String,
}

/// A name that comes before a `{` in text that is switched off.
#[derive(Debug)]
pub(crate) struct SwitchedOff {
    pub reason: Rc<str>,
    /// Whether `uniform` or `buffer` comes before it. A C++ namespace in a shared header has neither.
    pub is_block: bool,
}

/// A block. One that cannot be read refuses only those who ask for it.
#[derive(Debug)]
pub struct Declared {
    pub name: Rc<str>,
    pub is_storage: bool,
    pub at: Location,
    pub block: Result<Block>,
    /// Why the driver may see other members than these.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Shared,
    Packed,
    Scalar,
}

impl Packing {
    pub(crate) const ALL: [Packing; 5] =
        [Packing::Std140, Packing::Std430, Packing::Shared, Packing::Packed, Packing::Scalar];

    pub fn word(self) -> &'static str {
        match self {
            Packing::Std140 => "std140",
            Packing::Std430 => "std430",
            Packing::Shared => "shared",
            Packing::Packed => "packed",
            Packing::Scalar => "scalar",
        }
    }
}

#[derive(Debug)]
pub struct Block {
    /// `None` if neither the block nor a default says, which in OpenGL means `shared`.
    pub layout: Option<Packing>,
    /// Whether no qualifier gave `layout`, but Vulkan's default.
    pub has_vulkan_default: bool,
    /// `None` too if only the host knows it.
    pub binding: Option<u32>,
    pub instance: Option<Rc<str>>,
    pub members: Vec<Member>,
}

impl Block {
    /// The same for two blocks with the same bytes and names.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Fnv(fingerprint(&self.members));
        self.layout.unwrap_or(Packing::Shared).hash(&mut hasher);
        hasher.finish()
    }
}

#[derive(Debug)]
pub struct Struct {
    pub name: Rc<str>,
    pub at: Location,
    pub members: Vec<Member>,
    /// The same for two structs with the same members.
    pub fingerprint: u64,
    pub(crate) weight: Weight,
    pub(crate) doubt: Option<Doubt>,
}

/// What the limits on a type count.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weight {
    pub nesting: usize,
    pub members: usize,
    pub scalars: usize,
}

#[derive(Debug)]
pub struct Member {
    pub name: Rc<str>,
    pub at: Location,
    pub comment: Option<Rc<str>>,
    pub base: Base,
    /// Outermost first; `None` is a run-time length.
    pub lengths: Vec<Option<usize>>,
    /// With the block's and the file's defaults applied, as for `align`.
    pub row_major: bool,
    pub offset: Option<usize>,
    pub align: Option<usize>,
}

impl Member {
    /// As in `vec3[4]`.
    pub fn type_name(&self) -> String {
        let lengths =
            self.lengths.iter().map(|len| len.map_or("[]".into(), |len| format!("[{len}]")));
        lengths.fold(self.base.name(), |name, length| name + &length)
    }
}

/// `core` has no hasher.
struct Fnv(u64);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) fn fingerprint(members: &[Member]) -> u64 {
    let mut hasher = Fnv(0xCBF2_9CE4_8422_2325);
    for Member { name, base, lengths, row_major, offset, align, .. } in members {
        let (inner, has_axis) = match base {
            Base::Struct(declared) => (declared.fingerprint, true),
            Base::Basic { columns, .. } => (0, *columns > 1),
            Base::Handle(_) => (0, false),
        };
        (name, base.name(), inner, lengths, *row_major && has_axis, offset, align)
            .hash(&mut hasher);
    }
    hasher.finish()
}

impl Shader {
    /// Whether a block `name` may be there after all, in text that could not be read for certain.
    pub fn may_hide(&self, name: &str) -> bool {
        self.hidden.contains_key(name) || self.unclosed.is_some() || !self.skipped.is_empty()
    }

    /// Whether `name` seems to be declared in text that is switched off.
    pub fn switches_off(&self, name: &str) -> bool {
        self.switched_off.contains_key(name)
    }

    /// Says why the shader has no block `name`.
    pub fn missing(&self, name: &str) -> String {
        if let Some(doubt) = self.hidden.get(name) {
            return doubt.about(name);
        }
        if let Some(SwitchedOff { reason, .. }) = self.switched_off.get(name) {
            return format!("`{name}` is {reason}: switch it on with `defines(...)`");
        }
        let mut names: Vec<&str> = self.blocks.iter().map(|block| &*block.name).collect();
        names.dedup();
        let path = if self.path.is_empty() { "the text" } else { &self.path };
        let skipped = &self.skipped;
        match (&self.unclosed, &names[..]) {
            (Some(brace), _) => format!(
                "no block `{name}` comes before the `{{` at {brace}, which never closes: close it"
            ),
            (None, []) => format!(
                "{path} declares no block: check that it is the right one, and pass the host's macros in `defines(...)`{skipped}"
            ),
            (None, _) => format!(
                "{path} has no block `{name}`, only `{}`: name one with `#[ubo(name = \"...\")]`{skipped}",
                names.join("`, `")
            ),
        }
    }

    /// Says why the shader has no block at all.
    pub fn empty(&self) -> String {
        let switched_off =
            self.switched_off.iter().filter(|(_, off)| off.is_block).map(|(name, _)| name);
        match (self.hidden.keys().chain(switched_off).next(), &self.unclosed) {
            (None, Some(brace)) => {
                format!("no block comes before the `{{` at {brace}, which never closes: close it")
            }
            (name, _) => self.missing(name.map_or("", |name| name)),
        }
    }
}
