//! Generated GLSL and the shader reader, against an independent compiler.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;
use ubo_core::{Error, ErrorKind, Glsl, GlslVersion, Layout, Std140, StorageBlock};

use crate::harness::{Suite, Tool};
use crate::reader;
use crate::shapes::{Facts, Shape, ShapeVisitor, visit_all};

pub fn add(suite: &mut Suite) {
    let core = [140, 150, 330, 400, 410, 420, 430, 440, 450, 460].map(GlslVersion::Core);
    for version in core.into_iter().chain([300, 310, 320].map(GlslVersion::Es)) {
        suite.with(
            Tool::Glslang,
            &format!("glslang::generated_glsl_compiles::{version:?}"),
            move || generated_glsl_compiles(version),
        );
    }
    suite.with(Tool::Glslang, "glslang::std140_offsets_agree", || visit_all(&mut Offsets));
    suite.with(
        Tool::Glslang,
        "glslang::the_reader_finds_the_same_lengths",
        the_reader_finds_the_same_lengths,
    );
}

/// Writes a fragment shader into this test's own folder.
fn save(name: &str, source: &str) -> PathBuf {
    let test: String =
        std::env::var("UBO_TEST").unwrap().chars().filter(char::is_ascii_alphanumeric).collect();
    let path = PathBuf::from(format!("{}/{test}/{name}.frag", env!("CARGO_TARGET_TMPDIR")));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, source).unwrap();
    path
}

fn glslang(options: &[&str], files: &[PathBuf]) -> String {
    let output = Command::new("glslangValidator").args(options).args(files).output().unwrap();
    let log = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{log}");
    log
}

/// One `property` of each uniform, from lines such as `B.x: offset 16, type 1406, size 3, ...`.
fn reflect(file: PathBuf, property: &str) -> HashMap<String, usize> {
    let log = glslang(&["-l", "-q", "--reflect-all-block-variables"], &[file]);
    let lines = log.lines().take_while(|line| !line.starts_with("Uniform block reflection"));
    let uniforms = lines.filter_map(|line| {
        let (name, properties) = line.split_once(": ")?;
        let value = properties.split(", ").find_map(|each| each.strip_prefix(property))?;
        Some((name.into(), value.trim().parse().ok()?))
    });
    uniforms.collect()
}

struct Generator {
    version: GlslVersion,
    files: Vec<PathBuf>,
}

impl Generator {
    fn add(&mut self, facts: &Facts, storage: bool, generated: Result<String, Error>) {
        match generated {
            Ok(declarations) => self.save(facts.id, &declarations),
            Err(error) => assert!(
                error.kind() == ErrorKind::Unsupported && !facts.fits(self.version, storage),
                "{error}"
            ),
        }
    }

    fn save(&mut self, name: &str, declarations: &str) {
        let version = match self.version {
            GlslVersion::Core(number) => number.to_string(),
            GlslVersion::Es(number) => format!("{number} es"),
            _ => unreachable!(),
        };
        self.files
            .push(save(name, &format!("#version {version}\n{declarations}void main() {{}}\n")));
    }
}

impl ShapeVisitor for Generator {
    fn uniform<T: Shape + Std140>(&mut self) {
        self.add(&T::FACTS, false, Glsl::new(self.version).uniform::<T>().finish());
    }

    fn storage<T: Shape + StorageBlock>(&mut self) {
        self.add(&T::FACTS, true, Glsl::new(self.version).storage::<T>().finish());
    }
}

fn generated_glsl_compiles(version: GlslVersion) {
    #[derive(ubo_core::GlslStruct)]
    struct Inner {
        basis: [[f32; 3]; 2],
        on: [bool; 2],
    }
    // Every shape has an instance name, which 1.40 lacks.
    #[derive(ubo_core::UniformBlock)]
    #[ubo(binding = 3, layout = "shared", row_major)]
    struct Nameless {
        inner: [Inner; 2],
        count: u32,
    }
    let mut generator = Generator { version, files: Vec::new() };
    generator.save("nameless", &Glsl::new(version).uniform::<Nameless>().finish().unwrap());
    visit_all(&mut generator);
    glslang(&[], &generator.files);
}

struct Offsets;

