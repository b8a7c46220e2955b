//! Finds the top-level declarations that blocks depend on, and passes over all else.

mod members;
mod placing;
mod qualifiers;
mod scanner;
mod scope;
mod syntax;
mod types;

use scanner::Scanner;
pub(super) use scanner::{Finding, keys};
use syntax::{after_markers, head_len, layout_items};
use ubo_layout::Language;

use super::errors::Unreadable;
use super::guess::{Basis, Guess, Guesses};
use super::lex::{Kind, Token, closing};
use super::preprocess::{self, Skipped, Sources, Stop};
use crate::prelude::*;
use crate::usage::Usage;
use crate::{Fault, Result, Shader};

/// What a reading gives beside the shader, to tell which blocks are in doubt.
pub(super) struct Reading {
    pub guesses: Guesses,
    /// By each of the declarations' [`keys`].
    pub findings: BTreeMap<Arc<str>, Finding>,
    /// Each `#error` outside function bodies.
    pub stops: Vec<Stop>,
    /// For the first `#include` outside function bodies that was not found.
    pub missing_file: Option<Fault>,
    /// What the reading cost.
    pub tokens: usize,
    off_bases: BTreeMap<Arc<str>, Basis>,
    everywhere: Basis,
}

impl Reading {
    /// What may change the declarations of `key`, or add one.
    pub fn basis_of(&self, key: &str) -> Basis {
        let mut basis = self.everywhere.clone();
        let own = self.findings.get(key).map(|finding| &finding.basis);
        own.into_iter().chain(self.off_bases.get(key)).for_each(|other| basis.add(other));
        basis
    }
}

/// If a `layout(...)` has something that only Vulkan has, what may switch that off.
fn sign_of_vulkan(tokens: &[Token]) -> Option<Basis> {
    const WORDS: [&str; 5] =
        ["push_constant", "buffer_reference", "descriptor_heap", "shaderRecordEXT", "scalar"];
    const WITH_VALUES: [&str; 3] = ["set", "constant_id", "input_attachment_index"];
    let signs = layout_items(tokens).into_iter().filter_map(|(name, value)| {
        let mut basis = name.trace.under.clone();
        basis.add(&name.trace.own);
        name.is_any(if value.is_some() { &WITH_VALUES } else { &WORDS }).then_some(basis)
    });
    signs.min_by_key(|basis| basis.indices().len())
}

/// Reads the shader once, with the `reversed` guesses taken the other way.
pub(super) fn read(
    sources: &mut Sources<'_>,
    reversed: BTreeSet<Guess>,
) -> Result<(Shader, Reading)> {
    let options = sources.options;
    let (mut output, mut guesses) = preprocess::run(sources, &reversed, options.is_vulkan)?;
    let vulkan = options.is_vulkan.then(Basis::default).or_else(|| sign_of_vulkan(&output.tokens));
    let (is_vulkan, mut tokens) = (vulkan.is_some(), output.cost);
    let vulkan = if output.differs_for_vulkan && is_vulkan && !options.is_vulkan {
        (output, guesses) = preprocess::run(sources, &reversed, true)?;
        tokens += output.cost;
        Some(sign_of_vulkan(&output.tokens).unwrap_or_default())
    } else {
        vulkan
    };
    let mut scanner = Scanner::new(options, vulkan, &mut output, guesses);
    let mut skipped = output.skipped.iter().peekable();
    let mut stages = output.stages.iter().peekable();
    let (mut stops, mut missing_file, mut unclosed) = (Vec::new(), None, None);

    // Passes the directives up to token `end`, and gives the error for a block called `name` that
    // has them inside. In a function's body, which has no name, only imports count.
    let mut pass_directives = |end: usize, name: Option<&str>, note: &mut Option<Fault>| {
        let mut first = None;
        while let Some((_, directive)) = skipped.next_if(|(before, _)| *before <= end) {
            match directive.clone() {
                Skipped::Error(stop) => stops.extend(name.map(|_| stop)),
                Skipped::MissingInclude(fault) => {
                    missing_file = missing_file.take().or(name.map(|_| fault.clone()));
                    first.get_or_insert(fault);
                }
                Skipped::Placeholder { line, at, import_note } => {
                    *note = import_note.or(note.take());
                    let name = name.unwrap_or_default().into();
                    first.get_or_insert(Unreadable::Placeholder { name, line, at }.into());
                }
            }
        }
        first
    };
    let mut usage = Usage::of_text();
    let mut note_uses = |code: &[Token]| {
        code.iter().filter(|it| it.kind == Kind::Word).for_each(|word| usage.note(&word.text));
    };
    let mut rest = &output.tokens[..];
    while let start @ [_, ..] = after_markers(rest) {
        let (head, tail) = start.split_at(head_len(start));
        let position = output.tokens.len() - tail.len();
        while stages.next_if(|&&stage| stage < position).is_some() {
            scanner.start_stage();
        }
        pass_directives(position, Some(""), &mut scanner.scope.import_note);
        if tail.first().is_none_or(|token| token.is(";")) {
            rest = tail.get(1..).unwrap_or_default();
            head.split(|token| token.is("=")).skip(1).for_each(&mut note_uses);
            scanner.declare(&start[..start.len() - rest.len()], |scanner| scanner.simple(head));
            continue;
        }
        let close = closing(tail, "{", "}");
        let body = &tail[1..close.unwrap_or(tail.len())];
        let after = close.map(|close| &tail[close + 1..]);
        rest = after.unwrap_or_default();
        unclosed = close.is_none().then(|| tail[0].at.clone());
        let name = head.last().filter(|name| name.kind == Kind::Word && !name.is("struct"));
        let (end, name) = (position + 1 + body.len(), name.map(|name| &*name.text));
        let fault = pass_directives(end, name, &mut scanner.scope.import_note);
        if name.is_some() {
            let all = &start[..start.len() - rest.len()];
            scanner.declare(all, |scanner| scanner.braced(head, body, after, fault));
        } else if head.last().is_none_or(|last| !last.is("struct")) {
            note_uses(body);
        }
    }
    pass_directives(usize::MAX, Some(""), &mut scanner.scope.import_note);
    let Scanner { mut scope, blocks, structs, constants, guesses, findings, .. } = scanner;
    for (name, off) in scope.switched_off.iter_mut().filter(|(_, off)| off.is_block) {
        let basis = output.off_text.bases.get(name);
        off.open_macros = basis.map_or(Vec::new(), |basis| guesses.open_macros(basis));
    }
    let shader = Shader {
        structs,
        constants,
        is_vulkan,
        usage: usage.into(),
        switched_off: scope.switched_off,
        unclosed,
        skipped: scope.import_note,
        ..Shader::new(sources.path(), Language::Glsl, blocks)
    };
    let (off_bases, everywhere) = (output.off_text.bases, output.everywhere);
    Ok((shader, Reading { guesses, findings, stops, missing_file, tokens, off_bases, everywhere }))
}
