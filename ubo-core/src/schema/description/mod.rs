//! The type [`Schema`], and what can be asked of one. A schema is one `Arc` around a block's head
//! (what is known of it as a whole), its record (the members' names and types), its places (their
//! offsets and strides) and its sizes.
//!
//! A schema can be made of a block whose offsets are impossible, or known only to a driver, so that
//! its names can still be matched. [`Schema::usable`] refuses those before a user gets one.
//!
//! `head.rs` has the head, and `place_tree.rs` checks the places. The methods that match, compare
//! or print a schema are in the files beside this folder.

mod head;
mod place_tree;

use std::format;
use std::ops::Range;
use std::string::String;
use std::sync::{Arc, OnceLock};
use std::vec::Vec;

pub(crate) use head::{BlockHead, OffsetSource, Sizes};
pub(super) use place_tree::impossible;
use place_tree::{PlaceTree, find_tail};

use super::interleaving::Interleaving;
use super::{MemberInfo, Record, listing};
use crate::error::{Error, ErrorKind};
use ubo_layout::{BlockKind, Language, Place, WORD};

/// A block as a shader has it: names, types, offsets and strides. It needs no Rust struct, and is
/// cheap to clone.
///
/// | to get one | call |
/// | --- | --- |
/// | from a program or a shader | [`ShaderBlocks::get`](crate::ShaderBlocks::get) |
/// | from a list of members | [`std140`](Self::std140), [`std430`](Self::std430) |
/// | from a struct | [`Layout::schema`](crate::Layout::schema) |
///
/// A [`DynamicBlock`](crate::DynamicBlock) holds its values. `Display` prints its table. Two
/// schemas are equal if they have the same name, kind and size, and the same members with the same
/// offsets and strides. Their sets, bindings and instance names do not count.
///
/// ```
/// use ubo_core::{BlockKind, Schema};
///
/// let schema = Schema::std140("Fog").typed("density", "float").typed("color", "vec3").finish()?;
/// assert_eq!((schema.name(), schema.kind()), ("Fog", BlockKind::Uniform));
/// assert_eq!((schema.size(), schema.members()[1].offset), (32, 16));
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Schema(Arc<SchemaData>);

struct SchemaData {
    head: BlockHead,
    record: Arc<Record>,
    sizes: Sizes,
    /// The stride of the tail, which is the run-time array that ends a storage block.
    stride: Option<usize>,
    /// For a block of a shader these are worked out on demand, since many blocks may hold one
    /// deeply nested struct, and each would need a tree of its own.
    places: Arc<OnceLock<PlaceTree>>,
    /// What [`Schema::members`] gives. It is listed on demand, since an array of structs has names
    /// for each of its elements.
    members: OnceLock<Vec<MemberInfo>>,
}

impl Schema {
    /// Makes a schema whose places are known. `root` must have the shape of `record`. `flaw` is a
    /// reason, found by the caller, why the places cannot be used. Without one, `sizes.size` must
    /// be at most `MAX_SIZE`.
    pub(crate) fn new(
        head: BlockHead,
        record: Arc<Record>,
        root: Place,
        sizes: Sizes,
        flaw: Option<Error>,
    ) -> Schema {
        let stride = find_tail(&root).map(|(_, stride)| stride);
        let places = Arc::new(PlaceTree::new(&head, root, sizes.size, flaw).into());
        Schema(Arc::new(SchemaData {
            head,
            record,
            sizes,
            stride,
            places,
            members: OnceLock::new(),
        }))
    }

    /// Makes a schema of a `record` from a shader's reader. Such a record has each member's offset
    /// and strides in its `spacing`, from which the places are worked out on demand.
    #[cfg(feature = "__reader")]
    pub(crate) fn of_spaced(head: BlockHead, record: Arc<Record>, sizes: Sizes) -> Schema {
        let tail = record.members.last().filter(|last| last.is_tail());
        let stride = tail.map(|tail| tail.spacing.strides[0]);
        let places = Arc::default();
        Schema(Arc::new(SchemaData {
            head,
            record,
            sizes,
            stride,
            places,
            members: OnceLock::new(),
        }))
    }

