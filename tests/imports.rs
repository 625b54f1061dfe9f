//! No two sibling modules import each other, directly or by way of others.
//!
//! A module counts with all that is inside it, and a re-exported name counts where it is defined. A
//! parent and its children may use each other, and tests may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The words of a path from the crate's root, to a module or to an item.
type Name = Vec<String>;
/// Each module, with the names that it imports or spells out.
type Imports = BTreeMap<Name, Vec<Name>>;

/// Adds each file under a folder, by the path of its module.
fn read_folder(folder: &Path, module: &[String], sources: &mut BTreeMap<Name, String>) {
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = file.file_stem().unwrap().to_str().unwrap();
        let mut name = module.to_vec();
        match stem {
            "tests" | "main" => continue,
            "mod" | "lib" => {}
            _ => name.push(stem.into()),
        }
        if file.is_dir() {
            read_folder(&file, &name, sources);
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(name, fs::read_to_string(&file).unwrap());
        }
    }
}

/// The paths in a file, less its comments and tests. `a::{b, c}` gives `a::b` and `a::c`.
fn paths_in(source: &str) -> Vec<String> {
    let lines: Vec<_> = source.lines().map(|line| line.split("//").next().unwrap()).collect();
    let code = lines.join("\n");
    let code =
        code.split("#[cfg(test)]\nmod tests {").next().unwrap().replace("pub(in ", "pub(in_");
    let (mut paths, mut prefixes) = (Vec::new(), vec![String::new()]);
    let is_a_break = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
    for piece in code.split_inclusive(is_a_break) {
        let word = piece.trim_end_matches(is_a_break);
        let path = format!("{}{word}", prefixes.last().unwrap());
        if piece.ends_with("::{") {
            prefixes.push(path);
            continue;
        }
        if !word.is_empty() && path.contains("::") {
            paths.push(path.trim_end_matches(':').to_owned());
        }
        if piece.ends_with('}') && prefixes.len() > 1 {
            prefixes.pop();
        }
    }
    paths
}

/// A path that is written in `module`, unless it leads out of the crate or starts at an imported name.
fn from_root(path: &str, module: &Name, sources: &BTreeMap<Name, String>) -> Option<Name> {
    let mut name = module.clone();
    for (place, word) in path.split("::").enumerate() {
        match word {
            "crate" => name.clear(),
            "super" => drop(name.pop()),
            "self" => {}
            _ => name.push(word.into()),
        }
        if place == 0 && !sources.contains_key(&name) {
            return None;
        }
    }
    Some(name)
}

/// The module that defines a name, following re-exports.
fn home<'a>(name: &'a [String], imports: &'a Imports) -> &'a [String] {
    let depth = (0..=name.len()).rfind(|&depth| imports.contains_key(&name[..depth])).unwrap();
    let module = &name[..depth];
    let is_its_import = |it: &&Name| it.last() == name.get(depth) && !name.starts_with(it);
    imports[module].iter().find(is_its_import).map_or(module, |import| home(import, imports))
}

/// Each import between siblings that is part of a circle, as `a -> b (the name)`.
fn circles(sources: &BTreeMap<Name, String>) -> Vec<String> {
    let mut imports = Imports::new();
    for (module, source) in sources {
        let names = paths_in(source).into_iter().filter_map(|it| from_root(&it, module, sources));
        imports.insert(module.clone(), names.collect());
    }
    let mut edges = BTreeMap::new();
    for (module, names) in &imports {
        for name in names {
            let target = home(name, &imports);
            if let Some(fork) = module.iter().zip(target).position(|(a, b)| a != b) {
                edges.insert((&module[..=fork], &target[..=fork]), name.last().unwrap());
            }
        }
    }
    let leads_to = |start, goal| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            let next = edges.keys().filter(|edge| edge.0 == module).map(|edge| edge.1);
            pending.extend(next.filter(|&next| seen.insert(next)));
        }
        seen.contains(goal)
    };
    let circular = edges.iter().filter(|&(&(from, to), _)| leads_to(to, from));
    circular
        .map(|((from, to), name)| format!("{} -> {} ({name})", from.join("::"), to.join("::")))
        .collect()
}

#[test]
fn no_sibling_modules_import_each_other() {
    let mut sources = BTreeMap::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    let found = circles(&sources);
    assert!(found.is_empty(), "these imports go round in a circle:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_re_export_and_a_child_but_not_through_comments_or_tests() {
    let with_c = |c: &str| {
        let files = [
            ("", "pub use b::B;"),
            ("a", "use super::{B, Root};"),
            ("b", "pub struct B;"),
            ("b inner", "fn f() { crate::c::g() }"),
            ("c", c),
        ];
        let name = |words: &str| words.split_whitespace().map(String::from).collect();
        circles(&files.map(|(module, source)| (name(module), source.to_owned())).into())
    };
    assert_eq!(
        with_c("use crate::{a::{self, A}, Root};"),
        ["a -> b (B)", "b -> c (g)", "c -> a (A)"]
    );
    assert!(with_c("// crate::a::A\n#[cfg(test)]\nmod tests { use crate::a::A; }").is_empty());
}
