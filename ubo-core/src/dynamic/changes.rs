//! Which of a block's bytes were written, for its user and for its buffer.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::vec::Vec;

use ubo_layout::Shape;

/// One range over several. It is empty while its start is past its end.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    end: usize,
}

impl Span {
    const EMPTY: Span = Span { start: usize::MAX, end: 0 };
    const ALL: Span = Span { start: 0, end: usize::MAX };

    #[inline(always)]
    fn add(&mut self, other: Span) {
        self.start = self.start.min(other.start);
        self.end = self.end.max(other.end);
    }

    /// Widened to multiples of 4, as far as the block's `len` bytes go.
    fn range(self, len: usize) -> Option<Range<usize>> {
        let Span { start, end } = self;
        (start < end).then(|| start.min(len) & !3..end.min(len).next_multiple_of(4).min(len))
    }
}

/// Tells one upload from all others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Upload(usize);

/// What a buffer lacks of a block.
pub(crate) enum Unsent {
    Everything,
    /// One range of a uniform block. No shader writes there, so it may cover unchanged members.
    Range(Range<usize>),
    /// Only the bytes that were set in a storage block, since a shader may have written the others.
    Parts,
    /// A storage block has another schema, so what a shader wrote has to move.
    Schema,
}

pub(super) struct Changes {
    /// What neither of the next two has yet. A write keeps just this one up to date.
    recent: Span,
    for_user: Span,
    for_buffer: Span,
    /// The upload that `for_buffer` and `parts` count from.
    since: Option<Upload>,
    /// Each range that was written, once a storage buffer has the block. They may overlap.
    parts: Option<Vec<Range<usize>>>,
}

impl Changes {
    pub fn all() -> Changes {
        let (for_user, for_buffer) = (Span::EMPTY, Span::EMPTY);
        Changes { recent: Span::ALL, for_user, for_buffer, since: None, parts: None }
    }

    /// Notes a write of `bytes`, which hold a value of this shape.
    #[inline(always)]
    pub fn add(&mut self, bytes: Range<usize>, shape: &Shape) {
        if bytes.start < bytes.end {
            self.recent.add(Span { start: bytes.start, end: bytes.end });
            if let Some(parts) = &mut self.parts {
                add_value(parts, bytes, *shape);
            }
        }
    }

    /// Notes a new size or schema, of which the bytes `added` are new.
    pub fn add_resize(&mut self, added: Range<usize>) {
        self.recent = Span::ALL;
        self.add(added, &Shape::Struct);
    }

    /// The changes of a block that follows this one under another schema, if a storage buffer has
    /// this one.
    pub fn successor(&self) -> Option<Changes> {
        let parts = self.parts.as_ref().map(|_| Vec::new());
        parts.is_some().then(|| Changes { since: self.since, parts, ..Changes::all() })
    }

    fn share(&mut self) {
        self.for_user.add(self.recent);
        self.for_buffer.add(self.recent);
        self.recent = Span::EMPTY;
    }

    pub fn take(&mut self, len: usize) -> Option<Range<usize>> {
        self.share();
        std::mem::replace(&mut self.for_user, Span::EMPTY).range(len)
    }

    /// What a buffer lacks whose last upload was `last`, which may have been of another block.
    pub fn unsent(&mut self, last: Option<Upload>, len: usize) -> Option<Unsent> {
        self.share();
        if last.is_none() || last != self.since {
            return Some(Unsent::Everything);
        }
        let range = self.for_buffer.range(len)?;
        let Some(parts) = &mut self.parts else { return Some(Unsent::Range(range)) };
        merge(parts);
        Some(Unsent::Parts)
    }

    /// The ranges that were written, as far as the block's `len` bytes go.
    pub fn parts(&self, len: usize) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().flatten().map(move |part| part.start.min(len)..part.end.min(len))
    }

    pub fn sent(&mut self, is_storage: bool) -> Upload {
        static UPLOADS: AtomicUsize = AtomicUsize::new(0);
        let upload = Upload(UPLOADS.fetch_add(1, Ordering::Relaxed));
        self.for_buffer = Span::EMPTY;
        self.since = Some(upload);
        if is_storage {
            self.parts.get_or_insert_default().clear();
        }
        upload
    }
}

#[inline(never)]
fn add_value(parts: &mut Vec<Range<usize>>, bytes: Range<usize>, shape: Shape) {
    // Merging whenever the list may overflow keeps it in proportion to the distinct ranges.
    if parts.capacity() - parts.len() < 4 {
        merge(parts);
        parts.reserve(parts.len() + 4);
    }
    match shape {
        // The other columns of a row-major matrix lie between the scalars of this one.
        Shape::Strided { basic, scalars, .. } if !basic.is_matrix() => {
            parts.extend(bytes.step_by(scalars).map(|start| start..start + basic.scalar.size()));
        }
        _ => parts.push(bytes),
    }
}

/// Sorts the ranges, and joins those that touch.
fn merge(parts: &mut Vec<Range<usize>>) {
    parts.sort_unstable_by_key(|part| part.start);
    parts.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}

impl Clone for Changes {
    /// No buffer has seen the clone.
    fn clone(&self) -> Changes {
        Changes { since: None, parts: None, ..*self }
    }
}
