//! The total of a tally at the end of a game. `docs/methods.md` has the mathematics.
//!
//! Its mean and variance are those of a reward. Its `extremes` come from the graph of the chain, and the chance of
//! each total from the `product` of the chain with the totals so far.

mod extremes;
mod product;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dashu_base::Sign;
pub(crate) use product::FinalTotals;
use product::Product;

use super::analysis::{Analysis, Precision};
use super::chain::ordered::OrderedChain;
use super::chain::{Amount, Reward};
use super::linear::Equations;
use super::linear::floating::finite;
use super::memo::Memo;
use super::{Error, Imprecision, Limit};
use crate::budget::Budget;
use crate::limits;
use crate::number::Number;

/// The share of finishing play that may be left unfollowed: a tenth of that within which chances tie.
const NEGLIGIBLE: f64 = 1e-13;

/// Totals without a bound are followed over so many edges, a second's work, or over a few for each of a large chain's.
const MOST_EDGES: usize = limits::SIZE / 10;
const EDGES_PER_EDGE: usize = 8;

/// A start, plus all that play earns of one reward. Every answer is about the plays that finish.
pub(crate) struct TallyTotal {
    pub analysis: Arc<dyn Analysis>,
    pub precision: Precision,
    reward: Reward,
    start: Amount,
    mean: Memo<Number>,
    variance: Memo<Number>,
    /// The least and the greatest.
    extremes: [Memo<Option<Amount>>; 2],
}

/// The chances of totals, ascending, with the start in them.
pub(crate) struct TotalChances {
    pub totals: Vec<(Amount, Number)>,
    /// If play may be endless.
    pub endless: Option<Number>,
    pub precision: Precision,
}

impl TallyTotal {
    pub fn new(analysis: Arc<dyn Analysis>, precision: Precision, reward: Reward, start: Amount) -> Self {
        let (mean, variance, extremes) = Default::default();
        Self { analysis, precision, reward, start, mean, variance, extremes }
    }

    fn chain(&self, budget: &Budget) -> Result<Arc<OrderedChain>, Error> {
        Ok(self.analysis.chain(budget)?.expect("a model with tallies is solved as a chain"))
    }

    pub fn can_finish(&self, budget: &Budget) -> Result<bool, Error> {
        Ok(!self.chain(budget)?.start_is_cut)
    }

    pub fn mean(&self, budget: &Budget) -> Result<Number, Error> {
        let mean = |equations: &dyn Equations| equations.mean(self.reward, &self.start.to_ratio(), budget);
        let quick = || self.analysis.mean_without_chain(self.reward, &self.start, budget);
        self.mean.get_or_try(|| quick()?.map_or_else(|| self.moment(mean, budget), Ok)).cloned()
    }

    pub fn variance(&self, budget: &Budget) -> Result<Number, Error> {
        self.variance
            .get_or_try(|| self.moment(|equations| equations.variance(self.reward, budget), budget))
            .cloned()
    }

    /// Each has equations of its own, so that no digit depends on an earlier question. Where more digits cancel than
    /// floating point has, it is worked out in fractions.
    fn moment(
        &self,
        ask: impl Fn(&dyn Equations) -> Result<Number, Error>,
        budget: &Budget,
    ) -> Result<Number, Error> {
        let chain = self.chain(budget)?;
        match ask(&*self.precision.equations(chain.clone())) {
            Err(unverified @ Error::Imprecise(Imprecision::Unverified)) => {
                finite(Error::if_known(ask(&*Precision::Exact.equations(chain)))?.ok_or(unverified)?.to_f64())
            }
            answer => answer,
        }
    }

    /// The greatest total, or for the negative sign the least. `None` if there is no bound. Play must be able to finish.
    pub fn extreme(&self, sign: Sign, budget: &Budget) -> Result<Option<Amount>, Error> {
        let extreme = self.extremes[usize::from(sign == Sign::Positive)].get_or_try(|| {
            let earned = extremes::extreme(&*self.chain(budget)?, self.reward, sign, budget)?;
            Ok::<_, Error>(earned.map(|earned| earned.plus(&self.start)).transpose()?)
        });
        extreme.cloned()
    }

