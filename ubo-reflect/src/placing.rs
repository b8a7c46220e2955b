//! Applies ubo-layout's rules to what a shader declares, and finds which rules a module obeys.

use std::sync::Arc;

use ubo_layout::{Extent, Rules, Standard, round_up};

use crate::fault::{Result, faults};
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record, Spacing};

/// The extent of `member` if it had `lengths`, and its spacing but for the offset. `of_struct`
/// gives the extent of a struct inside it.
fn measure(
    member: &Declaration,
    lengths: &[Option<usize>],
    rules: Rules,
    of_struct: impl Fn(&Record) -> Option<Extent>,
) -> Option<(Extent, Spacing)> {
    let mut spacing = Spacing::default();
    let mut extent = match member.ty.innermost() {
        Declared::Basic(basic, _) => {
            spacing.row_major = rules.row_major && basic.is_matrix();
            spacing.matrix_stride = rules.matrix_stride(*basic);
            rules.basic(*basic)
        }
        other => of_struct(other.as_record()?)?,
    };
    for len in lengths.iter().rev() {
        spacing.strides.insert(0, rules.stride_of(extent));
        extent = rules.array(extent, len.unwrap_or(0));
    }
    Some((extent, spacing))
}

impl Declaration {
    /// The extent of a Rust field for this member under `standard`, if that has the member's
    /// strides.
    pub(crate) fn field_extent(&self, standard: Standard) -> Option<Extent> {
        let rules = Rules { standard, row_major: self.spacing.row_major };
        let lengths: Vec<_> = self.ty.lengths().collect();
        let (extent, spacing) = measure(self, &lengths, rules, |inner| inner.obeys(standard))?;
        (Spacing { offset: self.spacing.offset, ..spacing } == self.spacing).then_some(extent)
    }
}

impl Record {
    /// Gives the members their spacing. Their own structs have theirs already. With `row_major` in
    /// `rules`, all matrices are. Only Vulkan lets an `offset` fall below the end of the member
    /// before.
    pub(crate) fn lay_out(mut self, rules: Rules, offsets_may_fall: bool) -> Result<Record> {
        let mut placer = rules.placer();
        let mut end = 0;
        for member in &mut self.members {
            let lengths = member.default_lengths.clone();
            let lengths = lengths.unwrap_or_else(|| member.ty.lengths().collect());
            let rules = Rules { row_major: rules.row_major || member.row_major, ..rules };
            let (extent, spacing) = measure(member, &lengths, rules, |inner| Some(inner.extent()))
                .expect("a reader's types are all known");
            if let Some(offset) = member.offset {
                let (name, at) = (member.name.clone(), member.at.clone());
                if offset % extent.align != 0 {
                    return Err(
                        Misplaced::Unaligned { name, at, offset, align: extent.align }.into()
                    );
                }
                if offset < placer.end && !offsets_may_fall {
                    return Err(Misplaced::Falls { name, at, offset, end: placer.end }.into());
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

    /// Call this once the members have their spacing. Fails if any overlap.
    pub(crate) fn placed(mut self) -> Result<Record> {
        self.totals.span = self.checked_span()?;
        self.totals.obeys = Standard::ALL.map(|standard| self.extent_as_glsl_struct(standard));
        Ok(self)
    }

    /// Once the record is placed by rules: what it takes under them.
    pub(crate) fn extent(&self) -> Extent {
        self.totals.extent
    }

    /// What a `GlslStruct` of these members takes under `standard`, if that gives them their
    /// spacing.
    pub(crate) fn obeys(&self, standard: Standard) -> Option<Extent> {
        self.totals.obeys[standard as usize]
    }

    /// The fields of a `GlslStruct` can have a `size`, but no `offset` or `align`.
    fn extent_as_glsl_struct(&self, standard: Standard) -> Option<Extent> {
        let mut placer = standard.rules().placer();
        for member in &self.members {
            let extent = member.field_extent(standard)?;
            if placer.place_field(extent, None, 1, member.size.unwrap_or(0))
                != member.spacing.offset
            {
                return None;
            }
        }
        Some(placer.finish())
    }

    /// A `GlslStruct` takes no `align`, so where WGSL's leaves a gap, the member before gets a
    /// `size`.
    fn pad_with_sizes(&mut self) {
        let extents = self.members.iter().filter_map(|member| member.field_extent(Standard::Wgsl));
        let extents: Vec<Extent> = extents.collect();
        let mut next_offset = self.extent().size;
        let mut next_align = extents.iter().fold(1, |all, own| all.max(own.align));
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
    enum Misplaced {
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
