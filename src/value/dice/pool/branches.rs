//! How many of the members that remain may show the face of a step, and in how many ways.

use std::ops::{Range, RangeInclusive};

use dashu_int::UBig;
use smallvec::SmallVec;

use super::schedule::{Odds, Schedule, Step};

/// What is left of one or two pools after some faces.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Remaining {
    /// For each pool, how many of the next members are dropped, and how many are kept after those.
    skip: [u32; 2],
    keep: [u32; 2],
    /// The members in each slot. A pool that keeps no more has none.
    counts: SmallVec<[u32; 6]>,
}

impl Remaining {
    /// With one more pool.
    pub fn with_pool(&self, pool: usize, skip: u32, keep: u32, counts: &[u32]) -> Self {
        let mut both = self.clone();
        (both.skip[pool], both.keep[pool]) = (skip, keep);
        both.counts.extend_from_slice(counts);
        both
    }

    /// How many more members are kept.
    pub fn to_keep(&self) -> u32 {
        self.keep[0] + self.keep[1]
    }

    /// Whether no later face matters.
    pub fn is_done(&self) -> bool {
        self.keep == [0, 0]
    }

    /// How many members must still show a face before the pool of `step` is done.
    fn wanted(&self, step: &Step) -> u32 {
        self.skip[step.pool] + self.keep[step.pool]
    }

    /// How many members of the slot can show the face.
    fn possible(&self, step: &Step) -> RangeInclusive<u32> {
        let count = self.counts[step.slot];
        match &step.odds {
            Odds::Rolled { rest, .. } => (if rest.is_zero() { count } else { 0 })..=count,
            Odds::Dealt { copies, rest } => count.saturating_sub(*rest)..=count.min(*copies),
        }
    }

    /// The same, where the last stands for all that leave the pool done.
    pub fn branches(&self, step: &Step) -> RangeInclusive<u32> {
        let (fewest, most) = self.possible(step).into_inner();
        fewest..=most.min(self.wanted(step)).max(fewest)
    }

    /// What remains if so many show the face, and how many of them are kept.
    pub fn after(&self, step: &Step, shown: u32, schedule: &Schedule) -> (Self, u32) {
        let mut after = self.clone();
        let skipped = shown.min(self.skip[step.pool]);
        let kept = (shown - skipped).min(self.keep[step.pool]);
        after.skip[step.pool] -= skipped;
        after.keep[step.pool] -= kept;
        after.counts[step.slot] = 0;
        after.counts[step.next_slot] += self.counts[step.slot] - shown;
        if after.keep[step.pool] == 0 {
            after.counts[schedule.slots[step.pool].clone()].fill(0);
        }
        (after, kept)
    }

    /// The ways to take each of the `branches`. `totals` is the weight of a die in each slot before the step.
    pub fn ways(&self, step: &Step, schedule: &Schedule, totals: &[UBig]) -> Vec<UBig> {
        let (count, (fewest, last)) = (self.counts[step.slot], self.branches(step).into_inner());
        let mut ways = step.odds.ways(count, fewest..=last);
        if last < self.wanted(step) {
            return ways;
        }
        // The pool is done, so its other members may show anything.
        let (done, others) = ways.split_last_mut().expect("there is a branch");
        if last == *self.possible(step).end() {
            *done *= step.odds.ways_of_rest(count - last);
        } else {
            let not_done =
                others.iter().zip(fewest..).map(|(ways, shown)| ways * step.odds.ways_of_rest(count - shown));
            *done = step.odds.all_ways(count) - not_done.sum::<UBig>();
        }
        for slot in
            schedule.slots[step.pool].clone().filter(|slot| *slot != step.slot && self.counts[*slot] > 0)
        {
            *done *= totals[slot].pow(self.counts[slot] as usize);
        }
        ways
    }
}

impl Odds {
    /// For each number of `count` members that show the face, leaving aside what the others show.
    fn ways(&self, count: u32, shown: RangeInclusive<u32>) -> Vec<UBig> {
        let among = if let Self::Dealt { copies, .. } = self { *copies } else { count };
        let mut choices = binomial(among, *shown.start());
        let ways = shown.map(|shown| {
            let next = &choices * (among - shown) / (shown + 1);
            let mut ways = std::mem::replace(&mut choices, next);
            if let Self::Rolled { shows, passes, .. } = self {
                for (base, exponent) in [(shows, shown), (passes, count - shown)] {
                    if !base.is_one() {
                        ways *= base.pow(exponent as usize);
                    }
                }
            }
            ways
        });
        ways.collect()
    }

    /// For `count` members to show later faces.
    fn ways_of_rest(&self, count: u32) -> UBig {
        match self {
            Self::Rolled { rest, .. } => rest.pow(count as usize),
            Self::Dealt { rest, .. } => binomial(*rest, count),
        }
    }

    /// For `count` members to show this face or later ones.
    fn all_ways(&self, count: u32) -> UBig {
        match self {
            Self::Rolled { shows, passes, rest } => (shows + passes * rest).pow(count as usize),
            Self::Dealt { copies, rest } => binomial(copies + rest, count),
        }
    }
}

fn binomial(n: u32, k: u32) -> UBig {
    let k = k.min(n - k);
    product(n - k + 1..n + 1) / product(1..k + 1)
}

/// By halves, since adding one factor at a time to a long product would take quadratic time.
fn product(factors: Range<u32>) -> UBig {
    let middle = factors.start.midpoint(factors.end);
    match factors.len() {
        0..32 => factors.fold(UBig::ONE, |product, factor| product * factor),
        _ => product(factors.start..middle) * product(middle..factors.end),
    }
}
