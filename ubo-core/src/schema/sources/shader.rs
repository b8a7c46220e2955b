//! Schemas from what a reader found in GLSL, WGSL or SPIR-V.

use std::format;
use std::string::String;
use std::sync::{Arc, OnceLock};

use ubo_reflect::{Base, Member, Packing, Shader, Struct};

use crate::error::{Error, ErrorKind};
use crate::schema::catalog::Entry;
use crate::schema::{Catalog, Declaration, Declared, Head, OffsetSource, Record, Schema, Sizes};
use ubo_layout::{
    Basic, BlockKind, Language, MAX_SIZE, ON_THE_WEB, Place, Scalar, Shape, Standard,
};

impl Catalog {
    pub fn of_shader(shader: ubo_reflect::Result<Shader>) -> Result<Catalog, Error> {
        let shader = shader.map_err(invalid)?;
        let entries = shader.blocks.iter().map(|declared| Entry {
            names: declared.names().map(|name| name.unwrap_or_default().into()),
            kind: kind(declared.kind),
            set: declared.set,
            binding: declared.binding,
            elements: declared.elements,
            schema: OnceLock::new(),
        });
        Ok(Catalog {
            entries: entries.collect(),
            arrays_take_bindings: !shader.is_vulkan,
            shader: Some(shader),
            note: "",
        })
    }
}

/// Messages name an option of the macros as their cure, and a text has no options.
fn reworded(message: &str) -> String {
    message.replace("`defines(...)`", "a `#define` in the text")
}

fn invalid(message: String) -> Error {
    let kind = if message.starts_with(ubo_reflect::DISPUTED) {
        ErrorKind::Unsupported
    } else {
        ErrorKind::InvalidSource
    };
    Error::new(kind, reworded(&message))
}

/// The error for a block `name` that the shader lacks, if the reader knows more than that.
pub(in crate::schema) fn hidden(shader: &Shader, name: &str) -> Option<Error> {
    let has_no_block = shader.blocks.is_empty() && shader.language == ubo_reflect::Language::Glsl;
    match shader.may_hide(name) {
        true => Some(invalid(shader.missing(name))),
        false => (shader.switches_off(name) || has_no_block)
            .then(|| Error::new(ErrorKind::BlockNotFound, reworded(&shader.missing(name)))),
    }
}

pub(in crate::schema) fn schema_of(shader: &Shader, index: usize) -> Result<Schema, Error> {
    let declared = &shader.blocks[index];
    let block = declared.block.as_ref().map_err(|message| invalid(message.clone()))?;
    if let Some(doubt) = &declared.doubt {
        return Err(invalid(doubt.about(&declared.name)));
    }
    if block.size.max(block.min_size) > MAX_SIZE {
        return Err(invalid(format!(
            "`{}` at {} is past the limit of 2 GiB: make it smaller",
            declared.name, declared.at
        )));
    }
    let language = match shader.language {
        ubo_reflect::Language::Glsl => Language::Glsl,
        ubo_reflect::Language::Wgsl => Language::Wgsl,
        ubo_reflect::Language::SpirV => Language::SpirV,
    };
    let known = |standard| (OffsetSource::Shader, standard);
    let (source, standard) = match block.layout {
        Some(Packing::Std140) => known(Some(Standard::Std140)),
        Some(Packing::Std430) => known(Some(Standard::Std430)),
        Some(Packing::Scalar) => known(Some(Standard::Scalar)),
        Some(Packing::Wgsl) => known(Some(Standard::Wgsl)),
        None if language != Language::Glsl => known(None),
        None if ON_THE_WEB => known(Some(Standard::Std140)),
        None => (
            OffsetSource::LeftToDriver("has no layout qualifier, which means `shared`".into()),
            None,
        ),
        Some(other) => {
            (OffsetSource::LeftToDriver(format!("says `layout({})`", other.word())), None)
        }
    };
    // HLSL's variables are no instances: DXC names each `cbuffer`'s after the block.
    let has_instance = declared
        .instance
        .as_ref()
        .is_some_and(|instance| *instance.trim_start_matches('$') != *declared.name);
    let head = Head {
        language,
        standard,
        instance: declared.instance.as_deref().map(String::from),
        has_prefix: has_instance && language != Language::Wgsl,
        is_bare: block.is_bare,
        set: declared.set,
        binding: declared.binding,
        line: declared.at.line,
        ..Head::new(&declared.name, kind(declared.kind), source)
    };
    let (record, root) = structure(block);
    Ok(Schema::new(
        head,
        Arc::new(record),
        root,
        Sizes { size: block.size, min_size: block.min_size },
        None,
    ))
}

fn kind(kind: ubo_reflect::Kind) -> BlockKind {
    match kind {
        ubo_reflect::Kind::Uniform => BlockKind::Uniform,
        ubo_reflect::Kind::Storage => BlockKind::Storage,
        ubo_reflect::Kind::PushConstant => BlockKind::PushConstant,
    }
}

fn structure(declared: &Struct) -> (Record, Place) {
    let (members, places) = declared.members.iter().map(member).unzip();
    let mut record = Record::new(&declared.name, members);
    record.is_nameless = declared.is_nameless;
    (record, Place::structure(places))
}

fn member(member: &Member) -> (Declaration, Place) {
    let (mut ty, mut place) = match (&member.base, member.base.basic()) {
        (Base::Struct(declared), _) => {
            let (record, place) = structure(declared);
            (Declared::Struct(Arc::new(record)), place)
        }
        (_, basic) => {
            let (own, columns, rows) = basic.expect("only a struct is no basic type");
            let basic = Basic::new(Scalar::from_rust_name(own.rust_name()), columns, rows);
            (
                Declared::basic(basic),
                Place::basic(
                    0,
                    Shape::of(basic, member.place.matrix_stride, member.place.row_major),
                ),
            )
        }
    };
    for (&len, &stride) in member.lengths.iter().zip(&member.place.strides).rev() {
        ty = ty.array(len);
        place = Place::even(place, len, stride);
    }
    place.offset += member.place.offset;
    let specialized_by = member.specialized_by.as_deref().map(String::from);
    (
        Declaration { line: member.at.line, specialized_by, ..Declaration::new(&member.name, ty) },
        place,
    )
}
