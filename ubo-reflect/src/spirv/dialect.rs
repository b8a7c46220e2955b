//! Undoes what glslang, DXC, Slang, naga and rust-gpu add to the block that its author wrote, so
//! that a Rust struct can match the source and not the compiler's output.
//!
//! The module's header and its `OpSource` tell the compiler and the source language. Three things
//! follow from them:
//!
//! - Names have affixes. DXC's `type.ConstantBuffer.Scene` and Slang's `Scene_std140` are `Scene`.
//! - Types have wrappers. Slang puts an array or a matrix into a struct of its own.
//! - HLSL and Slang swap rows and columns, so their usual matrix is decorated `RowMajor`.

use ubo_layout::{Basic, Scalar, SourceLanguage};

use super::codes::{generator, header, source_language};
use super::module::SpirvModule;
use crate::{Declaration, Declared, Record};

/// Which compiler wrote a module, and from which language.
#[derive(Clone, Copy)]
pub(crate) struct SpirvDialect {
    /// Whether Slang compiled the module. The compiler decides how names and wrappers look.
    pub is_slang: bool,
    is_naga: bool,
    /// The source language, which decides what a matrix means. `None` if neither the module nor the
    /// caller tells it.
    pub language: Option<SourceLanguage>,
}

impl SpirvDialect {
    /// `compiled_from` overrides the language that the module states, but not its compiler.
    pub fn new(module: &SpirvModule<'_>, compiled_from: Option<SourceLanguage>) -> SpirvDialect {
        // The high half of the generator's word is a tool's number, and the low half its version.
        let generator_word = module.words[header::GENERATOR];
        let tool = generator_word >> 16;
        let own_language = match (tool, module.source_language) {
            (generator::SLANG, _) | (_, source_language::SLANG) => Some(SourceLanguage::Slang),
            (generator::DXC, _) | (_, source_language::HLSL) => Some(SourceLanguage::Hlsl),
            (_, source_language::UNKNOWN) => None,
            _ => Some(SourceLanguage::Glsl),
        };
        SpirvDialect {
            is_slang: own_language == Some(SourceLanguage::Slang),
            // naga writes its number into the half that is meant for a version.
            is_naga: generator_word == generator::NAGA || tool == generator::NAGA,
            language: compiled_from.or(own_language),
        }
    }

    /// The type that the author wrote for a member that has this `matrix` in SPIR-V, and is
    /// decorated `RowMajor` if `is_row_major`. It also sets whether `member` is row-major.
    ///
    /// The rows of HLSL and Slang are SPIR-V's columns, and their `mul(m, v)` is its `v * m`, so
    /// for them the matrix is transposed. Its bytes stay where they are.
    pub fn matrix(self, member: &mut Declaration, matrix: Basic, is_row_major: bool) -> Declared {
        let transposes = self.language.is_some_and(|language| language != SourceLanguage::Glsl);
        member.row_major = is_row_major != transposes;
        member.spacing.row_major = member.row_major;
        let transposed = Basic::new(matrix.scalar, matrix.rows, matrix.columns);
        Declared::basic(if transposes { transposed } else { matrix })
    }

    /// A type's name without the compiler's affixes.
    pub fn type_name(self, name: &str) -> &str {
        const OF_DXC: [&str; 7] = [
            "type.ConstantBuffer.",
            "type.PushConstant.",
            "type.TextureBuffer.",
            "type.ShaderRecordBufferKHR.",
            "type.ShaderRecordBufferEXT.",
            "type.ShaderRecordBufferNV.",
            "type.",
        ];
        const OF_SLANG: [&str; 6] = ["_std140", "_std430", "_natural", "_scalar", "_default", "_c"];
        let (prefixes, suffixes): (&[&str], &[&str]) = match self {
            SpirvDialect { is_slang: true, .. } => (&["SLANG_ParameterGroup_"], &OF_SLANG),
            SpirvDialect { is_naga: true, .. } => (&["std140_"], &[]),
            _ => (&OF_DXC, &[]),
        };
        let name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
    }

