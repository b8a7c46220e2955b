//! Remembers the last few shaders that were read, since many structs may name one file.
//!
//! An editor keeps this library loaded while files change. So a reading is used again only if the
//! disk gives the same answer to every question that it asked.

use std::cell::RefCell;
use std::io;
use std::sync::{Arc, Mutex};

use ubo_reflect::{Disk, Files, ReadOptions, Result, Shader};

const MOST_KEPT: usize = 8;

static READINGS: Mutex<Vec<Arc<Reading>>> = Mutex::new(Vec::new());

struct Reading {
    /// The root, the path and the options.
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

/// [`ubo_reflect::read_file`], which notes in `disk` what it has loaded either way.
pub fn read_file(disk: &mut Disk, path: &str, options: &ReadOptions) -> Result<Arc<Shader>> {
    disk.check_variables(path, options)?;
    let request = format!("{:?}", (&disk.root, path, options));
    let readings = || READINGS.lock().expect("nothing panics while the list is locked");
    let earlier = readings().iter().find(|reading| reading.request == request).cloned();
    let loaded_before = disk.loaded.len();
    if let Some(earlier) = earlier.filter(|it| it.answers.iter().all(|answer| answer.holds(disk))) {
        return Ok(earlier.shader.clone());
    }
    disk.loaded.truncate(loaded_before);

    let mut recorder = Recorder { disk, answers: RefCell::default() };
    let shader = Arc::new(ubo_reflect::read_path(&mut recorder, path, options)?);
    let mut readings = readings();
    readings.retain(|reading| reading.request != request);
    readings.truncate(MOST_KEPT - 1);
    let answers = recorder.answers.into_inner();
    readings.insert(0, Arc::new(Reading { request, answers, shader: shader.clone() }));
    Ok(shader)
}

impl Answer {
    fn holds(&self, disk: &mut Disk) -> bool {
        match self {
            Answer::Locate(path, file) => disk.locate(path) == *file,
            Answer::Load(file, limit, bytes) => disk.load(file, *limit).ok() == *bytes,
            Answer::List(folder, names) => disk.list(folder) == *names,
            Answer::Peek(path, limit, bytes) => disk.peek(path, *limit) == *bytes,
        }
    }
}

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
