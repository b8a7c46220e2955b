//! The one description of a block.

use std::ops::Range;
use std::string::String;
use std::sync::{Arc, OnceLock};
use std::vec::Vec;
use std::{fmt, format};

use super::interleaving::Interleaving;
use super::printing::{print_table, unlisted};
use super::{MemberInfo, Record, listing};
use crate::error::{Error, ErrorKind};
use ubo_layout::{BlockKind, Language, Place, Shape, Standard, shown};
use ubo_reflect::{Holder, Location, Usage};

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
/// schemas are equal if they have the same name, kind and size, and the same members at the same
/// places. Their sets, bindings and instance names do not count.
///
/// ```
/// use ubo_core::Schema;
///
/// let schema = Schema::std140("Fog").typed("density", "float").typed("color", "vec3").finish()?;
/// assert_eq!((schema.size(), schema.members()[1].offset), (32, 16));
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Schema(Arc<Inner>);

struct Inner {
    head: Head,
    record: Arc<Record>,
    sizes: Sizes,
    stride: Option<usize>,
    /// A shader's places are worked out on demand, since many blocks may hold one deeply nested
    /// struct.
    places: Arc<OnceLock<Places>>,
    /// Listed only on demand, since an array of structs has names for each element.
    members: OnceLock<Vec<MemberInfo>>,
}

struct Places {
    root: Place,
    /// Why the places cannot be used. The names can be matched all the same.
    flaw: Option<Error>,
    /// `Some` if the members lie between one another's scalars, or overlap.
    interleaving: Option<OnceLock<Result<Interleaving, Error>>>,
}

/// What is known of a block as a whole.
#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub name: Arc<str>,
    pub kind: BlockKind,
    pub source: OffsetSource,
    pub language: Language,
    pub is_vulkan: bool,
    /// What the shader's code shows about its padding, if it was read.
    pub usage: Option<Arc<Usage>>,
    /// How the shader holds it, if that is WGSL and was read.
    pub holder: Option<Holder>,
    /// The layout that the source names, or that fits it best.
    pub standard: Option<Standard>,
    pub instance: Option<String>,
    /// Whether GL would put `Block.` before each member's name.
    pub has_prefix: bool,
    /// Whether this is a variable of a bare type, whose one member matches a field of any name.
    pub is_bare: bool,
    /// Whether this is a struct that a shader has, and no block.
    pub is_struct: bool,
    /// The bytes between two of these, if the shader has an array of them.
    pub element_stride: Option<usize>,
    pub allow_inactive: bool,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub at: Location,
}

/// Where a schema's offsets come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OffsetSource {
    /// A driver, or the user's own table.
    Driver,
    /// A shader's text or module.
    Shader,
    /// Nowhere: the text leaves them to the driver. It says how, as in "says `layout(packed)`".
    #[cfg_attr(not(feature = "__reader"), expect(dead_code))]
    LeftToDriver(String),
    /// A struct, or a list of members.
    Rust,
}

#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// The bytes to write, with no element in a run-time array.
    pub size: usize,
    pub min_size: usize,
}

impl Head {
    pub fn new(name: impl Into<Arc<str>>, kind: BlockKind, source: OffsetSource) -> Head {
        Head {
            name: name.into(),
            kind,
            source,
            language: Language::Glsl,
            is_vulkan: false,
            usage: None,
            holder: None,
            standard: None,
            instance: None,
            has_prefix: false,
            is_bare: false,
            is_struct: false,
            element_stride: None,
            allow_inactive: false,
            set: None,
            binding: None,
            at: Location::default(),
        }
    }

    /// The name without an index into an array of blocks.
    pub fn stem(&self) -> &str {
        self.name.split('[').next().unwrap_or_default()
    }
}

