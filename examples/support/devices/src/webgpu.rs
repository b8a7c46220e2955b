//! A wgpu device.

use std::error::Error;

use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, Features};

const USAGE: BufferUsages = BufferUsages::UNIFORM
    .union(BufferUsages::STORAGE)
    .union(BufferUsages::COPY_SRC)
    .union(BufferUsages::COPY_DST);

pub struct Wgpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub name: String,
}

impl Wgpu {
    /// `WGPU_BACKEND=gl` picks the OpenGL back end.
    pub fn open() -> Result<Wgpu, Box<dyn Error>> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter =
            pollster::block_on(instance.request_adapter(&Default::default())).map_err(|cause| {
                format!("wgpu found no device ({cause}). On Linux: {}", crate::INSTALL)
            })?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: adapter.features()
                    & (Features::IMMEDIATES | Features::SHADER_F16),
                required_limits: adapter.limits(),
                ..Default::default()
            }))?;
        Ok(Wgpu { device, queue, name: adapter.get_info().name })
    }

    /// A buffer for a block of either kind.
    pub fn buffer(&self, contents: &[u8]) -> wgpu::Buffer {
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage: USAGE };
        self.device.create_buffer_init(&descriptor)
    }

    /// A buffer of `size` zeros, for a block of either kind.
    pub fn zeros(&self, size: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage: USAGE,
            mapped_at_creation: false,
        })
    }

    pub fn module(&self, source: &str) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    /// Submits `encoder`, and gives what `buffer` holds after it.
    pub fn finish(&self, mut encoder: wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Vec<u8> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: buffer.size(),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., |outcome| outcome.unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        copy.get_mapped_range(..).unwrap().to_vec()
    }

    /// Runs a compute shader once, with `block` at binding 0. Gives `count` words from binding 1.
    pub fn compute(&self, source: &str, block: &[u8], immediates: &[u8], count: usize) -> Vec<u32> {
        self.compute_with(source, self.buffer(block), immediates, count)
    }

    /// [`compute`](Self::compute) for a block that is in a buffer already.
    pub fn compute_with(
        &self,
        source: &str,
        block: wgpu::Buffer,
        immediates: &[u8],
        count: usize,
    ) -> Vec<u32> {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module(source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let buffers = [block, self.zeros(4 * count)];
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            }),
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        if !immediates.is_empty() {
            pass.set_immediates(0, immediates);
        }
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        crate::words(&self.finish(encoder, &buffers[1]))
    }
}
