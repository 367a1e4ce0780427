//! Rolls any dice for one simulated game after another.

use dashu_base::Gcd;

use super::Batch;
use super::worker::Heartbeat;
use crate::budget::Budget;
use crate::number::Weights;
use crate::solve::chain::{Amount, Earnings};
use crate::solve::random::Stream;
use crate::solve::urn::{draw_one_by_one, index_at};
use crate::solve::{Copies, Die, Error, Halt, Multinomial, Sampler, Urn};

/// Rules may make new dice for every roll, so only this many are kept ready.
const MOST_DICE: usize = 32;

/// Dice with more faces than this search their own running sums, which all threads share.
const MOST_SUMS: usize = 1 << 16;

/// How a ticket, a uniform draw below the total weight, becomes the index of an outcome.
enum Lookup {
    Itself,
    Table(Vec<usize>),
    /// The running sums of the weights.
    Sums(Vec<u64>),
}

struct Ready {
    /// Held so that no other dice can come to have its identity.
    dice: Weights,
    /// `None` for dice that are rolled as in a play.
    method: Option<(Batch, Lookup)>,
}

impl Ready {
    fn new(dice: &Weights) -> Self {
        let lookup = |batch: &Batch| {
            if dice.uneven().is_none() {
                return Some(Lookup::Itself);
            }
            let sums = (0..dice.outcomes()).scan(0, |sum, index| {
                *sum += dice.weight(index).to_i64_saturating()? as u64;
                Some(*sum)
            });
            let table = batch.outcomes(dice).map(Lookup::Table);
            table.or_else(|| (dice.outcomes() <= MOST_SUMS).then(|| Lookup::Sums(sums.collect())))
        };
        Self { dice: dice.clone(), method: Batch::of(dice).and_then(|batch| Some((batch, lookup(&batch)?))) }
    }
}

pub(crate) struct GameSampler<'a> {
    heartbeat: Heartbeat<'a>,
    limit: u64,
    stream: Stream,
    /// Holds `left` more tickets for dice whose weights add up to `total`, and none past the limit.
    word: u64,
    left: u64,
    total: u64,
    /// The rolls made in this game plus `left`, so that a roll need only count `left` down.
    granted: u64,
    /// The steps of this game that count towards the limit.
    moves: u64,
    ready: Vec<Ready>,
    /// The identity of the dice rolled last, if they are even: the usual case, which is kept short.
    even: usize,
    /// What this game has added to the tallies.
    pub earned: Earnings,
}

impl<'a> GameSampler<'a> {
    pub(super) fn new(heartbeat: Heartbeat<'a>, limit: u64) -> Self {
        let (stream, even) = (Stream::of_dice(0), 0);
        Self {
            heartbeat,
            limit,
            stream,
            word: 0,
            left: 0,
            total: 0,
            granted: 0,
            moves: 0,
            ready: vec![],
            even,
            earned: Earnings::default(),
        }
    }

    pub(super) fn begin_game(&mut self, game: u64, stream: Stream) {
        (self.heartbeat.game, self.stream, self.granted, self.left, self.moves) = (game, stream, 0, 0, 0);
        self.earned.clear();
    }

    /// Comes before each step, which may be one that `counts` towards the limit.
    #[inline]
    pub fn begin_step(&mut self, counts: bool) -> Result<(), Halt> {
        self.count_step(counts);
        self.heartbeat.beat(1)?;
        if self.moves > self.limit { Err(Halt::CutOff) } else { Ok(()) }
    }

    /// Leaves it to a later `begin_step` to heed the limit.
    #[inline]
    pub(super) fn count_step(&mut self, counts: bool) {
        self.moves += u64::from(counts);
    }

    /// Rolls a die whose weights add up to `total`, if the present word has a ticket left for it.
    #[inline]
    pub(super) fn ticket_in_hand(&mut self, total: u64) -> Option<usize> {
        if self.total == total { self.next_ticket() } else { None }
    }

    /// The same for the die that was rolled last.
    #[inline]
    pub(super) fn next_ticket(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        Some(Batch::digit(&mut self.word, self.total) as usize)
    }

    /// The same roll if there is none in hand.
    #[inline]
    pub(super) fn ticket_of_a_new_word(&mut self, batch: &Batch) -> Result<usize, Halt> {
        let rolls = self.rolls();
        if rolls == self.limit {
            return Err(Halt::CutOff);
        }
        self.heartbeat.beat(1)?;
        (self.word, self.total, self.even) = (batch.word(&mut self.stream), batch.total, 0);
        self.left = u64::from(batch.size).min(self.limit - rolls) - 1;
        self.granted = rolls + 1 + self.left;
        Ok(Batch::digit(&mut self.word, self.total) as usize)
    }

    /// Whether the next step that counts towards the limit would be cut off.
    pub(super) fn has_no_move_left(&self) -> bool {
        self.moves >= self.limit
    }

    /// The rolls made in this game.
    pub fn rolls(&self) -> u64 {
        self.granted - self.left
    }

