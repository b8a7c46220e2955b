//! The members of one struct or block.

use crate::{Declaration, Declared, Record, SwitchedOff};

use super::qualifiers::Qualifiers;
use super::scope::Scope;
use super::types;
use crate::glsl::Result;
use crate::glsl::expr::Declarations;
use crate::glsl::lex::{Kind, Token, spell, split};

impl Scope {
    /// The body of `owner`, not yet placed. Only a storage block's last member may have a run-time length.
    pub(super) fn members(
        &self,
        owner: &Token,
        body: &[Token],
        inherited: &Qualifiers,
        is_storage: bool,
    ) -> Result<Record> {
        if let Some(Token { at, .. }) = body.iter().find(|token| token.is("struct")) {
            return Err(format!(
                "a struct cannot be defined inside `{}`, as the one at {at} is: give it a name, and declare it before",
                owner.text
            ));
        }
        let mut members = Vec::new();
        for declaration in body
            .split_inclusive(|token| token.is(";"))
            .filter(|declaration| !declaration[0].is(";"))
        {
            self.declaration(declaration, inherited.clone(), &mut members)?;
        }
        let Token { text: name, at, .. } = owner;
        if members.is_empty() {
            return Err(format!(
                "`{name}` at {at} has no members: add one, or switch one on with `defines(...)`"
            ));
        }
        Ok(Record::checked(name.clone(), at.clone(), members, is_storage)?)
    }

    /// `layout(offset = 16) highp float[2] a, b[3];`
    fn declaration(
        &self,
        tokens: &[Token],
        mut qualifiers: Qualifiers,
        members: &mut Vec<Declaration>,
    ) -> Result<()> {
        let malformed = || {
            let text = spell(&tokens[..tokens.len().min(12)]);
            let at = &tokens[0].at;
            format!(
                "cannot read `{text}` at {at} as a member: write `type name;`, or pass the host's macros in `defines(...)`{}",
                self.skipped
            )
        };
        let [ty, rest @ .., end] = self.qualifiers(tokens, &mut qualifiers)? else {
            return Err(malformed());
        };
        if ty.kind != Kind::Word || !end.is(";") {
            return Err(malformed());
        }
        let base = self.member_type(ty)?;
        let (inner, after) = self.lengths(rest);
        let inner = inner?;
        let brackets = &rest[..rest.len() - after.len()];
        let inner_constant = self.specialized_by(brackets);
        let inner_defaults = self.laid_out_lengths(brackets)?;
        for declarator in split(after, ",") {
            let [name @ Token { kind: Kind::Word, .. }, rest @ ..] = declarator else {
                return Err(malformed());
            };
            let (lengths, []) = self.lengths(rest) else { return Err(malformed()) };
            let mut lengths = lengths?;
            lengths.extend(&inner);
            let specialized_by = self.specialized_by(rest).or(inner_constant.clone());
            let default_lengths = match specialized_by {
                Some(_) => Some([self.laid_out_lengths(rest)?, inner_defaults.clone()].concat()),
                None => None,
            };
            members.push(Declaration {
                comment: end.comment.clone().or_else(|| tokens[0].comment.clone()),
                specialized_by,
                default_lengths,
                at: name.at.clone(),
                row_major: qualifiers.row_major,
                offset: qualifiers.offset,
                align: qualifiers.align,
                ..Declaration::new(name.text.clone(), base.clone().arrays(&lengths))
            });
        }
        Ok(())
    }

    fn member_type(&self, Token { text: name, at, .. }: &Token) -> Result<Declared> {
        self.base(name).unwrap_or_else(|| {
            Err(match self.switched_off.get(name) {
                _ if types::is_exotic(name) => format!(
                    "`{name}` at {at} is a GLSL type that ubo does not support: pack such \
                     values into a `uint`, and unpack them in the shader, or leave this block out"
                ),
                Some(SwitchedOff { reason, .. }) => {
                    format!("the type `{name}` at {at} is {reason}: switch it on with `defines(...)`")
                }
                None if &**name == "atomic_uint" => {
                    format!("`{name}` at {at} is a GLSL type that no block can hold: use a `uint` with `atomicAdd`")
                }
                None => format!(
                    "`{name}` at {at} is no type that a block can hold: declare the struct before this line, \
                     or pass the host's macro in `defines(...)`{}",
                    self.skipped
                ),
            })
        })
    }
}
