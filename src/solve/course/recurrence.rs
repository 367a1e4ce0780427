//! The closed classes of a chain without ends, with the period and the stationary distribution of each. Time is
//! counted in turns.

use std::sync::Arc;

use dashu_base::Gcd;
use foldhash::HashMap;

use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::Precision;
use crate::solve::chain::ordered::{Cut, OrderedChain};
use crate::solve::chain::{Chain, Edge, Reward, Target, components};
use crate::solve::compensated::CompensatedSum;
use crate::solve::semiring::Scalar;
use crate::solve::{Error, Imprecision};

/// How near to its limit a distribution must be to count as converged, in the sum of all differences.
const CONVERGED: f64 = 1e-13;

/// So many steps from the uniform distribution most often find a state that is not rare.
const TRIAL_STEPS: usize = 16;

pub(super) struct Recurrence {
    precision: Precision,
    classes: Vec<ClosedClass>,
    /// For each recurrent state, its class and its index among the members.
    places: Vec<Option<(u32, u32)>>,
}

/// Its lists have an item for each member.
struct ClosedClass {
    members: Vec<u32>,
    /// The share of the turns that end there, unless none does.
    stationary: Vec<Option<Number>>,
    /// The most by which those are off in all, besides their rounding.
    error: f64,
    period: usize,
    /// Below the period. Each turn adds 1 to it.
    phases: Vec<usize>,
}

impl Recurrence {
    /// Every closed class of `chain` must have an edge that ends a turn.
    pub fn of(chain: &Chain, precision: Precision, budget: &Budget) -> Result<Self, Error> {
        let found = components::find(chain.states(), [chain.start], |state| chain.edges_of(state), budget)?;
        let (mut classes, mut places) = (vec![], budget.filled(None, chain.states())?);
        for (component, members) in found.iter().enumerate() {
            budget.check_at(component)?;
            let mut edges = members.iter().flat_map(|state| chain.edges_of(*state as usize));
            if edges.any(|edge| found.component_of[target(edge)] as usize != component) {
                continue;
            }
            // In the order in which play comes to them, which is the one that suits the solvers.
            let mut members = members.to_vec();
            members.sort_unstable();
            for (index, state) in (0..).zip(&members) {
                places[*state as usize] = Some((classes.len() as u32, index));
            }
            budget.grow(&mut classes, 1)?;
            classes.push(match members[..] {
                [_] => ClosedClass::absorbing(members, precision),
                _ => ClosedClass::new(
                    restricted(chain, &members, &places, budget)?,
                    members,
                    precision,
                    budget,
                )?,
            });
        }
        Ok(Self { precision, classes, places })
    }

    /// The share of all turns that ends in each state where that is not 0, and the most that they are off in all.
    pub fn limit(&self, chain: &Chain, budget: &Budget) -> Result<(Vec<(usize, Number)>, f64), Error> {
        let (entered, error) = self.absorption(chain, budget)?;
        let mut shares = vec![];
        for (class, entered) in self.classes.iter().zip(entered) {
            budget.grow(&mut shares, class.members.len())?;
            for (state, share) in class.members.iter().zip(&class.stationary) {
                if let Some(share) = share {
                    budget.check_at(if share.is_long() { usize::MAX } else { shares.len() })?;
                    shares.push((*state as usize, share.multiply(&entered)?));
                }
            }
        }
        Ok((shares, error + self.error()))
    }

    /// The chance of coming to each class, and the most that they are off in all.
    fn absorption(&self, chain: &Chain, budget: &Budget) -> Result<(Vec<Number>, f64), Error> {
        if self.classes.len() == 1 {
            return Ok((vec![self.precision.one()], 0.0));
        }
        budget.reserve(size_of_val(&chain.edges[..]))?;
        let mut absorbed = Chain { ends: 1 + self.classes.len(), ..chain.clone() };
        for edge in &mut absorbed.edges {
            if let Some((class, _)) = self.places[target(edge)] {
                edge.to = Target::to_end(1 + class as usize);
            }
        }
        let absorbed = Arc::new(OrderedChain::new(absorbed, Cut::Doomed, budget)?);
        let (mut chances, error) = self.precision.equations(absorbed).fine_end_chances(budget)?;
        Ok((chances.split_off(1), error))
    }

