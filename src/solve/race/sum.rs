//! Adds up a race round by round, and hands a long one over to the strides.

use super::hazard::{Hazard, HazardTest};
use super::round::{RollWeight, wins_in_round};
use super::strides;
use super::survival::{Survivor, TurnStepper};
use super::totals::RaceTotals;
use super::track::{Track, TurnGraph, edge};
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::solve::semiring::Semiring;
use crate::solve::transient::{FloatWeight, Moments};

/// Following this many edges is quicker than anything cleverer.
const CHEAP: f64 = 1e6;

/// Past this many rounds, rounding could pile up in a sum that takes them one by one. A track of more
/// states may take four rounds for each, as tokens need that long to cross it and its matrix would not fit.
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
    /// How much work is done before the hazards are tested, and before strides over `states` are taken, which
    /// is as much as one squaring costs.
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

/// The length that is added up is in turns, plus the extra rolls if `W` keeps their moments. `None` if the race
/// is too long even for strides.
pub(super) fn sum<W: FloatWeight + RollWeight>(
    track: &Track,
    method: Method,
    mut totals: RaceTotals,
    budget: &Budget,
) -> Result<Option<RaceTotals>, Stop> {
    let (graph, order, table) = (&track.graph, &track.order[..], track.weights::<W>());
    let mut stepper = TurnStepper::new(graph, &table, totals.floor(), budget)?;
    let mut tokens: Vec<Survivor<W>> = track.starts.iter().map(|start| Survivor::new(*start)).collect();
    let (mut turns, mut wins, mut test) = (vec![], vec![], None);
    let (mut next_review, mut next_report) = (1.0, 0);
    // The hazards, once they are proved steady, and the round from which they are.
    let mut steady: Option<(Vec<Hazard>, f64)> = None;
    loop {
        (stepper.floor, stepper.drops) = (totals.floor(), 0);
        stepper.round(&mut tokens, &mut turns, budget)?;
        wins_in_round(order, &turns, &mut wins);
        let mut length = Moments::ZERO;
        for (place, win) in wins.iter().enumerate() {
            totals.wins[place] += win.mass;
            length.add(&win.shifted(place as f64 + 1.0));
        }
        totals.add(totals.rounds * totals.players(), length);
        totals.rounds += 1.0;
        totals.dropped += stepper.drops as f64 * stepper.floor * totals.players();
        totals.update_remaining(order, &tokens, graph.lost());
        if totals.is_complete() {
            return Ok(Some(totals));
        }
        if stepper.work >= next_report {
            next_report = stepper.work + CHEAP as u64;
            budget.progress(phase::RACE_ROUNDS, totals.rounds as u64, None)?;
        }
        if let Some((hazards, from)) = &steady {
            if totals.rounds >= *from {
                let (graph, table) = collapse(&mut tokens, hazards, graph.lost());
                return strides::finish(&graph, &table, order, tokens, totals, budget);
            }
        } else if totals.rounds >= next_review {
            // Reviews at growing intervals cost a fixed share of the work, and come at most a quarter late.
            next_review = 1.25 * totals.rounds;
            let (work, held) = (stepper.work as f64, tokens.iter().flat_map(|token| &token.held));
            // A search of the whole track is only made once it costs little beside the work so far.
            if method == Method::Cheapest && work < 100.0 * graph.states() as f64 {
                continue;
            }
            let live = graph.live_from(held.map(|(state, _)| *state), budget)?.len();
            let [before_testing, before_strides] = method.thresholds(live);
            if work >= before_strides || totals.rounds > MOST_ROUNDS.max(4.0 * graph.states() as f64) {
                return strides::finish(graph, &table, order, tokens, totals, budget);
            }
            if work >= before_testing {
                let test = match &mut test {
                    Some(test) => test,
                    None => test.insert(HazardTest::new(graph, &table, budget)?),
                };
                // Tokens that bunch on a small part of the track are most likely still on their way along it,
                // so the test gets only a small share of the work.
                let is_spread = tokens.iter().any(|token| 2 * token.held.len() >= live);
                test.catch_up(if is_spread { 2 * stepper.work } else { stepper.work / 8 }, budget)?;
                if tokens.len() == 1
                    && totals.rounds >= test.turns
                    && totals.share_evenly(test.most_finishing())
                {
                    return Ok(Some(totals));
                }
                steady = test
                    .hazards(&tokens, &mut totals, budget)?
                    .map(|found| (found, totals.rounds + test.turns));
            }
        }
    }
}

/// Puts the `tokens` on a track with one live state for each of the `hazards` that differ.
fn collapse<W: FloatWeight>(
    tokens: &mut [Survivor<W>],
    hazards: &[Hazard],
    old_lost: usize,
) -> (TurnGraph, Vec<W>) {
    let mut distinct: Vec<&Hazard> = vec![];
    let mut state_of = |hazard| {
        let known = distinct.iter().position(|known| known.agrees_with(hazard));
        known.unwrap_or_else(|| (distinct.push(hazard), distinct.len() - 1).1)
    };
    let states: Vec<usize> = hazards.iter().map(&mut state_of).collect();
    let (lost, goal) = (distinct.len(), distinct.len() + 1);
    for (token, state) in tokens.iter_mut().zip(states) {
        let mut parts = [(state, W::ZERO), (lost, W::ZERO)];
        token.held.iter().for_each(|(at, weight)| parts[usize::from(*at == old_lost)].1.add(weight));
        token.held = parts.into_iter().filter(|(_, weight)| !weight.is_zero()).collect();
    }
    let (mut graph, mut table) = (TurnGraph::new(), vec![]);
    for (state, hazard) in distinct.iter().enumerate() {
        let first = table.len();
        graph.push_state([], [edge(state, first), edge(lost, first + 1), edge(goal, first + 2)]);
        table.extend([hazard.stays, hazard.lost, hazard.finishes].map(W::from_moments));
    }
    graph.push_state([], [edge(lost, table.len())]);
    graph.push_state([], []);
    table.push(W::from_moments(hazards[0].turn_when_lost));
    (graph, table)
}
