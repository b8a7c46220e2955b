//! Walks a tree of places, and makes one for a declared type.

use ubo_layout::{Basic, Extent, Place, Rules, Shape};
use ubo_reflect::Declared;

/// A place, and its offset in the block.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub place: &'a Place,
    pub offset: usize,
}

impl<'a> At<'a> {
    pub fn root(place: &'a Place) -> At<'a> {
        At { place, offset: place.offset }
    }

    pub fn member(self, index: usize) -> At<'a> {
        let place = self.place.member(index);
        At { place, offset: self.offset + place.offset }
    }

    pub fn element(self, index: usize) -> At<'a> {
        let (place, start) = self.place.element(index);
        At { place, offset: self.offset + start + place.offset }
    }

    /// The first element, through every level of an array. Any other value stays as it is.
    pub fn first_element(mut self) -> At<'a> {
        while self.place.count().is_some() {
            self = self.element(0);
        }
        self
    }

    /// The bytes between an array's elements, if they are evenly spaced.
    pub fn stride(self) -> Option<usize> {
        if let Shape::Even { stride, .. } = self.place.shape { Some(stride) } else { None }
    }

    /// The offset of each scalar of the `basic` that is here, column by column.
    pub fn scalars(self, basic: Basic) -> impl Iterator<Item = usize> + use<> {
        let (start, (column_stride, row_stride)) = (self.offset, self.place.shape.strides(basic));
        (0..usize::from(basic.columns)).flat_map(move |column| {
            let start = start + column * column_stride;
            (0..usize::from(basic.rows)).map(move |row| start + row * row_stride)
        })
    }
}

/// Where `rules` put a value of `ty`, unless it holds an unknown type. A matrix is row-major if
/// `rules` say so, or if it is in `axes`, which is absent or another place for `ty`.
pub(crate) fn lay_out(ty: &Declared, axes: &Place, rules: Rules) -> Option<(Place, Extent)> {
    Place::lay_out(ty, axes, rules)
}
