//! Draws with wgpu into a PNG: `cargo run -p wgpu-and-vulkan --example discs [FILE]`.
//! Each struct is compared with the shader when this compiles.

use std::error::Error;

use devices::Wgpu;
use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use ubo_core::{Block, BlockBatch, GlslStruct, Layout, StorageBlock, UniformBlock, field};
use wgpu::BufferBindingType::{Storage, Uniform};

#[derive(UniformBlock)]
#[ubo(layout = "wgsl", shader = "shaders/discs.wgsl")]
struct Camera {
    view: Mat3,
    exposure: f32,
}

#[derive(UniformBlock)]
#[ubo(layout = "wgsl", shader = "shaders/discs.wgsl")]
struct Disc {
    center: Vec2,
    radius: f32,
    color: Vec3,
}

#[derive(GlslStruct)]
struct Lamp {
    color: Vec3,
    position: Vec2,
}

#[derive(StorageBlock)]
#[ubo(layout = "wgsl", shader = "shaders/discs.wgsl")]
struct Lamps {
    ambient: f32,
    lamps: Vec<Lamp>,
}

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 768, height: 256, depth_or_array_layers: 1 };
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Wgpu::open()?;
    let (device, queue) = (&gpu.device, &gpu.queue);

    let camera = Camera { view: Mat3::from_scale(vec2(1.0 / 6.0, 0.5)), exposure: 0.0 };
    let camera = upload(&gpu, &camera)?;
    // One field changes, and only its bytes are sent. Without this the picture is black.
    Layout::<Camera>::fixed().write_field_with(
        field!(Camera, exposure),
        &0.9,
        |offset, bytes| queue.write_buffer(&camera, offset as u64, bytes),
    )?;

    let lamps = vec![
        Lamp { color: vec3(1.0, 0.8, 0.5), position: vec2(-5.0, 3.0) },
        Lamp { color: vec3(0.1, 0.2, 0.6), position: vec2(5.0, -3.0) },
    ];
    let lamps = upload(&gpu, &Lamps { ambient: 0.03, lamps })?;

    // All draws share one buffer, each at a dynamic offset.
    let mut batch = BlockBatch::new(device.limits().min_uniform_buffer_offset_alignment as usize);
    let (layout, mut offsets) = (Layout::<Disc>::fixed(), Vec::new());
    for step in 0..7 {
        let along = step as f32 / 6.0;
        let color = vec3(1.0, 0.2, 0.1).lerp(vec3(0.2, 0.9, 1.0), along);
        let disc = Disc {
            center: vec2(10.0 * along - 5.0, 0.8 * (7.0 * along).sin()),
            radius: 0.5 + 0.3 * along,
            color,
        };
        offsets.push(batch.push(&layout, &disc)?.start as u32);
    }
    let discs = gpu.buffer(batch.bytes());

    let blocks = [
        (&camera, Uniform, None),
        (&discs, Uniform, wgpu::BufferSize::new(layout.size() as u64)),
        (&lamps, Storage { read_only: true }, None),
    ];
    let pixels = draw(&gpu, blocks, &offsets);
    assert!(pixels.chunks(4).any(|pixel| pixel[0] > 200), "nothing is lit");

    let path = std::env::args().nth(1).unwrap_or("discs.png".into());
    let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("Wrote {path}, drawn by {}.", gpu.name);
    Ok(())
}

/// Packs `block` straight into wgpu's staging memory, on its way to a new buffer.
fn upload(gpu: &Wgpu, block: &impl Block) -> Result<wgpu::Buffer, Box<dyn Error>> {
    let buffer = gpu.zeros(block.fixed_size());
    let size = wgpu::BufferSize::new(buffer.size()).ok_or("the block is empty")?;
    let mut staging =
        gpu.queue.write_buffer_with(&buffer, 0, size).ok_or("the write is invalid")?;
    block.write_into(staging.slice(..))?;
    Ok(buffer)
}

/// Plain wgpu, with no ubo in it. A block that is given a size takes the dynamic offsets.
fn draw(
    gpu: &Wgpu,
    blocks: [(&wgpu::Buffer, wgpu::BufferBindingType, Option<wgpu::BufferSize>); 3],
    offsets: &[u32],
) -> Vec<u8> {
    let device = &gpu.device;
    let each = blocks.into_iter().zip(0..).map(|((buffer, ty, size), binding)| {
        let ty = wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: size.is_some(),
            min_binding_size: size,
        };
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        (
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
            wgpu::BindGroupEntry { binding, resource },
        )
    });
    let (kinds, entries): (Vec<_>, Vec<_>) = each.unzip();
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &kinds,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let module = &gpu.module(include_str!("shaders/discs.wgsl"));
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        })),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    for offset in offsets {
        pass.set_bind_group(0, &group, &[*offset]);
        pass.draw(0..4, 0..1);
    }
    drop(pass);
    let buffer = &gpu.zeros((4 * SIZE.width * SIZE.height) as usize);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        SIZE,
    );
    gpu.finish(encoder, buffer)
}

/// This needs no GPU.
#[test]
fn structs_match_shaders() -> Result<(), ubo_core::Error> {
    let audit = ubo_core::Audit::new().read("shaders/discs.wgsl");
    audit.run().map(|report| println!("{report}"))
}