    /// Whether Slang made the struct `name` to hold an array, a matrix or a pointer.
    pub fn is_wrapper(self, name: &str) -> bool {
        let is_made_up = name.starts_with("_Array_") || name.starts_with("_MatrixStorage_");
        self.is_slang && (is_made_up || name == "ConstBufferPointer")
    }

    /// If the type of `member`, under any array levels, is one of Slang's wrappers, replaces the
    /// wrapper by the type inside it. A `_MatrixStorage_` holds an array of vectors, which becomes
    /// a matrix.
    pub fn unwrap(self, member: &mut Declaration) {
        let wrapper = member.inner_record().filter(|record| self.is_wrapper(&record.name));
        let Some(wrapper) = wrapper.cloned() else { return };
        let [data] = &wrapper.members[..] else { return };
        if data.spacing.offset != 0 {
            return;
        }

        let inner =
            match matrix_vectors(data).filter(|_| wrapper.name.starts_with("_MatrixStorage_")) {
                Some((scalar, count, len)) => {
                    // Slang's column-major is SPIR-V's `RowMajor`.
                    let is_row_major = wrapper.name.contains("ColMajor");
                    let (columns, rows) = if is_row_major { (len, count) } else { (count, len) };
                    member.spacing.matrix_stride = data.spacing.strides[0];
                    self.matrix(member, Basic::new(scalar, columns, rows), is_row_major)
                }
                None => {
                    member.spacing.strides.extend(&data.spacing.strides);
                    member.spacing.matrix_stride = data.spacing.matrix_stride;
                    (member.row_major, member.spacing.row_major) = (data.row_major, data.row_major);
                    data.ty.clone()
                }
            };

        member.specialized_by = member.specialized_by.take().or(data.specialized_by.clone());
        member.ty = inner.arrays(&member.ty.lengths().collect::<Vec<_>>());
    }
}

/// If `member` is an array of vectors that can form a matrix: their scalar type, how many vectors
/// there are, and how many components each has.
fn matrix_vectors(member: &Declaration) -> Option<(Scalar, u8, u8)> {
    let Declared::Array(element, Some(count @ 2..=4)) = &member.ty else { return None };
    let Basic { scalar, columns: 1, rows: len @ 2.. } = element.as_basic()? else { return None };
    scalar.has_matrices().then_some((scalar, *count as u8, len))
}

/// `Light` for `scene::Light` or `scene.Light`. `None` if the name is in no namespace.
pub(crate) fn without_namespace(name: &str) -> Option<&str> {
    Some(name.rsplit_once(['.', ':'])?.1).filter(|last| ubo_layout::is_identifier(last))
}

/// Whether the author wrote only a type and a variable, as for HLSL's structured buffer, and the
/// compiler made up the block `body` around it. Such a block has one member, which is nameless or
/// has one of the compilers' own names. DXC's counter of an append buffer is such a block too.
pub(crate) fn is_bare(body: &Record) -> bool {
    let [only] = &body.members[..] else { return false };
    let is_made_up = match only.is_nameless {
        true => only.is_tail() || body.name.is_empty() && only.ty.as_record().is_none(),
        false => matches!(&*only.name, "@data" | "@count" | "__member0"),
    };
    only.spacing.offset == 0 && (is_made_up || &*body.name == "ACSBuffer.counter")
}

/// A variable's name as an identifier. An append buffer `alive` is two variables, which become
/// `alive` and `alive_counter`.
pub(crate) fn variable_name(name: &str) -> String {
    let counted = name.strip_prefix("counter.var.").or(name.strip_suffix("@count"));
    match counted {
        Some(buffer) => format!("{buffer}_counter"),
        None => name.strip_suffix(".elements").unwrap_or(name).replace('.', "_"),
    }
}
