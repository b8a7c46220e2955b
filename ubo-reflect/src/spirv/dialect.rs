//! Undoes what glslang, DXC, Slang, naga and rust-gpu add to the block that its author wrote.

use ubo_layout::{Basic, Scalar, SourceLanguage};

use super::module::Module;
use crate::{Declaration, Declared, Record};

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// The compiler decides how names and wrappers look.
    pub is_slang: bool,
    is_naga: bool,
    /// The language decides what a matrix means. `None` if nothing tells it.
    pub language: Option<SourceLanguage>,
}

impl Dialect {
    pub fn new(module: &Module<'_>, compiled_from: Option<SourceLanguage>) -> Dialect {
        // From Khronos's registry of generators, and from section 3.2.
        const DXC: u32 = 14;
        const NAGA: u32 = 28;
        const SLANG: u32 = 40;
        const UNKNOWN: u32 = 0;
        const FROM_HLSL: u32 = 5;
        const FROM_SLANG: u32 = 11;
        let generator = module.words[2];
        let said = match (generator >> 16, module.source_language) {
            (SLANG, _) | (_, FROM_SLANG) => Some(SourceLanguage::Slang),
            (DXC, _) | (_, FROM_HLSL) => Some(SourceLanguage::Hlsl),
            (_, UNKNOWN) => None,
            _ => Some(SourceLanguage::Glsl),
        };
        Dialect {
            is_slang: said == Some(SourceLanguage::Slang),
            // naga writes its number into the half that is meant for a version.
            is_naga: generator == NAGA || generator >> 16 == NAGA,
            language: compiled_from.or(said),
        }
    }

    /// Gives `member` the matrix that its author wrote, from the one that SPIR-V has. The rows of
    /// HLSL and Slang are SPIR-V's columns, and their `mul(m, v)` is its `v * m`.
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
            Dialect { is_slang: true, .. } => (&["SLANG_ParameterGroup_"], &OF_SLANG),
            Dialect { is_naga: true, .. } => (&["std140_"], &[]),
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

    /// If `member` is of one of Slang's wrappers, gives it the type inside.
    pub fn unwrap(self, member: &mut Declaration) {
        let wrapper = member.inner_record().filter(|record| self.is_wrapper(&record.name));
        let Some(wrapper) = wrapper.cloned() else { return };
        let [data] = &wrapper.members[..] else { return };
        if data.spacing.offset != 0 {
            return;
        }
        let inner = match vectors(data).filter(|_| wrapper.name.starts_with("_MatrixStorage_")) {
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

/// The scalar, the number and the length of the vectors in `member`, if they can form a matrix.
fn vectors(member: &Declaration) -> Option<(Scalar, u8, u8)> {
    let Declared::Array(element, Some(count @ 2..=4)) = &member.ty else { return None };
    let Basic { scalar, columns: 1, rows: len @ 2.. } = element.as_basic()? else { return None };
    scalar.has_matrices().then_some((scalar, *count as u8, len))
}

/// `Light` for `scene::Light` or `scene.Light`. `None` if the name is in no namespace.
pub(crate) fn without_namespace(name: &str) -> Option<&str> {
    Some(name.rsplit_once(['.', ':'])?.1).filter(|last| ubo_layout::is_identifier(last))
}

/// Whether the author wrote only a type and a variable, as for HLSL's structured buffer, and the
/// compiler made up the block around it.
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
