//! Makes a shader's variables into blocks, and reads the declarations that they use, and no others.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ubo_layout::{Basic, BlockKind, Language, Qualifier, round_up, shown};

use super::composers::Signs;
use super::errors::Error;
use super::evaluate::{Evaluator, Meaning};
use super::mangled::plain_name;
use super::modules::Modules;
use super::names::Names;
use super::outline::{Item, Kind};
use super::predeclared::type_named;
use super::tokens::{Token, is_name};
use super::types::{Ty, structure};
use crate::block::DeclaredBlock;
use crate::entry::{Entry, Key};
use crate::fault::{Fault, Result};
use crate::location::Location;
use crate::shader::Shader;
use crate::tree::{Declaration, Record};

type Read = Entry<Result<DeclaredBlock>>;

pub(super) struct Reader<'a> {
    names: Names<'a>,
    /// What each item stands for, once it is read.
    meanings: Vec<Option<Result<Meaning>>>,
    /// For each item, whether its reading has begun.
    is_started: Vec<bool>,
    /// By struct and kind, since many variables may share one large struct.
    blocks: HashMap<(*const Record, u8), Result<DeclaredBlock>>,
}

impl<'a> Reader<'a> {
    pub fn new(names: Names<'a>) -> Reader<'a> {
        Reader { names, meanings: Vec::new(), is_started: Vec::new(), blocks: HashMap::new() }
    }

    pub fn shader(mut self) -> Result<(Shader, Signs)> {
        let imported = self.imported_names();
        let root = &self.names.modules.all[0];
        let mut shader = Shader::new(root.path.as_str().into(), Language::Wgsl, Vec::new());
        shader.lifts_uniform_constraints = root.outline.lifts_uniform_constraints;
        // These are taken before any module is loaded, since they are about the shader itself.
        let text = &mut self.names.modules.text;
        shader.switched_off = std::mem::take(&mut text.switched_off);
        shader.unclosed = text.unclosed.take();
        let missing = text.missing.clone();
        for index in 0..self.names.modules.items.len() {
            let Modules { all, items, .. } = &self.names.modules;
            let items = &all[0].outline.items[items[index].name.text];
            if items[0] != index {
                continue;
            }
            let items = items.clone();
            let is_struct = |&item: &usize| self.names.modules.items[item].kind == Kind::Struct;
            let declared = items.iter().copied().find(is_struct);
            shader.structs.extend(declared.map(|item| self.declared_struct(item)));
            shader.blocks.extend(self.variable(&items));
        }
        let unread = self.add_imported(imported, &mut shader);
        shader.usage = std::mem::take(&mut self.names.modules.text.usage).into();
        let has_imports = !self.names.modules.all[0].outline.imports.is_empty();
        let skipped = missing.or(unread).map(|cause| Error::Skipped { cause });
        shader.skipped =
            skipped.or(has_imports.then_some(Error::MayBeImported {})).map(Fault::from);
        // A text with a mistake, of which nothing can be read, is wrong as a whole.
        let is_unread = self.names.modules.text.has_syntax_error.get()
            && shader.blocks.is_empty()
            && shader.structs.iter().all(|it| it.block.is_err());
        match shader.structs.first() {
            Some(Entry { block: Err(fault), .. }) if is_unread => Err(fault.clone()),
            _ => Ok((shader, self.names.modules.text.signs)),
        }
    }

    /// Reads `item` after all that it uses. A list takes the place of recursion, so a chain of
    /// declarations may have any length.
    fn meaning(&mut self, item: usize) -> Result<Meaning> {
        let mut pending = vec![(item, false)];
        while let Some((next, is_ready)) = pending.pop() {
            let count = self.names.modules.items.len();
            self.meanings.resize(count, None);
            self.is_started.resize(count, false);
            if is_ready {
                let item = &self.names.modules.items[next];
                self.meanings[next] =
                    Some(Evaluator::new(&self.names, &self.meanings, item).item(item));
            } else if !std::mem::replace(&mut self.is_started[next], true) {
                pending.push((next, true));
                pending.extend(self.names.resolve(next).into_iter().map(|used| (used, false)));
            }
        }
        self.meanings[item].clone().expect("the loop has read it")
    }

    fn ty(&mut self, item: usize) -> Result<Ty> {
        match self.meaning(item)? {
            Meaning::Type(ty) => Ok(ty),
            Meaning::Value(_) => unreachable!("a struct or a variable stands for a type"),
        }
    }

    fn declared_struct(&mut self, item: usize) -> Read {
        let name = self.names.modules.items[item].name;
        let chosen = self.names.in_module(0, name.text, &name, 0);
        let ty = chosen.and_then(|chosen| self.ty(chosen.unwrap_or(item)));
        let record = ty.and_then(|ty| ty.as_element().expect("what agrees with a struct is one"));
        let block = record.map(|record| {
            let stride = Some(record.extent().size);
            DeclaredBlock::of_struct(record, Some(Qualifier::Wgsl), stride)
        });
        let keys = plain_name(name.text).map(|plain| (Key::Plain, plain)).into_iter().collect();
        let at = self.names.modules.text.at(&name);
        Entry { keys, ..Entry::named(name.text.into(), BlockKind::Storage, at, block) }
    }

    /// The block for the variables among `items`, which have one name. One that the host may leave
    /// out is no doubt, since it has these members whenever it is there.
    fn variable(&mut self, items: &[usize]) -> Vec<Read> {
        let mut all: Vec<Read> = items.iter().filter_map(|&item| self.one_variable(item)).collect();
        let [first, others @ ..] = &mut all[..] else { return all };
        let outline = |it: &Read| {
            it.block.as_ref().ok().map(|block| (block.fingerprint(), it.kind, it.name.clone()))
        };
        let differs = |other: &&Read| outline(first).is_none() || outline(first) != outline(other);
        if let Some(other) = others.iter().find(differs) {
            let doubt = items.iter().find_map(|&item| self.names.modules.items[item].doubt.clone());
            let name = shown(self.names.modules.items[items[0]].name.text);
            let repeated =
                Error::Repeated { name, first: first.at.clone(), second: other.at.clone() };
            let fault = doubt.unwrap_or(repeated.into());
            all.iter_mut().for_each(|entry| entry.block = Err(fault.clone()));
            return all;
        }
        for other in others {
            first.set = first.set.filter(|_| first.set == other.set);
            first.binding = first.binding.filter(|_| first.binding == other.binding);
            first.elements = first.elements.min(other.elements);
        }
        all.truncate(1);
        all
    }

    fn one_variable(&mut self, index: usize) -> Option<Read> {
        let Kind::Variable(kind) = self.names.modules.items[index].kind else { return None };
        let ty = self.ty(index);
        let item = &self.names.modules.items[index];
        let (instance, at): (Arc<str>, _) =
            (item.name.text.into(), self.names.modules.text.at(&item.name));
        let [set, binding] = ["group", "binding"]
            .map(|name| Evaluator::new(&self.names, &self.meanings, item).binding(item, name));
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
        let mut plain = vec![plain_name(&instance)];
        plain.extend(block.is_err().then(|| plain_name(&name)));
        let mut entry = Entry { set, binding, elements, ..Entry::new(name, kind, at, block) };
        entry.keys.extend(plain.into_iter().flatten().map(|plain| (Key::Plain, plain)));
        Some(Entry { instance: Some(instance), ..entry })
    }

    /// The name of a variable's type as it is written, so that this name finds its error.
    fn written_struct(&self, item: &Item<'a>) -> Option<&'a str> {
        match &self.names.modules.text.tokens[item.body.clone()] {
            [.., Token { text: ":" | "::", .. }, name, Token { text: ";", .. }] => Some(name.text),
            [Token { text: ":", .. }, name] => Some(name.text),
            _ => None,
        }
    }

    fn block(
        &mut self,
        ty: Ty,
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
                return Err(Error::NotShareable { name: shown(name), at: at.clone() }.into());
            }
            // A variable that is no struct is a block of one member.
            None => {
                let member = Declaration::new(name.clone(), ty.declared.clone());
                let member = Declaration { at: at.clone(), plain_name: plain_name(name), ..member };
                let (body, _) = structure(name, at.clone(), vec![(member, ty.in_naga)], false)?;
                let mut block =
                    DeclaredBlock { is_bare: true, ..DeclaredBlock::new(body, kind, layout)? };
                if ty.declared.as_basic().is_some_and(|basic| !basic.is_matrix()) {
                    block.size = round_up(block.totals.span, 4);
                    block.min_size = block.size;
                }
                block
            }
        };
        match block.has_tail() && kind != BlockKind::Storage {
            true => Err(Error::NoLength { name: name.clone(), at: at.clone() }.into()),
            false => Ok(block),
        }
    }

