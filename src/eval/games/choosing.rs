//! What games with choices share: their strategies at work, `advice` and `policy`.

use std::sync::{Arc, Mutex, PoisonError};

use arcstr::ArcStr;

use super::{Declared, Engine, supersix};
use crate::budget::Budget;
use crate::games::rules::{Program, Rules};
use crate::games::supersix::{Boxed, SuperSix};
use crate::games::turns::{suggest, suggest_simulating, suggest_simulating_without_best};
use crate::solve::Game;
use crate::solve::analysis::Precision;
use crate::solve::choices::{Aim, Choices, SharedSolution, Strategist, Strategy, Verdict, no_choices};
use crate::value::functions::Arguments;
use crate::value::{Fault, List, Record, Value, compare};

/// How many sets of rules a family remembers. Best play can take hundreds of megabytes.
const REMEMBERED: usize = 2;

/// A game with choices, and what is known of its best play.
#[derive(Clone)]
pub(super) struct Chooser {
    pub rules: Rulers,
    /// By precision. The floating one shares with the relatives that differ only in their starting position.
    strategists: [Arc<Strategist>; 2],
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
        let strategists = [
            Strategist::new(Precision::Floating, relative.solution),
            Strategist::new(Precision::Exact, Arc::default()),
        ];
        Self { rules, strategists: strategists.map(Arc::new) }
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
        mut work: impl FnMut(&dyn Choices, &Strategist) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let strategist = &self.strategists[precision as usize];
        match &self.rules {
            Rulers::Boxed(boxed) => work(&**boxed, strategist),
            Rulers::Written(rules) => rules.run(budget, |running| work(running, strategist)),
        }
    }
}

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

    /// Lets `play` play this game by its strategies. It may be called a second time, once best play is known.
    pub(super) fn follow<T>(
        &self,
        budget: &Budget,
        mut play: impl FnMut(&dyn Game, Option<&dyn Choices>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        match self.chooser() {
            None => play(&*self.plain_rules(), None),
            Some(chooser) => chooser.run(Precision::Floating, budget, |choices, strategist| {
                strategist.follow(choices, budget, |game| play(game, Some(choices)))
            }),
        }
    }
}

/// A simulation gives no advice.
fn suggest_a_smaller_game(fault: Fault) -> Fault {
    suggest("ask about a smaller game, or start nearer its end with `with`", fault)
}

fn worth_column(choices: &dyn Choices) -> &'static str {
    if choices.aim() == Aim::Win { "chance" } else { "mean" }
}

fn cells(choices: &dyn Choices, position: &[i64], verdict: Verdict) -> Result<[Value; 2], Fault> {
    let name =
        verdict.chosen.map_or(Ok(Value::text("random")), |chosen| choices.name_of(chosen, position))?;
    Ok([name, verdict.worth.into()])
}

pub(super) fn advice(arguments: &Arguments) -> Result<Value, Fault> {
    let (game, budget) = (arguments.receiver::<Declared>(), arguments.budget);
    let chooser = game.choices()?;
    let table = chooser.run(game.precision, budget, |choices, strategist| {
        let position = match (&chooser.rules, choices.start()) {
            (Rulers::Boxed(boxed), _) => boxed.mid_turn(),
            (_, (start, None)) => start,
            (_, (_, Some(_))) => return List::new(vec![]),
        };
        let row = Record::rows(["move", worth_column(choices)]);
        let verdicts = strategist.advice(choices, &position, budget)?;
        List::try_collect(
            verdicts.into_iter().map(|verdict| row(cells(choices, &position, verdict)?)),
            budget,
        )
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
    let table = chooser.run(game.precision, budget, |choices, strategist| {
        let columns: Vec<ArcStr> = match &chooser.rules {
            Rulers::Boxed(_) => vec!["sticks".into(), "filled".into()],
            Rulers::Written(rules) => {
                rules.program.variables.iter().map(|variable| variable.name.clone()).collect()
            }
        };
        let fields: Arc<[ArcStr]> =
            columns.into_iter().chain(["move".into(), worth_column(choices).into()]).collect();
        let mut verdicts = strategist.policy(choices, seat, budget)?;
        if let Rulers::Boxed(_) = chooser.rules {
            verdicts.sort_by(|(a, _), (b, _)| SuperSix::hands_in(a).cmp(SuperSix::hands_in(b)));
        }
        let row = |(position, verdict): (Vec<i64>, Verdict)| {
            let mut values = match &chooser.rules {
                Rulers::Boxed(boxed) => {
                    vec![
                        supersix::hands(&boxed.table, &position, budget)?,
                        SuperSix::holes_in(&position).count().into(),
                    ]
                }
                Rulers::Written(rules) => rules.program.values_in(&position)?,
            };
            values.extend(cells(choices, &position, verdict)?);
            Ok(Value::Record(Record::new(fields.clone(), values, None)?))
        };
        List::try_collect(verdicts.into_iter().map(row), budget)
    });
    Ok(table.map_err(suggest_a_smaller_game)?.into())
}
