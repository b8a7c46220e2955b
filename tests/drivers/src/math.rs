//! Math crates' types, built by each crate's own constructors, as a shader sees them.

use ubo_core::{GlslType, UniformBlock};

use crate::harness::{Backend, Gl, Suite, on_every_driver};
use crate::layouts::seen;

pub fn add(suite: &mut Suite) {
    on_every_driver!(suite, glam);
    #[cfg(feature = "sweep")]
    on_every_driver!(suite, mint, nalgebra, cgmath);
    suite.on_drivers("math::doubles", false, doubles);
}

#[derive(Debug, PartialEq, UniformBlock)]
struct Holder<T> {
    one: T,
    #[ubo(row_major)]
    two: [T; 2],
}

/// Checks that `value` is a `glsl` whose scalars, column after column, are `expected`.
#[track_caller]
fn check_as<T: GlslType + Copy + PartialEq + std::fmt::Debug>(
    gl: &Gl<impl Backend>,
    glsl: &str,
    value: T,
    expected: &[f32],
) {
    let rows = glsl[glsl.len() - 1..].parse::<usize>().unwrap();
    let index = |k| {
        if glsl.contains("mat") {
            format!("[{}][{}]", k / rows, k % rows)
        } else {
            format!("[{k}]")
        }
    };
    let values: Vec<_> = ["one", "two[1]"]
        .iter()
        .flat_map(|name| (0..expected.len()).map(move |k| format!("{name}{}", index(k))))
        .collect();
    let block = format!(
        "layout(std140) uniform Holder {{ {glsl} one; layout(row_major) {glsl} two[2]; }};"
    );
    let program = gl.program(&block, &values.iter().map(String::as_str).collect::<Vec<_>>());
    let holder = Holder { one: value, two: [value; 2] };
    assert_eq!(
        seen(gl, program, &holder, values.len()),
        expected.repeat(2),
        "{}",
        std::any::type_name::<T>()
    );
    assert_eq!(Holder::read_std140(&holder.to_std140_vec()).unwrap(), holder);
}

/// [`check_as`], for the scalars 1, 2, 3 and so on.
#[track_caller]
fn check<T: GlslType + Copy + PartialEq + std::fmt::Debug>(
    gl: &Gl<impl Backend>,
    glsl: &str,
    value: T,
) {
    let sizes: Vec<usize> =
        glsl.chars().filter_map(|digit| Some(digit.to_digit(10)? as usize)).collect();
    let count = sizes[0] * if glsl.contains("mat") { sizes[sizes.len() - 1] } else { 1 };
    check_as(gl, glsl, value, &(1..=count).map(|scalar| scalar as f32).collect::<Vec<_>>());
}

fn count<S: From<u8>, const N: usize>() -> [S; N] {
    std::array::from_fn(|index| S::from(index as u8 + 1))
}

#[cfg(feature = "sweep")]
fn columns<S: From<u8>, const R: usize, const C: usize>() -> [[S; R]; C] {
    std::array::from_fn(|column| std::array::from_fn(|row| S::from((column * R + row + 1) as u8)))
}

#[cfg(feature = "sweep")]
fn rows<const C: usize, const R: usize>() -> [[f32; C]; R] {
    std::array::from_fn(|row| std::array::from_fn(|column| (column * R + row + 1) as f32))
}

macro_rules! each {
    ($($name:ident),+ => $body:block) => { each!(@ [$($name)+] $body) };
    (@ [$($name:ident)+] $body:block) => { $({ use $name::*; $body })+ };
}

macro_rules! each_glam {
    ($body:block) => {
        #[cfg(feature = "sweep")]
        each!(glam_029, glam_030, glam_031, glam_032, glam_033 => $body);
        each!(glam_034 => $body);
    };
}

fn glam<G: Backend>(gl: &Gl<G>) {
    each_glam!({
        check(gl, "vec2", Vec2::from_array(count()));
        check(gl, "vec3", Vec3::from_array(count()));
        check(gl, "vec3", Vec3A::from_array(count()));
        check(gl, "vec4", Vec4::from_array(count()));
        check(gl, "vec4", Quat::from_xyzw(1.0, 2.0, 3.0, 4.0));
        check(gl, "ivec3", IVec3::from_array(count()));
        check(gl, "uvec4", UVec4::from_array(count()));
        check(gl, "mat2", Mat2::from_cols_array(&count()));
        check(gl, "mat3", Mat3::from_cols_array(&count()));
        check(gl, "mat3", Mat3A::from_cols_array(&count()));
        check(gl, "mat4", Mat4::from_cols_array(&count()));
        check(gl, "mat3x2", Affine2::from_cols_array(&count()));
        check(gl, "mat4x3", Affine3A::from_cols_array(&count()));
        check_as(gl, "bvec3", BVec3::new(true, false, false), &[1.0, 0.0, 0.0]);
        check_as(gl, "bvec3", BVec3A::new(false, true, true), &[0.0, 1.0, 1.0]);
        check_as(gl, "bvec4", BVec4A::new(true, true, false, true), &[1.0, 1.0, 0.0, 1.0]);

        let garbage = Vec3A::from_vec4(Vec4::new(0.0, 0.0, 0.0, 7.0));
        let matrix = Mat3A::from_cols(garbage, garbage, garbage);
        assert_eq!(Holder { one: garbage, two: [garbage; 2] }.to_std140_vec(), [0; 48]);
        assert_eq!(Holder { one: matrix, two: [matrix; 2] }.to_std140_vec(), [0; 144]);
    });
}

