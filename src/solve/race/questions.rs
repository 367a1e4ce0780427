//! Answers each question about a race: from the graph, from its tokens, or from the joint chain.

use dashu_ratio::RBig;

use super::rolls::RollsPassage;
use super::series::Truncation;
use super::totals::RaceTotals;
use super::{Race, support, survival, turns};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::Error;
use crate::solve::analysis::{Analysis, Precision, Support};
use crate::solve::chain::Reward;
use crate::solve::transient::FirstPassage;
use crate::solve::{ChainAnalysis, Ending};

/// With no more positions than this, the joint chain follows rolls faster than the tokens' turns and rolls together do.
const QUICK_TO_FOLLOW: f64 = 5_000.0;

/// The share of the chance of finishing below which a term of a series is dropped. Even 1e25 such terms stay
/// within the rounding of that chance.
const NEGLIGIBLE_TERM: f64 = 1e-40;

impl Analysis for Race {
    fn endings(&self, budget: &Budget) -> Result<Vec<(Option<Ending>, Number)>, Error> {
        let prospects = self.prospects(budget)?;
        let endless = prospects.may_be_endless().then_some(None);
        let places: Vec<Option<usize>> =
            endless.into_iter().chain(prospects.contenders().map(Some)).collect();
        let ending = |place: Option<usize>| place.map(|place| Ending::Won(self.entrants[place].seat));
        if let [only] = places[..] {
            return Ok(vec![(ending(only), self.precision.one())]);
        }
        let from_totals = |totals: &RaceTotals| {
            let chance =
                |place: Option<usize>| place.map_or(totals.endless, |place| totals.wins[place]).min(1.0);
            let endings = places.iter().map(|place| (ending(*place), Number::Approximate(chance(*place))));
            totals.has_accurate_chances().then(|| endings.collect())
        };
        self.summed(Reward::TURNS, from_totals, |joint| joint.endings(budget), budget)
    }

    fn may_be_endless(&self, budget: &Budget) -> Result<bool, Error> {
        Ok(self.prospects(budget)?.may_be_endless())
    }

    fn support(&self, reward: Reward, budget: &Budget) -> Result<Option<Support>, Error> {
        match self.prospects(budget)?.turns() {
            Some(turns) if self.counts_extra_rolls(reward, budget)? => Ok(Some(
                *self.support_of_rolls.get_or_try(|| support::rolls(self.track(budget)?, turns, budget))?,
            )),
            turns => Ok(turns),
        }
    }

    fn possible_counts(&self, reward: Reward, budget: &Budget) -> Result<Vec<u64>, Error> {
        let Some(Support { greatest: Some(greatest), .. }) = self.support(reward, budget)? else {
            return Ok(vec![]);
        };
        let track = self.track(budget)?;
        if !self.counts_extra_rolls(reward, budget)? {
            return Ok(support::possible_turns(track, greatest, budget)?);
        }
        let truncation = Truncation { limit: greatest as usize + 1, floor: 0.0 };
        let (mut rolls, mut possible) =
            (RollsPassage::<bool>::new(track.clone(), truncation, budget)?, vec![]);
        for count in 0..=greatest {
            budget.grow(&mut possible, 1)?;
            possible.extend(rolls.advance(budget)?[0].then_some(count));
        }
        Ok(possible)
    }

    /// Every turn ends, so the race finishes unless each token is lost.
    fn try_finish_chance(&self, budget: &Budget) -> Result<Option<Number>, Error> {
        if !self.may_be_endless(budget)? {
            return Ok(Some(self.precision.one()));
        }
        let track = self.track(budget)?;
        let chance = self.finish_chance.get_or_try(|| {
            let lone = |start: &usize| {
                self.lone(*start, &[track.graph.goal()], self.precision, budget)?.try_finish_chance(budget)
            };
            let chances = track.starts.iter().map(lone).collect::<Result<Option<Vec<Number>>, Error>>()?;
            let Some(chances) = chances else { return Ok(None) };
            let any = track.order.iter().try_fold(self.precision.zero(), |any, token| {
                budget.check()?;
                Ok(any.add(&Number::ONE.subtract(&any)?.multiply(&chances[*token])?)?)
            });
            any.map(Some)
        });
        chance.cloned()
    }

    fn mean(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        let from_totals = |totals: &RaceTotals| totals.mean().map(Number::Approximate);
        self.summed(reward, from_totals, |joint| joint.mean(reward, budget), budget)
    }

    fn variance(&self, reward: Reward, budget: &Budget) -> Result<Number, Error> {
        let from_totals = |totals: &RaceTotals| totals.variance().map(Number::Approximate);
        self.summed(reward, from_totals, |joint| joint.variance(reward, budget), budget)
    }

    fn first_passage(&self, reward: Reward, budget: &Budget) -> Result<Box<dyn FirstPassage>, Error> {
        if !self.counts_extra_rolls(reward, budget)? {
            return Ok(Box::new(self.passage_of_turns(budget)?));
        }
        if self.joint_is_within(QUICK_TO_FOLLOW, budget)? {
            return self.joint.first_passage(reward, budget);
        }
        let (track, mut truncation) = (self.track(budget)?.clone(), Truncation::FIRST);
        if self.precision == Precision::Exact {
            return Ok(Box::new(RollsPassage::<RBig>::new(track, truncation, budget)?));
        }
        truncation.floor = (NEGLIGIBLE_TERM * self.finish_chance(budget)?.to_f64()).max(survival::TINY);
        // Unless turns take over ten rolls, the floor alone keeps the series short.
        if track.passing >= 0.1 {
            truncation.limit = usize::MAX;
        }
        Ok(Box::new(RollsPassage::<f64>::new(track, truncation, budget)?))
    }

    /// The winner's token finishes alone within its share of the turns.
    fn most_finishing_within(&self, _: Reward, count: u64, budget: &Budget) -> Result<f64, Error> {
        let track = self.track(budget)?;
        let turns = count.div_ceil(track.players() as u64);
        let lone = |start: &usize| {
            let token = self.lone(*start, &[track.graph.goal()], Precision::Floating, budget)?;
            token.most_finishing_within(Reward::TURNS, turns, budget)
        };
        let bounds = track.starts.iter().map(lone).collect::<Result<Vec<f64>, Error>>()?;
        Ok(track.order.iter().fold(0.0, |any, token| any + (1.0 - any) * bounds[*token]))
    }
}

impl Race {
    fn passage_of_turns(&self, budget: &Budget) -> Result<turns::TurnsPassage, Error> {
        let (track, mut passages) = (self.track(budget)?, vec![]);
        let (lost, goal) = (track.graph.lost(), track.graph.goal());
        for start in &track.starts {
            let until = |targets: &[usize]| self.lone(*start, targets, self.precision, budget);
            let passage = |lone: ChainAnalysis| lone.first_passage(Reward::TURNS, budget);
            let finishing = until(&[goal])?;
            let losing = match finishing.may_be_endless(budget)? {
                true => Some([passage(until(&[lost])?)?, passage(until(&[lost, goal])?)?]),
                false => None,
            };
            passages.push(turns::LonePassages { finishing: passage(finishing)?, losing });
        }
        Ok(turns::TurnsPassage::new(passages, track.order.clone(), self.precision))
    }
}
