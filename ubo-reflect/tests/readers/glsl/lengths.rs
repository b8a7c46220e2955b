//! Array lengths that are constant expressions, with integers of every width and with
//! specialization constants. tests/drivers checks more of them against glslang.

use ubo_reflect::{Constant, ReadOptions};

use super::reading::{assert_refused, describe, read, shader_with, type_after};

#[test]
fn lengths_use_any_constant() {
    let cases = [
        ("const float T[] = float[](0.5, sin(1.0), 1e-3);", "T.length()", 3),
        ("const vec2 T[] = { vec2(0), { 1, 2 }, };", "T.length() + int(T[1].y)", 4),
        ("uniform mat3x2 m[5];", "m.length() * m[0].length() * m[0][0].length()", 30),
        ("uniform A { float w[7]; } a;", "a.w.length()", 7),
        ("highp const ivec2 S = ivec2(2, 3) * 2;", "S.x * S[1] + S.yx.g", 28),
        ("struct P { int a; uint b; }; const P p = P(1, 6);", "p.b", 6),
        (
            "layout(local_size_x = 8, local_size_y = 2) in;",
            "gl_WorkGroupSize.x * gl_WorkGroupSize.y",
            16,
        ),
        ("const float F = 5;", "int(ceil(F / 2))", 3),
        ("const int N = 4; int f(const int N); int g(in float a, const int N);", "N", 4),
        ("layout(constant_id = 0) const int N = 9;", "N", 9),
    ];
    for (before, length, expected) in cases {
        assert_eq!(
            type_after(before, &format!("int x[{length}]")),
            format!("int[{expected}]"),
            "{before}"
        );
    }
    assert_refused(read("uniform int n; uniform B { int x[n]; };"), &["`n`"]);
    assert_refused(read("uniform B { int x[2.0]; };"), &["`2.0` is no integer"]);
}

/// Each length is the one that glslang gives.
#[test]
fn integers_keep_their_width() {
    let cases = [
        ("int(uint8_t(200) + uint8_t(100))", 44),
        ("int(uint8_t(200) + 100)", 300),
        ("int(int8_t(100) * int8_t(3))", 44),
        ("int(~uint8_t(200))", 55),
        ("int(uint16_t(3) - uint16_t(4))", 65535),
        ("int(65535us + 3us)", 2),
        ("int(uint16_t(1) << 15 >> 14)", 2),
        ("int((uint64_t(1) << 40) >> 38)", 4),
        ("int(uint64_t(65536) * uint64_t(65536) / 1073741824u)", 4),
        ("int(9007199254740993l - 9007199254740992l)", 1),
        ("int(max(9007199254740993ul, 9007199254740992ul) % 10ul)", 3),
        ("int(int64_t(-1) < 1u) + 1", 2),
    ];
    for (length, expected) in cases {
        let block = read(&format!("uniform B {{ float a[{length}]; }};"));
        assert_eq!(block, Ok(format!("float[{expected}] a@1")), "{length}");
    }
}

#[test]
fn a_specialized_constant_keeps_its_type() {
    let cases = [
        ("bool C = false", 2, "C ? 3 : 1", 3),
        ("bool C = false", 2, "int(C) + 1", 2),
        ("uint8_t C = uint8_t(1)", 200, "int(C + uint8_t(100))", 44),
        ("int16_t C = 1s", 0xFFFF, "int(C) + 3", 2),
        ("uint64_t C = 1ul", 1 << 31, "int(C * C >> 60)", 4),
    ];
    for (constant, bits, length, expected) in cases {
        let source =
            format!("layout(constant_id = 7) const {constant}; buffer B {{ int x[{length}]; }};");
        let specialized = vec![(Constant { id: Some(7), name: None }, bits)];
        let shader =
            shader_with(&[("a", &source)], &ReadOptions { specialized, ..ReadOptions::default() });
        assert_eq!(describe(shader, "B"), Ok(format!("int[{expected}] x@1")), "{source}");
    }
}
