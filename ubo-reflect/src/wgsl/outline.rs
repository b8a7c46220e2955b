//! Finds where a module's declarations and imports are, and reads nothing inside a declaration.

use std::collections::HashMap;
use std::ops::Range;

use ubo_layout::BlockKind;

use super::conditions::{Chain, Truth};
use super::directives::{Text, block_kind};
use super::errors::{Error, limits};
use super::tokens::{Token, attribute, is_name};
use crate::fault::{Fault, Result};
use crate::location::Location;

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Struct,
    Alias,
    Const,
    Override,
    Variable(BlockKind),
    /// A value or a type that the host or a `#define` gives.
    Define,
    /// Several items of one name, which have to agree.
    Choice(Vec<usize>),
}

/// A declaration. The ranges are of the shader's tokens.
#[derive(Clone)]
pub(super) struct Item<'a> {
    pub kind: Kind,
    pub name: Token<'a>,
    pub module: usize,
    pub attributes: Range<usize>,
    /// All that follows the name.
    pub body: Range<usize>,
    /// Why the host may leave the whole of it out.
    pub doubt: Option<Fault>,
    /// Why the host may leave a part of it out.
    pub inner_doubt: Option<Fault>,
}

#[derive(Clone)]
pub(super) struct Import<'a> {
    pub path: Vec<&'a str>,
    pub at: Location,
    pub doubt: Option<Fault>,
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The items of each name, by their indices.
    pub items: HashMap<&'a str, Vec<usize>>,
    pub imports: HashMap<&'a str, Vec<Import<'a>>>,
    /// Modules that may give any name: `import a::*`, and in early naga_oil, `#import a::b`.
    pub wildcards: Vec<Import<'a>>,
    /// The names that it imports, in order.
    pub imported: Vec<&'a str>,
    /// Whether it has an `#import`, and so is no WESL.
    pub has_directives: bool,
    pub lifts_uniform_constraints: bool,
}

/// The module, or braces under a condition.
#[derive(Default)]
struct Scope {
    chain: Chain,
    presence: Presence,
}

#[derive(Clone, Default)]
struct Presence {
    /// The condition that switches it off.
    off: Option<Location>,
    doubt: Option<Fault>,
}

fn starts_statement(word: &str) -> bool {
    matches!(word, "struct" | "alias" | "const" | "override" | "var" | "fn" | "const_assert")
        || matches!(word, "import" | "#import" | "enable" | "requires")
}

/// Outlines the tokens from `start` on, and adds their declarations to `items`. A token that starts
/// no statement is passed over.
pub(super) fn outline<'a>(
    text: &mut Text<'a>,
    start: usize,
    module: usize,
    items: &mut Vec<Item<'a>>,
) -> Result<Outline<'a>> {
    let mut outline = Outline::default();
    let (mut scope, mut outer_scopes) = (Scope::default(), Vec::new());
    let (mut presence, mut attributes_start, mut at) = (Presence::default(), None, start);
    while let Some(&first) = text.tokens.get(at) {
        if let Some((name, arguments, rest)) = attribute(&text.tokens[at..]) {
            attributes_start.get_or_insert(at);
            let place = || text.at(name);
            match text.settings.attribute(name.text, arguments, place, &mut scope.chain) {
                Some(Truth::No) => presence.off = Some(place()),
                Some(Truth::Unsure(doubt, _)) => presence.doubt = Some(doubt),
                _ => {}
            }
            at = text.tokens.len() - rest.len();
            continue;
        }
        let statement = at..at + statement_len(&text.tokens[at..]);
        let attributes = attributes_start.unwrap_or(at)..at;
        at = statement.end;
        let tokens = &text.tokens[statement.clone()];
        let doubt = presence.doubt.clone().or_else(|| text.doubt(&first));
        match (first.text, &presence.off) {
            ("{", _) => {
                let inner = Scope { chain: Chain::default(), presence };
                outer_scopes.push(std::mem::replace(&mut scope, inner));
            }
            ("}", _) => scope = outer_scopes.pop().unwrap_or_default(),
            (word, _) if word != ";" && !starts_statement(word) => continue,
            (_, Some(condition)) => {
                let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
                text.switch_off(words.into_iter(), condition);
            }
            ("import" | "#import", _) => outline.import(tokens, text.at(&first), doubt)?,
            ("requires", _) => {
                let lifts = tokens.iter().any(|it| it.text == "uniform_buffer_standard_layout");
                outline.lifts_uniform_constraints |= lifts && doubt.is_none();
            }
            _ => {
                if let Some((kind, position)) = declaration(tokens) {
                    let odd = tokens.iter().find(|token| token.doubt != first.doubt);
                    let inner_doubt = odd.and_then(|odd| text.doubt(odd).or(text.doubt(&first)));
                    let (name, body) = (tokens[position], statement.start + position + 1..at);
                    outline.items.entry(name.text).or_default().push(items.len());
                    items.push(Item { kind, name, module, attributes, body, doubt, inner_doubt });
                }
            }
        }
        (presence, attributes_start) = (scope.presence.clone(), None);
    }
    Ok(outline)
}

