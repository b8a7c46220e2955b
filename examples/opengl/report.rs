//! A short report on this machine's GL driver, to send to us:
//! `cargo run -p opengl --example report`.
//! It runs the driver tests too, which takes some minutes the first time.

use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use glow::HasContext;
use headless::{Api, Headless};
use ubo_core::ShaderBlocks;

/// Its offsets tell the known layouts apart.
const MEMBERS: &str = "float a; float b[2]; mat2 c; vec3 d; float e;";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let context = Headless::open(Api::Desktop)
        .map_err(|cause| format!("no OpenGL context ({cause}): {}", headless::INSTALL))?;
    println!(
        "system: {} on {}\ndriver: {}",
        std::env::consts::OS,
        std::env::consts::ARCH,
        context.driver()
    );
    // SAFETY: the context is current, and each program is made here.
    unsafe {
        println!(
            "offset alignment: {}",
            context.gl.get_parameter_i32(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT)
        );
        for layout in ["std140", "shared", "packed"] {
            let source = format!(
                "#version 330\nlayout({layout}) uniform Block {{ {MEMBERS} }};
                uint probe(int k) {{ return uint(a + b[k] + c[1].y + d.z + e); }}"
            );
            let block =
                ShaderBlocks::query(&context.gl, headless::link_probe(&context.gl, &source)?)?
                    .get("Block")?;
            let places = block.members().iter().map(|member| {
                match member.array_stride.max(member.matrix_stride) {
                    0 => format!("{} at {}", member.name, member.offset),
                    stride => format!("{} at {} by {stride}", member.name, member.offset),
                }
            });
            println!("{layout}: {} bytes; {}", block.size(), Vec::from_iter(places).join(", "));
        }
    }

    let tests = Command::new(env!("CARGO"))
        .args(["test", "--quiet", "-p", "ubo-driver-tests", "--test", "drivers", "--", "::gpu::"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("UBO_ANY_GPU", "1")
        .stderr(Stdio::inherit())
        .output()?;
    // The names of the tests that failed, and the count, follow the last such heading.
    let log = String::from_utf8_lossy(&tests.stdout);
    let start = log.rfind("failures:").or(log.rfind("test result:")).unwrap_or(0);
    println!("{}", log[start..].trim());
    Ok(if tests.status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
