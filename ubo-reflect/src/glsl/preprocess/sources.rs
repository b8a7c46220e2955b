//! The files of a shader.

use crate::Location;

use crate::glsl::lex::{Token, lex_comments};
use crate::glsl::{Files, Result, limits};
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
    /// `None` for a text.
    files: Option<&'a mut dyn Files>,
    lexed: BTreeMap<Arc<str>, Arc<Lexed>>,
    bytes: usize,
}

impl<'a> Sources<'a> {
    pub fn new(files: Option<&'a mut dyn Files>) -> Self {
        Sources { files, lexed: BTreeMap::new(), bytes: 0 }
    }

    pub fn has_files(&self) -> bool {
        self.files.is_some()
    }

    pub fn locate(&self, path: &str) -> Option<String> {
        self.files.as_ref()?.locate(path)
    }

    pub fn open(&mut self, shown: &str, file: String) -> Result<Source> {
        let shown = shown.replace('\\', "/");
        if let Some((file, lexed)) = self.lexed.get_key_value(&*file) {
            return Ok(Source { shown: shown.into(), file: file.clone(), lexed: lexed.clone() });
        }
        let bytes = self
            .files
            .as_mut()
            .map_or(Ok(Vec::new()), |files| files.load(&file, limits::SOURCE_BYTES + 1));
        self.add(&shown, file, &bytes.map_err(|error| format!("cannot read {shown}: {error}"))?)
    }

    pub fn add(&mut self, shown: &str, file: String, bytes: &[u8]) -> Result<Source> {
        let name = if shown.is_empty() { "this text" } else { shown };
        self.bytes += bytes.len();
        if self.bytes > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(format!(
                "with {name}, the shader is past the size limit of {limit} MiB: move the blocks to a file of their own"
            ));
        }
        if bytes.len() > 8 && bytes[..4].contains(&0) {
            return Err(format!(
                "{name} starts with NUL bytes, as UTF-16 and SPIR-V do: save it as UTF-8 text"
            ));
        }
        let shown: Arc<str> = shown.into();
        let file: Arc<str> = file.into();
        let text = String::from_utf8_lossy(bytes);
        let (lines, continued) = lex_comments(&text, &shown, true)?;
        let with_ended_comments = continued
            .into_iter()
            .next()
            .and_then(|first| Some((first, lex_comments(&text, &shown, false).ok()?.0)));
        let lexed = Arc::new(Lexed { lines, with_ended_comments });
        self.lexed.insert(file.clone(), lexed.clone());
        Ok(Source { shown, file, lexed })
    }
}
