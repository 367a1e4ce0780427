//! Holds best play to trying every pure strategy on tiny games, which may stall and have ties.

use std::sync::Arc;

use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;

use super::attract::Backwards;
use super::improve::Improver;
use super::interests::Interests;
use super::solution::Solution;
use super::{Aim, Choices, Measure, Move, Moves, Strategist, Strategy as Plays};
use crate::budget::Budget;
use crate::solve::analysis::Precision;
use crate::solve::chain::Reward;
use crate::solve::{Ending, Halt, Layout, MOVER, Next, Roller};
use crate::value::{Dice, Fault, FaultKind, Value};

#[derive(Clone, Copy, Debug)]
enum To {
    State(usize),
    End(Ending),
}

/// Each state has a mover and moves, and each move goes evenly to one of its places. It starts in state 0,
/// unless it is given another `start`.
#[derive(Clone, Debug)]
struct Tiny {
    states: Vec<(usize, Vec<Vec<To>>)>,
    strategies: Vec<Plays>,
    aim: Aim,
    start: usize,
}

impl Layout for Tiny {}

impl Choices for Tiny {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        (vec![self.states[self.start].0 as i64, self.start as i64], None)
    }

    fn strategies(&self) -> &[Plays] {
        &self.strategies
    }

    fn legal(&self, position: &mut [i64], moves: &mut Moves) -> Result<(), Halt> {
        moves.extend(0..self.states[position[1] as usize].1.len() as Move);
        Ok(())
    }

    fn make(&self, position: &mut [i64], chosen: Move, roller: &mut dyn Roller) -> Result<Next, Halt> {
        let places = &self.states[position[1] as usize].1[chosen as usize];
        let die = Arc::new(Dice::standard(1, places.len() as u64, &Budget::default())?);
        Ok(match places[roller.roll(&die)?] {
            To::End(ending) => Next::Over(ending),
            To::State(state) => {
                (position[MOVER], position[1]) = (self.states[state].0 as i64, state as i64);
                Next::NewTurn
            }
        })
    }

    fn own_choice(&self, _: &mut [i64], _: &[Move]) -> Result<usize, Halt> {
        unreachable!("everyone plays best")
    }

    fn name_of(&self, chosen: Move, _: &[i64]) -> Result<Value, Fault> {
        Ok((chosen as usize).into())
    }

    fn aim(&self) -> Aim {
        self.aim
    }
}

impl Tiny {
    /// Every way to play that differs from `played` only in the states of `seats`.
    fn deviations(&self, played: &[usize], seats: &[usize]) -> Vec<Vec<usize>> {
        let open = self.states.iter().enumerate().filter(|(_, (mover, _))| seats.contains(mover));
        open.fold(vec![played.to_vec()], |ways, (state, (_, moves))| {
            let with = |way: &Vec<usize>, chosen| [&way[..state], &[chosen], &way[state + 1..]].concat();
            ways.iter().flat_map(|way| (0..moves.len()).map(|chosen| with(way, chosen))).collect()
        })
    }