impl Places {
    fn new(head: &Head, mut root: Place, size: usize, mut flaw: Option<Error>) -> Places {
        let mut interleaving = None;
        if flaw.is_none() {
            let is_last = |(offset, stride)| root.offset + offset == size && stride != 0;
            if root.offset.saturating_add(root.len) > size || !tail(&root).is_none_or(is_last) {
                flaw =
                    Some(impossible(&head.name, &format!("its members run past its {size} bytes")));
            } else if root.is_sequential() {
                root.claim_padding(size - root.offset);
            } else {
                interleaving = Some(OnceLock::new());
            }
        }
        Places { root, flaw, interleaving }
    }
}

/// The offset and the stride of the run-time array in `root`.
fn tail(root: &Place) -> Option<(usize, usize)> {
    root.inner.iter().find_map(|place| match place.shape {
        Shape::Even { stride, .. } if place.is_tail() => Some((place.offset, stride)),
        _ => None,
    })
}

impl Schema {
    /// `root` has the shape of `record`. Unless there is a `flaw`, the size is at most `MAX_SIZE`.
    pub(crate) fn new(
        head: Head,
        record: Arc<Record>,
        root: Place,
        sizes: Sizes,
        flaw: Option<Error>,
    ) -> Schema {
        let stride = tail(&root).map(|(_, stride)| stride);
        let places = Arc::new(Places::new(&head, root, sizes.size, flaw).into());
        Schema(Arc::new(Inner { head, record, sizes, stride, places, members: OnceLock::new() }))
    }

    /// `record` is a reader's, so its members have their spacing.
    #[cfg(feature = "__reader")]
    pub(crate) fn of_spaced(head: Head, record: Arc<Record>, sizes: Sizes) -> Schema {
        let tail = record.members.last().filter(|last| last.is_tail());
        let stride = tail.map(|tail| tail.spacing.strides[0]);
        let places = Arc::default();
        Schema(Arc::new(Inner { head, record, sizes, stride, places, members: OnceLock::new() }))
    }

    /// A schema with these members, and another name or binding.
    pub(crate) fn with_head(&self, head: Head) -> Schema {
        let Inner { sizes, stride, .. } = *self.0;
        let (record, places) = (self.0.record.clone(), self.0.places.clone());
        Schema(Arc::new(Inner { head, record, sizes, stride, places, members: OnceLock::new() }))
    }

    #[inline]
    fn places(&self) -> &Places {
        let make = || Places::new(self.head(), self.record().place(), self.size(), None);
        self.0.places.get_or_init(make)
    }

    /// Fails if the places cannot be used. Only a schema that passes is given to users.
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

    fn try_interleaving(&self) -> Option<Result<&Interleaving, &Error>> {
        let make = || {
            Interleaving::new(self.record(), self.root())
                .map_err(|cause| impossible(self.name(), &cause))
        };
        Some(self.places().interleaving.as_ref()?.get_or_init(make).as_ref())
    }

    pub(crate) fn interleaving(&self) -> Option<&Interleaving> {
        self.try_interleaving()?.ok()
    }

    #[inline]
    pub(crate) fn head(&self) -> &Head {
        &self.0.head
    }

    #[inline]
    pub(crate) fn record(&self) -> &Record {
        &self.0.record
    }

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

    /// Whether both have one record of one shader, which settles their places.
    pub(crate) fn has_places_of(&self, other: &Schema) -> bool {
        let is_read = |schema: &Schema| schema.head().source == OffsetSource::Shader;
        is_read(self) && is_read(other) && Arc::ptr_eq(&self.0.record, &other.0.record)
    }

    /// The fewest bytes that a buffer may have, with no element in a run-time array. A module does
    /// not say what padding its block ends in.
    pub(crate) fn needed(&self) -> usize {
        let Head { language, is_struct, element_stride, .. } = *self.head();
        let has_size = !is_struct || language == Language::Wgsl && element_stride.is_none();
        if language == Language::SpirV || !has_size {
            self.root().offset + self.root().len
        } else {
            self.size()
        }
    }

