//! What is kept of simulated games: whole counts, which add up alike in any order.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::totals::SampledTotals;
use crate::solve::Ending;
use crate::solve::chain::Earnings;

/// Lengths below this are counted in an array.
const DENSE: u64 = 1 << 16;

/// A part that ends with more different values than this is counted only when it is asked about.
const MOST_FINALS: usize = 1 << 12;

type Counts = HashMap<Box<[i64]>, u64>;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct SampleCounts {
    /// By seat.
    wins: Histogram,
    everyone: u64,
    nobody: u64,
    /// For each part of a state, how often it has ended with each value, unless that is not counted.
    finals: Vec<Option<Counts>>,
    /// By tally, unless only something else is counted.
    totals: Vec<Option<SampledTotals>>,
    most_finals: usize,
    /// The games that were cut off, which nothing else here counts.
    pub unfinished: u64,
    pub rolls: Histogram,
    pub turns: Histogram,
    finished: u64,
}

impl SampleCounts {
    /// Of so many `parts` and `tallies`, counts all the values of the `only` one, or else of each that has few.
    pub(super) fn new(parts: usize, tallies: usize, only: Option<usize>) -> Self {
        let finals = (0..parts).map(|part| only.is_none_or(|only| only == part).then(Counts::default));
        let totals = (parts..parts + tallies)
            .map(|part| only.is_none_or(|only| only == part).then(SampledTotals::default));
        let most_finals = if only.is_some() { usize::MAX } else { MOST_FINALS };
        Self { finals: finals.collect(), totals: totals.collect(), most_finals, ..Self::default() }
    }

    #[inline]
    pub(super) fn finished(&mut self, ending: Ending, rolls: u64, turns: u64) {
        match ending {
            Ending::Won(seat) => self.wins.add(seat as u64, 1),
            Ending::Everyone => self.everyone += 1,
            Ending::Nobody => self.nobody += 1,
        }
        self.rolls.add(rolls, 1);
        self.turns.add(turns, 1);
        self.finished += 1;
    }

    #[inline]
    pub(super) fn is_counting(&self, part: usize) -> bool {
        self.finals[part].is_some()
    }

    pub(super) fn ended_with(&mut self, part: usize, value: &[i64], count: u64) {
        let Some(counts) = &mut self.finals[part] else { return };
        let is_full = counts.len() == self.most_finals;
        match counts.get_mut(value) {
            Some(sum) => *sum += count,
            None if is_full => self.finals[part] = None,
            None => _ = counts.insert(value.into(), count),
        }
    }

    #[inline]
    pub(super) fn earned(&mut self, earnings: &Earnings) {
        for (tally, totals) in self.totals.iter_mut().enumerate() {
            totals.iter_mut().for_each(|totals| totals.add(earnings.of(tally), 1, self.most_finals));
        }
    }

    /// What the games that finished have added to a tally, if that was counted.
    pub fn totals(&self, tally: usize) -> Option<&SampledTotals> {
        self.totals[tally].as_ref()
    }

    /// In no order. `None` if the values of this part were not counted.
    pub fn finals(&self, part: usize) -> Option<impl Iterator<Item = (&[i64], u64)>> {
        Some(self.finals[part].as_ref()?.iter().map(|(value, count)| (&**value, *count)))
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        let Self { wins, everyone, nobody, finals, totals, unfinished, rolls, turns, finished, .. } = other;
        self.wins.merge(&wins);
        (self.everyone, self.nobody) = (self.everyone + everyone, self.nobody + nobody);
        for (part, counts) in finals.iter().enumerate() {
            match counts {
                Some(counts) => counts.iter().for_each(|(value, count)| self.ended_with(part, value, *count)),
                None => self.finals[part] = None,
            }
        }
        for (own, other) in self.totals.iter_mut().flatten().zip(totals.into_iter().flatten()) {
            own.merge(other, self.most_finals);
        }
        self.rolls.merge(&rolls);
        self.turns.merge(&turns);
        self.unfinished += unfinished;
        self.finished += finished;
        self
    }

    pub fn games(&self) -> u64 {
        self.finished + self.unfinished
    }

    /// Each result that came up, in order, with how often.
    pub fn endings(&self) -> impl Iterator<Item = (Ending, u64)> {
        let shared = [(Ending::Everyone, self.everyone), (Ending::Nobody, self.nobody)]
            .into_iter()
            .filter(|(_, count)| *count > 0);
        self.wins.iter().map(|(seat, count)| (Ending::Won(seat as usize), count)).chain(shared)
    }
}

/// How often each number came up. `n` different lengths take some n²/2 rolls to play, so it stays small.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Histogram {
    dense: Vec<u64>,
    sparse: BTreeMap<u64, u64>,
}

impl Histogram {
    #[inline]
    fn add(&mut self, number: u64, count: u64) {
        match usize::try_from(number).ok().and_then(|index| self.dense.get_mut(index)) {
            Some(sum) => *sum += count,
            None => self.add_beyond(number, count),
        }
    }

    #[cold]
    fn add_beyond(&mut self, number: u64, count: u64) {
        if number < DENSE {
            self.dense.resize(number as usize, 0);
            self.dense.push(count);
        } else {
            *self.sparse.entry(number).or_default() += count;
        }
    }

    fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(number, count)| self.add(number, count));
    }

    /// The numbers that came up, ascending, with how often.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        let dense = (0..).zip(self.dense.iter().copied()).filter(|(_, count)| *count > 0);
        dense.chain(self.sparse.iter().map(|(number, count)| (*number, *count)))
    }
}
