//! Constant packing, against values worked out from the specification.

use ubo_core::{ErrorKind, GlslStruct, Layout, StorageBlock, UniformBlock, field};

use crate::common::{assert_error, block};

#[derive(Debug, PartialEq, UniformBlock)]
struct TransformBlock {
    scale: f32,
    translation: [f32; 3],
    #[ubo(array)]
    rotation: [f32; 3],
    projection_matrix: [[f32; 4]; 4],
}

const VALUE: TransformBlock = TransformBlock {
    scale: 5.0,
    translation: [4.0, 3.0, 2.0],
    rotation: [0.1, 0.2, 0.3],
    projection_matrix: [[7.0; 4]; 4],
};

#[test]
fn the_running_example() {
    let bytes: [u8; 144] = VALUE.to_std140();
    let expected = block(
        144,
        &[
            (0, &[5.0]),
            (16, &[4.0, 3.0, 2.0]),
            (32, &[0.1]),
            (48, &[0.2]),
            (64, &[0.3]),
            (80, &[7.0; 16]),
        ],
    );
    assert_eq!(bytes[..], expected);
    assert_eq!(VALUE.to_std140_vec(), expected);
    assert_eq!(TransformBlock::read_std140(&bytes).unwrap(), VALUE);
    assert_eq!(bytemuck::cast_slice::<_, u8>(&[bytes; 2]).len(), 288);
}

/// Padding that is not zero was glsl-layout's issue 20.
#[test]
fn every_byte_is_written_at_any_alignment_and_none_past_them() {
    for start in 0..16 {
        let mut memory = [0xAA; 200];
        VALUE.write_std140(&mut memory[start..]).unwrap();
        assert_eq!(memory[start..][..144], VALUE.to_std140());
        assert!(memory[..start].iter().chain(&memory[start + 144..]).all(|&byte| byte == 0xAA));
    }
}

#[test]
fn a_short_slice_is_left_alone() {
    let (mut short, layout) = ([0xAA; 143], Layout::std140());
    for outcome in [
        VALUE.write_std140(&mut short),
        layout.write(&VALUE, &mut short),
        layout.write_field(field!(TransformBlock, scale), &1.0, &mut short),
        TransformBlock::read_std140(&short).map(drop),
        layout.read(&short).map(drop),
    ] {
        assert_error(outcome, ErrorKind::SliceTooShort, &["`TransformBlock`", "144", "143"]);
    }
    assert_eq!(short, [0xAA; 143]);
}

