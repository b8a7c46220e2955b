//! Opens a context with no visible window, on each desktop.

#[cfg(any(target_os = "macos", windows))]
#[path = "glutin.rs"]
mod system;
#[cfg(not(any(target_os = "macos", windows)))]
#[path = "egl.rs"]
mod system;

use std::error::Error;
use std::ffi::c_void;

use glow::HasContext;

/// What to do on this system if no context opens.
pub const INSTALL: &str = if cfg!(windows) {
    "install your GPU maker's driver, or put Mesa's opengl32.dll beside the program"
} else if cfg!(target_os = "macos") {
    "log in at the desktop: macOS has OpenGL 4.1 there, and no OpenGL ES"
} else {
    "sudo apt-get install libegl1 libgl1-mesa-dri"
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    /// OpenGL 3.3 core, or later.
    Desktop,
    /// OpenGL ES 3.0, or later.
    Es,
}

/// Gives the address of a GL function, or null.
type Loader = Box<dyn Fn(&str) -> *const c_void>;

/// A context that stays current on this thread until the process ends.
pub struct Headless {
    pub gl: glow::Context,
    loader: Loader,
}

impl Headless {
    pub fn open(api: Api) -> Result<Headless, Box<dyn Error>> {
        let loader = system::make_current(api)?;
        // SAFETY: the context is current, and these are its functions.
        Ok(Headless { gl: unsafe { glow::Context::from_loader_function(&loader) }, loader })
    }

    /// The address of a GL function, for another loader.
    pub fn function(&self, name: &str) -> *const c_void {
        (self.loader)(name)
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
