//! The one tree of types as a shader declares them. A reader, a driver's report and a Rust struct
//! each give one.

use std::collections::HashMap;
use std::sync::Arc;

use ubo_layout::{
    Basic, Extent, Kind, Language, Member, Place, Scalar, Shape, Text, Type, TypeLayer, TypeTree,
};

use crate::location::Location;

#[derive(Clone, Debug)]
pub enum Declared {
    /// A scalar, a vector or a matrix. A handle is stored as a `uint64_t`.
    Basic(Basic, Option<Handle>),
    /// GL's constant for a type that no Rust type stands for.
    Unknown(u32),
    /// `None` is a run-time length.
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
    /// Empty if it is not known.
    pub name: Arc<str>,
    /// The name as its author wrote it, if a composer may have mangled it.
    pub plain_name: Option<Arc<str>>,
    /// Whether no author would have written `name`, so that `plain_name` is more than a guess.
    pub is_surely_mangled: bool,
    pub at: Location,
    /// In the order of the source.
    pub members: Vec<Declaration>,
    indices: HashMap<Arc<str>, usize>,
    pub(crate) totals: Totals,
}

/// What a reader works out once for a record, so that no later walk has to go into it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "reader"), expect(dead_code))]
pub(crate) struct Totals {
    pub weight: Weight,
    /// The same for two records with the same members.
    pub fingerprint: u64,
    /// A specialization constant that a length inside depends on.
    pub specialized_by: Option<Arc<str>>,
    /// Once it is placed: the bytes up to the end of its last scalar.
    pub span: usize,
    /// Once it is placed by rules: what it takes under them.
    pub extent: Extent,
    /// Once it is placed: what a Rust struct of these fields takes under each standard, if that
    /// standard gives the fields these offsets.
    pub obeys: [Option<Extent>; 4],
}

/// What the limits on a type count.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "reader"), expect(dead_code))]
pub(crate) struct Weight {
    pub nesting: usize,
    pub members: usize,
    pub scalars: usize,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Arc<str>,
    /// The name as its author wrote it, if a composer has changed it.
    pub plain_name: Option<Arc<str>>,
    /// Whether a module gives the member no name, so that `name` is made up.
    pub is_nameless: bool,
    pub ty: Declared,
    pub at: Location,
    pub comment: Option<Arc<str>>,
    /// The field, if this comes from a Rust struct.
    pub rust: Option<&'static Member>,
    /// If a driver has dropped some of its elements: how many are active, and how many there are.
    pub holes: Option<(usize, usize)>,
    /// The specialization constant that a length depends on.
    pub specialized_by: Option<Arc<str>>,
    /// The lengths under the specialization constants' defaults, which decide the offsets.
    pub default_lengths: Option<Vec<Option<usize>>>,
    /// These four are the options that a Rust field needs to get `spacing` under its block's
    /// layout.
    pub row_major: bool,
    pub offset: Option<usize>,
    pub align: Option<usize>,
    pub size: Option<usize>,
    /// Only a reader sets this. A driver may place each element on its own, which takes a `Place`.
    pub spacing: Spacing,
}

/// Where a shader's source puts a member's bytes.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Spacing {
    /// From the start of its struct.
    pub offset: usize,
    /// One for each array level, outermost first.
    pub strides: Vec<usize>,
    /// Between columns, or between rows if `row_major`; 0 if this is no matrix.
    pub matrix_stride: usize,
    pub row_major: bool,
}

impl Declaration {
    /// With no location, no options and no spacing.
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

    pub fn rust_name(&self) -> &str {
        self.rust.map_or(&self.name, |field| field.rust_name)
    }

    /// Whether this is an array of run-time length.
    pub fn is_tail(&self) -> bool {
        matches!(self.ty, Declared::Array(_, None))
    }

    /// The struct under all array levels.
    pub fn inner_record(&self) -> Option<&Arc<Record>> {
        self.ty.innermost().as_record()
    }

    /// As in `vec3[4] lights`, or `lights: array<vec3<f32>, 4>`.
    pub fn spelled(&self, language: Language) -> String {
        match language {
            Language::Wgsl => format!("{}: {}", self.name, self.ty.name(language)),
            _ => format!("{} {}", self.ty.name(language), self.name),
        }
    }

