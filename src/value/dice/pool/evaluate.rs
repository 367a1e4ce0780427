//! Carries the weight of each state of a fold from face to face.

use dashu_int::UBig;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::branches::Remaining;
use super::folds::Fold;
use super::forecast::forecast;
use super::row::{Accumulator, Row};
use super::schedule::{Odds, Schedule, Step};
use crate::budget::Budget;
use crate::number::Number;
use crate::value::dice::Total;
use crate::value::{Fault, face};

/// The words that are multiplied between two looks at the budget.
const WORK_BETWEEN_CHECKS: usize = 1 << 20;

type Map<K, V> = IndexMap<K, V, RandomState>;

/// From the row at index `from`, with so many members kept, in so many ways.
struct Edge {
    from: usize,
    kept: u32,
    ways: UBig,
}

/// The distribution of what `fold` makes of the members.
pub(super) fn evaluate<F: Fold>(schedule: &Schedule, fold: &F, budget: &Budget) -> Result<Total, Fault> {
    let costs = forecast(schedule, fold, budget)?;
    let mut starts = Map::<Remaining, UBig>::default();
    for (remaining, weight) in &schedule.starts {
        *starts.entry(remaining.clone()).or_default() += weight;
    }
    let mut results = Map::<F::State, UBig>::default();
    if let Some((_, weight)) = starts.iter().find(|(remaining, _)| remaining.is_done()) {
        results.insert(F::State::default(), weight.clone());
    }
    let open = starts.into_iter().filter(|(remaining, _)| !remaining.is_done());
    let mut rows: Vec<_> = open.map(|(remaining, weight)| (remaining, Row::of(0, &weight))).collect();
    let (mut states, mut totals) = (vec![F::State::default()], schedule.totals.clone());
    let mut accumulator = Accumulator::default();

    for (step, cost) in schedule.steps.iter().zip(costs.windows(2)) {
        let (open, done) = edges(&rows, step, schedule, &totals, budget)?;
        let progress = |part: usize| {
            let done = cost[0] + (cost[1] - cost[0]) * part as f64 / open.len().max(1) as f64;
            budget.progress("working out a pool", done as u64, Some(costs[costs.len() - 1] as u64))
        };
        let mut transition = Transition::new(fold, step, &states, &rows, budget);
        let mut next_rows = Vec::with_capacity(open.len());
        for (part, (remaining, edges)) in open.iter().enumerate() {
            if part % 16 == 0 {
                progress(part)?;
            }
            next_rows.push((remaining.clone(), transition.gather(edges, &mut accumulator)?));
        }
        let next_states = transition.reached.into_iter().collect();

        // Hands that are done go no further, so they cost nothing at the later faces.
        let mut transition = Transition::new(fold, step, &states, &rows, budget);
        let row = transition.gather(&done, &mut accumulator)?;
        budget.reserve(3 * row.len() * size_of::<(F::State, UBig)>())?;
        for (count, (state, (_, weight))) in transition.reached.into_iter().zip(row.entries()).enumerate() {
            budget.check_at(count)?;
            *results.entry(state).or_default() += UBig::from_words(weight);
        }
        if let Odds::Rolled { rest, .. } = &step.odds {
            totals[step.next_slot] = rest.clone();
        }
        (rows, states) = (next_rows, next_states);
    }
    total_of(results, schedule, fold, budget)
}

/// The edges of one step: those into each row that is still open, and those after which all is done.
fn edges(
    rows: &[(Remaining, Row)],
    step: &Step,
    schedule: &Schedule,
    totals: &[UBig],
    budget: &Budget,
) -> Result<(Map<Remaining, Vec<Edge>>, Vec<Edge>), Fault> {
    let (mut open, mut done) = (Map::<Remaining, Vec<Edge>>::default(), vec![]);
    for (from, (remaining, _)) in rows.iter().enumerate() {
        if schedule.bits > 1000.0 {
            budget.check()?
        } else {
            budget.check_at(from)?
        }
        for (shown, ways) in remaining.branches(step).zip(remaining.ways(step, schedule, totals)) {
            let (after, kept) = remaining.after(step, shown, schedule);
            if after.is_done() { &mut done } else { open.entry(after).or_default() }.push(Edge {
                from,
                kept,
                ways,
            });
        }
    }
    Ok((open, done))
}

/// Takes the states of a fold over one step, and numbers those that it reaches in the order of their arrival.
struct Transition<'a, F: Fold> {
    fold: &'a F,
    step: &'a Step,
    states: &'a [F::State],
    rows: &'a [(Remaining, Row)],
    reached: IndexSet<F::State, RandomState>,
    /// By the members kept and then by state: 1 more than the number of the next state, or 0.
    known: Map<u32, Vec<u32>>,
    work: usize,
    budget: &'a Budget,
}

impl<'a, F: Fold> Transition<'a, F> {
    fn new(
        fold: &'a F,
        step: &'a Step,
        states: &'a [F::State],
        rows: &'a [(Remaining, Row)],
        budget: &'a Budget,
    ) -> Self {
        Self {
            fold,
            step,
            states,
            rows,
            reached: IndexSet::default(),
            known: Map::default(),
            work: 0,
            budget,
        }
    }

    /// The row that `edges` lead to.
    fn gather(&mut self, edges: &[Edge], sum: &mut Accumulator) -> Result<Row, Fault> {
        sum.begin(Row::width_of_sum(edges.iter().map(|edge| (&self.rows[edge.from].1, &edge.ways))));
        for Edge { from, kept, ways } in edges {
            let (row, ways) = (&self.rows[*from].1, ways.as_words());
            let known = self.known.entry(*kept).or_default();
            if F::RECURS && known.is_empty() {
                *known = self.budget.filled(0, self.states.len())?;
            }
            for (state, weight) in row.entries() {
                let next = match known.get_mut(state as usize) {
                    Some(next @ 1..) => *next - 1,
                    unknown => {
                        let next = self.fold.next(&self.states[state as usize], self.step, *kept)?;
                        let next = self.reached.insert_full(next).0 as u32;
                        unknown.into_iter().for_each(|place| *place = next + 1);
                        self.work += 100;
                        next
                    }
                };
                sum.add(next, weight, ways, self.budget)?;
                self.work += weight.len() * ways.len();
                if self.work > WORK_BETWEEN_CHECKS {
                    self.work = 0;
                    self.budget.reserve(self.reached.len() * size_of::<F::State>())?;
                }
            }
        }
        Ok(sum.finish(self.budget)?)
    }
}

fn total_of<F: Fold>(
    results: Map<F::State, UBig>,
    schedule: &Schedule,
    fold: &F,
    budget: &Budget,
) -> Result<Total, Fault> {
    let mut entries = vec![];
    budget.grow(&mut entries, results.len())?;
    for (count, (state, weight)) in results.into_iter().enumerate() {
        budget.check_at(count)?;
        entries.push((fold.outcome(state, schedule)?, weight));
    }
    entries.sort_unstable_by(|(a, _), (b, _)| face::order(a, b));
    entries.dedup_by(|(later, weight), (earlier, sum)| {
        face::order(later, earlier).is_eq() && (*sum += &*weight, true).1
    });
    let entries = entries.into_iter().map(|(outcome, weight)| Ok((outcome, Number::whole(weight)?)));
    Total::ordered(entries.collect::<Result<_, Fault>>()?, budget)
}
