//! Tables that no driver here gives, through `Layout::from_info`.

use glow::{FLOAT, FLOAT_MAT2, FLOAT_VEC3, INT};
use ubo_core::{BlockInfo, ErrorKind, GlslStruct, Layout, MemberInfo, UniformBlock, field};

use crate::common::{assert_error, block};

#[derive(Debug, PartialEq, UniformBlock)]
struct B {
    scale: f32,
    position: [f32; 3],
    #[ubo(array)]
    weights: [f32; 3],
    basis: [[f32; 2]; 2],
}

const VALUE: B = B {
    scale: 1.0,
    position: [2.0, 3.0, 4.0],
    weights: [5.0, 6.0, 7.0],
    basis: [[8.0, 9.0], [10.0, 11.0]],
};

fn member(name: &str, gl_type: u32, offset: usize) -> MemberInfo {
    MemberInfo { name: name.into(), gl_type, array_size: 1, offset, ..MemberInfo::default() }
}

fn table(data_size: usize, members: Vec<MemberInfo>) -> BlockInfo {
    BlockInfo { name: "Any".into(), data_size, members, ..BlockInfo::default() }
}

/// A table for `B`.
fn placed(
    data_size: usize,
    offsets: [usize; 4],
    array_stride: usize,
    matrix_stride: usize,
) -> BlockInfo {
    let members = vec![
        member("scale", FLOAT, offsets[0]),
        member("position", FLOAT_VEC3, offsets[1]),
        MemberInfo { array_size: 3, array_stride, ..member("weights[0]", FLOAT, offsets[2]) },
        MemberInfo { matrix_stride, ..member("basis", FLOAT_MAT2, offsets[3]) },
    ];
    table(data_size, members)
}

#[track_caller]
fn assert_writes(info: &BlockInfo, expected: &[u8]) {
    let (layout, mut bytes) = (Layout::from_info(info).unwrap(), vec![0xAA; expected.len() + 1]);
    layout.write(&VALUE, &mut bytes).unwrap();
    assert_eq!(bytes, [expected, &[0xAA]].concat());
    assert_eq!(layout.read(&bytes).unwrap(), VALUE);
}

#[test]
fn hlsl_packing_puts_a_member_in_an_arrays_last_padding() {
    let info = placed(80, [0, 4, 48, 16], 16, 16);
    assert!(Layout::<B>::from_info(&info).is_err(), "the array ends at 84");
    let expected = [
        (68, &[1.0][..]),
        (0, &[2.0, 3.0, 4.0]),
        (16, &[8.0, 9.0]),
        (32, &[10.0, 11.0]),
        (48, &[5.0]),
        (56, &[6.0]),
        (64, &[7.0]),
    ];
    assert_writes(&placed(72, [68, 0, 48, 16], 8, 16), &block(80, &expected));

    let expected = [
        (0, &[5.0][..]),
        (16, &[6.0]),
        (32, &[7.0, 2.0, 3.0, 4.0]),
        (48, &[8.0, 9.0]),
        (64, &[10.0, 11.0, 1.0]),
    ];
    assert_writes(&placed(76, [72, 36, 0, 48], 16, 16), &block(80, &expected));
}

/// Matching by position was OGRE's issue 1476, and the `Block.` prefix glium's issue 2125.
#[test]
fn members_match_by_name_with_or_without_a_prefix() {
    let expected = block(48, &[(0, &[8.0, 9.0, 10.0, 11.0, 5.0, 6.0, 7.0, 2.0, 3.0, 4.0, 1.0])]);
    let mut info = placed(44, [40, 28, 16, 0], 4, 8);
    info.members.reverse();
    assert_writes(&info, &expected);
    info.name = "Any[2]".into();
    info.members.iter_mut().for_each(|member| member.name.insert_str(0, "Any."));
    assert_writes(&info, &expected);
}

#[test]
fn odd_strides_may_weave_members_together() {
    let mut info = placed(110, [5, 45, 1, 70], 20, 13);
    info.members[3].row_major = true;
    let expected = [
        (1, &[5.0, 1.0][..]),
        (21, &[6.0]),
        (41, &[7.0, 2.0, 3.0, 4.0]),
        (70, &[8.0, 10.0]),
        (83, &[9.0, 11.0]),
    ];
    assert_writes(&info, &block(112, &expected));

    let (layout, mut bytes) = (Layout::from_info(&info).unwrap(), vec![0; 112]);
    layout.write_field(field!(B, weights), &[1.0, 2.0, 3.0], &mut bytes).unwrap();
    layout.write_field(field!(B, basis[1]), &[4.0, 5.0], &mut bytes).unwrap();
    layout.write_field(field!(B, basis[0][1]), &6.0, &mut bytes).unwrap();
    assert_eq!(
        bytes,
        block(112, &[(1, &[1.0]), (21, &[2.0]), (41, &[3.0]), (74, &[4.0]), (83, &[6.0, 5.0])])
    );
}

