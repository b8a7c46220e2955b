//! Lists, counts, pointers and ranges, against values worked out from the specification.

#![forbid(unsafe_code)]

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use ubo_core::{
    BlockBatch, BlockInfo, ErrorKind, GlslStruct, Layout, StorageBlock, UniformBlock, field,
};

use crate::common::{assert_error, block};

/// The float that has the bits of a count.
fn count(len: i32) -> f32 {
    f32::from_bits(len as u32)
}

const SPLITS: usize = 4;

#[derive(Debug, PartialEq, UniformBlock)]
#[ubo(layout = "std140")]
struct Cascades {
    #[ubo(max = SPLITS)]
    splits: Vec<f32>,
    #[ubo(len_of = splits)]
    used: i32,
}

fn cascades(splits: &[f32]) -> Cascades {
    Cascades { splits: splits.into(), used: splits.len() as i32 }
}

/// The std140 layout, and the same offsets in a table that no constant code serves.
fn both_layouts() -> [Layout<Cascades>; 2] {
    let members = Layout::<Cascades>::fixed().members().to_vec();
    let larger =
        BlockInfo { name: "Cascades".into(), data_size: 96, members, ..BlockInfo::default() };
    [Layout::fixed(), Layout::from_info(&larger).unwrap()]
}

/// encase's issue 10.
#[test]
fn unused_elements_are_zeros_and_the_count_is_the_length() {
    let expected = block(80, &[(0, &[1.0]), (16, &[2.0]), (64, &[count(2)])]);
    let value = Cascades { used: 99, ..cascades(&[1.0, 2.0]) };
    assert_eq!(value.to_std140()[..], expected);
    for layout in both_layouts() {
        let mut bytes = [0xAA; 96];
        layout.write(&value, &mut bytes).unwrap();
        assert_eq!(bytes[..80], expected);
        assert_eq!(layout.read(&bytes).unwrap(), cascades(&[1.0, 2.0]));
    }
}

#[test]
fn a_list_that_is_too_long_writes_nothing() {
    let (value, mut bytes) = (cascades(&[1.0; 5]), [0xAA; 96]);
    let parts = ["`splits` has 5 elements", "`max` is 4"];
    assert_error(value.write_std140(&mut bytes), ErrorKind::OutOfRange, &parts);
    for layout in both_layouts() {
        assert_error(layout.write(&value, &mut bytes), ErrorKind::OutOfRange, &parts);
        assert_error(
            layout.write_field(field!(Cascades, splits), &value.splits, &mut bytes),
            ErrorKind::OutOfRange,
            &parts,
        );
    }
    assert_eq!(bytes, [0xAA; 96]);
    let panic = std::panic::catch_unwind(|| value.to_std140()).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains(parts[0]));
}

#[test]
fn a_count_that_does_not_fit_is_refused_both_ways() {
    for (layout, wrong) in both_layouts().into_iter().zip([-1, 5]) {
        let mut bytes = block(96, &[(64, &[count(wrong)])]);
        assert_error(layout.read(&bytes), ErrorKind::InvalidValue, &["`splits`", "0 to 4"]);
        assert_error(
            layout.read_field(field!(Cascades, splits), &bytes),
            ErrorKind::InvalidValue,
            &["`splits`"],
        );
        assert_error(
            layout.write_field(field!(Cascades, used), &wrong, &mut bytes),
            ErrorKind::OutOfRange,
            &["`used`", "0 to 4"],
        );
        layout.write_field(field!(Cascades, used), &4, &mut bytes).unwrap();
        assert_eq!(layout.read(&bytes).unwrap(), cascades(&[0.0; 4]));
    }
}

#[test]
fn a_whole_list_writes_its_count_and_a_part_of_it_does_not() {
    for layout in both_layouts() {
        let mut bytes = [0xAA; 96];
        layout.write_field(field!(Cascades, splits), &vec![1.0], &mut bytes).unwrap();
        layout.write_field(field!(Cascades, splits[3]), &4.0, &mut bytes).unwrap();
        layout.write_field(field!(Cascades, splits[1..2]), &[2.0], &mut bytes).unwrap();
        let mut expected = [0xAA; 96];
        for (offset, value) in [(0, 1.0), (16, 2.0), (32, 0.0), (48, 4.0), (64, count(1))] {
            expected[offset..][..4].copy_from_slice(&f32::to_ne_bytes(value));
        }
        assert_eq!(bytes, expected);
        assert_eq!(layout.read_field(field!(Cascades, splits), &bytes).unwrap(), [1.0]);
        assert_error(
            layout.write_field(field!(Cascades, splits[4]), &0.0, &mut bytes),
            ErrorKind::OutOfRange,
            &["index 4"],
        );
    }
}