/// A statement that lacks its end stops before the next one.
fn statement_len(tokens: &[Token<'_>]) -> usize {
    let last = match tokens[0].text {
        "struct" => "}",
        word if word != "fn" && starts_statement(word) => ";",
        _ => return 1,
    };
    let ends = |index: &usize| {
        let is_member = || tokens.get(index + 1).is_some_and(|next| next.text == ":");
        tokens[index - 1].text == last || starts_statement(tokens[*index].text) && !is_member()
    };
    (1..tokens.len()).find(ends).unwrap_or(tokens.len())
}

/// What a statement declares, and where its name is, if a block can depend on it.
fn declaration(tokens: &[Token<'_>]) -> Option<(Kind, usize)> {
    let (kind, position) = match tokens[0].text {
        "struct" => (Kind::Struct, 1),
        "alias" => (Kind::Alias, 1),
        "const" => (Kind::Const, 1),
        "override" => (Kind::Override, 1),
        "var" if tokens.get(1)?.text == "<" => {
            let kind = block_kind(tokens.get(2)?.text)?;
            (Kind::Variable(kind), 1 + tokens.iter().position(|token| token.text == ">")?)
        }
        _ => return None,
    };
    is_name(tokens.get(position)?.text).then_some((kind, position))
}

impl<'a> Outline<'a> {
    fn add(&mut self, mut import: Import<'a>, alias: Option<&'a str>, may_be_wildcard: bool) {
        let is_wildcard = import.path.last() == Some(&"*");
        if is_wildcard || import.path.last() == Some(&"self") {
            import.path.pop();
        }
        let Some(&last) = import.path.last() else { return };
        self.imported.push(alias.unwrap_or(last));
        self.wildcards.extend((is_wildcard || may_be_wildcard).then(|| import.clone()));
        if !is_wildcard {
            self.imports.entry(alias.unwrap_or(last)).or_default().push(import);
        }
    }

    /// Reads `import a::{b, c::d as e};`.
    fn import(&mut self, tokens: &[Token<'a>], at: Location, doubt: Option<Fault>) -> Result<()> {
        let mut path: Vec<&str> = Vec::new();
        // For each open brace, how much of the path comes before it.
        let mut prefixes = Vec::new();
        let mut alias = None;
        self.has_directives |= tokens[0].text == "#import";
        let may_be_wildcard = tokens[0].text == "#import"
            && !tokens.iter().any(|token| matches!(token.text, "{" | "as"));
        for pair in tokens.windows(2) {
            let counts = [
                (path.len(), limits::IMPORT_DEPTH, "parts in a path"),
                (pair[1].text.len(), limits::WORD, "bytes in a part of a path"),
                (self.imported.len(), limits::IMPORTS, "imports"),
            ];
            if let Some((_, limit, what)) = counts.into_iter().find(|(count, most, _)| count > most)
            {
                return Err(Error::PastLimit { at, limit, what }.into());
            }
            match (pair[0].text, pair[1].text) {
                (_, "::" | "as" | "") => {}
                (_, "{") => prefixes.push(path.len()),
                (previous, end @ ("," | "}" | ";")) => {
                    if !matches!(previous, "," | "}" | "{") {
                        let import =
                            Import { path: path.clone(), at: at.clone(), doubt: doubt.clone() };
                        self.add(import, alias.take(), may_be_wildcard);
                    }
                    prefixes.truncate(prefixes.len().saturating_sub(usize::from(end == "}")));
                    path.truncate(prefixes.last().copied().unwrap_or(0));
                }
                ("as", name) => alias = Some(name),
                (previous, part) => {
                    // Early naga_oil has `#import module A, B`.
                    let follows_module = !matches!(previous, "::" | "{" | ",") && !path.is_empty();
                    prefixes.extend(follows_module.then_some(path.len()));
                    path.push(part);
                }
            }
        }
        Ok(())
    }
}
