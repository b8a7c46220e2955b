//! Sets and reads any part of a `DynamicBlock` as a flat list of `f64`, for editors and files that
//! do not know its Rust type. A `mat2` is four numbers, and an array of structs is all the scalars
//! of each element in turn. This file walks the part's type to find each scalar, and `scalars.rs`
//! converts it. The same walk prints the values for `Display`.

use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use super::block::DynamicBlock;
use super::scalars::{MAX_SCALAR_SIZE, StoredScalar, encode};
use super::values::SchemaPath;
use crate::error::{Error, ErrorKind};
use crate::schema::{At, Declared, Found, MemberInfo};
use ubo_layout::Scalar;

/// The most scalars that `Display` prints for one member.
const MOST_SHOWN: usize = 64;

/// A scalar's type, and its offset in the block unless it is inactive.
type ScalarAt = (Scalar, Option<usize>);

impl DynamicBlock {
    /// Sets every scalar of the part at `path`, in the shader's order and column by column. Floats
    /// are rounded to their type, and a `bool` is 0 or 1. The run-time array gets as many elements
    /// as there are numbers for. It suits values from a file or a slider.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let schema = Schema::std140("Grid").typed("cells", "ivec2").finish()?;
    /// let mut grid = DynamicBlock::new(&schema)?;
    /// grid.set_numbers("cells", &[16.0, 9.0])?;
    /// assert_eq!(grid.get::<[i32; 2]>("cells")?, [16, 9]);
    ///
    /// assert!(grid.set_numbers("cells", &[4.0, 0.5]).is_err()); // An `int` cannot be 0.5.
    /// assert_eq!(grid.numbers("cells")?, [16.0, 9.0]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`set`](Self::set), and [`OutOfRange`](ErrorKind::OutOfRange) for too few or too
    /// many numbers. It is [`InvalidValue`](ErrorKind::InvalidValue) if a number would become
    /// infinite as a float, or if an integer or a `bool` cannot hold it. An integer cannot be set
    /// to 2^53 or more either, since an `f64` may have rounded that already.
    pub fn set_numbers(&mut self, path: &str, numbers: &[f64]) -> Result<(), Error> {
        let schema = self.schema.clone();
        let found = SchemaPath { schema: &schema, path }.find(self.bytes.len())?;

        // `len` is the length that the run-time array will have.
        let (len, each) = match &*found.ty {
            Declared::Array(_, None) => {
                (numbers.len() / scalar_count(&found.ty, 1).max(1), " for each element")
            }
            _ => (self.len, ""),
        };
        if scalar_count(&found.ty, len) != numbers.len() {
            let message = format!(
                "`{path}` (`{}`) has {} numbers{each}, but {} were given: pass that many",
                found.ty.name(schema.head().language),
                scalar_count(&found.ty, 1),
                numbers.len()
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }

        // Try every number before writing any, so that an error changes nothing.
        let mut rest = numbers.iter();
        let refused = found.scalars(len, &mut |(scalar, _)| {
            let number = *rest.next()?;
            Some(cannot_hold(path, scalar, number, encode(scalar, number).err()?))
        });
        refused.map_or_else(|| self.resize(len), Err)?;

        let (mut rest, mut end) = (numbers.iter(), found.start);
        found.scalars::<()>(len, &mut |(scalar, offset)| {
            let bytes = encode(scalar, *rest.next()?).ok()?;
            self.bytes[offset?..][..scalar.size()].copy_from_slice(&bytes[..scalar.size()]);
            end = end.max(offset? + scalar.size());
            None
        });
        self.changes.add(found.start..end, &found.place.shape);
        Ok(())
    }

    /// Every scalar of the part at `path`, in the order of [`set_numbers`](Self::set_numbers).
    ///
    /// # Errors
    ///
    /// Those of [`get`](Self::get), and [`InvalidValue`](ErrorKind::InvalidValue) for an integer of
    /// 2^53 or more, which only `get` reads exactly.
    pub fn numbers(&self, path: &str) -> Result<Vec<f64>, Error> {
        let found = self.find(path)?;
        let mut numbers = Vec::new();
        if numbers.try_reserve_exact(scalar_count(&found.ty, self.len)).is_err() {
            let message = format!(
                "the numbers of `{path}` are more than memory holds: read an element at a time"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }

        let inexact = found.scalars(self.len, &mut |scalar_at| {
            let number = self.number(scalar_at);
            numbers.extend(number.to_f64());
            number.to_f64().is_none().then_some(number)
        });
        let Some(number) = inexact else { return Ok(numbers) };
        let message =
            format!("`{path}` holds {number}, which is too large for an `f64`: read it with `get`");
        Err(Error::new(ErrorKind::InvalidValue, message))
    }

    fn find<'a>(&'a self, path: &'a str) -> Result<Found<'a>, Error> {
        SchemaPath { schema: &self.schema, path }.find(self.bytes.len())
    }

    /// Reads one scalar. An inactive one is 0.
    fn number(&self, (scalar, offset): ScalarAt) -> StoredScalar {
        let bytes = offset.map_or(&[0; MAX_SCALAR_SIZE][..], |offset| &self.bytes[offset..]);
        StoredScalar::decode(scalar, &bytes[..scalar.size()])
    }

    /// The text that ends a member's line in the printed table, as in " = [1, 0.5]".
    fn shown_value(&self, member: &MemberInfo) -> String {
        // GL's name may start with `Block.` and end with `[0]`, neither of which the path has.
        let head = self.schema.head();
        let prefix_len = if head.has_prefix { head.stem().len() + 1 } else { 0 };
        let path = &member.name[prefix_len..];
        let Ok(found) = self.find(path.strip_suffix("[0]").unwrap_or(path)) else {
            return String::new();
        };
        let mut shown = Vec::new();
        found.scalars(self.len, &mut |scalar_at| {
            let is_full = shown.len() == MOST_SHOWN;
            shown.push(if is_full { "...".into() } else { format!("{}", self.number(scalar_at)) });
            is_full.then_some(())
        });
        match &shown[..] {
            [one] if !member.is_array() => format!(" = {one}"),
            _ => format!(" = [{}]", shown.join(", ")),
        }
    }
}

impl fmt::Display for DynamicBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.schema.print(f, self.bytes.len(), &|member| self.shown_value(member))
    }
}

