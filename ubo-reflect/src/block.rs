//! A block that a reader found: a body, its layout, and its size.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ubo_layout::{BlockKind, BlockSizes, Placed, Qualifier, Standard, round_up};

use crate::entry::{Entry, Key};
use crate::fault::Result;
use crate::location::Location;
use crate::tree::Record;

/// It derefs to its body.
#[derive(Clone, Debug)]
pub struct DeclaredBlock {
    pub body: Arc<Record>,
    /// What the text says, or for a module, the constant layout that fits it best. `None` if there
    /// is none, which in OpenGL means `shared`.
    pub layout: Option<Qualifier>,
    /// Whether no qualifier gave `layout`, but Vulkan's default.
    pub has_vulkan_default: bool,
    /// Whether a Rust struct gets these offsets under `layout`, with its members' options.
    pub is_constant: bool,
    /// Whether this is a variable of a bare type, so that its one member's name does not count.
    pub is_bare: bool,
    /// The bytes to write, with no element in a run-time array.
    pub size: usize,
    /// The least size of a binding.
    pub min_size: usize,
    /// The bytes between two of these, if the shader has an array of them or steps a pointer to
    /// one.
    pub stride: Option<usize>,
}

impl std::ops::Deref for DeclaredBlock {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.body
    }
}

impl DeclaredBlock {
    /// `body` is placed. Its members get an `offset` wherever a Rust field would need one.
    pub(crate) fn new(
        mut body: Record,
        kind: BlockKind,
        layout: Option<Qualifier>,
    ) -> Result<DeclaredBlock> {
        let standard = layout.and_then(Qualifier::standard);
        let rust_end = standard.and_then(|standard| add_offsets(&mut body, standard));
        let end = rust_end.unwrap_or(0).max(body.totals.span);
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

    /// A struct that is no variable, as a storage block whose size is its `stride`. With no stride
    /// it is a plain member, which takes the bytes that its layout gives it.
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

    /// For a module, which has offsets but names no layout. The best layout needs no `offset`, and
    /// gives the `stride` of the pointers to the block.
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
        let first = |test: &dyn Fn(Standard) -> bool| candidates.into_iter().find(|&it| test(it));
        let exact = first(&|standard| {
            let own = body.obeys(standard).map(|extent| standard.rules().stride_of(extent));
            own.is_some_and(|own| stride.is_none_or(|stride| own == stride))
        });
        // A Rust struct can have gaps before its fields, but none after them to fill a stride.
        let with_gaps = || first(&|it| stride.is_none() && offsets(&body, it).is_some());
        let standard = exact.or_else(with_gaps);
        Ok(DeclaredBlock {
            stride,
            ..DeclaredBlock::new(body, kind, standard.map(Standard::qualifier))?
        })
    }

    /// Gives a block that an address leads to the `size` that the shader steps such addresses by.
    #[cfg(any(feature = "glsl", feature = "spirv"))]
    pub(crate) fn behind_pointer(self, size: usize) -> DeclaredBlock {
        if self.has_tail() { self } else { DeclaredBlock { size, min_size: size, ..self } }
    }

    /// The size of its type, if it is WGSL's. ubo pads that to whole words.
    pub fn size_in_wgsl(&self) -> usize {
        self.size.min(self.size_in_text())
    }

    /// The same for two blocks with the same bytes and names.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let layout = self.layout.unwrap_or(Qualifier::Shared);
        (self.body.fingerprint(), layout, self.stride).hash(&mut hasher);
        hasher.finish()
    }
}

impl Entry<Result<DeclaredBlock>> {
    /// With the names that the block's own records give it, and no instance or binding.
    pub(crate) fn new(
        name: Arc<str>,
        kind: BlockKind,
        at: Location,
        block: Result<DeclaredBlock>,
    ) -> Self {
        let mut keys = Vec::new();
        if let Ok(block) = &block {
            let mut plain = vec![&block.plain_name];
            if let Some((member, record)) = block.wrapped() {
                keys.push((Key::WrappedStruct, record.name.clone()));
                keys.extend(
                    (!member.is_nameless).then(|| (Key::WrappedMember, member.name.clone())),
                );
                plain.extend([&record.plain_name, &member.plain_name]);
            }
            keys.extend(plain.into_iter().flatten().map(|name| (Key::Plain, name.clone())));
        }
        Entry { keys, ..Entry::named(name, kind, at, block) }
    }
}

fn std430_alignment(body: &Record) -> usize {
    let extents = body.members.iter().filter_map(|member| member.field_extent(Standard::Std430));
    extents.fold(1, |all, own| all.max(own.align))
}

/// The offsets at which a field needs the option `offset` under `standard`, and where the last
/// field ends. `None` if no Rust struct can have the body's offsets.
fn offsets(body: &Record, standard: Standard) -> Option<(Vec<usize>, usize)> {
    let mut needed = Vec::new();
    let mut end = 0;
    for member in body.by_offset() {
        let extent = member.field_extent(standard)?;
        let offset = member.spacing.offset;
        if offset < end || offset % extent.align != 0 {
            return None;
        }
        if round_up(end, extent.align.max(member.align.unwrap_or(1))) != offset {
            needed.push(offset);
        }
        end = offset.saturating_add(extent.size.max(member.size.unwrap_or(0)));
    }
    Some((needed, end))
}

fn add_offsets(body: &mut Record, standard: Standard) -> Option<usize> {
    let (needed, end) = offsets(body, standard)?;
    let is_needed = |offset| needed.binary_search(&offset).is_ok();
    for member in body.members.iter_mut().filter(|member| is_needed(member.spacing.offset)) {
        member.offset = Some(member.spacing.offset);
    }
    Some(end)
}
