//! The crate's one error type, and the text of the errors that packing gives.
//!
//! Most modules write their message where they fail, and pass it to `Error::new` with an
//! `ErrorKind`. Packing cannot do that, because it must work without `std` and must not allocate.
//! It records a `Refusal` instead, which is a field's name and a few numbers, and `Display` turns
//! that into a sentence only if somebody prints the error.

#![forbid(unsafe_code)]

use core::fmt;

use ubo_layout::Type;

/// An error from any function of this crate.
///
/// Its text says what went wrong, and what to change. `Debug` prints the same text as `Display`, so
/// `unwrap` and a `main` that returns the error are readable too. To react to an error in code,
/// match on its [`kind`](Self::kind).
///
/// ```
/// use ubo_core::{Block, ErrorKind, UniformBlock};
///
/// #[derive(UniformBlock)]
/// #[ubo(layout = "std140")]
/// struct Tint {
///     color: [f32; 4],
/// }
///
/// let mut too_short = [0_u8; 8];
/// let error = Tint { color: [1.0; 4] }.write_into(&mut too_short[..]).unwrap_err();
///
/// assert_eq!(error.kind(), ErrorKind::SliceTooShort);
/// assert_eq!(
///     error.to_string(),
///     "block `Tint` takes 16 bytes, but the slice has 8: pass a longer one",
/// );
/// ```
#[derive(Clone)]
pub struct Error(ErrorDetail);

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
    /// A value that was read back does not convert to its field's type, or a count does not fit its
    /// list.
    InvalidValue,
    /// The program lacks this field's member, as `allow_inactive` permits, so the field has no
    /// offset.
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

/// What an `Error` holds. Packing allocates nothing even when it fails, so its errors keep numbers
/// and not text.
#[derive(Clone)]
enum ErrorDetail {
    /// The caller's slice has `len` bytes, but `block` takes `needed`.
    ShortSlice {
        block: &'static str,
        needed: usize,
        len: usize,
    },
    Refused(Refusal),
    /// An error from outside packing, whose text is already written.
    #[cfg(feature = "std")]
    Message(ErrorKind, std::string::String),
}

/// Why a field cannot be written or read.
#[derive(Clone, Copy)]
pub(crate) struct Refusal {
    /// The name of the field, for the message.
    pub field: &'static str,
    pub cause: Cause,
}

/// The reason for a `Refusal`, with the numbers that its message shows.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// A `field!` path has an index that is past the end of an array of `len` elements.
    NoSuchIndex { index: usize, len: usize },
    /// A `field!` path ends in a range that does not lie within an array of `len` elements.
    NoSuchRange { start: usize, end: usize, len: usize },
    /// A `field!` path has more steps than fit in the integer that records them.
    PathTooDeep,
    /// A value of `given` elements was to be written into a part of `needed` elements.
    WrongLength { given: usize, needed: usize },
    /// A list has more elements than its `#[ubo(max = ...)]` allows.
    ListTooLong { len: usize, max: usize },
    /// A list with `max = _` has more elements than the shader's array, whose length is `max`.
    LongerThanShader { len: usize, max: usize },
    /// A list had one length when it was measured, and another when it was written.
    ListChanged,
    /// An allocation of this size failed.
    OutOfMemory { bytes: usize },
    /// The caller wants to set a list's count to a number that is not from 0 to `max`.
    CountTooHigh { count: i32, max: usize },
    /// A list's count was read from a block's bytes, and is not from 0 to `max`.
    BadCount { count: i32, max: usize },
    /// A value was read from a block's bytes, and the conversion to `type_name` refused it.
    Rejected { type_name: &'static str },
    /// The field can be written, but not read. The text says why, as in "it is borrowed".
    OneWay(&'static str),
}

impl Refusal {
    #[cold]
    pub fn into_error(self) -> Error {
        Error(ErrorDetail::Refused(self))
    }
}

impl Error {
    /// Which kind of error this is, for a program that handles some kinds in its own way. [`Error`]
    /// has an example.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            ErrorDetail::ShortSlice { .. } => ErrorKind::SliceTooShort,
            ErrorDetail::Refused(Refusal { cause, .. }) => match cause {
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
            ErrorDetail::Message(kind, _) => kind,
        }
    }

    #[cfg(feature = "std")]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<std::string::String>) -> Error {
        Error(ErrorDetail::Message(kind, message.into()))
    }

    /// Converts an error of the shader readers. Their cures can name either a derive's options or
    /// the library's methods, and this picks the methods.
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
        Error(ErrorDetail::ShortSlice { block: block.name(), needed, len })
    }
}

/// Unwraps `outcome` for a public method that returns no `Result`. The panic shows the error's
/// text, at the line of the user's call.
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
            ErrorDetail::ShortSlice { block, needed, len } => write!(
                f,
                "block `{block}` takes {needed} bytes, but the slice has {len}: pass a longer one"
            ),
            ErrorDetail::Refused(refusal) => refusal.fmt(f),
            #[cfg(feature = "std")]
            ErrorDetail::Message(_, message) => f.write_str(message),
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
