//! Builds trees of [`Place`]s from the leaves up, and prepares them for writing.
//!
//! A caller makes the place of each scalar, vector or matrix, and then wraps those in arrays and
//! structs. Each wrapper starts at its first active byte, and the offsets inside it are rebased to
//! count from there. `claim_padding` and `mark_constant_arrays` then find where a write may fill
//! padding, or use the faster code for a constant layout.
//!
//! ubo-core's kernel checks each tree before it writes through one.

use core::ops::Range;
use std::vec::Vec;

use crate::{Kind, Place, Shape, Standard, Type};

impl Place {
    /// The place of a scalar, a vector or a matrix.
    pub fn basic(offset: usize, shape: Shape) -> Place {
        Place::leaf(offset, shape.basic().map_or(0, |basic| shape.span(basic)), shape)
    }

    /// A struct of `members`. Like every place, it starts at its first active byte.
    pub fn structure(members: Vec<Place>) -> Place {
        Place::around(members, Shape::Struct)
    }

    /// A place that holds `inner`, whose offsets all count from one origin. It is absent if they
    /// all are.
    fn around(mut inner: Vec<Place>, shape: Shape) -> Place {
        let present = inner.iter().filter(|place| !place.is_absent());
        let Some(offset) = present.map(|place| place.offset).min() else { return Place::ABSENT };
        let mut len = 0;
        for place in inner.iter_mut().filter(|place| !place.is_absent()) {
            place.offset -= offset;
            len = len.max(place.offset.saturating_add(place.len));
        }
        Place { offset, len, padded_len: len, shape, inner }
    }

    /// An array whose element 0 is `first`, with `stride` bytes from each element to the next. With
    /// no `count` it has a run-time length.
    pub fn even(mut first: Place, count: Option<usize>, stride: usize) -> Place {
        if first.is_absent() || count == Some(0) {
            return Place::ABSENT;
        }
        let len =
            count.map_or(0, |count| stride.saturating_mul(count - 1).saturating_add(first.len));
        let shape = Shape::Even { count: count.unwrap_or(usize::MAX), stride, constant: None };
        let offset = core::mem::take(&mut first.offset);
        Place { offset, len, padded_len: len, shape, inner: std::vec![first] }
    }

    /// An array of `elements`, each of which a driver has placed on its own. It is `Even` if they
    /// turn out to be alike and evenly spaced.
    pub fn array(mut elements: Vec<Place>) -> Place {
        while elements.last().is_some_and(Place::is_absent) {
            elements.pop();
        }

        // The bytes from one element to the next, if the two are alike.
        let step = |pair: &[Place]| {
            pair[1].offset.checked_sub(pair[0].offset).filter(|_| pair[0].is_like(&pair[1]))
        };
        let stride = match elements.len() {
            0 => return Place::ABSENT,
            1 => Some(0),
            _ => step(&elements),
        };
        match stride.filter(|_| elements.windows(2).all(|pair| step(pair) == stride)) {
            Some(stride) => {
                let count = elements.len();
                Place::even(elements.swap_remove(0), Some(count), stride)
            }
            None => Place::around(elements, Shape::Uneven),
        }
    }

    /// Whether the two places put every scalar at the same distance from their own start.
    fn is_like(&self, other: &Place) -> bool {
        let same_shape = match (self.shape, other.shape) {
            (Shape::Absent, Shape::Absent)
            | (Shape::Vector(_), Shape::Vector(_))
            | (Shape::Struct, Shape::Struct)
            | (Shape::Uneven, Shape::Uneven) => true,
            (
                Shape::Strided { columns, scalars, .. },
                Shape::Strided { columns: other_columns, scalars: other_scalars, .. },
            ) => (columns, scalars) == (other_columns, other_scalars),
            (
                Shape::Even { count, stride, .. },
                Shape::Even { count: other_count, stride: other_stride, .. },
            ) => count == other_count && (count == 1 || stride == other_stride),
            _ => false,
        };
        same_shape && self.inner == other.inner
    }

    /// The offsets of the active places inside this one, each with its index, in rising order.
    fn in_order(&self) -> Vec<(usize, usize)> {
        let present = self.inner.iter().enumerate().filter(|(_, place)| !place.is_absent());
        let mut order: Vec<_> = present.map(|(index, place)| (place.offset, index)).collect();
        order.sort_unstable();
        order
    }

