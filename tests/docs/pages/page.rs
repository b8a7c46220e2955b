//! Reads the manual's Markdown files, and splits each into prose and blocks of code.

use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch;

pub struct Page {
    /// From the root of the repository, as in `docs/wgpu.md`.
    pub path: String,
    /// The lines outside the blocks of code.
    pub prose: String,
    pub blocks: Vec<CodeBlock>,
}

pub struct CodeBlock {
    /// The word after the opening fence.
    pub language: String,
    pub code: String,
}

/// The file or folder that is at `path` from the root of the repository.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(&scratch::repository()).join(path)
}

impl Page {
    pub fn read(path: &str) -> Page {
        let text = fs::read_to_string(in_repository(path)).unwrap();
        let mut page = Page { path: path.into(), prose: String::new(), blocks: Vec::new() };
        let mut is_in_block = false;
        for line in text.split_inclusive('\n') {
            if let Some(language) = line.strip_prefix("```") {
                is_in_block = !is_in_block;
                if is_in_block {
                    let language = language.trim().into();
                    page.blocks.push(CodeBlock { language, code: String::new() });
                }
            } else if is_in_block {
                page.blocks.last_mut().unwrap().code += line;
            } else {
                page.prose += line;
            }
        }
        page
    }

    /// The two READMEs, and every page in docs/.
    pub fn all() -> Vec<Page> {
        let mut paths = vec!["README.md".to_string(), "ubo-core/README.md".to_string()];
        for entry in fs::read_dir(in_repository("docs")).unwrap() {
            paths.push(format!("docs/{}", entry.unwrap().file_name().to_str().unwrap()));
        }
        paths.sort();
        paths.iter().filter(|path| path.ends_with(".md")).map(|path| Page::read(path)).collect()
    }
}

impl CodeBlock {
    /// A block that shows a file starts with a comment that holds only the file's path.
    pub fn file_path(&self) -> Option<&str> {
        let comment = self.code.lines().next()?.strip_prefix("// ")?;
        (comment.contains('/') && !comment.contains(' ')).then_some(comment)
    }
}
