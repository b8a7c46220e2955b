//! A shape in WGSL. Sizes and alignments are those of the specification's section on memory layout.

use crate::shape::{Basic, Member, Shape, length};

/// The nearest shape that WGSL has: no doubles, rows or offsets.
pub fn nearest(shape: &Shape) -> Shape {
    let mut shape = shape.clone();
    let structs = shape.structs.iter_mut().map(|(_, members)| members);
    for member in structs.chain([&mut shape.members]).flatten() {
        member.ty =
            member.ty.replace("double", "float").replace("dvec", "vec").replace("dmat", "mat");
        (member.row_major, member.offset) = (false, None);
        member.align = member.align.map(|align| align.max(16));
    }
    Shape { storage: true, ..shape }
}

/// The same, widened and padded as the uniform address space demands.
pub fn nearest_uniform(shape: &Shape) -> Shape {
    let mut shape = Shape { storage: false, ..nearest(shape) };
    let structs = shape.structs.iter_mut().map(|(_, members)| members);
    for member in structs.chain([&mut shape.members]).flatten() {
        match Basic::parse(&member.ty).filter(|_| !member.dims.is_empty()) {
            Some(Basic { columns: 3, rows: 2, .. }) => member.ty = "mat3x3".into(),
            Some(Basic { columns: 1, rows: 1 | 2, scalar }) => {
                member.ty = format!("{scalar}vec3").replace("fvec", "vec")
            }
            _ => {}
        }
    }
    let is_compound =
        |member: &Member| !member.dims.is_empty() || Basic::parse(&member.ty).is_none();
    // Inside a struct, `@size` on each member keeps the next at a multiple of 16.
    for member in shape.structs.iter_mut().flat_map(|(_, members)| members) {
        if let Some(basic) = Basic::parse(&member.ty).filter(|_| member.dims.is_empty()) {
            let column = if basic.rows == 3 { 16 } else { 4 * basic.rows };
            member.size = Some((basic.columns * column).next_multiple_of(16));
        }
    }
    for member in shape.members.iter_mut().filter(|member| is_compound(member)) {
        member.align = member.align.or(Some(16));
    }
    shape
}

fn declare(name: &str, members: &[Member]) -> String {
    let each = members.iter().map(|member| {
        let base = Basic::parse(&member.ty).map_or(
            member.ty.clone(),
            |Basic { scalar, columns, rows }| {
                let scalar = format!("{}32", if scalar == 'b' { 'u' } else { scalar });
                match (columns, rows) {
                    (1, 1) => scalar,
                    (1, _) => format!("vec{rows}<{scalar}>"),
                    _ => format!("mat{columns}x{rows}<{scalar}>"),
                }
            },
        );
        let ty = member
            .dims
            .iter()
            .rev()
            .fold(base, |ty, len| format!("array<{ty}, {len}>").replace(", 0>", ">"));
        let attributes = [("align", member.align), ("size", member.size)]
            .map(|(name, value)| value.map_or(String::new(), |value| format!("@{name}({value}) ")));
        format!("    {}{}: {ty},\n", attributes.concat(), member.name)
    });
    format!("struct {name} {{\n{}}}\n", each.collect::<String>())
}

/// The structs, and the variable `b` at binding 0.
pub fn declarations(shape: &Shape) -> String {
    let structs: String =
        shape.structs.iter().map(|(name, members)| declare(name, members)).collect();
    let space = if shape.storage { "storage" } else { "uniform" };
    format!(
        "{structs}{}@group(0) @binding(0) var<{space}> b: Block;\n",
        declare("Block", &shape.members)
    )
}

/// A compute shader that copies every scalar of `b` to binding 1.
pub fn copy(shape: &Shape) -> String {
    format!(
        "@group(0) @binding(1) var<storage, read_write> seen: array<u32>;
        @compute @workgroup_size(1) fn main() {{ var n = 0;\n{}}}",
        visit_members(shape, &shape.members, "b")
    )
}

fn visit_members(shape: &Shape, members: &[Member], path: &str) -> String {
    let each = members.iter().map(|member| {
        let basic = Basic::parse(&member.ty);
        let inner =
            basic.iter().flat_map(|basic| [basic.columns, basic.rows]).filter(|&len| len > 1);
        let (mut path, mut loops) = (format!("{path}.{}", member.name), Vec::new());
        for len in member.dims.iter().map(|&len| length(len)).chain(inner) {
            let index = format!("i{}", path.len());
            path += &format!("[{index}]");
            loops.push(format!("for (var {index} = 0; {index} < {len}; {index}++) {{ "));
        }
        let body = match basic {
            Some(_) => format!("seen[n] = bitcast<u32>({path}); n++;"),
            None => visit_members(shape, shape.members_of(&member.ty), &path),
        };
        format!("{}{body}{}\n", loops.concat(), "}".repeat(loops.len()))
    });
    each.collect()
}
