//! The macros on WGSL that is composed, or that is kept in several files.

use crate::scratch;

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

#[test]
fn a_name_stays_as_written_unless_it_is_surely_mangled_and_free() {
    let text = "struct point_Light { radius: vec4f } struct spot_Light { cone: vec4f }
        struct package_a_Fog { near: vec4f } struct package_b_Fog { far: vec4f }
        struct Sky_10613284759201837465 { tint: vec4f }
        struct u_Camera {
            point: point_Light, spot: spot_Light, a: package_a_Fog, b: package_b_Fog,
            sky: Sky_10613284759201837465,
        }
        var<uniform> camera: u_Camera;";
    let source = "ubo_core::include_blocks!(\"a.wgsl\");
        const V: [f32; 4] = [0.0; 4];
        pub const CAMERA: u_Camera = u_Camera {
            point: point_Light { radius: V }, spot: spot_Light { cone: V },
            a: package_a_Fog { near: V }, b: package_b_Fog { far: V }, sky: Sky { tint: V },
        };";
    assert_eq!(scratch::check("written_names", source, &[("a.wgsl", text)]), [""; 0]);
}

#[test]
fn the_macros_name_their_own_cures_and_those_work() {
    let text = "#ifndef N\n#define N 4\n#endif
        struct Taps { taps: array<vec4f, #{N}>, {{EXTRA}} } var<uniform> t: Taps;";
    let line = |options: &str| {
        format!(
            "const _: () = {{ #[allow(dead_code)] #[repr(C)] #[derive(ubo_core::MatchesShader)] \
             #[ubo(shader = \"a.wgsl\", {options})] struct Taps {{ taps: [[f32; 4]; 2] }} }};\n"
        )
    };
    let source = [
        "defines(N = 2), undefined(EXTRA)",
        "defines(N = N), undefined(EXTRA), c_preprocessor",
        "defines(N = 2, EXTRA = \"glow: vec4f,\"), c_preprocessor",
        "defines(N = 2), undefined(EXTRA), c_preprocessor",
    ];
    let mut errors =
        scratch::check("composer_cures", &source.map(line).concat(), &[("a.wgsl", text)]);
    errors.sort();
    assert_eq!(errors.len(), 3, "{errors:#?}");
    for (error, part) in
        errors.iter().zip(["option `c_preprocessor`", "`ShaderReader`, which", "glow"])
    {
        assert!(error.contains(part), "{error}");
    }
}
