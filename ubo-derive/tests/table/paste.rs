//! Follows the cure of an error word for word, as a user would.

/// `rust` with the first cure of `error` in it, if that is one that gives code to paste.
pub fn cure(rust: &str, error: &str) -> Option<String> {
    // Text and code take turns. The cure starts in the last text that has a colon.
    let error = error.split(": evaluation of `").next()?;
    let pieces: Vec<&str> = error.split('`').collect();
    let start = (0..pieces.len()).step_by(2).rfind(|&at| pieces[at].contains(": "))?;
    let verb = pieces[start].rsplit(": ").next()?;
    let mut rust = rust.to_owned();
    let (range, new) = match (verb, &pieces[start + 1..]) {
        ("insert " | "add ", [new, " before ", path, ..]) => {
            let (start, ..) = field(&rust, path)?;
            (start..start, format!("{new}, "))
        }
        ("add ", [new, " at the end of ", name, ..]) => (end_of(&rust, name)?, format!(", {new}")),
        ("remove ", [path, ..]) => {
            let (start, _, end) = field(&rust, path)?;
            (start..end + usize::from(rust[end..].starts_with(',')), String::new())
        }
        (_, [path, " as ", ty, ..]) if verb.ends_with("declare ") => {
            (type_of(&rust, path)?, ty.to_string())
        }
        ("make ", [path, _, ty, " does"]) => (type_of(&rust, path)?, ty.to_string()),
        ("put ", [new, " in place of ", path, ..]) => {
            let (start, _, end) = field(&rust, path)?;
            (start..end, new.to_string())
        }
        _ => return None,
    };
    rust.replace_range(range, &new);
    match error.split_once("`, and ") {
        Some((_, more)) if more.contains('`') => cure(&rust, &format!(": {more}")),
        _ => Some(rust),
    }
}

/// Where the last field of `path` starts, where its type does, and where it ends.
fn field(rust: &str, path: &str) -> Option<(usize, usize, usize)> {
    let name = format!(" {}: ", path.rsplit('.').next()?);
    let start = rust.find(&name)?;
    Some((start + 1, start + name.len(), start + rust[start..].find([',', '}'])?))
}

fn type_of(rust: &str, path: &str) -> Option<std::ops::Range<usize>> {
    field(rust, path).map(|(_, start, end)| start..end)
}

/// The empty range before the brace that closes the struct `name`.
fn end_of(rust: &str, name: &str) -> Option<std::ops::Range<usize>> {
    let start = rust.find(&format!("struct {name} "))?;
    let end = start + rust[start..].find('}')?;
    Some(end..end)
}
