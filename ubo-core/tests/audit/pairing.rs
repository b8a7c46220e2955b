//! Which struct stands for which block, where no struct names a file.

use ubo_core::{Audit, GlslStruct, MatchesShader, ShaderBlocks, StorageBlock, UniformBlock};

use crate::project::Project;

mod each_language {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Fog {
        color: [f32; 3],
        density: f32,
    }

    const GLSL: &str = "layout(std140) uniform Fog { vec3 color; float density; };";
    const WGSL: &str = "struct Fog { color: vec3f, density: f32 }\nvar<uniform> fog: Fog;";

    #[test]
    fn every_copy_is_compared() {
        let project = Project::new(module_path!());
        project.write("a.frag", GLSL).write("deep/b.wgsl", WGSL).write("c.VS", GLSL);
        let audit = || project.audit().blocks("made up", ShaderBlocks::from_wgsl(WGSL).unwrap());
        project.passes(audit(), 4, 0);

        for (path, right) in [("a.frag", GLSL), ("deep/b.wgsl", WGSL), ("c.VS", GLSL)] {
            project.write(path, right.replace("vec3", "vec4"));
            project.fails(audit(), "1 mismatch", &["pairing.rs:", "`Fog` does not match", path]);
            project.write(path, right);
        }
        let stale = ShaderBlocks::from_wgsl(&WGSL.replace("f32", "u32")).unwrap();
        project.fails(project.audit().blocks("sky", stale), "1 mismatch", &["`Fog` at sky:2"]);
    }
}

mod a_module {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(set = 3, binding = 1)]
    struct Bound {
        first: [f32; 4],
        second: u32,
    }

    #[test]
    fn a_block_with_no_name_goes_by_its_binding() {
        let project = Project::new(module_path!());
        let module = |binding: u32, second: u32| crate::pairing::nameless_module(binding, second);
        project.write("a.spv", module(1, 16));
        project.passes(project.audit(), 1, 0);
        project.write("a.spv", module(1, 20));
        project.fails(project.audit(), "1 mismatch", &["a.spv"]);
        project.write("a.spv", module(2, 16));
        let parts = ["`Bound` has no block", "`at(3, 2)` at a.spv"];
        project.fails(project.audit(), "1 struct with no block and 1 block with no struct", &parts);
    }
}

