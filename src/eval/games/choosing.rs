//! What games with choices share: their strategies at work, `advice` and `policy`.

use std::sync::{Arc, Mutex, PoisonError};

use arcstr::ArcStr;

use super::{Declared, Engine, supersix};
use crate::budget::Budget;
use crate::games::rules::{Program, Rules};
use crate::games::supersix::{Boxed, SuperSix};
use crate::games::turns::{suggest, suggest_simulating, suggest_simulating_without_best};
use crate::solve::analysis::Precision;
use crate::solve::decision::{BestPlay, SharedSolution, ValuedAction, forced_actions};
use crate::solve::simulate::{SampleCounts, Sampling, Stepwise, simulate};
use crate::solve::{Action, Actions, Error, Model, Objective, Policy, Strategy};
use crate::value::functions::Arguments;
use crate::value::{Fault, List, Record, Value, compare};

/// How many sets of rules a family remembers. Best play can take hundreds of megabytes.
const REMEMBERED: usize = 2;

/// A game with choices, and what is known of its best play.
#[derive(Clone)]
pub(super) struct Chooser {
    pub rules: Rulers,
    /// By precision. The floating one shares with the relatives that differ only in their starting position.
    best_play: [Arc<BestPlay>; 2],
}

#[derive(Clone)]
pub(super) enum Rulers {
    Boxed(Arc<Boxed>),
    Written(Arc<Rules>),
}

/// What a game shares with all that `with` makes of it, so that a loop over positions solves the game once.
#[derive(Default)]
pub(super) struct Family(Mutex<Vec<Relative>>);

#[derive(Clone)]
pub(super) struct Relative {
    /// Everything that its rules depend on.
    traits: Vec<Value>,
    pub program: Option<Arc<Program>>,
    solution: Arc<SharedSolution>,
}

impl Family {
    /// The relative with these `traits` whose program `fits`, or else a new one with what `compile` gives.
    pub fn relative<E>(
        &self,
        traits: Vec<Value>,
        fits: impl Fn(&Program) -> bool,
        compile: impl FnOnce() -> Result<Option<Arc<Program>>, E>,
    ) -> Result<Relative, E> {
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alike = |known: &Relative| {
            known.traits.len() == traits.len()
                && known.traits.iter().zip(&traits).all(|(a, b)| compare::is_same(a, b))
                && known.program.as_deref().is_none_or(&fits)
        };
        let relative = match recent.iter().position(is_alike) {
            Some(known) => recent.remove(known),
            None => Relative { traits, program: compile()?, solution: Arc::default() },
        };
        recent.insert(0, relative.clone());
        recent.truncate(REMEMBERED);
        Ok(relative)
    }
}

impl Chooser {
    pub fn new(rules: Rulers, relative: Relative) -> Self {
        let best_play = [
            BestPlay::new(Precision::Floating, relative.solution),
            BestPlay::new(Precision::Exact, Arc::default()),
        ];
        Self { rules, best_play: best_play.map(Arc::new) }
    }

    fn has_best_play(&self) -> bool {
        match &self.rules {
            Rulers::Boxed(boxed) => boxed.strategies.contains(&Strategy::Best),
            Rulers::Written(rules) => {
                rules.program.strategies.contains(&Strategy::Best) && !rules.program.has_only_one_move
            }
        }
    }

    pub fn run<T>(
        &self,
        precision: Precision,
        budget: &Budget,
        work: impl FnOnce(&dyn Model, &BestPlay, &MoveNames) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let best_play = &self.best_play[precision as usize];
        match &self.rules {
            Rulers::Boxed(boxed) => {
                Ok(work(&**boxed, best_play, &|action, _| Ok(Value::text(Boxed::name_of(action))))?)
            }
            Rulers::Written(rules) => rules
                .run(budget, |model| work(model, best_play, &|action, state| model.name_of(action, state))),
        }
    }

