//! Finds the constants, structs and blocks in a shader's preprocessed tokens.
//!
//! This is no full parser. It cuts the tokens into top-level declarations at each `;` and pair of
//! braces, reads those that a block could depend on, and skips the rest. A declaration that cannot
//! be read keeps its error, which is reported only for a block that uses it.
//!
//! - This file has the loop over the declarations, and `skipped` tells it of the directives that
//!   the preprocessor skipped among them.
//! - `scanner` collects the results. `simple` reads a declaration that has no body, and `braced`
//!   reads a struct or a block.
//! - `scope` knows the names that are declared so far, and `variables` adds constants to it.
//! - `syntax` recognises the form of declarations. `qualifiers`, `members` and `types` read their
//!   pieces, and `placing` works out the offsets.

mod braced;
mod members;
mod placing;
mod qualifiers;
mod scanner;
mod scope;
mod simple;
mod skipped;
mod syntax;
mod types;
mod variables;

use scanner::Scanner;
pub(super) use scanner::{Finding, keys};
use skipped::DirectiveQueue;
use syntax::{after_markers, head_len, layout_items};
use ubo_layout::Language;

use super::guess::{Basis, Guess, Guesses};
use super::lex::{GlslToken, TokenKind, closing};
use super::preprocess::{ErrorDirective, GlslFiles, Preprocessed, preprocess};
use crate::prelude::*;
use crate::usage::Usage;
use crate::{Fault, Location, Result, Shader};

/// What one reading gives beside the shader. `doubts` compares these to tell which blocks rest on a
/// guess.
pub(super) struct GlslReading {
    pub guesses: Guesses,
    /// The blocks and structs that were found, under each of their [`keys`].
    pub findings: BTreeMap<Arc<str>, Finding>,
    /// Each `#error` outside function bodies.
    pub error_directives: Vec<ErrorDirective>,
    /// The error for the first `#include` outside function bodies whose file was not found.
    pub missing_file: Option<Fault>,
    /// The cost of the reading, in tokens.
    pub tokens: usize,
    /// For each name, the questions that could switch on another declaration of it.
    off_bases: BTreeMap<Arc<str>, Basis>,
    /// The questions that could change any declaration.
    everywhere: Basis,
}

impl GlslReading {
    /// The questions that could change the declarations that `key` finds, or add one.
    pub fn basis_of(&self, key: &str) -> Basis {
        let mut basis = self.everywhere.clone();
        let own = self.findings.get(key).map(|finding| &finding.basis);
        own.into_iter().chain(self.off_bases.get(key)).for_each(|other| basis.add(other));
        basis
    }
}

/// Looks for a `layout(...)` item that only Vulkan has, such as `set = 0`. If there is one, returns
/// the questions that could remove it. Of several, it takes the one that rests on the fewest.
fn sign_of_vulkan(tokens: &[GlslToken]) -> Option<Basis> {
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
    sources: &mut GlslFiles<'_>,
    reversed: BTreeSet<Guess>,
) -> Result<(Shader, GlslReading)> {
    let options = sources.options;
    let (mut output, mut guesses) = preprocess(sources, &reversed, options.is_vulkan)?;
    let mut vulkan =
        options.is_vulkan.then(Basis::default).or_else(|| sign_of_vulkan(&output.tokens));
    let (is_vulkan, mut tokens) = (vulkan.is_some(), output.cost);
    // If only the tokens show that the shader is for Vulkan, it was preprocessed by OpenGL's rules.
    if output.differs_for_vulkan && is_vulkan && !options.is_vulkan {
        (output, guesses) = preprocess(sources, &reversed, true)?;
        tokens += output.cost;
        vulkan = Some(sign_of_vulkan(&output.tokens).unwrap_or_default());
    }

    let mut scanner = Scanner::new(options, vulkan, &mut output, guesses);
    let mut directives = DirectiveQueue::new(&output.skipped);
    let (usage, unclosed) = scan_declarations(&output, &mut scanner, &mut directives);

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
    let DirectiveQueue { error_directives, missing_file, .. } = directives;
    let (off_bases, everywhere) = (output.off_text.bases, output.everywhere);
    Ok((
        shader,
        GlslReading {
            guesses,
            findings,
            error_directives,
            missing_file,
            tokens,
            off_bases,
            everywhere,
        },
    ))
}

/// Hands each top-level declaration of `output` to `scanner`.
///
/// Returns which names the function bodies and initializers use, which tells real members from
/// padding, and the location of a `{` that never closes, if there is one.
fn scan_declarations(
    output: &Preprocessed,
    scanner: &mut Scanner<'_>,
    directives: &mut DirectiveQueue<'_>,
) -> (Usage, Option<Location>) {
    let mut usage = Usage::of_text();
    let mut note_uses = |code: &[GlslToken]| {
        code.iter().filter(|it| it.kind == TokenKind::Word).for_each(|word| usage.note(&word.text));
    };
    let mut stages = output.stages.iter().peekable();
    let mut unclosed = None;

    let mut rest = &output.tokens[..];
    while let start @ [_, ..] = after_markers(rest) {
        let (head, after_head) = start.split_at(head_len(start));
        let head_end = output.tokens.len() - after_head.len();
        while stages.next_if(|&&stage| stage < head_end).is_some() {
            scanner.start_stage();
        }
        directives.pass_top_level(head_end, &mut scanner.scope.import_note);

        // The declaration has no body, as in `const int N = 4;`.
        if after_head.first().is_none_or(|token| token.is(";")) {
            rest = after_head.get(1..).unwrap_or_default();
            head.split(|token| token.is("=")).skip(1).for_each(&mut note_uses);
            scanner.declare(&start[..start.len() - rest.len()], |scanner| scanner.simple(head));
            continue;
        }

        let close = closing(after_head, "{", "}");
        let body = &after_head[1..close.unwrap_or(after_head.len())];
        let after_body = close.map(|close| &after_head[close + 1..]);
        rest = after_body.unwrap_or_default();
        unclosed = close.is_none().then(|| after_head[0].at.clone());

        // The head of a block or a struct ends in its name, and that of a function in `)`.
        let name = head.last().filter(|name| name.kind == TokenKind::Word && !name.is("struct"));
        let (body_end, name) = (head_end + 1 + body.len(), name.map(|name| &*name.text));
        let fault = directives.pass(body_end, name, &mut scanner.scope.import_note);
        if name.is_some() {
            let declaration = &start[..start.len() - rest.len()];
            scanner.declare(declaration, |scanner| scanner.braced(head, body, after_body, fault));
        } else if head.last().is_none_or(|last| !last.is("struct")) {
            note_uses(body);
        }
    }
    directives.pass_top_level(usize::MAX, &mut scanner.scope.import_note);
    (usage, unclosed)
}
