//! Summaries of actions: their outcomes, with like ones merged, for a whole box of states at once.
//!
//! A round of Risk has 1,176 ways and three outcomes, which are the same wherever both sides have all their dice.
//! The outcomes from a state are the same, and in the same order, whether they come from a box or not.

use std::ops::Range;

use foldhash::HashMap;

use super::outcomes::OutcomeEnumerator;
use super::row_set::{RowSet, hash_of};
use crate::budget::Budget;
use crate::solve::chain::Transitions;
use crate::solve::{Action, Bound, Error, Next, Places, Sampler, Structure, each_place};

/// An action with more ways than this, or more different outcomes than the second, has no summary.
const MOST_WAYS: usize = 1 << 22;
const MOST_OUTCOMES: usize = 1 << 16;

/// All summaries are forgotten when they hold more numbers than this, which is some megabytes.
const MOST_NUMBERS: usize = 1 << 18;

/// How many different sets of fixed places are searched, and how many summaries with the same values in them.
const MOST_KEYS: usize = 16;
const LONGEST_CHAIN: usize = 32;

/// A trace costs about as much again as its action. That is run up as a debt, which the ways that traces save pay off.
/// Once it is too high, tracing pauses for so many actions.
const MOST_DEBT: usize = 1 << 15;
const COST_OF_TRACE: usize = 2;
const PAUSE: usize = 1 << 21;

#[derive(Clone, Copy)]
pub(in crate::solve) struct Outcome {
    /// For these places its numbers are what is added to the state, and for the others the new values.
    pub shifted: Places,
    pub next: Next,
    pub transition: u32,
}

pub(in crate::solve) struct Summary<'a> {
    /// The places that its box fixes, or `None` if it is only for the state that was asked about.
    pub fixed: Option<Places>,
    /// Those of the box on other places.
    pub bounds: &'a [Bound],
    outcomes: &'a [Outcome],
    numbers: &'a [i64],
}

impl Summary<'_> {
    #[inline]
    pub fn outcomes(&self, width: usize) -> impl Iterator<Item = (&Outcome, &[i64])> {
        self.outcomes
            .iter()
            .enumerate()
            .map(move |(at, outcome)| (outcome, &self.numbers[at * width..][..width]))
    }
}

/// The state that an outcome with these `numbers` leads to.
#[inline]
pub(in crate::solve) fn apply(shifted: Places, numbers: &[i64], state: &[i64], after: &mut [i64]) {
    let mut shifted = shifted;
    for ((after, number), before) in after.iter_mut().zip(numbers).zip(state) {
        *after = number.wrapping_add(before & -((shifted & 1) as i64));
        shifted >>= 1;
    }
}

#[derive(Clone, Default)]
struct Stored {
    action: Action,
    fixed: Option<Places>,
    /// Where the values of the fixed places end.
    end_of_values: u32,
    bounds: Range<u32>,
    outcomes: Range<u32>,
    ways: u32,
    /// The one before it with the same key.
    earlier: Option<u32>,
    /// The one that was asked for after it the last time, among those of its list. That is tried first.
    follower: u32,
}

#[derive(Default)]
pub(in crate::solve) struct Summaries {
    stored: Vec<Stored>,
    values: Vec<i64>,
    bounds: Vec<Bound>,
    outcomes: Vec<Outcome>,
    numbers: Vec<i64>,
    /// The sets of places that boxes fix to one value, the most useful first. Actions whose lowest bits are the same
    /// share a list.
    keys: [Vec<Places>; 8],
    /// For each list, the summary that was last asked for.
    asked: [u32; 8],
    /// By the hash of an action and of the values in such places, the latest summary.
    latest: HashMap<u64, u32>,
    debt: usize,
    /// How many actions are still to be taken without tracing.
    pause: usize,
    distinct: RowSet,
    row: Vec<i64>,
}

