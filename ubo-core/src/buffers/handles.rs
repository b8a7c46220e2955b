//! The methods that every kind of buffer has.

/// `$inner` is the field of `Self` that has a field `buffer`.
macro_rules! handle_methods {
    ($inner:ident) => {
        /// The context's own handle of the buffer. A host's `Drop` may delete it instead of calling
        /// [`destroy`](Self::destroy).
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
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { self.$inner.buffer.delete(gl.__ubo_driver()) }
        }
    };
}

/// For a buffer that has a method `layout`. `$inner` is as above.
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
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe {
                self.$inner.buffer.check_not_lost(gl.__ubo_driver())?;
                self.layout().attach(gl, program, binding)
            }
        }
    };
}

/// For a buffer of one value, in its field `single`.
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
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { self.single.write(gl.__ubo_driver(), Some(layout), value) }
        }

        /// Uploads one part, and no byte of any other. An inactive part is not written.
        ///
        /// A part or a range is one GL call, unless another member lies inside it. A whole list
        /// also gets its count, and zeros after its last element. An element or a range leaves the
        /// count alone; it can be set too, to any length that the list could have.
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
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { self.single.set(gl.__ubo_driver(), &field, part) }
        }

        /// Reads one part back from GL, and no more. A range gives a `Vec`, and a whole list is cut
        /// to its count.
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
            // SAFETY: the context is current and owns the handles, as this function requires.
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
            // SAFETY: the context is current and owns the handles, as this function requires.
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
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { self.single.buffer.bind(gl.__ubo_driver(), binding) }
        }

        attach_method!(single);
        handle_methods!(single);
    };
}
