//! Completes a block that a reader has found. A record whose members have their offsets goes in,
//! with the block's kind and layout qualifier. A [`DeclaredBlock`] comes out, which adds the
//! block's sizes, and says whether a Rust struct can have the same offsets as constants.
//!
//! Take `layout(std140) uniform B { float a; layout(offset = 32) vec3 b; }`. Its last member ends
//! at 44, so its size is 48. The rules of std140 alone would put `b` at 16, so that member is
//! marked as needing the option `offset = 32` on its Rust field.
//!
//! A *tail* is the array of run-time length that may end a storage block.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ubo_layout::{BlockKind, BlockSizes, Placed, Qualifier, Standard, round_up};

use crate::entry::{Entry, Key};
use crate::fault::Result;
use crate::location::Location;
use crate::tree::Record;

/// A block or a struct of a shader, or why it cannot be read, with the names that find it.
pub(crate) type ShaderEntry = Entry<Result<DeclaredBlock>>;

/// A block as a shader declares it, or a struct that is treated as a storage block. It derefs to
/// its `body`.
#[derive(Clone, Debug)]
pub struct DeclaredBlock {
    /// The block's name and members. The members have their offsets and strides.
    pub body: Arc<Record>,
    /// The layout qualifier in the text. A module has none, so there it is the constant layout that
    /// fits the offsets best. `None` if there is no such layout, which in OpenGL means `shared`.
    pub layout: Option<Qualifier>,
    /// Whether `layout` is Vulkan's default, because the text gives no qualifier.
    pub has_vulkan_default: bool,
    /// Whether a Rust struct packed under `layout` has the same offsets, once its fields have the
    /// options (`offset`, `align`, `size`, `row_major`) that the members list.
    pub is_constant: bool,
    /// Whether the author declared only a variable and its type, as in
    /// `var<storage> weights: array<f32>`. The block then has one made-up member, whose name no
    /// field has to match.
    pub is_bare: bool,
    /// The bytes to write, with no element in the tail.
    pub size: usize,
    /// The least size of a binding, which has one element in the tail.
    pub min_size: usize,
    /// The bytes from one such block to the next, if the shader has an array of them or does
    /// arithmetic on a pointer to one.
    pub stride: Option<usize>,
}

impl std::ops::Deref for DeclaredBlock {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.body
    }
}

impl DeclaredBlock {
    /// Works out the sizes of a block whose members have their offsets. A member's option `offset`
    /// is set wherever a Rust field would need it. Fails if the block is too large.
    pub(crate) fn new(
        mut body: Record,
        kind: BlockKind,
        layout: Option<Qualifier>,
    ) -> Result<DeclaredBlock> {
        let standard = layout.and_then(Qualifier::standard);
        let rust_end = standard.and_then(|standard| mark_explicit_offsets(&mut body, standard));
        let end = rust_end.unwrap_or(0).max(body.totals.span);

        // Only WGSL and std430 round a block's size up to its alignment, so only they need it.
        let tail = body.members.last().filter(|last| last.is_tail()).map(|tail| &tail.spacing);
        let (end, align) = match standard {
            Some(Standard::Wgsl) => (body.extent().size, body.extent().align),
            Some(Standard::Std430) => (end, std430_alignment(&body)),
            _ => (end, 1),
        };
        let members = Placed {
            end: tail.map_or(end, |tail| tail.offset),
            align,
            tail_stride: tail.map(|tail| tail.strides[0]),
        };

        // Where a driver picks the offsets, those of std140 stand in for them.
        let BlockSizes { buffer: size, binding: min_size, .. } = standard
            .unwrap_or(Standard::Std140)
            .block_sizes(kind == BlockKind::PushConstant, members);
        body.check_size(size.max(min_size))?;

        Ok(DeclaredBlock {
            body: Arc::new(body),
            layout,
            has_vulkan_default: false,
            is_constant: rust_end.is_some(),
            is_bare: false,
            size,
            min_size,
            stride: None,
        })
    }

    /// Treats a struct as a storage block. An array's element has the array's `stride` for its
    /// size. With no stride the struct is a plain member, and has the size that its layout gives
    /// it.
    pub(crate) fn of_struct(
        body: Arc<Record>,
        layout: Option<Qualifier>,
        stride: Option<usize>,
    ) -> DeclaredBlock {
        let size = stride.unwrap_or(body.extent().size).max(body.totals.span);
        let standard = layout.and_then(Qualifier::standard);
        DeclaredBlock {
            is_constant: standard.is_some_and(|standard| body.obeys(standard).is_some()),
            body,
            layout,
            has_vulkan_default: false,
            is_bare: false,
            size,
            min_size: size,
            stride,
        }
    }

