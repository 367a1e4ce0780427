//! Lets a distribution say whose it is and what it measures, for its charts.

use std::sync::Arc;

use super::{Distribution, Fault, List, Listing, Number, Scale, Title, Value};
use crate::budget::Budget;

struct Labelled {
    inner: Arc<dyn Distribution>,
    title: Option<Title>,
    scale: Scale,
}

impl Value {
    pub fn labelled_distribution(inner: Arc<dyn Distribution>, title: Option<Title>, scale: Scale) -> Self {
        Self::distribution(Labelled { inner, title, scale })
    }
}

macro_rules! pass_on {
    ($($query:ident($($argument:ident: $kind:ty)?) -> $answer:ty;)*) => {$(
        fn $query(&self, $($argument: $kind,)? budget: &Budget) -> Result<$answer, Fault> {
            self.inner.$query($($argument,)? budget)
        }
    )*};
}

impl Distribution for Labelled {
    fn subject(&self) -> &str {
        self.inner.subject()
    }

    fn title(&self) -> Option<&Title> {
        self.title.as_ref()
    }

    fn scale(&self) -> Scale {
        self.scale
    }

    fn is_deferred(&self) -> bool {
        self.inner.is_deferred()
    }

    fn check_outcome(&self, outcome: &Value) -> Result<(), Fault> {
        self.inner.check_outcome(outcome)
    }

    fn check_numeric(&self) -> Result<(), Fault> {
        self.inner.check_numeric()
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        let labelled = |inner| Arc::new(Self { inner, title: self.title.clone(), scale: self.scale }) as _;
        Ok(self.inner.finished(budget)?.map(labelled))
    }

    pass_on! {
        chance(outcome: &Value) -> Number;
        at_most(bound: &Number) -> Number;
        at_least(bound: &Number) -> Number;
        mean() -> Number;
        variance() -> Number;
        sd() -> Number;
        min() -> Value;
        max() -> Value;
        mode() -> Value;
        quantile(share: &Number) -> Value;
        median() -> Value;
        outcomes() -> List;
        listing() -> Listing;
    }
}
