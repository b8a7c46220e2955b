//! Macros for the public methods that several buffer types have alike, such as `raw`, `attach` and
//! `set`. Each is called inside a type's `impl`. They are macros and not a trait so that users need
//! no import, and find the methods on each type's own page. The examples that use these methods are
//! on the types.

/// Declares `raw` and `destroy`, which every buffer has. The GL buffer is `self.$inner.buffer`.
macro_rules! handle_methods {
    ($inner:ident) => {
        /// The buffer's handle, for GL calls of your own. You may delete the buffer through it, as
        /// in a `Drop` of yours, instead of calling [`destroy`](Self::destroy).
        ///
        /// No other method may be called while you have the buffer mapped, or once you have deleted
        /// it or given it new storage. From this call on, a debug build asks GL about that each
        /// time, and gives a [`Driver`](crate::ErrorKind::Driver) error.
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, neither deleted nor mapped.
        pub unsafe fn raw<G: GlContext>(&self, _gl: &G) -> G::Buffer {
            G::__ubo_buffer(self.$inner.buffer.expose())
        }

        /// Deletes the GL buffer. Dropping does not, since it makes no GL call.
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, neither deleted nor mapped.
        pub unsafe fn destroy<G: GlContext>(self, gl: &G) {
            // SAFETY: the caller promises that the context is current and owns the buffer.
            unsafe { self.$inner.buffer.delete(gl.__ubo_driver()) }
        }
    };
}

/// Declares `attach`, for a type that has a method `layout`. The GL buffer is `self.$inner.buffer`.
macro_rules! attach_method {
    ($inner:ident) => {
        /// [`Layout::attach`]: checks the block in `program`, and has it read from the binding
        /// point `binding`. If the shader says `layout(binding = ...)`, `layout().check(...)` is
        /// enough.
        ///
        /// # Errors
        ///
        /// Those of `Layout::attach`.
        ///
        /// # Safety
        ///
        /// The context is current, and `program` is its own.
        pub unsafe fn attach<G: GlContext>(
            &self,
            gl: &G,
            program: G::Program,
            binding: u32,
        ) -> Result<(), Error> {
            // SAFETY: the caller promises that the context is current and owns the program. The
            // buffer is only checked for a loss, which works for any handle.
            unsafe {
                self.$inner.buffer.check_not_lost(gl.__ubo_driver())?;
                self.layout().attach(gl, program, binding)
            }
        }
    };
}

/// Declares the methods of a buffer that holds one value, in its field `single`.
macro_rules! single_methods {
    () => {
        /// The layout that the buffer's bytes have.
        pub fn layout(&self) -> &Layout<T> {
            &self.single.layout
        }

        /// Takes the layout of a reloaded shader, and uploads `value` under it. The handle and its
        /// bindings stay.
        ///
        /// # Errors
        ///
        /// Those of [`write`](Self::write), and if the block is past the driver's size limit. The
        /// old layout stays then.
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, neither deleted nor mapped.
        pub unsafe fn set_layout<G: GlContext>(
            &mut self,
            gl: &G,
            layout: Layout<T>,
            value: &T,
        ) -> Result<(), Error> {
            // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
            unsafe { self.single.write(gl.__ubo_driver(), Some(layout), value) }
        }

        /// Uploads the part of the block that a [`field!`](crate::field) path names, and no other
        /// byte. If the program's block lacks that part, nothing is written.
        ///
        /// The part takes one GL call, unless another member's bytes lie between its own.
        ///
        /// Setting a whole list also writes its count, and zeros after its last element. Setting an
        /// element or a range leaves the count alone. The count can be set by itself, to any length
        /// that the list could have.
        ///
        /// # Errors
        ///
        /// If an index, a length or a count is out of range. Nothing is written then.
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, neither deleted nor mapped.
        #[inline]
        pub unsafe fn set<G: GlContext, V: ?Sized>(
            &mut self,
            gl: &G,
            field: Field<T, V>,
            part: &V,
        ) -> Result<(), Error> {
            // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
            unsafe { self.single.set(gl.__ubo_driver(), &field, part) }
        }

        /// Reads back from GL only the part that a [`field!`](crate::field) path names. A range
        /// gives a `Vec`, and a whole list is cut to its count.
        ///
        /// # Errors
        ///
        /// If an index is out of range, and for this part, those of [`read`](Self::read).
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, neither deleted nor mapped.
        pub unsafe fn get<G: GlContext, V: Fetch + ?Sized>(
            &self,
            gl: &G,
            field: Field<T, V>,
        ) -> Result<V::Owned, Error> {
            // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
            unsafe { self.single.get(gl.__ubo_driver(), &field) }
        }

        /// Reads the whole value back from GL.
        ///
        /// # Errors
        ///
        /// If the driver cannot read the buffer, and those of [`Layout::read`].
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, neither deleted nor mapped.
        pub unsafe fn read<G: GlContext>(&self, gl: &G) -> Result<T, Error> {
            // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
            unsafe { self.single.read(gl.__ubo_driver()) }
        }

        /// Puts this buffer at the binding point `binding` (`glBindBufferBase`).
        ///
        /// # Errors
        ///
        /// If the driver has no such binding point.
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own, and not deleted.
        pub unsafe fn bind<G: GlContext>(&self, gl: &G, binding: u32) -> Result<(), Error> {
            // SAFETY: the caller promises a current context, which owns this live buffer.
            unsafe { self.single.buffer.bind(gl.__ubo_driver(), binding) }
        }

        attach_method!(single);
        handle_methods!(single);
    };
}