fn cannot_hold(path: &str, scalar: Scalar, number: f64, cure: &str) -> Error {
    let message = format!(
        "`{path}` has a `{}`, which cannot be set to {number:?}: {cure}",
        scalar.rust_name()
    );
    Error::new(ErrorKind::InvalidValue, message)
}

/// How many scalars `ty` has, if a run-time array has `tail_len` elements.
fn scalar_count(ty: &Declared, tail_len: usize) -> usize {
    match ty {
        Declared::Unknown(_) => 0,
        Declared::Basic(basic, _) => usize::from(basic.columns * basic.rows),
        Declared::Array(element, len) => {
            len.unwrap_or(tail_len).saturating_mul(scalar_count(element, 0))
        }
        Declared::Struct(record) => record
            .members
            .iter()
            .fold(0, |all, member| all.saturating_add(scalar_count(&member.ty, 0))),
    }
}

impl Found<'_> {
    /// Calls `visit` for each scalar, until that gives `Some`, which is then the result. A run-time
    /// array has `tail_len` elements.
    fn scalars<T>(
        &self,
        tail_len: usize,
        visit: &mut dyn FnMut(ScalarAt) -> Option<T>,
    ) -> Option<T> {
        scalars(&self.ty, At { place: &self.place, offset: self.start }, tail_len, visit)
    }
}

/// [`Found::scalars`] for the value of the type `ty` that lies `at` a place.
fn scalars<T>(
    ty: &Declared,
    at: At<'_>,
    tail_len: usize,
    visit: &mut dyn FnMut(ScalarAt) -> Option<T>,
) -> Option<T> {
    match ty {
        Declared::Unknown(_) => None,
        Declared::Basic(basic, _) => at
            .scalars(*basic)
            .find_map(|offset| visit((basic.scalar, (!at.place.is_absent()).then_some(offset)))),
        Declared::Array(element, len) => (0..len.unwrap_or(tail_len))
            .find_map(|index| scalars(element, at.element(index), 0, visit)),
        Declared::Struct(record) => (record.members.iter().enumerate())
            .find_map(|(index, member)| scalars(&member.ty, at.member(index), 0, visit)),
    }
}
