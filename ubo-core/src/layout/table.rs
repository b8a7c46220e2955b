//! The type [`Layout`], and the ways to make one. A layout is a table with the place (the offset
//! and strides) of each of a struct's fields. It is checked once, when it is made, and then serves
//! every write.
//!
//! The places come from the struct's own constant rules, or from matching its fields by name with a
//! schema (the description of a block in a shader or a program). Either way, the arrays that turn
//! out to obey a constant layout are marked, so that the quicker code for those can write them.

#![forbid(unsafe_code)]

use std::string::String;
use std::sync::OnceLock;
use std::{fmt, format};

use crate::error::{Error, ErrorKind};
use crate::pack::{Derived, Table, type_of};
use crate::schema::{self, BlockHead, Host, OffsetSource, Record, Report, Schema, Sizes};
use ubo_layout::{Language, Place, Rules, Standard, Type};

/// A driver may round a block's size up to whole `vec4`s.
const VEC4_SIZE: usize = 16;

/// Where one program keeps the members of the block `T`.
///
/// It is all that a renderer with its own buffers needs: allocate [`size`](Self::size) bytes,
/// [`write`](Self::write) into them, and upload.
///
/// | to get one | call |
/// | --- | --- |
/// | from the driver, under any layout | `T::bind_layout(&gl, program)` |
/// | for a shader that has the struct's constant `layout` and its order | [`fixed`](Self::fixed) |
/// | from a shader's GLSL, WGSL or SPIR-V, in any order | [`ShaderBlocks::layout`](crate::ShaderBlocks::layout), `Layout::from_source(glsl)` |
///
/// `Display` prints its table. Two layouts are equal if they have the same name and give every
/// member the same offset and strides. Their bindings do not count.
///
/// ```
/// use ubo_core::{Layout, UniformBlock, field};
///
/// #[derive(Debug, PartialEq, UniformBlock)]
/// struct Fog { density: f32, color: [f32; 3] }
///
/// let layout = Layout::<Fog>::fixed();
/// let mut bytes = vec![0; layout.size()];
/// layout.write(&Fog { density: 0.5, color: [1.0; 3] }, &mut bytes)?;
/// layout.write_field(field!(Fog, color[2]), &0.0, &mut bytes)?;
/// assert_eq!(layout.read(&bytes)?, Fog { density: 0.5, color: [1.0, 1.0, 0.0] });
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[repr(C)]
pub struct Layout<T> {
    pub(crate) table: Table<T>,
    pub(crate) about: About,
}

/// All that a layout knows and packing does not need: what names, checks and prints it.
#[derive(Clone)]
pub(crate) struct About {
    /// The description of the struct.
    ty: &'static Type,
    pub head: BlockHead,
    pub min_size: usize,
    /// The schema that the struct was matched with. A layout by constant rules has none.
    pub source: Option<Schema>,
    /// The table as a schema, in the order of the fields. It is built on demand.
    own: OnceLock<Schema>,
}

impl<T: Derived> Layout<T> {
    /// The constant layout that the struct declares, with the size that `to_fixed` has. It needs no
    /// GL. A call fails `cargo build` where the methods of [`Block`](crate::Block) do: if the
    /// struct has no constant layout, or if it states none and std140 and std430 disagree on it.
    ///
    /// ```
    /// use ubo_core::{Layout, StorageBlock};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "std140")]
    /// struct Weights { count: u32, values: Vec<f32> }
    ///
    /// let layout = Layout::<Weights>::fixed();
    /// assert_eq!((layout.size(), layout.stride(), layout.size_for(3)), (16, Some(16), 64));
    /// ```
    pub fn fixed() -> Self {
        Self::by_standard(const { super::fixed::declared_standard::<T>() })
            .expect("the size was checked while compiling")
    }

