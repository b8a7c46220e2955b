//! What the text says of each struct's members, beyond their types.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use crate::Location;

use crate::wgsl::Lines;
use crate::wgsl::tokens::Token;

#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// By the names of the struct and the member.
    pub members: HashMap<(&'a str, &'a str), Written>,
    /// More WGSL: a constant for each `@align` and `@size`, so that naga works their values out.
    pub probes: String,
}

pub(crate) struct Written {
    pub at: Location,
    pub comment: Option<Arc<str>>,
    /// The names of the probes.
    pub align: Option<String>,
    pub size: Option<String>,
}

impl<'a> Outline<'a> {
    /// Where the text is no WGSL this finds nonsense, but naga refuses it then.
    pub fn new(text: &'a str, tokens: &[Token<'a>], lines: &Lines) -> Outline<'a> {
        let mut outline = Outline::default();
        for declaration in tokens.split(|token| token.text == "struct").skip(1) {
            let [name, _, body @ ..] = declaration else { continue };
            let mut rest = &body[..body.iter().position(|token| token.text == "}").unwrap_or(0)];
            while let Some(after) = outline.member(text, name.text, rest, lines) {
                rest = after;
            }
        }
        outline
    }

    /// Reads `@align(16) name: type,`, and gives what follows it.
    fn member<'t>(
        &mut self,
        text: &str,
        owner: &'a str,
        tokens: &'t [Token<'a>],
        lines: &Lines,
    ) -> Option<&'t [Token<'a>]> {
        let mut rest = tokens;
        let mut align = None;
        let mut size = None;
        while let [Token { text: "@", .. }, attribute, after @ ..] = rest {
            rest = after;
            if after.first()?.text == "(" {
                let close = closing(after)?;
                let arguments = &text[after[0].start..=after[close].start];
                match attribute.text {
                    "align" => align = Some(self.probe(arguments)),
                    "size" => size = Some(self.probe(arguments)),
                    _ => {}
                }
                rest = &after[close + 1..];
            }
        }
        let name = rest.first()?;
        // A comma inside a type is followed by no `name:` and no attribute.
        let ends = |index: usize| {
            rest[index].text == ","
                && rest.get(index + 1).is_none_or(|next| {
                    next.text == "@" || rest.get(index + 2).is_some_and(|colon| colon.text == ":")
                })
        };
        let end = (0..rest.len()).find(|&index| ends(index)).unwrap_or(rest.len() - 1);
        let comment = words(rest[end].after.unwrap_or(&text[tokens[0].above.clone()]));
        self.members
            .insert((owner, name.text), Written { at: lines.at(name.start), comment, align, size });
        Some(&rest[end + 1..])
    }

    fn probe(&mut self, arguments: &str) -> String {
        let name = format!("ubo_probe_{}", self.probes.len());
        write!(self.probes, "\nconst {name} = u32{arguments};").expect("a string takes any text");
        name
    }
}

/// The index of the `)` that matches the `(` which `tokens` start with.
fn closing(tokens: &[Token<'_>]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0
    })
}

/// Comments, without their marks.
fn words(comments: &str) -> Option<Arc<str>> {
    let lines = comments
        .lines()
        .map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim_end_matches("*/").trim());
    let words = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    (!words.is_empty()).then(|| words.into())
}
