//! Makes a [`Schema`] from a list of members, with no shader and no struct. [`SchemaBuilder`] lays
//! out each member by itself as it is added, under std140 or std430. `finish` then places them one
//! after another.
//!
//! The list often comes from a file, so any name, type or length may be wrong. A bad member is kept
//! as a [`MemberFlaw`] until `finish` reports it, which lets the calls be chained with no `?`
//! between them.

use std::collections::HashSet;
use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};
use crate::pack::{GlslType, Pack};
use crate::schema::{
    At, BlockHead, Declaration, Declared, OffsetSource, Record, Schema, Sizes, lay_out,
};
use ubo_layout::{
    Basic, BlockKind, Extent, Kind, Length, MAX_SIZE, Place, Rules, Standard, Type, shown,
};

/// The most array levels, or nested structs, that one member may have. It keeps a file from
/// overflowing the stack.
const MOST_LEVELS: usize = 32;
/// The most members that a `nested` struct may hold, at all levels. Without it, structs that each
/// hold the one before twice would double the work with each level.
const MOST_MEMBERS: usize = 16_384;

/// Makes a [`Schema`] from a list of members, such as a material file has. It comes from
/// [`Schema::std140`] or [`Schema::std430`]. Mistakes show in [`finish`](Self::finish).
///
/// ```
/// use ubo_core::{Glsl, GlslVersion, Schema};
///
/// let builder = Schema::std140("Material").member::<[f32; 4]>("tint");
/// let schema = builder.typed("weights", "float[3]").instance("material").finish()?;
/// assert_eq!(
///     Glsl::new(GlslVersion::Core(330)).schema(&schema).finish()?,
///     "layout(std140) uniform Material {\n    vec4 tint;\n    float weights[3];\n} material;\n",
/// );
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `finish` to get the schema"]
pub struct SchemaBuilder {
    head: BlockHead,
    rules: Rules,
    members: Vec<(String, Result<LaidOutMember, MemberFlaw>)>,
}

/// A member's type, its offsets and strides as if it started at 0, and its size and alignment.
type LaidOutMember = (Declared, Place, Extent);

/// Why a member cannot be in its block.
#[derive(Clone, Debug)]
enum MemberFlaw {
    TakenTwice,
    /// It has the text that `typed` could not read.
    NoSuchType(String),
    EmptyArray,
    MisplacedRunTimeArray,
    /// A Rust struct has a field with `max = _` or `size`.
    RustOption,
    /// A nested schema holds a type of GL's that ubo does not know.
    UnknownMember,
    /// The block would pass `MAX_SIZE`.
    TooLarge,
    /// A nested schema is past `MOST_LEVELS` or `MOST_MEMBERS`.
    TooComplex,
}

impl Schema {
    /// Starts the schema of a uniform block under std140. See [`SchemaBuilder`] for an example.
    pub fn std140(name: &str) -> SchemaBuilder {
        SchemaBuilder::new(name, BlockKind::Uniform, Standard::Std140)
    }

    /// Starts the schema of a storage block under std430.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let schema = Schema::std430("Samples").typed("values", "float[]").finish()?;
    /// assert_eq!(schema.stride(), Some(4));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn std430(name: &str) -> SchemaBuilder {
        SchemaBuilder::new(name, BlockKind::Storage, Standard::Std430)
    }
}

impl SchemaBuilder {
    fn new(name: &str, kind: BlockKind, standard: Standard) -> SchemaBuilder {
        SchemaBuilder {
            head: BlockHead {
                standard: Some(standard),
                ..BlockHead::new(name, kind, OffsetSource::Rust)
            },
            rules: standard.rules(),
            members: Vec::new(),
        }
    }

    /// Adds a member of the GLSL type that the Rust type `V` stands for, such as `vec4` for
    /// `[f32; 4]`.
    pub fn member<V: GlslType>(self, name: &str) -> SchemaBuilder {
        self.of_rust_type(name, <V as Pack>::__UBO_TYPE)
    }

