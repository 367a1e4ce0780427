//! Adds up the rest of a long race by adaptive quadrature, with strides that double.
//!
//! A block is as many rounds as the period of the track, so that the chance of a win in a block is smooth from
//! one block to the next. A window is sixteen strides of blocks, and is summed from the blocks between them.

use std::collections::VecDeque;

use super::period::period;
use super::quadrature::{self, DEGREE};
use super::round::{TurnWeights, wins_in_round};
use super::survival::{Survivor, TurnStepper};
use super::totals::RaceTotals;
use super::track::{TurnGraph, edge, head, take_goal};
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::solve::chain::Edge;
use crate::solve::semiring::Semiring;
use crate::solve::transient::{FloatWeight, Floor, Moments, StochasticMatrix, total};

const STRIDES: usize = 2 * DEGREE;

/// A stride can double some 1000 times before floats overflow, and this allows 100 windows for each length.
const MOST_WINDOWS: usize = 100_000;

/// Shorter strides are kept, to go back to, while they fit in this many bytes.
const KEPT_BYTES: usize = 32 << 20;

/// The relative error that a window may have. The first part is a thousandth of the promised bound, and still above
/// the rounding of matrices and of the rule. The second is the rounding of one player's factor in each product.
const TOLERANCE: f64 = 1e-13;
const TOLERANCE_PER_PLAYER: f64 = 5e-16;

/// A window that matters less than this share of all before it may err as if it mattered so much. A thousand such
/// windows cost one tolerance.
const LEAST_SHARE: f64 = 1e-3;

/// Halving the stride makes the error of the rule 2¹⁰ times smaller. So if the coarse sums are within this many
/// tolerances of the fine ones, the fine ones are within two.
const COARSE_MARGIN: f64 = 2e3;

/// By how many tolerances the fine sum may miss the chance of finishing that the matrix gives. That is ten times
/// its own error, since the matrix has rounding too. The check catches what lies between the nodes of both rules.
const MASS_MARGIN: f64 = 20.0;

/// Lengths stay this far below overflow, which leaves room for the sums of a window and the bound on what is left.
const HEADROOM: f64 = 1e3;

/// Adds the rest of the race to `totals`. `None` if it is too long for floats, or needs too many windows.
pub(super) fn finish<W: FloatWeight>(
    graph: &TurnGraph,
    table: &[W],
    order: &[usize],
    mut tokens: Vec<Survivor<W>>,
    mut totals: RaceTotals,
    budget: &Budget,
) -> Result<Option<RaceTotals>, Stop> {
    let graph = narrow(graph, &mut tokens, budget)?;
    let (period, floor) = (period(&graph, table, budget)?, totals.floor());
    let mut blocks = BlockStepper { stepper: TurnStepper::new(&graph, table, floor, budget)?, order, period };
    let mut powers = Powers::new(blocks.matrix(budget)?);
    let tolerance = TOLERANCE + TOLERANCE_PER_PLAYER * totals.players();
    let mut level = 0;
    for _ in 0..MOST_WINDOWS {
        budget.progress(phase::RACE_STRIDES, level as u64, None)?;
        let stride = 2f64.powi(level as i32);
        let rounds = stride * period as f64 * STRIDES as f64;
        let width = rounds * totals.rolls_per_round;
        if !(width * HEADROOM).is_finite() {
            break;
        }
        let mut moved = tokens.clone();
        let window = blocks.window(&mut moved, powers.at(level, budget)?, budget)?;
        let (centre, [fine, coarse]) = window.sums(stride, period as f64 * totals.players(), width);
        let from = totals.rounds * totals.players() + centre;
        // At most the floor is dropped from each state in each turn so far.
        let dropped = floor * graph.states() as f64 * (totals.rounds + rounds) * totals.players();
        let allowed =
            tolerance * (window.finishing + LEAST_SHARE * weight_of_past(&totals, from, width)) + dropped;
        // `max` passes over a moment that has overflowed, which spoils the variance but not the chances.
        let gap: f64 = fine.iter().zip(&coarse).map(|(a, b)| (a - b).abs().max(0.0)).sum();
        let [wins @ .., mass, first, second] = &fine[..] else {
            unreachable!("the sums end in three moments")
        };
        if level > 0
            && (gap > COARSE_MARGIN * allowed || (mass - window.finishing).abs() > MASS_MARGIN * allowed)
        {
            level -= 1;
            continue;
        }
        totals.wins.iter_mut().zip(wins).for_each(|(sum, win)| *sum += win.max(0.0));
        let Moments { mass, mean, variance } = Moments::from_raw([*mass, *first, *second]);
        totals.add(from, Moments { mass, mean: mean * width, variance: variance * width * width });
        totals.rounds += rounds;
        // The check of the mass has let so much pass.
        totals.dropped += MASS_MARGIN * dropped;
        tokens = moved;
        totals.update_remaining(order, &tokens, graph.lost());
        if totals.is_complete() {
            return Ok(Some(totals));
        }
        // The stride doubles only if the doubled one would have been accurate enough here.
        level += usize::from(gap <= allowed);
    }
    Ok(None)
}

/// The chance that a window around the count `at` would need, to add as much to the variance as all before it.
fn weight_of_past(totals: &RaceTotals, at: f64, width: f64) -> f64 {
    let Moments { mass, mean, variance } = totals.length();
    let spread = if variance.is_finite() { variance.max(0.0).sqrt().min(mean) } else { mean };
    mass * (spread / ((at - mean).abs() + width)).min(1.0).powi(2)
}

