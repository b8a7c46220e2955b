//! What an engine needs around the derives: generic code, open lists, conversions of elements, and
//! parts for its own buffers. Offsets are worked out from the specification.

mod common;

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::HashMap;
use std::marker::PhantomData;

use common::{assert_error, block};
use ubo_core::*;

fn words(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}

#[test]
fn generic_code_keeps_one_layout_for_a_struct_that_borrows() {
    #[derive(UniformBlock)]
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

#[derive(Clone, Debug, PartialEq, GlslStruct)]
struct Group {
    #[ubo(max = _)]
    weights: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, UniformBlock)]
#[ubo(allow_inactive)]
struct Open {
    #[ubo(len_of = lights)]
    count: u32,
    #[ubo(max = _)]
    lights: Vec<[f32; 4]>,
    groups: [Group; 1],
}

fn open(lights: usize, weights: usize) -> Open {
    Open {
        count: lights as u32,
        lights: vec![[1.0; 4]; lights],
        groups: [Group { weights: vec![2.0; weights] }],
    }
}

#[test]
fn an_open_list_is_as_long_as_the_shaders_array() {
    let source = "struct Group { float weights[2]; }; layout(std140) uniform Open { uint count; vec4 lights[5]; Group groups[1]; };";
    Open::check_source(source).unwrap();
    let layout = Layout::<Open>::from_source(source).unwrap();
    let mut bytes = [0xAA; 128];
    layout.write(&open(3, 2), &mut bytes).unwrap();
    assert_eq!(
        bytes[..],
        block(128, &[(0, &[f32::from_bits(3)]), (16, &[1.0; 12]), (96, &[2.0]), (112, &[2.0])])
    );
    assert_eq!(layout.read(&bytes).unwrap(), open(3, 2));
    assert_eq!(layout.read_field(field!(Open, lights[3..]), &bytes).unwrap(), [[0.0; 4]; 2]);

    let before = bytes;
    assert_error(
        layout.write(&open(8, 0), &mut bytes),
        ErrorKind::OutOfRange,
        &["`lights` has 8", "array has 5"],
    );
    assert_error(
        layout.write(&open(5, 3), &mut bytes),
        ErrorKind::OutOfRange,
        &["`weights` has 3", "array has 2"],
    );
    assert_error(
        layout.write_field(field!(Open, lights), &open(6, 0).lights, &mut bytes),
        ErrorKind::OutOfRange,
        &["has 6"],
    );
    assert_error(
        layout.write_field(field!(Open, lights[5]), &[0.0; 4], &mut bytes),
        ErrorKind::OutOfRange,
        &["index 5"],
    );
    assert_error(
        layout.write_field(field!(Open, lights[5..6]), &[[0.0; 4]], &mut bytes),
        ErrorKind::OutOfRange,
        &["5..6"],
    );
    assert_error(
        layout.write_field(field!(Open, count), &6, &mut bytes),
        ErrorKind::OutOfRange,
        &["0 to 5"],
    );
    assert_error(BlockBatch::new(1).push(&layout, &open(6, 0)), ErrorKind::OutOfRange, &[]);
    assert_eq!(bytes, before);
    bytes[0] = 6;
    assert_error(layout.read(&bytes), ErrorKind::InvalidValue, &["0 to 5"]);
    assert_error(
        Glsl::new(GlslVersion::Core(450)).uniform::<Open>().finish(),
        ErrorKind::Unsupported,
        &["max = _"],
    );

    let lacking =
        Layout::<Open>::from_source("layout(std140) uniform Open { uint count; };").unwrap();
    lacking.write(&open(8, 9), &mut bytes).unwrap();
    assert_eq!(lacking.read(&bytes).unwrap(), Open { count: 8, ..open(0, 0) });
}

