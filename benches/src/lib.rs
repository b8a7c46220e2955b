//! Times contenders against each other, interleaved, so that a ratio survives a noisy machine.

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
    let mut samples = vec![Vec::new(); contenders];
    for round in 0..rounds {
        for index in (0..contenders).map(|turn| (turn + round) % contenders) {
            samples[index]
                .push(time(index, counts[index]).as_nanos() as f64 / counts[index] as f64);
        }
    }
    for times in &mut samples {
        times.sort_by(f64::total_cmp);
    }
    samples.iter().map(|times| times[rounds / 2]).collect()
}
