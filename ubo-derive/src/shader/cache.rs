//! Remembers the last few shaders that were read, since many structs may name one file.
//!
//! An editor keeps this library loaded while files change. So each reading records every question
//! that it asked of the disk, with the answer. A shader is used again only if the disk still gives
//! all the same answers.

use std::cell::RefCell;
use std::io;
use std::sync::{Arc, Mutex};

use ubo_reflect::{Disk, Files, ReadOptions, Result, Shader};

const MOST_KEPT: usize = 8;

/// The shaders that are kept, with the one that was parsed last first.
static CACHE: Mutex<Vec<Arc<CachedShader>>> = Mutex::new(Vec::new());

struct CachedShader {
    /// What was asked for, as text: the root folder, the path and the options.
    request: String,
    answers: Vec<Answer>,
    shader: Arc<Shader>,
}

/// A call of [`Files`], with its arguments and its result.
enum Answer {
    Locate(String, Option<String>),
    Load(String, usize, Option<Vec<u8>>),
    List(String, Vec<(String, bool)>),
    Peek(String, usize, Vec<u8>),
}

/// As [`ubo_reflect::read_file`], but from the cache if it can be. Either way, `disk` notes the
/// files that the shader is made of.
pub fn read_file(disk: &mut Disk, path: &str, options: &ReadOptions) -> Result<Arc<Shader>> {
    disk.check_variables(path, options)?;
    let request = format!("{:?}", (&disk.root, path, options));
    let cache = || CACHE.lock().expect("nothing panics while the list is locked");
    let earlier = cache().iter().find(|cached| cached.request == request).cloned();

    let loaded_before = disk.loaded.len();
    if let Some(earlier) = earlier.filter(|it| it.answers.iter().all(|answer| answer.holds(disk))) {
        return Ok(earlier.shader.clone());
    }
    // Forget the files that were loaded only to find the cached shader stale.
    disk.loaded.truncate(loaded_before);

    let mut recorder = Recorder { disk, answers: RefCell::default() };
    let shader = Arc::new(ubo_reflect::read_path(&mut recorder, path, options)?);
    let mut cache = cache();
    cache.retain(|cached| cached.request != request);
    cache.truncate(MOST_KEPT - 1);
    let answers = recorder.answers.into_inner();
    cache.insert(0, Arc::new(CachedShader { request, answers, shader: shader.clone() }));
    Ok(shader)
}

impl Answer {
    /// Whether `disk` gives this answer again.
    fn holds(&self, disk: &mut Disk) -> bool {
        match self {
            Answer::Locate(path, file) => disk.locate(path) == *file,
            Answer::Load(file, limit, bytes) => disk.load(file, *limit).ok() == *bytes,
            Answer::List(folder, names) => disk.list(folder) == *names,
            Answer::Peek(path, limit, bytes) => disk.peek(path, *limit) == *bytes,
        }
    }
}

/// Passes each call on to `disk`, and records it.
struct Recorder<'a> {
    disk: &'a mut Disk,
    answers: RefCell<Vec<Answer>>,
}

impl Files for Recorder<'_> {
    fn locate(&self, path: &str) -> Option<String> {
        let file = self.disk.locate(path);
        self.answers.borrow_mut().push(Answer::Locate(path.into(), file.clone()));
        file
    }

    fn load(&mut self, file: &str, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.disk.load(file, limit);
        self.answers.get_mut().push(Answer::Load(file.into(), limit, bytes.as_ref().ok().cloned()));
        bytes
    }

    fn with_variable_filled_in(&self, path: &str) -> Option<String> {
        self.disk.with_variable_filled_in(path)
    }

    fn list(&self, folder: &str) -> Vec<(String, bool)> {
        let names = self.disk.list(folder);
        self.answers.borrow_mut().push(Answer::List(folder.into(), names.clone()));
        names
    }

    fn peek(&self, path: &str, limit: usize) -> Vec<u8> {
        let bytes = self.disk.peek(path, limit);
        self.answers.borrow_mut().push(Answer::Peek(path.into(), limit, bytes.clone()));
        bytes
    }
}
