//! Finds a module's blocks: its variables, and then what addresses and untyped pointers lead to.

use crate::{Block, Declared, Kind, Location, Struct};

use crate::prelude::*;
use crate::spirv::constants::Constants;
use crate::spirv::module::{Module, Variable, class, op};
use crate::spirv::types::Types;
use crate::spirv::{Result, limits};

pub(crate) fn find(module: &Module<'_>, constants: &Constants<'_>, at: &Location) -> Vec<Declared> {
    let mut finder = Finder {
        module,
        constants,
        at,
        types: Types::new(module, constants, at),
        blocks: BTreeMap::new(),
        seen: BTreeSet::new(),
    };
    let mut found: Vec<Declared> =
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
    blocks: BTreeMap<(u32, Kind), Result<Block>>,
    /// The structs that are listed already, or that are no buffers.
    seen: BTreeSet<u32>,
}

impl Finder<'_> {
    fn kind(&self, ty: u32, class: u32) -> Option<Kind> {
        match class {
            class::UNIFORM if self.module.decorations(ty, None).block != Some(true) => {
                Some(Kind::Uniform)
            }
            class::UNIFORM | class::STORAGE_BUFFER | class::SHADER_RECORD | class::PHYSICAL => {
                Some(Kind::Storage)
            }
            class::PUSH_CONSTANT => Some(Kind::PushConstant),
            _ => None,
        }
    }

    fn variable(&mut self, &Variable { id, class, mut ty }: &Variable) -> Option<Declared> {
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
            let mut body = Struct::clone(&block.body);
            body.name = variable.clone();
            body.members[0].name = variable.clone();
            body.is_nameless = false;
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
        Some(Declared { set, binding: decorations.binding, elements, ..declared })
    }

    fn without_variable(&mut self, ty: u32, class: u32) -> Option<Declared> {
        let kind = self.kind(ty, class).filter(|_| self.seen.insert(ty))?;
        Some(Declared { is_pointee: class == class::PHYSICAL, ..self.declared(ty, kind) })
    }

    fn declared(&mut self, ty: u32, kind: Kind) -> Declared {
        let name = self.types.name(ty);
        if !self.blocks.contains_key(&(ty, kind)) {
            let block = self.block(&name, ty, kind);
            self.blocks.insert((ty, kind), block);
        }
        Declared::new(name, kind, self.at.clone(), self.blocks[&(ty, kind)].clone())
    }

    fn block(&mut self, name: &str, ty: u32, kind: Kind) -> Result<Block> {
        let at = self.at;
        if !matches!(self.module.ty(ty), Some((op::TYPE_STRUCT, _))) {
            return Err(format!(
                "a {} in {at} is no struct, or its type lies on a cycle, so it is no valid SPIR-V: compile the shader again",
                kind.noun()
            ));
        }
        let body = self.types.body(ty)?;
        if body.has_tail() && kind != Kind::Storage {
            return Err(format!(
                "`{name}` in {at} ends in an array with no length, which only a storage block may: give it one"
            ));
        }
        Ok(Block {
            is_bare: self.types.dialect.is_bare(&body),
            ..Block::with_best_layout(body, kind)
        })
    }
}
