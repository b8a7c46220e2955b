//! Gives the members of a record their offsets and strides (their `Spacing`), by ubo-layout's
//! rules. An `Extent` is a size with an alignment.
//!
//! The readers of text call [`Record::lay_out`], inner structs first. Under std140,
//! `{ float a; vec3 b; float c[2]; }` gets the offsets 0, 16 and 32, a stride of 16 for `c`, and an
//! extent of 64 bytes aligned to 16. A SPIR-V module brings its own offsets, so its reader calls
//! only [`Record::placed`].
//!
//! Either way, the record then notes which of the four standard layouts would give a Rust struct
//! these same offsets.

use std::sync::Arc;

use ubo_layout::{Extent, Rules, Standard, round_up};

use crate::fault::{Result, faults};
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record, Spacing};

/// The extent that `member` has under `rules` if its array levels have these `lengths`, and its
/// strides, in a spacing whose offset is 0. `struct_extent` gives the extent of a struct inside the
/// member. `None` if that gives none, or if the member's type is unknown.
fn measure(
    member: &Declaration,
    lengths: &[Option<usize>],
    rules: Rules,
    struct_extent: impl Fn(&Record) -> Option<Extent>,
) -> Option<(Extent, Spacing)> {
    let mut spacing = Spacing::default();
    let mut extent = match member.ty.innermost() {
        Declared::Basic(basic, _) => {
            spacing.row_major = rules.row_major && basic.is_matrix();
            spacing.matrix_stride = rules.matrix_stride(*basic);
            rules.basic(*basic)
        }
        other => struct_extent(other.as_record()?)?,
    };
    for len in lengths.iter().rev() {
        spacing.strides.insert(0, rules.stride_of(extent));
        extent = rules.array(extent, len.unwrap_or(0));
    }
    Some((extent, spacing))
}

impl Declaration {
    /// The extent of a Rust field for this member under `standard`. `None` if `standard` would give
    /// the field other strides than the member has, or other offsets inside a struct.
    pub(crate) fn field_extent(&self, standard: Standard) -> Option<Extent> {
        let rules = Rules { standard, row_major: self.spacing.row_major };
        let lengths: Vec<_> = self.ty.lengths().collect();
        let (extent, spacing) = measure(self, &lengths, rules, |inner| inner.obeys(standard))?;
        (Spacing { offset: self.spacing.offset, ..spacing } == self.spacing).then_some(extent)
    }
}

impl Record {
    /// Gives the members their spacing under `rules`. The structs inside them have theirs already.
    /// If `rules` says `row_major`, every matrix is row-major.
    ///
    /// Fails if an explicit `offset` is misaligned, or lies before the end of the previous member.
    /// Vulkan allows the second, and `offsets_may_fall` says so.
    pub(crate) fn lay_out(mut self, rules: Rules, offsets_may_fall: bool) -> Result<Record> {
        let mut placer = rules.placer();
        // An offset may fall, so the last member need not be the one that ends last.
        let mut end = 0;
        for member in &mut self.members {
            // Specializing a constant changes a length, but moves no offset.
            let lengths = member.default_lengths.clone();
            let lengths = lengths.unwrap_or_else(|| member.ty.lengths().collect());
            let rules = Rules { row_major: rules.row_major || member.row_major, ..rules };
            let (extent, spacing) = measure(member, &lengths, rules, |inner| Some(inner.extent()))
                .expect("a reader's types are all known");

            if let Some(offset) = member.offset {
                let (name, at) = (member.name.clone(), member.at.clone());
                if offset % extent.align != 0 {
                    return Err(
                        BadOffset::Unaligned { name, at, offset, align: extent.align }.into()
                    );
                }
                if offset < placer.end && !offsets_may_fall {
                    return Err(BadOffset::Falls { name, at, offset, end: placer.end }.into());
                }
                placer.end = offset;
            }

            let (align, size) = (member.align.unwrap_or(1), member.size.unwrap_or(0));
            member.spacing =
                Spacing { offset: placer.place_field(extent, None, align, size), ..spacing };
            end = end.max(placer.end);
        }

        placer.end = end;
        self.totals.extent = placer.finish();
        if rules.standard == Standard::Wgsl {
            self.pad_with_sizes();
        }
        self.placed()
    }

    /// Finishes a record whose members have their spacing: notes where its last scalar ends, and
    /// which standards it obeys. Fails if any members overlap.
    pub(crate) fn placed(mut self) -> Result<Record> {
        self.totals.span = self.checked_span()?;
        self.totals.obeys = Standard::ALL.map(|standard| self.extent_as_glsl_struct(standard));
        Ok(self)
    }

    /// The record's size and alignment under the rules that [`Record::lay_out`] applied.
    pub(crate) fn extent(&self) -> Extent {
        self.totals.extent
    }

    /// The extent of a Rust struct that derives `GlslStruct` and has these members, under
    /// `standard`. `None` if `standard` would give it other offsets or strides than the members
    /// have.
    pub(crate) fn obeys(&self, standard: Standard) -> Option<Extent> {
        self.totals.obeys[standard as usize]
    }

    /// Works out [`Record::obeys`]. The fields of a `GlslStruct` can have the option `size`, but
    /// not `offset` or `align`, so only `size` is applied.
    fn extent_as_glsl_struct(&self, standard: Standard) -> Option<Extent> {
        let mut placer = standard.rules().placer();
        for member in &self.members {
            let extent = member.field_extent(standard)?;
            let offset = placer.place_field(extent, None, 1, member.size.unwrap_or(0));
            if offset != member.spacing.offset {
                return None;
            }
        }
        Some(placer.finish())
    }

    /// Expresses WGSL's `@align` in options that a `GlslStruct` has. It takes no `align`, so
    /// wherever an `@align` leaves a gap, the member before the gap gets a `size` that fills it.
    fn pad_with_sizes(&mut self) {
        let extents = self.members.iter().filter_map(|member| member.field_extent(Standard::Wgsl));
        let extents: Vec<Extent> = extents.collect();

        // The walk goes backwards. What follows the last member is the end of the struct.
        let mut next_offset = self.extent().size;
        let mut next_align = extents.iter().fold(1, |largest, own| largest.max(own.align));
        for (member, own) in self.members.iter_mut().zip(extents).rev() {
            let offset = member.spacing.offset;
            let end = offset + own.size.max(member.size.unwrap_or(0));
            if !member.is_tail() && round_up(end, next_align) != next_offset {
                member.size = Some(next_offset - offset);
            }
            (next_offset, next_align) = (offset, own.align);
        }
    }
}

faults!(
    #[cures(_)]
    enum BadOffset {
        #[says("the offset of `{name}` at {at} is {offset}: use a multiple of {align}")]
        Unaligned { name: Arc<str>, at: Location, offset: usize, align: usize },
        #[says(
            "the offset of `{name}` at {at} is {offset}, but the member before it ends at {end}: \
             raise it. Offsets may fall only in Vulkan, so for that add `set = 0` to the block's \
             `layout(...)`"
        )]
        Falls { name: Arc<str>, at: Location, offset: usize, end: usize },
    }
);
