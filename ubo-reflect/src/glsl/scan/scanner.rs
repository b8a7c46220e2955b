//! What each top-level declaration adds: a default, a constant, a struct or a block.

use ubo_layout::{BlockKind, Qualifier};

use crate::{Block, Constant, Declared, Entry, Record};

use super::placing::Placer;
use super::qualifiers::Qualifiers;
use super::scope::Scope;
use super::syntax::{layout_items, skip_qualifiers};
use crate::Options;
use crate::expr::{Number, Type, Value};
use crate::glsl::Result;
use crate::glsl::expr::Declarations;
use crate::glsl::lex::{self, Token};
use crate::prelude::*;

const WORK_GROUP_SIZE: &str = "gl_WorkGroupSize";

pub(super) struct Scanner<'a> {
    pub scope: Scope,
    host: &'a Options,
    /// From `layout(...) uniform;` and `layout(...) buffer;`.
    defaults: [Option<Result<Qualifiers>>; 2],
    placer: Placer,
    pub blocks: Vec<Entry<crate::Result<crate::Block>>>,
    pub constants: Vec<Constant>,
}

fn has_layout_word(tokens: &[Token], word: &str) -> bool {
    layout_items(tokens).iter().any(|(name, _)| name.is(word))
}

impl<'a> Scanner<'a> {
    pub fn new(scope: Scope, host: &'a Options) -> Self {
        Scanner {
            scope,
            host,
            defaults: Default::default(),
            placer: Placer::default(),
            blocks: Vec::new(),
            constants: Vec::new(),
        }
    }

    /// After another `#version`. What was declared stays, since a stage that compiles declares it again.
    pub fn start_stage(&mut self) {
        self.defaults = Default::default();
        self.scope.constants.remove(WORK_GROUP_SIZE);
        self.scope.specialized.clear();
    }

    /// What a `layout(...)` on any declaration says of `gl_WorkGroupSize`.
    pub fn note_layouts(&mut self, head: &[Token]) {
        let mut items = layout_items(head);
        items.sort_by_key(|(name, _)| name.text.ends_with("_id"));
        for (name, value) in items {
            let (Some(suffix), Some(value)) = (name.text.strip_prefix("local_size_"), value) else {
                continue;
            };
            let Some(axis) =
                ["x", "y", "z"].iter().position(|axis| *axis == suffix.trim_end_matches("_id"))
            else {
                continue;
            };
            let one = Number::new(1, Type::UINT);
            let known = self.scope.constant(WORK_GROUP_SIZE).unwrap_or(Value::of(&[one; 3]));
            let mut size =
                self.scope.evaluate(value).and_then(|size| Ok(size.numbers()?[0].cast(Type::UINT)));
            if suffix.ends_with("_id") {
                let constant = Constant { id: self.scope.index(value), name: None };
                self.scope
                    .specialized
                    .entry(WORK_GROUP_SIZE.into())
                    .or_insert((constant.label(), known.clone()));
                let value = constant.value_in(&self.host.specialized);
                self.constants.push(constant);
                let Some(value) = value else { continue };
                size = Ok(Number::new(value.into(), Type::UINT));
            }
            let all = known.numbers().map_err(String::from).and_then(|known| {
                let mut all = known.to_vec();
                all.resize(3, one);
                all[axis] = size?;
                Ok(Value::of(&all))
            });
            self.scope.constants.insert(
                WORK_GROUP_SIZE.into(),
                all.unwrap_or_else(|cause| Value::Opaque([3].into(), cause.into())),
            );
        }
    }

    /// A declaration with no body.
    pub fn simple(&mut self, tokens: &[Token]) {
        if let (true, [.., keyword, name]) = (has_layout_word(tokens, "buffer_reference"), tokens) {
            if keyword.is("buffer") {
                return self.add_reference(name);
            }
        }
        let keyword = tokens.iter().position(|token| token.is("uniform") || token.is("buffer"));
        // A variable has a type and a name after its keyword. A default has at most the host's macro.
        // Before version 4.30, `buffer` can be that name.
        let is_default = |&keyword: &usize| {
            let follows_type =
                tokens[..keyword].last().is_some_and(|ty| self.scope.base(&ty.text).is_some());
            skip_qualifiers(&tokens[keyword..]).len() < 2 && !follows_type
        };
        if let Some(keyword) = keyword.filter(is_default) {
            let is_storage = tokens[keyword].is("buffer");
            self.defaults[usize::from(is_storage)] =
                Some(self.qualifiers(tokens, is_storage, true));
        } else if let Some(name) = self.scope.variables(tokens) {
            let id = layout_items(tokens).into_iter().find(|(name, _)| name.is("constant_id"));
            if let Some((_, Some(id))) = id {
                self.specialize(
                    Constant { id: self.scope.index(id), name: Some(name.clone()) },
                    name,
                );
            }
        }
    }

    /// Makes the constant `name`, which was just declared, a specialization constant.
    fn specialize(&mut self, constant: Constant, name: Arc<str>) {
        let default = self.scope.constants[&name].clone();
        let value = constant.value_in(&self.host.specialized).map(|bits| match default.ty() {
            Some(ty) if ty.is_float() => Number::Float(f32::from_bits(bits).into(), ty),
            ty => Number::new(bits.into(), ty.unwrap_or(Type::INT)),
        });
        self.scope.constants.extend(value.map(|value| (name.clone(), Value::Number(value))));
        self.scope.specialized.insert(name.clone(), (name, default));
        self.constants.push(constant);
    }

