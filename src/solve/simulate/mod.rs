//! Monte Carlo simulation: plays many games on all cores and counts how they went.
//! `docs/methods.md` explains the draw.

pub(crate) mod automaton;
mod counts;
mod draw;
pub(crate) mod kernel;
mod playout;
mod sampler;
mod totals;
mod worker;

use automaton::Allowance;
pub(crate) use counts::{Histogram, SampleCounts};
pub(crate) use draw::Batch;
use kernel::BatchKernel;
pub(crate) use playout::{Playout, Stepwise, step_to_the_end};
pub(crate) use sampler::GameSampler;
pub(crate) use totals::SampledTotals;
use worker::{Dealer, FailedGame, Worker};

use super::{Error, Job, forecast};
use crate::budget::Budget;
use crate::platform;

/// So many games, of at most so many rolls, show whether most of a simulation would be spent on endless play.
const TRIAL_GAMES: u64 = 32;
const TRIAL_ROLLS: u64 = 1_000_000;

/// What a roll takes in a playout, and in a batch kernel.
const SECONDS_PER_ROLL: f64 = 2e-8;
const SECONDS_PER_KERNEL_ROLL: f64 = 1e-9;

/// The counts depend on the game and on this alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub games: u64,
    pub seed: u64,
    /// The most rolls that one game may make.
    pub limit: u64,
    /// Counts every value that this part of a state ends with, and no other part. By default each part is counted
    /// as long as it has few values. The tallies are numbered after the parts.
    pub only_part: Option<usize>,
}

/// Each thread makes itself a `playout`. A `kernel` is quicker, and gives the very same counts. So does the automaton
/// that is tried without one.
pub(crate) fn simulate<P: Playout>(
    playout: impl Fn() -> P + Sync,
    kernel: Option<&dyn BatchKernel>,
    sampling: Sampling,
    budget: &Budget,
) -> Result<SampleCounts, Error> {
    let kernel = kernel.filter(|_| sampling.games >= kernel::FEWEST as u64);
    let trial = Sampling { games: TRIAL_GAMES, limit: sampling.limit.min(TRIAL_ROLLS), ..sampling };
    let seconds_per_roll = if kernel.is_some() { SECONDS_PER_KERNEL_ROLL } else { SECONDS_PER_ROLL };
    let if_none_ends = sampling.games as f64 * trial.limit as f64 * seconds_per_roll;
    // A lower limit was chosen by someone who expects games to be cut off.
    if trial.limit == TRIAL_ROLLS && !budget.can_wait(if_none_ends) {
        let endless = run(&playout, None, None, trial, budget)?.unfinished;
        let seconds = if_none_ends * endless as f64 / TRIAL_GAMES as f64;
        forecast::check(Job::Simulation { endless, tried: TRIAL_GAMES }, seconds, budget)?;
    }
    run(&playout, kernel, Allowance::of(sampling, budget), sampling, budget)
}

/// Of several errors, gives that of the earliest game, so that it too is the same for any number of threads.
fn run<P: Playout>(
    playout: &(impl Fn() -> P + Sync),
    kernel: Option<&dyn BatchKernel>,
    automaton: Option<Allowance>,
    sampling: Sampling,
    budget: &Budget,
) -> Result<SampleCounts, Error> {
    budget.check()?;
    let threads = sampling.games.min(budget.threads as u64).max(1);
    let dealer = Dealer::new(sampling, threads, budget);
    let mut outcomes = platform::parallel_map(budget.threads, 0..threads, |_| -> Result<_, FailedGame> {
        let mut playout = playout();
        let mut worker =
            Worker::new(&dealer, SampleCounts::new(playout.parts(), playout.tallies(), sampling.only_part));
        let unplayed = match (kernel, automaton) {
            (Some(kernel), _) => kernel::play(kernel, &mut worker),
            (None, Some(allowance)) => automaton::play(&mut playout, allowance, &mut worker),
            (None, None) => Ok(vec![]),
        };
        let played = unplayed.and_then(|unplayed| playout::play(&mut playout, unplayed, &mut worker));
        played.inspect_err(|failed| dealer.give_up_after(failed.game)).map(|()| worker.counts)
    });
    outcomes.sort_by_key(|outcome| outcome.as_ref().err().map_or(u64::MAX, |failed| failed.game));
    let all: Vec<SampleCounts> =
        outcomes.into_iter().collect::<Result<_, _>>().map_err(|failed| failed.error)?;
    Ok(all.into_iter().reduce(SampleCounts::merged).expect("there is a thread"))
}

#[cfg(test)]
pub(crate) mod checks;
#[cfg(test)]
mod tests;
