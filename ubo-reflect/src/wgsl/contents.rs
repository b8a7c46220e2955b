//! Lists the declarations and imports of one module, without reading what is inside them.
//!
//! ```wgsl
//! import package::lights::{Light, COUNT as N};   // two imports, under `Light` and `N`
//! @if(FOG) const STEPS = 8;                      // an item, with a doubt if `FOG` is not settled
//! @group(0) @binding(0) var<uniform> sky: Sky;   // an item whose body is `: Sky;`
//! var<private> seed: u32;                        // nothing, since no block can depend on it
//! ```
//!
//! An *item* is one declaration, kept as ranges of tokens until something needs it. So a mistake
//! inside a declaration harms only what uses it. WESL's `@if` is followed here, on a declaration or
//! on braces around several.

use std::collections::HashMap;
use std::ops::Range;

use ubo_layout::BlockKind;

use super::conditions::{BranchChain, Truth};
use super::errors::{WgslError, limits};
use super::predeclared::block_kind;
use super::text::WgslText;
use super::tokens::{WgslToken, attribute, is_name};
use crate::fault::{Fault, Result};
use crate::location::Location;

/// What an item declares. The last two are no declarations in the text: `names` makes them up.
#[derive(Clone, PartialEq)]
pub(super) enum WgslItemKind {
    Struct,
    Alias,
    Const,
    Override,
    Variable(BlockKind),
    /// A value or a type that the host or a `#define` gives.
    Define,
    /// Stands for all these items, which one name may mean, as when each branch of an `#ifdef`
    /// declares it. They have to agree.
    Choice(Vec<usize>),
}

/// One declaration. Its ranges are indices into the shader's list of tokens.
#[derive(Clone)]
pub(super) struct WgslItem<'a> {
    pub kind: WgslItemKind,
    pub name: WgslToken<'a>,
    /// The index of the module that declares it.
    pub module: usize,
    /// The attributes before its keyword.
    pub attributes: Range<usize>,
    /// Everything that follows its name, including the final `;` or `}`.
    pub body: Range<usize>,
    /// If the host may leave out the whole declaration, the error that says why.
    pub doubt: Option<Fault>,
    /// If an unsure `#if` or a missing include lies inside the declaration, the error that says so.
    /// The declaration then cannot be evaluated.
    pub inner_doubt: Option<Fault>,
}

/// One imported path. `import a::{b, c};` makes two.
#[derive(Clone)]
pub(super) struct Import<'a> {
    /// The segments of the path, such as `["a", "b"]`.
    pub path: Vec<&'a str>,
    pub at: Location,
    /// If the host may leave out the import, the error that says why.
    pub doubt: Option<Fault>,
}

/// The names that one module declares and imports.
#[derive(Default)]
pub(super) struct ModuleContents<'a> {
    /// For each name, the indices of the items that declare it.
    pub items: HashMap<&'a str, Vec<usize>>,
    /// The imports, by the name that each has in this module.
    pub imports: HashMap<&'a str, Vec<Import<'a>>>,
    /// The imports that may bring in any name of a module: `import a::*`, and in early naga_oil,
    /// `#import a::b`.
    pub wildcards: Vec<Import<'a>>,
    /// The names that the module imports, in order.
    pub imported: Vec<&'a str>,
    /// Whether the module has an `#import`, and so is not WESL.
    pub has_directives: bool,
    /// Whether the module certainly says `requires uniform_buffer_standard_layout`.
    pub lifts_uniform_constraints: bool,
}

/// The top level of the module, or a pair of braces around declarations, as in `@if(FOG) { ... }`.
#[derive(Default)]
struct ConditionalScope {
    /// The latest `@if` at this level, which an `@elif` or `@else` would continue.
    chain: BranchChain,
    /// What the conditions on the braces say of everything inside them.
    presence: Presence,
}

/// Whether a statement is there, according to the `@if`s on it and around it.
#[derive(Clone, Default)]
struct Presence {
    /// The condition that switches it off, if one does.
    off: Option<Location>,
    /// The doubt of a condition that may or may not switch it off.
    doubt: Option<Fault>,
}

fn starts_statement(word: &str) -> bool {
    matches!(word, "struct" | "alias" | "const" | "override" | "var" | "fn" | "const_assert")
        || matches!(word, "import" | "#import" | "enable" | "requires")
}

