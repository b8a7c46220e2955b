//! The tree of types as a shader declares them.
//!
//! A reader of GLSL, WGSL or SPIR-V, a driver's report and a Rust struct each give such a tree, so
//! all later code handles one form. A [`Declared`] is a type, a [`Record`] is a struct or a block,
//! and a [`Declaration`] is one of its members. `uniform Fog { vec3 color; float steps[4]; }` is a
//! record of two declarations, the second of which has the type `Array(Basic(float), Some(4))`. A
//! struct is shared behind an `Arc` wherever it is used.
//!
//! This file has the tree and the ways to look into it. `places.rs` turns it into a table of
//! offsets and compares two trees, and `spelling.rs` spells its types for messages.

mod places;
mod spelling;

use std::collections::HashMap;
use std::sync::Arc;

use ubo_layout::{Basic, Extent, Kind, Member, Scalar, Standard, Type};

use crate::location::Location;

/// A type in a shader.
#[derive(Clone, Debug)]
pub enum Declared {
    /// A scalar, a vector or a matrix. If it is a [`Handle`], it is stored as a `uint64_t`.
    Basic(Basic, Option<Handle>),
    /// A type that a driver reported and that no Rust type stands for, by GL's constant for it.
    Unknown(u32),
    /// The element, and the length. `None` is a run-time length.
    Array(Arc<Declared>, Option<usize>),
    Struct(Arc<Record>),
}

/// 64 bits that stand for something else: a bindless sampler or image, or a buffer's address.
#[derive(Clone, Debug, Hash)]
pub enum Handle {
    /// GL's constant for the type.
    Gl(u32),
    /// The type's name in the shader.
    Named(Arc<str>),
}

/// The members of a struct or a block.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The name of the struct or block. It is empty if it is not known.
    pub name: Arc<str>,
    /// The name as its author wrote it, if a shader composer such as naga_oil may have mangled it.
    pub plain_name: Option<Arc<str>>,
    /// Whether no author would have written `name`, so that `plain_name` is more than a guess.
    pub is_surely_mangled: bool,
    pub at: Location,
    /// The members, in the order of the source.
    pub members: Vec<Declaration>,
    /// The index in `members` for each name and each plain name.
    indices: HashMap<Arc<str>, usize>,
    pub(crate) totals: Totals,
}

/// What a reader works out once for a record, so that no later walk has to go into it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "reader"), expect(dead_code))]
pub(crate) struct Totals {
    pub weight: Weight,
    /// A hash that is the same for two records with the same members.
    pub fingerprint: u64,
    /// A specialization constant that the length of an array inside depends on.
    pub specialized_by: Option<Arc<str>>,
    /// The bytes up to the end of the record's last scalar, once its members have offsets.
    pub span: usize,
    /// The record's size and alignment, if layout rules gave its members their offsets.
    pub extent: Extent,
    /// For each of [`Standard::ALL`] that would give a Rust struct of these fields these offsets,
    /// the size and alignment of that struct. It is set once the members have offsets.
    pub obeys: [Option<Extent>; Standard::ALL.len()],
}

/// The measures of a type that the readers set limits on.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "reader"), expect(dead_code))]
pub(crate) struct Weight {
    /// The levels of structs and arrays.
    pub nesting: usize,
    /// The members at any depth. An array counts those of one element.
    pub members: usize,
    /// The scalars in a value, with one element in a run-time array.
    pub scalars: usize,
}

