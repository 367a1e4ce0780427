//! Holds each way of solving, forced on small chains, to elimination in fractions.

use dashu_base::Abs;
use proptest::collection::vec;
use proptest::prelude::*;

use super::double_double::{DoubleDouble, UNIT};
use super::software_float::SoftFloat;
use super::*;
use crate::solve::Error;
use crate::solve::chain::ordered::Cut;
use crate::solve::chain::{Edge, Target, Transition, Transitions, samples};
use crate::solve::linear::elimination::LuFactors;
use crate::solve::semiring::Semiring;

const ELIMINATING: [&[Approach]; 3] = [
    &[Approach::Gth(PATIENT)],
    &[Approach::Verified(&[InnerMethod::Sparse])],
    &[Approach::Verified(METHODS)],
];
const ITERATING: [&[Approach]; 3] = [
    &[Approach::Verified(&[InnerMethod::BiCgStab(1)])],
    &[Approach::Verified(&[InnerMethod::BiCgStab(16)])],
    &[Approach::Verified(&[InnerMethod::Multigrid])],
];

/// A move: its target, weight, rolls and turns. The three targets after the states are the ends.
type WeightedEdge = (usize, u64, u32, u32);

fn chain_of(rows: &[Vec<WeightedEdge>]) -> Arc<OrderedChain> {
    let (mut first_edge, mut edges, mut transitions) = (vec![0], vec![], Transitions::default());
    for row in rows {
        let total: u64 = row.iter().map(|(_, weight, ..)| weight).sum();
        edges.extend(row.iter().map(|&(to, weight, rolls, turns)| Edge {
            to: to.checked_sub(rows.len()).map_or(Target::to_state(to), Target::to_end),
            transition: transitions.number(Transition {
                chance: RBig::from(weight) / RBig::from(total),
                rewards: samples::rewards(rolls, turns),
            }),
        }));
        first_edge.push(edges.len() as u32);
    }
    let chain = Chain { start: 0, first_edge, edges, transitions: transitions.list, ends: 3 };
    Arc::new(OrderedChain::new(chain, Cut::Doomed, &Budget::default()).unwrap())
}

fn rows(weights: impl Strategy<Value = u64> + Clone) -> impl Strategy<Value = Vec<Vec<WeightedEdge>>> {
    (1usize..20)
        .prop_flat_map(move |size| vec(vec((0..size + 3, weights.clone(), 0u32..3, 0u32..2), 1..5), size))
}

/// Sweeps have a loop of their own for components whose chances are all alike.
fn even_rows() -> impl Strategy<Value = Vec<Vec<WeightedEdge>>> {
    (1usize..80).prop_flat_map(|size| vec(vec((0..size + 3, Just(1), 0u32..3, 0u32..2), 3), size))
}

fn forced(chain: &Arc<OrderedChain>, plan: &'static [Approach]) -> FloatingEquations {
    FloatingEquations::with_plan(chain.clone(), plan)
}

/// The end chances and the visits; then, if play can finish, its chance and each reward's mean and variance.
fn answers(equations: &dyn Equations, can_finish: bool) -> Vec<Result<Vec<Number>, Error>> {
    let budget = &Budget::default();
    let mut answers = vec![equations.end_chances(budget), equations.visits(budget)];
    if can_finish {
        let moments = samples::all_rewards()
            .map(|of| [equations.mean(of, &RBig::ZERO, budget), equations.variance(of, budget)]);
        let numbers = [equations.try_finish_chance(budget).and_then(|chance| required(Ok(chance)))]
            .into_iter()
            .chain(moments.into_iter().flatten());
        answers.extend(numbers.map(|number| Ok(vec![number?])));
    }
    answers
}

