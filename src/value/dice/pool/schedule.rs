//! The order in which the faces of one or two pools are gone through, and the odds of each.

use std::ops::Range;

use dashu_base::{EstimatedLog2, Gcd};
use dashu_int::UBig;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::branches::Remaining;
use super::{Pool, Source, too_large};
use crate::budget::Budget;
use crate::number::check_bits;
use crate::value::dice::Total;
use crate::value::face::{self, Face};
use crate::value::{Fault, Value};

/// The most faces of all the unlike dice together, and the most bits in the weights of all the starts.
const MOST_STEPS: usize = 4_000_000;
const MOST_START_BITS: f64 = 4e9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Ascending,
    Descending,
}

pub(super) struct Schedule {
    pub steps: Vec<Step>,
    /// The ways to begin, which are several if the number of dice is rolled, each with its weight.
    pub starts: Vec<(Remaining, UBig)>,
    /// The total weight of a die in each slot, at the start.
    pub totals: Vec<UBig>,
    /// The slots of each pool. A slot holds the members that are still to show a face, and are alike in that.
    pub slots: Vec<Range<usize>>,
    /// The length of the weight of all the hands together.
    pub bits: f64,
}

/// Some members of one slot show one face.
pub(super) struct Step {
    pub face: Value,
    /// How many different faces come before.
    pub rank: u32,
    /// Ascends with the faces, by 1 from each to the next.
    pub key: u32,
    /// Whether no later step has the same face.
    pub is_last_of_face: bool,
    pub pool: usize,
    pub slot: usize,
    /// Where the other members of the slot go.
    pub next_slot: usize,
    pub odds: Odds,
}

pub(super) enum Odds {
    /// A die shows the face in `shows` ways. Otherwise it has `passes` times the weights of the next slot, which
    /// add up to `rest`. That is 0 after its last face.
    Rolled { shows: UBig, passes: UBig, rest: UBig },
    /// The deck has so many copies of the card, and `rest` cards after them.
    Dealt { copies: u32, rest: u32 },
}

/// A die given that it shows `face` or a later one, in lowest terms. Equal ones are kept once, so that unlike
/// dice share a slot as soon as what is left of them is alike.
#[derive(PartialEq, Eq, Hash)]
struct Suffix {
    face: Face,
    shows: UBig,
    passes: UBig,
    next: Option<usize>,
}

/// The total weight of each suffix. The `next` of one is an index into this.
type Suffixes = IndexMap<Suffix, UBig, RandomState>;

impl Schedule {
    /// At each face, the pools take their turns in this order.
    pub fn new(pools: &[&Pool], direction: Direction, budget: &Budget) -> Result<Self, Fault> {
        let starts = vec![(Remaining::default(), UBig::ONE)];
        let mut schedule = Self { steps: vec![], starts, totals: vec![], slots: vec![], bits: 0.0 };
        for pool in pools {
            schedule.add(pool, direction, budget)?;
        }
        let steps = &mut schedule.steps;
        steps.sort_by(|a, b| direction.order(&a.face, &b.face));
        for at in 1..steps.len() {
            let is_new = face::order(&steps[at - 1].face, &steps[at].face).is_ne();
            (steps[at - 1].is_last_of_face, steps[at].rank) =
                (is_new, steps[at - 1].rank + u32::from(is_new));
        }
        for step in steps {
            step.key = if direction == Direction::Ascending { step.rank } else { u32::MAX - step.rank };
        }
        Ok(schedule)
    }

    fn add(&mut self, pool: &Pool, direction: Direction, budget: &Budget) -> Result<(), Fault> {
        let first = self.totals.len();
        let slot_of_group = self.add_dice(pool, direction, budget)?;
        if let Source::Dealt(count, cards) = &pool.source {
            self.add_cards(*count, cards.runs(), direction);
        }
        self.slots.push(first..self.totals.len());
        check_bits(self.bits).map_err(|_| too_large())?;
        let ways = pool.groups().iter().map(|group| group.counts.len() as f64).product::<f64>();
        if self.starts.len() as f64 * ways * (self.bits + 1000.0) > MOST_START_BITS {
            return Err(too_large());
        }

        let mut counts = vec![(vec![0; self.totals.len() - first], UBig::ONE)];
        if let Source::Dealt(count, _) = pool.source {
            counts[0].0[0] = count;
        }
        for (group, slot) in pool.groups().iter().zip(slot_of_group) {
            let mut more = vec![];
            for (count, weight) in group.counts.iter() {
                budget.check()?;
                // The dice that are not rolled keep the weights of all counts on one scale.
                let weight = weight * self.totals[slot].pow((group.most() - count) as usize);
                more.extend(counts.iter().cloned().map(|(mut counts, before)| {
                    counts[slot - first] += count;
                    (counts, before * &weight)
                }));
            }
            counts = more;
        }
        let mut starts = vec![];
        for (mut counts, mut weight) in counts {
            budget.check()?;
            let window = pool.window(counts.iter().sum());
            let mut skip = if direction == Direction::Descending { window.above } else { window.below };
            if window.kept == 0 {
                let all = counts.iter_mut().zip(&self.totals[first..]);
                weight *=
                    all.map(|(count, total)| total.pow(std::mem::take(count) as usize)).product::<UBig>();
                skip = 0;
            }
            starts.extend(self.starts.iter().map(|(before, ways)| {
                (before.with_pool(self.slots.len() - 1, skip, window.kept, &counts), ways * &weight)
            }));
        }
        self.starts = starts;
        Ok(())
    }

