//! Says what a comparison by bytes has found, and how to cure it.

use ubo_layout::{Basic, Form, Kind, Scalar, Text, same_letters};

use super::field_names::has_field;
use super::host::Value;
use super::mistake::{Flaw, Mistake};
use super::shader::{Part, Runs};

pub(super) struct Words<'a> {
    rust: Value,
    block: Part<'a>,
    labels: &'a str,
    block_label: &'a str,
    text: Text,
}

/// Writes to a `Words`. `{...}` is a call of one of its methods, and `(...)` is a number.
macro_rules! say {
    ($words:ident; $($piece:tt)+) => {{ $(say!(@piece $words $piece);)+ }};
    (@piece $words:ident { $($call:tt)+ }) => { $words.$($call)+ };
    (@piece $words:ident ($number:expr)) => { $words.text.number($number) };
    (@piece $words:ident [$text:expr]) => { $words.text.push(&[$text]) };
    (@piece $words:ident $text:literal) => { $words.text.push(&[$text]) };
}

impl<'a> Words<'a> {
    pub const fn new(rust: Value, block: Part<'a>, labels: &'a str, block_label: &'a str) -> Self {
        Words { rust, block, labels, block_label, text: Text::new() }
    }

    pub const fn say(mut self, mistake: &Mistake<'a>) -> Text {
        self.cause(mistake);
        match mistake.flaw {
            Flaw::Unread if self.rust.is_packed => {
                say!(self; "add `#[ubo(skip)]`, or put `#[ubo(allow_inactive)]` on the block")
            }
            Flaw::Long => say!(self; "shorten it, or put `#[ubo(allow_inactive)]` on the block"),
            _ if self.rust.is_packed => {
                say!(self; "give the fields the shader's types, order and offsets")
            }
            _ => self.cure(mistake),
        }
        self.text
    }

    const fn cause(&mut self, &Mistake { flaw, offset, value, part }: &Mistake<'a>) {
        match (flaw, self.field_at(offset)) {
            (Flaw::Misplaced, _) => say!(self;
                {path(&value)} " is at offset " (value.start) " in Rust, but " {label(&part)}
                " is at " (part.start)),
            (Flaw::Short, _) => say!(self;
                {path(&value)} " takes offsets " (value.start) " to " (value.end) " in Rust, but "
                {label(&part)} " takes " (part.start) " to " (part.end)),
            (Flaw::Stride(ours, theirs), _) => say!(self;
                {path(&value)} ", at offset " (value.start) ", has a stride of " (ours)
                " in Rust, but " {label(&part)} " has one of " (theirs)),
            (Flaw::Unread, _) => say!(self;
                "no member of " [self.block_label] " reads " {path(&value)} ", at offsets "
                (value.start) " to " (value.end)),
            (Flaw::Long, _) => say!(self;
                "no member of " [self.block_label] " reads the last element of " {path(&value)}),
            (Flaw::Size { ours, theirs, is_stride }, _) => say!(self;
                "the struct takes " (ours) " bytes in Rust, but " [self.block_label]
                [if is_stride { " has a stride of " } else { " takes " }] (theirs)),
            (Flaw::Matrix, Some(field)) => {
                if let (Kind::Basic(ours), Form::Basic(theirs, strides)) =
                    (value.ty.kind, part.node.form)
                {
                    say!(self;
                        {path(&field)} " has " {axis(ours, value.strides(ours))} " from offset "
                        (value.start) " in Rust, but " {label(&part)} " has "
                        {axis(theirs, strides)} " from " (part.start));
                }
            }
            (Flaw::Scalar(ours, theirs), Some(field)) => say!(self;
                {path(&field)} ", from offset " (field.start) ", holds `" [ours.rust_name()]
                "` in Rust, but " {label(&part)}
                [if matches!(theirs, Scalar::Bool) { " reads a 32-bit `" } else { " reads `" }]
                [theirs.rust_name()] "` at " (offset)),
            (_, Some(field)) if field.is_padding() => say!(self;
                {path(&field)} " is padding from offset " (field.start) " to " (field.end)
                " in Rust, but " {label(&part)} " reads at " (offset)),
            _ if offset >= self.rust.end => say!(self;
                "the struct ends at offset " (self.rust.end) " in Rust, but " {label(&part)}
                " reads at " (offset)),
            _ => say!(self;
                "Rust has a gap at offset " (offset) ", but " {label(&part)} " reads there"),
        }
        say!(self; ": ");
    }

