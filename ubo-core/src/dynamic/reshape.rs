//! Moves a block's values to another schema.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::DynamicBlock;
use crate::schema::{Declared, Record, Schema};
use ubo_layout::{MAX_SIZE, Place};

impl DynamicBlock {
    /// Takes the schema of a reloaded shader, and keeps each value whose path and type still exist. New
    /// members are zeros. Gives the paths of the values that were dropped, each as short as it can be.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let old = Schema::std140("Fog").member::<f32>("start").member::<f32>("density").finish()?;
    /// let new = Schema::std140("Fog").member::<[f32; 3]>("color").member::<f32>("density").finish()?;
    /// let mut fog = DynamicBlock::new(&old);
    /// fog.set("density", &0.5_f32)?;
    /// assert_eq!(fog.set_schema(&new), ["start"]);
    /// assert_eq!(fog.get::<f32>("density")?, 0.5);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn set_schema(&mut self, schema: &Schema) -> Vec<String> {
        let mut new = DynamicBlock::new(schema);
        let tail =
            schema.record().members.iter().find(|member| member.ty.lengths().next() == Some(None));
        let old_len =
            tail.and_then(|tail| self.schema.record().member(&tail.name)?.ty.lengths().next());
        if let (Some(len), Some(stride)) = (old_len, schema.stride()) {
            // If memory runs out, the array stays empty, and its path is among those that were dropped.
            new.resize(len.unwrap_or(self.len).min((MAX_SIZE - schema.size()) / stride)).ok();
        }
        let mut mover = Mover { old: self, new: &mut new, dropped: Vec::new() };
        match (self.whole().is_ok(), mover.new.whole().is_ok()) {
            (true, true) => mover.members(
                self.schema.record(),
                At::root(&self.schema),
                schema.record(),
                At::root(schema),
                &String::new,
            ),
            _ => mover
                .dropped
                .extend(self.schema.record().members.iter().map(|member| (*member.name).into())),
        }
        let dropped = mover.dropped;
        *self = new;
        dropped
    }
}

/// A place, and its offset in the block.
#[derive(Clone, Copy)]
struct At<'a>(&'a Place, usize);

impl<'a> At<'a> {
    fn root(schema: &'a Schema) -> At<'a> {
        At(schema.root(), schema.root().offset)
    }

    fn member(self, index: usize) -> At<'a> {
        At(self.0.member(index), self.1 + self.0.member(index).offset)
    }

    fn element(self, index: usize) -> At<'a> {
        let (place, start) = self.0.element(index);
        At(place, self.1 + start + place.offset)
    }
}

struct Mover<'a> {
    old: &'a DynamicBlock,
    new: &'a mut DynamicBlock,
    dropped: Vec<String>,
}

/// Spells a path, which is needed only for what is dropped.
type Path<'a> = &'a dyn Fn() -> String;

impl Mover<'_> {
    fn members(&mut self, old: &Record, from: At<'_>, new: &Record, to: At<'_>, path: Path<'_>) {
        for (index, member) in old.members.iter().enumerate() {
            let path = || path() + &member.name;
            match new.index_of(&member.name) {
                Some(other) => self.value(
                    &member.ty,
                    from.member(index),
                    &new.members[other].ty,
                    to.member(other),
                    &path,
                ),
                None => self.dropped.push(path()),
            }
        }
    }

    fn value(&mut self, old: &Declared, from: At<'_>, new: &Declared, to: At<'_>, path: Path<'_>) {
        let same_kind = old.lengths().count() == new.lengths().count()
            && old.innermost().as_basic() == new.innermost().as_basic();
        match (old, new) {
            _ if from.0.is_absent() => {}
            _ if to.0.is_absent() || !same_kind => self.dropped.push(path()),
            (Declared::Struct(old), Declared::Struct(new)) => {
                self.members(old, from, new, to, &|| path() + ".")
            }
            (Declared::Array(old, len), Declared::Array(new, room)) => {
                let (len, room) = (len.unwrap_or(self.old.len), room.unwrap_or(self.new.len));
                if room == 0 && len > 0 {
                    return self.dropped.push(path());
                }
                for index in 0..len {
                    let to = if index < room { to.element(index) } else { At(Place::absent(), 0) };
                    self.value(old, from.element(index), new, to, &|| {
                        format!("{}[{index}]", path())
                    });
                }
            }
            (&Declared::Basic(basic, _), _) => {
                let size = basic.scalar.size();
                let offset = |at: At<'_>, column: usize, row: usize| {
                    let (columns, scalars) = at.0.shape.strides(basic);
                    at.1 + column * columns + row * scalars
                };
                for (column, row) in (0..basic.columns.into())
                    .flat_map(|column| (0..basic.rows.into()).map(move |row| (column, row)))
                {
                    self.new.bytes[offset(to, column, row)..][..size]
                        .copy_from_slice(&self.old.bytes[offset(from, column, row)..][..size]);
                }
            }
            _ => self.dropped.push(path()),
        }
    }
}
