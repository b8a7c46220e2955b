//! Places a struct's members by the specification, and refuses it where naga places them otherwise.
//!
//! naga aligns a struct as its members' types, and forgets their `@align`s (gfx-rs/wgpu 4377).
//! So a native build and a browser can read one buffer differently. naga_oil goes further, and
//! drops both `@align` and `@size` from a struct that is imported (bevyengine/naga_oil 78).

use std::rc::Rc;
use std::sync::Arc;

use ubo_layout::{Extent, Rules, round_up, shown};

use super::errors::Error;
use super::mangled::{plain_name, sure_name};
use crate::fault::{Fault, Result};
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record};

#[derive(Clone)]
pub(super) struct Ty {
    pub declared: Declared,
    /// How naga sees the struct under all array levels, if that is not as the specification does.
    pub in_naga: Option<Rc<InNaga>>,
    /// The length of a `binding_array` of `declared`.
    pub elements: Option<usize>,
}

pub(super) struct InNaga {
    extent: Extent,
    /// The attributes inside the struct that would make naga agree.
    cure: Vec<String>,
    /// The error for any difference, if the `@align` that causes it is one that naga_oil drops.
    dropped: Option<Fault>,
}

impl Ty {
    pub fn new(declared: Declared) -> Ty {
        Ty { declared, in_naga: None, elements: None }
    }

    pub fn is_like(&self, other: &Ty) -> bool {
        let outline = |ty: &Ty| {
            let inner = ty.declared.innermost();
            let record =
                inner.as_record().map(|record| (record.name.clone(), record.fingerprint()));
            let in_naga = ty.in_naga.as_ref().map(|it| (it.extent.size, it.extent.align));
            (inner.as_basic(), record, in_naga, ty.elements)
        };
        outline(self) == outline(other) && self.declared.lengths().eq(other.declared.lengths())
    }

    /// The struct, if all compilers give an array of it the same stride.
    pub fn as_element(&self) -> Option<Result<Arc<Record>>> {
        let record = self.declared.as_record()?;
        Some(match self.in_naga.as_deref().filter(|it| it.extent.size != record.extent().size) {
            None => Ok(record.clone()),
            Some(InNaga { extent, cure, .. }) => {
                let (name, at, cure) = (shown(&record.name), record.at.clone(), cure.clone());
                let bytes = (extent.size, record.extent().size);
                Err(Error::Disputed { name, at, what: "size", bytes, cure }.into())
            }
        })
    }
}

/// What `member` takes, and its outermost stride, if a struct inside it takes `of_struct`.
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

/// The struct of `members`, each of which comes with naga's view of its type. `is_imported` says
/// that naga_oil may import it.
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
    let error = Error::AttributesDropped { name: shown(name), at: record.at.clone() };
    let own_drop = (is_imported && has_attributes).then(|| Fault::from(error));
    let in_naga = may_differ.then(|| place_as_naga(&record, &views, &own_drop)).transpose()?;
    let record = record.lay_out(Rules::WGSL, false)?;
    own_drop.filter(|_| attributes_matter(&record)).map_or(Ok(()), Err)?;
    let Extent { size, align } = record.extent();
    let differs = |it: &InNaga| (it.extent.size, it.extent.align) != (size, align);
    Ok((record, in_naga.filter(differs).map(Rc::new)))
}

/// Whether a member of the placed `record` would move without its `@size`s and `@align`s, or its
/// size would change.
fn attributes_matter(record: &Record) -> bool {
    let mut placer = Rules::WGSL.placer();
    let mut members = record.members.iter();
    members.any(|member| placer.place(measure(member, None).0, None, 1) != member.spacing.offset)
        || placer.finish().size != record.extent().size
}

fn place_as_naga(
    record: &Record,
    views: &[Option<Rc<InNaga>>],
    own_drop: &Option<Fault>,
) -> Result<InNaga> {
    let mut placer = Rules::WGSL.placer();
    let (mut end, mut natural_align, mut written_align) = (0_usize, 1, 1);
    let (mut cure, mut dispute) = (Vec::new(), None);
    for (member, view) in record.members.iter().zip(views) {
        let (ours, our_stride) = measure(member, None);
        let (theirs, their_stride) = measure(member, view.as_ref().map(|view| view.extent));
        check_attributes(member, ours)?;
        let (align, size) =
            (member.align.unwrap_or(theirs.align), member.size.unwrap_or(theirs.size));
        let forgotten = (align < ours.align).then(|| {
            format!("`@align({})` on `{}.{}`", ours.align, shown(&record.name), shown(&member.name))
        });
        for step in view.iter().flat_map(|view| view.cure.iter().cloned()).chain(forgotten) {
            cure.extend((cure.len() < 8 && !cure.contains(&step)).then_some(step));
        }
        let offset = placer.place_field(ours, None, align, member.size.unwrap_or(0));
        let pairs =
            [("offset", (round_up(end, align), offset)), ("stride", (their_stride, our_stride))];
        dispute = dispute.or(pairs.into_iter().find(|(_, (a, b))| a != b).map(|it| (member, it)));
        end = round_up(end, align).saturating_add(size);
        (natural_align, written_align) =
            (natural_align.max(theirs.align), written_align.max(align));
    }
    let extent = Extent { size: round_up(end, written_align), align: natural_align };
    let dropped = views.iter().flatten().find_map(|view| view.dropped.clone()).or(own_drop.clone());
    match (dispute, dropped) {
        (_, Some(dropped)) if dispute.is_some() || extent.size != placer.finish().size => {
            Err(dropped)
        }
        (Some((Declaration { name, at, .. }, (what, bytes))), _) => {
            Err(Error::Disputed { name: shown(name), at: at.clone(), what, bytes, cure }.into())
        }
        (None, dropped) => Ok(InNaga { extent, cure, dropped }),
    }
}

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
    Err(Error::Wrong { name: shown(&member.name), at: member.at.clone(), what, cure }.into())
}
