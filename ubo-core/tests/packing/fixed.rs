//! The methods of `Block` and `Elements`, into every kind of memory. Offsets and sizes are worked
//! out from the specifications.

#![forbid(unsafe_code)]

use std::any::{Any, TypeId};
use std::collections::HashMap;

use glam::{Mat2, Vec2, Vec3, Vec4};
use half::f16;
use ubo_core::ErrorKind::{InvalidValue, OutOfRange, SliceTooShort};
use ubo_core::{
    Block, BlockBatch, Elements, GlslStruct, GlslType, Layout, ShaderBlocks, StorageBlock,
    UniformBlock, field,
};

use crate::common::{assert_error, block, words};

#[test]
fn generic_code_keeps_one_layout_for_a_struct_that_borrows() {
    #[derive(UniformBlock)]
    #[ubo(layout = "std140")]
    struct Taps<'a, T: GlslType> {
        #[ubo(max = 2)]
        taps: &'a [T],
    }
    fn pack<T: Block>(layouts: &mut HashMap<TypeId, Box<dyn Any>>, value: &T) -> Vec<u8> {
        let layout = layouts
            .entry(TypeId::of::<T::Static>())
            .or_insert_with(|| Box::new(Layout::<T::Static>::fixed()));
        let mut bytes = vec![0xAA; value.fixed_size()];
        layout
            .downcast_ref::<Layout<T::Static>>()
            .unwrap()
            .lend_as()
            .write(value, &mut bytes)
            .unwrap();
        assert_eq!(bytes, value.to_fixed_vec());
        bytes
    }
    let mut layouts = HashMap::new();
    for taps in [vec![1.0_f32], vec![2.0]] {
        assert_eq!(pack(&mut layouts, &Taps { taps: &taps }), block(32, &[(0, &taps)]));
    }
    assert_eq!(layouts.len(), 1);
}

#[derive(Clone, Copy, Debug, PartialEq, StorageBlock)]
#[ubo(layout = "wgsl")]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    age: f32,
    size: f32,
}

fn particles(len: usize) -> (Vec<Particle>, Vec<u8>) {
    let ages = (0..len).map(|index| index as f32);
    let particle = |age| Particle { position: Vec3::ONE, velocity: Vec3::X, age, size: 3.0 };
    let packed = |age| block(48, &[(0, &[1.0; 3]), (16, &[1.0, 0.0, 0.0, age, 3.0])]);
    (ages.clone().map(particle).collect(), ages.flat_map(packed).collect())
}

