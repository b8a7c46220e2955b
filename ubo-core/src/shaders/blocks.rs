//! [`ShaderBlocks`] finds a block by its name, by its binding, or for a struct, and gives its
//! [`Schema`] or the struct's [`Layout`].
//!
//! The catalog inside does the search, and may find several blocks: stages can repeat one, a struct
//! can be used in many, and a module can have push constants for each entry point. This file
//! decides whether those amount to one answer, or are an error.

#[cfg(feature = "__reader")]
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::vec::Vec;
use std::{fmt, format};

use crate::error::{Error, ErrorKind};
use crate::layout::Layout;
use crate::pack::{Derived, type_of};
use crate::schema::{Catalog, CheckedType, Record, Schema};
use ubo_layout::{Type, quoted_list};
use ubo_reflect::{Hit, Selection, Wanted};

/// The blocks of one program or shader: a [`Schema`] for each, and a [`Layout`] for each that has a
/// struct.
///
/// | from | call | feature |
/// | --- | --- | --- |
/// | a linked GL program, under any layout | [`query`](Self::query) | |
/// | GLSL | `from_glsl` | `glsl` |
/// | WGSL | `from_wgsl` | `wgsl` |
/// | SPIR-V | `from_spirv` | `spirv` |
///
/// `ShaderReader` reads files, and takes the host's macros, folders and preludes.
///
/// A name finds a block by its own name, and failing that by its instance or variable name.
/// `Lights[1]` finds one of an array of blocks. If no block has the name, it finds a struct that a
/// block holds or that WGSL declares, as a storage block whose size is its stride. A block that
/// cannot be read is an error for those who ask for it, and harms no other.
///
/// ```
/// use ubo_core::{DynamicBlock, Error, Layout, ShaderBlocks, UniformBlock};
///
/// #[derive(UniformBlock)]
/// struct Camera { view: [[f32; 4]; 4] }
///
/// unsafe fn load(
///     gl: &glow::Context,
///     program: glow::Program,
/// ) -> Result<(Layout<Camera>, DynamicBlock), Error> {
///     let blocks = unsafe { ShaderBlocks::query(gl, program) }?;
///     Ok((blocks.layout()?, DynamicBlock::new(&blocks.get("Material")?)?))
/// }
/// ```
///
/// With no GL, from a shader's text:
///
/// ```
/// use ubo_core::ShaderBlocks;
///
/// let blocks = ShaderBlocks::from_glsl(
///     "layout(set = 1, binding = 2) uniform Fog { vec4 color; } fog;
///      layout(push_constant) uniform Draw { uint index; };",
/// )?;
/// assert_eq!(blocks.get("Fog")?, blocks.at(1, 2)?);
/// assert_eq!(blocks.push_constants()?.name(), "Draw");
///
/// let schemas = blocks.iter().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(schemas.len(), 2);
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone)]
pub struct ShaderBlocks {
    pub(crate) catalog: Arc<Catalog>,
    /// How to read the shader again for `specialize`. Only a shader that has specialization
    /// constants keeps it.
    #[cfg(feature = "__reader")]
    pub(super) source: Option<Source>,
}

/// How to read a shader again, and with which options.
#[cfg(feature = "__reader")]
#[derive(Clone)]
pub(super) struct Source {
    pub reading: Arc<Reading>,
    pub options: ubo_reflect::ReadOptions,
}

/// Reads one shader with the options that it is given. It holds the shader's path or its bytes.
#[cfg(feature = "__reader")]
type Reading = dyn Fn(&ubo_reflect::ReadOptions) -> ubo_reflect::Result<ubo_reflect::Shader>
    + Send
    + Sync
    + RefUnwindSafe;

impl ShaderBlocks {
    pub(crate) fn new(catalog: Catalog) -> ShaderBlocks {
        ShaderBlocks {
            catalog: Arc::new(catalog),
            #[cfg(feature = "__reader")]
            source: None,
        }
    }

