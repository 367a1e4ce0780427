//! A game played in turns, and the two traits by which each such game plugs in.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;

use super::choices::Chooser;
use super::distributions::Distributions;
use super::picture::Plot;
use super::replay::{MoveNames, PlaySetup, Played, Step, Unplayable, Watch};
use super::seats::Seats;
use super::sheet::ScoreSheet;
use crate::budget::Budget;
use crate::eval::declaration::{Declared, Game, Question, Settings};
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::Evaluated;
use crate::report::table;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::simulate::{SampleCounts, Sampling};
use crate::span::Span;
use crate::value::{Fault, List, Value};

/// Hands a game's model to the engine. For games with choices, `Chooser` does that.
pub(crate) trait Solver: Send + Sync {
    /// The quickest way to solve the game in `precision`, and the same in floating point. Making them takes no work.
    fn analyses(&self, precision: Precision) -> [Arc<dyn Analysis>; 2];

    fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault>;

    /// Plays one game. Unless it `may_solve`, that stops where a player who plays best has a choice.
    fn play(
        &self,
        setup: &PlaySetup,
        may_solve: bool,
        budget: &Budget,
        watch: &mut Watch,
    ) -> Result<Result<Played, Unplayable>, Fault>;

    /// If nobody has a choice, a help that says how to give the players one.
    fn chooser(&self) -> Result<&Chooser, &'static str>;
}

/// What the positions of a game mean to a script.
pub(crate) trait TurnGame: Game {
    /// The fields of the log of a play.
    fn log_fields(&self) -> Vec<ArcStr>;

    /// Those of them that hold a list with an item for each player.
    fn fields_by_seat(&self) -> Vec<ArcStr> {
        vec![]
    }

    /// The values of row `number` of the log, if this move of `player` has a row.
    fn log_row(
        &self,
        number: usize,
        player: Value,
        step: &Step,
        name_of: &MoveNames,
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>, Fault>;

    /// The log as a table for a terminal, unless there is nothing to show.
    fn log_text(&self, sheet: &ScoreSheet) -> Option<String> {
        table::first_row(&sheet.log).map(|model| table::of_records(&sheet.log, &model))
    }

    /// What the picture of a play of `game` draws.
    fn plot(&self, game: &Declared, sheet: &ScoreSheet, budget: &Budget) -> Result<Plot, Fault>;

    /// What a simulation knows of the final positions, if the game has variables. Without `counts`, the games
    /// are played when something is asked.
    fn sampled_finals(
        &self,
        _game: &Declared,
        _counts: Option<&SampleCounts>,
        _sampling: Sampling,
        _budget: &Budget,
    ) -> Result<Option<Value>, Fault> {
        Ok(None)
    }
}

#[derive(Clone)]
pub(crate) struct InTurns {
    pub seats: Seats,
    pub precision: Precision,
    pub(super) solver: Arc<dyn Solver>,
    pub(super) game: Arc<dyn TurnGame>,
    /// By precision, and shared by a game and its `exact` twin.
    pub(super) solved: Arc<[OnceLock<Distributions>; 2]>,
}

impl InTurns {
    /// `parent` is the game that `with` is changing, whose precision is kept.
    pub fn build(
        seats: Seats,
        solver: Arc<dyn Solver>,
        game: impl TurnGame,
        parent: Option<&Declared>,
    ) -> Arc<dyn Game> {
        let precision = parent.map_or(Precision::Floating, |parent| parent.in_turns().precision);
        Arc::new(Self { seats, precision, solver, game: Arc::new(game), solved: Arc::default() })
    }
}

impl Game for InTurns {
    fn uses(&self, setting: &str) -> bool {
        self.game.uses(setting)
    }

    fn own_values(&self) -> Option<&List> {
        self.game.own_values()
    }

    fn compile(&self, settings: &Settings, question: &Question, evaluator: &mut Evaluator) -> Evaluated {
        self.game.compile(settings, question, evaluator)
    }

    fn usage(&self, declared: &Declared, span: Span, evaluator: &mut Evaluator) -> Evaluated {
        self.game.usage(declared, span, evaluator)
    }
}

impl Declared {
    pub fn in_turns(&self) -> &InTurns {
        self.game()
    }

    pub fn turn_game<T: TurnGame>(&self) -> &T {
        let game: &dyn Any = &*self.in_turns().game;
        game.downcast_ref().expect("a query is found by its receiver")
    }
}
