//! The reasons why a constant expression has no value, such as a division by 0.
//!
//! Each is worded as a clause that can follow "since", as in "`1 / 0` is undefined". The evaluator
//! does not know what the expression was for, so the reader that called it writes the rest of the
//! message: what needed the value, at which line, and what to do.

use std::fmt;
use std::sync::Arc;

/// Why a constant expression has no value.
#[derive(Clone, Debug)]
pub(crate) enum ExprCause {
    /// An operation with no result, such as `1 / 0`.
    Undefined(Arc<str>),
    /// A number, and the type that cannot hold it.
    OutOfRange(f64, &'static str),
    /// A function or a constructor that is not evaluated, at least with these arguments.
    NotEvaluated(Arc<str>),
    /// The constructor of this name has too few components for its vector.
    TooFewComponents(Arc<str>),
    /// An array or a struct stands where a scalar or a vector should.
    NoNumber,
    /// This float stands where an integer should.
    NoInteger(f64),
    VectorForInteger,
    /// Something without elements is indexed, or is asked for its length.
    NoElements,
    /// This index is out of range.
    Index(i64),
    /// The name after a `.` is neither a member of the struct nor components of the vector.
    NoMember(Arc<str>),
    /// The expression, or the value that it builds, nests deeper than this limit.
    TooDeep(usize),
    /// A reason that the reader has worded itself, such as why a value is `ExprValue::Opaque`.
    Opaque(Arc<str>),
}

impl fmt::Display for ExprCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ExprCause::Undefined(operation) => write!(f, "`{operation}` is undefined"),
            ExprCause::OutOfRange(value, ty) => write!(f, "{value} does not fit {ty}"),
            ExprCause::NotEvaluated(name) => write!(f, "ubo does not evaluate this `{name}(...)`"),
            ExprCause::TooFewComponents(name) => write!(f, "`{name}(...)` has too few components"),
            ExprCause::NoNumber => f.write_str("an array or a struct stands where a number should"),
            ExprCause::NoInteger(value) => write!(f, "`{value:?}` is no integer"),
            ExprCause::VectorForInteger => f.write_str("a vector stands where an integer should"),
            ExprCause::NoElements => {
                f.write_str("only an array, a vector or a matrix has elements")
            }
            ExprCause::Index(index) => write!(f, "index {index} is out of range"),
            ExprCause::NoMember(name) => write!(f, "there is no `.{name}` to select"),
            ExprCause::TooDeep(limit) => write!(f, "it nests past the limit of {limit}"),
            ExprCause::Opaque(reason) => f.write_str(reason),
        }
    }
}
