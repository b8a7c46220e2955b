//! Lists a module's blocks: its variables, and then what addresses and untyped pointers lead to.

use std::collections::HashMap;

use ubo_layout::BlockKind;

use super::codes::{class, op};
use super::dialect::{is_bare, variable_name};
use super::errors::Unreadable;
use super::module::Variable;
use super::pointers::{self, Uses};
use super::types::Types;
use crate::limits::TYPE_NESTING;
use crate::prelude::*;
use crate::{Declaration, Declared, DeclaredBlock, Entry, Key, Record, Result};

pub(crate) fn list(types: &Types<'_>) -> Vec<Entry<Result<DeclaredBlock>>> {
    let module = types.module;
    let mut lister = Lister { types, blocks: HashMap::new(), listed: BTreeSet::new() };
    let mut entries: Vec<_> =
        module.variables.iter().filter_map(|variable| lister.variable(variable)).collect();

    // The pointers to a block with no variable tell its kind. Untyped ones stand for any block.
    let (mut classes, mut untyped) = (BTreeMap::new(), None);
    for (_, opcode, operands) in module.types() {
        match (opcode, operands) {
            (op::TYPE_POINTER, &[class, pointee]) => _ = classes.insert(pointee, class),
            (op::TYPE_UNTYPED_POINTER, &[class @ (class::UNIFORM | class::STORAGE_BUFFER)]) => {
                // A storage block allows all that a uniform block does, so its class wins.
                untyped = untyped.max(Some(class));
            }
            _ => {}
        }
    }
    let uses = pointers::uses(module, types.constants);
    let blocks = module.structs.iter().copied().filter(|&id| module.decorations(id, None).is_block);
    let blocks = blocks.filter_map(|id| Some((id, classes.get(&id).copied().or(untyped)?)));
    // A member may hold an address, and so may the memory behind another address.
    let held = types.inner.iter().chain(uses.keys()).filter_map(|&ty| types.pointee(ty));
    let cast = uses.iter().filter(|(id, uses)| uses.is_cast && types.is_authors_struct(**id));
    let cast = cast.map(|(&id, _)| id);
    for (id, class) in blocks.chain(held.chain(cast).map(|id| (id, class::PHYSICAL))) {
        match class {
            _ if !lister.listed.insert(id) => {}
            class::PHYSICAL => entries.push(lister.pointee(id, &uses[&id])),
            _ => entries.extend(lister.kind(id, class).map(|kind| lister.entry(id, kind))),
        }
    }
    entries
}

struct Lister<'a> {
    types: &'a Types<'a>,
    /// Many variables may share one type.
    blocks: HashMap<(u32, BlockKind), Result<DeclaredBlock>>,
    /// The types that have an entry, or whose variables are no buffers.
    listed: BTreeSet<u32>,
}

