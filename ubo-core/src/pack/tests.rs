//! Tests of the kernel's own guards: that a table which does not fit its type is refused, and that
//! a debug build stops at the end of a block.
//!
//! No safe call from outside can reach these guards, since matching a struct with a shader never
//! makes such a table or path. So the tests build the places by hand.

use std::panic::catch_unwind;
use std::vec;

use ubo_layout::{
    Basic, Kind, Length, MAX_SIZE, Member, Origin, Place, Rules, Scalar, Shape, Standard, Type,
};

use super::bounds::checked::CheckedTable;
use super::entry::located::{Located, LocatedArray};
use super::paths::route::{Route, follow};
use super::walk::cursor::Cursor;
use super::walk::pass::{ByRules, ByTable, Pass, Read, Std140Rules, Write};
use super::walk::slots::Slot;
use super::walk::visit::Pack;
use crate::describe::{Array, Natural};

const MATRIX: Basic = Basic::new(Scalar::Float, 4, 4);
const ELEMENT: &Type = &Type::glsl(Kind::Basic(MATRIX));
const MEMBERS: &[Member] = &[
    Member::new("pair", &Type::glsl(Kind::Array(ELEMENT, Length::Exactly(2))), 0),
    Member::new("tail", &Type::glsl(Kind::Array(ELEMENT, Length::RunTime)), 0),
];
/// The block `{ mat4 pair[2]; mat4 tail[]; }`. Under std430 its head has 128 bytes.
const BLOCK: &Type =
    &Type::structure("B", MEMBERS, &[], Origin::Converted, super::walk::derived::memory_of::<()>());

/// The shape of an array whose elements are evenly spaced.
fn even(count: usize, stride: usize, constant: Option<Standard>) -> Shape {
    Shape::Even { count, stride, constant }
}

#[test]
fn a_place_that_does_not_fit_its_type_is_refused() {
    let mistakes: [fn(&mut Place); 21] = [
        |root| root.offset = 16,
        |root| root.padded_len = 64,
        |root| root.inner.truncate(1),
        |root| root.inner[0].offset = usize::MAX,
        |root| root.inner[0].len = 129,
        |root| root.inner[0].shape = even(0, 64, None),
        |root| root.inner[0].shape = even(3, 32, None),
        |root| root.inner[0].shape = even(2, 80, None),
        |root| root.inner[0].shape = even(2, 48, Some(Standard::Std430)),
        |root| root.inner[0].shape = Shape::Absent,
        |root| {
            root.inner[0].inner[0].shape = Shape::Strided { basic: MATRIX, columns: 32, scalars: 4 }
        },
        |root| {
            root.inner[0].inner[0] = Place::basic(0, Shape::Vector(Basic { columns: 2, ..MATRIX }))
        },
        |root| root.inner[0].inner[0].shape = Shape::Vector(Basic::new(Scalar::Float, 1, 4)),
        |root| {
            root.inner[0] =
                Place { shape: Shape::Uneven, inner: vec![Place::ABSENT; 3], ..Place::ABSENT }
        },
        |root| {
            root.inner[0] = Place {
                shape: Shape::Uneven,
                inner: vec![root.inner[0].inner[0].clone()],
                ..Place::ABSENT
            }
        },
        |root| root.inner[1].shape = even(usize::MAX, 48, None),
        |root| root.inner[1].shape = even(usize::MAX, MAX_SIZE + 1, None),
        |root| root.inner[1].shape = even(2, 64, None),
        |root| root.inner[1].offset = 64,
        |root| root.inner[1].inner[0].offset = 4,
        |root| {
            root.inner[1].shape = even(usize::MAX, 64, Some(Standard::Std430));
            root.inner[1].inner[0] = Place::ABSENT;
        },
    ];
    let good = Place::by_rules(BLOCK, Rules::STD430);
    assert!(CheckedTable::new(BLOCK, good.clone(), 128, |_| true).is_some());
    for (index, mistake) in mistakes.into_iter().enumerate() {
        let mut root = good.clone();
        mistake(&mut root);
        assert!(CheckedTable::new(BLOCK, root, 128, |_| true).is_none(), "mistake {index}");
    }
    let no_tail = Place { inner: vec![good.inner[0].clone(), Place::ABSENT], ..good };
    assert!(CheckedTable::new(BLOCK, no_tail.clone(), MAX_SIZE, |_| true).is_some());
    assert!(CheckedTable::new(BLOCK, no_tail, MAX_SIZE + 1, |_| true).is_none());
}

#[test]
fn a_constant_array_owns_its_last_padding() {
    let place = |padded_len| Place {
        shape: even(2, 16, Some(Standard::Std140)),
        padded_len,
        ..Place::even(Place::by_rules(<f32 as Pack>::__UBO_TYPE, Rules::STD140), Some(2), 16)
    };
    assert!(LocatedArray::<f32>::new(place(32)).is_some());
    assert!(LocatedArray::<f32>::new(place(31)).is_none());
    assert!(Located::<f32>::new(place(32)).is_none());
}

#[test]
#[should_panic = "names a field at least"]
fn a_path_of_no_steps_is_refused() {
    follow(BLOCK, &Place::by_rules(BLOCK, Rules::STD430), &Route::START, Some(1)).ok();
}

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
#[cfg(debug_assertions)]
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
