//! Lists the blocks of a module, each with its names, its kind and its binding.
//!
//! Most blocks are variables, whose storage class gives the kind, and whose decorations give the
//! set and the binding. After those come the blocks that have no variable: structs that are
//! decorated `Block` and that the code reaches through untyped pointers, and structs behind buffer
//! addresses (GLSL's `buffer_reference`, or Slang's pointers).
//!
//! A block that cannot be read is listed with its error, and harms no other.

use std::collections::HashMap;

use ubo_layout::BlockKind;

use super::codes::{class, op};
use super::dialect::{is_bare, variable_name};
use super::errors::UnreadableSpirvBlock;
use super::module::{SpirvModule, SpirvVariable};
use super::pointers::{self, AddressUses};
use super::types::SpirvTypes;
use crate::block::ShaderEntry;
use crate::limits::TYPE_NESTING;
use crate::prelude::*;
use crate::{Declaration, Declared, DeclaredBlock, Entry, Key, Record, Result};

/// All the blocks of the module: its variables in order, and then the blocks that have none.
pub(crate) fn list(types: &SpirvTypes<'_>) -> Vec<ShaderEntry> {
    let module = types.module;
    let mut lister = BlockLister { types, blocks: HashMap::new(), listed: BTreeSet::new() };
    let mut entries: Vec<_> =
        module.variables.iter().filter_map(|variable| lister.variable(variable)).collect();

    let uses = pointers::uses(module, types.constants);
    // A member may hold an address, and so may the memory behind another address. An address may
    // also be cast from an integer.
    let held = types.inner.iter().chain(uses.keys()).filter_map(|&ty| types.pointee(ty));
    let cast = uses.iter().filter(|(id, uses)| uses.is_cast && types.is_authors_struct(**id));
    let pointees = held.chain(cast.map(|(&id, _)| id));
    let pointees = pointees.map(|id| (id, class::PHYSICAL_STORAGE_BUFFER));

    for (id, class) in decorated_blocks(module).chain(pointees) {
        if !lister.listed.insert(id) {
            continue;
        }
        match class {
            class::PHYSICAL_STORAGE_BUFFER => entries.push(lister.pointee(id, &uses[&id])),
            _ => entries.extend(lister.kind(id, class).map(|kind| lister.entry(id, kind))),
        }
    }
    entries
}

/// The id and the storage class of each struct that is decorated as a block.
///
/// The class is that of a pointer type to the struct. Failing that, it is that of the module's
/// untyped pointers, which may stand for any block. A struct with neither is left out.
fn decorated_blocks(module: &SpirvModule<'_>) -> impl Iterator<Item = (u32, u32)> {
    let (mut classes, mut untyped_class) = (BTreeMap::new(), None);
    for (_, opcode, operands) in module.types() {
        match (opcode, operands) {
            (op::TYPE_POINTER, &[class, pointee]) => _ = classes.insert(pointee, class),
            (op::TYPE_UNTYPED_POINTER_KHR, &[class @ (class::UNIFORM | class::STORAGE_BUFFER)]) => {
                // A storage block allows all that a uniform block does, so its class wins. It is
                // the greater number.
                untyped_class = untyped_class.max(Some(class));
            }
            _ => {}
        }
    }
    let blocks = module.structs.iter().copied().filter(|&id| module.decorations(id, None).is_block);
    blocks.filter_map(move |id| Some((id, classes.get(&id).copied().or(untyped_class)?)))
}

/// Makes the entries of one module's blocks.
struct BlockLister<'a> {
    types: &'a SpirvTypes<'a>,
    /// The blocks that have been read, by type and kind, since many variables may share one type.
    blocks: HashMap<(u32, BlockKind), Result<DeclaredBlock>>,
    /// The types that have an entry, or whose variables are no buffers.
    listed: BTreeSet<u32>,
}

