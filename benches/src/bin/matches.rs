//! What `MatchesShader` costs `cargo check`: beside `UniformBlock`, and as its input grows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ubo_benches::take_turns;

/// Each is a member in GLSL, its size and alignment under std140, and a field for each derive.
const TYPES: [(&str, usize, usize, &str, &str); 8] = [
    ("float", 4, 4, "f32", "f32"),
    ("vec3", 12, 16, "[f32; 3]", "[f32; 3]"),
    ("mat4", 64, 16, "[[f32; 4]; 4]", "[[f32; 4]; 4]"),
    ("uint", 4, 4, "u32", "u32"),
    ("vec2", 8, 8, "[f32; 2]", "[f32; 2]"),
    ("vec4", 16, 16, "[f32; 4]", "[f32; 4]"),
    ("mat3", 48, 16, "[[f32; 4]; 3]", "[[f32; 3]; 3]"),
    ("int", 4, 4, "i32", "i32"),
];

/// A crate's source, and its shaders by name.
#[derive(Default)]
struct Crate {
    rust: String,
    shaders: Vec<(String, String)>,
}

/// 200 structs of 12 fields, each with a shader of its own. Under `MatchesShader` they are padded.
fn many_structs(is_padded: bool) -> Crate {
    let mut all = Crate::default();
    for block in 0..200 {
        let (mut fields, mut members, mut end) = (String::new(), String::new(), 0_usize);
        for index in 0..12 {
            let (glsl, size, align, own, packed) = TYPES[(block + index * (1 + block / 8)) % 8];
            let gap = end.next_multiple_of(align) - end;
            if is_padded && gap > 0 {
                fields += &format!("pub _pad{index}: [u8; {gap}], ");
            }
            fields += &format!("pub field_{index}: {}, ", if is_padded { own } else { packed });
            members += &format!("{glsl} field_{index}; ");
            end += gap + size;
        }
        if is_padded && end % 16 > 0 {
            fields += &format!("pub _end: [u8; {}], ", 16 - end % 16);
        }
        let derive = if is_padded { "MatchesShader" } else { "UniformBlock" };
        all.rust += &format!(
            "#[repr(C)] #[derive(ubo_core::{derive})] #[ubo(shader = \"{block}.glsl\")]
            pub struct S{block} {{ {fields}}}\n"
        );
        let shader = format!("layout(std140) uniform S{block} {{ {members}}};");
        all.shaders.push((format!("{block}.glsl"), shader));
    }
    all
}

/// 20 structs, each with an array of `len` structs.
fn long_arrays(len: usize) -> Crate {
    let mut rust = format!("{DERIVE} pub struct Dot {{ pub at: [f32; 3], pub kind: u32 }}\n");
    let mut shader = String::from("struct Dot { vec3 at; uint kind; };\n");
    for block in 0..20 {
        rust += &format!(
            "{DERIVE} #[ubo(shader = \"a.glsl\")]
            pub struct S{block} {{ pub dots: [Dot; {len}] }}\n"
        );
        shader += &format!("layout(std430) buffer S{block} {{ Dot dots[{len}]; }} s{block};\n");
    }
    Crate { rust, shaders: vec![("a.glsl".into(), shader)] }
}

const DERIVE: &str = "#[repr(C)] #[derive(ubo_core::MatchesShader)]";

/// The name of field or member `index` in a struct of many.
type Naming = fn(usize) -> String;

/// What each shape is called, and the names of its fields and members. A `.` in a name puts it in
/// a nested struct.
const SHAPES: [(&str, Naming, Naming); 9] = [
    ("equal names", |at| format!("value_{at}"), |at| format!("value_{at}")),
    ("prefixed names", |at| format!("value_{at}"), |at| format!("uValue{at}")),
    ("other words on both sides", |at| format!("v{at}_data"), |at| format!("m_v{at}")),
    ("words that spell no member", |at| format!("v{at}"), |at| format!("v{at}_w{at}")),
    ("grouped in Rust", |at| format!("g{}.value_{at}", at / 10), |at| format!("value_{at}")),
    (
        "grouped in Rust, prefixed",
        |at| format!("g{}.f{}", at / 10, at % 10),
        |at| format!("m_g{}_f{}", at / 10, at % 10),
    ),
    (
        "grouped in the shader",
        |at| format!("g{}_f{}", at / 10, at % 10),
        |at| format!("g{}.f{}", at / 10, at % 10),
    ),
    ("names that start with `_`", |at| format!("_v{at}"), |at| format!("v{at}")),
    (
        "padding between",
        |at| format!("{}{at}", ["v", "_gap"][at % 2]),
        |at| format!("{}{at}", ["v", "pad"][at % 2]),
    ),
];

