//! Simulates one game after another, each from its start to its end.

use super::SampleCounts;
use super::sampler::GameSampler;
use super::worker::{FailedGame, Worker};
use crate::solve::chain::Earnings;
use crate::solve::{Ending, Halt, Model, Next, Policy};

/// Plays whole games on one thread. `Stepwise` does that for any model, and a game may bring its own.
pub(crate) trait Playout {
    /// Gives the result and the number of turns.
    fn play(&mut self, sampler: &mut GameSampler) -> Result<(Ending, u64), Halt>;

    /// Lets `work` take single steps of the same games. Says whether the states that it comes to will mean the same
    /// in other games.
    fn with_model(&mut self, work: &mut dyn FnMut(&dyn Model, &Policy)) -> bool;

    /// Takes a game that was played by such steps for the last one.
    fn end_in(&mut self, _state: &[i64], _earned: &Earnings) -> Result<(), Halt> {
        Ok(())
    }

    /// How many parts of a final state are worth counting, such as the variables of a game.
    fn parts(&self) -> usize {
        0
    }

    /// How many tallies the model adds to.
    fn tallies(&self) -> usize {
        0
    }

    /// One of the `parts` of the state in which the last game ended.
    fn final_part(&mut self, _part: usize) -> &[i64] {
        &[]
    }
}

/// Plays a model by its strategies, a step at a time.
pub(crate) struct Stepwise<'a, M> {
    pub model: M,
    /// That of the last game.
    pub state: Vec<i64>,
    policy: &'a Policy<'a>,
    start: (Vec<i64>, Option<Ending>),
}

impl<'a, M: std::ops::Deref<Target: Model + Sized>> Stepwise<'a, M> {
    pub fn new(model: M, policy: &'a Policy<'a>) -> Self {
        let start = model.start();
        Self { model, state: start.0.clone(), policy, start }
    }

    /// Goes to the start of the first turn. Gives the result if the game ends before that.
    #[inline]
    pub fn begin(&mut self, sampler: &mut GameSampler) -> Result<Option<Ending>, Halt> {
        let (model, state) = (&*self.model, &mut self.state[..]);
        state.copy_from_slice(&self.start.0);
        if let Some(ending) = self.start.1 {
            return sampler.begin_step(false).map(|()| Some(ending));
        }
        if model.is_before_setup(state) {
            let setup = self.policy.choose(model, state, sampler)?.expect("a setup is no choice");
            sampler.begin_step(false)?;
            if let Next::Over(ending) = model.step(state, setup, sampler)? {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }
}

impl<M: std::ops::Deref<Target: Model + Sized>> Playout for Stepwise<'_, M> {
    fn play(&mut self, sampler: &mut GameSampler) -> Result<(Ending, u64), Halt> {
        if let Some(ending) = self.begin(sampler)? {
            return Ok((ending, 0));
        }
        let (model, state, policy) = (&*self.model, &mut self.state[..], self.policy);
        step_to_the_end(|| {
            let action = policy.choose(model, state, sampler)?.expect("a simulation knows best play");
            sampler.begin_step(model.counts_towards_limit(action))?;
            model.step(state, action, sampler)
        })
    }

    fn with_model(&mut self, work: &mut dyn FnMut(&dyn Model, &Policy)) -> bool {
        work(&*self.model, self.policy);
        true
    }
}

/// Takes one `step` after another until the game ends, and gives the result and the number of turns.
#[inline(always)]
pub(crate) fn step_to_the_end(mut step: impl FnMut() -> Result<Next, Halt>) -> Result<(Ending, u64), Halt> {
    let mut turns = 1;
    loop {
        match step()? {
            Next::Over(ending) => return Ok((ending, turns)),
            next => turns += u64::from(next == Next::NewTurn),
        }
    }
}

/// Plays the games numbered in `unplayed`, which ascend, and then all that `worker` can get.
pub(super) fn play(
    playout: &mut dyn Playout,
    unplayed: Vec<u64>,
    worker: &mut Worker,
) -> Result<(), FailedGame> {
    let mut sampler = GameSampler::new(worker.heartbeat(), worker.setup().limit);
    let mut unplayed = unplayed.into_iter();
    while let Some(number) = unplayed.next().or_else(|| worker.next_game()) {
        play_one(playout, number, &mut sampler, worker)?;
    }
    Ok(())
}

/// Counts nothing if it fails.
#[inline]
pub(super) fn play_one(
    playout: &mut dyn Playout,
    number: u64,
    sampler: &mut GameSampler,
    worker: &mut Worker,
) -> Result<(), FailedGame> {
    sampler.begin_game(number, worker.stream(number));
    match playout.play(sampler) {
        Ok((ending, turns)) => {
            worker.counts.finished(ending, sampler.rolls(), turns);
            worker.counts.earned(&sampler.earned);
            count_parts(playout, 1, &mut worker.counts);
        }
        Err(Halt::CutOff) => worker.counts.unfinished += 1,
        Err(Halt::Error(error)) => return Err(FailedGame::new(number, *error)),
    }
    Ok(())
}

/// Counts so many `games` as having ended with the parts of the last one.
#[inline]
pub(super) fn count_parts(playout: &mut dyn Playout, games: u64, counts: &mut SampleCounts) {
    for part in 0..playout.parts() {
        if counts.is_counting(part) {
            counts.ended_with(part, playout.final_part(part), games);
        }
    }
}
