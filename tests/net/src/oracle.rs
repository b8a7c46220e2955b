//! Says whether a struct is right, from what its author meant. It compares no names, and knows
//! none of the rules that the check has.

use std::collections::HashMap;

use crate::generate::Pair;
use crate::host::{Intent, Written};
use crate::shader::{Api, Read};

/// The worst that happens when the struct is uploaded. Those between `Nothing` and `Wrong` are the
/// limits that docs/checking.md names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Nothing,
    /// A value in the last scalars of a row of four is not read.
    UnreadEndOfRow,
    /// Scalars of one vector have changed places.
    WithinOneVector,
    /// A member reads another value of its own type, and one side has no names.
    WithoutNames,
    /// A field that has no member of its own lies on one that has no other field.
    LoneField,
    /// The shader groups a plain list of scalars or vectors into other elements of its run-time
    /// array.
    InFlatRunTimeArray,
    Wrong,
}

pub fn harm(pair: &Pair) -> Harm {
    let written = pair.rust.written(pair.is_tuple());
    // The shader takes the length of a run-time array from the size of what the host binds.
    let whole_elements = |(start, stride): (usize, usize)| {
        let bytes = pair.rust.size().saturating_sub(start);
        if bytes % stride == 0 { bytes / stride } else { 0 }
    };
    let lens = [tail_len(pair, &written), pair.shader.tail().map_or(0, whole_elements)];
    let harms = lens.map(|len| match len > 0 || pair.shader.takes(pair.rust.size()) {
        true => harm_of_scalars(pair, &written, len),
        false => Harm::Wrong,
    });
    match harms[0].min(harms[1]) {
        Harm::Wrong if is_wrong_only_in_flat_tail(pair) => Harm::InFlatRunTimeArray,
        harm => harm,
    }
}

fn harm_of_scalars(pair: &Pair, written: &[Written], tail_len: usize) -> Harm {
    let reads = pair.shader.reads(tail_len);
    let by_offset: HashMap<usize, &Written> = written.iter().map(|it| (it.offset, it)).collect();
    let is_read = |offset| reads.binary_search_by_key(&offset, |read| read.offset).is_ok();

    let is_lone = |written: &Written| {
        let Intent::Rows { rows, .. } = &written.intent else { return false };
        !pair.shader.reads(1).iter().any(|read| read.meaning.members.contains(&rows[0].0))
    };

    let of_reads = reads.iter().map(|read| match by_offset.get(&read.offset) {
        Some(written) if written.scalar == read.scalar => match harm_of_read(pair, read, written) {
            // One of two members has gone from a row that held both, and the other has moved up.
            Harm::Wrong if is_for_this_row(read, written) && !is_read(written.row.1 - 4) => {
                Harm::UnreadEndOfRow
            }
            Harm::Wrong if is_lone(written) => Harm::LoneField,
            harm => harm,
        },
        _ => Harm::Wrong,
    });
    let unread = written.iter().filter(|written| !is_read(written.offset));
    let of_unread = unread.map(|written| match (&written.intent, row_of_four(written)) {
        (Intent::Rows { .. }, _) if written.meaning.is_none() => Harm::Nothing,
        // A cure spells a matrix or a wide stride with rows of four.
        (Intent::Pasted(_), Some(start)) if is_read(start) => Harm::Nothing,
        (_, Some(start)) if is_read(start) => Harm::UnreadEndOfRow,
        _ => Harm::Wrong,
    });
    of_reads.chain(of_unread).fold(Harm::Nothing, Harm::max)
}

/// Whether the struct ends in a plain list of scalars or vectors for the run-time array, and would
/// be right without that array.
fn is_wrong_only_in_flat_tail(pair: &Pair) -> bool {
    let (Some((start, stride)), written) = (pair.shader.tail(), pair.rust.written(pair.is_tuple()))
    else {
        return false;
    };
    let (header, tail): (Vec<_>, Vec<_>) = written.into_iter().partition(|it| it.offset < start);
    let is_flat = |it: &Written| {
        let is_scalar = it.is_in_array && it.row == tail[0].row;
        let index = |it: &Written| Some(it.meaning.as_ref()?.indices.clone());
        let is_own_element = |other: &Written| index(other) != index(it) || other.row == it.row;
        let is_vector = it.row.1 - it.row.0 < stride
            && (index(it).is_none() || tail.iter().all(is_own_element));
        tail[0].offset == start && (is_scalar || is_vector && it.path == tail[0].path)
    };
    !tail.is_empty() && tail.iter().all(is_flat) && harm_of_scalars(pair, &header, 0) < Harm::Wrong
}

/// Where the vector or the column of four scalars starts that `written` is in, if it is in one.
fn row_of_four(Written { intent, row: (start, end), offset, .. }: &Written) -> Option<usize> {
    let is_four = end - start == 16 || matches!(intent, Intent::Rows { column_len: 4, .. });
    is_four.then(|| offset - (offset - start) % 16)
}

/// Whether `written` is in a row of four that has a value for the member that `read` is of.
fn is_for_this_row(read: &Read, written: &Written) -> bool {
    let Intent::Rows { rows, column_len: 4 } = &written.intent else { return false };
    rows.iter().any(|(member, _)| Some(member) == read.meaning.members.last())
        && rows.iter().any(|(member, _)| *member != rows[0].0)
}

fn harm_of_read(pair: &Pair, read: &Read, written: &Written) -> Harm {
    let member = read.meaning.members.last();
    let is_meant = match (&written.intent, &written.meaning) {
        (Intent::Pasted(name), _) => {
            let letters = |name: &str| name.replace('_', "").to_lowercase();
            let own = &read.path.last().unwrap().0;
            let own = letters(own.trim_start_matches("m_").trim_start_matches('u'));
            pair.shader.api == Api::StrippedModule || letters(name).contains(&own)
        }
        (_, Some(meaning)) => *meaning == read.meaning,
        // The spare end of a row is there for its own member to grow into.
        (Intent::Rows { rows, .. }, None) => {
            Some(read.row.0) == row_of_four(written) && rows.first().map(|(own, _)| own) == member
        }
        _ => false,
    };
    let is_same_vector = written.meaning.as_ref().is_some_and(|meant| {
        let (ours, theirs) = (&meant, &read.meaning);
        (&ours.members, &ours.indices, ours.column)
            == (&theirs.members, &theirs.indices, theirs.column)
    });
    match () {
        () if is_meant => Harm::Nothing,
        () if is_same_vector => Harm::WithinOneVector,
        () if !pair.has_names() => Harm::WithoutNames,
        () => Harm::Wrong,
    }
}

/// How many elements of the shader's run-time array the struct is meant to hold.
fn tail_len(pair: &Pair, written: &[Written]) -> usize {
    let Some((start, stride)) = pair.shader.tail() else { return 0 };
    let tail = pair.shader.members.last().unwrap().id;
    let lens = written.iter().map(|written| match (&written.meaning, &written.intent) {
        (Some(meaning), _) if meaning.members[0] == tail => meaning.indices[0] + 1,
        (_, Intent::Pasted(_)) => (written.offset + 1).saturating_sub(start).div_ceil(stride),
        _ => 0,
    });
    lens.max().unwrap_or(0)
}
