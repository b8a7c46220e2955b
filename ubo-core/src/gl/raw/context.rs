//! Makes a [`RawGl`] from the user's loader, which gives the address of a GL function by its name.
//!
//! An address does not prove that a function can be called, since EGL gives one for any name. So
//! loading first asks the current context for its version and extensions, and then loads only the
//! groups of functions that those promise.

use std::ffi::{CStr, CString, c_char, c_void};
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use super::functions::{
    AddressLoader, Basics, Indexed, Labels, ResourceQueries, StorageBinding, StorageBlocks,
    UniformBlocks,
};
use crate::error::{Error, ErrorKind};
use crate::gl::driver::{Feature, Version};
use crate::gl::names as gl;

/// A [`GlContext`](crate::GlContext) that has only function pointers, with `u32` as its programs
/// and buffers.
///
/// Use it with the `gl` crate, from the loader of glutin, GLFW or SDL. Use it beside glow to ask
/// for the layout of a storage block, which glow cannot do: layouts and buffers work with either
/// context afterwards. The web has no function pointers, and so no `RawGl`.
///
/// ```
/// use std::ffi::c_void;
/// use ubo_core::{Error, Layout, RawGl, StorageBlock};
///
/// #[derive(StorageBlock)]
/// struct Particles { time: f32, positions: Vec<[f32; 3]> }
///
/// /// The context must be current, and the loader and the program its own.
/// unsafe fn ask(
///     loader: impl FnMut(&str) -> *const c_void,
///     program: u32,
/// ) -> Result<Layout<Particles>, Error> {
///     unsafe { Particles::bind_layout(&RawGl::from_loader_function(loader)?, program) }
/// }
/// ```
#[derive(Clone)]
pub struct RawGl {
    version: Version,
    pub(super) basics: Basics,
    pub(super) uniforms: UniformBlocks,
    // Each of these groups is `None` if the context lacks it, or the loader has no address for it.
    pub(super) storage: Option<StorageBlocks>,
    pub(super) storage_binding: Option<StorageBinding>,
    pub(super) labels: Option<Labels>,
    pub(super) queries: Option<ResourceQueries>,
}

impl RawGl {
    /// Loads the functions of the current context. See the example on [`RawGl`].
    ///
    /// # Errors
    ///
    /// [`Unsupported`](ErrorKind::Unsupported) if no context is current, or if it has no uniform
    /// blocks. One with no storage blocks loads, and the calls that need them are errors.
    ///
    /// # Safety
    ///
    /// The loader gives null, or the address of the function that it is asked for in the current
    /// context. The address of a function that the context's version and extensions lack is never
    /// called.
    pub unsafe fn from_loader_function(
        mut loader: impl FnMut(&str) -> *const c_void,
    ) -> Result<RawGl, Error> {
        // SAFETY: the caller promises that its loader gives null or the function's true address,
        // and the closure changes only the type of the name.
        unsafe { RawGl::load(&mut |name| loader(&name.to_string_lossy())) }
    }

    /// [`from_loader_function`](Self::from_loader_function) for a loader that takes C strings.
    ///
    /// ```
    /// use std::ffi::{c_char, c_void};
    /// use ubo_core::{Error, RawGl};
    ///
    /// /// A function such as `eglGetProcAddress` or `SDL_GL_GetProcAddress`.
    /// type GetProcAddress = unsafe extern "C" fn(*const c_char) -> *const c_void;
    ///
    /// unsafe fn load(get_proc_address: GetProcAddress) -> Result<RawGl, Error> {
    ///     unsafe { RawGl::from_loader_function_cstr(|name| get_proc_address(name.as_ptr())) }
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `from_loader_function`.
    ///
    /// # Safety
    ///
    /// The loader gives null, or the address of the function that it is asked for.
    pub unsafe fn from_loader_function_cstr(
        mut loader: impl FnMut(&CStr) -> *const c_void,
    ) -> Result<RawGl, Error> {
        // SAFETY: the caller promises that its loader gives null or the function's true address.
        unsafe { RawGl::load(&mut loader) }
    }

