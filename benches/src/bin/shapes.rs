//! Each block of tests/drivers/fixtures/block-shapes.json, against `memcpy` and encase.

#![allow(dead_code, non_snake_case, clippy::type_complexity, reason = "generated and shared code")]

#[path = "../../../tests/drivers/src/devices/glam_values.rs"]
mod glam_values;
#[path = "../../../tests/drivers/src/values.rs"]
mod values;

use std::hint::black_box;

use glam as glam_034;
use ubo_benches::{Bytes, HALF_PAGE, Page};
use ubo_core::{Block, Layout};
use values::{Fill, Filler};

/// Packs one value so many times.
type Packer = fn(usize);

fn by_encase<T: encase::ShaderType + encase::internal::WriteInto + Fill>(times: usize) {
    type Kept = Option<(Box<dyn std::any::Any>, Bytes)>;
    thread_local!(static KEPT: std::cell::RefCell<Kept> = const { std::cell::RefCell::new(None) });
    KEPT.with_borrow_mut(|kept| {
        if !kept.as_ref().is_some_and(|(value, _)| value.is::<Page<T>>()) {
            let value = T::numbered(1).0;
            let out = Bytes::new(&vec![0; value.size().get() as usize], HALF_PAGE);
            *kept = Some((Box::new(Page(value)), out));
        }
        let (value, out) = kept.as_mut().unwrap();
        let Page::<T>(value) = value.downcast_ref().unwrap();
        let out = out.get();
        (0..times).for_each(|_| {
            encase::StorageBuffer::new(black_box(&mut out[..])).write(black_box(value)).unwrap()
        });
    });
}

/// Prints a row, and gives the ratios of its write, its read, and its write through a `Layout`.
#[inline(never)]
fn measure<T: Block + Fill>(id: &str, encase: Option<Packer>) -> [f64; 3] {
    let value = &Box::new(Page(T::numbered(1).0)).0;
    let mut bytes = Bytes::new(&value.to_fixed_vec(), HALF_PAGE);
    let bytes = bytes.get();
    let mut copy = ubo_benches::copy(bytes.len());
    let layout = Layout::<T>::fixed();
    let times =
        ubo_benches::interleave(4 + usize::from(encase.is_some()), 31, |contender, times| {
            match contender {
                0 => (0..times).for_each(|_| copy()),
                1 => {
                    (0..times).for_each(|_| black_box(value).write_fixed(black_box(bytes)).unwrap())
                }
                2 => (0..times).for_each(|_| _ = black_box(&T::read_fixed(black_box(bytes)))),
                3 => (0..times).for_each(|_| {
                    black_box(&layout).write(black_box(value), black_box(bytes)).unwrap()
                }),
                _ => encase.unwrap()(times),
            }
        });
    let ratio = |time: f64| time / times[0];
    let encase = times.get(4).map_or(String::new(), |&time| format!("{:.2}", ratio(time)));
    println!(
        "| {id} | {} | {:.1} | {:.2} | {:.2} | {:.2} | {encase} |",
        bytes.len(),
        times[0],
        ratio(times[1]),
        ratio(times[2]),
        ratio(times[3])
    );
    [ratio(times[1]), ratio(times[2]), ratio(times[3])]
}

fn main() {
    println!("\nReal engines' blocks, as multiples of `memcpy`:\n");
    println!(
        "| shape | bytes | memcpy, ns | write | read | `Layout::write` | encase's write |\n|{}",
        " --- |".repeat(7)
    );
    values::TAIL_LEN.store(200, std::sync::atomic::Ordering::Relaxed);
    let [rows @ .., _wrapper] = include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
    let [write, read, by_layout] = [0, 1, 2].map(|column| {
        (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp()
    });
    let count = rows.len();
    println!(
        "| geometric mean of the first {count} | | | {write:.2} | {read:.2} | {by_layout:.2} | |"
    );
}
