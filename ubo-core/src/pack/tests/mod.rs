//! Tests of the kernel's own guards: that a table which does not fit its type is refused, and that
//! a debug build stops at the end of a block.
//!
//! No safe call from outside can reach these guards, since matching a struct with a shader never
//! makes such a table or path. So the tests build the places by hand.

#[cfg(debug_assertions)]
mod debug_checks;

use std::vec;

use ubo_layout::{
    Basic, Kind, Length, MAX_SIZE, Member, Origin, Place, Rules, Scalar, Shape, Standard, Type,
};

use super::bounds::checked::CheckedTable;
use super::entry::located::{Located, LocatedArray};
use super::paths::route::{Route, follow};
use super::walk::visit::Pack;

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
