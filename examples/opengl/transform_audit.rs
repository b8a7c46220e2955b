//! The audit of ../transform.rs. It is here because it needs features of ubo-core that the first
//! example does without.

#[allow(dead_code, reason = "only the struct and the shader are used")]
#[path = "../transform.rs"]
mod transform;

#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    let shader = format!("layout(std140) {}", transform::SHADER);
    let blocks = ubo_core::ShaderBlocks::from_glsl(&shader)?;
    ubo_core::Audit::new().blocks("SHADER", blocks).run().map(|report| println!("{report}"))
}
