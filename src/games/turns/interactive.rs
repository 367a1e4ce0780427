//! One game with people among its players, a move at a time.

use super::advice::advice_in;
use super::errors::suggest_a_smaller_game;
use super::game::{InTurns, Narrated, with_model};
use super::play::DEFAULT_LIMIT;
use super::play_sampler::PlaySampler;
use super::replay::{PlaySetup, Step};
use crate::budget::Budget;
use crate::eval::declaration::Declared;
use crate::eval::declaration::interactive::{Event, Match, Position, Prompt};
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::chain::{Amount, Earnings, Reward};
use crate::solve::random::Stream;
use crate::solve::{
    Action, Actions, Ending, Error, Halt, MOVER, Measure, Next, Objective, Policy, Sampler, Strategy,
};
use crate::value::{Fault, List, Value};
use crate::words;

struct TurnMatch {
    game: InTurns,
    /// By seat.
    is_human: Vec<bool>,
    best: Best,
    now: Snapshot,
    /// Those at which a person has moved.
    earlier: Vec<Snapshot>,
    /// The index of the move that a person has chosen.
    chosen: Option<usize>,
    dice: Vec<Value>,
    moves: Vec<Value>,
}

/// What becomes of the players whose strategy is best play.
#[derive(Clone, Copy, PartialEq)]
enum Best {
    Solved,
    Refused,
    AtRandom,
}

/// All that `undo` takes back. That includes the dice, so the same move brings the same roll again.
#[derive(Clone)]
struct Snapshot {
    position: Vec<i64>,
    ending: Option<Ending>,
    earned: Earnings,
    /// How many have begun, and whether the latest is over.
    turns: usize,
    turn_is_over: bool,
    /// That of the dice, and that of random choices.
    streams: [Stream; 2],
    /// How many of the `dice` and the `moves` there are by now.
    counts: [usize; 2],
}

/// Without any `humans`, the player who starts is one.
pub(crate) fn begin(game: &Value, humans: &[Value], seed: u64) -> Result<Box<dyn Match>, Fault> {
    let game = game.as_object::<Declared>().expect("a kind of game begins its own").in_turns().clone();
    let mut is_human = vec![false; game.seats.names.len()];
    is_human[game.seats.first] = humans.is_empty();
    for human in humans {
        is_human[game.seats.of(human)?] = true;
    }
    let (position, ending) = with_model(&*game.solver, &Budget::default(), |model, _| Ok(model.start()))?;
    let (streams, earned) = ([Stream::of_dice(seed), Stream::of_choices(seed)], Earnings::default());
    let now = Snapshot { position, ending, earned, turns: 0, turn_is_over: true, streams, counts: [0; 2] };
    let (earlier, dice, moves) = (vec![], vec![], vec![]);
    Ok(Box::new(TurnMatch { game, is_human, best: Best::Solved, now, earlier, chosen: None, dice, moves }))
}

impl TurnMatch {
    fn mover(&self) -> usize {
        self.now.position[MOVER] as usize
    }

    fn ask(&self, player: usize, question: String, moves: Vec<String>) -> Event {
        Event::Asks(Prompt { player: self.game.seats.names[player].to_string(), question, moves })
    }

    /// The action of the mover's strategy, where they have a choice.
    fn by_strategy(
        &self,
        legal: &[Action],
        sampler: &mut PlaySampler,
        budget: &Budget,
    ) -> Result<Action, Fault> {
        let chooser = self.game.solver.chooser().expect("the mover has a choice");
        chooser.with_policy_after(true, Precision::Floating, budget, |policy: &Policy| {
            with_model(chooser, budget, |model, _| {
                let action = match model.strategies()[self.mover()] {
                    Strategy::Best if self.best == Best::AtRandom => {
                        sampler.pick(legal.len()).map(|at| Some(legal[at]))
                    }
                    _ => policy.choose_among(legal, model, &self.now.position, sampler),
                };
                Ok(action.map_err(Halt::into_error)?.expect("the policy knows best play"))
            })
        })
    }

