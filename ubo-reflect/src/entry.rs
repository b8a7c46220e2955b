//! One block of a shader or a program, with all that can find it.

use std::sync::Arc;

use ubo_layout::BlockKind;

use crate::location::Location;

/// `B` is the block itself, or why it cannot be read. That refuses only those who ask for it.
#[derive(Clone, Debug)]
pub struct Entry<B> {
    /// Empty if a module gives it none.
    pub name: Arc<str>,
    /// Whether a module gives the block itself no name, so that its binding finds it. `name` may
    /// then be that of its variable, or of the struct that it wraps.
    pub is_nameless: bool,
    /// The name of its instance or variable.
    pub instance: Option<Arc<str>>,
    /// The other names that find it.
    pub keys: Vec<(Key, Arc<str>)>,
    pub kind: BlockKind,
    /// Whether the block has no variable, and is reached through an address.
    pub is_pointee: bool,
    pub set: Option<u32>,
    /// `None` too if only the host knows it.
    pub binding: Option<u32>,
    /// The length of an array of blocks, which is `usize::MAX` if it is not known.
    pub elements: Option<usize>,
    pub at: Location,
    pub block: B,
}

/// The ways in which a name finds a block. An earlier way wins over a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Own,
    Instance,
    /// The name of a struct that the block only wraps.
    WrappedStruct,
    /// The name of the member that holds that struct.
    WrappedMember,
    /// Any of the names above as its author wrote it, if a composer has mangled it.
    Plain,
}

impl<B> Entry<B> {
    /// With no other names and no binding.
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

    /// The same entry for another form of its block.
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

    /// A name that finds the block, or else the call that does.
    pub fn label(&self) -> String {
        let others = self.keys.iter().map(|(_, name)| name).chain(&self.instance);
        let name = [&self.name].into_iter().chain(others).find(|name| !name.is_empty());
        match (name, self.set.zip(self.binding)) {
            (Some(name), _) => name.chars().take(256).collect(),
            (None, Some((set, binding))) => format!("at({set}, {binding})"),
            (None, None) if self.kind == BlockKind::PushConstant => "push_constants()".into(),
            (None, None) => String::new(),
        }
    }

    /// The best way in which `name` finds this block.
    pub fn key_of(&self, name: &str) -> Option<Key> {
        let own = [(Key::Own, Some(&self.name)), (Key::Instance, self.instance.as_ref())];
        let all = own.into_iter().chain(self.keys.iter().map(|(key, name)| (*key, Some(name))));
        let same = all.filter(|(_, own)| own.is_some_and(|own| **own == *name));
        same.map(|(key, _)| key).min().filter(|_| !name.is_empty())
    }
}