    /// The sign of all its amounts, if it only ever moves one way.
    pub fn direction(&self, budget: &Budget) -> Result<Option<Sign>, Error> {
        let chain = self.chain(budget)?;
        let taken = || chain.edges.iter().map(|edge| chain.transition(*edge).rewards.of(self.reward));
        let keeps_to = |sign: &Sign| taken().all(|amount| amount.times(*sign) >= Amount::ZERO);
        Ok([Sign::Positive, Sign::Negative].into_iter().find(keeps_to))
    }

    /// `None` if the totals have no bound.
    pub fn all_chances(&self, budget: &Budget) -> Result<Option<TotalChances>, Error> {
        if self.can_finish(budget)? {
            for sign in [Sign::Positive, Sign::Negative] {
                if self.extreme(sign, budget)?.is_none() {
                    return Ok(None);
                }
            }
        }
        let chain = self.chain(budget)?;
        let product = Product::new(&chain, &[self.reward], false, usize::MAX, &|_| true, budget)?;
        self.chances(product.solve(self.precision, budget)?).map(Some)
    }

    /// In floating point, the chances of all totals but some that are negligible together.
    pub fn likely_chances(&self, budget: &Budget) -> Result<TotalChances, Error> {
        let (chain, finish) = (self.chain(budget)?, self.analysis.finish_chance(budget)?.to_f64());
        let (most, mut edges) = (most_edges(&chain), (2 * chain.edges.len()).max(256));
        let largest = chain.amounts(self.reward).map(|amount| amount.to_f64().abs()).fold(0.0, f64::max);
        let spread =
            Error::if_known(Precision::Floating.equations(chain.clone()).variance(self.reward, budget))?;
        // Totals that lie so far apart take more steps to come to than there are edges.
        if spread.is_some_and(|variance| variance.to_f64().sqrt() > largest * most as f64) {
            return Err(Limit::Totals.into());
        }
        loop {
            let product = Product::new(&chain, &[self.reward], false, edges, &|_| true, budget)?;
            let totals = product.solve(Precision::Floating, budget)?;
            if totals.unfollowed.to_f64() + totals.error <= NEGLIGIBLE * finish {
                return self.chances(totals);
            }
            if edges == most {
                return Err(Limit::Totals.into());
            }
            // What is left mostly shrinks by a steady factor for each further edge.
            let needed = NEGLIGIBLE.ln() / (totals.unfollowed.to_f64() / finish).min(0.5).ln();
            edges = most.min((edges as f64 * (1.2 * needed).clamp(1.5, 8.0)) as usize);
        }
    }

    /// For a tally that moves one way, the chances of the totals up to the first that it `has_passed`.
    pub fn chances_until(
        &self,
        has_passed: impl Fn(&Amount) -> bool,
        budget: &Budget,
    ) -> Result<TotalChances, Error> {
        let chain = self.chain(budget)?;
        let follows = |earned: &[Amount]| earned[0].plus(&self.start).is_ok_and(|total| !has_passed(&total));
        let product = Product::new(&chain, &[self.reward], false, most_edges(&chain), &follows, budget)?;
        if product.is_cut_short {
            return Err(Limit::Totals.into());
        }
        self.chances(product.solve(self.precision, budget)?)
    }

    fn chances(&self, found: FinalTotals) -> Result<TotalChances, Error> {
        let totals = found.ends.into_iter().map(|end| Ok((end.earned[0].plus(&self.start)?, end.chance)));
        let mut totals = totals.collect::<Result<Vec<_>, Error>>()?;
        totals.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Ok(TotalChances { totals, endless: found.endless, precision: found.precision })
    }
}

fn most_edges(chain: &OrderedChain) -> usize {
    MOST_EDGES.max(EDGES_PER_EDGE * chain.edges.len())
}

/// The chance of each end of `chain` together with what has been earned of `rewards` by then, if that has a bound.
pub(crate) fn final_totals(
    chain: &OrderedChain,
    rewards: &[Reward],
    precision: Precision,
    budget: &Budget,
) -> Result<FinalTotals, Error> {
    for (reward, sign) in
        rewards.iter().flat_map(|reward| [(*reward, Sign::Positive), (*reward, Sign::Negative)])
    {
        if !chain.start_is_cut && extremes::extreme(chain, reward, sign, budget)?.is_none() {
            return Err(Limit::Totals.into());
        }
    }
    Product::new(chain, rewards, true, usize::MAX, &|_| true, budget)?.solve(precision, budget)
}