    /// The cure for a struct's own memory.
    const fn cure(&mut self, &Mistake { flaw, offset, value, part }: &Mistake<'a>) {
        let member = part.whole_member();
        let ends_in_structs = member.innermost().is_struct();
        match (flaw, self.field_at(offset)) {
            (Flaw::Misplaced, _) if value.start < member.start => self.move_up(&value, &member),
            (Flaw::Misplaced, _) => self.move_down(&value, &member),
            (Flaw::Stride(..), _) if ends_in_structs => {
                let (ours, mut theirs) = (value.innermost(), member);
                while !theirs.inner(0).is_struct() {
                    theirs = theirs.inner(0);
                }
                match theirs.inner(1).start {
                    end if end == ours.end => say!(self; "give the field the shader's lengths"),
                    end => self.resize(ours, end),
                }
            }
            (Flaw::Short, _) if ends_in_structs && !member.is_struct() => {
                say!(self; "give " {path(&value)} " a length of " (member.len()));
            }
            (Flaw::Short, _) if ends_in_structs && value.is_struct() => {
                self.resize(value, member.end);
            }
            (Flaw::Short | Flaw::Stride(..), _) => self.declare(&value, &member),
            (Flaw::Size { theirs, .. }, _) => self.resize(self.rust, theirs),
            (Flaw::Unread, _) => say!(self;
                "add it to the shader, or start its name with `_` if it is padding, or put "
                "`#[ubo(allow_inactive)]` on the struct"),
            (Flaw::Matrix, Some(field)) => {
                self.declare(&field, &member);
                if let Form::Basic(basic, (_, scalars)) = part.node.form {
                    if scalars != basic.scalar.size() {
                        say!(self; ", and fill it with rows");
                    }
                }
            }
            (Flaw::Scalar(_, theirs), Some(field)) => {
                let is_inside = member.start <= field.start && field.end <= member.end;
                if field.start == member.start && self.ends_with(&field, &member) {
                    self.declare(&field, &member);
                } else if is_inside && !matches!(theirs, Scalar::Bool) {
                    say!(self; "make " {path(&field)} " of `" [theirs.rust_name()] "`");
                } else {
                    say!(self; "give the member a field of its own, as in `" {field(&member)} "`");
                }
            }
            _ => self.provide(&member, offset),
        }
    }

    /// The cure for a member that reads at `offset`, where Rust has padding or nothing.
    const fn provide(&mut self, member: &Part, offset: usize) {
        let fields = self.struct_around(offset, usize::MAX);
        match (self.field_at(member.start), self.field_at(offset)) {
            (Some(padding), _) if padding.is_padding() => {
                let end = member.start.saturating_add(rust_size(member));
                let end = if end > padding.end { end } else { padding.end };
                say!(self; "put `" {fill(padding.start, end)} "` in place of " {path(&padding)});
                match field_after(fields, padding.end) {
                    Some(next) if !self.block.has_name(next.name()) => say!(self;
                        ", or if " {path(&next)} " at " (next.start) " stands for the member, "
                        {shorten(&padding, member.start, next.start)}),
                    _ => {}
                }
                if member.node.name.is_empty() {
                    say!(self;
                        ". A member with no name cannot show that it is padding too: if it is, "
                        "give the field its type, and `#[ubo(rename = \"spare\")]`");
                }
            }
            (Some(field), _) if field.start == member.start && field.end >= offset => {
                self.declare(&field, member);
            }
            (Some(_), Some(padding)) => say!(self;
                "give " {path(&padding)} " the member's scalars, and `#[ubo(rename = \"rest\")]`"),
            (Some(_), None) => {
                say!(self; "give the member a field of its own, as in `" {field(member)} "`");
            }
            (None, _) => {
                say!(self; "add `" {fill(end_before(fields, offset), member.end)} "` ");
                match field_after(fields, offset) {
                    Some(next) => say!(self; "before " {path(&next)}),
                    None => say!(self; "at the end of `" [fields.ty.name()] "`"),
                }
            }
        }
    }

    /// The cure for a field that comes before its member.
    const fn move_up(&mut self, field: &Value, member: &Part) {
        // Padding goes before a struct that starts with the field, and not into it.
        let fields = self.struct_around(field.start, field.start);
        let start = end_before(fields, field.start);
        if let Some((first, other)) = self.block.read_from(start) {
            if first < member.start && has_field(self.rust.ty, other.whole_member().node.name) {
                return say!(self; "put the fields in the order of the shader's offsets");
            }
        }
        let next = if let Some(next) = field_after(fields, field.start) { next } else { *field };
        say!(self; "insert `" {fill(start, member.start)} "` before " {path(&next)});
    }