    /// The schema of each block, in the order of the source. A block that cannot be read, or whose
    /// offsets only a driver knows, gives an error.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Schema, Error>> + '_ {
        (0..self.catalog.len())
            .map(|index| self.catalog.schema(Hit { index, element: None })?.usable())
    }

    /// The block of this name.
    ///
    /// # Errors
    ///
    /// - [`BlockNotFound`](crate::ErrorKind::BlockNotFound), which lists the blocks that there are.
    /// - [`Mismatch`](crate::ErrorKind::Mismatch) if the name finds several that differ, even if
    ///   only in their bindings.
    /// - [`InvalidSource`](crate::ErrorKind::InvalidSource) if the block cannot be read, or depends
    ///   on a macro that is neither defined nor undefined.
    /// - [`Unsupported`](crate::ErrorKind::Unsupported) if the source does not settle its offsets.
    pub fn get(&self, name: &str) -> Result<Schema, Error> {
        the_one(self.catalog.find(Wanted::named(name))?.hits)
    }

    /// The block at this descriptor set or group, and binding. In OpenGL the set is 0.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get).
    pub fn at(&self, set: u32, binding: u32) -> Result<Schema, Error> {
        the_one(self.catalog.at(set, binding)?)
    }

    /// The push-constant block, which is `var<immediate>` in WGSL.
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get).
    pub fn push_constants(&self) -> Result<Schema, Error> {
        the_one(self.catalog.push_constants()?)
    }

    /// Finds the block for the struct `T`, and gives a layout with the shader's order, offsets and
    /// strides.
    ///
    /// It looks for a block or a struct with `T`'s name or `alias`, and then for a nameless block
    /// at `T`'s `set` and `binding`. A `push_constant` struct takes the push constants that fit it.
    ///
    /// ```
    /// use ubo_core::{ShaderBlocks, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Light { color: [f32; 3], power: f32 }
    ///
    /// let blocks = ShaderBlocks::from_glsl(
    ///     "layout(std140) uniform Light { vec3 color; float power; } light;
    ///      layout(std140) uniform Sun { float power; vec3 color; } sun;",
    /// )?;
    /// assert_eq!(blocks.layout::<Light>()?.offset_of(field!(Light, color))?, 0);
    /// assert_eq!(blocks.layout_named::<Light>("Sun")?.offset_of(field!(Light, color))?, 16);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`get`](Self::get) and [`Layout::from_schema`], but blocks that differ only in their
    /// bindings are no error. For a program's blocks, it is a mismatch if the struct says
    /// `binding = 2` and the block reads another point than 2 or 0.
    pub fn layout<T: Derived>(&self) -> Result<Layout<T>, Error> {
        let found = self.catalog.find(CheckedType::of::<T>().wanted(None))?;
        for schema in &found.hits {
            schema.check_own_binding(type_of::<T>().name(), &T::__UBO_OPTIONS)?;
        }
        common_layout(found)
    }

    /// Like [`layout`](Self::layout), which has an example, but for the block called `name`.
    ///
    /// # Errors
    ///
    /// As for `layout`, but the struct's `binding` does not count.
    pub fn layout_named<T: Derived>(&self, name: &str) -> Result<Layout<T>, Error> {
        common_layout(self.catalog.find(CheckedType::of::<T>().wanted(Some(name)))?)
    }
}

/// The first of `found`, and those others that do not share its members and offsets. Many variables
/// may have one type, which need be compared only once.
pub(super) fn distinct(found: &[Schema]) -> impl Iterator<Item = &Schema> {
    found[..1].iter().chain(found[1..].iter().filter(|other| !other.has_places_of(&found[0])))
}

/// The block that all of `found` describe. Stages may repeat a block, but the copies must be equal
/// and have the same binding.
fn the_one(mut found: Vec<Schema>) -> Result<Schema, Error> {
    let bound = |schema: &Schema| (schema.set(), schema.binding());
    if found.iter().all(|other| bound(other) == bound(&found[0]) && *other == found[0]) {
        return found.swap_remove(0).usable();
    }

    let variables = quoted_list(found.iter().map(|it| it.instance().unwrap_or(it.name())));
    let message = match found[0].head().is_struct {
        true => format!(
            "the shader lays out {} in several ways: ask for a block that holds it",
            found[0].describe()
        ),
        false => format!(
            "several blocks fit, and they differ in their members or bindings: {variables}. Ask \
             for one by its variable's name or its binding, or pick it from `iter`"
        ),
    };
    Err(Error::new(ErrorKind::Mismatch, message))
}

/// Of blocks that the struct `ty` does not fit, the one that it was most likely meant for, and
/// whose error will help: the first of those that have the most of its fields' names.
pub(super) fn closest<'a>(blocks: &'a [Schema], ty: &Type) -> &'a Schema {
    let missing_names = |block: &&Schema| {
        ty.members().iter().filter(|field| block.record().index_of(field.name).is_none()).count()
    };
    blocks.iter().min_by_key(missing_names).expect("at least one block is found")
}

/// The layout of the first block that was found, if its bytes are right for the others too.
fn common_layout<T: Derived>(
    Selection { mut hits, is_choice }: Selection<Schema>,
) -> Result<Layout<T>, Error> {
    let fits = |schema: &Schema| Layout::<T>::from_schema(schema).is_ok();
    if is_choice && !hits.iter().any(fits) {
        return Layout::from_schema(&closest(&hits, type_of::<T>()).clone().usable()?);
    }
    if is_choice {
        // The struct need fit only one of these blocks of push constants. Keep those whose names it
        // matches, or better, those that its constant offsets are right for too.
        let is_exact = |schema: &Schema| schema.check::<T>().is_ok();
        if hits.iter().any(is_exact) { hits.retain(is_exact) } else { hits.retain(fits) }
    }

    let first = Layout::from_schema(&hits[0].clone().usable()?)?;
    let fields = Record::of(type_of::<T>());
    for other in distinct(&hits).skip(1) {
        first.check_against(&Layout::from_schema(other)?, &fields, other)?;
        // One struct with two sizes has no one layout. `the_one` gives the error for that.
        if other.head().is_struct && other.size() != first.size() {
            the_one(hits.clone())?;
        }
    }
    Ok(first)
}

impl fmt::Debug for ShaderBlocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