    /// Makes a move, and tells of it. The move and its dice are on record even if a rule then fails.
    fn make(
        &mut self,
        action: Action,
        has_choice: bool,
        mut sampler: PlaySampler,
        budget: &Budget,
    ) -> Result<Event, Fault> {
        let (before, mut name) = (self.now.clone(), None);
        let stepped = with_model(&*self.game.solver, budget, |model, name_of| {
            if has_choice || model.counts_towards_limit(action) {
                name = Some(name_of(action, &before.position)?);
            }
            match model.step(&mut self.now.position, action, &mut sampler) {
                Err(Halt::Error(error)) => Err(*error),
                next => Ok(next.ok().zip(Some(model.is_before_setup(&before.position)))),
            }
        });
        self.moves.extend(name.clone());
        self.dice.extend_from_slice(&sampler.rolled);
        let Some((next, is_setup)) = stepped? else { return Ok(cut_off()) };
        let now = &mut self.now;
        now.turns += usize::from(before.turn_is_over && !is_setup);
        now.turn_is_over = is_setup || next != Next::SameTurn;
        now.ending = if let Next::Over(ending) = next { Some(ending) } else { None };
        (now.earned, now.streams) = (sampler.earned, [sampler.dice, sampler.choices]);
        now.counts = [self.dice.len(), self.moves.len()];
        let step = Step {
            before: &before.position,
            after: &now.position,
            earned: &now.earned,
            rolled: &sampler.rolled,
            chosen: Some(action),
            turn: now.turns,
        };
        let name = name.as_ref().and_then(Value::as_text).map(|name| name.as_str());
        let told = Narrated { step, name, earned_before: &before.earned, draws: sampler.draws };
        Ok(Event::Told(self.game.game.narrate(&self.game.seats.names, &told)? + "."))
    }
}

/// Whether a later row of `advice` has a clearly higher chance, as when a sure draw beats a gamble.
fn rises(advice: &List) -> bool {
    let chance = |row: Value| match row {
        Value::Record(row) => row.get("chance")?.as_number().map(Number::to_f64),
        _ => None,
    };
    !advice.iter().filter_map(chance).is_sorted_by(|earlier, later| *later <= earlier + 1e-9)
}

fn cut_off() -> Event {
    Event::Over(format!(
        "The game is unfinished: it has reached the limit of {DEFAULT_LIMIT} rolls or moves."
    ))
}

impl Match for TurnMatch {
    fn next(&mut self, budget: &Budget) -> Result<Event, Fault> {
        budget.check()?;
        let (seats, Snapshot { position, ending, turns, counts, .. }) = (&self.game.seats, &self.now);
        if let Some(ending) = ending {
            let (rolls, turns) = (words::count(counts[0], "roll"), words::count(*turns, "turn"));
            let score = with_model(&*self.game.solver, budget, |model, _| {
                let is_scored = matches!(model.objective(), Objective::Mean { of: Measure::Score, .. });
                is_scored.then(|| model.terminal_reward(position)).transpose()
            })?;
            let score =
                score.map_or(String::new(), |it| format!(" The result is {}.", Value::from(it).brief()));
            return Ok(Event::Over(format!(
                "{} wins after {rolls} in {turns}.{score}",
                seats.subject(*ending)
            )));
        }
        if counts.iter().any(|count| *count as u64 >= DEFAULT_LIMIT) {
            return Ok(cut_off());
        }
        let (mover, mut legal) = (self.mover(), Actions::new());
        if self.best == Best::Refused {
            let human = self.is_human.iter().position(|is| *is).unwrap_or(mover);
            let question =
                format!("{} cannot play \"best\" here, but can go on with \"random\".", seats.names[mover]);
            return Ok(self.ask(human, question, vec!["random".into()]));
        }
        let (names, plays_best) = with_model(&*self.game.solver, budget, |model, name_of| {
            model.actions(position, &mut legal)?;
            let is_asked = self.is_human[mover]
                && self.chosen.is_none()
                && !self.game.game.is_automatic(model, legal[0]);
            let name = |action: &Action| {
                budget.check()?;
                Ok(name_of(*action, position)?.as_text().map_or(String::new(), |name| name.to_string()))
            };
            let names = is_asked.then(|| legal.iter().map(name).collect::<Result<Vec<_>, Error>>());
            Ok((names.transpose()?, model.strategies().get(mover) == Some(&Strategy::Best)))
        })?;
        if let Some(names) = names {
            return Ok(self.ask(mover, format!("{} to move.", seats.names[mover]), names));
        }
        let setup = PlaySetup { seed: 0, dice: None, moves: None, limit: DEFAULT_LIMIT, steps: None };
        let mut sampler = PlaySampler::new(&setup, budget);
        ([sampler.dice, sampler.choices], sampler.earned) =
            (self.now.streams.clone(), self.now.earned.clone());
        let action = match (self.chosen.take(), &legal[..]) {
            (Some(index), _) => legal[index],
            (None, [only]) => *only,
            (None, _) => match self.by_strategy(&legal, &mut sampler, budget) {
                Err(fault) if plays_best => {
                    self.best = Best::Refused;
                    return Ok(Event::Unsolved(fault));
                }
                action => action?,
            },
        };
        self.make(action, legal.len() > 1, sampler, budget)
    }