    /// The cure for a field that comes after its member.
    const fn move_down(&mut self, field: &Value, member: &Part) {
        match self.field_at(member.start) {
            None => say!(self; "its type is too strictly aligned, so " {declare(field, member)}),
            Some(other) if other.is_padding() => self.shorten(&other, member.start, field.start),
            Some(other) if other.start < member.start => {
                say!(self; "make " {path(&other)} " end at " (member.start));
                match self.block.read_from(other.start) {
                    Some((_, part)) if part.member.1 == other.start && part.end < other.end => {
                        say!(self; ", as `" {ty(&part.whole_member())} "` does");
                    }
                    _ => {}
                }
            }
            Some(other) if self.block.has_name(other.name()) => say!(self;
                "put the fields in the order of the shader's offsets, with " {path(field)}
                " before " {path(&other)}),
            Some(other) => say!(self; "remove " {path(&other)} ", or add it to the shader"),
        }
    }

    /// The cure for the struct `value`, which has to end at the offset `end`.
    const fn resize(&mut self, value: Value, end: usize) {
        let (name, data_end) = (value.ty.name(), end_before(value, value.end));
        if data_end < end {
            say!(self; "add `" {fill(data_end, end)} "` at the end of `" [name] "`");
            if end < value.end {
                say!(self; ", and lower its alignment");
            }
            return;
        }
        match self.field_at(end) {
            Some(last) if last.is_padding() => self.shorten(&last, end, data_end),
            Some(last) => say!(self;
                "make `" [name] "` end at offset " (end) ", where it has " {path(&last)}),
            None => say!(self; "lower the alignment of `" [name] "` or of its fields"),
        }
    }

    /// Says how to remove the padding from `start` to `end`. The field `padding` is at `start`.
    const fn shorten(&mut self, padding: &Value, start: usize, end: usize) {
        match start - padding.start {
            _ if padding.end != end => {
                say!(self; "remove the " (end - start) " bytes from offset " (start) " on");
            }
            0 => say!(self; "remove " {path(padding)}),
            left => say!(self; "declare " {path(padding)} " as `[u8; " (left) "]`"),
        }
    }

    /// Writes fields for the bytes from `start` to `end`: the members there, and padding between.
    const fn fill(&mut self, mut start: usize, end: usize) {
        let mut separator = "";
        while start < end {
            let (first, member) = match self.block.read_from(start) {
                Some((first, part)) if first < end => (first, Some(part.whole_member())),
                _ => (end, None),
            };
            say!(self; [separator]);
            separator = ", ";
            start = match member {
                Some(member) if first == start => {
                    self.field(&member);
                    member.start.saturating_add(rust_size(&member))
                }
                _ => {
                    match self.rust.ty.members() {
                        [only, ..] if only.rust_name.as_bytes()[0].is_ascii_digit() => {
                            say!(self; "#[ubo(rename = \"pad\")] ");
                        }
                        _ => say!(self; "_pad" (start) ": "),
                    }
                    say!(self; "[u8; " (first - start) "]");
                    first
                }
            };
        }
    }

    /// Says to give `field` the type of `member`. What follows it may have made up for its size.
    const fn declare(&mut self, field: &Value, member: &Part) {
        say!(self; "declare " {path(field)} " as `" {ty(member)} "`");
        let end = field.start.saturating_add(rust_size(member));
        match self.field_at(field.end) {
            Some(next) if end <= field.end || next.end < end => {}
            Some(next) if next.is_padding() && next.end == end => {
                say!(self; ", and remove " {path(&next)});
            }
            Some(next) if next.is_padding() => {
                say!(self; ", and declare " {path(&next)} " as `[u8; " (next.end - end) "]`");
            }
            Some(next) if !self.block.has_name(next.name()) => say!(self;
                ", or if " {path(&next)} " holds the rest, put `#[ubo(rename = \"part\")]` on "
                {path(field)}),
            _ => {}
        }
    }

    /// As in `sun: [f32; 3]`.
    const fn field(&mut self, member: &Part) {
        let name = member.node.name;
        say!(self; [if name.is_empty() { "value" } else { name }] ": " {ty(member)});
    }

    /// A Rust type with the bytes of `part`.
    const fn ty(&mut self, part: &Part) {
        match part.node.form {
            Form::Struct { name, .. } if name.is_empty() => say!(self; "YourStruct"),
            Form::Struct { name, .. } => say!(self; [name]),
            Form::Array { len, stride, .. } => {
                say!(self; "[");
                match part.inner(0).node.form {
                    Form::Basic(Basic { scalar, columns: 1, .. }, _) if stride > 0 => {
                        self.scalars(scalar, stride);
                    }
                    _ => self.ty(&part.inner(0)),
                }
                say!(self; "; " (if let Some(len) = len { len } else { 1 }) "]");
            }
            Form::Basic(basic, strides) => match Runs::of(basic, strides) {
                runs if runs.count == 1 => self.scalars(basic.scalar, runs.len),
                runs => say!(self; "[" {scalars(basic.scalar, runs.stride)} "; " (runs.count) "]"),
            },
        }
    }

