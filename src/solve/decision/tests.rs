//! Holds best play to trying every pure strategy on tiny games, which may stall and have ties.

use std::sync::Arc;

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;

use super::attractor::Predecessors;
use super::objectives::Objectives;
use super::policy_iteration::PolicyIteration;
use super::{BestPlay, Solution};
use crate::budget::Budget;
use crate::number::Weights;
use crate::solve::analysis::Precision;
use crate::solve::chain::Reward;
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

    /// The action of each state: by sweeping, in fractions, and by improving in floats from the first actions.
    fn best_play(&self) -> Result<Vec<Vec<usize>>, Error> {
        let budget = Budget::default();
        let solve = |(precision, from_scratch)| {
            let mut solution = Solution::new(self, precision, &budget)?;
            solution.space.number_of(self, &self.start().0, &budget)?;
            solution.solve(self, &budget)?;
            solution.check_optimum(self, &self.start().0)?;
            let space = &solution.space;
            if from_scratch {
                let (objectives, first) = (
                    Objectives::new(self, space)?,
                    (0..space.states()).map(|state| space.actions(state).start as u32),
                );
                let mut iteration = PolicyIteration::new(
                    Predecessors::new(space, &budget)?,
                    &objectives,
                    first.collect(),
                    super::action_values::TIE,
                )?;
                assert!(iteration.run::<f64>()?);
                solution.policy = iteration.policy;
            }
            let choice = |(state, (mover, _)): (usize, &(usize, _))| {
                let position = [*mover as i64, state as i64];
                solution
                    .space
                    .successors
                    .states
                    .find(&position)
                    .map_or(0, |_| solution.choice_in(self, &position))
            };
            Ok(self.states.iter().enumerate().map(choice).collect())
        };
        [(Precision::Floating, false), (Precision::Exact, false), (Precision::Floating, true)]
            .into_iter()
            .map(solve)
            .collect()
    }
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
