//! The GLSL reader's errors, each beside its message.
//!
//! A message says what is wrong, where, and the cure: the edit that would put it right. Names such
//! as `{defines}` in a message are filled in only when it is shown, since a macro's user and a
//! `ShaderReader`'s user spell that option differently (see `crate::fault`).
//!
//! [`GlslError`] and [`InDoubt`] are whole messages. The other types are pieces of them.

use std::fmt;

use super::limits;
use crate::expr::ExprCause;
use crate::fault::{Cures, Fault, faults};
use crate::location::Location;
use crate::prelude::*;

// Why a shader, or one declaration in it, cannot be read.
faults!(
    #[cures(cures @ Cures { defines, include_dirs, .. })]
    pub(super) enum GlslError {
        /// A comment, an `#if`, a `layout(` or a body lacks its `end`. `ends` is the verb for that.
        #[says("{what} at {at} never {ends}: add `{end}`")]
        Open { what: String, at: Location, ends: &'static str, end: &'static str },
        #[says("the `#{keyword}` at {at} has no `#if`: remove it")]
        NoIf { keyword: Arc<str>, at: Location },
        #[says("the macro at {at} has the parameter `{name}` twice: rename one")]
        RepeatedParameter { name: Arc<str>, at: Location },
        #[says(
            "`{name}` has another value at {at} than in {defines}: remove one, or put this one \
             under `#ifndef {name}`"
        )]
        Redefined { name: Arc<str>, at: Location },
        /// The preprocessor reached the `#error` that is spelled `line`.
        #[says("the shader stops at {at} with `{line}`: pass what it needs in {defines}")]
        Stops { line: String, at: Location },
        #[says(
            "{at} includes {name:?}, but no file is opened for a text: pass the text with its \
             includes filled in, or name their folder in {include_dirs}"
        )]
        IncludeInText { name: String, at: Location },
        #[says(
            "cannot find {name:?}, which {at} includes, at {tried}: correct the path, or add the \
             folder that it starts from to {include_dirs}"
        )]
        IncludeMissing { name: String, at: Location, tried: String },
        #[says("the includes form a cycle, {}: break it, or add `#pragma once`", ring.join(" -> "))]
        IncludeCycle { ring: Vec<Arc<str>> },
        #[says("at {at}, the shader is past the {limit}")]
        PastLimit { limit: Limit, at: Location },
        #[says(
            "`{name}` depends on `{line}` at {at}, which is no directive of GLSL, so an engine may \
             put members in its place. Write those members out or `#include` them, or move the \
             directive out of the braces"
        )]
        Placeholder { name: Arc<str>, line: String, at: Location },
        #[says(
            "a struct cannot be defined inside `{name}`, as the one at {at} is: give it a name, \
             and declare it before"
        )]
        InnerStruct { name: Arc<str>, at: Location },
        #[says("`{name}` at {at} has no members: add one, or switch one on with {defines}")]
        NoMembers { name: Arc<str>, at: Location },
        #[says(
            "cannot read `{text}` at {at} as a member: write `type name;`, or pass the host's \
             macros in {defines}"
        )]
        NoMember { text: String, at: Location },
        #[says(
            "`{name}` at {at} is a GLSL type that ubo does not support: pack such values into a \
             `uint`, and unpack them in the shader, or leave this block out"
        )]
        ExoticType { name: Arc<str>, at: Location },
        #[says(
            "`atomic_uint` at {at} is a GLSL type that no block can hold: use a `uint` with \
             `atomicAdd`"
        )]
        Counter { at: Location },
        #[says("the type `{name}` at {at} is {reason}: switch it on with {defines}")]
        TypeSwitchedOff { name: Arc<str>, at: Location, reason: Arc<str> },
        #[says(
            "`{name}` at {at} is no type that a block can hold: declare the struct before this \
             line, or pass the host's macro in {defines}"
        )]
        NoType { name: Arc<str>, at: Location },
        #[says("`{name}` at {at} is no {what}: if it is the host's macro, pass it in {defines}")]
        NoQualifier { name: Arc<str>, at: Location, what: &'static str },
        #[says(
            "cannot work out the {what} at {at}, since {why}: {}",
            cure_for_value(*is_from_host, cures)
        )]
        NoNumber { what: &'static str, at: Location, why: Box<NoValue>, is_from_host: bool },
        #[says(
            "the {what} at {at} is {value}: use one from {least} to the limit of {}",
            crate::limits::SCALARS
        )]
        OutOfRange { what: &'static str, at: Location, value: i64, least: i64 },
        #[says("the alignment at {at} is {align}: use a power of two")]
        Alignment { at: Location, align: usize },
        /// `fault` is about something that is missing, and `note` is an [`ImportNote`] that says
        /// where it may be.
        #[says("{}{}", fault.worded(cures), note.worded(cures))]
        Noted { fault: Fault, note: Fault },
    }
);

