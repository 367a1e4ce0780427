//! Answers each question about the simple rules in the cheapest way: from a closed form in `support`, from
//! `layers`, or from the Markov chain of all positions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::layers::{self, Expectations};
use super::{HANDS, SuperSix};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::{Analysis, Precision, Support};
use crate::solve::builder::explore;
use crate::solve::chain::Reward;
use crate::solve::memo::Memo;
use crate::solve::transient::FirstPassage;
use crate::solve::{Action, ChainAnalysis, Ending, Halt, MOVER, Next, Sampler};

/// A game with fewer positions is solved at once as a chain, and to more digits.
const SMALL: f64 = 1000.0;

pub(crate) struct SuperSixAnalysis {
    game: Arc<SuperSix>,
    precision: Precision,
    can_repeat: bool,
    /// `None` unless the odds and means come from the layers.
    expected: Option<Memo<Expectations>>,
    /// The chain whose states say which seat is to move.
    seated: ChainAnalysis,
    /// Whether `seated` has been solved in fractions, which gives the means too.
    has_fractions: AtomicBool,
    /// The chain lumped by rotation of the seats. It is smaller, and keeps the length of play but not who wins.
    rotated: ChainAnalysis,
}

impl SuperSixAnalysis {
    pub fn new(game: Arc<SuperSix>, precision: Precision) -> Self {
        let (seated, rotated) = (game.clone(), Rotated(game.clone()));
        let can_repeat = game.surely_can_repeat();
        // Play that cannot repeat comes to few of the positions in its layers, however many those are.
        let by_layers = precision == Precision::Floating && can_repeat && game.most_positions() >= SMALL;
        Self {
            game,
            precision,
            can_repeat,
            expected: by_layers.then(Memo::default),
            seated: ChainAnalysis::new(move |budget| explore(&*seated, budget), precision),
            has_fractions: AtomicBool::new(false),
            rotated: ChainAnalysis::new(move |budget| explore(&rotated, budget), precision),
        }
    }

    fn expected(&self, budget: &Budget) -> Result<Option<&Expectations>, Error> {
        Ok(self
            .expected
            .as_ref()
            .map(|expected| expected.get_or_try(|| layers::solve(&self.game, budget)))
            .transpose()?)
    }
}

impl Analysis for SuperSixAnalysis {
    fn endings(&self, budget: &Budget) -> Result<Vec<(Option<Ending>, Number)>, Error> {
        let Some(expected) = self.expected(budget)? else {
            let endings = self.seated.endings(budget)?;
            self.has_fractions.store(self.precision == Precision::Exact, Ordering::Relaxed);
            return Ok(endings);
        };
        // Since play can repeat, everyone may get a turn, and then roll only sixes.
        let ending =
            |(seat, chance): (usize, &f64)| (Some(Ending::Won(seat)), Number::Approximate(chance.min(1.0)));
        Ok(expected.wins.iter().enumerate().map(ending).collect())
    }

    /// From any position, sixes end the game.
    fn may_be_endless(&self, _: &Budget) -> Result<bool, Error> {
        Ok(false)
    }

    fn support(&self, reward: Reward, budget: &Budget) -> Result<Option<Support>, Error> {
        if !self.can_repeat {
            return self.rotated.support(reward, budget);
        }
        let least = match reward {
            Reward::ROLLS => self.game.fewest_rolls(),
            Reward::TURNS => 1,
            _ => return self.rotated.support(reward, budget),
        };
        Ok(Some(Support { least, greatest: None }))
    }

    fn possible_counts(&self, reward: Reward, budget: &Budget) -> Result<Vec<u64>, Error> {
        self.rotated.possible_counts(reward, budget)
    }

    fn try_finish_chance(&self, _: &Budget) -> Result<Option<Number>, Error> {
        Ok(Some(self.precision.one()))
    }

    fn mean(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        let Some(expected) = self.expected(budget)? else {
            let chain = if self.has_fractions.load(Ordering::Relaxed) { &self.seated } else { &self.rotated };
            return chain.mean(reward, budget);
        };
        Ok(Number::Approximate(match reward {
            Reward::ROLLS => expected.rolls,
            Reward::TURNS => expected.turns,
            _ => return self.rotated.mean(reward, budget),
        }))
    }

    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        self.rotated.variance(reward, budget)
    }

    fn first_passage(&self, reward: Reward, budget: &Budget) -> Result<Box<dyn FirstPassage>, Error> {
        self.rotated.first_passage(reward, budget)
    }

    fn most_finishing_within(&self, reward: Reward, count: u64, budget: &Budget) -> Result<f64, Error> {
        self.rotated.most_finishing_within(reward, count, budget)
    }
}

/// The game with the table turned so that the mover always has the first seat, and so always wins.
struct Rotated(Arc<SuperSix>);

impl crate::solve::Model for Rotated {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        self.0.start()
    }

    fn step(&self, position: &mut [i64], action: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        self.0.step(position, action, sampler)
    }

    fn canonicalize(&self, position: &mut [i64]) {
        self.0.canonicalize(position);
        let mover = std::mem::take(&mut position[MOVER]);
        position[HANDS..].rotate_left(mover as usize);
    }

    fn fewest_states(&self) -> f64 {
        self.0.fewest_states() / self.0.hands.len() as f64
    }
}