    fn choose(&mut self, index: usize) {
        if self.best == Best::Refused {
            self.best = Best::AtRandom;
        } else {
            self.earlier.push(self.now.clone());
            self.chosen = Some(index);
        }
    }

    fn undo(&mut self) -> bool {
        let Some(earlier) = self.earlier.pop() else { return false };
        self.dice.truncate(earlier.counts[0]);
        self.moves.truncate(earlier.counts[1]);
        self.now = earlier;
        if self.best == Best::Refused {
            self.best = Best::Solved;
        }
        true
    }

    fn hint(&self, budget: &Budget) -> Result<Vec<Value>, Fault> {
        let no_choice = vec![Value::text("The dice decide everything in this game.")];
        let Ok(chooser) = self.game.solver.chooser() else { return Ok(no_choice) };
        let Snapshot { position, earned, turns, turn_is_over, counts, .. } = &self.now;
        let hint = chooser.run(self.game.precision, budget, |model, best_play, name_of| {
            if !model.has_choices() {
                return Ok(no_choice);
            }
            let aimed_at = if let Objective::Mean { of, .. } = model.objective() {
                of.step_reward(self.mover())
            } else {
                None
            };
            let so_far = match aimed_at.map(|reward| (reward, reward.as_tally())) {
                Some((_, Some(tally))) => chooser.rules.start_of_tally(tally).plus(&earned.of(tally))?,
                Some((Reward::ROLLS, _)) => Amount::from(counts[0] as i64),
                Some(_) => Amount::from(*turns as i64 - i64::from(!turn_is_over)),
                None => Amount::ZERO,
            };
            let worth = if model.objective() == Objective::Win { "chance of winning" } else { "mean result" };
            let advice = advice_in(position, &so_far, model, best_play, name_of, budget)?;
            let draws = if model.objective() == Objective::Win && rises(&advice) {
                ", counting draws too"
            } else {
                ""
            };
            Ok(vec![
                Value::text(format!("Your {worth} after each move, the best first{draws}:")),
                advice.into(),
            ])
        });
        hint.map_err(suggest_a_smaller_game)
    }

    fn position(&self) -> Result<Position, Fault> {
        self.game.game.position(&self.game.seats.names, &self.now.position, &self.now.earned)
    }

    fn replay(&self, budget: &Budget) -> Result<Option<String>, Fault> {
        let text = |items: &[Value]| Value::from(List::new(items.to_vec())?).to_text(budget);
        let has_moves = self.game.solver.chooser().is_ok();
        let moves = if has_moves { format!(", moves: {}", text(&self.moves)?) } else { String::new() };
        Ok(Some(format!("play(dice: {}{moves})", text(&self.dice)?)))
    }
}
