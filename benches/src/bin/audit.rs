//! What `Audit` costs in a debug build: beside reading each file once with `ShaderReader`, and as
//! the project grows.
//!
//! It writes a project at each size, with a program that does either job and prints its time and
//! its peak of heap memory. The shaders have hardly any code, which is the worst case for the
//! audit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ubo_benches::median;

/// The smaller project. Of its structs, one is in each header, and each of the others is declared
/// in two shaders.
const FILES: usize = 1000;
const STRUCTS: usize = 500;
const HEADERS: usize = 20;
const HEADERS_IN_A_SHADER: usize = 3;

/// Each takes 16 bytes or a multiple, so that no order of them needs padding. The columns are GLSL,
/// WGSL and Rust.
const TYPES: [[&str; 3]; 4] = [
    ["vec4", "vec4f", "[f32; 4]"],
    ["mat4", "mat4x4f", "[[f32; 4]; 4]"],
    ["uvec4", "vec4u", "[u32; 4]"],
    ["ivec4", "vec4i", "[i32; 4]"],
];
const NAMES: [&str; 8] = ["color", "view", "light", "depth", "bone", "tint", "scale", "flags"];

const PROGRAM: &str = include_str!("../audit_program.rs");

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Glsl,
    Wesl,
    NagaOil,
    /// GLSL in which no block has its struct's name, so that all of both are faults.
    Misnamed,
}

struct Project {
    folder: PathBuf,
    scale: usize,
}

/// The name of each member of block `index`, and its type in each language.
fn members(index: usize) -> impl Iterator<Item = (&'static str, [&'static str; 3])> {
    (0..NAMES.len()).map(move |at| (NAMES[at], TYPES[(index >> at ^ at) % TYPES.len()]))
}

impl Scheme {
    fn folder(self) -> &'static str {
        ["glsl", "wesl", "naga_oil", "misnamed"][self as usize]
    }

    fn block(self, index: usize) -> String {
        let list = |member: fn(&str, [&str; 3]) -> String| -> String {
            members(index).map(|(name, types)| member(name, types)).collect()
        };
        let name = if self == Scheme::Misnamed { "Other" } else { "Block" };
        match self {
            Scheme::Glsl | Scheme::Misnamed => {
                let members = list(|name, types| format!("    {} {name};\n", types[0]));
                format!("layout(std140) uniform {name}{index} {{\n{members}}} b{index};\n")
            }
            Scheme::Wesl | Scheme::NagaOil => {
                let members = list(|name, types| format!("    {name}: {},\n", types[1]));
                format!("struct Block{index} {{\n{members}}}\n")
            }
        }
    }

    /// The file's name and its text.
    fn header(self, index: usize) -> (String, String) {
        let block = self.block(index);
        match self {
            Scheme::Glsl | Scheme::Misnamed => (format!("h{index}.glsl"), block),
            Scheme::Wesl => (format!("h{index}.wesl"), block),
            Scheme::NagaOil => {
                (format!("h{index}.wgsl"), format!("#define_import_path h{index}\n{block}"))
            }
        }
    }

    /// The name and the text of shader `number`, which declares the block `own`.
    fn shader(self, number: usize, own: usize, headers: &[usize]) -> (String, String) {
        let import = |index: &usize| match self {
            Scheme::Glsl | Scheme::Misnamed => format!("#include \"h{index}.glsl\"\n"),
            Scheme::Wesl => format!("import package::h{index}::Block{index};\n"),
            Scheme::NagaOil => format!("#import h{index}::Block{index}\n"),
        };
        let start = headers.iter().map(import).collect::<String>() + &self.block(own);
        let variable = |(binding, index): (usize, &usize)| {
            format!("@group(0) @binding({binding}) var<uniform> b{index}: Block{index};\n")
        };
        let variables: String = headers.iter().chain([&own]).enumerate().map(variable).collect();
        let in_wgsl = format!("{start}{variables}@fragment fn shade() {{}}\n");
        match self {
            Scheme::Glsl | Scheme::Misnamed => {
                (format!("s{number}.frag"), format!("#version 430\n{start}void main() {{}}\n"))
            }
            Scheme::Wesl => (format!("s{number}.wesl"), in_wgsl),
            Scheme::NagaOil => (format!("s{number}.wgsl"), in_wgsl),
        }
    }
}