/// tests/ui has the twins that must not build.
#[test]
fn a_struct_needs_no_layout_where_std140_and_std430_agree() {
    #[derive(GlslStruct)]
    struct Light {
        color: Vec3,
    }
    #[derive(UniformBlock)]
    struct Uniform {
        lights: [Light; 2],
        #[ubo(array)]
        only: [f32; 1],
    }
    #[derive(StorageBlock)]
    struct Storage {
        x: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", backends = "primary")]
    struct Stated {
        m: Mat2,
        x: f32,
    }
    let uniform = Uniform { lights: [1.0, 2.0].map(|x| Light { color: Vec3::X * x }), only: [3.0] };
    assert_eq!(uniform.to_fixed()[..], block(48, &[(0, &[1.0]), (16, &[2.0]), (32, &[3.0])]));
    assert_eq!(Storage { x: 1.0 }.to_fixed(), 1.0_f32.to_ne_bytes());
    assert_eq!(Stated { m: Mat2::ZERO, x: 1.0 }.to_fixed()[..], block(24, &[(16, &[1.0])]));
}

/// tests/ui has the twins that must not build.
#[test]
fn a_padding_field_may_fill_a_gap_or_be_a_real_member() {
    #[derive(Default, GlslStruct)]
    struct Inner {
        scale: f32,
        _pad: [f32; 3],
    }
    #[derive(Default, UniformBlock)]
    #[ubo(layout = "scalar")]
    struct Tight {
        inner: Inner,
    }
    #[derive(Default, UniformBlock)]
    struct Kept {
        position: Vec3,
        _pad0: u32,
        scale: f32,
        #[ubo(rename = "reserved")]
        reserved: Vec3,
        paddle: Vec3,
    }
    assert_eq!((Tight::default().to_fixed().len(), Kept::default().to_fixed().len()), (16, 64));
}

#[test]
fn a_slice_of_blocks_is_an_array() {
    for len in [0, 1, 50] {
        let (values, expected) = particles(len);
        assert_eq!((values.fixed_size(), values.to_fixed_vec()), (48 * len, expected.clone()));
        let mut bytes = vec![0xAA; 48 * len + 47];
        values.write_fixed(&mut bytes).unwrap();
        assert_eq!(bytes.split_at(48 * len), (&expected[..], &[0xAA; 47][..]));
        assert_eq!(Particle::read_fixed_vec(&bytes[..48 * len]).unwrap(), values);
    }
}

#[test]
fn the_stride_follows_the_layout() {
    macro_rules! check {
        ($stride:literal: $($option:meta),+ => $($field:ident: $ty:ty),+) => {{
            #[derive(Clone, Debug, Default, PartialEq, UniformBlock)]
            #[ubo($($option),+)]
            struct Element { $($field: $ty),+ }
            let values = vec![Element::default(); 3];
            let mut bytes = [0xAA; 3 * $stride + 1];
            values.write_into(&mut bytes).unwrap();
            assert_eq!(Element::FIXED_STRIDE, $stride);
            assert_eq!(bytes.split_at(3 * $stride), (&[0; 3 * $stride][..], &[0xAA][..]));
            assert_eq!(Element::read_fixed_vec(&bytes[..3 * $stride]).unwrap(), values);
        }};
    }
    check!(16: layout = "std140" => a: Vec2, b: f32);
    check!(16: layout = "std430" => a: Vec2, b: f32);
    check!(12: layout = "scalar" => a: Vec2, b: f32);
    check!(16: layout = "scalar" => a: f64, b: f32);
    check!(6: layout = "wgsl" => a: f16, b: f16, c: f16);
    check!(2: push_constant => a: f16);
}

#[test]
fn an_element_that_fails_writes_nothing_and_reads_nothing() {
    #[derive(Debug, StorageBlock)]
    struct Bucket {
        #[ubo(len_of = items)]
        count: u32,
        #[ubo(max = 1)]
        items: Vec<Vec4>,
    }
    let buckets = [1, 2].map(|len| Bucket { count: 0, items: vec![Vec4::ONE; len] });
    let mut bytes = [0xAA; 64];
    assert_error(buckets.write_into(&mut bytes), OutOfRange, &["`items` has 2"]);
    assert_eq!(bytes, [0xAA; 64]);
    buckets[..1].write_into(&mut bytes).unwrap();
    assert_eq!(words(&bytes)[0], 1);
    assert_error(Bucket::read_fixed_vec(&bytes), InvalidValue, &["`items`"]);
}

#[test]
fn a_storage_block_is_a_member_too() {
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Swarm {
        leader: Particle,
        rest: Vec<Particle>,
    }
    let (values, expected) = particles(3);
    let swarm = Swarm { leader: values[0], rest: values[1..].to_vec() };
    assert_eq!(swarm.to_fixed_vec(), expected);
    assert_eq!(Layout::fixed().read_field(field!(Swarm, rest[1].age), &expected).unwrap(), 2.0);
}

#[test]
fn a_destination_that_is_too_short_is_left_alone() {
    let (values, expected) = particles(2);
    let layout = Layout::fixed();
    let mut vector = Vec::with_capacity(1000);
    vector.resize(47, 0xAA);
    assert_error(values[0].write_into(&mut vector), SliceTooShort, &["48 bytes", "has 47"]);
    assert_error(layout.write_into(&values[0], &mut vector[..]), SliceTooShort, &["48 bytes"]);
    vector.resize(95, 0xAA);
    assert_error(values.write_into(&mut vector), SliceTooShort, &["96 bytes", "has 95"]);
    assert_eq!(vector, [0xAA; 95]);

    layout.write_into(&values[1], &mut vector).unwrap();
    assert_eq!(vector.split_at(48), (&expected[48..], &[0xAA; 47][..]));
}

#[test]
fn wgsl_pads_a_constant_block_to_four_bytes() {
    #[derive(Clone, Copy, Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Halves {
        a: f16,
        b: f16,
        c: f16,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Outer {
        halves: Halves,
        next: f16,
    }
    let one = f16::from_bits(0x0101);
    let halves = Halves { a: one, b: one, c: one };
    assert_eq!(halves.to_fixed(), [1, 1, 1, 1, 1, 1, 0, 0]);
    assert_eq!(Outer { halves, next: one }.to_fixed(), [1; 8]);

    let text = "enable f16; struct Halves { c: f16, b: f16, a: f16 }
        @group(0) @binding(0) var<storage> halves: Halves;";
    for layout in [Layout::fixed(), ShaderBlocks::from_wgsl(text).unwrap().layout().unwrap()] {
        let mut bytes = [0xAA; 9];
        layout.write(&halves, &mut bytes).unwrap();
        assert_eq!((layout.size(), bytes), (8, [1, 1, 1, 1, 1, 1, 0, 0, 0xAA]));
    }
}

#[test]
fn wgsl_pads_a_counted_array_and_reads_no_padding_as_elements() {
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Counted {
        head: Vec3,
        #[ubo(len_of = items)]
        count: u32,
        items: Vec<f16>,
    }
    let text = "enable f16; struct Counted { count: u32, head: vec3f, items: array<f16> }
        @group(0) @binding(0) var<storage> counted: Counted;";
    let other = ShaderBlocks::from_wgsl(text).unwrap().layout().unwrap();
    // `SizeOf` with one element is 32 in both. The array starts at 16 in Rust, and at 28 there.
    for (len, size, other_size) in [(0, 32, 32), (1, 32, 32), (8, 32, 44), (9, 36, 48)] {
        let value = Counted { head: Vec3::ONE, count: len as u32, items: vec![f16::ONE; len] };
        let bytes = value.to_fixed_vec();
        assert_eq!((value.fixed_size(), bytes.len()), (size, size));
        assert!(bytes[16 + 2 * len..].iter().all(|&byte| byte == 0));
        assert_eq!(Counted::read_fixed(&bytes).unwrap(), value);
        assert_error(value.write_fixed(&mut vec![0; size - 1]), SliceTooShort, &[]);

        for (layout, size) in [(&Layout::fixed(), size), (&other, other_size)] {
            let mut bytes = vec![0xAA; layout.size_for(len)];
            layout.write(&value, &mut bytes).unwrap();
            assert!(bytes.len() == size && !bytes.contains(&0xAA));
            assert_eq!(BlockBatch::new(1).push(layout, &value).unwrap(), 0..size);
            layout.write_field(field!(Counted, items), &value.items, &mut bytes).unwrap();
            assert_eq!(layout.read_field(field!(Counted, items), &bytes).unwrap(), value.items);
            assert_eq!(layout.read(&bytes).unwrap(), value);
        }
    }
    // A buffer that is longer than any write for its count is read whole.
    assert_eq!(Counted::read_fixed(&[0; 36]).unwrap().items.len(), 10);
}

#[test]
fn an_array_with_no_count_or_for_gl_stays_exact() {
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Uncounted {
        head: Vec4,
        items: Vec<f16>,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct ForGl {
        #[ubo(len_of = items)]
        count: u32,
        items: Vec<Vec4>,
    }
    assert_eq!(Uncounted { head: Vec4::ONE, items: vec![f16::ONE] }.fixed_size(), 18);
    assert_eq!(ForGl { count: 0, items: vec![] }.fixed_size(), 16);
}

#[test]
fn glams_affine3_is_a_mat4x3() {
    #[derive(UniformBlock)]
    struct Placed {
        model: glam::Affine3,
    }
    Placed::check_source("layout(std140) uniform Placed { mat4x3 model; };").unwrap();
    let model = glam::Affine3::from_translation(Vec3::new(2.0, 3.0, 4.0));
    let expected = block(64, &[(0, &[1.0]), (20, &[1.0]), (40, &[1.0]), (48, &[2.0, 3.0, 4.0])]);
    assert_eq!(Placed { model }.to_fixed()[..], expected);
}

#[test]
fn the_last_element_needs_no_padding_and_may_not_be_cut() {
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "std430")]
    struct Point {
        at: Vec3,
    }
    let points = [Point { at: Vec3::X }, Point { at: Vec3::new(4.0, 5.0, 6.0) }];
    let bytes = points.to_fixed_vec();
    for (len, count) in [(0, 0), (12, 1), (16, 1), (28, 2), (30, 2), (32, 2)] {
        assert_eq!(Point::read_fixed_vec(&bytes[..len]).unwrap(), points[..count], "{len} bytes");
    }
    for len in [1, 11, 17, 27] {
        assert_error(Point::read_fixed_vec(&bytes[..len]), SliceTooShort, &["`Point`", "12 of"]);
    }
}