    /// The imported names that may be variables: those that are never called, and do not start with
    /// a capital as types do. No file is opened for the others.
    fn imported_names(&self) -> Vec<&'a str> {
        let Modules { all, source, .. } = &self.names.modules;
        let mut names = all[0].outline.imported.clone();
        names.retain(|name| name.starts_with(char::is_lowercase));
        let is_outside = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let calls = if names.is_empty() { "" } else { source }.split('(');
        let called: HashSet<&str> = calls.filter_map(|it| it.rsplit(is_outside).next()).collect();
        names.retain(|name| !called.contains(name));
        names
    }

    /// Adds the variables among the imported `names`, and returns why one could not be read.
    fn add_imported(&mut self, names: Vec<&'a str>, shader: &mut Shader) -> Option<Fault> {
        let own = shader.blocks.iter().chain(&shader.structs).map(|entry| entry.name.clone());
        let (mut taken, mut unread): (HashSet<_>, _) = (own.collect(), None);
        for name in names {
            let Ok(Some(item)) = self.names.in_module(0, name, &Token::default(), 0) else {
                continue;
            };
            let items = match &self.names.modules.items[item].kind {
                Kind::Choice(items) => items.clone(),
                _ => vec![item],
            };
            let mut kinds = items.iter().map(|&item| &self.names.modules.items[item].kind);
            let are_variables = kinds.all(|kind| matches!(kind, Kind::Variable(_)));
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
