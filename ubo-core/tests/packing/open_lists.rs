//! Lists with `max = _`, which take their length from the shader.

#![forbid(unsafe_code)]

use ubo_core::{BlockBatch, ErrorKind, Glsl, GlslStruct, GlslVersion, Layout, UniformBlock, field};

use crate::common::{assert_error, block};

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
    let source = "struct Group { float weights[2]; }; layout(std140) uniform Open { uint count; \
                  vec4 lights[5]; Group groups[1]; };";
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
