//! The positions with one number of sticks in play, and how chance flows among them and on to the next layer.

use std::collections::BTreeMap;

use super::expectations::{Expectations, pairwise_sum};
use super::ranks::Ranks;
use crate::budget::{Budget, Stop};
use crate::games::supersix::HOLES;

/// A chance below this is dropped between layers, long before arithmetic on it would turn subnormal and slow.
const NEGLIGIBLE: f64 = 1e-100;

/// The positions that agree in the mover and in which hands are even. A turn leads from each phase to one other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Phase {
    /// A bit for each seat. A hand is some pairs, and one stick more if it is odd or two if it is even.
    pub even: u64,
    pub mover: usize,
}

impl Phase {
    fn after_six(self) -> Self {
        Self { even: self.even ^ 1 << self.mover, ..self }
    }

    fn after_turn(self, players: usize) -> Self {
        Self { mover: (self.mover + 1) % players, ..self.after_six() }
    }
}

/// A number for each position of a phase, by half the filled holes and then by rank. The phase fixes the other half.
pub(super) type Mass = [Vec<f64>; 3];

/// The phases that play has come to, with the chance of entering the layer at each of their positions.
pub(super) type Arrivals = BTreeMap<Phase, Mass>;

/// The phases of two rounds, which lead back to the first. Only a 6 or a win leaves them.
pub(super) type Cycle = Vec<(Phase, Mass)>;

pub(super) fn cycles(mut arrivals: Arrivals, players: usize) -> Vec<Cycle> {
    let mut cycles = vec![];
    while let Some((&first, _)) = arrivals.first_key_value() {
        let phases = std::iter::successors(Some(first), |phase| Some(phase.after_turn(players)));
        let with_mass = |phase| (phase, arrivals.remove(&phase).unwrap_or_default());
        cycles.push(phases.take(2 * players).map(with_mass).collect());
    }
    cycles
}

#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub players: usize,
    /// In the hands and the lid together.
    pub sticks: i64,
    pub ranks: &'a Ranks,
}

