//! In the scripts of these tests, `|` marks the cursor.

mod completion;
mod names;
mod problems;
mod rename;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::prelude::*;

use super::Document;
use crate::{Host, Session, Shown};

const PIG: &str = r#"game pig {
  param goal = 9 # points
  each score = 0
  let ahead = score > next.score
  move throw { score += roll(d6) }
  move take(n in 1..2) if not ahead { score += n }
  mover wins if score >= goal
  strategy bold { take(n: 2) if score == 0; throw }
}
"#;

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Files<'_> {
    fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|(name, _)| name.into()).collect()
    }
}

impl Host for Files<'_> {
    fn show(&mut self, _: &Shown) -> io::Result<()> {
        panic!("an editor shows nothing")
    }

    fn write(&mut self, _: &Path, _: &[u8]) -> io::Result<()> {
        panic!("an editor saves nothing")
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Asks about the script `main.game`, at its cursor.
fn ask<T>(marked: &str, question: impl FnOnce(Document, usize) -> T) -> T {
    let (text, at) = (marked.replacen('|', "", 1), marked.find('|').unwrap_or(0));
    question(Document { path: Path::new("main.game"), text: &text, session: &Session::new() }, at)
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn any_text_can_be_asked_about(
        inserted in r#"(pig|\.with\(|\.ever\(|let |use |game g |strategy: |score|[.,:;(){}\[\]"é“🎲 \n1#=]){0,8}"#,
        place in 0..PIG.len() + 30,
        removed in 0..12usize,
        cursor in 0..30usize,
    ) {
        let whole = format!("{PIG}show pig.with(goal: 3).final.score, pig.ever(ahead)");
        let text = [&whole[..place], &inserted, &whole[place + removed..]].concat();
        let session = Session::new().with_timeout(Duration::from_secs(5));
        let document = Document { path: Path::new("main.game"), text: &text, session: &session };
        let (at, host) = (text.floor_char_boundary(place + cursor), &mut Files(&[]));
        let (start, _) = document.complete(at, host);
        let mut ranges = vec![start..at, 0..0];
        ranges.extend(document.problems(host).into_iter().map(|problem| problem.range));
        ranges.extend(document.hover(at, host).map(|(range, _)| range));
        ranges.extend(document.symbols().into_iter().map(|symbol| symbol.range));
        ranges.extend(document.rename(at, "other", &[], host).into_iter().flatten().map(|place| place.range));
        prop_assert!(ranges.into_iter().all(|range| text.get(range).is_some()));
    }
}
