//! Packing, against `memcpy`, hand-written packers and the peers. Needs x86-64.

mod around;
mod hand;
mod ours;
mod peers;
mod tables;
mod workloads;

use std::hint::black_box;

use ubo_benches::Page;
use ubo_core::{Layout, Std140};
use workloads::{Make, Write, value};

/// Bytes between objects.
const STRIDE: usize = 256;

/// Writes a workload that many times.
type Run = Box<dyn Fn(&mut [u8], usize)>;

fn contender<T: 'static>(
    count: usize,
    make: impl Fn(usize) -> T,
    write: impl Fn(&T, &mut [u8]) + 'static,
) -> Run {
    if count == 1 {
        let value = Box::new(Page(make(0)));
        return Box::new(move |out, mut times| {
            while times != 0 {
                write(black_box(&value.0), black_box(&mut *out));
                times -= 1;
            }
        });
    }
    let values: Vec<T> = (0..count).map(make).collect();
    Box::new(move |out, times| {
        for _ in 0..times {
            // Patterns, since in a debug build iterators and ranges would cost as much as packing.
            let mut rest = (black_box(&values[..]), black_box(out.as_chunks_mut::<STRIDE>().0));
            while let ([value, values @ ..], [out, outs @ ..]) = rest {
                write(value, out);
                rest = (values, outs);
            }
        }
    })
}

/// Whether this crate is optimised although it has debug assertions.
fn is_game_build() -> bool {
    env!("OPT_LEVEL") == "1"
}

fn rounds() -> usize {
    if cfg!(debug_assertions) && !is_game_build() { 11 } else { 101 }
}

fn other<T: Make + Write + 'static>(count: usize) -> Run {
    contender(count, value::<T>, T::write)
}

fn through<T: Make + Std140 + 'static>(count: usize, layout: &Layout<T>) -> Run {
    let layout = layout.clone();
    contender(count, value::<T>, move |value, out| black_box(&layout).write(value, out).unwrap())
}

fn measure<T: Make + Std140 + 'static, const SIZE: usize>(
    name: &str,
    count: usize,
    others: [Run; 5],
) {
    assert_eq!(T::STD140_SIZE, SIZE);
    let layouts = [Layout::<T>::std140(), tables::std430(), tables::reversed()];
    let packed = |index| <[u8; SIZE]>::try_from(value::<T>(index).to_std140_vec()).unwrap();
    let mut runs = vec![
        contender(count, packed, |bytes, out| out[..SIZE].copy_from_slice(bytes)),
        contender(count, value::<T>, |value, out| value.write_std140(out).unwrap()),
    ];
    runs.extend(others);
    runs.extend(layouts.iter().map(|layout| through(count, layout)));

    // Half a page from the sources, so that loads and stores do not alias in the cache.
    let mut memory = vec![0; count * STRIDE + 4 * SIZE + 8192];
    let start = memory.as_ptr().align_offset(4096) + 2048;
    let out = &mut memory[start..];

    // Reading back and packing again compares all bytes but the padding.
    for (index, run) in runs.iter().enumerate() {
        out.fill(0xAA);
        run(out, 1);
        let layout = &layouts[index.saturating_sub(7)];
        for object in [0, count - 1] {
            let bytes = layout.read(&out[object * STRIDE..]).unwrap().to_std140_vec();
            assert!(bytes == packed(object), "{name}: contender {index} disagrees");
        }
    }

    let rounds = rounds();
    let times = ubo_benches::interleave(runs.len(), rounds, |index, times| runs[index](out, times));
    let [memcpy, ubo, hand, encase, crevice, glsl_layout, wgsl, std140, std430, reversed] =
        times[..]
    else {
        unreachable!()
    };
    let each = ubo / count as f64;
    if is_game_build() {
        return println!(
            "| {name} | {each:.1} | {:.1} | {:.2} |",
            encase / count as f64,
            ubo / encase
        );
    }
    if cfg!(debug_assertions) {
        println!(
            "| {name} | {each:.0} | {:.1} | {:.1} | {:.1} |",
            encase / ubo,
            crevice / ubo,
            glsl_layout / ubo
        );
        return;
    }
    let to_memcpy =
        [ubo, hand, encase, crevice, glsl_layout].map(|time| format!("{:.2}", time / memcpy));
    println!(
        "| {name} | {each:.1} | {} | {:.2} | {:.2} | {:.2} | {:.2} | {:.2} |",
        to_memcpy.join(" | "),
        wgsl / memcpy,
        std140 / ubo,
        std430 / ubo,
        reversed / encase,
        ubo / encase
    );
}

macro_rules! family {
    ($family:ident) => {
        family!($family: "transform" Transform 144 1, "camera" Camera 224 1);
        family!($family: "lights" Lights 3136 1, "skin" Skin 12288 1);
        family!($family: "10,000 objects" Object 144 10_000, "100,000 objects" Object 144 100_000);
    };
    ($family:ident: $($name:literal $block:ident $size:literal $count:literal),+) => {$(
        let others = [
            other::<hand::$block>($count),
            other::<peers::encase::$family::$block>($count),
            other::<peers::crevice::$family::$block>($count),
            other::<peers::glsl_layout::$family::$block>($count),
            other::<ours::wgsl::$family::$block>($count),
        ];
        let name = concat!($name, ", ", stringify!($family));
        measure::<ours::$family::$block, $size>(name, $count, others);
    )+};
}

fn main() {
    if is_game_build() {
        println!(
            "\nOptimised, with debug assertions: the time of write_std140 over that of encase.\n"
        );
        println!("| workload | ubo, ns | encase, ns | ratio |\n|{}", " --- |".repeat(4));
    } else if cfg!(debug_assertions) {
        println!("\nDebug: each peer's time over that of write_std140.\n");
        println!(
            "| workload | ubo, ns | encase | crevice | glsl-layout |\n|{}",
            " --- |".repeat(5)
        );
    } else {
        println!(
            "\nRelease: times over that of memcpy; then two tables over write_std140; then the \
             reversed table and write_std140 over encase.\n"
        );
        println!(
            "| workload | ubo, ns | ubo | by hand | encase | crevice | glsl-layout | ubo, wgsl \
             | std140 table | std430 table | reversed table | ubo over encase |"
        );
        println!("|{}", " --- |".repeat(12));
    }
    family!(plain);
    family!(glam);
    if !is_game_build() {
        around::measure();
    }
}
