//! A schema from a list of members.

use std::collections::HashSet;
use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};
use crate::pack::{GlslType, Pack};
use crate::schema::{Declaration, Declared, Head, OffsetSource, Record, Schema, Sizes};
use ubo_layout::{BlockKind, Kind, Length, MAX_SIZE, Place, Standard, Type, round_up};

/// Makes a [`Schema`] from a list of members, such as a material file has. It comes from
/// [`Schema::std140`] or [`Schema::std430`]. Mistakes show in [`finish`](Self::finish).
///
/// ```
/// use ubo_core::{Glsl, GlslVersion, Schema};
///
/// let schema = Schema::std140("Material").member::<[f32; 4]>("tint").array::<f32>("weights", 3).finish()?;
/// assert_eq!(
///     Glsl::new(GlslVersion::Core(330)).schema(&schema).finish()?,
///     "layout(std140) uniform Material {\n    vec4 tint;\n    float weights[3];\n};\n",
/// );
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `finish` to get the schema"]
pub struct SchemaBuilder {
    head: Head,
    standard: Standard,
    members: Vec<(String, Type)>,
}

impl Schema {
    /// Starts a uniform block under std140.
    pub fn std140(name: &str) -> SchemaBuilder {
        SchemaBuilder::new(name, BlockKind::Uniform, Standard::Std140)
    }

    /// Starts a storage block under std430.
    pub fn std430(name: &str) -> SchemaBuilder {
        SchemaBuilder::new(name, BlockKind::Storage, Standard::Std430)
    }
}

impl SchemaBuilder {
    fn new(name: &str, kind: BlockKind, standard: Standard) -> SchemaBuilder {
        SchemaBuilder {
            head: Head { standard: Some(standard), ..Head::new(name, kind, OffsetSource::Rust) },
            standard,
            members: Vec::new(),
        }
    }

    /// Adds a member of the type that `V` stands for.
    pub fn member<V: GlslType>(mut self, name: &str) -> SchemaBuilder {
        self.members.push((name.into(), *<V as Pack>::__UBO_TYPE));
        self
    }

    /// Adds an array of `len` elements.
    pub fn array<E: GlslType>(mut self, name: &str, len: usize) -> SchemaBuilder {
        self.members.push((
            name.into(),
            Type::glsl(Kind::Array(<E as Pack>::__UBO_TYPE, Length::Exactly(len))),
        ));
        self
    }

    /// Places the members.
    ///
    /// # Errors
    ///
    /// [`InvalidName`](ErrorKind::InvalidName) for a name that is taken twice or is no identifier,
    /// [`OutOfRange`](ErrorKind::OutOfRange) for a length of 0 or no member at all,
    /// [`LimitExceeded`](ErrorKind::LimitExceeded) past 2 GiB, and [`Unsupported`](ErrorKind::Unsupported)
    /// for a struct with `max = _` or `size`.
    pub fn finish(self) -> Result<Schema, Error> {
        let block = &self.head.name;
        check_identifier(block)?;
        if self.members.is_empty() {
            return Err(Error::new(
                ErrorKind::OutOfRange,
                format!("`{block}` has no members, and no block is empty: add one"),
            ));
        }
        let rules = self.standard.rules();
        let mut placer = rules.placer();
        let mut names = HashSet::new();
        let mut members = Vec::new();
        let mut places = Vec::new();
        for (name, ty) in &self.members {
            check_identifier(name)?;
            let refuse =
                |kind, why: &str| Err(Error::new(kind, format!("`{name}` in `{block}` {why}")));
            if !names.insert(name) {
                return refuse(ErrorKind::InvalidName, "is taken twice: rename one");
            } else if ty.lengths().any(|len| len == Some(0)) {
                return refuse(
                    ErrorKind::OutOfRange,
                    "has a length of 0, which no array has: give it an element, or leave it out",
                );
            } else if ty.has_open_lists() || ty.has_sizes() {
                return refuse(
                    ErrorKind::Unsupported,
                    "holds a field with `max = _` or `size`, which these rules lack: give `max` a number, and remove `size`",
                );
            }
            let offset = placer.place(rules.extent(ty), None, 1);
            if placer.end > MAX_SIZE {
                return refuse(
                    ErrorKind::LimitExceeded,
                    "takes the block past the limit of 2 GiB: shorten its arrays",
                );
            }
            members.push(Declaration::new(&**name, Declared::of(ty).without_fields()));
            places.push(Place { offset, ..Place::by_rules(ty, rules) });
        }
        let end = if self.standard == Standard::Std140 { placer.end } else { placer.finish().size };
        let size = round_up(end, 16).min(MAX_SIZE);
        let record = Arc::new(Record::new(block.clone(), members));
        Schema::new(
            self.head,
            record,
            Place::structure(places),
            Sizes { size, min_size: size },
            None,
        )
        .usable()
    }
}

fn check_identifier(name: &str) -> Result<(), Error> {
    if ubo_layout::is_identifier(name) {
        return Ok(());
    }
    let name = crate::schema::quoted_list([name].into_iter());
    Err(Error::new(
        ErrorKind::InvalidName,
        format!("{name} is no identifier: use ASCII letters, digits and `_`, and no digit first"),
    ))
}
