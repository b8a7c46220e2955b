//! What a shader cannot tell about itself, so that a reading has to assume it.

use crate::Location;

use crate::prelude::*;

pub(crate) const WHAT_DEFINES_TAKES: &str = "the values in `defines(...)` are GLSL text, such as `4`, `float` or a macro \
    of the shader's, and never Rust constants: write the number there";

/// Each says what the first reading assumes. The gravest come last.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guess {
    /// That an import which was skipped does not define `name`.
    NotImported { name: Arc<str>, import: Arc<str> },
    /// That the compiler does not define this macro.
    Extension(Arc<str>),
    /// That the host does not add this `#version`.
    NotVersion { number: u32, profile: &'static str },
    /// That `#if` works in 32 bits.
    NarrowConditions,
    /// That constants are folded in double precision.
    DoublePrecision,
    /// That a `//` comment goes on after a `\`.
    CommentsContinue,
    /// That a condition which cannot be evaluated holds. The text says why, and has the cure.
    Holds(Arc<str>),
    /// That a name which the host's macro `define` leaves in one `#if` stands for 0.
    HostValue { file: Arc<str>, line: usize, define: Arc<str>, name: Arc<str> },
}

/// Where each guess was needed, with the number of tokens that came before.
pub(crate) type Guesses = BTreeMap<Guess, Vec<(usize, Location)>>;

/// The guesses that a reading takes the other way.
pub(crate) type Reversed<'a> = BTreeSet<&'a Guess>;

impl Guess {
    pub fn doubt(&self, block: &str, at: &Location) -> String {
        let cause = match self {
            Guess::NotImported { name, import } => format!(
                "whether `{name}` is defined, which {at} asks. It is read as undefined: pass it in `defines(...)`, \
                 or write `#undef {name}` before that line{import}"
            ),
            Guess::Extension(name) if &**name == "GL_SPIRV" => format!(
                "`GL_SPIRV`, which {at} asks about, and which only some compilers define for Vulkan. It is read as \
                 undefined: ask about `VULKAN` there, or pass it in `defines(...)`"
            ),
            Guess::Extension(name) => format!(
                "the extension `{name}`, which {at} asks about, and which a driver may or may not have. It is \
                 read as absent. If your drivers have it, write `#extension {name} : require`, or pass it in \
                 `defines(...)`; if not, ask about a macro of your own there"
            ),
            Guess::NotVersion { .. } => format!(
                "the version of GLSL, which {at} asks about, but no `#version` line comes before it. Its macros are \
                 read as undefined: add that line, or pass `__VERSION__`, and for ES `GL_ES`, in `defines(...)`"
            ),
            Guess::NarrowConditions => format!(
                "the condition at {at}, which is true for some compilers and false for others, since some work in 32 bits \
                 and some in 64. It is read in 32: keep its numbers from 0 to 2147483647"
            ),
            Guess::DoublePrecision => format!(
                "the float arithmetic at {at}, which some compilers do in single and some in double precision. It is read \
                 in double: use integers there, or `round` before converting"
            ),
            Guess::CommentsContinue => format!(
                "the comment at {at}, which ends in `\\`. Before version 420, only some compilers take the next line into \
                 it, as it is read here: remove the `\\`"
            ),
            Guess::Holds(why) => why.to_string(),
            Guess::HostValue { define, name, .. } => format!(
                "the condition at {at}, where the value of `{define}` leaves `{name}` undefined, so that it \
                 would count as 0: {WHAT_DEFINES_TAKES}"
            ),
        };
        format!("`{block}` depends on {cause}")
    }
}
