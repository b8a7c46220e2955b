//! What lies around constant packing: shader variants, foreign orders, and reading.

use std::hint::black_box;

use glam::{Mat3, Mat4, Vec4};
use ubo_core::{BlockInfo, Layout, StorageBlock, UniformBlock};

use crate::ours::glam::{Light, Lights};
use crate::workloads::value;
use crate::{Run, contender, other, peers, rounds};

/// The lights block, after a `vec4` that the program lacks.
#[derive(UniformBlock)]
#[ubo(allow_inactive)]
struct Variant {
    fog: Vec4,
    lights: [Light; 64],
    count: u32,
    normal: Mat3,
}

#[derive(StorageBlock)]
struct Instances {
    models: Vec<Mat4>,
}

/// The block's members in reverse order, and each light's too. The lights keep their order.
fn reversed_inside() -> Layout<Lights> {
    let mut members = Layout::<Lights>::std140().members().to_vec();
    let [lights @ .., count, normal] = &mut members[..] else { unreachable!() };
    (normal.offset, count.offset) = (0, 48);
    for (index, light) in lights.chunks_mut(6).enumerate() {
        for (member, offset) in light.iter_mut().zip([48, 44, 32, 28, 16, 0]) {
            member.offset = 64 + 64 * index + offset;
        }
    }
    Layout::from_info(&BlockInfo { members, data_size: 64 * 65, ..BlockInfo::default() }).unwrap()
}

fn row(what: &str, against: &str, runs: [Run; 2]) {
    let mut memory = vec![0; 16384];
    let start = memory.as_ptr().align_offset(4096) + 2048;
    let times = ubo_benches::interleave(2, rounds(), |index, times| {
        runs[index](&mut memory[start..], times)
    });
    println!("| {what} | {:.0} | {against} | {:.2} |", times[0], times[0] / times[1]);
}

pub fn measure() {
    println!("\n| what | ubo, ns | against | ratio |\n|{}", " --- |".repeat(4));
    let lights = value::<Lights>(0);
    let bytes = lights.to_std140();

    let members = Layout::<Lights>::std140().members().to_vec();
    let layout =
        Layout::from_info(&BlockInfo { members, data_size: bytes.len(), ..BlockInfo::default() })
            .unwrap();
    let variant = |_| Variant {
        fog: Vec4::ONE,
        lights: lights.lights,
        count: lights.count,
        normal: lights.normal,
    };
    let mut written = [0xAA; Lights::STD140_SIZE];
    layout.write(&variant(0), &mut written).unwrap();
    assert!(written == bytes);
    let runs = [
        contender(1, variant, move |value, out| black_box(&layout).write(value, out).unwrap()),
        contender(1, |_| lights, |value, out| value.write_std140(out).unwrap()),
    ];
    row("`Layout::write`, lights, for a variant that lacks a first `vec4`", "`write_std140`", runs);
    if cfg!(debug_assertions) {
        return;
    }

    let layout = reversed_inside();
    let mut written = vec![0xAA; layout.size()];
    layout.write(&lights, &mut written).unwrap();
    assert!(layout.read(&written).unwrap().to_std140() == bytes);
    let runs = [
        contender(1, |_| lights, move |value, out| black_box(&layout).write(value, out).unwrap()),
        other::<peers::encase::glam::Lights>(1),
    ];
    row("`Layout::write`, lights, with every member reversed", "encase's std140 write", runs);

    let runs = [
        contender(1, |_| bytes, |bytes, _| _ = black_box(&Lights::read_std140(bytes).unwrap())),
        contender(1, |_| bytes, |bytes, out| out[..bytes.len()].copy_from_slice(bytes)),
    ];
    row("`read_std140`, lights", "`memcpy`", runs);

    let runs = [
        contender(
            1,
            |_| vec![1; 6_400_000],
            |bytes, _| drop(black_box(Instances::read_std430(bytes).unwrap())),
        ),
        contender(
            1,
            |_| vec![Mat4::IDENTITY; 100_000],
            |models, _| drop(black_box(models.to_vec())),
        ),
    ];
    row("`read_std430`, 100,000 `mat4`", "`to_vec`", runs);
}
