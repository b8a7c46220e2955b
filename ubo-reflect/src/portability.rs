//! Finds what wgpu's OpenGL back end would misread or refuse in a block that was read from WGSL.
//!
//! That back end translates the shader to GLSL, where a uniform is laid out by std140 and all else
//! by std430, while the buffer still holds WGSL's layout. So this file lays the members out again
//! by GLSL's rules, and gives a message for the first offset or stride that differs. For example,
//! the columns of a `mat2x2<f32>` are 8 bytes apart in WGSL, and 16 under std140. The size of a
//! uniform is also checked against what WebGL2 accepts.

use std::collections::HashMap;

use ubo_layout::{Backends, Extent, Language, Misreading, Rules};

use crate::tree::{Declaration, Declared, Record};

/// Which kind of variable holds a struct in a WGSL shader. That decides the rules by which the
/// OpenGL back end reads the struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// The struct is the type of a uniform variable.
    Uniform,
    /// The struct is a member or an element, at any depth, of a uniform variable.
    InsideUniform,
    /// The struct is in storage or in immediates, and in no uniform variable.
    Other,
    /// No variable of the shader holds the struct. It is then checked as if it were a uniform.
    None,
}

impl Holder {
    /// Turns `None` into `Other` if `is_storage`, which says that the Rust struct derives
    /// `StorageBlock`, and so is no uniform.
    pub fn unless_storage(self, is_storage: bool) -> Holder {
        if self == Holder::None && is_storage { Holder::Other } else { self }
    }
}

impl Record {
    /// A message if one of `backends` would misread or refuse this struct. `size` is its size in
    /// WGSL, and `stride` is the stride of the array whose element it is, if there is one.
    pub fn unportable(
        &self,
        backends: Backends,
        holder: Holder,
        size: usize,
        stride: Option<usize>,
    ) -> Option<String> {
        if backends == Backends::Primary {
            return None;
        }

        let rules = Backends::gl_rules(holder != Holder::Other);
        let mut layout = GlBackendLayout { rules, known: HashMap::new() };
        let extent = match layout.struct_extent(self) {
            Ok(extent) => extent,
            Err(message) => return Some(message),
        };

        let name = self.plain_name.as_ref().unwrap_or(&self.name);
        if let (Some(stride), Holder::InsideUniform | Holder::Other) = (stride, holder) {
            let gl = rules.stride_of(extent);
            let array = format!("an array of `{name}`{}", self.at.phrase());
            let misreading = (stride != gl).then_some(Misreading::StructStride(stride, gl));
            return misreading.map(|misreading| misreading.explain(&array).as_str().into());
        }

        let is_uniform = matches!(holder, Holder::Uniform | Holder::None);
        let refusal = backends.size_refusal(name, size).filter(|_| is_uniform);
        refusal.map(|text| text.as_str().into())
    }
}

/// Lays members out as the OpenGL back end does. Its methods give an extent under `rules`, or the
/// message for the first offset or stride that differs from WGSL's.
struct GlBackendLayout {
    rules: Rules,
    /// The structs that have passed, by the address of their record, so that none is walked twice.
    known: HashMap<*const Record, Extent>,
}

impl GlBackendLayout {
    fn struct_extent(&mut self, record: &Record) -> Result<Extent, String> {
        if let Some(&known) = self.known.get(&std::ptr::from_ref(record)) {
            return Ok(known);
        }
        let mut placer = self.rules.placer();
        for member in &record.members {
            let (wgsl, gl) =
                (member.spacing.offset, placer.place(self.member_extent(member)?, None, 1));
            if wgsl != gl {
                return Err(explain(Misreading::Offset(wgsl, gl), member));
            }
        }
        self.known.insert(record, placer.finish());
        Ok(placer.finish())
    }

    fn member_extent(&mut self, member: &Declaration) -> Result<Extent, String> {
        let mut extent = match member.ty.innermost() {
            &Declared::Basic(basic, _) => {
                let (wgsl, gl) = (member.spacing.matrix_stride, self.rules.matrix_stride(basic));
                if wgsl != gl {
                    return Err(explain(Misreading::Columns(wgsl, gl), member));
                }
                self.rules.basic(basic)
            }
            Declared::Struct(record) => self.struct_extent(record)?,
            _ => unreachable!("only a driver reports a type that is not known"),
        };

        let levels: Vec<_> = member.ty.lengths().zip(&member.spacing.strides).collect();
        for (len, &wgsl) in levels.into_iter().rev() {
            let gl = self.rules.stride_of(extent);
            if wgsl != gl && len != Some(1) {
                let misreading = match member.inner_record() {
                    Some(_) => Misreading::StructStride(wgsl, gl),
                    None => Misreading::Stride(wgsl, gl),
                };
                return Err(explain(misreading, member));
            }
            extent = self.rules.array(extent, len.unwrap_or(0));
        }
        Ok(extent)
    }
}

/// The message for a `misreading` of `member`.
fn explain(misreading: Misreading, member: &Declaration) -> String {
    let label = format!("`{}`{}", member.spelled(Language::Wgsl), member.at.phrase());
    misreading.explain(&label).as_str().into()
}
