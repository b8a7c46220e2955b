//! What an optimised build packs in other ways than a debug build: neighbours that are copied at
//! once, shuffled matrices and arrays, and large blocks. CI runs it in both. Offsets follow from
//! the specification.

use std::array::from_fn;
use std::fmt::Debug;

use ubo_core::*;

/// Around the sizes at which the code changes.
const LENGTHS: [usize; 8] = [0, 1, 7, 8, 31, 32, 39, 67];

/// A round number has bytes of zero, which would pass for padding.
fn number(index: usize) -> f32 {
    f32::from_bits(0x4123_4567 + index as u32)
}

/// `size` bytes that are zeros but for these words.
fn bytes(size: usize, words: impl IntoIterator<Item = (usize, u32)>) -> Vec<u8> {
    let mut bytes = vec![0; size];
    for (offset, word) in words {
        bytes[offset..][..4].copy_from_slice(&word.to_ne_bytes());
    }
    bytes
}

/// A write gives `expected` and no more, at an odd address too, and a read gives the value back.
#[track_caller]
fn assert_packs<T: Block + Debug + PartialEq>(value: &T, expected: &[u8]) {
    for start in [0, 1] {
        let mut out = vec![0xAA; start + expected.len() + 64];
        value.write_fixed(&mut out[start..]).unwrap();
        let (written, after) = out[start..].split_at(expected.len());
        assert!(written == expected && after == [0xAA; 64], "{value:?}");
        assert_eq!(&T::read_fixed(written).unwrap(), value);
        assert_eq!(&Layout::<T>::fixed().read(written).unwrap(), value);
    }
}

#[test]
fn matrices_of_each_shape_by_columns_and_by_rows() {
    macro_rules! check {
        ($($columns:literal x $rows:literal)+) => {$(
            check!($columns, $rows, false);
            check!($columns, $rows, true, row_major);
        )+};
        ($columns:literal, $rows:literal, $by_rows:literal $(, $option:ident)?) => {{
            #[derive(Debug, PartialEq, StorageBlock)]
            #[ubo(layout = "std140")]
            struct Matrices {
                #[ubo($($option)?)]
                all: Vec<[[f32; $rows]; $columns]>,
            }
            let stride = 16 * if $by_rows { $rows } else { $columns };
            for len in LENGTHS {
                let scalar = |index, column, row| number(16 * index + 4 * column + row);
                let matrix = |index| from_fn(|column| from_fn(|row| scalar(index, column, row)));
                let words = (0..len * $columns * $rows).map(|at| {
                    let (index, column, row) =
                        (at / ($columns * $rows), at / $rows % $columns, at % $rows);
                    let inside =
                        if $by_rows { 16 * row + 4 * column } else { 16 * column + 4 * row };
                    (stride * index + inside, scalar(index, column, row).to_bits())
                });
                let matrices = Matrices { all: (0..len).map(matrix).collect() };
                assert_packs(&matrices, &bytes(stride * len, words));
            }
        }};
    }
    check!(2 x 2 2 x 3 2 x 4 3 x 2 3 x 3 3 x 4 4 x 2 4 x 3 4 x 4);
}

#[test]
fn padded_scalars_and_vectors() {
    macro_rules! check {
        ($($rows:literal $ty:ty: $make:expr),+) => {$({
            #[derive(Debug, PartialEq, StorageBlock)]
            #[ubo(layout = "std140")]
            struct Vectors {
                all: Vec<$ty>,
            }
            for len in LENGTHS {
                let rows = |index| from_fn::<_, $rows, _>(|row| number(index * $rows + row));
                let all = (0..len).map(|index| $make(rows(index)));
                let offsets =
                    (0..len).flat_map(|index| (0..$rows).map(move |row| 16 * index + 4 * row));
                let words = offsets.zip((0..).map(|index| number(index).to_bits()));
                assert_packs(&Vectors { all: all.collect() }, &bytes(16 * len, words));
            }
        })+};
    }
    check!(1 f32: |[one]: [f32; 1]| one, 2 [f32; 2]: Into::into,
        3 [f32; 3]: Into::into, 3 glam::Vec3A: Into::into);
}