    /// A deal has one slot.
    fn add_cards(&mut self, count: u32, cards: &[(Value, usize)], direction: Direction) {
        let (slot, mut rest) =
            (self.totals.len(), cards.iter().map(|(_, copies)| *copies as u32).sum::<u32>());
        self.totals.push(UBig::ONE);
        self.bits += (f64::from(count) * f64::from(rest.max(1)).log2()).min(rest.into());
        for at in 0..cards.len() {
            let (card, copies) =
                &cards[if direction == Direction::Ascending { at } else { cards.len() - 1 - at }];
            rest -= *copies as u32;
            self.push(card.clone(), slot, slot, Odds::Dealt { copies: *copies as u32, rest });
        }
    }

    /// Gives the slot of each group.
    fn add_dice(&mut self, pool: &Pool, direction: Direction, budget: &Budget) -> Result<Vec<usize>, Fault> {
        let mut suffixes = Suffixes::default();
        let (mut wholes, mut slot_of_group) = (IndexSet::<usize, RandomState>::default(), vec![]);
        for group in pool.groups() {
            let whole = intern(&group.die, direction, &mut suffixes, budget)?;
            self.bits += f64::from(group.most()) * f64::from(suffixes[whole].log2_est());
            self.bits += f64::from(group.counts.iter().map(|(_, weight)| weight).sum::<UBig>().log2_est());
            slot_of_group.push(self.totals.len() + wholes.insert_full(whole).0);
        }
        let mut slot_of = vec![None; suffixes.len()];
        for whole in wholes {
            slot_of[whole] = Some(self.totals.len());
            self.totals.push(suffixes[whole].clone());
        }
        budget.reserve(2 * suffixes.len() * size_of::<Step>())?;
        let mut in_order: Vec<_> = suffixes.keys().enumerate().collect();
        in_order.sort_by(|(_, a), (_, b)| direction.order(&a.face.0, &b.face.0));
        for (index, Suffix { face, shows, passes, next }) in in_order {
            let slot = slot_of[index].expect("an earlier face leads here");
            let next_slot = next.map_or(slot, |next| *slot_of[next].get_or_insert(slot));
            let rest = next.map_or(UBig::ZERO, |next| suffixes[next].clone());
            self.push(
                face.0.clone(),
                slot,
                next_slot,
                Odds::Rolled { shows: shows.clone(), passes: passes.clone(), rest },
            );
        }
        Ok(slot_of_group)
    }

    fn push(&mut self, face: Value, slot: usize, next_slot: usize, odds: Odds) {
        self.steps.push(Step {
            face,
            rank: 0,
            key: 0,
            is_last_of_face: true,
            pool: self.slots.len(),
            slot,
            next_slot,
            odds,
        });
    }
}

impl Direction {
    fn order(self, a: &Value, b: &Value) -> std::cmp::Ordering {
        if self == Self::Ascending { face::order(a, b) } else { face::order(b, a) }
    }
}

/// Adds every suffix of `die`, and gives the index of the whole.
fn intern(
    die: &Total,
    direction: Direction,
    suffixes: &mut Suffixes,
    budget: &Budget,
) -> Result<usize, Fault> {
    let count = die.faces().list().len();
    if suffixes.len() + count > MOST_STEPS {
        return Err(too_large());
    }
    budget.reserve(3 * count * size_of::<(Suffix, UBig)>())?;
    let mut faces: Vec<_> = die.entries().collect();
    faces.sort_by(|(a, _), (b, _)| direction.order(b, a));
    // The common factor of the weights so far.
    let (mut next, mut scale) = (None, UBig::ZERO);
    for (step, (face, weight)) in faces.into_iter().enumerate() {
        budget.check_at(step)?;
        let weight = weight.to_natural().expect("weights are whole");
        let common = (&weight).gcd(&scale);
        let (shows, passes) = (weight / &common, scale / &common);
        let total = &shows + next.map_or(UBig::ZERO, |next: usize| &passes * &suffixes[next]);
        next = Some(suffixes.insert_full(Suffix { face: Face(face), shows, passes, next }, total).0);
        scale = common;
    }
    Ok(next.expect("a die has a face"))
}
