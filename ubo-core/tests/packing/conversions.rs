//! Types that are written one way, derived conversions, and 64-bit integers.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::marker::PhantomData;
use std::rc::Rc;

use ubo_core::{
    AsGlsl, Block, BlockInfo, ErrorKind, Glsl, GlslArray, GlslStruct, GlslType, GlslVersion,
    Layout, MemberInfo, StorageBlock, UniformBlock, field,
};

use crate::common::{assert_error, block, words};

#[test]
fn with_takes_any_function_and_cannot_be_read() {
    fn length(text: &str) -> u32 {
        text.len() as u32
    }
    fn first<A, B>(pair: &(A, B)) -> u32
    where
        A: Copy + Into<u32>,
    {
        pair.0.into()
    }
    #[derive(Debug, UniformBlock)]
    #[ubo(layout = "std140")]
    struct B<T: Copy + Into<u32>> {
        plain: u32,
        #[ubo(via = u32, with = |color| u32::from_le_bytes(*color))]
        color: [u8; 4],
        #[ubo(with = length, via = u32)]
        name: String,
        #[ubo(via = u32, with = first::<T, ()>, rename = "pair_")]
        pair: (T, ()),
        #[ubo(via = u32, with = |outcome: &Result<u32, u32>| outcome.unwrap_or(0).max(1))]
        #[ubo(rename = "ok")]
        outcome: Result<u32, u32>,
        #[ubo(len_of = letters)]
        len: u32,
        #[ubo(via = Vec<u32>, with = Self::codes, max = 2)]
        letters: &'static str,
    }
    impl<T: Copy + Into<u32>> B<T> {
        fn codes(text: &str) -> Vec<u32> {
            text.chars().map(u32::from).collect()
        }
    }
    let value = B {
        plain: 1,
        color: [2, 0, 0, 1],
        name: "abc".into(),
        pair: (4_u8, ()),
        outcome: Ok(5),
        len: 0,
        letters: "A",
    };
    let bytes = value.to_std140_vec();
    assert_eq!(words(&bytes), [1, 0x0100_0002, 3, 4, 5, 1, 0, 0, 65, 0, 0, 0, 0, 0, 0, 0]);
    assert_error(B::<u8>::read_std140(&bytes), ErrorKind::Unsupported, &["`color`", "`with`"]);
    assert_eq!(Layout::fixed().read_field(field!(B<u8>, plain), &bytes).unwrap(), 1);
    assert_error(
        B { letters: "ABC", ..value }.write_std140(&mut [0; 64]),
        ErrorKind::OutOfRange,
        &["`letters`"],
    );
}

#[test]
fn write_only_waives_what_reading_needs() {
    #[derive(Clone)]
    struct OneWay(u32);
    impl From<OneWay> for u32 {
        fn from(value: OneWay) -> u32 {
            value.0
        }
    }
    struct NoDefault;
    #[derive(UniformBlock)]
    #[ubo(write_only)]
    struct B {
        plain: u32,
        #[ubo(via = u32)]
        id: OneWay,
        #[ubo(skip)]
        _handle: NoDefault,
    }
    /// Its Rust bytes are its GLSL bytes, so an array of it could be read with one copy.
    #[derive(GlslStruct)]
    #[ubo(write_only)]
    struct Sealed {
        secret: [f32; 4],
    }
    #[derive(UniformBlock)]
    struct Outer {
        all: [Sealed; 1],
    }
    let bytes = B { plain: 1, id: OneWay(2), _handle: NoDefault }.to_std140();
    assert_eq!(words(&bytes), [1, 2, 0, 0]);
    assert_error(B::read_std140(&bytes), ErrorKind::Unsupported, &["`id`", "`write_only`"]);
    assert_error(
        Layout::fixed().read_field(field!(B, id), &bytes),
        ErrorKind::Unsupported,
        &["`id`"],
    );
    assert_eq!(Layout::fixed().read_field(field!(B, plain), &bytes).unwrap(), 1);
    assert_error(Outer::read_std140(&bytes), ErrorKind::Unsupported, &["`secret`"]);
}

#[test]
fn newtypes_and_enums_derive_their_conversions() {
    const TAPS: usize = 2;
    #[derive(AsGlsl, Debug, PartialEq)]
    enum Fog {
        Off,
        Dense = 7,
        Last,
    }
    #[derive(AsGlsl, Debug, PartialEq)]
    #[repr(i32)]
    enum Sign {
        Minus = -1,
    }
    #[derive(AsGlsl, Debug, PartialEq)]
    struct Tagged<T> {
        value: T,
    }
    #[derive(AsGlsl, Debug, PartialEq)]
    struct Kernel([u32; TAPS]);
    #[derive(Debug, PartialEq, UniformBlock)]
    struct B {
        fog: Fog,
        sign: Sign,
        tagged: Tagged<[u32; 2]>,
        kernel: Kernel,
    }
    let text = "layout(std140) uniform B { uint fog; int sign; uvec2 tagged; uint kernel[2]; };";
    B::check_source(text).unwrap();
    let value = B {
        fog: Fog::Last,
        sign: Sign::Minus,
        tagged: Tagged { value: [1, 2] },
        kernel: Kernel([3, 4]),
    };
    let mut bytes = value.to_std140();
    assert_eq!(words(&bytes), [8, u32::MAX, 1, 2, 3, 0, 0, 0, 4, 0, 0, 0]);
    assert_eq!(B::read_std140(&bytes).unwrap(), value);
    bytes[..4].copy_from_slice(&1_u32.to_ne_bytes());
    assert_error(B::read_std140(&bytes), ErrorKind::InvalidValue, &["`fog`", "Fog"]);
}

