//! [`GlContext`], the trait through which users pass their GL context to ubo.
//!
//! A public function is generic over the context only so that it can take that context's own types
//! of program and buffer. It turns the context into a `&dyn Driver` and the program into a
//! [`GlHandle`] at once, so the code behind it is compiled once for all kinds of context. The impls
//! for contexts are in `glow.rs` and `raw/`. This file adds those for pointers to a context.

use std::boxed::Box;
use std::rc::Rc;
use std::sync::Arc;

use super::driver::{Driver, GlHandle};

/// A GL context: a `glow::Context` of any enabled version, a [`RawGl`](crate::RawGl), or a
/// reference, `Box`, `Rc` or `Arc` to one. No other type can implement it.
///
/// For a wrapper of your own that derefs to a context, pass `&*wrapper`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a GL context that ubo-core knows",
    note = "if it is a wrapper that derefs to a `glow::Context`, pass what it holds: `&*gl`, or \
            `&**gl` if `gl` is a reference",
    note = "if it is a `glow::Context` itself, turn on ubo-core's feature for your version of \
            glow: `glow-016`, `glow-017` or `glow-018`",
    note = "without glow, make a `RawGl`"
)]
///
/// ```
/// use std::rc::Rc;
/// use ubo_core::{Error, GlContext, UniformArena};
///
/// /// Works with any kind of context, which must be current.
/// unsafe fn new_arena<G: GlContext>(gl: &G) -> Result<UniformArena, Error> {
///     unsafe { UniformArena::new(gl) }
/// }
///
/// unsafe fn set_up(gl: Rc<glow::Context>) -> Result<UniformArena, Error> {
///     unsafe { new_arena(&gl) }
/// }
/// ```
pub trait GlContext: SealedContext {
    /// glow's `Program`, or a `u32` for `RawGl`.
    type Program: Copy;
    /// glow's `Buffer`, or a `u32` for `RawGl`.
    type Buffer: Copy;

    /// The GL calls of this context.
    #[doc(hidden)]
    fn __ubo_driver(&self) -> &dyn Driver;
    /// Erases the type of a program. Gives `None` for the number 0, which is no program.
    #[doc(hidden)]
    fn __ubo_program(program: Self::Program) -> Option<GlHandle>;
    /// Gives a buffer's handle the type that this context's users know it by.
    #[doc(hidden)]
    fn __ubo_buffer(buffer: GlHandle) -> Self::Buffer;
}

/// Keeps other crates from implementing [`GlContext`], since they cannot name this trait.
pub trait SealedContext {}

/// Implements [`GlContext`] for pointers to a context `G`, by forwarding to `G`.
macro_rules! behind_pointer {
    ($($pointer:ty),+) => {$(
        impl<G: GlContext> SealedContext for $pointer {}

        #[diagnostic::do_not_recommend]
        impl<G: GlContext> GlContext for $pointer {
            type Program = G::Program;
            type Buffer = G::Buffer;

            #[inline]
            fn __ubo_driver(&self) -> &dyn Driver {
                G::__ubo_driver(self)
            }

            fn __ubo_program(program: G::Program) -> Option<GlHandle> {
                G::__ubo_program(program)
            }

            fn __ubo_buffer(buffer: GlHandle) -> G::Buffer {
                G::__ubo_buffer(buffer)
            }
        }
    )+};
}
behind_pointer!(&G, Box<G>, Rc<G>, Arc<G>);
