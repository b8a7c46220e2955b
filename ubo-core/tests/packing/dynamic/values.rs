//! Setting and getting the values of a `DynamicBlock`.

use super::*;

#[test]
fn each_kind_of_value_lands_where_the_rules_say() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    let light = Light { color: Vec3::splat(7.0), on: true };
    material.set("steps", &vec![9, 9, 9]).unwrap();
    material.set("steps", &[5][..]).unwrap();
    material.set(&String::from("tint"), &Vec4::ONE).unwrap();
    material.set("tint.y", &2.0_f32).unwrap();
    material.set("basis[1]", &Vec3A::new(3.0, 4.0, 5.0)).unwrap();
    material.set("lights[1]", &light).unwrap();
    material.set_numbers("lights[0]", &[0.0, 6.0, 6.0, 6.0]).unwrap();
    let [one, five] = [1, 5].map(f32::from_bits);
    let expected = [
        (16, &[1.0, 2.0, 1.0, 1.0][..]),
        (36, &[3.0]),
        (52, &[4.0]),
        (68, &[5.0]),
        (80, &[five]),
        (144, &[6.0; 3]),
        (160, &[one]),
        (176, &[7.0; 3]),
    ];
    assert_eq!(material.bytes(), block(192, &expected));

    let gloss: f32 = material.get("gloss").unwrap();
    assert_eq!((gloss, material.get::<Mat3>("basis").unwrap().y_axis.z), (0.0, 5.0));
    assert_eq!(material.numbers("basis").unwrap(), [0.0, 0.0, 0.0, 3.0, 4.0, 5.0, 0.0, 0.0, 0.0]);
    let lights: DynamicField<[Light]> = material.schema().field("lights").unwrap();
    assert_eq!(material.get(&lights).unwrap()[1], light);
    material.set(&lights, &[light]).unwrap();
    assert_eq!(material.get::<[Light; 2]>("lights").unwrap(), [light, Light::default()]);
    assert!(material.to_string().contains("Material.tint = [1.0, 2.0, 1.0, 1.0]\n"), "{material}");
    assert!(material.to_string().contains("Material.lights[0].on = true\n"), "{material}");
    assert_eq!(DynamicBlock::from_bytes(material.schema(), material.bytes()).unwrap(), material);
    assert_error(DynamicBlock::from_bytes(material.schema(), &[0; 191]), SliceTooShort, &["192"]);
}

#[test]
fn a_slice_sets_the_length_of_the_run_time_array() {
    let mut items = DynamicBlock::new(&schema("Items")).unwrap();
    let third: DynamicField<bool> = items.schema().field("items[2].on").unwrap();
    assert_error(items.set(&third, &true), OutOfRange, &["0 elements", "resize"]);
    items.set("items", &[Light { on: true, ..Light::default() }; 3][..]).unwrap();
    assert_eq!(
        (items.len(), items.bytes().len(), items.get(&third).unwrap()),
        (3, 16 + 3 * 32, true)
    );
    items.resize(2).unwrap();
    assert_error(items.get(&third), OutOfRange, &[]);
    assert_error(items.numbers("items[2]"), OutOfRange, &[]);
    items.resize(3).unwrap();
    assert_eq!(items.numbers("items").unwrap().iter().sum::<f64>(), 2.0);
    assert_eq!(DynamicBlock::from_bytes(items.schema(), &[0; 111]).unwrap().len(), 2);
    assert_error(
        DynamicBlock::new(&schema("Material")).unwrap().resize(1),
        OutOfRange,
        &["no run-time array"],
    );
}

#[test]
fn each_mistake_names_its_cure() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    assert_error(material.set("glos", &1.0_f32), Mismatch, &["did you mean `gloss`"]);
    assert_error(
        material.set("lights[1].colour", &Vec3::ONE),
        Mismatch,
        &["did you mean `lights[1].color`"],
    );
    assert_error(material.set("material.gloss", &1.0_f32), Mismatch, &["did you mean `gloss`"]);
    assert_error(material.set("gloss", &0.5), Mismatch, &["`float`", "`double`", "_f32"]);
    assert_error(material.set("steps", &[1, 2, 3]), Mismatch, &["`int[3]`", "`ivec3`", "slice"]);
    assert_error(material.set("steps", &[1; 4][..]), OutOfRange, &["has 3", "has 4"]);
    assert_error(material.set("steps[3]", &1), OutOfRange, &["3 elements"]);
    assert_error(material.set_numbers("tint", &[1.0]), OutOfRange, &["4 numbers"]);
    for (path, number) in
        [("steps[0]", 0.5), ("steps[0]", 3e9), ("steps[0]", f64::NAN), ("lights[0].on", 2.0)]
    {
        assert_error(material.set_numbers(path, &[number]), InvalidValue, &[path]);
    }
    let other = Schema::std140("Material").member::<f32>("gloss").finish().unwrap();
    assert_error(material.set(&other.field::<f32>("gloss").unwrap(), &1.0), Mismatch, &["differs"]);
    material.set(&schema("material").field::<f32>("gloss").unwrap(), &1.0).unwrap();
}

