//! The rules of docs/checking.md at their plainest: both sides are lists of scalars, and every rule
//! looks at all of them. The real comparison has to agree with this.

use std::collections::{BTreeMap, BTreeSet};

use crate::generate::Pair;
use crate::host::{Intent, Struct, Type, Written};
use crate::shader::{Api, Read, Scalar};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Covered,
    AllRead,
    WholeRows,
    Names,
    Swaps,
    Size,
}

type Path<'a> = &'a [(String, usize)];
type Words = BTreeSet<String>;

/// The first rule that `pair` breaks.
pub fn broken_rule(pair: &Pair) -> Option<Rule> {
    let tail = pair.shader.tail();
    let mut has_tail_elements = true;
    let tail_len = match (tail, last_array(&pair.rust, 0)) {
        (Some((start, stride)), Some((own, array @ Type::Array(element, _)))) if own == start => {
            has_tail_elements = element.size() == stride || is_list(element, stride, pair);
            array.size().div_ceil(stride)
        }
        (Some((0, stride)), _) => usize::from(pair.rust.size() == stride),
        _ => 0,
    };
    let reads = pair.shader.reads(tail_len);
    let written = with_matrix_columns(pair.rust.written(pair.is_tuple()), &reads);
    let read_at = |offset: usize| reads.iter().find(|read| read.offset == offset & !3);
    let written_at = |offset| written.iter().find(|written| written.offset == offset);

    let is_covered = |read: &Read| match written_at(read.offset).map(|it| it.scalar) {
        Some(Scalar::U16) => read.scalar != Scalar::F32 && written_at(read.offset + 2).is_some(),
        scalar => scalar == Some(read.scalar),
    };
    let is_read = |&Written { offset, scalar, row: (start, end), .. }: &Written| {
        let size = 4 * scalar.size();
        let is_spare_end = (end - start, start % size) == (size, 0)
            && read_at(start).is_some()
            && (offset..end).all(|later| read_at(later).is_none());
        read_at(offset).is_some() || is_spare_end
    };
    let has_whole_rows = |written: &Written| {
        let inside = |a: (usize, usize), b: (usize, usize)| b.0 <= a.0 && a.1 <= b.1;
        let row = read_at(written.offset).map(|read| read.row);
        row.is_none_or(|row| inside(row, written.row) || inside(written.row, row))
    };
    let has_names = pair.shader.api != Api::StrippedModule;
    let names = Names::new(&written, &reads);
    let rules = [
        (Rule::Covered, reads.iter().all(is_covered)),
        (Rule::AllRead, written.iter().all(is_read)),
        (Rule::WholeRows, written.iter().all(has_whole_rows)),
        (Rule::Size, tail_len > 0 && has_tail_elements || pair.shader.takes(pair.rust.size())),
        (Rule::Names, !has_names || names.lie_together()),
        (Rule::Swaps, !has_names || names.prevent_swaps()),
    ];
    rules.into_iter().find(|(_, holds)| !holds).map(|(rule, _)| rule)
}

/// Whether an array of `element`s only lists the scalars of a run-time array, or its vectors.
fn is_list(element: &Type, stride: usize, pair: &Pair) -> bool {
    let is_vector = match element {
        Type::Scalar(_) => return true,
        Type::Array(inner, _) => matches!(**inner, Type::Scalar(_)),
        _ => matches!(element, Type::Math { columns: 1, .. }),
    };
    let first = pair.shader.reads(1).swap_remove(pair.shader.reads(0).len());
    is_vector && (first.row.1 - first.row.0..stride.min(17)).contains(&element.size())
}

/// The array that ends a struct at `start`, and its offset.
fn last_array(holder: &Struct, start: usize) -> Option<(usize, &Type)> {
    let mut fields = holder.fields.iter().zip(holder.offsets());
    match fields.rfind(|(field, _)| field.intent != Intent::Padding)? {
        (field, offset) if matches!(field.ty, Type::Array(..)) => Some((start + offset, &field.ty)),
        (crate::host::Field { ty: Type::Struct(inner), .. }, offset) => {
            last_array(inner, start + offset)
        }
        _ => None,
    }
}

