//! Adds up the rest of a long race in strides that double.
//!
//! A block is as many rounds as the period of the track, so that the chance of a win in a block is smooth from
//! one block to the next. A window is sixteen strides of blocks, and is summed from the blocks between them.

use std::collections::VecDeque;

use super::amount::{Amount, Leg, Spread, Weight, round};
use super::matrix::Matrix;
use super::period::period;
use super::pile::{pop_state, total};
use super::quadrature::{self, DEGREE};
use super::runner::{Runner, Stepper};
use super::tally::{Tally, imprecise};
use super::track::{Graph, edge, head};
use crate::budget::{Budget, Stop};
use crate::solve::Error;
use crate::solve::chain::Edge;

const STRIDES: usize = 2 * DEGREE;
const MOST_WINDOWS: usize = 100_000;

/// Shorter strides are kept, to go back to, while they fit in this many bytes.
const KEPT_BYTES: usize = 32 << 20;

pub(super) fn finish<W: Weight>(
    graph: &Graph,
    table: &[W],
    order: &[usize],
    mut runners: Vec<Runner<W>>,
    tally: &mut Tally,
    budget: &Budget,
) -> Result<(), Error> {
    let graph = narrow(graph, &mut runners, budget)?;
    let (period, floor) = (period(&graph, table, budget)?, tally.floor());
    let mut walk = Walk { stepper: Stepper::new(&graph, table, floor, budget)?, order, period };
    let mut powers = Powers::new::<W>(walk.block_matrix(budget)?, graph.states());
    // Rounding alone moves the product of the players' chances by about this much.
    let tolerance = 1e-13 + 5e-16 * tally.players();
    let mut level = 0;
    for _ in 0..MOST_WINDOWS {
        budget.progress("striding through a long race", level as u64, None)?;
        let stride = 2f64.powi(level as i32);
        let rounds = stride * period as f64 * STRIDES as f64;
        let width = rounds * tally.rolls_per_round;
        if !(width * 1e3).is_finite() {
            break;
        }
        let mut moved = runners.clone();
        let window = walk.window(&mut moved, powers.at(level, budget)?, budget)?;
        let (centre, [fine, coarse]) = window.sums(stride, period as f64 * tally.players(), width);
        let from = tally.rounds * tally.players() + centre;
        let dropped = floor * graph.states() as f64 * (tally.rounds + rounds) * tally.players();
        let allowed = tolerance * (window.finishing + 1e-3 * weight_of_past(tally, from, width)) + dropped;
        let roughness: f64 = fine.iter().zip(&coarse).map(|(a, b)| (a - b).abs().max(0.0)).sum();
        let [wins @ .., mass, first, second] = &fine[..] else {
            unreachable!("the sums end in three moments")
        };
        // Halving the stride makes the error of the rule 2¹⁰ times smaller.
        if level > 0 && (roughness > 2e3 * allowed || (mass - window.finishing).abs() > 20.0 * allowed) {
            level -= 1;
            continue;
        }
        tally.wins.iter_mut().zip(wins).for_each(|(sum, win)| *sum += win.max(0.0));
        let Spread { mass, mean, variance } = Spread::from_moments([*mass, *first, *second]);
        tally.add(from, Spread { mass, mean: mean * width, variance: variance * width * width });
        (tally.rounds, tally.dropped, runners) =
            (tally.rounds + rounds, tally.dropped + 20.0 * dropped, moved);
        tally.survey(order, &runners, graph.lost());
        if tally.is_complete() {
            return Ok(());
        }
        level += usize::from(roughness <= allowed);
    }
    Err(imprecise())
}

/// The chance that a window around the count `at` would need, to matter as much as all that came before it.
fn weight_of_past(tally: &Tally, at: f64, width: f64) -> f64 {
    let Spread { mass, mean, variance } = tally.length();
    let spread = if variance.is_finite() { variance.max(0.0).sqrt().min(mean) } else { mean };
    mass * (spread / ((at - mean).abs() + width)).min(1.0).powi(2)
}

/// Keeps only the states that the `runners` can still reach, and moves them to the new numbers.
fn narrow<W>(graph: &Graph, runners: &mut [Runner<W>], budget: &Budget) -> Result<Graph, Stop> {
    let held = runners.iter().flat_map(|runner| &runner.held).map(|(state, _)| *state);
    let mut kept = graph.live_from(held, budget)?;
    kept.extend([graph.lost(), graph.goal()]);
    let renumbered = |state: usize| kept.partition_point(|other| *other < state);
    let moved = |old: &Edge| edge(renumbered(head(old)), old.transition as usize);
    let mut narrow = Graph::new();
    for (step, state) in kept.iter().enumerate() {
        budget.check_at(step)?;
        narrow.push_state(graph.extra(*state).iter().map(moved), graph.ending(*state).iter().map(moved));
    }
    runners.iter_mut().flat_map(|runner| &mut runner.held).for_each(|(state, _)| *state = renumbered(*state));
    Ok(narrow)
}

