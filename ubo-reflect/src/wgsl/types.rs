//! Gives a struct's members their offsets by the WGSL specification, and refuses the struct if naga
//! would give them others.
//!
//! naga takes a struct's alignment from its members' types, and forgets their `@align`s
//! (gfx-rs/wgpu 4377). So a native build and a browser can read one buffer differently:
//!
//! ```wgsl
//! struct Inner { @align(16) x: f32 }    // aligned to 16 by the specification, and to 4 in naga
//! struct Outer { a: f32, inner: Inner } // `inner` is at offset 16, or at 4
//! ```
//!
//! `Inner` alone is fine, so the difference is carried along with its type, as an [`InNaga`], until
//! it changes an offset, a stride or a size. naga_oil goes further, and drops both `@align` and
//! `@size` from a struct that is imported (bevyengine/naga_oil 78).

use std::rc::Rc;
use std::sync::Arc;

use ubo_layout::{Extent, Rules, round_up, shown};

use super::errors::WgslError;
use super::mangled::{plain_name, sure_name};
use crate::fault::{Fault, Result};
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record};

/// The most `@align`s that one message asks the user to add.
const MOST_CURE_STEPS: usize = 8;

/// A type, with the two things about it that the shared tree of types has no room for.
#[derive(Clone)]
pub(super) struct WgslType {
    pub declared: Declared,
    /// If the type is a struct or an array of one, how naga sees that struct. `None` if naga agrees
    /// with the specification.
    pub in_naga: Option<Rc<InNaga>>,
    /// If the type is a `binding_array` of `declared`, its length, or `usize::MAX` if it gives
    /// none.
    pub elements: Option<usize>,
}

/// naga's view of a struct to which it gives another size or alignment than the specification does.
pub(super) struct InNaga {
    /// The size and the alignment in naga.
    extent: Extent,
    /// The attributes that would make naga agree, such as "`@align(16)` on `Outer.inner`".
    cure: Vec<String>,
    /// The error to report for any difference, if the `@align` that causes it is one that naga_oil
    /// drops anyway.
    dropped: Option<Fault>,
}

impl WgslType {
    pub fn new(declared: Declared) -> WgslType {
        WgslType { declared, in_naga: None, elements: None }
    }

    /// Whether the two types have the same names and layout, both by the specification and in naga.
    pub fn is_like(&self, other: &WgslType) -> bool {
        let summary = |ty: &WgslType| {
            let inner = ty.declared.innermost();
            let record =
                inner.as_record().map(|record| (record.name.clone(), record.fingerprint()));
            let in_naga = ty.in_naga.as_ref().map(|it| (it.extent.size, it.extent.align));
            (inner.as_basic(), record, in_naga, ty.elements)
        };
        summary(self) == summary(other) && self.declared.lengths().eq(other.declared.lengths())
    }

    /// The struct that this type is, for use as an array's element, or `None` if it is no struct.
    /// It is an error if compilers would give such an array different strides.
    pub fn as_element(&self) -> Option<Result<Arc<Record>>> {
        let record = self.declared.as_record()?;
        Some(match self.in_naga.as_deref().filter(|it| it.extent.size != record.extent().size) {
            None => Ok(record.clone()),
            Some(InNaga { extent, cure, .. }) => {
                let (name, at, cure) = (shown(&record.name), record.at.clone(), cure.clone());
                let bytes = (extent.size, record.extent().size);
                Err(WgslError::Disputed { name, at, what: "size", bytes, cure }.into())
            }
        })
    }
}

/// The size and alignment of `member`'s type, and the stride of its outermost array level, or 0 if
/// it has none. If `of_struct` is given, it replaces the extent of the struct at the core of that
/// type.
fn measure(member: &Declaration, of_struct: Option<Extent>) -> (Extent, usize) {
    let element = match member.ty.innermost() {
        Declared::Struct(record) => of_struct.unwrap_or(record.extent()),
        other => other.as_basic().map(|basic| Rules::WGSL.basic(basic)).unwrap_or_default(),
    };
    let lengths: Vec<_> = member.ty.lengths().collect();
    lengths.iter().rfold((element, 0), |(element, _), len| {
        (Rules::WGSL.array(element, len.unwrap_or(0)), Rules::WGSL.stride_of(element))
    })
}

