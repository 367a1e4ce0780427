//! Batch kernels that simulate boards from look-up tables: several rolls a look-up for one player, and one roll
//! for a race.

use std::hint::select_unpredictable;

use super::{Board, Square};
use crate::solve::simulate::Batch;
use crate::solve::simulate::kernel::{BatchKernel, LANES, Lanes, Round};

/// The most entries in a table. They stay in the cache, and 16 bits tell them apart.
const ENTRIES: usize = 1 << 16;

/// How many one-player games are played at once, which is as many as the registers hold.
const ABREAST: usize = 4;

/// `None` if the weights of the die are too large to list its tickets.
pub(super) fn kernel(board: &Board) -> Option<Box<dyn BatchKernel + '_>> {
    let race = RaceKernel::new(board, ENTRIES)?;
    Some(match LoneKernel::new(&race, ENTRIES) {
        Some(lone) => Box::new(lone),
        None => Box::new(race),
    })
}

struct RaceKernel<'a> {
    board: &'a Board,
    batch: Batch,
    /// For each ticket, its result and whether the turn then passes.
    tickets: Vec<(i64, bool)>,
    /// Where each ticket takes a token from each square, unless that is too much to list.
    ends: Option<Vec<u16>>,
}

impl<'a> RaceKernel<'a> {
    fn new(board: &'a Board, room: usize) -> Option<Self> {
        let batch = Batch::of(board.die.faces().weights())?;
        let results =
            batch.outcomes(board.die.faces().weights())?.into_iter().map(|index| board.results[index]);
        let tickets: Vec<_> = results.map(|result| (result, !board.rolls_again(result))).collect();
        let row = |from| tickets.iter().map(move |(result, _)| board.end(from, *result) as u16);
        let fits = (u64::from(board.last) + 1) * batch.total <= room as u64;
        let ends = fits.then(|| (0..=board.last).flat_map(row).collect());
        Some(Self { board, batch, tickets, ends })
    }
}

impl BatchKernel for RaceKernel<'_> {
    fn batch(&self) -> Batch {
        self.batch
    }

    fn lanes(&self) -> Box<dyn Lanes + '_> {
        Box::new(RaceLanes { race: self, tokens: self.board.starts.repeat(LANES), movers: [0; LANES] })
    }
}

struct RaceLanes<'a> {
    race: &'a RaceKernel<'a>,
    /// Those of one lane after those of another.
    tokens: Vec<Square>,
    movers: [usize; LANES],
}

impl Lanes for RaceLanes<'_> {
    fn advance(&mut self, fresh: &[u8], words: &[u64; LANES], round: &mut Round) {
        let RaceKernel { board, tickets, ends, .. } = self.race;
        let players = board.starts.len();
        for lane in fresh.iter().map(|lane| usize::from(*lane)) {
            self.tokens[lane * players..][..players].copy_from_slice(&board.starts);
            self.movers[lane] = board.first;
        }
        match ends {
            Some(ends) => {
                self.roll(words, round, |from, ticket| ends[from as usize * tickets.len() + ticket].into())
            }
            None => self.roll(words, round, |from, ticket| board.end(from, tickets[ticket].0)),
        }
    }
}

impl RaceLanes<'_> {
    fn roll(&mut self, words: &[u64; LANES], round: &mut Round, end: impl Fn(Square, usize) -> Square) {
        let RaceKernel { board, batch, tickets, .. } = self.race;
        let (last, tickets) = (board.last, tickets.as_slice());
        for (lane, tokens) in self.tokens.chunks_exact_mut(board.starts.len()).enumerate() {
            let (mut word, mut mover) = (words[lane], self.movers[lane]);
            let (mut rolls, mut passes, mut winner) = (0, 0, Round::GOES_ON);
            while rolls < batch.size {
                let ticket = Batch::digit(&mut word, tickets.len() as u64) as usize;
                rolls += 1;
                tokens[mover] = end(tokens[mover], ticket);
                if tokens[mover] == last {
                    winner = mover as u16;
                    break;
                }
                passes += u16::from(tickets[ticket].1);
                mover += usize::from(tickets[ticket].1);
                mover = select_unpredictable(mover == tokens.len(), 0, mover);
            }
            self.movers[lane] = mover;
            (round.rolls[lane], round.passes[lane], round.winner[lane]) = (rolls as u16, passes, winner);
        }
    }
}

/// A token is 32 bits: from the lowest, 16 for where its square's row of `leaps` begins, 8 for its rolls in
/// this round and 8 for its passes.
struct LoneKernel {
    batch: Batch,
    /// A leap is several rolls, which can fall in so many ways.
    ways: u64,
    leaps_in_a_word: u32,
    /// For each square and each way, what the leap adds to a token. Rolls after the end add nothing.
    leaps: Box<[u32; ENTRIES]>,
    start: u32,
    last: u16,
}

