//! `Audit` of linked programs, whose `shared` blocks have the driver's offsets.

use ubo_core::__private::run_audit_in_module;
use ubo_core::{Audit, AuditReport, Error, ErrorKind, MatchesShader, ShaderBlocks, UniformBlock};

use crate::harness::{Backend, Gl, Suite, assert_error, on_every_driver};

pub fn add(suite: &mut Suite) {
    on_every_driver!(suite, a_shared_block_is_compared_with_the_drivers_table);
}

/// Of these two, one has the offsets that Mesa's llvmpipe gives `Taps`, and the other std140's.
mod tight {
    #[repr(C)]
    #[derive(super::MatchesShader)]
    pub struct Taps {
        pub weights: [f32; 4],
        pub tint: [f32; 4],
    }
}

mod wide {
    #[repr(C)]
    #[derive(super::MatchesShader)]
    pub struct Taps {
        pub weights: [[f32; 4]; 4],
        pub tint: [f32; 4],
    }
}

mod packed {
    #[derive(super::UniformBlock)]
    #[ubo(layout = "shared")]
    pub struct Taps {
        tint: [f32; 4],
        #[ubo(array)]
        weights: [f32; 4],
    }
}

fn run(audit: Audit, module: &str) -> Result<AuditReport, Error> {
    run_audit_in_module(audit, &format!("{}::{module}", module_path!()))
}

fn a_shared_block_is_compared_with_the_drivers_table<G: Backend>(gl: &Gl<G>) {
    let text = "uniform Taps { float weights[4]; vec4 tint; } taps;";
    let with_program = |text: &str| {
        let program = gl.program(text, &["taps.weights[3]", "taps.tint.x"]);
        // SAFETY: the context is current, and the program is its own.
        let blocks = unsafe { ShaderBlocks::query(&**gl, program) }.unwrap();
        let stride = blocks.get("Taps").unwrap().members()[0].array_stride;
        (Audit::new().blocks("blur", blocks), stride)
    };
    let with_text =
        |audit: Audit, text: &str| audit.blocks("text", ShaderBlocks::from_glsl(text).unwrap());
    let (program, stride) = with_program(text);
    let (right, wrong) = if stride == 4 { ("tight", "wide") } else { ("wide", "tight") };
    assert_eq!(run(program.clone(), right).unwrap().proved(), 1);
    let parts = ["1 mismatch", "the program's block `Taps` at blur", "offset  Rust", "program\n"];
    assert_error(run(program.clone(), wrong), ErrorKind::Mismatch, &parts);

    // The program vouches for a text that has its very block, and for no other.
    assert_error(
        run(with_text(Audit::new(), text), right),
        ErrorKind::Mismatch,
        &["linked program"],
    );
    assert_eq!(run(with_text(program.clone(), text), right).unwrap().proved(), 2);
    let stale = "uniform Taps { vec4 tint; float weights[4]; } taps;";
    for other in [stale, &text.replace("[4]", "[5]"), &format!("layout(packed) {text}")] {
        assert_error(
            run(with_text(program.clone(), other), right),
            ErrorKind::Mismatch,
            &["text:1"],
        );
    }

    assert_eq!(run(with_text(program, stale), "packed").unwrap().proved(), 2);
    let (longer, _) = with_program(&text.replace("[4]", "[5]"));
    assert_error(run(longer, "packed"), ErrorKind::Mismatch, &["`float[5]`"]);
}
