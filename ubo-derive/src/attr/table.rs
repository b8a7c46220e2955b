//! The table of all options, with one row for each: an example of the option, where it may stand,
//! and how its value is parsed and stored.
//!
//! [`find`] looks an option up by its name. For one that is unknown, or that stands in the wrong
//! spot, it gives an error which says what to write instead.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Path, Token};

use super::options::OptionSite::{
    Block, BlockField, Converted, Include, Matching, MatchingField, Struct, StructField,
};
use super::options::{KeyedValue, OptionSite, UboOptions};
use super::values::{self, BadOptionValue, MOST_BYTES, assigned, list};

/// The most levels that `array = N` takes.
const MOST_ARRAY_LEVELS: usize = 32;

/// One row of the table.
pub(super) struct OptionSpec {
    /// The option as a user would write it. Errors show this, and its first word is the option's
    /// name.
    pub example: &'static str,
    sites: &'static [OptionSite],
    /// Parses what follows the option's name, and stores it. The `Ident` is that name.
    pub parse: fn(&mut UboOptions, Ident, ParseStream) -> Result<(), BadOptionValue>,
}

impl OptionSpec {
    fn name(&self) -> &'static str {
        self.example.split([' ', '(']).next().unwrap_or_default()
    }

    pub fn may_repeat(&self) -> bool {
        matches!(self.name(), "shader" | "alias")
    }

    /// Whether the option makes a field's type into another, so that the type may be wrong without
    /// it.
    pub fn converts(&self) -> bool {
        matches!(self.name(), "via" | "with" | "max")
    }
}

const STRUCTS: &[OptionSite] = &[Block, Struct];
const BLOCKS: &[OptionSite] = &[Block];
/// The structs that can be looked for in a shader by their name.
const NAMED: &[OptionSite] = &[Block, Struct, Matching];
/// The structs that can be a block with a binding.
const BOUND: &[OptionSite] = &[Block, Matching];
/// Everything that can read a shader.
const READERS: &[OptionSite] = &[Block, Struct, Matching, Include];
const INCLUDE: &[OptionSite] = &[Include];
const FIELDS: &[OptionSite] = &[BlockField, StructField];
const BLOCK_FIELDS: &[OptionSite] = &[BlockField];

/// Makes an [`OptionSpec`] of each row. The three names before the rows are those by which a row
/// refers to the arguments of `parse`.
macro_rules! options {
    (
        $options:ident, $key:ident, $input:ident;
        $($example:literal, $sites:expr => $store:expr;)+
    ) => {
        &[$(OptionSpec {
            example: $example,
            sites: $sites,
            #[allow(unused_variables)]
            parse: |$options, $key, $input| {
                $store;
                Ok(())
            },
        }),+]
    };
}

const OPTIONS: &[OptionSpec] = options! { o, key, input;
    "layout = \"shared\"", BLOCKS => o.layout = Some(assigned(input)?);
    "name = \"Camera\"", NAMED => o.name = Some(values::identifier(input)?);
    "alias = \"Frame\"", NAMED => o.aliases.push(assigned(input)?);
    "instance = \"camera\"", BLOCKS => o.instance = Some(values::identifier(input)?);
    "set = 1", BOUND => o.set = Some(values::constant(input)?);
    "binding = 2", BOUND => o.binding = Some(values::constant(input)?);
    "allow_inactive", &[Block, Matching, MatchingField]
        => o.allow_inactive = Some(key);
    "push_constant", BOUND => o.push_constant = Some(key);
    "write_only", STRUCTS => o.write_only = Some(key);
    "rename_all = \"camelCase\"", STRUCTS => o.rename_all = Some(values::case(input)?);
    "crate = \"path::to::ubo_core\"",
        &[Block, Struct, Matching, Converted]
        => o.krate = Some(values::crate_path(input)?);

    "shader = \"shaders/a.frag\"", NAMED
        => o.shaders.push(KeyedValue { key, value: assigned(input)? });
    "defines(N = 16, FOG)", READERS => o.defines = list(input, values::define)?;
    "undefined(FOG)", READERS => o.undefined = list(input, values::name)?;
    "include_dirs(\"shaders/lib\")", READERS => o.include_dirs = list(input, values::path)?;
    "prelude(\"shaders/common.wgsl\")", READERS => o.preludes = list(input, values::path)?;
    "packages(render = \"../render/src\")", READERS => o.packages = list(input, values::package)?;
    "compiled_from = \"hlsl\"", READERS => o.compiled_from = Some(values::source_language(input)?);
    // The next four are not for users: `include_blocks!` passes them on from the shader.
    "__why_not_constant = \"...\"", BLOCKS => o.why_not_constant = Some(assigned(input)?);
    "__generated_from {}", STRUCTS => o.generated_from = Some(values::until_comma(input)?);
    "__bare", BLOCKS => o.is_bare = true;
    "__lifts_uniform_constraints", BLOCKS => o.lifts_uniform_constraints = true;
    "backends = \"primary\"", READERS => o.backends = values::backends(input)?;
    "c_preprocessor", READERS => o.c_preprocessor = true;
    "vulkan", READERS => o.vulkan = Some(key);
    "specialize(COUNT = 8)", READERS
        => o.specialized = Some(KeyedValue { key, value: values::specializations(input)? });
    "only(Camera, Lights)", INCLUDE => o.only = Some(values::block_names(input)?);
    "derive(Default)", INCLUDE => o.derives = list(input, Path::parse_mod_style)?;
    "math = glam", INCLUDE => o.math = Some(values::math(input)?);

    "rename = \"uScale\"", &[BlockField, StructField, MatchingField]
        => o.name = Some(values::identifier(input)?);
    "like = [f32; 4]", &[MatchingField] => o.like = Some(assigned(input)?);
    "unchecked", &[MatchingField] => o.unchecked = Some(key);
    "skip", FIELDS => o.skip = Some(key);
    "array = 2", FIELDS => o.array = match input.peek(Token![=]) {
        true => values::number(input, 1, MOST_ARRAY_LEVELS)?.1,
        false => 1,
    };
    "max = 16", FIELDS => o.max = Some(KeyedValue { key, value: values::max(input)? });
    "len_of = lights", FIELDS
        => o.len_of = Some(KeyedValue { key, value: assigned::<Ident>(input)?.unraw() });
    "via = [f32; 3]", FIELDS => o.via = Some(KeyedValue { key, value: assigned(input)? });
    "with = pack_color", FIELDS
        => o.with = Some(KeyedValue { key, value: values::function(input)? });
    "each", FIELDS => o.each = Some(key);
    "narrow", FIELDS => o.narrow = Some(key);
    "size = 16", FIELDS
        => o.size = Some(KeyedValue { key, value: values::number(input, 1, MOST_BYTES)?.1 });
    "row_major", &[Block, BlockField, StructField] => o.row_major = Some(key);
    "column_major", FIELDS => o.column_major = Some(key);
    "offset = 64", &[BlockField, Matching]
        => o.offset = Some(KeyedValue { key, value: values::number(input, 0, MOST_BYTES)?.1 });
    "align = 32", BLOCK_FIELDS
        => o.align = Some(KeyedValue { key, value: values::alignment(input)? });
};

