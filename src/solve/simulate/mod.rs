//! Plays many games on all cores and counts how they went. `docs/methods.md` explains the draw.

mod cup;
mod draw;
pub(crate) mod lanes;
mod plain;
mod tally;
mod worker;

use std::thread;

pub(crate) use draw::Batch;
use lanes::Tuned;
pub(crate) use tally::{Histogram, Tally};
use worker::{Failure, Job, Worker};

use super::{Game, forecast};
use crate::budget::Budget;
use crate::value::Fault;

/// The tally depends on the game and on this alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    pub games: u64,
    pub seed: u64,
    /// The most rolls that one game may make.
    pub limit: u64,
}

/// So many games, of at most so many rolls, show whether most of a simulation would be spent on endless play.
const TRIAL_GAMES: u64 = 32;
const TRIAL_ROLLS: u64 = 1_000_000;

/// What a roll takes in the plain simulator, and in a tuned loop.
const SECONDS_PER_ROLL: f64 = 2e-8;
const SECONDS_PER_TUNED_ROLL: f64 = 1e-9;

pub(crate) fn simulate(game: &dyn Game, setup: Setup, budget: &Budget) -> Result<Tally, Fault> {
    let is_worth_tuning = setup.games >= lanes::FEWEST as u64 && game.start().1.is_none();
    let tuned = is_worth_tuning.then(|| game.tuned()).flatten();
    check_endless_play(
        game,
        if tuned.is_some() { SECONDS_PER_TUNED_ROLL } else { SECONDS_PER_ROLL },
        setup,
        budget,
    )?;
    run(game, tuned.as_deref(), setup, None, budget)
}

/// Plays the same games again, to count every value that one `part` of a position ends with.
pub(crate) fn count_finals(
    game: &dyn Game,
    setup: Setup,
    part: usize,
    budget: &Budget,
) -> Result<Tally, Fault> {
    run(game, None, setup, Some(part), budget)
}

/// Refuses a simulation whose games that do not end would alone take too long.
fn check_endless_play(
    game: &dyn Game,
    seconds_per_roll: f64,
    setup: Setup,
    budget: &Budget,
) -> Result<(), Fault> {
    let trial = Setup { games: TRIAL_GAMES, limit: setup.limit.min(TRIAL_ROLLS), ..setup };
    let if_none_ends = setup.games as f64 * trial.limit as f64 * seconds_per_roll;
    // A lower limit was chosen by someone who expects games to be cut off.
    if trial.limit < TRIAL_ROLLS || budget.can_wait(if_none_ends) {
        return Ok(());
    }
    let endless = run(game, None, trial, None, budget)?.unfinished;
    let job = super::Job::Simulation { endless, tried: TRIAL_GAMES };
    Ok(forecast::check(job, if_none_ends * endless as f64 / TRIAL_GAMES as f64, budget)?)
}

/// Of several faults, gives that of the earliest game, so that it too is the same for any number of threads.
fn run(
    game: &dyn Game,
    tuned: Option<&dyn Tuned>,
    setup: Setup,
    only_part: Option<usize>,
    budget: &Budget,
) -> Result<Tally, Fault> {
    budget.check()?;
    let threads = setup.games.min(budget.threads as u64).max(1);
    let job = Job::new(setup, threads, budget);
    let new_tally = || Tally::new(game.layout().parts().len(), only_part);
    let work = |thread: u64| -> Result<Tally, Failure> {
        let mut worker = Worker::new(&job, thread as usize, new_tally());
        let unplayed = tuned.map_or(Ok(vec![]), |tuned| lanes::play(tuned, &mut worker));
        unplayed.and_then(|unplayed| plain::play(game, unplayed, &mut worker)).inspect_err(|failure| {
            job.give_up_after(failure.game);
        })?;
        Ok(worker.tally)
    };
    let mut outcomes = thread::scope(|scope| {
        // The games of a thread that cannot be started fall to the others.
        let others: Vec<_> = (1..threads)
            .map_while(|it| thread::Builder::new().spawn_scoped(scope, move || work(it)).ok())
            .collect();
        let own = work(0);
        let joined = others.into_iter().map(|other| other.join());
        let joined = joined.map(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([own]).collect::<Vec<_>>()
    });
    outcomes.sort_by_key(|outcome| outcome.as_ref().err().map_or(u64::MAX, |failure| failure.game));
    let mut tally = new_tally();
    for outcome in outcomes {
        tally.merge(outcome.map_err(|failure| failure.fault)?);
    }
    Ok(tally)
}

#[cfg(test)]
pub(crate) mod checks;
#[cfg(test)]
mod tests;
