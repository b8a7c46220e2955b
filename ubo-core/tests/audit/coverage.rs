//! When a block has all the structs that it needs.

use ubo_core::{MatchesShader, WgpuBackends};

use crate::project::Project;

mod header_and_elements {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Swarm {
        count: u32,
        _pad: [u32; 3],
    }

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Fly {
        position: [f32; 3],
        age: f32,
    }

    #[test]
    fn each_covers_its_own_part() {
        let project = Project::new(module_path!());
        let text = "struct Fly { vec3 position; float age; };\nstruct Moth { vec4 wings; };
            layout(std430) buffer Swarm { uint count; Fly flies[]; };";
        project.passes(project.write("a.comp", text).audit(), 1, 0);

        project.write("b.comp", text.replace("Fly flies", "Moth moths"));
        let parts = [
            "b.comp:2: the struct `Moth` has no struct",
            "`Swarm` at b.comp:3",
            r#".skip("Moth")"#,
        ];
        project.fails(project.audit(), "1 block with no struct", &parts);
        project.passes(project.audit().skip("Moth"), 1, 1);

        project.write("b.comp", text.replace("buffer Swarm", "buffer Cloud"));
        project.fails(
            project.audit(),
            "1 block with no struct",
            &["`Cloud` has no struct", r#"#[ubo(alias = "Cloud")]"#],
        );

        project.passes(
            project.write("b.comp", text.replace("Fly flies", "vec4 spots")).audit(),
            2,
            0,
        );
        project.write("b.comp", text.replace("Fly flies", "vec3 spots"));
        project.fails(
            project.audit(),
            "1 block with no struct",
            &["member `vec3[] spots`", "end `Swarm`"],
        );
    }
}

mod ranges {
    use super::*;

    #[derive(MatchesShader)]
    #[ubo(push_constant, offset = 0, name = "Push")]
    struct VertexPush {
        model: [f32; 16],
    }

    #[derive(MatchesShader)]
    #[ubo(push_constant, offset = 64, name = "Push")]
    struct FragmentPush {
        tint: [f32; 4],
    }

    #[test]
    fn cover_a_block_together() {
        let project = Project::new(module_path!());
        let block = |members: &str| format!("layout(push_constant) uniform Push {{ {members} }};");
        project.write("a.vert", block("mat4 model; vec4 tint;"));
        project.passes(
            project.write("a.frag", block("layout(offset = 64) vec4 tint;")).audit(),
            2,
            0,
        );

        project.write("a.frag", block("layout(offset = 64) vec4 tint; uint mode;"));
        let parts = ["member `uint mode`", r#"#[ubo(push_constant, offset = 80, name = "Push")]"#];
        project.fails(project.audit(), "1 block with no struct", &parts);
        project.write("a.frag", block("layout(offset = 64) uvec4 tint;"));
        project.fails(project.audit(), "1 mismatch", &["`FragmentPush` does not match"]);
    }
}

mod plain_blocks {
    use super::*;

    #[derive(MatchesShader)]
    struct Time {
        seconds: [f32; 4],
    }

    fn project(name: &str) -> Project {
        let project = Project::named(module_path!(), name);
        project.write("time.wgsl", "struct Time { seconds: vec4f }  var<uniform> time: Time;");
        project
    }

    #[test]
    fn need_no_struct_unless_they_have_gaps() {
        let project = project("gaps");
        let plain = [
            ("a.wgsl", "var<uniform> x: f32;"),
            ("a.wgsl", "var<uniform> x: mat4x4f;"),
            ("a.wgsl", "var<storage> x: array<array<vec2u, 3>>;"),
            ("a.wgsl", "struct X { x: array<atomic<u32>> }  var<storage, read_write> x: X;"),
            ("a.frag", "layout(std140) uniform X { mat4 x[8]; };"),
            ("a.frag", "layout(std140) uniform X { vec3 x; };"),
        ];
        let not_plain = [
            ("a.wgsl", "var<storage> x: array<vec3f>;"),
            ("a.wgsl", "var<storage> x: array<mat3x3f, 2>;"),
            ("a.wgsl", "struct X { x: mat4x4f }  var<uniform> x: X;"),
            ("a.frag", "layout(std140) uniform X { float x[8]; };"),
            ("a.frag", "layout(std140) uniform X { vec4 x; vec4 y; };"),
            ("a.frag", "uniform X { vec4 x[8]; };"),
            ("a.frag", "layout(std140) uniform X { mat4 _View; mat4 _Proj; };"),
        ];
        let only =
            |path, text| project.write("a.wgsl", "").write("a.frag", "").write(path, text).audit();
        for (path, text) in plain {
            let report = project.passes(only(path, text), 1, 0);
            assert!(report.ends_with("2 blocks: 1 proved, 0 skipped, 1 plain"), "{report}");
        }
        for (path, text) in not_plain {
            project.fails(only(path, text), "1 block with no struct", &[path]);
        }
    }

    #[test]
    fn are_held_to_the_back_ends() {
        let project = project("backends");
        project.write("a.wgsl", "var<uniform> turn: mat3x2f;");
        project.fails(
            project.audit(),
            "1 mismatch",
            &["a.wgsl:1", "OpenGL", "WgpuBackends::Primary"],
        );
        project.passes(project.audit().backends(WgpuBackends::Primary), 1, 0);
        project.passes(project.write("a.wgsl", "var<uniform> glow: f32;").audit(), 1, 0);
        project.fails(
            project.audit().backends(WgpuBackends::All),
            "1 mismatch",
            &["multiple of 16"],
        );
    }
}

mod back_ends {
    use super::*;

    #[derive(MatchesShader)]
    struct Glow {
        glow: f32,
    }

    #[derive(MatchesShader)]
    #[ubo(backends = "primary")]
    struct Native {
        depth: f32,
    }

    #[derive(MatchesShader)]
    struct Cell {
        heat: f32,
    }

    #[test]
    fn apply_where_a_struct_says_nothing() {
        let project = Project::new(module_path!());
        project.write("cell.wgsl", "struct Cell { heat: f32 }");
        let text = "#include \"cell.wgsl\"
            struct Glow { glow: f32 }  var<uniform> glow: Glow;
            struct Native { depth: f32 }  var<uniform> native: Native;
            var<storage> cells: array<Cell>;";
        project.passes(project.write("a.wgsl", text).audit(), 3, 0);
        let message = project.fails(
            project.audit().backends(WgpuBackends::All),
            "1 mismatch",
            &["`Glow` takes 4"],
        );
        assert!(!message.contains("Native") && !message.contains("Cell"), "{message}");
    }
}
