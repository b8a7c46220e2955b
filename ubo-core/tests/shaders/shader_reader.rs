//! `ShaderReader` passes each option on to the reader of each language, and turns a reader's error
//! into an `Error` of the right kind. The readers themselves are tested in ubo-reflect.

use std::fs;
use std::path::{Path, PathBuf};

use ubo_core::{Error, ErrorKind, ShaderBlocks, ShaderReader};

use crate::common::assert_error;

/// Writes `files` into a folder called `name`, and returns it.
fn tree(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shader_reader").join(name);
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The size of the block `B`.
fn size(blocks: Result<ShaderBlocks, Error>) -> Result<usize, Error> {
    Ok(blocks?.get("B")?.size())
}

const VARIABLE: &str = "@group(0) @binding(0) var<uniform> b: B;";

#[test]
fn a_file_needs_each_condition_defined_or_undefined_and_the_last_call_wins() {
    let glsl = "layout(std140) uniform B { vec4 a;\n#ifdef FOG\nvec4 fog;\n#endif\n};";
    let wesl = format!("struct B {{ a: vec4f, @if(FOG) fog: vec4f }} {VARIABLE}");
    let oil = format!("struct B {{ a: vec4f,\n#ifdef FOG\nfog: vec4f,\n#endif\n}} {VARIABLE}");
    let files = [("a.frag", glsl), ("a.wesl", &*wesl), ("A.WGSL", &*oil)];
    let (folder, new) = (tree("conditions", &files), ShaderReader::new);
    for (file, _) in files {
        let read = |reader: ShaderReader| size(reader.read(folder.join(file)));
        let doubt = read(new()).unwrap_err().to_string();
        assert!(doubt.contains("FOG") && doubt.contains("undefine"), "{doubt}");
        assert_eq!(read(new().undefine("FOG").define("FOG", 1)).unwrap(), 32, "{file}");
        assert_eq!(read(new().define("FOG", 1).undefine("FOG")).unwrap(), 16, "{file}");
    }
    assert_eq!(size(new().read_glsl(glsl)).unwrap(), 16);
    assert_eq!(size(new().read_wgsl(&wesl)).unwrap(), 16);
}

#[test]
fn options_lead_from_a_text_to_files() {
    let files = [
        ("n.glsl", "const int N = 2;"),
        ("n.wgsl", "const N = 3;"),
        ("other/sizes.wesl", "const N = 4;"),
    ];
    let (folder, new) = (tree("texts", &files), ShaderReader::new);
    let glsl = "layout(std140) uniform B { vec4 a[N]; };";
    let wgsl = format!("struct B {{ a: array<vec4f, N> }} {VARIABLE}");
    let sizes = [
        new().prelude(folder.join("n.glsl")).read_glsl(glsl),
        new().include_dir(&folder).read_glsl(&format!("#include \"n.glsl\"\n{glsl}")),
        new().prelude(folder.join("n.wgsl")).read_wgsl(&wgsl),
        (new().package("other", folder.join("other")))
            .read_wgsl(&format!("import other::sizes::N; {wgsl}")),
    ];
    assert_eq!(sizes.map(|blocks| size(blocks).unwrap()), [32, 32, 48, 64]);
    assert!(size(new().read_glsl(glsl)).is_err() && size(new().read_wgsl(&wgsl)).is_err());
}

#[test]
fn vulkan_makes_a_block_with_no_qualifier_std140() {
    let source = "uniform B { float a[2]; };";
    assert_eq!(size(ShaderReader::new().vulkan().read_glsl(source)).unwrap(), 32);
    assert!(size(ShaderReader::new().read_glsl(source)).is_err());
}

#[test]
fn c_preprocessor_settles_a_block_that_naga_oil_would_read_otherwise() {
    let text = "#ifndef N\n#define N 4\n#endif\nvar<storage> B: array<f32, #{N}>;";
    let reader = ShaderReader::new().define("N", 2);
    let cure = ["`ShaderReader::c_preprocessor`"];
    assert_error(size(reader.read_wgsl(text)), ErrorKind::Unsupported, &cure);
    assert_eq!(size(reader.c_preprocessor().read_wgsl(text)).unwrap(), 8);
}

#[test]
fn a_readers_error_keeps_its_kind_and_names_the_methods_that_cure_it() {
    let read = |text| size(ShaderBlocks::from_wgsl(text));
    let cure = ["`ShaderReader::define`"];
    assert_error(read("var<storage> B: array<f32, #{N}>;"), ErrorKind::InvalidSource, &cure);
    assert_error(read("@if(FOG) var<uniform> B: f32;"), ErrorKind::BlockNotFound, &cure);
    assert_error(read("fn f() {"), ErrorKind::InvalidSource, &["never closes"]);
}

#[test]
fn a_file_is_read_through_a_variable_and_is_an_error_if_it_is_missing() {
    let read = |path| ShaderReader::new().read(path);
    let module = read("$CARGO_MANIFEST_DIR/../tests/shaders/spirv/features.spv").unwrap();
    assert!(module.iter().count() > 0);
    assert_error(read("gone.wgsl"), ErrorKind::InvalidSource, &["gone.wgsl"]);
}
