//! Checks the records that a reader makes: their names, their limits, and that nothing overlaps.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ubo_layout::{Basic, MAX_SIZE};

use crate::fault::{Result, faults};
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record, Weight};

/// Each is far above real use. They keep a wrong file from hanging or crashing the compiler.
pub mod limits {
    /// Of structs and array levels together. Constants are evaluated at most 128 calls deep.
    pub const TYPE_NESTING: usize = 32;
    /// Members of a block, counting a struct's again for each member of its type.
    pub const MEMBERS: usize = 16_384;
    /// Scalars of a block.
    pub const SCALARS: usize = 1 << 26;
}

impl Record {
    /// Checks the members, which need no spacing yet. Only with `may_have_tail` may the last have a
    /// run-time length.
    pub(crate) fn checked(
        name: Arc<str>,
        at: Location,
        members: Vec<Declaration>,
        may_have_tail: bool,
    ) -> Result<Record> {
        let mut record = Record::new(name.clone(), members);
        let mut weight = Weight::default();
        for (index, member) in record.members.iter().enumerate() {
            // Of two members with one name, `index_of` gives the later.
            if let Some(later) = record.index_of(&member.name).filter(|&later| later != index) {
                let (owner, Declaration { name, at, .. }) = (name, record.members[later].clone());
                return Err(Invalid::Repeated { name, at, owner }.into());
            }
            let may_end = may_have_tail && index + 1 == record.members.len();
            let holds_tail = member.inner_record().is_some_and(|inner| inner.has_tail());
            if holds_tail || member.ty.lengths().skip(may_end.into()).any(|len| len.is_none()) {
                let Declaration { name, at, .. } = member.clone();
                return Err(Invalid::NoLength { name, at }.into());
            }
            let inner = member.ty.weight();
            weight.nesting = weight.nesting.max(inner.nesting + 1);
            weight.members = weight.members.saturating_add(inner.members + 1);
            weight.scalars = weight.scalars.saturating_add(inner.scalars);
        }
        let counts = [
            (weight.nesting, limits::TYPE_NESTING, "levels of nested structs and arrays"),
            (weight.members, limits::MEMBERS, "members"),
            (weight.scalars, limits::SCALARS, "scalars"),
        ];
        if let Some((_, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            return Err(Invalid::PastLimit { name, at, limit, what }.into());
        }
        if record.members.is_empty() {
            return Err(Invalid::Empty { name, at }.into());
        }
        record.at = at;
        record.totals.weight = weight;
        record.totals.fingerprint = fingerprint(&record.members);
        record.totals.specialized_by = record.members.iter().find_map(constant_inside);
        Ok(record)
    }

    /// The bytes up to the end of the last scalar, once the members have their spacing. Fails if
    /// any overlap.
    pub(crate) fn checked_span(&self) -> Result<usize> {
        let mut previous: Option<&Declaration> = None;
        let mut end = 0;
        for member in self.by_offset() {
            let offset = member.spacing.offset;
            if let Some(first) = previous.filter(|first| offset < end || first.is_tail()) {
                let (first, next) = (first.clone().into(), member.name.clone());
                return Err(Invalid::RunsInto { first, next, offset }.into());
            }
            end = offset.saturating_add(span(member)?);
            previous = Some(member);
        }
        self.check_size(end)?;
        Ok(end)
    }

    /// Fails if GL cannot address `size` bytes.
    pub(crate) fn check_size(&self, size: usize) -> Result<()> {
        if size <= MAX_SIZE {
            return Ok(());
        }
        let (name, at) = (self.name.clone(), self.at.clone());
        Err(Invalid::PastLimit { name, at, limit: 2, what: "GiB" }.into())
    }

    /// The same for two records with the same members. Only a reader's records have one.
    pub fn fingerprint(&self) -> u64 {
        self.totals.fingerprint
    }

    /// How many levels of structs and arrays it has.
    pub fn nesting(&self) -> usize {
        self.totals.weight.nesting
    }
}

impl Declared {
    fn weight(&self) -> Weight {
        match self {
            Declared::Basic(basic, _) => {
                Weight { scalars: usize::from(basic.columns * basic.rows), ..Weight::default() }
            }
            Declared::Unknown(_) => Weight::default(),
            Declared::Struct(record) => record.totals.weight,
            Declared::Array(element, len) => {
                let element = element.weight();
                let scalars = element.scalars.saturating_mul(len.unwrap_or(1));
                Weight { nesting: element.nesting + 1, scalars, ..element }
            }
        }
    }
}

/// The bytes from the start of `member` to the end of its last scalar. Fails if its parts overlap.
fn span(member: &Declaration) -> Result<usize> {
    let overlap = |parts| Err(Invalid::Overlap { member: member.clone().into(), parts }.into());
    let spacing = &member.spacing;
    let mut span = match *member.ty.innermost() {
        Declared::Basic(Basic { scalar, columns, rows }, _) => {
            let (count, len) = if spacing.row_major { (rows, columns) } else { (columns, rows) };
            let vector = usize::from(len) * scalar.size();
            if count > 1 && spacing.matrix_stride < vector {
                return overlap("columns");
            }
            spacing.matrix_stride.saturating_mul(usize::from(count) - 1).saturating_add(vector)
        }
        _ => member.inner_record().map_or(0, |record| record.totals.span),
    };
    let levels: Vec<_> = member.ty.lengths().zip(&spacing.strides).collect();
    for (len, &stride) in levels.into_iter().rev() {
        if stride < span && len != Some(1) {
            return overlap("elements");
        }
        span = stride.saturating_mul(len.unwrap_or(1) - 1).saturating_add(span);
    }
    Ok(span)
}

/// The specialization constant that any length inside `member` depends on.
fn constant_inside(member: &Declaration) -> Option<Arc<str>> {
    let nested = || member.inner_record()?.totals.specialized_by.clone();
    member.specialized_by.clone().or_else(nested)
}

fn fingerprint(members: &[Declaration]) -> u64 {
    let hasher = &mut DefaultHasher::new();
    for member @ Declaration { name, ty, row_major, offset, align, size, spacing, .. } in members {
        match (ty.innermost(), member.inner_record()) {
            (Declared::Basic(basic, handle), _) => (basic, handle).hash(hasher),
            // Through an alias, a short text can use one very long name many times.
            (_, record) => record
                .map(|it| (&it.name.as_bytes()[..it.name.len().min(256)], it.fingerprint()))
                .hash(hasher),
        }
        let has_axis = ty.innermost().as_basic().is_none_or(Basic::is_matrix);
        ty.lengths().for_each(|len| len.hash(hasher));
        (name, *row_major && has_axis, offset, align, size, spacing).hash(hasher);
    }
    hasher.finish()
}

/// The cure for a member that is larger than the bytes that it has.
fn more_bytes_for(member: &Declaration) -> String {
    match constant_inside(member) {
        Some(constant) => format!(
            "Vulkan lays an array out by the default of `{constant}`, and an expression of it as \
             1. \
             Use the bare constant with a larger default, or make the array its block's last member"
        ),
        None => "correct the offsets and strides, or compile the shader again".into(),
    }
}

faults!(
    #[cures(_)]
    enum Invalid {
        #[says("`{name}` at {at} is declared twice in `{owner}`: remove one")]
        Repeated { name: Arc<str>, at: Location, owner: Arc<str> },
        #[says(
            "`{name}` at {at} has no length, which only a storage block's last member may lack: \
             give it one"
        )]
        NoLength { name: Arc<str>, at: Location },
        #[says("`{name}` at {at} is past the limit of {limit} {what}: make it smaller")]
        PastLimit { name: Arc<str>, at: Location, limit: usize, what: &'static str },
        #[says("`{name}` at {at} has no members: add one")]
        Empty { name: Arc<str>, at: Location },
        #[says(
            "`{}` at {} runs into `{next}`, which is at offset {offset}: {}",
            first.name, first.at, more_bytes_for(first)
        )]
        RunsInto { first: Box<Declaration>, next: Arc<str>, offset: usize },
        #[says(
            "the {parts} of `{}` at {} overlap: {}",
            member.name, member.at, more_bytes_for(member)
        )]
        Overlap { member: Box<Declaration>, parts: &'static str },
    }
);
