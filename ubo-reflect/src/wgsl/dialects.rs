//! Says what one `#` line means to a preprocessor that follows C, and what it means to naga_oil
//! 0.23.
//!
//! naga_oil matches each line against a few patterns, and ignores the rest of the line. It also
//! collects a shader's `#define`s before it looks at any condition. Each resulting difference is a
//! [`Quirk`]:
//!
//! ```wgsl
//! #define N 4            // holds for the whole shader, even from a branch that is off
//! #if A == 1 && B == 1   // is read as `#if A == 1`
//! #elif B == 1           // is skipped
//! #elseifdef B           // is read as `#else`
//! ```
//!
//! tests/composers checks this file against the real naga_oil.

use super::tokens::{WgslToken, is_word};

/// What a directive does to the conditions around the text. A condition is given as it would be
/// written after C's `#if`, so that of `#ifndef N` is `! defined N`.
pub(super) enum ConditionalStep<'a> {
    If(Vec<WgslToken<'a>>),
    ElseIf(Vec<WgslToken<'a>>),
    Else,
    EndIf,
    /// The directive is not a conditional one.
    Other,
}

/// A kind of line that C and naga_oil read differently. The top of this file has an example of
/// each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quirk {
    Define,
    SeveralTerms,
    Elif,
    PlainElse,
}

impl Quirk {
    /// Two phrases for a message: what naga_oil does, and how to write the line so that all
    /// composers agree.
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
pub(super) struct DirectiveLine<'t, 'a> {
    pub keyword: WgslToken<'a>,
    pub rest: &'t [WgslToken<'a>],
}

impl<'t, 'a> DirectiveLine<'t, 'a> {
    /// What this line does in a preprocessor that follows C. Engines spell an else-if in many ways,
    /// so `#elif`, `#elifdef`, `#elseif` and `#else if` are all accepted.
    pub fn step_in_c(self) -> ConditionalStep<'a> {
        let keyword = self.keyword.text;
        let test_after_else = keyword.strip_prefix("else").or(keyword.strip_prefix("el"));
        let step = match keyword {
            "endif" => Some(ConditionalStep::EndIf),
            "else" => {
                let condition = self.after_keyword().and_then(|it| it.condition(it.keyword.text));
                Some(condition.map_or(ConditionalStep::Else, ConditionalStep::ElseIf))
            }
            _ => test_after_else.and_then(|test| self.condition(test)).map(ConditionalStep::ElseIf),
        };
        step.or_else(|| self.condition(keyword).map(ConditionalStep::If))
            .unwrap_or(ConditionalStep::Other)
    }

    /// What this line does in naga_oil, or `None` if naga_oil cannot compose any shader that has
    /// it.
    pub fn step_in_naga_oil(self) -> Option<ConditionalStep<'a>> {
        let keyword = self.keyword.text;
        Some(match keyword {
            "if" | "ifdef" | "ifndef" => ConditionalStep::If(self.first_term()?),
            "else" => self
                .after_keyword()
                .and_then(DirectiveLine::first_term)
                .map_or(ConditionalStep::Else, ConditionalStep::ElseIf),
            _ if keyword.starts_with("else") => ConditionalStep::Else,
            _ if keyword.starts_with("endif") => ConditionalStep::EndIf,
            _ => ConditionalStep::Other,
        })
    }

    /// The way in which naga_oil may read this line otherwise than C does, if there is one.
    pub fn quirk(self) -> Option<Quirk> {
        let is_same = |a: &[WgslToken<'_>], b: &[WgslToken<'_>]| {
            a.iter().map(|it| it.text).eq(b.iter().map(|it| it.text))
        };
        match (self.step_in_c(), self.step_in_naga_oil()?) {
            (ConditionalStep::If(c), ConditionalStep::If(oil))
            | (ConditionalStep::ElseIf(c), ConditionalStep::ElseIf(oil)) => {
                (!is_same(&c, &oil)).then_some(Quirk::SeveralTerms)
            }
            (ConditionalStep::ElseIf(_), ConditionalStep::Other) => Some(Quirk::Elif),
            (ConditionalStep::ElseIf(_) | ConditionalStep::Other, ConditionalStep::Else) => {
                Some(Quirk::PlainElse)
            }
            _ => (self.keyword.text == "define").then_some(Quirk::Define),
        }
    }

    /// If this line is a `#define`, its name and the value that naga_oil gives it: an integer or a
    /// `bool`. naga_oil makes a `bool` of anything else too, such as `4u`, `(4)` or `f32`, and such
    /// a value is `None` here.
    pub fn define_in_naga_oil(self) -> Option<(&'a str, Option<String>)> {
        let ("define", [name, value @ ..]) = (self.keyword.text, self.rest) else { return None };
        let value = match value {
            [] => Some("true".into()),
            _ => simple_value(value).map(|tokens| tokens.iter().map(|token| token.text).collect()),
        };
        Some((name.text, value))
    }

    /// The line without its keyword, such as the `ifdef B` of `#else ifdef B`.
    fn after_keyword(self) -> Option<DirectiveLine<'t, 'a>> {
        let (&keyword, rest) = self.rest.split_first()?;
        Some(DirectiveLine { keyword, rest })
    }

    /// The rest of the line as the condition of `test`, if that is `if`, `ifdef` or `ifndef`.
    fn condition(self, test: &str) -> Option<Vec<WgslToken<'a>>> {
        let words: &[&str] = match test {
            "if" => &[],
            "ifdef" => &["defined"],
            "ifndef" => &["!", "defined"],
            _ => return None,
        };
        let words = words.iter().map(|&text| WgslToken { text, ..self.keyword });
        Some(words.chain(self.rest.iter().copied()).collect())
    }

    /// The condition that naga_oil sees: one name after `ifdef` or `ifndef`, or after `if` a name
    /// that is compared with an integer or a `bool`.
    fn first_term(self) -> Option<Vec<WgslToken<'a>>> {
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
                Some(vec![WgslToken {
                    text: if test == "ifdef" { "false" } else { "true" },
                    ..name
                }])
            }
            (test, _) => DirectiveLine { rest: &[name], ..self }.condition(test),
        }
    }
}

/// The integer or `bool` that `tokens` start with, as naga_oil reads it. A number ends at its
/// point, so `1.5` is 1.
fn simple_value<'a>(tokens: &[WgslToken<'a>]) -> Option<Vec<WgslToken<'a>>> {
    let (sign, rest) = tokens.split_at(usize::from(tokens.first()?.text == "-"));
    let first = rest.first()?;
    let text = first.text.split('.').next()?;
    let is_simple = text.parse::<i64>().is_ok() || sign.is_empty() && text.parse::<bool>().is_ok();
    is_simple.then(|| [sign, &[WgslToken { text, ..*first }]].concat())
}
