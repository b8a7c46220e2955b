//! One block of a shader or of a linked GL program, with everything that can find it: its names,
//! its kind and its binding. `find` picks among a list of entries without looking at the blocks.
//!
//! A block has several names. `uniform Scene { Camera view; } scene;` is found by `Scene`, by its
//! instance name `scene`, and since it only wraps a struct, by `Camera` and by `view`. [`Key`]
//! ranks these ways.

use std::sync::Arc;

use ubo_layout::BlockKind;

use crate::location::Location;

/// A label is cut after this many characters, since a message may list many labels.
const MAX_LABEL_CHARS: usize = 256;

/// A block and the ways to find it. `B` is the block itself, usually in a `Result`: a block that
/// cannot be read is still listed, and is an error only for a caller who asks for it.
#[derive(Clone, Debug)]
pub struct Entry<B> {
    /// The block's own name. It is empty if a SPIR-V module has no name for the block.
    pub name: Arc<str>,
    /// Whether a SPIR-V module gives the block's type no name, so that its binding may find it.
    /// `name` may then be that of its variable, or of the struct that it wraps.
    pub is_nameless: bool,
    /// The block's instance name, or the name of its variable.
    pub instance: Option<Arc<str>>,
    /// The other names that find the block, each with the way in which it does.
    pub keys: Vec<(Key, Arc<str>)>,
    pub kind: BlockKind,
    /// Whether the block has no variable, and is reached through a buffer address.
    pub is_pointee: bool,
    /// The descriptor set, which WGSL calls the group.
    pub set: Option<u32>,
    /// `None` if the shader gives no binding, or if it depends on something that only the host (the
    /// Rust program that compiles the shader) knows.
    pub binding: Option<u32>,
    /// The length, if this is an array of blocks. It is `usize::MAX` if the length is not known.
    pub elements: Option<usize>,
    pub at: Location,
    pub block: B,
}

/// The ways in which a name finds a block. An earlier way wins over a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// The block's own name.
    Own,
    /// The block's instance name, or the name of its variable.
    Instance,
    /// The name of a struct that the block only wraps.
    WrappedStruct,
    /// The name of the member that holds that struct.
    WrappedMember,
    /// Any of the names above as its author wrote it, if a tool that composes shaders from modules
    /// has mangled it: `View` for `package_render_View`.
    Plain,
}

impl<B> Entry<B> {
    /// An entry with no other names and no binding.
    pub fn named(name: Arc<str>, kind: BlockKind, at: Location, block: B) -> Entry<B> {
        Entry {
            is_nameless: name.is_empty(),
            name,
            instance: None,
            keys: Vec::new(),
            kind,
            is_pointee: false,
            set: None,
            binding: None,
            elements: None,
            at,
            block,
        }
    }

    /// A copy of this entry that holds `block` in place of its own.
    pub fn with_block<C>(&self, block: C) -> Entry<C> {
        Entry {
            is_nameless: self.is_nameless,
            instance: self.instance.clone(),
            keys: self.keys.clone(),
            is_pointee: self.is_pointee,
            set: self.set,
            binding: self.binding,
            elements: self.elements,
            ..Entry::named(self.name.clone(), self.kind, self.at.clone(), block)
        }
    }

    /// What a message calls the block: a name that finds it, or else the call of a method of
    /// `ShaderBlocks` that does, such as `at(0, 2)`. It is empty if nothing finds the block.
    pub fn label(&self) -> String {
        let others = self.keys.iter().map(|(_, name)| name).chain(&self.instance);
        let name = [&self.name].into_iter().chain(others).find(|name| !name.is_empty());
        match (name, self.set.zip(self.binding)) {
            (Some(name), _) => name.chars().take(MAX_LABEL_CHARS).collect(),
            (None, Some((set, binding))) => format!("at({set}, {binding})"),
            (None, None) if self.kind == BlockKind::PushConstant => "push_constants()".into(),
            (None, None) => String::new(),
        }
    }

    /// The best way in which `name` finds this block, if any does. An empty name finds nothing.
    pub fn key_of(&self, name: &str) -> Option<Key> {
        let own = [(Key::Own, Some(&self.name)), (Key::Instance, self.instance.as_ref())];
        let all = own.into_iter().chain(self.keys.iter().map(|(key, name)| (*key, Some(name))));
        let matching = all.filter(|(_, own)| own.is_some_and(|own| **own == *name));
        matching.map(|(key, _)| key).min().filter(|_| !name.is_empty())
    }
}