/// Writes `value` through `Layout::fixed` over other bytes, and gives how many it has changed.
fn written_by_layout<T: Block>(value: &T) -> usize {
    let (layout, mut bytes) = (Layout::<T>::fixed(), [0xAA; 32]);
    layout.write(value, &mut bytes).unwrap();
    assert_eq!(bytes[..layout.size()], value.to_fixed_vec());
    bytes.iter().filter(|&&byte| byte != 0xAA).count()
}

#[test]
fn a_fixed_layout_leaves_the_next_element_alone() {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Three {
        a: i32,
        b: i32,
        c: i32,
    }
    assert_eq!(written_by_layout(&Three { a: 1, b: 2, c: 3 }), 12);
    // OpenGL may still ask for whole `vec4`s.
    assert_eq!(Layout::<Three>::fixed().min_size(), 16);
    let from_text = Layout::<Three>::from_source("layout(std430) buffer Three { int a, b, c; };");
    let (from_text, mut bytes) = (from_text.unwrap(), [0xAA; 16]);
    from_text.write(&Three { a: 1, b: 2, c: 3 }, &mut bytes).unwrap();
    assert_eq!((from_text, words(&bytes)), (Layout::fixed(), vec![1, 2, 3, 0]));

    ubo_core::include_blocks!("../tests/shaders/wgsl/bare.wgsl");
    assert_eq!(written_by_layout(&eye { eye: [1.0; 3] }), 12);
    assert_eq!(written_by_layout(&Sun { direction: [1.0; 3] }), 16);
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", name = "eye", shader = "../tests/shaders/wgsl/bare.wgsl")]
    struct Eye {
        at: Vec3,
    }
    assert_eq!((written_by_layout(&Eye { at: Vec3::ONE }), Eye::FIXED_STRIDE), (12, 16));
}
