//! The qualifiers and members of one struct or block.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::declarations::Weight;
use super::evaluate::{Integer, Names, evaluate};
use super::lex::{Kind, Token, spell};
use super::{Base, Member, Result, Struct, limits};

/// Qualifiers that move no byte.
const HARMLESS: [&str; 12] = [
    "uniform",
    "buffer",
    "highp",
    "mediump",
    "lowp",
    "precise",
    "invariant",
    "readonly",
    "writeonly",
    "restrict",
    "coherent",
    "volatile",
];

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub layout: Option<&'static str>,
    pub row_major: bool,
    pub binding: Option<u32>,
    pub offset: Option<usize>,
    pub align: Option<usize>,
}

/// What has been declared so far. A declaration that failed keeps its error for whoever uses it.
pub struct Scope {
    pub constants: HashMap<Rc<str>, Result<Integer>>,
    pub structs: HashMap<Rc<str>, Result<Rc<Struct>>>,
    pub switched_off: HashMap<Rc<str>, Rc<str>>,
}

impl Scope {
    pub fn new(switched_off: HashMap<Rc<str>, Rc<str>>) -> Scope {
        Scope { constants: HashMap::new(), structs: HashMap::new(), switched_off }
    }

    pub fn evaluate(&self, tokens: &[Token]) -> Result<Integer> {
        evaluate(tokens, Names::Constants(&|name| self.constants.get(name).cloned()))
    }

    /// A length, offset or alignment, which is at least `least`.
    fn number(&self, what: &str, tokens: &[Token], least: i64) -> Result<usize> {
        let at = &tokens[0].at;
        let value = self.evaluate(tokens).map_err(|cause| {
            format!("cannot work out the {what} at {at}, since {cause}: if the host sets it, pass it in `defines(...)`")
        })?;
        match value.value() {
            value if (least..=limits::SCALARS as i64).contains(&value) => Ok(value as usize),
            value => Err(format!(
                "the {what} at {at} is {value}: use one from {least} to the limit of {}",
                limits::SCALARS
            )),
        }
    }

