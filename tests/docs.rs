//! Runs the examples in the README and the manual, and follows their links.
//!
//! A `game` block must succeed, and an `output` block after it is what it prints. More words after `game`:
//! `continued` runs it after the blocks above it, back to the last that is not `continued`; `fails` expects an error as
//! its output; and `interactive` pipes it into the REPL. `BLESS=1 cargo test` rewrites the `output` blocks.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use libtest_mimic::{Failed, Trial};

use crate::program::{ROOT, blessing, croupier};

pub fn trials() -> Vec<Trial> {
    let mut pages = files_in("docs");
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(ROOT).join("README.md"));
    let trial = |page: PathBuf| {
        Trial::test(format!("docs::{}", page.file_stem().unwrap().display()), move || check_page(&page))
    };
    pages.into_iter().map(trial).collect()
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A fenced block of a page.
struct Block<'a> {
    words: Vec<&'a str>,
    line: usize,
    body: Range<usize>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut open, mut offset) = (vec![], None::<Block>, 0);
    for (index, line) in page.split_inclusive('\n').enumerate() {
        let next = offset + line.len();
        if let Some(info) = line.strip_prefix("```") {
            match open.take() {
                Some(block) => blocks.push(Block { body: block.body.start..offset, ..block }),
                None => {
                    open = Some(Block {
                        words: info.split_whitespace().collect(),
                        line: index + 1,
                        body: next..next,
                    })
                }
            }
        }
        offset = next;
    }
    blocks
}

/// Every link must lead to a file, and its `#anchor` to exactly one heading there.
fn check_links(path: &Path, page: &str) -> Result<(), Failed> {
    let prose = prose(page);
    let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    for link in links.filter(|link| !link.contains("://")) {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { path.into() } else { path.with_file_name(file) };
        if !target.exists() || !anchor.is_empty() && headings_named(anchor, &fs::read_to_string(target)?) != 1
        {
            return Err(
                format!("{}: the link `{link}` leads nowhere, or to two places", path.display()).into()
            );
        }
    }
    Ok(())
}

fn headings_named(anchor: &str, page: &str) -> usize {
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    prose(page).lines().filter(|line| line.starts_with('#') && anchor_of(line) == anchor).count()
}

/// `page` without its fenced blocks.
fn prose(page: &str) -> String {
    page.split("\n```").step_by(2).collect()
}

fn check_page(path: &Path) -> Result<(), Failed> {
    let page = fs::read_to_string(path)?.replace("\r\n", "\n");
    let blocks = blocks(&page);
    check_links(path, &page)?;
    let mut reader = Reader::new()?;
    let mut stale = vec![];
    for (index, block) in blocks.iter().enumerate() {
        let ["game", words @ ..] = &block.words[..] else { continue };
        let printed = reader.run(&page[block.body.clone()], words).map_err(|failure| {
            format!("{}:{}: {}", path.display(), block.line, failure.message().unwrap_or(""))
        })?;
        if let Some(output) = blocks.get(index + 1).filter(|next| next.words == ["output"])
            && page[output.body.clone()] != printed
        {
            stale.push((output, printed));
        }
    }
    match stale.first() {
        None => Ok(()),
        Some(_) if blessing() => {
            let mut blessed = page.clone();
            for (output, printed) in stale.iter().rev() {
                blessed.replace_range(output.body.clone(), printed);
            }
            Ok(fs::write(path, blessed)?)
        }
        Some((output, printed)) => Err(format!(
            "{}:{}: the page says\n{}but the example prints\n{printed}If that is right, run `BLESS=1 cargo test`.",
            path.display(),
            output.line,
            &page[output.body.clone()]
        )
        .into()),
    }
}

/// Tries the examples of one page in order, in a folder that has a copy of `scripts/`.
struct Reader {
    folder: tempfile::TempDir,
    /// The blocks that a `continued` one builds on.
    earlier: String,
}

impl Reader {
    fn new() -> Result<Self, Failed> {
        let folder = tempfile::tempdir()?;
        let scripts = folder.path().join("scripts");
        fs::create_dir(&scripts)?;
        for script in files_in("scripts") {
            fs::copy(&script, scripts.join(script.file_name().unwrap()))?;
        }
        Ok(Self { folder, earlier: String::new() })
    }

    /// What `example` prints.
    fn run(&mut self, example: &str, words: &[&str]) -> Result<String, Failed> {
        if let Some(word) = words.iter().find(|word| !["continued", "fails", "interactive"].contains(word)) {
            return Err(format!("`{word}` means nothing after `game`").into());
        }
        let status = i32::from(words.contains(&"fails"));
        let earlier = if words.contains(&"continued") { self.earlier.as_str() } else { "" };
        let write = |name: &str, text: &str| fs::write(self.folder.path().join(name), text);
        write("example.game", example)?;
        if words.contains(&"interactive") {
            let input = fs::File::open(self.folder.path().join("example.game"))?;
            return self.croupier(&["repl"], input.into(), status);
        }
        write("earlier.game", earlier)?;
        let before = self.croupier(&["run", "earlier.game"], Stdio::null(), 0)?;
        let both = self.croupier(&["run", "earlier.game", "example.game"], Stdio::null(), status)?;
        if status == 0 {
            if example.lines().any(|line| line.starts_with("test ")) {
                write("both.game", &format!("{earlier}{example}"))?;
                self.croupier(&["test", "both.game"], Stdio::null(), 0)?;
            }
            self.earlier = format!("{earlier}{example}");
        }
        Ok(both[before.len()..].into())
    }

    /// Standard output and then standard error, without spaces at the ends of lines.
    fn croupier(&self, arguments: &[&str], input: Stdio, status: i32) -> Result<String, Failed> {
        let output =
            croupier(self.folder.path()).args(arguments).args(["--seed", "0"]).stdin(input).output()?;
        let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
        if output.status.code() != Some(status) {
            return Err(
                format!("expected the exit status {status}, but got {}\n{printed}", output.status).into()
            );
        }
        Ok(printed.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect())
    }
}
