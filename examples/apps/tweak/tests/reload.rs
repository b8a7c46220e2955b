//! The tool's logic, on a driver and with no window. The context is current throughout.

use glow::HasContext;
use headless::{Api, Headless};
use tweak::{Material, controls};

fn shader(members: &str, color: &str) -> String {
    format!(
        "#version 330\nuniform Look {{ {members} }} look; out vec4 color; \
         void main() {{ color = {color}; }}"
    )
}

#[test]
fn values_outlast_reloads_and_errors() {
    let context = Headless::open(Api::Desktop).expect(headless::INSTALL);
    let mut material = Material::default();
    unsafe {
        let gl = &glow::Context::from_loader_function(|name| context.function(name));
        let target = Some(gl.create_renderbuffer().unwrap());
        gl.bind_renderbuffer(glow::RENDERBUFFER, target);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, 1, 1);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().unwrap()));
        gl.framebuffer_renderbuffer(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::RENDERBUFFER,
            target,
        );
        gl.bind_vertex_array(Some(gl.create_vertex_array().unwrap()));
        gl.viewport(0, 0, 1, 1);
        let pixel = |material: &mut Material| {
            let mut pixel = [0; 4];
            material.draw(gl).unwrap();
            gl.read_pixels(
                0,
                0,
                1,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut pixel)),
            );
            pixel
        };

        material.load(
            gl,
            &shader("vec2 tint; float taps[2]; bool on;", "vec4(look.tint, look.taps[1], look.on)"),
        );
        let block = material.buffers[0].block_mut();
        let paths: Vec<_> =
            controls(block.schema()).into_iter().map(|control| control.path).collect();
        assert_eq!(paths, ["tint", "taps", "on"]);
        for (path, numbers) in paths.iter().zip([&[0.2, 0.4][..], &[0.0, 0.6], &[1.0]]) {
            block.set_numbers(path, numbers).unwrap();
        }
        assert_eq!(pixel(&mut material), [51, 102, 153, 255]);

        material.load(gl, &shader("vec2 tint;", "oops"));
        assert!(material.error.as_ref().unwrap().contains("oops"));
        assert_eq!(pixel(&mut material), [51, 102, 153, 255]);

        material.load(
            gl,
            &shader(
                "float on; float taps[3]; vec2 tint;",
                "vec4(look.taps[1], look.tint, look.on)",
            ),
        );
        assert_eq!((&material.error, &material.dropped), (&None, &vec!["on".to_owned()]));
        assert_eq!(pixel(&mut material), [153, 51, 102, 0]);

        material.load(gl, include_str!("../ripples.frag"));
        assert_eq!((&material.error, &material.dropped), (&None, &vec!["Look".to_owned()]));
        assert_eq!(controls(material.buffers[0].block().schema()).len(), 9);
    }
}
