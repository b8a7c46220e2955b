//! A *run*: consecutive elements of one array in a table. It is how the kernel names
//! `lights[2..5]`, a whole array, or a single value, which is a run of one.
//!
//! The kernel's safety rests on this file: a run never has more elements than the place that it was
//! cut from, and it starts where the first of them does.

#![forbid(unsafe_code)]

use ubo_layout::{Place, Shape, Standard};

/// Consecutive elements, and their places.
#[derive(Clone, Copy)]
pub(in crate::pack) struct Run<'a> {
    /// The offset that the places' own offsets count from.
    pub start: usize,
    /// With a `stride`, the first element's place. Otherwise, each element's.
    pub places: &'a [Place],
    /// The bytes between elements, if they are evenly spaced.
    pub stride: Option<usize>,
    /// How many of the elements the program has. Any after those are absent.
    pub count: usize,
    /// The standard that the elements obey, if any. Each then owns its whole stride.
    pub constant: Option<Standard>,
}

impl<'a> Run<'a> {
    /// Just the value at `place`, whose parent is at `start`.
    #[inline]
    pub fn one(place: &'a Place, start: usize) -> Run<'a> {
        Run { start, places: core::slice::from_ref(place), stride: None, count: 1, constant: None }
    }

    /// The elements of the array at `place`, whose parent is at `start`.
    #[inline]
    pub fn inside(place: &'a Place, start: usize) -> Run<'a> {
        let (stride, count, constant) = match place.shape {
            Shape::Even { count, stride, constant } => (Some(stride), count, constant),
            _ => (None, place.inner.len(), None),
        };
        Run {
            start: start.saturating_add(place.offset),
            places: &place.inner,
            stride,
            count,
            constant,
        }
    }

    /// The `len` elements from `index` on, or as many of them as this run has.
    #[inline]
    pub fn select(mut self, index: usize, len: usize) -> Run<'a> {
        self.count = self.count.saturating_sub(index).min(len);
        match self.stride {
            Some(stride) => self.start = self.start.saturating_add(index.saturating_mul(stride)),
            None => self.places = &self.places[index.min(self.places.len())..][..self.count],
        }
        self
    }
}

/// The constant code that writes an array of a table with all its padding, so that nothing has to
/// be zeroed first. See Cover in `pack/mod.rs`.
#[derive(Clone, Copy)]
pub(in crate::pack) enum Filling {
    Std140,
    Std430,
}

impl Filling {
    /// The filling of an array that obeys the standard `constant`. `None` if a write of that array
    /// may leave some of its bytes alone.
    #[inline(always)]
    pub fn of(constant: Option<Standard>) -> Option<Filling> {
        match constant {
            Some(Standard::Std140) => Some(Filling::Std140),
            Some(Standard::Std430) => Some(Filling::Std430),
            Some(Standard::Scalar | Standard::Wgsl) | None => None,
        }
    }
}