#[test]
fn a_range_takes_any_of_rusts_forms() {
    #[derive(UniformBlock)]
    #[ubo(layout = "std140")]
    struct B {
        values: [u32; 6],
        #[ubo(row_major)]
        matrix: [[f32; 2]; 3],
    }
    macro_rules! passed_on {
        ($range:expr) => {
            field!(B, values[$range])
        };
    }
    let (layout, two) = (Layout::fixed(), 2);
    let mut bytes =
        B { values: [0, 1, 2, 3, 4, 5], matrix: [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]] }.to_std140();
    let ranges = [
        (field!(B, values[..]), 0..6),
        (field!(B, values[two..]), 2..6),
        (field!(B, values[..two]), 0..2),
        (field!(B, values[..=two]), 0..3),
        (field!(B, values[two - 1..two * 2]), 1..4),
        (field!(B, values[1..=1]), 1..2),
        (field!(B, values[6..]), 6..6),
        (passed_on!(3..5), 3..5),
    ];
    for (field, expected) in ranges {
        assert_eq!(layout.offset_of(field).unwrap(), 16 * expected.start as usize);
        assert_eq!(layout.read_field(field, &bytes).unwrap(), Vec::from_iter(expected));
    }
    for field in [
        field!(B, values[..7]),
        field!(B, values[7..]),
        field!(B, values[3..two]),
        field!(B, values[..=usize::MAX]),
    ] {
        assert_error(
            layout.read_field(field, &bytes),
            ErrorKind::OutOfRange,
            &["`values`", "0..6"],
        );
    }
    assert_error(
        layout.write_field(field!(B, values[..2]), &[1], &mut bytes),
        ErrorKind::OutOfRange,
        &["has 2", "has 1"],
    );
    layout.write_field(field!(B, matrix[1..]), &[[7.0, 8.0], [9.0, 0.0]], &mut bytes).unwrap();
    assert_eq!(bytes[96..], block(32, &[(0, &[1.0, 7.0, 9.0]), (16, &[2.0, 8.0, 0.0])]));
}

#[test]
fn pointers_to_arrays_are_the_arrays() {
    const TWO: usize = 2;
    #[derive(Debug, PartialEq, UniformBlock)]
    struct Owned {
        vector: Box<[f32; 3]>,
        array: Rc<[f32; TWO]>,
        #[ubo(array)]
        marked: Arc<[f32; 2]>,
    }
    #[derive(Debug, UniformBlock)]
    #[ubo(layout = "std140")]
    struct Lent<'a> {
        vector: &'a [f32; 3],
        #[ubo(max = 2)]
        array: &'a [f32],
        #[ubo(array)]
        marked: &'a [f32; 2],
    }
    let expected =
        block(80, &[(0, &[1.0; 3]), (16, &[2.0]), (32, &[2.0]), (48, &[3.0]), (64, &[3.0])]);
    let owned =
        Owned { vector: Box::new([1.0; 3]), array: Rc::new([2.0; 2]), marked: Arc::new([3.0; 2]) };
    assert_eq!(
        (&owned.to_std140()[..], &Owned::read_std140(&expected).unwrap()),
        (&expected[..], &owned)
    );

    let (kept, mut bytes): (Layout<Lent<'static>>, _) = (Layout::fixed(), [0xAA; 80]);
    kept.lend()
        .write(
            &Lent { vector: &owned.vector, array: &*owned.array, marked: &owned.marked },
            &mut bytes,
        )
        .unwrap();
    assert_eq!(bytes[..], expected);
    assert_error(kept.read(&bytes), ErrorKind::Unsupported, &["`vector`", "borrowed"]);
    assert_eq!(kept.read_field(field!(Lent, array[1]), &bytes).unwrap(), 2.0);
}

#[test]
fn slices_end_a_storage_block_and_are_never_cut() {
    #[derive(Debug, PartialEq, GlslStruct)]
    struct Row {
        #[ubo(max = 2)]
        cells: Box<[u32]>,
    }
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "std430")]
    struct Boxed {
        #[ubo(len_of = rows)]
        len: u32,
        rows: Box<[Row]>,
    }
    #[derive(StorageBlock)]
    struct Lent<'a, T> {
        #[ubo(len_of = rows)]
        len: u32,
        rows: &'a [T],
    }
    let rows = || [[1, 2], [3, 4]].map(|cells| Row { cells: cells.into() });
    let mut words = [9_u32; 5];
    Lent { len: 0, rows: &rows() }.write_std430(bytemuck::cast_slice_mut(&mut words)).unwrap();
    assert_eq!(words, [2, 1, 2, 3, 4]);
    words[0] = 1;
    assert_eq!(
        Boxed::read_std430(bytemuck::cast_slice(&words)).unwrap(),
        Boxed { len: 1, rows: rows().into() }
    );

    let (layout, bytes) = (Layout::fixed(), bytemuck::cast_slice_mut(&mut words));
    assert_eq!(layout.read_field(field!(Boxed, rows[1..]), bytes).unwrap(), rows()[1..]);
    assert_error(
        layout.write_field(field!(Boxed, rows[2].cells[0]), &0, bytes),
        ErrorKind::OutOfRange,
        &["index 2", "`rows`"],
    );
    let too_long = Boxed { len: 0, rows: [Row { cells: [0; 3].into() }].into() };
    assert_error(too_long.write_std430(bytes), ErrorKind::OutOfRange, &["`cells`"]);
}

