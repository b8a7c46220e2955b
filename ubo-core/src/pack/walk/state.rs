//! What all levels of one visit share. A way in makes a [`VisitState`], sets its plain fields as
//! options, and afterwards takes results from its cells.
//!
//! A visit returns nothing, so that the common case tests no results. A failure is recorded here
//! instead, and [`VisitState::outcome`] turns it into an error at the end.

use core::cell::Cell;

use super::verbatim::VerbatimBytes;
use crate::error::{Cause, Error, Refusal};

#[derive(Default)]
pub(in crate::pack) struct VisitState {
    /// How many elements of a run-time array the bytes can hold.
    pub tail_len: usize,
    /// Whether a write leaves those elements out, because they are uploaded from the user's memory.
    pub skips_tail: bool,
    /// Whether a write under a table must leave padding alone.
    pub keeps_padding: bool,
    /// If set, the bytes are initialised, and each list's elements from this index on are zeros
    /// already, so a write need not zero them again.
    pub zeros_from: Option<usize>,
    /// The length of the longest list that was written.
    pub longest_list: Cell<usize>,
    /// The length of the list that was measured or written last, for its count.
    pub list_len: Cell<usize>,
    /// The count that was just read, for the list that is read next.
    pub count: Cell<Option<i32>>,
    /// The memory of the run-time array that was measured, in case it can be uploaded as it is.
    pub verbatim: Cell<Option<VerbatimBytes>>,
    /// The index of the last member that was entered and left, in the struct that is being read. If
    /// the read stops there, exactly the members before it are initialised.
    pub last_member: Cell<usize>,
    /// Why the visit failed. Once this is set, a read builds nothing more that would need dropping.
    pub refusal: Cell<Option<Refusal>>,
}

impl VisitState {
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.refusal.get().is_some()
    }

    /// Makes the visit fail. If `field` is empty, the innermost field around the failure gives its
    /// name later.
    ///
    /// An optimised build inlines this, cold as it is. A call would take the state's address, and
    /// the whole state would then have to be set up in memory for every visit.
    #[cold]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn refuse(&self, field: &'static str, cause: Cause) {
        self.refusal.set(Some(Refusal { field, cause }));
    }

    /// Gives `name` to a failure that has none yet. Call this on leaving each value that a failure
    /// may lie in.
    #[inline(always)]
    pub fn name_failure(&self, name: &'static str) {
        if let Some(Refusal { field: "", cause }) = self.refusal.get() {
            self.refuse(name, cause);
        }
    }

    /// The result of the visit. The error uses `name` if the failure lies in no field.
    #[inline]
    pub fn outcome(&self, name: &'static str) -> Result<(), Error> {
        self.name_failure(name);
        self.refusal.get().map_or(Ok(()), |refusal| Err(refusal.into_error()))
    }
}
