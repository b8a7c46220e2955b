//! Builds the reader's result: a block for each variable of the shader, and an entry for each of
//! its structs.
//!
//! ```wgsl
//! @group(0) @binding(1) var<uniform> sky: Sky;   // the block `Sky`, with the instance `sky`
//! @group(0) @binding(2) var<uniform> time: f32;  // the block `time`, with one member
//! ```
//!
//! Each variable or struct is evaluated on demand, after the declarations that it uses, and no
//! other declaration is evaluated at all. One that fails gets an entry that holds the error, so the
//! other blocks can still be used.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ubo_layout::{Basic, BlockKind, Language, Qualifier, round_up, shown};

use super::composers::NagaOilSigns;
use super::contents::{WgslItem, WgslItemKind};
use super::errors::WgslError;
use super::evaluate::{ItemEvaluator, Meaning};
use super::mangled::plain_name;
use super::modules::{Modules, ROOT};
use super::names::NameResolver;
use super::predeclared::type_named;
use super::tokens::{WgslToken, is_name};
use super::types::{WgslType, structure};
use crate::block::DeclaredBlock;
use crate::entry::{Entry, Key};
use crate::fault::{Fault, Result};
use crate::location::Location;
use crate::shader::Shader;
use crate::tree::{Declaration, Record};

/// The size of a buffer's contents is a whole number of words of this many bytes.
const WORD_BYTES: usize = 4;

/// A block or a struct as the result lists it, with its members or the reason why it has none.
type BlockEntry = Entry<Result<DeclaredBlock>>;

/// Evaluates the items of one shader on demand, and remembers the results.
pub(super) struct WgslBlockReader<'a> {
    names: NameResolver<'a>,
    /// By item, what it stands for, once it has been evaluated.
    meanings: Vec<Option<Result<Meaning>>>,
    /// By item, whether its evaluation has begun. One that has begun but has no meaning yet is
    /// waiting for the items that it uses.
    is_started: Vec<bool>,
    /// The blocks that have been made, by the struct's address and the `BlockKind`, since many
    /// variables may share one large struct.
    blocks: HashMap<(*const Record, u8), Result<DeclaredBlock>>,
}