    /// Adds an array of `len` elements, each of the GLSL type that `E` stands for.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let bones = 24; // Known only at run time.
    /// let schema = Schema::std140("Skin").array::<[[f32; 4]; 4]>("bones", bones).finish()?;
    /// assert_eq!(schema.size(), 24 * 64);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn array<E: GlslType>(self, name: &str, len: usize) -> SchemaBuilder {
        let ty = Type::glsl(Kind::Array(<E as Pack>::__UBO_TYPE, Length::Exactly(len)));
        self.of_rust_type(name, &ty)
    }

    /// Adds a member of the scalar, vector or matrix type that GLSL calls `type_name`, or an array
    /// of one, such as `vec3[4]`. `[]` is a run-time array, which may end a storage block.
    pub fn typed(mut self, name: &str, type_name: &str) -> SchemaBuilder {
        let member = parse_type(type_name).ok_or_else(|| MemberFlaw::NoSuchType(shown(type_name)));
        let member = member.and_then(|ty| self.laid_out(ty, Place::absent()));
        self.members.push((name.into(), member));
        self
    }

    /// Adds a struct that has the name and the members of `schema`. They are placed by this
    /// block's rules, and each matrix keeps its major axis.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let lamp = Schema::std140("Lamp").typed("color", "vec3").finish()?;
    /// let scene = Schema::std140("Scene").typed("time", "float").nested("sun", &lamp).finish()?;
    /// let color = &scene.members()[1];
    /// assert_eq!((&*color.name, color.offset), ("sun.color", 16));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn nested(mut self, name: &str, schema: &Schema) -> SchemaBuilder {
        let record = Record::new(schema.head().stem(), schema.record().members.clone());
        let member = match schema.stride() {
            Some(_) => Err(MemberFlaw::MisplacedRunTimeArray),
            None if members_left(&record, MOST_LEVELS, MOST_MEMBERS).is_none() => {
                Err(MemberFlaw::TooComplex)
            }
            None => {
                self.laid_out(Declared::Struct(Arc::new(record)).without_fields(), schema.root())
            }
        };
        self.members.push((name.into(), member));
        self
    }

    /// Gives the block an instance name, which [`Glsl`](crate::Glsl) declares. Paths omit it.
    pub fn instance(mut self, name: &str) -> SchemaBuilder {
        self.head.instance = Some(name.into());
        self.head.has_prefix = true;
        self
    }

    fn of_rust_type(mut self, name: &str, ty: &Type) -> SchemaBuilder {
        let member = if ty.has_open_lists() || ty.has_sizes() {
            Err(MemberFlaw::RustOption)
        } else {
            let place = Place::by_rules(ty, self.rules);
            Ok((Declared::of(ty).without_fields(), place, self.rules.extent(ty)))
        };
        self.members.push((name.into(), member));
        self
    }

    /// Lays `ty` out by this block's rules. Each matrix keeps the major axis that it has in `axes`,
    /// which is absent or an earlier place of the same type.
    fn laid_out(&self, ty: Declared, axes: &Place) -> Result<LaidOutMember, MemberFlaw> {
        let (place, extent) = lay_out(&ty, axes, self.rules).ok_or(MemberFlaw::UnknownMember)?;
        Ok((ty, place, extent))
    }

    /// Gives each member its offset, and makes the schema.
    ///
    /// # Errors
    ///
    /// [`InvalidName`](ErrorKind::InvalidName) for a name that is taken twice, is no identifier or
    /// is no type, [`OutOfRange`](ErrorKind::OutOfRange) for a length of 0 or no member at all,
    /// [`LimitExceeded`](ErrorKind::LimitExceeded) past 2 GiB or for a `nested` struct that is over
    /// 32 deep or has over 16,384 members, and [`Unsupported`](ErrorKind::Unsupported) for a
    /// run-time array that does not end a storage block, or a struct with `max = _` or `size`.
    pub fn finish(self) -> Result<Schema, Error> {
        let SchemaBuilder { head, rules, members } = self;
        let block = &*head.name;
        [block].into_iter().chain(head.instance.as_deref()).try_for_each(check_identifier)?;
        if members.is_empty() {
            let message = format!("`{block}` has no members, and no block is empty: add one");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }

        let count = members.len();
        let mut placer = rules.placer();
        let (mut names, mut declarations, mut places) = (HashSet::new(), Vec::new(), Vec::new());
        for (name, member) in members {
            check_identifier(&name)?;
            let refuse = |flaw: MemberFlaw| flaw.into_error(&name, block);
            let (ty, place, extent) = member.map_err(refuse)?;
            let offset = placer.place(extent, None, 1);

            // Only the first brackets of a storage block's last member may be empty.
            let may_be_tail = head.kind == BlockKind::Storage && places.len() + 1 == count;
            if !names.insert(name.clone()) {
                return Err(refuse(MemberFlaw::TakenTwice));
            } else if ty.lengths().any(|len| len == Some(0)) {
                return Err(refuse(MemberFlaw::EmptyArray));
            } else if ty.lengths().skip(usize::from(may_be_tail)).any(|len| len.is_none()) {
                return Err(refuse(MemberFlaw::MisplacedRunTimeArray));
            } else if placer.end.saturating_add(tail_stride(&place).unwrap_or(0)) > MAX_SIZE {
                return Err(refuse(MemberFlaw::TooLarge));
            }
            declarations.push(Declaration::new(name, ty));
            places.push(Place { offset, ..place });
        }

        let sizes = placer.block_sizes(false, places.last().and_then(tail_stride));
        let sizes =
            Sizes { size: sizes.buffer.min(MAX_SIZE), min_size: sizes.binding.min(MAX_SIZE) };
        let record = Arc::new(Record::new(block, declarations));
        Schema::new(head, record, Place::structure(places), sizes, None).usable()
    }
}

