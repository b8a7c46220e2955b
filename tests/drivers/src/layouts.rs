//! Layouts as drivers give them.

use ubo_core::{BlockInfo, GlslStruct, Layout, UniformBlock, UniformBuffer, field};

use crate::buffers::{PAIR, Pair, VALUES, pair};
use crate::harness::{Backend, Gl, Suite, Tool, on_every_driver};

pub fn add(suite: &mut Suite) {
    on_every_driver!(
        suite,
        the_running_example,
        mistakes_from_bug_reports,
        members_match_by_name_in_any_order,
        an_array_of_blocks,
        a_shader_variant_that_lacks_parts,
        large_blocks,
        query_lists_every_block,
        a_member_with_the_name_of_its_block,
    );
    suite.on_driver(Tool::LLVMPIPE, "layouts::long_integers", long_integers::<glow::Context>);
    suite.on_driver(Tool::LLVMPIPE, "layouts::long_integers", long_integers::<ubo_core::RawGl>);
}

/// Binds `value`, and returns what `program` reads.
pub fn seen<G: Backend, T: UniformBlock>(
    gl: &Gl<G>,
    program: G::Program,
    value: &T,
    count: usize,
) -> Vec<f32> {
    unsafe {
        let buffer =
            UniformBuffer::new(&**gl, T::bind_layout(&**gl, program).unwrap(), value).unwrap();
        buffer.bind(&**gl, 0).unwrap();
    }
    gl.floats(program, count)
}

fn the_running_example<G: Backend>(gl: &Gl<G>) {
    #[derive(UniformBlock)]
    struct TransformBlock {
        scale: f32,
        translation: [f32; 3],
        #[ubo(array)]
        rotation: [f32; 3],
        projection_matrix: [[f32; 4]; 4],
    }
    let block = "uniform TransformBlock { float scale; vec3 translation; float rotation[3]; \
                 mat4 projection_matrix; } t;";
    let values = ["t.scale", "t.translation.z", "t.rotation[2]", "t.projection_matrix[1][0]"];
    let projection_matrix =
        [[1.0, 2.0, 3.0, 4.0], [9.0, 8.0, 7.0, 6.0], [2.0, 4.0, 6.0, 8.0], [1.0, 3.0, 5.0, 7.0]];
    let value = TransformBlock {
        scale: 5.0,
        translation: [4.0, 3.0, 2.0],
        rotation: [0.1, 0.2, 0.3],
        projection_matrix,
    };
    for qualifier in ["layout(std140)", ""] {
        let program = gl.program(&format!("{qualifier} {block}"), &values);
        assert_eq!(seen(gl, program, &value, 4), [5.0, 2.0, 0.3, 9.0]);
        let layout = unsafe { TransformBlock::bind_layout(&**gl, program) }.unwrap();
        let table = (layout.size(), layout.members().iter().map(|member| member.offset).collect());
        if !qualifier.is_empty() || gl.is("softpipe") {
            assert_eq!(table, (144, vec![0, 16, 32, 80]));
        } else if gl.is("llvmpipe") {
            assert_eq!(table, (112, vec![0, 16, 28, 48]));
        }
    }
}