#[test]
fn a_glsl_array_is_one_at_every_length_and_from_glsl_has_a_default() {
    struct Kernel<T, const N: usize>([T; N]);
    impl<T: GlslType + Copy, const N: usize> AsGlsl for Kernel<T, N> {
        type Repr = GlslArray<T, N>;
        fn to_glsl(&self) -> Self::Repr {
            GlslArray(self.0)
        }
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "std140")]
    struct B {
        direct: GlslArray<f32, 2>,
        kernel: Kernel<f32, 4>,
    }
    let bytes = B { direct: GlslArray([1.0; 2]), kernel: Kernel([0.0, 0.0, 0.0, 2.0]) }.to_std140();
    assert_eq!(bytes[..], block(96, &[(0, &[1.0]), (16, &[1.0]), (80, &[2.0])]));
    assert_error(B::read_std140(&bytes), ErrorKind::InvalidValue, &["`kernel`", "`from_glsl`"]);
    assert_eq!(Layout::fixed().read_field(field!(B, direct[1]), &bytes).unwrap(), 1.0);
}

/// A failure at each position must drop what came before it once, and nothing else.
#[test]
fn a_failed_read_drops_exactly_what_it_made() {
    thread_local!(static LIVE: Rc<()> = Rc::new(()));
    struct Counted(#[expect(dead_code)] Rc<()>);
    impl Default for Counted {
        fn default() -> Counted {
            Counted(LIVE.with(Rc::clone))
        }
    }
    impl AsGlsl for Counted {
        type Repr = bool;
        fn to_glsl(&self) -> bool {
            false
        }
        fn from_glsl(refuses: bool) -> Option<Counted> {
            (!refuses).then(Counted::default)
        }
    }
    #[derive(GlslStruct)]
    struct Inner {
        one: Counted,
        #[ubo(skip)]
        _skipped: Counted,
        boxed: Box<[Counted; 2]>,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "std140")]
    struct B {
        array: [Inner; 2],
        #[ubo(max = 2)]
        list: Vec<Inner>,
        last: Counted,
    }
    let larger = BlockInfo {
        data_size: 224,
        members: Layout::<B>::fixed().members().into(),
        ..BlockInfo::default()
    };
    for layout in [Layout::<B>::fixed(), Layout::from_info(&larger).unwrap()] {
        for refused in 0..14 {
            let read = layout.read(&block(224, &[(16 * refused, &[1.0])]));
            assert_eq!(
                LIVE.with(Rc::strong_count),
                if refused == 13 { 18 } else { 1 },
                "{refused}"
            );
            assert_eq!(read.is_ok(), refused == 13);
        }
    }
}

/// encase's issue 74 and glium's issue 243.
#[test]
fn a_u64_is_an_integer_or_a_handle() {
    #[derive(Debug, PartialEq, UniformBlock)]
    struct B {
        albedo: u64,
        gloss: f32,
    }
    let value = B { albedo: 0x0102_0304_0506_0708, gloss: 1.0 };
    assert_eq!(
        value.to_std140()[..12],
        [&value.albedo.to_ne_bytes()[..], &1.0_f32.to_ne_bytes()].concat()
    );
    for ty in ["uint64_t", "sampler2D", "uimage3D"] {
        B::check_source(&format!("layout(std140) uniform B {{ {ty} albedo; float gloss; }};"))
            .unwrap();
    }
    assert_error(
        B::check_source("layout(std140) uniform B { int64_t albedo; float gloss; };"),
        ErrorKind::Mismatch,
        &["`i64`"],
    );
    for gl_type in [
        glow::SAMPLER_2D,
        glow::UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY,
        glow::SAMPLER_CUBE_MAP_ARRAY_SHADOW,
    ] {
        let mut members = Layout::<B>::fixed().members().to_vec();
        members[0] = MemberInfo { gl_type, ..members[0].clone() };
        let layout =
            Layout::<B>::from_info(&BlockInfo { data_size: 12, members, ..BlockInfo::default() })
                .unwrap();
        assert_eq!(layout.read(&value.to_std140()).unwrap(), value);
    }
    assert_error(
        Glsl::new(GlslVersion::Es(320)).uniform::<B>().finish(),
        ErrorKind::Unsupported,
        &["64-bit", "`[u32; 2]`"],
    );
}

#[test]
fn a_users_own_type_may_look_like_a_mistake() {
    #[derive(AsGlsl)]
    struct Option<T>(T);
    #[derive(AsGlsl)]
    #[allow(non_camel_case_types)]
    struct f16(f32);
    struct Far;
    impl AsGlsl for &Far {
        type Repr = f32;
        fn to_glsl(&self) -> f32 {
            3.0
        }
    }
    #[derive(UniformBlock)]
    struct B<'a> {
        a: Option<f32>,
        b: f16,
        c: &'a Far,
    }
    assert_eq!(
        B { a: Option(1.0), b: f16(2.0), c: &Far }.to_std140()[..],
        block(16, &[(0, &[1.0, 2.0, 3.0])])
    );
    assert_eq!(Layout::fixed().offset_of(field!(B, b)).unwrap(), 4);
}

#[test]
fn each_converts_the_elements() {
    type Letters = [char; 2];
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "std430")]
    struct Both {
        #[ubo(each, via = u32)]
        array: [char; 3],
        #[ubo(each, via = u32, max = 2)]
        list: Vec<char>,
        #[ubo(each, via = u32)]
        tail: Vec<char>,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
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
