//! The message for a mistake, while it is being written.
//!
//! An `Explanation` holds the text so far, the mistake and both sides. The other files of this
//! folder add methods to it that each append a phrase or a sentence. A `const fn` cannot call
//! `format!`, so they do that with the macro `say!`.
//!
//! This file also names things on the Rust side, as a path such as `lights[2].color` or as a type.

use ubo_layout::{Column, Kind, Text};

use crate::check::bytes::host::HostValue;
use crate::check::bytes::mistake::ByteMistake;
use crate::check::bytes::pairing::Sides;
use crate::check::bytes::shader::ShaderValue;
use crate::check::bytes::subject::Subject;

/// A message in the making, and all that it is about.
pub(super) struct Explanation<'a> {
    pub text: Text,
    pub sides: Sides<'a>,
    /// The innermost struct that is to blame.
    pub subject: Subject<'a>,
    /// The mistake that this struct has.
    pub mistake: ByteMistake<'a>,
    /// What to call the block, as in "`Sky` at sky.wgsl:3".
    pub block: &'a str,
}

/// Appends each item to the text of an `Explanation`.
///
/// | item | appends |
/// | --- | --- |
/// | `text` | that string |
/// | `#number` | a `usize` in decimal |
/// | `@value` | the path of a `HostValue`, as in "`lights[2].color`" |
/// | `%member` | the label of a `ShaderValue`, as in "`sun: vec3<f32>` at sky.wgsl:4" |
macro_rules! say {
    ($explanation:expr;) => {};
    ($explanation:expr; # $number:expr $(, $($rest:tt)*)?) => {{
        let number = $number;
        $explanation.text.number(number);
        say!($explanation; $($($rest)*)?);
    }};
    ($explanation:expr; @ $value:expr $(, $($rest:tt)*)?) => {{
        let value: &$crate::check::bytes::host::HostValue = &$value;
        let value = *value;
        $explanation.path(&value);
        say!($explanation; $($($rest)*)?);
    }};
    ($explanation:expr; % $member:expr $(, $($rest:tt)*)?) => {{
        let label = $explanation.column(&$member, ubo_layout::Column::Label);
        say!($explanation; label, $($($rest)*)?);
    }};
    ($explanation:expr; $text:expr $(, $($rest:tt)*)?) => {{
        let text: &str = $text;
        $explanation.text.push(&[text]);
        say!($explanation; $($($rest)*)?);
    }};
}
pub(super) use say;

impl<'a> Explanation<'a> {
    /// One piece of the text that the outline has for `member`.
    pub const fn column(&self, member: &ShaderValue, column: Column) -> &'a str {
        self.sides.outline.says(member.index, column)
    }

    /// Appends the path from the checked struct to `value`, as in "`lights[2].color`". For the
    /// struct itself, that is its type.
    pub const fn path(&mut self, value: &HostValue) {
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

    /// Appends the type of `value`. A struct goes by its name, and a vector or a matrix is spelled
    /// as an array.
    pub const fn rust_type(&mut self, value: &HostValue) {
        match (value.as_array(), value.ty.kind) {
            (Some((element, len, _)), _) => {
                say!(self; "[");
                self.rust_type(&element);
                say!(self; "; ", #len, "]");
            }
            (_, Kind::Basic(basic)) => {
                let (columns, rows) = (basic.columns as usize, basic.rows as usize);
                self.text.rust_basic(basic.scalar.rust_name(), columns, rows);
            }
            _ => say!(self; value.ty.name()),
        }
    }

    /// The innermost struct around `value`.
    pub const fn holder_of(&self, value: &HostValue) -> HostValue {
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

    /// The field that `value` is an element of, under any number of array levels. If `value` is no
    /// element, it is returned as it is.
    pub const fn whole_field(&self, value: &HostValue) -> HostValue {
        match self.holder_of(value) {
            holder if holder.is_struct() && holder.depth < value.depth => {
                if let Some(field) = holder.inner_at(value.start) { field } else { *value }
            }
            _ => *value,
        }
    }

    /// The field, at any depth in the subject, that has the byte at `offset` and does not look
    /// real.
    pub const fn padding_at(&self, offset: usize) -> Option<HostValue> {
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