    #[inline(never)]
    fn roll_any(&mut self, dice: &Weights) -> Result<usize, Halt> {
        let rolls = self.rolls();
        if rolls == self.limit {
            return Err(Halt::CutOff);
        }
        self.heartbeat.beat(1)?;
        let known = self.ready.iter().position(|ready| ready.dice.identity() == dice.identity());
        let at = known.unwrap_or_else(|| self.make_ready(dice));
        // Tickets that were never looked at can be dropped without bias.
        let Some((batch, lookup)) = &self.ready[at].method else {
            (self.granted, self.left) = (rolls + 1, 0);
            return Ok(self.stream.face(dice, self.heartbeat.budget())?);
        };
        if self.left == 0 || self.total != batch.total {
            (self.word, self.total) = (batch.word(&mut self.stream), batch.total);
            self.left = u64::from(batch.size).min(self.limit - rolls);
            self.granted = rolls + self.left;
        }
        self.even = if matches!(lookup, Lookup::Itself) { dice.identity() } else { 0 };
        self.left -= 1;
        let ticket = Batch::digit(&mut self.word, self.total);
        Ok(match lookup {
            Lookup::Itself => ticket as usize,
            Lookup::Table(table) => table[ticket as usize],
            Lookup::Sums(sums) => sums.partition_point(|sum| *sum <= ticket),
        })
    }

    /// Rolls as `roll_any` would the die that has these `weights` in lowest terms, without making it.
    pub(super) fn face_by(&mut self, weights: &[u32]) -> Result<usize, Halt> {
        let (mut common, mut sum) = (0, 0);
        for &weight in weights {
            if common != 1 && weight > 0 {
                common = weight.gcd(common);
            }
            sum += weight;
        }
        let total = u64::from(sum / common);
        let ticket = match self.ticket_in_hand(total) {
            Some(ticket) => ticket,
            None => self.ticket_of_a_new_word(&Batch::new(total))?,
        };
        Ok(index_at(weights, ticket * common as usize))
    }

    /// Draws one of so many items.
    #[inline]
    pub(super) fn rank_among(&mut self, size: usize) -> Result<usize, Halt> {
        self.count_draw()?;
        Ok(self.rank_below(size))
    }

    /// Counts a roll that takes no ticket.
    #[inline]
    fn count_draw(&mut self) -> Result<(), Halt> {
        let rolls = self.rolls();
        if rolls == self.limit {
            return Err(Halt::CutOff);
        }
        self.left = self.left.min(self.limit - rolls - 1);
        self.granted = rolls + 1 + self.left;
        Ok(self.heartbeat.beat(1)?)
    }

    /// Evenly from 0 to `size` - 1, by Lemire's method. An urn seldom has one size twice, so there is no `Batch`.
    #[inline]
    fn rank_below(&mut self, size: usize) -> usize {
        let size = size as u64;
        loop {
            let mut word = self.stream.word();
            let rank = Batch::digit(&mut word, size);
            if word >= size || word >= size.wrapping_neg() % size {
                return rank as usize;
            }
        }
    }

    /// Prepares `dice` for rolling, and gives their place in `ready`.
    #[cold]
    fn make_ready(&mut self, dice: &Weights) -> usize {
        if self.ready.len() == MOST_DICE {
            self.ready.remove(0);
        }
        self.ready.push(Ready::new(dice));
        self.ready.len() - 1
    }
}

impl Sampler for GameSampler<'_> {
    #[inline]
    fn roll(&mut self, dice: Die) -> Result<usize, Halt> {
        let dice = dice.weights;
        if self.left > 0 && self.even == dice.identity() {
            self.left -= 1;
            return Ok(Batch::digit(&mut self.word, self.total) as usize);
        }
        self.roll_any(dice)
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, _: &Budget) -> Result<Vec<usize>, Halt> {
        let (rolls, limit) = (self.rolls(), self.limit);
        if rolls == limit {
            return Err(Halt::CutOff);
        }
        self.limit = u64::MAX;
        let faces: Result<Vec<usize>, Halt> = (0..several.count).map(|_| self.roll(die)).collect();
        (self.limit, self.granted, self.left) = (limit, rolls + 1, 0);
        let mut faces = faces?;
        faces.sort_unstable();
        Ok(faces)
    }

    fn roll_loaded(&mut self, weights: &[u32]) -> Result<Option<usize>, Halt> {
        self.face_by(weights).map(Some)
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        self.rank_among(urn.size())
    }

    fn draw_several(&mut self, urn: &dyn Urn, count: usize, _: &Budget) -> Result<Copies, Halt> {
        self.count_draw()?;
        draw_one_by_one(urn, count, |size| {
            self.heartbeat.beat(1)?;
            Ok(self.rank_below(size))
        })
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        Ok(self.stream.index(count))
    }

    fn earn(&mut self, tally: usize, amount: &Amount) -> Result<(), Halt> {
        Ok(self.earned.add(tally, amount).map_err(Error::from)?)
    }
}
