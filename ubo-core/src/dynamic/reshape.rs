//! Moves values from a `DynamicBlock` to one of another schema, as when a shader is reloaded with a
//! member added, removed or moved. The members of the two are paired by name and type, and each
//! scalar is copied from its old offset to its new one. What has no partner is dropped, and the
//! user gets its path.
//!
//! In this file `from` and `ours` are the block that has the values, and `to` and `theirs` the one
//! that takes them.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::block::DynamicBlock;
use crate::error::Error;
use crate::schema::{At, Declared, Record, Schema};
use ubo_layout::{Basic, BlockKind, Shape};

impl DynamicBlock {
    /// Takes the schema of a reloaded shader, and keeps the values that
    /// [`copy_from`](Self::copy_from) would take. New members are zeros. Gives the paths of the
    /// values that were dropped.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let old = Schema::std140("Fog").typed("start", "float").typed("end", "float").finish()?;
    /// let mut fog = DynamicBlock::new(&old)?;
    /// fog.set("end", &50.0_f32)?;
    ///
    /// let new = Schema::std140("Fog").typed("color", "vec3").typed("end", "float").finish()?;
    /// assert_eq!(fog.set_schema(&new)?, ["start"]);
    /// assert_eq!(fog.get::<f32>("end")?, 50.0);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if the block would pass 2 GiB, or what
    /// memory holds.
    pub fn set_schema(&mut self, schema: &Schema) -> Result<Vec<String>, Error> {
        if self.schema == *schema {
            self.schema = schema.clone();
            self.changes.add_resize(0..0);
            return Ok(Vec::new());
        }

        let mut new = DynamicBlock::new(schema)?;
        let dropped = new.copy_from(self)?;
        let mut old = std::mem::replace(self, new);
        // A storage buffer may hold values that only shaders wrote. Keep the old block, so that the
        // next upload can move those too.
        if let (Some(changes), BlockKind::Storage) = (old.changes.successor(), schema.kind()) {
            self.changes = changes;
            self.earlier = std::mem::take(&mut old.earlier);
            self.earlier.push(old);
        }
        Ok(dropped)
    }

    /// Copies from `other` each value whose path and type both blocks have, and leaves the rest
    /// alone. The run-time array gets the length of `other`'s. If a block only wraps one struct,
    /// that struct's members count as its own. A member with no name, as in stripped SPIR-V, is
    /// copied only to one at the same offset.
    ///
    /// Gives the paths in `other` that it could not take. An array is named once: `lights[].on` is
    /// that member of its elements, and `taps[4..]` the elements that did not fit.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let old = Schema::std140("Fog").typed("start", "float").typed("end", "float").finish()?;
    /// let new = Schema::std140("Fog").typed("color", "vec3").typed("end", "float").finish()?;
    /// let (mut edited, mut defaults) = (DynamicBlock::new(&old)?, DynamicBlock::new(&new)?);
    /// edited.set("end", &50.0_f32)?;
    /// defaults.set("color", &[0.5_f32; 3])?;
    ///
    /// assert_eq!(defaults.copy_from(&edited)?, ["start"]);
    /// assert_eq!((defaults.get("color")?, defaults.get("end")?), ([0.5_f32; 3], 50.0_f32));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`resize`](Self::resize).
    pub fn copy_from(&mut self, other: &DynamicBlock) -> Result<Vec<String>, Error> {
        let schema = self.schema.clone();
        let (from, to) = bodies(&other.schema, &schema);

        // Resize the run-time array first: that is the one step that can fail.
        for (index, partner) in partners(from, to) {
            let fills_tail = partner.is_some_and(|partner| to.at.member(partner).place.is_tail());
            if let (true, Declared::Array(_, len)) = (fills_tail, &from.record.members[index].ty) {
                self.resize(len.unwrap_or(other.len))?;
            }
        }

        let mut copier = Copier {
            from: other,
            to: self,
            path: String::new(),
            dropped: Vec::new(),
            seen: HashSet::new(),
        };
        copier.members(from, to);
        Ok(copier.dropped)
    }

    /// Merges what the user has changed with what shaders have written. `uploaded` is the buffer's
    /// present bytes, which are laid out by the schema of the last upload. Each change of schema,
    /// resize and write since then is done to them again.
    pub(crate) fn replay(&self, uploaded: &[u8]) -> Result<DynamicBlock, Error> {
        let first = self.earlier.first().unwrap_or(self);
        let mut merged = DynamicBlock::from_bytes(&first.schema, uploaded)?;
        for stage in self.earlier.iter().chain([self]) {
            merged.set_schema(&stage.schema)?;
            merged.resize(stage.len)?;
            for range in stage.written_ranges() {
                merged.bytes[range.clone()].copy_from_slice(&stage.bytes[range]);
            }
        }
        Ok(merged)
    }
}

/// A struct's members, and where they are in their block.
#[derive(Clone, Copy)]
struct PlacedRecord<'a> {
    record: &'a Record,
    at: At<'a>,
}