    /// Loads each group of functions that the context's version and extensions promise. The loader
    /// must give null, or the address of the function that it is asked for.
    unsafe fn load(loader: &mut AddressLoader<'_>) -> Result<RawGl, Error> {
        let unsupported = |message: String| Error::new(ErrorKind::Unsupported, message);
        let no_address = |name| {
            unsupported(format!(
                "the loader has no `{name}`: make the context current first, and pass its own \
                 loader"
            ))
        };
        // SAFETY: the caller promises that the loader gives true addresses. Every version has the
        // functions of `Basics`, and `glGetStringi` is called only from version 3.0 on.
        // `glGetString` and `glGetStringi` give null or a C string, as `text` requires.
        unsafe {
            let basics = Basics::load(loader).map_err(no_address)?;
            let version_text = text((basics.glGetString)(gl::VERSION));
            let version = parse_version(&version_text).ok_or_else(|| {
                unsupported(
                    "GL gives no version, so no context is current: make one current first".into(),
                )
            })?;

            // A core profile lists its extensions one by one, and an old context in one string.
            let extensions: Vec<String> = if version.number >= (3, 0) {
                let indexed = Indexed::load(loader).map_err(no_address)?;
                let mut count = 0;
                (basics.glGetIntegerv)(gl::NUM_EXTENSIONS, &mut count);
                (0..count)
                    .map(|index| text((indexed.glGetStringi)(gl::EXTENSIONS, index as u32)))
                    .collect()
            } else {
                text((basics.glGetString)(gl::EXTENSIONS)).split(' ').map(String::from).collect()
            };

            let has = |feature: Feature| {
                feature.is_in(version, |name| extensions.iter().any(|listed| listed == name))
            };
            if !has(Feature::UniformBlocks) {
                let cure = "ask for OpenGL 3.1 or OpenGL ES 3.0";
                return Err(unsupported(format!(
                    "this context, {version_text}, has no uniform blocks: {cure}"
                )));
            }

            // Before OpenGL ES 3.2, the names of the functions for labels end in `KHR`.
            let suffix = if version.is_es && version.number < (3, 2) { "KHR" } else { "" };
            let mut with_suffix = |name: &CStr| {
                let name = CString::new([name.to_bytes(), suffix.as_bytes()].concat());
                name.map_or(std::ptr::null(), |name| loader(&name))
            };
            let labels =
                has(Feature::Labels).then(|| Labels::load(&mut with_suffix).ok()).flatten();

            let has_storage = has(Feature::StorageBlocks);
            Ok(RawGl {
                labels,
                version,
                basics,
                uniforms: UniformBlocks::load(loader).map_err(no_address)?,
                storage: has_storage.then(|| StorageBlocks::load(loader).ok()).flatten(),
                storage_binding: (has_storage && !version.is_es)
                    .then(|| StorageBinding::load(loader).ok())
                    .flatten(),
                queries: has(Feature::ResourceQueries)
                    .then(|| ResourceQueries::load(loader).ok())
                    .flatten(),
            })
        }
    }
}

/// Copies a string that GL gave. Null, which GL gives on an error, becomes the empty string.
///
/// # Safety
///
/// The pointer is null, or a C string.
unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() {
        String::new()
    } else {
        // SAFETY: the caller promises null or a C string, and the pointer is not null.
        unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into()
    }
}

/// Takes the first two numbers of a text such as `4.5 (Core Profile) Mesa 22.3` or
/// `OpenGL ES 3.2 Mesa 22.3`.
fn parse_version(text: &str) -> Option<Version> {
    let mut numbers = text
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    Some(Version {
        number: (numbers.next()?, numbers.next()?),
        is_es: text.starts_with("OpenGL ES"),
    })
}

impl fmt::Debug for RawGl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawGl").field("version", &self.version).finish_non_exhaustive()
    }
}
