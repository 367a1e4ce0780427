//! Holds best play to trying every pure strategy on tiny games, which may stall and have ties.

use std::sync::Arc;

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;

use super::attractor::Predecessors;
use super::objectives::Objectives;
use super::policy_iteration::PolicyIteration;
use super::value_function::ValueScalar;
use super::{BestPlay, Solution};
use crate::budget::Budget;
use crate::number::Weights;
use crate::solve::analysis::Precision;
use crate::solve::chain::Reward;
use crate::solve::linear::floating::double_double::DoubleDouble;
use crate::solve::{
    Action, Actions, Die, Ending, Error, Halt, MOVER, Measure, Model, Next, Objective, Sampler,
    Strategy as Plays,
};

#[derive(Clone, Copy, Debug)]
enum To {
    State(usize),
    End(Ending),
}

/// Each state has a mover and actions, and each action goes evenly to one of its places. It starts in state 0,
/// unless it is given another `start`.
#[derive(Clone, Debug)]
struct Tiny {
    states: Vec<(usize, Vec<Vec<To>>)>,
    strategies: Vec<Plays>,
    objective: Objective,
    start: usize,
}

impl Model for Tiny {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        (vec![self.states[self.start].0 as i64, self.start as i64], None)
    }

    fn strategies(&self) -> &[Plays] {
        &self.strategies
    }

    fn has_choices(&self) -> bool {
        true
    }

    fn actions(&self, position: &[i64], actions: &mut Actions) -> Result<(), Error> {
        actions.extend(0..self.states[position[1] as usize].1.len() as Action);
        Ok(())
    }

    fn step(&self, position: &mut [i64], chosen: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        let places = &self.states[position[1] as usize].1[chosen as usize];
        let weights = Weights::even(places.len());
        Ok(match places[sampler.roll(Die { weights: &weights, faces: &() })?] {
            To::End(ending) => Next::Over(ending),
            To::State(state) => {
                (position[MOVER], position[1]) = (self.states[state].0 as i64, state as i64);
                Next::NewTurn
            }
        })
    }

    fn objective(&self) -> Objective {
        self.objective
    }
}

impl Tiny {
    /// Every way to play that differs from `policy` only in the states of `seats`.
    fn deviations(&self, policy: &[usize], seats: &[usize]) -> Vec<Vec<usize>> {
        let open = self.states.iter().enumerate().filter(|(_, (mover, _))| seats.contains(mover));
        open.fold(vec![policy.to_vec()], |ways, (state, (_, actions))| {
            let with = |way: &Vec<usize>, chosen| [&way[..state], &[chosen], &way[state + 1..]].concat();
            ways.iter().flat_map(|way| (0..actions.len()).map(|chosen| with(way, chosen))).collect()
        })
    }

    /// By Gaussian elimination: the mean `value` of the end plus `per_move` for each action, with endless play as 0.
    fn mean(&self, policy: &[usize], per_move: u8, value: impl Fn(Ending) -> RBig) -> RBig {
        let (count, places) = (self.states.len(), |state: usize| &self.states[state].1[policy[state]]);
        let ends = (0..count).fold(vec![false; count], |ends, _| {
            let leads_out = |to: &To| if let To::State(to) = to { ends[*to] } else { true };
            (0..count).map(|state| places(state).iter().any(leads_out)).collect()
        });
        let mut rows = vec![vec![RBig::ZERO; count + 1]; count];
        for (state, row) in rows.iter_mut().enumerate() {
            row[state] = RBig::from(places(state).len());
            for to in places(state).iter().filter(|_| ends[state]) {
                row[count] += RBig::from(per_move);
                match *to {
                    To::State(to) => row[to] -= RBig::ONE,
                    To::End(ending) => row[count] += value(ending),
                }
            }
        }
        while let [first, rest @ .., _] = &rows[..] {
            let (pivot, last) = (rows[rows.len() - 1].clone(), rows.len() - 1);
            let reduced = |row: &Vec<RBig>| {
                row.iter().zip(&pivot).map(|(own, other)| own - other * &row[last] / &pivot[last]).collect()
            };
            rows = [first].into_iter().chain(rest).map(reduced).collect();
        }
        &rows[0][count] / &rows[0][0]
    }

    /// What `seat` plays for, less what endless play is worth.
    fn result(&self, policy: &[usize], seat: usize) -> RBig {
        let players = self.strategies.len();
        let draw = if players == 1 { RBig::ZERO } else { RBig::ONE / RBig::from(players) };
        self.mean(policy, 0, |ending| match ending {
            Ending::Nobody => RBig::ZERO,
            _ => RBig::from(u8::from(ending == Ending::Everyone || ending == Ending::Won(seat))) - &draw,
        })
    }