    /// As in "the shader's block `Fog` at line 7".
    pub(crate) fn describe(&self) -> String {
        let owner = match self.head().source {
            OffsetSource::Driver => "program's ",
            OffsetSource::Shader | OffsetSource::LeftToDriver(_) => "shader's ",
            OffsetSource::Rust => "",
        };
        let noun = if self.head().is_struct { "struct" } else { "block" };
        format!("the {owner}{noun} `{}`{}", shown(self.name()), self.head().at.phrase())
    }

    /// As in " at line 7", or nothing if the member at `path` has no line.
    pub(super) fn at(&self, path: &str) -> String {
        let mut record = Some(self.record());
        let lines = path.split('.').map(|step| {
            let member = record?.member(step.split('[').next()?);
            record = member.and_then(|member| member.inner_record().map(|record| &**record));
            Some(&member?.at)
        });
        lines.fold(None, |_, at| at).map_or(String::new(), Location::phrase)
    }

    /// Prints the table, with what `value` gives after each member.
    pub(crate) fn print(
        &self,
        f: &mut fmt::Formatter<'_>,
        size: usize,
        value: &dyn Fn(&MemberInfo) -> String,
    ) -> fmt::Result {
        let unlisted = unlisted(self.record(), self.kind(), self.root());
        print_table(f, self.name(), size, self.members(), &unlisted, value)
    }

    /// The block's name.
    pub fn name(&self) -> &str {
        &self.0.head.name
    }

    /// The name of its instance in GLSL, or of its variable in WGSL or SPIR-V. A driver does not
    /// tell it.
    pub fn instance(&self) -> Option<&str> {
        self.0.head.instance.as_deref()
    }

    /// Whether it is a uniform, storage or push-constant block.
    pub fn kind(&self) -> BlockKind {
        self.0.head.kind
    }

    /// Vulkan's descriptor set or WGSL's group, which is 0 in OpenGL. Push constants have none, nor
    /// has a block that is reached through an address, or one that is from no shader.
    pub fn set(&self) -> Option<u32> {
        self.0.head.set
    }

    /// The binding that the driver reported, or that the shader or the struct gives.
    pub fn binding(&self) -> Option<u32> {
        self.0.head.binding
    }

    /// The active members, named as GL names them. They have the shader's order, or from a driver,
    /// that of their offsets. As in GL, a storage block lists an array of structs or of arrays by
    /// its first element.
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

    /// The block's bytes, with no element in a run-time array.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.sizes.size
    }

    /// The block's bytes with `len` elements in its run-time array. It saturates.
    #[inline]
    pub fn size_for(&self, len: usize) -> usize {
        len.saturating_mul(self.0.stride.unwrap_or(0)).saturating_add(self.size())
    }

    /// See `Layout::buffer_size`.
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
    pub fn range(&self) -> Range<usize> {
        self.root().offset & !3..self.size()
    }
}

pub(super) fn impossible(block: &str, cause: &str) -> Error {
    let message = format!(
        "the table of block `{block}` is impossible: {cause}. If a driver gave it, do without its \
         reflection: declare the block with `layout(std140, binding = N)`, write it with \
         `Layout::fixed()` or `Layout::from_source`, and call only `bind`, since `attach` and \
         `check` would ask again"
    );
    Error::new(ErrorKind::InvalidTable, message)
}

impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        fn outline(schema: &Schema) -> (&str, BlockKind, usize) {
            (schema.name(), schema.kind(), schema.size())
        }
        self.is(other)
            || outline(self) == outline(other)
                && (self.has_places_of(other)
                    || self.root().offset == other.root().offset
                        && self.record().same(self.root(), other.record(), other.root()))
    }
}

impl Eq for Schema {}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, self.size(), &|_| String::new())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = self
            .record()
            .members
            .iter()
            .map(|member| format!("{} {}", member.ty.name(Language::Glsl), member.name));
        f.debug_struct("Schema")
            .field("name", &self.name())
            .field("kind", &self.kind())
            .field("set", &self.set())
            .field("binding", &self.binding())
            .field("size", &self.size())
            .field("members", &members.collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
