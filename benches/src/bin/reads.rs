//! Reads of blocks that are mostly one array with no padding, against a copy of their bytes. The
//! value is taken out of its `Result`, which shapes.rs does not do.

use std::hint::black_box;

use glam::{Mat4, Vec3, Vec4};
use ubo_benches::{Bytes, HALF_PAGE, copy, heading, row};
use ubo_core::{GlslStruct, Std140, StorageBlock, UniformBlock};

#[derive(GlslStruct)]
struct Light {
    position: Vec3,
    radius: f32,
    color: Vec3,
    power: f32,
    direction: Vec3,
    kind: u32,
}

#[derive(UniformBlock)]
struct Lights {
    all: [Light; 64],
    n: u32,
}

#[derive(UniformBlock)]
struct CountFirst {
    n: u32,
    all: [Light; 64],
}

#[derive(UniformBlock)]
struct Bones {
    all: [Mat4; 64],
    n: u32,
}

#[derive(UniformBlock)]
struct Colors {
    on: bool,
    all: [[f32; 4]; 100],
    tint: Vec4,
}

#[derive(UniformBlock)]
struct Scene {
    view: Mat4,
    eye: Vec3,
    all: [Light; 32],
    n: u32,
}

#[derive(UniformBlock)]
struct TwoKinds {
    spots: [Light; 64],
    points: [Light; 64],
}

#[derive(StorageBlock)]
struct Visible {
    count: u32,
    indices: Vec<u32>,
}

/// A read of a run-time array allocates, so it is set against a copy that does so too.
fn measure_short_run_time_array() {
    let indices = vec![1_u32; 200];
    let mut bytes = Bytes::new(&vec![1; size_of::<u32>() + size_of_val(&*indices)], HALF_PAGE);
    let read = || _ = black_box(&Visible::read_std430(black_box(bytes.get())).unwrap());
    let to_vec = || _ = black_box(&black_box(&indices[..]).to_vec());
    row("`read_std430`, a count and 200 `uint`", "`to_vec`", read, to_vec);
}

/// The value is used where `unwrap` leaves it, as a caller would.
fn measure<T: Std140>(what: &str) {
    let mut bytes = Bytes::new(&vec![1; T::STD140_SIZE], HALF_PAGE);
    let read = || _ = black_box(&T::read_std140(black_box(bytes.get())).unwrap());
    row(&format!("`read_std140`, {what}"), "`memcpy`", read, copy(T::STD140_SIZE));
}

fn main() {
    heading("Reads:");
    measure::<Lights>("64 lights and a count");
    measure::<CountFirst>("a count and 64 lights");
    measure::<Bones>("64 `mat4` and a count");
    measure::<Scene>("a camera, 32 lights and a count");
    measure::<TwoKinds>("two arrays of 64 lights");
    measure::<Colors>("a `bool`, 100 `vec4` and another");
    measure_short_run_time_array();
}
