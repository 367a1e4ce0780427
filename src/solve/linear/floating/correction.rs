//! The inner solve of iterative refinement: one component in plain floats, by the cheapest method that converges.

use std::ops::Range;

use super::bicgstab::{BiCgStab, Goal, Patience};
use super::double_double::DoubleDouble;
use super::gauss_seidel::{GaussSeidel, Sweeps};
use super::moves;
use super::multigrid::Multigrid;
use super::refine::LEAST;
use super::small::{self, SmallFactors};
use crate::budget::{Budget, Stop};
use crate::solve::chain::Chain;
use crate::solve::linear::elimination::LuFactors;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// For what is to come from each state.
    Backward,
    /// For the visits to each state.
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InnerMethod {
    /// Elimination of a few states.
    Small,
    /// Elimination in the order of the states.
    Narrow,
    /// Elimination in an order that keeps the factors sparse.
    Sparse,
    /// With this many sweeps to a product.
    BiCgStab(usize),
    /// BiCGSTAB with a cycle of multigrid to a product.
    Multigrid,
}

/// In the order in which they are tried.
pub(super) const METHODS: &[InnerMethod] = &[
    InnerMethod::Small,
    InnerMethod::Narrow,
    InnerMethod::BiCgStab(1),
    InnerMethod::Multigrid,
    InnerMethod::Sparse,
    InnerMethod::BiCgStab(16),
];

/// How many products sparse elimination may take for each edge: about the cost of the method after it.
const SPARSE_WORK: u64 = 2000;

/// The fewest steps that are tried without halving the residual. Sweeps get as many more as it takes to cross a grid.
const STEPS_WITHOUT_PROGRESS: usize = 100;

/// Multigrid is for long games, in which rounding leaves a correction no more digits than this.
const MULTIGRID_GOAL: f64 = 1e-11;

/// A method is given up after so many corrections in a row that do not halve the residual. One or two may come
/// of a residual that has moved to other states.
const MOST_SETBACKS: u32 = 3;

pub(super) struct Corrector<'a> {
    chain: &'a Chain,
    direction: Direction,
    methods: &'a [InnerMethod],
    budget: &'a Budget,
    states: Range<usize>,
    /// The methods that are left for this component, and the one in use.
    untried: &'a [InnerMethod],
    method: Option<InnerMethod>,
    /// The least residual so far with that method, and how often it has not been halved since.
    least: f64,
    setbacks: u32,
    small: SmallFactors,
    factors: LuFactors<f64>,
    sweeps: GaussSeidel,
    multigrid: Option<Multigrid<'a>>,
    bicgstab: BiCgStab,
}

impl<'a> Corrector<'a> {
    pub fn new(
        chain: &'a Chain,
        chances: Vec<f64>,
        direction: Direction,
        methods: &'a [InnerMethod],
        budget: &'a Budget,
    ) -> Self {
        Self {
            chain,
            direction,
            methods,
            budget,
            states: 0..0,
            untried: &[],
            method: None,
            least: f64::INFINITY,
            setbacks: 0,
            small: SmallFactors::new(),
            factors: LuFactors::default(),
            sweeps: GaussSeidel::new(chances),
            multigrid: None,
            bicgstab: BiCgStab::default(),
        }
    }

    pub fn turn_to(&mut self, states: Range<usize>) {
        (self.states, self.untried, self.method) = (states, self.methods, None);
    }

    /// Corrects `values` so as to bring their `residual`, whose size is `size`, down to `goal`. If a method stalls
    /// they stay as they are, and the next call tries another. Says `false` if no method is left, or they diverge.
    pub fn correct(
        &mut self,
        values: &mut [DoubleDouble],
        residual: &mut [f64],
        size: f64,
        goal: f64,
    ) -> Result<bool, Stop> {
        if !size.is_finite() {
            return Ok(false);
        }
        self.setbacks = if size < self.least / 2.0 { 0 } else { self.setbacks + 1 };
        self.least = self.least.min(size);
        let method = match self.method {
            Some(method) if self.setbacks < MOST_SETBACKS => Some(method),
            // Where elimination does not converge, floats have too few digits for any method.
            Some(InnerMethod::Small | InnerMethod::Narrow | InnerMethod::Sparse) => None,
            _ => self.next_method(size)?,
        };
        let Some(method) = method else { return Ok(false) };
        match (method, self.direction) {
            (InnerMethod::BiCgStab(_) | InnerMethod::Multigrid, _) => {
                self.iterate(method, residual, size, goal)?
            }
            (InnerMethod::Small, Direction::Backward) => self.small.solve_backward(residual),
            (InnerMethod::Small, Direction::Forward) => self.small.solve_forward(residual),
            (_, Direction::Backward) => self.factors.solve_backward(residual, self.budget)?,
            (_, Direction::Forward) => self.factors.solve_forward(residual, self.budget)?,
        }
        Ok(add_corrections(residual, values))
    }