    fn solved(&self, precision: Precision) -> Result<Solution, Error> {
        let budget = Budget::default();
        let mut solution = Solution::new(self, precision, &budget)?;
        solution.space.number_of(self, &self.start().0, &budget)?;
        solution.solve(self, &budget)?;
        solution.check_optimum(self, &self.start().0).map(|()| solution)
    }

    /// The action of each state.
    fn choices(&self, solution: &Solution) -> Vec<usize> {
        let choice = |(state, (mover, _)): (usize, &(usize, _))| {
            let position = [*mover as i64, state as i64];
            solution.space.successors.states.find(&position).map_or(0, |_| solution.choice_in(&position))
        };
        self.states.iter().enumerate().map(choice).collect()
    }

    /// By policy iteration from the first actions. `None` if rounding could decide.
    fn improved<A: ValueScalar>(&self) -> Result<Option<Vec<usize>>, Error> {
        let (mut solution, budget) = (self.solved(Precision::Floating)?, Budget::default());
        let (space, objectives) = (&solution.space, Objectives::new(self, &solution.space)?);
        let first = (0..space.states()).map(|state| space.actions(state).start as u32).collect();
        let predecessors = Predecessors::new(space, &budget)?;
        let mut iteration =
            PolicyIteration::new(predecessors, &objectives, first, super::action_values::TIE)?;
        let is_found = iteration.run::<A>()?;
        solution.policy = iteration.policy;
        Ok(is_found.then(|| self.choices(&solution)))
    }

    /// By sweeping, in fractions, and by improving in floats and in double-doubles.
    fn best_play(&self) -> Result<Vec<Vec<usize>>, Error> {
        Ok(vec![
            self.choices(&self.solved(Precision::Floating)?),
            self.choices(&self.solved(Precision::Exact)?),
            self.improved::<f64>()?.unwrap(),
            self.improved::<DoubleDouble>()?.unwrap(),
        ])
    }

    fn contest(states: Vec<(usize, Vec<Vec<To>>)>, players: usize) -> Self {
        Self { states, strategies: vec![Plays::Best; players], objective: Objective::Win, start: 0 }
    }
}

/// A choice of two ladders, on which play climbs once in 16 and else starts again. The first ends in an even chance.
/// So does the second, but for a sure win at the top of `extra` more rungs.
fn ladders(rungs: usize, extra: usize) -> Tiny {
    let [won, lost] = [Ending::Won(0), Ending::Nobody].map(To::End);
    let rung = |up: To, down: To| (0, vec![[vec![up], vec![down; 15]].concat()]);
    let mut states =
        vec![(0, vec![vec![To::State(2)], vec![To::State(2 + rungs)]]), (0, vec![vec![won, lost]])];
    for (count, top, fall) in [(rungs, Some(To::State(1)), 0), (rungs, None, 0), (extra, Some(won), 1)] {
        for left in (0..count).rev() {
            let up = top.filter(|_| left == 0).unwrap_or(To::State(states.len() + 1));
            states.push(rung(up, To::State(fall)));
        }
    }
    Tiny::contest(states, 1)
}

/// Two players pull in turn, each action by one of two amounts, and only once in `delay` tries.
fn tug(reach: i64, pulls: &[[i64; 2]], delay: usize) -> Tiny {
    let width = 2 * reach - 1;
    let state = |number: i64| {
        let (mover, place) = (number % 2, (number / 2 + reach - 1) % width + 1 - reach);
        let after = |pull: i64| match place + pull * (1 - 2 * mover) {
            to if to.abs() >= reach => To::End(Ending::Won(usize::from(to < 0))),
            to => To::State((2 * to.rem_euclid(width) + 1 - mover) as usize),
        };
        let waits = vec![To::State(number as usize); 2 * delay - 2];
        (mover as usize, pulls.iter().map(|pull| [&pull.map(after)[..], &waits].concat()).collect())
    };
    Tiny::contest((0..2 * width).map(state).collect(), 2)
}

fn games(players: usize, endings: &[Ending], objective: Objective) -> impl Strategy<Value = Tiny> + use<> {
    let end = prop::sample::select(endings.to_vec()).prop_map(To::End);
    (1usize..6).prop_flat_map(move |count| {
        let to = prop_oneof![2 => (0..count).prop_map(To::State), 1 => end.clone()];
        let states = vec((0..players, vec(vec(to, 1..3), 1..4)), count);
        states.prop_map(move |states| Tiny {
            states,
            strategies: vec![Plays::Best; players],
            objective,
            start: 0,
        })
    })
}

