//! A shape as a Rust module.

use fastrand::Rng;

use crate::glsl;
use crate::shape::{Basic, Holder, Member, Shape, length};

pub fn module(shape: &Shape, shader: &str) -> String {
    let structs: String = shape
        .structs
        .iter()
        .map(|(name, members)| item(shape, name, "GlslStruct)]", members))
        .collect();
    let (derive, body, binding) = match shape.storage {
        true => ("StorageBlock", glsl::copy_and_invert(shape), ", binding = 1"),
        false => ("UniformBlock", glsl::probe(shape), ""),
    };
    let block = item(
        shape,
        "Block",
        &format!("{derive})] #[ubo(instance = \"b\", shader = {shader:?}{binding})]"),
        &shape.members,
    );
    let mut names = Vec::new();
    list_names(shape, &shape.members, "Block", 0, &mut names);
    let rng = &mut Rng::with_seed(shape.id.bytes().map(u64::from).sum());
    let parts: String = (0..6).map(|_| random_part(shape, rng)).collect();
    format!(
        "pub mod {id} {{
            use super::*;
            {structs}{block}
            pub mod included {{ ubo_core::include_blocks!({shader:?}); }}
            impl Shape for Block {{
                type Included = included::Block;
                const FACTS: Facts = Facts {{
                    id: {id:?}, declarations: include_str!({shader:?}), body: {body:?}, names: \
                    &{names:?}, leaves: {leaves:?},
                    shuffled: {shuffled:?}, doubles: {}, offsets: {}, arrays_of_arrays: \
                    {}, has_holders: {}, is_readable: {},
                }};
                fn parts(visit: &mut impl PartVisitor<Self>) {{ {parts} }}
            }}
        }}\n",
        shape.has(|member| member.ty.starts_with('d')),
        shape.has(|member| member.offset.or(member.align).is_some()),
        shape.has(|member| member.dims.len() > 1),
        shape.has(|member| member.holder != Holder::Plain),
        shape.is_readable,
        shuffled = glsl::declarations(&shape.shuffled()),
        leaves = leaves(shape),
        id = shape.id,
    )
}

/// A line for each scalar, vector and matrix: its path, and a letter for its scalar type.
pub fn leaves(shape: &Shape) -> String {
    shape.leaves().iter().map(|(path, basic)| format!("{path} {}\n", basic.scalar)).collect()
}

pub fn item(shape: &Shape, name: &str, derive: &str, members: &[Member]) -> String {
    let fields: String = members.iter().map(field).collect();
    let fills: String =
        members.iter().map(|member| format!("{}: {},", member.name, fill(shape, member))).collect();
    format!(
        "#[derive(Debug, PartialEq, ubo_core::{derive} pub struct {name} {{ {fields} }}
        impl Fill for {name} {{ fn fill(filler: &mut Filler) -> Self {{ Self {{ {fills} }} }} }}\n"
    )
}

fn fill(shape: &Shape, member: &Member) -> String {
    match member.holder {
        Holder::Count { len, .. } => format!("filler.count({len}) as _"),
        Holder::List { len, is_borrowed } => {
            let unused = (member.dims[0] - len) * shape.words(&member.ty, &member.dims[1..]);
            let list = format!("filler.list({len}, {unused})");
            if is_borrowed {
                format!("crate::values::keep::<Vec<_>>({list}).as_slice()")
            } else {
                list
            }
        }
        _ => "Fill::fill(filler)".into(),
    }
}

