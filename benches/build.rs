//! Writes real engines' blocks as Rust, with the driver tests' generator.

#![allow(dead_code, reason = "the tests use the rest")]

#[path = "../tests/drivers/build/devices.rs"]
mod devices;
#[path = "../tests/drivers/build/glsl.rs"]
mod glsl;
#[path = "../tests/drivers/build/rust.rs"]
mod rust;
#[path = "../tests/drivers/build/shape.rs"]
mod shape;
#[path = "../tests/drivers/build/wgsl.rs"]
mod wgsl;

use std::{env, fs};

use serde_json::{Value, json};

const FIXTURE: &str = "../tests/drivers/fixtures/block-shapes.json";

/// A material with a flag and a transform for each of its texture maps. The fixture has few
/// `bool`s.
fn material_with_maps() -> Value {
    let types = ["vec4", "float"].into_iter().chain(["bool", "mat3"].repeat(24)).enumerate();
    let members = types.map(|(index, ty)| json!({ "name": format!("m{index}"), "type": ty }));
    let members = Vec::from_iter(members);
    json!({ "id": "flags_and_mat3s", "kind": "uniform", "structs": {}, "members": members })
}

/// A block that only wraps a small struct, as WGSL's often do. Any cost of nesting shows here.
fn wrapper() -> Value {
    let types = ["vec3", "vec3", "vec3", "float"].into_iter().enumerate();
    let inner = types.map(|(index, ty)| json!({ "name": format!("m{index}"), "type": ty }));
    let structs = json!({ "S0": Vec::from_iter(inner) });
    let members = json!([{ "name": "m0", "type": "S0" }]);
    json!({ "id": "wrapper", "kind": "uniform", "structs": structs, "members": members })
}

fn main() {
    println!("cargo::rerun-if-changed={FIXTURE}");
    println!("cargo::rustc-env=OPT_LEVEL={}", env::var("OPT_LEVEL").unwrap());
    let mut fixture: Vec<_> = serde_json::from_str(&fs::read_to_string(FIXTURE).unwrap()).unwrap();
    fixture.extend([material_with_maps(), wrapper()]);
    let rows = fixture.iter().map(shape::Shape::from_json).map(|shape| {
        let encase = devices::encase(&shape)
            .filter(|_| !shape.has(|member| member.row_major || member.offset.is_some()));
        let layout = if shape.storage { "std430" } else { "std140" };
        format!(
            "{{ let encase: Option<Packer> = {}; {{ {} measure::<Block>({:?}, encase) }} }},\n",
            encase.unwrap_or("None".into()),
            devices::structs(&shape, &format!("layout = {layout:?}")),
            shape.id
        )
    });
    fs::write(
        env::var("OUT_DIR").unwrap() + "/shapes.rs",
        format!("[{}]", rows.collect::<String>()),
    )
    .unwrap();
}
