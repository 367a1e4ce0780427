//! Works out what Tab offers from the text before the cursor.

use std::fs;
use std::path::{Path, PathBuf};

use super::before::Before;
use super::command::{self, COMMANDS, Command, Takes};
use super::visible;
use crate::cli::files::expand_home;
use crate::diagnostic::Code;
use crate::library::LIBRARY;
use crate::session::Session;
use crate::syntax::{self, TokenKind};

/// The keywords that stand inside a rule.
const IN_RULES: [&str; 5] = ["again", "pass", "wins", "stuck", "while"];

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
    let mut before = Before { typed, tokens: syntax::tokens(typed).collect() };
    let last = before.tokens.last().filter(|token| token.range.end == typed.len());
    let begun = match last.map(|token| (token.kind, &typed[token.range.clone()])) {
        Some((TokenKind::Comment | TokenKind::Number, _)) => return ("", vec![]),
        Some((TokenKind::Text, text)) => return before.in_text(session, text),
        Some((TokenKind::Name | TokenKind::Keyword | TokenKind::Dice, word)) => {
            before.tokens.pop();
            word
        }
        _ => "",
    };
    before.tokens.retain(|token| token.kind != TokenKind::Comment);
    let end = before.tokens.len();
    let in_game = before.game().is_some();
    if before.text(end, 1) == "." {
        let receiver = before.receiver(end - 1);
        if in_game
            && (matches!(receiver, "next" | "previous" | "all")
                || receiver.starts_with("player(") && receiver.ends_with(')'))
        {
            return (begun, before.declared("each").chain(["seat"]).map(String::from).collect());
        }
        return (begun, session.queries_of(receiver));
    }
    if let Some(mut settings) = before.settings(session) {
        if in_game && before.game() == before.open_bracket(end) {
            settings.extend(syntax::rule_keywords().map(|word| format!("{word} ")));
        }
        return (begun, settings);
    }
    if typed.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) && end > 0 {
        return ("", vec!["  ".into()]);
    }
    let keywords = syntax::RESERVED.iter().copied().chain(LIBRARY.kinds.iter().map(|kind| kind.keyword));
    let of_rules = syntax::rule_keywords().chain(IN_RULES).filter(|_| in_game).map(String::from);
    let functions = LIBRARY.builtins.functions().map(|builtin| builtin.name);
    let mut offers = names_and(session, keywords.chain(functions));
    offers.extend(of_rules.chain(before.declared("move").map(String::from)).chain(visible::names(&before)));
    offers.extend(before.questioned().into_iter().flat_map(|game| session.names_in_question(game)));
    (begun, offers)
}

