//! The checked offset table. Packing trusts what is checked here, once.

use std::format;
use std::marker::PhantomData;
use std::ops::Range;
use std::string::String;
use std::vec::Vec;

use super::{BlockInfo, MemberInfo};
use crate::error::{Error, ErrorKind};
use crate::field::{Field, Invariant};
use crate::plan::Entry;
use crate::rules::{MAX_SIZE, round_up};

/// The entries of the block `T`, in order. They name bytes below `size` only, and none twice.
pub(crate) struct Table<T> {
    places: Places,
    block: Invariant<T>,
}

#[derive(Clone)]
struct Places {
    entries: Vec<Entry>,
    size: usize,
    /// Each stretch of bytes that members own, in order, with the bytes owned before it.
    owned: Vec<(Range<usize>, usize)>,
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Table { places: self.places.clone(), block: PhantomData }
    }
}

impl<T> Table<T> {
    /// `matched` is what `match_members` gave for `T`, so each has the type of its field.
    pub(super) fn new(block: &BlockInfo, matched: &[Option<&MemberInfo>]) -> Result<Self, Error> {
        let places = Places::new(block.data_size, matched).map_err(|cause| {
            let message = format!(
                "the table of block `{}` is impossible: {cause}. If a driver gave it, declare the \
                 block `layout(std140)` and use `Layout::std140()`",
                block.name
            );
            Error::new(ErrorKind::InvalidTable, message)
        })?;
        Ok(Table { places, block: PhantomData })
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.places.size
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.places.entries
    }

    pub fn part<V>(&self, field: &Field<T, V>) -> Result<Part<'_>, Error> {
        let at = &field.position;
        at.check()?;
        let entries = &self.entries()[at.entry..][..at.ty.entries()];
        let single = at.ty.as_basic().map(|basic| {
            let (whole, element) = (entries[0], at.element as u32);
            if element >= whole.len {
                return Entry::INACTIVE;
            }
            let offset = whole.offset
                + element * whole.array_stride
                + at.column as u32 * whole.column_stride
                + at.row as u32 * whole.scalar_stride;
            Entry { offset, len: 1, basic, ..whole }
        });
        Ok(Part { places: &self.places, entries, single })
    }
}

impl Places {
    fn new(data_size: usize, matched: &[Option<&MemberInfo>]) -> Result<Places, String> {
        if data_size > MAX_SIZE {
            return Err(format!("its size of {data_size} bytes is more than GL can address"));
        }
        for info in matched.iter().flatten() {
            if info
                .span()
                .and_then(|span| span.checked_add(info.offset))
                .is_none_or(|end| end > data_size)
            {
                let MemberInfo { name, offset, .. } = info;
                return Err(format!(
                    "`{name}`, at offset {offset}, runs past its {data_size} bytes"
                ));
            }
        }
        let entries: Vec<Entry> =
            matched.iter().map(|info| info.map_or(Entry::INACTIVE, entry)).collect();

        let mut pieces = Vec::new();
        for (entry, info) in entries.iter().zip(matched) {
            let name = info.map_or("", |info| &info.name);
            pieces.extend(stored_vectors(entry).map(|piece| (piece, name)));
        }
        pieces.sort_by_key(|(piece, _)| piece.start);
        let (mut owned, mut total, mut previous) = (Vec::<(Range<usize>, usize)>::new(), 0, "");
        for (piece, name) in pieces {
            match owned.last_mut() {
                Some((last, _)) if piece.start < last.end => {
                    return Err(format!(
                        "`{name}` overlaps `{previous}` at offset {}",
                        piece.start
                    ));
                }
                Some((last, _)) if piece.start == last.end => last.end = piece.end,
                _ => owned.push((piece.clone(), total)),
            }
            (total, previous) = (total + piece.len(), name);
        }
        Ok(Places { entries, size: round_up(data_size, 16), owned })
    }

    fn owned_before(&self, offset: usize) -> usize {
        match self.owned[..self.owned.partition_point(|(run, _)| run.start < offset)].last() {
            Some((run, before)) => before + offset.min(run.end) - run.start,
            None => 0,
        }
    }
}

/// The entry for a member of a known type that lies inside its block.
pub(super) fn entry(info: &MemberInfo) -> Entry {
    let basic = info.basic().expect("a matched member has its field's type");
    Entry {
        offset: info.offset as u32,
        len: info.array_size as u32,
        array_stride: if info.array_size > 1 { info.array_stride as u32 } else { 0 },
        ..Entry::single(basic, info.matrix_stride, info.row_major)
    }
}

/// The contiguous pieces of an entry.
fn stored_vectors(entry: &Entry) -> impl Iterator<Item = Range<usize>> + use<> {
    let Entry { offset, len, array_stride, column_stride, scalar_stride, basic } = *entry;
    let (columns, rows, scalar) =
        (u32::from(basic.columns), u32::from(basic.rows), basic.scalar.size());
    let (count, stride, bytes) = match scalar_stride as usize == scalar {
        true => (columns, column_stride, rows as usize * scalar),
        false => (rows, scalar_stride, columns as usize * scalar),
    };
    (0..len).flat_map(move |element| {
        (0..count).map(move |vector| {
            let start = (offset + element * array_stride + vector * stride) as usize;
            start..start + bytes
        })
    })
}

/// The entries of the value that a [`Field`] names.
pub(crate) struct Part<'a> {
    places: &'a Places,
    entries: &'a [Entry],
    /// Stands in for `entries` where the part is one element, column or scalar.
    single: Option<Entry>,
}

impl Part<'_> {
    pub fn entries(&self) -> &[Entry] {
        self.single.as_ref().map_or(self.entries, std::slice::from_ref)
    }

    pub fn block_size(&self) -> usize {
        self.places.size
    }

    /// From its first byte to its last, and how many of those it owns. `None` if it is inactive.
    pub fn bounds(&self) -> Option<(Range<usize>, usize)> {
        let each = self.entries().iter().filter(|entry| entry.len > 0).map(|entry| {
            let last = stored_vectors(&Entry { len: 1, ..*entry }).last().unwrap_or_default();
            let end = last.end + ((entry.len - 1) * entry.array_stride) as usize;
            let bytes = entry.basic.column_size() * usize::from(entry.basic.columns);
            (entry.offset as usize..end, bytes * entry.len as usize)
        });
        each.reduce(|(a, m), (b, n)| (a.start.min(b.start)..a.end.max(b.end), m + n))
    }

    /// Visits ranges that cover the part and no other member: one, unless another lies in between.
    pub fn for_each_range(&self, mut visit: impl FnMut(Range<usize>)) {
        let Some((bounds, bytes)) = self.bounds() else { return };
        if self.places.owned_before(bounds.end) - self.places.owned_before(bounds.start) == bytes {
            visit(bounds);
        } else {
            self.entries().iter().flat_map(stored_vectors).for_each(visit);
        }
    }
}
