//! Finds the stride of the structs behind buffer addresses: how many bytes the shader adds to an
//! address to reach the next struct. A Rust struct for such a block has to have that size.
//!
//! Slang states the stride, as the `ArrayStride` of the pointer type. glslang records
//! `buffer_reference_align` nowhere, and compiles `items[i]` to
//! `Item(uint64_t(items) + i * stride)`. So the code of the functions is read in one pass, which
//! follows each address through that pattern and collects the constants that are added to it. The
//! result is an [`AddressUses`] for each type that an address leads to.

use ubo_layout::round_up;

use super::binary::instructions;
use super::codes::{class, memory_access, op};
use super::constants::SpirvConstants;
use super::module::SpirvModule;
use crate::prelude::*;

/// A greater alignment than 2 to this power is cut, so that it fits a `usize` of 32 bits.
const MAX_ALIGN_LOG2: u32 = 30;

/// How a module uses the addresses of one type.
#[derive(Default)]
pub(crate) struct AddressUses {
    /// The pointer type's `ArrayStride`.
    stride: Option<usize>,
    /// Each constant `n` in an `address + i * n`.
    factors: BTreeSet<usize>,
    /// Each constant `n` in an `address + n`. It is a multiple of the stride.
    steps: BTreeSet<usize>,
    /// The largest alignment that a load or a store assumes.
    align: usize,
    /// Whether another value is cast to such an address.
    pub is_cast: bool,
}

impl AddressUses {
    /// The stride of a struct whose last scalar ends at `span`, if the module shows it.
    ///
    /// An `ArrayStride` decides. Next comes the least factor that leaves room for the struct. A
    /// constant step may cover several structs, so it counts only if it is too small for two.
    pub fn stride(&self, span: usize) -> Option<usize> {
        let least = self.least_stride(span);
        let of_factor = self.factors.range(least..).next();
        let of_step = self.steps.range(least..least.saturating_mul(2)).next();
        self.stride.or(of_factor.or(of_step).copied())
    }

    /// The least stride that such a struct could have: `span`, rounded up to the alignment.
    pub fn least_stride(&self, span: usize) -> usize {
        round_up(span, self.align.max(1))
    }
}

/// What the result of an instruction in a function is known to be. The first `u32` of each variant
/// is the id of the type that the address leads to.
#[derive(Clone, Copy)]
enum TracedResult {
    /// A pointer to a whole value of the type.
    Pointer(u32),
    /// A pointer to a member or an element inside such a value.
    Inside(u32),
    /// A pointer that was converted to an integer.
    Address(u32),
    /// Such an integer, plus or minus the result whose id is the second `u32`.
    Moved(u32, u32),
    /// Any integer times this constant.
    Scaled(usize),
}

/// By the id of each type that a buffer address leads to: how the module uses those addresses.
pub(crate) fn uses(
    module: &SpirvModule<'_>,
    constants: &SpirvConstants<'_>,
) -> BTreeMap<u32, AddressUses> {
    let (mut pointees, mut by_pointee) = (BTreeMap::new(), BTreeMap::<u32, AddressUses>::new());
    for (id, opcode, operands) in module.types() {
        let (op::TYPE_POINTER, &[class::PHYSICAL_STORAGE_BUFFER, ty]) = (opcode, operands) else {
            continue;
        };
        let stride = module.decorations(id, None).array_stride.map(|stride| stride as usize);
        let uses = by_pointee.entry(ty).or_default();
        uses.stride = uses.stride.or(stride);
        pointees.insert(id, ty);
    }
    if by_pointee.is_empty() {
        return by_pointee;
    }

    let pointee = |ty: u32| pointees.get(&ty).copied();
    let mut results: BTreeMap<u32, TracedResult> = BTreeMap::new();
    for (opcode, operands) in instructions(module.words).skip_while(|it| it.0 != op::FUNCTION) {
        let traced = |id| results.get(&id).copied();
        let pointed_type = |id| match traced(id)? {
            TracedResult::Pointer(ty) | TracedResult::Inside(ty) => Some(ty),
            _ => None,
        };

        // A load or a store through an address states the alignment that it assumes.
        if let (op::LOAD, &[_, _, pointer, access, align, ..])
        | (op::STORE, &[pointer, _, access, align, ..]) = (opcode, operands)
        {
            let is_aligned = access & memory_access::ALIGNED != 0;
            if let Some(ty) = pointed_type(pointer).filter(|_| is_aligned) {
                let uses = by_pointee.entry(ty).or_default();
                uses.align = uses.align.max(1 << align.trailing_zeros().min(MAX_ALIGN_LOG2));
            }
        }

        // Each instruction below starts with the type and the id of its result.
        let &[ty, id, ref rest @ ..] = operands else { continue };
        let result = match (opcode, rest) {
            (op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN, &[base, ..]) => {
                pointed_type(base).map(TracedResult::Inside)
            }
            (op::CONVERT_PTR_TO_U, &[pointer]) => pointed_type(pointer).map(TracedResult::Address),
            (op::I_MUL, &[left, right]) => {
                constants.count(right).or(constants.count(left)).map(TracedResult::Scaled)
            }
            (op::I_ADD | op::I_SUB, &[left, right]) => match (traced(left), traced(right)) {
                (Some(TracedResult::Address(ty)), _) => Some(TracedResult::Moved(ty, right)),
                (_, Some(TracedResult::Address(ty))) => Some(TracedResult::Moved(ty, left)),
                _ => None,
            },
            (op::CONVERT_U_TO_PTR | op::BITCAST, &[value]) => pointee(ty).map(|ty| {
                let uses = by_pointee.entry(ty).or_default();
                uses.is_cast = true;
                // An address that was moved, and is cast back to its own type, shows a step.
                match traced(value) {
                    Some(TracedResult::Moved(from, by)) if from == ty => match traced(by) {
                        Some(TracedResult::Scaled(factor)) => uses.factors.extend([factor]),
                        _ => uses.steps.extend(constants.count(by)),
                    },
                    _ => {}
                }
                TracedResult::Pointer(ty)
            }),
            (opcode, _) if op::MAY_GIVE_POINTERS.contains(&opcode) => {
                pointee(ty).map(TracedResult::Pointer)
            }
            _ => None,
        };
        results.extend(result.map(|result| (id, result)));
    }
    by_pointee
}
