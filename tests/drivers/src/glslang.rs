//! Generated GLSL and the shader reader, against an independent compiler.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;
use ubo_core::{Error, ErrorKind, Glsl, GlslVersion, Layout, Std140, StorageBlock};

use crate::harness::{Suite, Tool};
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
    suite.with(Tool::Glslang, "glslang::constant_expressions_agree", constant_expressions_agree);
    suite.with(Tool::Glslang, "glslang::handles_and_long_integers", handles_and_long_integers);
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

/// A compute shader as SPIR-V for OpenGL, with no names.
pub fn to_spirv(source: &str) -> Vec<u8> {
    to_spirv_with(&["-g0"], source)
}

pub fn to_spirv_with(options: &[&str], source: &str) -> Vec<u8> {
    let file = save("spirv", source);
    let binary = file.with_extension("spv");
    glslang(&[options, &["-G", "-S", "comp", "-o", binary.to_str().unwrap()]].concat(), &[file]);
    fs::read(binary).unwrap()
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
            "#version 450\n{declarations}{body}\nout uint word; \
             void main() {{ word = probe(int(gl_FragCoord.x)); }}"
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
                 #elif defined M{} || NOPE\n#define M{index} {maybe}\n#else\n#define M{index} \
                 {no}\n#endif\n",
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
            "layout(std140) uniform B {{\n{members}}};\nout float sum; \
             void main() {{ sum = {uses}0.0; }}\n"
        );

        let file = save(&format!("seed{seed}"), &source);
        assert_same_lengths(&source, file);
    }
}

/// The first block has only arrays, and the shader uses them all.
fn assert_same_lengths(source: &str, file: PathBuf) {
    let blocks = ubo_core::ShaderBlocks::from_glsl(source).unwrap();
    let block = blocks.iter().next().unwrap().unwrap();
    let length =
        |member: &ubo_core::MemberInfo| (member.name.replace("[0]", ""), member.array_size);
    let ours: HashMap<_, _> = block.members().iter().map(length).collect();
    assert_eq!(ours, reflect(file, "size"), "{source}");
}

fn constant_expressions_agree() {
    let constants = "#version 460
        #extension GL_ARB_gpu_shader_int64 : require
        struct P { int a; uvec2 b; float c[2]; };
        const P p = P(3, uvec2(4, 5), float[2](1.5, 2.5)), q = { 6, { 7, 8 }, { 9, 10 } };
        const float TAPS[] = float[](0.25, sin(1.0), 2.5e+1), HALF = 1 / 2.;
        const int GRID[2][3] = { { 2, 3, 4 }, int[](5, 6, 7) };
        highp const ivec3 SIZE = ivec3(ivec2(4), 9) + 1;
        const mat3x2 M = mat3x2(1);
        const bool ON = SIZE.xy == ivec2(5) && !(HALF > 1);
        int f(const int SIZE);\n";
    let lengths = [
        "p.a + p.b.y",
        "int(p.c[1] * 2)",
        "q.b[0] + int(q.c[1])",
        "TAPS.length()",
        "GRID[1][2]",
        "GRID[0].length()",
        "SIZE.z",
        "SIZE.zyx.s * SIZE.length()",
        "(-SIZE % 4 + 9).length()",
        "M.length() * M[0].length()",
        "ON ? 2 : 3",
        "int(floor(-HALF)) + 9",
        "int(ceil(7.0 / 2))",
        "int(pow(2.0, 5.0))",
        "int(exp2(3.0) + log2(16.0) + sqrt(81.0))",
        "int(mod(7.5, 4.0) * 2)",
        "max(SIZE, 7).y",
        "clamp(99u, 2u, 6u)",
        "sign(-5) + 4",
        "int(round(2.6) + fract(1.5) * 2)",
        "uint(true) + uint(bool(7))",
        "0xFFFFFFFFu >> 29",
        "-7 / 2 + 9",
        "int(5ul)",
        "__LINE__",
        "__VERSION__ / 100",
        "GL_ARB_gpu_shader_int64 + GL_core_profile",
        "GL_FRAGMENT_PRECISION_HIGH + 1",
    ];
    let members: String = lengths
        .iter()
        .enumerate()
        .map(|(index, length)| format!("float m{index}[{length}];\n"))
        .collect();
    let uses: String =
        (0..lengths.len()).map(|index| format!("m{index}[int(gl_FragCoord.x)] + ")).collect();
    let source = format!(
        "{constants}layout(std140) uniform B {{\n{members}}};\nout float sum; \
         void main() {{ sum = {uses}0.0; }}\n"
    );
    assert_same_lengths(&source, save("constants", &source));
}

/// No driver here has bindless handles. The offsets are those of glium's issue 243 and encase's
/// issue 74.
fn handles_and_long_integers() {
    #[derive(ubo_core::UniformBlock)]
    struct B {
        albedo: u64,
        gloss: f32,
        ticks: [i64; 3],
    }
    let generated = Glsl::new(GlslVersion::Core(450)).uniform::<B>().finish().unwrap();
    let main = "out float sum; void main() { sum = gloss + float(ticks.z) + float(albedo); }";
    let offsets = reflect(save("integers", &format!("#version 450\n{generated}{main}")), "offset");
    let ours = Layout::<B>::fixed();
    assert_eq!(
        offsets,
        ours.members().iter().map(|member| (member.name.clone(), member.offset)).collect()
    );

    let bindless = generated
        .replace("uint64_t", "sampler2D")
        .replace("require\n", "require\n#extension GL_ARB_bindless_texture : require\n");
    let source = format!(
        "#version 450\n{bindless}{}",
        main.replace("float(albedo)", "texture(albedo, vec2(0)).x")
    );
    assert_eq!(Layout::<B>::from_source(&source).unwrap(), ours);
    assert_eq!(reflect(save("handles", &source), "offset"), offsets);
}
