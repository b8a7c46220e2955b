//! Turns a Rust struct or a schema into a [`BlockToDeclare`], which has all that its GLSL
//! declaration must say, so that the writer need not know which it was.
//!
//! A struct states its layout and its fields' options, and these are copied. A schema has only
//! offsets and strides, so here the work goes backwards: try each layout that GLSL has, and look
//! for the `offset` and `row_major` qualifiers with which it gives those very numbers.

use std::format;
use std::string::String;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};
use crate::schema::{Declaration, Record, Schema, lay_out};
use ubo_layout::{BlockKind, Kind, Member, Place, Qualifier, Rules, Standard, StructOptions, Type};

/// A block, in the terms of its declaration in GLSL.
#[derive(Clone, Debug)]
pub(crate) struct BlockToDeclare {
    pub name: String,
    pub kind: BlockKind,
    pub layout: Qualifier,
    pub instance: Option<String>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub members: Vec<(Declaration, MemberQualifiers)>,
    /// Whether a Rust struct is behind it, whose options the cures can name.
    pub is_derived: bool,
}

/// What goes into the `layout(...)` of one of a block's own members. The members of a struct cannot
/// have one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemberQualifiers {
    pub offset: Option<usize>,
    /// 1 if the member needs no `align`.
    pub align: usize,
    pub row_major: bool,
}

fn unsupported<T>(message: String) -> Result<T, Error> {
    Err(Error::new(ErrorKind::Unsupported, message))
}

impl BlockToDeclare {
    /// The block `name` for the struct `ty`. Fails if the struct has an option that GLSL cannot
    /// say.
    pub fn of_struct(
        name: &str,
        ty: &Type,
        options: StructOptions,
    ) -> Result<BlockToDeclare, Error> {
        let own = ty.name();
        if options.layout == Qualifier::Wgsl {
            return unsupported(format!(
                "`{own}` has `layout = \"wgsl\"`, which GLSL lacks: declare it with `Wgsl`, or \
                 pass its `Layout::fixed().schema()` to `schema`"
            ));
        }
        if ty.has_open_lists() {
            return unsupported(format!(
                "`{own}` has a list with `max = _`, so its length is not known: give `max` a \
                 number, or build a `Schema` with the length and pass that to `schema`"
            ));
        }

        let fields = Record::of(ty).members.into_iter().zip(ty.members());
        let members = fields.map(|(declaration, field)| {
            let [has_column_major, row_major] = major_axes(field, false);
            if has_column_major && row_major {
                let field = field.rust_name;
                return unsupported(format!(
                    "`{own}.{field}` holds both row-major and column-major matrices, but GLSL sets \
                     the major axis for a block's member as a whole: move `row_major` to `{field}`"
                ));
            }
            Ok((
                declaration,
                MemberQualifiers { offset: field.offset, align: field.align, row_major },
            ))
        });

        let StructOptions { kind, layout, instance, set, binding, .. } = options;
        Ok(BlockToDeclare {
            name: name.into(),
            kind,
            layout,
            instance: instance.map(Into::into),
            set,
            binding,
            members: members.collect::<Result<_, _>>()?,
            is_derived: true,
        })
    }

    /// The block that has the offsets of `schema`. Fails if no layout of GLSL gives those.
    pub fn of_schema(schema: &Schema) -> Result<BlockToDeclare, Error> {
        let head = schema.head();
        // Try the schema's own layout, and then those that OpenGL has for this kind of block. So a
        // layout that only Vulkan has is used only for a schema that came with it.
        let usual: &[_] = if head.kind == BlockKind::Uniform {
            &[Standard::Std140]
        } else {
            &[Standard::Std430, Standard::Std140]
        };
        let mut standards = head
            .standard
            .filter(|&own| own != Standard::Wgsl)
            .into_iter()
            .chain(usual.iter().copied());
        let Some((standard, members)) =
            standards.find_map(|standard| Some((standard, placed_members(schema, standard)?)))
        else {
            return unsupported(format!(
                "no layout of GLSL gives {} its offsets and strides: build the schema with \
                 `Schema::std140`, or keep the shader's own declaration",
                schema.describe()
            ));
        };

        Ok(BlockToDeclare {
            name: head.stem().into(),
            kind: head.kind,
            layout: match standard {
                Standard::Std140 => Qualifier::Std140,
                Standard::Scalar => Qualifier::Scalar,
                Standard::Std430 | Standard::Wgsl => Qualifier::Std430,
            },
            // DXC names a `cbuffer`'s variable after the block, which in GLSL would be a clash.
            instance: head
                .instance
                .clone()
                .filter(|instance| instance.trim_start_matches('$') != head.stem()),
            // Set 0 is the default, and OpenGL would refuse the word.
            set: head.set.filter(|&set| set != 0),
            binding: head.binding,
            members,
            is_derived: false,
        })
    }
}

/// Whether `member` holds a column-major matrix, and whether it holds a row-major one. `inherited`
/// is whether the struct around it is row-major.
fn major_axes(member: &Member, inherited: bool) -> [bool; 2] {
    let row_major = member.row_major.unwrap_or(inherited);
    let inner = member.ty.innermost();
    match inner.kind {
        Kind::Basic(basic) if basic.is_matrix() => [!row_major, row_major],
        _ => inner.members().iter().fold([false; 2], |[columns, rows], member| {
            let axes = major_axes(member, row_major);
            [columns || axes[0], rows || axes[1]]
        }),
    }
}

/// The members of `schema` in the order of their offsets, each with the qualifiers that give it its
/// offset and strides under `standard`. Gives `None` if no qualifiers do that for one of them.
fn placed_members(
    schema: &Schema,
    standard: Standard,
) -> Option<Vec<(Declaration, MemberQualifiers)>> {
    let mut members: Vec<_> = schema.record().members.iter().zip(&schema.root().inner).collect();
    members.sort_by_key(|(_, place)| place.offset);
    let mut placer = standard.rules().placer();
    let placed = members.into_iter().map(|(member, place)| {
        // Find the major axis with which the rules give all strides and inner offsets.
        let (row_major, extent) = [false, true].into_iter().find_map(|row_major| {
            let rules = Rules { row_major, ..standard.rules() };
            let (by_rules, extent) = lay_out(&member.ty, Place::absent(), rules)?;
            (Place { offset: place.offset, ..by_rules } == *place).then_some((row_major, extent))
        })?;

        // The member needs `offset` unless the rules put it there anyway. Ask a copy of the placer.
        let offset = schema.root().offset + place.offset;
        let mut trial = placer;
        let is_natural = trial.place(extent, None, 1) == offset;
        let qualifiers =
            MemberQualifiers { offset: (!is_natural).then_some(offset), align: 1, row_major };
        (placer.place(extent, Some(offset), 1) == offset).then(|| (member.clone(), qualifiers))
    });
    placed.collect()
}
