//! Finds the top-level declarations that blocks depend on, and passes over all else.

use std::rc::Rc;

use super::lex::{Kind, Token};
use super::members::{Qualifiers, Scope, closing, split};
use super::preprocess::Output;
use super::{Block, Declared, Result, Shader, Struct};

pub fn scan(path: &str, source: Output) -> Result<Shader> {
    let mut scanner = Scanner {
        scope: Scope::new(source.switched_off),
        defaults: Default::default(),
        blocks: Vec::new(),
    };
    let (mut rest, mut unclosed) = (&source.tokens[..], None);
    while !rest.is_empty() {
        let end =
            rest.iter().position(|token| token.is(";") || token.is("{")).unwrap_or(rest.len());
        let head = &rest[..end];
        refuse_faults(head)?;
        if rest.get(end).is_none_or(|token| token.is(";")) {
            scanner.simple(head);
            rest = rest.get(end + 1..).unwrap_or_default();
            continue;
        }
        let close = closing(&rest[end..], "{", "}").map(|close| end + close);
        let body = &rest[end + 1..close.unwrap_or(rest.len())];
        let after = close.map(|close| &rest[close + 1..]);
        if head.last().is_some_and(|name| name.kind == Kind::Word) {
            refuse_faults(body)?;
            scanner.braced(head, body, after);
        }
        unclosed = close.is_none().then(|| rest[end].at.clone());
        rest = after.unwrap_or_default();
    }
    let (Scanner { scope, blocks, .. }, may_be_webgl) = (scanner, source.may_be_webgl);
    Ok(Shader {
        path: path.into(),
        may_be_webgl,
        blocks,
        switched_off: scope.switched_off,
        unclosed,
    })
}

fn refuse_faults(tokens: &[Token]) -> Result<()> {
    tokens
        .iter()
        .find(|token| token.kind == Kind::Fault)
        .map_or(Ok(()), |fault| Err(fault.text.to_string()))
}

struct Scanner {
    scope: Scope,
    /// From `layout(...) uniform;` and `layout(...) buffer;`.
    defaults: [Option<Result<Qualifiers>>; 2],
    blocks: Vec<Declared>,
}

impl Scanner {
    /// A declaration with no braces.
    fn simple(&mut self, tokens: &[Token]) {
        match tokens.last().map(|last| &*last.text) {
            Some(keyword @ ("uniform" | "buffer")) => {
                let is_storage = keyword == "buffer";
                self.defaults[usize::from(is_storage)] = Some(self.qualifiers(tokens, is_storage));
            }
            _ => self.constants(tokens),
        }
    }

    /// `const int A = 1, B = A + 1`.
    fn constants(&mut self, tokens: &[Token]) {
        let Some(keyword) = tokens.iter().position(|token| token.is("const")) else { return };
        let is_precision = |token: &&Token| ["highp", "mediump", "lowp"].contains(&&*token.text);
        let precision = tokens[keyword + 1..].iter().take_while(is_precision).count();
        let [ty, declarators @ ..] = &tokens[keyword + 1 + precision..] else { return };
        if !["int", "uint", "bool"].contains(&&*ty.text) {
            return;
        }
        for declarator in split(declarators, ",") {
            let [name, _equals, value @ ..] = declarator else { continue };
            let value = self.scope.evaluate(value).map(|value| value.cast(ty.is("uint")));
            self.scope.constants.insert(name.text.clone(), value);
        }
    }

    /// `head { body } after`, where `head` ends in a name. `after` is `None` if it never closes.
    fn braced(&mut self, head: &[Token], body: &[Token], after: Option<&[Token]>) {
        let [qualifiers @ .., Token { text: name, at, .. }] = head else { return };
        let has = |keyword| qualifiers.iter().any(|token| token.is(keyword));
        let closed = |what| {
            after.ok_or_else(|| {
                format!(
                    "{what} `{name}` at {at} never closes: the file may be cut short, so add `}};`"
                )
            })
        };
        if qualifiers.last().is_some_and(|keyword| keyword.is("struct")) {
            let members = closed("struct").and_then(|_| {
                self.scope.members(&head[head.len() - 1], body, Qualifiers::default(), false)
            });
            let declared = members.map(|(members, weight)| {
                Rc::new(Struct { name: name.clone(), at: at.clone(), members, weight })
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
                let (members, _) =
                    self.scope.members(&head[head.len() - 1], body, inherited, is_storage)?;
                let instance = match after {
                    [name, next, ..]
                        if name.kind == Kind::Word && (next.is(";") || next.is("[")) =>
                    {
                        Some(name.text.clone())
                    }
                    _ => None,
                };
                Ok(Block { layout: own.layout, binding: own.binding, instance, members })
            });
            self.blocks.push(Declared { name: name.clone(), is_storage, at: at.clone(), block });
        }
    }

    /// A block's qualifiers, on top of the defaults.
    fn qualifiers(&self, tokens: &[Token], is_storage: bool) -> Result<Qualifiers> {
        let defaults =
            self.defaults[usize::from(is_storage)].clone().unwrap_or(Ok(Qualifiers::default()))?;
        // An engine's marker on a line of its own, before a `layout` that says it all, is harmless.
        let layout = tokens.iter().position(|token| token.is("layout")).unwrap_or(0);
        let markers =
            tokens[..layout].iter().take_while(|token| token.at != tokens[layout].at).count();
        let mut qualifiers = Qualifiers { binding: None, ..defaults };
        match self.scope.qualifiers(&tokens[markers..], &mut qualifiers)? {
            [] => Ok(qualifiers),
            [Token { text, at, .. }, ..] => Err(format!(
                "`{text}` at {at} is no qualifier: if it is the host's macro, pass it in `defines(...)`"
            )),
        }
    }
}
