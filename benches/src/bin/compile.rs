//! Build times: a clean build of each library, and a rebuild after an edit to 200 structs.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use ubo_benches::take_turns;

struct Library {
    name: &'static str,
    dependency: &'static str,
    derive: &'static str,
    /// Writes `value` into `out`.
    write: &'static str,
    /// Declares `V2`, `V3`, `V4`, `M3` and `M4`.
    prelude: &'static str,
}

const LIBRARIES: [Library; 4] = [
    Library {
        name: "ubo",
        dependency: concat!(
            "ubo-core = { default-features = false, path = '",
            env!("CARGO_MANIFEST_DIR"),
            "/../ubo-core' }"
        ),
        derive: "UniformBlock",
        write: "value.write_std140(out).unwrap()",
        prelude: "use ubo_core::UniformBlock;
            type V2 = [f32; 2]; type V3 = [f32; 3]; type V4 = [f32; 4];
            type M3 = [V3; 3]; type M4 = [V4; 4];",
    },
    Library {
        name: "encase",
        dependency: "encase = '0.13'",
        derive: "encase::ShaderType",
        write: "encase::UniformBuffer::new(out).write(value).unwrap()",
        prelude: "use glam::{Vec2 as V2, Vec3 as V3, Vec4 as V4, Mat3 as M3, Mat4 as M4};",
    },
    Library {
        name: "crevice",
        dependency: "crevice = '0.20'",
        derive: "AsStd140",
        write: "out.copy_from_slice(value.as_std140().as_bytes())",
        prelude: "use crevice::std140::AsStd140;
            type V2 = mint::Vector2<f32>; type V3 = mint::Vector3<f32>;
            type V4 = mint::Vector4<f32>;
            type M3 = mint::ColumnMatrix3<f32>; type M4 = mint::ColumnMatrix4<f32>;",
    },
    Library {
        name: "glsl-layout",
        dependency: "glsl-layout = '0.5'",
        derive: "Clone, Copy, Uniform",
        write: "out.copy_from_slice(value.std140().as_raw())",
        prelude: "use glsl_layout::{Std140, Uniform};
            use glsl_layout::{vec2 as V2, vec3 as V3, vec4 as V4, mat3 as M3, mat4 as M4};",
    },
];

/// Cargo builds a path dependency incrementally, which is slower, but never one from a registry.
const NO_INCREMENTAL_DEPENDENCIES: &str = "[profile.dev.package.'*']\nincremental = false";

impl Library {
    fn package(&self, purpose: &str, more_dependencies: &str) -> PathBuf {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("target/compile/{}-{purpose}", self.name));
        std::fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = 'user'\nedition = '2024'\n\
             [dependencies]\n{}\n{more_dependencies}",
            self.dependency
        );
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        std::fs::write(folder.join("src/lib.rs"), "").unwrap();
        cargo(&folder, "fetch");
        folder
    }

    /// 200 structs of 12 fields, each written once. `edit` changes one function's body.
    fn source(&self, edit: usize) -> String {
        let types = ["f32", "V3", "M4", "u32", "V2", "V4", "M3", "i32"];
        let mut source = format!("#![allow(warnings)]\n{}\n", self.prelude);
        for block in 0..200 {
            let fields: String = (0..12)
                .map(|field| {
                    format!("pub f{field}: {}, ", types[(block + field * (1 + block / 8)) % 8])
                })
                .collect();
            writeln!(source, "#[derive({})] pub struct S{block} {{ {fields}}}", self.derive)
                .unwrap();
            writeln!(
                source,
                "pub fn write{block}(value: &S{block}, out: &mut [u8]) {{ {} }}",
                self.write
            )
            .unwrap();
        }
        source + &format!("pub fn edited() -> usize {{ {edit} }}\n")
    }
}

