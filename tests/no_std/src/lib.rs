//! The derives, packing and `field!` with neither `std` nor an allocator. `.ci/run` checks it.

#![no_std]

use ubo_core::{Error, Field, MatchesShader, StorageBlock, UniformBlock, field};

#[derive(UniformBlock)]
pub struct Fog {
    color: [f32; 3],
}

#[derive(StorageBlock)]
pub struct Fogs {
    all: [Fog; 2],
}

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "../ui/shader/padded.glsl")]
pub struct Fade {
    pub amount: f32,
    _pad: [u32; 3],
    pub color: [f32; 3],
    _end: u32,
}

#[repr(C)]
#[derive(MatchesShader)]
#[ubo(shader = "../../tests/docs/shaders/sky.wgsl")]
pub struct Sky {
    pub sun: [f32; 3],
    _pad: u32,
    pub tint: [f32; 3],
    pub steps: u32,
}

pub const RED: Field<Fog, f32> = field!(Fog, color[0]);

pub fn pack(fog: &Fog, fogs: &Fogs, out: &mut [u8]) -> Result<Fog, Error> {
    fogs.write_std430(out)?;
    Fog::read_std140(&fog.to_std140())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
