//! Each option: where it may stand, and how it is parsed.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Path, Token};

use super::options::{Given, Options, Place};
use super::values::{self, Mistake, assigned, list};

pub(super) struct Known {
    pub example: &'static str,
    places: &'static [Place],
    pub parse: fn(&mut Options, Ident, ParseStream) -> Result<(), Mistake>,
}

impl Known {
    fn name(&self) -> &'static str {
        self.example.split([' ', '(']).next().unwrap_or_default()
    }

    pub fn may_repeat(&self) -> bool {
        matches!(self.name(), "shader" | "alias")
    }

    pub fn converts(&self) -> bool {
        matches!(self.name(), "via" | "with" | "max")
    }
}

const STRUCTS: &[Place] = &[Place::Block, Place::Struct];
const BLOCKS: &[Place] = &[Place::Block];
/// What can be looked for in a shader: by its name, and as a block.
const NAMED: &[Place] = &[Place::Block, Place::Struct, Place::Matching];
const BOUND: &[Place] = &[Place::Block, Place::Matching];
const READERS: &[Place] = &[Place::Block, Place::Struct, Place::Matching, Place::Include];
const INCLUDE: &[Place] = &[Place::Include];
const FIELDS: &[Place] = &[Place::BlockField, Place::StructField];
const BLOCK_FIELDS: &[Place] = &[Place::BlockField];

macro_rules! options {
    (
        $options:ident, $key:ident, $input:ident;
        $($example:literal, $places:expr => $store:expr;)+
    ) => {
        &[$(Known {
            example: $example,
            places: $places,
            #[allow(unused_variables)]
            parse: |$options, $key, $input| {
                $store;
                Ok(())
            },
        }),+]
    };
}

const OPTIONS: &[Known] = options! { o, key, input;
    "layout = \"shared\"", BLOCKS => o.layout = Some(assigned(input)?);
    "name = \"Camera\"", NAMED => o.name = Some(values::identifier(input)?);
    "alias = \"Frame\"", NAMED => o.aliases.push(assigned(input)?);
    "instance = \"camera\"", BLOCKS => o.instance = Some(values::identifier(input)?);
    "set = 1", BOUND => o.set = Some(values::constant(input)?);
    "binding = 2", BOUND => o.binding = Some(values::constant(input)?);
    "allow_inactive", &[Place::Block, Place::Matching, Place::MatchingField]
        => o.allow_inactive = Some(key);
    "push_constant", BOUND => o.push_constant = Some(key);
    "write_only", STRUCTS => o.write_only = Some(key);
    "rename_all = \"camelCase\"", STRUCTS => o.rename_all = Some(values::case(input)?);
    "crate = \"path::to::ubo_core\"",
        &[Place::Block, Place::Struct, Place::Matching, Place::Converted]
        => o.krate = Some(values::crate_path(input)?);

    "shader = \"shaders/a.frag\"", NAMED => o.shaders.push(Given { key, value: assigned(input)? });
    "defines(N = 16, FOG)", READERS => o.defines = list(input, values::define)?;
    "undefined(FOG)", READERS => o.undefined = list(input, values::name)?;
    "include_dirs(\"shaders/lib\")", READERS => o.include_dirs = list(input, values::path)?;
    "prelude(\"shaders/common.wgsl\")", READERS => o.preludes = list(input, values::path)?;
    "packages(render = \"../render/src\")", READERS => o.packages = list(input, values::package)?;
    "compiled_from = \"hlsl\"", READERS => o.compiled_from = Some(values::source_language(input)?);
    // `include_blocks!` passes these on from the shader.
    "__why_not_constant = \"...\"", BLOCKS => o.why_not_constant = Some(assigned(input)?);
    "__generated_from {}", STRUCTS => o.generated_from = Some(values::until_comma(input)?);
    "__bare", BLOCKS => o.is_bare = true;
    "__lifts_uniform_constraints", BLOCKS => o.lifts_uniform_constraints = true;
    "backends = \"primary\"", READERS => o.backends = values::backends(input)?;
    "c_preprocessor", READERS => o.c_preprocessor = true;
    "vulkan", READERS => o.vulkan = Some(key);
    "specialize(COUNT = 8)", READERS
        => o.specialized = Some(Given { key, value: list(input, values::specialization)? });
    "only(Camera, Lights)", INCLUDE => o.only = Some(values::block_names(input)?);
    "derive(Default)", INCLUDE => o.derives = list(input, Path::parse_mod_style)?;
    "math = glam", INCLUDE => o.math = Some(values::math(input)?);

    "rename = \"uScale\"", &[Place::BlockField, Place::StructField, Place::MatchingField]
        => o.name = Some(values::identifier(input)?);
    "like = [f32; 4]", &[Place::MatchingField] => o.like = Some(assigned(input)?);
    "unchecked", &[Place::MatchingField] => o.unchecked = Some(key);
    "skip", FIELDS => o.skip = Some(key);
    "array = 2", FIELDS
        => o.array = if input.peek(Token![=]) { values::number(input, 1, 32)?.1 } else { 1 };
    "max = 16", FIELDS => o.max = Some(Given { key, value: values::max(input)? });
    "len_of = lights", FIELDS
        => o.len_of = Some(Given { key, value: assigned::<Ident>(input)?.unraw() });
    "via = [f32; 3]", FIELDS => o.via = Some(Given { key, value: assigned(input)? });
    "with = pack_color", FIELDS => o.with = Some(Given { key, value: values::function(input)? });
    "each", FIELDS => o.each = Some(key);
    "narrow", FIELDS => o.narrow = Some(key);
    "size = 16", FIELDS
        => o.size = Some(Given { key, value: values::number(input, 1, 1 << 30)?.1 });
    "row_major", &[Place::Block, Place::BlockField, Place::StructField] => o.row_major = Some(key);
    "column_major", FIELDS => o.column_major = Some(key);
    "offset = 64", &[Place::BlockField, Place::Matching]
        => o.offset = Some(Given { key, value: values::number(input, 0, 1 << 30)?.1 });
    "align = 32", BLOCK_FIELDS => o.align = Some(Given { key, value: values::alignment(input)? });
};

