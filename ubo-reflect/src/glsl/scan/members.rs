//! Reads the text between the braces of a struct or a block into a list of members, each with its
//! name, type, qualifiers and comment. `placing` gives them their offsets later.
//!
//! One declaration may have several members. `float[2] a, b[3];` gives `a` the type `float[2]`, and
//! `b` the type `float[3][2]`: the lengths after a name are the outer ones.

use super::qualifiers::Qualifiers;
use super::scope::GlslScope;
use super::types;
use crate::glsl::errors::GlslError;
use crate::glsl::expr::Declarations;
use crate::glsl::lex::{GlslToken, TokenKind, spell, split};
use crate::{Declaration, Declared, Record, Result, SwitchedOff};

/// How many tokens of a malformed member an error quotes.
const QUOTED_TOKENS: usize = 12;

impl GlslScope {
    /// Reads the `body` of the struct or block that is named by `owner`. Each member starts from
    /// the `inherited` qualifiers. Only a storage block may end in a run-time array.
    pub(super) fn members(
        &self,
        owner: &GlslToken,
        body: &[GlslToken],
        inherited: &Qualifiers,
        is_storage: bool,
    ) -> Result<Record> {
        let GlslToken { text: name, at, .. } = owner.clone();
        if let Some(inner) = body.iter().find(|token| token.is("struct")) {
            return Err(GlslError::InnerStruct { name, at: inner.at.clone() }.into());
        }

        let mut members = Vec::new();
        for tokens in body.split_inclusive(|token| token.is(";")).filter(|it| !it[0].is(";")) {
            self.declaration(tokens, inherited.clone(), &mut members)?;
        }
        if members.is_empty() {
            return Err(GlslError::NoMembers { name, at }.into());
        }
        Record::checked(name, at, members, is_storage)
    }

    /// Reads one declaration, such as `layout(offset = 16) highp float[2] a, b[3];`, and adds its
    /// members to `members`.
    fn declaration(
        &self,
        tokens: &[GlslToken],
        mut qualifiers: Qualifiers,
        members: &mut Vec<Declaration>,
    ) -> Result<()> {
        let malformed = || {
            let text = spell(&tokens[..tokens.len().min(QUOTED_TOKENS)]);
            self.with_import_note(GlslError::NoMember { text, at: tokens[0].at.clone() })
        };
        let [ty, rest @ .., semicolon] = self.qualifiers(tokens, &mut qualifiers)? else {
            return Err(malformed());
        };
        if ty.kind != TokenKind::Word || !semicolon.is(";") {
            return Err(malformed());
        }

        // The type, with any lengths that all the names share.
        let base = self.member_type(ty)?;
        let (inner_lengths, declarators) = self.lengths(rest);
        let inner_lengths = inner_lengths?;
        let brackets = &rest[..rest.len() - declarators.len()];
        let inner_constant = self.specialized_by(brackets);
        let mut inner_defaults = self.laid_out_lengths(brackets)?;
        inner_defaults.truncate(inner_lengths.len());

        for declarator in split(declarators, ",") {
            let [name @ GlslToken { kind: TokenKind::Word, .. }, rest @ ..] = declarator else {
                return Err(malformed());
            };
            let (lengths, []) = self.lengths(rest) else { return Err(malformed()) };
            let mut lengths = lengths?;
            lengths.extend(&inner_lengths);
            // Offsets go by the defaults of specialization constants, so those lengths are kept
            // too.
            let specialized_by = self.specialized_by(rest).or(inner_constant.clone());
            let default_lengths = match specialized_by {
                Some(_) => Some([self.laid_out_lengths(rest)?, inner_defaults.clone()].concat()),
                None => None,
            };
            members.push(Declaration {
                comment: semicolon.comment.clone().or_else(|| tokens[0].comment.clone()),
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

    /// The type that the word `ty` names, or the most helpful error for a word that names none.
    fn member_type(&self, ty: &GlslToken) -> Result<Declared> {
        self.base(&ty.text).unwrap_or_else(|| {
            let GlslToken { text: name, at, .. } = ty.clone();
            Err(match self.switched_off.get(&name).cloned() {
                _ if types::is_exotic(&name) => GlslError::ExoticType { name, at }.into(),
                Some(SwitchedOff { reason, .. }) => {
                    GlslError::TypeSwitchedOff { name, at, reason }.into()
                }
                None if ty.is("atomic_uint") => GlslError::Counter { at }.into(),
                None => self.with_import_note(GlslError::NoType { name, at }),
            })
        })
    }
}