impl ShapeVisitor for Offsets {
    fn uniform<T: Shape + Std140>(&mut self) {
        let Facts { id, declarations, body, names, .. } = T::FACTS;
        let source = format!(
            "#version 450\n{declarations}{body}\nout uint word; void main() {{ word = probe(int(gl_FragCoord.x)); }}"
        );
        let (theirs, ours) = (reflect(save(id, &source), "offset"), Layout::<T>::std140());
        for (name, _) in names {
            let member = ours.members().iter().find(|member| member.name == *name).unwrap();
            assert_eq!(
                Some(&member.offset),
                theirs.get(name.strip_suffix("[0]").unwrap_or(name)),
                "{id}: {name}"
            );
        }
    }

    fn storage<T>(&mut self) {}
}

/// An `int` expression over literals, the macros `M0`, `M1`... and `F`, and the names in `more`.
fn expression(rng: &mut Rng, depth: usize, macros: usize, more: &[String]) -> String {
    let inner = |rng: &mut Rng| expression(rng, depth - 1, macros, more);
    match rng.usize(if depth == 0 { 0..4 } else { 2..12 }) {
        2 if macros > 0 => format!("M{}", rng.usize(..macros)),
        3 if !more.is_empty() => more[rng.usize(..more.len())].clone(),
        0..4 => {
            [format!("{}", rng.u8(..)), format!("0x{:x}", rng.u8(..)), format!("0{:o}", rng.u8(..))]
                [rng.usize(..3)]
            .clone()
        }
        4 => format!("{} {}", ["-", "~", "+"][rng.usize(..3)], inner(rng)),
        5 => format!("(({}) & 255) {} {}", inner(rng), ["/", "%"][rng.usize(..2)], rng.u8(1..9)),
        6 => {
            format!("((({}) & 255) {} {})", inner(rng), ["<<", ">>"][rng.usize(..2)], rng.u8(0..4))
        }
        7 => format!("F({}, \\\n{})", inner(rng), inner(rng)),
        // glslang cannot paste in an `#if`, and those have no `more`.
        8 if !more.is_empty() => "JOIN(M, 0) /* , ) */".into(),
        _ => format!(
            "{} {} {}",
            inner(rng),
            ["+", "-", "*", "&", "|", "^"][rng.usize(..6)],
            inner(rng)
        ),
    }
}

fn the_reader_finds_the_same_lengths() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut source =
            "#version 450\n#define F(a, b) a + (b) * 2\n#define JOIN(a, b) a ## b\n".to_owned();
        let mut constants = Vec::new();
        for index in 0..4 {
            let [left, right, yes, maybe, no] = [(); 5].map(|()| expression(rng, 2, index, &[]));
            let comparison = ["<", ">=", "==", "!="][rng.usize(..4)];
            source += &format!(
                "#if ({left}) {comparison} ({right}) && !defined(NOPE)\n#define M{index} {yes}\n\
                 #elif defined M{} || NOPE\n#define M{index} {maybe}\n#else\n#define M{index} {no}\n#endif\n",
                rng.usize(..4)
            );
            let [a, b, c] = [(); 3].map(|()| expression(rng, 2, index + 1, &constants));
            source += &format!(
                "const int C{index} = ({a}) < ({b}) ? max({c}, 3) : int(uint({c}) >> 28u);\n"
            );
            constants.push(format!("C{index}"));
        }
        let members: String = (0..6)
            .map(|index| {
                format!("float m{index}[(({}) & 63) + 2];\n", expression(rng, 3, 4, &constants))
            })
            .collect();
        let uses: String =
            (0..6).map(|index| format!("m{index}[int(gl_FragCoord.x)] + ")).collect();
        source += &format!(
            "layout(std140) uniform B {{\n{members}}};\nout float sum; void main() {{ sum = {uses}0.0; }}\n"
        );

        let file = save(&format!("seed{seed}"), &source);
        let mut disk = reader::Disk { root: PathBuf::new(), loaded: Vec::new() };
        let shader = reader::read(&mut disk, file.to_str().unwrap(), &[], &[]).unwrap();
        let members = &shader.blocks[0].block.as_ref().unwrap().members;
        let ours: HashMap<_, _> = members
            .iter()
            .map(|member| (member.name.to_string(), member.lengths[0].unwrap()))
            .collect();
        assert_eq!(ours, reflect(file, "size"), "seed {seed}");
    }
}
