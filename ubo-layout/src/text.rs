//! Wording that compile errors and run-time errors share. `format!` is not available in constants.

use crate::{ANY_LENGTH, Basic, Kind, Language, Length, Scalar, Type};

/// Text of bounded length. What does not fit is left off.
pub struct Text {
    bytes: [u8; 4096],
    pub len: usize,
}

impl Default for Text {
    fn default() -> Text {
        Text::new()
    }
}

impl Text {
    pub const fn new() -> Text {
        Text { bytes: [0; 4096], len: 0 }
    }

    /// How many more bytes fit.
    pub const fn room(&self) -> usize {
        self.bytes.len() - self.len
    }

    pub const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    pub const fn push(&mut self, parts: &[&str]) -> &mut Text {
        let mut part = 0;
        while part < parts.len() {
            let bytes = parts[part].as_bytes();
            let mut index = 0;
            while index < bytes.len() && bytes.len() - index <= self.bytes.len() - self.len {
                self.bytes[self.len] = bytes[index];
                self.len = self.len + 1;
                index += 1;
            }
            part += 1;
        }
        self
    }

    pub const fn number(&mut self, number: usize) -> &mut Text {
        if number >= 10 {
            self.number(number / 10);
        }
        self.push(&[["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][number % 10]])
    }

    /// As in `float[2][3]`, or `array<vec3<f32>, 2>`.
    pub const fn type_name(&mut self, mut ty: &Type, language: Language) -> &mut Text {
        match (language, ty.kind) {
            (Language::Wgsl, Kind::Basic(basic)) => return self.wgsl_basic(basic),
            (Language::Wgsl, Kind::Array(element, len)) => {
                self.push(&["array<"]).type_name(element, language);
                return self.length(", ", len).push(&[">"]);
            }
            _ => self.push(&[ty.name()]),
        };
        while let Kind::Array(element, len) = ty.kind {
            self.push(&["["]).length("", len).push(&["]"]);
            ty = element;
        }
        self
    }

    const fn length(&mut self, separator: &str, len: Length) -> &mut Text {
        match len.declared() {
            None => self,
            Some(ANY_LENGTH) => self.push(&[separator, "_"]),
            Some(len) => self.push(&[separator]).number(len),
        }
    }

    /// WGSL names its scalars as Rust does, and stores a `bool` as a `u32`.
    pub const fn wgsl_basic(&mut self, Basic { scalar, columns, rows }: Basic) -> &mut Text {
        let scalar = if matches!(scalar, Scalar::Bool) { "u32" } else { scalar.rust_name() };
        match (columns, rows) {
            (1, 1) => return self.push(&[scalar]),
            (1, _) => self.push(&["vec"]),
            _ => self.push(&["mat"]).number(columns as usize).push(&["x"]),
        };
        self.number(rows as usize).push(&["<", scalar, ">"])
    }

    /// Says how to declare a field that is now `current`, so that it matches a shader's array
    /// `lengths` (outermost first) of `basic`, or else of a struct.
    pub const fn cure(
        &mut self,
        current: &Type,
        lengths: &[Option<usize>],
        basic: Option<Basic>,
    ) -> &mut Text {
        if let (Kind::Array(_, Length::UpTo(max)), [Some(len), ..]) = (current.kind, lengths) {
            if max != *len && max != ANY_LENGTH {
                return self.push(&["use `max = "]).number(*len).push(&["`, or change the shader"]);
            }
        }
        self.push(&["declare the field as `"]);
        self.rust_type(lengths, basic, current.innermost());
        self.push(&["`"]);
        let Some(basic) = basic else { return self.push(&[", or change the shader"]) };
        if basic.scalar.is_narrow() {
            self.push(&[" with `#[ubo(narrow)]`"]);
        }
        let combines = !basic.is_matrix() && (basic.rows == 1 || basic.scalar.has_matrices());
        match lengths {
            [Some(2..=4)] if combines => self.push(&[" with `#[ubo(array)]`"]),
            [.., Some(2..=4)] if combines => {
                self.push(&[" with `#[ubo(array = "]).number(lengths.len()).push(&[")]`"])
            }
            [] if basic.rows > 1
                && matches!(current.kind, Kind::Array(_, Length::Exactly(2..=4))) =>
            {
                self.push(&[", with literal lengths and no `array` option"])
            }
            _ => self,
        }
        .push(&[", or change the shader"])
    }

    const fn rust_type(&mut self, lengths: &[Option<usize>], basic: Option<Basic>, current: &Type) {
        let (len, inner, basic) = match (lengths, basic) {
            ([len, inner @ ..], _) => (*len, inner, basic),
            (_, Some(basic @ Basic { columns: 2.., .. })) => {
                (Some(basic.columns as usize), lengths, Some(Basic { columns: 1, ..basic }))
            }
            (_, Some(basic @ Basic { rows: 2.., .. })) => {
                (Some(basic.rows as usize), lengths, Some(Basic { rows: 1, ..basic }))
            }
            _ => {
                self.push(&[match (basic, current.kind) {
                    (Some(Basic { scalar: Scalar::Float16, .. }), _) => "half::f16",
                    (Some(basic), _) => basic.scalar.rust_name(),
                    (None, Kind::Struct { name, .. }) => name,
                    (None, _) => "YourGlslStruct",
                }]);
                return;
            }
        };
        self.push(&[if len.is_some() { "[" } else { "Vec<" }]);
        self.rust_type(inner, basic, current);
        match len {
            Some(len) => self.push(&["; "]).number(len).push(&["]"]),
            None => self.push(&[">"]),
        };
    }

    /// Fails the constant that is being evaluated, at the place that called for the check.
    #[track_caller]
    pub const fn fail(&self) -> ! {
        panic!("{}", self.as_str())
    }
}
