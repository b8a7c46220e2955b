//! The checks that every reader's structs and blocks go through, so that later code can trust them.
//!
//! [`Record::checked`] makes a record from a list of members. It refuses a repeated name, a
//! run-time array anywhere but at the end of a storage block, an empty list, and a type that is
//! past the [`limits`]. Once the members have their offsets, [`Record::checked_span`] refuses any
//! that overlap.
//!
//! Each record keeps the totals that these checks work out. A check then reads the totals of the
//! structs inside, and never walks them again, so its cost follows the length of the source even
//! where nested structs double a type's size at each level.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ubo_layout::{Basic, MAX_SIZE};

use crate::fault::{Result, faults};
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record, Weight};

/// The limits on one type. Each is far above real use. They keep a wrong file from hanging or
/// crashing the Rust compiler, in which the macros run.
pub mod limits {
    /// The levels of structs and arrays inside one another. The checks that run while compiling
    /// recurse through them, and rustc evaluates a constant at most 128 calls deep.
    pub const TYPE_NESTING: usize = 32;
    /// The members of a block at any depth. A struct's members count again for each member that has
    /// its type, but not for each element of an array.
    pub const MEMBERS: usize = 16_384;
    /// The scalars of a block, with one element in a run-time array.
    pub const SCALARS: usize = 1 << 26;
}

/// A fingerprint hashes only this much of a struct's name, since through an alias, a short text
/// can use one very long name many times.
const HASHED_NAME_BYTES: usize = 256;

impl Record {
    /// Makes a record of `members`, which need no offsets yet, and checks their names and the
    /// limits. With `may_have_tail`, the last member may be a *tail*: an array of run-time length.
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
                return Err(InvalidRecord::Repeated { name, at, owner }.into());
            }

            // Only the outermost array level of the last member may lack a length.
            let may_be_tail = may_have_tail && index + 1 == record.members.len();
            let mut needed_lengths = member.ty.lengths().skip(may_be_tail.into());
            let holds_tail = member.inner_record().is_some_and(|inner| inner.has_tail());
            if holds_tail || needed_lengths.any(|len| len.is_none()) {
                let Declaration { name, at, .. } = member.clone();
                return Err(InvalidRecord::NoLength { name, at }.into());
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
            return Err(InvalidRecord::PastLimit { name, at, limit, what }.into());
        }
        if record.members.is_empty() {
            return Err(InvalidRecord::Empty { name, at }.into());
        }

        record.at = at;
        record.totals.weight = weight;
        record.totals.fingerprint = fingerprint(&record.members);
        record.totals.specialized_by = record.members.iter().find_map(constant_inside);
        Ok(record)
    }

    /// The bytes from the start of the record to the end of its last scalar. The members have to
    /// have their spacing. Fails if any of them overlap, or if the record is too large.
    pub(crate) fn checked_span(&self) -> Result<usize> {
        let mut previous: Option<&Declaration> = None;
        let mut end = 0;
        for member in self.by_offset() {
            let offset = member.spacing.offset;
            if let Some(first) = previous.filter(|first| offset < end || first.is_tail()) {
                let (first, next) = (first.clone().into(), member.name.clone());
                return Err(InvalidRecord::RunsInto { first, next, offset }.into());
            }
            end = offset.saturating_add(span(member)?);
            previous = Some(member);
        }
        self.check_size(end)?;
        Ok(end)
    }

    /// Fails if `size` is more bytes than GL can address with its signed 32-bit offsets.
    pub(crate) fn check_size(&self, size: usize) -> Result<()> {
        if size <= MAX_SIZE {
            return Ok(());
        }
        let (name, at) = (self.name.clone(), self.at.clone());
        Err(InvalidRecord::PastLimit { name, at, limit: MAX_SIZE.div_ceil(1 << 30), what: "GiB" }
            .into())
    }

    /// A hash that is equal for two records with the same members. It is 0 for a record that no
    /// reader made.
    pub fn fingerprint(&self) -> u64 {
        self.totals.fingerprint
    }

    /// How many levels of structs and arrays the record has, itself included.
    pub fn nesting(&self) -> usize {
        self.totals.weight.nesting
    }
}

impl Declared {
    /// How much this type counts against each of the [`limits`].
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

/// The bytes from the start of `member` to the end of its last scalar, with one element in a
/// run-time array. For an array that is `stride * (len - 1)` plus the span of an element. Fails if
/// a stride is so small that columns or elements overlap.
fn span(member: &Declaration) -> Result<usize> {
    let overlap =
        |pieces| Err(InvalidRecord::Overlap { member: member.clone().into(), pieces }.into());
    let spacing = &member.spacing;
    let mut span = match *member.ty.innermost() {
        Declared::Basic(Basic { scalar, columns, rows }, _) => {
            // A matrix is `count` columns, or rows, of `len` scalars. A vector is one of them.
            let (count, len) = if spacing.row_major { (rows, columns) } else { (columns, rows) };
            let vector_size = usize::from(len) * scalar.size();
            if count > 1 && spacing.matrix_stride < vector_size {
                return overlap("columns");
            }
            spacing.matrix_stride.saturating_mul(usize::from(count) - 1).saturating_add(vector_size)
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

/// Hashes the names, types and options of `members`, and whatever spacing they have so far.
fn fingerprint(members: &[Declaration]) -> u64 {
    let hasher = &mut DefaultHasher::new();
    for member @ Declaration { name, ty, row_major, offset, align, size, spacing, .. } in members {
        match (ty.innermost(), member.inner_record()) {
            (Declared::Basic(basic, handle), _) => (basic, handle).hash(hasher),
            (_, record) => record
                .map(|it| {
                    (&it.name.as_bytes()[..it.name.len().min(HASHED_NAME_BYTES)], it.fingerprint())
                })
                .hash(hasher),
        }
        // `row_major` means something only for a matrix, or for a struct, which may hold one.
        let has_axis = ty.innermost().as_basic().is_none_or(Basic::is_matrix);
        ty.lengths().for_each(|len| len.hash(hasher));
        (name, *row_major && has_axis, offset, align, size, spacing).hash(hasher);
    }
    hasher.finish()
}

/// The advice for a member that needs more bytes than its offset or its stride leaves it.
fn more_bytes_for(member: &Declaration) -> String {
    match constant_inside(member) {
        Some(constant) => format!(
            "the offsets were fixed with the default of `{constant}`, and specializing does not \
             move them. Move the array to the end of its block, or raise the default to the \
             largest value that you use. If the length is an expression, such as `{constant} * 2`, \
             the compiler leaves room for only one element, so use a constant by itself"
        ),
        None => "correct the offsets and strides, or compile the shader again".into(),
    }
}

faults!(
    #[cures(_)]
    enum InvalidRecord {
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
            "the {pieces} of `{}` at {} overlap: {}",
            member.name, member.at, more_bytes_for(member)
        )]
        Overlap { member: Box<Declaration>, pieces: &'static str },
    }
);
