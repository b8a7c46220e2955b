//! A struct and its block may group their scalars differently.

use glam::{Vec2, Vec3, Vec4};
use ubo_core::MatchesShader;

use crate::scratch;
use crate::table::{self, Case, cases};

const CASES: &[Case] = &cases! {
    // The two sides may nest differently.
    "nested.wgsl", "struct Plane { normal: vec3f, distance: f32 }
                    struct Flat { a: u32, first: u32, second: u32, b: u32 }
                    struct Deep { plane: Plane, size: vec2f, x: f32, y: f32 }
                    struct Wrap { normal: Plane }" =>
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Flat { a: u32, both: P, b: u32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { first: u32, second: u32 }
        }
        wrong("`both.first`") {
            #[repr(C)] #[derive(MatchesShader)] struct Flat { a: u32, both: P, b: u32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { second: u32, first: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Deep { normal: Vec3, distance: f32, size: Vec2, x: f32, y: f32 }
        }
        cured("is at 12") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Deep { distance: f32, normal: Vec3, size: Vec2, x: f32, y: f32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Deep { floor: Vec4, extent: V, x: f32, y: f32 }
            #[repr(C)] #[derive(MatchesShader)] struct V { width: f32, height: f32 }
        }
        cured("`floor.distance`") {
            #[repr(C)] #[derive(MatchesShader)] struct Deep { floor: P, size: Vec2, x: f32, y: f32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { distance: f32, normal: Vec3 }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct Wrap { normal: Vec3, distance: f32 } }
        cured("`P` ends at offset 12") {
            #[repr(C)] #[derive(MatchesShader)] struct Deep { plane: P, size: Vec2, x: f32, y: f32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { normal: Vec3 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Plane { all: W }
            #[repr(transparent)] #[derive(MatchesShader)]
            struct W(std::marker::PhantomData<u8>, Vec4);
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Plane { all: G<f32, 4> }
            #[repr(C)] #[derive(MatchesShader)] struct G<T, const N: usize> { items: [T; N] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Plane { #[ubo(like = [f32; 3])] normal: Rgb, distance: f32 }
            #[allow(dead_code)] struct Rgb(f32, f32, f32);
        }
        cured("holds `u32`") {
            #[repr(C)] #[derive(MatchesShader)] struct Plane { normal: Vec3, distance: u32 }
        }
        wrong("holds `i32`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Plane { #[ubo(like = [i32; 3])] normal: Vec3, distance: f32 }
        };

    // A struct that repeats is compared once, but only if the shader's repeats too.
    "twice.wgsl", "struct F { x: f32 } struct U { x: u32 } struct G { x: f32, y: f32 } \
                   struct H { y: f32, x: f32 }
                   struct Same { a: F, b: F } struct Other { a: F, b: U } struct Turned { a: \
                   G, b: H }
                   struct Apart { a: G, pad: vec2f, b: G, c: vec2f }
                   struct All { same: Same, other: Other, turned: Turned, apart: Apart }
                   @group(0) @binding(0) var<storage> all: All;" =>
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Same { a: F, b: F }
            #[repr(C)] #[derive(MatchesShader)] struct F { x: f32 }
        }
        wrong("`b.x`") {
            #[repr(C)] #[derive(MatchesShader)] struct Other { a: F, b: F }
            #[repr(C)] #[derive(MatchesShader)] struct F { x: f32 }
        }
        wrong("swapped") {
            #[repr(C)] #[derive(MatchesShader)] struct Turned { a: G, b: G }
            #[repr(C)] #[derive(MatchesShader)] struct G { x: f32, y: f32 }
        }
        wrong("`b` takes offsets 16 to 32") {
            #[repr(C)] #[derive(MatchesShader)] struct Apart { a: G, b: G }
            #[repr(C)] #[derive(MatchesShader)] struct G { x: f32, y: f32, _end: Vec2 }
        };
};

#[test]
fn right_structs_pass_and_each_cure_works_when_it_is_pasted() {
    table::run("nesting", CASES);
}

#[test]
fn structs_may_nest_as_deeply_as_a_shader_s() {
    const DEEPEST: usize = 30;
    let shader =
        (0..DEEPEST).map(|at| format!("struct S{} {{ S{at} inner; float x{at}; }};", at + 1));
    let shader = format!(
        "struct S0 {{ float last; }}; {} layout(std430) buffer B {{ S{DEEPEST} all; uint n; }};",
        shader.collect::<String>()
    );
    let errors = |field: &str, last: &str| {
        let derive = "#[repr(C)] #[derive(ubo_core::MatchesShader)]";
        let structs = (0..DEEPEST)
            .map(|at| format!("{derive} struct S{} {{ {field}: S{at}, x{at}: f32 }}", at + 1));
        let source = format!(
            "#![allow(dead_code)] {derive} struct S0 {{ {last} }} {}
            {derive} #[ubo(shader = \"a.comp\")] struct B {{ every: S{DEEPEST}, n: u32 }}",
            structs.collect::<String>()
        );
        scratch::check("deepest", &source, &[("a.comp", &shader)])
    };
    for field in ["inner", "other"] {
        assert_eq!(errors(field, "end: f32"), [""; 0]);
        let wrong = errors(field, "last: u32");
        assert!(wrong.len() == 1 && wrong[0].contains("declare `last` as `f32`"), "{wrong:#?}");
    }
}
