//! What `skip` excuses, and what it cannot.

use ubo_core::{Audit, MatchesShader, ShaderReader};

use crate::project::{Project, assert_in_order};

#[repr(C)]
#[derive(MatchesShader)]
struct Fog {
    color: [f32; 3],
    density: f32,
}

#[derive(MatchesShader)]
struct HostOnly {
    id: u64,
}

const FOG: &str = "struct Fog { color: vec3f, density: f32 }\nvar<uniform> fog: Fog;\n";

fn project(name: &str) -> Project {
    let project = Project::named(module_path!(), name);
    project.write("fog.wgsl", FOG);
    project
}

#[test]
fn a_name_excuses_blocks_and_structs_with_no_partner() {
    let project = project("names");
    let text = "struct Reservoir { w: f32, m: u32 }
        var<storage> all: array<Reservoir>;
        var<uniform> broken: Missing;";
    project.write("a.wgsl", text);
    let audit = || project.audit().skip("Reservoir").skip("broken");
    project.fails(
        audit(),
        "1 struct with no block",
        &["`HostOnly` has no block", r#".skip("HostOnly")"#],
    );
    let report = project.passes(audit().skip("HostOnly"), 1, 2);
    assert_in_order(&report, &["Skipped:", "`all` at a.wgsl:2", "a.wgsl:3", "`HostOnly` at"]);
}

#[test]
fn a_name_never_hides_a_pair() {
    let project = project("pair");
    let audit = || project.audit().skip("HostOnly").skip("Fog");
    project.fails(audit(), "1 call that does nothing", &["is paired already"]);
    project.write("stale.wgsl", FOG.replace("f32", "u32"));
    project.fails(audit(), "1 mismatch and 1 call that does nothing", &["stale.wgsl:2"]);
    project.write("stale.wgsl", FOG.replace("f32", "Missing"));
    project.fails(audit(), "1 problem with reading and 1 call that does nothing", &["`Missing`"]);
}

#[test]
fn one_that_matches_nothing_is_an_error() {
    let project = project("nothing");
    let audit = || project.audit().skip("HostOnly");
    project.fails(
        audit().skip("HostOnli"),
        "1 call that does nothing",
        &[r#"Did you mean "HostOnly"?"#],
    );
    project.fails(
        audit().skip(project.path("gone.wgsl")),
        "1 call that does nothing",
        &["no such file"],
    );
    project.fails(audit().skip("src"), "1 call that does nothing", &["in no folder that is read"]);
}

#[test]
fn a_path_leaves_out_a_file_or_a_folder() {
    let project = project("paths");
    let stale = FOG.replace("f32", "u32");
    project.write("old/a.wgsl", &stale).write("older/a.wgsl", &stale).write("b.wgsl", &stale);
    let audit = || {
        project
            .audit()
            .skip("HostOnly")
            .skip(project.path("old/"))
            .skip(project.path("old/../b.wgsl"))
    };
    project.fails(audit(), "1 mismatch", &["older/a.wgsl"]);
    let report = project.passes(audit().skip(project.path("older")), 1, 0);
    assert_in_order(&report, &["Left out:\n  b.wgsl\n  old\n  older"]);
}

#[test]
fn a_folder_that_is_left_out_can_have_a_reader_of_its_own() {
    let project = project("reader");
    project.write("post/a.wgsl", FOG.replace("f32", "{{SCALAR}}"));
    let audit = |scalar: &str| -> Audit {
        let reader = ShaderReader::new().define("SCALAR", scalar);
        project
            .audit()
            .skip("HostOnly")
            .skip(project.path("post"))
            .read_with(&reader, project.path("post"))
    };
    assert!(!project.passes(audit("f32"), 2, 0).contains("Left out"));
    project.fails(audit("u32"), "1 mismatch", &["post/a.wgsl"]);
}
