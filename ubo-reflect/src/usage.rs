//! Tells the members that are only padding, and need no Rust field, from those that hold data.
//!
//! A member's name is the first sign: `pad0` is surely padding, and `_tail` or `pad_h` may be. The
//! shader's code is the second: a member that it reads holds data, whatever it is called. Each
//! reader notes in a [`Usage`] the names of that sort which the code uses, and [`Usage::role`]
//! weighs the two signs. Only names are kept, so a use counts for every member of that name.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use ubo_layout::PaddingSign;

use crate::tree::Record;

/// What a shader's code shows about members that are named like padding. The default shows nothing,
/// as for a block that a GL driver reported.
#[derive(Clone, Debug, Default, Hash)]
pub struct Usage {
    /// Whether the names come from a text, so that a person wrote them. A compiler starts the names
    /// that it makes up with `_`, so elsewhere that is no sign of padding.
    is_text: bool,
    /// The names that look like padding, and that the code uses.
    used: BTreeSet<Box<str>>,
}

/// Whether a member holds data or is padding.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MemberRole {
    /// The member holds data, so a Rust field has to supply it.
    Real,
    /// The member is padding, unless the Rust struct has a field of its name.
    NeedsNamesake,
    /// The member is surely padding.
    Padding,
}

impl Usage {
    /// An empty usage for a shader that is read from GLSL or WGSL.
    #[cfg(any(feature = "glsl", feature = "wgsl"))]
    pub(crate) fn of_text() -> Usage {
        Usage { is_text: true, used: BTreeSet::new() }
    }

    /// Notes that the code uses `name`.
    #[cfg(feature = "reader")]
    pub(crate) fn note(&mut self, name: &str) {
        if Usage::matters(name) && !self.used.contains(name) {
            self.used.insert(name.into());
        }
    }

    /// Whether `name` looks like padding, so that it makes a difference if the code uses it.
    #[cfg(feature = "reader")]
    pub(crate) fn matters(name: &str) -> bool {
        // A macro runs this unoptimised on each word of the code. Every word that `is_padding`
        // knows has a `d`, so that quick test comes first.
        name.starts_with('_') || name.contains(['d', 'D']) && ubo_layout::is_padding(name)
    }

    /// A copy of this usage that has only the names of the members of `record`, at any depth.
    pub fn within(&self, record: &Record) -> Usage {
        let mut within = Usage { is_text: self.is_text, used: BTreeSet::new() };
        let mut pending = if self.used.is_empty() { Vec::new() } else { vec![record] };
        let mut visited = HashSet::new();
        while let Some(record) = pending.pop() {
            for member in &record.members {
                within.used.extend(self.used.get(&*member.name).cloned());
                let inner = member.inner_record().filter(|it| visited.insert(Arc::as_ptr(it)));
                pending.extend(inner.map(|inner| &**inner));
            }
        }
        within
    }

    /// Adds what another shader's code uses. Returns whether any of that is new.
    pub fn add(&mut self, other: &Usage) -> bool {
        let known = self.used.len();
        self.used.extend(other.used.iter().cloned());
        self.used.len() > known
    }

    /// Whether a Rust struct may leave out a field for the member `name`.
    pub fn is_padding(&self, name: &str) -> bool {
        self.role(name) != MemberRole::Real
    }

    /// Whether the member `name` holds data, going by its name and by the code's use of it.
    pub(crate) fn role(&self, name: &str) -> MemberRole {
        match PaddingSign::of(name) {
            PaddingSign::None => MemberRole::Real,
            _ if self.used.contains(name) => MemberRole::Real,
            PaddingSign::Underscore if !self.is_text => MemberRole::Real,
            PaddingSign::Underscore | PaddingSign::Word => MemberRole::NeedsNamesake,
            PaddingSign::Certain => MemberRole::Padding,
        }
    }
}