fn field(member: &Member) -> String {
    let base = Basic::parse(&member.ty).map_or(member.ty.clone(), |basic| {
        let scalar = ["f32", "f64", "i32", "u32", "bool"]["fdiub".find(basic.scalar).unwrap()];
        [basic.rows, basic.columns]
            .iter()
            .filter(|&&len| len > 1)
            .fold(scalar.into(), |ty, len| format!("[{ty}; {len}]"))
    });
    let is_list = matches!(member.holder, Holder::List { .. });
    let ty = member.dims[usize::from(is_list)..].iter().rev().fold(base, |ty, &len| {
        if len == 0 { format!("Vec<{ty}>") } else { format!("[{ty}; {len}]") }
    });
    let ty = match member.holder {
        Holder::Plain | Holder::Count { .. } => ty,
        Holder::Pointer(pointer) => format!("{pointer}<{ty}>"),
        Holder::Borrowed => format!("&'static {ty}"),
        Holder::List { is_borrowed: true, .. } => format!("&'static [{ty}]"),
        Holder::List { .. } => format!("Vec<{ty}>"),
    };
    // `array` only where the type alone would say something else.
    let combines = Basic::parse(&member.ty).is_some_and(|basic| {
        basic.columns == 1 && (basic.rows == 1 || "fd".contains(basic.scalar))
    });
    let ambiguous = combines && member.dims.last().is_some_and(|len| (2..=4).contains(len));
    let mut options: Vec<String> =
        ambiguous.then(|| format!("array = {}", member.dims.len())).into_iter().collect();
    options.extend(is_list.then(|| format!("max = {}", member.dims[0])));
    if let Holder::Count { list, .. } = &member.holder {
        options.push(format!("len_of = {list}"));
    }
    options.extend(member.row_major.then(|| "row_major".into()));
    options.extend(member.offset.map(|offset| format!("offset = {offset}")));
    options.extend(member.align.map(|align| format!("align = {align}")));
    options.extend(member.size.map(|size| format!("size = {size}")));
    format!("#[ubo({})] pub {}: {ty},", options.join(", "), member.name)
}

/// The name that GL gives the first element of each member, and the number of its first word.
fn list_names(
    shape: &Shape,
    members: &[Member],
    path: &str,
    mut word: usize,
    names: &mut Vec<(String, usize)>,
) {
    for member in members {
        let path = format!("{path}.{}{}", member.name, "[0]".repeat(member.dims.len()));
        match Basic::parse(&member.ty) {
            Some(_) => names.push((path, word)),
            None => list_names(shape, shape.members_of(&member.ty), &path, word, names),
        }
        word += shape.words(&member.ty, &member.dims);
    }
}

/// A call that visits a random path, which may end anywhere from a whole member to one scalar.
fn random_part(shape: &Shape, rng: &mut Rng) -> String {
    let (mut path, mut word, mut members) = (String::new(), 0, &shape.members[..]);
    'path: loop {
        let (before, [member, ..]) = members.split_at(rng.usize(..members.len())) else {
            unreachable!()
        };
        word += before.iter().map(|member| shape.words(&member.ty, &member.dims)).sum::<usize>();
        path += &format!(".{}", member.name);
        let basic = Basic::parse(&member.ty);
        let inner =
            basic.iter().flat_map(|basic| [basic.columns, basic.rows]).filter(|&len| len > 1);
        let mut words = shape.words(&member.ty, &member.dims);
        if matches!(member.holder, Holder::Count { .. }) {
            return String::new();
        }
        for (level, len) in member.dims.iter().map(|&len| length(len)).chain(inner).enumerate() {
            // A whole list or run-time array would change its count too.
            let is_whole_list = level == 0
                && (matches!(member.holder, Holder::List { .. })
                    || member.dims.first() == Some(&0) && shape.id.ends_with("holders"));
            match rng.usize(0..6) {
                0 | 1 if !is_whole_list => break 'path,
                2 => {
                    let start = rng.usize(..len);
                    let (end, word) = (rng.usize(start..=len), word + start * words / len);
                    return format!(
                        "visit.range(ubo_core::field!(Block, {}[{start}..{end}]), {word}, {});",
                        &path[1..],
                        end - start
                    );
                }
                _ => {}
            }
            let index = rng.usize(..len);
            words /= len;
            word += index * words;
            path += &format!("[{index}]");
        }
        if basic.is_some() || rng.usize(0..3) == 0 {
            break;
        }
        members = shape.members_of(&member.ty);
    }
    format!("visit.part(ubo_core::field!(Block, {}), {word});", &path[1..])
}