/// The same in fractions, with the whole chain factored at once and the variance taken step by step.
fn truths(chain: &OrderedChain) -> Vec<Vec<RBig>> {
    let (budget, states) = (&Budget::default(), 0..chain.states());
    let chances = table(chain, RBig::clone, budget).unwrap();
    let factors = LuFactors::new(chain.states(), moves(chain, &states, &chances), budget).unwrap();
    let solved = |gain: &dyn Fn(usize, &Edge) -> RBig| {
        let weighted = |state, edge: &Edge| gain(state, edge) * &chances[edge.transition as usize];
        let gains = states.clone().map(|state| {
            chain.edges_of(state).iter().fold(RBig::ZERO, |sum, edge| sum + weighted(state, edge))
        });
        let mut values: Vec<RBig> = gains.collect();
        factors.solve_backward(&mut values, budget).unwrap();
        values
    };
    let ends =
        (0..3).map(|end| solved(&|_, edge| u8::from(edge.to.end() == Some(end)).into())[chain.start].clone());
    let mut visits: Vec<RBig> = states.clone().map(|state| u8::from(state == chain.start).into()).collect();
    factors.solve_forward(&mut visits, budget).unwrap();
    let mut truths = vec![ends.collect(), visits];
    let finishing = solved(&|_, edge| u8::from(edge.to.end() > Some(0)).into());
    if finishing[chain.start].is_zero() {
        return truths;
    }
    truths.push(vec![finishing[chain.start].clone()]);
    let after = |edge: &Edge| {
        edge.to.state().map_or(u8::from(edge.to != Target::ENDLESS).into(), |to| finishing[to].clone())
    };
    for reward in samples::all_rewards() {
        let count = |edge: &Edge| chain.transition(*edge).rewards.of(reward).to_ratio();
        let counts = solved(&|_, edge| count(edge) * after(edge));
        let mean = |state: usize| &counts[state] / &finishing[state];
        let surprise =
            |state, edge: &Edge| count(edge) + edge.to.state().map_or(RBig::ZERO, mean) - mean(state);
        let spread = solved(&|state, edge| surprise(state, edge).sqr() * after(edge));
        truths.extend([vec![mean(chain.start)], vec![&spread[chain.start] / &finishing[chain.start]]]);
    }
    truths
}

/// Says how many answers were refused. Those that are given must be within the promised bound.
fn refusals(chain: &Arc<OrderedChain>, truths: &[Vec<RBig>], plan: &'static [Approach]) -> usize {
    let answers = answers(&forced(chain, plan), truths.len() > 2);
    for (index, (answer, truth)) in answers.iter().zip(truths).enumerate() {
        for (answer, truth) in answer.iter().flatten().zip(truth) {
            let (answer, truth) = (answer.to_f64(), truth.to_f64().value());
            let size = if index == 2 { truth } else { truth.abs().max(1.0) };
            assert!((answer - truth).abs() <= 1e-10 * size, "{plan:?}, answer {index}: {answer} for {truth}");
        }
    }
    answers.iter().filter(|answer| answer.is_err()).count()
}

/// From each rung play climbs with a chance of 1 in 1000, and else goes to `fall`. The top leads to ends 1 and 2.
fn ladder(rungs: usize, fall: usize) -> Arc<OrderedChain> {
    let climb = |rung| vec![(rung + 1, 1, 1, 1), (fall, 999, 1, 1)];
    let top = vec![(rungs + 2, 1, 1, 1), (rungs + 3, 3, 1, 1)];
    chain_of(&(0..rungs).map(climb).chain([top]).collect::<Vec<_>>())
}

#[test]
fn a_game_of_1e450_rolls_has_a_winner_but_no_mean() {
    let (equations, budget) =
        (forced(&ladder(150, 0), &[Approach::Verified(METHODS), Approach::Gth(PATIENT)]), &Budget::default());
    let chances: Vec<f64> = equations.end_chances(budget).unwrap().iter().map(Number::to_f64).collect();
    assert_eq!(chances, [0.0, 0.25, 0.75]);
    assert!(matches!(equations.mean(Reward::ROLLS, &RBig::ZERO, budget), Err(Error::Imprecise(_))));
}

