//! The distribution of something that is settled when a game ends, which it may never do.

use std::sync::Arc;

use super::MomentCheck;
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::lengths::RAREST_CONDITION;
use crate::solve::linear::floating::BOUND;
use crate::solve::tally::{TallyTotal, TotalChances};
use crate::solve::{Error, Imprecision};
use crate::value::{Distribution, Fault, Finite, List, Listing, OpenEnded, Value};

/// The outcome that stands for endless play.
pub(crate) const UNFINISHED: &str = "unfinished";

pub(crate) struct FinalDistribution {
    subject: &'static str,
    outcomes: OpenEnded,
    /// That of the game, if this is about its end.
    analysis: Option<Arc<dyn Analysis>>,
    precision: Precision,
    moment_check: Option<MomentCheck>,
}

impl FinalDistribution {
    /// `outcomes` are the possible ones of finished play, distinct and with the numbers first, ascending.
    /// Each has its chance, as has `endless` play if it is possible.
    pub fn new(
        subject: &'static str,
        outcomes: Vec<(Value, Number)>,
        endless: Option<Number>,
        analysis: impl Into<Option<Arc<dyn Analysis>>>,
        precision: Precision,
    ) -> Result<Self, Fault> {
        let (unfinished, may_be_endless) = (Value::text(UNFINISHED), endless.is_some());
        let all = outcomes.into_iter().chain(endless.map(|chance| (unfinished.clone(), chance)));
        // Not `Finite::weighted`, which would drop an outcome whose chance is too small for a float.
        let (outcomes, weights) = all.unzip();
        let listed = Finite::new(subject, List::new(outcomes)?, Some(weights), precision.one());
        let outcomes = OpenEnded::new(listed, unfinished, may_be_endless)?;
        Ok(Self { subject, outcomes, analysis: analysis.into(), precision, moment_check: None })
    }

    /// Of the `chances` of a tally's totals, in all plays or `only_finished` ones. It is not asked for moments.
    pub(super) fn of_totals(
        TotalChances { totals, endless, precision }: TotalChances,
        tally: &TallyTotal,
        only_finished: bool,
        budget: &Budget,
    ) -> Result<Arc<dyn Distribution>, Fault> {
        let outcomes = totals.into_iter().map(|(total, chance)| (total.number().clone().into(), chance));
        let all = Self::new("final", outcomes.collect(), endless, tally.analysis.clone(), precision)?;
        let finished = if only_finished { all.finished(budget)? } else { None };
        Ok(finished.unwrap_or_else(|| Arc::new(all)))
    }

    /// Numbers with floating chances need this.
    pub fn with_moment_check(self, moment_check: Option<MomentCheck>) -> Self {
        Self { moment_check, ..self }
    }
}

impl Distribution for FinalDistribution {
    fn subject(&self) -> &str {
        self.subject
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        self.outcomes.chance(outcome, budget)
    }

    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.outcomes.ordered().at_most(bound, budget)
    }

    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.outcomes.ordered().at_least(bound, budget)
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        if self.outcomes.may_be_endless() && self.outcomes.ordered().is_numeric() {
            return Ok(Number::INFINITY);
        }
        let chances = self.outcomes.ordered();
        self.moment_check
            .as_ref()
            .map_or_else(|| chances.mean(budget), |moment_check| moment_check.mean(chances, budget))
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        if self.outcomes.may_be_endless() {
            return self.mean(budget);
        }
        let chances = self.outcomes.ordered();
        self.moment_check
            .as_ref()
            .map_or_else(|| chances.variance(budget), |moment_check| moment_check.variance(chances, budget))
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault> {
        self.outcomes.min(budget)
    }

    fn max(&self, budget: &Budget) -> Result<Value, Fault> {
        self.outcomes.max(budget)
    }

    fn mode(&self, budget: &Budget) -> Result<Value, Fault> {
        self.outcomes.listed().mode(budget)
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        self.outcomes.quantile(share, budget)
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault> {
        self.outcomes.listed().outcomes(budget)
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        if !self.outcomes.may_be_endless() {
            return Ok(None);
        }
        let mut moment_check = None;
        let outcomes = match self.outcomes.finished().collect::<Vec<_>>().as_slice() {
            [] => return Err(Error::NeverFinishes.into()),
            [(only, _)] => vec![(only.clone(), self.precision.one())],
            several => {
                let total = several.iter().try_fold(Number::ZERO, |sum, (_, chance)| sum.add(chance))?;
                if self.precision == Precision::Floating {
                    // Only the chance of finishing is promised to its own size, so the others are held to it.
                    let (promised, error) = match &self.analysis {
                        Some(analysis) => (analysis.finish_chance(budget)?.to_f64(), 0.0),
                        None => (total.to_f64(), self.moment_check.as_ref().map_or(0.0, MomentCheck::error)),
                    };
                    if promised < RAREST_CONDITION
                        || (total.to_f64() - promised).abs() + error > BOUND * promised
                    {
                        return Err(Error::from(Imprecision::RarelyFinishes).into());
                    }
                    moment_check =
                        self.moment_check.as_ref().map(|moment_check| moment_check.given_finishing(promised));
                }
                let given =
                    |(outcome, chance): &(Value, Number)| Ok((outcome.clone(), chance.divide(&total)?));
                several.iter().map(given).collect::<Result<_, Fault>>()?
            }
        };
        Ok(Some(Arc::new(
            Self::new(self.subject, outcomes, None, self.analysis.clone(), self.precision)?
                .with_moment_check(moment_check),
        )))
    }

    fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        self.outcomes.listed().listing(budget)
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;

    use super::*;
    use crate::solve::ChainAnalysis;
    use crate::solve::chain::Target;
    use crate::solve::chain::samples::chain_of;

    #[test]
    fn endless_play_ranks_above_every_final_number() {
        let (half, lost) = ((Target::to_end(1), 1, 1, 1), (Target::ENDLESS, 1, 1, 1));
        let analysis: Arc<dyn Analysis> = Arc::new(ChainAnalysis::of_lone_token(
            move |_| Ok(chain_of(&[vec![half, lost]])),
            Precision::Exact,
        ));
        let budget = &Budget::default();
        let eighths = |count: u8| Number::exact(RBig::from(count) / RBig::from(8)).unwrap();
        let outcomes = vec![(2i64.into(), eighths(3)), (10i64.into(), eighths(1))];
        let pot =
            FinalDistribution::new("pot", outcomes, Some(eighths(4)), analysis, Precision::Exact).unwrap();
        assert_eq!(Value::from(pot.outcomes(budget).unwrap()).to_string(), r#"[2, 10, "unfinished"]"#);
        assert_eq!(pot.max(budget).unwrap().to_string(), r#""unfinished""#);
        assert_eq!(pot.at_most(&Number::Int(99), budget).unwrap().to_string(), "0.5");
        assert!(pot.mean(budget).unwrap().is_infinite());
        assert_eq!(pot.finished(budget).unwrap().unwrap().mean(budget).unwrap().to_string(), "4");
    }
}
