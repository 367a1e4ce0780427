//! Lets a distribution say whose it is and what it measures, for its charts.

use std::sync::Arc;

use super::{Distribution, Fault, Scale, Title, Value, pass_on_queries};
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

    pass_on_queries!(|this, budget, ask| ask(&*this.inner));
}
