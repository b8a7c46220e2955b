//! Random shaders, each with a `repr(C)` twin that is padded by hand, and with copies of that twin
//! that have one slip each. The offsets here are those of OpenGL 4.6, section 7.6.2.2.

use std::fmt::Write;
use std::fs;

use fastrand::Rng;

const SCALARS: [&str; 3] = ["f32", "i32", "u32"];
const SLIPS: [&str; 6] = ["pad_dropped", "pad_added", "swapped", "retyped", "length", "stride"];

/// A shader's type. A scalar is an index into `SCALARS`.
enum Ty {
    Vector { scalar: usize, len: usize },
    Matrix { columns: usize, rows: usize },
    Array(Box<Ty>, usize),
    Struct(String, Vec<(String, Ty)>),
}

/// A Rust type. `Lanes` is one scalar, or an array of them.
#[derive(Clone)]
enum Rust {
    Lanes { scalar: usize, len: usize },
    Array(Box<Rust>, usize),
    Struct(String, Vec<Field>),
}

#[derive(Clone)]
struct Field {
    name: String,
    ty: Rust,
    /// `None` for padding.
    member: Option<usize>,
}

impl Ty {
    fn random_struct(rng: &mut Rng, name: String, depth: usize) -> Ty {
        let members = (0..rng.usize(2..6)).map(|index| {
            let mut ty = match rng.u8(..8) {
                0 => Ty::Matrix { columns: rng.usize(2..5), rows: rng.usize(2..5) },
                1 | 2 if depth > 0 => Ty::random_struct(rng, format!("{name}n{index}"), depth - 1),
                _ => Ty::Vector { scalar: rng.usize(..5) % 3, len: rng.usize(..5).max(1) },
            };
            while rng.u8(..4) == 0 && ty.leaves("").len() < 20 {
                ty = Ty::Array(Box::new(ty), rng.usize(1..4));
            }
            (format!("{}{index}", name.to_lowercase()), ty)
        });
        let members = members.collect();
        Ty::Struct(name, members)
    }

    /// Its size and alignment. `least` is the least alignment of an array or a struct.
    fn extent(&self, least: usize) -> (usize, usize) {
        let array = |element: &Ty, len: usize| {
            let (size, align) = element.extent(least);
            (size.next_multiple_of(align.max(least)) * len, align.max(least))
        };
        match self {
            Ty::Vector { len, .. } => (4 * len, 4 * len.next_power_of_two()),
            Ty::Matrix { columns, rows } => array(&Ty::Vector { scalar: 0, len: *rows }, *columns),
            Ty::Array(element, len) => array(element, *len),
            Ty::Struct(_, members) => {
                let (end, align) = members.iter().fold((0, least), |(end, most), (_, ty)| {
                    let (size, align) = ty.extent(least);
                    (usize::next_multiple_of(end, align) + size, most.max(align))
                });
                (end.next_multiple_of(align), align)
            }
        }
    }

    /// The Rust type that has its bytes, and takes `size` of them.
    fn twin(&self, size: usize, least: usize) -> Rust {
        match self {
            Ty::Vector { scalar, .. } => Rust::Lanes { scalar: *scalar, len: size / 4 },
            Ty::Matrix { columns, .. } => {
                Rust::Array(Box::new(Rust::Lanes { scalar: 0, len: size / columns / 4 }), *columns)
            }
            Ty::Array(element, len) => Rust::Array(Box::new(element.twin(size / len, least)), *len),
            Ty::Struct(name, members) => {
                let (mut fields, mut end) = (Vec::new(), 0_usize);
                for (index, (name, ty)) in members.iter().enumerate() {
                    let (size, align) = ty.extent(least);
                    fields.extend(padding(end, end.next_multiple_of(align) - end));
                    let (name, ty) = (name.clone(), ty.twin(size, least));
                    fields.push(Field { name, ty, member: Some(index) });
                    end = end.next_multiple_of(align) + size;
                }
                fields.extend(padding(end, size - end));
                Rust::Struct(name.clone(), fields)
            }
        }
    }

    /// The path and the type of each scalar.
    fn leaves(&self, path: &str) -> Vec<(String, usize)> {
        let each = |len: usize, inner: &Ty| {
            (0..len).flat_map(|index| inner.leaves(&format!("{path}[{index}]"))).collect()
        };
        match self {
            Ty::Vector { scalar, len: 1 } => vec![(path.into(), *scalar)],
            Ty::Vector { scalar, len } => each(*len, &Ty::Vector { scalar: *scalar, len: 1 }),
            Ty::Matrix { columns, rows } => each(*columns, &Ty::Vector { scalar: 0, len: *rows }),
            Ty::Array(element, len) => each(*len, element),
            Ty::Struct(_, members) => {
                members.iter().flat_map(|(name, ty)| ty.leaves(&format!("{path}.{name}"))).collect()
            }
        }
    }