    /// A schema that shares this one's members and places, but has another head, as for another
    /// name or binding.
    pub(crate) fn with_head(&self, head: BlockHead) -> Schema {
        let SchemaData { sizes, stride, .. } = *self.0;
        let (record, places) = (self.0.record.clone(), self.0.places.clone());
        Schema(Arc::new(SchemaData {
            head,
            record,
            sizes,
            stride,
            places,
            members: OnceLock::new(),
        }))
    }

    #[inline]
    fn places(&self) -> &PlaceTree {
        let make = || PlaceTree::new(self.head(), self.record().place(), self.size(), None);
        self.0.places.get_or_init(make)
    }

    /// Fails if the offsets are impossible, or known only to a driver. Only a schema that passes is
    /// given to users.
    pub(crate) fn usable(self) -> Result<Schema, Error> {
        if let OffsetSource::LeftToDriver(why) = &self.head().source {
            let message = format!(
                "{} {why}, so only a driver knows its offsets: call `bind_layout` or \
                 `ShaderBlocks::query`, or write `layout(std140)` in the shader. If the shader is \
                 for Vulkan, say so with `layout(set = 0)`, as the macros' option `vulkan` does",
                self.describe()
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        // A reader has checked its blocks, so their places need not be worked out yet.
        if let Some(places) = self.0.places.get() {
            places.flaw.clone().map_or(Ok(()), Err)?;
            self.try_interleaving().transpose().map_err(Error::clone)?;
        }
        Ok(self)
    }

    /// Works out, once, which bytes the members own. Gives `None` if they simply follow one
    /// another, and an error if two overlap.
    fn try_interleaving(&self) -> Option<Result<&Interleaving, &Error>> {
        let make = || {
            Interleaving::new(self.record(), self.root())
                .map_err(|cause| impossible(self.name(), &cause))
        };
        Some(self.places().interleaving.as_ref()?.get_or_init(make).as_ref())
    }

    /// Which bytes the members own, in the rare table where one lies between the scalars of
    /// another.
    pub(crate) fn interleaving(&self) -> Option<&Interleaving> {
        self.try_interleaving()?.ok()
    }

    #[inline]
    pub(crate) fn head(&self) -> &BlockHead {
        &self.0.head
    }

    #[inline]
    pub(crate) fn record(&self) -> &Record {
        &self.0.record
    }

    /// The place of the whole block, which has the shape of [`record`](Self::record).
    #[inline]
    pub(crate) fn root(&self) -> &Place {
        &self.places().root
    }

    /// Whether one is a clone of the other, which is quicker to find out than whether they are
    /// equal.
    #[inline]
    pub(crate) fn is(&self, other: &Schema) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether both schemas share one record from a shader's reader. That settles that their places
    /// are equal, without working them out.
    pub(crate) fn has_places_of(&self, other: &Schema) -> bool {
        let is_read = |schema: &Schema| schema.head().source == OffsetSource::Shader;
        is_read(self) && is_read(other) && Arc::ptr_eq(&self.0.record, &other.0.record)
    }

    /// The fewest bytes that a buffer may have, with no element in a run-time array.
    ///
    /// The padding after the last member counts only where the shader settles it. A SPIR-V module
    /// does not say what padding its block ends in, and a struct has a size of its own only in
    /// WGSL, when it is no array's element.
    pub(crate) fn needed(&self) -> usize {
        let BlockHead { language, is_struct, element_stride, .. } = *self.head();
        let has_size = !is_struct || (language == Language::Wgsl && element_stride.is_none());
        if language == Language::SpirV || !has_size {
            self.root().offset + self.root().len
        } else {
            self.size()
        }
    }

    /// The block's name.
    pub fn name(&self) -> &str {
        &self.0.head.name
    }

    /// The name of the block's instance in GLSL, or of its variable in WGSL or SPIR-V. A schema
    /// from a driver has none, since GL does not report it.
    ///
    /// ```
    /// use ubo_core::ShaderBlocks;
    ///
    /// let source = "@group(1) @binding(2) var<uniform> fog: Fog; struct Fog { density: f32 }";
    /// let schema = ShaderBlocks::from_wgsl(source)?.get("Fog")?;
    /// assert_eq!(schema.instance(), Some("fog"));
    /// assert_eq!((schema.set(), schema.binding()), (Some(1), Some(2)));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn instance(&self) -> Option<&str> {
        self.0.head.instance.as_deref()
    }

    /// Whether it is a uniform, storage or push-constant block.
    pub fn kind(&self) -> BlockKind {
        self.0.head.kind
    }

    /// The block's descriptor set in Vulkan, or its group in WGSL. In OpenGL it is 0. It is `None`
    /// for push constants, for a block that is reached through an address, and for one that comes
    /// from no shader. See [`instance`](Self::instance) for an example.
    pub fn set(&self) -> Option<u32> {
        self.0.head.set
    }

    /// The binding that the driver reported, or that the shader or the struct gives. See
    /// [`instance`](Self::instance) for an example.
    pub fn binding(&self) -> Option<u32> {
        self.0.head.binding
    }

    /// The active members, named as GL names them. They are in the shader's order, or if the schema
    /// came from a driver, in the order of their offsets. As in GL, a storage block lists only the
    /// first element of an array of structs or of arrays.
    pub fn members(&self) -> &[MemberInfo] {
        self.0.members.get_or_init(|| {
            let prefix = if self.head().has_prefix {
                format!("{}.", self.head().stem())
            } else {
                String::new()
            };
            listing::list(self.record(), self.kind(), self.root(), &prefix)
        })
    }

    /// The block's size in bytes, with no element in its run-time array if it has one.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.sizes.size
    }