impl BlockLister<'_> {
    /// The kind of a block of type `ty` in the storage class `class`. `None` if that class holds no
    /// buffers. Before SPIR-V 1.3, a storage block has the class `Uniform`, and only its decoration
    /// `BufferBlock` tells it apart.
    fn kind(&self, ty: u32, class: u32) -> Option<BlockKind> {
        let is_buffer_block = || self.types.module.decorations(ty, None).is_buffer_block;
        match class {
            class::UNIFORM if !is_buffer_block() => Some(BlockKind::Uniform),
            class::UNIFORM | class::STORAGE_BUFFER | class::SHADER_RECORD_BUFFER_KHR => {
                Some(BlockKind::Storage)
            }
            class::PUSH_CONSTANT => Some(BlockKind::PushConstant),
            _ => None,
        }
    }

    /// The entry for `variable`, or `None` if it is no buffer and no block of push constants.
    fn variable(&mut self, variable: &SpirvVariable) -> Option<ShaderEntry> {
        let SpirvTypes { module, constants, .. } = *self.types;
        let mut ty = variable.ty.or_else(|| Some(module.pointer(variable.pointer)?.1))?;

        // An array of blocks is one entry, with the length of its outermost level.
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

        let name_in_module = module.name(variable.id, None);
        let name: Arc<str> = variable_name(&name_in_module).into();
        let bare_block = entry.block.as_ref().ok().filter(|it| !name.is_empty() && is_bare(it));
        if let Some(block) = bare_block {
            let block = self.bare(&block.members[0], name.clone(), kind);
            entry = Entry::new(name.clone(), kind, entry.at, block);
        }
        entry.keys.extend((name != name_in_module).then_some((Key::Instance, name_in_module)));
        entry.instance = Some(name).filter(|name| !name.is_empty());
        // No Rust name has a `$`, so HLSL's `$Globals` is found with and without it.
        if let Some(plain) = entry.name.strip_prefix('$') {
            (entry.instance, entry.name) = (Some(entry.name.clone()), plain.into());
        }

        // A binding with no set is in set 0.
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

    /// The block for a variable that its author declared with a bare type. The block and its `only`
    /// member both get the variable's `name`, in place of the names that the compiler made up.
    fn bare(&self, only: &Declaration, name: Arc<str>, kind: BlockKind) -> Result<DeclaredBlock> {
        let member = Declaration { name: name.clone(), is_nameless: false, ..only.clone() };
        let block =
            DeclaredBlock::with_best_layout(self.types.placed(name, vec![member])?, kind, None)?;
        Ok(DeclaredBlock { is_bare: true, ..block })
    }

    /// An entry for the struct `ty` as a block of this `kind`, with no variable's name or binding
    /// yet.
    fn entry(&mut self, ty: u32, kind: BlockKind) -> ShaderEntry {
        let types = self.types;
        let block = self.blocks.entry((ty, kind)).or_insert_with(|| {
            let body = body(types, ty, kind)?;
            if body.has_tail() && kind != BlockKind::Storage {
                return Err(
                    UnreadableSpirvBlock::OpenUniform { name: body.name, at: body.at }.into()
                );
            }
            DeclaredBlock::with_best_layout(body, kind, None)
        });
        Entry::new(types.name(ty), kind, types.at.clone(), block.clone())
    }

    /// The entry for the struct `ty`, which is reached through buffer addresses. Its size is the
    /// stride that `uses` show, or failing that, the least stride that it could have.
    fn pointee(&self, ty: u32, uses: &AddressUses) -> ShaderEntry {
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

/// The members of the block whose type is `ty`. `kind` is only for the error.
fn body(types: &SpirvTypes<'_>, ty: u32, kind: BlockKind) -> Result<Record> {
    let Some((op::TYPE_STRUCT, _)) = types.module.ty(ty) else {
        return Err(
            UnreadableSpirvBlock::NoStruct { noun: kind.noun(), at: types.at.clone() }.into()
        );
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