    /// The layout that `standard` gives `T`, whichever one `T` declares. Fails if it is too large.
    pub(crate) fn by_standard(standard: Standard) -> Result<Self, Error> {
        let ty = type_of::<T>();
        let options = T::__UBO_OPTIONS;
        let rules = standard.rules();
        let mut root = Place::by_rules(ty, rules);
        let size = rules.unchecked_block_size(ty);
        if size <= ubo_layout::MAX_SIZE {
            root.mark_constant_arrays(ty, size - root.offset);
        }
        let table = Table::new(root, size).ok_or_else(|| {
            let message = format!(
                "`{}` is larger than the 2 GiB that GL can address: shorten its arrays",
                ty.name()
            );
            Error::new(ErrorKind::LimitExceeded, message)
        })?;

        let head = BlockHead {
            language: if standard == Standard::Wgsl { Language::Wgsl } else { Language::Glsl },
            standard: Some(standard),
            instance: options.instance.map(Into::into),
            has_prefix: options.instance.is_some() && standard != Standard::Wgsl,
            set: options.set,
            binding: options.binding,
            ..BlockHead::new(ty.name(), options.kind, OffsetSource::Rust)
        };
        Ok(Self::new(table, head, rules.min_size(ty), None))
    }

    fn new(
        mut table: Table<T>,
        mut head: BlockHead,
        min_size: usize,
        source: Option<Schema>,
    ) -> Self {
        if head.language == Language::Wgsl {
            table.pad_for_wgpu(min_size);
        }
        head.allow_inactive = T::__UBO_OPTIONS.allow_inactive;
        Layout {
            table,
            about: About { ty: type_of::<T>(), head, min_size, source, own: OnceLock::new() },
        }
    }