    /// As a member, a `buffer_reference` block is its address.
    fn add_reference(&mut self, Token { text: name, .. }: &Token) {
        self.scope
            .types
            .insert(name.clone(), Ok(Declared::handle(crate::Handle::Named(name.clone()))));
    }

    /// `head { body } after`, where `head` ends in a name. `after` is `None` if it never closes.
    pub fn braced(
        &mut self,
        head: &[Token],
        body: &[Token],
        after: Option<&[Token]>,
        placeholder: Option<&Token>,
    ) {
        let [qualifiers @ .., owner @ Token { text: name, at, .. }] = head else { return };
        let has = |keyword| qualifiers.iter().any(|token| token.is(keyword));
        let closed = |what| {
            after.ok_or_else(|| {
                format!(
                    "{what} `{name}` at {at} never closes: the file may be cut short, so add `}};`"
                )
            })
        };
        let certain = |record: Record| placeholder.map_or(Ok(record), |at| Err(doubt(name, at)));
        if qualifiers.last().is_some_and(|keyword| keyword.is("struct")) {
            let declared = closed("struct")
                .and_then(|_| self.scope.members(owner, body, &Qualifiers::default(), false));
            return self.scope.add_struct(name.clone(), declared.and_then(certain));
        }
        let kind = match has_layout_word(qualifiers, "push_constant") {
            _ if has("buffer") => BlockKind::Storage,
            _ if !has("uniform") => return,
            true => BlockKind::PushConstant,
            false => BlockKind::Uniform,
        };
        let is_pointee = has_layout_word(qualifiers, "buffer_reference");
        if is_pointee {
            self.add_reference(owner);
        }
        let own = self.qualifiers(
            qualifiers,
            kind == BlockKind::Storage,
            kind != BlockKind::PushConstant,
        );
        let block = closed("block").and(own.clone()).and_then(|own| {
            let inherited =
                Qualifiers { row_major: own.row_major, align: own.align, ..Qualifiers::default() };
            let body = certain(self.scope.members(
                owner,
                body,
                &inherited,
                kind == BlockKind::Storage,
            )?)?;
            self.block(body, kind, own.layout)
        });
        let mut declared = Entry {
            is_pointee,
            ..Entry::new(name.clone(), kind, at.clone(), block.map_err(Into::into))
        };
        if let Some([instance @ Token { kind: lex::Kind::Word, .. }, rest @ ..]) = after {
            let (lengths, rest) = self.scope.lengths(rest);
            if rest.first().is_some_and(|end| end.is(";")) {
                declared.instance = Some(instance.text.clone());
                declared.elements = lengths
                    .map_or(Some(None), |lengths| lengths.first().copied())
                    .map(|len| len.unwrap_or(usize::MAX));
            }
        }
        if let (Ok(own), false) = (own, is_pointee || kind == BlockKind::PushConstant) {
            declared.binding = own.binding;
            declared.set =
                if has_layout_word(qualifiers, "set") { own.set } else { own.set.or(Some(0)) };
        }
        if let (Ok(block), false) = (&declared.block, is_pointee) {
            self.scope.block_members(declared.instance.as_ref(), &block.members);
        }
        self.blocks.push(declared);
    }

    /// A block whose offsets only a driver knows is placed as std140, which WebGL2 makes it.
    fn block(
        &mut self,
        body: Record,
        kind: BlockKind,
        written: Option<Qualifier>,
    ) -> Result<Block> {
        let default =
            if kind == BlockKind::Uniform { Qualifier::Std140 } else { Qualifier::Std430 };
        let layout = written.or(self.host.is_vulkan.then_some(default));
        let standard = layout.and_then(Qualifier::standard).unwrap_or(ubo_layout::Standard::Std140);
        let mut body = body;
        if layout != Some(standard.qualifier()) {
            // Only the names and the types count then, so no offset can be wrong.
            body.members.iter_mut().for_each(|member| member.offset = None);
        }
        let body = self.placer.place(body, standard.rules(), self.host.is_vulkan)?;
        Ok(Block { has_vulkan_default: layout != written, ..Block::new(body, kind, layout)? })
    }

    /// A block's qualifiers, on top of the defaults. Push constants take no default layout.
    fn qualifiers(
        &self,
        tokens: &[Token],
        is_storage: bool,
        takes_layout: bool,
    ) -> Result<Qualifiers> {
        let defaults =
            self.defaults[usize::from(is_storage)].clone().unwrap_or(Ok(Qualifiers::default()))?;
        // A word on a line of its own, before a `layout` that says it all, is an engine's marker too.
        let layout = tokens.iter().position(|token| token.is("layout")).unwrap_or(0);
        let markers =
            tokens[..layout].iter().take_while(|token| token.at != tokens[layout].at).count();
        let mut qualifiers = Qualifiers {
            binding: None,
            layout: defaults.layout.filter(|_| takes_layout),
            ..defaults
        };
        match self.scope.qualifiers(&tokens[markers..], &mut qualifiers)? {
            [] => Ok(qualifiers),
            [Token { text, at, .. }, ..] => Err(format!(
                "`{text}` at {at} is no qualifier: if it is the host's macro, pass it in `defines(...)`{}",
                self.scope.skipped
            )),
        }
    }
}

fn doubt(name: &str, Token { text, at, .. }: &Token) -> String {
    format!(
        "`{name}` depends on `{text}` at {at}, which is no directive of GLSL, so an engine may put \
         members in its place. Write those members out or `#include` them, or move the directive \
         out of the braces"
    )
}
