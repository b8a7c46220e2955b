//! The scene in a window, with glutin and winit.

#[path = "../../../opengl/scene/renderer.rs"]
mod renderer;

use std::error::Error;
use std::time::Instant;

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextAttributesBuilder, PossiblyCurrentContext};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}

struct App(Option<View>);

/// The window comes last, so that it outlives its surface.
struct View {
    scene: renderer::Scene,
    gl: glow::Context,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    start: Instant,
    window: Window,
}

impl View {
    fn new(event_loop: &ActiveEventLoop) -> Result<View, Box<dyn Error>> {
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(Window::default_attributes().with_title("ubo")))
            .build(
                event_loop,
                ConfigTemplateBuilder::new().with_depth_size(24),
                |mut configs| configs.next().unwrap(),
            )?;
        let (window, display) = (window.ok_or("no window")?, config.display());
        let attributes =
            ContextAttributesBuilder::new().build(Some(window.window_handle()?.as_raw()));
        // SAFETY: the window outlives the surface, and the context stays current from here on.
        unsafe {
            let surface = display.create_window_surface(
                &config,
                &window.build_surface_attributes(Default::default())?,
            )?;
            let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let mut scene = renderer::Scene::new(&gl)?;
            scene.set_exposure(&gl, 1.2)?;
            Ok(View { scene, gl, context, surface, start: Instant::now(), window })
        }
    }

    fn draw(&mut self) -> Result<(), Box<dyn Error>> {
        let size = self.window.inner_size();
        // SAFETY: the context is current.
        unsafe {
            self.gl.viewport(0, 0, size.width as i32, size.height as i32);
            self.scene.draw(
                &self.gl,
                size.width as f32 / size.height as f32,
                self.start.elapsed().as_secs_f32(),
            )?;
        }
        self.window.request_redraw();
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(View::new(event_loop).expect("cannot open the window"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::Resized(_), Some(view)) => {
                view.window.resize_surface(&view.surface, &view.context)
            }
            (WindowEvent::RedrawRequested, Some(view)) => view.draw().expect("cannot draw"),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}
