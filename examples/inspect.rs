//! Links shader files on the local driver, and prints each uniform block's table:
//! `cargo run --example inspect FILE...`. A file's name gives its stage, as in `a.vert` or `a.fs.glsl`.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use glow::HasContext;
use headless::{Api, Headless};
use ubo_core::BlockInfo;

const STAGES: [(u32, &[&str]); 6] = [
    (glow::VERTEX_SHADER, &["vert", "vs", "vsh", "vertex"]),
    (glow::FRAGMENT_SHADER, &["frag", "fs", "fsh", "fragment"]),
    (glow::GEOMETRY_SHADER, &["geom", "gs", "gsh"]),
    (glow::TESS_CONTROL_SHADER, &["tesc"]),
    (glow::TESS_EVALUATION_SHADER, &["tese"]),
    (glow::COMPUTE_SHADER, &["comp", "cs", "csh"]),
];

fn main() -> ExitCode {
    let outcome = inspect(&std::env::args().skip(1).collect::<Vec<_>>());
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn inspect(files: &[String]) -> Result<(), Box<dyn Error>> {
    if files.is_empty() {
        return Err("usage: inspect FILE...   (the shaders of one program)".into());
    }
    let mut shaders = Vec::new();
    for file in files {
        let bytes = std::fs::read(file).map_err(|error| format!("cannot read {file}: {error}"))?;
        let source = String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').to_owned();
        shaders.push((file, stage(file)?, source));
    }
    let is_es = shaders[0].2.lines().any(|line| line.contains("#version") && line.contains(" es"));
    let context = Headless::open(if is_es { Api::Es } else { Api::Desktop })
        .map_err(|cause| format!("no OpenGL driver was found ({cause}): {}", headless::INSTALL))?;
    let gl = &context.gl;

    // SAFETY: the context is current, and every handle is made here.
    let blocks = unsafe {
        let program = gl.create_program()?;
        if shaders.len() == 1 {
            // OpenGL ES links a lone stage only in a separable program.
            let parameter: Option<extern "system" fn(u32, u32, i32)> =
                std::mem::transmute(context.function("glProgramParameteri"));
            parameter.ok_or("the driver cannot link one stage alone")?(
                program.0.get(),
                glow::PROGRAM_SEPARABLE,
                1,
            );
        }
        for (file, stage, source) in shaders {
            let shader = gl
                .create_shader(stage)
                .map_err(|_| format!("the driver lacks the stage of {file}"))?;
            gl.shader_source(shader, &source);
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(format!(
                    "{file} does not compile:\n{}",
                    gl.get_shader_info_log(shader)
                )
                .into());
            }
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(
                format!("the files do not link:\n{}", gl.get_program_info_log(program)).into()
            );
        }
        BlockInfo::query(gl, program)?
    };
    println!("Active uniform blocks on {}: {}", context.driver(), blocks.len());
    for block in blocks {
        println!("\n{block}\n  reads from binding point {}", block.binding);
    }
    Ok(())
}

fn stage(file: &str) -> Result<u32, String> {
    let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let found = name
        .rsplit(['.', '_', '-'])
        .find_map(|part| STAGES.iter().find(|(_, names)| names.contains(&part)));
    found.map(|(stage, _)| *stage).ok_or_else(|| {
        format!("cannot tell the stage of {file}: end its name in .vert, .frag, .geom, .tesc, .tese or .comp")
    })
}
