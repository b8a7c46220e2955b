//! Finds the top-level declarations that blocks depend on, and passes over all else.

use crate::constants::Scope;
use crate::declarations::fingerprint;
use crate::doubts::Reading;
use crate::includes::skipped_note;
use crate::lex::{Kind, Token, closing};
use crate::prelude::*;
use crate::preprocess::Output;
use crate::qualifiers::{Qualifiers, layout_items, skip_all};
use crate::value::{Number, Value};
use crate::{Base, Block, Declared, Doubt, Member, Packing, Result, Scalar, Shader, Struct};

pub(crate) fn scan(path: &Rc<str>, source: Output, is_vulkan: bool) -> Result<Reading> {
    let scope = Scope { switched_off: source.switched_off, ..Scope::default() };
    let mut scanner =
        Scanner { scope, defaults: Default::default(), blocks: Vec::new(), is_vulkan };
    let mut skipped = Skipped { rest: &source.skipped, imports: Vec::new() };
    let mut rest = &source.tokens[..];
    let mut unclosed = None;
    let mut ends = Vec::new();
    while let start @ [_, ..] = after_markers(rest) {
        let (head, tail) = start.split_at(head_len(start));
        let position = source.tokens.len() - tail.len();
        refuse_faults(head)?;
        skipped.pass(position, &mut scanner.scope);
        scanner.note_layouts(head);
        if tail.first().is_none_or(|token| token.is(";")) {
            scanner.simple(head);
            rest = tail.get(1..).unwrap_or_default();
            continue;
        }
        let close = closing(tail, "{", "}");
        let body = &tail[1..close.unwrap_or(tail.len())];
        let after = close.map(|close| &tail[close + 1..]);
        let end = position + 1 + body.len();
        let placeholder = skipped.pass(end, &mut scanner.scope);
        if head.last().is_some_and(|name| name.kind == Kind::Word && !name.is("struct")) {
            refuse_faults(body)?;
            scanner.braced(head, body, after, placeholder);
            ends.resize(scanner.blocks.len(), end + 1);
        }
        unclosed = close.is_none().then(|| tail[0].at.clone());
        rest = after.unwrap_or_default();
    }
    skipped.pass(usize::MAX, &mut scanner.scope);
    let Scanner { scope, mut blocks, is_vulkan, .. } = scanner;
    for declared in blocks.iter_mut().filter(|_| is_vulkan) {
        if let Ok(block @ Block { layout: None, .. }) = &mut declared.block {
            block.layout =
                Some(if declared.is_storage { Packing::Std430 } else { Packing::Std140 });
            block.has_vulkan_default = true;
        }
    }
    let shader = Shader {
        path: path.clone(),
        may_be_webgl: source.may_be_webgl,
        blocks,
        hidden: BTreeMap::new(),
        switched_off: scope.switched_off,
        unclosed,
        skipped: scope.skipped,
    };
    Ok(Reading { shader, ends })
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

fn refuse_faults(tokens: &[Token]) -> Result<()> {
    tokens
        .iter()
        .find(|token| token.kind == Kind::Fault)
        .map_or(Ok(()), |fault| Err(fault.text.to_string()))
}

/// The engine's own directives that the preprocessor left out.
struct Skipped<'a> {
    rest: &'a [(usize, Token)],
    imports: Vec<&'a Token>,
}

impl<'a> Skipped<'a> {
    /// Passes those with at most `position` tokens before them, and gives the first.
    fn pass(&mut self, position: usize, scope: &mut Scope) -> Option<&'a Token> {
        let (passed, rest) =
            self.rest.split_at(self.rest.partition_point(|(before, _)| *before <= position));
        let known = self.imports.len();
        self.rest = rest;
        self.imports.extend(
            passed.iter().map(|(_, token)| token).filter(|token| token.kind == Kind::Import),
        );
        if self.imports.len() > known {
            scope.skipped = skipped_note(&self.imports);
        }
        passed.first().map(|(_, token)| token)
    }
}

struct Scanner {
    scope: Scope,
    /// From `layout(...) uniform;` and `layout(...) buffer;`.
    defaults: [Option<Result<Qualifiers>>; 2],
    blocks: Vec<Declared>,
    is_vulkan: bool,
}

impl Scanner {
    /// What a `layout(...)` on any declaration says of the whole shader.
    fn note_layouts(&mut self, head: &[Token]) {
        for (name, value) in layout_items(head) {
            self.is_vulkan |= name.is("push_constant") || name.is("set") && value.is_some();
            let axis = ["local_size_x", "local_size_y", "local_size_z"]
                .iter()
                .position(|axis| name.is(axis));
            let (Some(axis), Some(value)) = (axis, value) else { continue };
            let known = self
                .scope
                .constants
                .get("gl_WorkGroupSize")
                .map_or(Ok(&[Number::Uint(1); 3][..]), Value::numbers);
            let size = known.and_then(|known| {
                let mut size: Vec<Number> =
                    known.iter().copied().chain([Number::Uint(1); 3]).take(3).collect();
                size[axis] = self.scope.evaluate(value)?.numbers()?[0].cast(Scalar::Uint);
                Ok(Value::of(&size))
            });
            let size = size.unwrap_or_else(|cause| Value::Opaque([3].into(), cause.into()));
            self.scope.constants.insert("gl_WorkGroupSize".into(), size);
        }
    }