    /// Its name in GLSL and in WGSL. Adds the structs that it needs to the two `texts`.
    fn spell(&self, texts: &mut [String; 2]) -> [String; 2] {
        match *self {
            Ty::Vector { scalar, len: 1 } => {
                [["float", "int", "uint"][scalar].into(), SCALARS[scalar].into()]
            }
            Ty::Vector { scalar, len } => [
                format!("{}vec{len}", ["", "i", "u"][scalar]),
                format!("vec{len}<{}>", SCALARS[scalar]),
            ],
            Ty::Matrix { columns, rows } => ["", "f"].map(|f| format!("mat{columns}x{rows}{f}")),
            Ty::Array(ref element, len) => {
                let [glsl, wgsl] = element.spell(texts);
                let (base, inner) = glsl.split_at(glsl.find('[').unwrap_or(glsl.len()));
                [format!("{base}[{len}]{inner}"), format!("array<{wgsl}, {len}>")]
            }
            Ty::Struct(ref name, ref members) => {
                let mut bodies = [String::new(), String::new()];
                for (member, ty) in members {
                    let [glsl, wgsl] = ty.spell(texts);
                    bodies[0] += &format!("{glsl} {member}; ");
                    bodies[1] += &format!("{member}: {wgsl}, ");
                }
                for (text, body) in texts.iter_mut().zip(bodies) {
                    *text += &format!("struct {name} {{ {body}}};\n");
                }
                [name.clone(), name.clone()]
            }
        }
    }
}

fn padding(offset: usize, size: usize) -> Option<Field> {
    let name = format!("{}{offset}", ["_pad", "padding", "_gap"][offset / 4 % 3]);
    (size > 0).then_some(Field { name, ty: Rust::Lanes { scalar: 2, len: size / 4 }, member: None })
}

impl Rust {
    fn innermost(&mut self) -> &mut Rust {
        if let Rust::Array(element, _) = self { element.innermost() } else { self }
    }

    /// Makes one slip in this struct or in one inside it, if the field that it picks allows that.
    fn slip(&mut self, kind: &str, rng: &mut Rng) -> Option<()> {
        let Rust::Struct(_, fields) = self.innermost() else { return None };
        let [at, other] = [0; 2].map(|_| rng.usize(..fields.len()));
        let are_real = [at, other].map(|index| fields[index].member.is_some());
        let is_array = matches!(fields[at].ty, Rust::Array(..));
        let resize =
            |len: &mut usize, by: usize| *len = if by < *len { *len - by } else { *len + by };
        match kind {
            _ if rng.u8(..3) == 0 => fields[at].ty.slip(kind, rng)?,
            "pad_dropped" if !are_real[0] => drop(fields.remove(at)),
            "pad_added" => fields.insert(at + rng.usize(..2), padding(9999, 4 * rng.usize(1..5))?),
            "swapped" if are_real == [true; 2] && at != other => fields.swap(at, other),
            "length" => match &mut fields[at].ty {
                Rust::Array(_, len) => resize(len, rng.usize(1..4)),
                _ => return None,
            },
            _ => match (kind, fields[at].ty.innermost()) {
                ("retyped", Rust::Lanes { scalar, .. }) if are_real[0] => {
                    *scalar = (*scalar + rng.usize(1..3)) % 3;
                }
                ("stride", Rust::Lanes { len, .. }) if is_array => resize(len, rng.usize(1..5)),
                _ => return None,
            },
        }
        Some(())
    }

    /// Its name. Adds the structs that it needs to `items`, this one with `options`.
    fn spell(&self, options: &str, items: &mut String) -> String {
        match self {
            Rust::Lanes { scalar, len: 1 } => SCALARS[*scalar].into(),
            Rust::Lanes { scalar, len } => format!("[{}; {len}]", SCALARS[*scalar]),
            Rust::Array(element, len) => format!("[{}; {len}]", element.spell("", items)),
            Rust::Struct(name, fields) => {
                let each =
                    fields.iter().map(|it| format!("{}: {}", it.name, it.ty.spell("", items)));
                let fields = each.collect::<Vec<_>>().join(", ");
                let derive = format!("#[repr(C)] #[derive(MatchesShader)] #[ubo({options})]");
                writeln!(items, "{derive} pub struct {name} {{ {fields} }}").unwrap();
                name.clone()
            }
        }
    }

