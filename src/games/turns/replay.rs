//! Plays one game, with dice that are drawn or given, and moves that are chosen or given.

use std::any::Any;

use super::play_sampler::PlaySampler;
use crate::budget::Budget;
use crate::solve::builder::witness::Rolled;
use crate::solve::chain::Earnings;
use crate::solve::{Action, Actions, Ending, Error, Halt, MOVER, Model, Next, Policy, Strategy};
use crate::value::{Fault, List, Total, Value};

pub(crate) struct PlaySetup<'a> {
    pub seed: u64,
    /// Results to use in place of those of the seed.
    pub dice: Option<&'a List>,
    /// Texts that name the first moves, in place of those of the strategies.
    pub moves: Option<&'a List>,
    /// The most rolls that may be made, and the most named moves.
    pub limit: u64,
    /// For a play that stops after so many actions, the setup included.
    pub steps: Option<usize>,
}

pub(crate) struct Played {
    pub dice: List,
    pub turns: usize,
    /// `None` if play was cut off.
    pub ending: Option<Ending>,
    pub position: Vec<i64>,
    pub earned: Earnings,
    /// Whether it was the limit that cut play off.
    pub at_limit: bool,
    /// Whether the seed had a part in it.
    pub drew: bool,
}

/// One move as it was made.
pub(crate) struct Step<'a> {
    pub before: &'a [i64],
    pub after: &'a [i64],
    /// By all moves up to and including this one.
    pub earned: &'a Earnings,
    pub rolled: &'a [Value],
    /// If it has a name: the setup, a move of a game that counts its moves, or any choice.
    pub chosen: Option<Action>,
    /// From 1, and 0 for the setup.
    pub turn: usize,
}

/// Gives the text of a move in a position: `hold`, or `take(1)`.
pub(crate) type MoveNames<'a> = dyn Fn(Action, &[i64]) -> Result<Value, Error> + 'a;

/// Hears of each move of a play.
pub(crate) type Watch<'a> = dyn FnMut(Step, &MoveNames) -> Result<(), Fault> + 'a;

/// Why a play could not be made as it was asked for.
pub(crate) enum Unplayable {
    /// The given result at `index` is none of the `faces` of `dice`, or no list of `count` of them.
    ImpossibleRoll { index: usize, dice: String, faces: Option<List> },
    /// The given result at `index` is no item of the `bag`, or no list of `count` that it holds together.
    ImpossibleDraw { index: usize, bag: String, count: Option<usize> },
    /// The game ended after `used` of the given dice.
    ExtraDice { used: usize },
    /// The given move at `index` is none of those that are `legal` for the player in `seat`.
    IllegalMove { index: usize, seat: usize, legal: Vec<Value> },
    /// The game ended after `used` of the given moves.
    ExtraMoves { used: usize },
    /// A player who plays best has a choice, and the policy knows no best play.
    NeedsBestPlay,
}

/// The result of a roll or a draw as a value. `faces` are those of the die, or the items of the urn.
pub(crate) fn describe(faces: &dyn Any, rolled: Rolled) -> Value {
    let of_dice = faces.downcast_ref::<Total>().map(|dice| dice.faces().list());
    let faces = of_dice.or(faces.downcast_ref()).expect("games roll dice, or draw from a list of items");
    match rolled {
        Rolled::One(face) => faces.at(face),
        Rolled::Several(all) => {
            List::new(all.iter().map(|face| faces.at(*face)).collect()).map_or(Value::text("…"), Value::from)
        }
    }
}

