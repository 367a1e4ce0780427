//! Games as values, with the settings and the queries of each kind.

#[cfg(test)]
mod agreement;
pub(super) mod board;
mod choosing;
mod declare;
mod finals;
mod given;
mod picture;
pub(super) mod play;
mod seats;
pub(super) mod shells;
pub(super) mod simulation;
mod solved;
pub(super) mod supersix;
mod teleporters;
mod titled;
pub(super) mod turns;
mod winner;
pub(super) mod workbook;
pub(super) mod written;

use std::sync::Arc;

use arcstr::ArcStr;
use choosing::Chooser;
pub(super) use declare::{setting_errors, takes_the_word};
use given::Givens;
pub(super) use play::Play;
use seats::Seats;
pub(super) use simulation::Simulation;
use solved::Solutions;
use written::Written;

use super::Evaluator;
use super::builtins::{Builtin, Group, Run};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::games::board::Board;
use crate::games::shells::Shells;
use crate::games::supersix::SuperSix;
use crate::solve::analysis::Precision;
use crate::syntax::tree::GameKind;
use crate::value::{Fault, List, Object, Value};

/// A kind of game.
pub(crate) struct Kind {
    pub keyword: &'static str,
    /// With its article.
    noun: &'static str,
    pub summary: &'static str,
    /// A declaration, which the examples of the tables use.
    pub sample: &'static str,
    settings: &'static [Setting],
    pub queries: &'static [&'static Group],
    pub play_queries: &'static [&'static Group],
    build: fn(&Givens, &mut Evaluator) -> Result<Engine>,
}

pub(crate) struct Setting {
    pub name: &'static str,
    /// For the manual; `None` if it is required.
    pub default: Option<&'static str>,
    pub summary: &'static str,
    pub example: &'static str,
    read: fn(&Declared, &Budget) -> Result<Value, Fault>,
}

pub(super) static KINDS: &[&Kind] = &[&shells::KIND, &supersix::KIND, &board::KIND, &written::KIND];

pub(super) static EVERY_GAME: Group = Group {
    title: "Queries of every game",
    entries: &[Builtin {
        name: "with",
        parameters: &["setting: value, …"],
        summary: "The same declaration with these settings replaced.",
        example: "small.with(last: 20, die: d4).landings",
        run: Run::With,
    }],
};

impl Kind {
    pub fn of(kind: GameKind) -> &'static Kind {
        match kind {
            GameKind::Shells => &shells::KIND,
            GameKind::SuperSix => &supersix::KIND,
            GameKind::Board => &board::KIND,
            GameKind::Written => &written::KIND,
        }
    }

    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + Clone + use<> {
        self.settings.iter()
    }

    #[cfg(test)]
    pub fn sample_name(&self) -> &'static str {
        self.sample.split(' ').nth(1).unwrap_or_default()
    }
}

#[derive(Clone)]
enum Engine {
    Shells(Arc<Shells>),
    /// Under the boxed rules it has choices.
    SuperSix(Seats, Arc<SuperSix>, Option<Chooser>),
    Board(Seats, Arc<Board>),
    Written(Seats, Arc<Written>),
}

/// A game as a value.
#[derive(Clone)]
pub(super) struct Declared {
    pub name: ArcStr,
    /// Settings depend on nothing that can change, so `with` needs their values and not their expressions.
    givens: Givens,
    engine: Engine,
    precision: Precision,
    solutions: Arc<Solutions>,
}

impl Object for Declared {
    fn kind(&self) -> &'static str {
        self.givens.kind.noun
    }

    fn title(&self) -> String {
        format!("{} {}", self.givens.kind.keyword, self.name)
    }

    fn contents(&self) -> Option<&List> {
        self.as_written().map(|written| &written.contents)
    }
}

impl Declared {
    fn build(name: ArcStr, givens: Givens, precision: Precision, evaluator: &mut Evaluator) -> Result<Value> {
        givens.check_required()?;
        let engine = (givens.kind.build)(&givens, evaluator)?;
        Ok(Value::object(Self { name, givens, engine, precision, solutions: Arc::default() }))
    }

    pub fn kind(&self) -> &'static Kind {
        self.givens.kind
    }

    /// The parameters and the starting values of a `game`.
    fn own_values(&self) -> &[(ArcStr, Value)] {
        self.as_written().map_or(&[], |written| &written.values)
    }

    /// All that `with` takes.
    pub fn setting_names(&self) -> Vec<String> {
        let own = self.own_values().iter().map(|(name, _)| name.to_string());
        self.kind().settings().map(|setting| setting.name.into()).chain(own).collect()
    }

    /// The names of the strategies of a `game`.
    pub fn strategy_names(&self) -> Vec<String> {
        self.givens
            .book
            .iter()
            .flat_map(|book| &book.rules.strategies)
            .map(|own| own.name.text.to_string())
            .collect()
    }

    /// Reads a setting back, if there is one of that name.
    pub fn setting(&self, name: &str, budget: &Budget) -> Option<Result<Value, Fault>> {
        let own = self.own_values().iter().find(|(own, _)| own == name).map(|(_, value)| Ok(value.clone()));
        own.or_else(|| {
            self.kind()
                .settings()
                .find(|setting| setting.name == name)
                .map(|setting| (setting.read)(self, budget))
        })
    }

    /// Those that apply to it.
    pub fn settings(&self, budget: &Budget) -> Result<Vec<(ArcStr, Value)>, Fault> {
        let applies =
            |setting: &&Setting| self.chooser().is_some() || !supersix::BOXED_ONLY.contains(&setting.name);
        let read = |setting: &Setting| Ok((setting.name.into(), (setting.read)(self, budget)?));
        self.kind()
            .settings()
            .filter(applies)
            .map(read)
            .chain(self.own_values().iter().cloned().map(Ok))
            .collect()
    }
}

/// Whether `receiver` is a game whose plays answer `query`.
pub(super) fn play_would_answer(receiver: &Value, query: &str) -> bool {
    let groups = receiver.as_object::<Declared>().map_or(&[][..], |game| game.kind().play_queries);
    groups.iter().flat_map(|group| group.entries).any(|entry| entry.name == query)
}
