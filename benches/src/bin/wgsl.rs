//! The cost of reading WGSL: at run time against naga, as a shader grows, and in a build.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ubo_benches::{heading, interleave, median, row, take_turns};
use ubo_core::ShaderBlocks;

/// Counts the bytes that are asked for.
struct Counting;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to the system's allocator with its own arguments.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // There is one thread, and an atomic addition would show in the times.
        ALLOCATED.store(ALLOCATED.load(Relaxed) + layout.size(), Relaxed);
        // SAFETY: `System::alloc` has the contract of this method.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` took `pointer` from the system's allocator, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// A function of 20 lines. Functions are most of a renderer's text.
fn function(name: &str) -> String {
    let step = |line| {
        format!(
            "    // Bend the colour towards the light.\n    \
             if x.w > {line}.0 {{ x = mix(x, normalize(x * v + vec4f(0.5)), saturate(v.x)); }}\n"
        )
    };
    let steps: String = (0..8).map(step).collect();
    format!("fn {name}(v: vec4f) -> vec4f {{\n    var x = v;\n{steps}    return x;\n}}\n")
}

const MEMBERS: &str =
    "view: mat4x4f,\n    eye: vec3f, // In metres.\n    gain: f32,\n    uv: vec2f,";

/// A shader with this many blocks, and a function for each.
fn shader(blocks: usize) -> String {
    let each = |n| {
        format!(
            "const N{n} = 2 * 2;\nstruct S{n} {{\n    {MEMBERS}\n    \
             taps: array<vec4f, N{n}>,\n}}\n\
             @group(0) @binding({n}) var<uniform> s{n}: S{n};\n{}",
            function(&format!("f{n}"))
        )
    };
    (0..blocks).map(each).collect()
}

fn read(text: &str) {
    black_box(ShaderBlocks::from_wgsl(black_box(text)).unwrap());
}

fn at_run_time() {
    heading("WGSL:");
    let scene = include_str!("../../../tests/shaders/wgsl/scene.wgsl");
    let mut texts =
        vec![("only declarations".into(), scene.into()), ("4 blocks".into(), shader(4))];
    texts.extend(
        std::env::args().skip(1).map(|path| (path.clone(), fs::read_to_string(path).unwrap())),
    );
    for (what, text) in &texts {
        let parse = || drop(naga::front::wgsl::parse_str(black_box(text)).unwrap());
        row(&format!("`from_wgsl`, {what}"), "naga's parse", || read(text), parse);
    }

    let texts = [shader(250), shader(2500)];
    let times = interleave(2, 21, |index, count| (0..count).for_each(|_| read(&texts[index])));
    let bytes = texts.each_ref().map(|text| {
        let before = ALLOCATED.load(Relaxed);
        read(text);
        (ALLOCATED.load(Relaxed) - before) as f64
    });
    let sizes = texts.map(|text| text.len() as f64);
    println!("\n| `from_wgsl` | 250 blocks | 2,500 blocks | ratio |\n|{}", " --- |".repeat(4));
    for (what, all) in [("text, MB", &sizes[..]), ("time, ms", &times), ("allocated, MB", &bytes)] {
        println!("| {what} | {:.2} | {:.2} | {:.1} |", all[0] / 1e6, all[1] / 1e6, all[1] / all[0]);
    }
}

/// Runs Cargo in `folder`, and returns its processor time in seconds, as the shell reports it.
fn cargo(folder: &Path, command: &str) -> f64 {
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("TIMEFORMAT='%U %S'; time cargo {command} --quiet")]);
    let output = shell.current_dir(folder).env("CARGO_TARGET_DIR", "../target").output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{log}");
    log.lines().last().unwrap().split(' ').map(|time| time.parse::<f64>().unwrap()).sum()
}

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A crate that depends on ubo-core with only these features.
fn package(name: &str, features: &str) -> PathBuf {
    let root = env!("CARGO_MANIFEST_DIR");
    let folder = Path::new(root).join("target/wgsl").join(name);
    // Cargo builds a path dependency incrementally, which is slower, but never one from a registry.
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n\
         ubo-core = {{ path = '{root}/../ubo-core', default-features = false, \
         features = [{features}] }}\n[profile.dev.package.'*']\nincremental = false"
    );
    write(folder.join("Cargo.toml"), &manifest);
    write(folder.join("src/lib.rs"), "");
    cargo(&folder, "fetch");
    folder
}