    /// A Rust type of `size` bytes, all of which serve `scalar`.
    const fn scalars(&mut self, scalar: Scalar, size: usize) {
        let name = match scalar {
            Scalar::Bool => "u32",
            Scalar::Float16 => "half::f16",
            _ => scalar.rust_name(),
        };
        match size / scalar.size() {
            1 => say!(self; [name]),
            len => say!(self; "[" [name] "; " (len) "]"),
        }
    }

    const fn axis(&mut self, basic: Basic, (columns, scalars): (usize, usize)) {
        match scalars == basic.scalar.size() {
            true => say!(self; "columns " (columns) " bytes apart"),
            false => say!(self; "rows " (scalars) " bytes apart"),
        }
    }

    /// The line of `labels` for the member that is `part` or holds it.
    const fn label(&mut self, part: &Part) {
        let (mut rest, mut skipped) = (self.labels.as_bytes(), 0);
        let mut len = 0;
        while rest[len] != b'\n' || skipped < part.member.0 {
            len += 1;
            if rest[len - 1] == b'\n' {
                (rest, skipped, len) = (rest.split_at(len).1, skipped + 1, 0);
            }
        }
        if let Ok(label) = core::str::from_utf8(rest.split_at(len).0) {
            say!(self; [label]);
        }
    }

    /// As in `lights[0].radius`, between backticks.
    const fn path(&mut self, target: &Value) {
        say!(self; "`");
        let mut value = self.rust;
        while value.depth < target.depth {
            let inner = match value.step(target.start, target.start + 1) {
                Some(inner) if inner.depth < target.depth => inner,
                _ => *target,
            };
            match (inner.field, value.as_array()) {
                (Some(field), _) => {
                    say!(self; [if value.depth > 0 { "." } else { "" }] [field.rust_name]);
                }
                (None, Some((_, _, stride))) => {
                    say!(self; "[" ((inner.start - value.start) / stride) "]");
                }
                (None, None) => {}
            }
            value = inner;
        }
        say!(self; "`");
    }

    /// Whether `field` has the name of `member`, or holds it and no other.
    const fn ends_with(&self, field: &Value, member: &Part) -> bool {
        same_letters(field.name(), member.node.name)
            || member.end <= field.end && !self.block.reads(member.end, field.end)
    }

    /// The innermost field at `offset`, or the padding field that holds that one.
    const fn field_at(&self, offset: usize) -> Option<Value> {
        let (mut value, mut field) = (self.rust, None);
        while let Some(inner) = value.step(offset, offset + 1) {
            if inner.field.is_some() {
                if inner.is_padding() {
                    return Some(inner);
                }
                field = Some(inner);
            }
            value = inner;
        }
        if value.is_struct() { None } else { field }
    }

    /// The innermost struct that holds the byte at `offset`, and that starts before `before`.
    const fn struct_around(&self, offset: usize, before: usize) -> Value {
        let (mut value, mut around) = (self.rust, self.rust);
        while let Some(inner) = value.step(offset, offset + 1) {
            if inner.is_struct() && inner.start < before {
                around = inner;
            }
            value = inner;
        }
        around
    }
}

/// The first of the `fields` of a struct from `offset` on, that is no padding.
const fn field_after(mut fields: Value, offset: usize) -> Option<Value> {
    while let Some(field) = fields.next_field() {
        if field.start >= offset && !field.is_padding() {
            return Some(field);
        }
    }
    None
}

/// Where the last of the `fields` of a struct ends that come before `offset`.
const fn end_before(mut fields: Value, offset: usize) -> usize {
    let mut end = fields.start;
    while let Some(field) = fields.next_field() {
        if field.end <= offset {
            end = field.end;
        }
    }
    end
}

/// The size of the type that `Words::ty` writes.
const fn rust_size(part: &Part) -> usize {
    match part.node.form {
        Form::Array { len: Some(len), stride: stride @ 1.., .. } => len * stride,
        Form::Basic(basic @ Basic { columns: 2.., .. }, strides) => {
            let runs = Runs::of(basic, strides);
            runs.count * runs.stride
        }
        _ => part.node.span,
    }
}
