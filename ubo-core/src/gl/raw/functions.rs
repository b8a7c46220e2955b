//! The functions of GL that [`RawGl`](super::RawGl) calls.

use std::ffi::{CStr, c_char, c_void};

pub(super) type Loader<'a> = dyn FnMut(&CStr) -> *const c_void + 'a;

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
            /// Fails with the name of the first function that has no address.
            ///
            /// # Safety
            ///
            /// The loader gives null, or the address of the function that it is asked for.
            pub unsafe fn load(loader: &mut Loader<'_>) -> Result<Self, &'static str> {
                Ok($group {$($name: {
                    let name = concat!(stringify!($name), "\0");
                    let name = CStr::from_bytes_until_nul(name.as_bytes()).unwrap_or_default();
                    let address = loader(name);
                    // Windows gives 1, 2, 3 or -1 for what it lacks.
                    if matches!(address as isize, -1..=3) {
                        return Err(stringify!($name));
                    }
                    type Function = unsafe extern "system" fn($($argument),*) $(-> $output)?;
                    // SAFETY: the loader gave this function's address, and this is its signature.
                    unsafe { std::mem::transmute::<*const c_void, Function>(address) }
                }),+})
            }
        }
    )+};
}

functions! {
    /// Every version has these.
    Basics {
        glGetString(u32) -> *const c_char;
        glGetIntegerv(u32, *mut i32);
    }
    /// From version 3.0 on.
    Indexed {
        glGetStringi(u32, u32) -> *const c_char;
    }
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
    StorageBlocks {
        glMemoryBarrier(u32);
    }
    /// OpenGL ES has none.
    StorageBinding {
        glShaderStorageBlockBinding(u32, u32, u32);
    }
    Labels {
        glObjectLabel(u32, u32, i32, *const c_char);
        glGetObjectLabel(u32, u32, i32, *mut i32, *mut c_char);
    }
    ResourceQueries {
        glGetProgramInterfaceiv(u32, u32, u32, *mut i32);
        glGetProgramResourceIndex(u32, u32, *const c_char) -> u32;
        glGetProgramResourceName(u32, u32, u32, i32, *mut i32, *mut c_char);
        glGetProgramResourceiv(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    }
}
