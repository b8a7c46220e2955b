//! Reads the shaders of an audit.
//!
//! A *reading* is one shader as one set of options (macros, include folders and so on) gives it:
//! the list of its items, or the reason why it cannot be read. It is made from a file, or from a
//! source that the user has read already. Many structs may name one file, so readings are kept, and
//! no file is read twice with the same options.

use std::collections::HashMap;
use std::format;
use std::ops::Index;
use std::path::Path;
use std::rc::Rc;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use ubo_reflect::{Cures, Disk, FaultKind, Location, ReadOptions, Shader};

use super::item::{FileId, ItemId};
use super::items::{Provenance, ShaderItems, labelled};
use super::paths::AuditPaths;
use crate::schema::Catalog;
use crate::shaders::ShaderBlocks;

/// An index into [`ShaderReadings`].
pub(super) type ReadingId = usize;

/// One shader, as it was read with one set of options.
pub(super) struct ShaderReading {
    /// The shown path of its file, or the label of a source that is in no file.
    pub path: String,
    pub file: FileId,
    /// The options that it was read with, or `None` if the user read it.
    pub options: Option<Rc<ReadOptions>>,
    /// What the shader holds, or why nothing of it can be read.
    pub outcome: Result<Findings, String>,
}

/// What one shader holds.
#[derive(Default)]
pub(super) struct Findings {
    pub blocks: Vec<ItemId>,
    /// The structs that its text declares.
    pub declared: Vec<ItemId>,
    pub switched_off: Vec<OffBlock>,
    /// The other files that it brought in.
    pub included: Vec<FileId>,
    /// A brace that never closes, and so hides the rest of the text.
    pub unclosed: Option<Location>,
    /// A sentence about an import that was not followed. It starts with a full stop, since it is
    /// appended to another.
    pub skipped_import: Option<String>,
}

/// A block in text that a condition switches off.
#[derive(Clone)]
pub(super) struct OffBlock {
    pub name: Arc<str>,
    pub file: FileId,
    pub at: Location,
    /// Why the block is off, as words that follow "is": "under `#if FOG` at a.frag:3".
    pub reason: Arc<str>,
    /// The macros that could switch it on, and that no option settles.
    pub open_macros: Vec<Arc<str>>,
}

/// All readings of an audit, and the one table of items that they point into.
pub(super) struct ShaderReadings {
    pub items: ShaderItems,
    all: Vec<ShaderReading>,
    /// The reading of each file with each set of options.
    ids: HashMap<(FileId, Rc<ReadOptions>), ReadingId>,
    disk: Disk,
}

impl Index<ReadingId> for ShaderReadings {
    type Output = ShaderReading;

    fn index(&self, id: ReadingId) -> &ShaderReading {
        &self.all[id]
    }
}

impl ShaderReadings {
    pub fn new(paths: &AuditPaths) -> ShaderReadings {
        let (items, all, ids) = Default::default();
        ShaderReadings { items, all, ids, disk: Disk::at(&paths.root) }
    }

    /// Reads a file, unless it was read with these options before. `path` and the paths in
    /// `options` are shown paths. `cures` says whose options an error should offer: an attribute's,
    /// or a `ShaderReader`'s.
    pub fn read(&mut self, path: &str, options: &Rc<ReadOptions>, cures: &Cures) -> ReadingId {
        let root = self.disk.root.clone();
        let from = Provenance { root: &root, label: "", cures };
        let file = self.items.file_at(&path.into(), from);
        let next = self.all.len();
        let id = *self.ids.entry((file, options.clone())).or_insert(next);
        if id < next {
            return id;
        }

        let shader = ubo_reflect::read_file(&mut self.disk, path, options);
        let loaded = std::mem::take(&mut self.disk.loaded);
        let outcome = match shader {
            Ok(shader) => {
                let loaded = loaded.iter().map(|name| self.items.file_named(name));
                let included = loaded.filter(|&other| other != file).collect();
                Ok(Findings { included, ..self.findings(&shader, from) })
            }
            Err(fault) => Err(fault.worded(cures).to_string()),
        };
        self.all.push(ShaderReading {
            path: path.into(),
            file,
            options: Some(options.clone()),
            outcome,
        });
        id
    }

    /// Adds a source that was passed to `Audit::blocks`.
    pub fn add(&mut self, label: &str, blocks: &ShaderBlocks, working_dir: &Path) -> ReadingId {
        let label = if label.is_empty() { "(no label)" } else { label };
        let from = Provenance { root: working_dir, label, cures: Cures::LIBRARY };
        let findings = match &*blocks.catalog {
            Catalog::Shader(shader) => self.findings(shader, from),
            Catalog::Program { entries, .. } => {
                let each = entries.iter().enumerate();
                let each =
                    each.map(|(index, entry)| self.items.add_program_block(entry, index, from));
                Findings { blocks: each.collect(), ..Findings::default() }
            }
        };
        let file = self.items.file_at(&"".into(), from);
        self.all.push(ShaderReading {
            path: label.into(),
            file,
            options: None,
            outcome: Ok(findings),
        });
        self.all.len() - 1
    }