#[test]
fn any_path_gives_a_value_or_an_error_that_changes_nothing() {
    let pieces = [
        "gloss",
        "tint",
        "basis",
        "steps",
        "lights",
        "items",
        "on",
        "color",
        ".",
        ".",
        ".x",
        ".w",
        "[0]",
        "[1]",
        "[2]",
        "[3]",
        "[",
        "]",
        "[]",
        "[-1]",
        "[+1]",
        "[99999999999999999999999]",
        "[67108862]",
        " ",
        "é",
        "\0",
        "",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blocks = ["Material", "Items"].map(|name| DynamicBlock::new(&schema(name)).unwrap());
    let mut landed = 0;
    for _ in 0..30_000 {
        let block = &mut blocks[rng.usize(..2)];
        let path: String = (0..rng.usize(1..5))
            .map(|step| {
                let choices = if step == 0 && rng.bool() { 6 } else { pieces.len() };
                pieces[rng.usize(..choices)]
            })
            .collect();
        let before = block.clone();
        block.take_changed();
        let outcome = match rng.u8(..5) {
            0 => block.set(&*path, &rng.f32()),
            1 => block.set(&path, &Vec3::splat(rng.f32())),
            2 => block.set(&path, &vec![Light { color: Vec3::ONE, on: true }; rng.usize(..4)]),
            3 => block.set(&path, &vec![rng.i32(..); rng.usize(..5)]),
            _ => block.set_numbers(&path, &[1.0, 0.5, 0.0, 0.25][..rng.usize(..5)]),
        };
        let changed = block.take_changed();
        if outcome.is_err() {
            assert!(*block == before && changed.is_none(), "{path}");
            continue;
        }
        landed += 1;
        let changed = changed.unwrap_or(0..0);
        assert!(changed.start % 4 == 0 && changed.end % 4 == 0 && block.numbers(&path).is_ok());
        assert!(
            (0..block.bytes().len())
                .all(|at| changed.contains(&at) || block.bytes()[at] == before.bytes()[at]),
            "{path}"
        );
    }
    assert!(landed > 300, "{landed}");
}

#[test]
fn halves_are_rounded_as_ieee_754_says() {
    let schema = ShaderBlocks::from_glsl("layout(scalar) buffer B { float16_t h; };")
        .unwrap()
        .get("B")
        .unwrap();
    let mut block = DynamicBlock::new(&schema).unwrap();
    for bits in (0..0x7C00).step_by(7).chain([0x7BFF]) {
        let [low, high] =
            [bits, bits + 1].map(|bits| half::f16::from_bits(bits).to_f64().min(65_536.0));
        for number in [low, (low + high) / 2.0, -high, f64::INFINITY] {
            if number.is_finite() && half::f16::from_f64(number).is_infinite() {
                assert_error(block.set_numbers("h", &[number]), InvalidValue, &["`h`"]);
                continue;
            }
            block.set_numbers("h", &[number]).unwrap();
            assert_eq!(
                block.get::<half::f16>("h").unwrap(),
                half::f16::from_f64(number),
                "{number}"
            );
            assert_eq!(block.numbers("h").unwrap(), [half::f16::from_f64(number).to_f64()]);
        }
    }
}

#[test]
fn no_number_is_changed_on_its_way() {
    let mut block = zeros("layout(std430) buffer B { float f; uint64_t u; int64_t i; };");
    let odd = 9_007_199_254_740_993_u64;
    for (path, number) in [("f", 1e39), ("f", -1e39), ("u", odd as f64), ("i", -(odd as f64))] {
        assert_error(block.set_numbers(path, &[number]), InvalidValue, &[path]);
    }
    for (path, number) in [("f", f64::INFINITY), ("f", f32::MAX.into()), ("u", (odd - 2) as f64)] {
        block.set_numbers(path, &[number]).unwrap();
        assert_eq!(block.numbers(path).unwrap(), [number]);
    }
    block.set("u", &odd).unwrap();
    assert_error(block.numbers("u"), InvalidValue, &["9007199254740993", "`get`"]);
    assert!(block.to_string().contains("u = 9007199254740993\n"), "{block}");
}

#[test]
fn a_field_writes_bytes_that_the_caller_owns() {
    let (items, mut bytes) = (schema("Items"), [0xAA; 16 + 2 * 32 + 5]);
    let on = |index| items.field::<bool>(&format!("items[{index}].on")).unwrap();
    on(1).write(&true, &mut bytes).unwrap();
    assert_eq!(bytes[44..56], *[[0xAA; 4], 1_u32.to_ne_bytes(), [0xAA; 4]].as_flattened());

    let (all, light) = (items.field::<[Light]>("items").unwrap(), Light::default());
    let before = bytes;
    assert_error(on(2).write(&true, &mut bytes), OutOfRange, &["2 elements"]);
    assert_error(all.write(&[light; 3], &mut bytes), OutOfRange, &["has 2", "has 3"]);
    let count = items.field::<u32>("count").unwrap();
    assert_error(count.write(&1, &mut bytes[..15]), SliceTooShort, &["16 bytes"]);
    assert_error(count.read(&bytes[..15]), SliceTooShort, &[]);
    assert_eq!(bytes, before);

    let lit = Light { color: Vec3::ONE, on: true };
    all.write(&[lit], &mut bytes).unwrap();
    assert_eq!(all.read(&bytes).unwrap(), [lit, light]);
    assert_eq!((count.read(&bytes).unwrap(), &bytes[80..]), (0xAAAA_AAAA, &[0xAA; 5][..]));
}