fn cargo(folder: &Path, command: &str) {
    let mut cargo = Command::new("cargo");
    let status = cargo
        .args([command, "--quiet"])
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", folder.join("target"))
        .status();
    assert!(status.unwrap().success(), "cargo {command} failed in {}", folder.display());
}

fn report(what: &str, ours: f64, peers: &[f64]) {
    let ratios: Vec<_> = peers.iter().map(|time| format!("{:.2}", time / ours)).collect();
    println!("| {what} | {:.2} | {} |", ours / 1e9, ratios.join(" | "));
}

fn main() {
    println!("\nBuild times: each peer's over that of ubo.\n");
    println!("| build | ubo, s | encase | crevice | glsl-layout |\n|{}", " --- |".repeat(5));
    let math = "glam = { version = '0.34', features = ['encase-013'] }";
    let edited = [0, 1, 2, 3]
        .map(|index| LIBRARIES[index].package("edited", ["", math, "mint = '0.5'", ""][index]));
    let mut edit = 0;
    for command in ["check", "build"] {
        let mut rebuild = |index: usize| {
            edit += 1;
            std::fs::write(edited[index].join("src/lib.rs"), LIBRARIES[index].source(edit))
                .unwrap();
            cargo(&edited[index], command);
        };
        (0..4).for_each(&mut rebuild);
        // The closer the race, the more rounds it gets.
        let races = [(1, 1), (2, 3), (3, 9)]
            .map(|(peer, rounds)| take_turns(2, rounds, |index| rebuild(index * peer)));
        let ours = races[2][0];
        let peers = races.map(|times| ours * times[1] / times[0]);
        report(&format!("`cargo {command}` after an edit"), ours, &peers);
    }

    let clean =
        LIBRARIES.each_ref().map(|library| library.package("clean", NO_INCREMENTAL_DEPENDENCIES));
    let times = take_turns(4, 3, |index| {
        cargo(&clean[index], "clean");
        cargo(&clean[index], "build");
    });
    report("clean build of the library", times[0], &times[1..]);
    scaling();
}

/// One struct with an `offset`, or a `field!`, for each of `fields` fields.
fn wide_source(fields: usize, has_offsets: bool, edit: usize) -> String {
    let each = |line: &dyn Fn(usize) -> String| (0..fields).map(line).collect::<String>();
    let members = each(&|index| {
        let option =
            if has_offsets { format!("#[ubo(offset = {})]", 16 * index) } else { String::new() };
        format!("{option} pub f{index}: f32,\n")
    });
    let paths =
        each(&|index| format!("pub fn p{index}() -> Field<S, f32> {{ field!(S, f{index}) }}\n"));
    format!(
        "#![allow(warnings)] use ubo_core::*; // {edit}\n\
         #[derive(UniformBlock)] pub struct S {{ {members} }}\n\
         pub fn write(value: &S, out: &mut [u8]) {{ value.write_std140(out).unwrap() }}\n{}",
        if has_offsets { "" } else { &paths }
    )
}

fn scaling() {
    println!(
        "\n| `cargo build` of a struct with, for each field | 100 fields, s | 1,000 fields, s \
         | ratio |"
    );
    println!("|{}", " --- |".repeat(4));
    let dependency = concat!("ubo-core.path = '", env!("CARGO_MANIFEST_DIR"), "/../ubo-core'");
    let with_std = Library { dependency, ..LIBRARIES[0] };
    let (folder, mut edit) = (with_std.package("wide", "[profile.dev]\nincremental = false"), 0);
    for (what, has_offsets) in [("an `offset`", true), ("a `field!`", false)] {
        let times = take_turns(2, 3, |index| {
            edit += 1;
            std::fs::write(
                folder.join("src/lib.rs"),
                wide_source([100, 1000][index], has_offsets, edit),
            )
            .unwrap();
            cargo(&folder, "build");
        });
        println!(
            "| {what} | {:.2} | {:.2} | {:.1} |",
            times[0] / 1e9,
            times[1] / 1e9,
            times[1] / times[0]
        );
    }
}
