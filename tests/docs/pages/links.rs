//! Each relative link leads to a file, and its anchor to a heading there.

use std::path::Path;

use crate::page::{Page, in_repository};

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in Page::all().into_iter().chain([Page::read("CHANGELOG.md")]) {
        let targets = page.prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            // On docs.rs and crates.io, the crate's front page has no repository around it.
            if page.path == "ubo-core/README.md" || !exists(&page.path, target) {
                broken.push(format!("{}: {target}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// Whether `target`, such as `wgpu.md#types`, can be reached from the page at the path `from`.
fn exists(from: &str, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { from.into() } else { Path::new(from).with_file_name(file) };
    if !in_repository(&path).exists() {
        return false;
    }
    anchor.is_empty() || {
        let prose = Page::read(path.to_str().unwrap()).prose;
        prose.lines().filter(|line| line.starts_with('#')).any(|line| anchor_of(line) == anchor)
    }
}

/// GitHub's rule: lower case, no punctuation, and a hyphen for each space.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}