#[test]
fn each_converts_the_elements() {
    type Letters = [char; 2];
    #[derive(Debug, PartialEq, StorageBlock)]
    struct Both {
        #[ubo(each, via = u32)]
        array: [char; 3],
        #[ubo(each, via = u32, max = 2)]
        list: Vec<char>,
        #[ubo(each, via = u32)]
        tail: Vec<char>,
    }
    #[derive(StorageBlock)]
    struct OneWay<'a> {
        #[ubo(each, via = [u32; 2], with = |&c| [c as u32; 2])]
        alias: Letters,
        #[ubo(each, via = u32, with = |n| *n as u32, max = 2)]
        cow: Cow<'a, [usize]>,
        #[ubo(each, via = u32, with = length)]
        tail: &'a [String],
    }
    fn length(text: &str) -> u32 {
        text.len() as u32
    }
    let both = Both { array: ['a', 'b', 'c'], list: vec!['d', 'e'], tail: vec!['f'] };
    let mut bytes = both.to_fixed_vec();
    assert_eq!(words(&bytes), [97, 98, 99, 100, 101, 102]);
    assert_eq!(Both::read_fixed(&bytes).unwrap(), both);
    Layout::fixed().write_field(field!(Both, list[1]), &'z', &mut bytes).unwrap();
    assert_eq!(words(&bytes)[4], 122);
    let one_way = OneWay { alias: ['a', 'b'], cow: vec![7].into(), tail: &["four".into()] };
    assert_eq!(words(&one_way.to_fixed_vec()), [97, 97, 98, 98, 7, 0, 4]);
}

#[test]
fn phantom_data_is_skipped() {
    struct NoGlsl;
    #[derive(AsGlsl)]
    struct Id<T>(PhantomData<T>, u32);
    #[derive(UniformBlock)]
    struct Tagged<T> {
        tag: std::marker::PhantomData<T>,
        id: Id<T>,
    }
    let bytes = Tagged::<NoGlsl> { tag: PhantomData, id: Id(PhantomData, 5) }.to_std140_vec();
    assert_eq!(
        (words(&bytes), Tagged::<NoGlsl>::read_std140(&bytes).unwrap().id.1),
        (vec![5, 0, 0, 0], 5)
    );
}

#[test]
fn a_length_that_is_no_literal_makes_an_array_behind_any_wrapper() {
    const N: usize = 3;
    #[derive(AsGlsl)]
    struct Grid([[f32; N]; N]);
    #[derive(AsGlsl)]
    struct Rows(Box<[[f32; N]; 2]>);
    #[derive(AsGlsl)]
    enum Part {
        Repr,
        Other,
    }
    #[derive(UniformBlock)]
    struct B<'a> {
        grid: Grid,
        rows: Rows,
        #[ubo(max = 2)]
        cow: Cow<'a, [[f32; N]]>,
        part: Part,
    }
    B::check_source(
        "layout(std140) uniform B { float grid[3][3], rows[2][3], cow[2][3]; uint part; };",
    )
    .unwrap();
    assert_eq!([Part::Repr.to_glsl(), Part::Other.to_glsl()], [0, 1]);
}

#[derive(StorageBlock)]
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
fn a_block_takes_another_name() {
    #[derive(UniformBlock)]
    #[ubo(instance = "fog")]
    struct Fog {
        x: f32,
    }
    let layout = Layout::<Fog>::fixed();
    assert_eq!(layout.members()[0].name, "Fog.x");
    assert_eq!(layout.named("Other[1]").members()[0].name, "Other.x");
    let glsl = || Glsl::new(GlslVersion::Core(430));
    assert!(
        glsl()
            .uniform_named::<Fog>("Haze")
            .finish()
            .unwrap()
            .starts_with("layout(std140) uniform Haze {")
    );
    assert!(
        glsl()
            .storage_named::<Scene>("World")
            .finish()
            .unwrap()
            .starts_with("layout(std430) buffer World {")
    );
    assert_error(
        glsl().uniform_named::<Fog>("A { }; B").finish(),
        ErrorKind::InvalidName,
        &["no identifier"],
    );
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
