//! GLSL that is too large or too deep gives an error that names the limit, and the deepest text
//! that is allowed fits a small stack.

use super::reading::{assert_refused, read, read_files, text};

#[test]
fn each_limit_gives_an_error() {
    let chain =
        |count: usize, step: &dyn Fn(usize) -> String| (1..=count).map(step).collect::<String>();
    let nested = |open: &str, close: &str| {
        format!("uniform B {{ int x[{}1{}]; }};", open.repeat(300), close.repeat(300))
    };
    let cases = [
        (" ".repeat((4 << 20) + 1), "4 MiB"),
        (
            chain(40, &|n| format!("#define M{n} M{0} M{0}\n", n - 1)) + "M40",
            "limit of 1048576 tokens",
        ),
        (
            format!("#define D(x) x##x\n#define E(x) D(x)\n{}a{}", "E(".repeat(60), ")".repeat(60)),
            "limit of 1048576 tokens",
        ),
        (format!("#define F(x) x\n{}", nested("F(", ")")), "limit of 256"),
        (nested("(", ")"), "limit of 256"),
        (nested("- ", ""), "limit of 256"),
        ("#if 1\n".repeat(300), "limit of 256"),
        (
            format!(
                "struct S0 {{ int x; }}; {} uniform B {{ S99 s; }};",
                chain(99, &|n| format!("struct S{n} {{ S{} s; }};", n - 1))
            ),
            "32 levels",
        ),
        (
            format!(
                "struct S0 {{ int x; }}; {} uniform B {{ S25 s; }};",
                chain(25, &|n| format!("struct S{n} {{ S{} a, b; }};", n - 1))
            ),
            "16384 members",
        ),
        ("uniform B { mat4 x[65536][65536][65536][65536]; };".into(), "scalars"),
    ];
    for (source, limit) in cases {
        assert_refused(read(&source), &[limit]);
    }
    for (count, repeats, limit) in
        [(70, 1, "limit of 64 nested includes"), (30, 2, "limit of 16384")]
    {
        let files: Vec<_> = (0..=count)
            .map(|n| {
                (
                    format!("f{n}"),
                    format!("#include \"f{}\"\n", n + 1).repeat(repeats * usize::from(n < count)),
                )
            })
            .collect();
        assert_refused(
            read_files(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>()),
            &[limit],
        );
    }
    let repeated = [
        ("a", &*"#include \"b\"\n".repeat(500)),
        ("b", &format!("#if 0\n{}\n#endif", "; ".repeat(10_000))),
    ];
    assert_refused(read_files(&repeated), &["limit of 4194304 tokens"]);
}

/// Windows and wasm give the main thread 1 MiB.
#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(255), close.repeat(255));
    let lengths = [
        deep("(", ")"),
        deep("abs(", ")"),
        deep("A[", "]"),
        deep("F(", ")"),
        deep("1 ? ", " : 1"),
        deep("+ ", ""),
        deep("int[](", ")[0]"),
    ];
    let read_all = move || {
        for length in lengths {
            let source = format!(
                "#define F(x) x\nconst int A[] = {{ 1, 1 }}; uniform B {{ int x[{length}]; }};"
            );
            assert_eq!(text(&source).unwrap(), "int[1] x@2");
        }
    };
    std::thread::Builder::new().stack_size(800 << 10).spawn(read_all).unwrap().join().unwrap();
}
