//! Reports on a block from a shader's text, with the offsets that the rules give it.

use std::format;
use std::string::String;
use std::vec::Vec;

use ubo_glsl::{Base, Block, Declared, Packing, reword_for_text};

use super::{BlockLabel, MemberInfo, OffsetSource, Repeat, Report, Reported};
use crate::error::{Error, ErrorKind};
use crate::model::{Basic, BlockKind, Extent, ON_THE_WEB, Placer, Rules, Scalar, Standard};

/// One declaration of a block. A text with several stages has one for each.
pub(crate) struct Declaration {
    /// If `unknown` is set, its offsets are std430's, and serve only to be matched by name.
    pub report: Report,
    /// Why only a driver knows the offsets, as in "says `layout(packed)`".
    pub unknown: Option<String>,
}

/// Every declaration of the block `name` in `text`. There is at least one.
pub(crate) fn read_source(
    text: &str,
    name: &str,
    kind: BlockKind,
) -> Result<Vec<Declaration>, Error> {
    let invalid = |message: String| Error::new(ErrorKind::InvalidSource, reword_for_text(&message));
    let shader = ubo_glsl::read_text(text).map_err(invalid)?;
    let named: Vec<&Declared> = shader.blocks.iter().filter(|block| *block.name == *name).collect();
    let is_ours = |block: &&&Declared| block.is_storage == (kind == BlockKind::Storage);
    let each =
        named.iter().filter(is_ours).map(|declared| match (&declared.block, &declared.doubt) {
            (Err(message), _) => Err(invalid(message.clone())),
            (_, Some(doubt)) => Err(invalid(doubt.about(name))),
            (Ok(block), None) => Ok(declaration(declared, block)),
        });
    let found = each.collect::<Result<Vec<_>, _>>()?;
    let message = match (&found[..], named.first()) {
        ([_, ..], _) => return Ok(found),
        (_, Some(Declared { at, .. })) => {
            let other =
                if kind == BlockKind::Storage { BlockKind::Uniform } else { BlockKind::Storage };
            format!("`{name}` at {at} is a {}: {} instead", other.noun(), other.advice())
        }
        (_, None) if shader.may_hide(name) => return Err(invalid(shader.missing(name))),
        (_, None) => shader.missing(name),
    };
    Err(Error::new(ErrorKind::BlockNotFound, reword_for_text(&message)))
}

fn declaration(Declared { name, at, .. }: &Declared, block: &Block) -> Declaration {
    let (standard, unknown) = match block.layout {
        Some(Packing::Std140) => (Standard::Std140, None),
        Some(Packing::Std430) => (Standard::Std430, None),
        None if ON_THE_WEB => (Standard::Std140, None),
        None => (Standard::Std430, Some("has no layout qualifier, which means `shared`".into())),
        Some(other) => (Standard::Std430, Some(format!("says `layout({})`", other.word()))),
    };
    let mut label = BlockLabel { name: String::from(&**name), ..BlockLabel::default() };
    label.lines.insert(String::new(), at.line);
    let (members, placer) = list(&block.members, standard.rules(), "", &mut label);
    let has_instance = block.instance.is_some();
    let data_size = placer.finish().size;
    Declaration {
        report: Report {
            label,
            source: OffsetSource::Text { has_instance },
            binding: block.binding,
            data_size,
            members,
        },
        unknown,
    }
}

/// Names each member by element 0 of its arrays, so that no array's length costs time.
fn list(
    members: &[ubo_glsl::Member],
    rules: Rules,
    outer: &str,
    label: &mut BlockLabel,
) -> (Vec<Reported>, Placer) {
    let mut listed = Vec::new();
    let mut placer = rules.placer();
    for member in members {
        let rules = Rules { row_major: rules.row_major || member.row_major, ..rules };
        let path = [outer, &member.name].concat();
        let (mut inner, mut extent) = element(&member.base, rules, &path, label);
        label.lines.insert(path, member.at.line);
        for &len in member.lengths.iter().rev() {
            let stride = rules.array(extent, 1).size;
            for Reported { info, repeats } in &mut inner {
                match info.name.is_empty() {
                    true => (info.array_size, info.array_stride) = (len.unwrap_or(0), stride),
                    false => repeats.insert(0, Repeat { len, stride }),
                }
                info.name.insert_str(0, "[0]");
            }
            extent = rules.array(extent, len.unwrap_or(1));
        }
        let offset = placer.place(extent, member.offset, member.align.unwrap_or(1));
        for Reported { info, .. } in &mut inner {
            info.name.insert_str(0, &member.name);
            info.offset = info.offset.saturating_add(offset);
        }
        listed.append(&mut inner);
    }
    (listed, placer)
}

/// Names and offsets count from the element's start.
fn element(
    base: &Base,
    rules: Rules,
    path: &str,
    label: &mut BlockLabel,
) -> (Vec<Reported>, Extent) {
    let basic = match *base {
        Base::Struct(ref declared) => {
            let (mut listed, placer) = list(&declared.members, rules, &[path, "."].concat(), label);
            listed.iter_mut().for_each(|member| member.info.name.insert(0, '.'));
            return (listed, placer.finish());
        }
        Base::Handle(_) => Basic { scalar: Scalar::Uint64, columns: 1, rows: 1 },
        Base::Basic { scalar, columns, rows } => {
            let scalar = match scalar {
                ubo_glsl::Scalar::Float => Scalar::Float,
                ubo_glsl::Scalar::Double => Scalar::Double,
                ubo_glsl::Scalar::Int => Scalar::Int,
                ubo_glsl::Scalar::Uint => Scalar::Uint,
                ubo_glsl::Scalar::Bool => Scalar::Bool,
                ubo_glsl::Scalar::Int64 => Scalar::Int64,
                ubo_glsl::Scalar::Uint64 => Scalar::Uint64,
            };
            Basic { scalar, columns, rows }
        }
    };
    let info = MemberInfo {
        gl_type: basic.gl_type(),
        array_size: 1,
        matrix_stride: rules.matrix_stride(basic),
        row_major: rules.row_major && basic.is_matrix(),
        ..MemberInfo::default()
    };
    (std::vec![Reported { info, repeats: Vec::new() }], rules.basic(basic))
}
