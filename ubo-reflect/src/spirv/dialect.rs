//! What glslang, DXC and Slang add to the block that its author wrote.

use ubo_layout::Basic;

use crate::{Declaration, Declared, Record};

use crate::spirv::module::Module;

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    is_slang: bool,
    /// HLSL's rows are SPIR-V's columns, and its `mul(m, v)` is `v * m`.
    pub transposes: bool,
}

impl Dialect {
    pub fn of(module: &Module<'_>) -> Dialect {
        // Khronos's registry of generators, and section 3.2 for the languages.
        const DXC: u32 = 14;
        const SLANG: u32 = 40;
        const FROM_HLSL: u32 = 5;
        const FROM_SLANG: u32 = 11;
        let is_slang = module.generator == SLANG || module.source_language == FROM_SLANG;
        Dialect {
            is_slang,
            transposes: is_slang || module.generator == DXC || module.source_language == FROM_HLSL,
        }
    }

    /// A type's name without the compiler's affixes.
    pub fn type_name(self, name: &str) -> &str {
        let without = |prefixes: &[&str]| {
            prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
        };
        let name = match self.is_slang {
            true => without(&["SLANG_ParameterGroup_"]),
            false => without(&[
                "type.ConstantBuffer.",
                "type.PushConstant.",
                "type.TextureBuffer.",
                "type.ShaderRecordBufferKHR.",
                "type.",
            ]),
        };
        let suffixes: &[&str] =
            if self.is_slang { &["_std140", "_std430", "_natural", "_scalar"] } else { &[] };
        suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
    }

    /// Makes `member` the array or matrix that Slang has wrapped in a struct.
    pub fn unwrap(self, member: &mut Declaration) {
        let Some(wrapper) = member.inner_record().filter(|_| self.is_slang).cloned() else {
            return;
        };
        let [data] = &wrapper.members[..] else { return };
        if data.spacing.offset != 0 || &*data.name != "data" {
            return;
        }
        let outer: Vec<_> = member.ty.lengths().collect();
        let inner: Vec<_> = data.ty.lengths().collect();
        if wrapper.name.starts_with("_Array_") {
            member.spacing.strides.extend(&data.spacing.strides);
            member.spacing.matrix_stride = data.spacing.matrix_stride;
            member.spacing.row_major = data.spacing.row_major;
            member.ty = data.ty.clone().arrays(&outer);
            member.specialized_by = member.specialized_by.take().or(data.specialized_by.clone());
        } else if let (
            true,
            &[Some(count @ 2..=4)],
            Declared::Basic(Basic { scalar, columns: 1, rows: len @ 2.. }, _),
        ) = (wrapper.name.starts_with("_MatrixStorage_"), &inner[..], data.ty.innermost())
        {
            let row_major = !wrapper.name.contains("ColMajor");
            let (columns, rows) = if row_major { (*len, count as u8) } else { (count as u8, *len) };
            if scalar.has_matrices() {
                member.spacing.matrix_stride = data.spacing.strides[0];
                member.spacing.row_major = row_major;
                member.ty = Declared::basic(Basic::new(*scalar, columns, rows)).arrays(&outer);
            } else {
                member.spacing.strides.push(data.spacing.strides[0]);
                member.ty = data.ty.clone().arrays(&outer);
            }
        }
    }

    /// Whether `body` is HLSL's structured buffer, whose author wrote only the array.
    pub fn is_bare(self, body: &Record) -> bool {
        let is_made_up = |name: &str| {
            body.is_nameless() && self.transposes || matches!(name, "@data" | "__member0")
        };
        matches!(&body.members[..], [only] if only.is_tail() && is_made_up(&only.name))
    }
}
