//! A struct or a block's body, with its members and their places.

use core::fmt;
use core::hash::{Hash, Hasher};

use crate::prelude::*;
use crate::rules::{self, Extent};
use crate::{Doubt, Language, Result, Scalar, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// Empty for a text or a module that is in no file.
    pub file: Arc<str>,
    /// 0 in a module, which has no lines.
    pub line: usize,
    /// Whether an engine's own directive, and no `#include`, led to the file.
    pub is_imported: bool,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&*self.file, self.line) {
            ("", 0) => f.write_str("the module"),
            ("", line) => write!(f, "line {line}"),
            (file, 0) => f.write_str(file),
            (file, line) => write!(f, "{file}:{line}"),
        }
    }
}

/// The type under all array levels.
#[derive(Clone, Debug)]
pub enum Base {
    /// A vector has one column.
    Basic {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    /// 64 bits that stand for something else: a bindless sampler or image, or a buffer's address.
    Handle(Arc<str>),
    Struct(Arc<Struct>),
}

impl Base {
    /// The scalar, the columns and the rows that are stored.
    pub fn basic(&self) -> Option<(Scalar, u8, u8)> {
        match *self {
            Base::Basic { scalar, columns, rows } => Some((scalar, columns, rows)),
            Base::Handle(_) => Some((Scalar::Uint64, 1, 1)),
            Base::Struct(_) => None,
        }
    }

    pub fn as_struct(&self) -> Option<&Arc<Struct>> {
        if let Base::Struct(declared) = self { Some(declared) } else { None }
    }

