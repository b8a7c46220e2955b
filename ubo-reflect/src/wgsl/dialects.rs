//! What a `#` line means to a preprocessor that follows C, and what it means to naga_oil 0.23.
//!
//! naga_oil matches each line against a few patterns, and ignores the rest of the line. It also
//! collects a shader's `#define`s before it looks at any condition. tests/composers holds this file
//! to the real naga_oil.

use super::tokens::{Token, is_word};

/// What a directive does to the conditions around the text. A condition is given as C's tokens.
pub(super) enum Step<'a> {
    If(Vec<Token<'a>>),
    ElseIf(Vec<Token<'a>>),
    Else,
    EndIf,
    /// It is no conditional.
    Other,
}

/// A kind of line that the two read differently.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quirk {
    Define,
    SeveralTerms,
    Elif,
    PlainElse,
}

impl Quirk {
    /// What naga_oil does, and how to write it so that all agree.
    pub fn explained(self) -> (&'static str, &'static str) {
        match self {
            Quirk::Define => (
                "takes the last `#define` of a name, even in a branch that is off, for the whole \
                 shader and over the host's value",
                "delete it if the host sets that name, and otherwise keep just one, at the top",
            ),
            Quirk::SeveralTerms => {
                ("reads only the first term of a condition", "nest the conditions")
            }
            Quirk::Elif => ("passes over `#elif`", "write `#else ifdef B` or `#else if B == 1`"),
            Quirk::PlainElse => {
                ("takes this for a plain `#else`", "write `#else ifdef B` or `#else if B == 1`")
            }
        }
    }
}

/// A `#` line: the word after the `#`, and the tokens after that.
#[derive(Clone, Copy)]
pub(super) struct Line<'t, 'a> {
    pub keyword: Token<'a>,
    pub rest: &'t [Token<'a>],
}

impl<'t, 'a> Line<'t, 'a> {
    pub fn step_in_c(self) -> Step<'a> {
        let keyword = self.keyword.text;
        let joined = keyword.strip_prefix("else").or(keyword.strip_prefix("el"));
        let step = match keyword {
            "endif" => Some(Step::EndIf),
            "else" => {
                let condition = self.next_line().and_then(|it| it.condition(it.keyword.text));
                Some(condition.map_or(Step::Else, Step::ElseIf))
            }
            _ => joined.and_then(|test| self.condition(test)).map(Step::ElseIf),
        };
        step.or_else(|| self.condition(keyword).map(Step::If)).unwrap_or(Step::Other)
    }

    /// `None` if naga_oil cannot compose any shader that has this line.
    pub fn step_in_naga_oil(self) -> Option<Step<'a>> {
        let keyword = self.keyword.text;
        Some(match keyword {
            "if" | "ifdef" | "ifndef" => Step::If(self.first_term()?),
            "else" => self.next_line().and_then(Line::first_term).map_or(Step::Else, Step::ElseIf),
            _ if keyword.starts_with("else") => Step::Else,
            _ if keyword.starts_with("endif") => Step::EndIf,
            _ => Step::Other,
        })
    }

    /// How naga_oil may read this line otherwise than C does.
    pub fn quirk(self) -> Option<Quirk> {
        let is_same = |a: &[Token<'_>], b: &[Token<'_>]| {
            a.iter().map(|it| it.text).eq(b.iter().map(|it| it.text))
        };
        match (self.step_in_c(), self.step_in_naga_oil()?) {
            (Step::If(c), Step::If(oil)) | (Step::ElseIf(c), Step::ElseIf(oil)) => {
                (!is_same(&c, &oil)).then_some(Quirk::SeveralTerms)
            }
            (Step::ElseIf(_), Step::Other) => Some(Quirk::Elif),
            (Step::ElseIf(_) | Step::Other, Step::Else) => Some(Quirk::PlainElse),
            _ => (self.keyword.text == "define").then_some(Quirk::Define),
        }
    }

    /// The name of a `#define`, and the value that naga_oil gives it: an integer or a `bool`. It
    /// makes a `bool` of anything else, such as `4u`, `(4)` or `f32`, and that is `None` here.
    pub fn define_in_naga_oil(self) -> Option<(&'a str, Option<String>)> {
        let ("define", [name, value @ ..]) = (self.keyword.text, self.rest) else { return None };
        let value = match value {
            [] => Some("true".into()),
            _ => simple_value(value).map(|tokens| tokens.iter().map(|token| token.text).collect()),
        };
        Some((name.text, value))
    }

    /// The `ifdef B` of `#else ifdef B`.
    fn next_line(self) -> Option<Line<'t, 'a>> {
        let (&keyword, rest) = self.rest.split_first()?;
        Some(Line { keyword, rest })
    }

    /// The rest of the line as the condition of `test`, if that is `if`, `ifdef` or `ifndef`.
    fn condition(self, test: &str) -> Option<Vec<Token<'a>>> {
        let words: &[&str] = match test {
            "if" => &[],
            "ifdef" => &["defined"],
            "ifndef" => &["!", "defined"],
            _ => return None,
        };
        let words = words.iter().map(|&text| Token { text, ..self.keyword });
        Some(words.chain(self.rest.iter().copied()).collect())
    }

    /// The condition that naga_oil sees: one name after `ifdef` or `ifndef`, or after `if` a name
    /// that is compared with an integer or a `bool`.
    fn first_term(self) -> Option<Vec<Token<'a>>> {
        let (&name, after) = self.rest.split_first().filter(|(name, _)| is_word(name.text))?;
        match (self.keyword.text, after) {
            ("if", [operator, value @ ..]) => {
                matches!(operator.text, "==" | "!=" | "<" | "<=" | ">" | ">=").then_some(())?;
                Some([vec![name, *operator], simple_value(value)?].concat())
            }
            ("if", []) => None,
            // To naga_oil `A||B` is one name, which nobody defines.
            (test @ ("ifdef" | "ifndef"), [bar, ..])
                if bar.before.is_empty() && bar.text.starts_with('|') =>
            {
                Some(vec![Token { text: if test == "ifdef" { "false" } else { "true" }, ..name }])
            }
            (test, _) => Line { rest: &[name], ..self }.condition(test),
        }
    }
}

/// The integer or `bool` that `tokens` start with. A number ends at its point.
fn simple_value<'a>(tokens: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let (sign, rest) = tokens.split_at(usize::from(tokens.first()?.text == "-"));
    let first = rest.first()?;
    let text = first.text.split('.').next()?;
    let is_simple = text.parse::<i64>().is_ok() || sign.is_empty() && text.parse::<bool>().is_ok();
    is_simple.then(|| [sign, &[Token { text, ..*first }]].concat())
}
