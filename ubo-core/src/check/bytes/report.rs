//! The text of an error while it is written, and the words for the two sides that go into it.

use ubo_layout::{Column, Kind, Text};

use super::host::Value;
use super::mistake::Mistake;
use super::pairing::Sides;
use super::shader::Part;
use super::subject::Subject;

pub(super) struct Report<'a> {
    pub text: Text,
    pub sides: Sides<'a>,
    /// The innermost struct that is to blame, and its mistake.
    pub subject: Subject<'a>,
    pub mistake: Mistake<'a>,
    /// As in "`Sky` at sky.wgsl:3".
    pub block: &'a str,
}

/// Adds each item to the text of a report: a string, `#number`, `@field` or `%member`.
macro_rules! say {
    ($report:expr;) => {};
    ($report:expr; # $number:expr $(, $($rest:tt)*)?) => {{
        let number = $number;
        $report.text.number(number);
        say!($report; $($($rest)*)?);
    }};
    ($report:expr; @ $value:expr $(, $($rest:tt)*)?) => {{
        let value: &$crate::check::bytes::Value = &$value;
        let value = *value;
        $report.path(&value);
        say!($report; $($($rest)*)?);
    }};
    ($report:expr; % $part:expr $(, $($rest:tt)*)?) => {{
        let label = $report.column(&$part, ubo_layout::Column::Label);
        say!($report; label, $($($rest)*)?);
    }};
    ($report:expr; $text:expr $(, $($rest:tt)*)?) => {{
        let text: &str = $text;
        $report.text.push(&[text]);
        say!($report; $($($rest)*)?);
    }};
}
pub(super) use say;

impl<'a> Report<'a> {
    pub const fn column(&self, part: &Part, column: Column) -> &'a str {
        self.sides.outline.says(part.index, column)
    }

    /// As in "`lights[2].color`".
    pub const fn path(&mut self, value: &Value) {
        let mut outer = self.sides.rust;
        say!(self; "`");
        if value.depth == 0 {
            self.rust_type(value);
        }
        while outer.depth < value.depth {
            let Some(inner) = outer.inner_at(value.start) else { break };
            match outer.as_array() {
                Some((_, _, stride)) => say!(self; "[", #(inner.start - outer.start) / stride, "]"),
                None => say!(self; if outer.depth == 0 { "" } else { "." }, inner.rust_name()),
            }
            outer = inner;
        }
        say!(self; "`");
    }

    /// A struct's own name. Any other type is spelled as an array.
    pub const fn rust_type(&mut self, value: &Value) {
        match (value.as_array(), value.ty.kind) {
            (Some((element, len, _)), _) => {
                say!(self; "[");
                self.rust_type(&element);
                say!(self; "; ", #len, "]");
            }
            (_, Kind::Basic(basic)) if basic.rows == 1 => say!(self; basic.scalar.rust_name()),
            (_, Kind::Basic(basic)) => {
                say!(self; if basic.is_matrix() { "[[" } else { "[" });
                say!(self; basic.scalar.rust_name(), "; ", #basic.rows as usize, "]");
                if basic.is_matrix() {
                    say!(self; "; ", #basic.columns as usize, "]");
                }
            }
            _ => say!(self; value.ty.name()),
        }
    }

    /// The struct that holds the field `value` itself.
    pub const fn holder_of(&self, value: &Value) -> Value {
        let (mut outer, mut holder) = (self.sides.rust, self.sides.rust);
        while outer.depth < value.depth {
            if outer.is_struct() {
                holder = outer;
            }
            let Some(inner) = outer.inner_at(value.start) else { break };
            outer = inner;
        }
        holder
    }

    /// The whole field, if `value` is an element of it.
    pub const fn whole_field(&self, value: &Value) -> Value {
        match self.holder_of(value) {
            holder if holder.is_struct() && holder.depth < value.depth => {
                if let Some(field) = holder.inner_at(value.start) { field } else { *value }
            }
            _ => *value,
        }
    }

    /// The innermost field that has the byte at `offset`, if that is padding.
    pub const fn padding_at(&self, offset: usize) -> Option<Value> {
        let mut value = self.subject.value;
        while let Some(inner) = value.inner_at(offset) {
            if !inner.looks_real() {
                return Some(inner);
            }
            value = inner;
        }
        None
    }
}
