//! Adds up a race round by round, and hands a long one over to the strides.

use super::amount::{Amount, Spread, Weight, round};
use super::runner::{Runner, Stepper};
use super::steady::{Hazard, Watch};
use super::strides;
use super::tally::Tally;
use super::track::{Graph, Track, edge};
use crate::budget::Budget;
use crate::solve::Error;

/// Following this many edges is quicker than anything cleverer.
const CHEAP: f64 = 1e6;

/// Past this many rounds, rounding could pile up in a sum that takes them one by one.
const MOST_ROUNDS: f64 = 2e6;

/// Which methods may be used for a long race. The tests force each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Cheapest,
    #[cfg(test)]
    Rounds,
    #[cfg(test)]
    Steady,
    #[cfg(test)]
    Strides,
}

impl Method {
    /// How much work is done before the hazards are watched, and before strides over `states` are taken.
    fn thresholds(self, states: usize) -> [f64; 2] {
        match self {
            Self::Cheapest => [CHEAP / 10.0, CHEAP + (states as f64).powi(3)],
            #[cfg(test)]
            Self::Rounds => [f64::INFINITY; 2],
            #[cfg(test)]
            Self::Steady => [0.0, f64::INFINITY],
            #[cfg(test)]
            Self::Strides => [f64::INFINITY, 0.0],
        }
    }
}

/// The length that is tallied is in turns, plus the extra rolls if `W` keeps their moments.
pub(super) fn sum<W: Weight>(
    track: &Track,
    method: Method,
    tally: &mut Tally,
    budget: &Budget,
) -> Result<(), Error> {
    let (graph, order, table) = (&track.graph, &track.order[..], track.amounts::<W>());
    let mut stepper = Stepper::new(graph, &table, tally.floor(), budget)?;
    let mut runners: Vec<Runner<W>> = track.starts.iter().map(|start| Runner::new(*start)).collect();
    let (mut legs, mut wins, mut watch) = (vec![], vec![], None);
    let (mut next_review, mut next_report) = (1.0, 0);
    // The hazards, once they are proved steady, and the round from which they are.
    let mut steady: Option<(Vec<Hazard>, f64)> = None;
    loop {
        (stepper.floor, stepper.drops) = (tally.floor(), 0);
        stepper.round(&mut runners, &mut legs, budget)?;
        round(order, &legs, &mut wins);
        let mut length = Spread::zero();
        for (place, win) in wins.iter().enumerate() {
            tally.wins[place] += win.mass;
            length.add(&win.later(place as f64 + 1.0));
        }
        tally.add(tally.rounds * tally.players(), length);
        tally.rounds += 1.0;
        tally.dropped += stepper.drops as f64 * stepper.floor * tally.players();
        tally.survey(order, &runners, graph.lost());
        if tally.is_complete() {
            return Ok(());
        }
        if stepper.work >= next_report {
            next_report = stepper.work + CHEAP as u64;
            budget.progress("following the tokens", tally.rounds as u64, None)?;
        }
        if let Some((hazards, from)) = &steady {
            if tally.rounds >= *from {
                let (graph, table) = collapse(&mut runners, hazards, graph.lost());
                return strides::finish(&graph, &table, order, runners, tally, budget);
            }
        } else if tally.rounds >= next_review {
            next_review = 1.25 * tally.rounds;
            let (work, held) = (stepper.work as f64, runners.iter().flat_map(|runner| &runner.held));
            // A search of the whole track is only made once it costs little beside the work so far.
            if method == Method::Cheapest && work < 100.0 * graph.states() as f64 {
                continue;
            }
            let live = graph.live_from(held.map(|(state, _)| *state), budget)?.len();
            let [before_watching, before_strides] = method.thresholds(live);
            if work >= before_strides || tally.rounds > MOST_ROUNDS.max(4.0 * graph.states() as f64) {
                return strides::finish(graph, &table, order, runners, tally, budget);
            }
            if work >= before_watching {
                let watch = match &mut watch {
                    Some(watch) => watch,
                    None => watch.insert(Watch::new(graph, &table, budget)?),
                };
                // Tokens that bunch on a small part of the track are most likely still on their way along it.
                let is_spread = runners.iter().any(|runner| 2 * runner.held.len() >= live);
                watch.catch_up(if is_spread { 2 * stepper.work } else { stepper.work / 8 }, budget)?;
                if runners.len() == 1
                    && tally.rounds >= watch.turns
                    && tally.share_evenly(watch.most_finishing())
                {
                    return Ok(());
                }
                steady =
                    watch.hazards(&runners, tally, budget)?.map(|found| (found, tally.rounds + watch.turns));
            }
        }
    }
}

/// Puts the `runners` on a track with one live state for each of the `hazards` that differ.
fn collapse<W: Weight>(runners: &mut [Runner<W>], hazards: &[Hazard], old_lost: usize) -> (Graph, Vec<W>) {
    let mut distinct: Vec<&Hazard> = vec![];
    let mut state_of = |hazard| {
        let known = distinct.iter().position(|known| known.agrees_with(hazard));
        known.unwrap_or_else(|| (distinct.push(hazard), distinct.len() - 1).1)
    };
    let states: Vec<usize> = hazards.iter().map(&mut state_of).collect();
    let (lost, goal) = (distinct.len(), distinct.len() + 1);
    for (runner, state) in runners.iter_mut().zip(states) {
        let mut parts = [(state, W::zero()), (lost, W::zero())];
        runner.held.iter().for_each(|(at, weight)| parts[usize::from(*at == old_lost)].1.add(weight));
        runner.held = parts.into_iter().filter(|(_, weight)| !weight.is_zero()).collect();
    }
    let (mut graph, mut table) = (Graph::new(), vec![]);
    for (state, hazard) in distinct.iter().enumerate() {
        let first = table.len();
        graph.push_state([], [edge(state, first), edge(lost, first + 1), edge(goal, first + 2)]);
        table.extend([hazard.stays, hazard.lost, hazard.finishes].map(W::from_spread));
    }
    graph.push_state([], [edge(lost, table.len())]);
    graph.push_state([], []);
    table.push(W::from_spread(hazards[0].turn_when_lost));
    (graph, table)
}
