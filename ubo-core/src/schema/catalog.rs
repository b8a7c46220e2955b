//! The blocks of one shader or program, and how a name or a binding finds them.

use std::format;
use std::string::String;
use std::sync::OnceLock;
use std::vec::Vec;

use super::suggestions::shown;
use super::{Head, Schema, nearest, quoted_list};
use crate::error::{Error, ErrorKind};
use ubo_layout::BlockKind;

pub(crate) struct Catalog {
    pub(super) entries: Vec<Entry>,
    /// What a reader found. It has a block for each entry.
    #[cfg(feature = "__reader")]
    pub shader: Option<ubo_reflect::Shader>,
    /// Whether each block of an array has a binding of its own, as in OpenGL.
    pub(super) arrays_take_bindings: bool,
    /// Ends the message for a block that is not there.
    pub(super) note: &'static str,
}

pub(super) struct Entry {
    /// Best first: see `ubo_reflect::Declared::names`. An empty one finds nothing.
    pub names: [String; 4],
    pub kind: BlockKind,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    /// The length of an array of blocks.
    pub elements: Option<usize>,
    /// Made on demand, since a shader may have many blocks that all hold one large struct.
    pub schema: OnceLock<Result<Schema, Error>>,
}

/// What a caller asks for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// With the kind and the binding that a struct gives. The binding finds a block that has no name.
    Named {
        name: &'a str,
        kind: Option<BlockKind>,
        binding: Option<u32>,
    },
    At {
        set: u32,
        binding: u32,
    },
    PushConstants,
}