/// Lists the contents of `module`, whose tokens are those from `start` on, and appends its
/// declarations to `items`. A token that starts no statement is skipped.
pub(super) fn list_contents<'a>(
    text: &mut WgslText<'a>,
    start: usize,
    module: usize,
    items: &mut Vec<WgslItem<'a>>,
) -> Result<ModuleContents<'a>> {
    let mut contents = ModuleContents::default();
    let (mut scope, mut outer_scopes) = (ConditionalScope::default(), Vec::new());
    let (mut presence, mut attributes_start, mut at) = (Presence::default(), None, start);

    while let Some(&first) = text.tokens.get(at) {
        // Attributes are gathered until the statement that they belong to.
        if let Some((name, arguments, rest)) = attribute(&text.tokens[at..]) {
            attributes_start.get_or_insert(at);
            let location = || text.at(name);
            match text.settings.attribute(name.text, arguments, location, &mut scope.chain) {
                Some(Truth::No) => presence.off = Some(location()),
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
                let inner = ConditionalScope { chain: BranchChain::default(), presence };
                outer_scopes.push(std::mem::replace(&mut scope, inner));
            }
            ("}", _) => scope = outer_scopes.pop().unwrap_or_default(),
            (word, _) if word != ";" && !starts_statement(word) => continue,
            (_, Some(condition)) => {
                let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
                text.switch_off(words.into_iter(), condition);
            }
            ("import" | "#import", _) => contents.import(tokens, text.at(&first), doubt)?,
            ("requires", _) => {
                let lifts = tokens.iter().any(|it| it.text == "uniform_buffer_standard_layout");
                contents.lifts_uniform_constraints |= lifts && doubt.is_none();
            }
            _ => {
                if let Some((kind, name_index)) = declaration(tokens) {
                    // A token with another doubt than the first is under a condition that starts or
                    // ends inside the declaration.
                    let in_other_branch = tokens.iter().find(|token| token.doubt != first.doubt);
                    let inner_doubt =
                        in_other_branch.and_then(|token| text.doubt(token).or(text.doubt(&first)));
                    let (name, body) = (tokens[name_index], statement.start + name_index + 1..at);
                    contents.items.entry(name.text).or_default().push(items.len());
                    items.push(WgslItem {
                        kind,
                        name,
                        module,
                        attributes,
                        body,
                        doubt,
                        inner_doubt,
                    });
                }
            }
        }
        (presence, attributes_start) = (scope.presence.clone(), None);
    }
    Ok(contents)
}

/// The number of tokens in the statement that starts `tokens`, which is 1 if no statement starts
/// there. A statement that lacks its end stops before the next one's keyword, so that one mistake
/// does not hide the next declaration.
fn statement_len(tokens: &[WgslToken<'_>]) -> usize {
    let terminator = match tokens[0].text {
        "struct" => "}",
        word if word != "fn" && starts_statement(word) => ";",
        _ => return 1,
    };
    let ends = |index: &usize| {
        // A keyword before a colon is the name of a member.
        let is_member = || tokens.get(index + 1).is_some_and(|next| next.text == ":");
        tokens[index - 1].text == terminator
            || starts_statement(tokens[*index].text) && !is_member()
    };
    (1..tokens.len()).find(ends).unwrap_or(tokens.len())
}

/// What the statement `tokens` declares, and the index of its name. `None` if no block can depend
/// on it.
fn declaration(tokens: &[WgslToken<'_>]) -> Option<(WgslItemKind, usize)> {
    let (kind, position) = match tokens[0].text {
        "struct" => (WgslItemKind::Struct, 1),
        "alias" => (WgslItemKind::Alias, 1),
        "const" => (WgslItemKind::Const, 1),
        "override" => (WgslItemKind::Override, 1),
        "var" if tokens.get(1)?.text == "<" => {
            let kind = block_kind(tokens.get(2)?.text)?;
            (WgslItemKind::Variable(kind), 1 + tokens.iter().position(|token| token.text == ">")?)
        }
        _ => return None,
    };
    is_name(tokens.get(position)?.text).then_some((kind, position))
}

impl<'a> ModuleContents<'a> {
    /// Adds `import` under its `alias`, or else its last segment. With `may_be_wildcard`, it is
    /// also tried as a module whose names are all imported.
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

    /// Reads a statement such as `import a::{b, c::d as e};`, and adds one import for each path in
    /// it: here `a::b`, and `a::c::d` under the name `e`.
    fn import(
        &mut self,
        tokens: &[WgslToken<'a>],
        at: Location,
        doubt: Option<Fault>,
    ) -> Result<()> {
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
                return Err(WgslError::PastLimit { at, limit, what }.into());
            }

            match (pair[0].text, pair[1].text) {
                (_, "::" | "as" | "") => {}
                (_, "{") => prefixes.push(path.len()),
                (previous, end @ ("," | "}" | ";")) => {
                    // A path ends here, unless the list is empty or has just had its end.
                    if !matches!(previous, "," | "}" | "{") {
                        let import =
                            Import { path: path.clone(), at: at.clone(), doubt: doubt.clone() };
                        self.add(import, alias.take(), may_be_wildcard);
                    }
                    prefixes.truncate(prefixes.len().saturating_sub(usize::from(end == "}")));
                    path.truncate(prefixes.last().copied().unwrap_or(0));
                }
                ("as", name) => alias = Some(name),
                (previous, segment) => {
                    // Early naga_oil has `#import module A, B`, which means `module::{A, B}`.
                    let follows_module = !matches!(previous, "::" | "{" | ",") && !path.is_empty();
                    prefixes.extend(follows_module.then_some(path.len()));
                    path.push(segment);
                }
            }
        }
        Ok(())
    }
}
