//! The WGSL reader's errors, each beside its message, and the limits that it enforces.
//!
//! A message says what is wrong, where, and the cure: the edit that would put it right. Names such
//! as `{defines}` in a message are filled in only when it is shown, since a macro's user and a
//! `ShaderReader`'s user spell that option differently (see `crate::fault`).

use std::sync::Arc;

use ubo_layout::shown;

use super::tokens::{WgslToken, template};
use crate::expr::ExprCause;
use crate::fault::{Cures, Fault, faults};
use crate::location::Location;

/// The reader runs inside the Rust compiler, and these limits keep a wrong file from hanging or
/// crashing it. Each is far above what real shaders use.
pub(super) mod limits {
    /// The most files that one shader brings in.
    pub const FILES: usize = 1024;
    /// The most includes inside one another, imports that lead to other imports, segments in one
    /// path, and imports of one name.
    pub const IMPORT_DEPTH: usize = 64;
    /// The most names that one module imports.
    pub const IMPORTS: usize = 16_384;
    /// The most bytes in a number, or in one segment of a path.
    pub const WORD: usize = 1024;
    /// The deepest nesting of parentheses, operators and template lists in one expression.
    pub const NESTING: usize = 128;
    /// The most files and folders that one search for `#define_import_path` looks at.
    pub const LISTED: usize = 65_536;
}

