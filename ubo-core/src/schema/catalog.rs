//! All the blocks of one shader or linked program. A [`Catalog`] takes a name, a binding or a
//! struct's options, and gives a [`Schema`] for each block that fits. It is what `ShaderBlocks`
//! holds.
//!
//! The rule by which a name finds a block is ubo-reflect's, so that the macros and the run-time
//! code find the same blocks. The schemas that come out are fit to have their names matched, but
//! their offsets may be unknown or impossible: call [`Schema::usable`] before relying on those.

use std::format;
use std::vec::Vec;

use ubo_layout::{BlockKind, quoted_list};
use ubo_reflect::{Entry, Hit, Key, Location, Selection, Wanted};

use super::description::{BlockHead, Schema};
use crate::error::{Error, ErrorKind};

/// The blocks of a program or of a shader. A block that could not be read is kept as its error.
pub(crate) enum Catalog {
    /// The blocks that a driver reported. `note` ends the error for a block that is not among them.
    Program { entries: Vec<Entry<Result<Schema, Error>>>, note: &'static str },
    /// What a reader found in GLSL, WGSL or SPIR-V.
    #[cfg(feature = "__reader")]
    Shader(ubo_reflect::Shader),
}

impl Catalog {
    /// Takes a driver's blocks. One whose table is impossible comes with its head, so that it can
    /// still be found, and then gives its error.
    pub fn of_program(
        schemas: Vec<Result<Schema, (BlockHead, Error)>>,
        note: &'static str,
    ) -> Catalog {
        let entries = schemas.into_iter().map(|schema| {
            let head = schema.as_ref().map_or_else(|(head, _)| head, Schema::head).clone();
            let schema = schema.map_err(|(_, error)| error);
            Entry {
                // A driver lists each block of an array, and the array's name finds them all.
                keys: [(Key::Instance, head.stem().into())].into(),
                set: head.set,
                binding: head.binding,
                ..Entry::named(head.name, head.kind, Location::default(), schema)
            }
        });
        Catalog::Program { entries: entries.collect(), note }
    }

    pub fn len(&self) -> usize {
        match self {
            Catalog::Program { entries, .. } => entries.len(),
            #[cfg(feature = "__reader")]
            Catalog::Shader(shader) => shader.blocks.len(),
        }
    }

    /// The schema of entry `index`. With an `element`, the entry is an array of blocks, and the
    /// schema has that element's name and binding. The schema may not be [usable](Schema::usable).
    pub fn schema(&self, Hit { index, element }: Hit) -> Result<Schema, Error> {
        let schema = match self {
            Catalog::Program { entries, .. } => entries[index].block.clone(),
            #[cfg(feature = "__reader")]
            Catalog::Shader(shader) => Schema::of_entry(&shader.blocks[index], shader, false),
        }?;

        let Some(element) = element else { return Ok(schema) };
        let step = if self.arrays_take_bindings() { u32::try_from(element).ok() } else { Some(0) };
        Ok(schema.with_head(BlockHead {
            name: format!("{}[{element}]", schema.name()).into(),
            binding: schema.binding().and_then(|first| first.checked_add(step?)),
            ..schema.head().clone()
        }))
    }

    /// Whether each block of an array has a binding of its own, as in OpenGL. In Vulkan the whole
    /// array has one.
    fn arrays_take_bindings(&self) -> bool {
        match self {
            Catalog::Program { .. } => true,
            #[cfg(feature = "__reader")]
            Catalog::Shader(shader) => !shader.is_vulkan,
        }
    }

    /// The blocks that are `wanted`. If there is none, it gives each use of a struct of that name.
    /// The schemas may not be usable.
    pub fn find(&self, wanted: Wanted<'_>) -> Result<Selection<Schema>, Error> {
        let found = match self {
            Catalog::Program { entries, note } => {
                ubo_reflect::find(entries, wanted).ok_or_else(|| {
                    let error =
                        Error::of_fault(ubo_reflect::not_found(entries, wanted, "the program"));
                    Error::new(error.kind(), format!("{error}{note}"))
                })?
            }
            #[cfg(feature = "__reader")]
            Catalog::Shader(shader) => match shader.search(wanted).map_err(Error::of_fault)? {
                ubo_reflect::Search::Blocks(found) => found,
                ubo_reflect::Search::Struct(uses) => {
                    let hits = uses.iter().map(|used| Schema::of_entry(used, shader, true));
                    return Ok(Selection {
                        hits: hits.collect::<Result<_, _>>()?,
                        is_choice: false,
                    });
                }
            },
        };
        Ok(Selection { hits: self.schemas(found.hits)?, is_choice: found.is_choice })
    }

    /// Each use of the `wanted` struct as the element of an array. [`find`](Self::find) leaves
    /// these out if the name finds a block too.
    pub fn elements_beside(&self, wanted: Wanted<'_>) -> Result<Vec<Schema>, Error> {
        match self {
            #[cfg(feature = "__reader")]
            Catalog::Shader(shader) => {
                let uses = shader.elements_beside(wanted);
                uses.iter().map(|used| Schema::of_entry(used, shader, true)).collect()
            }
            // A driver does not tell the names of structs.
            Catalog::Program { .. } => {
                let _ = wanted;
                Ok(Vec::new())
            }
        }
    }

    /// The blocks at this set and binding. Fails if there is none.
    pub fn at(&self, set: u32, binding: u32) -> Result<Vec<Schema>, Error> {
        let arrays_take_bindings = self.arrays_take_bindings();
        let hits = match self {
            Catalog::Program { entries, .. } => {
                bound_at(entries, set, binding, arrays_take_bindings)
            }
            #[cfg(feature = "__reader")]
            Catalog::Shader(shader) => bound_at(&shader.blocks, set, binding, arrays_take_bindings),
        };
        self.schemas(hits?)
    }

    pub fn push_constants(&self) -> Result<Vec<Schema>, Error> {
        Ok(self.find(Wanted { kind: Some(BlockKind::PushConstant), ..Wanted::named("") })?.hits)
    }

    fn schemas(&self, hits: Vec<Hit>) -> Result<Vec<Schema>, Error> {
        hits.into_iter().map(|hit| self.schema(hit)).collect()
    }
}

/// Finds the entries at this set and binding, or fails with a list of all entries. With
/// `arrays_take_bindings`, block `i` of an array has the array's binding plus `i`.
fn bound_at<B>(
    entries: &[Entry<B>],
    set: u32,
    binding: u32,
    arrays_take_bindings: bool,
) -> Result<Vec<Hit>, Error> {
    let hits = entries.iter().enumerate().filter_map(|(index, entry)| {
        let first = entry.binding.filter(|_| entry.set == Some(set))?;
        let element = binding.checked_sub(first)? as usize;
        // An array of blocks whose length is not known has `usize::MAX` elements.
        match entry.elements.filter(|&len| arrays_take_bindings && len != usize::MAX) {
            Some(len) => (element < len).then_some(Hit { index, element: Some(element) }),
            None => (element == 0).then_some(Hit { index, element: None }),
        }
    });
    let hits: Vec<Hit> = hits.collect();
    if !hits.is_empty() {
        return Ok(hits);
    }

    let labels: Vec<_> = entries.iter().map(Entry::label).collect();
    let cure = match labels.len() {
        0 => "nor any other: check that this is the right shader".into(),
        _ => {
            let others = quoted_list(labels.iter().map(|label| &**label));
            format!("only {others}: ask for one of those")
        }
    };
    let message = format!("there is no block at set {set}, binding {binding}, {cure}");
    Err(Error::new(ErrorKind::BlockNotFound, message))
}
