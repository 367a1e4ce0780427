//! Drives a batch kernel: a loop of one game's own, which keeps many simulated games side by side in lanes.
//!
//! In a round, each lane makes all the rolls of one random word. Those of one lane wait for each other, but
//! the lanes do not, so the processor overlaps them or does them in one vector.

use super::Batch;
use super::worker::{FailedGame, Worker};
use crate::solve::Ending;

pub(crate) const LANES: usize = 128;

/// With fewer games than this, idle lanes would cost more than the plain simulator does.
pub(super) const FEWEST: usize = LANES / 8;

/// A game whose every action is one roll of one die, prepared for simulation. All threads share it.
pub(crate) trait BatchKernel: Sync {
    fn batch(&self) -> Batch;
    fn lanes(&self) -> Box<dyn Lanes + '_>;
}

/// The states of `LANES` games.
pub(crate) trait Lanes {
    /// Puts the lanes in `fresh` in the starting state. Then each lane rolls the tickets of its word,
    /// until they run out or its game ends.
    fn advance(&mut self, fresh: &[u8], words: &[u64; LANES], round: &mut Round);
}

/// What each lane did in one round.
#[repr(C, align(64))]
pub(crate) struct Round {
    pub rolls: [u16; LANES],
    /// How often the turn passed on.
    pub passes: [u16; LANES],
    /// A seat, or `Round::GOES_ON`.
    pub winner: [u16; LANES],
}

impl Round {
    pub const GOES_ON: u16 = u16::MAX;
}

/// Plays the games that `worker` can get, and gives the numbers of the last few, which it leaves unplayed.
#[inline(never)]
pub(super) fn play(kernel: &dyn BatchKernel, worker: &mut Worker) -> Result<Vec<u64>, FailedGame> {
    let (batch, limit) = (kernel.batch(), worker.setup().limit);
    let (mut lanes, mut heartbeat) = (kernel.lanes(), worker.heartbeat());
    let mut games: [Option<u64>; LANES] = [None; LANES];
    let mut streams: [_; LANES] = std::array::from_fn(|_| worker.stream(0));
    let (mut words, mut rolls, mut passes) = ([0; LANES], [0u64; LANES], [0u64; LANES]);
    let mut round = Round { rolls: [0; LANES], passes: [0; LANES], winner: [0; LANES] };
    // The first `count` of `ended` are the lanes that want a new game.
    let (mut ended, mut count): ([u8; LANES], _) = (std::array::from_fn(|lane| lane as u8), LANES);
    let mut busy = 0;
    loop {
        for lane in ended[..count].iter().map(|lane| usize::from(*lane) % LANES) {
            if games[lane].is_some() {
                busy -= 1;
                if round.winner[lane] == Round::GOES_ON || rolls[lane] > limit {
                    worker.counts.unfinished += 1;
                } else {
                    let ending = Ending::Won(round.winner[lane].into());
                    worker.counts.finished(ending, rolls[lane], passes[lane] + 1);
                }
            }
            games[lane] = worker.next_game();
            (rolls[lane], passes[lane]) = (0, 0);
            if let Some(game) = games[lane] {
                busy += 1;
                streams[lane] = worker.stream(game);
            }
        }
        if busy < FEWEST {
            let mut unplayed: Vec<u64> = games.into_iter().flatten().collect();
            unplayed.sort_unstable();
            return Ok(unplayed);
        }
        heartbeat.beat(16).map_err(|stop| FailedGame::new(0, stop.into()))?;
        for (word, stream) in words.iter_mut().zip(&mut streams) {
            *word = batch.word(stream);
        }
        lanes.advance(&ended[..count], &words, &mut round);
        for lane in 0..LANES {
            rolls[lane] += u64::from(round.rolls[lane]);
            passes[lane] += u64::from(round.passes[lane]);
        }
        count = 0;
        for (lane, (winner, rolls)) in (0..).zip(round.winner.iter().zip(&rolls)) {
            ended[count % LANES] = lane;
            count += usize::from((*winner != Round::GOES_ON) | (*rolls >= limit));
        }
    }
}
