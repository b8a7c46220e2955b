//! Reads the declaration of a struct or a block, and adds an entry for it to the scanner.
//!
//! ```glsl
//! layout(std140, binding = 1) uniform Lights { vec3 color; float range; } lights[4];
//! // <------------- head ------------------>   <------- body -------->    <- after ->
//! ```
//!
//! A block's members get their offsets here. A struct's get none yet, since those depend on the
//! block that uses it. If the declaration cannot be read, the entry holds the error.

use ubo_layout::{BlockKind, Qualifier, Standard};

use super::placing::referenced;
use super::qualifiers::Qualifiers;
use super::scanner::Scanner;
use super::scope::GlslScope;
use super::syntax::has_layout_word;
use crate::glsl::errors::GlslError;
use crate::glsl::lex::{GlslToken, TokenKind};
use crate::prelude::*;
use crate::{Declared, DeclaredBlock, Entry, Fault, Record, Result};

impl Scanner<'_> {
    /// Reads `head { body } after`, where `head` ends in a name. Anything but a struct, a uniform
    /// block or a storage block is skipped.
    ///
    /// `after` is the rest of the shader, or `None` if the brace never closes. `fault` is the error
    /// for a skipped directive in the body.
    pub fn braced(
        &mut self,
        head: &[GlslToken],
        body: &[GlslToken],
        after: Option<&[GlslToken]>,
        fault: Option<Fault>,
    ) {
        let [qualifiers @ .., owner @ GlslToken { text: name, at, .. }] = head else { return };
        let has = |keyword| qualifiers.iter().any(|token| token.is(keyword));
        let is_struct = qualifiers.last().is_some_and(|keyword| keyword.is("struct"));
        let kind = match has_layout_word(qualifiers, "push_constant") {
            _ if is_struct || has("buffer") => BlockKind::Storage,
            _ if !has("uniform") => return,
            true => BlockKind::PushConstant,
            false => BlockKind::Uniform,
        };
        let is_storage = kind == BlockKind::Storage && !is_struct;

        let members = |scope: &GlslScope, inherited: &Qualifiers| match (after, fault) {
            (None, _) => {
                let what = format!("{} `{name}`", if is_struct { "struct" } else { "block" });
                Err(GlslError::Open { what, at: at.clone(), ends: "closes", end: "};" }.into())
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

        // The name is declared before the members are read, since they may point to their own
        // block.
        let is_pointee = has_layout_word(qualifiers, "buffer_reference");
        if is_pointee {
            self.add_reference(owner);
        }
        let own = self.qualifiers(qualifiers, is_storage, kind != BlockKind::PushConstant);
        let block = own.clone().and_then(|own| {
            // Members inherit only these two of the block's qualifiers.
            let (row_major, align) = (own.row_major, own.align);
            let body =
                members(&self.scope, &Qualifiers { row_major, align, ..Default::default() })?;
            self.block(body, kind, &own, is_pointee)
        });

        let mut entry = Entry { is_pointee, ..Entry::new(name.clone(), kind, at.clone(), block) };
        self.read_instance(after.unwrap_or_default(), &mut entry);
        // Push constants and the targets of references are not bound.
        if let (Ok(own), false) = (own, is_pointee || kind == BlockKind::PushConstant) {
            entry.binding = own.binding;
            // With no `set` at all, the set is 0. One whose value only the host knows stays
            // unknown.
            entry.set =
                if has_layout_word(qualifiers, "set") { own.set } else { own.set.or(Some(0)) };
        }
        if let (Ok(block), false) = (&entry.block, is_pointee) {
            self.scope.block_members(entry.instance.as_ref(), &block.members);
        }
        self.blocks.push(entry);
    }

    /// Reads the `lights[4];` that may start `after`, the tokens after a block's closing brace.
    fn read_instance(&self, after: &[GlslToken], entry: &mut Entry<Result<DeclaredBlock>>) {
        let [instance @ GlslToken { kind: TokenKind::Word, .. }, rest @ ..] = after else { return };

        // The length of an array of blocks changes no member, so the block does not rest on the
        // guesses of the constants in that length.
        let used = self.scope.used.take();
        let (lengths, rest) = self.scope.lengths(rest);
        self.scope.used.replace(used);

        if rest.first().is_some_and(|end| end.is(";")) {
            // An array whose length is left out, or cannot be worked out, counts as endless.
            let len = lengths.map_or(Some(None), |lengths| lengths.first().copied());
            entry.instance = Some(instance.text.clone());
            entry.elements = len.map(|len| len.unwrap_or(usize::MAX));
        }
    }

    /// Gives the members in `body` their offsets, under the layout of the block's `own` qualifiers,
    /// or else Vulkan's default. A `shared` or `packed` block, whose offsets only a driver knows,
    /// is laid out as std140, which is what WebGL2 makes of it.
    fn block(
        &mut self,
        mut body: Record,
        kind: BlockKind,
        own: &Qualifiers,
        is_pointee: bool,
    ) -> Result<DeclaredBlock> {
        let vulkan_default =
            if kind == BlockKind::Uniform { Qualifier::Std140 } else { Qualifier::Std430 };
        let vulkan = self.vulkan.as_ref().filter(|_| own.layout.is_none());
        vulkan.inspect(|basis| self.scope.used.borrow_mut().add(basis));
        let layout = own.layout.or(vulkan.map(|_| vulkan_default));

        let standard = layout.and_then(Qualifier::standard).unwrap_or(Standard::Std140);
        if layout != Some(standard.qualifier()) {
            // Only the names and the types of such a block count, so no `offset` can be wrong.
            body.members.iter_mut().for_each(|member| member.offset = None);
        }

        let body = self.placer.place(body, standard.rules(), self.vulkan.is_some())?;
        let block = match is_pointee && !body.has_tail() {
            true => referenced(body, standard, own.reference_align, self.steps_references),
            false => DeclaredBlock::new(body, kind, layout),
        };
        Ok(DeclaredBlock { has_vulkan_default: vulkan.is_some(), layout, ..block? })
    }
}
