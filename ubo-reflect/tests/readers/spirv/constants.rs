//! Array lengths that follow specialization constants and operations on them. The tests with a
//! device run widths.spv too, and its code reads the same default lengths.

use ubo_reflect::{Constant, ReadOptions, Result};

use super::assembler::Assembler;
use super::codes::op;
use super::{assert_refused, bound, file, get, read};

/// The length of the array in `block` of widths.spv, with these constants set by their ids.
fn length(block: &str, values: &[(u32, u32)]) -> Result<usize> {
    let each = values.iter().map(|&(id, value)| (Constant { id: Some(id), name: None }, value));
    let options = ReadOptions { specialized: each.collect(), ..ReadOptions::default() };
    let block = get(&read(&file("widths.spv"), &options)?, block)?;
    Ok(block.members[0].ty.lengths().next().flatten().unwrap())
}

#[test]
fn an_integer_keeps_its_width() {
    assert_eq!(length("Wrapped", &[]).unwrap(), 44);
    assert_eq!(length("Wrapped", &[(2, 255)]).unwrap(), 99);
    assert_eq!(length("Divided", &[]).unwrap(), 5);
    assert_eq!(length("Divided", &[(3, 3_000_000_000)]).unwrap(), 3);
    assert_eq!(length("Shifted", &[]).unwrap(), 2);
    assert_eq!(length("Widened", &[]).unwrap(), 3);
    assert_eq!(length("Widened", &[(4, 0xFFFF)]).unwrap(), 9);
}

#[test]
fn any_value_but_0_makes_a_bool_true() {
    assert_eq!([0, 1, 2].map(|value| length("Equal", &[(1, value)]).unwrap()), [9, 8, 8]);
}

#[test]
fn a_length_may_come_from_a_vector() {
    assert_eq!(length("Doubled", &[]).unwrap(), 6);
    assert_eq!(length("Doubled", &[(0, 7), (5, 10)]).unwrap(), 20);
    assert_eq!(length("Turned", &[(0, 7), (5, 10)]).unwrap(), 7);
    assert_eq!(length("Group", &[(6, 32)]).unwrap(), 64);
    // `N` is the vector's other component.
    assert_refused(length("Doubled", &[(5, 0)]), "the length 0 from `M`");
}

#[test]
fn a_length_with_no_value_gives_its_reason() {
    assert_refused(length("Shared", &[(0, 0)]), "divides by 0");
    assert_refused(length("Shared", &[(0, -4_i32 as u32)]), "the length -3 from `N`");
    let from_float = evaluate(|module, int| {
        let float = module.constant(module.float, &[2.0_f32.to_bits()]);
        module.operation(int, op::CONVERT_F_TO_S, &[float])
    });
    assert_refused(from_float, "does not work out");
    let huge = evaluate(|module, _| {
        let long = module.integer_type(64, false);
        module.constant(long, &[3, 1])
    });
    assert_refused(huge, "past the limit");
}

/// The length of an array whose length is the constant that `build` makes. `build` gets the id of
/// the type `int`.
fn evaluate(build: impl FnOnce(&mut Assembler, u32) -> u32) -> Result<usize> {
    let module = &mut Assembler::new();
    let int = module.integer_type(32, true);
    let len = build(module, int);
    let array = module.array(module.float, len, 4);
    let block = module.structure(&[array], 0);
    module.variable(block);
    let block = bound(&read(&module.bytes(), &ReadOptions::default())?, 0)?;
    Ok(block.members[0].ty.lengths().next().flatten().unwrap())
}

/// The expected values follow from section 3.49 of the specification. Each result is added to 100,
/// since a length has to be positive.
#[test]
fn the_opcode_says_whether_operands_are_signed() {
    let cases = [
        (op::U_DIV, -7, 1 << 30, 3),
        (op::S_DIV, -7, 2, -3),
        (op::U_MOD, -7, 10, 9),
        (op::S_REM, -7, 10, -7),
        (op::S_MOD, -7, 10, 3),
        (op::S_MOD, 7, -10, -3),
        (op::U_GREATER_THAN, -7, 1, 1),
        (op::S_GREATER_THAN, -7, 1, 0),
        (op::U_GREATER_THAN_EQUAL, 1, -7, 0),
        (op::S_GREATER_THAN_EQUAL, 1, -7, 1),
        (op::U_LESS_THAN, -7, 1, 0),
        (op::S_LESS_THAN, -7, 1, 1),
        (op::U_LESS_THAN_EQUAL, 1, -7, 1),
        (op::S_LESS_THAN_EQUAL, 1, -7, 0),
        (op::SHIFT_RIGHT_LOGICAL, -7, 28, 15),
        (op::SHIFT_RIGHT_ARITHMETIC, -7, 28, -1),
        (op::SHIFT_LEFT_LOGICAL, -7, 1, -14),
    ];
    for (opcode, left, right, expected) in cases {
        let len = evaluate(|module, int| {
            let [left, right, base] =
                [left, right, 100].map(|value: i32| module.constant(int, &[value as u32]));
            let result = module.operation(int, opcode, &[left, right]);
            module.operation(int, op::I_ADD, &[base, result])
        });
        assert_eq!(len.unwrap() as i32 - 100, expected, "opcode {opcode}");
    }
}

#[test]
fn a_component_may_be_put_into_a_vector_and_taken_out_of_an_array() {
    let len = evaluate(|module, int| {
        let [one, two, five] = [1, 2, 5].map(|value| module.constant(int, &[value]));
        let vector = module.ty(op::TYPE_VECTOR, &[int, 2]);
        let array = module.array(vector, one, 8);
        let pair = module.value(op::SPEC_CONSTANT_COMPOSITE, vector, &[one, two]);
        let pairs = module.value(op::SPEC_CONSTANT_COMPOSITE, array, &[pair]);
        let first = module.operation(vector, op::COMPOSITE_EXTRACT, &[pairs, 0]);
        let changed = module.operation(vector, op::COMPOSITE_INSERT, &[five, first, 0]);
        let left = module.operation(int, op::COMPOSITE_EXTRACT, &[changed, 0]);
        let right = module.operation(int, op::COMPOSITE_EXTRACT, &[pairs, 0, 1]);
        module.operation(int, op::I_MUL, &[left, right])
    });
    assert_eq!(len.unwrap(), 10);
}