/// Which of the bounds in `limits` a shader has passed.
pub(super) enum Limit {
    Tokens,
    Includes,
    IncludeDepth,
    Expansion,
    Conditions,
    MacroCalls,
}

impl Limit {
    /// The error for passing this limit at the line `at`.
    pub fn at(self, at: &Location) -> Fault {
        GlslError::PastLimit { limit: self, at: at.clone() }.into()
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ONCE: &str = "add `#pragma once` to the included files";
        let (limit, what, cure) = match self {
            Limit::Tokens => (limits::TOKENS, "tokens", ONCE),
            Limit::Includes => (limits::INCLUDES, "includes", ONCE),
            Limit::IncludeDepth => (limits::INCLUDE_DEPTH, "nested includes", "flatten them"),
            Limit::Conditions => (limits::NESTING, "nested conditions", "flatten them"),
            Limit::MacroCalls => (limits::NESTING, "nested macro calls", "flatten them"),
            Limit::Expansion => {
                (limits::EXPANSION, "tokens for macros", "move the blocks to a file of their own")
            }
        };
        write!(f, "limit of {limit} {what}: {cure}")
    }
}

// A sentence that is appended to a message about something missing. `list` has the latest imports
// that were skipped, any of which may have declared that thing.
faults!(
    #[cures(Cures { include_dirs, .. })]
    pub(super) enum ImportNote {
        #[says(". It may come from {list}, which was skipped: pass the text with that filled in")]
        InText { list: String },
        #[says(". The engine may define it at {list}, which names no file")]
        NamesNoFile { list: String },
        #[says(
            ". It may come from {list}, whose file was not found: add its folder to {include_dirs}"
        )]
        NotFound { list: String },
    }
);

