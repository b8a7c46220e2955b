//! wgpu and Vulkan with no window, for examples and tests. Nothing here uses ubo.

mod vulkan;
mod webgpu;

pub use vulkan::{Buffer, Dispatch, Vulkan};
pub use webgpu::Wgpu;
pub use wgpu;

/// Installs Mesa's software device, which needs no GPU.
pub const INSTALL: &str = "sudo apt-get install mesa-vulkan-drivers libvulkan1";

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks(4).map(|word| u32::from_ne_bytes([word[0], word[1], word[2], word[3]])).collect()
}
