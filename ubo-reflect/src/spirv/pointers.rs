//! Finds how far apart the structs behind an address lie.
//!
//! Slang gives a pointer type an `ArrayStride`. glslang records `buffer_reference_align` nowhere,
//! and compiles `items[i]` to `Item(uint64_t(items) + i * stride)`, so there the code is read.

use ubo_layout::round_up;

use super::binary::instructions;
use super::codes::{class, op};
use super::constants::Constants;
use super::module::Module;
use crate::prelude::*;

/// How a module uses the addresses of one type.
#[derive(Default)]
pub(crate) struct Uses {
    /// The pointer type's `ArrayStride`.
    stride: Option<usize>,
    /// Each `n` of an `address + i * n`.
    factors: BTreeSet<usize>,
    /// Each `n` of an `address + n`, which is a multiple of the stride.
    steps: BTreeSet<usize>,
    /// The largest alignment that a load or a store assumes.
    align: usize,
    /// Whether another value is cast to such an address.
    pub is_cast: bool,
}

impl Uses {
    /// The stride of a struct whose last scalar ends at `span`, if the module shows it.
    pub fn stride(&self, span: usize) -> Option<usize> {
        let least = self.least_stride(span);
        let of_factor = self.factors.range(least..).next();
        let of_step = self.steps.range(least..least.saturating_mul(2)).next();
        self.stride.or(of_factor.or(of_step).copied())
    }

    pub fn least_stride(&self, span: usize) -> usize {
        round_up(span, self.align.max(1))
    }
}

/// What a result in a function is known to be. The `u32`s are the types that are pointed to.
#[derive(Clone, Copy)]
enum Known {
    /// A pointer to the whole type.
    Pointer(u32),
    /// A pointer to a part of the type.
    Part(u32),
    /// A pointer as an integer.
    Address(u32),
    /// An address plus the result with this id.
    Moved(u32, u32),
    /// An integer times this constant.
    Scaled(usize),
}

/// For each type that an address leads to, how the module uses those addresses.
pub(crate) fn uses(module: &Module<'_>, constants: &Constants<'_>) -> BTreeMap<u32, Uses> {
    const ALIGNED: u32 = 2;
    let (mut pointees, mut all) = (BTreeMap::new(), BTreeMap::<u32, Uses>::new());
    for (id, opcode, operands) in module.types() {
        let (op::TYPE_POINTER, &[class::PHYSICAL, ty]) = (opcode, operands) else { continue };
        let stride = module.decorations(id, None).array_stride.map(|stride| stride as usize);
        let uses = all.entry(ty).or_default();
        uses.stride = uses.stride.or(stride);
        pointees.insert(id, ty);
    }
    if all.is_empty() {
        return all;
    }
    let pointee = |ty: u32| pointees.get(&ty).copied();
    let mut results: BTreeMap<u32, Known> = BTreeMap::new();
    for (opcode, operands) in instructions(module.words).skip_while(|it| it.0 != op::FUNCTION) {
        let known = |id| results.get(&id).copied();
        let target = |id| match known(id)? {
            Known::Pointer(ty) | Known::Part(ty) => Some(ty),
            _ => None,
        };
        if let (op::LOAD, &[_, _, pointer, access, align, ..])
        | (op::STORE, &[pointer, _, access, align, ..]) = (opcode, operands)
        {
            if let Some(uses) = target(pointer).filter(|_| access & ALIGNED != 0) {
                let uses = all.entry(uses).or_default();
                uses.align = uses.align.max(1 << align.trailing_zeros().min(30));
            }
        }
        let &[ty, id, ref rest @ ..] = operands else { continue };
        let result = match (opcode, rest) {
            (op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN, &[base, ..]) => {
                target(base).map(Known::Part)
            }
            (op::POINTER_TO_INTEGER, &[pointer]) => target(pointer).map(Known::Address),
            (op::MULTIPLY, &[left, right]) => {
                constants.count(right).or(constants.count(left)).map(Known::Scaled)
            }
            (op::ADD | op::SUBTRACT, &[left, right]) => match (known(left), known(right)) {
                (Some(Known::Address(ty)), _) => Some(Known::Moved(ty, right)),
                (_, Some(Known::Address(ty))) => Some(Known::Moved(ty, left)),
                _ => None,
            },
            (op::INTEGER_TO_POINTER | op::BITCAST, &[value]) => pointee(ty).map(|ty| {
                let uses = all.entry(ty).or_default();
                uses.is_cast = true;
                match known(value) {
                    Some(Known::Moved(from, by)) if from == ty => match known(by) {
                        Some(Known::Scaled(factor)) => uses.factors.extend([factor]),
                        _ => uses.steps.extend(constants.count(by)),
                    },
                    _ => {}
                }
                Known::Pointer(ty)
            }),
            (opcode, _) if op::MAY_GIVE_POINTERS.contains(&opcode) => {
                pointee(ty).map(Known::Pointer)
            }
            _ => None,
        };
        results.extend(result.map(|result| (id, result)));
    }
    all
}