/// 50 shaders and 150 modules. A shader imports from five modules, and its block needs two.
fn write_tree(folder: &Path, is_wesl: bool) {
    let import = |module: usize, item: &str| match is_wesl {
        true => format!("import package::d{}::m{module}::{item};\n", module % 10),
        false => format!("#import engine::m{module}::{item}\n"),
    };
    let functions: String = (0..4).map(|n| function(&format!("f{n}"))).collect();
    for n in 0..150 {
        let head =
            if is_wesl { String::new() } else { format!("#define_import_path engine::m{n}\n") };
        let count = import((n + 50) % 150, "COUNT as TAPS");
        let types = "const COUNT = 4;\nalias Taps = array<vec4f, TAPS>;\n";
        write(
            folder.join(format!("d{}/m{n}.wgsl", n % 10)),
            &[&head, &count, types, &functions].concat(),
        );
    }
    for n in 0..50 {
        let calls: String =
            (0..4).map(|it| import(100 + (n + it) % 50, &format!("f{it} as g{it}"))).collect();
        let text = format!(
            "{}{calls}struct S{n} {{\n    {MEMBERS}\n    taps: Taps,\n}}\n\
             @group(0) @binding(0) var<uniform> s: S{n};\n{functions}\
             fn main() {{ g0(g1(g2(g3(s.taps[0])))); }}\n",
            import(n, "Taps")
        );
        write(folder.join(format!("s{n}.wgsl")), &text);
    }
}

/// 50 structs, which name the shaders of `tree` if there is one.
fn structs(tree: Option<&str>, edit: usize) -> String {
    let each = |n| {
        let options =
            tree.map(|tree| format!("shader = \"{tree}/s{n}.wgsl\", include_dirs(\"{tree}\")"));
        format!(
            "#[derive(ubo_core::UniformBlock)] #[ubo(layout = \"wgsl\", {})] pub struct S{n} {{
                pub view: [[f32; 4]; 4], pub eye: [f32; 3], pub gain: f32, pub uv: [f32; 2],
                #[ubo(array)] pub taps: [[f32; 4]; 4],
            }}\n",
            options.unwrap_or_default()
        )
    };
    (0..50).map(each).collect::<String>() + &format!("pub fn edited() -> usize {{ {edit} }}\n")
}

fn in_a_build() {
    println!("\n| build | without, s | with, s | ratio |\n|{}", " --- |".repeat(4));
    let report = |what: &str, without: f64, with: f64| {
        println!("| {what} | {without:.2} | {with:.2} | {:.2} |", with / without);
    };
    let folders = [package("without", "'default'"), package("with", "'default', 'wgsl'")];
    let mut times = [Vec::new(), Vec::new()];
    take_turns(2, 3, |index| {
        cargo(&folders[index], "clean");
        times[index].push(cargo(&folders[index], "build"));
    });
    let [without, with] = times.map(median);
    report("the feature `wgsl`: a clean build's processor time", without, with);

    // A crate for each, so that only the edit is new to rustc.
    let trees = [None, Some("wesl"), Some("naga_oil")];
    let folders = trees.map(|tree| package(tree.unwrap_or("no_shader"), "'wgsl'"));
    write_tree(&folders[1].join("wesl"), true);
    write_tree(&folders[2].join("naga_oil"), false);
    let (mut times, mut edit) = ([const { Vec::new() }; 3], 0);
    take_turns(3, 9, |index| {
        edit += 1;
        write(folders[index].join("src/lib.rs"), &structs(trees[index], edit));
        times[index].push(cargo(&folders[index], "check"));
    });
    let [without, wesl, naga_oil] = times.map(median);
    report("`shader` on 50 structs, in 200 files of WESL: `cargo check`", without, wesl);
    report("`shader` on 50 structs, in 200 files of naga_oil's: `cargo check`", without, naga_oil);
}

/// With the paths of shaders as arguments, it times those too, and no build.
fn main() {
    at_run_time();
    if std::env::args().len() == 1 {
        in_a_build();
    }
}
