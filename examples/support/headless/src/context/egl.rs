//! EGL's surfaceless platform, which needs no display server.

use std::error::Error;
use std::ffi::c_void;

use khronos_egl as egl;

use super::{Api, Loader};

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

pub fn make_current(api: Api) -> Result<Loader, Box<dyn Error>> {
    // SAFETY: the system's libEGL is an EGL implementation. It is never unloaded.
    let egl =
        &*Box::leak(Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }?));
    // SAFETY: this platform takes no native display.
    let display = unsafe {
        egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
    }?;
    egl.initialize(display)?;
    let (name, bit, minor) = match api {
        Api::Desktop => (egl::OPENGL_API, egl::OPENGL_BIT, 3),
        Api::Es => (egl::OPENGL_ES_API, egl::OPENGL_ES3_BIT, 0),
    };
    egl.bind_api(name)?;
    let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, bit, egl::NONE];
    let config = egl
        .choose_first_config(display, &wanted)?
        .ok_or("EGL has no configuration for this API")?;
    let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, minor, egl::NONE];
    let context = egl.create_context(display, config, None, &version)?;
    egl.make_current(display, None, None, Some(context))?;
    Ok(Box::new(|name| {
        egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const c_void)
    }))
}
