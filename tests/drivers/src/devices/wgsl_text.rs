//! The WGSL reader on random text: aliases, constants, shadowed names and attributes, in any order.
//! naga's module and a device say where each member is.

use devices::Wgpu;
use devices::wgpu::naga::{self, ArraySize, Handle, Module, TypeInner};
use fastrand::Rng;
use ubo_core::{DynamicBlock, ErrorKind, Schema, ShaderBlocks};

use crate::harness::{Suite, Tool};

const SEEDS: u64 = if cfg!(feature = "sweep") { 1500 } else { 150 };

pub fn add(suite: &mut Suite) {
    suite.with(Tool::Nothing, "wgsl_text::naga_agrees", naga_agrees);
    suite.with(Tool::Vulkan(false), "wgsl_text::a_device_agrees", a_device_agrees);
}

/// What an expression gives. The abstract kinds mix with the others.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Real,
    Signed,
    Unsigned,
    Float,
}

const KINDS: [Kind; 5] = [Kind::Whole, Kind::Real, Kind::Signed, Kind::Unsigned, Kind::Float];

struct Writer {
    rng: Rng,
    declarations: Vec<String>,
    constants: Vec<(String, Kind)>,
    types: Vec<String>,
    /// Predeclared names that nothing else here uses, so that a declaration may take them.
    spare: Vec<&'static str>,
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn name(&mut self) -> String {
        let spare = (self.rng.u8(..4) == 0).then(|| self.spare.pop()).flatten();
        spare.map_or(format!("n{}", self.declarations.len()), String::from)
    }

    fn leaf(&mut self, kind: Kind) -> String {
        let constants: Vec<_> = self.constants.iter().filter(|it| it.1 == kind).cloned().collect();
        let (n, m) = (self.rng.u32(1..40), self.rng.u32(..100));
        match kind {
            _ if !constants.is_empty() && self.rng.bool() => self.pick(&constants).0,
            Kind::Whole => self.pick(&[format!("{n}"), format!("{n:#x}"), format!("(-{n})")]),
            Kind::Real => {
                self.pick(&[format!("{n}.{m}"), format!("{m}e-1"), format!("{n:#x}.8p1")])
            }
            Kind::Signed => self.pick(&[format!("{n}i"), format!("(-{n}i)")]),
            Kind::Unsigned => self.pick(&[format!("{n}u"), format!("{n:#X}u")]),
            Kind::Float => self.pick(&[format!("{n}.{m}f"), format!("{n}f")]),
        }
    }

    fn expression(&mut self, kind: Kind, depth: u8) -> String {
        if depth == 0 {
            return self.leaf(kind);
        }
        let is_float = matches!(kind, Kind::Real | Kind::Float);
        let plain = if is_float { Kind::Real } else { Kind::Whole };
        let (other, any) = (self.pick(&[kind, kind, plain]), self.pick(&KINDS));
        let [a, b, c] = [kind, other, any].map(|kind| self.expression(kind, depth - 1));
        let b = if kind == Kind::Unsigned && other == plain { format!("abs({b})") } else { b };
        let (index, operator) = (self.rng.u8(..2), self.pick(&["+", "-", "*", "/", "%"]));
        let scalar = ["", "", "i32", "u32", "f32"][kind as usize];
        match (self.rng.u8(..12), is_float) {
            (0, _) => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            (1, _) => format!("select({a}, {b}, ({c} {} 9))", self.pick(&["<", ">=", "!="])),
            (2, _) => format!("(vec2({a}, {b}) * 3).yx[{index}]"),
            (3, _) => format!("array({a}, {b})[{index}]"),
            (4 | 5, _) if !scalar.is_empty() => format!("{scalar}(abs({c}))"),
            (6, true) => format!("{}({a})", self.pick(&["floor", "ceil", "round", "trunc"])),
            (6, false) => format!("({a} {} {b})", self.pick(&["&", "|", "^"])),
            (7, false) => format!("({a} {} {}u)", self.pick(&["<<", ">>"]), self.rng.u8(..4)),
            (8, false) if !scalar.is_empty() => {
                let names = ["countOneBits", "firstLeadingBit", "countLeadingZeros"];
                format!("{}({a})", self.pick(&names))
            }
            (9, _) => format!("({b} * 7 + {a} * 100)"),
            _ if operator == "-" && kind == Kind::Unsigned => format!("({a} + {b})"),
            _ => format!("({a} {operator} {b})"),
        }
    }