    /// The block's size in bytes with `len` elements in its run-time array. A size that would
    /// overflow is `usize::MAX`.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let schema = Schema::std430("Trail").typed("count", "uint").typed("points", "vec4[]");
    /// let schema = schema.finish()?;
    /// assert_eq!((schema.size(), schema.stride()), (16, Some(16)));
    /// assert_eq!(schema.size_for(3), 16 + 3 * 16);
    /// assert_eq!(schema.min_size(), schema.size_for(1));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    #[inline]
    pub fn size_for(&self, len: usize) -> usize {
        len.saturating_mul(self.0.stride.unwrap_or(0)).saturating_add(self.size())
    }

    /// The size of a GL buffer with `len` elements in the run-time array. Without such an array,
    /// the driver may ask for more bytes than a write fills.
    pub(crate) fn buffer_size(&self, len: usize) -> usize {
        if self.stride().is_some() { self.size_for(len) } else { self.size().max(self.min_size()) }
    }

    /// The least size of a binding. See [`Layout::min_size`](crate::Layout::min_size).
    pub fn min_size(&self) -> usize {
        self.0.sizes.min_size
    }

    /// The bytes between the elements of the run-time array, if there is one.
    #[inline]
    pub fn stride(&self) -> Option<usize> {
        self.0.stride
    }

    /// The bytes for a `VkPushConstantRange`. See [`Layout::range`](crate::Layout::range).
    ///
    /// ```
    /// use ubo_core::ShaderBlocks;
    ///
    /// let source = "layout(push_constant) uniform Tint { layout(offset = 64) vec4 color; };";
    /// assert_eq!(ShaderBlocks::from_glsl(source)?.push_constants()?.range(), 64..80);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn range(&self) -> Range<usize> {
        // Vulkan takes only a range that starts at a multiple of 4.
        let start = self.root().offset & !(WORD - 1);
        start..self.size()
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        fn summary(schema: &Schema) -> (&str, BlockKind, usize) {
            (schema.name(), schema.kind(), schema.size())
        }
        let same_members = || {
            self.root().offset == other.root().offset
                && self.record().same(self.root(), other.record(), other.root())
        };
        self.is(other)
            || (summary(self) == summary(other) && (self.has_places_of(other) || same_members()))
    }
}

impl Eq for Schema {}