const ROLL: u32 = 1 << 16;
const PASS: u32 = 1 << 24;

impl LoneKernel {
    fn new(race: &RaceKernel, room: usize) -> Option<Self> {
        let RaceKernel { board, batch, tickets, ends } = race;
        let (ends, &[start]) = (ends.as_ref()?, board.starts.as_slice()) else { return None };
        let (squares, total) = (board.last as usize + 1, tickets.len());
        let fits = |rolls: &u32| total.checked_pow(*rolls).is_some_and(|ways| ways <= room / squares);
        let rolls = (1..=batch.size).filter(|rolls| batch.size.is_multiple_of(*rolls)).rfind(fits)?;
        let ways = total.pow(rolls);
        // Each pass puts one more roll in front of the leaps so far, which start out empty.
        let mut leaps: Vec<u32> = (0..squares).map(|square| (square * ways) as u32).collect();
        for _ in 0..rolls {
            let mut longer = Vec::with_capacity(leaps.len() * total);
            let width = leaps.len() / squares;
            for (at, end) in ends.iter().map(|end| usize::from(*end)).enumerate() {
                let passes = tickets[at % total].1 && end + 1 < squares;
                let counts = u32::from(at / total + 1 < squares) * ROLL + u32::from(passes) * PASS;
                longer.extend(leaps[end * width..][..width].iter().map(|rest| rest + counts));
            }
            leaps = longer;
        }
        for (square, row) in leaps.chunks_mut(ways).enumerate() {
            row.iter_mut().for_each(|leap| *leap = leap.wrapping_sub((square * ways) as u32));
        }
        leaps.resize(ENTRIES, 0);
        Some(Self {
            batch: *batch,
            ways: ways as u64,
            leaps_in_a_word: batch.size / rolls,
            leaps: leaps.try_into().ok()?,
            start: start * ways as u32,
            last: ((squares - 1) * ways) as u16,
        })
    }
}

impl BatchKernel for LoneKernel {
    fn batch(&self) -> Batch {
        self.batch
    }

    fn lanes(&self) -> Box<dyn Lanes + '_> {
        Box::new(LoneLanes { lone: self, tokens: [0; LANES] })
    }
}

struct LoneLanes<'a> {
    lone: &'a LoneKernel,
    tokens: [u32; LANES],
}

impl Lanes for LoneLanes<'_> {
    fn advance(&mut self, fresh: &[u8], words: &[u64; LANES], round: &mut Round) {
        let LoneKernel { ways, leaps_in_a_word, ref leaps, start, last, .. } = *self.lone;
        fresh.iter().for_each(|lane| self.tokens[usize::from(*lane) % LANES] = start);
        for (kept, words) in
            self.tokens.as_chunks_mut::<ABREAST>().0.iter_mut().zip(words.as_chunks::<ABREAST>().0)
        {
            let (mut tokens, mut words) = (*kept, *words);
            for _ in 0..leaps_in_a_word {
                for (token, word) in tokens.iter_mut().zip(&mut words) {
                    let entry = (*token as u16).wrapping_add(Batch::digit(word, ways) as u16);
                    *token = token.wrapping_add(leaps[usize::from(entry)]);
                }
            }
            *kept = tokens;
        }
        for (lane, token) in self.tokens.iter_mut().enumerate() {
            (round.rolls[lane], round.passes[lane]) = ((*token % PASS / ROLL) as u16, (*token / PASS) as u16);
            round.winner[lane] = if *token as u16 == last { 0 } else { Round::GOES_ON };
            *token %= ROLL;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::board::samples::boards;
    use crate::solve::Model;
    use crate::solve::simulate::checks::{assert_agrees_with_solver, assert_same_as_plain, setups};

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn simulation_agrees_with_the_solver(board in boards(10, 3), seed: u64) {
            assert_agrees_with_solver(board, seed);
        }

        #[test]
        fn a_race_gives_the_tally_of_the_plain_rules(board in boards(40, 5), setup in setups()) {
            prop_assume!(board.start().1.is_none());
            for room in [0, ENTRIES] {
                assert_same_as_plain(&board, &RaceKernel::new(&board, room).unwrap(), setup);
            }
        }

        #[test]
        fn leaps_give_the_tally_of_the_plain_rules(board in boards(60, 1), setup in setups()) {
            prop_assume!(board.start().1.is_none());
            let race = RaceKernel::new(&board, ENTRIES).unwrap();
            for room in [1000, ENTRIES] {
                assert_same_as_plain(&board, &LoneKernel::new(&race, room).unwrap(), setup);
            }
        }
    }
}
