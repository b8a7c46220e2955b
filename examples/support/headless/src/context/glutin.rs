//! CGL on macOS and WGL on Windows, through glutin. Nothing is dropped, so the context stays
//! current.

use std::error::Error;
use std::ffi::CString;

use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, NotCurrentContext, Version};
use glutin::display::{Display, DisplayApiPreference};
use glutin::prelude::*;
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::{Api, Loader};

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn make_current(api: Api) -> Outcome<Loader> {
    let display = open(api)?;
    Ok(Box::new(move |name| {
        CString::new(name).map_or(std::ptr::null(), |name| display.get_proc_address(&name))
    }))
}

/// # Safety
///
/// The window, if any, is never destroyed.
unsafe fn create(
    display: &Display,
    api: Api,
    window: Option<RawWindowHandle>,
) -> Outcome<(glutin::config::Config, NotCurrentContext)> {
    let api = match api {
        Api::Desktop => ContextApi::OpenGl(Some(Version::new(3, 3))),
        Api::Es => ContextApi::Gles(Some(Version::new(3, 0))),
    };
    let template = window
        .into_iter()
        .fold(ConfigTemplateBuilder::new(), ConfigTemplateBuilder::compatible_with_native_window);
    // SAFETY: the caller's promise.
    unsafe {
        let config = display
            .find_configs(template.build())?
            .next()
            .ok_or("the driver has no configuration")?;
        let context = display.create_context(
            &config,
            &ContextAttributesBuilder::new().with_context_api(api).build(window),
        )?;
        Ok((config, context))
    }
}

#[cfg(target_os = "macos")]
fn open(api: Api) -> Outcome<Display> {
    let handle = RawDisplayHandle::AppKit(raw_window_handle::AppKitDisplayHandle::new());
    // SAFETY: AppKit's display handle holds no pointer, and there is no window.
    unsafe {
        let display = Display::new(handle, DisplayApiPreference::Cgl)?;
        let (_, NotCurrentContext::Cgl(context)) = create(&display, api, None)?;
        std::mem::forget(context.make_current_surfaceless()?);
        Ok(display)
    }
}

/// WGL makes a context only for a window, so this has a hidden one.
#[cfg(windows)]
fn open(api: Api) -> Outcome<Display> {
    use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
    use raw_window_handle::HasWindowHandle;
    use winit::platform::windows::EventLoopBuilderExtWindows;

    let events =
        Box::leak(Box::new(winit::event_loop::EventLoop::builder().with_any_thread(true).build()?));
    #[allow(
        deprecated,
        reason = "the other way is inside a running loop, and this window needs no events"
    )]
    let window =
        events.create_window(winit::window::Window::default_attributes().with_visible(false))?;
    let window = Box::leak(Box::new(window)).window_handle()?.as_raw();
    let handle = RawDisplayHandle::Windows(raw_window_handle::WindowsDisplayHandle::new());
    let one = std::num::NonZeroU32::MIN;
    // SAFETY: the window is never destroyed.
    unsafe {
        let display = Display::new(handle, DisplayApiPreference::Wgl(Some(window)))?;
        let (config, context) = create(&display, api, Some(window))?;
        let surface = display.create_window_surface(
            &config,
            &SurfaceAttributesBuilder::<WindowSurface>::new().build(window, one, one),
        )?;
        std::mem::forget((context.make_current(&surface)?, surface));
        Ok(display)
    }
}
