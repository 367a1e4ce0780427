//! Tests the plain simulator on rules that the built-in games do not have.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::checks::counts_of;
use super::*;
use crate::budget::Stop;
use crate::number::{Number, Weights};
use crate::solve::{Action, Die, Ending, Halt, Model, Next, Sampler};

/// A game whose state is one number, at first 0.
struct Rules<F>(F);

fn rules(step: impl Fn(&mut i64, &mut dyn Sampler) -> Result<Next, Halt> + Send + Sync) -> impl Model + Sync {
    Rules(step)
}

impl<F: Fn(&mut i64, &mut dyn Sampler) -> Result<Next, Halt> + Send + Sync> Model for Rules<F> {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        (vec![0, 0], None)
    }

    fn step(&self, position: &mut [i64], _: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        self.0(&mut position[1], sampler)
    }
}

fn roll(sampler: &mut dyn Sampler, weights: &Weights) -> Result<usize, Halt> {
    sampler.roll(Die { weights, faces: &() })
}

/// With three faces, whose weights are in about the ratio 1 : 2 : 3.
fn loaded(scale: u128) -> Weights {
    let weights = (1..=3).map(|face| Number::whole(face * scale + 1).unwrap());
    Weights::new(3, Some(weights.collect()), Number::whole(6 * scale + 3).unwrap())
}

fn chance(die: &Weights, face: usize) -> f64 {
    die.weight(face).to_f64() / die.total().to_f64()
}

fn with_threads(threads: usize) -> Budget {
    let mut budget = Budget::default();
    budget.threads = threads;
    budget
}

fn counts(game: &(impl Model + Sync), games: u64, limit: u64) -> SampleCounts {
    let [one, more] = [1, 3].map(|threads| {
        counts_of(game, None, Sampling { games, seed: 5, limit, only_part: None }, &with_threads(threads))
            .unwrap()
    });
    assert_eq!(one, more);
    one
}

#[test]
fn rolls_of_any_dice_are_fair_and_independent() {
    let dice = [
        Weights::even(6),
        loaded(1),
        Weights::even(9),
        Weights::even(1),
        loaded(1 << 20),
        loaded(1 << 56),
        loaded(1 << 100),
    ];
    for (a, b) in dice.iter().flat_map(|a| dice.iter().map(move |b| (a, b))) {
        let (sides, games) = (b.outcomes(), 6000.0);
        let game =
            rules(|_, sampler| Ok(Next::Over(Ending::Won(roll(sampler, a)? * sides + roll(sampler, b)?))));
        let counts = counts(&game, games as u64, 2);
        assert_eq!(counts.endings().count(), a.outcomes() * sides);
        for (ending, count) in counts.endings() {
            let Ending::Won(pair) = ending else { panic!("{ending:?}") };
            let chance = chance(a, pair / sides) * chance(b, pair % sides);
            let spread = (games * chance * (1.0 - chance)).sqrt();
            assert!(
                (count as f64 - games * chance).abs() <= 4.5 * spread,
                "{:?} and {:?}: {pair}",
                a.total(),
                b.total()
            );
        }
    }
}

#[test]
fn dice_made_anew_for_each_roll_roll_like_those_that_are_kept() {
    let kept: Vec<_> = (1..=40).map(Weights::even).collect();
    let game = |dice: &(dyn Fn(usize) -> Weights + Sync)| {
        let game = rules(|last, sampler| {
            *last = (*last + roll(sampler, &dice(*last as usize))? as i64 + 1) % 40;
            Ok(if *last == 0 { Next::Over(Ending::Won(0)) } else { Next::NewTurn })
        });
        counts(&game, 200, 100)
    };
    assert_eq!(game(&|at| kept[at].clone()), game(&|at| Weights::even(at + 1)));
}

#[test]
fn a_game_is_cut_off_only_when_it_needs_a_roll_past_the_limit() {
    let die = Weights::even(6);
    let game = rules(|moves, sampler| {
        *moves += 1;
        match moves {
            1 => (0..70_000).try_for_each(|_| roll(sampler, &die).map(drop)).map(|()| Next::SameTurn),
            2 => Ok(Next::NewTurn),
            _ => Ok(Next::Over(Ending::Won(0))),
        }
    });
    let enough = counts(&game, 4, 70_000);
    assert_eq!(Vec::from_iter(enough.rolls.iter()), [(70_000, 4)]);
    assert_eq!(Vec::from_iter(enough.turns.iter()), [(2, 4)]);
    assert_eq!(counts(&game, 4, 69_999).unfinished, 4);
}

#[test]
fn the_error_is_that_of_the_earliest_game_with_any_number_of_threads() {
    let die = Weights::even(1_000_000);
    let game = rules(|_, sampler| match roll(sampler, &die)? {
        face @ ..1000 => Err(Error::Model(Arc::new(face)).into()),
        _ => Ok(Next::Over(Ending::Won(0))),
    });
    let setup = Sampling { games: 1 << 50, seed: 1, limit: 1, only_part: None };
    let faces = [1, 2, 7].map(|threads| match counts_of(&game, None, setup, &with_threads(threads)) {
        Err(Error::Model(face)) => *face.downcast_ref::<usize>().unwrap(),
        other => panic!("{other:?}"),
    });
    assert_eq!(faces, [faces[0]; 3]);
}

#[test]
fn an_endless_game_without_rolls_can_be_interrupted() {
    let budget = with_threads(2);
    let game = rules(|_, _| {
        budget.interrupted.store(true, Ordering::Relaxed);
        Ok(Next::NewTurn)
    });
    let error =
        counts_of(&game, None, Sampling { games: 2, seed: 0, limit: u64::MAX, only_part: None }, &budget)
            .unwrap_err();
    assert!(matches!(error, Error::Stopped(Stop::Interrupted)));
}
