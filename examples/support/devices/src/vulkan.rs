//! A Vulkan device that runs compute shaders. What it makes lasts until the process ends.

use std::error::Error;
use std::mem::MaybeUninit;

use ash::prelude::VkResult;
use ash::vk;

pub struct Vulkan {
    device: ash::Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
    pub name: String,
}

/// Mapped for good, and fit for a block of any kind.
pub struct Buffer {
    handle: vk::Buffer,
    mapped: *mut u8,
    len: usize,
    pub address: u64,
}

impl Buffer {
    /// The mapped memory, which the device sees with no flush.
    pub fn mapping(&mut self) -> &mut [MaybeUninit<u8>] {
        // SAFETY: the memory stays mapped, and `run` waits until the device has done with it.
        unsafe { std::slice::from_raw_parts_mut(self.mapped.cast(), self.len) }
    }

    pub fn bytes(&self) -> Vec<u8> {
        // SAFETY: the memory stays mapped, and `run` waits until the device has done with it.
        unsafe { std::slice::from_raw_parts(self.mapped, self.len) }.to_vec()
    }

    pub fn words(&self) -> Vec<u32> {
        crate::words(&self.bytes())
    }
}

/// One work group of a module's `main`. The buffers take the bindings of set 0 in order, uniforms
/// first.
#[derive(Default)]
pub struct Dispatch<'a> {
    pub module: &'a [u8],
    pub uniforms: &'a [&'a Buffer],
    pub storage: &'a [&'a Buffer],
    pub push_offset: usize,
    pub push_bytes: &'a [u8],
}

impl Vulkan {
    /// The first device of Vulkan 1.2 or later, with all of its features.
    pub fn open() -> Result<Vulkan, Box<dyn Error>> {
        let missing = |cause: &dyn std::fmt::Display| {
            format!("no Vulkan device was found ({cause}). On Linux: {}", crate::INSTALL)
        };
        // SAFETY: the system's loader is never unloaded, and each handle is made here.
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load().map_err(|cause| missing(&cause))?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry
                .create_instance(
                    &vk::InstanceCreateInfo::default().application_info(&application),
                    None,
                )
                .map_err(|cause| missing(&cause))?;
            let is_new = |device: &_| {
                instance.get_physical_device_properties(*device).api_version >= vk::API_VERSION_1_2
            };
            let physical = instance
                .enumerate_physical_devices()?
                .into_iter()
                .find(is_new)
                .ok_or_else(|| missing(&"none has version 1.2"))?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families
                .iter()
                .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .ok_or("the device cannot compute")? as u32;
            let (mut of_11, mut of_12) = (
                vk::PhysicalDeviceVulkan11Features::default(),
                vk::PhysicalDeviceVulkan12Features::default(),
            );
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut of_11).push_next(&mut of_12);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            Ok(Vulkan {
                device: instance.create_device(physical, &wanted, None)?,
                family,
                memory: instance.get_physical_device_memory_properties(physical),
                name: instance
                    .get_physical_device_properties(physical)
                    .device_name_as_c_str()?
                    .to_string_lossy()
                    .into(),
            })
        }
    }

    pub fn buffer(&self, bytes: &[u8]) -> VkResult<Buffer> {
        let buffer = self.allocate(bytes.len())?;
        // SAFETY: the mapping is new, and as long as `bytes`.
        unsafe { buffer.mapped.copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(buffer)
    }

    /// A buffer of `len` bytes, which hold whatever the device's memory held.
    pub fn allocate(&self, len: usize) -> VkResult<Buffer> {
        assert!(len > 0);
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: each handle is made here.
        unsafe {
            let handle = self.device.create_buffer(
                &vk::BufferCreateInfo::default().size(len as u64).usage(usage),
                None,
            )?;
            let needs = self.device.get_buffer_memory_requirements(handle);
            let suits = |index: &u32| {
                needs.memory_type_bits >> index & 1 == 1
                    && self.memory.memory_types[*index as usize].property_flags.contains(visible)
            };
            let index = (0..self.memory.memory_type_count)
                .find(suits)
                .ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)?;
            let mut addressed = vk::MemoryAllocateFlagsInfo::default()
                .flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let wanted = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index)
                .push_next(&mut addressed);
            let memory = self.device.allocate_memory(&wanted, None)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped =
                self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            let address = self
                .device
                .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
            Ok(Buffer { handle, mapped, len, address })
        }
    }

    /// Returns when the shader has ended.
    ///
    /// # Safety
    /// The module is valid, its resources are those of `dispatch`, and it stays within them.
    pub unsafe fn run(&self, dispatch: &Dispatch) -> VkResult<()> {
        let (device, stage, point) =
            (&self.device, vk::ShaderStageFlags::COMPUTE, vk::PipelineBindPoint::COMPUTE);
        let uniforms =
            dispatch.uniforms.iter().map(|buffer| (vk::DescriptorType::UNIFORM_BUFFER, buffer));
        let all = uniforms
            .chain(
                dispatch.storage.iter().map(|buffer| (vk::DescriptorType::STORAGE_BUFFER, buffer)),
            )
            .zip(0..);
        let bindings: Vec<_> = all
            .clone()
            .map(|((kind, _), binding)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding)
                    .descriptor_type(kind)
                    .descriptor_count(1)
                    .stage_flags(stage)
            })
            .collect();
        let sizes: Vec<_> = all
            .clone()
            .map(|((ty, _), _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 })
            .collect();
        let (offset, size) = (dispatch.push_offset as u32, dispatch.push_bytes.len() as u32);
        let ranges = Vec::from_iter((size > 0).then_some(vk::PushConstantRange {
            stage_flags: stage,
            offset,
            size,
        }));
        // SAFETY: the caller's promise; each handle is made here or by `allocate`.
        unsafe {
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default()
                    .set_layouts(&sets)
                    .push_constant_ranges(&ranges),
                None,
            )?;
            let module = device.create_shader_module(
                &vk::ShaderModuleCreateInfo::default().code(&crate::words(dispatch.module)),
                None,
            )?;
            let main = vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(module)
                .name(c"main");
            let wanted = [vk::ComputePipelineCreateInfo::default().stage(main).layout(layout)];
            let pipeline = device
                .create_compute_pipelines(Default::default(), &wanted, None)
                .map_err(|(_, error)| error)?[0];

            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets),
            )?[0];
            for ((kind, buffer), binding) in all {
                let whole = [vk::DescriptorBufferInfo {
                    buffer: buffer.handle,
                    offset: 0,
                    range: vk::WHOLE_SIZE,
                }];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(binding)
                    .descriptor_type(kind)
                    .buffer_info(&whole);
                device.update_descriptor_sets(&[write], &[]);
            }

            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.family),
                None,
            )?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default()
                    .command_pool(pool)
                    .command_buffer_count(1),
            )?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
            if size > 0 {
                device.cmd_push_constants(commands, layout, stage, offset, dispatch.push_bytes);
            }
            device.cmd_dispatch(commands, 1, 1, 1);
            let to_host = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::COMPUTE_SHADER,
                vk::PipelineStageFlags::HOST,
                Default::default(),
                &[to_host],
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(self.family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                Default::default(),
            )?;
            device.queue_wait_idle(queue)
        }
    }
}
