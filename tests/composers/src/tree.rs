//! A shader with its modules and the host's defines, and the block that each reader finds in it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue,
};
use ubo_core::{Error, ShaderBlocks, ShaderReader};

#[derive(Clone, Copy)]
pub enum Define {
    Flag(bool),
    Number(u32),
}

/// The variable `b` of the last file is the block. It is a storage block, so that any layout is
/// valid.
#[derive(Default)]
pub struct Tree {
    /// Paths under the package's folder, with their texts. Each comes after those that it imports.
    pub files: Vec<(String, String)>,
    /// `None` is a name that the host leaves undefined.
    pub defines: Vec<(&'static str, Option<Define>)>,
}

/// A block's size, and the offset and the name of each of its scalars, vectors, matrices and
/// arrays.
#[derive(Debug, PartialEq)]
pub struct Offsets {
    pub members: Vec<(usize, String)>,
    pub size: usize,
}

impl Tree {
    fn shader(&self) -> &(String, String) {
        self.files.last().unwrap()
    }

    /// Writes the files into a folder for this test alone, and gives the package's folder.
    fn save(&self) -> PathBuf {
        let test = std::thread::current().name().unwrap().replace(':', "-");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("composers").join(test);
        _ = fs::remove_dir_all(&folder);
        let root = folder.join("shaders");
        fs::create_dir_all(&root).unwrap();
        for (path, text) in &self.files {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        }
        root
    }

    pub fn by_ubo(&self) -> Result<Offsets, Error> {
        let root = self.save();
        let reader = ShaderReader::new().include_dir(&root);
        let reader = self.defines.iter().fold(reader, |reader, &(name, value)| match value {
            Some(Define::Flag(flag)) => reader.define(name, flag),
            Some(Define::Number(number)) => reader.define(name, number),
            None => reader.undefine(name),
        });
        offsets_in(&reader.read(root.join(&self.shader().0))?)
    }

    /// `None` if naga_oil refuses the tree.
    pub fn by_naga_oil(&self) -> Option<Offsets> {
        // Making a composer takes far longer than using it.
        thread_local!(static COMPOSER: RefCell<Composer> = Composer::non_validating().into());
        COMPOSER.with_borrow_mut(|composer| {
            composer.module_sets.clear();
            composer.module_index.clear();
            self.compose(composer)
        })
    }

    /// A module is known by its `#define_import_path`, or else by its path in quotes, as in Bevy.
    fn compose(&self, composer: &mut Composer) -> Option<Offsets> {
        for (path, source) in &self.files[..self.files.len() - 1] {
            let as_name = (!source.contains("#define_import_path")).then(|| format!("\"{path}\""));
            let module = ComposableModuleDescriptor { source, as_name, ..Default::default() };
            composer.add_composable_module(module).ok()?;
        }
        let shader_defs: HashMap<_, _> = (self.defines.iter())
            .filter_map(|&(name, value)| match value? {
                Define::Flag(flag) => Some((name.into(), ShaderDefValue::Bool(flag))),
                Define::Number(number) => Some((name.into(), ShaderDefValue::UInt(number))),
            })
            .collect();
        let source = &self.shader().1;
        let shader = NagaModuleDescriptor { source, shader_defs, ..Default::default() };
        offsets_in_naga(&composer.make_naga_module(shader).ok()?)
    }

    /// The text that wesl-rs links, with the defines as Bevy passes them: a number is a constant,
    /// and also a flag that is on.
    pub fn linked(&self, mangler: wesl::ManglerKind) -> Option<String> {
        let mut options = wesl::CompileOptions { keep_main: true, mangler, ..Default::default() };
        for &(name, value) in &self.defines {
            let is_on = matches!(value, Some(Define::Flag(true) | Define::Number(_)));
            options.features.set(name, is_on);
            if let Some(Define::Number(number)) = value {
                options.constants.set(name, number);
            }
        }
        let module = self.shader().0.trim_end_matches(".wesl").replace('/', "::");
        let module = format!("package::{module}").parse().unwrap();
        Some(wesl::Compiler::new(options).compile_module(self.save(), &module).ok()?.to_string())
    }

    /// `None` if wesl-rs refuses the tree, or naga refuses what that links.
    pub fn by_wesl(&self) -> Option<Offsets> {
        offsets_in_naga(&naga::front::wgsl::parse_str(&self.linked(Default::default())?).ok()?)
    }
}

pub fn offsets_in(blocks: &ShaderBlocks) -> Result<Offsets, Error> {
    let schema = blocks.get("b")?;
    let members = schema.members().iter().map(|it| (it.offset, it.name.replace("[0]", "")));
    let of_first_elements = members.filter(|(_, name)| !name.contains('['));
    Ok(Offsets { members: of_first_elements.collect(), size: schema.size() })
}

fn offsets_in_naga(module: &naga::Module) -> Option<Offsets> {
    fn list(
        module: &naga::Module,
        ty: naga::Handle<naga::Type>,
        start: usize,
        path: &str,
        members: &mut Vec<(usize, String)>,
    ) {
        match &module.types[ty].inner {
            naga::TypeInner::Struct { members: own, .. } => {
                for member in own {
                    let path = format!("{path}.{}", member.name.as_ref().unwrap());
                    list(module, member.ty, start + member.offset as usize, &path, members);
                }
            }
            naga::TypeInner::Array { base, .. } => list(module, *base, start, path, members),
            _ => members.push((start, path.trim_start_matches('.').into())),
        }
    }
    let mut variables = module.global_variables.iter().map(|(_, variable)| variable);
    let ty = variables.find(|variable| variable.name.as_deref() == Some("b"))?.ty;
    let mut members = Vec::new();
    list(module, ty, 0, "", &mut members);
    let size = module.types[ty].inner.size(module.to_ctx()) as usize;
    Some(Offsets { members, size: size.next_multiple_of(4) })
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.defines {
            match value {
                Some(Define::Flag(flag)) => writeln!(f, "// {name} = {flag}"),
                Some(Define::Number(number)) => writeln!(f, "// {name} = {number}"),
                None => writeln!(f, "// {name} is undefined"),
            }?;
        }
        self.files.iter().try_for_each(|(path, text)| writeln!(f, "// ---- {path}\n{text}"))
    }
}
