//! Includes, macros and conditions: one declaration with several layouts, or with none.

use ubo_core::{Audit, MatchesShader, ShaderReader};

use crate::project::{Project, assert_in_order};

#[repr(C)]
#[derive(MatchesShader)]
struct Lights {
    count: [u32; 4],
    colors: [[f32; 4]; 8],
}

const HEADER: &str =
    "#ifndef N\n#define N 2\n#endif\nuniform Lights { uvec4 count; vec4 colors[N]; };";

fn includer(length: usize) -> String {
    format!(
        "#define N {length}\nlayout(std140) uniform;\n#include \"lights.glsl\"\nvoid main() {{}}"
    )
}

#[test]
fn a_header_counts_as_its_includers_see_it_and_once_for_each_layout() {
    let project = Project::named(module_path!(), "header");
    project.write("lights.glsl", HEADER);
    (0..20).for_each(|index| _ = project.write(&format!("s{index:02}.frag"), includer(8)));
    project.passes(project.audit(), 1, 0);

    project
        .write("s07.frag", includer(4))
        .write("s08.frag", includer(4))
        .write("s09.frag", includer(3));
    let parts =
        ["length of 4", "(read through s07.frag)", "length of 3", "(read through s09.frag)"];
    project.fails(project.audit(), "2 mismatches", &parts);
}

#[test]
fn an_included_file_that_has_an_entry_point_is_a_shader_too() {
    let project = Project::named(module_path!(), "entry");
    let header = HEADER.replace("uniform", "layout(std140) uniform");
    project.write("a.frag", includer(8).replace("void main() {}", ""));
    project.passes(project.write("lights.glsl", &header).audit(), 1, 0);
    project.write("lights.glsl", header + "\nvoid main() {}");
    project.fails(project.audit(), "1 mismatch", &["length of 2"]);
}

#[test]
fn a_block_of_a_header_that_no_includer_sees_still_counts() {
    let project = Project::named(module_path!(), "unseen");
    let more = "\n#ifndef LEAN\nlayout(std140) uniform Extra { vec4 a; vec4 b; };\n#endif";
    project.write("lights.glsl", [HEADER, more].concat());
    project.write("a.frag", format!("#define LEAN\n{}", includer(8)));
    project.fails(project.audit(), "1 block with no struct", &["`Extra`"]);
}

#[test]
fn each_reader_gives_a_variant() {
    let project = Project::named(module_path!(), "readers");
    project.write("a.frag", "layout(std140) uniform Lights { uvec4 count; vec4 colors[N]; };");
    let variant = |audit: Audit, length| {
        audit.read_with(&ShaderReader::new().define("N", length), &project.folder)
    };
    project.passes(variant(variant(Audit::new(), 8), 8), 1, 0);
    project.fails(variant(variant(Audit::new(), 8), 16), "1 mismatch", &["(read with `N = 16`)"]);
    project.fails(project.audit(), "1 problem with reading", &["a.frag:1", "`N`", "read_with"]);
}

#[test]
fn a_block_behind_a_macro_that_no_reader_speaks_of_is_not_passed_over() {
    let project = Project::named(module_path!(), "off");
    project.write("a.frag", "layout(std140) uniform Lights { uvec4 count; vec4 colors[8]; };");
    let skin = "layout(std140) uniform Skin { mat4 root; uint count; };";
    project.write("b.vert", format!("#ifdef SKINNED\n{skin}\n#endif\nvoid main() {{}}"));
    let parts = ["b.vert:2: the block `Skin` was not read", r#"define("SKINNED", 1)"#];
    project.fails(project.audit(), "1 problem with reading", &parts);
    project.passes(project.audit().skip("Skin"), 1, 0);

    let on = project.audit().read_with(&ShaderReader::new().define("SKINNED", 1), &project.folder);
    project.fails(on, "1 block with no struct", &["b.vert:2: the uniform block `Skin`"]);
    let off = Audit::new().read_with(&ShaderReader::new().undefine("SKINNED"), &project.folder);
    assert_in_order(&project.passes(off, 1, 0), &["Switched off", "`Skin`", "b.vert:1"]);

    project.write("b.vert", format!("#if 0\n{skin}\n#endif"));
    project.passes(project.audit(), 1, 0);
    for text in [
        "#ifdef SKINNED\nvar<storage> p: array<vec3f>;\n#endif",
        "@if(SKINNED) var<storage> p: array<vec3f>;",
    ] {
        project.fails(project.write("c.wesl", text).audit(), "1 block with no struct", &["`p`"]);
    }
}

#[test]
fn a_new_file_that_hides_an_include_is_seen() {
    let project = Project::named(module_path!(), "hidden");
    let reader = ShaderReader::new().include_dir(project.path("lib"));
    let audit = Audit::new().read_with(&reader, project.path("a.frag"));
    project.write("lib/lights.glsl", HEADER).write("a.frag", includer(8));
    project.passes(audit.clone(), 1, 0);
    project.write("lights.glsl", HEADER.replace("uvec4", "vec4"));
    project.fails(audit, "1 mismatch", &["at lights.glsl:4"]);
}
