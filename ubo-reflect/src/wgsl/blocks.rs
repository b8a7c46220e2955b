//! From naga's module to blocks. The specification's rules place them, and naga must agree.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Block, Declaration, Declared, Entry, Location, Record, Result, limits};
use naga::{AddressSpace, ArraySize, Expression, Handle, Literal, ScalarKind, TypeInner};
use ubo_layout::{Basic, BlockKind, Qualifier, Rules, Scalar};

use crate::wgsl::Lines;
use crate::wgsl::outline::Outline;

pub(crate) fn convert(
    module: &naga::Module,
    outline: &Outline<'_>,
    lines: &Lines,
) -> Vec<Entry<crate::Result<crate::Block>>> {
    let probes = module.constants.iter().filter_map(|(_, constant)| {
        match module.global_expressions[constant.init] {
            Expression::Literal(Literal::U32(value)) => {
                Some((constant.name.as_deref()?, value as usize))
            }
            _ => None,
        }
    });
    let mut converter = Converter {
        module,
        outline,
        lines,
        probes: probes.collect(),
        structs: HashMap::new(),
        blocks: HashMap::new(),
    };
    // naga lists each type after those that it holds, so nothing here recurses.
    for (handle, ty) in module.types.iter() {
        if let TypeInner::Struct { members, .. } = &ty.inner {
            let converted = converter.structure(handle, members).map(Arc::new);
            converter.structs.insert(handle, converted);
        }
    }
    let start = |span: naga::Span| span.to_range().map_or(0, |range| range.start);
    let mut variables: Vec<_> = module
        .global_variables
        .iter()
        .map(|(handle, variable)| (start(module.global_variables.get_span(handle)), variable))
        .collect();
    variables.sort_by_key(|(start, _)| *start);
    variables
        .into_iter()
        .filter_map(|(start, variable)| converter.variable(variable, lines.at(start)))
        .collect()
}

struct Converter<'a> {
    module: &'a naga::Module,
    outline: &'a Outline<'a>,
    lines: &'a Lines,
    probes: HashMap<&'a str, usize>,
    structs: HashMap<Handle<naga::Type>, Result<Arc<Record>>>,
    blocks: HashMap<(Handle<naga::Type>, bool), Result<Block>>,
}

impl Converter<'_> {
    fn variable(
        &mut self,
        variable: &naga::GlobalVariable,
        at: Location,
    ) -> Option<Entry<crate::Result<crate::Block>>> {
        let kind = match variable.space {
            AddressSpace::Uniform => BlockKind::Uniform,
            AddressSpace::Storage { .. } => BlockKind::Storage,
            AddressSpace::Immediate => BlockKind::PushConstant,
            _ => return None,
        };
        let instance: Arc<str> = variable.name.as_deref().unwrap_or_default().into();
        let (ty, elements) = match self.module.types[variable.ty].inner {
            TypeInner::BindingArray { base, size: ArraySize::Constant(len) } => {
                (base, Some(len.get() as usize))
            }
            TypeInner::BindingArray { base, .. } => (base, Some(usize::MAX)),
            _ => (variable.ty, None),
        };
        let (name, block) = match self.structs.get(&ty) {
            Some(body) => {
                let block = body.clone().and_then(|body| {
                    let block = self.blocks.entry((ty, kind == BlockKind::PushConstant));
                    block
                        .or_insert_with(|| {
                            Block::new(Record::clone(&body), kind, Some(Qualifier::Wgsl))
                                .map_err(crate::Fault::from)
                        })
                        .clone()
                });
                (self.module.types[ty].name.as_deref().unwrap_or_default().into(), block)
            }
            None => (instance.clone(), self.bare(&instance, &at, ty, kind)),
        };
        let block = block.and_then(|block| match block.has_tail() && kind != BlockKind::Storage {
            true => Err(format!("`{instance}` at {at} has an array with no length, which needs `var<storage>`: give it one").into()),
            false => Ok(block),
        });
        Some(Entry {
            instance: Some(instance),
            set: variable.binding.as_ref().map(|binding| binding.group),
            binding: variable.binding.as_ref().map(|binding| binding.binding),
            elements,
            ..Entry::new(name, kind, at, block)
        })
    }

    /// A variable that is no struct is a block of one member.
    fn bare(
        &self,
        name: &Arc<str>,
        at: &Location,
        ty: Handle<naga::Type>,
        kind: BlockKind,
    ) -> Result<Block> {
        let (member, strides) = self.member(name, at.clone(), ty)?;
        let body = Record::checked(name.clone(), at.clone(), vec![member], true)?
            .lay_out(Rules::WGSL, false)?;
        check_agreement(&body, [(0, strides)])?;
        Ok(Block { is_bare: true, ..Block::new(body, kind, Some(Qualifier::Wgsl))? })
    }

    fn structure(&self, handle: Handle<naga::Type>, own: &[naga::StructMember]) -> Result<Record> {
        let name = self.module.types[handle].name.as_deref().unwrap_or_default();
        let at = self.lines.at(self
            .module
            .types
            .get_span(handle)
            .to_range()
            .map_or(0, |range| range.start));
        let mut members = Vec::new();
        let mut by_naga = Vec::new();
        for member in own {
            let member_name = member.name.as_deref().unwrap_or_default();
            let written = self.outline.members.get(&(name, member_name));
            let (mut converted, strides) = self.member(
                &member_name.into(),
                written.map_or(&at, |written| &written.at).clone(),
                member.ty,
            )?;
            if let Some(written) = written {
                let value = |probe: &Option<String>| self.probes.get(probe.as_deref()?).copied();
                converted.comment = written.comment.clone();
                converted.align = value(&written.align);
                converted.size = value(&written.size);
            }
            members.push(converted);
            by_naga.push((member.offset as usize, strides));
        }
        let body = Record::checked(name.into(), at, members, true)?.lay_out(Rules::WGSL, false)?;
        check_agreement(&body, by_naga)?;
        Ok(body)
    }

    /// A member with no place yet, and the strides that naga gives its arrays.
    fn member(
        &self,
        name: &Arc<str>,
        at: Location,
        mut ty: Handle<naga::Type>,
    ) -> Result<(Declaration, Vec<usize>)> {
        let mut lengths = Vec::new();
        let mut strides = Vec::new();
        while let TypeInner::Array { base, size, stride } = self.module.types[ty].inner {
            lengths.push(match size {
                _ if lengths.len() == limits::TYPE_NESTING => {
                    return Err(format!("`{name}` at {at} is past the limit of {} levels of nested arrays: make it smaller", limits::TYPE_NESTING).into());
                }
                ArraySize::Constant(len) => Some(len.get() as usize),
                ArraySize::Dynamic => None,
                ArraySize::Pending(_) => {
                    return Err(format!("the length of `{name}` at {at} is an `override`, which no block may have: make it a `const`").into());
                }
            });
            strides.push(stride as usize);
            ty = base;
        }
        let basic = |own: naga::Scalar, columns: u8, rows: u8| {
            Some(Ok(Declared::basic(Basic::new(scalar(own)?, columns, rows))))
        };
        let base = match self.module.types[ty].inner {
            TypeInner::Scalar(own) | TypeInner::Atomic(own) => basic(own, 1, 1),
            TypeInner::Vector { size, scalar } => basic(scalar, 1, size as u8),
            TypeInner::Matrix { columns, rows, scalar } => basic(scalar, columns as u8, rows as u8),
            _ => self.structs.get(&ty).map(|body| body.clone().map(Declared::Struct)),
        };
        let base = base.unwrap_or_else(|| Err(format!("`{name}` at {at} has a type that no buffer can hold: use numbers, and a `u32` for a `bool`").into()))?;
        Ok((Declaration { at, ..Declaration::new(name.clone(), base.arrays(&lengths)) }, strides))
    }
}

