//! Draws with no window, into a PNG.

use std::error::Error;

use glow::HasContext;
use headless::{Api, Headless};

const WIDTH: i32 = 800;
const HEIGHT: i32 = 400;

pub const ASPECT: f32 = WIDTH as f32 / HEIGHT as f32;

/// Has `draw` fill a framebuffer with depth, and saves that under the program's first argument, or
/// else as `name`. The context is current during `draw`.
pub fn save(
    name: &str,
    draw: impl FnOnce(&Headless) -> Result<(), Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or(name.into());
    let context = Headless::open(Api::Desktop)?;
    let (gl, mut pixels) = (&context.gl, vec![0; (WIDTH * HEIGHT * 4) as usize]);
    // SAFETY: the context is current, every handle is made here, and `pixels` holds the image.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer()?));
        for (format, attachment) in [
            (glow::RGBA8, glow::COLOR_ATTACHMENT0),
            (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT),
        ] {
            let target = Some(gl.create_renderbuffer()?);
            gl.bind_renderbuffer(glow::RENDERBUFFER, target);
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, WIDTH, HEIGHT);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, target);
        }
        gl.viewport(0, 0, WIDTH, HEIGHT);
        draw(&context)?;
        let into = glow::PixelPackData::Slice(Some(&mut pixels));
        gl.read_pixels(0, 0, WIDTH, HEIGHT, glow::RGBA, glow::UNSIGNED_BYTE, into);
    }

    let top_first: Vec<u8> = pixels.rchunks(4 * WIDTH as usize).flatten().copied().collect();
    let mut encoder = png::Encoder::new(std::fs::File::create(&path)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&top_first)?;
    println!("Wrote {path}, drawn by {}.", context.driver());
    Ok(())
}
