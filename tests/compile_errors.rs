//! Each case in tests/ui shows one mistake. After changing a message, run with `TRYBUILD=overwrite`.

use std::fs;
use std::path::Path;

#[test]
fn each_mistake_is_one_error_that_names_the_cure() {
    // Shader paths start at Cargo.toml, which for these cases is the one that trybuild writes.
    let shaders = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/ubo/shaders");
    fs::create_dir_all(&shaders).unwrap();
    for file in fs::read_dir("tests/ui/shader").unwrap().map(Result::unwrap) {
        if file.path().extension().is_some_and(|extension| extension == "glsl") {
            fs::copy(file.path(), shaders.join(file.file_name())).unwrap();
        }
    }
    // With no `pass` case, trybuild runs `cargo check`: these errors need no build.
    trybuild::TestCases::new().compile_fail("tests/ui/[dfs]*/*.rs");

    let on_build = trybuild::TestCases::new();
    on_build.pass("tests/ui/build/pass.rs");
    on_build.compile_fail("tests/ui/build/fail_*.rs");
}