fn scalar(own: naga::Scalar) -> Option<Scalar> {
    Some(match (own.kind, own.width) {
        (ScalarKind::Float, 2) => Scalar::Float16,
        (ScalarKind::Float, 4) => Scalar::Float,
        (ScalarKind::Float, 8) => Scalar::Double,
        (ScalarKind::Sint, 2) => Scalar::Int16,
        (ScalarKind::Sint, 4) => Scalar::Int,
        (ScalarKind::Sint, 8) => Scalar::Int64,
        (ScalarKind::Uint, 2) => Scalar::Uint16,
        (ScalarKind::Uint, 4) => Scalar::Uint,
        (ScalarKind::Uint, 8) => Scalar::Uint64,
        _ => return None,
    })
}

/// naga forgets an `@align` inside a struct when it places that struct (gfx-rs/wgpu 4377), so a native
/// build and a browser can read one buffer differently.
fn check_agreement(
    body: &Record,
    by_naga: impl IntoIterator<Item = (usize, Vec<usize>)>,
) -> Result<()> {
    for (member, (offset, strides)) in body.members.iter().zip(by_naga) {
        if (offset, &strides) != (member.spacing.offset, &member.spacing.strides) {
            let Declaration { name, at, spacing: place, .. } = member;
            let align = member.inner_record().map_or(1, |inner| inner.extent().align);
            let (what, theirs, ours, cure) = match offset == place.offset {
                false => (
                    "offset",
                    offset,
                    place.offset,
                    format!("write `@align({align})` on `{name}` too"),
                ),
                true => (
                    "stride",
                    strides[0],
                    place.strides[0],
                    format!("write `@align({align})` on the first member of its struct"),
                ),
            };
            let (name, at) = (name.clone(), at.clone());
            return Err(WgslFault::Disputed { name, at, what, theirs, ours, cure }.into());
        }
    }
    Ok(())
}

crate::fault::faults!(
    #[cures(_)]
    enum WgslFault {
        #[kind(Disputed)]
        #[says(
            "compilers disagree: `{name}` at {at} has the {what} {theirs} in naga, but {ours} by the \
             WGSL specification and in browsers, since naga forgets an `@align` inside a nested \
             struct: {cure}"
        )]
        Disputed {
            name: Arc<str>,
            at: Location,
            what: &'static str,
            theirs: usize,
            ours: usize,
            cure: String,
        },
    }
);