const ALL: &[Ending] = &[Ending::Won(0), Ending::Won(1), Ending::Won(2), Ending::Everyone, Ending::Nobody];

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_lone_player_or_a_team_gets_the_most_that_any_strategy_does(
        model in prop_oneof![games(1, &[Ending::Won(0), Ending::Nobody], Objective::Win), games(3, &ALL[3..], Objective::Win)],
    ) {
        for policy in model.best_play().unwrap() {
            let most = model.deviations(&policy, &[0, 1, 2]).iter().map(|way| model.result(way, 0)).max();
            prop_assert_eq!(Some(model.result(&policy, 0)), most);
        }
    }

    /// With opposed interests, such a pair of strategies is best for both.
    #[test]
    fn neither_of_two_opponents_can_do_better(model in games(2, &[Ending::Won(0), Ending::Won(1), Ending::Nobody], Objective::Win)) {
        let ways = model.best_play().unwrap();
        for (policy, seat) in ways.iter().flat_map(|policy| [(policy, 0), (policy, 1)]) {
            prop_assert!(model.deviations(policy, &[seat]).iter().all(|way| model.result(way, seat) <= model.result(policy, seat)));
            prop_assert_eq!(policy, &ways[0]);
        }
    }

    #[test]
    fn mixed_interests_give_an_equilibrium_or_say_that_none_was_found(model in games(3, ALL, Objective::Win)) {
        let is_stable = |policy: &Vec<usize>| {
            (0..3).all(|seat| model.deviations(policy, &[seat]).iter().all(|way| model.result(way, seat) <= model.result(policy, seat)))
        };
        match model.best_play() {
            Ok(ways) => prop_assert!(ways.iter().all(is_stable)),
            Err(error) => prop_assert!(matches!(error, Error::NoEquilibrium)),
        }
    }

    #[test]
    fn a_shared_solution_gives_the_policy_of_a_fresh_one(
        model in prop_oneof![games(2, &ALL[..2], Objective::Win), games(2, &[ALL[0], ALL[1], ALL[3]], Objective::Win), games(3, ALL, Objective::Win)],
        starts in vec(0usize..5, 4),
    ) {
        let shared = Arc::default();
        for start in starts {
            let model = Tiny { start: start % model.states.len(), ..model.clone() };
            let [later, first] = [Arc::clone(&shared), Arc::default()].map(|shared| {
                let mut best_play = BestPlay::new(Precision::Floating, shared);
                best_play.worth_sharing = 0;
                let mut rows = best_play.choices_of(&model, 0, &Budget::default()).ok()?;
                rows.sort_by(|(a, _), (b, _)| a.cmp(b));
                let rounded = |value: f64| (value * 1e9 + 0.1).round();
                Some::<Vec<_>>(rows.into_iter().map(|(at, it)| (at, it.chosen, rounded(it.worth.to_f64()))).collect())
            });
            prop_assert_eq!(later, first);
        }
    }

    #[test]
    fn the_fewest_turns_are_those_of_the_quickest_strategy_that_surely_ends(
        model in games(1, &ALL[4..], Objective::Mean { of: Measure::Total(Reward::TURNS), maximise: false }),
    ) {
        let turns = |way: &Vec<usize>| model.mean(way, 0, |_| RBig::ONE).is_one().then(|| model.mean(way, 1, |_| RBig::ZERO));
        let fewest = model.deviations(&vec![0; model.states.len()], &[0]).iter().filter_map(turns).min();
        match model.best_play() {
            Ok(ways) => prop_assert!(ways.iter().all(|policy| turns(policy) == fewest)),
            Err(error) => prop_assert!(fewest.is_none() && matches!(error, Error::NoProperPolicy)),
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(30))]

    /// The two ladders differ by 16^-`extra` / 2 in all, but by far less in one try.
    #[test]
    fn rounding_never_decides_a_long_game(rungs in 1usize..20, extra in 1usize..9) {
        let model = ladders(rungs, extra);
        let best = model.choices(&model.solved(Precision::Exact).unwrap());
        let [narrow, wide] = [model.improved::<f64>().unwrap(), model.improved::<DoubleDouble>().unwrap()];
        prop_assert!(wide.is_some() || rungs > 8);
        prop_assert!([narrow, wide].iter().flatten().all(|policy| *policy == best));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(8))]

    #[test]
    fn a_slow_tug_is_played_as_in_fractions(reach in 3i64..6, backs in vec(0i64..3, 2..4), delay in 20usize..120) {
        let model = tug(reach, &backs.iter().map(|back| [-back, back + 1]).collect::<Vec<_>>(), delay);
        let best = model.choices(&model.solved(Precision::Exact).unwrap());
        prop_assert_eq!(&model.choices(&model.solved(Precision::Floating).unwrap()), &best);
        prop_assert_eq!(model.improved::<DoubleDouble>().unwrap(), Some(best));
    }
}