/// The error is a message.
pub(super) fn find(name: &str, place: Place) -> Result<&'static Known, String> {
    match OPTIONS.iter().find(|option| option.name() == name) {
        None => Err(unknown(name, place)),
        Some(option) if !option.places.contains(&place) => {
            Err(misplaced(name, option.places, place))
        }

        Some(option) => Ok(option),
    }
}

fn valid_at(place: Place) -> Vec<&'static str> {
    let all = OPTIONS.iter().filter(|option| option.places.contains(&place)).map(Known::name);
    all.filter(|name| !name.starts_with("__")).collect()
}

fn unknown(name: &str, place: Place) -> String {
    let valid = valid_at(place);
    match (name, ubo_layout::nearest(name, valid.iter().copied())) {
        _ if place == Place::Block && ubo_layout::Qualifier::from_word(name).is_some() => {
            format!("unknown option `{name}`: did you mean `layout = \"{name}\"`?")
        }
        (_, Some(near)) => format!("unknown option `{name}`: did you mean `{near}`?"),
        (_, None) => format!("unknown option `{name}`: use one of `{}`", valid.join("`, `")),
    }
}

fn misplaced(name: &str, places: &[Place], place: Place) -> String {
    let any = format!("use one of `{}`", valid_at(place).join("`, `"));
    let cure = match (name, place) {
        (_, Place::Include) => &any,
        (_, Place::Converted) => "move it to the block's field that has this type",
        _ if places == INCLUDE => "it is for `include_blocks!`, so remove it",
        ("name", _) => "name a field with `rename`",
        ("rename", _) => "name a struct with `name`",
        (_, Place::Matching) if places.contains(&Place::MatchingField) => "move it to a field",
        ("offset", Place::MatchingField) => "add a padding field before this one instead",
        (_, Place::MatchingField) if places.contains(&Place::Matching) => "move it to the struct",
        (_, Place::Matching | Place::MatchingField) => {
            "this derive packs nothing, and compares the struct's own bytes, so remove it"
        }
        ("like", _) => "it is for `MatchesShader`, so convert the field with `via`",
        ("unchecked", _) => "it is for `MatchesShader`, so `skip` the field",
        ("row_major", _) => "move it to the fields, or to the block's field that holds this struct",
        ("column_major", Place::Block) => "it is the default, so remove it",
        (_, Place::StructField) if places.contains(&Place::BlockField) => {
            "GLSL allows it on a block's own members only, so add a padding field instead, \
             or for WGSL, `size` on the field before"
        }
        (_, Place::Struct) if places.contains(&Place::Block) => {
            "remove it, or derive `UniformBlock` instead"
        }
        (_, Place::Block | Place::Struct) => "move it to a field",
        (_, Place::BlockField | Place::StructField) => "move it to the struct",
    };
    let here = match place {
        Place::Block => "a block",
        Place::Struct => "a `GlslStruct`",
        Place::BlockField => "a field",
        Place::StructField => "a field of a `GlslStruct`",
        Place::Matching => "`MatchesShader`",
        Place::MatchingField => "a field under `MatchesShader`",
        Place::Converted => "`AsGlsl`",
        Place::Include => "`include_blocks!`",
    };
    format!("`{name}` is no option of {here}: {cure}")
}