    /// The most that `masses` can change in any multiple of `period` turns, if that is negligible. No step of a chain
    /// takes two distributions further apart, so they stay as near as they are to one that has this period.
    pub fn drift(&self, masses: impl Iterator<Item = (usize, f64)> + Clone, period: u64) -> Option<f64> {
        let (mut by_phase, mut total) = (HashMap::<_, CompensatedSum>::default(), CompensatedSum::default());
        let place = |state: usize| {
            let (number, index) = self.places[state]?;
            let class = &self.classes[number as usize];
            let share = class.stationary[index as usize].as_ref()?.to_f64() * class.period as f64;
            period
                .is_multiple_of(class.period as u64)
                .then_some(((number, class.phases[index as usize]), share))
        };
        for (state, mass) in masses.clone() {
            total.add(mass);
            if let Some((phase, _)) = place(state) {
                by_phase.entry(phase).or_default().add(mass);
            }
        }
        let limit = |state| place(state).map_or(0.0, |(phase, share)| by_phase[&phase].value() * share);
        // As much lies below the limit as above it.
        let excess: f64 = masses.map(|(state, mass)| (mass - limit(state)).max(0.0)).sum();
        let distance = 2.0 * excess / total.value() + self.error();
        (distance <= CONVERGED).then_some(2.0 * distance)
    }

    /// The most by which any stationary distribution is off in all.
    fn error(&self) -> f64 {
        self.classes.iter().map(|class| class.error).fold(0.0, f64::max)
    }
}

impl ClosedClass {
    fn absorbing(members: Vec<u32>, precision: Precision) -> Self {
        Self { members, stationary: vec![Some(precision.one())], error: 0.0, period: 1, phases: vec![0] }
    }

    /// Play starts afresh whenever a turn ends in one chosen state. So the share of each state is that of its
    /// expected turns in one such cycle, and those come from the visits of a chain that ends with the cycle.
    fn new(
        mut chain: Chain,
        members: Vec<u32>,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let ((period, phases), renewal) = (period(&chain, budget)?, frequent_state(&chain, budget)?);
        let Chain { edges, transitions, .. } = &mut chain;
        for edge in edges.iter_mut().filter(|edge| target(edge) == renewal) {
            if transitions[edge.transition as usize].count(Reward::TURNS) > 0 {
                edge.to = Target::to_end(1);
            }
        }
        let cycle =
            Arc::new(OrderedChain::new(Chain { start: renewal, ends: 2, ..chain }, Cut::Doomed, budget)?);
        let (visits, error) = precision.equations(cycle.clone()).relative_visits(budget)?;
        let chance = |chance: &_| match precision {
            Precision::Floating => Ok(Number::Approximate(f64::of(chance))),
            Precision::Exact => Number::exact(chance.clone()),
        };
        let chances: Vec<Number> = cycle
            .transitions
            .iter()
            .map(|transition| chance(&transition.chance))
            .collect::<Result<_, _>>()?;
        let mut turns: Vec<Option<Number>> = budget.filled(None, members.len())?;
        for (state, visits) in visits.iter().enumerate() {
            budget.check_at(if visits.is_long() { usize::MAX } else { state })?;
            for edge in cycle.edges_of(state).iter().filter(|edge| ends_turn(&cycle, edge)) {
                let sum = &mut turns[edge.to.state().map_or(renewal, |to| cycle.former[to] as usize)];
                let flow = visits.multiply(&chances[edge.transition as usize])?;
                *sum = Some(sum.as_ref().unwrap_or(&Number::ZERO).add(&flow)?);
            }
        }
        let total = precision.sum(turns.iter().flatten(), budget)?;
        if !total.is_exact() && !total.to_f64().is_normal() {
            return Err(Imprecision::Overflow.into());
        }
        for (step, turns) in turns.iter_mut().flatten().enumerate() {
            budget.check_at(if total.is_long() { usize::MAX } else { step })?;
            *turns = turns.divide(&total)?;
        }
        let error = if error > 0.0 { 2.0 * error / total.to_f64() } else { 0.0 };
        Ok(Self { members, stationary: turns, error, period, phases })
    }
}