/// The option called `name`, or an error's text if there is no such option at `site`.
pub(super) fn find(name: &str, site: OptionSite) -> Result<&'static OptionSpec, String> {
    match OPTIONS.iter().find(|option| option.name() == name) {
        None => Err(unknown(name, site)),
        Some(option) if !option.sites.contains(&site) => Err(misplaced(name, option.sites, site)),
        Some(option) => Ok(option),
    }
}

/// The names of the options that a user may write at `site`.
fn valid_at(site: OptionSite) -> Vec<&'static str> {
    let all = OPTIONS.iter().filter(|option| option.sites.contains(&site)).map(OptionSpec::name);
    all.filter(|name| !name.starts_with("__")).collect()
}

/// The error for a `name` that is no option anywhere.
fn unknown(name: &str, site: OptionSite) -> String {
    let valid = valid_at(site);
    match (name, ubo_layout::nearest(name, valid.iter().copied())) {
        _ if site == Block && ubo_layout::Qualifier::from_word(name).is_some() => {
            format!("unknown option `{name}`: did you mean `layout = \"{name}\"`?")
        }
        (_, Some(near)) => format!("unknown option `{name}`: did you mean `{near}`?"),
        (_, None) => format!("unknown option `{name}`: use one of `{}`", valid.join("`, `")),
    }
}

/// The error for the option `name`, which may stand at `sites`, but is at `site`.
fn misplaced(name: &str, sites: &[OptionSite], site: OptionSite) -> String {
    let any = format!("use one of `{}`", valid_at(site).join("`, `"));
    let cure = match (name, site) {
        (_, Include) => &any,
        (_, Converted) => "move it to the block's field that has this type",
        _ if sites == INCLUDE => "it is for `include_blocks!`, so remove it",
        ("name", _) => "name a field with `rename`",
        ("rename", _) => "name a struct with `name`",
        (_, Matching) if sites.contains(&MatchingField) => "move it to a field",
        ("offset", MatchingField) => "add a padding field before this one instead",
        (_, MatchingField) if sites.contains(&Matching) => "move it to the struct",
        (_, Matching | MatchingField) => {
            "this derive packs nothing, and compares the struct's own bytes, so remove it"
        }
        ("like", _) => "it is for `MatchesShader`, so convert the field with `via`",
        ("unchecked", _) => "it is for `MatchesShader`, so `skip` the field",
        ("row_major", _) => "move it to the fields, or to the block's field that holds this struct",
        ("column_major", Block) => "it is the default, so remove it",
        (_, StructField) if sites.contains(&BlockField) => {
            "GLSL allows it on a block's own members only, so add a padding field instead, \
             or for WGSL, `size` on the field before"
        }
        (_, Struct) if sites.contains(&Block) => "remove it, or derive `UniformBlock` instead",
        (_, Block | Struct) => "move it to a field",
        (_, BlockField | StructField) => "move it to the struct",
    };

    let here = match site {
        Block => "a block",
        Struct => "a `GlslStruct`",
        BlockField => "a field",
        StructField => "a field of a `GlslStruct`",
        Matching => "`MatchesShader`",
        MatchingField => "a field under `MatchesShader`",
        Converted => "`AsGlsl`",
        Include => "`include_blocks!`",
    };
    format!("`{name}` is no option of {here}: {cure}")
}
