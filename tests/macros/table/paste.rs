//! Follows the cure of an error word for word, as a user would.

use std::ops::Range;

/// `rust` with the first cure of `error` in it, if that is one that gives code to paste.
pub fn cure(rust: &str, error: &str) -> Option<String> {
    // Text and code take turns. The cure starts in the last text that has a colon.
    let error = error.split(": evaluation of `").next()?;
    let mut pieces: Vec<&str> = error.split('`').collect();
    let start = (0..pieces.len()).step_by(2).rfind(|&at| pieces[at].contains(": "))?;
    pieces[start] = pieces[start].rsplit(": ").next()?;
    let mut source = Source { text: rust.into(), holder: 0 };
    source.follow(&pieces[start..])?;
    Some(source.text)
}

struct Source {
    text: String,
    /// Where the struct starts whose fields the cure names.
    holder: usize,
}

impl Source {
    fn follow(&mut self, cure: &[&str]) -> Option<()> {
        let words = cure[0].trim_end_matches("the fields from ");
        let (range, new, rest) = match (words.split(' ').nth_back(1)?, &cure[1..]) {
            ("in", [name, rest @ ..]) => {
                self.holder = self.text.find(&format!("struct {name} "))?;
                return self.follow(rest);
            }
            ("add", [option, " to ", path, rest @ ..]) => {
                let start = self.field(path)?.start;
                (start..start, format!("{option} "), rest)
            }
            ("add", [new, " at the end of ", name, rest @ ..]) => {
                let start = self.text.find(&format!("struct {name} "))?;
                let end = start + self.text[start..].find('}')?;
                (end..end, format!(", {new}"), rest)
            }
            ("add", [option, rest @ ..]) => {
                let option = match option.starts_with("#[") {
                    true => format!("{option} "),
                    false => format!("#[ubo({option})] "),
                };
                let start = self.text.find("struct ")?;
                (start..start, option, rest)
            }
            ("insert", [new, " before ", name, rest @ ..]) => {
                let start = self.field(name)?.start;
                (start..start, format!("{new}, "), rest)
            }
            ("remove", removed) => {
                let (Range { start, end }, rest) = self.fields(removed)?;
                let comma = usize::from(self.text[end..].starts_with(','));
                (start..end + comma, String::new(), rest)
            }
            ("put", [new, _, removed @ ..]) => {
                let (range, rest) = self.fields(removed)?;
                (range, new.to_string(), rest)
            }
            ("declare", [name, " as ", ty, rest @ ..]) => {
                (self.field(name)?, format!("{name}: {ty}"), rest)
            }
            ("swap", [first, " and ", second, rest @ ..]) => {
                let (first, second) = (self.field(first)?, self.field(second)?);
                let parts = [second.clone(), first.end..second.start, first.clone()];
                (first.start..second.end, parts.map(|part| &self.text[part]).concat(), rest)
            }
            _ => return None,
        };
        self.text.replace_range(range, &new);
        match rest {
            [", and ", ..] => self.follow(&[&["add "], &rest[1..]].concat()),
            [", and add ", ..] => self.follow(rest),
            _ => Some(()),
        }
    }

    /// The name and the type of the last field of `path`.
    fn field(&self, path: &str) -> Option<Range<usize>> {
        let name = format!(" {}: ", path.rsplit('.').next()?);
        let start = self.holder + self.text[self.holder..].find(&name)? + 1;
        Some(start..start + self.text[start..].find([',', '}'])?)
    }

    /// The one field or the run of them that `cure` starts with, and the rest of it.
    fn fields<'a>(&self, cure: &'a [&'a str]) -> Option<(Range<usize>, &'a [&'a str])> {
        match cure {
            [first, " and " | " to ", last, rest @ ..] => {
                Some((self.field(first)?.start..self.field(last)?.end, rest))
            }
            _ => Some((self.field(cure[0])?, &cure[1..])),
        }
    }
}