    /// An expression from 1 to `most`.
    fn count(&mut self, most: u32) -> String {
        let (kind, depth) = (self.pick(&KINDS), self.rng.u8(..3));
        format!("u32(abs({})) % {most} + 1", self.expression(kind, depth))
    }

    fn constant(&mut self) {
        let kind = self.pick(&KINDS);
        let (value, name) = (self.expression(kind, 2), self.name());
        let (ty, kind) = match (kind, self.rng.bool()) {
            (Kind::Whole, true) => (": i32", Kind::Signed),
            (Kind::Real, true) => (": f32", Kind::Float),
            _ => ("", kind),
        };
        self.declarations.push(format!("const {name}{ty} = {value};"));
        self.constants.push((name, kind));
    }

    fn ty(&mut self) -> String {
        let (columns, rows) = (self.rng.u8(2..5), self.rng.u8(2..5));
        match self.rng.u8(..9) {
            0..3 if !self.types.is_empty() => self.pick(&self.types.clone()),
            3 => format!("array<{}, {}>", self.ty(), self.count(3)),
            4 => format!("vec{rows}{}", self.pick(&["f", "u", "<i32>", " < f32, >"])),
            5 => format!("mat{columns}x{rows}{}", self.pick(&["f", "<f32>"])),
            _ => self.pick(&["f32", "u32", "i32"]).into(),
        }
    }

    fn structure(&mut self, name: String) {
        let members = (0..self.rng.u8(1..5)).map(|index| match self.rng.u8(..8) {
            0 => format!("@align(4 << ({})) m{index}: vec2f", self.count(4)),
            1 | 2 => format!("@size(4 * ({})) m{index}: f32", self.count(61)),
            _ => format!("m{index} /* : /* , */ */ : {}", self.ty()),
        });
        let members = members.collect::<Vec<_>>().join(", // }\n ");
        self.declarations.push(format!("struct {name} {{ {members} }}"));
        self.types.push(name);
    }
}

fn text(seed: u64) -> String {
    let spare = vec!["vec4h", "f16", "mat2x2h", "sqrt", "vec3i", "dot", "atomic"];
    let (declarations, constants, types) = Default::default();
    let mut writer = Writer { rng: Rng::with_seed(seed), declarations, constants, types, spare };
    writer.rng.shuffle(&mut writer.spare);
    (0..4).for_each(|_| writer.constant());
    for _ in 0..4 {
        let name = writer.name();
        if writer.rng.bool() {
            writer.structure(name);
        } else {
            let ty = writer.ty();
            writer.declarations.push(format!("alias {name} = {ty};"));
            writer.types.push(name);
        }
    }
    writer.structure("B".into());
    writer.declarations.push("@group(0) @binding(0) var<storage> b: B;".into());
    writer.declarations.push("fn f() { const n0 = 1; let n1 = n0; }".into());
    writer.rng.shuffle(&mut writer.declarations);
    writer.declarations.join("\n")
}

/// The path and the offset of each scalar, vector and matrix, with the suffix for its last scalar.
fn leaves(
    module: &Module,
    ty: Handle<naga::Type>,
    path: String,
    at: u32,
) -> Vec<(String, u32, String)> {
    let last = match module.types[ty].inner {
        TypeInner::Struct { ref members, .. } => {
            let each = members.iter().flat_map(|member| {
                let path = format!("{path}.{}", member.name.as_ref().unwrap());
                leaves(module, member.ty, path, at + member.offset)
            });
            return each.collect();
        }
        TypeInner::Array { base, size: ArraySize::Constant(len), stride } => {
            let element =
                |index| leaves(module, base, format!("{path}[{index}]"), at + index * stride);
            return (0..len.get()).flat_map(element).collect();
        }
        TypeInner::Vector { size, .. } => format!("[{}]", size as u8 - 1),
        TypeInner::Matrix { columns, rows, .. } => {
            format!("[{}][{}]", columns as u8 - 1, rows as u8 - 1)
        }
        _ => String::new(),
    };
    vec![(path, at, last)]
}

