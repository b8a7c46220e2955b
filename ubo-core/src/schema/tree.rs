//! Types as a shader declares them. A tree of `Place`s of the same shape says where their bytes are.

use std::collections::HashMap;
use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::info::type_name;
use ubo_layout::{ANY_LENGTH, Basic, Kind, Language, Member, Place, Shape, Text, Type};

#[derive(Clone, Debug)]
pub(crate) enum Declared {
    /// With GL's constant for it, which tells a bindless handle from a `uint64_t`.
    Basic(Basic, u32),
    /// GL's constant for a type that no Rust type stands for.
    Unknown(u32),
    /// `None` is a run-time length.
    Array(Arc<Declared>, Option<usize>),
    Struct(Arc<Record>),
}

/// The members of a struct or a block.
#[derive(Debug)]
pub(crate) struct Record {
    /// Empty if it is not known.
    pub name: String,
    pub members: Vec<Declaration>,
    indices: HashMap<String, usize>,
    /// Whether the names are made up, so that members are matched in order.
    pub is_nameless: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: String,
    pub ty: Declared,
    /// 0 if it has none.
    pub line: usize,
    /// The field, if this comes from a Rust struct.
    pub rust: Option<&'static Member>,
    /// The specialization constant that its length depends on.
    pub specialized_by: Option<String>,
    /// If a driver has dropped some of its elements: how many are active, and how many there are.
    pub holes: Option<(usize, usize)>,
}

impl Declaration {
    pub fn new(name: &str, ty: Declared) -> Declaration {
        Declaration {
            name: name.into(),
            ty,
            line: 0,
            rust: None,
            specialized_by: None,
            holes: None,
        }
    }

    pub fn rust_name(&self) -> &str {
        self.rust.map_or(&self.name, |field| field.rust_name)
    }
}

impl Record {
    pub fn new(name: &str, members: Vec<Declaration>) -> Record {
        let indices = members.iter().map(|member| member.name.clone()).zip(0..).collect();
        Record { name: name.into(), members, indices, is_nameless: false }
    }

    /// The struct `ty`.
    pub fn of(ty: &Type) -> Record {
        let each = ty.members().iter().map(|field| Declaration {
            rust: Some(field),
            ..Declaration::new(field.name, Declared::of(field.ty))
        });
        Record::new(ty.name(), each.collect())
    }

    #[inline]
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn member(&self, name: &str) -> Option<&Declaration> {
        Some(&self.members[self.index_of(name)?])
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
        Declared::Basic(basic, basic.gl_type())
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
                let members = record
                    .members
                    .iter()
                    .map(|member| Declaration::new(&member.name, member.ty.without_fields()));
                Declared::Struct(Arc::new(Record::new(&record.name, members.collect())))
            }
            other => other.clone(),
        }
    }

    pub fn array(self, len: Option<usize>) -> Declared {
        Declared::Array(Arc::new(self), len)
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

    pub fn as_record(&self) -> Option<&Record> {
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
        let number = |len: Option<usize>, separator: &str| match len {
            None => String::new(),
            Some(ANY_LENGTH) => format!("{separator}_"),
            Some(len) => format!("{separator}{len}"),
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
            (Declared::Basic(basic, _), Language::Wgsl) => {
                Text::new().wgsl_basic(*basic).as_str().into()
            }
            (Declared::Basic(_, gl_type) | Declared::Unknown(gl_type), _) => type_name(*gl_type),
            (Declared::Struct(record), _) if record.name.is_empty() => "struct".into(),
            (Declared::Struct(record), _) => record.name.clone(),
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