#[test]
fn std140_offsets_in_a_larger_block_fill_it_all() {
    let expected = [
        (0, &[1.0][..]),
        (16, &[2.0, 3.0, 4.0]),
        (32, &[5.0]),
        (48, &[6.0]),
        (64, &[7.0]),
        (80, &[8.0, 9.0]),
        (96, &[10.0, 11.0]),
    ];
    assert_writes(&placed(256, [0, 16, 32, 80], 16, 16), &block(256, &expected));
}

#[derive(Debug, PartialEq, GlslStruct)]
struct Light {
    power: f32,
    range: f32,
}

#[derive(Debug, PartialEq, UniformBlock)]
#[ubo(layout = "packed")]
struct Packed {
    lights: [Light; 3],
    weights: [f32; 5],
}

#[derive(UniformBlock)]
struct Strict {
    lights: [Light; 3],
    weights: [f32; 5],
}

#[test]
fn packed_may_drop_and_shorten() {
    let weights = MemberInfo { array_size: 2, array_stride: 4, ..member("weights[0]", FLOAT, 4) };
    let info = table(12, vec![member("lights[1].range", FLOAT, 0), weights]);
    let (layout, mut bytes) = (Layout::from_info(&info).unwrap(), [0xAA; 16]);
    let lights = |range: [f32; 3], power| range.map(|range| Light { power, range });
    layout
        .write(
            &Packed { lights: lights([1.0, 2.0, 3.0], 9.0), weights: [4.0, 5.0, 6.0, 7.0, 8.0] },
            &mut bytes,
        )
        .unwrap();
    layout.write_field(field!(Packed, weights[2]), &9.0, &mut bytes).unwrap();
    assert_eq!(bytes[..], block(16, &[(0, &[2.0, 4.0, 5.0])]));
    assert_eq!(
        layout.read(&bytes).unwrap(),
        Packed { lights: lights([0.0, 2.0, 0.0], 0.0), weights: [4.0, 5.0, 0.0, 0.0, 0.0] }
    );
    assert_error(layout.offset_of(field!(Packed, lights[0])), ErrorKind::Inactive, &["`lights`"]);
    assert_error(
        layout.offset_of(field!(Packed, lights[3].range)),
        ErrorKind::OutOfRange,
        &["index 3"],
    );
    assert_error(
        Layout::<Strict>::from_info(&info),
        ErrorKind::Mismatch,
        &["`lights[].power`", "`float[2]`", "allow_inactive"],
    );
}

#[test]
fn a_hole_or_a_longer_array_is_a_mismatch() {
    let mut info = table(128, Layout::<Strict>::std140().members().to_vec());
    info.members.remove(2);
    assert_error(
        Layout::<Strict>::from_info(&info),
        ErrorKind::Mismatch,
        &["only 2 of member `lights[].power`"],
    );
    info.members.push(member("lights[3].power", FLOAT, 16));
    assert_error(
        Layout::<Packed>::from_info(&info),
        ErrorKind::Mismatch,
        &["`Light[3]`", "`struct[4]`", "`[Light; 4]`"],
    );
}

#[test]
fn one_error_lists_every_difference() {
    let members = vec![
        member("uScale", FLOAT, 0),
        MemberInfo { array_size: 3, array_stride: 16, ..member("position[0]", FLOAT, 16) },
        member("weights", FLOAT_VEC3, 64),
        member("basis", INT, 80),
        member("extra", 0x1234, 84),
    ];
    let parts = [
        "field `scale` (`float`) has no member `scale`: \
         did you mean `#[ubo(rename = \"uScale\")]`?",
        "field `position` is `vec3`, but member `position` is `float[3]`: \
         declare the field as `[f32; 3]` with `#[ubo(array)]`",
        "field `weights` is `float[3]`, but member `weights` is `vec3`: \
         declare the field as `[f32; 3]`, with literal lengths",
        "field `basis` is `mat2`, but member `basis` is `int`: declare the field as `i32`",
        "member `extra` (`GL type 0x1234`) has no field",
    ];
    assert_error(Layout::<B>::from_info(&table(96, members)), ErrorKind::Mismatch, &parts);
}