/// One struct of `len` floats.
fn many_fields(len: usize, ours: Naming, theirs: Naming) -> Crate {
    /// Gives the nested structs and the body of the outer one. `spell` takes a name and a type.
    fn declare(
        names: Vec<String>,
        spell: fn(&str, Option<&str>) -> String,
        structure: fn(&str, &str) -> String,
    ) -> (String, String) {
        let (mut structs, mut body) = (String::new(), String::new());
        let group = |name: &String| name.split_once('.').map(|(group, _)| group.to_owned());
        for names in names.chunk_by(|a, b| group(a) == group(b)) {
            let own = names.iter().map(|name| spell(name.rsplit('.').next().unwrap(), None));
            let Some(group) = group(&names[0]) else {
                body.extend(own);
                continue;
            };
            structs += &structure(&group.to_uppercase(), &own.collect::<String>());
            body += &spell(&group, Some(&group.to_uppercase()));
        }
        (structs, body)
    }
    let (rust, fields) = declare(
        (0..len).map(ours).collect(),
        |name, ty| format!("pub {name}: {}, ", ty.unwrap_or("f32")),
        |name, body| format!("{DERIVE} pub struct {name} {{ {body}}}\n"),
    );
    let (shader, members) = declare(
        (0..len).map(theirs).collect(),
        |name, ty| format!("{} {name}; ", ty.unwrap_or("float")),
        |name, body| format!("struct {name} {{ {body}}};\n"),
    );
    let shader = format!("{shader}layout(std430) buffer B {{ {members}}};");
    Crate {
        rust: format!("{rust}{DERIVE} #[ubo(shader = \"a.glsl\")] pub struct B {{ {fields}}}\n"),
        shaders: vec![("a.glsl".into(), shader)],
    }
}

/// `count` structs that all name one file.
fn one_file(count: usize) -> Crate {
    let (mut rust, mut shader) = (String::new(), String::new());
    for block in 0..count {
        rust += &format!(
            "{DERIVE} #[ubo(shader = \"a.glsl\")]
            pub struct S{block} {{ pub view: [f32; 16], pub eye: [f32; 3], pub time: f32 }}\n"
        );
        shader += &format!(
            "layout(std140) uniform S{block} {{ mat4 view; vec3 eye; float time; }} s{block};\n"
        );
    }
    Crate { rust, shaders: vec![("a.glsl".into(), shader)] }
}

impl Crate {
    /// Writes it into a package of its own, and gives that folder.
    fn save(&self, name: &str, is_incremental: bool) -> PathBuf {
        let root = env!("CARGO_MANIFEST_DIR");
        let folder = Path::new(root).join("target/matches").join(name);
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n\
             [profile.dev.package.{name}]\nincremental = {is_incremental}\n[dependencies]\n\
             ubo-core = {{ path = '{root}/../ubo-core', default-features = false, \
             features = ['glsl'] }}"
        );
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        self.shaders.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
        folder
    }

    /// Runs `cargo check` after an edit to one function.
    fn check(&self, folder: &Path, edit: usize) {
        let source = format!("{}pub fn edited() -> usize {{ {edit} }}\n", self.rust);
        fs::write(folder.join("lib.rs"), source).unwrap();
        let mut cargo = Command::new("cargo");
        cargo.args(["check", "--quiet"]).current_dir(folder).env("CARGO_TARGET_DIR", "../target");
        assert!(cargo.status().unwrap().success(), "cargo check failed in {}", folder.display());
    }
}

fn main() {
    println!("\n`cargo check` with `MatchesShader`.\n\n| what | s | against | s | ratio |");
    println!("|{}", " --- |".repeat(5));
    let packed = "`UniformBlock` and `shader`";
    let mut races = vec![
        ("200 structs", packed, false, [true, false].map(many_structs)),
        ("200 structs, after an edit", packed, true, [true, false].map(many_structs)),
        ("arrays of 100,000 structs", "arrays of 10", false, [100_000, 10].map(long_arrays)),
        ("250 structs that name one file", "25", false, [250, 25].map(one_file)),
    ];
    races.extend(SHAPES.map(|(what, ours, theirs)| {
        let crates = [500, 50].map(|len| many_fields(len, ours, theirs));
        (what, "50 fields, where this has 500", false, crates)
    }));
    let mut edit = 0;
    for (race, (what, against, is_incremental, crates)) in races.into_iter().enumerate() {
        let folders = [0, 1].map(|at| crates[at].save(&format!("race{race}-{at}"), is_incremental));
        let mut check = |index: usize| {
            edit += 1;
            crates[index].check(&folders[index], edit);
        };
        (0..2).for_each(&mut check);
        let times = take_turns(2, 3, check);
        let (ours, theirs) = (times[0] / 1e9, times[1] / 1e9);
        println!("| {what} | {ours:.2} | {against} | {theirs:.2} | {:.2} |", ours / theirs);
    }
}
