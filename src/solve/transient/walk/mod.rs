//! The distribution of a walk after a number of steps, however many.

mod non_vanishing;
mod squaring;
mod stepping;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;

use super::closure::ZeroRewardClosure;
use super::{SparseAccumulator, SparseVector, WeightedEdge, total};
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::Precision;
use crate::solve::chain::{Chain, Reward};
use crate::solve::meter::Meter;
use crate::solve::semiring::Scalar;

/// A Markov chain without ends, which need not be listed.
pub(crate) trait Walk: Sized {
    fn states(&self) -> usize;

    fn start(&self) -> usize;

    /// Every chance that an edge may have.
    fn chances(&self) -> &[RBig];

    /// The target of each edge that completes a step, with the one of `weights` that stands for its chance.
    fn edges<'w, T>(&self, state: usize, weights: &'w [T]) -> impl Iterator<Item = (usize, &'w T)>;

    fn is_absorbing(&self, state: usize) -> bool;

    /// If a step may take several edges: the chain, and the reward that the last of them earns and no other.
    fn with_inner_edges(&self) -> Option<(&Chain, Reward)> {
        None
    }

    /// If `masses` are known to be as good as the same after any multiple of `period` steps: the most that they
    /// differ by in all.
    fn convergence(
        &self,
        _masses: impl Iterator<Item = (usize, f64)> + Clone,
        _period: u64,
        _: &Budget,
    ) -> Result<Option<f64>, Error> {
        Ok(None)
    }

    fn after(&self, steps: &UBig, precision: Precision, budget: &Budget) -> Result<Reached, Error> {
        Ok(match precision {
            Precision::Exact => {
                let (numerators, denominator) = stepping::in_fractions(self, steps, budget)?;
                let states = numerators.iter().map(|(state, _)| *state).collect();
                let weights = numerators.into_iter().map(|(_, numerator)| Number::whole(numerator));
                let weights = weights.collect::<Result<_, _>>()?;
                Reached { states, weights, total: Number::whole(denominator)?, error: 0.0 }
            }
            Precision::Floating => {
                let (chances, error) = match squaring::after(self, steps, budget)? {
                    Some(chances) => (chances, 0.0),
                    None => stepping::in_floats(self, steps, budget)?,
                };
                let total = Number::Approximate(total(&chances));
                let (states, weights) =
                    chances.into_iter().map(|(state, chance)| (state, Number::Approximate(chance))).unzip();
                Reached { states, weights, total, error }
            }
        })
    }
}

/// Where a walk is. It has every possible state, even one whose chance is too small for a float.
pub(crate) struct Reached {
    /// Ascending.
    pub states: Vec<usize>,
    pub weights: Vec<Number>,
    pub total: Number,
    /// The most by which skipping steps has changed the chances, in all.
    pub error: f64,
}

/// In each step, one face of a die is rolled and decides the next state.
pub(crate) struct RandomWalk<F> {
    pub states: usize,
    pub start: usize,
    /// The chance of each face.
    pub chances: Vec<RBig>,
    /// From a state and a face.
    pub next: F,
}

impl<F: Fn(usize, usize) -> usize> Walk for RandomWalk<F> {
    fn states(&self) -> usize {
        self.states
    }

    fn start(&self) -> usize {
        self.start
    }

    fn chances(&self) -> &[RBig] {
        &self.chances
    }

    #[inline]
    fn edges<'w, T>(&self, state: usize, weights: &'w [T]) -> impl Iterator<Item = (usize, &'w T)> {
        weights.iter().enumerate().map(move |(face, weight)| ((self.next)(state, face), weight))
    }

    #[inline]
    fn is_absorbing(&self, state: usize) -> bool {
        self.edges(state, &self.chances).all(|(to, _)| to == state)
    }
}

#[inline]
fn weighted<T>((to, weight): (usize, &T)) -> WeightedEdge<'_, T> {
    WeightedEdge { to, reward: 0, weight }
}

/// Follows the edges that lie within a step.
struct InnerEdges<'a, M> {
    chain: &'a Chain,
    reward: Reward,
    closure: ZeroRewardClosure<M>,
    masses: SparseAccumulator<M>,
}

impl<'a, M: Scalar> InnerEdges<'a, M> {
    /// `None` if there are none.
    fn of(walk: &'a impl Walk, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Some((chain, reward)) = walk.with_inner_edges() else { return Ok(None) };
        let Some(closure) = ZeroRewardClosure::new(chain, reward, budget)? else { return Ok(None) };
        Ok(Some(Self { chain, reward, closure, masses: SparseAccumulator::new(chain.states(), budget)? }))
    }

    /// Turns the mass with which a step begins into all that passes through each state during it.
    fn follow(&mut self, vector: &mut SparseVector<M>, meter: &mut Meter) -> Result<(), Stop> {
        vector.drain(..).for_each(|(state, mass)| *self.masses.entry(state) = mass);
        self.closure.apply(&mut self.masses, self.chain, self.reward, meter)?;
        self.masses.gather(vector, meter.budget)
    }
}

/// States, numbered from 0 in the order in which they are found.
struct Reachable {
    states: Vec<usize>,
    numbers: HashMap<usize, usize>,
}

impl Reachable {
    fn new(start: usize) -> Self {
        Self { states: vec![start], numbers: HashMap::from_iter([(start, 0)]) }
    }

    /// Adds `state` if it is new.
    fn number(&mut self, state: usize) -> usize {
        *self.numbers.entry(state).or_insert_with(|| (self.states.push(state), self.states.len() - 1).1)
    }

    /// Turns a vector over numbers into one over states.
    fn by_state<T>(&self, mut vector: SparseVector<T>) -> SparseVector<T> {
        vector.iter_mut().for_each(|(at, _)| *at = self.states[*at]);
        vector.sort_unstable_by_key(|(state, _)| *state);
        vector
    }
}