/// One member of a [`Record`].
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Arc<str>,
    /// The name as its author wrote it, if a composer has changed it.
    pub plain_name: Option<Arc<str>>,
    /// Whether a SPIR-V module gives the member no name, so that `name` is made up.
    pub is_nameless: bool,
    pub ty: Declared,
    pub at: Location,
    /// The member's comment in the shader, which documents a generated field.
    pub comment: Option<Arc<str>>,
    /// The field, if the tree describes a Rust struct.
    pub rust: Option<&'static Member>,
    /// If a driver has dropped some elements of this array: how many are active, and how many there
    /// are.
    pub holes: Option<(usize, usize)>,
    /// The specialization constant that one of the member's array lengths depends on.
    pub specialized_by: Option<Arc<str>>,
    /// For a GLSL member with `specialized_by`: its array lengths under the constants' default
    /// values. Those lengths decide the offsets, whatever values the constants get.
    pub default_lengths: Option<Vec<Option<usize>>>,
    /// This and the next three are the options that a Rust field needs to get `spacing` under its
    /// block's layout.
    pub row_major: bool,
    pub offset: Option<usize>,
    pub align: Option<usize>,
    pub size: Option<usize>,
    /// The member's offset and strides. Only a reader sets this: a driver may place each element on
    /// its own, which takes a `Place` to describe.
    pub spacing: Spacing,
}

/// Where a shader's source puts a member's bytes.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Spacing {
    /// The bytes from the start of the member's struct.
    pub offset: usize,
    /// The bytes between elements, for each array level, outermost first.
    pub strides: Vec<usize>,
    /// The bytes between a matrix's columns, or its rows if `row_major`. It is 0 for any other
    /// type.
    pub matrix_stride: usize,
    pub row_major: bool,
}

impl Declaration {
    /// A member with no location, no options and no spacing.
    pub fn new(name: impl Into<Arc<str>>, ty: Declared) -> Declaration {
        Declaration {
            name: name.into(),
            plain_name: None,
            is_nameless: false,
            ty,
            at: Location::default(),
            comment: None,
            rust: None,
            holes: None,
            specialized_by: None,
            default_lengths: None,
            row_major: false,
            offset: None,
            align: None,
            size: None,
            spacing: Spacing::default(),
        }
    }

    /// The name of the Rust field, or the member's own if there is no field.
    pub fn rust_name(&self) -> &str {
        self.rust.map_or(&self.name, |field| field.rust_name)
    }

    /// Whether this is an array of run-time length.
    pub fn is_tail(&self) -> bool {
        matches!(self.ty, Declared::Array(_, None))
    }

    /// The struct under all array levels, if that type is a struct.
    pub fn inner_record(&self) -> Option<&Arc<Record>> {
        self.ty.innermost().as_record()
    }
}

impl Record {
    pub fn new(name: impl Into<Arc<str>>, members: Vec<Declaration>) -> Record {
        let numbered = || members.iter().zip(0..);
        let plain = numbered().filter_map(|(member, at)| Some((member.plain_name.clone()?, at)));
        // An exact name comes later, so it replaces another member's plain one.
        let indices =
            plain.chain(numbered().map(|(member, at)| (member.name.clone(), at))).collect();
        Record { name: name.into(), members, indices, ..Record::default() }
    }

    /// The record for the Rust struct `ty`. Each member remembers its field.
    pub fn of(ty: &Type) -> Record {
        let each = ty.members().iter().map(|field| Declaration {
            rust: Some(field),
            ..Declaration::new(field.name, Declared::of(field.ty))
        });
        Record::new(ty.name(), each.collect())
    }

    /// Finds a member by its name, or else by its plain name.
    #[inline]
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The index of the member that the field `name` stands for. A plain name does not count if
    /// another field has the member's exact name. `is_field` says whether some field has a given
    /// name.
    pub fn partner_of(&self, name: &str, is_field: impl Fn(&str) -> bool) -> Option<usize> {
        let exact = |index: usize| &*self.members[index].name;
        self.index_of(name).filter(|&index| exact(index) == name || !is_field(exact(index)))
    }

    pub fn member(&self, name: &str) -> Option<&Declaration> {
        Some(&self.members[self.index_of(name)?])
    }

    /// Whether any member's name is made up.
    pub fn is_nameless(&self) -> bool {
        self.members.iter().any(|member| member.is_nameless)
    }

    /// Whether any member's name is made up, here or in a struct inside.
    pub fn holds_nameless(&self) -> bool {
        let mut inner = self.members.iter().filter_map(Declaration::inner_record);
        self.is_nameless() || inner.any(|record| record.holds_nameless())
    }

