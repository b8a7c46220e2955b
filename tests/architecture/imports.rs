//! Finds the files that each file of a crate imports, by following paths through re-exports.

use std::collections::{BTreeMap, BTreeSet};

/// As in `["pack", "lists"]`. The crate's root is empty.
pub type Module = Vec<String>;

/// For each module, the others that define a name which it imports or writes a path to. `sources`
/// has each module's code. A re-export is no import.
pub fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let scopes: BTreeMap<&Module, Vec<Use>> =
        sources.iter().map(|(module, code)| (module, paths(code))).collect();
    let of = |module: &Module| {
        let imported = scopes[module].iter().filter(|found| !found.is_reexport);
        let definers = imported.filter_map(|found| definer(&scopes, module, &found.path));
        definers.filter(|definer| definer != module).collect()
    };
    sources.keys().map(|module| (module.clone(), of(module))).collect()
}

/// Each ring of modules that import one another, as in `a -> b::c -> a`.
pub fn cycles(mut imports: BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    let mut rings = Vec::new();
    let mut chain: Vec<Module> = Vec::new();
    // Follows one import at a time, and forgets each that it has followed.
    while let Some(last) = chain.last().or(imports.keys().next()).cloned() {
        chain.extend(chain.is_empty().then(|| last.clone()));
        let Some(next) = imports.get_mut(&last).and_then(BTreeSet::pop_first) else {
            imports.remove(&last);
            chain.pop();
            continue;
        };
        match chain.iter().position(|seen| *seen == next) {
            Some(start) => {
                let names = chain[start..].iter().chain([&next]).map(|module| module.join("::"));
                rings.push(names.collect::<Vec<_>>().join(" -> "));
            }
            None => chain.push(next),
        }
    }
    rings
}

struct Use {
    path: Vec<String>,
    /// The name that a `use` brings into scope. It is empty for a path inside other code.
    name: String,
    is_reexport: bool,
}

/// The module that defines `path`, as it is written in `from`. `None` if another crate does.
fn definer(scopes: &BTreeMap<&Module, Vec<Use>>, from: &Module, path: &[String]) -> Option<Module> {
    let mut module = from.clone();
    for (index, segment) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(segment)].concat();
        let is_alias = |found: &&Use| found.name == *segment && found.path[0] != *segment;
        match &**segment {
            "crate" => module.clear(),
            "super" => module.truncate(module.len().saturating_sub(1)),
            "self" => {}
            _ if scopes.contains_key(&child) => module = child,
            _ => match scopes[&module].iter().find(is_alias) {
                Some(found) => {
                    return definer(scopes, &module, &[&found.path, &path[index + 1..]].concat());
                }
                None => return (index > 0).then_some(module),
            },
        }
    }
    Some(module)
}

/// Each path in `code` that has a `::` or a `use`, with groups in braces written out.
fn paths(code: &str) -> Vec<Use> {
    let tokens = tokens(code);
    let mut found = Vec::new();
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        let before = &tokens[..tokens.len() - rest.len()];
        rest = match (*first, others) {
            ("use", _) => {
                let is_reexport = matches!(before, [.., "pub"] | [.., "pub", "(", _, ")"]);
                tree(others, Vec::new(), Some(is_reexport), &mut found)
            }
            (_, ["::", ..]) if is_word(first) && !matches!(before, [.., "::" | "$" | "#"]) => {
                tree(rest, Vec::new(), None, &mut found)
            }
            _ => others,
        };
    }
    found
}

/// Reads one path or group, and gives the tokens after it. `in_use` says whether it is a re-export.
fn tree<'a>(
    mut tokens: &'a [&'a str],
    mut path: Vec<String>,
    in_use: Option<bool>,
    found: &mut Vec<Use>,
) -> &'a [&'a str] {
    loop {
        match tokens {
            ["{", ..] if in_use.is_some() => {
                while let ["{" | ",", rest @ ..] = tokens {
                    tokens = tree(rest, path.clone(), in_use, found);
                }
                return &tokens[1..];
            }
            [word, "::", rest @ ..] if is_word(word) => {
                path.push(word.to_string());
                tokens = rest;
            }
            [word, rest @ ..] if is_word(word) || *word == "*" => {
                path.extend((*word != "self").then(|| word.to_string()));
                let (name, rest) = match rest {
                    _ if in_use.is_none() => (String::new(), rest),
                    ["as", name, rest @ ..] => (name.to_string(), rest),
                    _ => (path[path.len() - 1].clone(), rest),
                };
                found.push(Use { path, name, is_reexport: in_use == Some(true) });
                return rest;
            }
            _ => return tokens,
        }
    }
}

fn is_word(token: &str) -> bool {
    token.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// Words, `::` and single marks, without comments.
pub fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for line in code.lines() {
        let mut rest = line.split("//").next().unwrap().trim_start();
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let len = match word.unwrap_or(rest.len()) {
                0 if rest.starts_with("::") => 2,
                0 => first.len_utf8(),
                len => len,
            };
            tokens.push(&rest[..len]);
            rest = rest[len..].trim_start();
        }
    }
    tokens
}