struct Case {
    text: String,
    schema: Schema,
    leaves: Vec<(String, u32, String)>,
}

/// Writes each "`@align(32)` on `S.m1`" that `error` asks for into `text`.
fn apply_cure(text: &mut String, error: &str) {
    let quoted: Vec<&str> = error.split_once(": write ").unwrap().1.split('`').collect();
    for step in quoted.chunks_exact(4) {
        let (owner, member) = step[3].split_once('.').unwrap();
        let start = text.find(&format!("struct {owner} {{")).unwrap();
        text.insert_str(start + text[start..].find(&format!(" {member} ")).unwrap(), step[1]);
    }
}

/// `None` if naga refuses the text, as for a division by zero.
fn case(seed: u64) -> Option<Case> {
    let by_naga = |text: &str| {
        let module = naga::front::wgsl::parse_str(text).ok()?;
        let (_, variable) = module.global_variables.iter().next().unwrap();
        Some(leaves(&module, variable.ty, String::new(), 0))
    };
    let by_us = |text: &str| ShaderBlocks::from_wgsl(text).and_then(|blocks| blocks.get("b"));
    let mut text = text(seed);
    by_naga(&text)?;
    // Where naga and the specification differ, the error's cure has to make them agree.
    while let Some(error) = by_us(&text).err().filter(|it| it.kind() == ErrorKind::Unsupported) {
        let before = text.clone();
        apply_cure(&mut text, &error.to_string());
        assert!(text != before && text.len() < 1 << 16, "seed {seed}: {error}\n{text}");
    }
    let schema = match by_us(&text) {
        // naga clamps a float that is too large for an integer, and ubo refuses it.
        Err(error) if error.to_string().contains("does not fit") => return None,
        // naga's remainder of floats is exact, and ubo refuses one where Tint's differs.
        Err(error) if error.to_string().contains("a float's `%`") => return None,
        outcome => outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}")),
    };
    Some(Case { leaves: by_naga(&text).unwrap(), text, schema })
}

/// Puts `value` into the last scalar of the member at `path`.
fn mark(block: &mut DynamicBlock, path: &str, value: f64) {
    let mut numbers = block.numbers(path).unwrap();
    *numbers.last_mut().unwrap() = value;
    block.set_numbers(path, &numbers).unwrap();
}

fn naga_agrees() {
    let cases: Vec<Case> = (0..SEEDS).filter_map(case).collect();
    assert!(cases.len() as u64 > SEEDS / 2, "only {} texts are valid", cases.len());
    for Case { text, schema, leaves } in cases {
        let mut block = DynamicBlock::new(&schema).unwrap();
        let mut scalars = 0;
        for (path, ..) in &leaves {
            let mut numbers = block.numbers(&path[1..]).expect(&text);
            (numbers[0], scalars) = (1.0, scalars + numbers.len());
            block.set_numbers(&path[1..], &numbers).unwrap();
        }
        let words = block.bytes().chunks(4).zip((0..).step_by(4));
        let ours = words.filter(|(word, _)| *word != [0; 4]).map(|(_, offset)| offset);
        assert!(ours.eq(leaves.iter().map(|(_, offset, _)| *offset)), "{text}");
        let each = schema.paths().map(|(path, _)| block.numbers(&path).unwrap().len());
        assert_eq!(each.sum::<usize>(), scalars, "{text}");
    }
}

fn a_device_agrees() {
    let gpu = Wgpu::open().unwrap();
    for Case { text, schema, mut leaves } in (0..SEEDS / 10).filter_map(case) {
        leaves.drain(..leaves.len().saturating_sub(32));
        let mut block = DynamicBlock::new(&schema).unwrap();
        let mut body = String::new();
        for (index, (path, _, last)) in leaves.iter().enumerate() {
            mark(&mut block, &path[1..], index as f64 + 1.0);
            body += &format!("seen[{index}] = u32(b{path}{last});");
        }
        let source = format!(
            "{text} @group(0) @binding(1) var<storage, read_write> seen: array<u32>;
            @compute @workgroup_size(1) fn main() {{ {body} }}"
        );
        let seen = gpu.compute(&source, block.bytes(), &[], leaves.len());
        assert!(seen.into_iter().eq(1..=leaves.len() as u32), "{source}");
    }
}