/// Keeps only the states that the `tokens` can still reach, and moves them to the new numbers.
fn narrow<W>(graph: &TurnGraph, tokens: &mut [Survivor<W>], budget: &Budget) -> Result<TurnGraph, Stop> {
    let held = tokens.iter().flat_map(|token| &token.held).map(|(state, _)| *state);
    let mut kept = graph.live_from(held, budget)?;
    kept.extend([graph.lost(), graph.goal()]);
    let renumbered = |state: usize| kept.partition_point(|other| *other < state);
    let moved = |old: &Edge| edge(renumbered(head(old)), old.transition as usize);
    let mut narrow = TurnGraph::new();
    for (step, state) in kept.iter().enumerate() {
        budget.check_at(step)?;
        narrow.push_state(graph.extra(*state).iter().map(moved), graph.ending(*state).iter().map(moved));
    }
    tokens.iter_mut().flat_map(|token| &mut token.held).for_each(|(state, _)| *state = renumbered(*state));
    Ok(narrow)
}

/// The matrices of 1, 2, 4, … blocks.
struct Powers {
    first: StochasticMatrix,
    /// Those of the levels from `lowest` on.
    kept: VecDeque<StochasticMatrix>,
    lowest: usize,
    room: usize,
}

impl Powers {
    fn new(first: StochasticMatrix) -> Self {
        Self { room: (KEPT_BYTES / first.bytes()).max(3), first, kept: VecDeque::new(), lowest: 1 }
    }

    fn at(&mut self, level: usize, budget: &Budget) -> Result<&StochasticMatrix, Stop> {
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

struct BlockStepper<'a, W> {
    stepper: TurnStepper<'a, W>,
    order: &'a [usize],
    period: u64,
}

impl<W: FloatWeight> BlockStepper<'_, W> {
    /// Of one block. The goal is a state like any other, so that each row adds up to 1.
    fn matrix(&mut self, budget: &Budget) -> Result<StochasticMatrix, Stop> {
        let goal = self.stepper.graph.goal();
        StochasticMatrix::new([goal + 1; 2], Floor::Drop(self.stepper.floor), budget, |state| {
            let (mut held, mut finished) = (vec![(state, W::ONE)], W::ZERO);
            for _ in 0..self.period {
                finished.add(&take_goal(&mut held, goal));
                budget.check()?;
                self.stepper.turn(&mut held, budget)?;
            }
            finished.add(&take_goal(&mut held, goal));
            held.push((goal, finished));
            // Where no trap can be reached, `lost` has no moves.
            Ok(if total(&held).is_zero() { vec![(state, W::ONE)] } else { held })
        })
    }

    /// Takes the `tokens` through one window of strides of `matrix`.
    fn window(
        &mut self,
        tokens: &mut [Survivor<W>],
        matrix: &StochasticMatrix,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        let start =
            |token: &Survivor<W>| TurnWeights { before: token.survival.mass, finishing: 0.0, after: 0.0 };
        let mut turns: Vec<TurnWeights<f64>> = tokens.iter().map(start).collect();
        let (mut blocks, mut wins) = (vec![self.block(tokens.to_vec(), budget)?], vec![]);
        for _ in 0..STRIDES {
            for (token, turn) in tokens.iter_mut().zip(&mut turns) {
                matrix.advance(&mut token.held, budget)?;
                turn.finishing += token.condition_on_survival(self.stepper.graph.goal()).finishing.mass;
                turn.after = token.survival.mass;
            }
            blocks.push(self.block(tokens.to_vec(), budget)?);
        }
        wins_in_round(self.order, &turns, &mut wins);
        Ok(Window { blocks, finishing: wins.iter().sum() })
    }

    fn block(&mut self, mut tokens: Vec<Survivor<W>>, budget: &Budget) -> Result<BlockSum, Stop> {
        let mut block = BlockSum { wins: vec![0.0; self.order.len()], length: Moments::ZERO };
        let (mut turns, mut wins, mut count) = (vec![], vec![], 0.0);
        for _ in 0..self.period {
            self.stepper.round(&mut tokens, &mut turns, budget)?;
            wins_in_round(self.order, &turns, &mut wins);
            for (sum, win) in block.wins.iter_mut().zip(&wins) {
                (*sum, count) = (*sum + win.mass, count + 1.0);
                block.length.add(&win.shifted(count));
            }
        }
        Ok(block)
    }
}

/// The plays that finish in one block.
struct BlockSum {
    wins: Vec<f64>,
    /// With the turns counted from the start of the block.
    length: Moments,
}

struct Window {
    blocks: Vec<BlockSum>,
    /// The chance that the race finishes in it, which is known without a rule for summing.
    finishing: f64,
}

impl Window {
    /// The sums by the rule over every block that was taken, and over every other one. Each holds the players'
    /// wins and then three moments of the length, in units of `width` from the centre that comes with them.
    fn sums(&self, stride: f64, turns_per_block: f64, width: f64) -> (f64, [Vec<f64>; 2]) {
        let length = |node: usize| self.blocks[node].length.shifted(node as f64 * stride * turns_per_block);
        let mut pooled = Moments::ZERO;
        (0..=STRIDES).for_each(|node| pooled.add(&length(node)));
        let mut sums = [(); 2].map(|()| vec![0.0; self.blocks[0].wins.len() + 3]);
        let rules = [stride, 2.0 * stride].map(quadrature::weights);
        for (rule, first, step) in [(0, 0, 1), (0, DEGREE, 1), (1, 0, 2)] {
            for (weight, node) in rules[rule].iter().zip((first..).step_by(step)) {
                let Moments { mass, mean, variance } = length(node);
                let (mean, variance) = ((mean - pooled.mean) / width, variance / width / width);
                let moments = Moments { mass, mean, variance }.raw();
                let values = self.blocks[node].wins.iter().chain(&moments);
                sums[rule].iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        (pooled.mean, sums)
    }
}
