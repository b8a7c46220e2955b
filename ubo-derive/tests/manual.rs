//! Each wrong struct in docs/checking.md gives the error that the page shows after it. As a doctest
//! it would fail for any reason, such as its missing shader.

#[allow(dead_code, reason = "other tests use the rest")]
mod scratch;

#[test]
fn the_errors_in_the_manual_are_the_real_ones() {
    let examples = include_str!("../../docs/checking.md").split("```rust,compile_fail\n").skip(1);
    let (mut source, mut files, mut errors) = (String::new(), Vec::new(), Vec::new());
    for (index, example) in examples.enumerate() {
        let (code, rest) = example.split_once("```\n\n```text\n").unwrap();
        let (shader, rust) = code.strip_prefix("// ").unwrap().split_once('\n').unwrap();
        files.push(shader.split_once(": ").unwrap());
        source += &format!("#[allow(dead_code)] mod m{index} {{ {} }}\n", rust.replace('\n', " "));
        errors.push(rest.split_once("\n```").unwrap().0.replace('\n', " "));
    }
    let messages = scratch::check("manual", &source, &files);
    assert!(messages.len() == errors.len() && errors.len() >= 6, "{messages:#?}");
    for (error, line) in errors.iter().zip(1..) {
        let message = messages.iter().find(|it| it.starts_with(&format!("lib.rs:{line}:")));
        assert!(message.unwrap().contains(error), "{message:?}\ndoes not say\n{error}");
    }
}
