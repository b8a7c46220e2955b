//! Links a fragment shader with a triangle that fills the viewport.

use glow::{Context, HasContext};

/// The error is the driver's log.
pub unsafe fn link(gl: &Context, fragment: &str) -> Result<glow::Program, String> {
    let fragment = fragment.trim_start_matches('\u{FEFF}');
    let version = fragment.lines().find(|line| line.trim_start().starts_with("#version"));
    // Whatever the shader calls its `vec2` inputs, each runs from 0 to 1.
    let statements =
        fragment.split([';', '\n']).map(|text| text.split_whitespace().collect::<Vec<_>>());
    let inputs: Vec<_> = statements
        .filter_map(|words| match words[..] {
            ["in", "vec2", name] | ["in", _, "vec2", name] => Some(name),
            _ => None,
        })
        .collect();
    let each = |line: &str| inputs.iter().map(|name| line.replace('$', name)).collect::<String>();
    let vertex = format!(
        "{}\n{} void main() {{
            gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); {}
        }}",
        version.unwrap_or("#version 330"),
        each("out vec2 $;"),
        each("$ = gl_Position.xy * 0.5 + 0.5;"),
    );
    // SAFETY: the caller's promise; each handle is made here.
    unsafe {
        let (program, mut log) = (gl.create_program()?, String::new());
        for (stage, source) in [(glow::VERTEX_SHADER, &*vertex), (glow::FRAGMENT_SHADER, fragment)]
        {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            log += &gl.get_shader_info_log(shader);
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            return Ok(program);
        }
        log += &gl.get_program_info_log(program);
        gl.delete_program(program);
        Err(log)
    }
}
