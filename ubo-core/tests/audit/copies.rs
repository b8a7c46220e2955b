//! Copies of a block that each match their struct, but order the members under one field in
//! different ways.

use ubo_core::MatchesShader;

use crate::project::Project;

/// A uniform block `View` with a `vec4` of each of these names.
fn glsl(names: &str) -> String {
    let members: String = names.split(' ').map(|name| format!(" vec4 {name};")).collect();
    format!("layout(std140) uniform View {{{members} }};")
}

mod one_field {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct View {
        rows: [[f32; 4]; 2],
    }

    #[test]
    fn the_copy_that_differs_from_most_is_named() {
        let project = Project::named(module_path!(), "most");
        for file in ["a.vert", "b.vert", "c.vert"] {
            project.write(file, glsl("top bottom"));
        }
        project.passes(project.audit(), 3, 0);

        project.write("a.vert", glsl("bottom top"));
        let parts = [
            "a.vert:1: the uniform block `View` has `bottom` at offset 0, but the uniform block \
             `View` at b.vert:1 has it at 16:
      offset  here           there
    >      0  bottom: vec4   top: vec4
          16  top: vec4      bottom: vec4\n",
            "fills both from `rows`",
            "put `#[ubo(unchecked)]` on `rows`",
        ];
        project.fails(project.audit(), "1 mismatch", &parts);
    }

    #[test]
    fn copies_may_use_other_names() {
        let project = Project::named(module_path!(), "names");
        project.write("a.vert", glsl("top bottom")).write("b.vert", glsl("first second"));
        project.passes(project.audit(), 2, 0);
        project.write("c.vert", glsl("second third"));
        project.fails(project.audit(), "1 mismatch", &["c.vert:1", "`second`", "b.vert:1"]);
    }

    #[test]
    fn a_variable_or_a_run_time_array_of_the_struct_is_a_copy_too() {
        let project = Project::named(module_path!(), "wrapped");
        project.write("a.vert", glsl("top bottom"));
        for variable in ["var<uniform> view: View;", "var<storage> views: array<View>;"] {
            let wgsl =
                |members| format!("struct View {{ {members} }}\n@group(0) @binding(0) {variable}");
            project.write("b.wgsl", wgsl("top: vec4f, bottom: vec4f"));
            project.passes(project.audit(), 2, 0);
            project.write("b.wgsl", wgsl("bottom: vec4f, top: vec4f"));
            project.fails(project.audit(), "1 mismatch", &["b.wgsl", "fills both from `rows`"]);
        }
    }
}

mod in_an_array_of_structs {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Light {
        range: [f32; 4],
    }

    #[repr(C)]
    #[derive(MatchesShader)]
    struct Scene {
        ambient: [f32; 4],
        lights: [Light; 2],
    }

    #[test]
    fn the_inner_field_is_named_and_padding_may_move() {
        let project = Project::new(module_path!());
        let glsl = |members| {
            format!(
                "struct Lamp {{ {members} }};
                 layout(std140) uniform Scene {{ vec4 ambient; Lamp lights[2]; }};"
            )
        };
        project.write("a.frag", glsl("float near; float far; float pad0; float pad1;"));
        project.write("b.frag", glsl("float near; float far; float pad1; float pad0;"));
        project.passes(project.audit(), 2, 0);
        project.write("b.frag", glsl("float far; float near; float pad0; float pad1;"));
        let parts = ["`lights.far` at offset 16", "has it at 20", "fills both from `range`"];
        project.fails(project.audit(), "1 mismatch", &parts);
    }
}

mod unchecked {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    struct View {
        #[ubo(unchecked)]
        rows: [[f32; 4]; 2],
        clip: [[f32; 4]; 2],
    }

    #[test]
    fn it_frees_the_order_under_its_own_field_only() {
        let project = Project::new(module_path!());
        project.write("a.vert", glsl("top bottom near far"));
        project.write("b.vert", glsl("bottom top near far"));
        project.passes(project.audit(), 2, 0);
        project.write("b.vert", glsl("bottom top far near"));
        project.fails(project.audit(), "1 mismatch", &["fills both from `clip`"]);
    }
}

mod push_range {
    use super::*;

    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(push_constant, offset = 16)]
    struct Push {
        rows: [[f32; 4]; 2],
    }

    #[test]
    fn its_fields_count_from_its_offset() {
        let project = Project::new(module_path!());
        let glsl = |members| {
            format!("layout(push_constant) uniform Push {{ layout(offset = 16) {members} }};")
        };
        project.write("a.frag", glsl("vec4 top; vec4 bottom;"));
        project.write("b.frag", glsl("vec4 top; vec4 last;"));
        project.passes(project.audit(), 2, 0);
        project.write("b.frag", glsl("vec4 first; vec4 top;"));
        project.fails(project.audit(), "1 mismatch", &["`top` at offset 32", "has it at 16"]);
    }
}
