//! Moves values between blocks of different schemas.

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
        if let (Some(changes), BlockKind::Storage) = (old.changes.successor(), schema.kind()) {
            self.changes = changes;
            self.earlier = std::mem::take(&mut old.earlier);
            self.earlier.push(old);
        }
        Ok(dropped)
    }

    /// Takes each value whose path and type both blocks have, and leaves the others alone. The
    /// run-time array gets the length of `other`'s. A block that only wraps one struct is seen
    /// through, and a member with no name is taken only to the same offset.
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

    /// Does to `uploaded`, which are a buffer's bytes with all that shaders wrote there, what was
    /// done to this block since its last upload.
    pub(crate) fn replay(&self, uploaded: &[u8]) -> Result<DynamicBlock, Error> {
        let first = self.earlier.first().unwrap_or(self);
        let mut merged = DynamicBlock::from_bytes(&first.schema, uploaded)?;
        for stage in self.earlier.iter().chain([self]) {
            merged.set_schema(&stage.schema)?;
            merged.resize(stage.len)?;
            for part in stage.set_parts() {
                merged.bytes[part.clone()].copy_from_slice(&stage.bytes[part]);
            }
        }
        Ok(merged)
    }
}

/// A struct's members, and where they are in their block.
#[derive(Clone, Copy)]
struct Body<'a> {
    record: &'a Record,
    at: At<'a>,
}

/// Picks each block, or the struct that it wraps, so that the two have a member in common.
fn bodies<'a>(from: &'a Schema, to: &'a Schema) -> (Body<'a>, Body<'a>) {
    let [[from, from_inner], [to, to_inner]] = [from, to].map(|schema| {
        let outer = Body { record: schema.record(), at: At::root(schema.root()) };
        let wrapped = outer.record.wrapped();
        [outer, wrapped.map_or(outer, |(_, record)| Body { record, at: outer.at.member(0) })]
    });
    [(from, to), (from, to_inner), (from_inner, to), (from_inner, to_inner)]
        .into_iter()
        .find(|&(from, to)| partners(from, to).any(|(_, partner)| partner.is_some()))
        .unwrap_or((from_inner, to_inner))
}

/// The index of each member of `from`, and that of the member of `to` that takes its values.
fn partners(from: Body<'_>, to: Body<'_>) -> impl Iterator<Item = (usize, Option<usize>)> {
    let by_offset = OnceCell::<HashMap<usize, usize>>::new();
    let any_nameless = to.record.members.iter().any(|member| member.is_nameless);
    from.record.members.iter().enumerate().map(move |(index, ours)| {
        let has_names = |&other: &usize| !ours.is_nameless && !to.record.members[other].is_nameless;
        let partner = to.record.index_of(&ours.name).filter(has_names).or_else(|| {
            if !ours.is_nameless && !any_nameless {
                return None;
            }
            // A nameless member is named by its index, which shifts when one is put before it.
            let offsets = (0..to.record.members.len()).map(|at| (to.at.member(at).offset, at));
            let at = from.at.member(index);
            let other = *by_offset.get_or_init(|| offsets.collect()).get(&at.offset)?;
            let is_alike = ours.ty.lengths().eq(to.record.members[other].ty.lengths())
                && at.stride() == to.at.member(other).stride();
            (is_alike && !has_names(&other)).then_some(other)
        });
        (index, partner.filter(|&other| same_kind(&ours.ty, &to.record.members[other].ty)))
    })
}

/// Whether the two have as many array levels, around the same basic type or around structs.
fn same_kind(ours: &Declared, theirs: &Declared) -> bool {
    ours.lengths().count() == theirs.lengths().count()
        && ours.innermost().as_basic() == theirs.innermost().as_basic()
}

struct Copier<'a> {
    from: &'a DynamicBlock,
    to: &'a mut DynamicBlock,
    /// Leads to the value that is being copied, with `[]` for each index.
    path: String,
    dropped: Vec<String>,
    /// The paths in `dropped`.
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

    fn drop_value(&mut self) {
        if !self.seen.contains(&self.path) {
            self.seen.insert(self.path.clone());
            self.dropped.push(self.path.clone());
        }
    }

    fn members(&mut self, from: Body<'_>, to: Body<'_>) {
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
                copier.members(Body { record: ours, at: from }, Body { record: theirs, at: to });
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

    fn basic(&mut self, basic: Basic, from: At<'_>, to: At<'_>) {
        let size = basic.scalar.size();
        for (source, target) in from.scalars(basic).zip(to.scalars(basic)) {
            self.to.bytes[target..][..size].copy_from_slice(&self.from.bytes[source..][..size]);
        }
        self.to.changes.add(to.offset..to.offset + to.place.len, &Shape::Struct);
    }
}
