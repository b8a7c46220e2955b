//! Opens a context through EGL's surfaceless platform.

use std::error::Error;
use std::ffi::c_void;

use glow::HasContext;
use khronos_egl as egl;

/// Installs Mesa's software drivers, which need no GPU.
pub const INSTALL: &str = "sudo apt-get install libegl1 libgl1-mesa-dri";

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    /// OpenGL 3.3 core, or later.
    Desktop,
    /// OpenGL ES 3.0, or later.
    Es,
}

/// A context that stays current on this thread until the process ends.
pub struct Headless {
    pub gl: glow::Context,
    egl: &'static egl::DynamicInstance<egl::EGL1_5>,
}

impl Headless {
    pub fn open(api: Api) -> Result<Headless, Box<dyn Error>> {
        // SAFETY: the system's libEGL is an EGL implementation. It is never unloaded.
        let egl =
            &*Box::leak(Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }?));
        // SAFETY: this platform takes no native display.
        let display = unsafe {
            egl.get_platform_display(
                PLATFORM_SURFACELESS,
                egl::DEFAULT_DISPLAY,
                &[egl::ATTRIB_NONE],
            )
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
        // SAFETY: the context is current, and these are its functions.
        let gl = unsafe { glow::Context::from_loader_function(|name| function(egl, name)) };
        Ok(Headless { gl, egl })
    }

    /// The address of a GL function, for another loader.
    pub fn function(&self, name: &str) -> *const c_void {
        function(self.egl, name)
    }

    /// The driver's name and version.
    pub fn driver(&self) -> String {
        // SAFETY: the context is current.
        unsafe {
            [glow::RENDERER, glow::VERSION]
                .map(|name| self.gl.get_parameter_string(name))
                .join(", ")
        }
    }
}

fn function(egl: &egl::DynamicInstance<egl::EGL1_5>, name: &str) -> *const c_void {
    egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const c_void)
}
