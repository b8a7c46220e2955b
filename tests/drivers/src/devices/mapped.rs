//! Blocks and slices that are packed straight into a device's memory, as its shaders read them.

use devices::{Dispatch, Vulkan, Wgpu, wgpu};
use glam_034::{Mat3, Vec2, Vec3};
use half::f16;
use ubo_core::{Block, Elements, ErrorKind, StorageBlock, UniformBlock};

use crate::harness::{Suite, Tool, assert_error};

pub fn add(suite: &mut Suite) {
    let tests: [(_, fn()); 3] = [
        ("threads_fill_wgpus_staging_memory", threads_fill_wgpus_staging_memory),
        ("wgpu_takes_the_smallest_blocks", wgpu_takes_the_smallest_blocks),
        ("vulkan_reads_a_slice_from_its_mapping", vulkan_reads_a_slice_from_its_mapping),
    ];
    for (name, test) in tests {
        suite.with(Tool::Vulkan(false), &format!("mapped::{name}"), test);
    }
}

/// What a shader reads from each of `values`, once `write` has filled `size` bytes of staging
/// memory.
fn staged(
    size: usize,
    write: impl FnOnce(&mut wgpu::QueueWriteBufferView),
    declarations: &str,
    values: &[&str],
) -> Vec<f32> {
    let gpu = Wgpu::open().unwrap();
    let buffer = gpu.zeros(size);
    let size = wgpu::BufferSize::new(buffer.size()).unwrap();
    write(&mut gpu.queue.write_buffer_with(&buffer, 0, size).unwrap());
    let copy = |(index, value)| format!("seen[{index}] = f32({value});");
    let source = format!(
        "{declarations} @group(0) @binding(1) var<storage, read_write> seen: array<f32>;
        @compute @workgroup_size(1) fn main() {{ {} }}",
        values.iter().enumerate().map(copy).collect::<String>()
    );
    let words = gpu.compute_with(&source, buffer, &[], values.len());
    words.into_iter().map(f32::from_bits).collect()
}

fn threads_fill_wgpus_staging_memory() {
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Particle {
        position: Vec3,
        velocity: Vec3,
        age: f32,
        size: f32,
    }
    let particle = |age: u16| {
        let age = f32::from(age);
        Particle { position: Vec3::ONE, velocity: Vec3::Z * -age, age, size: 0.5 }
    };
    let particles: Vec<_> = (0..1000).map(particle).collect();
    let write = |staging: &mut wgpu::QueueWriteBufferView| {
        assert_error(particles.write_into(staging.slice(1..)), ErrorKind::SliceTooShort, &[]);
        let (first, second) = staging.slice(..).split_at(600 * Particle::FIXED_STRIDE);
        std::thread::scope(|scope| {
            scope.spawn(|| particles[..600].write_into(first).unwrap());
            particles[600..].write_into(second).unwrap();
        });
    };
    let declarations = "struct Particle { position: vec3f, velocity: vec3f, age: f32, size: f32 }
        @group(0) @binding(0) var<storage> all: array<Particle>;";
    let values = ["arrayLength(&all)", "all[599].age", "all[600].velocity.z", "all[999].size"];
    assert_eq!(
        staged(particles.fixed_size(), write, declarations, &values),
        [1000.0, 599.0, -600.0, 0.5]
    );
}

/// Without their padding, wgpu refuses the first one's write and the second one's binding.
fn wgpu_takes_the_smallest_blocks() {
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Halves {
        a: f16,
        b: f16,
        c: f16,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Lamps {
        gain: f32,
        #[ubo(len_of = all)]
        count: u32,
        all: Vec<Vec3>,
    }
    fn read(block: impl Block, members: &str, values: &[&str]) -> Vec<f32> {
        let declarations = format!(
            "enable f16; struct B {{ {members} }} @group(0) @binding(0) var<storage> b: B;"
        );
        let write = |staging: &mut wgpu::QueueWriteBufferView| {
            block.write_into(staging.slice(..)).unwrap();
        };
        staged(block.fixed_size(), write, &declarations, values)
    }
    let halves = Halves { a: f16::ZERO, b: f16::ZERO, c: f16::ONE };
    assert_eq!(read(halves, "a: f16, b: f16, c: f16", &["b.c"]), [1.0]);
    let lamps = Lamps { gain: 2.0, count: 9, all: Vec::new() };
    let members = "gain: f32, count: u32, all: array<vec3f>";
    assert_eq!(read(lamps, members, &["b.gain", "b.count"]), [2.0, 0.0]);
}

/// The module is that of the Vulkan example: it scales and moves each vertex.
fn vulkan_reads_a_slice_from_its_mapping() {
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "scalar")]
    struct Vertex {
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
    }
    #[derive(UniformBlock)]
    #[ubo(push_constant)]
    struct Placement {
        #[ubo(offset = 16)]
        rotation: Mat3,
        origin: Vec3,
        scale: f32,
    }
    let vertex = |position| Vertex { position, normal: Vec3::Z, uv: Vec2::Y };
    let vertices = [Vec3::X, Vec3::Y].map(vertex);
    let vulkan = Vulkan::open().unwrap();
    let mut buffer = vulkan.allocate(vertices.fixed_size()).unwrap();
    vertices.write_into(buffer.mapping()).unwrap();
    let placement = Placement { rotation: Mat3::IDENTITY, origin: Vec3::ONE, scale: 2.0 };
    let dispatch = Dispatch {
        module: include_bytes!("../../../../examples/wgpu-and-vulkan/shaders/place.spv"),
        storage: &[&buffer],
        push_offset: 16,
        push_bytes: &placement.to_fixed()[16..],
        ..Default::default()
    };
    // SAFETY: the module has one storage block, and checks its index.
    unsafe { vulkan.run(&dispatch) }.unwrap();
    let placed = [Vec3::new(3.0, 1.0, 1.0), Vec3::new(1.0, 3.0, 1.0)].map(vertex);
    assert_eq!(Vertex::read_fixed_vec(&buffer.bytes()).unwrap(), placed);
}
