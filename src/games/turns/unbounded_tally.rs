//! The chances of a tally that can end with infinitely many values.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::Sign;

use super::{FinalDistribution, UNFINISHED};
use crate::budget::Budget;
use crate::number::{Number, TIE};
use crate::solve::analysis::Precision;
use crate::solve::chain::Amount;
use crate::solve::memo::Memo;
use crate::solve::tally::TallyTotal;
use crate::solve::{Error, Limit};
use crate::value::{Distribution, Fault, FaultKind, Finite, List, Listing, Tail, Value, compare};

/// At an end without a bound, values are listed until at most this share of the finishing plays is left. A quantile
/// that lies further out is not known either.
const CUT: f64 = 1e-9;

pub(super) struct UnboundedTally {
    total: Arc<TallyTotal>,
    only_finished: bool,
    /// In floating point, and without some values that are negligible together.
    likely: Memo<Arc<dyn Distribution>>,
}

impl UnboundedTally {
    pub fn new(total: Arc<TallyTotal>, only_finished: bool) -> Self {
        Self { total, only_finished, likely: Memo::default() }
    }

    pub fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        match outcome {
            _ if !self.is_exact() => self.likely(budget)?.chance(outcome, budget),
            Value::Number(number) if number.is_exact() => self.exact_chance(number, Ordering::is_eq, budget),
            _ if !self.only_finished && outcome.as_text().is_some_and(|text| text == UNFINISHED) => {
                Ok(Number::ONE.subtract(&self.total.analysis.finish_chance(budget)?)?)
            }
            // Anything else is impossible, or an error to ask about.
            _ => self.likely(budget)?.chance(outcome, budget).map(|_| Number::ZERO),
        }
    }

    pub fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        if self.is_exact() {
            self.exact_chance(bound, Ordering::is_le, budget)
        } else {
            self.likely(budget)?.at_most(bound, budget)
        }
    }

    pub fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        if self.is_exact() {
            self.exact_chance(bound, Ordering::is_ge, budget)
        } else {
            self.likely(budget)?.at_least(bound, budget)
        }
    }

    /// Under `exact`, fractions decide among the values that floats cannot tell from the likeliest.
    pub fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        let likely = self.likely(budget)?;
        let mode = likely.mode(budget)?;
        let least = likely.chance(&mode, budget)?.to_f64() - 10.0 * TIE;
        let chances = likely.listing(budget)?.chances;
        let close: Vec<usize> =
            (0..chances.list().len()).filter(|at| chances.rough_chance_at(*at) >= least).collect();
        if !self.is_exact() || close.len() == 1 {
            return Ok(mode);
        }
        let mut best = (mode, Number::ZERO);
        for outcome in close.into_iter().map(|at| chances.list().at(at)) {
            let chance = self.chance(&outcome, budget)?;
            best = if chance.total_cmp(&best.1).is_gt() { (outcome, chance) } else { best };
        }
        Ok(best.0)
    }

    /// Under `exact`, fractions decide where floats come too close to `share`.
    pub fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        let likely = self.likely(budget)?;
        let finish =
            if self.only_finished { 1.0 } else { self.total.analysis.finish_chance(budget)?.to_f64() };
        for (sign, end) in [(Sign::Negative, 0.0), (Sign::Positive, finish)] {
            if (share.to_f64() - end).abs() < CUT && self.total.extreme(sign, budget)?.is_none() {
                return Err(Error::from(Limit::Totals).into());
            }
        }
        let found = likely.quantile(share, budget)?;
        let Some(number) = found.as_number().filter(|_| self.is_exact()) else { return Ok(found) };
        let is_clear = likely.at_most(number, budget)?.to_f64() > share.to_f64() + 10.0 * TIE;
        if is_clear || self.at_most(number, budget)?.total_cmp(share).is_ge() {
            Ok(found)
        } else {
            Err(no_fractions())
        }
    }

    pub fn outcomes(&self, _: &Budget) -> Result<List, Fault> {
        let help = "go through a range of values, asking `.chance` of each";
        Err(Fault::new(FaultKind::Size, "this tally has no bound, so its values are too many to list")
            .with_help(help))
    }

    /// In floating point, with a head or a tail at each end that has no bound.
    pub fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        let all = self.likely(budget)?.listing(budget)?.chances;
        let (count, chance_at) = (all.numeric_count(), |at: usize| all.rough_chance_at(at));
        let cut = CUT * (0..count).map(chance_at).sum::<f64>();
        let left_out = |sign: Sign, inwards: &mut dyn Iterator<Item = usize>| {
            let (mut end, mut sum, mut count) = (None, 0.0, 0);
            if self.total.extreme(sign, budget)?.is_none() {
                for at in inwards {
                    if sum + chance_at(at) > cut {
                        break;
                    }
                    (end, sum, count) =
                        (all.list().at(at).as_number().cloned(), sum + chance_at(at), count + 1);
                }
            }
            Ok::<_, Fault>((end.map(|from| Tail { from, chance: Number::Approximate(sum) }), count))
        };
        let (head, below) = left_out(Sign::Negative, &mut (0..count))?;
        let (tail, above) = left_out(Sign::Positive, &mut (0..count).rev())?;
        let listed = (below..count - above).chain(count..all.list().len());
        let (outcomes, weights) = listed.map(|at| (all.list().at(at), all.weight(at).clone())).unzip();
        let chances = Finite::new("final", List::new(outcomes)?, Some(weights), all.total().clone());
        Ok(Listing { chances, head, tail, seed: None })
    }

    fn likely(&self, budget: &Budget) -> Result<&dyn Distribution, Fault> {
        let likely = self.likely.get_or_try(|| {
            FinalDistribution::of_totals(
                self.total.likely_chances(budget)?,
                &self.total,
                self.only_finished,
                budget,
            )
        });
        Ok(&**likely?)
    }

    fn is_exact(&self) -> bool {
        self.total.precision == Precision::Exact
    }

    /// The chance of a value whose order against `bound` is among the `wanted`, as a fraction. Endless play counts
    /// as `infinity`. Only a tally that moves one way has finitely many values before the bound.
    fn exact_chance(
        &self,
        bound: &Number,
        wanted: fn(Ordering) -> bool,
        budget: &Budget,
    ) -> Result<Number, Fault> {
        let beyond = match self.total.direction(budget)?.ok_or_else(no_fractions)? {
            Sign::Positive => Ordering::Greater,
            Sign::Negative => Ordering::Less,
        };
        let order = |total: &Amount| compare::order_numbers(total.number(), bound);
        let finish = self.total.analysis.finish_chance(budget)?;
        let (mut chance, mut rest) = (Number::ZERO, finish.clone());
        let mut order_of_rest = bound.sign().reverse();
        if !bound.is_infinite() {
            order_of_rest = beyond;
            for (total, own) in self.total.chances_until(|total| order(total) == beyond, budget)?.totals {
                rest = rest.subtract(&own)?;
                chance = if wanted(order(&total)) { chance.add(&own)? } else { chance };
            }
        }
        chance = if wanted(order_of_rest) { chance.add(&rest)? } else { chance };
        Ok(match self.only_finished {
            true => chance.divide(&finish)?,
            false if wanted(Number::INFINITY.total_cmp(bound)) => {
                chance.add(&Number::ONE.subtract(&finish)?)?
            }
            false => chance,
        })
    }
}

fn no_fractions() -> Fault {
    Fault::new(FaultKind::Size, "this tally has no bound, so this answer cannot be had in fractions")
        .with_help("leave out `.exact` for an answer within 1e-10, or ask for `.mean` or `.variance`")
}
