//! Records which of a `DynamicBlock`'s bytes were written, so that only those need be uploaded. Two
//! parties ask, each at its own time: the user, through `take_changed`, and a `DynamicBuffer`.
//!
//! For the user and for a uniform buffer, one range over all writes is enough, and costs a write
//! only a `min` and a `max`. A storage buffer needs each written range by itself, since the bytes
//! between them may hold what a shader wrote.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::vec::Vec;

use ubo_layout::{Shape, WORD};

/// The most ranges that one write adds: one for each scalar in a column of a row-major matrix.
const MOST_RANGES_PER_WRITE: usize = 4;

/// The least range that covers several. The empty one has its start past its end, so that adding to
/// it needs no special case.
#[derive(Clone, Copy)]
struct ChangedSpan {
    start: usize,
    end: usize,
}

impl ChangedSpan {
    const EMPTY: ChangedSpan = ChangedSpan { start: usize::MAX, end: 0 };
    const ALL: ChangedSpan = ChangedSpan { start: 0, end: usize::MAX };

    #[inline(always)]
    fn add(&mut self, other: ChangedSpan) {
        self.start = self.start.min(other.start);
        self.end = self.end.max(other.end);
    }

    /// The bytes of the span within a block of `len` bytes, widened to whole words, since wgpu
    /// takes no other write. Gives `None` if the span is empty.
    fn range(self, len: usize) -> Option<Range<usize>> {
        let ChangedSpan { start, end } = self;
        (start < end).then(|| {
            let start = start.min(len) & !(WORD - 1);
            start..end.min(len).next_multiple_of(WORD).min(len)
        })
    }
}

/// A number that no other upload has. The buffer and the block both keep the latest one, so they
/// can tell if the user has swapped the buffer's block for another since.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Upload(usize);

/// What has to be sent to bring a buffer up to date with a block.
pub(crate) enum Unsent {
    Everything,
    /// One range of a uniform block. No shader writes there, so it may cover unchanged members.
    Range(Range<usize>),
    /// Only the bytes that were set in a storage block, since a shader may have written the others.
    WrittenRanges,
    /// A storage block has another schema, so what a shader wrote has to move.
    Schema,
}

/// What was written to one block since the user last asked, and since its last upload.
pub(super) struct Changes {
    /// The writes that are not in the next two spans yet. A write updates only this one, which is
    /// quicker than updating both.
    recent: ChangedSpan,
    /// The writes that `take` has not given out.
    for_user: ChangedSpan,
    /// The writes that the buffer lacks.
    for_buffer: ChangedSpan,
    /// The upload that `for_buffer` and `written` count from.
    since: Option<Upload>,
    /// Each range that was written, which is kept only once a storage buffer has the block. The
    /// ranges may overlap.
    written: Option<Vec<Range<usize>>>,
}

impl Changes {
    /// The changes of a new block, all of whose bytes count as written.
    pub fn all() -> Changes {
        let (for_user, for_buffer) = (ChangedSpan::EMPTY, ChangedSpan::EMPTY);
        Changes { recent: ChangedSpan::ALL, for_user, for_buffer, since: None, written: None }
    }

    /// Notes a write of `bytes`, which hold a value of this shape.
    #[inline(always)]
    pub fn add(&mut self, bytes: Range<usize>, shape: &Shape) {
        if bytes.start < bytes.end {
            self.recent.add(ChangedSpan { start: bytes.start, end: bytes.end });
            if let Some(written) = &mut self.written {
                add_value(written, bytes, *shape);
            }
        }
    }

    /// Notes a new size or schema, of which the bytes `added` are new.
    pub fn add_resize(&mut self, added: Range<usize>) {
        self.recent = ChangedSpan::ALL;
        self.add(added, &Shape::Struct);
    }

    /// The changes that a block starts with if it replaces this one under another schema. Gives
    /// `None` unless a storage buffer has this one, since only then is there anything to carry
    /// over.
    pub fn successor(&self) -> Option<Changes> {
        let written = self.written.as_ref().map(|_| Vec::new());
        written.is_some().then(|| Changes { since: self.since, written, ..Changes::all() })
    }

    /// Moves the recent writes into both the user's span and the buffer's.
    fn share(&mut self) {
        self.for_user.add(self.recent);
        self.for_buffer.add(self.recent);
        self.recent = ChangedSpan::EMPTY;
    }

    /// The range that was written since the last call, in a block of `len` bytes.
    pub fn take(&mut self, len: usize) -> Option<Range<usize>> {
        self.share();
        std::mem::replace(&mut self.for_user, ChangedSpan::EMPTY).range(len)
    }

    /// What has to be sent of this block of `len` bytes to a buffer whose latest upload was `last`.
    /// If that was not this block's latest upload too, it is everything.
    pub fn unsent(&mut self, last: Option<Upload>, len: usize) -> Option<Unsent> {
        self.share();
        if last.is_none() || last != self.since {
            return Some(Unsent::Everything);
        }
        let range = self.for_buffer.range(len)?;
        let Some(written) = &mut self.written else { return Some(Unsent::Range(range)) };
        merge(written);
        Some(Unsent::WrittenRanges)
    }

    /// The ranges that were written, as far as the block's `len` bytes go.
    pub fn written(&self, len: usize) -> impl Iterator<Item = Range<usize>> {
        self.written.iter().flatten().map(move |range| range.start.min(len)..range.end.min(len))
    }

    /// Notes that a buffer has taken all changes, and numbers that upload.
    pub fn sent(&mut self, is_storage: bool) -> Upload {
        static UPLOADS: AtomicUsize = AtomicUsize::new(0);
        let upload = Upload(UPLOADS.fetch_add(1, Ordering::Relaxed));
        self.for_buffer = ChangedSpan::EMPTY;
        self.since = Some(upload);
        if is_storage {
            self.written.get_or_insert_default().clear();
        }
        upload
    }
}

/// Adds to `written` the ranges that a write of one value has changed within `bytes`.
#[inline(never)]
fn add_value(written: &mut Vec<Range<usize>>, bytes: Range<usize>, shape: Shape) {
    // Merging before the list would grow keeps its length in proportion to the distinct ranges,
    // however often the same ones are written.
    if written.capacity() - written.len() < MOST_RANGES_PER_WRITE {
        merge(written);
        written.reserve(written.len() + MOST_RANGES_PER_WRITE);
    }
    match shape {
        // The other columns of a row-major matrix lie between the scalars of this one.
        Shape::Strided { basic, scalars, .. } if !basic.is_matrix() => {
            written.extend(bytes.step_by(scalars).map(|start| start..start + basic.scalar.size()));
        }
        _ => written.push(bytes),
    }
}

/// Sorts the ranges, and joins those that touch.
fn merge(written: &mut Vec<Range<usize>>) {
    written.sort_unstable_by_key(|range| range.start);
    written.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}

impl Clone for Changes {
    /// No buffer has seen the clone, so it keeps nothing that counts from an upload.
    fn clone(&self) -> Changes {
        Changes { since: None, written: None, ..*self }
    }
}