impl Summaries {
    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.pause == 0
    }

    /// Hears that traces have saved taking so many `ways`.
    #[inline]
    pub fn credit(&mut self, ways: usize) {
        self.debt = self.debt.saturating_sub(ways);
    }

    /// Hears of an action that was taken during a pause.
    #[inline]
    pub fn count_untraced(&mut self) {
        self.pause -= 1;
    }

    pub fn pause(&mut self) {
        (self.debt, self.pause) = (0, PAUSE);
    }

    /// `None` if the action has too many ways.
    #[inline]
    pub fn of(
        &mut self,
        model: &dyn Structure,
        state: &[i64],
        action: Action,
        ways: &mut OutcomeEnumerator,
        budget: &Budget,
    ) -> Result<Option<Summary<'_>>, Error> {
        let found = if self.is_tracing() { self.find(state, action) } else { None };
        let Stored { fixed, bounds, outcomes, .. } = match found {
            Some(at) => {
                self.credit(self.stored[at].ways as usize);
                self.note_asked(at);
                self.stored[at].clone()
            }
            None => match self.summarise(model, state, action, ways, budget)? {
                Some(made) => made,
                None => return Ok(None),
            },
        };
        Ok(Some(Summary {
            fixed,
            bounds: &self.bounds[bounds.start as usize..bounds.end as usize],
            outcomes: &self.outcomes[outcomes.start as usize..outcomes.end as usize],
            numbers: &self.numbers[outcomes.start as usize * state.len()..],
        }))
    }

    #[inline]
    fn find(&mut self, state: &[i64], action: Action) -> Option<usize> {
        let list = action as usize % self.keys.len();
        let follower = self.stored.get(self.asked[list] as usize).map(|last| last.follower as usize);
        if follower.is_some_and(|at| self.holds(&self.stored[at], state, action)) {
            return follower;
        }
        let (index, at) = self.keys[list].iter().enumerate().find_map(|(index, fixed)| {
            let latest = self.latest.get(&key(action, *fixed, state)).copied();
            let mut chain =
                std::iter::successors(latest, |at| self.stored[*at as usize].earlier).take(LONGEST_CHAIN);
            Some((index, chain.find(|at| self.holds(&self.stored[*at as usize], state, action))?))
        })?;
        self.keys[list].swap(index.saturating_sub(1), index);
        Some(at as usize)
    }

    #[inline]
    fn note_asked(&mut self, at: usize) {
        let list = self.stored[at].action as usize % self.asked.len();
        if let Some(last) = self.stored.get_mut(std::mem::replace(&mut self.asked[list], at as u32) as usize)
        {
            last.follower = at as u32;
        }
    }

    #[inline]
    fn holds(&self, stored: &Stored, state: &[i64], action: Action) -> bool {
        let fixed = stored.fixed.unwrap_or_default();
        let (mut at, mut holds) =
            ((stored.end_of_values - fixed.count_ones()) as usize, stored.action == action);
        each_place(fixed, |place| (holds, at) = (holds & (state[place] == self.values[at]), at + 1));
        holds
            && self.bounds[stored.bounds.start as usize..stored.bounds.end as usize]
                .iter()
                .all(|it| it.holds_in(state))
    }

    /// It is kept only if it was traced.
    fn summarise(
        &mut self,
        model: &dyn Structure,
        state: &[i64],
        action: Action,
        ways: &mut OutcomeEnumerator,
        budget: &Budget,
    ) -> Result<Option<Stored>, Error> {
        if self.numbers.len() > MOST_NUMBERS && self.is_tracing() {
            self.stored.clear();
            self.latest.clear();
            self.values.clear();
        }
        let (first_bound, first) =
            self.stored.last().map_or((0, 0), |last| (last.bounds.end, last.outcomes.end));
        self.bounds.truncate(first_bound as usize);
        self.outcomes.truncate(first as usize);
        self.numbers.truncate(first as usize * state.len());
        let is_traced = self.is_tracing() && model.begin_trace();
        let taken = self.take_all(model, state, action, is_traced, ways, budget);
        let fixed = is_traced.then(|| model.end_trace(state, &mut self.bounds));
        match (is_traced, self.is_tracing()) {
            (true, _) if self.debt < MOST_DEBT => self.debt += COST_OF_TRACE,
            (_, true) => self.pause(),
            (_, false) => self.count_untraced(),
        }
        let Some(taken) = taken.inspect_err(|_| ways.rewind())? else {
            ways.rewind();
            return Ok(None);
        };
        let fixed = fixed.map(|fixed| self.keep_apart(state, fixed, first as usize));
        self.merge(first as usize, state.len(), &mut ways.transitions);
        let (bounds, outcomes) = (first_bound..self.bounds.len() as u32, first..self.outcomes.len() as u32);
        let mut made = Stored { action, fixed, bounds, outcomes, ways: taken, ..Stored::default() };
        if let Some(fixed) = fixed {
            let keys = &mut self.keys[action as usize % self.keys.len()];
            if !keys.contains(&fixed) {
                keys.truncate(MOST_KEYS - 1);
                keys.insert(0, fixed);
            }
            each_place(fixed, |place| self.values.push(state[place]));
            made.end_of_values = self.values.len() as u32;
            made.earlier = self.latest.insert(key(action, fixed, state), self.stored.len() as u32);
            self.stored.push(made.clone());
            self.note_asked(self.stored.len() - 1);
        }
        Ok(Some(made))
    }

    /// Adds an outcome for each way, merging them now and then, and gives the number of ways.
    #[inline]
    fn take_all(
        &mut self,
        model: &dyn Structure,
        state: &[i64],
        action: Action,
        is_traced: bool,
        ways: &mut OutcomeEnumerator,
        budget: &Budget,
    ) -> Result<Option<u32>, Error> {
        let (first, is_a_move) = (self.outcomes.len(), !model.is_before_setup(state));
        let mut step = |after: &mut [i64], sampler: &mut dyn Sampler| model.step(after, action, sampler);
        for taken in 1..=MOST_WAYS {
            let at = self.numbers.len();
            self.numbers.resize(at + state.len(), 0);
            let after = &mut self.numbers[at..];
            let next = ways.take(state, after, &mut step)?;
            let shifted = if is_traced { model.shifted() } else { 0 };
            each_place(shifted, |place| after[place] = after[place].wrapping_sub(state[place]));
            let transition = ways.transition(is_a_move && next != Next::SameTurn);
            self.outcomes.push(Outcome { shifted, next, transition });
            if !ways.advance() {
                return Ok(Some(taken as u32));
            }
            if taken % 4096 == 0 {
                budget.check()?;
                if ways.breadth() > MOST_WAYS {
                    break;
                }
            }
            if taken % MOST_OUTCOMES == 0 {
                // Shifts that turn out to be alike are counted as one, so that tracing does not decide this.
                if self.count_distinct(first, state) > MOST_OUTCOMES / 2 {
                    break;
                }
                self.merge(first, state.len(), &mut ways.transitions);
            }
        }
        Ok(None)
    }

    /// How many different states the outcomes from `first` on lead to.
    #[cold]
    fn count_distinct(&mut self, first: usize, state: &[i64]) -> usize {
        self.distinct.reset(state.len());
        self.row.resize(state.len(), 0);
        for (outcome, numbers) in self.outcomes.iter().zip(self.numbers.chunks(state.len())).skip(first) {
            apply(outcome.shifted, numbers, state, &mut self.row);
            self.distinct.insert(&self.row);
        }
        self.distinct.len()
    }

    /// Narrows the box so that outcomes which differ as written lead to different states anywhere in it. That is in
    /// doubt only where some of them shift a place that others set. Gives the places that it then has `fixed`.
    fn keep_apart(&mut self, state: &[i64], mut fixed: Places, first: usize) -> Places {
        let (width, outcomes) = (state.len(), &self.outcomes[first..]);
        let (any, all) = outcomes.iter().fold((0, !0), |(any, all), it| (any | it.shifted, all & it.shifted));
        let mixed = any & !all & !fixed;
        if mixed != 0 {
            let (mut ways_of_shifting, mut may_meet) = (vec![], false);
            self.distinct.reset(width + 1);
            for (outcome, numbers) in outcomes.iter().zip(self.numbers[first * width..].chunks(width)) {
                self.row.resize(width, 0);
                apply(outcome.shifted, numbers, state, &mut self.row);
                each_place(mixed, |place| self.row[place] = 0);
                self.row.push(outcome.next.code());
                let number = self.distinct.insert(&self.row);
                ways_of_shifting
                    .extend((number == ways_of_shifting.len()).then_some(outcome.shifted & mixed));
                may_meet |= ways_of_shifting[number] != outcome.shifted & mixed;
            }
            fixed |= if may_meet { mixed } else { 0 };
        }
        for (outcome, numbers) in
            self.outcomes[first..].iter_mut().zip(self.numbers[first * width..].chunks_mut(width))
        {
            each_place(outcome.shifted & fixed, |place| {
                numbers[place] = numbers[place].wrapping_add(state[place])
            });
            outcome.shifted &= !fixed;
        }
        fixed
    }

    /// Among the outcomes from `first` on, makes one of those that differ only in their chance.
    #[inline]
    fn merge(&mut self, first: usize, width: usize, transitions: &mut Transitions) {
        if self.outcomes.len() == first + 1 {
            return;
        }
        self.distinct.reset(width + 3);
        for at in first..self.outcomes.len() {
            let outcome = self.outcomes[at];
            self.row.clear();
            self.row.extend(&self.numbers[at * width..][..width]);
            self.row.extend([
                outcome.shifted as i64,
                outcome.next.code(),
                transitions.kind(outcome.transition).into(),
            ]);
            let (kept, to) = (first + self.distinct.len(), first + self.distinct.insert(&self.row));
            if to < kept {
                let sum = transitions.merged(self.outcomes[to].transition, outcome.transition);
                self.outcomes[to].transition = sum.expect("they are of one kind");
            } else if to < at {
                self.outcomes[to] = outcome;
                self.numbers.copy_within(at * width..(at + 1) * width, to * width);
            }
        }
        self.outcomes.truncate(first + self.distinct.len());
        self.numbers.truncate(self.outcomes.len() * width);
    }
}

#[inline]
fn key(action: Action, fixed: Places, state: &[i64]) -> u64 {
    let mut hash = hash_of([action as i64, fixed as i64]);
    each_place(fixed, |place| hash = hash_of([hash as i64 ^ state[place]]));
    hash
}
