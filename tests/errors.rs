//! A test for each case in `tests/errors/`, whose form `docs/contributing.md` describes.
//!
//! A case's script must print the recorded error, and all the code that the help shows must stand in mended
//! scripts that run to their end.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use libtest_mimic::{Failed, Trial};

use crate::program::{ROOT, Run, blessing, croupier, files_below};

const SCRIPT: &str = "script.game";

pub fn trials() -> Vec<Trial> {
    let mut paths = files_below(&Path::new(ROOT).join("tests/errors"));
    paths.sort();
    let cases = paths.iter().flat_map(|path| cases_in(path, &fs::read_to_string(path).unwrap()));
    let trial = |case: Case| {
        let name = format!("tests/errors/{}: {}", case.path.file_name().unwrap().display(), case.name);
        Trial::test(name, move || help_works(&case, &fails_as_recorded(&case)?))
    };
    cases.map(trial).collect()
}

#[derive(Default)]
struct Case {
    path: PathBuf,
    name: String,
    /// The bad script, and then the mended ones.
    scripts: Vec<Script>,
    error: String,
    /// Where `error` stands in the file.
    error_range: Range<usize>,
    /// What the help has in backticks without offering it as a fix.
    mentions: Vec<String>,
}

/// The names and contents of a script and of the files beside it.
struct Script(Vec<(String, String)>);

/// Each line that begins with `===` or `---`, with the place of the lines under it.
fn sections(text: &str) -> Vec<(&str, Range<usize>)> {
    let (mut sections, mut end): (Vec<(&str, Range<usize>)>, _) = (vec![], 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        if line.starts_with("=== ") || line.starts_with("--- ") {
            sections.push((line.trim_end(), end..end));
        } else if line != "\n" {
            sections.last_mut().expect("a file in tests/errors/ begins with `=== NAME`").1.end = end;
        }
    }
    sections
}

fn cases_in(path: &Path, text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = vec![];
    for (heading, range) in sections(text) {
        let body = text[range.clone()].to_owned();
        if let Some(name) = heading.strip_prefix("=== ") {
            assert!(cases.iter().all(|case| case.name != name), "{path:?} has two cases called {name}");
            cases.push(Case { path: path.into(), name: name.into(), ..Case::default() });
        }
        let case = cases.last_mut().expect("a file in tests/errors/ begins with `=== NAME`");
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["===", ..] | ["---", "mended"] => case.scripts.push(Script(vec![(SCRIPT.into(), body)])),
            ["---", "file", name] => case.scripts.last_mut().unwrap().0.push((name.into(), body)),
            ["---", "error"] => (case.error, case.error_range) = (body, range),
            ["---", "mentions"] => case.mentions = body.lines().map(String::from).collect(),
            _ => panic!("{path:?} has the unknown heading `{heading}`"),
        }
    }
    for case in &cases {
        assert!(case.error_range.start > 0, "{path:?} lacks `--- error` in the case {}", case.name);
    }
    cases
}

impl Script {
    fn run(&self) -> Result<Run, Failed> {
        let (folder, out) = (tempfile::tempdir()?, tempfile::tempdir()?);
        for (name, contents) in &self.0 {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, unescaped(contents))?;
        }
        let flags = self.0[0].1.lines().next().and_then(|line| line.strip_prefix("# flags:"));
        let mut command = croupier(folder.path());
        command.args(["run", SCRIPT, "--out"]).arg(out.path());
        Ok(command.args(flags.unwrap_or_default().split_whitespace()).output()?.into())
    }

    /// Whether `code` stands in one of the files, however the lines are broken. A `…` stands for anything.
    fn holds(&self, code: &str) -> bool {
        self.0.iter().any(|(name, contents)| {
            let text = on_one_line(contents);
            name == code
                || code.split('…').try_fold(0, |from, part| end_of(part.trim(), &text, from)).is_some()
        })
    }
}

/// Where `part` first ends in `text` after `from`, leaving out the places where it is only a piece of a word.
fn end_of(part: &str, text: &str, from: usize) -> Option<usize> {
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    let cuts_a_word = |at: usize| text[..at].ends_with(in_word) && text[at..].starts_with(in_word);
    let mut places = text[from..].match_indices(part).map(|(at, _)| (from + at, from + at + part.len()));
    places.find(|(start, end)| !cuts_a_word(*start) && !cuts_a_word(*end)).map(|(_, end)| end)
}

/// With a byte for each `\xE1` and the like.
fn unescaped(text: &str) -> Vec<u8> {
    let mut parts = text.split("\\x");
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend("\\x".bytes().chain(part.bytes())),
        }
    }
    bytes
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Gives the error as it is printed.
fn fails_as_recorded(case: &Case) -> Result<String, Failed> {
    let Run { status, err, .. } = case.scripts[0].run()?;
    let raised = err.lines().next().unwrap_or_default().replace("::", "_");
    let stem = case.path.file_stem().unwrap().to_string_lossy();
    if status != Some(1) || stem.split('-').next() != Some(&raised) {
        return Err(format!("expected the code in the name and status 1, got {status:?}:\n{err}").into());
    }
    if case.error != err && !blessing() {
        let advice = "If that is right, run `BLESS=1 cargo test`.";
        return Err(format!("recorded:\n{}\nprinted:\n{err}\n{advice}", case.error).into());
    }
    if case.error != err {
        // The other cases of the file run at the same time, and may have moved this one.
        static WRITING: Mutex<()> = Mutex::new(());
        let _turn = WRITING.lock()?;
        let mut text = fs::read_to_string(&case.path)?;
        let moved = cases_in(&case.path, &text).into_iter().find(|other| other.name == case.name);
        text.replace_range(moved.ok_or("the case is gone")?.error_range, &err);
        fs::write(&case.path, text)?;
    }
    Ok(err)
}

fn help_works(case: &Case, error: &str) -> Result<(), Failed> {
    let help = on_one_line(error.split_once("\n  help: ").ok_or("the error has no help")?.1);
    let shown: Vec<&str> = help.split('`').skip(1).step_by(2).collect();
    if let Some(stale) = case.mentions.iter().find(|mention| !shown.contains(&mention.as_str())) {
        return Err(format!("the help does not mention `{stale}`: {help}").into());
    }
    let mended = &case.scripts[1..];
    for code in shown.iter().filter(|code| case.mentions.iter().all(|mention| mention != *code)) {
        if !mended.iter().any(|script| script.holds(code)) {
            return Err(format!("no `--- mended` script tries `{code}` of the help: {help}").into());
        }
    }
    for script in mended {
        let run = script.run()?;
        if run.status != Some(0) {
            return Err(format!("the help is: {help}\nbut a mended script fails:\n{}", run.err).into());
        }
    }
    Ok(())
}