// Why a shader, or one declaration in it, cannot be read.
faults!(
    #[cures(
        cures @ Cures { defines, undefined, include_dirs, prelude, packages, c_preprocessor, .. }
    )]
    pub(super) enum WgslError {
        #[says("cannot read the WGSL at {at}: {found} does not belong in `{name}`")]
        Syntax { name: String, at: Location, found: String },
        #[says("`{directive}` at {at} has no `{partner}`: add one")]
        Unpaired { directive: String, at: Location, partner: &'static str },
        #[says("the shader at {at} is past the limit of {limit} {what}: use fewer")]
        PastLimit { at: Location, limit: usize, what: &'static str },
        #[says(
            "the condition at {at} can change a block, and nothing says whether the host defines \
             {names}: put what it defines in {defines}, and the rest in {undefined}"
        )]
        Doubt { at: Location, names: String },
        #[says(
            "the condition at {at} can change a block, and ubo cannot work it out: use only \
             integers and names that stand for them, or pass the composed text"
        )]
        Condition { at: Location },
        #[says(
            "`{name}` is defined again at {at}, with another value: delete that `#define`, or give \
             it another name"
        )]
        Redefined { name: String, at: Location },
        #[says(
            "`{name}` at {at} is text that the host gives: put it in {defines}, or if the host \
             leaves nothing there, in {undefined}"
        )]
        OpenTemplate { name: String, at: Location },
        #[says("`{name}` at {at} is a value that the host gives: put it in {defines}")]
        NoDefine { name: String, at: Location },
        #[says(
            "`{name}` is `{value}`, which means nothing to the shader at {at}: {}",
            cures.values_are_text
        )]
        NoShaderText { name: String, value: String, at: Location },
        #[says(
            "the `@if` at {at} asks about `{name}`, which is `{value}`. Bevy turns a flag on for \
             any number, even 0: give it `true` or `false` in {defines}"
        )]
        NoFlag { name: String, value: String, at: Location },
        #[kind(Disputed)]
        #[says(
            "composers disagree: naga_oil, which Bevy uses, gives `{name}` at {at} other members \
             than C's preprocessor would. {quirks} Or if your engine's own preprocessor \
             follows C, add {c_preprocessor}"
        )]
        ComposersDiffer { name: String, at: Location, quirks: Arc<str> },
        /// The block has the error `cause` in C's reading, and not in naga_oil's.
        #[says(
            "{}. That is how a preprocessor that follows C reads the shader, and naga_oil does \
             not. {quirks}",
            cause.worded(cures)
        )]
        OnlyInC { cause: Fault, quirks: Arc<str> },
        #[kind(Disputed)]
        #[says(
            "composers disagree: naga_oil drops `@size` and `@align` from a struct that is \
             imported, which changes the layout of `{name}` at {at}: fill the gaps with padding \
             members, such as `pad0: u32`, instead. Or if your engine's own preprocessor follows \
             C, add {c_preprocessor}"
        )]
        AttributesDropped { name: String, at: Location },
        #[kind(Disputed)]
        #[says(
            "composers disagree: naga_oil writes `{name}` at {at} into the shader that imports it, \
             and `{scalar}` is declared anew at {declared}: give that another name"
        )]
        Captured { name: String, at: Location, scalar: &'static str, declared: Location },
        #[says(
            "`{name}` at {at} is a `buffer`, whose members only the code that views it knows: \
             check a struct that the code views it as, by that struct's name"
        )]
        Untyped { name: String, at: Location },
        #[says(
            "`{name}` at {at} is not declared: correct it, or if the host adds it, name its file \
             in {prelude}, its module's folder in {include_dirs}, or its value in {defines}{}",
            missing.iter().map(|note| note.worded(cures).to_string()).collect::<String>()
        )]
        Undeclared { name: String, at: Location, missing: Option<Fault> },
        #[says(
            "{name:?} at {at} was not found at {tried}: correct the path, or add the folder that \
             it starts from to {include_dirs}"
        )]
        NoFile { name: String, at: Location, tried: String },
        #[says(
            "there is no module `{path}` for {at}: name its package's folder in {packages}, or add \
             a folder with its file or its `#define_import_path` to {include_dirs}"
        )]
        NoPackage { path: String, at: Location },
        /// `is_own` says that the module was sought in the shader's own package.
        #[says(
            "the module `{path}` for {at} is in none of {folders}: correct the path, or the \
             package's folder in {}",
            if *is_own { include_dirs } else { packages }
        )]
        NoModule { path: String, at: Location, folders: String, is_own: bool },
        #[says(
            "both {} and {} say `#define_import_path {path}`: put the right one's folder first in \
             {include_dirs}",
            files.0, files.1
        )]
        TwoModules { path: String, files: (String, String) },
        #[says(
            "{file} has no type or constant `{name}`, which {at} asks for: correct the path, or \
             switch the declaration on with {defines}"
        )]
        NoItem { name: String, at: Location, file: String },
        #[says("`{name}` at {at} leads back to itself: break the cycle")]
        Cycle { name: String, at: Location },
        #[says("`{name}` is declared at {first} and, differently, at {second}: remove one")]
        Repeated { name: String, first: Location, second: Location },
        #[says(
            "`{name}` at {at} is an `override`, on which no block may depend: make it a `const`"
        )]
        Override { name: String, at: Location },
        #[says("cannot work out `{name}` at {at}, since {cause}: write the value as a number")]
        NoValue { name: String, at: Location, cause: ExprCause },
        #[says("`{name}` at {at} has {what}: make it {cure}")]
        Wrong { name: String, at: Location, what: String, cure: String },
        #[says(
            "`{name}` at {at} has a type that no buffer can hold: use numbers, and a `u32` for a \
             `bool`"
        )]
        NotShareable { name: String, at: Location },
        #[says(
            "`{name}` at {at} has an array with no length, which needs `var<storage>`: give it one"
        )]
        NoLength { name: Arc<str>, at: Location },
        /// `what` is a size, an offset or a stride. `bytes` has naga's value for it, and then the
        /// specification's.
        #[kind(Disputed)]
        #[says(
            "compilers disagree: `{name}` at {at} has the {what} {} in naga, but {} by the WGSL \
             specification and in browsers, since naga forgets an `@align` inside a nested struct: \
             write {}",
            bytes.0, bytes.1, cure.join(", and ")
        )]
        Disputed {
            name: String,
            at: Location,
            what: &'static str,
            bytes: (usize, usize),
            cure: Vec<String>,
        },
        /// This is appended to a message about something that is missing.
        #[says(". It may be behind an import that was skipped: {}", cause.worded(cures))]
        Skipped { cause: Fault },
        /// This too is appended to such a message.
        #[kind(NotFound)]
        #[says(". If it is a variable of an imported module, name that module's file")]
        MayBeImported,
    }
);

impl WgslError {
    /// The error for the token `user`, which stands for the value of `name`, when nothing gives
    /// that value. A template such as `{{NAME}}` has a cure of its own, since only a template may
    /// be left empty.
    pub fn no_value(name: &str, user: &WgslToken<'_>, at: Location) -> WgslError {
        match template(user.text) {
            Some(_) => WgslError::OpenTemplate { name: shown(name), at },
            None => WgslError::NoDefine { name: shown(name), at },
        }
    }
}
