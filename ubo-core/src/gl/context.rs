//! The public face of a back end.

use std::boxed::Box;
use std::rc::Rc;
use std::sync::Arc;

use super::driver::{Driver, Handle};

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
pub trait GlContext: Sealed {
    /// glow's `Program`, or a `u32` for `RawGl`.
    type Program: Copy;
    /// glow's `Buffer`, or a `u32` for `RawGl`.
    type Buffer: Copy;

    #[doc(hidden)]
    fn __ubo_driver(&self) -> &dyn Driver;
    /// `None` for the number 0, which is no program.
    #[doc(hidden)]
    fn __ubo_program(program: Self::Program) -> Option<Handle>;
    #[doc(hidden)]
    fn __ubo_buffer(buffer: Handle) -> Self::Buffer;
}

pub trait Sealed {}

macro_rules! behind_pointer {
    ($($pointer:ty),+) => {$(
        impl<G: GlContext> Sealed for $pointer {}

        #[diagnostic::do_not_recommend]
        impl<G: GlContext> GlContext for $pointer {
            type Program = G::Program;
            type Buffer = G::Buffer;

            #[inline]
            fn __ubo_driver(&self) -> &dyn Driver {
                G::__ubo_driver(self)
            }

            fn __ubo_program(program: G::Program) -> Option<Handle> {
                G::__ubo_program(program)
            }

            fn __ubo_buffer(buffer: Handle) -> G::Buffer {
                G::__ubo_buffer(buffer)
            }
        }
    )+};
}
behind_pointer!(&G, Box<G>, Rc<G>, Arc<G>);
