//! The files of a shader.

use crate::Location;
use crate::files::{Found, Loader};

use crate::glsl::Result;
use crate::glsl::lex::{Token, lex_comments};
use crate::prelude::*;

pub(crate) struct Lexed {
    pub lines: Vec<Vec<Token>>,
    /// The first `//` comment that ends in a `\`, and the lines if such comments end there.
    pub with_ended_comments: Option<(Location, Vec<Vec<Token>>)>,
}

#[derive(Clone)]
pub(crate) struct Source {
    /// The path as it was written, for messages.
    pub shown: Arc<str>,
    /// The file's one name.
    pub file: Arc<str>,
    pub lexed: Arc<Lexed>,
}

/// Loads each file once, however often it is included or the shader is read.
pub(crate) struct Sources<'a> {
    pub loader: Loader<'a>,
    lexed: BTreeMap<Arc<str>, Arc<Lexed>>,
}

impl<'a> Sources<'a> {
    pub fn new(loader: Loader<'a>) -> Self {
        Sources { loader, lexed: BTreeMap::new() }
    }

    pub fn open(&mut self, found: Found) -> Result<Source> {
        if let Some((file, lexed)) = self.lexed.get_key_value(&*found.file) {
            let shown = found.shown.into();
            return Ok(Source { shown, file: file.clone(), lexed: lexed.clone() });
        }
        let text = self.loader.load(&found)?;
        self.add(found.shown, found.file, &text)
    }

    pub fn add(&mut self, shown: String, file: String, text: &str) -> Result<Source> {
        let shown: Arc<str> = shown.into();
        let file: Arc<str> = file.into();
        let (lines, continued) = lex_comments(text, &shown, true)?;
        let with_ended_comments = continued
            .into_iter()
            .next()
            .and_then(|first| Some((first, lex_comments(text, &shown, false).ok()?.0)));
        let lexed = Arc::new(Lexed { lines, with_ended_comments });
        self.lexed.insert(file.clone(), lexed.clone());
        Ok(Source { shown, file, lexed })
    }
}
