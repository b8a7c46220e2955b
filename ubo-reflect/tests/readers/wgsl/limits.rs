//! Text that is very large or very deep is read up to a limit, and refused past it. Each test runs
//! on a stack of 1 MiB, and would take minutes or gigabytes if the cost grew faster than the text.

use ubo_reflect::FaultKind::Invalid;

use super::{host, read, shader};
use crate::support::{FileTree, assert_error, block};

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

/// `count` lines. `line` makes each from its index, and from the index of the next.
fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

/// Declares the struct `S0`, in which `{ a: T, b: T }` nests `depth` deep, so that it has `2^depth`
/// floats.
fn doubling(depth: usize) -> String {
    lines(depth, |this, next| format!("struct S{this} {{ a: S{next}, b: S{next} }}"))
        + &format!("alias S{depth} = f32;")
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    on_a_small_stack(|| {
        let forms = [("(", ")"), ("max(1, ", ")"), ("array<u32, ", ">(1)[0]"), ("+ ", "")];
        for (open, close) in forms {
            let text =
                |depth| format!("var<storage> b: array<f32, {}>;", nest(open, "1", close, depth));
            assert_eq!(read(&text(127)).unwrap(), "b[0]@0 /4");
            assert_error(read(&text(20_000)), Invalid, &["limit of 128"]);
        }
        let condition = nest("(", "true", ")", 20_000);
        for (text, cause) in [
            (format!("var<storage> b: {};", nest("array<", "f32", ", 1>", 20_000)), "limit"),
            (format!("struct B {{ @if({condition}) x: f32 }} var<storage> b: B;"), "condition"),
            (format!("import {};", nest("a::{", "b", "}", 20_000)), "limit of 64"),
            (format!("import a::{{{}}};", "b,".repeat(20_000)), "limit of 16384"),
            (doubling(60) + "var<storage> b: S0;", "limit"),
            (
                lines(9000, |a, b| format!("alias A{b} = array<A{a}, 1>;"))
                    + "alias A0 = f32; var<storage> b: A9000;",
                "limit of 32",
            ),
            ("var<storage> b: array<array<vec4f, 100000>, 100000>;".into(), "limit"),
            (" ".repeat(5 << 20), "4 MiB"),
        ] {
            assert_error(read(&text), Invalid, &[cause]);
        }
    });
}

#[test]
fn long_chains_are_read() {
    on_a_small_stack(|| {
        let arrays = lines(24, |this, next| format!("const a{next} = array(a{this}, a{this});"));
        for text in [
            lines(20_000, |this, next| format!("const n{this} = n{next};")) + "const n20000 = 1;",
            format!("const n0 = 1{};", " * 1".repeat(20_000)),
            format!("const n0 = 1; const a0 = 1; {arrays} fn f() {{ let x = a24; }}"),
            format!("const n0 = a24{}; const a0 = 1; {arrays}", "[1]".repeat(24)),
            format!("const n0 = 1; fn f() {}", nest("{", "", "}", 20_000)),
            nest("@if(true) {", "const n0 = 1;", "}", 20_000),
            nest("#if 1\n", "const n0 = 1;\n", "#endif\n", 20_000),
            "const n0 = 1;".repeat(20_000),
        ] {
            let outcome = read(&format!("{text}\nvar<storage> b: array<f32, n0>;"));
            assert_eq!(outcome.unwrap(), "b[0]@0 /4", "{}", &text[..40]);
        }
    });
}

#[test]
fn many_members_with_attributes_are_read_up_to_the_limit() {
    on_a_small_stack(|| {
        let size = |count| {
            let members = lines(count, |index, _| format!("@align(16) @size(16) m{index}: f32,"));
            let text = format!("struct B {{ {members} }} var<storage> b: B;");
            block(&shader(&text)?, "b").map(|block| block.size)
        };
        assert_eq!(size(16_000).unwrap(), 256_000);
        assert_error(size(32_000), Invalid, &["limit of 16384 members"]);
    });
}

#[test]
fn variables_share_a_large_struct() {
    on_a_small_stack(|| {
        let name = "n".repeat(300_000);
        for (count, variables) in [
            (400, lines(400, |index, _| format!("var<storage> v{index}: S0;"))),
            (1, format!("var<storage> {name}: S0;")),
            (1, format!("struct B {{ {name}: S0 }} var<storage> b: B;")),
            (1, format!("struct {name} {{ x: S0 }} var<storage> b: array<{name}, 1>;")),
        ] {
            let entries = shader(&(doubling(12) + &variables)).unwrap().blocks;
            let blocks: Vec<_> = entries.into_iter().map(|entry| entry.block.unwrap()).collect();
            assert_eq!((blocks.len(), blocks[0].size), (count, 4 << 12));
        }
    });
}

#[test]
fn a_chain_of_files_is_read_up_to_the_limit() {
    on_a_small_stack(|| {
        let read = |count: usize, link: &dyn Fn(usize) -> String| {
            let text =
                |index| if index == count { "alias T = f32;".into() } else { link(index + 1) };
            let mut files: Vec<_> =
                (0..=count).map(|it| (format!("f{it}.wgsl"), text(it))).collect();
            files[0].1 += "\nvar<uniform> b: T;";
            FileTree::new(&files).read(host())
        };
        let links: [(&dyn Fn(usize) -> String, usize); 3] = [
            (&|next| format!("#include \"f{next}\"\n#include \"f{next}\""), 64),
            (&|next| format!("import super::f{next}::T;"), 64),
            (&|next| format!("alias T = super::f{next}::T;"), 1024),
        ];
        for (link, limit) in links {
            assert_eq!(read(limit - 1, link).unwrap(), "b@0 /4");
            assert_error(read(limit + 1, link), Invalid, &[&format!("limit of {limit}")]);
        }
    });
}

#[test]
fn many_modules_may_import_all_of_a_large_one() {
    on_a_small_stack(|| {
        for (import, header) in
            [("import package::big::*;", ""), ("#import big", "#define_import_path big\n")]
        {
            let members = lines(1000, |index, _| format!("m{index}: package::m{index}::T,"));
            let constants = lines(20_000, |index, _| format!("const c{index} = 1;"));
            let mut files = vec![
                ("a.wgsl".into(), format!("struct B {{ {members} }} var<storage> b: B;")),
                ("big.wgsl".into(), format!("{header}{constants}")),
            ];
            files.extend((0..1000).map(|index| {
                (format!("m{index}.wgsl"), format!("{import}\nalias T = array<f32, c{index}>;"))
            }));
            let layout = FileTree::new(&files).read(host()).unwrap();
            assert!(layout.ends_with("@3996 /4000"), "{import}");
        }
    });
}
