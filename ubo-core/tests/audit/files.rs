//! Which files a path stands for, and what becomes of those that cannot be read.

use ubo_core::{Audit, MatchesShader};

use crate::project::Project;

#[repr(C)]
#[derive(MatchesShader)]
struct Fog {
    color: [f32; 3],
    density: f32,
}

const FOG: &str = "layout(std140) uniform Fog { vec3 color; float density; };";
const STALE: &str = "layout(std140) uniform Fog { vec4 color; };";

#[test]
fn a_folder_is_searched_by_extension() {
    let project = Project::named(module_path!(), "extensions");
    let shaders = ["a.glsl", "a.vs", "a.fs", "a.tesc", "a.rchit", "deep/er/a.comp", ".a.frag"];
    shaders.iter().for_each(|path| _ = project.write(path, FOG));
    let others =
        [".git/a.frag", "target/a.frag", "deep/target/a.frag", "a.txt", "a.hlsl", "._a.frag"];
    others.iter().for_each(|path| _ = project.write(path, STALE));
    assert!(project.passes(project.audit(), shaders.len(), 0).contains("not known:\n  a.hlsl\n\n"));
    project.passes(
        project.audit().read(project.path("deep")).read(project.path("./a.vs")),
        shaders.len(),
        0,
    );
    // What is named outright is read, whatever it is called.
    for path in ["a.txt", "target", ".git"] {
        project.fails(project.audit().read(project.path(path)), "1 mismatch", &[path]);
    }
}

#[test]
fn a_file_as_people_save_it_is_the_same() {
    let project = Project::named(module_path!(), "saved");
    project.write("my shaders/nebel ü.frag", ["\u{FEFF}// Fog.\r\n\r\n", FOG, "\r\n"].concat());
    assert!(project.passes(project.audit(), 1, 0).contains("my shaders/nebel ü.frag:3"));
}

#[test]
fn what_cannot_be_read_is_an_entry_and_the_rest_is_checked() {
    let project = Project::named(module_path!(), "unread");
    project.write("stale.frag", STALE).write("empty/notes.txt", "");
    project
        .write("huge.frag", " ".repeat(5 << 20))
        .write("junk.spv", "not a module, whatever its name says");
    project.write("utf16.frag", FOG.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    project.write("open.frag", "void f() {\n").write("a.hlsl", "");
    let audit = ["gone", "empty", "a.hlsl"]
        .iter()
        .fold(project.audit(), |audit, it| audit.read(project.path(it)));
    let parts = [
        "gone: cannot be read",
        "empty: there is no shader in this folder",
        "huge.frag: ",
        "size limit",
        "junk.spv is text",
        "open.frag: ",
        "never closes",
        "utf16.frag starts",
        "UTF-8",
        "a.hlsl: ",
        "HLSL",
        "`Fog` does not match",
        "stale.frag:1",
    ];
    project.fails(audit, "7 problems with reading and 1 mismatch", &parts);
    project.fails(
        Audit::new().read("$UBO_NOT_SET/a"),
        "1 problem with reading and 1 struct with no block",
        &["`UBO_NOT_SET`, which is not set"],
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_round_a_loop() {
    let project = Project::named(module_path!(), "links");
    let link = |to: &str, from: &str| std::os::unix::fs::symlink(to, project.path(from)).unwrap();
    project.write("lib/fog.frag", FOG).write("shaders/notes.txt", "");
    link("../lib", "shaders/first");
    link("../lib", "shaders/second");
    link("nowhere", "shaders/texture.png");
    let audit = || Audit::new().read(project.path("shaders"));
    project.passes(audit(), 1, 0);

    link(".", "shaders/loop");
    link("nowhere", "shaders/broken.frag");
    link("self.frag", "shaders/self.frag");
    let parts = [
        "shaders/broken.frag: this link cannot",
        "shaders/loop: ",
        "a loop",
        "shaders/self.frag: ",
    ];
    project.fails(audit(), "3 problems with reading", &parts);
    let skip = |audit: Audit, name: &str| audit.skip(project.path("shaders").join(name));
    project.passes(["loop", "broken.frag", "self.frag"].into_iter().fold(audit(), skip), 1, 0);
}

#[cfg(unix)]
#[test]
fn links_that_fan_out_are_walked_once() {
    let project = Project::named(module_path!(), "fan");
    project.write("40/fog.frag", FOG);
    for level in 0..40 {
        project.write(&format!("{level}/notes.txt"), "");
        for name in ["a", "b"] {
            let target = project.path(&(level + 1).to_string());
            std::os::unix::fs::symlink(target, project.path(&format!("{level}/{name}"))).unwrap();
        }
    }
    // Linux follows 40 links in one path, and this has 2^30 ways to its file.
    project.passes(Audit::new().read(project.path("10")), 1, 0);
}
