//! The GL functions that [`RawGl`](super::RawGl) calls, with their C signatures.
//!
//! They are in groups that a context has either all of or none of. Each group becomes a struct of
//! function pointers, whose `load` asks the user's loader for the address of each. In the
//! signatures, `u32` is `GLenum`, `GLuint` or `GLbitfield`, `i32` is `GLint` or `GLsizei`, `isize`
//! is `GLintptr` or `GLsizeiptr`, and `u8` is `GLboolean`.

use std::ffi::{CStr, c_char, c_void};

/// Gives the address of the GL function with a given name, as `eglGetProcAddress` does.
pub(super) type AddressLoader<'a> = dyn FnMut(&CStr) -> *const c_void + 'a;

/// Declares a struct of function pointers for each group, and its `load`.
macro_rules! functions {
    ($(
        $(#[$doc:meta])*
        $group:ident { $($name:ident($($argument:ty),*) $(-> $output:ty)?;)+ }
    )+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[allow(non_snake_case)]
        pub(super) struct $group {
            $(pub $name: unsafe extern "system" fn($($argument),*) $(-> $output)?),+
        }

        impl $group {
            /// Loads the whole group, or fails with the name of the first function that has no
            /// address.
            ///
            /// # Safety
            ///
            /// The loader gives null, or the address of the function that it is asked for.
            pub unsafe fn load(loader: &mut AddressLoader<'_>) -> Result<Self, &'static str> {
                Ok($group {$($name: {
                    let name = concat!(stringify!($name), "\0");
                    let name = CStr::from_bytes_until_nul(name.as_bytes()).unwrap_or_default();
                    let address = loader(name);
                    // Besides null, Windows gives 1, 2, 3 or -1 for a function that it lacks.
                    if matches!(address as isize, -1..=3) {
                        return Err(stringify!($name));
                    }
                    type Function = unsafe extern "system" fn($($argument),*) $(-> $output)?;
                    // SAFETY: the caller promises that an address from the loader is that of the
                    // function with this name, and the specification gives it this signature.
                    unsafe { std::mem::transmute::<*const c_void, Function>(address) }
                }),+})
            }
        }
    )+};
}

functions! {
    /// The functions that every version has, which are enough to ask for the version.
    Basics {
        glGetString(u32) -> *const c_char;
        glGetIntegerv(u32, *mut i32);
    }
    /// The way to list extensions from version 3.0 on.
    Indexed {
        glGetStringi(u32, u32) -> *const c_char;
    }
    /// The functions for uniform blocks and for buffers. There is no `RawGl` without them.
    UniformBlocks {
        glGetIntegeri_v(u32, u32, *mut i32);
        glIsProgram(u32) -> u8;
        glGetProgramiv(u32, u32, *mut i32);
        glGetUniformBlockIndex(u32, *const c_char) -> u32;
        glGetActiveUniformBlockName(u32, u32, i32, *mut i32, *mut c_char);
        glGetActiveUniformBlockiv(u32, u32, u32, *mut i32);
        glGetActiveUniformsiv(u32, i32, *const u32, u32, *mut i32);
        glGetActiveUniform(u32, u32, i32, *mut i32, *mut i32, *mut u32, *mut c_char);
        glUniformBlockBinding(u32, u32, u32);
        glGenBuffers(i32, *mut u32);
        glDeleteBuffers(i32, *const u32);
        glIsBuffer(u32) -> u8;
        glBindBuffer(u32, u32);
        glBindBufferBase(u32, u32, u32);
        glBindBufferRange(u32, u32, u32, isize, isize);
        glBufferData(u32, isize, *const u8, u32);
        glBufferSubData(u32, isize, isize, *const u8);
        glCopyBufferSubData(u32, u32, isize, isize, isize);
        glGetBufferParameteriv(u32, u32, *mut i32);
        glMapBufferRange(u32, isize, isize, u32) -> *mut u8;
        glUnmapBuffer(u32) -> u8;
    }
    /// What transfers of a storage buffer need.
    StorageBlocks {
        glMemoryBarrier(u32);
    }
    /// OpenGL ES has storage blocks but lacks this function, so it is a group of its own.
    StorageBinding {
        glShaderStorageBlockBinding(u32, u32, u32);
    }
    /// The functions for object labels, which `check_bindings` knows a buffer by.
    Labels {
        glObjectLabel(u32, u32, i32, *const c_char);
        glGetObjectLabel(u32, u32, i32, *mut i32, *mut c_char);
    }
    /// The functions that describe storage blocks.
    ResourceQueries {
        glGetProgramInterfaceiv(u32, u32, u32, *mut i32);
        glGetProgramResourceIndex(u32, u32, *const c_char) -> u32;
        glGetProgramResourceName(u32, u32, u32, i32, *mut i32, *mut c_char);
        glGetProgramResourceiv(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    }
}
