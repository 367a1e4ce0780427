//! Holds lifting to elimination over fractions, and to chains that can be solved by hand.

use proptest::collection::vec;
use proptest::prelude::*;

use super::prime::Prime;
use super::*;
use crate::budget::{MemoryLimit, Stop};
use crate::number::Number;
use crate::solve::Error;
use crate::solve::chain::ordered::Cut;
use crate::solve::chain::{Chain, Edge, Target, Transition};
use crate::solve::linear::elimination::{LuFactors, WorkRow};

const ENDS: usize = 4;

/// Where it leads, its weight, and its rolls.
type WeightedEdge = (Target, UBig, u32);

fn ordered(states: impl IntoIterator<Item = Vec<WeightedEdge>>, cut: Cut) -> Arc<OrderedChain> {
    let mut chain = Chain { start: 0, first_edge: vec![0], edges: vec![], transitions: vec![], ends: ENDS };
    for moves in states {
        let total: UBig = moves.iter().map(|(_, weight, _)| weight).sum();
        for (to, weight, rolls) in moves {
            chain.edges.push(Edge { to, transition: chain.transitions.len() as u32 });
            let chance = RBig::from_parts(weight.into(), total.clone());
            chain.transitions.push(Transition { chance, rewards: [rolls, rolls % 2].into() });
        }
        chain.first_edge.push(chain.edges.len() as u32);
    }
    Arc::new(OrderedChain::new(chain, cut, &Budget::default()).unwrap())
}

/// Mostly small; else about as long as a word or longer, or such that a pivot may be one of the first primes.
fn weights() -> impl Strategy<Value = UBig> {
    let prime = |index| Prime::all().nth(index).unwrap().value as u64;
    prop_oneof![
        20 => (1u8..7).prop_map(UBig::from),
        1 => (any::<u64>(), 0usize..8).prop_map(|(word, less)| UBig::from(word >> less | 1)),
        1 => (20usize..90).prop_map(|power| UBig::from(7u8).pow(power)),
        1 => (0usize..2, 0u64..3).prop_map(move |(index, less)| UBig::from(prime(index) - less)),
    ]
}

fn chains() -> impl Strategy<Value = Vec<Vec<WeightedEdge>>> {
    (1usize..14).prop_flat_map(|states| {
        let target =
            prop_oneof![6 => (0..states).prop_map(Target::to_state), 1 => (0..ENDS).prop_map(Target::to_end)];
        vec(vec((target, weights(), 0u32..4), 1..5), states)
    })
}

fn eliminated(chain: &OrderedChain) -> LuFactors<RBig> {
    let fill = |state, row: &mut WorkRow<RBig>| {
        for edge in chain.edges_of(state) {
            let chance = &chain.transition(*edge).chance;
            match edge.to.state() {
                Some(to) => row.to(to, chance),
                None => row.leak(chance),
            }
        }
    };
    LuFactors::new(chain.states(), fill, &Budget::default()).unwrap()
}

/// For the powers 0, 1 and 2 of the count so far: its expected sum over all arrivals at each state, then each end.
fn moments(chain: &OrderedChain, reward: Reward) -> Vec<Vec<RBig>> {
    let (factors, states, mut moments) = (eliminated(chain), chain.states(), Vec::<Vec<RBig>>::new());
    let edges = || (0..states).flat_map(|state| chain.edges_of(state).iter().map(move |edge| (state, *edge)));
    for power in 0..3 {
        let mut moment = vec![RBig::ZERO; states + ENDS];
        moment[chain.start] = u8::from(power == 0).into();
        for (state, edge) in edges() {
            let (step, count) = (chain.transition(edge), chain.transition(edge).count(reward));
            let to = edge.to.state().unwrap_or_else(|| states + edge.to.end().unwrap());
            for (lower, before) in (0..).zip(&moments) {
                let binomial = if lower == 0 { 1 } else { power };
                moment[to] += &step.chance * &before[state] * RBig::from(binomial * count.pow(power - lower));
            }
        }
        factors.solve_forward(&mut moment[..states], &Budget::default()).unwrap();
        for (state, edge) in edges() {
            if let Some(end) = edge.to.end() {
                let arriving = &chain.transition(edge).chance * &moment[state];
                moment[states + end] += arriving;
            }
        }
        moments.push(moment);
    }
    moments
}

fn ratio(number: Result<Number, Error>) -> RBig {
    assert!(number.as_ref().unwrap().is_exact());
    number.unwrap().to_ratio().unwrap().into_owned()
}

fn ratios(numbers: Result<Vec<Number>, Error>) -> Vec<RBig> {
    numbers.unwrap().into_iter().map(Ok).map(ratio).collect()
}

