//! Finds a module's blocks: its variables, and then what addresses and untyped pointers lead to.

use crate::{Block, Entry, Location, Record};
use ubo_layout::BlockKind;

use crate::prelude::*;
use crate::spirv::constants::Constants;
use crate::spirv::module::{Module, Variable, class, op};
use crate::spirv::types::Types;
use crate::spirv::{Result, limits};

pub(crate) fn find(
    module: &Module<'_>,
    constants: &Constants<'_>,
    at: &Location,
) -> Vec<Entry<crate::Result<crate::Block>>> {
    let mut finder = Finder {
        module,
        constants,
        at,
        types: Types::new(module, constants, at),
        blocks: Default::default(),
        seen: BTreeSet::new(),
    };
    let mut found: Vec<Entry<crate::Result<crate::Block>>> =
        module.variables.iter().filter_map(|variable| finder.variable(variable)).collect();

    // The class of the pointers that lead to a block with no variable tells its kind.
    let mut classes = BTreeMap::new();
    for (opcode, operands) in module.types.values() {
        match (*opcode, *operands) {
            (op::TYPE_POINTER, &[class, pointee]) => classes.insert(Some(pointee), class),
            (op::TYPE_UNTYPED_POINTER, &[class::UNIFORM]) if !classes.contains_key(&None) => {
                classes.insert(None, class::UNIFORM)
            }
            (op::TYPE_UNTYPED_POINTER, &[class::STORAGE_BUFFER]) => {
                classes.insert(None, class::STORAGE_BUFFER)
            }
            _ => None,
        };
    }
    for (&id, _) in module.types.iter().filter(|(id, (opcode, _))| {
        *opcode == op::TYPE_STRUCT && module.decorations(**id, None).block.is_some()
    }) {
        let class = classes.get(&Some(id)).or(classes.get(&None)).copied();
        found.extend(class.and_then(|class| finder.without_variable(id, class)));
    }
    // Each may point to more.
    let mut next = 0;
    while let Some(&id) = finder.types.pointees.get(next) {
        found.extend(finder.without_variable(id, class::PHYSICAL));
        next += 1;
    }
    found
}

struct Finder<'a> {
    module: &'a Module<'a>,
    constants: &'a Constants<'a>,
    at: &'a Location,
    types: Types<'a>,
    blocks: std::collections::HashMap<(u32, BlockKind), Result<Block>>,
    /// The structs that are listed already, or that are no buffers.
    seen: BTreeSet<u32>,
}

impl Finder<'_> {
    fn kind(&self, ty: u32, class: u32) -> Option<BlockKind> {
        match class {
            class::UNIFORM if self.module.decorations(ty, None).block != Some(true) => {
                Some(BlockKind::Uniform)
            }
            class::UNIFORM | class::STORAGE_BUFFER | class::SHADER_RECORD | class::PHYSICAL => {
                Some(BlockKind::Storage)
            }
            class::PUSH_CONSTANT => Some(BlockKind::PushConstant),
            _ => None,
        }
    }

    fn variable(
        &mut self,
        &Variable { id, class, mut ty }: &Variable,
    ) -> Option<Entry<crate::Result<crate::Block>>> {
        let mut elements = None;
        for _ in 0..limits::NESTING {
            let Some((op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, [element, len @ ..])) =
                self.module.ty(ty)
            else {
                break;
            };
            let len = len.first().and_then(|len| self.constants.values.get(len)?.bits);
            elements = elements.or(Some(len.map_or(usize::MAX, |len| len as usize)));
            ty = *element;
        }
        self.seen.insert(ty);
        let kind = self.kind(ty, class)?;
        let variable = self.module.name(id, None);
        let mut declared = self.declared(ty, kind);
        if let Some(block) =
            declared.block.as_mut().ok().filter(|block| block.is_bare && !variable.is_empty())
        {
            let mut body = Record::clone(&block.body);
            body.members[0].name = variable.clone();
            body.members[0].is_nameless = false;
            let named = Record::checked(variable.clone(), body.at, body.members, true);
            let body = named.and_then(Record::placed).ok()?;
            block.body = Arc::new(body);
            declared.name = variable.clone();
        }
        // No Rust name has a `$`, so the block of HLSL's loose uniforms is found with and without it.
        if let Some(plain) = declared.name.strip_prefix('$') {
            declared.instance = Some(declared.name.clone());
            declared.name = plain.into();
        } else if !variable.is_empty() {
            declared.instance = Some(variable);
        }
        let decorations = self.module.decorations(id, None);
        let set = decorations.set.or(decorations.binding.and(Some(0)));
        Some(Entry { set, binding: decorations.binding, elements, ..declared })
    }

    fn without_variable(
        &mut self,
        ty: u32,
        class: u32,
    ) -> Option<Entry<crate::Result<crate::Block>>> {
        let kind = self.kind(ty, class).filter(|_| self.seen.insert(ty))?;
        Some(Entry { is_pointee: class == class::PHYSICAL, ..self.declared(ty, kind) })
    }

    fn declared(&mut self, ty: u32, kind: BlockKind) -> Entry<crate::Result<crate::Block>> {
        let name = self.types.name(ty);
        if !self.blocks.contains_key(&(ty, kind)) {
            let block = self.block(&name, ty, kind);
            self.blocks.insert((ty, kind), block);
        }
        Entry::new(
            name,
            kind,
            self.at.clone(),
            self.blocks[&(ty, kind)].clone().map_err(Into::into),
        )
    }

    fn block(&mut self, name: &str, ty: u32, kind: BlockKind) -> Result<Block> {
        let at = self.at;
        if !matches!(self.module.ty(ty), Some((op::TYPE_STRUCT, _))) {
            return Err(format!(
                "a {} in {at} is no struct, or its type lies on a cycle, so it is no valid SPIR-V: compile the shader again",
                kind.noun()
            ));
        }
        let body = self.types.body(ty)?;
        if body.has_tail() && kind != BlockKind::Storage {
            return Err(format!(
                "`{name}` in {at} ends in an array with no length, which only a storage block may: give it one"
            ));
        }
        Ok(Block {
            is_bare: self.types.dialect.is_bare(&body),
            ..Block::with_best_layout(body, kind)?
        })
    }
}
