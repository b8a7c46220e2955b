//! Three ways to keep a shader and a struct in step, none of which needs a GPU. Change a type in
//! shaders/fog.frag, and `cargo check -p opengl --example in_step` fails.

use ubo_core::{Glsl, GlslVersion, Layout, UniformBlock};

/// Written by hand, and compared with the shader while compiling.
#[derive(UniformBlock)]
#[ubo(shader = "shaders/fog.frag", rename_all = "camelCase")]
struct Fog {
    fog_color: glam::Vec3,
    density: f32,
}

/// Generated from the shader.
mod generated {
    ubo_core::include_blocks!("shaders/fog.frag", defines(MAX_LIGHTS = 2));
}

fn main() -> Result<(), ubo_core::Error> {
    println!("The checked struct:\n{}\n", Layout::<Fog>::std140());
    println!("A generated struct:\n{}\n", Layout::<generated::Lights>::std140());
    println!(
        "GLSL from the struct:\n{}",
        Glsl::new(GlslVersion::Es(300)).uniform::<Fog>().finish()?
    );
    Ok(())
}

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    let audit = ubo_core::Audit::new().read("shaders/fog.frag");
    audit.run().map(|report| println!("{report}"))
}
