//! What glslang, DXC and Slang add to the block that its author wrote.

use crate::{Base, Member, Struct};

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
    pub fn unwrap(self, member: &mut Member) {
        let Some(wrapper) = member.base.as_struct().filter(|_| self.is_slang).cloned() else {
            return;
        };
        let [data] = &wrapper.members[..] else { return };
        if data.place.offset != 0 || &*data.name != "data" {
            return;
        }
        if wrapper.name.starts_with("_Array_") {
            member.lengths.extend(&data.lengths);
            member.place.strides.extend(&data.place.strides);
            member.place.matrix_stride = data.place.matrix_stride;
            member.place.row_major = data.place.row_major;
            member.base = data.base.clone();
            member.specialized_by = member.specialized_by.take().or(data.specialized_by.clone());
        } else if let (
            true,
            &[Some(count @ 2..=4)],
            Base::Basic { scalar, columns: 1, rows: len @ 2.. },
        ) = (wrapper.name.starts_with("_MatrixStorage_"), &data.lengths[..], &data.base)
        {
            let row_major = !wrapper.name.contains("ColMajor");
            let (columns, rows) = if row_major { (*len, count as u8) } else { (count as u8, *len) };
            if scalar.has_matrices() {
                member.place.matrix_stride = data.place.strides[0];
                member.place.row_major = row_major;
                member.base = Base::Basic { scalar: *scalar, columns, rows };
            } else {
                member.lengths.push(Some(count));
                member.place.strides.push(data.place.strides[0]);
                member.base = data.base.clone();
            }
        }
    }

    /// Whether `body` is HLSL's structured buffer, whose author wrote only the array.
    pub fn is_bare(self, body: &Struct) -> bool {
        let is_made_up = |name: &str| {
            body.is_nameless && self.transposes || matches!(name, "@data" | "__member0")
        };
        matches!(&body.members[..], [only] if only.is_tail() && is_made_up(&only.name))
    }
}
