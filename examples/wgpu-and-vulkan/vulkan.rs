//! Push constants and a scalar vertex buffer on ash:
//! `cargo run -p wgpu-and-vulkan --example vulkan`.
//! Both structs are compared with the SPIR-V module when this compiles.

use devices::{Dispatch, Vulkan};
use glam::{Mat3, Vec2, Vec3};
use ubo_core::{Block, GlslStruct, Layout, StorageBlock, UniformBlock};

#[derive(Debug, GlslStruct)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

#[derive(StorageBlock)]
#[ubo(layout = "scalar", shader = "shaders/place.spv")]
struct Mesh {
    vertices: Vec<Vertex>,
}

#[derive(UniformBlock)]
#[ubo(push_constant, shader = "shaders/place.spv")]
struct Placement {
    #[ubo(offset = 16)]
    rotation: Mat3,
    origin: Vec3,
    scale: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vulkan = Vulkan::open()?;
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y];
    let mesh = Mesh {
        vertices: corners.map(|uv| Vertex { position: uv.extend(0.0), normal: Vec3::Z, uv }).into(),
    };
    // The vertices are packed straight into the device's memory.
    let mut buffer = vulkan.allocate(mesh.fixed_size())?;
    mesh.write_into(buffer.mapping())?;

    let placement = Placement {
        rotation: Mat3::from_cols(Vec3::X, Vec3::Z, -Vec3::Y),
        origin: Vec3::splat(10.0),
        scale: 2.0,
    };
    let range = Layout::<Placement>::fixed().range();
    let dispatch = Dispatch {
        module: include_bytes!("shaders/place.spv"),
        storage: &[&buffer],
        push_offset: range.start,
        push_bytes: &placement.to_fixed()[range],
        ..Default::default()
    };
    // SAFETY: the module has one storage block, and checks its index.
    unsafe { vulkan.run(&dispatch) }?;

    println!("Placed by {}:", vulkan.name);
    for (placed, vertex) in Mesh::read_fixed(&buffer.bytes())?.vertices.iter().zip(&mesh.vertices) {
        println!("{placed:?}");
        assert_eq!(
            placed.position,
            placement.origin + placement.scale * (placement.rotation * vertex.position)
        );
    }
    Ok(())
}

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    let audit = ubo_core::Audit::new().read("shaders/place.spv");
    audit.run().map(|report| println!("{report}"))
}
