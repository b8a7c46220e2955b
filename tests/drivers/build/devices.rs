//! The shapes as rows of a table for src/devices/, each with its Rust structs.

use std::fs;

use crate::shape::{Basic, Holder, Member, Shape};
use crate::{glsl, rust, wgsl};

/// The structs of a block with these options.
pub fn structs(shape: &Shape, options: &str) -> String {
    let inner = shape
        .structs
        .iter()
        .map(|(name, members)| rust::item(shape, name, "GlslStruct)]", members));
    let derive = if shape.storage { "StorageBlock" } else { "UniformBlock" };
    inner.collect::<String>()
        + &rust::item(
            shape,
            "Block",
            &format!("{derive})] #[ubo(instance = \"b\", {options})]"),
            &shape.members,
        )
}

fn facts(shape: &Shape, declarations: &str, body: &str) -> String {
    format!(
        "Facts {{ id: {:?}, declarations: {declarations:?}, body: {body:?}, leaves: {:?} }}",
        shape.id,
        rust::leaves(shape)
    )
}

pub fn wgsl_row(shape: &Shape, out: &str) -> String {
    let (declarations, method) =
        (wgsl::declarations(shape), if shape.storage { "storage" } else { "uniform" });
    let shader = format!("{out}/{}.{method}.wgsl", shape.id);
    fs::write(&shader, &declarations).unwrap();
    let mut plain = shape.clone();
    plain.members.iter_mut().for_each(|member| member.align = None);
    format!(
        "WgslCase {{ facts: {}, plain_glsl: {:?}, encase: {}, typed: {{
            {} || (typed::<Block>(), ubo_core::Wgsl::new().{method}::<Block>(0, 0).finish())
        }} }},\n",
        facts(shape, &declarations, &wgsl::copy(shape)),
        glsl::declarations(&plain),
        encase(shape).unwrap_or("None".into()),
        structs(shape, &format!("layout = \"wgsl\", backends = \"primary\", shader = {shader:?}")),
    )
}

/// The shape as a storage block. Only random ones get a struct, which is under `scalar`.
pub fn vulkan_row(shape: &Shape, out: &str) -> String {
    let shape = &Shape { storage: true, ..shape.clone() };
    let declarations = glsl::declarations(shape).replace("binding = 1", "set = 0, binding = 0");
    let shader = format!("{out}/{}.scalar.glsl", shape.id);
    fs::write(&shader, declarations.replace("std430", "scalar")).unwrap();
    let scalar = match shape.id.starts_with("random") {
        true => format!(
            "{{ {} Some(typed::<Block>) }}",
            structs(shape, &format!("layout = \"scalar\", shader = {shader:?}"))
        ),
        false => "None".into(),
    };
    format!(
        "VulkanCase {{ facts: {}, scalar: {scalar} }},\n",
        facts(shape, &declarations, &glsl::copy_and_invert(shape))
    )
}

/// A function that packs the same value with encase, if it has the types.
pub fn encase(shape: &Shape) -> Option<String> {
    let field = |member: &Member| {
        let base = match Basic::parse(&member.ty) {
            _ if member.holder != Holder::Plain => return None,
            None => member.ty.clone(),
            Some(Basic { scalar: 'b' | 'd', .. }) => return None,
            Some(Basic { scalar, columns: 1, rows: 1 }) => format!("{scalar}32"),
            Some(Basic { scalar, columns: 1, rows }) => {
                format!("glam_034::{}Vec{rows}", ["", "I", "U"]["fiu".find(scalar)?])
            }
            Some(Basic { columns, rows, .. }) => {
                (columns == rows).then(|| format!("glam_034::Mat{rows}"))?
            }
        };
        let ty = member.dims.iter().rev().fold(base, |ty, &len| {
            if len == 0 { format!("Vec<{ty}>") } else { format!("[{ty}; {len}]") }
        });
        let mut options = Vec::from_iter(member.align.map(|align| format!("align({align})")));
        options.extend(member.size.map(|size| format!("size({size})")));
        options.extend((member.dims.first() == Some(&0)).then(|| "size(runtime)".into()));
        Some(format!(
            "{} {}: {ty},",
            options.iter().map(|option| format!("#[shader({option})]")).collect::<String>(),
            member.name
        ))
    };
    let used = shape.structs.iter().filter(|(name, _)| shape.has(|member| member.ty == *name));
    let structs = used.map(|(name, members)| (name.as_str(), members));
    let items = structs.chain([("Block", &shape.members)]).map(|(name, members)| {
        let fills: String =
            members.iter().map(|member| format!("{}: Fill::fill(filler),", member.name)).collect();
        Some(format!(
            "#[derive(PartialEq, encase::ShaderType)] struct {name} {{ {} }}
            impl Fill for {name} {{
                fn fill(filler: &mut Filler) -> Self {{ Self {{ {fills} }} }}
            }}\n",
            members.iter().map(field).collect::<Option<String>>()?
        ))
    });
    Some(format!("{{ {} Some(by_encase::<Block>) }}", items.collect::<Option<String>>()?))
}
