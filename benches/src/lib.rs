//! Times contenders against each other, interleaved, so that a ratio survives a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Each contender's median time for one repetition, in nanoseconds. `run(index, count)` repeats
/// contender `index` that many times.
pub fn interleave(contenders: usize, rounds: usize, mut run: impl FnMut(usize, usize)) -> Vec<f64> {
    let mut time = |index, count| {
        let start = Instant::now();
        run(index, count);
        start.elapsed()
    };
    let counts: Vec<usize> = (0..contenders)
        .map(|index| {
            time(index, 1);
            (0..)
                .map(|power| 1 << power)
                .find(|&count| time(index, count) >= Duration::from_micros(500))
                .unwrap()
        })
        .collect();
    medians(contenders, rounds, |index| {
        time(index, counts[index]).as_nanos() as f64 / counts[index] as f64
    })
}

/// [`interleave`] for work that takes a second or so: each contender runs once in a round.
pub fn take_turns(contenders: usize, rounds: usize, mut run: impl FnMut(usize)) -> Vec<f64> {
    medians(contenders, rounds, |index| {
        let start = Instant::now();
        run(index);
        start.elapsed().as_nanos() as f64
    })
}

fn medians(contenders: usize, rounds: usize, mut sample: impl FnMut(usize) -> f64) -> Vec<f64> {
    let mut samples = vec![Vec::new(); contenders];
    for round in 0..rounds {
        for index in (0..contenders).map(|turn| (turn + round) % contenders) {
            samples[index].push(sample(index));
        }
    }
    samples.into_iter().map(median).collect()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Starts a table for [`row`].
pub fn heading(title: &str) {
    println!("\n{title}\n\n| what | ubo, ns | against | ns | ratio |\n|{}", " --- |".repeat(5));
}

/// Times two contenders, and prints them with their ratio.
pub fn row(what: &str, against: &str, mut ours: impl FnMut(), mut theirs: impl FnMut()) {
    let times = interleave(2, 101, |contender, times| match contender {
        0 => (0..times).for_each(|_| ours()),
        _ => (0..times).for_each(|_| theirs()),
    });
    println!(
        "| {what} | {:.1} | {against} | {:.1} | {:.2} |",
        times[0],
        times[1],
        times[0] / times[1]
    );
}

/// A `memcpy` of `size` bytes.
pub fn copy(size: usize) -> impl FnMut() {
    let mut from = Bytes::new(&vec![1; size], 0);
    let mut to = Bytes::new(&vec![0; size], HALF_PAGE);
    move || black_box(to.get()).copy_from_slice(black_box(from.get()))
}

/// Gives every contender's data the same alignment.
#[repr(align(4096))]
pub struct Page<T>(pub T);

/// So far from their sources, stores do not alias loads in the cache.
pub const HALF_PAGE: usize = 2048;

/// Bytes at a known offset in a page, since the allocator's choice would decide a close race.
pub struct Bytes {
    memory: Vec<u8>,
    start: usize,
}

impl Bytes {
    pub fn new(bytes: &[u8], offset: usize) -> Bytes {
        let mut memory = Vec::<u8>::with_capacity(4096 + offset + bytes.len());
        let start = memory.as_ptr().align_offset(4096) + offset;
        memory.resize(start, 0);
        memory.extend(bytes);
        Bytes { memory, start }
    }

    #[inline]
    pub fn get(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..]
    }
}
