//! `report TURNS NOW [EARLIER]` runs a benchmark's program that many times, and prints its tables
//! with the median of each figure. An earlier commit's build of it takes turns with it, and then
//! each figure has the earlier one beside it.

use std::collections::HashMap;
use std::process::{Command, Stdio};

use ubo_benches::median;

/// A figure has moved if it differs from the earlier one by this factor.
const MOVED: f64 = 1.15;

/// The samples of each figure, by the first cell of its row and the index of its column.
type Figures = HashMap<(String, usize), Vec<f64>>;

fn cells(line: &str) -> Vec<&str> {
    line.strip_prefix('|').map_or(Vec::new(), |row| row.split('|').map(str::trim).collect())
}

/// Runs `program`, adds its figures to `figures`, and returns what it printed, unless it fails.
fn run(program: &str, figures: &mut Figures) -> Option<String> {
    let output = Command::new(program).stderr(Stdio::inherit()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    for cells in text.lines().map(cells) {
        for (column, cell) in cells.iter().enumerate().skip(1) {
            if let Ok(figure) = cell.parse() {
                figures.entry((cells[0].into(), column)).or_default().push(figure);
            }
        }
    }
    output.status.success().then_some(text)
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (mut now, mut earlier, mut text) = (Figures::new(), Figures::new(), String::new());
    for _ in 0..arguments[0].parse().unwrap() {
        text = run(&arguments[1], &mut now).expect("the benchmark failed");
        if arguments.get(2).is_some_and(|program| run(program, &mut earlier).is_none()) {
            println!("\nThe next benchmark fails at the earlier commit.");
        }
    }
    for line in text.lines() {
        let cells = cells(line);
        let shown = cells.iter().enumerate().map(|(column, cell)| {
            let key = (cells[0].to_owned(), column);
            let [now, earlier] = [&now, &earlier].map(|all| all.get(&key).cloned().map(median));
            let digits = cell.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            match (now, earlier) {
                (None, _) => cell.to_string(),
                (Some(now), Some(was)) if now.max(was) > MOVED * now.min(was) => {
                    format!("**{now:.digits$} (was {was:.digits$})**")
                }
                (Some(now), Some(was)) if now != was => {
                    format!("{now:.digits$} (was {was:.digits$})")
                }
                (Some(now), _) => format!("{now:.digits$}"),
            }
        });
        match cells.is_empty() {
            true => println!("{line}"),
            false => println!("| {}", Vec::from_iter(shown).join(" | ").trim_end()),
        }
    }
}
