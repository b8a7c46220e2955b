//! The macros on WGSL that is composed, or that is kept in several files.

mod scratch;

const SKY: &str = "#[derive(ubo_core::UniformBlock)]
    #[ubo(layout = \"wgsl\", shader = \"app/sky.wesl\")]
    #[ubo(packages(engine = \"engine\"), undefined(FOG))]
    pub struct Sky { pub sun: [f32; 3], pub power: f32 }";

#[test]
fn an_edit_to_an_imported_file_is_seen_and_the_error_names_its_line() {
    let check = |power: &str| {
        let types =
            format!("struct Sky {{\n sun: vec3f,\n @if(FOG) fog: f32,\n power: {power},\n}}");
        let files = [
            ("app/sky.wesl", "var<uniform> sky: engine::types::Sky;"),
            ("engine/types.wesl", &types),
        ];
        scratch::check("imported_wgsl", SKY, &files)
    };
    assert_eq!(check("f32"), [""; 0]);
    let errors = check("u32");
    assert!(errors.len() == 1 && errors[0].contains("engine/types.wesl:4"), "{errors:?}");
}

#[test]
fn a_struct_that_nests_deeply_is_declared() {
    let nested = (0..12).map(|n| format!("struct S{n} {{ a: S{0}, b: S{0} }}\n", n + 1));
    let text = nested.collect::<String>() + "alias S12 = vec4f; var<uniform> b: S0;";
    let source = "ubo_core::include_blocks!(\"a.wgsl\");
        const _: () = assert!(size_of::<S0>() == 16 << 12);";
    assert_eq!(scratch::check("nested_wgsl", source, &[("a.wgsl", &text)]), [""; 0]);
}

#[test]
fn composed_text_gives_the_names_that_were_written() {
    let text = "struct package_types_Light { color: vec4f }
        struct ViewX_naga_oil_mod_XMFRGGX { light: package_types_Light }
        var<uniform> viewX_naga_oil_mod_XMFRGGX: ViewX_naga_oil_mod_XMFRGGX;";
    let source = "ubo_core::include_blocks!(\"a.wgsl\");
        pub const VIEW: View = View { light: Light { color: [0.0; 4] } };";
    assert_eq!(scratch::check("mangled_wgsl", source, &[("a.wgsl", text)]), [""; 0]);
}

#[test]
fn a_requires_line_lifts_the_constraints_on_uniforms() {
    let source = "#[derive(ubo_core::UniformBlock)]
        #[ubo(layout = \"wgsl\", backends = \"primary\", shader = \"a.wgsl\")]
        pub struct Taps { pub taps: [f32; 8] }";
    let errors = |first_line: &str| {
        let text =
            format!("{first_line} struct Taps {{ taps: array<f32, 8> }} var<uniform> t: Taps;");
        scratch::check("lifted_wgsl", source, &[("a.wgsl", &text)]).len()
    };
    assert_eq!([errors("requires uniform_buffer_standard_layout;"), errors("")], [0, 1]);
}
