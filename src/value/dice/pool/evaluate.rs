//! Carries the weight of each state of a fold from face to face.

use dashu_base::Gcd;
use dashu_int::{UBig, Word};

use super::branches::Remaining;
use super::folds::Fold;
use super::forecast::{Forecast, forecast};
use super::row::{Accumulator, Row};
use super::schedule::{Odds, Schedule, Step};
use super::states::{Map, Numbering, States, Successors};
use crate::budget::Budget;
use crate::number::Number;
use crate::value::dice::Total;
use crate::value::{Fault, Value, face};

/// The words that are multiplied between two looks at the budget.
const WORK_BETWEEN_CHECKS: usize = 1 << 20;

/// Rows that are shorter than this on average do not repay looking for a common factor.
const LONG_ROW: f64 = 64.0;

/// The states whose places are found before their weights are added.
const BATCH: usize = 64;

/// From this row, with so many members kept, in so many ways. Those include the factor of the row.
struct Edge<'a> {
    from: &'a Row,
    kept: u32,
    ways: UBig,
}

/// The edges into each row.
type Targets<'a> = Map<Remaining, Vec<Edge<'a>>>;

/// The distribution of what `fold` makes of the members.
pub(super) fn evaluate<F: Fold>(schedule: &Schedule, fold: &F, budget: &Budget) -> Result<Total, Fault> {
    let Forecast { costs, states_per_edge } = forecast(schedule, fold, budget)?;
    let numbering = Numbering::new(fold, schedule);
    let mut starts = Map::<&Remaining, UBig>::default();
    for (remaining, weight) in &schedule.starts {
        *starts.entry(remaining).or_default() += weight;
    }
    let start =
        |(remaining, weight): (&Remaining, _)| (remaining.clone(), Row::of(numbering.start(), weight));
    let mut rows: Vec<_> = starts.into_iter().map(start).collect();
    let (mut states, mut totals) = (States::from_iter([F::State::default()]), schedule.totals.clone());
    // Hands that are done go no further, so they cost nothing at the later faces.
    let (mut results, mut result_weights) = (States::default(), Accumulator::default());
    result_weights.begin((schedule.bits * 1.01) as usize / Word::BITS as usize + 3);
    if let Some(at) = rows.iter().position(|(remaining, _)| remaining.is_done()) {
        let (_, row) = rows.swap_remove(at);
        results.insert(F::State::default());
        let place = result_weights.place(numbering.start(), budget)?;
        result_weights.add(&[place], &row, 0, row.factor.as_words());
    }

    let mut sum = Accumulator::default();
    for (step, cost) in schedule.steps.iter().zip(costs.windows(2)) {
        let (open, done) = edges(&rows, step, schedule, &totals, budget)?;
        let (mut reached, mut next_rows, parts) = (States::default(), vec![], open.len());
        let mut successors = numbering.successors(step, &states, &mut reached, F::RECURS);
        for (part, (remaining, mut edges)) in open.into_iter().enumerate() {
            if part % 16 == 0 {
                let done = cost[0] + (cost[1] - cost[0]) * part as f64 / parts as f64;
                budget.progress("working out a pool", done as u64, Some(costs[costs.len() - 1] as u64))?;
            }
            let factor = if states_per_edge > LONG_ROW { take_common_factor(&mut edges) } else { UBig::ONE };
            sum.begin(
                edges.iter().map(|edge| edge.from.width() + edge.ways.as_words().len()).max().unwrap_or(0),
            );
            follow(&edges, &mut successors, &mut sum, budget)?;
            next_rows.push((remaining, sum.finish(factor, budget)?));
        }
        follow(
            &done,
            &mut numbering.successors(step, &states, &mut results, false),
            &mut result_weights,
            budget,
        )?;
        if let Odds::Rolled { rest, .. } = &step.odds {
            totals[step.next_slot] = rest.clone();
        }
        (rows, states) = (next_rows, reached);
    }
    let weights = result_weights.finish(UBig::ONE, budget)?;
    drop(result_weights);
    total_of(numbering.outcomes(results, &weights, schedule, budget)?, budget)
}

/// The edges of one step: those into each row that is still open, and those after which all is done.
fn edges<'a>(
    rows: &'a [(Remaining, Row)],
    step: &Step,
    schedule: &Schedule,
    totals: &[UBig],
    budget: &Budget,
) -> Result<(Targets<'a>, Vec<Edge<'a>>), Fault> {
    let (mut open, mut done) = (Targets::default(), vec![]);
    for (count, (remaining, from)) in rows.iter().enumerate() {
        if schedule.bits > 1000.0 || count % 256 == 255 {
            budget.check()?;
        }
        for (shown, ways) in remaining.branches(step).zip(remaining.ways(step, schedule, totals)) {
            let (after, kept) = remaining.after(step, shown, schedule);
            let edges = if after.is_done() { &mut done } else { open.entry(after).or_default() };
            edges.push(Edge {
                from,
                kept,
                ways: if from.factor.is_one() { ways } else { ways * &from.factor },
            });
        }
    }
    Ok((open, done))
}

/// Divides the ways of `edges` by a factor that they share, and gives it. That keeps the weights in a row short.
fn take_common_factor(edges: &mut [Edge]) -> UBig {
    let common = edges.iter().fold(UBig::ZERO, |common, edge| common.gcd(&edge.ways));
    edges.iter_mut().for_each(|edge| edge.ways /= &common);
    common
}

/// Adds to `sum` all that comes along `edges`.
fn follow<F: Fold>(
    edges: &[Edge],
    successors: &mut Successors<F>,
    sum: &mut Accumulator,
    budget: &Budget,
) -> Result<(), Fault> {
    let (mut places, mut work) = ([0; BATCH], 0);
    for Edge { from, kept, ways } in edges {
        for (batch, states) in from.states().chunks(BATCH).enumerate() {
            let places = &mut places[..states.len()];
            successors.of(states, *kept, places, budget)?;
            for place in places.iter_mut() {
                *place = sum.place(*place, budget)?;
            }
            sum.add(places, from, batch * BATCH, ways.as_words());
            work += states.len() * (from.width() * ways.as_words().len() + 16);
            if work > WORK_BETWEEN_CHECKS {
                work = 0;
                budget.check()?;
            }
        }
    }
    Ok(())
}

fn total_of(mut entries: Vec<(Value, UBig)>, budget: &Budget) -> Result<Total, Fault> {
    entries.sort_by(|(a, _), (b, _)| face::order(a, b));
    entries.dedup_by(|(later, weight), (earlier, sum)| {
        let is_same = face::order(later, earlier).is_eq();
        if is_same {
            *sum += &*weight;
        }
        is_same
    });
    let entries = entries.into_iter().map(|(outcome, weight)| Ok((outcome, Number::whole(weight)?)));
    Total::ordered(entries.collect::<Result<_, Fault>>()?, budget)
}
