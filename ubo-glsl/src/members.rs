//! The members of one struct or block.

use crate::constants::Scope;
use crate::declarations::{SwitchedOff, Weight};
use crate::lex::{Kind, Token, spell, split};
use crate::prelude::*;
use crate::qualifiers::Qualifiers;
use crate::{Base, Member, Result, limits, types};

impl Scope {
    /// The members of `owner`. Only a storage block's last one may have a run-time length.
    pub(crate) fn members(
        &self,
        owner: &Token,
        body: &[Token],
        inherited: Qualifiers,
        is_storage: bool,
    ) -> Result<(Vec<Member>, Weight)> {
        let mut members = Vec::new();
        for declaration in body
            .split_inclusive(|token| token.is(";"))
            .filter(|declaration| !declaration[0].is(";"))
        {
            self.declaration(declaration, inherited, &mut members)?;
        }
        let mut names = BTreeSet::new();
        let mut total = Weight::default();
        for (index, member @ Member { name, at, lengths, .. }) in members.iter().enumerate() {
            if !names.insert(name) {
                return Err(format!(
                    "`{name}` at {at} is declared twice in `{}`: remove one",
                    owner.text
                ));
            }
            let may_end = is_storage && index + 1 == members.len();
            if lengths[usize::from(may_end).min(lengths.len())..].contains(&None) {
                return Err(format!(
                    "`{name}` at {at} has no length, which only a storage block's last member may lack: give it one"
                ));
            }
            let weight = weigh(member);
            total.nesting = total.nesting.max(weight.nesting + 1);
            total.members += weight.members + 1;
            total.scalars = total.scalars.saturating_add(weight.scalars);
        }
        let name = &owner.text;
        let at = &owner.at;
        let counts = [
            (total.nesting, limits::TYPE_NESTING, "levels of nested structs and arrays"),
            (total.members, limits::MEMBERS, "members"),
            (total.scalars, limits::SCALARS, "scalars"),
        ];
        match counts.into_iter().find(|(count, limit, _)| count > limit) {
            Some((_, limit, what)) => Err(format!(
                "`{name}` at {at} is past the limit of {limit} {what}: make it smaller"
            )),
            None if members.is_empty() => Err(format!(
                "`{name}` at {at} has no members: add one, or switch one on with `defines(...)`"
            )),
            None => Ok((members, total)),
        }
    }

    /// `layout(offset = 16) highp float[2] a, b[3];`
    fn declaration(
        &self,
        tokens: &[Token],
        mut qualifiers: Qualifiers,
        members: &mut Vec<Member>,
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
        let (inner, rest) = self.lengths(rest);
        let inner = inner?;
        for declarator in split(rest, ",") {
            let [name @ Token { kind: Kind::Word, .. }, rest @ ..] = declarator else {
                return Err(malformed());
            };
            let (lengths, []) = self.lengths(rest) else { return Err(malformed()) };
            let mut lengths = lengths?;
            lengths.extend(&inner);
            members.push(Member {
                name: name.text.clone(),
                at: name.at.clone(),
                comment: end.comment.clone().or_else(|| tokens[0].comment.clone()),
                base: base.clone(),
                lengths,
                row_major: qualifiers.row_major,
                offset: qualifiers.offset,
                align: qualifiers.align,
            });
        }
        Ok(())
    }

    fn member_type(&self, Token { text: name, at, .. }: &Token) -> Result<Base> {
        self.base(name).unwrap_or_else(|| {
            Err(match self.switched_off.get(name) {
                _ if types::is_narrow(name) => format!(
                    "`{name}` at {at} is a GLSL type of 8 or 16 bits, which ubo does not support: pack such \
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

fn weigh(member: &Member) -> Weight {
    let element = match &member.base {
        Base::Basic { columns, rows, .. } => {
            Weight { nesting: 0, members: 0, scalars: usize::from(columns * rows) }
        }
        Base::Handle(_) => Weight { nesting: 0, members: 0, scalars: 1 },
        Base::Struct(declared) => declared.weight,
    };
    Weight {
        nesting: element.nesting + member.lengths.len(),
        scalars: member
            .lengths
            .iter()
            .flatten()
            .fold(element.scalars, |all, len| all.saturating_mul(*len)),
        ..element
    }
}
