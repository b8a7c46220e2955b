//! The block behind an address has the size that the shader steps the address by. The device tests
//! run these modules.

use super::{get, module};

fn size_and_stride(shader: &str, name: &str) -> (usize, Option<usize>) {
    let block = get(&module(shader), name).unwrap();
    (block.size, block.stride)
}

#[test]
fn slang_declares_the_stride() {
    for (name, stride) in [("Item", 16), ("Joint", 96), ("Cast", 12), ("Inner", 4)] {
        assert_eq!(size_and_stride("pointers.slang", name), (stride, Some(stride)), "{name}");
    }
    let shader = module("pointers.slang");
    assert_eq!(shader.blocks.iter().filter(|entry| entry.is_pointee).count(), 5);
}

#[test]
fn glslang_shows_the_stride_in_its_code() {
    for (name, stride) in [("Tight", 4), ("Usual", 16), ("Wide", 64), ("Odd", 20)] {
        assert_eq!(size_and_stride("pointers", name), (stride, Some(stride)), "{name}");
    }
}

#[test]
fn an_address_that_is_never_stepped_binds_no_struct_to_a_stride() {
    assert_eq!(size_and_stride("pointers", "Single"), (16, None));
}
