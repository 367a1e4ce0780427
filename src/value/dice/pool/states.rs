//! Gives the states of a fold the numbers by which rows know them.

use dashu_int::UBig;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::folds::Fold;
use super::row::Row;
use super::schedule::{Schedule, Step};
use crate::budget::Budget;
use crate::value::{Fault, Value};

/// The widest range of totals that serve as their own numbers.
const WIDEST_RANGE: i64 = 1 << 22;

pub(super) type Map<K, V> = IndexMap<K, V, RandomState>;

/// Numbered in the order of their arrival.
pub(super) type States<T> = IndexSet<T, RandomState>;

pub(super) struct Numbering<'a, F> {
    fold: &'a F,
    /// If the fold adds up small scores: the number of the total 0. No state then needs looking up.
    origin: Option<u32>,
}

/// Takes states over one step.
pub(super) struct Successors<'a, F: Fold> {
    fold: &'a F,
    step: &'a Step,
    /// What each kept member adds to the number of a state, if that is all.
    score: Option<i64>,
    states: &'a States<F::State>,
    reached: &'a mut States<F::State>,
    /// By the members kept and then by state: 1 more than the number of the next state, or 0.
    known: Option<Map<u32, Vec<u32>>>,
}

impl<'a, F: Fold> Numbering<'a, F> {
    pub fn new(fold: &'a F, schedule: &Schedule) -> Self {
        let origin = || {
            fold.score(&schedule.steps.first()?.face)?;
            let widen = |(low, high): (i64, i64), step: &Step| {
                fold.score(&step.face).map(|it| (low.min(it), high.max(it)))
            };
            let (low, high) = schedule.steps.iter().try_fold((0, 0), widen)?;
            let kept = i64::from(schedule.starts.iter().map(|(remaining, _)| remaining.to_keep()).max()?);
            (high.checked_sub(low)?.checked_mul(kept)? <= WIDEST_RANGE).then(|| (-low * kept) as u32)
        };
        Self { fold, origin: origin() }
    }

    /// The number of the state before any face.
    pub fn start(&self) -> u32 {
        self.origin.unwrap_or(0)
    }

    /// From `states` to `reached`. `remembers` says whether to keep the successor of each state.
    pub fn successors<'s>(
        &'s self,
        step: &'s Step,
        states: &'s States<F::State>,
        reached: &'s mut States<F::State>,
        remembers: bool,
    ) -> Successors<'s, F> {
        let score = self.origin.and_then(|_| self.fold.score(&step.face));
        Successors { fold: self.fold, step, score, states, reached, known: remembers.then(Map::default) }
    }

    /// The outcome of each state of `row` with its weight, nearly in order. The row has all of `states`, in theirs.
    pub fn outcomes(
        &self,
        states: States<F::State>,
        row: &Row,
        schedule: &Schedule,
        budget: &Budget,
    ) -> Result<Vec<(Value, UBig)>, Fault> {
        budget.reserve(row.states().len() * (size_of::<(F::State, UBig)>() + size_of::<(Value, UBig)>()))?;
        if let Some(origin) = self.origin {
            let totals = row.states().iter().map(|state| (i64::from(*state) - i64::from(origin)).into());
            return Ok(totals.zip(row.weights()).collect());
        }
        // States are far quicker to compare than the lists that they may stand for.
        let mut entries: Vec<_> = states.into_iter().zip(row.weights()).collect();
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        let outcomes = entries.into_iter().enumerate().map(|(count, (state, weight))| {
            budget.check_at(count)?;
            Ok((self.fold.outcome(state, schedule)?, weight))
        });
        outcomes.collect()
    }
}

impl<F: Fold> Successors<'_, F> {
    /// Writes to `nexts` what each of `states` becomes if so many members are `kept`.
    #[inline]
    pub fn of(&mut self, states: &[u32], kept: u32, nexts: &mut [u32], budget: &Budget) -> Result<(), Fault> {
        if let Some(score) = self.score {
            let added = (score * i64::from(kept)) as i32;
            nexts.iter_mut().zip(states).for_each(|(next, state)| *next = state.wrapping_add_signed(added));
            return Ok(());
        }
        if self.reached.len() + states.len() > self.reached.capacity().max(1 << 12) {
            budget.reserve(2 * self.reached.len() * size_of::<(F::State, [usize; 2])>())?;
        }
        let known = match &mut self.known {
            Some(known) => &mut known.entry(kept).or_insert_with(|| vec![0; self.states.len()])[..],
            None => &mut [],
        };
        for (next, state) in nexts.iter_mut().zip(states) {
            *next = match known.get_mut(*state as usize) {
                Some(next @ 1..) => *next - 1,
                unknown => {
                    let next = self.fold.next(&self.states[*state as usize], self.step, kept)?;
                    let next = self.reached.insert_full(next).0 as u32;
                    unknown.into_iter().for_each(|known| *known = next + 1);
                    next
                }
            };
        }
        Ok(())
    }
}
