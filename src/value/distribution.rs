//! The questions that every distribution answers, be it dice or a game's.

use std::sync::Arc;

use arcstr::ArcStr;

use super::{Fault, Finite, List, Value};
use crate::budget::Budget;
use crate::number::{Estimate, Number};

/// The answers may be worked out only when they are asked for, which is why each takes a budget.
pub(crate) trait Distribution: Send + Sync {
    /// What its outcomes are, in a word: `rolls`.
    fn subject(&self) -> &str;

    fn title(&self) -> Option<&Title> {
        None
    }

    fn scale(&self) -> Scale {
        Scale::Amount
    }

    /// Whether its answers take solving or simulating a game.
    fn is_deferred(&self) -> bool {
        false
    }

    /// Fails if it is known without solving that the chance of `outcome` cannot be asked.
    fn check_outcome(&self, _outcome: &Value) -> Result<(), Fault> {
        Ok(())
    }

    /// Fails if it is known without solving that the outcomes are not numbers.
    fn check_numeric(&self) -> Result<(), Fault> {
        Ok(())
    }

    fn chance(&self, outcome: &Value, budget: &Budget) -> Result<Number, Fault>;
    fn at_most(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault>;
    fn at_least(&self, bound: &Number, budget: &Budget) -> Result<Number, Fault>;
    fn mean(&self, budget: &Budget) -> Result<Number, Fault>;
    fn variance(&self, budget: &Budget) -> Result<Number, Fault>;

    fn sd(&self, budget: &Budget) -> Result<Number, Fault> {
        Ok(self.variance(budget)?.sqrt()?)
    }

    fn min(&self, budget: &Budget) -> Result<Value, Fault>;
    fn max(&self, budget: &Budget) -> Result<Value, Fault>;
    fn mode(&self, budget: &Budget) -> Result<Value, Fault>;

    /// `share` is from 0 to 1.
    fn quantile(&self, share: &Number, budget: &Budget) -> Result<Value, Fault>;

    fn median(&self, budget: &Budget) -> Result<Value, Fault> {
        self.quantile(&Number::ONE.divide(&Number::Int(2))?, budget)
    }

    fn outcomes(&self, budget: &Budget) -> Result<List, Fault>;

    /// The distribution given that play ends; `None` if that is this one.
    fn finished(&self, _budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        Ok(None)
    }

    /// The chances, to be shown.
    fn listing(&self, budget: &Budget) -> Result<Listing, Fault>;
}

/// What its outcomes measure where they are numbers, which decides the figures that are shown with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    /// They only tell things apart, so their mean says nothing.
    Nominal,
    Amount,
    /// How long play lasts.
    Length,
}

/// Whose distribution it is.
#[derive(Clone)]
pub(crate) struct Title {
    pub game: ArcStr,
    /// For one of `final`.
    pub variable: Option<ArcStr>,
    /// For one of an `each` variable.
    pub player: Option<ArcStr>,
    /// Whether it is of the game's `exact`, and so has fractions for chances.
    pub is_exact: bool,
}

impl Title {
    pub fn of_game(game: &ArcStr) -> Self {
        Self { game: game.clone(), variable: None, player: None, is_exact: false }
    }
}

/// The chances of a distribution, written out.
pub(crate) struct Listing {
    /// With the head and the tail they add up to 1. Endless play is the outcome `infinity`; there may be no other.
    pub chances: Finite,
    /// What is left out below, of dice that have no least outcome.
    pub head: Option<Tail>,
    pub tail: Option<Tail>,
    /// Given if the weights count simulated games.
    pub seed: Option<u64>,
}

impl Listing {
    /// The chance of the outcome at `index`, if it was simulated.
    pub fn estimate_at(&self, index: usize) -> Option<Estimate> {
        self.seed
            .map(|_| Estimate::chance(self.chances.weight(index).to_f64(), self.chances.total().to_f64()))
    }

    /// How many of the outcomes are numbers other than `infinity`.
    pub fn finite_count(&self) -> usize {
        let is_finite = |number: &Number| number.total_cmp(&Number::INFINITY).is_lt();
        self.chances.list().partition_point(|outcome| outcome.as_number().is_some_and(is_finite))
    }
}

/// The finite outcomes at one end that are left out, since they have no bound or are too many to work out.
pub(crate) struct Tail {
    /// The nearest that is not listed.
    pub from: Number,
    /// Of that one or any beyond it.
    pub chance: Number,
}

/// Implements every query but `finished` for a distribution that wraps another. `$answer` calls `$ask` on that one.
macro_rules! pass_on_queries {
    (|$this:ident, $budget:ident, $ask:ident| $answer:expr) => {
        $crate::value::pass_on_queries! {
            |$this, $budget, $ask| $answer;
            chance(outcome: $crate::value::Value) -> $crate::number::Number,
            at_most(bound: $crate::number::Number) -> $crate::number::Number,
            at_least(bound: $crate::number::Number) -> $crate::number::Number,
            mean() -> $crate::number::Number,
            variance() -> $crate::number::Number,
            sd() -> $crate::number::Number,
            min() -> $crate::value::Value,
            max() -> $crate::value::Value,
            mode() -> $crate::value::Value,
            quantile(share: $crate::number::Number) -> $crate::value::Value,
            median() -> $crate::value::Value,
            outcomes() -> $crate::value::List,
            listing() -> $crate::value::Listing
        }
    };
    (|$this:ident, $budget:ident, $ask:ident| $answer:expr; $($query:ident($($name:ident: $kind:ty)?) -> $result:ty),*) => {$(
        fn $query(&self, $($name: &$kind,)? $budget: &Budget) -> Result<$result, Fault> {
            let ($this, $ask) = (self, |inner: &dyn Distribution| inner.$query($($name,)? $budget));
            $answer
        }
    )*};
}

pub(crate) use pass_on_queries;