    /// By Gaussian elimination: the mean `worth` of the end plus `per_move` for each move, with endless play as 0.
    fn mean(&self, played: &[usize], per_move: u8, worth: impl Fn(Ending) -> RBig) -> RBig {
        let (count, places) = (self.states.len(), |state: usize| &self.states[state].1[played[state]]);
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
                    To::End(ending) => row[count] += worth(ending),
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
    fn result(&self, played: &[usize], seat: usize) -> RBig {
        let players = self.strategies.len();
        let draw = if players == 1 { RBig::ZERO } else { RBig::ONE / RBig::from(players) };
        self.mean(played, 0, |ending| match ending {
            Ending::Nobody => RBig::ZERO,
            _ => RBig::from(u8::from(ending == Ending::Everyone || ending == Ending::Won(seat))) - &draw,
        })
    }

    /// The move of each state: by sweeping, in fractions, and by improving in floats from the first moves.
    fn best_play(&self) -> Result<Vec<Vec<usize>>, Fault> {
        let budget = Budget::default();
        let solve = |(precision, from_scratch)| {
            let mut solution = Solution::new(self, precision, &budget)?;
            solution.arena.state_of(self, &self.start().0, &budget)?;
            solution.solve(self, &budget)?;
            solution.state_with_best_play(self, &self.start().0)?;
            let arena = &solution.arena;
            if from_scratch {
                let (interests, first) = (
                    Interests::new(self, arena)?,
                    (0..arena.states()).map(|state| arena.moves(state).start as u32),
                );
                let mut improver = Improver::new(
                    Backwards::new(arena, &budget)?,
                    &interests,
                    first.collect(),
                    super::ties::TIE,
                )?;
                assert!(improver.run::<f64>()?);
                solution.played = improver.played;
            }
            let choice = |(state, (mover, _)): (usize, &(usize, _))| {
                let position = [*mover as i64, state as i64];
                solution
                    .arena
                    .lister
                    .positions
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

fn games(players: usize, endings: &[Ending], aim: Aim) -> impl Strategy<Value = Tiny> + use<> {
    let end = prop::sample::select(endings.to_vec()).prop_map(To::End);
    (1usize..6).prop_flat_map(move |count| {
        let to = prop_oneof![2 => (0..count).prop_map(To::State), 1 => end.clone()];
        let states = vec((0..players, vec(vec(to, 1..3), 1..4)), count);
        states.prop_map(move |states| Tiny { states, strategies: vec![Plays::Best; players], aim, start: 0 })
    })
}

const ALL: &[Ending] = &[Ending::Won(0), Ending::Won(1), Ending::Won(2), Ending::Everyone, Ending::Nobody];

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_lone_player_or_a_team_gets_the_most_that_any_strategy_does(
        game in prop_oneof![games(1, &[Ending::Won(0), Ending::Nobody], Aim::Win), games(3, &ALL[3..], Aim::Win)],
    ) {
        for played in game.best_play().unwrap() {
            let most = game.deviations(&played, &[0, 1, 2]).iter().map(|way| game.result(way, 0)).max();
            prop_assert_eq!(Some(game.result(&played, 0)), most);
        }
    }

    /// With opposed interests, such a pair of strategies is best for both.
    #[test]
    fn neither_of_two_opponents_can_do_better(game in games(2, &[Ending::Won(0), Ending::Won(1), Ending::Nobody], Aim::Win)) {
        let ways = game.best_play().unwrap();
        for (played, seat) in ways.iter().flat_map(|played| [(played, 0), (played, 1)]) {
            prop_assert!(game.deviations(played, &[seat]).iter().all(|way| game.result(way, seat) <= game.result(played, seat)));
            prop_assert_eq!(played, &ways[0]);
        }
    }

    #[test]
    fn mixed_interests_give_an_equilibrium_or_say_that_none_was_found(game in games(3, ALL, Aim::Win)) {
        let is_stable = |played: &Vec<usize>| {
            (0..3).all(|seat| game.deviations(played, &[seat]).iter().all(|way| game.result(way, seat) <= game.result(played, seat)))
        };
        match game.best_play() {
            Ok(ways) => prop_assert!(ways.iter().all(is_stable)),
            Err(fault) => prop_assert_eq!(fault.0.kind, FaultKind::NoEquilibrium),
        }
    }

    #[test]
    fn a_shared_solution_gives_the_policy_of_a_fresh_one(
        game in prop_oneof![games(2, &ALL[..2], Aim::Win), games(2, &[ALL[0], ALL[1], ALL[3]], Aim::Win), games(3, ALL, Aim::Win)],
        starts in vec(0usize..5, 4),
    ) {
        let shared = Arc::default();
        for start in starts {
            let game = Tiny { start: start % game.states.len(), ..game.clone() };
            let [later, first] = [Arc::clone(&shared), Arc::default()].map(|shared| {
                let mut strategist = Strategist::new(Precision::Floating, shared);
                strategist.worth_sharing = 0;
                let rows = strategist.policy(&game, 0, &Budget::default()).map_err(|fault| fault.0.kind)?;
                let rounded = |worth: f64| (worth * 1e9 + 0.1).round();
                Ok::<Vec<_>, FaultKind>(rows.into_iter().map(|(at, it)| (at, it.chosen, rounded(it.worth.to_f64()))).collect())
            });
            prop_assert_eq!(later, first);
        }
    }

    #[test]
    fn the_fewest_turns_are_those_of_the_quickest_strategy_that_surely_ends(
        game in games(1, &ALL[4..], Aim::Mean { of: Measure::Count(Reward::TURNS), maximise: false }),
    ) {
        let turns = |way: &Vec<usize>| game.mean(way, 0, |_| RBig::ONE).is_one().then(|| game.mean(way, 1, |_| RBig::ZERO));
        let fewest = game.deviations(&vec![0; game.states.len()], &[0]).iter().filter_map(turns).min();
        match game.best_play() {
            Ok(ways) => prop_assert!(ways.iter().all(|played| turns(played) == fewest)),
            Err(fault) => prop_assert!(fewest.is_none() && fault.0.kind == FaultKind::Value),
        }
    }
}