/// The matrices of 1, 2, 4, … blocks.
struct Powers {
    first: Matrix,
    /// Those of the levels from `lowest` on.
    kept: VecDeque<Matrix>,
    lowest: usize,
    room: usize,
}

impl Powers {
    fn new<W: Weight>(first: Matrix, states: usize) -> Self {
        Self {
            first,
            kept: VecDeque::new(),
            lowest: 1,
            room: (KEPT_BYTES / Matrix::bytes::<W>(states)).max(3),
        }
    }

    fn at(&mut self, level: usize, budget: &Budget) -> Result<&Matrix, Stop> {
        if level == 0 {
            return Ok(&self.first);
        }
        if level < self.lowest {
            (self.kept, self.lowest) = (VecDeque::new(), 1);
        }
        while self.lowest + self.kept.len() <= level {
            if self.kept.len() == self.room {
                self.kept.pop_front();
                self.lowest += 1;
            }
            self.kept.push_back(self.kept.back().unwrap_or(&self.first).squared(budget)?);
        }
        Ok(&self.kept[level - self.lowest])
    }
}

struct Walk<'a, W> {
    stepper: Stepper<'a, W>,
    order: &'a [usize],
    period: u64,
}

impl<W: Weight> Walk<'_, W> {
    fn block_matrix(&mut self, budget: &Budget) -> Result<Matrix, Stop> {
        let goal = self.stepper.graph.goal();
        Matrix::new(goal + 1, self.stepper.floor, budget, |state| {
            let (mut held, mut finished) = (vec![(state, W::one())], W::zero());
            for _ in 0..self.period {
                finished.add(&pop_state(&mut held, goal));
                budget.check()?;
                self.stepper.turn(&mut held, budget)?;
            }
            finished.add(&pop_state(&mut held, goal));
            held.push((goal, finished));
            // Where no trap can be reached, `lost` has no moves.
            Ok(if total(&held).is_zero() { vec![(state, W::one())] } else { held })
        })
    }

    /// Takes the `runners` through one window of strides of `matrix`.
    fn window(
        &mut self,
        runners: &mut [Runner<W>],
        matrix: &Matrix,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        let start = |runner: &Runner<W>| Leg { before: runner.survival.mass, finishing: 0.0, after: 0.0 };
        let mut legs: Vec<Leg<f64>> = runners.iter().map(start).collect();
        let (mut blocks, mut wins) = (vec![self.block(runners.to_vec(), budget)?], vec![]);
        for _ in 0..STRIDES {
            for (runner, leg) in runners.iter_mut().zip(&mut legs) {
                budget.check()?;
                matrix.advance(&mut runner.held);
                leg.finishing += runner.account(self.stepper.graph.goal()).finishing.mass;
                leg.after = runner.survival.mass;
            }
            blocks.push(self.block(runners.to_vec(), budget)?);
        }
        round(self.order, &legs, &mut wins);
        Ok(Window { blocks, finishing: wins.iter().sum() })
    }

    fn block(&mut self, mut runners: Vec<Runner<W>>, budget: &Budget) -> Result<Block, Stop> {
        let mut block = Block { wins: vec![0.0; self.order.len()], length: Spread::zero() };
        let (mut legs, mut wins, mut turns) = (vec![], vec![], 0.0);
        for _ in 0..self.period {
            self.stepper.round(&mut runners, &mut legs, budget)?;
            round(self.order, &legs, &mut wins);
            for (sum, win) in block.wins.iter_mut().zip(&wins) {
                (*sum, turns) = (*sum + win.mass, turns + 1.0);
                block.length.add(&win.later(turns));
            }
        }
        Ok(block)
    }
}

/// The plays that finish in one block.
struct Block {
    wins: Vec<f64>,
    /// With the turns counted from the start of the block.
    length: Spread,
}

struct Window {
    blocks: Vec<Block>,
    /// The chance that the race finishes in it, which is known without a rule for summing.
    finishing: f64,
}

impl Window {
    /// The sums by the rule over every block that was taken, and over every other one. Each holds the players'
    /// wins and then three moments of the length, in units of `width` from the centre that comes with them.
    fn sums(&self, stride: f64, turns_per_block: f64, width: f64) -> (f64, [Vec<f64>; 2]) {
        let length = |node: usize| self.blocks[node].length.later(node as f64 * stride * turns_per_block);
        let mut pooled = Spread::zero();
        (0..=STRIDES).for_each(|node| pooled.add(&length(node)));
        let mut sums = [(); 2].map(|()| vec![0.0; self.blocks[0].wins.len() + 3]);
        let rules = [stride, 2.0 * stride].map(quadrature::weights);
        for (rule, first, step) in [(0, 0, 1), (0, DEGREE, 1), (1, 0, 2)] {
            for (weight, node) in rules[rule].iter().zip((first..).step_by(step)) {
                let Spread { mass, mean, variance } = length(node);
                let (mean, variance) = ((mean - pooled.mean) / width, variance / width / width);
                let moments = Spread { mass, mean, variance }.moments();
                let values = self.blocks[node].wins.iter().chain(&moments);
                sums[rule].iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        (pooled.mean, sums)
    }
}
