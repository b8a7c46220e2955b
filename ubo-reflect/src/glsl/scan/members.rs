//! The members of one struct or block.

use super::qualifiers::Qualifiers;
use super::scope::Scope;
use super::types;
use crate::glsl::errors::Unreadable;
use crate::glsl::expr::Declarations;
use crate::glsl::lex::{Kind, Token, spell, split};
use crate::{Declaration, Declared, Record, Result, SwitchedOff};

impl Scope {
    /// The body of `owner`, not yet placed. Only a storage block may end in a run-time array.
    pub(super) fn members(
        &self,
        owner: &Token,
        body: &[Token],
        inherited: &Qualifiers,
        is_storage: bool,
    ) -> Result<Record> {
        let Token { text: name, at, .. } = owner.clone();
        if let Some(inner) = body.iter().find(|token| token.is("struct")) {
            return Err(Unreadable::InnerStruct { name, at: inner.at.clone() }.into());
        }
        let mut members = Vec::new();
        for tokens in body.split_inclusive(|token| token.is(";")).filter(|it| !it[0].is(";")) {
            self.declaration(tokens, inherited.clone(), &mut members)?;
        }
        if members.is_empty() {
            return Err(Unreadable::NoMembers { name, at }.into());
        }
        Record::checked(name, at, members, is_storage)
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
            self.noting(Unreadable::NoMember { text, at: tokens[0].at.clone() })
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
        let mut inner_defaults = self.laid_out_lengths(brackets)?;
        inner_defaults.truncate(inner.len());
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

    fn member_type(&self, ty: &Token) -> Result<Declared> {
        self.base(&ty.text).unwrap_or_else(|| {
            let Token { text: name, at, .. } = ty.clone();
            Err(match self.switched_off.get(&name).cloned() {
                _ if types::is_exotic(&name) => Unreadable::ExoticType { name, at }.into(),
                Some(SwitchedOff { reason, .. }) => {
                    Unreadable::TypeSwitchedOff { name, at, reason }.into()
                }
                None if ty.is("atomic_uint") => Unreadable::Counter { at }.into(),
                None => self.noting(Unreadable::NoType { name, at }),
            })
        })
    }
}
