//! Prints the table of each block in some shader files:
//! `cargo run -p opengl --example inspect -- FILE...`.
//!
//! With no option, GLSL files whose names give a stage are linked on the local driver as one
//! program. Every other file is read as the macros read it. Run it with no file to see the options.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use glow::HasContext;
use headless::{Api, Headless};
use ubo_core::{BlockKind, RawGl, ShaderBlocks, ShaderReader, SourceLanguage};

type Outcome<T> = Result<T, Box<dyn Error>>;

const STAGES: [(u32, &[&str]); 6] = [
    (glow::VERTEX_SHADER, &["vert", "vs", "vsh", "vertex"]),
    (glow::FRAGMENT_SHADER, &["frag", "fs", "fsh", "fragment"]),
    (glow::GEOMETRY_SHADER, &["geom", "gs", "gsh"]),
    (glow::TESS_CONTROL_SHADER, &["tesc"]),
    (glow::TESS_EVALUATION_SHADER, &["tese"]),
    (glow::COMPUTE_SHADER, &["comp", "cs", "csh"]),
];

const USAGE: &str = "usage: inspect [OPTION]... FILE...
  --define NAME[=VALUE]   --undefine NAME         --include-dir FOLDER   --prelude FILE
  --package NAME=FOLDER   --compiled-from hlsl|glsl|slang                --vulkan
  --c-preprocessor        WGSL's `#` lines follow C, and are not for naga_oil
  --no-driver             read GLSL as the macros do, which any other option implies";

fn main() -> ExitCode {
    let outcome = parse(std::env::args().skip(1))
        .map_err(|error| format!("{error}\n{USAGE}").into())
        .and_then(|(reader, files)| inspect(reader, &files));
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Returns the files, and a reader if any option is given.
fn parse(mut words: impl Iterator<Item = String>) -> Outcome<(Option<ShaderReader>, Vec<String>)> {
    let (mut given, mut files) = (None::<ShaderReader>, Vec::new());
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            files.push(word);
            continue;
        }
        let mut value = || words.next().ok_or(format!("{word} needs a value"));
        let reader = given.unwrap_or_default();
        given = Some(match &*word {
            "--define" => {
                let value = value()?;
                let (name, value) = value.split_once('=').unwrap_or((&value, "1"));
                reader.define(name, value)
            }
            "--undefine" => reader.undefine(value()?),
            "--include-dir" => reader.include_dir(value()?),
            "--prelude" => reader.prelude(value()?),
            "--package" => {
                let value = value()?;
                let (name, folder) = value.split_once('=').ok_or("--package needs NAME=FOLDER")?;
                reader.package(name, folder)
            }
            "--compiled-from" => reader.compiled_from(match &*value()? {
                "glsl" => SourceLanguage::Glsl,
                "hlsl" => SourceLanguage::Hlsl,
                "slang" => SourceLanguage::Slang,
                other => return Err(format!("unknown language {other}").into()),
            }),
            "--c-preprocessor" => reader.c_preprocessor(),
            "--vulkan" => reader.vulkan(),
            "--no-driver" => reader,
            _ => return Err(format!("unknown option {word}").into()),
        });
    }
    if files.is_empty() { Err("name a shader's file".into()) } else { Ok((given, files)) }
}

fn inspect(reader: Option<ShaderReader>, files: &[String]) -> Outcome<()> {
    let (links_glsl, reader) = (reader.is_none(), reader.unwrap_or_default());
    let (mut shaders, mut is_whole) = (Vec::new(), true);
    for file in files {
        if let Some(stage) = stage(file).filter(|_| links_glsl) {
            let bytes =
                std::fs::read(file).map_err(|error| format!("cannot read {file}: {error}"))?;
            let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').to_owned();
            shaders.push((file.as_str(), stage, text));
        } else {
            let blocks = reader.read(file).inspect_err(|error| eprintln!("{error}"));
            is_whole &= blocks.is_ok_and(|blocks| print(&format!("in {file}"), &blocks));
        }
    }
    if !shaders.is_empty() {
        let (driver, blocks) = link(&shaders).map_err(|error| {
            format!("{error}\nTo read the files without a driver, add --no-driver.")
        })?;
        is_whole &= print(&format!("active on {driver}"), &blocks);
    }
    let failure = "some blocks could not be read. Each method of `ShaderReader` is an option here";
    if is_whole { Ok(()) } else { Err(format!("{failure}:\n{USAGE}").into()) }
}

/// Returns whether every block could be read.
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

/// The stage that the name of a GLSL file gives, as in `a.vert` or `a.fs.glsl`.
fn stage(file: &str) -> Option<u32> {
    let name = Path::new(file).file_name()?.to_string_lossy().to_lowercase();
    let is_glsl =
        ![".spv", ".wgsl", ".wesl", ".hlsl", ".slang"].iter().any(|end| name.ends_with(end));
    let mut parts = name.rsplit(['.', '_', '-']).filter(|_| is_glsl);
    parts.find_map(|part| Some(STAGES.iter().find(|(_, names)| names.contains(&part))?.0))
}
