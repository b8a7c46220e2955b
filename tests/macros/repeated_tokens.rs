//! A macro in a field's type or in an option may expand to something else each time. A struct must
//! still be written as it is described, and checked as it is.

use tricks::turns;
use ubo_core::{Block, GlslStruct, Layout, MatchesShader, Schema, UniformBlock, field};

use crate::scratch;

/// `value` is refused, or fills just the bytes that it asks for.
fn assert_stays_inside<T: Block>(value: T) {
    const UNTOUCHED: u8 = 0xAA;
    let mut memory = vec![UNTOUCHED; 20_000];
    let size = Layout::<T>::fixed().size();
    let written = if value.write_fixed(&mut memory[..size]).is_ok() { size } else { 0 };
    let changed = memory.iter().filter(|&&byte| byte != UNTOUCHED).count();
    assert_eq!(changed, written, "{}", std::any::type_name::<T>());
}

#[derive(Clone)]
struct Source;

impl<const N: usize> From<Source> for [[f32; 4]; N] {
    fn from(_: Source) -> Self {
        [[1.0; 4]; N]
    }
}

/// The derive may expand the macro in any order, so each turn in its turn gives the odd value.
macro_rules! each_order {
    ($($key:ident: $($length:literal)|+;)+) => {$({
        #[derive(UniformBlock)]
        #[ubo(layout = "std140")]
        struct Max {
            #[ubo(max = turns!(max $key $(| $length)+))]
            list: Vec<[f32; 4]>,
        }
        assert_stays_inside(Max { list: vec![[1.0; 4]; 1000] });
        assert_stays_inside(Max { list: vec![[1.0; 4]] });

        #[derive(UniformBlock)]
        #[ubo(layout = "std140", write_only)]
        struct Via {
            #[ubo(via = [[f32; 4]; turns!(via $key $(| $length)+)])]
            source: Source,
        }
        assert_stays_inside(Via { source: Source });
    })+};
}

#[test]
fn an_option_that_changes_writes_nothing_outside_the_block() {
    each_order! {
        first: 1 | 1001;
        second: 1001 | 1 | 1001;
        third: 1001 | 1001 | 1 | 1001;
        large_second: 1 | 1001 | 1;
    }
}

#[test]
fn a_macro_that_always_gives_the_same_works_as_before() {
    macro_rules! same {
        ($($tokens:tt)+) => { $($tokens)+ };
    }
    #[derive(GlslStruct)]
    struct Pair<T> {
        values: [T; same!(2)],
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "std140")]
    struct Lists<'a, const N: usize> {
        pair: same!(Pair<f32>),
        #[ubo(max = N)]
        borrowed: &'a [same!(u32)],
        #[ubo(max = same!(3))]
        owned: Vec<f32>,
    }
    let layout = Layout::<Lists<4>>::fixed();
    assert_eq!(layout.offset_of(field!(Lists<4>, owned[2])).unwrap(), 32 + 64 + 32);

    #[derive(MatchesShader)]
    #[repr(C)]
    struct Own<T> {
        color: [same!(f32); same!(4)],
        rest: same!([T; 4]),
    }
    let schema = Schema::std140("Own").typed("color", "vec4").typed("rest", "uvec4");
    let schema = schema.finish().unwrap();
    assert!(schema.check::<Own<u32>>().is_ok() && schema.check::<Own<f32>>().is_err());
}

#[test]
fn a_type_or_a_binding_that_changes_passes_only_as_what_the_struct_has() {
    const SHADER: &str = "layout(std140, binding = 2) uniform B { vec4 a; };";
    // Each line must fail. rustc expands a field's own type first.
    let wrong = [
        "#[derive(UniformBlock)] struct B { a: turns!(packed | f32 | [f32; 99]) }",
        "#[derive(MatchesShader)] #[ubo(shader = \"a.frag\")] \
         struct B { a: turns!(own | [u32; 4] | [f32; 4]) }",
        "#[derive(MatchesShader)] #[ubo(shader = \"a.frag\")] \
         struct B { a: [turns!(element | u32 | f32); 4] }",
        "#[derive(UniformBlock)] #[ubo(shader = \"a.frag\", binding = turns!(point | 3 | 2))] \
         struct B { a: [f32; 4] }",
        "#[derive(MatchesShader)] #[ubo(shader = \"a.frag\", binding = turns!(at | 3 | 2))] \
         struct B { a: [f32; 4] }",
    ];
    let right =
        ["#[derive(MatchesShader)] #[ubo(shader = \"a.frag\", binding = turns!(fixed | 2))] \
         struct B { a: [turns!(constant | f32); 4] }"];
    let line = |item| {
        format!("const _: () = {{ use {{tricks::*, ubo_core::*}}; #[allow(unused)] {item} }};\n")
    };
    let source: String = wrong.iter().chain(&right).map(line).collect();
    let messages = scratch::check("changing", &source, &[("a.frag", SHADER)]);
    let is_refused = |line| {
        let start = format!("lib.rs:{line}:");
        messages.iter().any(|message| message.starts_with(&start) && message.contains("error"))
    };
    let verdicts = [1, 2, 3, 4, 5, 6].map(is_refused);
    assert_eq!(verdicts, [true, true, true, true, true, false], "{messages:#?}");
}
