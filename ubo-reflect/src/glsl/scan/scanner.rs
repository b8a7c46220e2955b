//! What each top-level declaration adds: a default, a constant, a struct or a block.

use std::mem::take;

use ubo_layout::{BlockKind, Qualifier, Standard};

use super::placing::{Placer, referenced};
use super::qualifiers::Qualifiers;
use super::scope::Scope;
use super::syntax::{layout_items, skip_qualifiers};
use crate::expr::{ExprValue, Number, NumberType};
use crate::glsl::errors::{NoValue, Unknown, Unreadable};
use crate::glsl::expr::{self, Declarations};
use crate::glsl::guess::{Basis, Guess, Guesses};
use crate::glsl::lex::{Kind, Token};
use crate::glsl::preprocess::{DEFAULTS, Output, WORK_GROUP_SIZE};
use crate::prelude::*;
use crate::{Constant, Declared, DeclaredBlock, Entry, Fault, Handle, ReadOptions, Record, Result};

/// The declarations that one key finds in one reading.
#[derive(Default)]
pub struct Finding {
    /// The kind and the fingerprint of each. One that cannot be read has no fingerprint.
    pub shapes: BTreeSet<(u8, Option<u64>)>,
    pub bindings: BTreeSet<(Option<u32>, Option<u32>)>,
    /// What may change them.
    pub basis: Basis,
    /// What may switch them off.
    pub under: Basis,
    pub entry: Option<Entry<()>>,
}

/// The words by which a struct may find `entry`, or another declaration in its place.
pub fn keys<B>(entry: &Entry<B>) -> impl Iterator<Item = Arc<str>> + use<B> {
    let by_kind = (entry.kind == BlockKind::PushConstant).then(|| "push_constant".into());
    [Some(entry.name.clone()), entry.instance.clone(), by_kind].into_iter().flatten()
}

pub(super) struct Scanner<'a> {
    pub scope: Scope,
    pub guesses: Guesses,
    pub blocks: Vec<Entry<Result<DeclaredBlock>>>,
    pub structs: Vec<Entry<Result<DeclaredBlock>>>,
    pub constants: Vec<Constant>,
    pub findings: BTreeMap<Arc<str>, Finding>,
    options: &'a ReadOptions,
    /// If the shader is for Vulkan, what may change that.
    vulkan: Option<Basis>,
    steps_references: bool,
    /// From `layout(...) uniform;` and `layout(...) buffer;`.
    defaults: [Option<Result<Qualifiers>>; 2],
    placer: Placer,
}

fn has_layout_word(tokens: &[Token], word: &str) -> bool {
    layout_items(tokens).iter().any(|(name, _)| name.is(word))
}

impl<'a> Scanner<'a> {
    pub fn new(
        options: &'a ReadOptions,
        vulkan: Option<Basis>,
        output: &mut Output,
        guesses: Guesses,
    ) -> Self {
        let mut scope = Scope::default();
        scope.switched_off = take(&mut output.off_text.declared);
        scope.is_single_precision = guesses.reversed.contains(&Guess::DoublePrecision);
        // Only these two can be declared again. For any other name, the declaration that a block
        // uses would have to be switched off first.
        for name in [DEFAULTS, WORK_GROUP_SIZE] {
            scope.bases.extend(output.off_text.bases.remove_entry(name));
        }
        Scanner {
            scope,
            guesses,
            blocks: Vec::new(),
            structs: Vec::new(),
            constants: Vec::new(),
            findings: BTreeMap::new(),
            options,
            vulkan,
            steps_references: output.steps_references,
            defaults: Default::default(),
            placer: Placer::default(),
        }
    }

    /// After another `#version`. What was declared stays, since a stage that compiles declares it
    /// again.
    pub fn start_stage(&mut self) {
        self.defaults = Default::default();
        self.scope.constants.remove(WORK_GROUP_SIZE);
        self.scope.specialized.clear();
    }

    /// Runs `read` for the declaration that has these `tokens`, and notes what may change all that
    /// it declares.
    pub fn declare(&mut self, tokens: &[Token], read: impl FnOnce(&mut Self)) {
        let (blocks, structs) = (self.blocks.len(), self.structs.len());
        read(self);
        let under = &tokens[0].trace.under;
        let mut basis = self.scope.used.take();
        tokens.iter().for_each(|token| basis.add(&token.trace.own));
        tokens[1..].iter().for_each(|token| basis.add(&token.trace.before));
        if let Some(at) = self.scope.rounded_at.take() {
            self.guesses.ask(Guess::DoublePrecision, Unknown::Precision { at }, &mut basis);
        }
        for entry in self.blocks[blocks..].iter().chain(&self.structs[structs..]) {
            for key in keys(entry) {
                let finding = self.findings.entry(key).or_default();
                let fingerprint = entry.block.as_ref().ok().map(DeclaredBlock::fingerprint);
                finding.shapes.insert((entry.kind as u8, fingerprint));
                finding.bindings.insert((entry.set, entry.binding));
                finding.basis.add(&basis);
                finding.under.add(under);
                finding.entry = Some(entry.with_block(()));
            }
        }
        basis.add(under);
        for name in take(&mut self.scope.declared) {
            self.scope.bases.insert(name, basis.clone());
        }
    }

