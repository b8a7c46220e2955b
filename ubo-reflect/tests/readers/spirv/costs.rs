//! Small modules whose types are huge, or nest without end. Reading one has to take little time,
//! little memory and little stack.

use std::sync::Arc;

use ubo_reflect::{ReadOptions, Shader};

use super::assembler::Assembler;
use super::codes::op;
use super::{assert_refused, bound, read};

fn read_on_a_small_stack(module: &Assembler) -> Shader {
    let bytes = module.bytes();
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    thread.spawn(move || read(&bytes, &ReadOptions::default())).unwrap().join().unwrap().unwrap()
}

/// `{ a: T, b: T }`, nested `depth` deep.
fn doubled(module: &mut Assembler, depth: u32) -> u32 {
    (0..depth).fold(module.float, |inner, level| module.structure(&[inner, inner], 4 << level))
}

#[test]
fn variables_share_their_struct() {
    let module = &mut Assembler::new();
    let deep = doubled(module, 12);
    module.name(deep, &"n".repeat(250_000));
    for _ in 0..200 {
        module.variable(deep);
        let wrapper = module.structure(&[deep], 0);
        module.variable(wrapper);
    }
    let shader = read_on_a_small_stack(module);
    assert_eq!(shader.blocks.len(), 400);
    let first = bound(&shader, 0).unwrap();
    assert_eq!((first.size, first.name.len()), (4 << 12, 1024));
    for entry in &shader.blocks {
        assert!(Arc::ptr_eq(&entry.block.as_ref().unwrap().body, &first.body));
    }
}

#[test]
fn a_type_past_a_limit_harms_no_other_block() {
    let module = &mut Assembler::new();
    let int = module.integer_type(32, true);
    let one = module.constant(int, &[1]);
    let shallow = doubled(module, 2);
    let structs = (0..20_000).fold(shallow, |inner, _| module.structure(&[inner], 0));
    let arrays = (0..20_000).fold(shallow, |inner, _| module.array(inner, one, 16));
    let arrays = module.structure(&[arrays], 0);
    let wide = doubled(module, 28);
    for ty in [structs, arrays, wide, shallow] {
        module.variable(ty);
    }
    let shader = read_on_a_small_stack(module);
    assert_refused(bound(&shader, 0), "limit of 32 levels");
    assert_refused(bound(&shader, 1), "limit of 32 arrays");
    assert_refused(bound(&shader, 2), "limit of 16384 members");
    assert_eq!(bound(&shader, 3).unwrap().size, 16);
}

#[test]
fn a_constant_may_depend_on_a_long_chain_of_others() {
    let module = &mut Assembler::new();
    let int = module.integer_type(32, true);
    let one = module.constant(int, &[1]);
    let len = (1..20_000).fold(one, |sum, _| module.operation(int, op::I_ADD, &[sum, one]));
    let array = module.array(module.float, len, 4);
    let block = module.structure(&[array], 0);
    module.variable(block);
    assert_eq!(bound(&read_on_a_small_stack(module), 0).unwrap().size, 80_000);
}