impl Lister<'_> {
    fn kind(&self, ty: u32, class: u32) -> Option<BlockKind> {
        let is_buffer_block = || self.types.module.decorations(ty, None).is_buffer_block;
        match class {
            class::UNIFORM if !is_buffer_block() => Some(BlockKind::Uniform),
            class::UNIFORM | class::STORAGE_BUFFER | class::SHADER_RECORD => {
                Some(BlockKind::Storage)
            }
            class::PUSH_CONSTANT => Some(BlockKind::PushConstant),
            _ => None,
        }
    }

    fn variable(&mut self, variable: &Variable) -> Option<Entry<Result<DeclaredBlock>>> {
        let Types { module, constants, .. } = *self.types;
        let mut ty = variable.ty.or_else(|| Some(module.pointer(variable.pointer)?.1))?;
        let mut elements = None;
        for _ in 0..TYPE_NESTING {
            let Some((element, len)) = module.array(ty) else { break };
            let len = len.and_then(|len| constants.count(len));
            (ty, elements) = (element, elements.or(Some(len.unwrap_or(usize::MAX))));
        }
        self.listed.insert(ty);
        let kind = self.kind(ty, variable.class)?;
        let is_nameless = self.types.name(ty).is_empty();
        let inside = is_nameless.then(|| self.struct_inside(ty)).flatten();
        let mut entry = self.entry(inside.unwrap_or(ty), kind);

        let written = module.name(variable.id, None);
        let name: Arc<str> = variable_name(&written).into();
        if let Some(block) = entry.block.as_ref().ok().filter(|it| !name.is_empty() && is_bare(it))
        {
            let block = self.bare(&block.members[0], name.clone(), kind);
            entry = Entry::new(name.clone(), kind, entry.at, block);
        }
        entry.keys.extend((name != written).then_some((Key::Instance, written)));
        entry.instance = Some(name).filter(|name| !name.is_empty());
        // No Rust name has a `$`, so HLSL's `$Globals` is found with and without it.
        if let Some(plain) = entry.name.strip_prefix('$') {
            (entry.instance, entry.name) = (Some(entry.name.clone()), plain.into());
        }
        let decorations = module.decorations(variable.id, None);
        let set = decorations.set.or(decorations.binding.and(Some(0)));
        Some(Entry { set, binding: decorations.binding, elements, is_nameless, ..entry })
    }

    /// The author's struct, if the nameless `ty` is the block that naga or rust-gpu puts around it.
    fn struct_inside(&self, ty: u32) -> Option<u32> {
        let module = self.types.module;
        let (op::TYPE_STRUCT, &[inner]) = module.ty(ty)? else { return None };
        let is_named = module.ty(inner)?.0 == op::TYPE_STRUCT && !self.types.name(inner).is_empty();
        let is_at_start = module.decorations(ty, Some(0)).offset == Some(0);
        (is_named && is_at_start && module.name(ty, Some(0)).is_empty()).then_some(inner)
    }

    /// The block of a variable called `name`, whose one member is called so too.
    fn bare(&self, only: &Declaration, name: Arc<str>, kind: BlockKind) -> Result<DeclaredBlock> {
        let member = Declaration { name: name.clone(), is_nameless: false, ..only.clone() };
        let block =
            DeclaredBlock::with_best_layout(self.types.placed(name, vec![member])?, kind, None)?;
        Ok(DeclaredBlock { is_bare: true, ..block })
    }

    fn entry(&mut self, ty: u32, kind: BlockKind) -> Entry<Result<DeclaredBlock>> {
        let types = self.types;
        let block = self.blocks.entry((ty, kind)).or_insert_with(|| {
            let body = body(types, ty, kind)?;
            if body.has_tail() && kind != BlockKind::Storage {
                return Err(Unreadable::OpenUniform { name: body.name, at: body.at }.into());
            }
            DeclaredBlock::with_best_layout(body, kind, None)
        });
        Entry::new(types.name(ty), kind, types.at.clone(), block.clone())
    }

    fn pointee(&self, ty: u32, uses: &Uses) -> Entry<Result<DeclaredBlock>> {
        let (types, kind) = (self.types, BlockKind::Storage);
        let block = body(types, ty, kind).and_then(|body| {
            let span = body.totals.span;
            let stride = uses.stride(span).filter(|&stride| !body.has_tail() && stride >= span);
            let size = stride.unwrap_or(uses.least_stride(span));
            body.check_size(size)?;
            Ok(DeclaredBlock::with_best_layout(body, kind, stride)?.behind_pointer(size))
        });
        Entry { is_pointee: true, ..Entry::new(types.name(ty), kind, types.at.clone(), block) }
    }
}

fn body(types: &Types<'_>, ty: u32, kind: BlockKind) -> Result<Record> {
    let Some((op::TYPE_STRUCT, _)) = types.module.ty(ty) else {
        return Err(Unreadable::NoStruct { noun: kind.noun(), at: types.at.clone() }.into());
    };
    let record = types.record(ty)?;
    if !types.dialect.is_wrapper(&record.name) {
        return Ok(record);
    }
    // Slang may use its wrapper as the block of a `ConstantBuffer<float4x4>`.
    let (name, at) = (record.name.clone(), record.at.clone());
    let mut only = Declaration::new("__member0", Declared::Struct(record.into()));
    types.dialect.unwrap(&mut only);
    types.placed(name, vec![Declaration { at, ..only }])
}
