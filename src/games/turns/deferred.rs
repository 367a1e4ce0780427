//! A distribution that does no work until it is asked.

use std::sync::Arc;

use crate::budget::Budget;
use crate::solve::memo::Memo;
use crate::value::{Distribution, Fault, pass_on_queries};

type Make = dyn Fn(&Budget) -> Result<Arc<dyn Distribution>, Fault> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Deferred(Arc<DeferredState>);

struct DeferredState {
    subject: &'static str,
    /// Every fault passes through this, to be given a help.
    add_help: fn(Fault) -> Fault,
    make: Box<Make>,
    made: Memo<Arc<dyn Distribution>>,
    finished: Memo<Arc<dyn Distribution>>,
}

impl Deferred {
    pub fn new(
        subject: &'static str,
        add_help: fn(Fault) -> Fault,
        make: impl Fn(&Budget) -> Result<Arc<dyn Distribution>, Fault> + Send + Sync + 'static,
    ) -> Self {
        let (made, finished) = Default::default();
        Self(Arc::new(DeferredState { subject, add_help, make: Box::new(make), made, finished }))
    }

    fn ask<T>(
        &self,
        budget: &Budget,
        question: impl FnOnce(&Arc<dyn Distribution>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.0.made.get_or_try(|| (self.0.make)(budget)).and_then(question).map_err(self.0.add_help)
    }
}

impl Distribution for Deferred {
    fn subject(&self) -> &str {
        self.0.subject
    }

    fn is_deferred(&self) -> bool {
        true
    }

    pass_on_queries!(|this, budget, ask| this.ask(budget, |made| ask(&**made)));

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        let finished = self.0.finished.get_or_try(|| {
            self.ask(budget, |made| Ok(made.finished(budget)?.unwrap_or_else(|| made.clone())))
        })?;
        let finished = finished.clone();
        Ok(Some(Arc::new(Self::new(self.0.subject, self.0.add_help, move |_| Ok(finished.clone())))))
    }
}