impl Catalog {
    /// The blocks that a driver reported.
    pub fn of_program(schemas: Vec<Result<Schema, (Head, Error)>>, note: &'static str) -> Catalog {
        let entries = schemas.into_iter().map(|schema| {
            let head = schema.as_ref().map_or_else(|(head, _)| head, Schema::head).clone();
            let names = [head.name.clone(), head.stem().into(), String::new(), String::new()];
            let schema = schema.map_err(|(_, error)| error).into();
            Entry {
                names,
                kind: head.kind,
                set: head.set,
                binding: head.binding,
                elements: None,
                schema,
            }
        });
        Catalog {
            entries: entries.collect(),
            #[cfg(feature = "__reader")]
            shader: None,
            arrays_take_bindings: true,
            note,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// It may not be [usable](Schema::usable).
    pub fn schema(&self, index: usize) -> Result<Schema, Error> {
        let known = &self.entries[index].schema;
        #[cfg(feature = "__reader")]
        if let Some(shader) = &self.shader {
            known.get_or_init(|| super::sources::schema_of(shader, index));
        }
        known.get().expect("a program's schemas are made at once").clone()
    }

    /// Every block that is `wanted`, of which there is at least one. Each may not be usable.
    pub fn find(&self, wanted: Wanted<'_>) -> Result<Vec<Schema>, Error> {
        let found = match wanted {
            Wanted::Named { name, kind, binding } => self.named(name, kind, binding),
            Wanted::PushConstants => {
                self.select(|entry| (entry.kind == BlockKind::PushConstant).then_some(None))
            }
            Wanted::At { set, binding } => self.select(|entry| {
                let index = binding
                    .checked_sub(entry.binding.filter(|_| entry.set == Some(set))?)?
                    as usize;
                match entry.elements.filter(|&len| self.arrays_take_bindings && len != usize::MAX) {
                    Some(len) => (index < len).then_some(Some(index)),
                    None => (index == 0).then_some(None),
                }
            }),
        };
        if found.is_empty() {
            return Err(self.missing(wanted));
        }
        found
            .into_iter()
            .map(|(index, element)| Ok(self.element(self.schema(index)?, element)))
            .collect()
    }

    /// The one block that is `wanted`. Stages may repeat it, but must not differ.
    pub fn one(&self, wanted: Wanted<'_>) -> Result<Schema, Error> {
        let mut found = self.find(wanted)?;
        let bound = |schema: &Schema| (schema.set(), schema.binding());
        if found.iter().all(|other| *other == found[0] && bound(other) == bound(&found[0])) {
            return found.swap_remove(0).usable();
        }
        let variables = found.iter().map(|schema| schema.instance().unwrap_or(schema.name()));
        let message = format!(
            "several blocks fit, and they differ in their members or bindings: {}. Ask for one by its variable's name or its \
             binding, or pick it from `iter`",
            quoted_list(variables)
        );
        Err(Error::new(ErrorKind::Mismatch, message))
    }

    /// Each entry that `test` takes, with the element of an array of blocks that it gives.
    fn select(
        &self,
        test: impl Fn(&Entry) -> Option<Option<usize>>,
    ) -> Vec<(usize, Option<usize>)> {
        self.entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((index, test(entry)?)))
            .collect()
    }

    fn named(
        &self,
        name: &str,
        kind: Option<BlockKind>,
        binding: Option<u32>,
    ) -> Vec<(usize, Option<usize>)> {
        let element = name.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let element = element.and_then(|(stem, index)| Some((stem, index.parse::<usize>().ok()?)));
        let by_rank = (0..5).map(|rank| {
            self.select(|entry| match (entry.names.get(rank).map(String::as_str), element) {
                _ if kind.is_some_and(|kind| kind != entry.kind) => None,
                (None, _) => {
                    (entry.names[0].is_empty() && binding.is_some() && entry.binding == binding)
                        .then_some(None)
                }
                (Some(""), _) => None,
                (Some(own), Some((stem, index))) if own == stem => {
                    (index < entry.elements?).then_some(Some(index))
                }
                (Some(own), _) => (own == name).then_some(None),
            })
        });
        by_rank.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// One block of an array of them.
    fn element(&self, schema: Schema, element: Option<usize>) -> Schema {
        let Some(index) = element else { return schema };
        let step = if self.arrays_take_bindings { u32::try_from(index).ok() } else { Some(0) };
        let binding = schema.binding().and_then(|first| first.checked_add(step?));
        schema.with_head(Head {
            name: format!("{}[{index}]", schema.name()),
            binding,
            ..schema.head().clone()
        })
    }

    #[cold]
    fn missing(&self, wanted: Wanted<'_>) -> Error {
        let what = match wanted {
            Wanted::PushConstants => "push-constant block".into(),
            Wanted::At { set, binding } => format!("block at set {set}, binding {binding}"),
            Wanted::Named { name, .. } => {
                if let Some(&(index, _)) = self.named(name, None, None).first() {
                    let kind = self.entries[index].kind;
                    let block = self
                        .schema(index)
                        .map_or_else(|_| format!("`{name}`"), |schema| schema.describe());
                    return Error::new(
                        ErrorKind::BlockNotFound,
                        format!("{block} is a {}: {} instead", kind.noun(), kind.advice()),
                    );
                }
                #[cfg(feature = "__reader")]
                if let Some(error) =
                    self.shader.as_ref().and_then(|shader| super::sources::hidden(shader, name))
                {
                    return error;
                }
                format!("block `{}`", shown(name))
            }
        };
        let labels: Vec<String> = self.entries.iter().map(Entry::label).collect();
        let near = match wanted {
            Wanted::Named { name, .. } => {
                nearest(name, self.entries.iter().map(|entry| &*entry.names[0]))
            }
            _ => None,
        };
        let cure = match near {
            _ if labels.is_empty() => ", nor any other: check that this is the right shader".into(),
            Some(near) => format!(
                ", only {}: did you mean `{near}`? For a struct, that is `#[ubo(name = \"{near}\")]`",
                quoted_list(labels.iter().map(String::as_str))
            ),
            None => format!(
                ", only {}: ask for one of those. For a struct, its name is in `#[ubo(name = \"...\")]`",
                quoted_list(labels.iter().map(String::as_str))
            ),
        };
        Error::new(ErrorKind::BlockNotFound, format!("there is no {what}{cure}{}", self.note))
    }
}

impl Entry {
    /// Its name, or how else to find it.
    fn label(&self) -> String {
        match (&*self.names[0], self.set.zip(self.binding)) {
            ("", Some((set, binding))) => format!("at({set}, {binding})"),
            ("", None) if self.kind == BlockKind::PushConstant => "push_constants()".into(),
            (name, _) => name.into(),
        }
    }
}