/// What may be offered where the tokens before the cursor call for something special.
impl<'a> Before<'a> {
    /// Inside the text literal `text`, which is the last token.
    fn in_text(&self, session: &Session, text: &'a str) -> Offers<'a> {
        let end = self.tokens.len();
        match (text.strip_prefix('"').filter(|inside| !inside.contains('"')), self.text(end, 2)) {
            (Some(path), "use") => paths(path, "\"", |folder| folder.into()),
            (Some(code), "error") => {
                (code, Code::ALL.iter().map(|code| format!("{}\"", code.name())).collect())
            }
            (Some(name), _) => (name, self.strategies(session).unwrap_or_default()),
            _ => ("", vec![]),
        }
    }

    /// What may finish the text that is the last token, if it is given to `strategy`.
    fn strategies(&self, session: &Session) -> Option<Vec<String>> {
        let text = self.tokens.len() - 1;
        let value = self.open_bracket(text).filter(|open| self.text(*open, 0) == "[").unwrap_or(text);
        if (self.text(value, 2), self.text(value, 1)) != ("strategy", ":") {
            return None;
        }
        let open = self.open_bracket(value)?;
        let own = match (self.text(open, 2), self.text(open, 1)) {
            (".", "with") => session.strategies_of(self.receiver(open - 2)),
            _ => self.declared("strategy").map(String::from).collect(),
        };
        Some(["best", "random"].map(String::from).into_iter().chain(own).map(|name| name + "\"").collect())
    }

    /// The settings not yet given, if the name of one belongs here.
    fn settings(&self, session: &Session) -> Option<Vec<String>> {
        let end = self.tokens.len();
        let open = self.open_bracket(end)?;
        let last = self.skip_line_ends(end);
        let after_whole_line =
            last < end && self.text(open, 0) == "{" && !syntax::is_unfinished(self.text(last, 1));
        if !(last == open + 1 || matches!(self.text(last, 1), "," | ";") || after_whole_line) {
            return None;
        }
        let mut settings = match (self.text(open, 2), self.text(open, 1), self.text(open, 0)) {
            (".", "with", "(") => session.settings_of(self.receiver(open - 2)),
            (kind, _, "{") if self.kind(open, 1) == Some(TokenKind::Name) => {
                LIBRARY.kind(kind)?.settings().map(|setting| setting.name.into()).collect()
            }
            _ => return None,
        };
        settings.retain(|name| {
            let gives = |at| {
                self.text(at, 1) == name && self.text(at, 0) == ":" && self.open_bracket(at) == Some(open)
            };
            !(open..end).any(gives)
        });
        Some(settings.into_iter().map(|name| name + ": ").collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::host::Silent;

    fn offers(typed: &str) -> Vec<String> {
        let mut session = Session::new();
        let script = "board small { last: 10 }; shells street {}; let játék = { sticks: 3 }
            game pig { param goal = 9; each gold = 0; move go { mover wins }; strategy bold { go } }";
        session.run("test", script, &mut Silent).unwrap();
        let (start, offers) = complete(&session, typed);
        assert!(offers.iter().all(|offer| offer.starts_with(&typed[start..])));
        offers
    }

    #[test]
    fn names_come_from_the_session_the_entry_and_the_language() {
        assert_eq!(offers("1 + já"), ["játék"]);
        assert_eq!(offers("sq"), ["sqrt"]);
        assert_eq!(offers("expe"), ["expect"]);
        assert_eq!(offers("for zebra in 1..3 {\n show ze"), ["zebra"]);
    }

    #[test]
    fn the_names_of_the_entry_are_offered_where_they_are_visible() {
        assert_eq!(offers("let f(zebra) = 1 + (ze"), ["zebra"]);
        assert_eq!(offers("if any([1 for zebra in 1..3 if ze"), ["zebra"]);
        assert_eq!(offers("let zebra = 1; show if true then { a: ze"), ["zebra"]);
        assert_eq!(offers("let zebra = 1; show 1 + * 2; show ze"), ["zebra"]);
        assert_eq!(offers("game g { move go(zebra in 1..3) if ze"), ["zebra"]);
        assert_eq!(
            offers("game g { each zest = 0; move a { let zebra = 1 }; move b { let zone = 1; z"),
            ["zest", "zone"]
        );
        assert!(offers("for zebra in 1..3 { }; show ze").is_empty());
    }

    #[test]
    fn queries_depend_on_their_receiver() {
        assert_eq!(offers("show small.la"), ["landings", "last"]);
        assert!(offers("street.la").is_empty());
        assert_eq!(offers("1 + 2d6.var"), ["variance"]);
        assert_eq!(offers("show (d6 + d8).var"), ["variance"]);
        assert_eq!(offers("[small.with(last: 5) # shorter\n  .tra"), ["traps"]);
        assert_eq!(offers("játék."), ["sticks"]);
    }

    #[test]
    fn a_simulation_offers_its_queries_without_being_run() {
        assert_eq!(offers("small.simulate(10^15).ro"), ["rolls"]);
        assert_eq!(offers("small.simulate(10^15).rolls.finished.var"), ["variance"]);
    }

    #[test]
    fn settings_are_offered_once_and_only_where_their_names_go() {
        assert_eq!(offers("board b { la"), ["last: "]);
        assert_eq!(offers("board b {\n  last: 9\n  ov"), ["overshoot: "]);
        assert_eq!(offers("street.with(count: 4, "), ["actions: "]);
        assert_eq!(offers("board b { last: sm"), ["small"]);
        assert_eq!(offers("board b { last: 1 +\n sm"), ["small"]);
        assert_eq!(offers("board b { again: [1, sm"), ["small"]);
    }

    #[test]
    fn a_game_offers_its_parameters_variables_and_strategies() {
        assert_eq!(offers("pig.go"), ["goal", "gold"]);
        assert_eq!(offers("pig.with(go"), ["goal: ", "gold: "]);
        assert_eq!(offers("pig.with(strategy: \"b"), ["best\"", "bold\""]);
        assert_eq!(offers("pig.with(goal: 3, strategy: [\"best\", \"bo"), ["bold\""]);
        assert!(offers("pig.with(first: \"b").is_empty());
        assert_eq!(offers("[pig.exact.ever(max(go"), ["goal", "gold"]);
        assert_eq!(offers("let f(zeal) = pig.ever(gold > ze"), ["zeal"]);
    }

    #[test]
    fn rules_offer_their_words_and_what_they_have_declared() {
        let offers = |rest| {
            offers(&format!("game g {{\n each zest = 0; shared zone = 1\n strategy wary {{}}\n {rest}"))
        };
        assert_eq!(offers("sh"), ["shared "]);
        assert_eq!(offers("pl"), ["players: "]);
        assert_eq!(offers("move go { z"), ["zest", "zone"]);
        assert_eq!(offers("move go { player(1).z"), ["zest"]);
        assert_eq!(offers("move go { zone = rol"), ["roll"]);
        assert_eq!(offers("strategy: \"w"), ["wary\""]);
    }

    #[test]
    fn commands_codes_and_paths() {
        assert_eq!(offers(":re"), [":reload", ":reset"]);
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