/// Picks for each side the block itself, or the struct that it only wraps, so that the two have a
/// member in common.
fn bodies<'a>(from: &'a Schema, to: &'a Schema) -> (PlacedRecord<'a>, PlacedRecord<'a>) {
    let [[from, from_inner], [to, to_inner]] = [from, to].map(|schema| {
        let outer = PlacedRecord { record: schema.record(), at: At::root(schema.root()) };
        let wrapped = outer.record.wrapped();
        [
            outer,
            wrapped.map_or(outer, |(_, record)| PlacedRecord { record, at: outer.at.member(0) }),
        ]
    });
    [(from, to), (from, to_inner), (from_inner, to), (from_inner, to_inner)]
        .into_iter()
        .find(|&(from, to)| partners(from, to).any(|(_, partner)| partner.is_some()))
        .unwrap_or((from_inner, to_inner))
}

/// The index of each member of `from`, with that of the member of `to` that takes its values. Two
/// members are partners if they have the same name, or if one has no name and they lie alike. Their
/// types must be of the same kind too.
fn partners(
    from: PlacedRecord<'_>,
    to: PlacedRecord<'_>,
) -> impl Iterator<Item = (usize, Option<usize>)> {
    let by_offset = OnceCell::<HashMap<usize, usize>>::new();
    let any_nameless = to.record.members.iter().any(|member| member.is_nameless);
    from.record.members.iter().enumerate().map(move |(index, ours)| {
        let both_named =
            |&other: &usize| !ours.is_nameless && !to.record.members[other].is_nameless;
        let partner = to.record.index_of(&ours.name).filter(both_named).or_else(|| {
            if !ours.is_nameless && !any_nameless {
                return None;
            }
            // A nameless member's made-up name has its index, which shifts when a member is put
            // before it. So go by the offset.
            let offsets =
                (0..to.record.members.len()).map(|other| (to.at.member(other).offset, other));
            let at = from.at.member(index);
            let other = *by_offset.get_or_init(|| offsets.collect()).get(&at.offset)?;
            let is_alike = ours.ty.lengths().eq(to.record.members[other].ty.lengths())
                && at.stride() == to.at.member(other).stride();
            (is_alike && !both_named(&other)).then_some(other)
        });
        (index, partner.filter(|&other| same_kind(&ours.ty, &to.record.members[other].ty)))
    })
}

/// Whether the two have as many array levels, around the same basic type or around structs.
fn same_kind(ours: &Declared, theirs: &Declared) -> bool {
    ours.lengths().count() == theirs.lengths().count()
        && ours.innermost().as_basic() == theirs.innermost().as_basic()
}

/// Walks the types of two blocks together, copies what they share, and notes what it drops.
struct Copier<'a> {
    from: &'a DynamicBlock,
    to: &'a mut DynamicBlock,
    /// The path of the value that is being copied, with `[]` for each index.
    path: String,
    /// The paths of the values that could not be copied, in order.
    dropped: Vec<String>,
    /// The same paths, so that one in an array is listed only once.
    seen: HashSet<String>,
}

impl Copier<'_> {
    /// Runs `visit` with `step` added to the path.
    fn inside(&mut self, step: &str, visit: impl FnOnce(&mut Self)) {
        let len = self.path.len();
        self.path += step;
        visit(self);
        self.path.truncate(len);
    }

    /// Notes that the value at the present path has nowhere to go.
    fn drop_value(&mut self) {
        if !self.seen.contains(&self.path) {
            self.seen.insert(self.path.clone());
            self.dropped.push(self.path.clone());
        }
    }

    fn members(&mut self, from: PlacedRecord<'_>, to: PlacedRecord<'_>) {
        for (index, partner) in partners(from, to) {
            let (ours, at) = (&from.record.members[index], from.at.member(index));
            self.inside(&ours.name, |copier| match partner {
                Some(other) => {
                    copier.value(&ours.ty, at, &to.record.members[other].ty, to.at.member(other));
                }
                None => copier.drop_value(),
            });
        }
    }

    fn value(&mut self, ours: &Declared, from: At<'_>, theirs: &Declared, to: At<'_>) {
        match (ours, theirs) {
            _ if from.place.is_absent() => {}
            _ if to.place.is_absent() => self.drop_value(),
            (Declared::Struct(ours), Declared::Struct(theirs)) => self.inside(".", |copier| {
                copier.members(
                    PlacedRecord { record: ours, at: from },
                    PlacedRecord { record: theirs, at: to },
                );
            }),
            (Declared::Array(ours, len), Declared::Array(theirs, capacity)) => {
                let (len, capacity) =
                    (len.unwrap_or(self.from.len), capacity.unwrap_or(self.to.len));
                self.inside("[]", |copier| {
                    for index in 0..len.min(capacity) {
                        copier.value(ours, from.element(index), theirs, to.element(index));
                    }
                });
                if len > capacity {
                    self.inside(&format!("[{capacity}..]"), Self::drop_value);
                }
            }
            (&Declared::Basic(basic, _), _) => self.basic(basic, from, to),
            _ => self.drop_value(),
        }
    }

    /// Copies a scalar, a vector or a matrix. It goes scalar by scalar, since the two sides may
    /// have other strides or another major axis.
    fn basic(&mut self, basic: Basic, from: At<'_>, to: At<'_>) {
        let size = basic.scalar.size();
        for (source, target) in from.scalars(basic).zip(to.scalars(basic)) {
            self.to.bytes[target..][..size].copy_from_slice(&self.from.bytes[source..][..size]);
        }
        self.to.changes.add(to.offset..to.offset + to.place.len, &Shape::Struct);
    }
}
