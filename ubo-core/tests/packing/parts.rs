//! One part of a block at a time, against offsets worked out from the specification.

#![forbid(unsafe_code)]

use ubo_core::{Error, ErrorKind, Field, Layout, StorageBlock, UniformBlock, field};

use crate::common::{assert_error, words};

#[derive(StorageBlock)]
#[ubo(layout = "std430")]
struct Scene {
    #[ubo(row_major)]
    basis: [[f32; 2]; 2],
    #[ubo(len_of = items)]
    count: u32,
    items: Vec<[f32; 3]>,
}

fn writes<V: ?Sized>(field: Field<Scene, V>, value: &V) -> Result<Vec<(usize, Vec<u32>)>, Error> {
    let mut calls = Vec::new();
    let outcome = Layout::fixed()
        .write_field_with(field, value, |offset, bytes| calls.push((offset, words(bytes))));
    assert!(outcome.is_ok() || calls.is_empty());
    outcome.map(|()| calls)
}

#[test]
fn a_part_for_an_own_buffer_has_no_byte_of_another() {
    let [a, b] = [1.0_f32, 2.0].map(f32::to_bits);
    let items = vec![[1.0; 3], [2.0; 3]];
    assert_eq!(
        writes(field!(Scene, basis[1]), &[1.0, 2.0]).unwrap(),
        [(4, vec![a]), (12, vec![b])]
    );
    assert_eq!(
        writes(field!(Scene, items), &items).unwrap(),
        [(32, vec![a, a, a, 0, b, b, b]), (16, vec![2])]
    );
    assert_eq!(writes(field!(Scene, items), &vec![]).unwrap(), [(16, vec![0])]);
    assert_eq!(writes(field!(Scene, items[100..]), &items[1..]).unwrap(), [(1632, vec![b; 3])]);
    assert_eq!(writes(field!(Scene, items[7][2]), &1.0).unwrap(), [(152, vec![a])]);
    assert_error(
        writes(field!(Scene, items[..1]), &items),
        ErrorKind::OutOfRange,
        &["has 1 elements"],
    );
    assert_error(writes(field!(Scene, items[usize::MAX]), &[0.0; 3]), ErrorKind::OutOfRange, &[]);
    assert_error(writes(field!(Scene, items[usize::MAX..]), &items), ErrorKind::OutOfRange, &[]);
    assert_eq!((Layout::<Scene>::fixed().size(), Layout::<Scene>::fixed().min_size()), (32, 48));
}

#[test]
fn a_count_that_is_set_alone_stays_inside_the_programs_array() {
    #[derive(UniformBlock)]
    #[ubo(allow_inactive)]
    struct Short {
        #[ubo(len_of = taps)]
        count: u32,
        #[ubo(max = 8)]
        taps: Vec<f32>,
    }
    let layout =
        Layout::from_source("layout(std140) uniform Short { uint count; float taps[2]; };")
            .unwrap();
    let mut bytes = [0; 48];
    layout.write_field(field!(Short, count), &8, &mut bytes).unwrap();
    assert_error(
        layout.write_field(field!(Short, count), &9, &mut bytes),
        ErrorKind::OutOfRange,
        &["0 to 8"],
    );
    assert_eq!(bytes[0], 2);
}

#[test]
fn a_run_time_array_that_the_program_lacks_has_no_elements() {
    #[derive(StorageBlock)]
    #[ubo(allow_inactive)]
    struct Lacking {
        n: u32,
        v: Vec<u32>,
    }
    let layout =
        Layout::<Lacking>::from_source("layout(std430) buffer Lacking { uint n; };").unwrap();
    assert!(layout.read_field(field!(Lacking, v), &[0; 16]).unwrap().is_empty());
    assert_error(
        layout.read_field(field!(Lacking, v[..usize::MAX]), &[0; 16]),
        ErrorKind::OutOfRange,
        &[],
    );
    assert_error(
        layout.read_field(field!(Lacking, v[..=usize::MAX]), &[0; 16]),
        ErrorKind::OutOfRange,
        &[],
    );
}
