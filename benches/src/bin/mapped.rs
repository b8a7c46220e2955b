//! Slices of padded structs, straight into memory of wgpu's kind.

use std::hint::black_box;

use encase::{ShaderType, StorageBuffer};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use ubo_benches::{Bytes, HALF_PAGE};
use ubo_core::{Block, Elements, StorageBlock};
use wgpu_types::WriteOnly;

const COUNT: usize = 20_000;

macro_rules! elements {
    ($($name:ident { $($field:ident: $ty:ty),+ })+) => {
        $(#[derive(Clone, Default, ShaderType, StorageBlock)]
        #[ubo(layout = "wgsl")]
        struct $name { $($field: $ty),+ })+

        fn measure_all() {
            $(measure::<$name>(stringify!($($ty),+));)+
        }
    };
}

elements! {
    Point { position: Vec3, velocity: Vec3 }
    Vertex { position: Vec3, normal: Vec3, uv: Vec2 }
    Particle { position: Vec3, velocity: Vec3, color: Vec4, age: f32 }
    Sprite { id: u32, position: Vec2, depth: f32, tint: Vec3 }
    Instance { model: Mat4, normal: Mat3, color: Vec4, id: u32 }
}

fn measure<T>(fields: &str)
where
    T: Block + Clone + Default + encase::ShaderSize + encase::internal::WriteInto,
{
    let values = vec![T::default(); COUNT];
    let mut staging = values.to_fixed_vec();
    let mut packed = Bytes::new(&staging, 0);
    let mut mapping = Bytes::new(&staging, HALF_PAGE);
    let mut write = |contender| {
        let mut out = WriteOnly::from_mut(black_box(mapping.get()));
        match contender {
            0 => black_box(&values).write_into(out).unwrap(),
            1 => out.copy_from_slice(black_box(packed.get())),
            // encase needs memory that can be read, so its users pack first and then copy.
            _ => {
                StorageBuffer::new(&mut staging[..]).write(black_box(&values)).unwrap();
                out.copy_from_slice(&staging);
            }
        }
    };
    let times = ubo_benches::interleave(3, 101, |contender, times| {
        (0..times).for_each(|_| write(contender))
    });
    let [ubo, memcpy, encase] = times[..] else { unreachable!() };
    println!("| {fields} | {} | {:.2} | {:.2} |", T::FIXED_STRIDE, ubo / memcpy, ubo / encase);
}

fn main() {
    println!("\n`write_into` of 20,000 structs into a `WriteOnly`, as multiples:\n");
    println!("| fields | stride | of `memcpy` | of encase and its copy |\n|{}", " --- |".repeat(4));
    measure_all();
}
