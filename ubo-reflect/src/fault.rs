//! The error type of this crate, and the macro that declares its causes.
//!
//! Each message offers a *cure*, the edit that makes the error go away, and the cure depends on who
//! is asking. A user of the macros has to add `defines(...)`, where a user of the library has to
//! call `ShaderReader::define`. So a [`Fault`] holds its cause as typed data, and becomes text only
//! in [`Fault::worded`], when the caller says how it spells each option ([`Cures`]).
//!
//! Each file declares its own causes with `faults!`, each beside its message.

use std::fmt;
use std::sync::Arc;

pub type Result<T> = std::result::Result<T, Fault>;

/// Why a shader or a block cannot be read or found. It is cheap to clone.
#[derive(Clone)]
pub struct Fault(Arc<dyn FaultCause>);

/// The class of a fault. ubo-core turns each into one of its `ErrorKind`s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    /// The source cannot be read, or does not tell what a block holds.
    Invalid,
    /// The block is well formed, but compilers lay it out differently.
    Disputed,
    /// The shader has no block or struct of the name, kind or binding that was asked for.
    NotFound,
    /// What the caller asks for does not fit the shader.
    Mismatch,
}

/// The data behind a [`Fault`]. `faults!` implements this for each enum that it declares.
pub trait FaultCause: Send + Sync + 'static {
    fn kind(&self) -> FaultKind;

    /// Writes the message: what is wrong, at which file and line, and the cure.
    fn word(&self, f: &mut fmt::Formatter<'_>, cures: &Cures) -> fmt::Result;
}

/// How a caller spells each option that a cure may name.
pub struct Cures {
    pub defines: &'static str,
    pub undefined: &'static str,
    pub include_dirs: &'static str,
    pub prelude: &'static str,
    pub packages: &'static str,
    pub compiled_from: &'static str,
    pub vulkan: &'static str,
    pub specialize: &'static str,
    pub c_preprocessor: &'static str,
    /// The cure for a define whose value is the name of a Rust constant.
    pub values_are_text: &'static str,
    /// Where a relative path starts.
    pub root: &'static str,
}

impl Cures {
    /// The spellings for users of the derives and of `include_blocks!`.
    pub const MACROS: &Cures = &Cures {
        defines: "`defines(...)`",
        undefined: "`undefined(...)`",
        include_dirs: "`include_dirs(...)`",
        prelude: "`prelude(...)`",
        packages: "`packages(...)`",
        compiled_from: "`compiled_from = \"...\"`",
        vulkan: "the option `vulkan`",
        specialize: "`specialize(...)`",
        c_preprocessor: "the option `c_preprocessor`",
        values_are_text: "the values in `defines(...)` are shader text, such as `4`, and never \
            Rust constants. Write the value out, or check the struct in a test with a \
            `ShaderReader`, which takes constants",
        root: "the folder of your Cargo.toml",
    };

    /// The spellings for users of `ShaderReader` and `ShaderBlocks`, who read shaders at run time.
    pub const LIBRARY: &Cures = &Cures {
        defines: "`ShaderReader::define` or a `#define` in the text",
        undefined: "`ShaderReader::undefine`",
        include_dirs: "`ShaderReader::include_dir`",
        prelude: "`ShaderReader::prelude`",
        packages: "`ShaderReader::package`",
        compiled_from: "`ShaderReader::compiled_from`",
        vulkan: "`ShaderReader::vulkan`",
        specialize: "`ShaderBlocks::specialize`",
        c_preprocessor: "`ShaderReader::c_preprocessor`",
        values_are_text: "a value for `ShaderReader::define` is shader text, such as `4`. Pass a \
            Rust constant itself, and not its name",
        root: "the working directory",
    };
}

impl Fault {
    pub fn kind(&self) -> FaultKind {
        self.0.kind()
    }

    /// The message, with each option spelled as in `cures`.
    pub fn worded<'a>(&'a self, cures: &'a Cures) -> impl fmt::Display + 'a {
        struct Worded<'a>(&'a dyn FaultCause, &'a Cures);
        impl fmt::Display for Worded<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.word(f, self.1)
            }
        }
        Worded(&*self.0, cures)
    }
}

impl<C: FaultCause> From<C> for Fault {
    fn from(cause: C) -> Fault {
        Fault(Arc::new(cause))
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.worded(Cures::MACROS), f)
    }
}

/// Declares an enum of causes, each beside its message.
///
/// `#[cures(pattern)]` binds the caller's [`Cures`] for the messages. `#[says(...)]` takes the
/// arguments of `format!`, where the variant's fields are in scope. `#[kind(...)]` is a
/// [`FaultKind`], and `Invalid` if it is left out.
macro_rules! faults {
    (
        #[cures($cures:pat)]
        $visibility:vis enum $name:ident {$(
            $(#[doc = $doc:literal])*
            $(#[kind($kind:ident)])?
            #[says($($message:tt)+)]
            $variant:ident $({ $($field:ident: $ty:ty),* $(,)? })?
        ),+ $(,)?}
    ) => {
        $visibility enum $name {
            $($(#[doc = $doc])* $variant { $($($field: $ty),*)? }),+
        }

        impl $crate::fault::FaultCause for $name {
            fn kind(&self) -> $crate::fault::FaultKind {
                use $crate::fault::FaultKind;
                // The array starts with the variant's own kind, if the variant states one.
                match self {
                    $($name::$variant { .. } => [$(FaultKind::$kind,)? FaultKind::Invalid][0]),+
                }
            }

            fn word(
                &self,
                f: &mut std::fmt::Formatter<'_>,
                $cures: &$crate::fault::Cures,
            ) -> std::fmt::Result {
                match self {
                    $($name::$variant { $($($field),*)? } => write!(f, $($message)+)),+
                }
            }
        }
    };
}

pub(crate) use faults;