    pub fn name(&self, language: Language) -> String {
        let (scalar, columns, rows) = match *self {
            Base::Struct(ref declared) => return declared.name.to_string(),
            Base::Handle(ref name) => return name.to_string(),
            Base::Basic { scalar, columns, rows } => (scalar, columns, rows),
        };
        let (_, word, prefix) = Scalar::SPELLINGS
            .into_iter()
            .find(|(own, ..)| *own == scalar)
            .unwrap_or(Scalar::SPELLINGS[0]);
        match (language, columns, rows) {
            (Language::Wgsl, 1, 1) => scalar.rust_name().into(),
            (Language::Wgsl, 1, _) => format!("vec{rows}<{}>", scalar.rust_name()),
            (Language::Wgsl, ..) => format!("mat{columns}x{rows}<{}>", scalar.rust_name()),
            (_, 1, 1) => word.into(),
            (_, 1, _) => format!("{prefix}vec{rows}"),
            _ if columns == rows => format!("{prefix}mat{rows}"),
            _ => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

/// Where a member's bytes are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// From the start of its struct.
    pub offset: usize,
    /// One for each array level.
    pub strides: Vec<usize>,
    /// Between columns, or between rows if `row_major`; 0 if this is no matrix.
    pub matrix_stride: usize,
    pub row_major: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Arc<str>,
    pub at: Location,
    pub comment: Option<Arc<str>>,
    pub base: Base,
    /// Outermost first; `None` is a run-time length.
    pub lengths: Vec<Option<usize>>,
    /// The specialization constant that a length depends on.
    pub specialized_by: Option<Arc<str>>,
    /// The lengths that those constants' defaults give, if they are others. They decide the places.
    pub default_lengths: Option<Vec<Option<usize>>>,
    pub doubt: Option<Doubt>,
    /// These four are the options that a Rust field needs, to get `place` under its block's layout.
    pub row_major: bool,
    pub offset: Option<usize>,
    pub align: Option<usize>,
    pub size: Option<usize>,
    pub place: Place,
}

impl Member {
    /// With no options, and no place yet.
    pub fn new(name: Arc<str>, at: Location, base: Base, lengths: Vec<Option<usize>>) -> Member {
        Member {
            name,
            at,
            base,
            lengths,
            comment: None,
            specialized_by: None,
            default_lengths: None,
            doubt: None,
            row_major: false,
            offset: None,
            align: None,
            size: None,
            place: Place::default(),
        }
    }

    /// As in `vec3[4]`, or `array<vec3<f32>, 4>`.
    pub fn type_name(&self, language: Language) -> String {
        let base = self.base.name(language);
        let text = |len: &Option<usize>, separator: &str| {
            len.map_or(String::new(), |len| format!("{separator}{len}"))
        };
        match language {
            Language::Wgsl => self
                .lengths
                .iter()
                .rev()
                .fold(base, |name, len| format!("array<{name}{}>", text(len, ", "))),
            _ => self.lengths.iter().fold(base, |name, len| format!("{name}[{}]", text(len, ""))),
        }
    }

    pub fn is_tail(&self) -> bool {
        self.lengths.first() == Some(&None)
    }

    fn weight(&self) -> Weight {
        let element = match &self.base {
            Base::Basic { columns, rows, .. } => {
                Weight { scalars: usize::from(columns * rows), ..Weight::default() }
            }
            Base::Handle(_) => Weight { scalars: 1, ..Weight::default() },
            Base::Struct(declared) => declared.weight,
        };
        let lengths = self.lengths.iter().flatten();
        Weight {
            nesting: element.nesting + self.lengths.len(),
            scalars: lengths.fold(element.scalars, |all, len| all.saturating_mul(*len)),
            ..element
        }
    }

    /// The bytes from its start to the end of its last scalar. Fails if its own parts overlap.
    fn span(&self) -> Result<usize> {
        let overlap = |what: &str| {
            format!("the {what} of `{}` at {} overlap: {}", self.name, self.at, self.cure())
        };
        let mut span = match (&self.base, self.base.basic()) {
            (Base::Struct(declared), _) => declared.span,
            (_, basic) => {
                let (scalar, columns, rows) = basic.unwrap_or((Scalar::Float, 1, 1));
                let (count, len) =
                    if self.place.row_major { (rows, columns) } else { (columns, rows) };
                let vector = usize::from(len) * scalar.size();
                if count > 1 && self.place.matrix_stride < vector {
                    return Err(overlap("columns"));
                }
                self.place
                    .matrix_stride
                    .saturating_mul(usize::from(count) - 1)
                    .saturating_add(vector)
            }
        };
        for (len, &stride) in self.lengths.iter().zip(&self.place.strides).rev() {
            if stride < span && *len != Some(1) {
                return Err(overlap("elements"));
            }
            span = stride.saturating_mul(len.unwrap_or(1) - 1).saturating_add(span);
        }
        Ok(span)
    }

    /// The specialization constant that any length inside depends on.
    fn constant(&self) -> Option<&Arc<str>> {
        self.specialized_by.as_ref().or_else(|| self.base.as_struct()?.specialized_by.as_ref())
    }

    /// For a member that is larger than its room.
    fn cure(&self) -> String {
        match self.constant() {
            Some(constant) => format!(
                "Vulkan lays an array out by the default of `{constant}`, and an expression of it as 1. Use the bare constant with a larger default, or make the array its block's last member"
            ),
            None => "correct the offsets and strides, or compile the shader again".into(),
        }
    }
}

/// What the limits on a type count.
#[derive(Clone, Copy, Debug, Default)]
struct Weight {
    nesting: usize,
    members: usize,
    scalars: usize,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Arc<str>,
    pub at: Location,
    /// In the order of the source.
    pub members: Vec<Member>,
    /// Whether the members' names were stripped, and are made up.
    pub is_nameless: bool,
    /// The same for two structs with the same members.
    pub fingerprint: u64,
    pub doubt: Option<Doubt>,
    specialized_by: Option<Arc<str>>,
    weight: Weight,
    /// Once it is placed: the bytes up to the end of its last scalar.
    pub(crate) span: usize,
    /// Once it is placed by rules: what it takes under them.
    pub(crate) extent: Extent,
    /// Once it is placed: what a Rust struct of these fields takes under each constant layout, if
    /// that gives them these places.
    pub(crate) obeys: [Option<Extent>; 4],
}

impl Struct {
    /// Checks the members, which need no places yet. Only with `may_have_tail` may the last have a
    /// run-time length.
    pub fn new(
        name: Arc<str>,
        at: Location,
        members: Vec<Member>,
        may_have_tail: bool,
    ) -> Result<Struct> {
        let mut names: Vec<_> = members.iter().map(|member| &member.name).zip(0..).collect();
        names.sort_unstable();
        let repeats = names.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        let first_repeat = repeats.map(|pair| pair[1].1).min();
        let mut weight = Weight::default();
        for (index, member) in members.iter().enumerate() {
            let Member { name: own, at, lengths, .. } = member;
            if first_repeat == Some(index) {
                return Err(format!("`{own}` at {at} is declared twice in `{name}`: remove one"));
            }
            let may_end = may_have_tail && index + 1 == members.len();
            let holds_tail = member.base.as_struct().is_some_and(|inner| inner.has_tail());
            if holds_tail || lengths[usize::from(may_end).min(lengths.len())..].contains(&None) {
                return Err(format!(
                    "`{own}` at {at} has no length, which only a storage block's last member may lack: give it one"
                ));
            }
            let inner = member.weight();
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
            return Err(format!(
                "`{name}` at {at} is past the limit of {limit} {what}: make it smaller"
            ));
        }
        if members.is_empty() {
            return Err(format!("`{name}` at {at} has no members: add one"));
        }
        let doubt = members.iter().find_map(|member| {
            member.doubt.clone().or_else(|| member.base.as_struct()?.doubt.clone())
        });
        Ok(Struct {
            fingerprint: fingerprint(&members),
            specialized_by: members.iter().find_map(Member::constant).cloned(),
            name,
            at,
            members,
            doubt,
            weight,
            is_nameless: false,
            span: 0,
            extent: Extent::default(),
            obeys: [None; 4],
        })
    }

    /// Call this once the members have their places. Fails if any overlap.
    pub fn placed(mut self) -> Result<Struct> {
        let mut previous: Option<&Member> = None;
        let mut end = 0;
        for member in self.by_offset() {
            if let Some(previous) =
                previous.filter(|previous| member.place.offset < end || previous.is_tail())
            {
                return Err(format!(
                    "`{}` at {} runs into `{}`, which is at offset {}: {}",
                    previous.name,
                    previous.at,
                    member.name,
                    member.place.offset,
                    previous.cure()
                ));
            }
            end = member.place.offset.saturating_add(member.span()?);
            previous = Some(member);
        }
        if end > limits::BYTES {
            return Err(format!(
                "`{}` at {} is past the limit of 2 GiB: make it smaller",
                self.name, self.at
            ));
        }
        self.span = end;
        self.obeys = rules::CONSTANT.map(|packing| rules::extent_if_obeyed(&self, packing));
        Ok(self)
    }

    /// The members in the order of their bytes, which a Rust struct of constant layout must have.
    pub fn by_offset(&self) -> Vec<&Member> {
        let mut members: Vec<&Member> = self.members.iter().collect();
        members.sort_by_key(|member| member.place.offset);
        members
    }

    pub fn has_tail(&self) -> bool {
        self.members.last().is_some_and(Member::is_tail)
    }

    /// Once it is placed by rules, the multiple at which it starts.
    pub fn alignment(&self) -> usize {
        self.extent.align
    }

    /// How many levels of structs and arrays it has.
    pub fn nesting(&self) -> usize {
        self.weight.nesting
    }
}

/// `core` has no hasher.
pub(crate) struct Fnv(pub u64);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn fingerprint(members: &[Member]) -> u64 {
    let mut hasher = Fnv(0xCBF2_9CE4_8422_2325);
    for Member { name, base, lengths, row_major, offset, align, size, place, .. } in members {
        match base {
            Base::Struct(declared) => (&declared.name, declared.fingerprint).hash(&mut hasher),
            Base::Basic { scalar, columns, rows } => (scalar, columns, rows).hash(&mut hasher),
            Base::Handle(name) => name.hash(&mut hasher),
        }
        let has_axis = base.basic().is_none_or(|(_, columns, _)| columns > 1);
        (name, lengths, *row_major && has_axis, offset, align, size).hash(&mut hasher);
        (place.offset, &place.strides, place.matrix_stride).hash(&mut hasher);
    }
    hasher.finish()
}
