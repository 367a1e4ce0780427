//! A distribution whose outcomes can all be listed.

use std::sync::{Arc, OnceLock};

use super::compare::{self};
use super::face::FaceIndex;
use super::{Distribution, Fault, List, Listing, Value};
use crate::budget::Budget;
use crate::number::{Number, TIE, Weights};

#[derive(Clone)]
pub(crate) struct Finite {
    subject: &'static str,
    /// Distinct and possible; the numbers come first, ascending.
    outcomes: List,
    weights: Weights,
    index: Arc<OnceLock<FaceIndex>>,
}

impl Finite {
    /// The outcomes are in order, and the weights add up to `total`.
    pub fn new(subject: &'static str, outcomes: List, weights: Option<Vec<Number>>, total: Number) -> Self {
        Self {
            subject,
            weights: Weights::new(outcomes.len(), weights, total),
            outcomes,
            index: Arc::default(),
        }
    }

    /// From outcomes in order, with weights of any scale. Those of weight 0 are left out.
    pub fn weighted(
        subject: &'static str,
        entries: impl IntoIterator<Item = (Value, Number)>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let (mut outcomes, mut weights, mut total) = (vec![], vec![], Number::ZERO);
        for (outcome, weight) in entries.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            List::push(&mut outcomes, outcome, budget)?;
            budget.grow(&mut weights, 1)?;
            total = total.add(&weight)?;
            weights.push(weight);
        }
        Ok(Self::new(subject, List::new(outcomes)?, Some(weights), total))
    }

    /// The same chances, with another name for the last outcome.
    pub fn with_last(&self, outcome: Value) -> Result<Self, Fault> {
        let outcomes = self.outcomes.iter().take(self.outcomes.len() - 1).chain([outcome]).collect();
        Ok(Self { outcomes: List::new(outcomes)?, index: Arc::default(), ..self.clone() })
    }

    pub fn list(&self) -> &List {
        &self.outcomes
    }

    pub fn weight(&self, index: usize) -> &Number {
        self.weights.weight(index)
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub fn total(&self) -> &Number {
        self.weights.total()
    }

    pub fn is_even(&self) -> bool {
        self.weights.uneven().is_none()
    }

    pub fn chance_at(&self, index: usize) -> Result<Number, Fault> {
        Ok(self.weight(index).divide(self.total())?)
    }

    /// The chance as a float, without reducing a long fraction first.
    pub fn rough_chance_at(&self, index: usize) -> f64 {
        match (self.weight(index).to_ratio(), self.total().to_ratio()) {
            (Some(weight), Some(total)) if matches!(self.total(), Number::Big(_)) => {
                (weight.as_relaxed() / total.as_relaxed()).to_f64().value()
            }
            _ => self.weight(index).to_f64() / self.total().to_f64(),
        }
    }

    /// How many of the outcomes are numbers.
    pub fn numeric_count(&self) -> usize {
        self.outcomes.partition_point(|outcome| outcome.as_number().is_some())
    }

    pub fn is_numeric(&self) -> bool {
        self.numeric_count() == self.outcomes.len()
    }

    /// Where `outcome` is in the list, if it is possible.
    pub fn position(&self, outcome: &Value, budget: &Budget) -> Result<Option<usize>, Fault> {
        let numeric = self.numeric_count();
        let candidates = match outcome {
            Value::Number(number) if numeric > 0 => {
                let at = self.count_where(|other| other.total_cmp(number).is_lt()).min(numeric - 1);
                at..at + 1
            }
            _ if FaceIndex::can_find(outcome, budget) => {
                if self.index.get().is_none() {
                    let index = FaceIndex::new(&self.outcomes, numeric, budget)?;
                    self.index.get_or_init(|| index);
                }
                if self.index.wait().has_the_kind_of(outcome) {
                    return Ok(self.index.wait().place(outcome));
                }
                0..0
            }
            _ => numeric..self.outcomes.len(),
        };
        let mut comparable = false;
        for index in candidates.filter(|index| self.outcomes.at(*index).kind() == outcome.kind()) {
            comparable = true;
            if compare::equal(outcome, &self.outcomes.at(index), budget)? {
                return Ok(Some(index));
            }
        }
        if comparable {
            return Ok(None);
        }
        let example = self.outcomes.at(0);
        let message = format!("each outcome here is {}, not {}", example.kind(), outcome.kind());
        Err(Fault::wrong_type(message, format!("ask about one outcome, such as `{}`", example.brief())))
    }

    /// The weight of the first `count` outcomes.
    pub fn weight_of_first(&self, count: usize, budget: &Budget) -> Result<Number, Fault> {
        self.weights.of_first(count, budget)
    }

    /// The first outcome at which the running weight passes the test `enough`, or else the last.
    pub fn first_reaching(&self, enough: impl Fn(&Number) -> bool, budget: &Budget) -> Result<usize, Fault> {
        self.weights.first_reaching(enough, budget)
    }

    fn count_where(&self, test: impl Fn(&Number) -> bool) -> usize {
        self.outcomes.partition_point(|outcome| outcome.as_number().is_some_and(&test))
    }

    fn need_numbers(&self) -> Result<(), Fault> {
        if self.is_numeric() {
            return Ok(());
        }
        let example = self.outcomes.at(self.numeric_count());
        let message =
            format!("this question needs outcomes that are numbers, but one is {}", example.brief());
        let example = if matches!(example, Value::Truth(_)) { true.into() } else { example };
        Err(Fault::wrong_type(
            message,
            format!("ask for `.chance({})`, `.mode` or `.outcomes`", example.brief()),
        ))
    }

    /// The sum over the outcomes of weight × `term(outcome)`.
    fn weighted_sum(
        &self,
        term: impl Fn(&Number) -> Result<Number, Fault>,
        budget: &Budget,
    ) -> Result<Number, Fault> {
        self.need_numbers()?;
        let mut sum = Number::ZERO;
        for (index, outcome) in self.outcomes.iter().enumerate() {
            budget.check_at(index)?;
            if let Value::Number(outcome) = outcome {
                sum = sum.add(&term(&outcome)?.multiply(self.weight(index))?)?;
            }
        }
        Ok(sum)
    }

    /// How far apart two weights may be and still count as equal.
    fn slack(&self) -> Number {
        if self.total().is_exact() { Number::ZERO } else { Number::Approximate(TIE * self.total().to_f64()) }
    }
}