impl Project {
    /// With `names_files`, each struct has the option `shader`, and only GLSL is written.
    fn build(scale: usize, names_files: bool) -> Project {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let name = format!("audit-{scale}-{names_files}");
        let project = Project { folder: root.join("target/audit").join(&name), scale };
        let _ = fs::remove_dir_all(&project.folder);
        let schemes = [Scheme::Glsl, Scheme::Wesl, Scheme::NagaOil, Scheme::Misnamed];
        schemes[..if names_files { 1 } else { 4 }].iter().for_each(|&it| project.write_shaders(it));

        let headers = HEADERS * scale;
        let item = |index: usize| {
            let fields: String =
                members(index).map(|(name, it)| format!("{name}: {}, ", it[2])).collect();
            let file = match index.checked_sub(headers) {
                None => format!("shader = \"glsl/h{index}.glsl\""),
                Some(first) => {
                    let second = first + (STRUCTS - HEADERS) * scale;
                    let third =
                        Some(2 * second - first).filter(|&it| it < (FILES - HEADERS) * scale);
                    let all = [first, second].into_iter().chain(third);
                    all.map(|number| format!("shader = \"glsl/s{number}.frag\", ")).collect()
                }
            };
            let option = if names_files { format!("#[ubo({file})]") } else { String::new() };
            format!(
                "#[repr(C)] #[derive(ubo_core::MatchesShader)] {option} \
                 struct Block{index} {{ {fields}}}\n"
            )
        };
        let structs: String = (0..STRUCTS * scale).map(item).collect();
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n\
             [[bin]]\nname = '{name}'\npath = 'main.rs'\n\
             [dependencies]\nubo-core = {{ path = {:?}, default-features = false, features = \
             ['audit', 'glsl', 'wgsl'] }}\n",
            root.join("../ubo-core")
        );
        fs::write(project.folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(project.folder.join("main.rs"), [PROGRAM, &structs].concat()).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet"]).env("CARGO_TARGET_DIR", "../target");
        assert!(cargo.current_dir(&project.folder).status().unwrap().success());
        project
    }

    fn write_shaders(&self, scheme: Scheme) {
        let folder = self.folder.join(scheme.folder());
        fs::create_dir_all(&folder).unwrap();
        let (headers, own_blocks) = (HEADERS * self.scale, (STRUCTS - HEADERS) * self.scale);
        let shader = |number: usize| {
            let included: Vec<usize> =
                (0..HEADERS_IN_A_SHADER).map(|it| (number + it) % headers).collect();
            scheme.shader(number, headers + number % own_blocks, &included)
        };
        let shaders = (0..(FILES - HEADERS) * self.scale).map(shader);
        for (name, text) in (0..headers).map(|index| scheme.header(index)).chain(shaders) {
            fs::write(folder.join(name), text).unwrap();
        }
    }

    /// The seconds and the bytes that the program takes for `job`.
    fn run(&self, job: &str, scheme: Scheme) -> [f64; 2] {
        let name = self.folder.file_name().unwrap();
        let mut program = Command::new(self.folder.join("../target/debug").join(name));
        program.args([job, scheme.folder()]).env("CARGO_PKG_NAME", name);
        let output = program.current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        let figures: Vec<f64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
        [figures[0], figures[1]]
    }
}

fn row(what: &str, [small, large]: &[Project; 2], scheme: Scheme) {
    let job = if scheme == Scheme::Misnamed { "fail" } else { "pass" };
    let contenders = [(small, "read"), (small, job), (large, job)];
    let rounds: Vec<[[f64; 2]; 3]> =
        (0..5).map(|_| contenders.map(|(project, job)| project.run(job, scheme))).collect();
    let figure = |contender: usize, column: usize| {
        median(rounds.iter().map(|it| it[contender][column]).collect())
    };
    let [read, audit, larger] = [0, 1, 2].map(|contender| figure(contender, 0));
    let memory = figure(2, 1) / figure(1, 1);
    println!(
        "| {what} | {audit:.2} | {:.2} | {:.1} | {:.1} | {memory:.1} |",
        audit / read,
        figure(1, 1) / 1e6,
        larger / audit
    );
}

fn main() {
    println!("\n`Audit` of {FILES} files and {STRUCTS} structs, in a debug build\n");
    println!("| project | s | over `ShaderReader` | MB | time at 10 x | memory at 10 x |");
    println!("|{}", " --- |".repeat(6));
    let by_name = [1, 10].map(|scale| Project::build(scale, false));
    row("GLSL", &by_name, Scheme::Glsl);
    row("WESL", &by_name, Scheme::Wesl);
    row("naga_oil", &by_name, Scheme::NagaOil);
    row(
        "GLSL, each struct with `shader`",
        &[1, 10].map(|scale| Project::build(scale, true)),
        Scheme::Glsl,
    );
    row("GLSL, each struct and each block a fault", &by_name, Scheme::Misnamed);
}