fn assert_as_eliminated(chain: &Arc<OrderedChain>) {
    let (lifted, budget, states) = (equations(chain.clone()), Budget::default(), chain.states());
    for reward in [Reward::ROLLS, Reward::TURNS] {
        let moments = moments(chain, reward);
        let [finish, sum, squares] =
            [0, 1, 2].map(|power| moments[power][states + 1..].iter().fold(RBig::ZERO, |sum, it| sum + it));
        assert_eq!(ratios(lifted.visits(&budget)), moments[0][..states]);
        assert_eq!(ratios(lifted.end_chances(&budget)), moments[0][states..]);
        assert_eq!(ratio(lifted.try_finish_chance(&budget).map(Option::unwrap)), finish);
        if !finish.is_zero() {
            let mean = sum / &finish;
            assert_eq!(ratio(lifted.mean(reward, &RBig::ZERO, &budget)), mean);
            assert_eq!(ratio(lifted.variance(reward, &budget)), squares / finish - mean.sqr());
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn lifting_agrees_with_elimination(moves in chains(), keep_doomed: bool) {
        assert_as_eliminated(&ordered(moves, if keep_doomed { Cut::Recurrent } else { Cut::Doomed }));
    }

    #[test]
    fn values_agree_with_elimination(
        moves in chains(),
        values in vec((-9i8..9, weights(), weights(), 1usize..12), ENDS),
        reward in proptest::option::of(Just(Reward::ROLLS)),
    ) {
        let chain = ordered(moves, Cut::Doomed);
        let value = |(sign, above, below, power): (i8, UBig, UBig, _)| {
            RBig::from_parts(above.pow(power) * IBig::from(sign), below.pow(power))
        };
        let values: Vec<_> = values.into_iter().map(value).collect();
        let earned = |sum, edge: &Edge| {
            let count = RBig::from(reward.map_or(0, |reward| chain.transition(*edge).count(reward)));
            sum + &chain.transition(*edge).chance * (count + edge.to.end().map_or(&RBig::ZERO, |end| &values[end]))
        };
        let mut expected: Vec<_> =
            (0..chain.states()).map(|state| chain.edges_of(state).iter().fold(RBig::ZERO, earned)).collect();
        eliminated(&chain).solve_backward(&mut expected, &Budget::default()).unwrap();
        let found = super::values(&chain, &values, reward, &Budget::default()).unwrap();
        prop_assert_eq!((0..chain.states()).map(|state| found.get(state)).collect::<Vec<_>>(), expected);
    }
}

fn step(to: usize, weight: impl Into<UBig>) -> WeightedEdge {
    (Target::to_state(to), weight.into(), 1)
}

fn finish(end: usize, weight: impl Into<UBig>) -> WeightedEdge {
    (Target::to_end(end), weight.into(), 1)
}

#[test]
fn rows_may_be_longer_than_one_lazy_sum() {
    let hub = (1..150).map(|to| step(to, to % 3 + 1)).collect();
    let spokes = (1..150).map(|state| vec![step(0, 2u8), finish(state % ENDS, 1u8)]);
    assert_as_eliminated(&ordered([hub].into_iter().chain(spokes), Cut::Doomed));
}

#[test]
fn chances_may_have_thousands_of_digits() {
    // The short chain is eliminated, and the long one lifted.
    for (states, power) in [(3, 1500), (18, 100)] {
        let state = |state: usize| {
            let onward = if state + 1 == states { finish(1, 3u8) } else { step(state + 1, 3u8) };
            vec![onward, step(state / 2, UBig::from(7u8).pow(power)), finish(state % ENDS, 2u8)]
        };
        assert_as_eliminated(&ordered((0..states).map(state), Cut::Doomed));
    }
}

/// The only pivot is the product of the first three primes.
#[test]
fn unlucky_primes_are_passed_over() {
    let product: UBig = Prime::all().take(3).map(|prime| UBig::from(prime.value as u64)).product();
    let chain = ordered([vec![step(0, 1u8), finish(1, product.clone())]], Cut::Doomed);
    let mean = ratio(equations(chain).mean(Reward::ROLLS, &RBig::ZERO, &Budget::default()));
    assert_eq!(mean, RBig::from_parts((&product + 1u8).into(), product));
}

/// The wait for `n` sixes in a row is 6 + 6² + … + 6^n.
#[test]
fn a_long_game_may_have_a_whole_mean() {
    let state = |run: usize| vec![step(0, 5u8), if run == 499 { finish(1, 1u8) } else { step(run + 1, 1u8) }];
    let mean = equations(ordered((0..500).map(state), Cut::Doomed)).mean(
        Reward::ROLLS,
        &RBig::ZERO,
        &Budget::default(),
    );
    assert_eq!(ratio(mean), RBig::from((UBig::from(6u8).pow(501) - 6u8) / 5u8));
}

/// 4000 steps, each with a chance of 10^-300 of losing.
fn long_odds(on_losing: impl Fn(usize) -> WeightedEdge) -> Box<dyn Equations> {
    let state = |state: usize| vec![step(state + 1, UBig::from(10u8).pow(300) - 1u8), on_losing(state)];
    equations(ordered((0..4000).map(state).chain([vec![finish(1, 1u8)]]), Cut::Doomed))
}

#[test]
fn more_than_a_million_digits_are_refused() {
    let error = long_odds(|_| finish(2, 1u8)).end_chances(&Budget::default()).unwrap_err();
    assert!(matches!(error, Error::TooLarge(_)));
}

#[test]
fn long_chances_that_cancel_are_not_refused() {
    let mean = long_odds(|state| step(state + 1, 1u8)).mean(Reward::ROLLS, &RBig::ZERO, &Budget::default());
    assert_eq!(ratio(mean), RBig::from(4001));
}

#[test]
fn fill_that_takes_too_long_or_cannot_fit_is_refused() {
    const STATES: usize = 30_000;
    let state = |state: usize| {
        let far = [3, 7, 101, 1009].map(|factor| step((state * factor + factor / 2) % STATES, 1u8));
        far.into_iter().chain([step((state + 1) % STATES, 1u8), finish(1, 1u8)]).collect()
    };
    let mut budget = Budget::default();
    budget.memory = Some(MemoryLimit { bytes: 100 << 20, in_use: || 0 });
    let chain = ordered((0..STATES).map(state), Cut::Doomed);
    assert!(matches!(
        equations(chain.clone()).mean(Reward::ROLLS, &RBig::ZERO, &budget),
        Err(Error::TooSlow(..))
    ));
    budget.start_clock(Some(std::time::Duration::from_secs(1 << 30)));
    let error = equations(chain).mean(Reward::ROLLS, &RBig::ZERO, &budget);
    assert!(matches!(error, Err(Error::Stopped(Stop::Memory(limit))) if limit == 100 << 20));
}