    /// A declaration with no body.
    fn simple(&mut self, tokens: &[Token]) {
        let keyword = tokens.iter().position(|token| token.is("uniform") || token.is("buffer"));
        // A variable has a type and a name after its keyword. A default has at most the host's macro.
        // Before version 4.30, `buffer` can be that name.
        let is_default = |&keyword: &usize| {
            let follows_type =
                tokens[..keyword].last().is_some_and(|ty| self.scope.base(&ty.text).is_some());
            skip_all(&tokens[keyword..]).len() < 2 && !follows_type
        };
        match keyword.filter(is_default) {
            Some(keyword) => {
                let is_storage = tokens[keyword].is("buffer");
                self.defaults[usize::from(is_storage)] = Some(self.qualifiers(tokens, is_storage));
            }
            None => self.scope.variables(tokens),
        }
    }

    /// `head { body } after`, where `head` ends in a name. `after` is `None` if it never closes.
    fn braced(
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
        if qualifiers.last().is_some_and(|keyword| keyword.is("struct")) {
            let members = closed("struct")
                .and_then(|_| self.scope.members(owner, body, Qualifiers::default(), false));
            let declared = members.map(|(members, weight)| {
                let fingerprint = fingerprint(&members);
                let doubt = doubt(placeholder, &members);
                Rc::new(Struct {
                    name: name.clone(),
                    at: at.clone(),
                    members,
                    fingerprint,
                    weight,
                    doubt,
                })
            });
            self.scope.structs.insert(name.clone(), declared);
        } else if (has("uniform") || has("buffer"))
            && !has("push_constant")
            && !has("buffer_reference")
        {
            let is_storage = has("buffer");
            let block = closed("block").and_then(|after| {
                let own = self.qualifiers(qualifiers, is_storage)?;
                let inherited = Qualifiers {
                    row_major: own.row_major,
                    align: own.align,
                    ..Qualifiers::default()
                };
                let (members, _) = self.scope.members(owner, body, inherited, is_storage)?;
                let instance = match after {
                    [name, next, ..]
                        if name.kind == Kind::Word && (next.is(";") || next.is("[")) =>
                    {
                        Some(name.text.clone())
                    }
                    _ => None,
                };
                Ok(Block {
                    layout: own.layout,
                    has_vulkan_default: false,
                    binding: own.binding,
                    instance,
                    members,
                })
            });
            let doubt = block.as_ref().ok().and_then(|block| {
                self.scope.block_members(block.instance.as_ref(), &block.members);
                doubt(placeholder, &block.members)
            });
            self.blocks.push(Declared {
                name: name.clone(),
                is_storage,
                at: at.clone(),
                block,
                doubt,
            });
        }
    }

    /// A block's qualifiers, on top of the defaults.
    fn qualifiers(&self, tokens: &[Token], is_storage: bool) -> Result<Qualifiers> {
        let defaults =
            self.defaults[usize::from(is_storage)].clone().unwrap_or(Ok(Qualifiers::default()))?;
        // A word on a line of its own, before a `layout` that says it all, is an engine's marker too.
        let layout = tokens.iter().position(|token| token.is("layout")).unwrap_or(0);
        let markers =
            tokens[..layout].iter().take_while(|token| token.at != tokens[layout].at).count();
        let mut qualifiers = Qualifiers { binding: None, ..defaults };
        match self.scope.qualifiers(&tokens[markers..], &mut qualifiers)? {
            [] => Ok(qualifiers),
            [Token { text, at, .. }, ..] => Err(format!(
                "`{text}` at {at} is no qualifier: if it is the host's macro, pass it in `defines(...)`{}",
                self.scope.skipped
            )),
        }
    }
}

/// From a directive among these members, or inside one of their structs.
fn doubt(placeholder: Option<&Token>, members: &[Member]) -> Option<Doubt> {
    let own = placeholder.map(|Token { text, at, .. }| {
        let cause = format!(
            "`{text}` at {at}, which is no directive of GLSL, so an engine may put members in its place. It is \
             read as nothing. Write those members out or `#include` them, or move the directive out of the braces"
        );
        Doubt { cause: cause.into(), is_error: false }
    });
    own.or_else(|| {
        members.iter().find_map(|member| {
            if let Base::Struct(declared) = &member.base { declared.doubt.clone() } else { None }
        })
    })
}
