//! Holds `MatchesShader` to its promise, on shaders and structs that a seed makes.
//!
//! `generate` makes a right pair, and `slip` one mistake in it. The `oracle` says what harm that
//! does, and the `model` which rule it breaks. `subject` asks the real check, and `paste` follows
//! its cure. `UBO_NET_SEEDS` sets the number of seeds, and `--nocapture` shows the counts.

mod generate;
mod host;
mod model;
mod modules;
mod oracle;
mod paste;
#[path = "../../support/scratch.rs"]
mod scratch;
mod shader;
mod slip;
mod subject;

use std::collections::BTreeMap;
use std::path::Path;

use generate::{Generator, Pair};
use model::Rule;
use oracle::Harm;
use shader::Api;
use slip::Slip;
use ubo_core::__private::OwnField;
use ubo_core::{BlockInfo, Schema};

const MOST_ROUNDS: usize = 3;

fn seeds() -> u64 {
    std::env::var("UBO_NET_SEEDS").map_or(2400, |seeds| seeds.parse().unwrap())
}

/// The right pair of `seed`, and a slip of each kind that it has a place for.
fn pairs(seed: u64) -> (Pair, Vec<(Slip, Pair)>) {
    let mut generator = Generator::new(seed);
    let right = generator.pair();
    let kinds = Slip::ALL.into_iter().chain([Slip::Length, Slip::Swap, Slip::Added]);
    let slipped = |slip| Some((slip, (0..8).find_map(|_| generator.slipped(&right, slip))?));
    let slips = kinds.filter_map(slipped).collect();
    (right, slips)
}

fn shown(pair: &Pair) -> String {
    format!("{:?}\n{}\n{}", pair.shader.api, pair.shader.text(), pair.rust.text(pair.is_tuple()))
}

/// Fails with the shortest few of `failures`, which are the easiest to follow.
fn assert_none(mut failures: Vec<String>) {
    let count = failures.len();
    failures.sort_by_key(String::len);
    failures.truncate(4);
    assert!(count == 0, "{count} failures, such as\n\n{}", failures.join("\n\n"));
}

#[test]
fn right_structs_pass_and_harmful_slips_fail() {
    let mut counts: BTreeMap<(Harm, bool), usize> = BTreeMap::new();
    let mut refused: BTreeMap<Slip, usize> = BTreeMap::new();
    let mut failures = Vec::new();
    for seed in 0..seeds() {
        let (right, slips) = pairs(seed);
        assert_eq!(oracle::harm(&right), Harm::Nothing, "{}", shown(&right));
        failures
            .extend(subject::refusal(&right).map(|error| format!("{}\n{error}", shown(&right))));
        for (slip, pair) in slips {
            let (harm, error) = (oracle::harm(&pair), subject::refusal(&pair));
            *counts.entry((harm, error.is_none())).or_default() += 1;
            *refused.entry(slip).or_default() += usize::from(error.is_some());
            if (harm, error.is_none()) == (Harm::Wrong, true) {
                failures.push(format!("{}\npasses after the slip {slip:?}", shown(&pair)));
            }
        }
    }
    println!("slips by their harm and whether they pass: {counts:#?}\nrefused: {refused:#?}");
    assert_none(failures);
    assert!(counts.values().sum::<usize>() as u64 > 9 * seeds());
    assert!(Slip::ALL.iter().all(|slip| refused[slip] > 0));
}

/// The check has two freedoms. It may refuse more than the model, where a slip does harm. And it
/// scores names in its own way, so it may tell two fields apart that are rightly placed.
#[test]
fn the_check_agrees_with_the_plain_model() {
    let mut failures = Vec::new();
    for seed in 0..seeds() / 3 {
        let (right, slips) = pairs(seed);
        for pair in slips.into_iter().map(|(_, pair)| pair).chain([right]) {
            let (rule, error) = (model::broken_rule(&pair), subject::refusal(&pair));
            let agrees = match (rule, &error) {
                (None, None) | (Some(_), Some(_)) => true,
                (None, Some(_)) => pair.has_names() && oracle::harm(&pair) != Harm::Nothing,
                (Some(rule), None) => rule == Rule::Swaps && oracle::harm(&pair) == Harm::Nothing,
            };
            if !agrees {
                failures
                    .push(format!("{}\nthe model: {rule:?}\nthe check: {error:?}", shown(&pair)));
            }
        }
    }
    assert_none(failures);
}