/// Counts the members of `record` at all levels, and gives what that leaves of `budget`. Gives
/// `None` if there are more, or if structs nest more than `levels` deep.
fn members_left(record: &Record, levels: usize, budget: usize) -> Option<usize> {
    let (levels, budget) = (levels.checked_sub(1)?, budget.checked_sub(record.members.len())?);
    let mut structs = record.members.iter().filter_map(Declaration::inner_record);
    structs.try_fold(budget, |budget, inner| members_left(inner, levels, budget))
}

/// The stride of `place` if that is a run-time array.
fn tail_stride(place: &Place) -> Option<usize> {
    At::root(place).stride().filter(|_| place.is_tail())
}

/// Reads a name such as `vec3`, `mat4[8]` or `float[][2]`.
fn parse_type(text: &str) -> Option<Declared> {
    let mut pieces = text.split('[').map(str::trim);
    let element = Declared::basic(Basic::from_name(pieces.next()?)?);
    let lengths = pieces.map(|piece| match piece.strip_suffix(']')?.trim_end() {
        "" => Some(None),
        digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            // A huge length is still a length, which `finish` refuses as too large.
            let len: usize = digits.parse().unwrap_or(MAX_SIZE);
            Some(Some(len.min(MAX_SIZE)))
        }
        _ => None,
    });
    let lengths: Vec<_> = lengths.collect::<Option<_>>()?;
    (lengths.len() <= MOST_LEVELS).then(|| element.arrays(&lengths))
}

impl MemberFlaw {
    fn into_error(self, member: &str, block: &str) -> Error {
        let text;
        let (kind, why) = match self {
            MemberFlaw::TakenTwice => (ErrorKind::InvalidName, "is taken twice: rename one"),
            MemberFlaw::NoSuchType(name) => {
                text = format!(
                    "has the type `{name}`, which a block cannot hold: name a scalar, a vector or \
                     a matrix of GLSL, as in `float` or `vec3[4]`, or call `nested` for a struct"
                );
                (ErrorKind::InvalidName, &*text)
            }
            MemberFlaw::EmptyArray => (
                ErrorKind::OutOfRange,
                "has a length of 0, which no array has: give it an element, or leave it out",
            ),
            MemberFlaw::MisplacedRunTimeArray => (
                ErrorKind::Unsupported,
                "has a run-time length, which only the last member of a `Schema::std430` block may \
                 have, in its first brackets: give it a length",
            ),
            MemberFlaw::RustOption => (
                ErrorKind::Unsupported,
                "holds a field with `max = _` or `size`, which these rules lack: give `max` a \
                 number, and remove `size`",
            ),
            MemberFlaw::UnknownMember => (
                ErrorKind::Unsupported,
                "holds a member whose type ubo does not know: list the others with `typed`",
            ),
            MemberFlaw::TooComplex => (
                ErrorKind::LimitExceeded,
                "nests more than 32 structs, or holds more than 16,384 members: use arrays",
            ),
            MemberFlaw::TooLarge => (
                ErrorKind::LimitExceeded,
                "takes the block past the limit of 2 GiB: shorten its arrays",
            ),
        };
        Error::new(kind, format!("`{member}` in `{block}` {why}"))
    }
}

fn check_identifier(name: &str) -> Result<(), Error> {
    if ubo_layout::is_identifier(name) {
        return Ok(());
    }
    let message = format!(
        "`{}` is no identifier: use ASCII letters, digits and `_`, and no digit first",
        shown(name)
    );
    Err(Error::new(ErrorKind::InvalidName, message))
}
