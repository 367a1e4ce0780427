//! Works out what may stand at the cursor, from the text before it.

use super::before::Before;
use super::{Document, Kind, visible};
use crate::diagnostic::Code;
use crate::eval::members;
use crate::host::Host;
use crate::library::LIBRARY;
use crate::session::Session;
use crate::syntax::{self, TokenKind};

pub(crate) struct Completion {
    /// With what must follow it, such as the `: ` of a setting or the closing quote of a text.
    pub text: String,
    pub kind: Kind,
    /// Empty unless the tables of built-ins have one.
    pub summary: &'static str,
}

impl Completion {
    fn new(kind: Kind, text: impl Into<String>, summary: &'static str) -> Self {
        Self { text: text.into(), kind, summary }
    }
}

impl Document<'_> {
    /// What may replace `text[start..at]`, as `(start, completions)`.
    pub fn complete(&self, at: usize, host: &mut dyn Host) -> (usize, Vec<Completion>) {
        let (before, after) = self.text.split_at(at);
        // With a name after the dot, the statement at the cursor is more likely to parse.
        let text = if before.ends_with('.') { format!("{before}_{after}") } else { self.text.into() };
        let cursor = Document { text: &text, ..*self }.cursor(at);
        let (start, mut offers) = complete_entry(&cursor.session(at, host), &cursor.typed);
        // Editors close quotes by themselves.
        for offer in offers.iter_mut().filter(|offer| offer.text.ends_with('"') && after.starts_with('"')) {
            offer.text.pop();
        }
        (at - (cursor.typed.len() - start), offers)
    }
}

/// What may replace `typed[start..]`, as `(start, completions)`, in an entry that is to be run in `session`.
pub(crate) fn complete_entry(session: &Session, typed: &str) -> (usize, Vec<Completion>) {
    let (begun, mut offers) = candidates(session, typed);
    offers.retain(|offer| offer.text.starts_with(begun) && !offer.text.contains(char::is_control));
    offers.sort_by(|a, b| a.text.cmp(&b.text));
    offers.dedup_by(|a, b| a.text == b.text);
    (typed.len() - begun.len(), offers)
}

/// The end of the typed text that is being completed, and everything that may stand there.
type Offers<'a> = (&'a str, Vec<Completion>);

fn offers(kind: Kind, texts: impl IntoIterator<Item: Into<String>>) -> impl Iterator<Item = Completion> {
    texts.into_iter().map(move |text| Completion::new(kind, text, ""))
}

fn candidates<'a>(session: &Session, typed: &'a str) -> Offers<'a> {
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
            return (begun, offers(Kind::Variable, before.declared("each").chain(["seat"])).collect());
        }
        let (queries, value) = before.queries(end - 1, session);
        let queries = queries.iter().map(|query| Completion::new(Kind::Query, query.name, query.summary));
        return (begun, queries.chain(offers(Kind::Field, value.iter().flat_map(members::names))).collect());
    }
    if let Some(settings) = before.settings(session) {
        let begins_rule = in_game && before.game() == before.open_bracket(end);
        let keywords = syntax::rule_keywords().filter(|_| begins_rule).map(|word| format!("{word} "));
        return (begun, offers(Kind::Field, settings).chain(offers(Kind::Keyword, keywords)).collect());
    }
    let own = session.names().into_iter().map(|(name, _)| name).chain(visible::names(&before));
    let own = own.chain(before.questioned().into_iter().flat_map(|game| session.names_in_question(game)));
    let functions = LIBRARY.builtins.functions();
    let functions = functions.map(|builtin| Completion::new(Kind::Function, builtin.name, builtin.summary));
    let keywords = syntax::RESERVED.iter().copied().chain(LIBRARY.kinds.iter().map(|kind| kind.keyword));
    let keywords = keywords.chain(syntax::rule_keywords().chain(syntax::INSIDE_RULES).filter(|_| in_game));
    let all = offers(Kind::Variable, own).chain(offers(Kind::Move, before.declared("move"))).chain(functions);
    (begun, all.chain(offers(Kind::Keyword, keywords)).collect())
}

/// What may be offered where the tokens before the cursor call for something special.
impl<'a> Before<'a> {
    /// Inside the text literal `text`, which is the last token.
    fn in_text(&self, session: &Session, text: &'a str) -> Offers<'a> {
        let end = self.tokens.len();
        match (text.strip_prefix('"').filter(|inside| !inside.contains('"')), self.text(end, 2)) {
            (Some(code), "error") => {
                let offer =
                    |code: &Code| Completion::new(Kind::Text, format!("{}\"", code.name()), code.summary());
                (code, Code::ALL.iter().map(offer).collect())
            }
            (Some(name), _) => {
                (name, offers(Kind::Strategy, self.strategies(session).unwrap_or_default()).collect())
            }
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
    use super::*;
    use crate::host::Silent;

    fn offers(typed: &str) -> Vec<String> {
        let mut session = Session::new();
        let script = "board small { last: 10 }; shells street {}; let játék = { sticks: 3 }
            game pig { param goal = 9; each gold = 0; move go { mover wins }; strategy bold { go } }";
        session.run("test", script, &mut Silent).unwrap();
        let (start, offers) = complete_entry(&session, typed);
        let offers: Vec<String> = offers.into_iter().map(|offer| offer.text).collect();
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
}
