//! Mistakes that `cargo check` cannot see, since they show only when generic code is instantiated.
//!
//! Each program in cases/ has a `.stderr` file, with each error's message and the places in that
//! program that the compiler points to. After changing a message, run with `TRYBUILD=overwrite`.
//! trybuild itself would build ubo twice more for these few.

use std::{env, fs};

use ubo_core::{Layout, UniformBlock};

use crate::scratch;

const SHADERS: [(&str, &str); 3] = [
    ("shaders/blocks.glsl", include_str!("../../ui/shader/blocks.glsl")),
    ("shaders/counted.glsl", include_str!("cases/counted.glsl")),
    ("shaders/unqualified.glsl", include_str!("../../ui/shader/unqualified.glsl")),
];

#[test]
fn each_mistake_gives_its_error_at_the_users_line() {
    let files = fs::read_dir("errors_on_build/cases").unwrap().map(|file| file.unwrap().path());
    let cases: Vec<_> = files.filter(|file| file.extension().unwrap() == "rs").collect();
    assert!(!cases.is_empty());

    for case in cases {
        let log = scratch::build("on_build", &fs::read_to_string(&case).unwrap(), &SHADERS);
        let is_kept = |line: &&str| line.starts_with("error[") || line.starts_with("--> main.rs");
        let lines = log.lines().map(str::trim_start).filter(is_kept);
        let errors: String = lines.map(|line| line.to_owned() + "\n").collect();

        let snapshot = case.with_extension("stderr");
        if env::var("TRYBUILD").is_ok_and(|mode| mode == "overwrite") {
            fs::write(&snapshot, &errors).unwrap();
        }
        assert_same_errors(&fs::read_to_string(snapshot).unwrap(), &log);
    }
}

/// `log` has the messages and the places of `snapshot`, and no other error. The words around a
/// message are left out, since they change with the compiler's version.
fn assert_same_errors(snapshot: &str, log: &str) {
    let count = |text: &str| text.lines().filter(|line| line.starts_with("error[")).count();
    let mut ours = snapshot
        .lines()
        .map(|line| line.strip_prefix("error[E0080]: evaluation panicked: ").unwrap_or(line));
    let is_same = count(log) == count(snapshot) && ours.all(|line| log.contains(line));
    assert!(count(snapshot) > 0 && is_same, "{snapshot}\nis now\n\n{log}");
}

/// The twin of cases/std140_moved_by_inactive.rs.
#[test]
fn a_field_that_the_shader_lacks_is_no_mistake_until_the_std140_offsets_are_used() {
    #[derive(UniformBlock)]
    #[ubo(allow_inactive, shader = "../ui/shader/blocks.glsl")]
    struct Fog {
        extra: f32,
        #[ubo(rename = "fogColor")]
        color: [f32; 3],
        #[ubo(array)]
        weights: [f32; 3],
    }

    assert!(Layout::<Fog>::from_info(&Default::default()).is_err());
}