#[test]
fn mistakes_from_bug_reports() {
    #[derive(GlslStruct)]
    struct S {
        a: f32,
        b: f32,
    }
    macro_rules! case {
        ({ $($fields:tt)+ }, $last:ident at $offset:literal of $size:literal) => {{
            #[derive(UniformBlock)]
            struct B { $($fields)+ }
            let offset = Layout::std140().offset_of(field!(B, $last)).unwrap();
            assert_eq!((offset, B::STD140_SIZE), ($offset, $size));
        }};
    }
    case!({ #[ubo(array)] w: [f32; 3], t: f32 }, t at 48 of 64); // twgl.js 173
    case!({ ids: [u32; 8] }, ids at 0 of 128); // encase 43
    case!({ #[ubo(array)] p: [[f32; 3]; 2], n: u32 }, n at 32 of 48); // vulkano 298
    case!({ a: [f32; 3], b: [f32; 3] }, b at 16 of 32); // glium 1203
    case!({ a: [f32; 3], b: f32 }, b at 12 of 16); // indigoengine 150
    case!({ a: f32, b: [f32; 2] }, b at 8 of 16); // three.js 28818
    case!({ m: [[f32; 3]; 3], f: f32 }, f at 48 of 64); // vulkano 1473
    case!({ s: S, f: f32 }, f at 16 of 32); // crevice 16
    case!({ only: f32 }, only at 0 of 16); // glow 183
}

/// A `bool` that filled one byte was azahar's issue 704.
#[test]
fn a_bool_is_a_whole_word_and_any_other_word_is_true() {
    #[derive(Debug, PartialEq, UniformBlock)]
    struct Flags {
        one: bool,
        two: [bool; 2],
    }
    let mut words = [u32::MAX; 4];
    Flags { one: true, two: [false, true] }
        .write_std140(bytemuck::cast_slice_mut(&mut words))
        .unwrap();
    assert_eq!(words, [1, 0, 0, 1]);
    let read = Flags::read_std140(bytemuck::cast_slice(&[0_u32, 9, 0x100, 0])).unwrap();
    assert_eq!(read, Flags { one: false, two: [true, false] });
}

#[test]
fn row_major_is_inherited_and_can_be_undone() {
    #[derive(GlslStruct)]
    struct Inner {
        m: [[f32; 2]; 2],
    }
    #[derive(UniformBlock)]
    #[ubo(row_major)]
    struct B {
        rows: Inner,
        #[ubo(column_major)]
        columns: Inner,
    }
    let m = [[1.0, 2.0], [3.0, 4.0]];
    let expected =
        block(64, &[(0, &[1.0, 3.0]), (16, &[2.0, 4.0]), (32, &[1.0, 2.0]), (48, &[3.0, 4.0])]);
    assert_eq!(B { rows: Inner { m }, columns: Inner { m } }.to_std140()[..], expected);
}

#[test]
fn offset_and_align_leave_zeros() {
    #[derive(UniformBlock)]
    struct B {
        #[ubo(offset = 20)]
        a: f32,
        #[ubo(align = 64)]
        b: f32,
        #[ubo(offset = 68, align = 32)]
        c: f32,
    }
    let mut bytes = [0xAA; 112];
    B { a: 1.0, b: 2.0, c: 3.0 }.write_std140(&mut bytes).unwrap();
    assert_eq!(bytes[..], block(112, &[(20, &[1.0]), (64, &[2.0]), (96, &[3.0])]));
}

/// Each of these is as large in Rust as in the block, so only the order or the content tells.
#[test]
fn an_array_is_copied_in_bulk_only_where_that_is_right() {
    #[derive(GlslStruct)]
    #[repr(C)]
    struct Skips {
        a: [f32; 3],
        #[ubo(skip)]
        _secret: f32,
    }
    #[derive(GlslStruct)]
    #[repr(C)]
    struct Shifted {
        #[ubo(skip)]
        _secret: f32,
        a: f32,
        b: [f32; 2],
    }
    #[derive(GlslStruct)]
    struct Reordered {
        a: f32,
        b: f32,
        c: f64,
    }
    #[derive(UniformBlock)]
    struct B {
        skips: [Skips; 1],
        shifted: [Shifted; 1],
        reordered: [Reordered; 1],
        #[ubo(row_major)]
        rows: [[[f32; 4]; 4]; 1],
    }
    let value = B {
        skips: [Skips { a: [1.0; 3], _secret: 9.0 }],
        shifted: [Shifted { _secret: 9.0, a: 2.0, b: [3.0; 2] }],
        reordered: [Reordered { a: 4.0, b: 4.0, c: 0.0 }],
        rows: [[[0.0, 5.0, 0.0, 0.0], [0.0; 4], [0.0; 4], [0.0; 4]]],
    };
    assert_eq!(
        value.to_std140()[..],
        block(112, &[(0, &[1.0; 3]), (16, &[2.0]), (24, &[3.0; 2]), (32, &[4.0; 2]), (64, &[5.0])])
    );
}

#[test]
fn large_blocks_need_little_stack() {
    #[derive(Clone, Copy, PartialEq, GlslStruct)]
    struct Item {
        position: [f32; 3],
        on: bool,
        size: f32,
    }
    #[derive(PartialEq, UniformBlock)]
    struct Large {
        vectors: [[f32; 4]; 4096],
        items: [Item; 1000],
    }
    let value = Box::new(Large {
        vectors: [[1.0; 4]; 4096],
        items: [Item { position: [2.0; 3], on: true, size: 3.0 }; 1000],
    });
    let small_stack = std::thread::Builder::new().stack_size(48 << 10);
    let bytes = std::thread::scope(|scope| {
        small_stack.spawn_scoped(scope, || value.to_std140_vec()).unwrap().join().unwrap()
    });
    assert_eq!(bytes[65536 + 999 * 32 + 16..][..4], 3.0_f32.to_ne_bytes());
    assert!(Layout::<Large>::std140().read(&bytes).unwrap() == *value);
}

#[test]
fn a_vec_ends_a_storage_block_at_its_last_stride() {
    type Weights = Vec<f32>;
    #[derive(Debug, PartialEq, StorageBlock)]
    struct Tail {
        head: [f32; 3],
        weights: Weights,
    }
    #[derive(StorageBlock)]
    struct NoTail {
        head: [f32; 2],
        #[ubo(array)]
        weights: [f32; 3],
    }
    let value = Tail { head: [1.0; 3], weights: vec![2.0, 3.0] };
    let mut bytes = [0xAA; 23];
    value.write_std430(&mut bytes).unwrap();
    assert_eq!((value.std430_size(), &bytes[20..]), (20, &[0xAA; 3][..]));
    assert_eq!(bytes[..20], block(20, &[(0, &[1.0, 1.0, 1.0, 2.0, 3.0])]));
    assert_eq!(Tail::read_std430(&bytes).unwrap(), value);
    assert_eq!(Tail::read_std430(&bytes[..12]).unwrap().weights, [0.0; 0]);
    assert_error(Tail::read_std430(&bytes[..11]), ErrorKind::SliceTooShort, &["12"]);
    assert_error(value.write_std430(&mut bytes[..19]), ErrorKind::SliceTooShort, &["20"]);
    assert_eq!(NoTail { head: [0.0; 2], weights: [0.0; 3] }.std430_size(), 24);
}