/// A module with no names, whose uniform at set 3 has a `vec4`, and a `uint` at offset `second`.
fn nameless_module(binding: u32, second: u32) -> Vec<u8> {
    let [float, vec4, uint, block, pointer, variable] = [1, 2, 3, 4, 5, 6];
    let instructions: [(u32, &[u32]); 13] = [
        (14, &[0, 1]),                  // OpMemoryModel Logical GLSL450
        (17, &[5]),                     // OpCapability Linkage, since it has no entry point
        (71, &[block, 2]),              // OpDecorate Block
        (72, &[block, 0, 35, 0]),       // OpMemberDecorate Offset
        (72, &[block, 1, 35, second]),  // OpMemberDecorate Offset
        (71, &[variable, 34, 3]),       // OpDecorate DescriptorSet
        (71, &[variable, 33, binding]), // OpDecorate Binding
        (22, &[float, 32]),             // OpTypeFloat
        (23, &[vec4, float, 4]),        // OpTypeVector
        (21, &[uint, 32, 0]),           // OpTypeInt
        (30, &[block, vec4, uint]),     // OpTypeStruct
        (32, &[pointer, 2, block]),     // OpTypePointer Uniform
        (59, &[pointer, variable, 2]),  // OpVariable Uniform
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 7, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

mod the_derives_that_pack {
    use super::*;

    #[derive(GlslStruct)]
    struct Light {
        position: [f32; 3],
        radius: f32,
    }

    #[derive(UniformBlock)]
    #[ubo(name = "Scene", rename_all = "camelCase")]
    struct SceneData<'a> {
        #[ubo(len_of = lights)]
        light_count: i32,
        #[ubo(max = 4)]
        lights: &'a [Light],
    }

    #[derive(StorageBlock)]
    #[ubo(layout = "shared")]
    struct Weights {
        scale: f32,
        values: Vec<f32>,
    }

    const TEXT: &str = "struct Light { vec3 position; float radius; };
        layout(std140) uniform Scene { int lightCount; Light lights[4]; };
        buffer Weights { float scale; float values[]; };
        layout(std430) buffer Extra { Light all[]; };";

    #[test]
    fn each_takes_part() {
        let project = Project::new(module_path!());
        project.passes(project.write("a.comp", TEXT).audit(), 3, 0);
        let changes = [
            ("lights[4]", "lights[5]", "for `SceneData`, `Scene` does not match"),
            ("std140", "shared", "the driver picks its offsets"),
            ("float scale", "int scale", "`Weights` does not match"),
            ("vec3 position; float radius;", "float radius; vec3 position;", "the shader's order"),
            (
                "buffer Weights { float scale; float values[]",
                "uniform Weights { float scale",
                "is a uniform block",
            ),
        ];
        for (from, to, part) in changes {
            project.fails(
                project.write("a.comp", TEXT.replace(from, to)).audit(),
                "1 mismatch",
                &[part],
            );
        }
    }
}

mod layout_never_pairs {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct BlurParams {
        radius: f32,
        steps: u32,
    }

    #[test]
    fn a_struct_that_fits_is_only_suggested() {
        let project = Project::new(module_path!());
        let text = |name: &str| {
            format!("struct {name} {{ radius: f32, steps: u32 }}\nvar<uniform> u: {name};")
        };
        project.write("a.wgsl", text("Other")).write("b.wgsl", text("Blur"));
        project.write("c.wgsl", text("BlurParam").replace("u32", "vec2f"));
        let parts = [
            "`BlurParams` has no block",
            "`Blur` at b.wgsl:2, which has no struct",
            r#"#[ubo(name = "Blur", shader = "b.wgsl")]"#,
            r#"#[ubo(name = "Other", shader = "a.wgsl")]"#,
            "c.wgsl:2: the uniform block `BlurParam` has no struct",
        ];
        project.fails(project.audit(), "1 struct with no block and 1 block with no struct", &parts);
    }
}

mod one_name_twice {
    use super::*;

    mod blur {
        #[derive(ubo_core::MatchesShader)]
        pub struct Params {
            radius: f32,
        }
    }

    mod glow {
        #[repr(C)]
        #[derive(ubo_core::MatchesShader)]
        pub struct Params {
            strength: f32,
            steps: u32,
        }
    }

    #[test]
    fn is_an_error_even_if_each_fits_one_block() {
        let project = Project::new(module_path!());
        project.write("blur.wgsl", "struct Params { radius: f32 }\nvar<uniform> u: Params;");
        project.write(
            "glow.wgsl",
            "struct Params { strength: f32, steps: u32 }\nvar<uniform> u: Params;",
        );
        let parts = [
            "2 structs go by the name `Params`",
            r#"#[ubo(shader = "blur.wgsl")]"#,
            r#"#[ubo(shader = "glow.wgsl")]"#,
        ];
        project.fails(project.audit(), "1 name that structs share", &parts);
        project.fails(project.audit().skip("Params"), "1 name that structs share", &[]);
    }
}

mod fields {
    use super::*;

    mod sun {
        #[repr(C)]
        #[derive(ubo_core::MatchesShader)]
        pub struct Light {
            direction: [f32; 3],
        }
    }

    mod lamp {
        #[repr(C)]
        #[derive(ubo_core::MatchesShader)]
        pub struct Light {
            position: [f32; 3],
            radius: f32,
        }
    }

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Sky {
        sun: sun::Light,
        _pad: u32,
    }

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Room {
        lamps: [lamp::Light; 2],
    }

    #[test]
    fn are_checked_as_part_of_their_struct() {
        let project = Project::new(module_path!());
        let room = "struct Light { position: vec3f, radius: f32 }
            struct Room { lamps: array<Light, 2> }  var<uniform> room: Room;";
        project.write(
            "sky.wgsl",
            "struct Light { direction: vec3f } struct Sky { sun: Light } var<uniform> sky: Sky;",
        );
        project.passes(project.write("room.wgsl", room).audit(), 2, 0);
        project.write("room.wgsl", room.replace("radius: f32", "radius: u32"));
        project.fails(project.audit(), "1 mismatch", &["`Room` does not match", "lamps[0].radius"]);
    }
}

mod other_names {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(alias = "sun")]
    struct Light {
        color: [f32; 4],
        kind: [u32; 4],
    }

    #[test]
    fn an_alias_a_wrapper_and_a_declaration_are_all_found() {
        let project = Project::new(module_path!());
        let files = [
            (
                "wrapper.frag",
                "struct Light { vec4 color; uvec4 kind; }; \
                 layout(std140) uniform Key { Light key; };",
            ),
            ("instance.frag", "layout(std140) uniform Sun { vec4 color; uvec4 kind; } sun;"),
            ("unused.wgsl", "struct Light { color: vec4f, kind: vec4u }"),
        ];
        files.iter().for_each(|(path, text)| _ = project.write(path, text));
        project.passes(project.audit(), 2, 0);
        for (path, text) in files {
            project.write(path, text.replace("uvec4", "vec4").replace("vec4u", "vec4f"));
            project.fails(project.audit(), "1 mismatch", &[path]);
            project.write(path, text);
        }
    }
}

