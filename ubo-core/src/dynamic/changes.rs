//! Which of a block's bytes were written, for its user and for its buffer.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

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
    fn take(&mut self, len: usize) -> Option<Range<usize>> {
        let Span { start, end } = std::mem::replace(self, Span::EMPTY);
        (start < end).then(|| start.min(len) & !3..end.min(len).next_multiple_of(4).min(len))
    }
}

/// Tells one upload from all others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Upload(NonZeroUsize);

pub(super) struct Changes {
    /// What neither of the next two has yet. A write keeps just this one up to date.
    recent: Span,
    for_user: Span,
    for_buffer: Span,
    /// The upload that `for_buffer` counts from.
    since: Option<Upload>,
}

impl Changes {
    pub fn all() -> Changes {
        Changes { recent: Span::ALL, for_user: Span::EMPTY, for_buffer: Span::EMPTY, since: None }
    }

    #[inline(always)]
    pub fn add(&mut self, bytes: Range<usize>) {
        if bytes.start < bytes.end {
            self.recent.add(Span { start: bytes.start, end: bytes.end });
        }
    }

    fn share(&mut self) {
        self.for_user.add(self.recent);
        self.for_buffer.add(self.recent);
        self.recent = Span::EMPTY;
    }

    pub fn take(&mut self, len: usize) -> Option<Range<usize>> {
        self.share();
        self.for_user.take(len)
    }

    /// What a buffer lacks whose last upload was `last`. That is everything, unless it was of this block.
    pub fn unsent(&mut self, last: Option<Upload>, len: usize) -> Option<Range<usize>> {
        self.share();
        if last.is_some() && last == self.since {
            { self.for_buffer }.take(len)
        } else {
            Some(0..len)
        }
    }

    pub fn sent(&mut self) -> Upload {
        static UPLOADS: AtomicUsize = AtomicUsize::new(0);
        let upload =
            Upload(NonZeroUsize::MIN.saturating_add(UPLOADS.fetch_add(1, Ordering::Relaxed)));
        self.for_buffer = Span::EMPTY;
        self.since = Some(upload);
        upload
    }
}

impl Clone for Changes {
    /// No buffer has seen the clone.
    fn clone(&self) -> Changes {
        Changes { since: None, ..*self }
    }
}
