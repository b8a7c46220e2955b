//! A block: a body, its layout, and its size.

use core::hash::{Hash, Hasher};

use crate::prelude::*;
use crate::rules::{self, round_up};
use crate::structs::Fnv;
use crate::{Packing, Struct};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Uniform,
    Storage,
    PushConstant,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Uniform => "uniform block",
            Kind::Storage => "storage block",
            Kind::PushConstant => "push-constant block",
        }
    }
}

/// It derefs to its body.
#[derive(Clone, Debug)]
pub struct Block {
    pub body: Arc<Struct>,
    /// What the text says, or for a module, the constant layout that fits it best. `None` if there is
    /// none, which in OpenGL means `shared`.
    pub layout: Option<Packing>,
    /// Whether no qualifier gave `layout`, but Vulkan's default.
    pub has_vulkan_default: bool,
    /// Whether a Rust struct gets these places under `layout`, with its members' options.
    pub is_constant: bool,
    /// Whether this is a variable of a bare type, so that its one member's name does not count.
    pub is_bare: bool,
    /// The bytes to write, with no element in a run-time array.
    pub size: usize,
    /// The least size of a binding.
    pub min_size: usize,
}

impl core::ops::Deref for Block {
    type Target = Struct;

    fn deref(&self) -> &Struct {
        &self.body
    }
}

impl Block {
    /// `body` is placed. Its members get an `offset` wherever a Rust field would need one.
    pub fn new(mut body: Struct, kind: Kind, layout: Option<Packing>) -> Block {
        let constant = layout.filter(|layout| layout.is_constant());
        let rust_end = constant.and_then(|packing| add_offsets(&mut body, packing));
        let end = rust_end.unwrap_or(0).max(body.span);
        let size = match (layout, kind) {
            (Some(Packing::Wgsl), Kind::PushConstant) => round_up(body.extent.size, 4),
            (Some(Packing::Wgsl), _) => body.extent.size,
            (_, Kind::PushConstant) => round_up(end, 4),
            (Some(Packing::Scalar), _) => end,
            (Some(Packing::Std430), _) => round_up(end, alignment(&body).max(16)),
            _ => round_up(end, 16),
        };
        let (size, min_size) = match body.members.last().filter(|last| last.is_tail()) {
            None => (size, size),
            Some(tail) => {
                let with_one = tail.place.offset.saturating_add(tail.place.strides[0]);
                (
                    tail.place.offset,
                    round_up(
                        with_one,
                        if layout == Some(Packing::Wgsl) { body.extent.align } else { 1 },
                    ),
                )
            }
        };
        let is_constant = rust_end.is_some();
        Block {
            body: Arc::new(body),
            layout,
            has_vulkan_default: false,
            is_constant,
            is_bare: false,
            size,
            min_size,
        }
    }

    /// For a module, which has places but names no layout. One that needs no `offset` is preferred.
    pub fn with_best_layout(body: Struct, kind: Kind) -> Block {
        let candidates = match kind {
            Kind::Uniform => [Packing::Std140, Packing::Std430, Packing::Scalar],
            Kind::Storage | Kind::PushConstant => {
                [Packing::Std430, Packing::Std140, Packing::Scalar]
            }
        };
        let plain = candidates.into_iter().find(|&packing| body.obeys[packing as usize].is_some());
        let layout = plain
            .or_else(|| candidates.into_iter().find(|&packing| offsets(&body, packing).is_some()));
        Block::new(body, kind, layout)
    }

    /// The same for two blocks with the same bytes and names.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Fnv(self.body.fingerprint);
        self.layout.unwrap_or(Packing::Shared).hash(&mut hasher);
        hasher.finish()
    }
}

fn alignment(body: &Struct) -> usize {
    body.members
        .iter()
        .filter_map(|member| rules::field_extent(member, Packing::Std430))
        .fold(1, |all, own| all.max(own.align))
}

/// The members whose fields need an `offset` under `packing`, and where the last field ends. `None`
/// if no Rust struct can have the body's places.
fn offsets(body: &Struct, packing: Packing) -> Option<(BTreeSet<usize>, usize)> {
    let mut needed = BTreeSet::new();
    let mut end = 0;
    for member in body.by_offset() {
        let extent = rules::field_extent(member, packing)?;
        let offset = member.place.offset;
        if offset < end || offset % extent.align != 0 {
            return None;
        }
        if round_up(end, extent.align.max(member.align.unwrap_or(1))) != offset {
            needed.insert(offset);
        }
        end = offset.saturating_add(extent.size.max(member.size.unwrap_or(0)));
    }
    Some((needed, end))
}

fn add_offsets(body: &mut Struct, packing: Packing) -> Option<usize> {
    let (needed, end) = offsets(body, packing)?;
    for member in body.members.iter_mut().filter(|member| needed.contains(&member.place.offset)) {
        member.offset = Some(member.place.offset);
    }
    Some(end)
}
