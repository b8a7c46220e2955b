//! One shader or program, read once.

use std::sync::Arc;
use std::vec::Vec;
use std::{fmt, format};

use crate::error::Error;
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{self, Catalog, Compared, OffsetSource, Record, Schema, Wanted};
use ubo_layout::BlockKind;

/// The blocks of one program or shader: a [`Schema`] for each, and a [`Layout`] for each that has a struct.
///
/// | from | call | feature |
/// | --- | --- | --- |
/// | a linked GL program, under any layout | [`query`](Self::query) | |
/// | GLSL | `from_glsl` | `glsl` |
/// | WGSL | `from_wgsl` | `wgsl` |
/// | SPIR-V | `from_spirv` | `spirv` |
///
/// A name finds a block by its own name, and failing that by its instance or variable name. `Lights[1]` finds
/// one of an array of blocks. A block that cannot be read is an error for those who ask for it, and harms no other.
///
/// ```
/// # extern crate glow_018 as glow;
/// use ubo_core::{DynamicBlock, Error, Layout, ShaderBlocks, UniformBlock};
///
/// #[derive(UniformBlock)]
/// struct Camera { view: [[f32; 4]; 4] }
///
/// unsafe fn load(gl: &glow::Context, program: glow::Program) -> Result<(Layout<Camera>, DynamicBlock), Error> {
///     let blocks = unsafe { ShaderBlocks::query(gl, program) }?;
///     Ok((blocks.layout()?, DynamicBlock::new(&blocks.get("Material")?)))
/// }
/// ```
#[derive(Clone)]
pub struct ShaderBlocks {
    pub(crate) catalog: Arc<Catalog>,
    /// What to read again when a constant is specialized.
    #[cfg(feature = "__reader")]
    pub(crate) input: super::readers::Input,
}

impl ShaderBlocks {
    pub(crate) fn new(catalog: Catalog) -> ShaderBlocks {
        ShaderBlocks {
            catalog: Arc::new(catalog),
            #[cfg(feature = "__reader")]
            input: Default::default(),
        }
    }

    /// Each block variable, in the order of the source.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Schema, Error>> + '_ {
        (0..self.catalog.len()).map(|index| self.catalog.schema(index)?.usable())
    }

    /// The block of this name.
    ///
    /// # Errors
    ///
    /// [`BlockNotFound`](crate::ErrorKind::BlockNotFound), which lists the blocks;
    /// [`Mismatch`](crate::ErrorKind::Mismatch) if several fit and differ, in their bindings too;
    /// [`InvalidSource`](crate::ErrorKind::InvalidSource) if it cannot be read, or is in doubt; and
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the source does not settle its offsets.
    pub fn get(&self, name: &str) -> Result<Schema, Error> {
        self.catalog.one(Wanted::Named { name, kind: None, binding: None })
    }

    /// The block at this descriptor set or group, and binding. In OpenGL the set is 0.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get).
    pub fn at(&self, set: u32, binding: u32) -> Result<Schema, Error> {
        self.catalog.one(Wanted::At { set, binding })
    }

    /// The push-constant block, which is `var<immediate>` in WGSL.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get).
    pub fn push_constants(&self) -> Result<Schema, Error> {
        self.catalog.one(Wanted::PushConstants)
    }

    /// Matches `T` with the block of its name, or if it is `push_constant`, with the push constants.
    /// The order, offsets and strides are the shader's.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get) and [`Layout::from_schema`], but blocks that differ only in their
    /// bindings are no error.
    pub fn layout<T: Derived>(&self) -> Result<Layout<T>, Error> {
        Self::common_layout(self.catalog.find(Self::wanted::<T>(None))?)
    }

    /// [`layout`](Self::layout) for a block of another name.
    ///
    /// # Errors
    ///
    /// As for `layout`.
    pub fn layout_named<T: Derived>(&self, name: &str) -> Result<Layout<T>, Error> {
        Self::common_layout(self.catalog.find(Self::wanted::<T>(Some(name)))?)
    }

    /// Checks that the struct's constant bytes are right for this shader, whatever layout either one names.
    /// A struct that has none, such as a `shared` one, passes if its fields match. Bindings are not compared.
    ///
    /// # Errors
    ///
    /// As for [`layout`](Self::layout), and a mismatch for each member that is somewhere else.
    pub fn check<T: Derived>(&self) -> Result<(), Error> {
        let fields = &Record::of(type_of::<T>());
        let found = self.catalog.find(Self::wanted::<T>(None))?;
        let standard =
            T::__UBO_OPTIONS.layout.standard().filter(|_| !type_of::<T>().has_open_lists());
        let constant = standard.map(Layout::<T>::by_standard).transpose()?;
        found.iter().try_for_each(|schema| {
            schema::match_block(Layout::<T>::host(fields), schema)?;
            match (&constant, &schema.head().source) {
                (None, _) => Ok(()),
                (Some(_), OffsetSource::LeftToDriver(why)) => {
                    let word = T::__UBO_OPTIONS.layout.word();
                    let difference = format!(
                        "the struct is {word}, but the block {why}, so the driver picks its offsets: write `layout({word})` in the \
                         shader, or add `#[ubo(layout = \"shared\")]` and write through `bind_layout`. If the shader is for \
                         Vulkan, say so with `layout(set = 0)`, as the macros' option `vulkan` does"
                    );
                    schema.mismatch(&fields.name, &[difference])
                }
                (Some(ours), _) => ours.check_against(&Layout::from_schema(schema)?, fields, schema, Compared::Offsets),
            }
        })
    }

    fn wanted<T: Derived>(name: Option<&str>) -> Wanted<'_> {
        let options = T::__UBO_OPTIONS;
        match (name, options.kind) {
            (None, BlockKind::PushConstant) => Wanted::PushConstants,
            _ => Wanted::Named {
                name: name.unwrap_or(type_of::<T>().name()),
                kind: Some(options.kind),
                binding: options.binding,
            },
        }
    }

    /// The layout of the first of `found`, if its bytes are right for the others too.
    fn common_layout<T: Derived>(found: Vec<Schema>) -> Result<Layout<T>, Error> {
        let first = Layout::from_schema(&found[0].clone().usable()?)?;
        for other in &found[1..] {
            first.check_against(
                &Layout::from_schema(other)?,
                &Record::of(type_of::<T>()),
                other,
                Compared::Offsets,
            )?;
        }
        Ok(first)
    }
}

impl fmt::Debug for ShaderBlocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
