//! The WGSL reader.

// naga parses the text and resolves its types. It keeps no member's line, `@align` or `@size`, and it
// has few limits, so `tokens` and `outline` look at the text first. `blocks` puts the two together.

mod blocks;
mod outline;
mod tokens;

use crate::{Files, Input, Location, Options, Shader};
use ubo_layout::Language;

type Result<T> = std::result::Result<T, String>;

use outline::Outline;

/// Each is far above real use. They keep a wrong file from hanging or crashing the compiler.
mod limits {
    pub const SOURCE_BYTES: usize = 4 << 20;
    pub const DECLARATIONS: usize = if cfg!(target_family = "wasm") { 2048 } else { 16_384 };
    /// Of brackets of any kind.
    pub const NESTING: usize = if cfg!(target_family = "wasm") { 32 } else { 128 };
    /// Operators, calls and `else`s that lie inside one another, as all of `a + b + c` do.
    pub const CHAIN: usize = if cfg!(target_family = "wasm") { 128 } else { 1024 };
}

pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &Options,
) -> crate::Result<Shader> {
    let (_, found, text) = crate::files::Loader::start(files, input, options)?;
    Ok(read_bytes(text.as_bytes(), &found.shown)?)
}

fn read_bytes(bytes: &[u8], path: &str) -> Result<Shader> {
    let name = if path.is_empty() { "this text" } else { path };
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(format!(
            "{name} is past the size limit of {} MiB: move the blocks to a file of their own",
            limits::SOURCE_BYTES >> 20
        ));
    }
    if bytes.len() > 8 && bytes[..4].contains(&0) {
        return Err(format!(
            "{name} starts with NUL bytes, as UTF-16 and SPIR-V do: save it as UTF-8 text"
        ));
    }
    let text = String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let lines = Lines::new(&text, path);
    let outline = Outline::new(&text, &tokens::lex(&text, &lines)?, &lines);
    let blocks = with_deep_stack(|| {
        // The probes' own mistakes would only echo those of the text.
        let module = parse(&(text.clone() + &outline.probes), &lines)
            .or_else(|error| parse(&text, &lines).and(Err(error)))?;
        Ok(blocks::convert(&module, &outline, &lines))
    })?;
    Ok(Shader::new(path.into(), Language::Wgsl, blocks))
}

fn parse(text: &str, lines: &Lines) -> Result<naga::Module> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let (span, label) = error.labels().next().unwrap_or_default();
        let at = lines.at(span.to_range().map_or(0, |range| range.start));
        let label = if label.is_empty() || error.message().contains(label) {
            String::new()
        } else {
            format!(" ({label})")
        };
        let cause: String = error.message().chars().chain(label.chars()).take(512).collect();
        format!("cannot read the WGSL at {at}: {cause}")
    })
}

/// naga recurses for each operator, and a debug build of it takes tens of kilobytes for each level.
/// Only the pages that it touches take memory.
#[cfg(not(target_family = "wasm"))]
fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .name("ubo-wgsl".into())
            .stack_size(128 << 20)
            .spawn_scoped(scope, work);
        let thread = thread.map_err(|error| {
            format!("cannot start a thread to read WGSL on ({error}): free some memory")
        })?;
        thread.join().unwrap_or_else(|_| {
            Err("naga panicked on this WGSL: pass just the declarations of the blocks".into())
        })
    })
}

/// There are no threads here, so the limits are lower.
#[cfg(target_family = "wasm")]
fn with_deep_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    work()
}

/// Turns a position in the text into a location.
struct Lines {
    file: std::sync::Arc<str>,
    ends: Vec<usize>,
}

impl Lines {
    fn new(text: &str, path: &str) -> Lines {
        Lines {
            file: path.into(),
            ends: text.trim_end().match_indices('\n').map(|(position, _)| position).collect(),
        }
    }

    fn at(&self, position: usize) -> Location {
        Location {
            file: self.file.clone(),
            line: self.ends.partition_point(|&end| end < position) + 1,
            is_imported: false,
        }
    }
}
