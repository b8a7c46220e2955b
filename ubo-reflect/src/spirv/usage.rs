//! Finds the members named like padding that a module's code loads.
//!
//! Only a load through an access chain counts. A compiler copies a struct by extracting and storing
//! every member, so those instructions say nothing about what the author reads.

use super::binary::instructions;
use super::codes::op;
use super::constants::Constants;
use super::module::Module;
use crate::prelude::*;
use crate::usage::Usage;
use crate::valid::limits::TYPE_NESTING;

/// A result that is a pointer.
struct Pointer {
    /// The type that it points to.
    pointee: u32,
    /// The names like padding on the way there.
    through: Vec<Arc<str>>,
}

pub(crate) fn usage(module: &Module<'_>, constants: &Constants<'_>) -> Usage {
    let mut usage = Usage::default();
    let names = module.structs.iter().flat_map(|&id| {
        let members = module.ty(id).map_or(0, |(_, members)| members.len() as u32);
        (0..members).map(move |index| ((id, index), module.name(id, Some(index))))
    });
    let names: BTreeMap<_, _> = names.filter(|(_, name)| Usage::matters(name)).collect();
    if names.is_empty() {
        return usage;
    }
    let mut pointers: BTreeMap<u32, Pointer> = BTreeMap::new();
    for (opcode, operands) in instructions(module.words) {
        let &[ty, id, ref rest @ ..] = operands else { continue };
        let base = rest.first().and_then(|base| pointers.get(base));
        let through = match (opcode, base) {
            (op::LOAD, Some(base)) => {
                base.through.iter().for_each(|name| usage.note(name));
                Vec::new()
            }
            (op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN, Some(base)) => {
                let passed = members_passed(module, constants, base.pointee, &rest[1..]);
                let passed = passed.into_iter().filter_map(|member| names.get(&member));
                base.through.iter().chain(passed).take(TYPE_NESTING).cloned().collect()
            }
            (op::VARIABLE | op::INTEGER_TO_POINTER | op::BITCAST | op::POINTER_ACCESS_CHAIN, _) => {
                Vec::new()
            }
            _ if op::MAY_GIVE_POINTERS.contains(&opcode) => Vec::new(),
            _ => continue,
        };
        pointers.extend(module.pointer(ty).map(|(_, pointee)| (id, Pointer { pointee, through })));
    }
    usage
}

/// Each struct, and the index of its member, that `indices` lead through from the type `ty`.
fn members_passed(
    module: &Module<'_>,
    constants: &Constants<'_>,
    mut ty: u32,
    indices: &[u32],
) -> Vec<(u32, u32)> {
    let step = |&index: &u32| match module.ty(ty)? {
        (op::TYPE_STRUCT, members) => {
            let index = constants.index(index)?;
            let passed = (ty, index as u32);
            ty = *members.get(index)?;
            Some(Some(passed))
        }
        _ => {
            ty = module.array(ty)?.0;
            Some(None)
        }
    };
    indices.iter().map_while(step).flatten().collect()
}
