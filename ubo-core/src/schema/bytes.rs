//! Runs the comparison by bytes on a [`Schema`]. That comparison, `check::ByteComparison`, asks
//! whether the shader finds the right values in a Rust type's bytes. It is all `const fn`, so that
//! it can run while compiling too, and it takes the block as an *outline*: flat tables of the
//! members.
//!
//! This file makes the outline from the schema, runs the comparison, and turns the first difference
//! into an [`Error`] that shows both sides in a table. The Rust side's bytes are either the type's
//! own memory (`MatchesShader`), or what ubo packs under constant rules. A parameter `packing` is
//! `None` for the former.

use std::string::{String, ToString};
use std::sync::Arc;
use std::{format, vec};

use ubo_layout::{
    Api, Backends, BlockKind, Language, Place, Rules, Shape, StructOptions, Type, shown,
};
use ubo_reflect::{Counterpart, Declaration, Declared, OutlineTables, Record, Spacing};

use super::column::{SideColumn, rust_type};
use super::description::{OffsetSource, Schema};
use super::side_by_side::{Mark, side_by_side};
use crate::check::{ByteComparison, Packing, SwapEntry};
use crate::error::Error;

/// What `Schema::check` does for a struct with the derive `MatchesShader` that `ty` describes. It
/// is public for tests that make up more structs than they could compile.
pub fn check_description(schema: &Schema, ty: &'static Type) -> Result<(), Error> {
    schema.check_own_bytes(ty, &StructOptions::DEFAULT)
}

impl Schema {
    /// Checks that the memory of `ty`, as Rust lays it out, is what this block reads. `ty` is a
    /// struct that derives `MatchesShader`, or any type that can be a field of one.
    pub(crate) fn check_own_bytes(
        &self,
        ty: &'static Type,
        options: &StructOptions,
    ) -> Result<(), Error> {
        if let OffsetSource::LeftToDriver(why) = &self.head().source {
            let difference = format!("the block {why}, {}", Language::LEFT_TO_DRIVER);
            return Err(self.mismatch(ty.name(), difference));
        }
        self.clone().usable()?.compare_bytes(ty, None, options, |_| ())
    }

    /// Checks that `ty`, packed under `rules`, has the offsets and the stride of this schema, which
    /// is the element of one of the shader's arrays.
    pub(crate) fn check_packed_element(
        &self,
        ty: &'static Type,
        rules: Rules,
        options: &StructOptions,
    ) -> Result<(), Error> {
        match self.head().source {
            // The driver picks this array's stride, so the user cannot mean to fill the array with
            // `Elements`, which has a constant one.
            OffsetSource::LeftToDriver(_) => Ok(()),
            _ => self.compare_bytes(
                ty,
                Some(Packing { rules, other_layout: "", has_own_block: true }),
                options,
                |_| (),
            ),
        }
    }

    /// Says why this WGSL block is not right for all of wgpu's `backends`. Gives `None` if it is,
    /// or if it is not WGSL. `is_storage` says that the block's struct derives `StorageBlock`.
    pub(crate) fn unportable(&self, backends: Backends, is_storage: bool) -> Option<String> {
        let holder = self.head().holder?.unless_storage(is_storage);
        self.record().unportable(backends, holder, self.size_in_wgsl(), self.head().element_stride)
    }

    /// The block's size by the rules of the shader's text. [`Schema::size`] can be more, since that
    /// is padded to the whole words that wgpu writes.
    fn size_in_wgsl(&self) -> usize {
        match self.head().source {
            OffsetSource::Shader => self.size().min(self.record().size_in_text()),
            _ => self.size(),
        }
    }