#[inline]
fn target(edge: &Edge) -> usize {
    edge.to.state().expect("the chain has no ends")
}

#[inline]
fn ends_turn(chain: &Chain, edge: &Edge) -> bool {
    chain.transition(*edge).count(Reward::TURNS) > 0
}

/// The chain on the `members` of a closed class. It has only their transitions, since there may be many classes.
fn restricted(
    chain: &Chain,
    members: &[u32],
    places: &[Option<(u32, u32)>],
    budget: &Budget,
) -> Result<Chain, Error> {
    let (mut first_edge, mut edges, mut transitions) = (vec![0], vec![], vec![]);
    let mut numbers = HashMap::default();
    for state in members {
        budget.check_at(first_edge.len())?;
        budget.grow(&mut edges, chain.edges_of(*state as usize).len())?;
        for edge in chain.edges_of(*state as usize) {
            let (_, index) = places[target(edge)].expect("the class is closed");
            let transition = *numbers.entry(edge.transition).or_insert_with(|| {
                transitions.push(chain.transition(*edge).clone());
                transitions.len() as u32 - 1
            });
            edges.push(Edge { to: Target::to_state(index as usize), transition });
        }
        first_edge.push(edges.len() as u32);
    }
    Ok(Chain { start: 0, first_edge, edges, transitions, ends: 1 })
}

/// The period of an irreducible chain, and the phase of each state. A search gives each state the turns of one
/// path to it, and the period is the greatest common divisor of what the other edges disagree by.
fn period(chain: &Chain, budget: &Budget) -> Result<(usize, Vec<usize>), Error> {
    let (mut turns, mut found, mut period) = (budget.filled(None, chain.states())?, vec![(0, 0)], 0usize);
    turns[0] = Some(0);
    for step in 0.. {
        let Some((state, before)) = found.pop() else { break };
        budget.check_at(step)?;
        for edge in chain.edges_of(state) {
            let after = before + usize::from(ends_turn(chain, edge));
            match turns[target(edge)].map(|known: usize| known.abs_diff(after)) {
                Some(0) => {}
                Some(difference) => period = period.gcd(difference),
                None => {
                    turns[target(edge)] = Some(after);
                    found.push((target(edge), after));
                }
            }
        }
    }
    Ok((period, turns.into_iter().flatten().map(|turns| turns % period).collect()))
}

/// A state of an irreducible chain in which a turn can end. Any would do, but one that play seldom returns to makes
/// the equations hard to solve.
fn frequent_state(chain: &Chain, budget: &Budget) -> Result<usize, Error> {
    let chances: Vec<f64> = chain.transitions.iter().map(|transition| f64::of(&transition.chance)).collect();
    let mut masses = budget.filled(1.0, chain.states())?;
    for _ in 0..TRIAL_STEPS {
        // Keeping the mass from before the step evens out a period.
        let before = masses.clone();
        for (state, mass) in before.into_iter().enumerate() {
            budget.check_at(state)?;
            for edge in chain.edges_of(state) {
                masses[target(edge)] += mass * chances[edge.transition as usize];
            }
        }
    }
    let after_a_turn = chain.edges.iter().filter(|edge| ends_turn(chain, edge)).map(target);
    Ok(after_a_turn.max_by(|a, b| masses[*a].total_cmp(&masses[*b])).expect("a turn can end"))
}