    /// A declaration with no body.
    pub fn simple(&mut self, tokens: &[Token]) {
        self.work_group_size(tokens);
        if let (true, [.., keyword, name]) = (has_layout_word(tokens, "buffer_reference"), tokens) {
            if keyword.is("buffer") {
                return self.add_reference(name);
            }
        }
        let keyword = tokens.iter().position(|token| token.is_any(&["uniform", "buffer"]));
        // A variable has a type and a name after its keyword. A default has at most the host's
        // macro. Before version 4.30, `buffer` can be that name.
        let is_default = |&keyword: &usize| {
            let follows_type =
                tokens[..keyword].last().is_some_and(|ty| self.scope.base(&ty.text).is_some());
            skip_qualifiers(&tokens[keyword..]).len() < 2 && !follows_type
        };
        if let Some(keyword) = keyword.filter(is_default) {
            let is_storage = tokens[keyword].is("buffer");
            self.defaults[usize::from(is_storage)] =
                Some(self.qualifiers(tokens, is_storage, true));
            self.scope.declared.push(DEFAULTS.into());
        } else if let Some(name) = self.scope.variables(tokens) {
            let id = layout_items(tokens).into_iter().find(|(name, _)| name.is("constant_id"));
            if let Some((_, Some(id))) = id {
                self.specialize(self.scope.index(id), name);
            }
        }
    }

    /// Reads what a `layout(...)` in `tokens` says of `gl_WorkGroupSize`.
    fn work_group_size(&mut self, tokens: &[Token]) {
        let mut items = layout_items(tokens);
        items.sort_by_key(|(name, _)| name.text.ends_with("_id"));
        for (name, value) in items {
            let suffix = name.text.strip_prefix("local_size_").unwrap_or_default();
            let axis = ["x", "y", "z"].iter().position(|it| *it == suffix.trim_end_matches("_id"));
            let (Some(axis), Some(value)) = (axis, value) else { continue };
            let one = Number::new(1, NumberType::UINT);
            let known = self.scope.constant(WORK_GROUP_SIZE).unwrap_or(ExprValue::of(&[one; 3]));
            let mut size = self.scope.evaluate(value);
            if suffix.ends_with("_id") {
                let constant = Constant { id: self.scope.index(value), name: None };
                let default = (constant.label(), known.clone());
                self.scope.specialized.entry(WORK_GROUP_SIZE.into()).or_insert(default);
                let value = constant.value_in(&self.options.specialized);
                self.constants.push(constant);
                let Some(value) = value else { continue };
                size = Ok(ExprValue::Number(Number::new(value.into(), NumberType::UINT)));
            }
            let with_size = || -> expr::Result<ExprValue> {
                let mut all = known.numbers()?.to_vec();
                all.resize(3, one);
                all[axis] = size?.numbers()?[0].cast(NumberType::UINT);
                Ok(ExprValue::of(&all))
            };
            let unknown = |why: Box<NoValue>| ExprValue::Opaque([3].into(), why.to_string().into());
            self.scope.add_constant(WORK_GROUP_SIZE.into(), with_size().unwrap_or_else(unknown));
        }
    }

    /// Makes the constant `name`, which was just declared, a specialization constant.
    fn specialize(&mut self, id: Option<u32>, name: Arc<str>) {
        let constant = Constant { id, name: Some(name.clone()) };
        let default = self.scope.constants[&name].clone();
        let value = constant.value_in(&self.options.specialized).map(|bits| match default.ty() {
            Some(ty) if ty.is_float() => Number::Float(f32::from_bits(bits).into(), ty),
            ty => Number::new(bits.into(), ty.unwrap_or(NumberType::INT)),
        });
        self.scope.constants.extend(value.map(|value| (name.clone(), ExprValue::Number(value))));
        self.scope.specialized.insert(name.clone(), (name, default));
        self.constants.push(constant);
    }

    /// As a member, a `buffer_reference` block is its address, whatever it holds.
    fn add_reference(&mut self, Token { text: name, trace, .. }: &Token) {
        self.scope.types.insert(name.clone(), Ok(Declared::handle(Handle::Named(name.clone()))));
        self.scope.bases.insert(name.clone(), trace.under.clone());
    }