    /// Checks `ty`, packed under `rules`, against this block, and gives the places (offsets and
    /// strides) that the rules give its fields. A field that the shader does not read gets an
    /// absent place. This is how a struct is matched with a module whose members have no names.
    pub(super) fn places_by_bytes(
        &self,
        ty: &'static Type,
        rules: Rules,
        allow_inactive: bool,
    ) -> Result<Place, Error> {
        let options = StructOptions { allow_inactive, ..StructOptions::DEFAULT };
        let packing = Packing { rules, other_layout: "", has_own_block: false };
        self.compare_bytes(ty, Some(packing), &options, |comparison| {
            let root = Place::by_rules(ty, rules);
            let fields = root.inner.into_iter().map(|place| {
                let start = root.offset + place.offset;
                let end = if place.is_tail() { usize::MAX } else { start + place.len };
                let is_read = comparison.reads(start, end);
                if is_read { Place { offset: start, ..place } } else { Place::ABSENT }
            });
            Place::structure(fields.collect())
        })
    }

    /// Compares `rust` with this block. Gives what `on_match` makes of the comparison if they
    /// agree, and otherwise the first difference as an error.
    fn compare_bytes<R>(
        &self,
        rust: &'static Type,
        packing: Option<Packing>,
        options: &StructOptions,
        on_match: impl FnOnce(&ByteComparison<'_>) -> R,
    ) -> Result<R, Error> {
        let tables = self.outline(packing).map_err(|why| self.mismatch(rust.name(), why))?;
        self.with_comparison(&tables, rust, packing, options, |comparison, scratch| {
            let Some((difference, byte)) = comparison.difference_and_byte(scratch) else {
                return Ok(on_match(comparison));
            };
            let mark = byte.map_or(Mark::Size, Mark::Offset);
            let table = side_by_side(&self.columns(comparison), mark);
            let differences = [difference.text.as_str().into()];
            Err(self.list_differences(&rust_type(rust), &table, &differences, 1))
        })
    }

    /// This block's side of a comparison. The error says why its bytes cannot be compared.
    fn outline(&self, packing: Option<Packing>) -> Result<OutlineTables, String> {
        let head = self.head();
        // An outline takes its offsets from each member's `spacing`, which only a shader's reader
        // fills in. Any other schema has its offsets in its places alone.
        let lacks_spacing = head.source != OffsetSource::Shader;
        let spaced = lacks_spacing.then(|| spaced(self.record(), self.root(), self.root().offset));
        let record = spaced.as_ref().unwrap_or(self.record());

        let usage = head.usage.clone().unwrap_or_default();
        let counterpart = packing.map_or(Counterpart::OwnMemory(&usage), |_| Counterpart::Packed);
        let tables = OutlineTables::new(record, head.is_bare, head.language, counterpart);
        tables.check_order()?;
        Ok(tables)
    }

    /// Sets up the comparison of `rust` with this block, and calls `compare` with that and the
    /// scratch memory that it needs. `tables` is the block's [`outline`](Self::outline) for the
    /// same `packing`.
    fn with_comparison<R>(
        &self,
        tables: &OutlineTables,
        rust: &'static Type,
        packing: Option<Packing>,
        options: &StructOptions,
        compare: impl FnOnce(&ByteComparison<'_>, &mut [SwapEntry]) -> R,
    ) -> R {
        let head = self.head();
        let api = Api::of(head.language, head.is_vulkan);
        let comparison = ByteComparison {
            rust,
            packing,
            allow_inactive: options.allow_inactive,
            offset: options.offset,
            outline: tables.outline(),
            block: &match self.name() {
                "" => "the block".into(),
                name => format!("`{}`{}", shown(name), head.at.phrase()),
            },
            is_push_constant: head.kind == BlockKind::PushConstant,
            has_other_shaders: false,
            needed: api.least_buffer(head.kind, self.min_size(), self.size_in_wgsl()),
            stride: head.element_stride,
        };
        let members = tables.nodes.len() + rust.members().len();
        compare(&comparison, &mut vec![SwapEntry::EMPTY; SwapEntry::PER_MEMBER * members])
    }

    /// The Rust side and the shader's side of `comparison`, as the columns of an error's table.
    fn columns(&self, comparison: &ByteComparison<'_>) -> [SideColumn; 2] {
        let ByteComparison { rust, packing, offset, needed, stride, .. } = *comparison;
        let (ours, size) = match packing {
            None => (SideColumn::of_memory(rust, offset.unwrap_or(0)), rust.memory.size),
            Some(Packing { rules, .. }) => {
                let (places, language) = (Place::by_rules(rust, rules), self.head().language);
                (
                    SideColumn::of_fields(&Record::of(rust), Some(&places), language),
                    rules.stride(rust),
                )
            }
        };
        let their_size = match (offset, self.stride()) {
            // A range of push constants need not be as long as the block.
            (Some(_), _) => None,
            // The struct is one element of the run-time array, or what comes before that array.
            (None, Some(stride)) => Some(if self.size() == 0 { stride } else { self.size() }),
            (None, None) => stride.or(Some(needed.max(self.root().offset + self.root().len))),
        };
        [ours.sized(size), SideColumn { size: their_size, ..SideColumn::of_schema(self) }]
    }
}

/// A block that is ready to be compared with the own memory of many structs. Making its outline
/// takes far longer than one comparison.
#[cfg(feature = "audit")]
pub(crate) struct OutlinedBlock {
    schema: Schema,
    tables: OutlineTables,
}

#[cfg(feature = "audit")]
impl OutlinedBlock {
    /// Outlines `schema`. Gives `None` if no struct's own memory can match it.
    pub fn new(schema: Schema) -> Option<OutlinedBlock> {
        let schema = schema.usable().ok()?;
        let tables = schema.outline(None).ok()?;
        Some(OutlinedBlock { schema, tables })
    }

    /// Whether [`Schema::check_own_bytes`] would pass. This is quicker, since it words no error.
    pub fn matches(&self, ty: &'static Type, options: &StructOptions) -> bool {
        self.schema.with_comparison(&self.tables, ty, None, options, |comparison, scratch| {
            comparison.passes(scratch)
        })
    }
}

/// A copy of `record` with only its active members, whose `spacing` is filled in from `place`.
/// `start` is added to each member's offset.
fn spaced(record: &Record, place: &Place, start: usize) -> Record {
    let members = record.members.iter().zip(&place.inner).filter_map(|(member, place)| {
        let mut spaced = member_at(member.name.to_string(), &member.ty, place)?;
        spaced.spacing.offset += start;
        Some(Declaration { is_nameless: member.is_nameless, at: member.at.clone(), ..spaced })
    });
    Record::new(record.name.clone(), members.collect())
}

/// Declares a member `name` of the type `ty`, with the spacing of `place`. Gives `None` if the
/// member is inactive.
fn member_at(name: String, ty: &Declared, place: &Place) -> Option<Declaration> {
    let mut spacing = Spacing::default();
    let ty = match (ty, place.shape) {
        (_, Shape::Absent) => return None,
        (Declared::Struct(record), _) => Declared::Struct(Arc::new(spaced(record, place, 0))),
        (Declared::Array(element, len), Shape::Even { count, stride, .. }) => {
            let first = member_at(name.clone(), element, place.member(0))?;
            spacing = first.spacing;
            spacing.strides.insert(0, stride);
            first.ty.array(len.map(|_| count))
        }
        // No stride describes unevenly spaced elements, so each becomes a member of a made-up
        // struct.
        (Declared::Array(element, _), _) => {
            let elements =
                place.inner.iter().enumerate().filter_map(|(index, place)| {
                    member_at(format!("{name}[{index}]"), element, place)
                });
            Declared::Struct(Arc::new(Record::new("", elements.collect())))
        }
        (_, Shape::Strided { basic, columns, scalars }) => {
            spacing.row_major = scalars != basic.scalar.size();
            spacing.matrix_stride = if spacing.row_major { scalars } else { columns };
            ty.clone()
        }
        _ => ty.clone(),
    };
    spacing.offset = place.offset;
    Some(Declaration { spacing, ..Declaration::new(name, ty) })
}
