//! Structs that name their shaders, and those that `include_blocks!` writes.

use ubo_core::{Audit, MatchesShader, ShaderBlocks, ShaderReader};

use crate::project::{FIXTURES, Project, assert_in_order};

fn fixture(name: &str) -> String {
    format!("{FIXTURES}/{name}")
}

mod one_name_twice {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(name = "Filter", shader = "../tests/shaders/audit/blur.wgsl")]
    struct Blur {
        radius: f32,
        steps: u32,
    }

    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(name = "Filter", shader = "../tests/shaders/audit/glow.wgsl")]
    struct Glow {
        color: [f32; 3],
        strength: f32,
    }

    const BLUR: &str = include_str!("../../../tests/shaders/audit/blur.wgsl");

    #[test]
    fn each_has_its_own_file_whether_that_is_read_or_not() {
        let project = Project::named(module_path!(), "own");
        project.passes(Audit::new(), 2, 0);
        let report = project.passes(Audit::new().read(fixture("blur.wgsl")), 2, 0);
        // All paths start at the workspace's root, as the compiler's do.
        let parts = [
            "`Blur` at ubo-core/tests/audit/named_files.rs:",
            " at tests/shaders/audit/blur.wgsl:2",
        ];
        assert_in_order(&report, &parts);
    }

    #[test]
    fn a_third_copy_has_no_struct() {
        let project = Project::named(module_path!(), "copy");
        project.write("third.wgsl", BLUR);
        let parts = [
            "third.wgsl:2: the uniform block `Filter`",
            "`Blur`",
            r#"#[ubo(shader = "third.wgsl")]"#,
        ];
        project.fails(project.audit(), "1 block with no struct", &parts);

        project.write("third.wgsl", BLUR.replace("u32", "f32"));
        project.fails(
            project.audit(),
            "1 block with no struct",
            &["`Blur`", "stale copy", ">      4  steps: u32"],
        );
    }

    #[test]
    fn a_text_takes_with() {
        let project = Project::named(module_path!(), "text");
        let audit = Audit::new().blocks("made up", ShaderBlocks::from_wgsl(BLUR).unwrap());
        project.fails(audit.clone(), "1 block with no struct", &[r#".with::<Blur>("Filter")"#]);
        project.passes(audit.clone().with::<Blur>("Filter"), 3, 0);
        project.fails(audit.with::<Glow>("Filter"), "1 mismatch", &["made up:2"]);
    }
}

mod own_options {
    use super::*;

    #[derive(MatchesShader)]
    #[ubo(shader = "../tests/shaders/audit/taps.frag", defines(TAPS = 4))]
    struct Taps {
        weights: [[f32; 4]; 4],
    }

    #[test]
    fn a_copy_that_would_need_no_struct_is_still_stale() {
        let project = Project::named(module_path!(), "plain");
        let audit = |member: &str| {
            project.write("a.frag", format!("layout(std140) uniform Taps {{ {member}; }};")).audit()
        };
        project.passes(audit("vec4 weights[4]"), 1, 0);
        project.fails(audit("vec4 weights[5]"), "1 block with no struct", &["stale copy"]);
        project.passes(audit("mat4 something_else"), 1, 0);
    }

    #[test]
    fn fill_in_what_a_reader_leaves_open() {
        let project = Project::new(module_path!());
        let with = |reader: ShaderReader| Audit::new().read_with(&reader, fixture("taps.frag"));
        project.passes(Audit::new().read(fixture("taps.frag")), 1, 0);
        project.passes(with(ShaderReader::new().define("OTHER", 1)), 1, 0);
        project.fails(
            with(ShaderReader::new().define("TAPS", 5)),
            "1 mismatch",
            &["length of 5", "`TAPS = 5`"],
        );
    }
}

mod a_shared_declaration {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(shader = "../tests/shaders/audit/lib/camera.wgsl")]
    struct Camera {
        view: [f32; 16],
        eye: [f32; 4],
    }

    #[test]
    fn serves_each_variable_of_that_struct_but_no_copy_of_it() {
        let project = Project::new(module_path!());
        let audit = Audit::new().read(fixture("lit.wgsl")).read(fixture("shadow.wgsl"));
        project.passes(audit.clone(), 2, 0);
        let copy = include_str!("../../../tests/shaders/audit/lib/camera.wgsl");
        project.write("copy.wgsl", [copy, "var<uniform> camera: Camera;"].concat());
        project.fails(audit.read(&project.folder), "1 block with no struct", &["copy.wgsl:2"]);
    }
}

mod generated {
    use super::*;

    mod blur {
        ubo_core::include_blocks!("../tests/shaders/audit/blur.wgsl");
    }

    mod glow {
        ubo_core::include_blocks!("../tests/shaders/audit/glow.wgsl");
    }

    ubo_core::include_blocks!(
        "../tests/shaders/audit/taps.frag",
        "../tests/shaders/audit/lit.wgsl",
        defines(TAPS = 4)
    );

    #[test]
    fn structs_know_their_files_and_options() {
        let project = Project::new(module_path!());
        project.passes(Audit::new().read(FIXTURES), 5, 0);
        let taps =
            |length: usize| format!("layout(std140) uniform Taps {{ vec4 weights[{length}]; }};");
        project.write("copy.frag", taps(4).replace("vec4 w", "vec4 first; vec4 w"));
        project.fails(project.audit().read(FIXTURES), "1 mismatch", &["copy.frag:1"]);
    }
}
