//! A shape as a Rust module.

use fastrand::Rng;

use crate::glsl;
use crate::shape::{Basic, Member, Shape, length};

pub fn module(shape: &Shape, shader: &str) -> String {
    let structs: String =
        shape.structs.iter().map(|(name, members)| item(name, "GlslStruct)]", members)).collect();
    let (derive, body, binding) = match shape.storage {
        true => ("StorageBlock", glsl::copy_and_invert(shape), ", binding = 1"),
        false => ("UniformBlock", glsl::probe(shape), ""),
    };
    let block = item(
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
                    id: {id:?}, declarations: include_str!({shader:?}), body: {body:?}, names: &{names:?},
                    doubles: {}, offsets: {}, arrays_of_arrays: {},
                }};
                fn parts(visit: &mut impl PartVisitor<Self>) {{ {parts} }}
            }}
        }}\n",
        shape.has(|member| member.ty.starts_with('d')),
        shape.has(|member| member.offset.or(member.align).is_some()),
        shape.has(|member| member.dims.len() > 1),
        id = shape.id,
    )
}

fn item(name: &str, derive: &str, members: &[Member]) -> String {
    let fields: String = members.iter().map(field).collect();
    let fills: String =
        members.iter().map(|member| format!("{}: Fill::fill(filler),", member.name)).collect();
    format!(
        "#[derive(Debug, PartialEq, ubo_core::{derive} pub struct {name} {{ {fields} }}
        impl Fill for {name} {{ fn fill(filler: &mut Filler) -> Self {{ Self {{ {fills} }} }} }}\n"
    )
}

fn field(member: &Member) -> String {
    let base = Basic::parse(&member.ty).map_or(member.ty.clone(), |basic| {
        let scalar = ["f32", "f64", "i32", "u32", "bool"]["fdiub".find(basic.scalar).unwrap()];
        [basic.rows, basic.columns]
            .iter()
            .filter(|&&len| len > 1)
            .fold(scalar.into(), |ty, len| format!("[{ty}; {len}]"))
    });
    let ty = member.dims.iter().rev().fold(base, |ty, &len| {
        if len == 0 { format!("Vec<{ty}>") } else { format!("[{ty}; {len}]") }
    });
    // `array` only where the type alone would say something else.
    let combines = Basic::parse(&member.ty).is_some_and(|basic| {
        basic.columns == 1 && (basic.rows == 1 || "fd".contains(basic.scalar))
    });
    let ambiguous = combines && member.dims.last().is_some_and(|len| (2..=4).contains(len));
    let mut options: Vec<String> =
        ambiguous.then(|| format!("array = {}", member.dims.len())).into_iter().collect();
    options.extend(member.row_major.then(|| "row_major".into()));
    options.extend(member.offset.map(|offset| format!("offset = {offset}")));
    options.extend(member.align.map(|align| format!("align = {align}")));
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
        for len in member.dims.iter().map(|&len| length(len)).chain(inner) {
            if rng.usize(0..3) == 0 {
                break 'path;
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
