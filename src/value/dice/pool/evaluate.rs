//! Carries the weight of each state of a fold from face to face.

use dashu_int::{UBig, Word};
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

/// The states whose places are found before their weights are added.
const BATCH: usize = 64;

type Map<K, V> = IndexMap<K, V, RandomState>;
type Set<T> = IndexSet<T, RandomState>;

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
    // Hands that are done go no further, so they cost nothing at the later faces.
    let (mut results, mut result_weights) = (Set::<F::State>::default(), Accumulator::default());
    result_weights.begin((schedule.bits * 1.01) as usize / Word::BITS as usize + 3);
    if let Some((_, weight)) = starts.iter().find(|(remaining, _)| remaining.is_done()) {
        results.insert(F::State::default());
        let place = result_weights.place(0, budget)?;
        result_weights.add(&[place], &Row::of(0, weight), 0, &[1]);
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
        let (mut reached, mut next_rows) = (Set::default(), Vec::with_capacity(open.len()));
        let mut transition = Transition::new(fold, step, &states, &rows, &mut reached, budget);
        for (part, (remaining, edges)) in open.iter().enumerate() {
            if part % 16 == 0 {
                progress(part)?;
            }
            let words = edges.iter().map(|edge| rows[edge.from].1.width() + edge.ways.as_words().len());
            accumulator.begin(words.max().unwrap_or(0));
            transition.follow(edges, F::RECURS, &mut accumulator)?;
            next_rows.push((remaining.clone(), accumulator.finish(budget)?));
        }
        Transition::new(fold, step, &states, &rows, &mut results, budget).follow(
            &done,
            false,
            &mut result_weights,
        )?;
        if let Odds::Rolled { rest, .. } = &step.odds {
            totals[step.next_slot] = rest.clone();
        }
        (rows, states) = (next_rows, reached.into_iter().collect());
    }
    let weights = result_weights.finish(budget)?;
    drop(result_weights);
    total_of(results.into_iter().zip(weights.weights()), schedule, fold, budget)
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
    reached: &'a mut Set<F::State>,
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
        reached: &'a mut Set<F::State>,
        budget: &'a Budget,
    ) -> Self {
        Self { fold, step, states, rows, reached, known: Map::default(), work: 0, budget }
    }

    /// Adds to `sum` all that comes along `edges`. `remembers` says whether to keep the successor of each state.
    fn follow(&mut self, edges: &[Edge], remembers: bool, sum: &mut Accumulator) -> Result<(), Fault> {
        let mut places = [0; BATCH];
        for Edge { from, kept, ways } in edges {
            let (row, ways) = (&self.rows[*from].1, ways.as_words());
            let known = self.known.entry(*kept).or_default();
            if remembers && known.is_empty() {
                *known = self.budget.filled(0, self.states.len())?;
            }
            for (batch, states) in row.states().chunks(BATCH).enumerate() {
                for (place, state) in places.iter_mut().zip(states) {
                    let next = match known.get_mut(*state as usize) {
                        Some(next @ 1..) => *next - 1,
                        unknown => {
                            let next = self.fold.next(&self.states[*state as usize], self.step, *kept)?;
                            let next = self.reached.insert_full(next).0 as u32;
                            unknown.into_iter().for_each(|known| *known = next + 1);
                            next
                        }
                    };
                    *place = sum.place(next, self.budget)?;
                }
                sum.add(&places[..states.len()], row, batch * BATCH, ways);
                self.work += states.len() * (row.width() * ways.len() + 16);
                if self.work > WORK_BETWEEN_CHECKS {
                    self.work = 0;
                    self.budget.reserve(self.reached.len() * size_of::<F::State>())?;
                }
            }
        }
        Ok(())
    }
}

fn total_of<F: Fold>(
    results: impl Iterator<Item = (F::State, UBig)>,
    schedule: &Schedule,
    fold: &F,
    budget: &Budget,
) -> Result<Total, Fault> {
    let mut entries = vec![];
    budget.grow(&mut entries, results.size_hint().0)?;
    for (count, (state, weight)) in results.enumerate() {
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
