//! Tells the members that are padding from those that a shader reads.

use std::collections::BTreeSet;

use ubo_layout::PaddingSign;

/// What a shader's code shows about members that are named like padding. A driver's table shows
/// nothing, which is the default.
#[derive(Clone, Debug, Default)]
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
