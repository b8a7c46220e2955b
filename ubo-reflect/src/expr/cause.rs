//! Why an expression has no value.

use std::fmt;
use std::sync::Arc;

/// It is worded to follow "since". The reader adds the place and the cure.
#[derive(Clone, Debug)]
pub(crate) enum ExprCause {
    /// An operation with no result, such as `1 / 0`.
    Undefined(Arc<str>),
    /// A number, and the type that cannot hold it.
    OutOfRange(f64, &'static str),
    /// A function or a constructor that is not evaluated, at least with these arguments.
    NotEvaluated(Arc<str>),
    TooFewComponents(Arc<str>),
    NoNumber,
    NoInteger(f64),
    VectorForInteger,
    NoElements,
    Index(i64),
    NoField(Arc<str>),
    /// The limit that the nesting passes.
    TooDeep(usize),
    /// The reader's own reason why a value is opaque.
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
            ExprCause::NoField(name) => write!(f, "there is no `.{name}` to select"),
            ExprCause::TooDeep(limit) => write!(f, "it nests past the limit of {limit}"),
            ExprCause::Opaque(reason) => f.write_str(reason),
        }
    }
}