    /// [`DeclaredBlock::new`] for a SPIR-V module, which has offsets but names no layout.
    ///
    /// The best layout gives every member its offset with no option `offset`, and gives the block
    /// the `stride` of the pointers to it. The next best needs such options. Among equals, the
    /// layout that is usual for this `kind` of block wins.
    #[cfg(feature = "spirv")]
    pub(crate) fn with_best_layout(
        body: Record,
        kind: BlockKind,
        stride: Option<usize>,
    ) -> Result<DeclaredBlock> {
        let candidates = match kind {
            BlockKind::Uniform => [Standard::Std140, Standard::Std430, Standard::Scalar],
            _ => [Standard::Std430, Standard::Std140, Standard::Scalar],
        };
        let first_that =
            |test: &dyn Fn(Standard) -> bool| candidates.into_iter().find(|&it| test(it));
        let exact = first_that(&|standard| {
            let own_stride = body.obeys(standard).map(|extent| standard.rules().stride_of(extent));
            own_stride.is_some_and(|own| stride.is_none_or(|stride| own == stride))
        });
        // A Rust struct can have gaps before its fields, but none after them to fill a stride.
        let with_gaps =
            || first_that(&|it| stride.is_none() && explicit_offsets(&body, it).is_some());
        let standard = exact.or_else(with_gaps);
        Ok(DeclaredBlock {
            stride,
            ..DeclaredBlock::new(body, kind, standard.map(Standard::qualifier))?
        })
    }

    /// Sets the size of a block that is reached through a buffer address to `size`, the step from
    /// one such address to the next. A block with a tail has no step, and stays as it is.
    #[cfg(any(feature = "glsl", feature = "spirv"))]
    pub(crate) fn behind_pointer(self, size: usize) -> DeclaredBlock {
        if self.has_tail() { self } else { DeclaredBlock { size, min_size: size, ..self } }
    }

    /// The size of the block's type by WGSL's rules, if the block was read from WGSL. It can be
    /// less than `size`, which ubo rounds up to a multiple of 4.
    pub fn size_in_wgsl(&self) -> usize {
        self.size.min(self.size_in_text())
    }

    /// A hash that is equal for two blocks with the same members, offsets, layout and stride.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let layout = self.layout.unwrap_or(Qualifier::Shared);
        (self.body.fingerprint(), layout, self.stride).hash(&mut hasher);
        hasher.finish()
    }
}

impl ShaderEntry {
    /// An entry with no instance name and no binding yet. Besides `name`, it is found by the names
    /// of a struct that the block only wraps, and by the unmangled forms of all these names.
    pub(crate) fn new(
        name: Arc<str>,
        kind: BlockKind,
        at: Location,
        block: Result<DeclaredBlock>,
    ) -> Self {
        let mut keys = Vec::new();
        if let Ok(block) = &block {
            let mut plain_names = vec![&block.plain_name];
            if let Some((member, record)) = block.wrapped() {
                keys.push((Key::WrappedStruct, record.name.clone()));
                keys.extend(
                    (!member.is_nameless).then(|| (Key::WrappedMember, member.name.clone())),
                );
                plain_names.extend([&record.plain_name, &member.plain_name]);
            }
            keys.extend(plain_names.into_iter().flatten().map(|name| (Key::Plain, name.clone())));
        }
        Entry { keys, ..Entry::named(name, kind, at, block) }
    }
}

/// The alignment of `body` as a struct under std430, which is the largest among its members.
fn std430_alignment(body: &Record) -> usize {
    let extents = body.members.iter().filter_map(|member| member.field_extent(Standard::Std430));
    extents.fold(1, |largest, extent| largest.max(extent.align))
}

/// The offsets, in rising order, at which a Rust field needs the option `offset` under `standard`,
/// and where the last field ends. `None` if no options can give a struct the offsets of `body`:
/// some member has other strides, is misaligned, or starts in the padding of the one before.
fn explicit_offsets(body: &Record, standard: Standard) -> Option<(Vec<usize>, usize)> {
    let mut needed = Vec::new();
    let mut end = 0;
    for member in body.by_offset() {
        let extent = member.field_extent(standard)?;
        let offset = member.spacing.offset;
        if offset < end || offset % extent.align != 0 {
            return None;
        }
        let offset_by_rules = round_up(end, extent.align.max(member.align.unwrap_or(1)));
        if offset_by_rules != offset {
            needed.push(offset);
        }
        end = offset.saturating_add(extent.size.max(member.size.unwrap_or(0)));
    }
    Some((needed, end))
}

/// Sets the option `offset` of each member whose Rust field needs it, and returns where the last
/// field ends. Changes nothing and returns `None` if no Rust struct can have these offsets.
fn mark_explicit_offsets(body: &mut Record, standard: Standard) -> Option<usize> {
    let (needed, end) = explicit_offsets(body, standard)?;
    let is_needed = |offset| needed.binary_search(&offset).is_ok();
    for member in body.members.iter_mut().filter(|member| is_needed(member.spacing.offset)) {
        member.offset = Some(member.spacing.offset);
    }
    Some(end)
}
