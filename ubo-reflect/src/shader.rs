//! All that a reader finds in one shader.

use crate::prelude::*;
use crate::{Block, Kind, Location, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Glsl,
    Wgsl,
    SpirV,
}

/// A specialization constant: one that a shader has, or one that a caller names in either way.
#[derive(Clone, Debug)]
pub struct Constant {
    pub id: Option<u32>,
    pub name: Option<Arc<str>>,
}

impl Constant {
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

/// Why a compiler may see another block than the reader does.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// Follows "depends on", and ends with the cure.
    pub cause: Arc<str>,
    /// Whether the block cannot be used even with a warning.
    pub is_error: bool,
}

impl Doubt {
    pub fn about(&self, block: &str) -> String {
        format!("`{block}` depends on {}", self.cause)
    }
}

#[derive(Debug)]
pub struct Shader {
    pub path: Arc<str>,
    pub language: Language,
    pub constants: Vec<Constant>,
    /// Whether a binding has a set, and an array of blocks takes just one.
    pub is_vulkan: bool,
    /// Whether it says `#version 300 es`, which is what WebGL2 runs.
    pub may_be_webgl: bool,
    pub blocks: Vec<Declared>,
    /// Blocks that would be there if a guess had gone the other way.
    pub hidden: BTreeMap<Arc<str>, Doubt>,
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    /// A brace that hid the rest of the text.
    pub unclosed: Option<Location>,
    /// Ends a message about something that is missing, if an import was skipped.
    pub skipped: String,
}

/// A name that comes before a `{` in text that is switched off.
#[derive(Debug)]
pub struct SwitchedOff {
    pub reason: Arc<str>,
    /// Whether `uniform` or `buffer` comes before it. A C++ namespace in a shared header has neither.
    pub is_block: bool,
}

/// A block. One that cannot be read refuses only those who ask for it.
#[derive(Debug)]
pub struct Declared {
    pub name: Arc<str>,
    pub kind: Kind,
    /// Whether the block has no variable, and is reached through an address.
    pub is_pointee: bool,
    /// The name of its instance or variable.
    pub instance: Option<Arc<str>>,
    pub set: Option<u32>,
    /// `None` too if only the host knows it.
    pub binding: Option<u32>,
    /// The length of an array of blocks, which is `usize::MAX` if it is not known.
    pub elements: Option<usize>,
    pub at: Location,
    pub block: Result<Block>,
    pub doubt: Option<Doubt>,
}

impl Declared {
    /// With no instance and no binding.
    pub fn new(name: Arc<str>, kind: Kind, at: Location, block: Result<Block>) -> Declared {
        let doubt = block.as_ref().ok().and_then(|block| block.doubt.clone());
        Declared {
            name,
            kind,
            is_pointee: false,
            instance: None,
            set: None,
            binding: None,
            elements: None,
            at,
            block,
            doubt,
        }
    }

    /// The names that find it, best first: its own, its variable's, and those of a struct that it only wraps.
    pub fn names(&self) -> [Option<&str>; 4] {
        let wrapper = self.block.as_ref().ok().and_then(|block| match &block.members[..] {
            [only] if only.lengths.is_empty() => Some((&*only.base.as_struct()?.name, &*only.name)),
            _ => None,
        });
        [
            Some(&self.name),
            self.instance.as_deref(),
            wrapper.map(|names| names.0),
            wrapper.map(|names| names.1),
        ]
    }
}

impl Shader {
    pub fn new(path: Arc<str>, language: Language, blocks: Vec<Declared>) -> Shader {
        Shader {
            path,
            language,
            blocks,
            constants: Vec::new(),
            is_vulkan: language != Language::Glsl,
            may_be_webgl: false,
            hidden: BTreeMap::new(),
            switched_off: BTreeMap::new(),
            unclosed: None,
            skipped: String::new(),
        }
    }

    /// Fails unless one of `shaders` has the specialization constant `named`.
    pub fn check_constant<'a>(
        shaders: impl Iterator<Item = &'a Shader> + Clone,
        named: &Constant,
    ) -> Result<()> {
        let known = shaders.flat_map(|shader| &shader.constants);
        if known.clone().any(|constant| constant.is(named)) {
            return Ok(());
        }
        let each = known.take(32).map(|constant| match (&constant.name, constant.id) {
            (Some(name), Some(id)) => format!("`{name}` (id {id})"),
            _ => format!("`{}`", constant.label()),
        });
        Err(match &*each.collect::<Vec<_>>().join(", ") {
            "" => format!(
                "there is no specialization constant `{}`, nor any other: leave it out",
                named.label()
            ),
            list => format!(
                "there is no specialization constant `{}`: name one of {list}",
                named.label()
            ),
        })
    }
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
        if names.len() > 32 {
            names.splice(32.., ["..."]);
        }
        let path = if self.path.is_empty() { "the shader" } else { &self.path };
        let skipped = &self.skipped;
        match (&self.unclosed, &names[..]) {
            (Some(brace), _) => format!(
                "no block `{name}` comes before the `{{` at {brace}, which never closes: close it"
            ),
            (None, []) if self.language != Language::Glsl => {
                format!("{path} declares no block: check that it is the right one")
            }
            (None, [""]) => format!(
                "the blocks of {path} have no names, so `{name}` is none of them: compile it with names, or give the \
     struct a `binding`, or find the block with `at`"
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