impl<'a> WgslBlockReader<'a> {
    pub fn new(names: NameResolver<'a>) -> WgslBlockReader<'a> {
        WgslBlockReader {
            names,
            meanings: Vec::new(),
            is_started: Vec::new(),
            blocks: HashMap::new(),
        }
    }

    /// Reads all blocks and structs. Also returns what the text showed about naga_oil.
    pub fn shader(mut self) -> Result<(Shader, NagaOilSigns)> {
        let imported = self.imported_names();
        let root = &self.names.modules.all[ROOT];
        let mut shader = Shader::new(root.path.as_str().into(), Language::Wgsl, Vec::new());
        shader.lifts_uniform_constraints = root.contents.lifts_uniform_constraints;

        // These are taken before any module is loaded, so that they describe only the shader
        // itself.
        let text = &mut self.names.modules.text;
        shader.switched_off = std::mem::take(&mut text.switched_off);
        shader.unclosed = text.unclosed.take();
        let missing = text.missing.clone();

        self.add_declared(&mut shader);
        let unread = self.add_imported(imported, &mut shader);

        shader.usage = std::mem::take(&mut self.names.modules.text.usage).into();
        let has_imports = !self.names.modules.all[ROOT].contents.imports.is_empty();
        let skipped = missing.or(unread).map(|cause| WgslError::Skipped { cause });
        shader.skipped =
            skipped.or(has_imports.then_some(WgslError::MayBeImported {})).map(Fault::from);

        // If the text has a syntax error and nothing in it could be read, the whole shader fails.
        let is_unread = self.names.modules.text.has_syntax_error.get()
            && shader.blocks.is_empty()
            && shader.structs.iter().all(|it| it.block.is_err());
        match shader.structs.first() {
            Some(Entry { block: Err(fault), .. }) if is_unread => Err(fault.clone()),
            _ => Ok((shader, self.names.modules.text.signs)),
        }
    }

    /// Adds the structs and variables that the shader itself declares, in the order of the text. No
    /// module may have been loaded yet, so that all items are the shader's own.
    fn add_declared(&mut self, shader: &mut Shader) {
        for index in 0..self.names.modules.items.len() {
            let Modules { all, items, .. } = &self.names.modules;
            // All declarations of one name are handled together, at the first.
            let namesakes = &all[ROOT].contents.items[items[index].name.text];
            if namesakes[0] != index {
                continue;
            }

            let namesakes = namesakes.clone();
            let is_struct =
                |&item: &usize| self.names.modules.items[item].kind == WgslItemKind::Struct;
            let declared = namesakes.iter().copied().find(is_struct);
            shader.structs.extend(declared.map(|item| self.declared_struct(item)));
            shader.blocks.extend(self.variable(&namesakes));
        }
    }

    /// Evaluates `item`, after all the items that it uses. A stack stands in for recursion, so a
    /// chain of declarations may have any length.
    fn meaning(&mut self, item: usize) -> Result<Meaning> {
        // Each item is popped twice: first to push the items that it uses, and then, when those are
        // ready, to be evaluated.
        let mut pending = vec![(item, false)];
        while let Some((next, is_ready)) = pending.pop() {
            let count = self.names.modules.items.len();
            self.meanings.resize(count, None);
            self.is_started.resize(count, false);
            if is_ready {
                let item = &self.names.modules.items[next];
                self.meanings[next] =
                    Some(ItemEvaluator::new(&self.names, &self.meanings, item).item(item));
            } else if !std::mem::replace(&mut self.is_started[next], true) {
                pending.push((next, true));
                pending.extend(self.names.resolve(next).into_iter().map(|used| (used, false)));
            }
        }
        self.meanings[item].clone().expect("the loop has read it")
    }

    /// The type of `item`, which is a struct or a variable.
    fn ty(&mut self, item: usize) -> Result<WgslType> {
        match self.meaning(item)? {
            Meaning::Type(ty) => Ok(ty),
            Meaning::Value(_) => unreachable!("a struct or a variable stands for a type"),
        }
    }

    /// The entry for the struct `item`, laid out as an array's element. One that ends in a run-time
    /// array cannot be an element, so it gets the sizes of a storage block. Any other declaration
    /// of its name has to agree with it.
    fn declared_struct(&mut self, item: usize) -> BlockEntry {
        let name = self.names.modules.items[item].name;
        let chosen = self.names.in_module(ROOT, name.text, &name, 0);
        let ty = chosen.and_then(|chosen| self.ty(chosen.unwrap_or(item)));
        let record = ty.and_then(|ty| ty.as_element().expect("what agrees with a struct is one"));
        let block = record.and_then(|record| {
            let layout = Some(Qualifier::Wgsl);
            if record.has_tail() {
                return DeclaredBlock::new(Record::clone(&record), BlockKind::Storage, layout);
            }
            let stride = Some(record.extent().size);
            Ok(DeclaredBlock::of_struct(record, layout, stride))
        });
        let keys = plain_name(name.text).map(|plain| (Key::Plain, plain)).into_iter().collect();
        let at = self.names.modules.text.at(&name);
        Entry { keys, ..Entry::named(name.text.into(), BlockKind::Storage, at, block) }
    }

    /// The block for the variables among `items`, which all have one name. If they differ, there is
    /// an entry for each, and every one is an error.
    ///
    /// A variable that the host may leave out is not in doubt for that, since it has these members
    /// whenever it is there.
    fn variable(&mut self, items: &[usize]) -> Vec<BlockEntry> {
        let mut all: Vec<BlockEntry> =
            items.iter().filter_map(|&item| self.one_variable(item)).collect();
        let [first, others @ ..] = &mut all[..] else { return all };
        let summary = |it: &BlockEntry| {
            it.block.as_ref().ok().map(|block| (block.fingerprint(), it.kind, it.name.clone()))
        };
        let differs =
            |other: &&BlockEntry| summary(first).is_none() || summary(first) != summary(other);
        if let Some(other) = others.iter().find(differs) {
            let doubt = items.iter().find_map(|&item| self.names.modules.items[item].doubt.clone());
            let name = shown(self.names.modules.items[items[0]].name.text);
            let repeated =
                WgslError::Repeated { name, first: first.at.clone(), second: other.at.clone() };
            let fault = doubt.unwrap_or(repeated.into());
            all.iter_mut().for_each(|entry| entry.block = Err(fault.clone()));
            return all;
        }

        // They agree, so one entry stands for all, and keeps only what holds for each.
        for other in others {
            first.set = first.set.filter(|_| first.set == other.set);
            first.binding = first.binding.filter(|_| first.binding == other.binding);
            first.elements = first.elements.min(other.elements);
        }
        all.truncate(1);
        all
    }

    /// The entry for the item `index`, or `None` if that is no variable.
    fn one_variable(&mut self, index: usize) -> Option<BlockEntry> {
        let WgslItemKind::Variable(kind) = self.names.modules.items[index].kind else {
            return None;
        };
        let ty = self.ty(index);
        let item = &self.names.modules.items[index];
        let (instance, at): (Arc<str>, _) =
            (item.name.text.into(), self.names.modules.text.at(&item.name));
        let [set, binding] = ["group", "binding"]
            .map(|name| ItemEvaluator::new(&self.names, &self.meanings, item).binding(item, name));

        // A block is named after its struct, or after the variable if that is no struct.
        let name = match &ty {
            Ok(ty) => ty.declared.as_record().map(|record| record.name.clone()),
            Err(_) => self
                .written_struct(item)
                .filter(|name| is_name(name) && type_named(name).is_none())
                .map(Arc::from),
        };
        let name = name.unwrap_or(instance.clone());
        let elements = ty.as_ref().ok().and_then(|ty| ty.elements);
        let block = ty.and_then(|ty| self.block(ty, kind, &instance, &at));

        // In composed text, the entry is also found by the names from before the mangling.
        let mut plain = vec![plain_name(&instance)];
        plain.extend(block.is_err().then(|| plain_name(&name)));
        let mut entry = Entry { set, binding, elements, ..Entry::new(name, kind, at, block) };
        entry.keys.extend(plain.into_iter().flatten().map(|plain| (Key::Plain, plain)));
        Some(Entry { instance: Some(instance), ..entry })
    }

    /// The name of a variable's type as it is written. If the type cannot be read, a search for
    /// that name then finds the error.
    fn written_struct(&self, item: &WgslItem<'a>) -> Option<&'a str> {
        match &self.names.modules.text.tokens[item.body.clone()] {
            [.., WgslToken { text: ":" | "::", .. }, name, WgslToken { text: ";", .. }] => {
                Some(name.text)
            }
            [WgslToken { text: ":", .. }, name] => Some(name.text),
            _ => None,
        }
    }

    /// The block for the variable `name`, which has the type `ty`.
    fn block(
        &mut self,
        ty: WgslType,
        kind: BlockKind,
        name: &Arc<str>,
        at: &Location,
    ) -> Result<DeclaredBlock> {
        let layout = Some(Qualifier::Wgsl);
        let block = match ty.declared.as_record() {
            Some(record) => {
                let known = self.blocks.entry((Arc::as_ptr(record), kind as u8));
                known
                    .or_insert_with(|| DeclaredBlock::new(Record::clone(record), kind, layout))
                    .clone()?
            }
            None if ty.declared.innermost().as_basic().is_some_and(Basic::is_bool) => {
                return Err(WgslError::NotShareable { name: shown(name), at: at.clone() }.into());
            }
            // A variable that is no struct is a block of one member.
            None => {
                let member = Declaration::new(name.clone(), ty.declared.clone());
                let member = Declaration { at: at.clone(), plain_name: plain_name(name), ..member };
                let (body, _) = structure(name, at.clone(), vec![(member, ty.in_naga)], false)?;
                let mut block =
                    DeclaredBlock { is_bare: true, ..DeclaredBlock::new(body, kind, layout)? };
                // A lone `vec3f` takes 12 bytes, and not the 16 of a struct that holds one.
                if ty.declared.as_basic().is_some_and(|basic| !basic.is_matrix()) {
                    block.size = round_up(block.totals.span, WORD_BYTES);
                    block.min_size = block.size;
                }
                block
            }
        };
        match block.has_tail() && kind != BlockKind::Storage {
            true => Err(WgslError::NoLength { name: name.clone(), at: at.clone() }.into()),
            false => Ok(block),
        }
    }

    /// The names that the shader imports and that may be variables: those that are never called,
    /// and that start in lower case, unlike types. This spares opening the files of the others.
    fn imported_names(&self) -> Vec<&'a str> {
        let Modules { all, source, .. } = &self.names.modules;
        let mut names = all[ROOT].contents.imported.clone();
        names.retain(|name| name.starts_with(char::is_lowercase));
        let is_outside = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let calls = if names.is_empty() { "" } else { source }.split('(');
        let called: HashSet<&str> = calls.filter_map(|it| it.rsplit(is_outside).next()).collect();
        names.retain(|name| !called.contains(name));
        names
    }

    /// Adds a block for each of the imported `names` that is a variable, unless the shader has that
    /// block's name already. Returns the error of the first such variable that could not be read.
    fn add_imported(&mut self, names: Vec<&'a str>, shader: &mut Shader) -> Option<Fault> {
        let own = shader.blocks.iter().chain(&shader.structs).map(|entry| entry.name.clone());
        let (mut taken, mut unread): (HashSet<_>, _) = (own.collect(), None);
        for name in names {
            let Ok(Some(item)) = self.names.in_module(ROOT, name, &WgslToken::default(), 0) else {
                continue;
            };
            let items = match &self.names.modules.items[item].kind {
                WgslItemKind::Choice(items) => items.clone(),
                _ => vec![item],
            };
            let mut kinds = items.iter().map(|&item| &self.names.modules.items[item].kind);
            let are_variables = kinds.all(|kind| matches!(kind, WgslItemKind::Variable(_)));
            match are_variables.then(|| self.variable(&items).pop()).flatten() {
                Some(Entry { block: Err(fault), .. }) => unread = unread.or(Some(fault)),
                Some(entry) if !taken.contains(&entry.name) && taken.insert(name.into()) => {
                    shader.blocks.push(entry)
                }
                _ => {}
            }
        }
        unread
    }
}
