//! The table in a run-time mismatch. The offsets here are worked out from GLSL's and WGSL's rules.

use ubo_core::{
    DynamicBlock, Error, GlslStruct, MatchesShader, ShaderBlocks, StorageBlock, UniformBlock,
};

/// The lines between the error's first line and its list of differences.
#[track_caller]
fn assert_table<T>(outcome: Result<T, Error>, expected: &[&str]) {
    let error = outcome.err().expect("the two differ").to_string();
    let lines = error.lines().skip(1).take_while(|line| !line.starts_with("  - "));
    let table: Vec<&str> = lines.map(|line| &line[4..]).collect();
    assert_eq!(table, expected, "\n{error}");
}

fn glsl(text: &str) -> ShaderBlocks {
    ShaderBlocks::from_glsl(text).unwrap()
}

#[test]
fn own_memory_is_lined_up_by_offset() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct Sky {
        sun: [f32; 3],
        tint: [f32; 3],
        steps: u32,
    }
    let blocks = ShaderBlocks::from_wgsl("struct Sky { sun: vec3f, tint: vec3f, steps: u32 }");
    assert_table(
        blocks.unwrap().check::<Sky>(),
        &[
            "  offset  Rust             shader",
            "       0  sun: [f32; 3]    sun: vec3<f32>",
            ">     12  tint: [f32; 3]",
            "      16                   tint: vec3<f32>",
            "      24  steps: u32",
            "      28                   steps: u32",
            "    size  28               32",
        ],
    );
}

#[test]
fn a_wrong_size_is_marked_in_the_last_line() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct Screen {
        size: [f32; 2],
    }
    assert_table(
        glsl("layout(std140) uniform Screen { vec2 size; };").check::<Screen>(),
        &[
            "  offset  Rust             shader",
            "       0  size: [f32; 2]   size: vec2",
            ">   size  8                16",
        ],
    );
}

#[test]
fn the_mark_is_where_the_two_first_part() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct Lamp {
        color: [f32; 4],
    }
    #[repr(C)]
    #[derive(MatchesShader)]
    struct Room {
        lamps: [Lamp; 4],
        count: u32,
        _pad: u32,
        first: u32,
        _end: u32,
    }
    let marked = |members: &str| {
        let text =
            format!("struct Lamp {{ vec4 color; }}; layout(std140) uniform Room {{ {members} }};");
        let error = glsl(&text).check::<Room>().unwrap_err().to_string();
        let line = error.lines().find(|line| line.starts_with("    >")).unwrap();
        line.split_whitespace().skip(1).take(2).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(marked("Lamp lamps[8]; uint count; uint pad; uint first;"), "0 lamps:");
    assert_eq!(marked("Lamp lamps[2]; uint count; uint pad; uint first;"), "0 lamps:");
    assert_eq!(marked("Lamp lamps[4]; uint count; uint first;"), "68 _pad:");
}

#[derive(GlslStruct)]
struct Light {
    power: f32,
    color: [f32; 3],
}

#[test]
fn a_packed_struct_shows_its_constant_offsets() {
    #[derive(StorageBlock)]
    struct Lights {
        count: u32,
        all: Vec<Light>,
    }
    let text = "struct Light { vec3 color; float power; };
        layout(std430) buffer Lights { uint count; Light all[]; };";
    assert_table(
        glsl(text).check::<Lights>(),
        &[
            "  offset  Rust                      shader",
            "       0  count: uint               count: uint",
            ">     16  all: Light[], stride 32   all: Light[], stride 16",
            "      16  all[0].power: float       all[0].color: vec3",
            "      28                            all[0].power: float",
            "      32  all[0].color: vec3",
        ],
    );
}

#[test]
fn a_struct_that_follows_the_shaders_offsets_is_lined_up_by_name() {
    #[derive(UniformBlock)]
    struct Fog {
        extra: u32,
        density: f32,
        #[ubo(rename = "uColor")]
        color: [f32; 3],
    }
    let text = "layout(std140) uniform Fog { vec3 uColor; int density; mat3 turn; };";
    assert_table(
        glsl(text).layout::<Fog>(),
        &[
            "  offset  Rust             shader",
            "       0  color: vec3      uColor: vec3",
            ">     12  density: float   density: int",
            "      16                   turn: mat3, columns 16 apart",
            "       -  extra: uint",
        ],
    );
}

#[test]
fn offsets_that_only_a_driver_knows_are_not_shown() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared")]
    struct Fog {
        density: f32,
    }
    assert_table(
        glsl("uniform Fog { float density; vec3 color; };").check::<Fog>(),
        &[
            "  offset  Rust             shader",
            "       -  density: float   density: float",
            ">      -                   color: vec3",
        ],
    );
}

#[test]
fn a_value_is_lined_up_with_the_struct_that_it_sets() {
    let text = "struct Light { float power; vec4 color; };
        layout(std140) uniform Scene { mat4 view; Light sun; };";
    let mut scene = DynamicBlock::new(&glsl(text).get("Scene").unwrap()).unwrap();
    assert_table(
        scene.set("sun", &Light { power: 1.0, color: [0.0; 3] }),
        &[
            "  offset  Rust           shader",
            "       0  power: float   power: float",
            ">     16  color: vec3    color: vec4",
        ],
    );
}

#[test]
fn a_long_table_keeps_the_lines_around_the_difference() {
    macro_rules! wide {
        ($($field:ident)+) => {
            #[repr(C)]
            #[derive(MatchesShader)]
            struct Wide { $($field: f32),+ }
            const MEMBERS: &str = concat!($("float ", stringify!($field), "; "),+);
        };
    }
    wide!(a b c d e f g h i j k l m n o p q r s t);
    let members = MEMBERS.replace("float j", "int j");
    let error = glsl(&format!("layout(std140) uniform Wide {{ {members} }};")).check::<Wide>();
    let error = error.unwrap_err().to_string();
    let lines: Vec<&str> = error.lines().skip(2).map(str::trim).collect();
    assert_eq!(lines[..2], ["...  (5 more)", "20  f: f32     f: float"], "{error}");
    assert_eq!(lines[5], ">     36  j: f32     j: int", "{error}");
    assert_eq!(lines[13], "...  (3 more)", "{error}");
}
