//! Prints the table of each block in some shader files: `cargo run --example inspect FILE...`.
//!
//! A `.spv` or `.wgsl` file is read as it is. GLSL files are linked on the local driver as one
//! program, and a file's name gives its stage, as in `a.vert` or `a.fs.glsl`.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use glow::HasContext;
use headless::{Api, Headless};
use ubo_core::{BlockKind, RawGl, ShaderBlocks};

type Outcome<T> = Result<T, Box<dyn Error>>;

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

fn inspect(files: &[String]) -> Outcome<()> {
    if files.is_empty() {
        return Err(
            "usage: inspect FILE...   (.spv, .wgsl, or the GLSL shaders of one program)".into()
        );
    }
    let (mut shaders, mut is_whole) = (Vec::new(), true);
    for file in files {
        let bytes = std::fs::read(file).map_err(|error| format!("cannot read {file}: {error}"))?;
        let text = || String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').to_owned();
        let blocks =
            match Path::new(&file.to_lowercase()).extension().and_then(|name| name.to_str()) {
                Some("spv") => ShaderBlocks::from_spirv(&bytes),
                Some("wgsl") => ShaderBlocks::from_wgsl(&text()),
                _ => {
                    shaders.push((file.as_str(), stage(file)?, text()));
                    continue;
                }
            };
        is_whole &=
            print(&format!("in {file}"), &blocks.map_err(|error| format!("{file}: {error}"))?);
    }
    if !shaders.is_empty() {
        let (driver, blocks) = link(&shaders)?;
        is_whole &= print(&format!("active on {driver}"), &blocks);
    }
    if is_whole { Ok(()) } else { Err("some blocks could not be read".into()) }
}

/// Whether every block could be read.
fn print(place: &str, blocks: &ShaderBlocks) -> bool {
    println!("Blocks {place}: {}", blocks.iter().count());
    for block in blocks.iter() {
        let Ok(block) = block.inspect_err(|error| eprintln!("\n{error}")) else { continue };
        let kind = if block.kind() == BlockKind::Uniform { "uniform" } else { "storage" };
        println!("\n{block}");
        match (block.kind(), block.binding()) {
            (BlockKind::PushConstant, _) => {
                println!("  push constants, at bytes {:?}", block.range())
            }
            (_, Some(binding)) => {
                println!("  {kind} block at set {}, binding {binding}", block.set().unwrap_or(0))
            }
            (_, None) => println!("  {kind} block with no binding"),
        }
    }
    blocks.iter().all(|block| block.is_ok())
}

/// Takes each shader's file, stage and text. Gives the driver's name too.
fn link(shaders: &[(&str, u32, String)]) -> Outcome<(String, ShaderBlocks)> {
    let is_es = shaders[0].2.lines().any(|line| line.contains("#version") && line.contains(" es"));
    let context = Headless::open(if is_es { Api::Es } else { Api::Desktop })
        .map_err(|cause| format!("no OpenGL driver was found ({cause}): {}", headless::INSTALL))?;
    let gl = &context.gl;

    // SAFETY: the context is current, and every handle is made here.
    unsafe {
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
                .create_shader(*stage)
                .map_err(|_| format!("the driver lacks the stage of {file}"))?;
            gl.shader_source(shader, source);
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

        // Unlike glow, `RawGl` can ask for storage blocks.
        let raw = RawGl::from_loader_function(|name| context.function(name))?;
        Ok((context.driver(), ShaderBlocks::query(&raw, program.0.get())?))
    }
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
