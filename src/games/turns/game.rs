//! A game played in turns, and the two traits by which each such game plugs in.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;

use super::choices::Chooser;
use super::distributions::Distributions;
use super::picture::Plot;
use super::replay::{self, MoveNames, PlaySetup, Played, Step, Unplayable, Watch};
use super::seats::Seats;
use super::sheet::ScoreSheet;
use crate::budget::Budget;
use crate::eval::declaration::interactive::Position;
use crate::eval::declaration::{Declared, Game, Question, Settings};
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::Evaluated;
use crate::report::table::{self, Table};
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::chain::Earnings;
use crate::solve::simulate::{SampleCounts, Sampling};
use crate::solve::{Action, Error, Model, Policy};
use crate::span::Span;
use crate::value::{Fault, List, Value};

/// Hands a game's model to the engine. For games with choices, `Chooser` does that.
pub(crate) trait Solver: Send + Sync {
    /// The quickest way to solve the game in `precision`, and the same in floating point. Making them takes no work.
    fn analyses(&self, precision: Precision) -> [Arc<dyn Analysis>; 2];

    fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault>;

    /// Calls `work` once with the model, and puts its error into words.
    fn with_model(&self, budget: &Budget, work: &mut ModelWork) -> Result<(), Fault>;

    /// Plays one game. Unless it `may_solve`, that stops where a player who plays best has a choice.
    fn play(
        &self,
        setup: &PlaySetup,
        _may_solve: bool,
        budget: &Budget,
        watch: &mut Watch,
    ) -> Result<Result<Played, Unplayable>, Fault> {
        with_model(self, budget, |model, name_of| {
            replay::play(model, name_of, &Policy::default(), setup, budget, &mut |step| watch(step, name_of))
        })
    }

    /// If nobody has a choice, a help that says how to give the players one.
    fn chooser(&self) -> Result<&Chooser, &'static str>;
}

pub(crate) type ModelWork<'a> = dyn FnMut(&dyn Model, &MoveNames) -> Result<(), Error> + 'a;

/// The names of the moves in a game without choices.
pub(crate) const ONLY_ROLL: &MoveNames = &|_, _| Ok(Value::text("roll"));

/// `with_model` is a method of a trait object and so cannot be generic, which is why the result is passed out through
/// a variable.
pub(super) fn with_model<T>(
    solver: &(impl Solver + ?Sized),
    budget: &Budget,
    work: impl FnOnce(&dyn Model, &MoveNames) -> Result<T, Error>,
) -> Result<T, Fault> {
    let (mut work, mut result) = (Some(work), None);
    solver.with_model(budget, &mut |model, name_of| {
        result = work.take().map(|work| work(model, name_of)).transpose()?;
        Ok(())
    })?;
    Ok(result.expect("the work is done unless there is an error"))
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

    /// A position as a person at the table sees it.
    fn position(&self, players: &[ArcStr], position: &[i64], earned: &Earnings) -> Result<Position, Fault>;

    /// What a move did, in a sentence without its full stop.
    fn narrate(&self, players: &[ArcStr], step: &Narrated) -> Result<String, Fault>;

    /// Whether this action is no move, and so is never asked of a person.
    fn is_automatic(&self, _model: &dyn Model, _action: Action) -> bool {
        false
    }

    /// The log as it is shown, unless there is nothing to show.
    fn log_table(&self, sheet: &ScoreSheet) -> Option<Table> {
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

/// A move that has been made, with what it takes to tell of it.
pub(crate) struct Narrated<'a> {
    pub step: Step<'a>,
    /// That of the move, if it has one.
    pub name: Option<&'a str>,
    /// By the moves before it.
    pub earned_before: &'a Earnings,
    /// How many of its results came out of a bag.
    pub draws: usize,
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