#[test]
fn scalars_that_a_struct_pads() {
    macro_rules! check {
        ($(
            $layout:literal $stride:literal: $(#[$option:meta])? $ty:ty = $make:expr, $word:expr;
        )+) => {$({
            #[derive(Debug, PartialEq, GlslStruct)]
            struct Wrapper {
                $(#[$option])?
                value: $ty,
            }
            #[derive(Debug, PartialEq, StorageBlock)]
            #[ubo(layout = $layout, backends = "primary")]
            struct Wrappers {
                all: Vec<Wrapper>,
            }
            for len in LENGTHS {
                let all = (0..len).map(|index| Wrapper { value: $make(index) }).collect();
                let words = (0..len).map(|index| ($stride * index, $word($make(index))));
                assert_packs(&Wrappers { all }, &bytes($stride * len, words));
            }
        })+};
    }
    check! {
        "wgsl" 16: #[ubo(size = 16)] f32 = number, f32::to_bits;
        "wgsl" 32: #[ubo(size = 32)] f32 = number, f32::to_bits;
        "std140" 16: f32 = number, f32::to_bits;
        "std140" 16: bool = |index| index % 3 == 0, u32::from;
    }
}

/// Rust's order is `color`, `glow`, `uv`, then the scalars, then `is_on`.
#[derive(Debug, PartialEq, GlslStruct)]
struct Material {
    gloss: f32,
    metal: u32,
    color: [u32; 4],
    glow: [u32; 4],
    normal: [u32; 3],
    depth: u32,
    is_on: bool,
    layer: u32,
    uv: [u32; 2],
    near: u32,
    far: u32,
    id: u32,
}

/// The offsets of its words, which hold their own offset in the block. The two others are set
/// apart.
const WORDS: [usize; 19] =
    [4, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 68, 72, 76, 80, 84, 88];

fn material(start: usize) -> Material {
    let at = |offset: usize| (start + offset) as u32;
    Material {
        gloss: 0.5,
        metal: at(4),
        color: [16, 20, 24, 28].map(at),
        glow: [32, 36, 40, 44].map(at),
        normal: [48, 52, 56].map(at),
        depth: at(60),
        is_on: true,
        layer: at(68),
        uv: [72, 76].map(at),
        near: at(80),
        far: at(84),
        id: at(88),
    }
}

fn material_words(start: usize) -> impl Iterator<Item = (usize, u32)> {
    let own = WORDS.map(|offset| (start + offset, (start + offset) as u32));
    own.into_iter().chain([(start, 0.5_f32.to_bits()), (start + 64, 1)])
}

#[test]
fn neighbours_in_structs_that_rust_reorders() {
    #[derive(Debug, PartialEq, StorageBlock)]
    struct Materials {
        all: Vec<Material>,
    }
    for len in LENGTHS {
        let starts = (0..len).map(|index| 96 * index);
        let value = Materials { all: starts.clone().map(material).collect() };
        assert_packs(&value, &bytes(96 * len, starts.flat_map(material_words)));
    }
}

#[test]
fn copies_that_end_anywhere_in_a_register() {
    macro_rules! check {
        ($($len:literal)+) => {$({
            #[derive(Debug, PartialEq, GlslStruct)]
            struct Label {
                is_on: bool,
                #[ubo(narrow)]
                text: [u8; $len],
            }
            #[derive(Debug, PartialEq, StorageBlock)]
            #[ubo(layout = "std430")]
            struct Labels {
                all: Vec<Label>,
            }
            let text = |label: usize| from_fn(|index| ((label + index) % 100 + 1) as u8);
            let all: Vec<_> =
                (0..20).map(|label| Label { is_on: true, text: text(label) }).collect();
            let mut expected = Vec::new();
            for label in &all {
                expected.extend(1_u32.to_ne_bytes().iter().chain(&label.text));
                expected.resize(expected.len().next_multiple_of(4), 0);
            }
            assert_packs(&Labels { all }, &expected);
        })+};
    }
    check!(31 32 33 35 44 48 49 64 108 255 256 257);
}

#[test]
fn a_count_among_neighbours_follows_its_list() {
    #[derive(Debug, PartialEq, UniformBlock)]
    #[repr(C)]
    struct Large {
        before: u32,
        #[ubo(len_of = some)]
        count: u32,
        after: u32,
        last: u32,
        #[ubo(max = 7)]
        some: Vec<Material>,
    }
    let some = vec![material(16), material(112)];
    let mut value = Large { before: 7, count: 2, after: 8, last: 9, some };
    let head = [(0, 7), (4, 2), (8, 8), (12, 9)].into_iter();
    let expected = bytes(16 + 7 * 96, head.chain(material_words(16)).chain(material_words(112)));
    assert_packs(&value, &expected);
    value.count = 5;
    assert_eq!(value.to_fixed_vec(), expected);
}

#[test]
fn a_block_that_one_shuffle_moves() {
    #[derive(Debug, PartialEq, UniformBlock)]
    #[ubo(layout = "std140")]
    struct Whole {
        first: bool,
        flags: [bool; 3],
        last: bool,
        time: f64,
        #[ubo(row_major)]
        basis: [[f32; 3]; 2],
        weights: [f32; 9],
        materials: [Material; 5],
        id: u32,
    }
    let time = f64::from_bits(0x4012_3456_789A_BCDE);
    let value = Whole {
        first: true,
        flags: [true, false, true],
        last: true,
        time,
        basis: from_fn(|column| from_fn(|row| number(3 * column + row))),
        weights: from_fn(|index| number(10 + index)),
        materials: from_fn(|index| material(240 + 96 * index)),
        id: 77,
    };
    let basis = (0..6).map(|at| (48 + 16 * (at % 3) + 4 * (at / 3), number(at).to_bits()));
    let weights = (0..9).map(|index| (96 + 16 * index, number(10 + index).to_bits()));
    let materials = (0..5).flat_map(|index| material_words(240 + 96 * index));
    let scalars = [(0, 1), (16, 1), (24, 1), (28, 1), (720, 77)];
    let mut expected = bytes(736, basis.chain(weights).chain(materials).chain(scalars));
    expected[32..40].copy_from_slice(&time.to_ne_bytes());
    assert_packs(&value, &expected);
}

#[test]
fn a_block_that_is_mostly_one_copy() {
    #[derive(Debug, PartialEq, UniformBlock)]
    struct Palette {
        is_on: bool,
        colors: [[f32; 4]; 41],
        gain: f32,
    }
    let colors = from_fn(|index| from_fn(|row| number(4 * index + row)));
    let words = (0..164).map(|index| (16 + 4 * index, number(index).to_bits()));
    let expected = bytes(688, words.chain([(0, 1), (672, number(200).to_bits())]));
    assert_packs(&Palette { is_on: true, colors, gain: number(200) }, &expected);
}
