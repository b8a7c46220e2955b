//! The crate's one error type.

#![forbid(unsafe_code)]

use core::fmt;

use ubo_layout::Type;

/// What went wrong, and how to cure it. `Debug` prints the same text as `Display`.
#[derive(Clone)]
pub struct Error(Detail);

/// The kinds of [`Error`], for programs that react to some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program has no active block of that name.
    BlockNotFound,
    /// The struct and the program's block differ.
    Mismatch,
    /// The program is not linked, or was deleted.
    InvalidProgram,
    /// An offset table is impossible: its members overlap, or run past its size.
    InvalidTable,
    /// A slice is shorter than the block.
    SliceTooShort,
    /// An index or a length does not fit an array, a list, a stream or an arena.
    OutOfRange,
    /// A conversion refused the value that was read, or a count does not fit its list.
    InvalidValue,
    /// The program lacks this field, so it has no offset.
    Inactive,
    /// A size or a binding point is past a limit, or past what memory holds.
    LimitExceeded,
    /// The context or the GLSL version lacks a feature, or a field can only be written.
    Unsupported,
    /// A name cannot be declared in a shader.
    InvalidName,
    /// The driver could not create, allocate or map a buffer.
    Driver,
    /// A shader cannot be read, or does not tell what a block holds.
    InvalidSource,
}

/// Packing allocates nothing even when it fails, so its errors keep numbers and not text.
#[derive(Clone)]
enum Detail {
    ShortSlice {
        block: &'static str,
        needed: usize,
        len: usize,
    },
    Refused(Refusal),
    #[cfg(feature = "std")]
    Message(ErrorKind, std::string::String),
}

/// Why a field cannot be written or read.
#[derive(Clone, Copy)]
pub(crate) struct Refusal {
    pub field: &'static str,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    NoSuchIndex {
        index: usize,
        len: usize,
    },
    NoSuchRange {
        start: usize,
        end: usize,
        len: usize,
    },
    PathTooDeep,
    WrongLength {
        given: usize,
        needed: usize,
    },
    ListTooLong {
        len: usize,
        max: usize,
    },
    /// Of a list with `max = _`.
    LongerThanShader {
        len: usize,
        max: usize,
    },
    ListChanged,
    OutOfMemory {
        bytes: usize,
    },
    /// A count that was given to be written.
    CountTooHigh {
        count: i32,
        max: usize,
    },
    /// A count that was read.
    BadCount {
        count: i32,
        max: usize,
    },
    Rejected {
        type_name: &'static str,
    },
    /// The text says why, as in "it is borrowed".
    OneWay(&'static str),
}

impl Refusal {
    #[cold]
    pub fn into_error(self) -> Error {
        Error(Detail::Refused(self))
    }
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Detail::ShortSlice { .. } => ErrorKind::SliceTooShort,
            Detail::Refused(Refusal { cause, .. }) => match cause {
                Cause::NoSuchIndex { .. }
                | Cause::NoSuchRange { .. }
                | Cause::WrongLength { .. }
                | Cause::ListTooLong { .. }
                | Cause::LongerThanShader { .. }
                | Cause::ListChanged
                | Cause::CountTooHigh { .. } => ErrorKind::OutOfRange,
                Cause::PathTooDeep | Cause::OutOfMemory { .. } => ErrorKind::LimitExceeded,
                Cause::BadCount { .. } | Cause::Rejected { .. } => ErrorKind::InvalidValue,
                Cause::OneWay(_) => ErrorKind::Unsupported,
            },
            #[cfg(feature = "std")]
            Detail::Message(kind, _) => kind,
        }
    }

    #[cfg(feature = "std")]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<std::string::String>) -> Error {
        Error(Detail::Message(kind, message.into()))
    }

    #[cfg(feature = "std")]
    pub(crate) fn of_fault(fault: impl core::borrow::Borrow<ubo_reflect::Fault>) -> Error {
        use ubo_reflect::{Cures, FaultKind};
        let kind = match fault.borrow().kind() {
            FaultKind::Invalid => ErrorKind::InvalidSource,
            FaultKind::Disputed => ErrorKind::Unsupported,
            FaultKind::NotFound => ErrorKind::BlockNotFound,
            FaultKind::Mismatch => ErrorKind::Mismatch,
        };
        Error::new(kind, std::format!("{}", fault.borrow().worded(Cures::LIBRARY)))
    }

    #[inline]
    pub(crate) fn short_slice(block: &Type, needed: usize, len: usize) -> Error {
        Error(Detail::ShortSlice { block: block.name(), needed, len })
    }
}

/// The value, for a method that has no `Result` and panics with the error's text.
#[inline]
#[track_caller]
pub(crate) fn or_panic<T>(outcome: Result<T, Error>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Detail::ShortSlice { block, needed, len } => write!(
                f,
                "block `{block}` takes {needed} bytes, but the slice has {len}: pass a longer one"
            ),
            Detail::Refused(refusal) => refusal.fmt(f),
            #[cfg(feature = "std")]
            Detail::Message(_, message) => f.write_str(message),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = self.field;
        match self.cause {
            Cause::NoSuchIndex { index, len } => write!(
                f,
                "index {index} is out of range for `{field}`, which has {len} elements: \
                 use a lower one"
            ),
            Cause::NoSuchRange { start, end, len } => write!(
                f,
                "the range {start}..{end} does not fit `{field}`, which has {len} elements: \
                 use one that lies within 0..{len}"
            ),
            Cause::PathTooDeep => write!(
                f,
                "the path to `{field}` passes through too many structs: end it at one further out"
            ),
            Cause::WrongLength { given, needed } => write!(
                f,
                "this part of `{field}` has {needed} elements, but the value has {given}: \
                 pass that many, or name a range of that length. Only `write` and `resize` resize \
                 a buffer"
            ),
            Cause::ListTooLong { len, max } => write!(
                f,
                "list `{field}` has {len} elements, but its `max` is {max}: pass fewer, or raise \
                 `max` and the array's length in the shader"
            ),
            Cause::LongerThanShader { len, max } => write!(
                f,
                "list `{field}` has {len} elements, but the shader's array has {max}: \
                 pass fewer, or compile the shader with a longer array"
            ),
            Cause::OutOfMemory { bytes } => write!(
                f,
                "`{field}` needs {bytes} bytes, and memory ran out: \
                 free some, or read a range at a time"
            ),
            Cause::ListChanged => write!(
                f,
                "list `{field}` changed its length while it was written, so the block is half \
                 done: have its conversion or `Deref` give the same list each time, and write again"
            ),
            Cause::CountTooHigh { count, max } => write!(
                f,
                "a count of {count} in `{field}` would send the shader out of its array: \
                 use one from 0 to {max}"
            ),
            Cause::BadCount { count, max } => write!(
                f,
                "the count of list `{field}` is {count}, which is not from 0 to {max}: \
                 check what wrote these bytes, and under which layout"
            ),
            Cause::Rejected { type_name } => write!(
                f,
                "field `{field}` holds a value that does not convert to `{type_name}`: check what \
                 wrote these bytes and under which layout, and that the type has a `from_glsl`"
            ),
            Cause::OneWay(why) => write!(
                f,
                "field `{field}` cannot be read, since {why}: read the other parts with `get` or \
                 `read_field`, or read into a struct that owns plain values"
            ),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
