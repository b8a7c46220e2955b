//! A second context on the same driver, which logs some calls and can misbehave as real drivers do.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_void};

use crate::harness::{Backend, Gl};

#[derive(Default)]
pub struct Spy {
    real: HashMap<&'static str, *const c_void>,
    calls: Vec<&'static str>,
    last_transfer: (usize, usize),
    /// What `glGetIntegerv` answers for these names.
    limits: HashMap<u32, i32>,
    /// `glBufferData` leaves the buffer empty past this size, as Mesa does when it is out of
    /// memory, and a mapping that needs fresh storage fails.
    pub memory: Option<isize>,
    /// Changes what `glGetProgramiv` answers for the greatest length of a name.
    pub name_length: Option<fn(i32) -> i32>,
    pub loses_mappings: bool,
    pub version: Option<&'static CStr>,
}

/// How the log names a mapping that gives the whole buffer fresh storage.
pub const DISCARDING_MAP: &str = "glMapBufferRange(MAP_INVALIDATE_BUFFER_BIT)";

thread_local!(pub static SPY: RefCell<Spy> = RefCell::default());

/// Each body has the spy as `$spy`, and the driver's function as `$real`.
macro_rules! intercept {
    ($name:expr, $address:expr, $spy:ident, $real:ident, $(
        $function:ident($($argument:ident: $ty:ty),*) $(-> $output:ty)? $body:block
    )+) => {
        match $name {
            $(stringify!($function) => {
                extern "system" fn spying($($argument: $ty),*) $(-> $output)? {
                    SPY.with_borrow_mut(|$spy| {
                        // SAFETY: this is the function's signature.
                        let $real = unsafe {
                            type Real = extern "system" fn($($ty),*) $(-> $output)?;
                            let address = $spy.real[stringify!($function)];
                            std::mem::transmute::<*const c_void, Real>(address)
                        };
                        $body
                    })
                }
                SPY.with_borrow_mut(|spy| spy.real.insert(stringify!($function), $address));
                spying as *const c_void
            })+
            _ => $address,
        }
    };
}

pub fn function<G>(gl: &Gl<G>, name: &str) -> *const c_void {
    intercept!(name, gl.context.function(name), spy, real,
        glGetString(name: u32) -> *const std::ffi::c_char {
            spy.version.filter(|_| name == glow::VERSION).map_or_else(|| real(name), CStr::as_ptr)
        }
        glGetIntegerv(name: u32, value: &mut i32) {
            spy.calls.push("glGetIntegerv");
            real(name, value);
            *value = *spy.limits.get(&name).unwrap_or(value);
        }
        glGetBufferParameteriv(target: u32, name: u32, value: *mut i32) {
            spy.calls.push("glGetBufferParameteriv");
            real(target, name, value);
        }
        glGetProgramiv(program: u32, name: u32, value: &mut i32) {
            spy.calls.push("glGetProgramiv");
            real(program, name, value);
            let lengths =
                [glow::ACTIVE_UNIFORM_MAX_LENGTH, glow::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH];
            if let Some(change) = spy.name_length.filter(|_| lengths.contains(&name)) {
                *value = change(*value);
            }
        }
        glBufferData(target: u32, size: isize, data: *const c_void, usage: u32) {
            spy.calls.push("glBufferData");
            let is_too_large = spy.memory.is_some_and(|memory| size > memory);
            real(target, if is_too_large { 0 } else { size }, data, usage);
        }
        glBufferSubData(target: u32, offset: isize, size: isize, data: *const c_void) {
            spy.calls.push("glBufferSubData");
            spy.last_transfer = (data.addr(), size as usize);
            real(target, offset, size, data);
        }
        glMapBufferRange(target: u32, offset: isize, size: isize, access: u32) -> *mut c_void {
            let discards = access & glow::MAP_INVALIDATE_BUFFER_BIT != 0;
            spy.calls.push(if discards { DISCARDING_MAP } else { "glMapBufferRange" });
            spy.last_transfer = (0, size as usize);
            match discards && spy.memory.is_some_and(|memory| size > memory) {
                true => std::ptr::null_mut(),
                false => real(target, offset, size, access),
            }
        }
        glUnmapBuffer(target: u32) -> u8 {
            real(target) & u8::from(!spy.loses_mappings)
        }
    )
}

/// `glGetIntegerv` answers with `limits` where they have the name.
pub fn context<G: Backend>(gl: &Gl<G>, limits: &[(u32, i32)]) -> G {
    SPY.with_borrow_mut(|spy| spy.limits = limits.iter().copied().collect());
    G::load(|name| function(gl, name))
}

/// The queries and uploads that `action` makes through a context from here.
pub fn calls(action: impl FnOnce()) -> Vec<&'static str> {
    SPY.with_borrow_mut(|spy| spy.calls.clear());
    action();
    SPY.with_borrow_mut(|spy| std::mem::take(&mut spy.calls))
}

/// The address and the size of the last `glBufferSubData`, or 0 and the size of the last mapping.
pub fn last_transfer() -> (usize, usize) {
    SPY.with_borrow(|spy| spy.last_transfer)
}
