//! Tells the members that are padding from those that a shader reads.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use ubo_layout::PaddingSign;

use crate::tree::Record;

/// What a shader's code shows about members that are named like padding. A driver's table shows
/// nothing, which is the default.
#[derive(Clone, Debug, Default, Hash)]
pub struct Usage {
    /// Whether a person wrote the names. A compiler starts the names that it makes up with `_`.
    is_text: bool,
    /// The names like padding that the code uses.
    used: BTreeSet<Box<str>>,
}

/// Whether the shader reads a member.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reality {
    Real,
    /// It is padding, unless the Rust struct has a field of its name.
    NeedsNamesake,
    Padding,
}

impl Usage {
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

    /// Whether it makes a difference that the code uses `name`.
    #[cfg(feature = "reader")]
    pub(crate) fn matters(name: &str) -> bool {
        // A macro runs this unoptimised on each word of the code. Every padding word has a `d`.
        name.starts_with('_') || name.contains(['d', 'D']) && ubo_layout::is_padding(name)
    }

    /// What this says about the members of `record`, at any depth, and about no other name.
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

    /// Whether a struct needs no field for the member `name`.
    pub fn is_padding(&self, name: &str) -> bool {
        self.reality(name) != Reality::Real
    }

    pub(crate) fn reality(&self, name: &str) -> Reality {
        match PaddingSign::of(name) {
            PaddingSign::None => Reality::Real,
            _ if self.used.contains(name) => Reality::Real,
            PaddingSign::Underscore if !self.is_text => Reality::Real,
            PaddingSign::Underscore | PaddingSign::Word => Reality::NeedsNamesake,
            PaddingSign::Certain => Reality::Padding,
        }
    }
}