    /// The member's `spacing`, as a tree of places.
    fn place(&self) -> Place {
        let Spacing { offset, ref strides, matrix_stride, row_major } = self.spacing;
        let mut place = match self.ty.innermost() {
            Declared::Struct(record) => record.place(),
            Declared::Basic(basic, _) => {
                Place::basic(0, Shape::of(*basic, matrix_stride, row_major))
            }
            _ => return Place::ABSENT,
        };
        let levels: Vec<_> = self.ty.lengths().zip(strides).collect();
        for (len, &stride) in levels.into_iter().rev() {
            place = Place::even(place, len, stride);
        }
        place.offset += offset;
        place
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

    /// The Rust struct `ty`.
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

    /// The member for the field `name`. A plain name does not count if another field has the exact
    /// one.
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

    /// The bytes that the rules of a shader's text give it, or 0 if no text has placed it.
    pub fn size_in_text(&self) -> usize {
        self.totals.extent.size
    }

    pub fn has_tail(&self) -> bool {
        self.members.last().is_some_and(Declaration::is_tail)
    }

    /// The member and its struct, if this record only wraps one, as HLSL's `cbuffer b { B b; }`
    /// does.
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

    /// The members' `spacing`, as a tree of places. It has a node for each use of a nested struct.
    pub fn place(&self) -> Place {
        Place::structure(self.members.iter().map(Declaration::place).collect())
    }

    /// Whether the two have the same members at the same places, in any order.
    pub fn same(&self, place: &Place, other: &Record, other_place: &Place) -> bool {
        self.members.len() == other.members.len()
            && self.members.iter().enumerate().all(|(index, ours)| {
                let theirs = other.index_of(&ours.name);
                theirs.is_some_and(|theirs| {
                    ours.ty.same(
                        place.member(index),
                        &other.members[theirs].ty,
                        other_place.member(theirs),
                    )
                })
            })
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

    /// As in `vec3[4]`, or `array<vec3<f32>, 4>`.
    pub fn name(&self, language: Language) -> String {
        // A `Text` cuts what is too long for it, so only the short pieces go through one.
        let number = |len: Option<usize>, separator: &str| {
            String::from(Text::new().array_length(separator, len).as_str())
        };
        match (self, language) {
            (Declared::Array(element, len), Language::Wgsl) => {
                format!("array<{}{}>", element.name(language), number(*len, ", "))
            }
            (Declared::Array(..), _) => {
                self.lengths().fold(self.innermost().name(language), |name, len| {
                    format!("{name}[{}]", number(len, ""))
                })
            }
            (Declared::Basic(_, Some(Handle::Gl(_))), _) => "handle".into(),
            (Declared::Basic(_, Some(Handle::Named(name))), _) => name.to_string(),
            (Declared::Basic(basic, None), Language::Wgsl) => {
                Text::new().wgsl_basic(*basic).as_str().into()
            }
            (Declared::Basic(basic, None), _) => basic.name().into(),
            (Declared::Unknown(gl_type), _) => format!("GL type {gl_type:#06X}"),
            (Declared::Struct(record), _) if record.name.is_empty() => "struct".into(),
            (Declared::Struct(record), _) => record.name.to_string(),
        }
    }

    fn same(&self, place: &Place, other: &Declared, other_place: &Place) -> bool {
        if (place.offset, place.count()) != (other_place.offset, other_place.count()) {
            return false;
        }
        match (self, other) {
            (Declared::Basic(ours, _), Declared::Basic(theirs, _)) => {
                ours == theirs && place == other_place
            }
            (Declared::Unknown(ours), Declared::Unknown(theirs)) => ours == theirs,
            (Declared::Struct(ours), Declared::Struct(theirs)) => {
                ours.same(place, theirs, other_place)
            }
            (Declared::Array(ours, len), Declared::Array(theirs, other_len)) => {
                let same_spacing = match (place.shape, other_place.shape) {
                    (Shape::Even { count, stride, .. }, Shape::Even { stride: other, .. }) => {
                        count == 1 || stride == other
                    }
                    _ => place.inner.len() == other_place.inner.len(),
                };
                let mut pairs = place.inner.iter().zip(&other_place.inner);
                len == other_len
                    && same_spacing
                    && pairs.all(|(place, other_place)| ours.same(place, theirs, other_place))
            }
            _ => false,
        }
    }
}

impl TypeTree for Declared {
    fn outer_layer(&self) -> Option<TypeLayer<'_, Declared>> {
        Some(match self {
            Declared::Unknown(_) => return None,
            Declared::Basic(basic, _) => TypeLayer::Basic(*basic),
            Declared::Array(element, len) => TypeLayer::Array(&**element, *len),
            Declared::Struct(record) => TypeLayer::Struct { member_count: record.members.len() },
        })
    }

    /// No option applies, even if a Rust field is behind the member: the rules alone place it.
    fn member_at(&self, index: usize) -> (&Declared, Option<&Member>) {
        let record = self.as_record().expect("only a struct has members");
        (&record.members[index].ty, None)
    }
}
