//! The text of a pass and of a failure.

use ubo_core::MatchesShader;

use crate::project::Project;

#[repr(C)]
#[derive(MatchesShader)]
struct Light {
    color: [f32; 3],
    #[ubo(unchecked)]
    id: u32,
    position: [f32; 4],
}

#[repr(C)]
#[derive(MatchesShader)]
struct Room {
    lights: [Light; 2],
}

#[repr(C)]
#[derive(MatchesShader)]
struct Sky {
    tint: [f32; 4],
    sun: Light,
}

const LINES: [u32; 3] = [line!() - 20, line!() - 11, line!() - 5];

fn project(name: &str) -> Project {
    let project = Project::named(module_path!(), name);
    project.write("light.wgsl", "struct Light { color: vec3f, position: vec4f }");
    let shader = |rest: &str| format!("#include \"light.wgsl\"\n{rest}\n@fragment fn shade() {{}}");
    project.write(
        "room.wgsl",
        shader("struct Room { lights: array<Light, 2> }  var<uniform> room: Room;"),
    );
    let sky = "struct Sky { tint: vec4f, sun: Light }  var<uniform> sky: Sky;
        var<storage> stars: array<vec4f>;";
    project.write("sky.wgsl", shader(sky));
    project
}

#[test]
fn a_pass_lists_each_pair_and_all_that_was_not_checked() {
    let project = project("pass");
    let [light, room, sky] = LINES.map(|line| format!("{}:{line}", file!()));
    let expected = format!(
        "Proved:
  `Room` at {room} matches the uniform block `Room` at room.wgsl:2
  `Sky` at {sky} matches the uniform block `Sky` at sky.wgsl:2

Plain values and arrays, which need no struct:
  the storage block `stars` at sky.wgsl:3

Fields with `unchecked`:
  `Light::id` at {light}

3 blocks: 2 proved, 0 skipped, 1 plain"
    );
    assert_eq!(project.passes(project.audit(), 2, 0), expected);
}

#[test]
fn structs_that_fail_through_one_field_share_an_entry() {
    let project = project("field");
    project.write("light.wgsl", "struct Light { color: vec3f, position: vec4u }");
    let first = format!("{}:{}: `Light` does not match", file!(), LINES[0]);
    let parts =
        [&first, "light.wgsl:1", ">     16  position", "so `Room`", "room.wgsl:2", "so `Sky`"];
    project.fails(project.audit(), "1 mismatch", &parts);
}

#[test]
fn one_cause_is_one_entry_however_many_files_it_is_in() {
    let project = project("many");
    project.write("stale.wgsl", "struct Room { lights: array<vec4f, 3> }");
    for index in 0..100 {
        let text = "#include \"stale.wgsl\"\nvar<uniform> room: Room;\n@vertex fn place() {}";
        project.write(&format!("v{index:03}.wgsl"), text);
        project.write(
            &format!("w{index:03}.wgsl"),
            format!("#import lost\nvar<uniform> u: Lost{index};"),
        );
    }
    let parts = [
        "w000.wgsl:2",
        "`Lost1`",
        "and 69 more",
        "v000.wgsl:2",
        "and 96 more of the same declaration",
    ];
    let message = project.fails(project.audit(), "1 problem with reading and 1 mismatch", &parts);
    assert!(message.lines().count() < 60, "{message}");
}

#[test]
fn a_hundred_faults_are_all_listed_and_alike_on_each_run() {
    let project = project("hundred");
    for index in 0..100 {
        let text = format!("layout(std140) uniform B{index} {{ vec4 a{index}; uint b; }};");
        project.write(&format!("{index:03}.frag"), text);
    }
    let places: Vec<String> = (0..100).map(|index| format!("\n{index:03}.frag:1: ")).collect();
    let places: Vec<&str> = places.iter().map(String::as_str).collect();
    let message = project.fails(project.audit(), "100 blocks with no struct", &places);
    assert!(message.lines().count() <= 510, "{message}");
    assert_eq!(project.fails(project.audit(), "100 blocks with no struct", &[]), message);
}
