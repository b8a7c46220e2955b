//! A debug build checks each store and load against the end of the block. An optimised one does
//! not, so it leaves this test out.

use std::panic::catch_unwind;

use ubo_layout::{Place, Rules};

use crate::describe::{Array, Natural};
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::{ByRules, ByTable, Pass, Read, Std140Rules, Write};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// Whether a visit of a `T` gets through a block that is said to have `block_len` bytes. The memory
/// behind it is larger, so only the debug build's check can stop the visit.
fn passes<T: Pack<As> + Default, As, P: Pass>(block_len: usize) -> bool {
    let outcome = catch_unwind(|| {
        let mut memory = [0_u8; 512];
        let place = [Place::by_rules(T::__UBO_TYPE, Rules::STD140)];
        let at = Cursor { places: &place, ..Cursor::new(memory.as_mut_ptr(), block_len, None) };
        // SAFETY: V1: the value is a temporary, and plain data has nothing to drop. V2: the memory
        // is initialised and larger than any of these types, and the place is made from the type.
        // V3 and V4: the slot is `Alone`, and no pass here is wide.
        unsafe {
            T::__ubo_visit::<P>(
                &mut T::default(),
                &at,
                &Slot::here(Rules::STD140.extent(T::__UBO_TYPE).size),
            )
        };
    });
    outcome.is_ok()
}

#[test]
fn a_debug_build_stops_at_the_end_of_the_block() {
    /// Checks that each pass needs exactly its bytes. A write under constant rules fills `size`
    /// bytes, and one under a table touches `span`.
    fn check<T: Pack<As> + Default, As>(size: usize, span: usize) {
        // A constant read may load each stride of an array whole.
        let is_basic = T::__UBO_TYPE.stored_basic().is_some();
        let cases = [
            (passes::<T, As, ByRules<Write, Std140Rules>> as fn(usize) -> bool, size),
            (passes::<T, As, ByRules<Read, Std140Rules>>, if is_basic { span } else { size }),
            (passes::<T, As, ByTable<Write>>, span),
            (passes::<T, As, ByTable<Read>>, span),
        ];
        for (index, (passes, needed)) in cases.into_iter().enumerate() {
            assert!(
                passes(needed) && !passes(needed - 1),
                "pass {index} of {}",
                core::any::type_name::<T>()
            );
        }
    }
    check::<[f32; 3], Natural>(12, 12);
    check::<bool, Natural>(4, 4);
    check::<[[f32; 3]; 3], Natural>(48, 44);
    check::<[f32; 5], Natural>(80, 68);
    check::<[[f32; 4]; 3], Array<Natural>>(48, 48);
    check::<[[[f32; 2]; 2]; 3], Natural>(96, 88);
}
