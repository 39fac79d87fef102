//! The parts of `src` depend on one another only as docs/architecture.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

use crate::support::{read, stem};

/// The first name of each path in `a::b` or `{a::b, c}`.
fn heads(tree: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = tree else { return vec![tree.to_string()] };
    let tokens: Vec<_> = group.stream().into_iter().collect();
    tokens.split(|it| it.to_string() == ",").filter_map(<[_]>::first).flat_map(heads).collect()
}

/// What some code takes from the root of its crate. It lies `depth` modules below that.
fn taken_from_root(code: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<_> = code.into_iter().collect();
    let word = |at: usize| match tokens.get(at) {
        Some(TokenTree::Group(_)) | None => String::new(),
        Some(token) => token.to_string(),
    };
    for (at, token) in tokens.iter().enumerate() {
        let supers = (at..).step_by(3).take_while(|&it| word(it) == "super").count();
        let steps = if word(at) == "crate" { 1 } else { supers * usize::from(supers == depth) };
        let is_module = at >= 2 && word(at - 2) == "mod";
        match token {
            TokenTree::Group(_) if is_module && word(at - 1) == "tests" => {}
            TokenTree::Group(it) => {
                taken_from_root(it.stream(), depth + usize::from(is_module), names)
            }
            _ if steps > 0 && word(at + 3 * steps - 1) == ":" => {
                names.extend(heads(&tokens[at + 3 * steps]))
            }
            _ => {}
        }
    }
}

fn uses(code: &str, depth: usize) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    taken_from_root(code.parse().unwrap(), depth, &mut names);
    names
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|it| sources(&it.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.into())),
    }
}

#[test]
fn every_way_of_reaching_the_root_is_seen() {
    let code =
        "use crate::{a::X, b::{Y, Z}}; use super::super::c; use super::sibling; pub(crate) fn f() {
                    crate::Game::new(); m!(crate :: d :: E); \"crate::text\"; /* crate::comment */ }
                mod inner { use super::super::near; use super::super::super::e; }
                mod tests { use crate::anything; }";
    assert_eq!(Vec::from_iter(uses(code, 2)), ["Game", "a", "b", "c", "d", "e"]);
}

/// A name that the root re-exports is no part, so using one fails too.
#[test]
fn each_part_uses_only_those_above_it_in_the_map() {
    let map = read("docs/architecture.md");
    let table = map.split("| part | job |").nth(1).unwrap().split("\n\n").next().unwrap();
    let parts: Vec<_> = table.lines().filter_map(|line| line.split('`').nth(1)).collect();
    let mut used = BTreeMap::<String, BTreeSet<String>>::new();
    for file in sources(Path::new("src")) {
        let part = stem(Path::new(file.iter().nth(1).unwrap()));
        // These are crates, whose roots are their own.
        if ["wasm", "python"].contains(&part) {
            used.entry(part.into()).or_default();
        } else if !["lib", "main"].contains(&part) && !stem(&file).ends_with("tests") {
            let depth = file.iter().count() - 1 - usize::from(stem(&file) == "mod");
            used.entry(part.into()).or_default().extend(uses(&read(&file), depth));
        }
    }
    assert_eq!(Vec::from_iter(used.keys()), Vec::from_iter(BTreeSet::from_iter(parts.clone())));
    for (at, part) in parts.iter().enumerate() {
        let stray: Vec<_> =
            used[*part].iter().filter(|it| !parts[..=at].contains(&it.as_str())).collect();
        assert!(stray.is_empty(), "{part} uses {stray:?}");
    }
}
