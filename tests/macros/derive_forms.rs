//! The ways in which people write structs.

#![forbid(unsafe_code)]

use std::marker::PhantomData;
use std::rc::Rc;

use ubo_core::{
    AsGlsl, ErrorKind, Field, Glsl, GlslStruct, GlslType, GlslVersion, Layout, Std140,
    StorageBlock, UniformBlock, field,
};

use crate::common::{assert_error, block};

/// The block's members as GLSL declares them.
fn members<T: UniformBlock>() -> String {
    let text = Glsl::new(GlslVersion::Core(460)).uniform::<T>().finish().unwrap();
    let (_, body) = text.rsplit_once('{').unwrap();
    body.split('}').next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Meters(f32);

impl AsGlsl for Meters {
    type Repr = f32;
    fn to_glsl(&self) -> f32 {
        self.0
    }
    fn from_glsl(repr: f32) -> Option<Meters> {
        (repr >= 0.0).then_some(Meters(repr))
    }
}

#[test]
fn what_an_array_means() {
    const COUNT: usize = 3;
    type Alias = [f32; COUNT];
    #[derive(UniformBlock)]
    struct B {
        a: [f32; 1],
        b: [[f32; 3]; 2],
        c: [[i32; 3]; 2],
        d: [[[f64; 2]; 2]; 2],
        e: [f32; COUNT],
        f: [[f32; 4]; COUNT],
        g: [[f32; COUNT]; 4],
        h: Alias,
        #[ubo(array)]
        i: Alias,
        #[ubo(array = 2)]
        j: [[f32; 2]; 4],
        k: [Meters; 3],
        l: [glam::Vec4; 4],
        m: [u32; { 1 + 1 } * 2],
    }
    assert_eq!(
        members::<B>(),
        "float a[1]; mat2x3 b; ivec3 c[2]; dmat2 d[2]; float e[3]; vec4 f[3]; float g[4][3]; \
         vec3 h; \
         float i[3]; float j[4][2]; float k[3]; vec4 l[4]; uint m[4];"
    );
}

#[test]
fn generics_and_where_clauses() {
    #[derive(GlslStruct)]
    struct Inner<T: Copy = f32> {
        value: T,
    }
    #[derive(UniformBlock)]
    struct B<'a, T, Tag, const N: usize>
    where
        T: Copy,
    {
        inner: Inner<T>,
        list: [T; N],
        #[ubo(skip)]
        _tag: PhantomData<&'a Tag>,
    }
    fn last<T: GlslType + Copy, const N: usize>() -> usize {
        Layout::std140().offset_of(field!(B<T, String, N>, list[N - 1])).unwrap()
    }
    fn size<T: Std140>() -> usize {
        T::STD140_SIZE
    }
    #[derive(StorageBlock)]
    struct List<T> {
        items: Vec<T>,
    }
    assert_eq!((last::<f32, 2>(), size::<B<[[f32; 4]; 4], (), 3>>()), (32, 256));
    assert_eq!(List { items: vec![Inner { value: 1_u32 }] }.std430_size(), 4);
}

#[test]
fn macros_raw_names_and_cfg() {
    macro_rules! declare {
        ($name:ident, $field:ident, $ty:ty, $len:expr, $new:literal) => {
            #[derive(UniformBlock)]
            #[ubo(rename_all = "camelCase")]
            struct $name {
                $field: $ty,
                #[ubo(rename = $new)]
                second: [f32; $len],
                #[cfg(any())]
                absent: String,
                r#type: u32,
            }
        };
    }
    declare!(B, light_count, [f32; 2], 3, "other_name");
    assert_eq!(members::<B>(), "vec2 lightCount; vec3 other_name; uint type;");
    assert_eq!(Layout::std140().offset_of(field!(B, r#type)).unwrap(), 28);
}

#[test]
fn a_block_serves_as_a_member_and_loses_its_options() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", binding = 1)]
    struct Inner {
        wide: [f64; 4],
        x: f32,
    }
    const SLOT: u32 = 6;
    #[derive(UniformBlock)]
    #[ubo(binding = SLOT)]
    struct Outer<'a> {
        inner: Inner,
        y: f32,
        #[ubo(skip)]
        _label: &'a str,
    }
    let bytes = Outer { inner: Inner { wide: [0.0; 4], x: 1.0 }, y: 2.0, _label: "" }.to_std140();
    assert_eq!(bytes[..], block(80, &[(32, &[1.0]), (64, &[2.0])]));
    assert_eq!(Layout::<Outer>::std140().binding(), Some(6));
}

#[test]
fn conversions_go_both_ways_and_can_refuse() {
    #[derive(Debug, PartialEq, UniformBlock)]
    struct B {
        #[ubo(via = u32)]
        letter: char,
        #[ubo(via = [f32; 2], array)]
        pair: (f32, f32),
        lengths: [Meters; 2],
        #[ubo(skip)]
        note: String,
    }
    const LETTER: Field<B, char> = field!(B, letter);
    let (layout, value) = (
        Layout::std140(),
        B { letter: '\0', pair: (1.0, 2.0), lengths: [Meters(3.0); 2], note: "x".into() },
    );
    let mut bytes = value.to_std140();
    assert_eq!(bytes[..], block(80, &[(16, &[1.0]), (32, &[2.0]), (48, &[3.0]), (64, &[3.0])]));
    layout.write_field(LETTER, &'z', &mut bytes).unwrap();
    assert_eq!(B::read_std140(&bytes).unwrap(), B { letter: 'z', note: String::new(), ..value });

    layout.write_field(field!(B, lengths[1]), &Meters(-1.0), &mut bytes).unwrap();
    assert_error(B::read_std140(&bytes), ErrorKind::InvalidValue, &["`lengths`", "Meters"]);
    assert_error(layout.read(&[0xFF; 80]), ErrorKind::InvalidValue, &["`letter`", "char"]);
}

#[test]
fn a_failed_read_drops_what_it_made() {
    thread_local!(static LIVE: Rc<()> = Rc::new(()));
    struct Counted(#[expect(dead_code)] Rc<()>);
    impl AsGlsl for Counted {
        type Repr = bool;
        fn to_glsl(&self) -> bool {
            true
        }
        fn from_glsl(valid: bool) -> Option<Counted> {
            valid.then(|| Counted(LIVE.with(Rc::clone)))
        }
    }
    #[derive(UniformBlock)]
    struct B {
        first: Counted,
        rest: [Counted; 3],
    }
    assert!(B::read_std140(&block(64, &[(0, &[1.0]), (16, &[1.0]), (32, &[1.0])])).is_err());
    assert_eq!(LIVE.with(Rc::strong_count), 1);
}

#[test]
fn errors_and_layouts_cross_threads_whatever_the_block_holds() {
    #[derive(UniformBlock)]
    struct B {
        x: f32,
        #[ubo(skip)]
        _local: Rc<()>,
    }
    let (layout, path) = (Layout::<B>::std140(), field!(B, x));
    let error: Box<dyn std::error::Error + Send + Sync> =
        std::thread::spawn(move || layout.write_field(path, &1.0, &mut []).unwrap_err())
            .join()
            .unwrap()
            .into();
    assert!(error.to_string().contains("16 bytes"));
}

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types)]
mod hostile {
    pub use ::ubo_core as renamed;

    struct Option;
    struct Result;
    struct Default;
    struct Ok;
    struct usize;
    struct u8;
    mod core {}
    mod ubo_core {}

    #[derive(renamed::UniformBlock)]
    #[ubo(crate = "self::renamed", instance = "b")]
    pub struct B {
        pub index: f32,
        #[ubo(array)]
        pub member: [f32; 2],
        #[ubo(skip)]
        pub finish: f32,
    }

    pub const PATH: renamed::Field<B, f32> = renamed::field!(B, member[1]);
}

#[test]
fn the_users_names_collide_with_none_of_ours() {
    assert_eq!(Layout::std140().offset_of(hostile::PATH).unwrap(), 32);
}