/// A flat array that has exactly a matrix's bytes counts as that matrix's columns.
fn with_matrix_columns(mut written: Vec<Written>, reads: &[Read]) -> Vec<Written> {
    for written in written.iter_mut().filter(|written| written.is_in_array) {
        let (start, end) = written.row;
        let Some(first) = reads.iter().find(|read| read.offset == start) else { continue };
        let is_same_value = |read: &&Read| {
            (&read.meaning.members, &read.meaning.indices)
                == (&first.meaning.members, &first.meaning.indices)
        };
        let last = reads.iter().rfind(is_same_value).unwrap();
        let Some(stride) = last.row.0.saturating_sub(start).checked_div(last.meaning.column) else {
            continue;
        };
        if (first.meaning.column, first.meaning.row) == (0, 0) && last.row.0 + stride == end {
            let column = written.offset - (written.offset - start) % stride;
            written.row = (column, column + stride);
        }
    }
    written
}

/// Each field and each member at any depth, by its path, with its scalars.
struct Names<'a> {
    fields: BTreeMap<Path<'a>, Vec<&'a Written>>,
    members: BTreeMap<Path<'a>, BTreeSet<usize>>,
    reads: &'a [Read],
}

impl<'a> Names<'a> {
    fn new(written: &'a [Written], reads: &'a [Read]) -> Names<'a> {
        let mut names = Names { fields: BTreeMap::new(), members: BTreeMap::new(), reads };
        for (scalar, len) in
            written.iter().flat_map(|it| (1..=it.path.len()).map(move |len| (it, len)))
        {
            names.fields.entry(&scalar.path[..len]).or_default().push(scalar);
        }
        for (scalar, len) in
            reads.iter().flat_map(|it| (1..=it.path.len()).map(move |len| (it, len)))
        {
            names.members.entry(&scalar.path[..len]).or_default().insert(scalar.offset);
        }
        names
    }

    fn under(&self, field: Path) -> Vec<&'a Read> {
        let is_under = |read: &&Read| self.fields[field].iter().any(|it| it.offset == read.offset);
        self.reads.iter().filter(is_under).collect()
    }

    /// `None` if no member has the field's name, or else whether it lies exactly on one that has.
    fn lies_on_namesake(&self, field: Path) -> Option<bool> {
        let letters = |path: Path| path.last().unwrap().0.replace('_', "").to_lowercase();
        let offsets: BTreeSet<usize> = self.under(field).iter().map(|read| read.offset).collect();
        let namesakes = self.members.iter().filter(|(member, _)| letters(member) == letters(field));
        namesakes.map(|(_, scalars)| *scalars == offsets).max()
    }

    fn lie_together(&self) -> bool {
        let known: Words = self.members.keys().flat_map(|member| words(member)).collect();
        self.fields.iter().all(|(field, scalars)| {
            let own = words(field);
            let is_known =
                own.intersection(&known).any(|word| word.starts_with(char::is_alphabetic));
            let shares = |read: &&Read| !own.is_disjoint(&words(&read.path));
            let is_struct = scalars[0].path.len() > field.len();
            self.lies_on_namesake(field)
                .unwrap_or_else(|| is_struct || !is_known || self.under(field).iter().all(shares))
        })
    }

    fn prevent_swaps(&self) -> bool {
        let has_other_name = |field: &Path| {
            !field.last().unwrap().0.is_empty() && self.lies_on_namesake(field).is_none()
        };
        let fields: Vec<Path> = self.fields.keys().copied().filter(has_other_name).collect();
        let types = |field: Path| self.fields[field].iter().map(|it| it.scalar).collect::<Vec<_>>();
        let members = |field| self.under(field).into_iter().map(|read| &read.path[..]);
        let score = |field: Path, place| {
            let ours: Words = self.fields[field].iter().flat_map(|it| words(&it.path)).collect();
            ours.intersection(&members(place).flat_map(words).collect()).count()
        };
        fields.iter().flat_map(|a| fields.iter().map(move |b| (*a, *b))).all(|(a, b)| {
            let are_siblings = a < b && a[..a.len() - 1] == b[..b.len() - 1];
            !(are_siblings && a.last().unwrap().0 != b.last().unwrap().0 && types(a) == types(b))
                || members(a).chain(members(b)).collect::<BTreeSet<_>>().len() == 1
                || score(a, a) + score(b, b) > score(a, b) + score(b, a)
        })
    }
}

fn words(path: Path) -> Words {
    let mut text = String::new();
    for (name, _) in path {
        let mut previous = '_';
        for letter in name.chars().chain(['_']) {
            let starts_word = letter.is_uppercase() || letter.is_numeric() != previous.is_numeric();
            text.extend(starts_word.then_some('_').into_iter().chain(letter.to_lowercase()));
            previous = letter;
        }
    }
    text.split('_').filter(|word| !["", "u"].contains(word)).map(String::from).collect()
}
