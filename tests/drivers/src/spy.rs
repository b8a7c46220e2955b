//! A second glow context on the same driver, which logs some calls and can change some answers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::c_void;

use crate::harness::Gl;

#[derive(Default)]
struct Spy {
    real: HashMap<&'static str, *const c_void>,
    calls: Vec<&'static str>,
    limits: HashMap<u32, i32>,
}

thread_local!(static SPY: RefCell<Spy> = RefCell::default());

macro_rules! intercept {
    ($name:expr, $real:expr, $($function:ident($($argument:ident: $ty:ty),*) $(=> $after:expr)?;)+) => {
        match $name {
            $(stringify!($function) => {
                extern "system" fn logged($($argument: $ty),*) {
                    let real = SPY.with_borrow_mut(|spy| {
                        spy.calls.push(stringify!($function));
                        spy.real[stringify!($function)]
                    });
                    // SAFETY: this is the function's signature.
                    unsafe { std::mem::transmute::<*const c_void, extern "system" fn($($ty),*)>(real)($($argument),*) };
                    $($after;)?
                }
                SPY.with_borrow_mut(|spy| spy.real.insert(stringify!($function), $real));
                logged as *const c_void
            })+
            _ => $real,
        }
    };
}

/// `glGetIntegerv` answers with `limits` where they have the name.
pub fn context(gl: &Gl, limits: &[(u32, i32)]) -> glow::Context {
    SPY.with_borrow_mut(|spy| spy.limits = limits.iter().copied().collect());
    let load = |name: &str| {
        intercept!(name, gl.context.function(name),
            glGetIntegerv(name: u32, value: &mut i32) => *value = SPY.with_borrow(|spy| *spy.limits.get(&name).unwrap_or(value));
            glGetBufferParameteriv(target: u32, name: u32, value: *mut i32);
            glGetProgramiv(program: u32, name: u32, value: *mut i32);
            glBufferData(target: u32, size: isize, data: *const c_void, usage: u32);
            glBufferSubData(target: u32, offset: isize, size: isize, data: *const c_void);
        )
    };
    unsafe { glow::Context::from_loader_function(load) }
}

/// The queries and uploads that `action` makes through a context from here.
pub fn calls(action: impl FnOnce()) -> Vec<&'static str> {
    SPY.with_borrow_mut(|spy| spy.calls.clear());
    action();
    SPY.with_borrow_mut(|spy| std::mem::take(&mut spy.calls))
}
