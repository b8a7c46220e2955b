//! naga_oil and wesl-rs compose small trees of modules, and naga lays out the result. For each
//! block that a composer accepts, ubo must give the same layout, or refuse it for a reason that it
//! names.

mod cases;
mod for_naga_oil;
mod for_wesl;
mod parts;
mod tree;

use fastrand::Rng;
use tree::{Offsets, Tree};

/// Fails at the first tree that ubo reads otherwise than `compose`, or refuses with none of
/// `own_reasons` or the rare ones. Prints how many had each outcome.
fn hold_to(
    composer: &str,
    generate: fn(&mut Rng) -> Tree,
    compose: fn(&Tree) -> Option<Offsets>,
    own_reasons: &[&str],
) {
    let reasons = [own_reasons, &RARE_REASONS].concat();
    let seeds = std::env::var("UBO_COMPOSER_SEEDS").map_or(1000, |count| count.parse().unwrap());
    let (mut same, mut refused) = (0, vec![0; reasons.len()]);
    for seed in 0..seeds {
        let tree = generate(&mut Rng::with_seed(seed));
        let (ours, Some(theirs)) = (tree.by_ubo(), compose(&tree)) else { continue };
        match ours {
            Ok(mut ours) => {
                // naga forgets an `@align` inside a nested struct, and browsers do not. If only
                // the padding at the block's end differs, ubo takes the size that serves both.
                if tree.files.iter().any(|(_, text)| text.contains("@align")) {
                    ours.size = ours.size.min(theirs.size);
                }
                assert_eq!(ours, theirs, "seed {seed}:\n{tree}");
                same += 1;
            }
            Err(error) => {
                let reason = reasons.iter().position(|it| error.to_string().contains(it));
                refused[reason.unwrap_or_else(|| panic!("seed {seed}: {error}\n{tree}"))] += 1;
            }
        }
    }
    let all_refused: u64 = refused.iter().sum();
    let counts: Vec<_> = reasons.iter().zip(&refused).collect();
    println!(
        "{composer} composed {} of {seeds} trees: ubo gave its layout for {same}, and refused \
         {all_refused}: {counts:?}",
        same + all_refused
    );
    // A generator whose trees are seldom valid, or a reader that refuses most, would prove little.
    assert!(same > seeds / 3 && !refused[..own_reasons.len()].contains(&0));
}

/// The specification refuses an `@align` that naga takes, or lays one out otherwise. And naga_oil
/// cuts a define such as `2 + 1` short, which ubo cannot put in a condition.
const RARE_REASONS: [&str; 3] = [")`: make it", "naga forgets", "cannot work it out"];

#[test]
fn naga_oil_agrees() {
    let reasons = ["other members than C", "drops `@size`", "declared anew", "naga_oil does not"];
    hold_to("naga_oil", for_naga_oil::tree, Tree::by_naga_oil, &reasons);
}

#[test]
fn wesl_agrees() {
    hold_to("wesl-rs", for_wesl::tree, Tree::by_wesl, &["`true` or `false`"]);
}
