//! Looks a block up by name in a linked program, and gives its index and what the driver reports of
//! it.
//!
//! Most of this file words the error for a block that is not there. It lists the blocks that the
//! program has, and offers a cure (an edit) for the likeliest cause: the block is of the other
//! kind, its members were declared as plain uniforms, or its name is misspelled.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::program::LinkedProgram;
use crate::error::{Error, ErrorKind};
use crate::schema::{Record, Report, nearest, quoted_list};
use ubo_layout::BlockKind;

/// How many uniforms outside any block an error names.
const MOST_LOOSE_UNIFORMS: usize = 3;

impl LinkedProgram<'_> {
    /// Gives the index and the report of the first of `names` that the program has a block for. The
    /// host's `fields` serve only to explain a failure.
    pub(super) fn find(&self, names: &[&str], fields: &Record) -> Result<(u32, Report), Error> {
        let mut found =
            names.iter().filter_map(|&name| Some((self.block_index(self.kind(), name)?, name)));
        let (index, name) = found.next().ok_or_else(|| self.missing(names, fields))?;
        Ok((index, self.report(index, name.into())?))
    }

    /// The error for a program that has no block with any of the names `wanted`.
    fn missing(&self, wanted: &[&str], fields: &Record) -> Error {
        let (kind, name) = (self.kind(), wanted[0]);
        let other_kind =
            if kind == BlockKind::Storage { BlockKind::Uniform } else { BlockKind::Storage };
        let names: Vec<String> = match self.blocks().map(|index| self.block_name(index)).collect() {
            Ok(names) => names,
            Err(error) => return error,
        };
        if !names.is_empty() && names.iter().all(String::is_empty) {
            let message = format!(
                "the program's blocks have no names, as in a program from SPIR-V, so `{name}` \
                 cannot be looked up: use `Layout::fixed()`, or `Layout::from_source` with the \
                 GLSL that it was compiled from, and only `bind` the buffer at the block's own \
                 `binding`"
            );
            return Error::new(ErrorKind::Unsupported, message);
        }

        let blocks = match &names[..] {
            [] => "it has none".into(),
            _ => format!("it has {}", quoted_list(names.iter().map(String::as_str))),
        };
        let cure = if wanted.iter().any(|name| self.block_index(other_kind, name).is_some()) {
            format!(
                "That is a `{}` block there: {} instead",
                other_kind.keyword(),
                other_kind.advice()
            )
        } else if let Some(loose) = self.loose_fields(fields) {
            format!(
                "It has `{loose}` as loose uniforms, which no buffer can feed: declare them inside \
                 `{} {name} {{ ... }};`",
                kind.keyword()
            )
        } else if let Some(near) = nearest(name, names.iter().map(String::as_str)) {
            format!("Did you mean `#[ubo(name = \"{near}\")]`, or `bind_layout_named`?")
        } else {
            "Give the block's name, not its instance name, in `#[ubo(name = \"...\")]`. \
             A driver may drop a block that no shader uses"
                .into()
        };

        let wanted: Vec<_> =
            wanted.iter().map(|name| format!("`{}`", name.escape_debug())).collect();
        let (noun, wanted) = (kind.noun(), wanted.join(" or "));
        let message = format!("the program has no {noun} {wanted}: {blocks}. {cure}");
        Error::new(ErrorKind::BlockNotFound, message)
    }

    /// Lists a few uniforms that are in no block and are named like one of `fields`, as `color` or
    /// `fog.color` is for a field `color`. The list lacks its first and last backticks.
    fn loose_fields(&self, fields: &Record) -> Option<String> {
        let is_field = |uniform: &String| {
            // The two names are the uniform's own and, if it is a struct, its member's.
            let mut names = uniform.split('.').take(2).filter_map(|step| step.split('[').next());
            names.any(|name| fields.member(name).is_some())
        };
        let found: Vec<String> =
            self.loose_uniforms().into_iter().filter(is_field).take(MOST_LOOSE_UNIFORMS).collect();
        (!found.is_empty()).then(|| found.join("`, `"))
    }
}