// What a guess is about, and how the user can settle it. Each message follows "depends on" in an
// `InDoubt`.
faults!(
    #[cures(cures @ Cures { defines, undefined, .. })]
    pub(super) enum Unknown {
        #[says(
            "whether `{name}` is defined, which {at} asks: if the host defines it, pass it in \
             {defines}, and if not, in {undefined}{}",
            note.as_ref().map_or(String::new(), |note| note.worded(cures).to_string())
        )]
        Name { name: Arc<str>, at: Location, note: Option<Fault> },
        #[says(
            "the extension `{name}`, which {at} asks about, and which a driver may or may not \
             have. If your drivers have it, write `#extension {name} : require`, or pass it in \
             {defines}; if not, pass it in {undefined}"
        )]
        Extension { name: Arc<str>, at: Location },
        #[says(
            "`GL_SPIRV`, which {at} asks about, and which only some compilers define for Vulkan: \
             ask about `VULKAN` there, or pass it in {defines} or {undefined}"
        )]
        SpirV { at: Location },
        #[says(
            "`{name}`, which {at} asks about, but no `#version` line comes before it: add that \
             line, or pass `__VERSION__`, and for ES `GL_ES`, in {defines}"
        )]
        Version { name: Arc<str>, at: Location },
        #[says(
            "the condition at {at}, where the value of `{define}` leaves `{name}` undefined: {}",
            cure_for_value(true, cures)
        )]
        HostValue { define: Arc<str>, name: Arc<str>, at: Location },
        #[says(
            "the condition at {at}, where `{define}` gives `{name}`, but GLSL's `#if` needs a \
             number: give `{define}` the value 1 or 0 instead of `true` or `false`"
        )]
        HostFlag { define: Arc<str>, name: Arc<str>, at: Location },
        #[says(
            "the condition at {at}, which cannot be evaluated, since {why}: {}",
            cure_for_value(*is_from_host, cures)
        )]
        Condition { at: Location, why: Box<NoValue>, is_from_host: bool },
        #[says(
            "the condition at {at}, which is true for some compilers and false for others, since \
             some work in 32 bits and some in 64: keep its numbers from 0 to 2147483647"
        )]
        Width { at: Location },
        #[says(
            "the float arithmetic at {at}, which some compilers do in single and some in double \
             precision: use integers there, or `round` before converting"
        )]
        Precision { at: Location },
        #[says(
            "the comment at {at}, which ends in `\\`. Before version 420, only some compilers take \
             the next line into it: remove the `\\`"
        )]
        Comment { at: Location },
    }
);

// The error of a block or struct that rests on a guess.
faults!(
    #[cures(cures)]
    pub(super) enum InDoubt {
        /// `unknown` is the [`Unknown`] to blame, and `others` are further macros that may matter.
        /// `is_proven` is false if there were too many ways to read the shader to try them all.
        #[says(
            "`{name}` {} on {}{}{}",
            if *is_proven { "depends" } else { "may depend" },
            unknown.worded(cures),
            if others.is_empty() { "" } else { ". These names may change it too: " },
            others.join(", ")
        )]
        Depends { name: Arc<str>, unknown: Fault, is_proven: bool, others: Vec<Arc<str>> },
    }
);

/// The cure for an expression that has no value. If its text came from one of the host's defines,
/// the usual mistake is to have written the name of a Rust constant there.
fn cure_for_value(is_from_host: bool, Cures { defines, values_are_text, .. }: &Cures) -> String {
    match is_from_host {
        true => String::from(*values_are_text),
        false => format!("if the host sets it, pass it in {defines}"),
    }
}

/// Why an expression has no value. It is worded to follow "since".
pub(super) enum NoValue {
    /// A cause that GLSL has in common with WGSL, such as a division by zero.
    Shared(ExprCause),
    EndsEarly,
    Unexpected(String),
    /// A literal that is malformed, or too large for its type.
    TooWide(Arc<str>),
    NoConstant(Arc<str>),
    /// The value of the host's macro (first) has a name (second) that the shader does not declare.
    FromHost(Arc<str>, Arc<str>),
    NoFunction(Arc<str>),
}

impl From<ExprCause> for Box<NoValue> {
    fn from(cause: ExprCause) -> Box<NoValue> {
        Box::new(NoValue::Shared(cause))
    }
}

impl fmt::Display for NoValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoValue::Shared(cause) => cause.fmt(f),
            NoValue::EndsEarly => f.write_str("the expression ends too early"),
            NoValue::Unexpected(text) => write!(f, "`{text}` is no part of a constant expression"),
            NoValue::TooWide(text) => write!(f, "`{text}` is no number of 32 bits"),
            NoValue::NoConstant(name) => write!(f, "`{name}` is no macro and no integer constant"),
            NoValue::FromHost(define, name) => {
                write!(f, "the value of `{define}` leaves `{name}` undefined")
            }
            NoValue::NoFunction(name) => {
                write!(f, "`{name}(...)` is no macro call, and ubo does not evaluate it")
            }
        }
    }
}
