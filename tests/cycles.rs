//! Holds the imports among the files of a folder to one direction.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};

use crate::layers::files_of;
use crate::program::ROOT;

const FOLDERS: [&str; 2] = ["eval", "resolve"];

/// The code of each module, by its path from the top of the crate: `eval::builtins`.
type Modules = BTreeMap<String, String>;

pub fn trials() -> Vec<Trial> {
    let trial = |folder| Trial::test(format!("cycles::{folder}"), move || has_no_cycle(folder));
    FOLDERS
        .map(trial)
        .into_iter()
        .chain([Trial::test("cycles::a_cycle_is_found", a_cycle_is_found)])
        .collect()
}

fn has_no_cycle(folder: &str) -> Result<(), Failed> {
    let (top, mut modules) = (Path::new(ROOT).join("src"), Modules::new());
    for file in files_of(&top.join(folder))? {
        let path = file.strip_prefix(&top)?.with_extension("");
        let parts: Vec<_> =
            path.iter().map(|part| part.to_string_lossy()).filter(|part| part != "mod").collect();
        let text = fs::read_to_string(&file)?.replace("\r\n", "\n");
        // A `pub(in crate::…)` imports nothing.
        let text = text.replace("pub(in crate::", "pub(in ");
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default().lines();
        modules.insert(parts.join("::"), lines.filter(|line| !line.trim().starts_with("//")).collect());
    }
    cycle_in(&modules).map_or(Ok(()), |cycle| Err(format!("these import each other: {cycle}").into()))
}

fn a_cycle_is_found() -> Result<(), Failed> {
    let with = |last: &str| {
        let modules = [
            ("top", "mod a; use a::A;"),
            ("top::a", "use super::{b::{self, B}, c};"),
            ("top::b", ""),
            ("top::c", last),
        ];
        cycle_in(&modules.map(|(name, code)| (name.into(), code.into())).into())
    };
    assert_eq!(with("use super::b::B; use crate::other::a;"), None);
    assert_eq!(with("use super::A;").unwrap(), "top -> top::a -> top::c -> top");
    assert_eq!(with("fn f() { crate::top::a::g() }").unwrap(), "top::a -> top::c -> top::a");
    Ok(())
}

fn cycle_in(modules: &Modules) -> Option<String> {
    let mut imports: BTreeMap<&str, _> =
        modules.keys().map(|name| (&**name, imported_by(name, modules))).collect();
    // Once the modules that lead to no cycle are taken away, any walk among the others comes round.
    while let Some((&leaf, _)) = imports.iter().find(|(_, others)| others.is_empty()) {
        imports.remove(leaf);
        imports.values_mut().for_each(|others| _ = others.remove(leaf));
    }
    let mut walk = vec![*imports.keys().next()?];
    loop {
        let next = *imports[walk.last()?].first()?;
        let seen = walk.iter().position(|module| *module == next);
        walk.push(next);
        if let Some(start) = seen {
            return Some(walk[start..].join(" -> "));
        }
    }
}

/// The other modules that the paths in the code of `module` lead into.
fn imported_by<'m>(module: &str, modules: &'m Modules) -> BTreeSet<&'m str> {
    let target = |path: Vec<&str>| {
        let mut full: Vec<&str> = module.split("::").collect();
        for part in path {
            match part {
                "crate" => full.clear(),
                "super" => _ = full.pop(),
                _ => full.push(part),
            }
        }
        let known =
            (1..=full.len()).rev().find_map(|length| modules.get_key_value(&full[..length].join("::")));
        known.map(|(name, _)| name.as_str()).filter(|name| *name != module)
    };
    paths_in(&modules[module]).into_iter().filter_map(target).collect()
}

/// Every path of two parts or more, with the braces of a `use` multiplied out.
fn paths_in(code: &str) -> Vec<Vec<&str>> {
    let (mut paths, mut path, mut prefixes) = (vec![], vec![], Vec::<Vec<&str>>::new());
    let is_mark = |character: char| !character.is_alphanumeric() && character != '_';
    let mut colons = 0;
    for piece in code.split_inclusive(is_mark) {
        let word = piece.trim_end_matches(is_mark);
        let mark = &piece[word.len()..];
        if !word.is_empty() {
            path.push(word);
            colons = 0;
        }
        match mark {
            ":" => colons += 1,
            "{" if colons == 2 => prefixes.push(path.clone()),
            _ => {
                let prefix = prefixes.last().cloned().unwrap_or_default();
                if path.len() > prefix.len().max(1) {
                    paths.push(path);
                }
                if mark == "}" {
                    prefixes.pop();
                }
                (path, colons) = (prefixes.last().cloned().unwrap_or_default(), 0);
            }
        }
    }
    paths
}