#[test]
fn broken_tables_are_refused() {
    let refused = |info, cause| {
        assert_error(Layout::<B>::from_info(&info), ErrorKind::InvalidTable, &[cause])
    };
    refused(placed(112, [20, 16, 32, 80], 16, 16), "`scale` overlaps `position`");
    refused(placed(112, [0, 16, 32, 80], 2, 16), "`weights[0]` overlaps `weights[0]`");
    refused(placed(112, [0, 16, 32, 80], 16, 0), "`basis` overlaps");
    refused(placed(103, [0, 16, 32, 80], 16, 16), "`basis`, at offset 80, runs past");
    refused(placed(112, [usize::MAX, 16, 32, 80], 16, 16), "runs past");
    refused(placed(112, [0, 16, 32, 80], usize::MAX / 2 + 1, 16), "runs past");
    refused(placed(usize::MAX, [0, 16, 32, 80], 16, 16), "more than GL can address");
    for (name, cause) in [
        ("scale", "twice"),
        ("scale.x", "`scale.x`"),
        ("a[", "`a[`"),
        (&"a.".repeat(99_999), "is not a member"),
    ] {
        let mut info = placed(112, [0, 16, 32, 80], 16, 16);
        info.members.push(member(name, FLOAT, 4));
        refused(info, cause);
    }
}