    /// Lets `work` have a policy that solves the game if it must.
    fn with_policy<T>(&self, precision: Precision, budget: &Budget, work: impl FnOnce(&Policy) -> T) -> T {
        let solve = || {
            Fault::if_only_checking(budget)?;
            let solution =
                self.run(precision, budget, |model, best_play, _| best_play.solution(model, budget));
            Ok(solution.map_err(suggest_fixed_strategies)?)
        };
        work(&Policy::new(&solve))
    }

    /// Lets `play` play this game by its strategies.
    pub fn follow<T>(
        &self,
        precision: Precision,
        budget: &Budget,
        play: impl FnOnce(&dyn Model, &Policy, &MoveNames) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        self.with_policy(precision, budget, |policy| {
            self.run(precision, budget, |model, _, name_of| play(model, policy, name_of))
        })
    }

    pub fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        self.with_policy(Precision::Floating, budget, |policy| match &self.rules {
            Rulers::Boxed(boxed) => Ok(simulate(|| Stepwise::new(&**boxed, policy), None, sampling, budget)?),
            Rulers::Written(rules) => {
                rules.run(budget, |model| simulate(model.playouts(policy), None, sampling, budget))
            }
        })
    }

    /// Whether nobody ever has a choice, in any position.
    fn is_without_choices(&self, model: &dyn Model, budget: &Budget) -> Result<bool, Error> {
        let Rulers::Written(rules) = &self.rules else { return Ok(false) };
        Ok(!model.has_choices()
            || forced_actions(model, budget)?
                .is_some_and(|forced| rules.is_all_of_the_game(forced.into_iter())))
    }
}

/// Gives the text of a move in a position: `hold`, or `take(1)`.
pub(super) type MoveNames<'a> = dyn Fn(Action, &[i64]) -> Result<Value, Error> + 'a;

impl Declared {
    pub(super) fn chooser(&self) -> Option<&Chooser> {
        match &self.engine {
            Engine::SuperSix(_, _, chooser) => chooser.as_ref(),
            Engine::Written(_, written) => Some(&written.chooser),
            _ => None,
        }
    }

    /// What gives the faults of solving this game a help that suits it.
    pub(super) fn way_round_solving(&self) -> fn(Fault) -> Fault {
        match self.chooser().is_some_and(Chooser::has_best_play) {
            true => suggest_simulating_without_best,
            false => suggest_simulating,
        }
    }

    /// For `advice` and `policy`.
    fn choices(&self) -> Result<&Chooser, Fault> {
        self.chooser().ok_or_else(|| {
            no_choices().with_help(match self.engine {
                Engine::SuperSix(..) => "let the players stop or roll on, with `.with(rules: \"boxed\")`",
                _ => "on a board the dice decide everything; to give the players a choice, write its rules as a `game`",
            })
        })
    }

    /// Lets `play` play this game by its strategies.
    pub(super) fn follow<T>(
        &self,
        budget: &Budget,
        play: impl FnOnce(&dyn Model, &Policy, &MoveNames) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        match self.chooser() {
            None => Ok(play(&*self.plain_rules(), &Policy::default(), &|_, _| Ok(Value::text("roll")))?),
            Some(chooser) => chooser.follow(Precision::Floating, budget, play),
        }
    }

    pub(super) fn simulate(&self, sampling: Sampling, budget: &Budget) -> Result<SampleCounts, Fault> {
        let policy = &Policy::default();
        Ok(match (&self.engine, self.chooser()) {
            (_, Some(chooser)) => return chooser.simulate(sampling, budget),
            (Engine::Board(_, it), _) => {
                simulate(|| Stepwise::new(&**it, policy), it.kernel().as_deref(), sampling, budget)
            }
            _ => {
                let it = self.super_six();
                simulate(|| Stepwise::new(it, policy), it.kernel().as_deref(), sampling, budget)
            }
        }?)
    }
}

fn no_choices() -> Fault {
    Fault::bad_value(
        "nobody ever has a choice in this game",
        "add a `move` that is legal in the same position as another",
    )
}

fn suggest_fixed_strategies(fault: Fault) -> Fault {
    suggest(
        "play without best play, which must be solved first, as with `.with(strategy: \"random\")`",
        fault,
    )
}