/// Lays out the struct of `members`, each of which comes with naga's view of its type. Returns the
/// struct, and naga's view of it if that differs. `is_imported` says that naga_oil may import the
/// struct.
pub(super) fn structure(
    name: &str,
    at: Location,
    members: Vec<(Declaration, Option<Rc<InNaga>>)>,
    is_imported: bool,
) -> Result<(Record, Option<Rc<InNaga>>)> {
    let (members, views): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let mut record = Record::checked(name.into(), at, members, true)?;
    (record.plain_name, record.is_surely_mangled) = (plain_name(name), sure_name(name).is_some());

    let has_attributes = record.members.iter().any(|it| it.align.is_some() || it.size.is_some());
    let may_differ = has_attributes || views.iter().any(Option::is_some);
    let error = WgslError::AttributesDropped { name: shown(name), at: record.at.clone() };
    let if_dropped = (is_imported && has_attributes).then(|| Fault::from(error));
    let in_naga = may_differ.then(|| place_as_naga(&record, &views, &if_dropped)).transpose()?;

    let record = record.lay_out(Rules::WGSL, false)?;
    if let Some(error) = if_dropped.filter(|_| attributes_matter(&record)) {
        return Err(error);
    }
    let Extent { size, align } = record.extent();
    let differs = |it: &InNaga| (it.extent.size, it.extent.align) != (size, align);
    Ok((record, in_naga.filter(differs).map(Rc::new)))
}

/// Whether dropping the `@size`s and `@align`s of `record`, which has its offsets, would move a
/// member or change its size.
fn attributes_matter(record: &Record) -> bool {
    let mut placer = Rules::WGSL.placer();
    let mut members = record.members.iter();
    members.any(|member| placer.place(measure(member, None).0, None, 1) != member.spacing.offset)
        || placer.finish().size != record.extent().size
}

/// Lays out `record` by naga's rules and by the specification's, side by side, and fails if a
/// member's offset or stride differs.
///
/// `views` has naga's view of each member's type. `if_dropped` is the error to prefer if naga_oil
/// would drop this struct's attributes. It is also the error for a difference in size.
fn place_as_naga(
    record: &Record,
    views: &[Option<Rc<InNaga>>],
    if_dropped: &Option<Fault>,
) -> Result<InNaga> {
    // `placer` follows the specification, and the variables below it follow naga.
    let mut placer = Rules::WGSL.placer();
    let (mut naga_end, mut natural_align, mut written_align) = (0_usize, 1, 1);
    let (mut cure, mut dispute) = (Vec::new(), None);
    for (member, view) in record.members.iter().zip(views) {
        let (by_spec, spec_stride) = measure(member, None);
        let (by_naga, naga_stride) = measure(member, view.as_ref().map(|view| view.extent));
        check_attributes(member, by_spec)?;
        let (align, size) =
            (member.align.unwrap_or(by_naga.align), member.size.unwrap_or(by_naga.size));

        let forgotten = (align < by_spec.align).then(|| {
            format!(
                "`@align({})` on `{}.{}`",
                by_spec.align,
                shown(&record.name),
                shown(&member.name)
            )
        });
        for step in view.iter().flat_map(|view| view.cure.iter().cloned()).chain(forgotten) {
            cure.extend((cure.len() < MOST_CURE_STEPS && !cure.contains(&step)).then_some(step));
        }

        let offset = placer.place_field(by_spec, None, align, member.size.unwrap_or(0));
        let pairs = [
            ("offset", (round_up(naga_end, align), offset)),
            ("stride", (naga_stride, spec_stride)),
        ];
        dispute = dispute.or(pairs.into_iter().find(|(_, (a, b))| a != b).map(|it| (member, it)));
        naga_end = round_up(naga_end, align).saturating_add(size);
        (natural_align, written_align) =
            (natural_align.max(by_naga.align), written_align.max(align));
    }

    // naga rounds the size up to the alignments as written, but aligns the struct itself only as
    // its members' types.
    let extent = Extent { size: round_up(naga_end, written_align), align: natural_align };
    let dropped =
        views.iter().flatten().find_map(|view| view.dropped.clone()).or(if_dropped.clone());
    match (dispute, dropped) {
        (_, Some(dropped)) if dispute.is_some() || extent.size != placer.finish().size => {
            Err(dropped)
        }
        (Some((Declaration { name, at, .. }, (what, bytes))), _) => {
            Err(WgslError::Disputed { name: shown(name), at: at.clone(), what, bytes, cure }.into())
        }
        (None, dropped) => Ok(InNaga { extent, cure, dropped }),
    }
}

/// Checks the `@align` and `@size` of `member` against `own`, the extent of its type. Neither may
/// be less than the type's, and a run-time array can have no `@size`.
fn check_attributes(member: &Declaration, own: Extent) -> std::result::Result<(), Fault> {
    let (what, cure) = match (member.align, member.size) {
        (Some(align), _) if !align.is_power_of_two() || align < own.align => {
            (format!("`@align({align})`"), format!("a power of two, and at least {}", own.align))
        }
        (_, Some(size)) if member.is_tail() => {
            (format!("`@size({size})`"), "an array with a length".into())
        }
        (_, Some(size)) if size < own.size => {
            (format!("`@size({size})`"), format!("at least {}", own.size))
        }
        _ => return Ok(()),
    };
    Err(WgslError::Wrong { name: shown(&member.name), at: member.at.clone(), what, cure }.into())
}