/// Plays until the game ends or needs a roll that it cannot have, showing each move to `watch`.
pub(crate) fn play(
    model: &dyn Model,
    name_of: &MoveNames,
    policy: &Policy,
    setup: &PlaySetup,
    budget: &Budget,
    watch: &mut dyn FnMut(Step) -> Result<(), Fault>,
) -> Result<Result<Played, Unplayable>, Error> {
    let (mut position, mut ending) = model.start();
    let mut after = position.clone();
    let mut sampler = PlaySampler::new(setup, budget);
    let (mut turns, mut last, mut listed, mut legal) = (0, Next::NewTurn, 0, Actions::new());
    let given_moves = setup.moves.map_or(0, List::len);
    let mut steps = 0..setup.steps.unwrap_or(usize::MAX);
    // It follows the sampler's a move at a time, since a move may be undone.
    let mut earned = Earnings::default();
    let plays_best = |state: &[i64]| model.strategies().get(state[MOVER] as usize) == Some(&Strategy::Best);
    while ending.is_none() && steps.next().is_some() {
        let rolls = sampler.rolled.len();
        legal.clear();
        model.actions(&position, &mut legal)?;
        let counts = model.counts_towards_limit(legal[0]);
        let is_listed = counts || legal.len() > 1;
        let action = match setup.moves.filter(|_| is_listed && listed < given_moves) {
            Some(moves) => {
                match find_move(&moves.at(listed), &legal, |action| name_of(action, &position), budget)? {
                    Ok(action) => action,
                    Err(legal) => {
                        return Ok(Err(Unplayable::IllegalMove {
                            index: listed,
                            seat: position[MOVER] as usize,
                            legal,
                        }));
                    }
                }
            }
            // Best play is not solved for a move that will not be made.
            None if counts && plays_best(&position) && sampler.is_out_of_moves() => break,
            None => {
                match policy.choose_among(&legal, model, &position, &mut sampler).map_err(Halt::into_error)? {
                    Some(action) => action,
                    None => return Ok(Err(Unplayable::NeedsBestPlay)),
                }
            }
        };
        let counted = if counts { sampler.count_move() } else { Ok(()) };
        let next = match (
            counted.and_then(|()| model.step(&mut after, action, &mut sampler)),
            sampler.impossible.take(),
        ) {
            (Ok(next), _) => next,
            (Err(Halt::Error(error)), _) => return Err(*error),
            (Err(Halt::CutOff), Some(impossible)) => return Ok(Err(impossible)),
            (Err(Halt::CutOff), None) => {
                sampler.rolled.truncate(rolls);
                break;
            }
        };
        let is_setup = model.is_before_setup(&position);
        turns += usize::from(last == Next::NewTurn && !is_setup);
        listed += usize::from(is_listed);
        if !earned.is_nothing() || !sampler.earned.is_nothing() {
            earned = sampler.earned.clone();
        }
        watch(Step {
            before: &position,
            after: &after,
            earned: &earned,
            rolled: &sampler.rolled[rolls..],
            chosen: (is_listed || is_setup).then_some(action),
            turn: turns,
        })?;
        position.copy_from_slice(&after);
        last = if is_setup { Next::NewTurn } else { next };
        if let Next::Over(result) = next {
            ending = Some(result);
        }
    }
    if ending.is_some() && given_moves > listed {
        return Ok(Err(Unplayable::ExtraMoves { used: listed }));
    }
    if ending.is_some() && setup.dice.is_some_and(|dice| dice.len() > sampler.rolled.len()) {
        return Ok(Err(Unplayable::ExtraDice { used: sampler.rolled.len() }));
    }
    Ok(Ok(Played {
        dice: List::new(sampler.rolled)?,
        turns,
        ending,
        position,
        earned,
        at_limit: sampler.at_limit,
        drew: sampler.drew,
    }))
}

/// The first of the `legal` moves that is called `wanted`, or else the names of them all.
fn find_move(
    wanted: &Value,
    legal: &[Action],
    name_of: impl Fn(Action) -> Result<Value, Error>,
    budget: &Budget,
) -> Result<Result<Action, Vec<Value>>, Error> {
    let mut names = vec![];
    for action in legal {
        budget.check_at(names.len())?;
        let name = name_of(*action)?;
        if name.as_text() == wanted.as_text() {
            return Ok(Ok(*action));
        }
        names.push(name);
    }
    Ok(Err(names))
}
