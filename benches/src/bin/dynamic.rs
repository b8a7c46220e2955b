//! Blocks with no struct, against the same by hand.

use std::collections::HashMap;
use std::hint::black_box;

use glam::{Mat4, Vec4};
use ubo_benches::{Bytes, heading, row};
use ubo_core::{DynamicBlock, Error, Schema};

/// Lets this file build beside 0.1, where `DynamicBlock::new` gives no `Result`.
#[allow(dead_code)]
trait Unwrap: Sized {
    fn unwrap(self) -> Self {
        self
    }
}
impl Unwrap for DynamicBlock {}

fn main() -> Result<(), Error> {
    let names: Vec<_> = (0..40).map(|index| format!("parameter{index}")).collect();
    let builder =
        names.iter().fold(Schema::std140("Material"), |builder, name| builder.member::<Vec4>(name));
    let schema = builder.array::<Mat4>("bones", 64).finish()?;
    let (block, bytes) = (&mut DynamicBlock::new(&schema).unwrap(), &mut vec![0; schema.size()]);
    let store = |bytes: &mut [u8], offset: usize| {
        black_box(bytes)[offset..offset + 16]
            .copy_from_slice(bytemuck::bytes_of(&black_box(&Vec4::ONE).to_array()))
    };
    heading("Blocks that are known only at run time:");

    let (field, offset) = (schema.field::<Vec4>("parameter20")?, 320);
    row(
        "`set` of a `vec4` through a field",
        "a checked copy",
        || black_box(&mut *block).set(black_box(&field), black_box(&Vec4::ONE)).unwrap(),
        || store(bytes, *black_box(&offset)),
    );

    let offsets: HashMap<String, usize> = names.iter().cloned().zip((0..).step_by(16)).collect();
    let (mut ours, mut theirs) = (names.iter().cycle(), names.iter().cycle());
    row(
        "`set` by name, among 40",
        "a `HashMap` and that copy",
        || black_box(&mut *block).set(ours.next().unwrap(), black_box(&Vec4::ONE)).unwrap(),
        || store(bytes, offsets[theirs.next().unwrap()]),
    );

    let (field, bones) = (schema.field::<[Mat4]>("bones")?, vec![Mat4::IDENTITY; 64]);
    // The same addresses within a page, since the allocator's choice would decide the race.
    let mut to = Bytes::new(&[0; 4096], (block.bytes().as_ptr().addr() + 40 * 16) % 4096);
    // SAFETY: a `Mat4` is 16 floats, with no padding.
    let from = unsafe { std::slice::from_raw_parts(bones.as_ptr().cast::<u8>(), 4096) };
    row(
        "`set` of 64 `mat4` through a field",
        "`memcpy`",
        || black_box(&mut *block).set(&field, black_box(&bones[..])).unwrap(),
        || black_box(to.get()).copy_from_slice(black_box(from)),
    );
    Ok(())
}
