//! Holds the imports of `src/` to the layers that `docs/contributing.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Failed, Trial};

use crate::program::ROOT;

/// What lies under every layer.
const GROUND: &[&str] = &["budget", "limits", "number", "phase", "platform", "span", "words"];

/// What a kind of game may use. That is no other kind.
const UNDER_GAMES: &[&str] =
    &["value", "solve", "diagnostic", "syntax", "report", "data", "eval", "games::turns"];

/// Each layer, with what it may use besides itself and the ground. Only the top of the crate is missing.
const LAYERS: &[(&str, &[&[&str]])] = &[
    ("budget", &[]),
    ("limits", &[]),
    ("number", &[]),
    ("phase", &[]),
    ("platform", &[]),
    ("span", &[]),
    ("words", &[]),
    ("source", &[]),
    ("solve", &[]),
    ("value", &[]),
    ("diagnostic", &[&["source"]]),
    ("encoding", &[&["diagnostic"]]),
    ("syntax", &[&["source", "diagnostic", "encoding"]]),
    ("format", &[&["source", "diagnostic", "syntax"]]),
    ("resolve", &[&["diagnostic", "syntax"]]),
    ("report", &[&["source", "diagnostic", "value"]]),
    ("data", &[&["source", "diagnostic", "encoding", "value", "report"]]),
    ("host", &[&["report"]]),
    ("eval", &[&["source", "diagnostic", "value", "syntax", "resolve", "data", "report", "host"]]),
    ("games::turns", &[UNDER_GAMES]),
    ("games::board", &[UNDER_GAMES]),
    ("games::shells", &[UNDER_GAMES]),
    ("games::supersix", &[UNDER_GAMES]),
    ("rules", &[UNDER_GAMES, &["resolve", "source"]]),
    ("library", &[&["eval", "games", "rules"]]),
    ("play", &[&["session", "resolve", "value", "diagnostic", "syntax", "eval", "report", "host"]]),
    ("session", &[&["library", "value", "source", "diagnostic", "syntax", "eval", "host"]]),
    (
        "ide",
        &[&[
            "session",
            "library",
            "value",
            "source",
            "diagnostic",
            "syntax",
            "resolve",
            "format",
            "eval",
            "report",
            "host",
        ]],
    ),
];

/// Only the top of the crate may use these.
const OUTSIDE_WORLD: &[&str] = &["std::fs", "std::env", "std::process", "stdin()", "stdout()", "stderr()"];

pub fn trials() -> Vec<Trial> {
    let trial = |&(layer, below): &(&'static str, &'static [&'static [&'static str]])| {
        Trial::test(format!("layers::{layer}"), move || uses_only_what_lies_below(layer, &below.concat()))
    };
    LAYERS.iter().map(trial).collect()
}

fn uses_only_what_lies_below(layer: &str, below: &[&str]) -> Result<(), Failed> {
    let allowed = [&[layer], GROUND, below].concat();
    let mut faults = vec![];
    for file in files_of(&Path::new(ROOT).join("src").join(layer.replace("::", "/")))? {
        let text = fs::read_to_string(&file)?.replace("\r\n", "\n");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        let lines = (1..).zip(code.lines()).zip([""].into_iter().chain(code.lines()));
        for ((number, line), before) in lines {
            if line.trim().starts_with("//") || before.trim() == "#[cfg(test)]" {
                continue;
            }
            let is_allowed = |path: &str| allowed.iter().any(|module| path.starts_with(module));
            if !line.split("crate::").skip(1).all(is_allowed)
                || OUTSIDE_WORLD.iter().any(|name| line.contains(name))
            {
                faults.push(format!("{}:{number}: {}", file.display(), line.trim()));
            }
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(format!("`{layer}` must not use:\n{}", faults.join("\n")).into())
    }
}

/// The files of a module and of those in it, leaving out the ones that it declares for tests alone.
pub fn files_of(module: &Path) -> Result<Vec<PathBuf>, Failed> {
    let single = module.with_extension("rs");
    let file = if single.exists() { single } else { module.join("mod.rs") };
    let text = fs::read_to_string(&file)?;
    let mut files = vec![file];
    for (before, line) in [""].into_iter().chain(text.lines()).zip(text.lines()) {
        let declared = line.split_once("mod ").and_then(|(_, name)| name.strip_suffix(';'));
        if let Some(name) = declared.filter(|name| !name.contains(' ') && before != "#[cfg(test)]") {
            files.extend(files_of(&module.join(name))?);
        }
    }
    Ok(files)
}