    fn next_method(&mut self, size: f64) -> Result<Option<InnerMethod>, Stop> {
        let (chain, states, budget) = (self.chain, &self.states, self.budget);
        while let Some(&method) = self.untried.split_off_first() {
            self.multigrid = None;
            let is_ready = match method {
                InnerMethod::Small if states.len() > small::MOST => false,
                InnerMethod::Small => {
                    self.small.factor(chain, states, self.sweeps.chances());
                    true
                }
                InnerMethod::Narrow => self.factors.factor_narrow(
                    states.len(),
                    moves(chain, states, self.sweeps.chances()),
                    budget,
                )?,
                InnerMethod::Sparse => {
                    let edges = u64::from(chain.first_edge[states.end] - chain.first_edge[states.start]);
                    let fill = moves(chain, states, self.sweeps.chances());
                    match self.factors.factor(states.len(), fill, SPARSE_WORK * edges, budget) {
                        // Sweeps may still fit. They come next, and throw the unfinished factors away.
                        Err(Stop::Memory(_)) if !self.untried.is_empty() => false,
                        outcome => outcome?,
                    }
                }
                InnerMethod::Multigrid => {
                    self.multigrid =
                        match Multigrid::new(chain, states, self.sweeps.chances(), self.direction, budget) {
                            Err(Stop::Memory(_)) if !self.untried.is_empty() => None,
                            outcome => outcome?,
                        };
                    self.multigrid.is_some()
                }
                InnerMethod::BiCgStab(_) => {
                    self.factors = LuFactors::default();
                    self.sweeps.load(chain, states, self.direction, budget)?;
                    true
                }
            };
            if is_ready {
                (self.method, self.least, self.setbacks) = (Some(method), size, 0);
                return Ok(Some(method));
            }
        }
        Ok(None)
    }

    fn iterate(
        &mut self,
        method: InnerMethod,
        residual: &mut [f64],
        size: f64,
        goal: f64,
    ) -> Result<(), Stop> {
        let Self { direction, budget, .. } = *self;
        let rescale = |values: &mut [f64], factor: f64| {
            values.iter_mut().for_each(|value| *value *= factor);
            if direction == Direction::Forward && method != InnerMethod::Multigrid {
                values.reverse();
            }
        };
        rescale(residual, size.recip());
        let has_converged = if let InnerMethod::BiCgStab(repeats) = method {
            let patience = match self.untried.contains(&InnerMethod::Multigrid) {
                true => Patience::Hasty,
                false => Patience::Steps(STEPS_WITHOUT_PROGRESS + 2 * (residual.len().isqrt() / repeats)),
            };
            let sweeps = &mut Sweeps { equations: &mut self.sweeps, repeats, budget };
            self.bicgstab.solve(
                sweeps,
                Goal { direction, residual: goal / size, patience },
                residual,
                budget,
            )?
        } else {
            let multigrid = self.multigrid.as_mut().expect("it is made when its method is taken up");
            let patience = Patience::Steps(STEPS_WITHOUT_PROGRESS);
            let goal = Goal { direction, residual: (goal / size).max(MULTIGRID_GOAL), patience };
            self.bicgstab.solve(multigrid, goal, residual, budget)?
        };
        if has_converged {
            rescale(residual, size);
        } else {
            residual.fill(0.0);
            self.method = None;
        }
        Ok(())
    }
}

/// Says `false` if a value overflows. Values are kept from going below 0, which the bounds on rounding rely on.
fn add_corrections(corrections: &[f64], values: &mut [DoubleDouble]) -> bool {
    for (value, correction) in values.iter_mut().zip(corrections) {
        let sum = value.plus((*correction).into());
        if sum.high.is_nan() || sum.high > LEAST.recip() {
            return false;
        }
        *value = if sum.high < 0.0 { DoubleDouble::default() } else { sum };
    }
    true
}