/// A simulation gives no advice.
fn suggest_a_smaller_game(fault: Fault) -> Fault {
    suggest("ask about a smaller game, or start nearer its end with `with`", fault)
}

fn worth_column(model: &dyn Model) -> &'static str {
    if model.objective() == Objective::Win { "chance" } else { "mean" }
}

fn cells(name_of: &MoveNames, position: &[i64], verdict: ValuedAction) -> Result<[Value; 2], Fault> {
    let name = verdict.chosen.map_or(Ok(Value::text("random")), |chosen| name_of(chosen, position))?;
    Ok([name, verdict.worth.into()])
}

pub(super) fn advice(arguments: &Arguments) -> Result<Value, Fault> {
    let (game, budget) = (arguments.receiver::<Declared>(), arguments.budget);
    let chooser = game.choices()?;
    Fault::if_only_checking(budget)?;
    let table = chooser.run(game.precision, budget, |model, best_play, name_of| {
        let position = match (&chooser.rules, model.start()) {
            (Rulers::Boxed(boxed), _) => boxed.mid_turn(),
            (_, (start, None)) => start,
            (_, (_, Some(_))) => return Ok(List::new(vec![])?),
        };
        let mut legal = Actions::new();
        model.actions(&position, &mut legal)?;
        if legal.len() == 1 && chooser.is_without_choices(model, budget)? {
            return Err(no_choices().into());
        }
        let row = Record::rows(["move", worth_column(model)]);
        let verdicts = best_play.advice(model, &position, budget)?;
        Ok(List::try_collect(
            verdicts.into_iter().map(|verdict| row(cells(name_of, &position, verdict)?)),
            budget,
        )?)
    });
    Ok(table.map_err(suggest_a_smaller_game)?.into())
}

pub(super) fn policy(arguments: &Arguments) -> Result<Value, Fault> {
    let (game, budget) = (arguments.receiver::<Declared>(), arguments.budget);
    let (chooser, seats) = (game.choices()?, game.seats());
    let seat = match arguments.optional(1) {
        None => seats.first,
        Some(player @ (Value::Text(_) | Value::Number(_))) => seats.find(player).ok_or_else(|| {
            Fault::bad_value(format!("there is no player {}", player.brief()), seats.hint(player))
                .of_operand(1)
        })?,
        Some(other) => {
            let message = format!("a player is a name or a seat number, not {}", other.kind());
            return Err(Fault::wrong_type(message, seats.hint(other)).of_operand(1));
        }
    };
    Fault::if_only_checking(budget)?;
    let table = chooser.run(game.precision, budget, |model, best_play, name_of| {
        let columns: Vec<ArcStr> = match &chooser.rules {
            Rulers::Boxed(_) => vec!["sticks".into(), "filled".into()],
            Rulers::Written(rules) => {
                rules.program.variables.iter().map(|variable| variable.name.clone()).collect()
            }
        };
        let fields: Arc<[ArcStr]> =
            columns.into_iter().chain(["move".into(), worth_column(model).into()]).collect();
        if !model.has_choices() {
            return Err(no_choices().into());
        }
        let mut verdicts = best_play.choices_of(model, seat, budget)?;
        verdicts.sort_unstable_by(|(a, _), (b, _)| match &chooser.rules {
            Rulers::Boxed(_) => (SuperSix::hands_in(a), a).cmp(&(SuperSix::hands_in(b), b)),
            Rulers::Written(rules) => rules.program.order(0, a, b),
        });
        let row = |(position, verdict): (Vec<i64>, ValuedAction)| {
            let mut values = match &chooser.rules {
                Rulers::Boxed(boxed) => {
                    vec![
                        supersix::hands(&boxed.table, &position, budget)?,
                        SuperSix::holes_in(&position).count().into(),
                    ]
                }
                Rulers::Written(rules) => rules.program.values_in(&position)?,
            };
            values.extend(cells(name_of, &position, verdict)?);
            Ok(Value::Record(Record::new(fields.clone(), values, None)?))
        };
        List::try_collect(verdicts.into_iter().map(row), budget)
    });
    Ok(table.map_err(suggest_a_smaller_game)?.into())
}