    /// `T` as the Rust side of a match. `fields` must be `Record::of` it.
    fn host(fields: &Record) -> Host<'_> {
        Host::new(type_of::<T>().name(), fields, T::__UBO_OPTIONS.allow_inactive)
    }

    /// Matches `T` with a schema by its members' names, whatever the block is called.
    ///
    /// ```
    /// use ubo_core::{Layout, Schema, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let builder = Schema::std140("Haze").member::<[f32; 3]>("color");
    /// let schema = builder.member::<f32>("density").finish()?;
    /// assert_eq!(Layout::from_schema(&schema)?.offset_of(field!(Fog, density))?, 12);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](ErrorKind::Mismatch) that lists the differences, or that the block is of
    /// another kind.
    pub fn from_schema(schema: &Schema) -> Result<Self, Error> {
        schema.check_kind(type_of::<T>().name(), T::__UBO_OPTIONS.kind)?;
        let fields = Record::of(type_of::<T>());
        let root = schema::match_struct(Self::host(&fields), Self::packing(), schema)?;
        Self::matched(schema.clone(), root)
    }

    /// The struct's description and its rules, if it has constant offsets. Those let it be matched
    /// with a module whose members have no names.
    fn packing() -> Option<(&'static Type, Rules)> {
        let standard = T::__UBO_OPTIONS.layout.standard()?;
        Some((type_of::<T>(), standard.rules())).filter(|(ty, _)| !ty.has_open_lists())
    }

    /// Matches `T` with what a driver reports of a block. `fields` must be `Record::of` it.
    pub(crate) fn from_report(report: &Report, fields: &Record) -> Result<Self, Error> {
        let (schema, root) =
            report.matched(Self::host(fields), T::__UBO_OPTIONS.instance.is_some())?;
        Self::matched(schema, root)
    }

    /// Makes the layout once `T` has been matched with `schema`. `root` has the schema's places in
    /// the shape of `T`.
    fn matched(schema: Schema, mut root: Place) -> Result<Self, Error> {
        let ty = type_of::<T>();
        let schema = schema.usable()?;

        let mut size = schema.size();
        if schema.head().language == Language::SpirV {
            // A field that is matched by its bytes may reach past the member that it serves.
            let tail = root.inner.last().filter(|last| last.is_tail());
            size = tail.map_or(size.max(root.offset + root.len), |tail| root.offset + tail.offset);
        }
        if schema.head().language == Language::Wgsl && schema.stride().is_none() {
            // wgpu writes only whole words.
            size = ubo_layout::round_up(size, ubo_layout::WORD);
        }

        // The quicker code for arrays fills their padding, so no other member may lie there.
        if schema.interleaving().is_none() && !root.is_absent() {
            root.mark_constant_arrays(ty, size - root.offset);
        }
        let table = Table::new(root, size).ok_or_else(|| {
            let message = format!(
                "the members of {} do not lie within its size: declare it as std140, and use \
                 `Layout::fixed()`",
                schema.describe()
            );
            Error::new(ErrorKind::InvalidTable, message)
        })?;
        Ok(Self::new(table, schema.head().clone(), schema.min_size(), Some(schema)))
    }

    /// The block as a [`Schema`], for code that does not know the struct.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let layout = Layout::<Fog>::fixed();
    /// let mut edited = DynamicBlock::new(&layout.schema())?;
    /// edited.set_numbers("density", &[0.5])?;
    /// assert_eq!(layout.read(edited.bytes())?.density, 0.5);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn schema(&self) -> Schema {
        match &self.about.source {
            Some(source) => source.with_head(self.about.head.clone()),
            None => {
                let own = self.own_schema();
                own.with_head(BlockHead { source: OffsetSource::Rust, ..own.head().clone() })
            }
        }
    }

    /// This layout for a block of another name, which [`attach`](Self::attach) then looks for.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Light { color: [f32; 4] }
    ///
    /// assert_eq!(Layout::<Light>::fixed().name(), "Light");
    /// assert_eq!(Layout::<Light>::fixed().named("Sun").name(), "Sun");
    /// ```
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.about.head.name = name.into();
        self.about.own = OnceLock::new();
        self
    }

    /// Checks that bytes which are written with this layout are right for `block`, whose own layout
    /// is `other`. `fields` must be `Record::of` the struct.
    pub(crate) fn check_against(
        &self,
        other: &Layout<T>,
        fields: &Record,
        block: &Schema,
    ) -> Result<(), Error> {
        let needed = other.about.source.as_ref().map_or(other.size(), Schema::needed);
        let places = [self.table.root(), other.table.root()];
        let sizes = [self.buffer_size(1), needed];
        schema::check_against(Self::host(fields), places, sizes, block, || Some(self.cure(block)))
    }

    /// The cure that an error offers if this layout's bytes are wrong for `block`. It names the
    /// struct's GLSL layout only if this table follows that.
    pub(crate) fn cure(&self, block: &Schema) -> String {
        let is_followed = |standard: &Standard| {
            *standard != Standard::Wgsl
                && Place::by_rules(type_of::<T>(), standard.rules()) == *self.table.root()
        };
        block.cure_for_places(T::__UBO_OPTIONS.layout.standard().filter(is_followed))
    }
}

impl<T> Layout<T> {
    /// This table as a schema, whose members are in the order of the struct's fields.
    pub(crate) fn own_schema(&self) -> &Schema {
        let About { ty, head, min_size, source, own } = &self.about;
        own.get_or_init(|| {
            let sizes = Sizes { size: self.table.size(), min_size: *min_size };
            Schema::of_struct(head.clone(), ty, self.table.root(), sizes, source.as_ref())
        })
    }
}

impl<T> Clone for Layout<T> {
    fn clone(&self) -> Self {
        Layout { table: self.table.clone(), about: self.about.clone() }
    }
}

impl<T> PartialEq for Layout<T> {
    fn eq(&self, other: &Self) -> bool {
        self.about.head.name == other.about.head.name
            && self.table.size().div_ceil(VEC4_SIZE) == other.table.size().div_ceil(VEC4_SIZE)
            && self.table.root() == other.table.root()
    }
}

impl<T> Eq for Layout<T> {}

impl<T> fmt::Display for Layout<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.own_schema().fmt(f)
    }
}

impl<T> fmt::Debug for Layout<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layout")
            .field("name", &self.about.head.name)
            .field("size", &self.table.size())
            .field("stride", &self.table.stride())
            .field("binding", &self.about.head.binding)
            .field("members", &self.own_schema().members())
            .finish()
    }
}