/// The shader reads the last scalar of each block. packing/std140.rs has their offsets and sources.
fn mistakes_from_bug_reports<G: Backend>(gl: &Gl<G>) {
    #[derive(Default, GlslStruct)]
    struct S {
        a: f32,
        b: f32,
    }
    macro_rules! case {
        ($glsl:literal, { $($fields:tt)+ }, $($last:tt)+) => {{
            // `packed` drops the members that the shader does not read.
            #[derive(Default, UniformBlock)]
            #[ubo(allow_inactive)]
            struct B { $($fields)+ }
            let mut value = B::default();
            value.$($last)+ = true.into();
            for qualifier in ["std140", "shared", "packed"] {
                let declarations = format!("struct S {{ float a; float b; }}; \
                                            layout({qualifier}) uniform B {{ {} }};", $glsl);
                let program = gl.program(&declarations, &[stringify!($($last)+)]);
                assert_eq!(seen(gl, program, &value, 1), [1.0], "{declarations}");
                let is_std140 = || unsafe { B::check_std140(&**gl, program) }.is_ok();
                assert!(qualifier != "std140" || is_std140());
            }
        }};
    }
    case!("float w[3]; float t;", { #[ubo(array)] w: [f32; 3], t: f32 }, t);
    case!("uint ids[8];", { ids: [u32; 8] }, ids[7]);
    case!("vec3 p[2]; uint n;", { #[ubo(array)] p: [[f32; 3]; 2], n: u32 }, n);
    case!("vec3 a; vec3 b;", { a: [f32; 3], b: [f32; 3] }, b[2]);
    case!("vec3 a; float b;", { a: [f32; 3], b: f32 }, b);
    case!("float a; vec2 b;", { a: f32, b: [f32; 2] }, b[1]);
    case!("mat3 m; float f;", { m: [[f32; 3]; 3], f: f32 }, f);
    case!("S s; float f;", { s: S, f: f32 }, f);
    case!("float only;", { only: f32 }, only);
    case!("bool b;", { b: bool }, b);
}

fn members_match_by_name_in_any_order<G: Backend>(gl: &Gl<G>) {
    #[derive(GlslStruct)]
    #[ubo(rename_all = "camelCase")]
    struct Light {
        spot_angle: f32,
        basis: [[f32; 3]; 2],
    }
    #[derive(UniformBlock)]
    #[ubo(name = "Scene", layout = "shared")]
    struct Ours {
        #[ubo(rename = "uCount")]
        count: i32,
        lights: [Light; 2],
    }
    let block = "struct L { mat2x3 basis; float spotAngle; }; \
                 layout(row_major) uniform Scene { L lights[2]; int uCount; };";
    let light = |spot_angle| Light { spot_angle, basis: [[1.0, 2.0, 3.0], [4.0, 5.0, spot_angle]] };
    let program = gl.program(
        block,
        &["uCount", "lights[1].spotAngle", "lights[0].basis[1][2]", "lights[1].basis[0][1]"],
    );
    assert_eq!(
        seen(gl, program, &Ours { count: -3, lights: [light(7.0), light(8.0)] }, 4),
        [-3.0, 8.0, 7.0, 2.0]
    );
}

fn an_array_of_blocks<G: Backend>(gl: &Gl<G>) {
    let program =
        gl.program(&PAIR.replace("};", "} pairs[2];"), &["pairs[0].b[1]", "pairs[1].b[1]"]);
    unsafe {
        let second = Pair::bind_layout_named(&**gl, program, "Pair[1]").unwrap();
        for (binding, layout) in [(1, second.clone().named("Pair[0]")), (2, second)] {
            let buffer = UniformBuffer::new(&**gl, layout, &pair(10.0 * binding as f32)).unwrap();
            buffer.attach(&**gl, program, binding).unwrap();
            buffer.bind(&**gl, binding).unwrap();
        }
    }
    assert_eq!(gl.floats(program, 2), [12.0, 22.0]);
}

fn a_shader_variant_that_lacks_parts<G: Backend>(gl: &Gl<G>) {
    #[derive(Debug, PartialEq, UniformBlock)]
    #[ubo(allow_inactive)]
    struct Variant {
        fog: [f32; 4],
        weights: [f32; 5],
        gamma: f32,
    }
    let program = gl.program(
        "layout(std140) uniform Variant { float weights[2]; float gamma; };",
        &["weights[1]", "gamma"],
    );
    let (context, value) =
        (&**gl, Variant { fog: [9.0; 4], weights: [1.0, 2.0, 3.0, 4.0, 5.0], gamma: 2.2 });
    unsafe {
        assert!(Variant::check_std140(context, program).is_err());
        let mut buffer =
            UniformBuffer::new(context, Variant::bind_layout(context, program).unwrap(), &value)
                .unwrap();
        buffer.bind(context, 0).unwrap();
        buffer.set(context, field!(Variant, fog), &[7.0; 4]).unwrap();
        buffer.set(context, field!(Variant, weights[2]), &7.0).unwrap();
        assert_eq!(gl.floats(program, 2), [2.0, 2.2]);
        assert_eq!(
            buffer.read(context).unwrap(),
            Variant { fog: [0.0; 4], weights: [1.0, 2.0, 0.0, 0.0, 0.0], gamma: 2.2 }
        );
    }
}

fn large_blocks<G: Backend>(gl: &Gl<G>) {
    #[derive(UniformBlock)]
    struct Vectors {
        all: [[f32; 4]; 4096],
    }
    #[derive(GlslStruct)]
    struct Item {
        position: [f32; 3],
        on: bool,
        size: f32,
    }
    #[derive(UniformBlock)]
    struct Items {
        all: [Item; 1000],
    }
    let program = gl.program("uniform Vectors { vec4 all[4096]; } v;", &["v.all[4095].w"]);
    assert_eq!(
        seen(gl, program, &Vectors { all: std::array::from_fn(|i| [i as f32; 4]) }, 1),
        [4095.0]
    );

    let block =
        "struct Item { vec3 position; bool on; float size; }; uniform Items { Item all[1000]; } v;";
    let items = Items {
        all: std::array::from_fn(|i| Item { position: [0.0; 3], on: true, size: i as f32 }),
    };
    assert_eq!(
        seen(gl, gl.program(block, &["v.all[999].size", "v.all[500].on"]), &items, 2),
        [999.0, 1.0]
    );
}

fn query_lists_every_block<G: Backend>(gl: &Gl<G>) {
    let declarations = format!(
        "layout(std140) {PAIR} layout(std140, binding = 3, row_major) uniform M {{ mat2x3 m; }} \
         i; uniform float loose;"
    );
    let program = gl.program(&declarations, &[VALUES[0], "i.m[0][0]", "loose"]);
    let mut blocks = unsafe { BlockInfo::query(&**gl, program) }.unwrap();
    blocks.sort_by_key(|block| block.name.clone());
    let [matrix, pair] = &blocks[..] else { panic!("{blocks:?}") };
    let m = &matrix.members[0];
    assert_eq!((matrix.binding, matrix.data_size, matrix.members.len()), (3, 48, 1));
    assert_eq!(
        (&*m.name, m.gl_type, m.array_size, m.array_stride, m.matrix_stride, m.row_major),
        ("M.m", glow::FLOAT_MAT2x3, 1, 0, 16, true)
    );
    assert_eq!(
        Layout::<Pair>::from_info(pair).unwrap().members(),
        Layout::<Pair>::std140().members()
    );
}

fn a_member_with_the_name_of_its_block<G: Backend>(gl: &Gl<G>) {
    #[derive(GlslStruct)]
    struct Params {
        x: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(name = "camera")]
    struct Camera {
        camera: Params,
    }
    let program = gl.program(
        "struct Params { float x; }; uniform camera { Params camera; } c;",
        &["c.camera.x"],
    );
    assert_eq!(seen(gl, program, &Camera { camera: Params { x: 3.0 } }, 1), [3.0]);
}

fn long_integers<G: Backend>(gl: &Gl<G>) {
    #[derive(UniformBlock)]
    struct Clock {
        ticks: u64,
        rate: f32,
        deltas: [i64; 3],
        #[ubo(max = 3)]
        marks: Vec<u64>,
        corner: glam_034::U64Vec2,
    }
    let value = Clock {
        ticks: 7 << 40 | 1,
        rate: 2.0,
        deltas: [0, 0, -3 << 33],
        marks: vec![0, 5 << 32],
        corner: [0, 9 << 50].into(),
    };
    let values = [
        "ticks >> 40",
        "ticks & 3ul",
        "rate",
        "deltas.z >> 33",
        "marks[1] >> 32",
        "corner.y >> 50",
    ];
    let cases: String = values
        .iter()
        .zip(0..)
        .map(|(value, k)| format!("if (k == {k}) w = float({value});"))
        .collect();
    let generated =
        ubo_core::Glsl::new(ubo_core::GlslVersion::Core(450)).uniform::<Clock>().finish().unwrap();
    for block in [generated.clone(), generated.replace("layout(std140)", "")] {
        let source = format!(
            "#version 450\n{block}uint probe(int k) {{ float w = 0.0; {cases} \
             return floatBitsToUint(w); }}"
        );
        let program = G::program(unsafe { headless::link_probe(gl.glow(), &source) }.unwrap());
        assert_eq!(seen(gl, program, &value, 6), [7.0, 1.0, 2.0, -3.0, 5.0, 9.0]);
        assert!(block != generated || unsafe { Clock::check_std140(&**gl, program) }.is_ok());
    }
}