    /// Adds the blocks and structs of `shader` to the items, and lists them.
    fn findings(&mut self, shader: &Shader, from: Provenance<'_>) -> Findings {
        let items = &mut self.items;
        let blocks = (0..shader.blocks.len()).map(|at| items.add_block(shader, at, from)).collect();
        let declared = (0..shader.structs.len()).map(|at| items.add_declared(shader, at, from));
        let declared = declared.collect();

        let switched_off = shader.switched_off.iter().filter(|(_, off)| off.is_block);
        let switched_off = switched_off.map(|(name, off)| OffBlock {
            name: name.clone(),
            file: items.file_at(&off.at.file, from),
            at: labelled(&off.at, from),
            reason: off.reason.clone(),
            open_macros: off.open_macros.clone(),
        });

        // A fault of the kind `NotFound` is only a hint that a name may be in some module.
        let skipped = shader.skipped.iter().find(|fault| fault.kind() != FaultKind::NotFound);
        Findings {
            blocks,
            declared,
            switched_off: switched_off.collect(),
            included: Vec::new(),
            unclosed: shader.unclosed.as_ref().map(|brace| labelled(brace, from)),
            skipped_import: skipped.map(|fault| fault.worded(from.cures).to_string()),
        }
    }

    /// Whether the file has an entry point, and so could be compiled by itself. This only looks for
    /// words, so one in a comment counts too, which at worst has the file checked once more.
    pub fn has_entry_point(&self, id: ReadingId) -> bool {
        const SIGNS: [&str; 5] = ["main", "@vertex", "@fragment", "@compute", "@mesh"];
        let bytes = std::fs::read(self.disk.root.join(&self[id].path)).unwrap_or_default();
        let is_outside_word = |letter: char| !letter.is_alphanumeric() && !"_@".contains(letter);
        String::from_utf8_lossy(&bytes).split(is_outside_word).any(|word| SIGNS.contains(&word))
    }
}

impl ShaderReading {
    /// How this reading came upon something that is declared in `file`, as in "through lit.frag,
    /// with `LIGHTS = 8`". Gives `None` if it read that very file with no macros.
    pub fn circumstances(&self, file: FileId) -> Option<String> {
        let through = (self.file != file).then(|| format!("through {}", self.path));
        let settings: Vec<String> =
            self.options.iter().flat_map(|options| settings(options)).collect();
        let with = (!settings.is_empty()).then(|| format!("with {}", settings.join(", ")));
        let clauses: Vec<String> = through.into_iter().chain(with).collect();
        (!clauses.is_empty()).then(|| clauses.join(", "))
    }
}

/// A phrase for each macro that `options` define or undefine.
fn settings(options: &ReadOptions) -> impl Iterator<Item = String> {
    let defines = options.defines.iter();
    let defines = defines.map(|(name, value)| format!("`{name} = {}`", ubo_layout::shown(value)));
    defines.chain(options.undefined.iter().map(|name| format!("no `{name}`")))
}

/// The options for one variant of a file that a struct names. Those of the audit's `reader` win,
/// and those `of_struct` fill in whatever the reader says nothing about.
pub(super) fn variant_options(of_struct: &ReadOptions, reader: &ReadOptions) -> ReadOptions {
    let is_open = |name: &String| {
        !reader.undefined.contains(name) && reader.defines.iter().all(|(other, _)| other != name)
    };
    let mut options = reader.clone();
    options.defines.extend(of_struct.defines.iter().filter(|(name, _)| is_open(name)).cloned());
    options.undefined.extend(of_struct.undefined.iter().filter(|name| is_open(name)).cloned());

    let folders =
        of_struct.include_dirs.iter().filter(|folder| !reader.include_dirs.contains(folder));
    options.include_dirs.extend(folders.cloned());
    // Of two packages of one name the later counts, so the struct's go first.
    let packages = of_struct.packages.iter().filter(|package| !reader.packages.contains(package));
    options.packages.splice(..0, packages.cloned());
    // Two sets of preludes would most likely declare the same things twice.
    if reader.preludes.is_empty() {
        options.preludes.clone_from(&of_struct.preludes);
    }
    options.c_preprocessor |= of_struct.c_preprocessor;
    options.is_vulkan |= of_struct.is_vulkan;
    options.compiled_from = reader.compiled_from.or(of_struct.compiled_from);
    options.specialized.clone_from(&of_struct.specialized);
    options
}
