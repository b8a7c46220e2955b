//! Spells declared types and members as their shader's language does, for messages and for the
//! documentation of generated fields. SPIR-V has no text, so it gets GLSL's spelling.
//!
//! ubo-layout's `Text::type_name` does the same for a Rust type, in a constant. It has a fixed
//! capacity, whereas a shader's names may be of any length.

use ubo_layout::{Language, Text};

use super::{Declaration, Declared, Handle};

impl Declaration {
    /// The member with its type, as in `vec3[4] lights` or `lights: array<vec3<f32>, 4>`.
    pub fn spelled(&self, language: Language) -> String {
        match language {
            Language::Wgsl => format!("{}: {}", self.name, self.ty.name(language)),
            _ => format!("{} {}", self.ty.name(language), self.name),
        }
    }
}

impl Declared {
    /// The type's name, as in `vec3[4]` or `array<vec3<f32>, 4>`.
    pub fn name(&self, language: Language) -> String {
        // A `Text` cuts what is too long for it, so only the short pieces go through one.
        let number = |len: Option<usize>, separator: &str| {
            String::from(Text::new().array_length(separator, len).as_str())
        };
        match (self, language) {
            (Declared::Array(element, len), Language::Wgsl) => {
                format!("array<{}{}>", element.name(language), number(*len, ", "))
            }
            (Declared::Array(..), _) => {
                self.lengths().fold(self.innermost().name(language), |name, len| {
                    format!("{name}[{}]", number(len, ""))
                })
            }
            (Declared::Basic(_, Some(Handle::Gl(_))), _) => "handle".into(),
            (Declared::Basic(_, Some(Handle::Named(name))), _) => name.to_string(),
            (Declared::Basic(basic, None), Language::Wgsl) => {
                Text::new().wgsl_basic(*basic).as_str().into()
            }
            (Declared::Basic(basic, None), _) => basic.name().into(),
            (Declared::Unknown(gl_type), _) => format!("GL type {gl_type:#06X}"),
            (Declared::Struct(record), _) if record.name.is_empty() => "struct".into(),
            (Declared::Struct(record), _) => record.name.to_string(),
        }
    }
}
