//! A tally at the end of simulated games.

use std::sync::Arc;

use super::{Deferred, UNFINISHED, suggest};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::chain::Amount;
use crate::solve::simulate::{SampleCounts, SampledTotals};
use crate::value::{
    Distribution, Fault, List, Listing, SampleMoments, Sampled, Value, cut_off, pass_on_queries,
};

/// The distribution of `start` plus the tally with this `number`. `play_again` counts every value of it, and is
/// called only for a question that the `counts` cannot answer.
pub(crate) fn sampled_tally(
    number: usize,
    start: &Amount,
    counts: Option<&SampleCounts>,
    seed: u64,
    play_again: impl Fn(&Budget) -> Result<SampleCounts, Fault> + Send + Sync + 'static,
    budget: &Budget,
) -> Result<Arc<dyn Distribution>, Fault> {
    let own_start = start.clone();
    let listed = move |counts: &SampleCounts, budget: &Budget| {
        let Some(totals) = counts.totals(number).and_then(SampledTotals::counts) else { return Ok(None) };
        let totals = totals.map(|(earned, count)| Ok((earned.plus(&own_start)?, count)));
        let mut totals = totals.collect::<Result<Vec<_>, Fault>>()?;
        totals.sort_unstable();
        let values = totals.into_iter().map(|(total, count)| (total.number().clone().into(), count));
        let unfinished = (Value::text(UNFINISHED), counts.unfinished);
        Ok::<_, Fault>(Some(
            Arc::new(Sampled::new("final", values, unfinished, seed, budget)?) as Arc<dyn Distribution>
        ))
    };
    if let Some(listed) = counts.map(|counts| listed(counts, budget)).transpose()?.flatten() {
        return Ok(listed);
    }
    let add_help = |fault| suggest("ask for `.mean` or `.sd`, or simulate fewer games", fault);
    let values = Arc::new(Deferred::new("final", add_help, move |budget| {
        Ok(listed(&play_again(budget)?, budget)?.expect("every value was counted"))
    }));
    let Some((counts, totals)) = counts.and_then(|counts| Some((counts, counts.totals(number)?))) else {
        return Ok(values);
    };
    let (games, unfinished) = (counts.games(), counts.unfinished);
    let moments = SampleMoments::of_power_sums(games - unfinished, totals.power_sums(), &start.to_ratio());
    Ok(Arc::new(ManyValues { moments, games, unfinished, values }))
}

/// A tally with so many values that the simulation has kept only its moments.
struct ManyValues {
    /// Of the games that finished.
    moments: SampleMoments,
    games: u64,
    unfinished: u64,
    values: Arc<Deferred>,
}

impl ManyValues {
    fn moments(&self) -> Result<&SampleMoments, Fault> {
        if self.unfinished > 0 {
            Err(cut_off(self.unfinished, &self.games.into()))
        } else {
            Ok(&self.moments)
        }
    }
}

impl Distribution for ManyValues {
    fn subject(&self) -> &str {
        "final"
    }

    fn is_deferred(&self) -> bool {
        true
    }

    pass_on_queries! {
        |this, budget, ask| ask(&*this.values);
        chance(outcome: Value) -> Number,
        at_most(bound: Number) -> Number,
        at_least(bound: Number) -> Number,
        min() -> Value,
        max() -> Value,
        mode() -> Value,
        quantile(share: Number) -> Value,
        outcomes() -> List,
        listing() -> Listing
    }

    fn mean(&self, _: &Budget) -> Result<Number, Fault> {
        Ok(self.moments()?.estimated_mean())
    }

    fn variance(&self, _: &Budget) -> Result<Number, Fault> {
        Ok(self.moments()?.estimated_variance())
    }

    fn sd(&self, _: &Budget) -> Result<Number, Fault> {
        Ok(self.moments()?.estimated_sd())
    }

    fn finished(&self, _: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        if self.unfinished == 0 {
            return Ok(None);
        }
        let all = self.values.clone();
        let finished = move |budget: &Budget| Ok(all.finished(budget)?.unwrap_or_else(|| all.clone()));
        let values = Arc::new(Deferred::new("final", |fault| fault, finished));
        Ok(Some(Arc::new(Self { unfinished: 0, values, ..*self })))
    }
}