#[test]
fn a_game_that_ends_once_in_1e600_has_a_length_when_it_does() {
    let (equations, budget) = (
        forced(&ladder(200, 201), &[Approach::Verified(METHODS), Approach::Gth(PATIENT)]),
        &Budget::default(),
    );
    assert_eq!(equations.mean(Reward::ROLLS, &RBig::ZERO, budget).unwrap().to_f64(), 201.0);
    assert_eq!(equations.variance(Reward::ROLLS, budget).unwrap().to_f64(), 0.0);
}

#[test]
fn small_chances_keep_their_digits_under_elimination() {
    for plan in ELIMINATING {
        let chances = forced(&ladder(60, 61), plan).end_chances(&Budget::default()).unwrap();
        assert!((chances[1].to_f64() / 0.25e-180 - 1.0).abs() < 1e-12);
    }
}

/// Each state leads to the next two and to a distant one, which makes one large component that mixes quickly.
#[test]
fn threads_change_no_digit() {
    let size = 70_000;
    let row = |state: usize| {
        let distant = if state.is_multiple_of(50) { size + 1 } else { state * 7919 % size };
        [(state + 1) % size, (state + 2) % size, distant].map(|to| (to, 1, 1, 1)).to_vec()
    };
    let chain = chain_of(&(0..size).map(row).collect::<Vec<_>>());
    let [alone, shared] = [1, 3].map(|threads| {
        let mut budget = Budget::default();
        budget.threads = threads;
        forced(&chain, ITERATING[0]).variance(Reward::ROLLS, &budget).unwrap().to_f64()
    });
    assert_eq!(alone, shared);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn every_way_solves_a_mild_chain(rows in prop_oneof![rows(1u64..6), even_rows()]) {
        let chain = chain_of(&rows);
        let truths = truths(&chain);
        for plan in ELIMINATING.into_iter().chain(ITERATING) {
            prop_assert_eq!(refusals(&chain, &truths, plan), 0, "{:?}", plan);
        }
    }

    #[test]
    fn no_way_is_wrong_on_a_stiff_chain(rows in rows((0u32..60).prop_map(|power| 1 << power))) {
        let chain = chain_of(&rows);
        let truths = truths(&chain);
        prop_assert_eq!(refusals(&chain, &truths, &[Approach::Verified(METHODS), Approach::Gth(PATIENT)]), 0);
        for plan in ELIMINATING.into_iter().chain(ITERATING) {
            refusals(&chain, &truths, plan);
        }
    }

    #[test]
    fn wide_numbers_keep_their_digits(parts in [1u64.., 1u64.., 1u64.., 1u64..], shift in 0usize..140) {
        let [a, b, c, d] = parts.map(RBig::from);
        let (x, y) = (a / b, c / d / RBig::from(2).pow(shift as _));
        let (soft, double) = ([&x, &y].map(SoftFloat::of), [&x, &y].map(DoubleDouble::of));
        for (truth, soft, double) in [
            (&x + &y, soft[0].plus(&soft[1]), double[0].plus(double[1])),
            (&x * &y, soft[0].times(&soft[1]), double[0].times(double[1])),
            (&x / &y, soft[0].times(&soft[1].inverse()), double[0].over(double[1])),
        ] {
            let (size, rounded) = (truth.to_f64().value(), SoftFloat::of(&truth));
            prop_assert!(soft.less(&rounded).plus(&rounded.less(&soft)).to_f64() <= size * 0.5f64.powi(122));
            prop_assert!((soft.to_f64() - size).abs() <= size * f64::EPSILON);
            prop_assert!(soft.to_double_double().minus(DoubleDouble::of(&truth)).high.abs() <= size * UNIT);
            let parts = [double.high, double.minus(double.high.into()).high].map(|part| RBig::try_from(part).unwrap());
            prop_assert!((truth - &parts[0] - &parts[1]).abs().to_f64().value() <= size * UNIT);
        }
    }
}
