//! `Audit` in a browser, where structs register as anywhere else, but there are no files.

use ubo_core::__private::run_audit_in_module;
use ubo_core::{Audit, MatchesShader, ShaderBlocks};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{context, link};

#[repr(C)]
#[derive(MatchesShader)]
struct Haze {
    color: [f32; 3],
    density: f32,
}

#[wasm_bindgen_test]
fn a_program_is_audited() {
    let gl = context();
    let audit = |members: &str| {
        let program = link(&gl, &format!("uniform Haze {{ {members} }};"), "color, density");
        let blocks = unsafe { ShaderBlocks::query(&gl, program) }.unwrap();
        run_audit_in_module(Audit::new().blocks("haze", blocks), module_path!())
    };
    assert_eq!(audit("vec3 color; float density;").unwrap().proved(), 1);
    let error = audit("float density; vec3 color;").unwrap_err().to_string();
    assert!(error.starts_with("the audit found 1 mismatch."), "{error}");
}
