//! Tells how long a question about a pool will take, by going through its branches without any weights.

use foldhash::HashMap;

use super::branches::Remaining;
use super::folds::{Fold, ln_binomial};
use super::schedule::Schedule;
use super::too_large;
use crate::budget::Budget;
use crate::limits;
use crate::value::Fault;

/// Nanoseconds for an edge, and for each state on it if its successor is remembered and if it is not.
const EDGE: f64 = 300.0;
const STATE: [f64; 2] = [4.0, 200.0];

/// The most rows after a step, times their slots. Only many unlike dice come near it.
const MOST_SLOTS: usize = 1 << 24;

/// Bounds on the hands that lead to a row.
#[derive(Clone, Copy, Default)]
struct RowSize {
    states: f64,
    kept: u32,
}

pub(super) struct Forecast {
    /// The nanoseconds that pass before each step, and then in all. Steps after which nothing is left are left out.
    pub costs: Vec<f64>,
    pub states_per_edge: f64,
}

pub(super) fn forecast<F: Fold>(schedule: &Schedule, fold: &F, budget: &Budget) -> Result<Forecast, Fault> {
    // Two factors share the words of a product, which is mostly far shorter than the longest.
    let multiplying = (schedule.bits / 64.0).powi(2) / 12.0;
    let each_state = STATE[usize::from(!F::RECURS)] + multiplying;
    let open = schedule.starts.iter().filter(|(remaining, _)| !remaining.is_done());
    let mut rows: HashMap<Remaining, RowSize> =
        open.map(|(remaining, _)| (remaining.clone(), RowSize { states: 1.0, kept: 0 })).collect();
    let (mut costs, mut cost, mut done) = (vec![0.0], 0.0, RowSize::default());
    let (mut edges, mut states) = (0.0, 0.0);
    for step in &schedule.steps {
        if rows.is_empty() {
            break;
        }
        let mut next_rows = HashMap::<Remaining, RowSize>::default();
        for (count, (remaining, size)) in rows.iter().enumerate() {
            budget.check_at(count)?;
            let branches = remaining.branches(step);
            let count = f64::from(branches.end() - branches.start() + 1);
            (edges, states) = (edges + count, states + count * size.states);
            cost += count * (EDGE + size.states * each_state).round();
            if !budget.can_wait(cost * 1e-9) || next_rows.len() * (schedule.totals.len() + 8) > MOST_SLOTS {
                return Err(too_large());
            }
            for shown in branches {
                let (after, kept) = remaining.after(step, shown, schedule);
                let next = if after.is_done() { &mut done } else { next_rows.entry(after).or_default() };
                *next = RowSize { states: next.states + size.states, kept: next.kept.max(size.kept + kept) };
            }
        }
        for size in next_rows.values_mut().chain([&mut done]) {
            let hands = ln_binomial(size.kept + step.rank, step.rank).exp();
            let most = if schedule.slots.len() == 1 { hands } else { f64::INFINITY };
            size.states = size.states.min(most).min(fold.most_states(size.kept, step)).round();
        }
        if done.states > limits::SIZE as f64 {
            let help = "ask only for what matters, such as `.count(…)` or `.largest_set`, or use fewer dice";
            return Err(Fault::too_many("outcomes of a pool", help));
        }
        budget.check_at(costs.len())?;
        costs.push(cost);
        rows = next_rows;
    }
    Ok(Forecast { costs, states_per_edge: states / edges })
}