    /// `head { body } after`, where `head` ends in a name. `after` is `None` if it never closes,
    /// and `fault` is for a directive in the body that was skipped.
    pub fn braced(
        &mut self,
        head: &[Token],
        body: &[Token],
        after: Option<&[Token]>,
        fault: Option<Fault>,
    ) {
        let [qualifiers @ .., owner @ Token { text: name, at, .. }] = head else { return };
        let has = |keyword| qualifiers.iter().any(|token| token.is(keyword));
        let is_struct = qualifiers.last().is_some_and(|keyword| keyword.is("struct"));
        let kind = match has_layout_word(qualifiers, "push_constant") {
            _ if is_struct || has("buffer") => BlockKind::Storage,
            _ if !has("uniform") => return,
            true => BlockKind::PushConstant,
            false => BlockKind::Uniform,
        };
        let is_storage = kind == BlockKind::Storage && !is_struct;
        let members = |scope: &Scope, inherited: &Qualifiers| match (after, fault) {
            (None, _) => {
                let what = format!("{} `{name}`", if is_struct { "struct" } else { "block" });
                Err(Unreadable::Open { what, at: at.clone(), ends: "closes", end: "};" }.into())
            }
            (_, Some(fault)) => Err(fault),
            _ => scope.members(owner, body, inherited, is_storage),
        };
        if is_struct {
            let record = members(&self.scope, &Qualifiers::default()).map(Arc::new);
            let block = record.clone().map(|record| DeclaredBlock::of_struct(record, None, None));
            self.structs.push(Entry::named(name.clone(), kind, at.clone(), block));
            self.scope.types.insert(name.clone(), record.map(Declared::Struct));
            return self.scope.declared.push(name.clone());
        }
        let is_pointee = has_layout_word(qualifiers, "buffer_reference");
        if is_pointee {
            self.add_reference(owner);
        }
        let own = self.qualifiers(qualifiers, is_storage, kind != BlockKind::PushConstant);
        let block = own.clone().and_then(|own| {
            let (row_major, align) = (own.row_major, own.align);
            let body =
                members(&self.scope, &Qualifiers { row_major, align, ..Default::default() })?;
            self.block(body, kind, &own, is_pointee)
        });
        let mut entry = Entry { is_pointee, ..Entry::new(name.clone(), kind, at.clone(), block) };
        if let Some([instance @ Token { kind: Kind::Word, .. }, rest @ ..]) = after {
            // The length of an array of blocks changes no member.
            let used = self.scope.used.take();
            let (lengths, rest) = self.scope.lengths(rest);
            self.scope.used.replace(used);
            if rest.first().is_some_and(|end| end.is(";")) {
                let len = lengths.map_or(Some(None), |lengths| lengths.first().copied());
                entry.instance = Some(instance.text.clone());
                entry.elements = len.map(|len| len.unwrap_or(usize::MAX));
            }
        }
        if let (Ok(own), false) = (own, is_pointee || kind == BlockKind::PushConstant) {
            entry.binding = own.binding;
            entry.set =
                if has_layout_word(qualifiers, "set") { own.set } else { own.set.or(Some(0)) };
        }
        if let (Ok(block), false) = (&entry.block, is_pointee) {
            self.scope.block_members(entry.instance.as_ref(), &block.members);
        }
        self.blocks.push(entry);
    }

    /// A block whose offsets only a driver knows is placed as std140, which WebGL2 makes it.
    fn block(
        &mut self,
        mut body: Record,
        kind: BlockKind,
        own: &Qualifiers,
        is_pointee: bool,
    ) -> Result<DeclaredBlock> {
        let default =
            if kind == BlockKind::Uniform { Qualifier::Std140 } else { Qualifier::Std430 };
        let vulkan = self.vulkan.as_ref().filter(|_| own.layout.is_none());
        vulkan.inspect(|basis| self.scope.used.borrow_mut().add(basis));
        let layout = own.layout.or(vulkan.map(|_| default));
        let standard = layout.and_then(Qualifier::standard).unwrap_or(Standard::Std140);
        if layout != Some(standard.qualifier()) {
            // Only the names and the types count then, so no offset can be wrong.
            body.members.iter_mut().for_each(|member| member.offset = None);
        }
        let body = self.placer.place(body, standard.rules(), self.vulkan.is_some())?;
        let block = match is_pointee && !body.has_tail() {
            true => referenced(body, standard, own.reference_align, self.steps_references),
            false => DeclaredBlock::new(body, kind, layout),
        };
        Ok(DeclaredBlock { has_vulkan_default: vulkan.is_some(), layout, ..block? })
    }

    /// A block's qualifiers, on top of the defaults. Push constants take no default layout.
    fn qualifiers(
        &self,
        tokens: &[Token],
        is_storage: bool,
        takes_layout: bool,
    ) -> Result<Qualifiers> {
        self.scope.note_use(DEFAULTS);
        let defaults = self.defaults[usize::from(is_storage)].clone().transpose()?;
        let defaults = defaults.unwrap_or_default();
        // A word on a line of its own before a `layout` is an engine's marker too.
        let layout = tokens.iter().position(|token| token.is("layout")).unwrap_or(0);
        let markers = tokens[..layout].iter().take_while(|it| it.at != tokens[layout].at).count();
        let layout = defaults.layout.filter(|_| takes_layout);
        let mut qualifiers = Qualifiers { binding: None, layout, ..defaults };
        match self.scope.qualifiers(&tokens[markers..], &mut qualifiers)?.first().cloned() {
            None => Ok(qualifiers),
            Some(Token { text: name, at, .. }) => {
                Err(self.scope.noting(Unreadable::NoQualifier { name, at, what: "qualifier" }))
            }
        }
    }
}
