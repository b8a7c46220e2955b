//! One struct, written under `std140` and under the driver's own `shared` layout, in three ways.
//! Each time, a shader reports what it read.

use std::error::Error;

use headless::{Api, Headless};
use ubo_core::{Layout, UniformBlock, UniformBuffer, field};

#[derive(Debug, Default, PartialEq, UniformBlock)]
struct TransformBlock {
    scale: f32,
    translation: [f32; 3],
    #[ubo(array)]
    rotation: [f32; 3],
    projection_matrix: [[f32; 4]; 4],
}

const VALUE: TransformBlock = TransformBlock {
    scale: 5.0,
    translation: [4.0, 3.0, 2.0],
    rotation: [0.25, 0.5, 0.75],
    projection_matrix: [
        [1.0, 2.0, 3.0, 4.0],
        [9.0, 8.0, 7.0, 6.0],
        [2.0, 4.0, 6.0, 8.0],
        [1.0, 3.0, 5.0, 7.0],
    ],
};

pub const SHADER: &str = "uniform TransformBlock {
    float scale;
    vec3 translation;
    float rotation[3];
    mat4 projection_matrix;
} transform;

uint probe(int k) {
    if (k < 1) return floatBitsToUint(transform.scale);
    if (k < 4) return floatBitsToUint(transform.translation[k - 1]);
    if (k < 7) return floatBitsToUint(transform.rotation[k - 4]);
    return floatBitsToUint(transform.projection_matrix[(k - 7) / 4][(k - 7) % 4]);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let context = match Headless::open(Api::Desktop) {
        Ok(context) => context,
        Err(cause) => {
            println!("std140 needs no driver:\n\n{}\n", Layout::<TransformBlock>::std140());
            eprintln!(
                "No OpenGL context could be opened ({cause}). To get one:\n    {}",
                headless::INSTALL
            );
            std::process::exit(1);
        }
    };
    for (title, qualifier) in [("std140", "layout(std140)"), ("no qualifier (shared)", "")] {
        println!("== {title}, on {}\n", context.driver());
        // SAFETY: the context is current.
        unsafe { upload_three_ways(&context.gl, qualifier) }?;
    }
    Ok(())
}

/// The context must be current.
unsafe fn upload_three_ways(gl: &glow::Context, qualifier: &str) -> Result<(), Box<dyn Error>> {
    // SAFETY: the caller's promise; every handle is made here.
    unsafe {
        let program = headless::link_probe(gl, &format!("#version 330\n{qualifier} {SHADER}"))?;
        let layout = TransformBlock::bind_layout(gl, program)?;
        println!("{layout}\n");

        for way in ["set", "write", "write_mapped"] {
            let mut buffer = UniformBuffer::new(gl, layout.clone(), &TransformBlock::default())?;
            buffer.attach(gl, program, 2)?;
            buffer.bind(gl, 2)?;
            match way {
                "write" => buffer.write(gl, &VALUE)?,
                "write_mapped" => buffer.write_mapped(gl, &VALUE)?,
                _ => {
                    buffer.set(gl, field!(TransformBlock, scale), &VALUE.scale)?;
                    buffer.set(gl, field!(TransformBlock, translation), &VALUE.translation)?;
                    for (i, angle) in VALUE.rotation.iter().enumerate() {
                        buffer.set(gl, field!(TransformBlock, rotation[i]), angle)?;
                    }
                    buffer.set(
                        gl,
                        field!(TransformBlock, projection_matrix),
                        &VALUE.projection_matrix,
                    )?;
                }
            }
            let seen = from_words(&headless::read_words(gl, program, 23));
            println!("After `{way}`, the shader read:");
            println!(
                "    scale {:?}, translation {:?}, rotation {:?}",
                seen.scale, seen.translation, seen.rotation
            );
            println!("    matrix columns {:?}", seen.projection_matrix);
            if seen != VALUE {
                return Err(format!("the shader should have read {VALUE:?}").into());
            }
            buffer.destroy(gl);
        }
    }
    println!();
    Ok(())
}

fn from_words(words: &[u32]) -> TransformBlock {
    use std::array::from_fn;
    let float = |k: usize| f32::from_bits(words[k]);
    TransformBlock {
        scale: float(0),
        translation: from_fn(|i| float(1 + i)),
        rotation: from_fn(|i| float(4 + i)),
        projection_matrix: from_fn(|column| from_fn(|row| float(7 + 4 * column + row))),
    }
}
