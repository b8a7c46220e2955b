//! What the reader finds.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use super::Result;

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: Rc<str>,
    pub line: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Debug)]
pub struct Shader {
    pub path: String,
    /// Whether it says `#version 300 es`, which is what WebGL2 runs.
    pub may_be_webgl: bool,
    pub blocks: Vec<Declared>,
    /// Why a name that the text seems to declare was not seen.
    pub(super) switched_off: HashMap<Rc<str>, Rc<str>>,
    /// A brace that hid the rest of the text.
    pub(super) unclosed: Option<Location>,
}

/// A block. One that cannot be read refuses only those who ask for it.
#[derive(Debug)]
pub struct Declared {
    pub name: Rc<str>,
    pub is_storage: bool,
    pub at: Location,
    pub block: Result<Block>,
}

#[derive(Debug)]
pub struct Block {
    /// `None` if neither the block nor a default says, which means `shared`.
    pub layout: Option<&'static str>,
    /// `None` too if only the host knows it.
    pub binding: Option<u32>,
    pub instance: Option<Rc<str>>,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub struct Struct {
    pub name: Rc<str>,
    pub at: Location,
    pub members: Vec<Member>,
    pub(super) weight: Weight,
}

/// What the limits on a type count.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weight {
    pub nesting: usize,
    pub members: usize,
    pub scalars: usize,
}

#[derive(Debug)]
pub struct Member {
    pub name: Rc<str>,
    pub at: Location,
    pub comment: Option<Rc<str>>,
    pub base: Base,
    /// Outermost first; `None` is a run-time length.
    pub lengths: Vec<Option<usize>>,
    /// With the block's and the file's defaults applied, as for `align`.
    pub row_major: bool,
    pub offset: Option<usize>,
    pub align: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Base {
    /// `scalar` is `float`, `double`, `int`, `uint` or `bool`. A vector has one column.
    Basic {
        scalar: &'static str,
        columns: u8,
        rows: u8,
    },
    Struct(Rc<Struct>),
}

impl Shader {
    /// Says why the file has no block `name`.
    pub fn missing(&self, name: &str) -> String {
        if let Some(reason) = self.switched_off.get(name) {
            return format!("`{name}` is {reason}: switch it on with `defines(...)`");
        }
        let mut names: Vec<&str> = self.blocks.iter().map(|block| &*block.name).collect();
        names.dedup();
        match (&self.unclosed, &names[..]) {
            (Some(brace), _) => format!(
                "no block `{name}` comes before the `{{` at {brace}, which never closes: close it"
            ),
            (None, []) => format!(
                "{} declares no block: check the path, and pass the host's macros in `defines(...)`",
                self.path
            ),
            (None, _) => format!(
                "{} has no block `{name}`, only `{}`: name one with `#[ubo(name = \"...\")]`",
                self.path,
                names.join("`, `")
            ),
        }
    }

    /// Says why the file has no block at all.
    pub fn empty(&self) -> String {
        let blocks = self.switched_off.keys().map(|name| &**name);
        match (blocks.min(), &self.unclosed) {
            (None, Some(brace)) => {
                format!("no block comes before the `{{` at {brace}, which never closes: close it")
            }
            (name, _) => self.missing(name.unwrap_or_default()),
        }
    }
}

impl Member {
    /// As in `vec3[4]`.
    pub fn type_name(&self) -> String {
        let mut name = match self.base {
            Base::Struct(ref declared) => declared.name.to_string(),
            Base::Basic { scalar, rows: 1, .. } => scalar.into(),
            Base::Basic { scalar, columns, rows } => {
                let prefix = scalar[..1].trim_matches('f');
                match columns {
                    1 => format!("{prefix}vec{rows}"),
                    _ if columns == rows => format!("{prefix}mat{rows}"),
                    _ => format!("{prefix}mat{columns}x{rows}"),
                }
            }
        };
        name.extend(
            self.lengths.iter().map(|len| len.map_or("[]".into(), |len| format!("[{len}]"))),
        );
        name
    }
}