/// Gives the next of its lengths each time it is asked.
struct Fickle(Cell<&'static [usize]>);

impl Deref for Fickle {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        let (len, rest) = self.0.get().split_first().expect("a list is asked twice at most");
        self.0.set(rest);
        &[7.0; 100][..*len]
    }
}

#[test]
fn a_list_that_changes_its_length_stays_inside_the_block() {
    #[derive(UniformBlock)]
    #[ubo(layout = "std140", write_only)]
    struct Uniform {
        #[ubo(len_of = list)]
        len: u32,
        #[ubo(max = 2)]
        list: Fickle,
    }
    #[derive(StorageBlock)]
    struct Storage {
        #[ubo(via = Vec<f32>, with = |list| list.to_vec())]
        list: Fickle,
    }
    let fickle = |lengths| Fickle(Cell::new(lengths));
    let swapped =
        Layout::from_source("layout(std140) uniform Uniform { float list[2]; uint len; };")
            .unwrap();
    for (layout, count_at) in [(Layout::fixed(), 0), (swapped, 32)] {
        let mut bytes = [0xAA; 2000];
        assert_error(
            layout.write(&Uniform { len: 0, list: fickle(&[1, 100]) }, &mut bytes),
            ErrorKind::OutOfRange,
            &["`list` changed"],
        );
        assert_eq!(bytes[count_at..][..4], 2_u32.to_ne_bytes());
        assert_error(
            layout.write_field(field!(Uniform, list), &fickle(&[1, 100]), &mut bytes),
            ErrorKind::OutOfRange,
            &["changed"],
        );
        layout.write(&Uniform { len: 0, list: fickle(&[2, 1]) }, &mut bytes).unwrap();
        assert_eq!(
            (&bytes[count_at..][..4], &bytes[48..]),
            (&1_u32.to_ne_bytes()[..], &[0xAA; 1952][..])
        );
    }
    for lengths in [&[2, 100], &[2, 1]] {
        let mut bytes = [0xAA; 2000];
        assert_error(
            Storage { list: fickle(lengths) }.write_std430(&mut bytes),
            ErrorKind::OutOfRange,
            &["changed"],
        );
        assert_eq!(bytes[8..], [0xAA; 1992]);
    }
}

#[test]
fn a_batch_spaces_values_and_a_failed_push_changes_nothing() {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Tail {
        values: Vec<f32>,
    }
    let (lists, tails) = (Layout::fixed(), Layout::fixed());
    for (alignment, second) in [(256, 256), (48, 96), (0, 80)] {
        let mut batch = BlockBatch::new(alignment);
        batch.push(&tails, &Tail { values: vec![9.0; 200] }).unwrap();
        batch.clear();
        assert_eq!(batch.push(&lists, &cascades(&[1.0])).unwrap(), 0..80);
        assert_error(
            batch.push(&lists, &cascades(&[0.0; 5])),
            ErrorKind::OutOfRange,
            &["`splits`"],
        );
        assert_eq!(batch.push(&tails, &Tail { values: vec![2.0] }).unwrap(), second..second + 4);
        assert_eq!(
            batch.bytes(),
            block(second + 4, &[(0, &[1.0]), (64, &[count(1)]), (second, &[2.0])])
        );
    }
    let mut batch = BlockBatch::new(usize::MAX);
    batch.push(&lists, &cascades(&[])).unwrap();
    assert_error(batch.push(&lists, &cascades(&[])), ErrorKind::LimitExceeded, &["2 GiB"]);
}

/// The result is one of the three.
#[test]
fn reading_takes_at_most_three_times_the_value_of_stack() {
    const SIZE: usize = 1 << 20;
    #[derive(GlslStruct)]
    struct Wrapper<T> {
        inner: T,
    }
    type Innermost = Wrapper<[[f32; 3]; SIZE / 12]>;
    #[derive(UniformBlock)]
    struct Nested {
        all: Wrapper<Wrapper<Wrapper<[Innermost; 1]>>>,
    }
    #[derive(UniformBlock)]
    struct Boxed {
        all: Box<[[f32; 3]; SIZE / 12]>,
    }
    fn on_stack(size: usize, read: impl FnOnce() -> bool + Send) {
        let thread = std::thread::Builder::new().stack_size(size + (64 << 10));
        assert!(std::thread::scope(|scope| thread
            .spawn_scoped(scope, read)
            .unwrap()
            .join()
            .unwrap()));
    }
    let (bytes, fixed) = (&vec![0; Nested::STD140_SIZE + 16], Layout::<Nested>::fixed());
    let larger = BlockInfo {
        data_size: bytes.len(),
        members: fixed.members().into(),
        ..BlockInfo::default()
    };
    let by_table = Layout::<Nested>::from_info(&larger).unwrap();
    on_stack(3 * SIZE, || Nested::read_std140(bytes).is_ok());
    on_stack(3 * SIZE, || fixed.read(bytes).is_ok());
    on_stack(3 * SIZE, || by_table.read(bytes).is_ok());
    on_stack(3 * SIZE, || by_table.read_field(field!(Nested, all.inner), bytes).is_ok());
    on_stack(0, || Boxed::read_std140(bytes).is_ok());
}