impl Layer<'_> {
    /// The three numbers of filled holes that `phase` allows, each with the pairs that it leaves to share.
    fn lids(self, phase: Phase) -> [(usize, i64); 3] {
        let spare = self.sticks - self.players as i64 - i64::from(phase.even.count_ones());
        [0, 1, 2].map(|half| (spare.rem_euclid(2) as usize + 2 * half, spare.div_euclid(2) - half as i64))
    }

    /// Gives `mass` the size of `phase`, with zeros for what is new.
    pub fn fit(self, phase: Phase, mass: &mut Mass, budget: &Budget) -> Result<(), Stop> {
        for (part, (_, pairs)) in mass.iter_mut().zip(self.lids(phase)) {
            let count = self.ranks.count(pairs);
            if count > part.capacity() {
                budget.reserve(count * size_of::<f64>())?;
                part.reserve_exact(count - part.len());
            }
            part.resize(count, 0.0);
        }
        Ok(())
    }

    /// Turns the arrivals of `cycle` into those of the next layer, counting all play of up to `laps` whole laps.
    pub fn drain(self, cycle: &mut Cycle, laps: usize, budget: &Budget) -> Result<Expectations, Stop> {
        for (phase, mass) in cycle.iter_mut() {
            self.fit(*phase, mass, budget)?;
        }
        self.count_visits(cycle, laps, budget)?;
        let expected = self.expected(cycle);
        cycle.retain_mut(|(phase, mass)| self.roll_six(phase, mass));
        Ok(expected)
    }

    /// Replaces arrivals by expected visits: round the cycle to the first phase, lap after lap there, and on again.
    fn count_visits(self, cycle: &mut Cycle, laps: usize, budget: &Budget) -> Result<(), Stop> {
        let (mut here, mut next) = (Mass::default(), Mass::default());
        self.fit(cycle[0].0, &mut here, budget)?;
        for lap in 0..laps {
            for index in 1..=cycle.len() {
                let entered = &cycle[index % cycle.len()];
                if lap == 0 || index == cycle.len() {
                    self.copy(entered, &mut next, budget)?;
                    self.turn(&here, entered.0, &mut next, |old, new| *old += new);
                } else {
                    self.fit(entered.0, &mut next, budget)?;
                    self.turn(&here, entered.0, &mut next, |old, new| *old = new);
                }
                std::mem::swap(&mut here, &mut next);
            }
            if lap == 0 {
                cycle[0].1.clone_from(&here);
            }
            budget.check()?;
        }
        cycle[0].1.clone_from(&here);
        for index in 1..cycle.len() {
            let (before, after) = cycle.split_at_mut(index);
            let (phase, mass) = &mut after[0];
            self.turn(&before[index - 1].1, *phase, mass, |old, new| *old += new);
        }
        Ok(())
    }

    fn copy(self, (phase, from): &(Phase, Mass), to: &mut Mass, budget: &Budget) -> Result<(), Stop> {
        self.fit(*phase, to, budget)?;
        to.clone_from(from);
        Ok(())
    }

    /// Gives `put` every position of `entered`, with what a roll of 1 to 5 brings it from the phase before.
    fn turn(self, from: &Mass, entered: Phase, to: &mut Mass, put: impl Fn(&mut f64, f64)) {
        for (to, (filled, pairs)) in to.iter_mut().zip(self.lids(entered)).filter(|(to, _)| !to.is_empty()) {
            let to = to.as_mut_slice();
            // The waiting hands stay as they are, and so does their rank until the turn passes.
            let passed = self.ranks.pass(pairs);
            let (place, take) = ((HOLES + 1 - filled) as f64 / 6.0, (filled + 1) as f64 / 6.0);
            // A mover who ends with one stick cannot have taken it, so the takers may run out early.
            let takers: &[f64] = if filled < HOLES { &from[filled.div_ceil(2)] } else { &[] };
            let (both, only_placed) = passed.split_at(takers.len());
            if filled == 0 {
                both.iter().zip(takers).for_each(|(rank, taker)| put(&mut to[*rank as usize], take * taker));
                only_placed.iter().for_each(|rank| put(&mut to[*rank as usize], 0.0));
                continue;
            }
            let placers = &from[(filled - 1) / 2];
            for ((rank, placer), taker) in both.iter().zip(placers).zip(takers) {
                put(&mut to[*rank as usize], place * placer + take * taker);
            }
            for (rank, placer) in only_placed.iter().zip(&placers[takers.len()..]) {
                put(&mut to[*rank as usize], place * placer);
            }
        }
    }

    fn expected(self, visits: &Cycle) -> Expectations {
        let mut expected = Expectations::new(self.players);
        for (phase, mass) in visits {
            let is_odd = phase.even >> phase.mover & 1 == 0;
            for (part, (filled, pairs)) in mass.iter().zip(self.lids(*phase)) {
                let (others, last_stick) =
                    part.split_at(if is_odd { self.ranks.count(pairs - 1) } else { part.len() });
                let (others, last_stick) = (pairwise_sum(others), pairwise_sum(last_stick));
                expected.rolls += others + last_stick;
                // A 6 ends a turn only by winning.
                expected.turns += others * 5.0 / 6.0 + last_stick;
                expected.wins[phase.mover] += last_stick * (HOLES + 1 - filled) as f64 / 6.0;
            }
        }
        expected
    }

    /// Turns visits into the arrivals of a phase one layer on, where they lie, and says whether any are left.
    fn roll_six(self, phase: &mut Phase, mass: &mut Mass) -> bool {
        *phase = phase.after_six();
        let mut any = false;
        for (part, (_, pairs)) in mass.iter_mut().zip(Self { sticks: self.sticks - 1, ..self }.lids(*phase)) {
            // Those who are cut off have won.
            part.truncate(self.ranks.count(pairs));
            for chance in part {
                *chance = if *chance < NEGLIGIBLE { 0.0 } else { *chance / 6.0 };
                any |= *chance > 0.0;
            }
        }
        any
    }
}
