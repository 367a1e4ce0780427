//! Lets people play a game of a session, for any front end.

use foldhash::HashSet;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::declaration::Declared;
use crate::eval::declaration::interactive::Match;
pub(crate) use crate::eval::declaration::interactive::{Event, Position, Prompt};
use crate::eval::{Script, present};
use crate::host::{Host, Muted};
use crate::report::Shown;
use crate::resolve::Needs;
use crate::session::Session;
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::{self, Dialect};
use crate::value::{Fault, Value};
use crate::words;

/// A match, with the session that can explain its errors.
pub(crate) struct OpenMatch {
    session: Session,
    /// As it was written.
    game: String,
    current: Box<dyn Match>,
}

/// The names of the games that `script` itself declares.
pub(crate) fn declared_in(script: &Script) -> Vec<String> {
    let name = |statement: &Statement| match &statement.kind {
        StatementKind::Declare(declaration) => Some(declaration.name.text.to_string()),
        _ => None,
    };
    let mut seen = HashSet::default();
    script.statements.iter().filter_map(name).filter(|name| seen.insert(name.clone())).collect()
}

/// The one game to play where none is named.
pub(crate) fn only_game(games: Vec<String>, command: &str) -> Result<String> {
    let (problem, help): (String, String) = match &games[..] {
        [only] => return Ok(only.clone()),
        [] => {
            ("there is no game to play".into(), "declare one first, as in `board small { last: 10 }`".into())
        }
        [.., last] => (
            format!("there are several games to play: {}", words::names(&games, "and")),
            format!("name one, as in `{command} {last}`"),
        ),
    };
    Err(Diagnostic::new(Code::Arguments, problem).with_help(help))
}

/// Leaves only the definitions that the expression `game` may need, or else all definitions, so that nothing is shown,
/// saved or solved in vain.
pub(crate) fn keep_definitions(script: &mut Script, game: Option<&str>) {
    let mut needs = game.map(Needs::of);
    script.statements.reverse();
    script.statements.retain(|statement| {
        statement.kind.is_definition()
            && needs.as_mut().is_none_or(|needs| needs.includes(statement, &script.source.text))
    });
    script.statements.reverse();
}

impl OpenMatch {
    /// `game` is an expression. Each of the `humans` is a player's name, or the number of a seat.
    pub fn new(mut session: Session, game: &str, humans: &[String], host: &mut dyn Host) -> Result<Self> {
        let parsed = session.parse("<game>", None, game.into(), Dialect::Interactive);
        let script = parsed.map_err(Diagnostic::first)?;
        let no_game = |session: &Session, what: &str| {
            let help = match &session.games()[..] {
                [] => "give the name of a game that is declared".into(),
                games => format!("give one of the games: {}", words::names(games, "or")),
            };
            let fault = Fault::wrong_type(format!("only a game can be played, not {what}"), help);
            session.explain(script.statements.iter().fold(fault, |fault, it| fault.at(it.span)))
        };
        let [Statement { kind: StatementKind::Bare(_), span }] = &script.statements[..] else {
            return Err(no_game(&session, "statements"));
        };
        let mut after = session.clone();
        after.execute(&script, &mut Muted(host))?;
        let value = after.last_value().expect("an expression has been shown").clone();
        let kind = value.as_object::<Declared>().ok_or_else(|| no_game(&session, value.kind()))?.kind();
        let player =
            |word: &String| word.parse::<i64>().map_or_else(|_| Value::text(word.as_str()), Value::from);
        let humans: Vec<Value> = humans.iter().map(player).collect();
        let current = (kind.begin)(&value, &humans, after.seed()).map_err(|fault| after.explain(fault))?;
        let game = script.source.slice(*span);
        let is_open_ended = syntax::tokens(game).next().is_some_and(|first| &game[first.range] == "if");
        Ok(Self {
            session: after,
            game: if is_open_ended { format!("({game})") } else { game.into() },
            current,
        })
    }

    /// These are as in `Match`.
    pub fn next(&mut self, budget: &Budget) -> Result<Event<Diagnostic>> {
        Ok(match self.current.next(budget).map_err(|fault| self.session.explain(fault))? {
            Event::Told(sentence) => Event::Told(sentence),
            Event::Unsolved(fault) => Event::Unsolved(self.session.explain(fault)),
            Event::Asks(prompt) => Event::Asks(prompt),
            Event::Over(sentence) => Event::Over(sentence),
        })
    }

    pub fn choose(&mut self, index: usize) {
        self.current.choose(index);
    }

    pub fn undo(&mut self) -> bool {
        self.current.undo()
    }

    pub fn hint(&self, budget: &Budget) -> Result<Shown> {
        let hint = self.current.hint(budget).map_err(|fault| self.session.explain(fault))?;
        let items = hint.iter().map(|value| present::item(value, budget)).collect::<Result<_>>()?;
        Ok(Shown::of(items))
    }

    pub fn position(&self) -> Result<Position> {
        self.current.position().map_err(|fault| self.session.explain(fault))
    }

    /// The expression that plays the same game again.
    pub fn replay(&self) -> Result<Option<String>> {
        let query = self.current.replay(&Budget::default()).map_err(|fault| self.session.explain(fault))?;
        Ok(query.map(|query| format!("{}.{query}", self.game)))
    }
}
