//! Finds the members that are named like padding, such as `pad0`, but that a module's code reads.
//! Such a member holds data, so a Rust struct has to supply it. The result is a [`Usage`].
//!
//! One pass over the instructions follows each pointer, and remembers which such members its access
//! chains went through. Only a load from that pointer counts as a read. A compiler copies a struct
//! by extracting and storing every member, so those instructions say nothing about what the author
//! reads.

use super::binary::instructions;
use super::codes::op;
use super::constants::SpirvConstants;
use super::module::SpirvModule;
use crate::prelude::*;
use crate::usage::Usage;
use crate::valid::limits::TYPE_NESTING;

/// The result of an instruction, if it is a pointer.
struct TracedPointer {
    /// The id of the type that the pointer points to.
    pointee: u32,
    /// The members with names like padding that the pointer leads into, outermost first.
    through: Vec<Arc<str>>,
}

/// Notes each name like padding through which the module's code loads a value.
pub(crate) fn usage(module: &SpirvModule<'_>, constants: &SpirvConstants<'_>) -> Usage {
    let mut usage = Usage::default();
    let all_names = module.structs.iter().flat_map(|&id| {
        let members = module.ty(id).map_or(0, |(_, members)| members.len() as u32);
        (0..members).map(move |index| ((id, index), module.name(id, Some(index))))
    });
    let padding_names: BTreeMap<_, _> =
        all_names.filter(|(_, name)| Usage::matters(name)).collect();
    if padding_names.is_empty() {
        return usage;
    }

    let mut pointers: BTreeMap<u32, TracedPointer> = BTreeMap::new();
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
                let passed = passed.into_iter().filter_map(|member| padding_names.get(&member));
                base.through.iter().chain(passed).take(TYPE_NESTING).cloned().collect()
            }
            (op::VARIABLE | op::CONVERT_U_TO_PTR | op::BITCAST | op::PTR_ACCESS_CHAIN, _) => {
                Vec::new()
            }
            _ if op::MAY_GIVE_POINTERS.contains(&opcode) => Vec::new(),
            _ => continue,
        };
        pointers.extend(
            module.pointer(ty).map(|(_, pointee)| (id, TracedPointer { pointee, through })),
        );
    }
    usage
}

/// The members that an access chain with these `indices` passes, starting at the type `ty`. Each is
/// the id of a struct, and the index of the member in it.
fn members_passed(
    module: &SpirvModule<'_>,
    constants: &SpirvConstants<'_>,
    mut ty: u32,
    indices: &[u32],
) -> Vec<(u32, u32)> {
    // A step gives `None` to end the walk, and `Some(None)` where it passes an array.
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