mod padding_in_use {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Tint {
        color: [f32; 3],
        _pad: f32,
    }

    #[test]
    fn one_shader_that_reads_it_is_enough() {
        let project = Project::new(module_path!());
        project.write("tint.glsl", "layout(std140) uniform Tint { vec3 color; float pad0; };");
        project.write("a.frag", "#include \"tint.glsl\"\nvoid main() {}");
        project.passes(project.audit(), 1, 0);
        project.write("b.frag", "#include \"tint.glsl\"\nvoid main() { gl_FragDepth = pad0; }");
        project.fails(project.audit(), "1 mismatch", &["`float pad0` at tint.glsl:1"]);
    }
}

mod given_types {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Bone {
        rotation: [f32; 4],
        parent: [u32; 4],
    }

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Skin<const N: usize> {
        count: [u32; 4],
        bones: [Bone; N],
    }

    #[test]
    fn stand_for_the_blocks_that_have_no_struct() {
        let project = Project::new(module_path!());
        let text = "struct Joint { vec4 rotation; uvec4 parent; };
            layout(std140) uniform Skin { uvec4 count; Joint bones[8]; };
            layout(std140) uniform Taps { float weights[4]; };";
        let audit = || project.write("a.vert", text).audit().with::<[[f32; 4]; 4]>("Taps");
        project.passes(audit().with::<Skin<8>>("Skin"), 2, 0);
        project.fails(
            audit().with::<Skin<9>>("Skin"),
            "1 mismatch",
            &["pairing.rs:", "length of 9"],
        );
        let twice = audit().with::<Skin<8>>("Skin").with::<[f32; 4]>("Tapps");
        project.fails(twice, "1 call that does nothing", &[r#"Did you mean "Taps"?"#]);
    }
}

mod no_struct {
    use super::*;

    #[test]
    fn is_an_error_that_explains_cfg_test() {
        let project = Project::new(module_path!());
        project.write("a.wgsl", "var<storage> weights: array<f32>;");
        project.fails(project.audit(), "no derive at all", &["cfg_attr(test", "unit tests"]);
        project.fails(Audit::new(), "no derive at all", &[]);
    }
}

mod a_run_time_array_with_no_variable {
    use super::*;

    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Trail {
        count: u32,
        points: Vec<[f32; 3]>,
    }

    #[test]
    fn is_checked_as_a_block() {
        let text = "struct Trail { count: u32, points: array<vec3f> }";
        let project = Project::new(module_path!());
        project.report(project.write("a.wgsl", text).audit());
        let wrong = project.write("a.wgsl", text.replace("vec3f", "vec2f")).audit();
        project.fails(wrong, "1 mismatch", &["`points`"]);
    }
}

mod blocks_that_the_driver_lays_out {
    use super::*;

    const TEXT: &str = "uniform Extra { float a; vec3 b; };
        layout(packed) buffer Weights { float scale; float values[]; };
        struct Dot { vec2 at; };
        buffer Dots { Dot dots[]; };";

    mod with_no_structs {
        use super::*;

        #[derive(MatchesShader)]
        #[repr(C)]
        struct Other {
            id: u32,
        }

        #[test]
        fn are_offered_the_derives_that_pack() {
            let project = Project::new(module_path!());
            project.write("a.comp", TEXT).write("b.wgsl", "struct Other { id: u32 }");
            let advice = [
                "derive `UniformBlock`, and add:",
                r#"#[ubo(name = "Extra", layout = "shared", shader = "a.comp")]"#,
                "derive `StorageBlock`, and add:",
                r#"#[ubo(name = "Weights", layout = "packed", shader = "a.comp")]"#,
                "derive `GlslStruct`, and add:",
                r#"#[ubo(name = "Dot", shader = "a.comp")]"#,
            ];
            project.fails(project.audit(), "3 blocks with no struct", &advice);
        }
    }

    mod with_those_derives {
        use super::*;

        #[derive(UniformBlock)]
        #[ubo(name = "Extra", layout = "shared")]
        struct ExtraData {
            a: f32,
            b: [f32; 3],
        }

        #[derive(GlslStruct)]
        struct Dot {
            at: [f32; 2],
        }

        #[derive(StorageBlock)]
        #[ubo(name = "Weights", layout = "packed")]
        struct WeightData {
            scale: f32,
            values: Vec<f32>,
        }

        #[test]
        fn pass() {
            let project = Project::new(module_path!());
            project.passes(project.write("a.comp", TEXT).audit(), 3, 0);
        }
    }
}