    /// Whether each value ends before the next one starts, at every level. Every driver's table is
    /// like that. If this one is not, its members overlap or are interleaved.
    pub fn is_sequential(&self) -> bool {
        let ends_in_time = match self.shape {
            Shape::Strided { basic, columns, scalars } => {
                let is_column_major = scalars == basic.scalar.size();
                if is_column_major {
                    columns >= basic.column_size()
                } else {
                    let row_size = usize::from(basic.columns) * basic.scalar.size();
                    scalars >= row_size
                }
            }
            Shape::Even { count, stride, .. } => count == 1 || self.inner[0].len <= stride,
            _ => self.in_order().windows(2).all(|pair| {
                let (start, index) = pair[0];
                let (next, _) = pair[1];
                self.inner[index].len <= next - start
            }),
        };
        ends_in_time && self.inner.iter().all(Place::is_sequential)
    }

    /// Sets each `padded_len` in a sequential tree, so that each value owns the padding up to the
    /// next one. This place may fill `capacity` bytes.
    pub fn claim_padding(&mut self, capacity: usize) {
        self.padded_len = capacity;
        if let Shape::Even { count, stride, .. } = self.shape {
            return self.inner[0].claim_padding(element_capacity(count, stride, capacity));
        }
        let mut next = capacity;
        for (offset, index) in self.in_order().into_iter().rev() {
            self.inner[index].claim_padding(next - offset);
            next = offset;
        }
    }

    /// Sets `constant` on each array of a sequential tree that has the offsets of a constant
    /// layout, so that the code for that layout can write it. Each `padded_len` grows by the
    /// padding which that code fills. The value here has the type `ty`, and may fill `capacity`
    /// bytes.
    pub fn mark_constant_arrays(&mut self, ty: &Type, capacity: usize) {
        if let Shape::Even { count, stride, constant } = &mut self.shape {
            let element = ty.inside(0);
            let first = &mut self.inner[0];
            // A run-time array has all the bytes after it.
            let (last_start, all_strides) = match ty.is_tail() {
                true => (None, 0),
                false => (Some((*count - 1) * *stride), *count * *stride),
            };

            first.mark_constant_arrays(element, element_capacity(*count, *stride, capacity));
            *constant = Standard::OF_ARRAYS.into_iter().find(|standard| {
                let rules = standard.rules();
                // The only constant code for a scalar array is a copy.
                (*standard != Standard::Scalar || rules.slice_is_verbatim(element, false))
                    && all_strides <= capacity
                    && rules.stride(element) == *stride
                    && Place::by_rules(element, rules) == *first
            });
            self.padded_len = match constant {
                Some(_) => all_strides,
                None => last_start.map_or(0, |last_start| last_start + first.padded_len),
            };
            return;
        }

        let mut next = capacity;
        for (offset, index) in self.in_order().into_iter().rev() {
            let place = &mut self.inner[index];
            place.mark_constant_arrays(ty.inside(index), next - offset);
            self.padded_len = self.padded_len.max(offset + place.padded_len);
            next = offset;
        }
    }

    /// Calls `visit` with the range of each stretch of scalars that has no gap in it: a vector, or
    /// one stored column or row of a matrix. `start` is the offset of the struct or array that
    /// holds the value, and `tail_len` is the length of the run-time array, if there is one.
    pub fn for_each_piece(
        &self,
        start: usize,
        tail_len: usize,
        visit: &mut dyn FnMut(Range<usize>),
    ) {
        let start = start + self.offset;
        match self.shape {
            Shape::Vector(basic) | Shape::Strided { basic, .. } => {
                let (columns, scalars) = self.shape.strides(basic);
                let scalar = basic.scalar.size();
                // A column-major matrix is stored column by column, and a row-major one row by row.
                let (count, stride, len) = match scalars == scalar {
                    true => (basic.columns, columns, basic.column_size()),
                    false => (basic.rows, scalars, usize::from(basic.columns) * scalar),
                };
                for first in (0..usize::from(count)).map(|index| start + index * stride) {
                    visit(first..first + len);
                }
            }
            Shape::Even { count, stride, .. } => {
                for index in 0..if self.is_tail() { tail_len } else { count } {
                    self.inner[0].for_each_piece(start + index * stride, 0, visit);
                }
            }
            Shape::Absent | Shape::Struct | Shape::Uneven => {
                self.inner.iter().for_each(|place| place.for_each_piece(start, tail_len, visit));
            }
        }
    }
}

/// The bytes that every element may fill, in an array that may fill `capacity`. The last element
/// may have less than a stride, and all elements share one place, so it decides.
fn element_capacity(count: usize, stride: usize, capacity: usize) -> usize {
    match count {
        usize::MAX => stride,
        1 => capacity,
        _ => stride.min(capacity - (count - 1) * stride),
    }
}

/// Two places are equal if they put every scalar at the same offset. Padding does not count.
impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        self.offset == other.offset && self.is_like(other)
    }
}

impl Type {
    /// The type of a struct's member or an array's element.
    pub fn inside(&self, index: usize) -> &'static Type {
        match self.kind {
            Kind::Array(element, _) => element,
            _ => self.members()[index].ty,
        }
    }
}
