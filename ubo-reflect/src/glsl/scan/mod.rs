//! Finds the top-level declarations that blocks depend on, and passes over all else.

mod members;
mod placing;
mod qualifiers;
mod scanner;
mod scope;
mod syntax;
mod types;

use crate::Shader;
use scanner::Scanner;
use scope::Scope;
use ubo_layout::Language;

use crate::Options;
use crate::glsl::guess::{Guess, Guesses, Reversed};
use crate::glsl::lex::{Kind, Token, closing};
use crate::glsl::preprocess::{Output, skipped_note};
use crate::prelude::*;

pub(crate) struct Reading {
    pub shader: Shader,
    /// For each block, the number of tokens up to its end.
    pub ends: Vec<usize>,
    pub guesses: Guesses,
    /// The message of each `#error` outside function bodies.
    pub stops: Vec<String>,
    /// The first other directive that failed there.
    pub fault: Option<String>,
}

/// Whether a `layout(...)` has something that only Vulkan has.
pub(crate) fn is_for_vulkan(tokens: &[Token]) -> bool {
    const WORDS: [&str; 5] =
        ["push_constant", "buffer_reference", "descriptor_heap", "shaderRecordEXT", "scalar"];
    const WITH_VALUES: [&str; 3] = ["set", "constant_id", "input_attachment_index"];
    syntax::layout_items(tokens).iter().any(|(name, value)| {
        if value.is_some() { &WITH_VALUES[..] } else { &WORDS }.contains(&&*name.text)
    })
}

pub(crate) fn scan(
    path: &Arc<str>,
    source: Output,
    host: &Options,
    reversed: &Reversed<'_>,
) -> Reading {
    let mut scope = Scope::default();
    scope.switched_off = source.switched_off;
    scope.is_single_precision = reversed.contains(&Guess::DoublePrecision);
    let mut scanner = Scanner::new(scope, host);
    let mut skipped = Skipped { rest: &source.skipped, imports: Vec::new(), stops: Vec::new() };
    let mut stages = source.stages.iter().peekable();
    let mut guesses = source.guesses;
    let mut rest = &source.tokens[..];
    let mut unclosed = None;
    let mut fault = None;
    let mut ends = Vec::new();
    while let start @ [_, ..] = after_markers(rest) {
        let (head, tail) = start.split_at(head_len(start));
        let position = source.tokens.len() - tail.len();
        while stages.next_if(|&&stage| stage < position).is_some() {
            scanner.start_stage();
        }
        fault = fault.or_else(|| first_fault(head));
        skipped.pass(position, true, &mut scanner.scope);
        scanner.note_layouts(head);
        if tail.first().is_none_or(|token| token.is(";")) {
            scanner.simple(head);
            rest = tail.get(1..).unwrap_or_default();
        } else {
            let close = closing(tail, "{", "}");
            let body = &tail[1..close.unwrap_or(tail.len())];
            let after = close.map(|close| &tail[close + 1..]);
            let end = position + 1 + body.len();
            let is_declaration =
                head.last().is_some_and(|name| name.kind == Kind::Word && !name.is("struct"));
            let placeholder = skipped.pass(end, is_declaration, &mut scanner.scope);
            if is_declaration {
                fault = fault.or_else(|| first_fault(body));
                scanner.braced(head, body, after, placeholder);
                ends.resize(scanner.blocks.len(), end + 1);
            }
            unclosed = close.is_none().then(|| tail[0].at.clone());
            rest = after.unwrap_or_default();
        }
        for at in scanner.scope.rounded_at.take() {
            guesses.entry(Guess::DoublePrecision).or_default().push((position, at));
        }
    }
    skipped.pass(usize::MAX, true, &mut scanner.scope);
    let Scanner { scope, blocks, constants, .. } = scanner;
    let shader = Shader {
        constants,
        is_vulkan: host.is_vulkan,
        switched_off: scope.switched_off,
        unclosed,
        skipped: (!scope.skipped.is_empty()).then(|| scope.skipped.into()),
        ..Shader::new(path.clone(), Language::Glsl, blocks)
    };
    Reading { shader, ends, guesses, stops: skipped.stops, fault }
}

/// Passes over an engine's markers on lines of their own, such as `@fs lit`, `-- Vertex` or `VERTEX:`.
fn after_markers(mut tokens: &[Token]) -> &[Token] {
    while let [first, ..] = tokens {
        let ends_marker =
            |token: &Token| token.at != first.at || [";", "{", "}"].contains(&&*token.text);
        let (line, rest) =
            tokens.split_at(tokens.iter().position(ends_marker).unwrap_or(tokens.len()));
        let is_marker = first.kind == Kind::Other || line.last().is_some_and(|last| last.is(":"));
        if !is_marker || rest.first().is_some_and(|next| next.at == first.at) {
            break;
        }
        tokens = rest;
    }
    tokens
}

/// The tokens up to the `;` that ends a declaration, or the `{` that opens its body.
fn head_len(tokens: &[Token]) -> usize {
    let mut index = 0;
    while let Some(token) = tokens.get(index).filter(|token| !token.is(";")) {
        if token.is("{") {
            if index == 0 || !tokens[index - 1].is("=") {
                break;
            }
            let Some(close) = closing(&tokens[index..], "{", "}") else { break };
            index += close;
        }
        index += 1;
    }
    index
}

fn first_fault(tokens: &[Token]) -> Option<String> {
    tokens.iter().find(|token| token.kind == Kind::Fault).map(|fault| fault.text.to_string())
}

/// The directives that the preprocessor left out.
struct Skipped<'a> {
    rest: &'a [(usize, Token)],
    imports: Vec<&'a Token>,
    stops: Vec<String>,
}

impl<'a> Skipped<'a> {
    /// Passes those with at most `position` tokens before them, and gives the first of an engine's own.
    fn pass(
        &mut self,
        position: usize,
        errors_count: bool,
        scope: &mut Scope,
    ) -> Option<&'a Token> {
        let (passed, rest) =
            self.rest.split_at(self.rest.partition_point(|(before, _)| *before <= position));
        let mut passed = passed.iter().map(|(_, token)| token);
        let known = self.imports.len();
        self.rest = rest;
        self.imports.extend(
            passed
                .clone()
                .filter(|token| matches!(token.kind, Kind::Import | Kind::NamelessImport)),
        );
        if self.imports.len() > known {
            scope.skipped = skipped_note(&self.imports);
        }
        let stops = passed.clone().filter(|token| errors_count && token.kind == Kind::Stop);
        self.stops.extend(stops.map(|token| token.text.to_string()));
        passed.find(|token| token.kind != Kind::Stop)
    }
}
