//! Finds what wgpu's OpenGL back end would misread or refuse in a block that was read from WGSL.

use std::collections::HashMap;

use ubo_layout::{Backends, Extent, Language, Misreading, Rules};

use crate::tree::{Declaration, Declared, Record};

/// How a WGSL shader holds a struct, as far as the OpenGL back end cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// It is the type of a uniform.
    Uniform,
    /// It is somewhere inside a uniform.
    InsideUniform,
    /// It is in storage or in immediates, and in no uniform.
    Other,
    /// No variable of the shader holds it.
    None,
}

impl Holder {
    /// A struct that no variable holds is no uniform if Rust derives `StorageBlock` for it.
    pub fn unless_storage(self, is_storage: bool) -> Holder {
        if self == Holder::None && is_storage { Holder::Other } else { self }
    }
}

impl Record {
    /// The error, if `backends` does not allow this struct of `size` bytes, whose elements in an
    /// array are `stride` apart. With no holder it counts as a uniform.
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
        let extent = match (Reader { rules, known: HashMap::new() }).record(self) {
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

/// Places members as the OpenGL back end does. An error is a message.
struct Reader {
    rules: Rules,
    known: HashMap<*const Record, Extent>,
}

impl Reader {
    fn record(&mut self, record: &Record) -> Result<Extent, String> {
        if let Some(&known) = self.known.get(&std::ptr::from_ref(record)) {
            return Ok(known);
        }
        let mut placer = self.rules.placer();
        for member in &record.members {
            let (wgsl, gl) = (member.spacing.offset, placer.place(self.member(member)?, None, 1));
            if wgsl != gl {
                return Err(explain(Misreading::Offset(wgsl, gl), member));
            }
        }
        self.known.insert(record, placer.finish());
        Ok(placer.finish())
    }

    fn member(&mut self, member: &Declaration) -> Result<Extent, String> {
        let mut extent = match member.ty.innermost() {
            &Declared::Basic(basic, _) => {
                let (wgsl, gl) = (member.spacing.matrix_stride, self.rules.matrix_stride(basic));
                if wgsl != gl {
                    return Err(explain(Misreading::Columns(wgsl, gl), member));
                }
                self.rules.basic(basic)
            }
            Declared::Struct(record) => self.record(record)?,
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

fn explain(misreading: Misreading, member: &Declaration) -> String {
    let label = format!("`{}`{}", member.spelled(Language::Wgsl), member.at.phrase());
    misreading.explain(&label).as_str().into()
}