#[test]
fn a_mutated_table_gives_an_error_or_a_faithful_layout() {
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut info = placed(160, [0, 16, 32, 96], 16, 16);
        for _ in 0..rng.usize(1..4) {
            let number = [
                rng.usize(..8),
                rng.usize(..200),
                1 << rng.u32(20..usize::BITS),
                usize::MAX - rng.usize(..20),
            ][rng.usize(..4)];
            let member = &mut info.members[rng.usize(..4)];
            match rng.u8(..7) {
                0 => member.offset = number,
                1 => member.array_size = number,
                2 => member.array_stride = number,
                3 => member.matrix_stride = number,
                4 => member.row_major = true,
                5 => member.name += &format!("[{number}]"),
                _ => info.data_size = number,
            }
        }
        assert!(info.to_string().starts_with("Any"));
        if let Some(layout) = Layout::from_info(&info).ok().filter(|layout| layout.size() < 400) {
            let mut bytes = [0xAA; 400];
            layout.write(&VALUE, &mut bytes).unwrap();
            assert_eq!(layout.read(&bytes).unwrap(), VALUE, "{info:?}");
            assert!(bytes[layout.size()..].iter().all(|&byte| byte == 0xAA));
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn a_table_prints_with_its_padding() {
    let lines = [
        "B: 112 bytes",
        "  offset  bytes  type          member",
        "       0      4  float         scale",
        "       4     12  (padding)",
        "      16     12  vec3          position",
        "      28      4  (padding)",
        "      32     36  float[3]      weights, array stride 16",
        "      68     12  (padding)",
        "      80     24  mat2          basis, column stride 16",
        "     104      8  (padding)",
    ];
    assert_eq!(Layout::<B>::std140().to_string(), lines.join("\n"));
}

#[test]
fn a_member_may_have_the_name_of_its_block() {
    #[derive(UniformBlock)]
    #[ubo(name = "camera")]
    struct Bare {
        camera: Light,
    }
    #[derive(UniformBlock)]
    #[ubo(name = "camera", instance = "c")]
    struct Named {
        camera: Light,
    }
    let (bare, named) =
        (Layout::<Bare>::std140().members().to_vec(), Layout::<Named>::std140().members().to_vec());
    assert_eq!((&*bare[1].name, &*named[1].name), ("camera.range", "camera.camera.range"));
    for members in [bare, named] {
        let info = BlockInfo { name: "camera".into(), ..table(16, members) };
        assert_eq!(
            Layout::from_info(&info).unwrap().offset_of(field!(Bare, camera.range)).unwrap(),
            4
        );
        assert_eq!(
            Layout::from_info(&info).unwrap().offset_of(field!(Named, camera.range)).unwrap(),
            4
        );
    }
}

/// The constant code would zero the padding after the last element, where `scale` is.
#[test]
fn an_array_at_std140_strides_spares_a_member_in_its_last_padding() {
    let expected = [
        (0, &[5.0][..]),
        (16, &[6.0]),
        (32, &[7.0, 1.0]),
        (48, &[2.0, 3.0, 4.0]),
        (64, &[8.0, 9.0, 10.0, 11.0]),
    ];
    assert_writes(&placed(80, [36, 48, 0, 64], 16, 8), &block(80, &expected));
}

#[test]
fn the_cure_for_an_impossible_table_asks_the_driver_nothing() {
    let outcome = Layout::<B>::from_info(&placed(112, [20, 16, 32, 80], 16, 16));
    assert_error(outcome, ErrorKind::InvalidTable, &["binding = N", "only `bind`"]);
}

#[test]
fn a_long_array_of_flat_structs_lands_in_any_order() {
    #[derive(Clone, Copy, GlslStruct)]
    struct Item {
        on: [bool; 2],
        basis: [[f32; 2]; 2],
        color: [f32; 3],
        unused: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(allow_inactive)]
    struct Items {
        items: [Item; 70],
    }
    let item = |n: f32| Item {
        on: [false, true],
        basis: [[n, n + 0.25], [n + 0.5, n + 0.75]],
        color: [-n, 1.0, 2.0],
        unused: 9.0,
    };
    let value = Items { items: std::array::from_fn(|index| item(index as f32)) };
    let orders: [fn(usize) -> usize; 3] =
        [|index| index, |index| 69 - index, |index| index * 3 % 70];
    for (order, row_major) in orders.into_iter().flat_map(|order| [(order, false), (order, true)]) {
        let (mut members, mut expected) = (Vec::new(), [[0; 16]; 70]);
        for index in 0..70 {
            let (start, n) = (64 * order(index), index as f32);
            let named = |name, ty, at| member(&format!("items[{index}].{name}"), ty, start + at);
            members.extend([
                named("color", FLOAT_VEC3, 0),
                MemberInfo { matrix_stride: 16, row_major, ..named("basis", FLOAT_MAT2, 16) },
                named("on", glow::BOOL_VEC2, 48),
            ]);
            let (second, third) = if row_major { (0.5, 0.25) } else { (0.25, 0.5) };
            let floats = [-n, 1.0, 2.0, 0.0, n, n + second, 0.0, 0.0, n + third, n + 0.75];
            expected[order(index)][..10].copy_from_slice(&floats.map(f32::to_bits));
            expected[order(index)][13] = 1;
        }
        let mut bytes = [0xAA; 64 * 70];
        Layout::from_info(&table(bytes.len(), members)).unwrap().write(&value, &mut bytes).unwrap();
        assert!(bytes == bytemuck::cast_slice::<[u32; 16], u8>(&expected));
    }
}

/// visgl/luma.gl 3172.
#[test]
fn an_active_block_with_no_members_is_refused() {
    assert_error(
        Layout::<Packed>::from_info(&table(64, vec![])),
        ErrorKind::InvalidTable,
        &["no members", "from_source"],
    );
    assert_error(Layout::<Packed>::from_info(&BlockInfo::default()), ErrorKind::InvalidTable, &[]);
}

/// libgdx/libgdx 3015.
#[test]
fn a_name_without_its_index_is_element_0() {
    let respelled = |keep: bool| {
        let mut members = Layout::<Strict>::std140().members().to_vec();
        let bare = members.iter().filter(|member| member.name.contains("[0]"));
        let bare: Vec<_> = bare
            .map(|member| MemberInfo { name: member.name.replace("[0]", ""), ..member.clone() })
            .collect();
        members.retain(|member| keep || !member.name.contains("[0]"));
        BlockInfo { name: "Strict".into(), ..table(128, [members, bare].concat()) }
    };
    for keep in [false, true] {
        assert_eq!(Layout::<Strict>::from_info(&respelled(keep)).unwrap(), Layout::std140());
    }
}

#[test]
fn thousands_of_differences_make_a_short_error() {
    let members = (0..4000).map(|index| member(&format!("wrong{index}"), FLOAT, 4 * index));
    let error = Layout::<B>::from_info(&table(16_000, members.collect())).unwrap_err().to_string();
    assert!(error.len() < 4000 && error.ends_with("and 3972 more"), "{error}");
    let sparse = table(16, vec![member("lights[4000000000].power", FLOAT, 0)]);
    assert_error(Layout::<Packed>::from_info(&sparse), ErrorKind::Mismatch, &["[4000000001]"]);
}