#[cfg(feature = "sweep")]
fn mint<G: Backend>(gl: &Gl<G>) {
    use mint::*;
    check(gl, "vec3", Point3 { x: 1.0_f32, y: 2.0, z: 3.0 });
    check(gl, "ivec4", Vector4 { x: 1_i32, y: 2, z: 3, w: 4 });
    check(gl, "vec4", Quaternion { v: Vector3 { x: 1.0_f32, y: 2.0, z: 3.0 }, s: 4.0 });
    macro_rules! matrices {
        ($($glsl:literal $by_column:ident $by_row:ident $columns:literal $rows:literal),+) => {$(
            check(gl, $glsl, $by_column::<f32>::from(columns::<f32, $rows, $columns>()));
            check(gl, $glsl, $by_row::<f32>::from(rows::<$columns, $rows>()));
        )+};
    }
    matrices!(
        "mat2" ColumnMatrix2 RowMatrix2 2 2,
        "mat3x2" ColumnMatrix2x3 RowMatrix2x3 3 2,
        "mat4x2" ColumnMatrix2x4 RowMatrix2x4 4 2,
        "mat2x3" ColumnMatrix3x2 RowMatrix3x2 2 3,
        "mat3" ColumnMatrix3 RowMatrix3 3 3,
        "mat4x3" ColumnMatrix3x4 RowMatrix3x4 4 3,
        "mat2x4" ColumnMatrix4x2 RowMatrix4x2 2 4,
        "mat3x4" ColumnMatrix4x3 RowMatrix4x3 3 4,
        "mat4" ColumnMatrix4 RowMatrix4 4 4
    );
}

#[cfg(feature = "sweep")]
fn nalgebra<G: Backend>(gl: &Gl<G>) {
    each!(nalgebra_034, nalgebra_035 => {
        fn matrix<const R: usize, const C: usize>() -> SMatrix<f32, R, C> {
            SMatrix::from_fn(|row, column| (column * R + row + 1) as f32)
        }
        check(gl, "vec3", Vector3::new(1.0_f32, 2.0, 3.0));
        check(gl, "uvec2", Point2::new(1_u32, 2));
        check(gl, "vec4", Quaternion::new(4.0_f32, 1.0, 2.0, 3.0));
        check(gl, "vec4", UnitQuaternion::new_unchecked(Quaternion::new(4.0_f32, 1.0, 2.0, 3.0)));
        check(gl, "mat3x2", Matrix2x3::new(1.0_f32, 3.0, 5.0, 2.0, 4.0, 6.0));
        check(gl, "mat2", matrix::<2, 2>());
        check(gl, "mat4x2", matrix::<2, 4>());
        check(gl, "mat2x3", matrix::<3, 2>());
        check(gl, "mat3", matrix::<3, 3>());
        check(gl, "mat4x3", matrix::<3, 4>());
        check(gl, "mat2x4", matrix::<4, 2>());
        check(gl, "mat3x4", matrix::<4, 3>());
        check(gl, "mat4", matrix::<4, 4>());
    });
}

#[cfg(feature = "sweep")]
fn cgmath<G: Backend>(gl: &Gl<G>) {
    use cgmath::*;
    check(gl, "vec2", Point2::new(1.0_f32, 2.0));
    check(gl, "ivec3", Vector3::new(1_i32, 2, 3));
    check(gl, "vec4", Quaternion::new(4.0_f32, 1.0, 2.0, 3.0));
    check(gl, "mat2", Matrix2::<f32>::from(columns()));
    check(gl, "mat3", Matrix3::<f32>::from(columns()));
    check(gl, "mat4", Matrix4::<f32>::from(columns()));
}

fn doubles(gl: &Gl) {
    each_glam!({
        check(gl, "dvec3", DVec3::from_array(count()));
        check(gl, "dvec4", DQuat::from_xyzw(1.0, 2.0, 3.0, 4.0));
        check(gl, "dmat3", DMat3::from_cols_array(&count()));
        check(gl, "dmat4x3", DAffine3::from_cols_array(&count()));
    });
    #[cfg(feature = "sweep")]
    {
        check(gl, "dmat3x2", mint::ColumnMatrix2x3::from(columns::<f64, 2, 3>()));
        check(gl, "dmat3x2", nalgebra_035::Matrix2x3::new(1.0_f64, 3.0, 5.0, 2.0, 4.0, 6.0));
        check(gl, "dmat4", cgmath::Matrix4::<f64>::from(columns()));
    }
}
