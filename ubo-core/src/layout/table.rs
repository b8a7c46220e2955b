//! A block's layout in one program: matched by name, checked once, then used for every write.

#![forbid(unsafe_code)]

use std::ops::Range;
use std::string::String;
use std::sync::OnceLock;
use std::{fmt, format};

use crate::error::{Error, ErrorKind};
use crate::pack::{Derived, Destination, Table, type_of};
use crate::schema::{
    self, BlockHead, Host, MemberInfo, OffsetSource, Record, Report, Schema, Sizes,
};
use ubo_layout::{Language, Place, Rules, Standard, Type};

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
/// `Display` prints its table. Two layouts are equal if they have the same name and put every
/// member at the same place; their bindings do not count.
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

/// All of a layout that packing does not need.
#[derive(Clone)]
pub(crate) struct About {
    ty: &'static Type,
    pub head: BlockHead,
    min_size: usize,
    /// The schema that the struct was matched with.
    pub source: Option<Schema>,
    /// The table as a schema, in the order of the fields. It is built on demand.
    own: OnceLock<Schema>,
}

impl<T: Derived> Layout<T> {
    /// The layout that the struct declares, with the size that `to_fixed` has. It needs no GL. It
    /// fails `cargo build` where the methods of [`Block`](crate::Block) do: for a struct with no
    /// constant layout, or one that must state it.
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

    /// `fields` are those of `T`.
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

    /// The struct and its rules, if it has constant offsets.
    fn packing() -> Option<(&'static Type, Rules)> {
        let standard = T::__UBO_OPTIONS.layout.standard()?;
        Some((type_of::<T>(), standard.rules())).filter(|(ty, _)| !ty.has_open_lists())
    }

    pub(crate) fn from_report(report: &Report, fields: &Record) -> Result<Self, Error> {
        let (schema, root) =
            report.matched(Self::host(fields), T::__UBO_OPTIONS.instance.is_some())?;
        Self::matched(schema, root)
    }

    /// `root` has the schema's places in the shape of `T`.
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
            size = ubo_layout::round_up(size, ubo_layout::WORD);
        }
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

    /// The block as a [`Schema`], which needs no struct.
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
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.about.head.name = name.into();
        self.about.own = OnceLock::new();
        self
    }

    /// The block's name in the shader.
    pub fn name(&self) -> &str {
        &self.about.head.name
    }

    /// The active members, in the order of the struct's fields. As in GL, a storage block lists an
    /// array of structs or of arrays by its first element.
    pub fn members(&self) -> &[MemberInfo] {
        self.own_schema().members()
    }

    /// The bytes that a write fills. With a run-time array, it is that array's offset: see
    /// [`size_for`](Self::size_for). A buffer of your own needs [`min_size`](Self::min_size) too,
    /// which under std430 can be more.
    #[inline]
    pub fn size(&self) -> usize {
        self.table.size()
    }

    /// The bytes that a write of `len` elements in the run-time array fills. With no such array it
    /// is [`size`](Self::size). It saturates.
    ///
    /// It is exact, since the shader's `length()` follows from it. Only in WGSL, if the array has a
    /// `len_of` count, is it padded to [`min_size`](Self::min_size) and to a multiple of 4.
    #[inline]
    pub fn size_for(&self, len: usize) -> usize {
        self.table.size_for(len)
    }

    /// The bytes of a GL buffer or range with `len` elements in the run-time array. Without such an
    /// array, the driver may ask for more than a write fills.
    #[inline]
    pub(crate) fn buffer_size(&self, len: usize) -> usize {
        match self.stride() {
            Some(_) => self.size_for(len),
            None => self.size().max(self.min_size()),
        }
    }

    /// The least size that a binding may have. In WGSL that is `SizeOf` the block with one element
    /// in its run-time array. From a driver it is what that reports. Otherwise it is the bytes with
    /// one element, or under std140 and std430 with no such array, a multiple of 16.
    ///
    /// A write pads up to it only where [`size_for`](Self::size_for) says so. Otherwise give a
    /// buffer the larger of the two.
    pub fn min_size(&self) -> usize {
        self.about.min_size
    }

    /// The bytes that hold members: from the lowest offset, rounded down to 4, to
    /// [`size`](Self::size). That is a `VkPushConstantRange`. Bytes always start at offset 0, so
    /// push `&bytes[range]` at `range.start`.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// #[ubo(push_constant)]
    /// struct Tint { #[ubo(offset = 64)] color: [f32; 3] }
    ///
    /// assert_eq!(Layout::<Tint>::fixed().range(), 64..76);
    /// ```
    pub fn range(&self) -> Range<usize> {
        self.table.root().offset & !3..self.size()
    }

    /// The bytes between the elements of the run-time array, if the program's block has one.
    #[inline]
    pub fn stride(&self) -> Option<usize> {
        self.table.stride()
    }

    /// The binding point that the driver reported, or else the one that the shader's text or
    /// `#[ubo(binding = ...)]` gives.
    pub fn binding(&self) -> Option<u32> {
        self.about.head.binding
    }

    /// Writes the block's bytes at the start of `out`, padding as zeros, and nothing past them. The
    /// slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline(always)]
    pub fn write(&self, value: &T, out: &mut [u8]) -> Result<(), Error> {
        self.table.write(&self.table.measure(value)?, out)
    }

    /// [`write`](Self::write) into any [`Destination`], such as mapped memory. It never reads the
    /// memory. After `Ok`, every one of the block's bytes is initialised.
    ///
    /// ```
    /// use std::mem::MaybeUninit;
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let mut mapping = [MaybeUninit::uninit(); 16];
    /// Layout::fixed().write_into(&Fog { density: 0.5 }, &mut mapping)?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `out` is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline(always)]
    pub fn write_into(&self, value: &T, out: impl Destination) -> Result<(), Error> {
        self.table.write(&self.table.measure(value)?, out)
    }

    /// Reads a value back. Inactive parts read as zeros, and skipped fields get their `Default`. A
    /// list is cut to its count, and a run-time array gets as many elements as the slice holds,
    /// less those that are only the padding of a write.
    ///
    /// # Errors
    ///
    /// If the slice is too short, a conversion refuses what it holds, a count does not fit its
    /// list, or a field can only be written.
    #[inline]
    pub fn read(&self, bytes: &[u8]) -> Result<T, Error> {
        self.table.read(bytes)
    }

    /// Checks that bytes which are written with this layout are right for the block `label`, whose
    /// layout is `other`. `fields` are those of `T`.
    pub(crate) fn check_against(
        &self,
        other: &Layout<T>,
        fields: &Record,
        label: &Schema,
    ) -> Result<(), Error> {
        let needed = other.about.source.as_ref().map_or(other.size(), Schema::needed);
        let places = [self.table.root(), other.table.root()];
        let sizes = [self.buffer_size(1), needed];
        schema::check_against(Self::host(fields), places, sizes, label, || Some(self.cure(label)))
    }

    /// What to do if this layout's bytes are wrong for the block `label`.
    pub(crate) fn cure(&self, label: &Schema) -> String {
        let is_followed = |standard: &Standard| {
            *standard != Standard::Wgsl
                && Place::by_rules(type_of::<T>(), standard.rules()) == *self.table.root()
        };
        label.cure_for_places(T::__UBO_OPTIONS.layout.standard().filter(is_followed))
    }
}

impl<T> Layout<T> {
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
        // A driver may round a block's size up to whole `vec4`s.
        self.about.head.name == other.about.head.name
            && self.table.size().div_ceil(16) == other.table.size().div_ceil(16)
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
