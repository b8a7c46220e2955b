//! Steps through a table of offsets while keeping count of the offset in the block.
//!
//! A [`Place`] says where one value lies, but only relative to the struct or array that holds it.
//! An [`At`] pairs a place with its offset from the start of the block, so
//! `At::root(root).member(1).element(2).offset` is where element 2 of the second member starts.

use ubo_layout::{Basic, Extent, Place, Rules, Shape};
use ubo_reflect::Declared;

/// A place, and its offset in the block.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub place: &'a Place,
    pub offset: usize,
}

impl<'a> At<'a> {
    /// The start of a walk, at the place of a whole block.
    pub fn root(place: &'a Place) -> At<'a> {
        At { place, offset: place.offset }
    }

    /// Steps to a struct's member. Its place is absent if the program lacks it.
    pub fn member(self, index: usize) -> At<'a> {
        let place = self.place.member(index);
        At { place, offset: self.offset + place.offset }
    }

    /// Steps to an array's element. Its place is absent if the program lacks it.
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
        let start = self.offset;
        let (column_stride, row_stride) = self.place.shape.strides(basic);
        (0..usize::from(basic.columns)).flat_map(move |column| {
            let start = start + column * column_stride;
            (0..usize::from(basic.rows)).map(move |row| start + row * row_stride)
        })
    }
}

/// Where `rules` put a value of the declared type `ty`, or `None` if it holds an unknown type. A
/// matrix is row-major if `rules` say so, or if it is row-major in `axes`, which is absent or is
/// another place for `ty`.
pub(crate) fn lay_out(ty: &Declared, axes: &Place, rules: Rules) -> Option<(Place, Extent)> {
    Place::lay_out(ty, axes, rules)
}
