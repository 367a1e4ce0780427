//! Solves the equations of one component roughly, in plain floats, by the cheapest method that makes headway.

use std::ops::Range;

use super::krylov::{Krylov, Problem};
use super::small::{self, Small};
use super::sweeps::Sweeps;
use super::{Failure, moves};
use crate::budget::{Budget, Stop};
use crate::solve::chain::Chain;
use crate::solve::linear::elimination::Factors;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// For what is to come from each state.
    Backward,
    /// For the visits to each state.
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// Elimination of a few states.
    Small,
    /// Elimination in the order of the states.
    Narrow,
    /// Elimination in an order that keeps the factors sparse.
    Sparse,
    /// With this many sweeps to a product.
    Krylov(usize),
}

/// In the order in which they are tried.
pub(super) const METHODS: &[Method] =
    &[Method::Small, Method::Narrow, Method::Krylov(1), Method::Sparse, Method::Krylov(16)];

/// How many products sparse elimination may take for each edge: about the cost of the method after it.
const SPARSE_WORK: u64 = 2000;

pub(super) struct Inverse<'a> {
    chain: &'a Chain,
    direction: Direction,
    methods: &'a [Method],
    budget: &'a Budget,
    states: Range<usize>,
    /// The methods that are left for this component, and the one in use.
    untried: &'a [Method],
    method: Option<Method>,
    /// The least residual so far with that method, and how often it has not been halved since.
    least: f64,
    setbacks: u32,
    small: Small,
    factors: Factors<f64>,
    sweeps: Sweeps,
    krylov: Krylov,
}

impl<'a> Inverse<'a> {
    pub fn new(
        chain: &'a Chain,
        chances: Vec<f64>,
        direction: Direction,
        methods: &'a [Method],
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
            small: Small::new(),
            factors: Factors::default(),
            sweeps: Sweeps::new(chances),
            krylov: Krylov::default(),
        }
    }

    pub fn turn_to(&mut self, states: Range<usize>) {
        (self.states, self.untried, self.method) = (states, self.methods, None);
    }

    /// Turns a `residual`, whose size is `size`, into a correction that should bring that down to `goal`.
    /// If a method fails the correction is zero, and the next call tries another.
    pub fn correct(&mut self, residual: &mut [f64], size: f64, goal: f64) -> Result<(), Failure> {
        if !size.is_finite() {
            return Err(Failure::Unsolved);
        }
        self.setbacks = if size < self.least / 2.0 { 0 } else { self.setbacks + 1 };
        self.least = self.least.min(size);
        let method = match self.method {
            Some(method) if self.setbacks < 3 => method,
            // Where elimination makes no headway, floats have too few digits for any method.
            Some(Method::Small | Method::Narrow | Method::Sparse) => return Err(Failure::Unsolved),
            _ => self.next_method(size)?,
        };
        match (method, self.direction) {
            (Method::Krylov(repeats), _) => self.iterate(repeats, residual, size, goal)?,
            (Method::Small, Direction::Backward) => self.small.solve_backward(residual),
            (Method::Small, Direction::Forward) => self.small.solve_forward(residual),
            (_, Direction::Backward) => self.factors.solve_backward(residual, self.budget)?,
            (_, Direction::Forward) => self.factors.solve_forward(residual, self.budget)?,
        }
        Ok(())
    }

    fn next_method(&mut self, size: f64) -> Result<Method, Failure> {
        let (chain, states, budget) = (self.chain, &self.states, self.budget);
        while let Some(&method) = self.untried.split_off_first() {
            let is_ready = match method {
                Method::Small if states.len() > small::MOST => false,
                Method::Small => {
                    self.small.factor(chain, states, self.sweeps.chances());
                    true
                }
                Method::Narrow => self.factors.factor_narrow(
                    states.len(),
                    moves(chain, states, self.sweeps.chances()),
                    budget,
                )?,
                Method::Sparse => {
                    let edges = u64::from(chain.first_edge[states.end] - chain.first_edge[states.start]);
                    let fill = moves(chain, states, self.sweeps.chances());
                    match self.factors.factor(states.len(), fill, SPARSE_WORK * edges, budget) {
                        // Sweeps may still fit. They come next, and throw the spoilt factors away.
                        Err(Stop::Memory(_)) if !self.untried.is_empty() => false,
                        outcome => outcome?,
                    }
                }
                Method::Krylov(_) => {
                    self.factors = Factors::default();
                    self.sweeps.load(chain, states, self.direction, budget)?;
                    true
                }
            };
            if is_ready {
                (self.method, self.least, self.setbacks) = (Some(method), size, 0);
                return Ok(method);
            }
        }
        Err(Failure::Unsolved)
    }

    fn iterate(&mut self, repeats: usize, residual: &mut [f64], size: f64, goal: f64) -> Result<(), Failure> {
        let Self { direction, budget, .. } = *self;
        let rescale = |values: &mut [f64], factor: f64| {
            values.iter_mut().for_each(|value| *value *= factor);
            if direction == Direction::Forward {
                values.reverse();
            }
        };
        rescale(residual, size.recip());
        let problem = Problem { sweeps: &mut self.sweeps, repeats, direction, goal: goal / size, budget };
        if self.krylov.solve(problem, residual)? {
            rescale(residual, size);
        } else {
            residual.fill(0.0);
            self.method = None;
        }
        Ok(())
    }
}
