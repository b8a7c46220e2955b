//! Builds error messages in a `const fn`, where `format!` is not available.
//!
//! A [`Text`] is a buffer of fixed size, with methods that append strings, numbers and the names of
//! types. A check that runs while compiling ends with [`Text::fail`], which makes the text a
//! compile error. Run-time errors use the same methods, so both have the same wording.

use crate::{ANY_LENGTH, Basic, Kind, Language, Length, Type};

/// The most bytes that a [`Text`] holds.
const CAPACITY: usize = 4096;

/// Text of bounded length. A piece that does not fit is left off whole, so the text stays UTF-8.
pub struct Text {
    bytes: [u8; CAPACITY],
    /// How many of the bytes are in use.
    pub len: usize,
}

impl Default for Text {
    fn default() -> Text {
        Text::new()
    }
}

impl Text {
    pub const fn new() -> Text {
        Text { bytes: [0; CAPACITY], len: 0 }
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

    /// Appends each of `pieces` that fits.
    pub const fn push(&mut self, pieces: &[&str]) -> &mut Text {
        let mut piece = 0;
        while piece < pieces.len() {
            let bytes = pieces[piece].as_bytes();
            let mut index = 0;
            while index < bytes.len() && bytes.len() - index <= self.bytes.len() - self.len {
                self.bytes[self.len] = bytes[index];
                self.len = self.len + 1;
                index += 1;
            }
            piece += 1;
        }
        self
    }

    /// Appends `number` in decimal.
    pub const fn number(&mut self, number: usize) -> &mut Text {
        if number >= 10 {
            self.number(number / 10);
        }
        self.push(&[["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][number % 10]])
    }

    /// Appends `ty` as `language` spells it, as in `float[2][3]` or `array<vec3<f32>, 2>`.
    pub const fn type_name(&mut self, mut ty: &Type, language: Language) -> &mut Text {
        match (language, ty.kind) {
            (Language::Wgsl, Kind::Basic(basic)) => return self.wgsl_basic(basic),
            (Language::Wgsl, Kind::Array(element, len)) => {
                self.push(&["array<"]).type_name(element, language);
                return self.array_length(", ", len.declared()).push(&[">"]);
            }
            _ => self.push(&[ty.name()]),
        };
        while let Kind::Array(element, len) = ty.kind {
            self.push(&["["]).array_length("", len.declared()).push(&["]"]);
            ty = element;
        }
        self
    }

    /// Adds `separator` and an array's length as a shader's type has it. A run-time length adds
    /// nothing, and that of a list with `max = _` is `_`.
    pub const fn array_length(&mut self, separator: &str, len: Option<usize>) -> &mut Text {
        match len {
            None => self,
            Some(ANY_LENGTH) => self.push(&[separator, "_"]),
            Some(len) => self.push(&[separator]).number(len),
        }
    }

    /// Appends WGSL's name for a basic type. WGSL names its scalars as Rust does, and a `bool` is
    /// stored as a `u32`.
    pub const fn wgsl_basic(&mut self, Basic { scalar, columns, rows }: Basic) -> &mut Text {
        let scalar = scalar.as_stored().rust_name();
        match (columns, rows) {
            (1, 1) => return self.push(&[scalar]),
            (1, _) => self.push(&["vec"]),
            _ => self.push(&["mat"]).number(columns as usize).push(&["x"]),
        };
        self.number(rows as usize).push(&["<", scalar, ">"])
    }

    /// Adds the Rust array for a vector or a matrix of the Rust type `scalar`, as in
    /// `[[f32; 3]; 2]` for 2 columns of 3 rows. A count of 1 adds no array.
    pub const fn rust_basic(&mut self, scalar: &str, columns: usize, rows: usize) -> &mut Text {
        if columns > 1 {
            self.push(&["["]);
        }
        if rows > 1 {
            self.push(&["[", scalar, "; "]).number(rows).push(&["]"]);
        } else {
            self.push(&[scalar]);
        }
        if columns > 1 {
            self.push(&["; "]).number(columns).push(&["]"]);
        }
        self
    }

    /// Appends the edit that makes a field of the type `current` match a shader's member. The
    /// member has arrays of `lengths`, outermost first, around `basic`, or around a struct if that
    /// is `None`.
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

        // Rust's `[T; 2]` to `[T; 4]` of a scalar make a vector, and of a vector a matrix. So a
        // shader's array of such a length needs the option `array`.
        let would_combine = !basic.is_matrix() && (basic.rows == 1 || basic.scalar.has_matrices());
        match lengths {
            [Some(2..=4)] if would_combine => self.push(&[" with `#[ubo(array)]`"]),
            [.., Some(2..=4)] if would_combine => {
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

    /// Starts the cure for an array whose length follows the specialization constant `constant`,
    /// and is `len` in Rust if that is known. The usual cure has to follow. It comes second, since
    /// it would give the field the constant's default length, which the pipeline may not use.
    pub const fn offer_specialize(&mut self, constant: &str, len: Option<usize>) -> &mut Text {
        self.push(&["the length follows the specialization constant `", constant, "`. If your "]);
        self.push(&["pipeline sets that, give ubo the same value, as with `specialize("]);
        self.push(&[constant, " = "]);
        match len {
            Some(len) => self.number(len),
            None => self.push(&["..."]),
        };
        self.push(&[")` or `ShaderBlocks::specialize`. If not, "])
    }

    /// Calls [`Text::offer_specialize`] if there is a `constant`, and the array levels of a field
    /// of type `current` do not have the member's `lengths`.
    pub const fn offer_specialize_for(
        &mut self,
        constant: &str,
        current: &Type,
        lengths: &[Option<usize>],
    ) -> &mut Text {
        let ([theirs, inner @ ..], false) = (lengths, constant.is_empty()) else { return self };
        let Kind::Array(element, ours) = current.kind else {
            return self.offer_specialize(constant, None);
        };
        match (ours.declared(), *theirs) {
            (Some(ours), Some(theirs)) if ours != theirs && ours != ANY_LENGTH => {
                self.offer_specialize(constant, Some(ours))
            }
            (None, Some(_)) => self.offer_specialize(constant, None),
            _ => self.offer_specialize_for(constant, element, inner),
        }
    }

    /// Adds the Rust type for arrays of `lengths` around `basic`. With no `basic` the element is a
    /// struct, which keeps the name of `current` if that is a struct too.
    const fn rust_type(
        &mut self,
        lengths: &[Option<usize>],
        basic: Option<Basic>,
        current: &Type,
    ) -> &mut Text {
        match (lengths, basic, current.kind) {
            ([Some(len), inner @ ..], ..) => {
                self.push(&["["]).rust_type(inner, basic, current);
                self.push(&["; "]).number(*len).push(&["]"])
            }
            ([None, inner @ ..], ..) => {
                self.push(&["Vec<"]).rust_type(inner, basic, current).push(&[">"])
            }
            ([], Some(Basic { scalar, columns, rows }), _) => {
                self.rust_basic(scalar.rust_path(), columns as usize, rows as usize)
            }
            ([], None, Kind::Struct { name, .. }) => self.push(&[name]),
            ([], None, _) => self.push(&["YourGlslStruct"]),
        }
    }

    /// Fails the constant that is being evaluated with this text, at the caller of the check.
    #[track_caller]
    pub const fn fail(&self) -> ! {
        panic!("{}", self.as_str())
    }
}
