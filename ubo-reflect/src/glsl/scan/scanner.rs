//! Collects what the top-level declarations of one reading add up to: the blocks, the structs, the
//! specialization constants and the default qualifiers. `simple` and `braced` read the declarations
//! themselves.
//!
//! [`Scanner::declare`] wraps the reading of each one, and works out which guesses it rests on:
//! those of its own tokens, and those of every earlier declaration that it uses. So if
//! `const int N = 4;` is under `#ifndef LOW`, a block with a member `vec4 taps[N]` rests on `LOW`.

use std::mem::take;

use ubo_layout::BlockKind;

use super::placing::RecordPlacer;
use super::qualifiers::Qualifiers;
use super::scope::GlslScope;
use crate::glsl::errors::{GlslError, Unknown};
use crate::glsl::guess::{Basis, Guess, Guesses};
use crate::glsl::lex::GlslToken;
use crate::glsl::preprocess::{DEFAULTS, Preprocessed, WORK_GROUP_SIZE};
use crate::prelude::*;
use crate::{Constant, Declared, DeclaredBlock, Entry, Handle, ReadOptions, Result};

/// A summary of the declarations that one of the [`keys`] finds in one reading, to compare with
/// other readings. There may be several, as when each stage in a file declares the block.
#[derive(Default)]
pub struct Finding {
    /// The `BlockKind` and the fingerprint of each declaration. One that cannot be read has no
    /// fingerprint.
    pub shapes: BTreeSet<(u8, Option<u64>)>,
    /// The set and the binding of each declaration.
    pub bindings: BTreeSet<(Option<u32>, Option<u32>)>,
    /// The questions that could change the declarations.
    pub basis: Basis,
    /// The questions that could switch the declarations off as a whole.
    pub under: Basis,
    /// The last of the declarations, without its members.
    pub entry: Option<Entry<()>>,
}

/// The words by which a Rust struct may find `entry`: its name, its instance's name, and
/// `push_constant` if it is one. Another declaration that shares one of them could be found
/// instead.
pub fn keys<B>(entry: &Entry<B>) -> impl Iterator<Item = Arc<str>> + use<B> {
    let by_kind = (entry.kind == BlockKind::PushConstant).then(|| "push_constant".into());
    [Some(entry.name.clone()), entry.instance.clone(), by_kind].into_iter().flatten()
}

/// The results of one reading so far.
pub(super) struct Scanner<'a> {
    pub scope: GlslScope,
    pub guesses: Guesses,
    pub blocks: Vec<Entry<Result<DeclaredBlock>>>,
    pub structs: Vec<Entry<Result<DeclaredBlock>>>,
    /// The specialization constants.
    pub constants: Vec<Constant>,
    pub findings: BTreeMap<Arc<str>, Finding>,
    pub options: &'a ReadOptions,
    /// `Some` if the shader is for Vulkan, with the questions that could change that.
    pub vulkan: Option<Basis>,
    /// Whether the shader may do arithmetic on a `buffer_reference`.
    pub steps_references: bool,
    /// The defaults that `layout(...) uniform;` and `layout(...) buffer;` have set, in that order.
    pub defaults: [Option<Result<Qualifiers>>; 2],
    pub placer: RecordPlacer,
}

impl<'a> Scanner<'a> {
    /// Takes from `output` what it knows about switched-off text, and leaves the tokens.
    pub fn new(
        options: &'a ReadOptions,
        vulkan: Option<Basis>,
        output: &mut Preprocessed,
        guesses: Guesses,
    ) -> Self {
        let mut scope = GlslScope::default();
        scope.switched_off = take(&mut output.off_text.declared);
        scope.is_single_precision = guesses.reversed.contains(&Guess::DoublePrecision);
        // Switched-off text can override these two while their present declarations stay. For any
        // other name, the declaration that a block uses would have to be switched off first, and
        // that is tracked already.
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
            placer: RecordPlacer::default(),
        }
    }

    /// Resets the settings of a stage, after another `#version`. Types and constants stay, since a
    /// stage that compiles declares again all that it uses.
    pub fn start_stage(&mut self) {
        self.defaults = Default::default();
        self.scope.constants.remove(WORK_GROUP_SIZE);
        self.scope.specialized.clear();
    }

    /// Calls `read` to read the declaration that consists of `tokens`, and then records the
    /// questions that could change whatever it declared.
    pub fn declare(&mut self, tokens: &[GlslToken], read: impl FnOnce(&mut Self)) {
        let (old_blocks, old_structs) = (self.blocks.len(), self.structs.len());
        read(self);

        let under = &tokens[0].trace.under;
        let mut basis = self.scope.used.take();
        tokens.iter().for_each(|token| basis.add(&token.trace.own));
        // A conditional directive before the first token is outside the declaration.
        tokens[1..].iter().for_each(|token| basis.add(&token.trace.before));
        if let Some(at) = self.scope.rounded_at.take() {
            self.guesses.ask(Guess::DoublePrecision, Unknown::Precision { at }, &mut basis);
        }

        for entry in self.blocks[old_blocks..].iter().chain(&self.structs[old_structs..]) {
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

        // Whatever uses these names later also rests on the conditions around this declaration.
        basis.add(under);
        for name in take(&mut self.scope.declared) {
            self.scope.bases.insert(name, basis.clone());
        }
    }

    /// Declares the name of a `buffer_reference` block as a type. A member of that type is an
    /// address, whatever the block holds.
    pub fn add_reference(&mut self, GlslToken { text: name, trace, .. }: &GlslToken) {
        self.scope.types.insert(name.clone(), Ok(Declared::handle(Handle::Named(name.clone()))));
        self.scope.bases.insert(name.clone(), trace.under.clone());
    }

    /// Reads the qualifiers in `tokens`, on top of the defaults for uniform or storage blocks. The
    /// default layout applies only if `takes_layout`, which is false for push constants. A binding
    /// is never inherited.
    pub fn qualifiers(
        &self,
        tokens: &[GlslToken],
        is_storage: bool,
        takes_layout: bool,
    ) -> Result<Qualifiers> {
        self.scope.note_use(DEFAULTS);
        let defaults = self.defaults[usize::from(is_storage)].clone().transpose()?;
        let defaults = defaults.unwrap_or_default();

        // Words on a line of their own before a `layout` are an engine's marker, and are skipped.
        let first_layout = tokens.iter().position(|token| token.is("layout")).unwrap_or(0);
        let is_marker = |token: &&GlslToken| token.at != tokens[first_layout].at;
        let markers = tokens[..first_layout].iter().take_while(is_marker).count();
        let layout = defaults.layout.filter(|_| takes_layout);
        let mut qualifiers = Qualifiers { binding: None, layout, ..defaults };
        match self.scope.qualifiers(&tokens[markers..], &mut qualifiers)?.first().cloned() {
            None => Ok(qualifiers),
            Some(GlslToken { text: name, at, .. }) => Err(self
                .scope
                .with_import_note(GlslError::NoQualifier { name, at, what: "qualifier" })),
        }
    }
}
