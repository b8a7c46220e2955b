//! Random `#if`s, checked against the rule itself: the reader refuses a block as doubtful if, and
//! only if, two hosts that define different macros could give it different members. The oracle
//! reads the text once for each of the 16 hosts, with every macro defined or undefined, so that no
//! doubt can arise.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::reading::{options, shader_with};

const NAMES: [&str; 4] = ["A", "B", "C", "D"];

/// A random condition. `OWN` is the shader's own macro. The host's names are only ever tested with
/// `defined`, so that any two conditions on different names can hold together.
fn condition(rng: &mut Rng, depth: usize) -> String {
    match rng.usize(if depth == 0 { 0..3 } else { 0..6 }) {
        0 | 1 => format!("defined({})", NAMES[rng.usize(..4)]),
        2 => ["OWN", "OWN == 2", "0"][rng.usize(..3)].into(),
        3 => format!("!({})", condition(rng, depth - 1)),
        pick => {
            let operator = if pick == 4 { "&&" } else { "||" };
            format!("({} {operator} {})", condition(rng, depth - 1), condition(rng, depth - 1))
        }
    }
}

/// Lines that hold one of `piece`, under conditions. With `is_optional`, they may hold none.
fn choice(
    rng: &mut Rng,
    depth: usize,
    is_optional: bool,
    piece: &dyn Fn(&mut Rng) -> String,
) -> String {
    if depth == 0 || rng.usize(..5) < 3 {
        return piece(rng) + "\n";
    }
    let branch = |rng: &mut Rng| choice(rng, depth - 1, is_optional, piece);
    let mut text = format!("#if {}\n{}", condition(rng, 2), branch(rng));
    if rng.bool() {
        text += &format!("#elif {}\n{}", condition(rng, 1), branch(rng));
    }
    if !is_optional || rng.bool() {
        text += &format!("#else\n{}", branch(rng));
    }
    text + "#endif\n"
}

/// A shader with the block `Block`, and a file that it may include.
fn files(rng: &mut Rng) -> (String, String) {
    let one_of =
        |pieces: &'static [&str]| move |rng: &mut Rng| pieces[rng.usize(..pieces.len())].into();
    let loose = one_of(&[
        "#undef OWN\n#define OWN 1",
        "#undef OWN\n#define OWN 2",
        "#undef N\n#define N 3",
        "#undef MORE\n#define MORE vec2 more;",
        "layout(row_major) uniform;",
        "layout(column_major) uniform;",
        "in vec2 uv;",
        "void f() { g(N); }",
        "",
    ]);
    let included = choice(rng, 1, true, &loose);
    let loose =
        |rng: &mut Rng| if rng.usize(..6) == 0 { "#include \"b\"".into() } else { loose(rng) };
    let mut text = String::from("#define OWN 0\n#define N 2\n#define MORE\n");
    (0..3).for_each(|_| text += &choice(rng, 2, true, &loose));
    text += &choice(rng, 2, false, &one_of(&["const int M = 2;", "const int M = N;"]));
    text +=
        &choice(rng, 1, false, &one_of(&["struct S { int i[M]; };", "struct S { int i[2]; };"]));
    text += &choice(rng, 1, true, &one_of(&["layout(std140)", "layout(binding = 1)", ""]));
    text += "uniform Block { int first;\n";
    text += &choice(rng, 1, true, &one_of(&["S s;", "int s[N];", "MORE", "mat2 s;", "", ""]));
    text += "};\n";
    (text + &choice(rng, 1, true, &loose), included)
}

#[test]
fn a_block_is_in_doubt_just_if_two_hosts_could_differ() {
    let mut doubts = 0;
    for seed in 0..400 {
        let (text, included) = files(&mut Rng::with_seed(seed));
        let read = |words: &str| {
            let shader = shader_with(&[("a", &text), ("b", &included)], &options(words));
            shader.unwrap().blocks.remove(0).block.map(|block| block.fingerprint())
        };
        let host = |bits: usize| {
            let word = |(index, name)| match bits >> index & 1 {
                1 => format!("{name}=1 "),
                _ => format!("!{name} "),
            };
            read(&NAMES.into_iter().enumerate().map(word).collect::<String>()).unwrap()
        };
        let all: BTreeSet<u64> = (0..16).map(host).collect();
        let expected = all.first().copied().filter(|_| all.len() == 1);
        assert_eq!(read("").ok(), expected, "seed {seed}:\n{text}\nand b:\n{included}");
        doubts += usize::from(expected.is_none());
    }
    assert!((100..300).contains(&doubts), "{doubts}");
}
