//! Works out what Tab offers from the text before the cursor.

use std::fs;
use std::path::{Path, PathBuf};

use super::command::{self, COMMANDS, Command, Takes};
use crate::cli::files::expand_home;
use crate::ide;
use crate::library::LIBRARY;
use crate::session::Session;
use crate::syntax::{self, TokenKind};

/// The texts that may replace `typed[start..]`, as `(start, texts)`.
pub(super) fn complete(session: &Session, typed: &str) -> (usize, Vec<String>) {
    let line = typed.rsplit('\n').next().unwrap_or(typed);
    let (begun, mut offers) = if command::is_command(line) {
        in_command(session, line.trim_start())
    } else {
        in_code(session, typed)
    };
    offers.retain(|offer| offer.starts_with(begun) && !offer.contains(char::is_control));
    offers.sort();
    offers.dedup();
    (typed.len() - begun.len(), offers)
}

/// The end of the typed text that is being completed, and everything that may stand there.
type Offers<'a> = (&'a str, Vec<String>);

fn in_command<'a>(session: &Session, line: &'a str) -> Offers<'a> {
    let Some((name, argument)) = line.split_once(char::is_whitespace) else {
        let space = |command: &Command| if command.takes == Takes::Nothing { "" } else { " " };
        return (
            line,
            COMMANDS.iter().map(|command| format!("{}{}", command.name, space(command))).collect(),
        );
    };
    let argument = argument.trim_start();
    match Command::named(name).map(|command| command.takes) {
        Some(Takes::File) => match argument.strip_prefix('"') {
            Some(path) => paths(path, "\"", |path| expand_home(path)),
            None => paths(argument, "", |path| expand_home(path)),
        },
        Some(Takes::OptionalName) => (argument, names_and(session, LIBRARY.topics())),
        Some(Takes::OptionalGame) if argument.contains('.') => in_code(session, argument),
        Some(Takes::OptionalGame) => (argument, session.games()),
        _ => ("", vec![]),
    }
}

/// The session's own names, and then `others`.
fn names_and<'a>(session: &Session, others: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    session.names().into_iter().map(|(name, _)| name).chain(others.into_iter().map(String::from)).collect()
}

/// The folders and scripts that the last part of `typed` may name. A script is followed by `closing`.
fn paths<'a>(typed: &'a str, closing: &str, resolve: fn(&str) -> PathBuf) -> Offers<'a> {
    let (folder, begun) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    (begun, listed(&Path::new(".").join(resolve(folder)), begun, |name| name.ends_with(".game"), closing))
}

/// The folders in `folder`, and the `wanted` files followed by `closing`. Hidden ones must have been `begun`.
pub(super) fn listed(
    folder: &Path,
    begun: &str,
    wanted: impl Fn(&str) -> bool,
    closing: &str,
) -> Vec<String> {
    let offer = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        if (name.starts_with('.') && !begun.starts_with('.')) || name.contains(char::is_control) {
            None
        } else if entry.path().is_dir() {
            Some(name + "/")
        } else {
            wanted(&name).then(|| name + closing)
        }
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(offer).collect()
}

fn in_code<'a>(session: &Session, typed: &'a str) -> Offers<'a> {
    let words: Vec<_> = syntax::tokens(typed).filter(|token| token.kind != TokenKind::Comment).collect();
    if let [.., keyword, text] = &words[..]
        && &typed[keyword.range.clone()] == "use"
        && text.range.end == typed.len()
        && let Some(path) = typed[text.range.clone()].strip_prefix('"').filter(|path| !path.contains('"'))
    {
        return paths(path, "\"", |folder| folder.into());
    }
    let (start, offers) = ide::complete_entry(session, typed);
    // Where anything may stand, Tab at the start of a further line indents it.
    if typed.rsplit_once('\n').is_some_and(|(_, line)| line.trim().is_empty())
        && offers.iter().any(|offer| offer.kind == ide::Kind::Function)
    {
        return ("", vec!["  ".into()]);
    }
    (&typed[start..], offers.into_iter().map(|offer| offer.text).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::host::Silent;

    fn offers(typed: &str) -> Vec<String> {
        let mut session = Session::new();
        let script = "let játék = { sticks: 3 }; board small { last: 9 }";
        session.run("test", script, &mut Silent).unwrap();
        let (start, offers) = complete(&session, typed);
        assert!(offers.iter().all(|offer| offer.starts_with(&typed[start..])));
        offers
    }

    #[test]
    fn a_further_line_is_indented_unless_a_setting_belongs_there() {
        assert_eq!(offers("if true {\n"), ["  "]);
        assert_eq!(offers("shells s { count: 3\n"), ["actions: "]);
        assert_eq!(offers("1 + já"), ["játék"]);
    }

    #[test]
    fn commands_codes_and_paths() {
        assert_eq!(offers(":re"), [":reload", ":reset"]);
        assert_eq!([offers(":play "), offers(":play small.wit")], [["small"], ["with"]]);
        assert_eq!(offers(":help shortest"), ["shortest_dice"]);
        assert_eq!(offers("expect error \"board::l"), ["board::loop\""]);
        assert_eq!(offers(":load scri"), ["scripts/"]);
        assert_eq!(offers("use \"scripts/tou"), ["tour.game\""]);
        assert!(offers("show \"sm").is_empty() && offers("# sm").is_empty());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_can_be_completed(typed in r#"(small|\.with\(|board b |game g |strategy: |:help |[.,:(){}\[\]"é“ \n1#]){0,12}"#) {
            let (start, _) = complete(&Session::new(), &typed);
            prop_assert!(typed.is_char_boundary(start));
        }
    }
}
