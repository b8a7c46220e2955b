//! Blocks with no struct, as far as that needs no driver. Offsets are worked out from the
//! specification.

mod changes;
mod memory;
mod schemas;
mod values;

use glam::{Mat3, Vec3, Vec3A, Vec4};
use ubo_core::ErrorKind::*;
use ubo_core::*;

use crate::common::{assert_error, block};

#[derive(Clone, Copy, Debug, Default, PartialEq, GlslStruct)]
struct Light {
    color: Vec3,
    on: bool,
}

const SOURCE: &str = "struct Light { bool on; vec3 color; };
    layout(std140, binding = 3) uniform Material {
        float gloss; vec4 tint; layout(row_major) mat3 basis; int steps[3]; Light lights[2];
    } material;
    layout(std430) buffer Items { uint count; Light items[]; };";

fn schema(name: &str) -> Schema {
    read_glsl(SOURCE, name)
}

fn read_glsl(text: &str, name: &str) -> Schema {
    ShaderBlocks::from_glsl(text).unwrap().get(name).unwrap()
}

fn zeros(text: &str) -> DynamicBlock {
    DynamicBlock::new(&read_glsl(text, "B")).unwrap()
}