/// Follows cures until the struct passes, and gives their number. The error tells the story.
fn cure(pair: &mut Pair) -> Result<usize, String> {
    let (mut story, is_tuple) = (shown(pair), pair.is_tuple());
    for round in 0..=MOST_ROUNDS {
        let Some(error) = subject::refusal(pair) else {
            return match oracle::harm(pair) {
                Harm::Wrong => Err(format!("{story}\nThat passes, and is wrong.")),
                _ => Ok(round),
            };
        };
        story += &format!("\n{error}");
        paste::follow(&error, &mut pair.rust, is_tuple)
            .ok_or(format!("{story}\nThat is no cure."))?;
        story += &format!("\n{}", pair.rust.text(is_tuple));
    }
    Err(story)
}

#[test]
fn each_cure_leads_to_a_right_struct() {
    let (mut rounds, mut failures) = ([0; MOST_ROUNDS + 1], Vec::new());
    for (_, mut pair) in (0..seeds()).flat_map(|seed| pairs(seed).1) {
        match cure(&mut pair) {
            Ok(count) => rounds[count] += 1,
            Err(story) => failures.push(story),
        }
    }
    println!("slips by the rounds that cure them: {rounds:?}");
    assert_none(failures);
}

/// An error is worked out from guesses, which must hold up where the two sides have nothing in
/// common.
#[test]
fn any_struct_gets_an_answer_from_any_shader_or_table() {
    fn add_options(holder: &mut host::Struct, random: &mut fastrand::Rng) {
        let options =
            [OwnField::UNCHECKED, OwnField::ALLOWS_INACTIVE, OwnField::STRUCT_ALLOWS_INACTIVE];
        for field in &mut holder.fields {
            field.options = options.get(random.usize(..12)).copied().unwrap_or(0);
            if let Some(inner) = field.ty.inner_struct() {
                add_options(inner, random);
            }
        }
    }
    let mut failures = Vec::new();
    for seed in 0..seeds() {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (own, other) = (Generator::new(seed).pair(), Generator::new(seed + 1).pair());
        let mut with_options = own.clone();
        add_options(&mut with_options.rust, random);
        // As a driver might: with some members dropped, and some moved.
        let schema = subject::schema(&own.shader);
        let mut members = schema.members().to_vec();
        members.retain(|_| random.usize(..6) > 0);
        members
            .iter_mut()
            .for_each(|member| member.offset += 16 * usize::from(random.usize(..20) == 0));
        let info = BlockInfo { data_size: schema.min_size() + 16, members, ..BlockInfo::default() };
        for schema in [schema.clone()].into_iter().chain(Schema::from_info(&info)) {
            for pair in [&own, &other, &with_options] {
                let Some(error) = subject::refusal_by(&schema, pair) else { continue };
                if error.starts_with(':') || error.ends_with(": ") || error.contains(": .") {
                    failures.push(format!("{schema}\n{}\n{error}", shown(pair)));
                }
            }
        }
    }
    assert_none(failures);
}

/// The other tests describe their structs by hand, so this one ties them to the derive.
#[test]
fn rustc_gives_the_same_errors_and_compiles_the_cures() {
    let mut all = Vec::new();
    for seed in 0..120 {
        let (right, mut slips) = pairs(seed);
        let (_, slipped) = slips.swap_remove(seed as usize % slips.len());
        let mut cured = slipped.clone();
        cure(&mut cured).unwrap();
        all.extend([right, slipped, cured]);
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("net");
    std::fs::create_dir_all(&folder).unwrap();
    let lines = all.iter().enumerate().map(|(index, pair)| {
        let text = pair.shader.text();
        let (extension, bytes, options) = match pair.shader.api {
            Api::GlUniform | Api::GlStorage => ("comp", text.into_bytes(), ""),
            Api::Wgsl => ("wgsl", text.into_bytes(), ""),
            Api::StrippedModule => ("spv", subject::stripped(&text), ", binding = 0"),
        };
        let path = folder.join(format!("{index}.{extension}"));
        std::fs::write(&path, bytes).unwrap();
        let attribute = format!("#[ubo(shader = {path:?}{options})] struct ");
        let rust = pair.rust.text(pair.is_tuple()).replacen("struct ", &attribute, 1);
        format!("mod m{index} {{ #![allow(dead_code)] use ubo_core::MatchesShader; {rust} }}\n")
    });
    let messages = scratch::check("net", &lines.collect::<String>(), &[]);
    let disagreements = all.iter().zip(1..).filter_map(|(pair, line)| {
        let own: Vec<_> =
            messages.iter().filter(|it| it.starts_with(&format!("lib.rs:{line}:"))).collect();
        // The two name the shader's file differently, and only before the cure.
        let error = subject::refusal(pair);
        let agrees = match (&own[..], &error) {
            ([], None) => true,
            ([message], Some(error)) => message.contains(error.rsplit(": ").next().unwrap()),
            _ => false,
        };
        (!agrees).then(|| format!("{}\nrustc: {own:#?}\nat run time: {error:?}", shown(pair)))
    });
    assert_none(disagreements.collect());
}