    /// A value in which what stands for the scalars of `ty` counts up from `first`.
    fn value(&self, ty: Option<&Ty>, first: usize) -> String {
        let list = |values: Vec<String>| format!("[{}]", values.join(", "));
        match (self, ty) {
            (Rust::Lanes { scalar, len }, _) => {
                let used = if let Some(Ty::Vector { len, .. }) = ty { *len } else { 0 };
                let number = |lane| if lane < used { first + lane } else { 777_777 };
                let lane = |lane| format!("{}{}", number(lane), SCALARS[*scalar]);
                if *len == 1 { lane(0) } else { list((0..*len).map(lane).collect()) }
            }
            (Rust::Array(element, len), _) => {
                let (inner, used) = match ty {
                    Some(Ty::Array(inner, used)) => (&**inner, *used),
                    Some(Ty::Matrix { columns, rows }) => {
                        (&Ty::Vector { scalar: 0, len: *rows }, *columns)
                    }
                    _ => (&Ty::Vector { scalar: 0, len: 1 }, 0),
                };
                let count = inner.leaves("").len();
                let each = |at| element.value((at < used).then_some(inner), first + at * count);
                list((0..*len).map(each).collect())
            }
            (Rust::Struct(name, fields), _) => {
                let members =
                    if let Some(Ty::Struct(_, members)) = ty { &members[..] } else { &[] };
                let each = fields.iter().map(|Field { name, ty, member }| {
                    let before = members.iter().take(member.unwrap_or(0));
                    let before: usize = before.map(|(_, ty)| ty.leaves("").len()).sum();
                    let member = member.and_then(|index| members.get(index));
                    format!("{name}: {}", ty.value(member.map(|(_, ty)| ty), first + before))
                });
                format!("{name} {{ {} }}", each.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// The code of `CASES`. Even seeds are std140 uniforms, and odd ones std430 buffers and WGSL.
pub fn cases(seeds: u64, out: &str) -> String {
    let (mut modules, mut cases) = (String::new(), String::new());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let (least, storage) = [(16, "std140) uniform"), (1, "std430) buffer")][seed as usize % 2];
        let ty = Ty::random_struct(rng, "B".into(), 2);
        let mut texts = Default::default();
        ty.spell(&mut texts);
        let [glsl, wgsl] = texts;
        let block = format!("layout(binding = 1, {storage} B {{");
        let glsl = glsl.trim_end_matches(";\n").replace("struct B {", &block) + " b;";
        let wgsl = wgsl + "@group(0) @binding(0) var<storage> b: B;";
        let mut shaders = String::new();
        for (extension, text) in
            [("comp", &glsl), ("wgsl", &wgsl)].iter().take(1 + seed as usize % 2)
        {
            let path = format!("{out}/padded{seed}.{extension}");
            fs::write(&path, text).unwrap();
            shaders += &format!("shader = {path:?}, ");
        }

        let twin = ty.twin(ty.extent(least).0, least);
        let slips = SLIPS.iter().filter_map(|&kind| {
            let attempt = |_| {
                let mut copy = twin.clone();
                copy.slip(kind, rng).map(|()| (kind, copy))
            };
            (0..50).find_map(attempt)
        });
        let mut variants = String::new();
        for (kind, rust) in [("twin", twin.clone())].into_iter().chain(slips) {
            let mut items = String::new();
            rust.spell(if kind == "twin" { &shaders } else { "" }, &mut items);
            let (name, value) = (format!("{kind}{seed}"), rust.value(Some(&ty), 1));
            writeln!(
                modules,
                "mod {name} {{ use super::*; {items} pub const VALUE: B = {value}; }}"
            )
            .unwrap();
            variants += &format!(
                "Variant {{ slip: {kind:?}, rust: {items:?}, bytes: || bytes_of(&{name}::VALUE), \
                 check: Schema::check::<{name}::B> }},"
            );
        }
        let wgsl = (least == 1).then_some(wgsl);
        let leaves: Vec<_> = ty.leaves("b").into_iter().map(|(path, it)| (path, it == 0)).collect();
        cases += &format!(
            "Case {{ glsl: {glsl:?}, wgsl: {wgsl:?}, leaves: &{leaves:?}, \
             variants: &[{variants}] }},"
        );
    }
    format!("{modules} pub static CASES: &[Case] = &[{cases}];")
}