impl Distribution for Finite {
    fn subject(&self) -> &str {
        self.subject
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault> {
        match self.position(outcome, budget).map_err(|fault| fault.of_operand(1))? {
            Some(index) => self.chance_at(index),
            None => Ok(Number::ZERO.divide(self.total())?),
        }
    }

    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.need_numbers()?;
        let count = self.count_where(|outcome| compare::order_numbers(outcome, bound).is_le());
        Ok(self.weight_of_first(count, budget)?.divide(self.total())?)
    }

    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault> {
        self.need_numbers()?;
        let below = self.count_where(|outcome| compare::order_numbers(outcome, bound).is_lt());
        let weight = if self.total().is_exact() {
            self.total().subtract(&self.weight_of_first(below, budget)?)?
        } else {
            // Subtracting would lose the digits of a small tail.
            Number::Approximate(
                (below..self.outcomes.len()).rev().fold(0.0, |sum, at| sum + self.weight(at).to_f64()),
            )
        };
        Ok(weight.divide(self.total())?)
    }

    fn mean(&self, budget: &Budget) -> Result<Number, Fault> {
        if let (Some((first, last)), true) = (self.outcomes.as_range(), self.is_even()) {
            return Ok(Number::Int(first).add(&Number::Int(last))?.divide(&Number::Int(2))?);
        }
        Ok(self.weighted_sum(|outcome| Ok(outcome.clone()), budget)?.divide(self.total())?)
    }

    fn variance(&self, budget: &Budget) -> Result<Number, Fault> {
        if self.outcomes.as_range().is_some() && self.is_even() {
            return Ok(self
                .total()
                .multiply(self.total())?
                .subtract(&Number::ONE)?
                .divide(&Number::Int(12))?);
        }
        let mean = self.mean(budget)?;
        if mean.is_infinite() {
            return Ok(Number::INFINITY);
        }
        // About a whole number near the mean, the sum has no fractions and no digits cancel.
        let offset = |centre: &Number| match mean.is_exact() {
            true => Ok::<_, Fault>(mean.subtract(centre)?),
            // Far from 0, a float has lost the digits that matter here.
            false => Ok(self
                .weighted_sum(|outcome| Ok(outcome.subtract(centre)?), budget)?
                .divide(self.total())?),
        };
        let rough = mean.round(0)?;
        let centre = rough.add(&offset(&rough)?.round(0)?)?;
        let square = |away: Number| away.multiply(&away);
        let second = self.weighted_sum(|outcome| Ok(square(outcome.subtract(&centre)?)?), budget)?;
        let variance = second.divide(self.total())?.subtract(&square(offset(&centre)?)?)?;
        Ok(variance.abs()?)
    }

    fn min(&self, _: &Budget) -> Result<Value, Fault> {
        self.need_numbers().map(|()| self.outcomes.at(0))
    }

    fn max(&self, _: &Budget) -> Result<Value, Fault> {
        self.need_numbers().map(|()| self.outcomes.at(self.outcomes.len() - 1))
    }

    fn mode(&self, _: &Budget) -> Result<Value, Fault> {
        let Some(weights) = self.weights.uneven() else { return Ok(self.outcomes.at(0)) };
        let greatest = weights.iter().max_by(|a, b| a.total_cmp(b)).unwrap_or(&Number::ZERO);
        let enough = greatest.subtract(&self.slack())?;
        Ok(self.outcomes.at(weights.iter().position(|weight| weight.total_cmp(&enough).is_ge()).unwrap_or(0)))
    }

    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault> {
        self.need_numbers()?;
        if share.total_cmp(&Number::ONE).is_ge() {
            return self.max(budget);
        }
        let enough = share.multiply(self.total())?.subtract(&self.slack())?;
        Ok(self.outcomes.at(self.first_reaching(|sum| compare::order_numbers(sum, &enough).is_ge(), budget)?))
    }

    fn outcomes(&self, _: &Budget) -> Result<List, Fault> {
        Ok(self.outcomes.clone())
    }

    fn listing(&self, _: &Budget) -> Result<Listing, Fault> {
        Ok(Listing { chances: self.clone(), head: None, tail: None, seed: None })
    }
}
