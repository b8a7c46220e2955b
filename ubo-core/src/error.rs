//! The crate's one error type.

use core::fmt;

use crate::convert::Rejected;
use crate::describe::Type;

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
    /// An index or a length does not fit an array or a stream.
    OutOfRange,
    /// A conversion refused the value that was read.
    InvalidValue,
    /// The program lacks this field, so it has no offset.
    Inactive,
    /// A size or a binding point is past the driver's limit.
    LimitExceeded,
    /// The context or the GLSL version lacks a feature.
    Unsupported,
    /// A name cannot be declared in GLSL.
    InvalidName,
    /// The driver could not create, allocate or map a buffer.
    Driver,
}

/// Packing allocates nothing even when it fails, so its errors keep numbers and not text.
#[derive(Clone)]
enum Detail {
    ShortSlice {
        block: &'static str,
        needed: usize,
        len: usize,
    },
    OutOfRange {
        array: &'static str,
        index: usize,
        len: usize,
    },
    Rejected(Rejected),
    #[cfg(feature = "std")]
    Message(ErrorKind, std::string::String),
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Detail::ShortSlice { .. } => ErrorKind::SliceTooShort,
            Detail::OutOfRange { .. } => ErrorKind::OutOfRange,
            Detail::Rejected(_) => ErrorKind::InvalidValue,
            #[cfg(feature = "std")]
            Detail::Message(kind, _) => kind,
        }
    }

    #[cfg(feature = "std")]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<std::string::String>) -> Error {
        Error(Detail::Message(kind, message.into()))
    }

    #[inline]
    pub(crate) fn short_slice(block: &Type, needed: usize, len: usize) -> Error {
        Error(Detail::ShortSlice { block: block.name(), needed, len })
    }

    pub(crate) fn out_of_range(array: &'static str, index: usize, len: usize) -> Error {
        Error(Detail::OutOfRange { array, index, len })
    }

    pub(crate) fn rejected(rejected: Rejected) -> Error {
        Error(Detail::Rejected(rejected))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Detail::ShortSlice { block, needed, len } => write!(
                f,
                "block `{block}` takes {needed} bytes, but the slice has {len}: pass a longer one"
            ),
            Detail::OutOfRange { array, index, len } => write!(
                f,
                "index {index} is out of range for `{array}`, which has {len} elements: use a lower one"
            ),
            Detail::Rejected(Rejected { field, type_name }) => write!(
                f,
                "field `{field}` holds a value that does not convert to `{type_name}`: \
                 check what wrote these bytes, and under which layout"
            ),
            #[cfg(feature = "std")]
            Detail::Message(_, message) => f.write_str(message),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