    /// Reads the qualifiers that start `tokens`, and returns what follows them.
    pub fn qualifiers<'a>(
        &self,
        mut tokens: &'a [Token],
        qualifiers: &mut Qualifiers,
    ) -> Result<&'a [Token]> {
        loop {
            tokens = match tokens {
                [word, rest @ ..] if HARMLESS.contains(&&*word.text) => rest,
                [word, open, ..] if word.is("layout") && open.is("(") => {
                    let close = closing(tokens, "(", ")").ok_or_else(|| {
                        format!("the `layout(` at {} never closes: add `)`", word.at)
                    })?;
                    split(&tokens[2..close], ",")
                        .try_for_each(|item| self.layout_item(item, qualifiers))?;
                    &tokens[close + 1..]
                }
                _ => return Ok(tokens),
            };
        }
    }

    fn layout_item(&self, item: &[Token], qualifiers: &mut Qualifiers) -> Result<()> {
        let [Token { text, at, .. }, rest @ ..] = item else { return Ok(()) };
        let value =
            rest.split_first().filter(|(equals, value)| equals.is("=") && !value.is_empty());
        // Desktop GLSL ignores case here.
        match (&*text.to_ascii_lowercase(), value.map(|(_, value)| value)) {
            ("binding", Some(value)) => {
                qualifiers.binding =
                    self.evaluate(value).ok().and_then(|binding| binding.value().try_into().ok())
            }
            ("offset", Some(value)) => qualifiers.offset = Some(self.number("offset", value, 0)?),
            ("align", Some(value)) => match self.number("alignment", value, 1)? {
                align if align.is_power_of_two() => qualifiers.align = Some(align),
                align => {
                    return Err(format!("the alignment at {at} is {align}: use a power of two"));
                }
            },
            (_, Some(_)) => {}
            (axis @ ("row_major" | "column_major"), None) => {
                qualifiers.row_major = axis == "row_major"
            }
            (name, None) => {
                let layout = ["std140", "std430", "shared", "packed", "scalar"]
                    .into_iter()
                    .find(|layout| *layout == name);
                qualifiers.layout = Some(layout.ok_or_else(|| {
                    format!("`{text}` at {at} is no layout qualifier of a block: if it is the host's macro, pass it in `defines(...)`")
                })?);
            }
        }
        Ok(())
    }

    /// The members of `owner`. Only a storage block's last one may have a run-time length.
    pub fn members(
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
        let (mut names, mut total) = (HashSet::new(), Weight::default());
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
        let (name, at) = (&owner.text, &owner.at);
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
            let (text, at) = (spell(&tokens[..tokens.len().min(12)]), &tokens[0].at);
            format!(
                "cannot read `{text}` at {at} as a member: write `type name;`, or pass the host's macros in `defines(...)`"
            )
        };
        let [ty, rest @ .., end] = self.qualifiers(tokens, &mut qualifiers)? else {
            return Err(malformed());
        };
        if ty.kind != Kind::Word || !end.is(";") {
            return Err(malformed());
        }
        let base = self.base(ty)?;
        let (inner, rest) = self.lengths(rest)?;
        for declarator in split(rest, ",") {
            let [name @ Token { kind: Kind::Word, .. }, rest @ ..] = declarator else {
                return Err(malformed());
            };
            let (mut lengths, []) = self.lengths(rest)? else { return Err(malformed()) };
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

    fn lengths<'a>(&self, mut tokens: &'a [Token]) -> Result<(Vec<Option<usize>>, &'a [Token])> {
        let mut lengths = Vec::new();
        while tokens.first().is_some_and(|open| open.is("[")) {
            let Some(close) = closing(tokens, "[", "]") else { break };
            let length = (close > 1)
                .then(|| self.number("array length", &tokens[1..close], 1))
                .transpose()?;
            // One level past the limit is enough for the refusal, and each declarator copies these.
            if lengths.len() <= limits::TYPE_NESTING {
                lengths.push(length);
            }
            tokens = &tokens[close + 1..];
        }
        Ok((lengths, tokens))
    }

    fn base(&self, Token { text: name, at, .. }: &Token) -> Result<Base> {
        if let Some(basic) = basic(name) {
            return Ok(basic);
        }
        match (self.structs.get(name), self.switched_off.get(name)) {
            (Some(declared), _) => declared.clone().map(Base::Struct),
            (None, Some(reason)) => Err(format!(
                "the type `{name}` at {at} is {reason}: switch it on with `defines(...)`"
            )),
            (None, None) => Err(format!(
                "`{name}` at {at} is no type that a block can hold: declare the struct before this line, \
                 or pass the host's macro in `defines(...)`"
            )),
        }
    }
}

fn basic(name: &str) -> Option<Base> {
    const SCALARS: [(&str, &str); 5] =
        [("float", ""), ("double", "d"), ("int", "i"), ("uint", "u"), ("bool", "b")];
    SCALARS.into_iter().find_map(|(scalar, prefix)| {
        let has_matrices = matches!(scalar, "float" | "double");
        let (columns, rows) = match *name.strip_prefix(prefix)?.as_bytes() {
            _ if name == scalar => (b'1', b'1'),
            [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (b'1', rows),
            [b'm', b'a', b't', size @ b'2'..=b'4'] if has_matrices => (size, size),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if has_matrices => {
                (columns, rows)
            }
            _ => return None,
        };
        Some(Base::Basic { scalar, columns: columns - b'0', rows: rows - b'0' })
    })
}

fn weigh(member: &Member) -> Weight {
    let element = match &member.base {
        Base::Basic { columns, rows, .. } => {
            Weight { nesting: 0, members: 0, scalars: usize::from(columns * rows) }
        }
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

/// The index of the `close` that matches the first `open`.
pub fn closing(tokens: &[Token], open: &str, close: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += isize::from(token.is(open)) - isize::from(token.is(close));
        depth == 0 && token.is(close)
    })
}

/// Splits at each `separator` that is outside all brackets.
pub fn split<'a>(tokens: &'a [Token], separator: &'a str) -> impl Iterator<Item = &'a [Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += isize::from(token.is("(") || token.is("["))
            - isize::from(token.is(")") || token.is("]"));
        depth == 0 && token.is(separator)
    })
}