    /// The record's size under the rules of a shader's text, or 0 if it is not from a text.
    pub fn size_in_text(&self) -> usize {
        self.totals.extent.size
    }

    /// Whether the last member is an array of run-time length.
    pub fn has_tail(&self) -> bool {
        self.members.last().is_some_and(Declaration::is_tail)
    }

    /// The one member and its struct, if this record holds nothing else, as HLSL's
    /// `cbuffer b { B b; }` does.
    pub fn wrapped(&self) -> Option<(&Declaration, &Arc<Record>)> {
        match &self.members[..] {
            [only] => Some((only, only.ty.as_record()?)),
            _ => None,
        }
    }

    /// The members in the order of their bytes, which a Rust struct of constant layout must have.
    pub fn by_offset(&self) -> Vec<&Declaration> {
        let mut members: Vec<&Declaration> = self.members.iter().collect();
        members.sort_by_key(|member| member.spacing.offset);
        members
    }
}

impl Declared {
    pub fn basic(basic: Basic) -> Declared {
        Declared::Basic(basic, None)
    }

    pub fn handle(handle: Handle) -> Declared {
        Declared::Basic(Basic::new(Scalar::Uint64, 1, 1), Some(handle))
    }

    pub fn from_gl_type(gl_type: u32) -> Declared {
        match Basic::from_gl_type(gl_type) {
            _ if Basic::is_handle(gl_type) => Declared::handle(Handle::Gl(gl_type)),
            Some(basic) => Declared::basic(basic),
            None => Declared::Unknown(gl_type),
        }
    }

    /// GL's constant for the type; 0 for an array or a struct.
    pub fn gl_type(&self) -> u32 {
        match *self {
            Declared::Basic(_, Some(Handle::Gl(gl_type))) | Declared::Unknown(gl_type) => gl_type,
            Declared::Basic(basic, _) => basic.gl_type(),
            Declared::Array(..) | Declared::Struct(_) => 0,
        }
    }

    /// The tree for the Rust type `ty`.
    pub fn of(ty: &Type) -> Declared {
        match ty.kind {
            Kind::Basic(basic) => Declared::basic(basic),
            Kind::Array(element, len) => Declared::of(element).array(len.declared()),
            Kind::Struct { .. } => Declared::Struct(Arc::new(Record::of(ty))),
        }
    }

    /// The same type, as if no Rust struct were behind it.
    pub fn without_fields(&self) -> Declared {
        match self {
            Declared::Array(element, len) => element.without_fields().array(*len),
            Declared::Struct(record) => {
                let members = record.members.iter().map(|member| {
                    Declaration::new(member.name.clone(), member.ty.without_fields())
                });
                Declared::Struct(Arc::new(Record::new(record.name.clone(), members.collect())))
            }
            other => other.clone(),
        }
    }

    /// An array of this type. `None` is a run-time length.
    pub fn array(self, len: Option<usize>) -> Declared {
        Declared::Array(Arc::new(self), len)
    }

    /// This type inside arrays of `lengths`, outermost first.
    pub fn arrays(self, lengths: &[Option<usize>]) -> Declared {
        lengths.iter().rfold(self, |element, len| element.array(*len))
    }

    /// The type under all array levels.
    pub fn innermost(&self) -> &Declared {
        match self {
            Declared::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    pub fn as_basic(&self) -> Option<Basic> {
        if let Declared::Basic(basic, _) = self { Some(*basic) } else { None }
    }

    pub fn as_record(&self) -> Option<&Arc<Record>> {
        if let Declared::Struct(record) = self { Some(record) } else { None }
    }

    /// The length of each array level, outermost first.
    pub fn lengths(&self) -> impl Iterator<Item = Option<usize>> + Clone {
        fn level(ty: &Declared) -> Option<(&Declared, Option<usize>)> {
            if let Declared::Array(element, len) = ty { Some((element, *len)) } else { None }
        }
        std::iter::successors(level(self), |(element, _)| level(element)).map(|(_, len)| len)
    }
}
