//! One shader or program, read once.

#[cfg(feature = "__reader")]
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::vec::Vec;
use std::{fmt, format};

use crate::error::{Error, ErrorKind};
use crate::layout::{Checked, Layout};
use crate::pack::{Derived, type_of};
use crate::schema::{Catalog, CheckedType, Record, Schema};
use ubo_layout::quoted_list;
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
#[derive(Clone)]
pub struct ShaderBlocks {
    pub(crate) catalog: Arc<Catalog>,
    /// What to read again when a constant is specialized. Only a shader with constants has it.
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

    /// Each block variable, in the order of the source.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<Schema, Error>> + '_ {
        (0..self.catalog.len())
            .map(|index| self.catalog.schema(Hit { index, element: None })?.usable())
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

    /// Matches `T` with the block or struct of its name or `alias`, or else with the nameless block
    /// at its `set` and `binding`. A `push_constant` struct takes the push constants that fit it.
    /// The order, offsets and strides are the shader's.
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

    /// [`layout`](Self::layout) for a block of another name.
    ///
    /// # Errors
    ///
    /// As for `layout`, but the struct's `binding` does not count.
    pub fn layout_named<T: Derived>(&self, name: &str) -> Result<Layout<T>, Error> {
        common_layout(self.catalog.find(CheckedType::of::<T>().wanted(Some(name)))?)
    }

    /// Checks that the struct's constant bytes are right for this shader, whatever layout either
    /// one names. A struct that has none, such as a `shared` one, passes if its fields match.
    /// Bindings are compared only with a linked program. For a struct that derives
    /// [`MatchesShader`](crate::MatchesShader), it checks its own memory.
    ///
    /// # Errors
    ///
    /// As for [`layout`](Self::layout), and a mismatch for each member that is somewhere else.
    pub fn check<T: Checked>(&self) -> Result<(), Error> {
        const {
            assert!(
                !T::__UBO_NAME.is_empty(),
                "only a struct has a name to find its block by: call `get(\"...\")?.check::<T>()`"
            );
        }
        self.check_type(&CheckedType::of::<T>())
    }

    fn check_type(&self, checked: &CheckedType) -> Result<(), Error> {
        let wanted = checked.wanted(None);
        let Selection { hits, is_choice } = self.catalog.find(wanted)?;
        if !is_choice {
            distinct(&hits).try_for_each(|block| block.check_type(checked))?;
            let elements = self.catalog.elements_beside(wanted)?;
            return elements.iter().try_for_each(|element| check_element(element, checked));
        }
        // A struct that fits one block of push constants may well be meant for another. Only one
        // that is packed has to have its members' names.
        let is_same =
            |other: &Schema| other.record().same(other.root(), hits[0].record(), hits[0].root());
        if !checked.is_packed && !hits.iter().all(is_same) {
            let labels = hits.iter().map(Schema::name);
            return Err(Error::of_fault(ubo_reflect::several_push_constants(wanted.name, labels)));
        }
        let mut outcomes = distinct(&hits).map(|block| block.check_type(checked));
        let first = outcomes.next().expect("at least one block is found");
        first.or_else(|error| outcomes.find(Result::is_ok).unwrap_or(Err(error)))
    }
}

/// Checks a struct that has a block of its own as the `element` of an array too.
fn check_element(element: &Schema, checked: &CheckedType) -> Result<(), Error> {
    match checked.constant_rules() {
        Some(rules) => element.check_packed_element(checked.ty, rules, &checked.options),
        None if checked.is_packed => Ok(()),
        None => element.check_type(checked),
    }
}

impl Schema {
    /// [`ShaderBlocks::check`] for a block that you found yourself, whatever it is called. `T` may
    /// also be a scalar, a type of an enabled math crate or an array, such as `[Mat4; 512]`, whose
    /// own memory is then compared.
    ///
    /// ```
    /// use ubo_core::{Schema, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let haze = Schema::std140("Haze").member::<f32>("density").member::<[f32; 3]>("color");
    /// haze.finish()?.check::<Fog>()?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](ErrorKind::Mismatch) that lists the differences.
    pub fn check<T: Checked>(&self) -> Result<(), Error> {
        self.check_type(&CheckedType::of::<T>())
    }
}

/// Leaves out the variables that repeat the first one's type.
fn distinct(found: &[Schema]) -> impl Iterator<Item = &Schema> {
    found[..1].iter().chain(found[1..].iter().filter(|other| !other.has_places_of(&found[0])))
}

/// Stages may repeat a block, but must not differ.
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

/// The layout of the first block that was found, if its bytes are right for the others too.
fn common_layout<T: Derived>(
    Selection { mut hits, is_choice }: Selection<Schema>,
) -> Result<Layout<T>, Error> {
    let fits = |schema: &Schema| Layout::<T>::from_schema(schema).is_ok();
    if is_choice && hits.iter().any(fits) {
        // A block that the constant bytes fit is the likelier one.
        let is_exact = |schema: &Schema| schema.check::<T>().is_ok();
        if hits.iter().any(is_exact) { hits.retain(is_exact) } else { hits.retain(fits) }
    }
    let first = Layout::from_schema(&hits[0].clone().usable()?)?;
    let fields = Record::of(type_of::<T>());
    for other in distinct(&hits).skip(1) {
        first.check_against(&Layout::from_schema(other)?, &fields, other)?;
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
