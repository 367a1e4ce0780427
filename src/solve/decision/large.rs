//! Hands a large game to the layered solver, and keeps its solution for all the starts that it covers.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::BestPlay;
use crate::budget::{Budget, Stop};
use crate::number::Number;
use crate::solve::analysis::{Endings, Precision};
use crate::solve::builder::BYTES_PER_STATE;
use crate::solve::chain::{Amount, Reward};
use crate::solve::layered::Layered;
use crate::solve::{Error, Growth, Model, Structure};

/// A game with fewer edges is listed in a hundredth of a second, and every question about it is then quick.
const LARGE: usize = 100_000;

/// A guess at the share of a game's states that best play can come to.
pub(super) const SHARE_PLAYED: f64 = 0.5;

#[derive(Clone)]
pub(crate) struct Large(Arc<RwLock<Layered>>);

impl Large {
    pub(super) fn read(&self) -> RwLockReadGuard<'_, Layered> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn write(&self) -> RwLockWriteGuard<'_, Layered> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails at once if this `share` of all the states would not fit in a list.
    pub(super) fn check_listing(&self, share: f64, budget: &Budget) -> Result<(), Error> {
        let positions = self.read().positions();
        let fits = budget.reserve((positions as f64 * share * BYTES_PER_STATE) as usize);
        fits.map_err(|stop| Error::from(stop).blame(|| Growth::Listing(positions)))
    }
}

impl BestPlay {
    /// The layered solution of all that follows from `root`; with `tries_all`, by any action there. `None` if the game
    /// is small, or not of a kind that this solver can prove.
    pub(super) fn large(
        &self,
        model: &dyn Model,
        root: &[i64],
        tries_all: bool,
        budget: &Budget,
    ) -> Result<Option<Large>, Error> {
        let Some(structure) =
            model.structure().filter(|it| self.precision == Precision::Floating && Layered::suits(*it))
        else {
            return Ok(None);
        };
        let shared = &mut *self.shared.large.lock().unwrap_or_else(PoisonError::into_inner);
        // Where the layered solver has been, a start costs less than listing even a few thousand edges.
        let edges = if shared.is_some() { self.worth_sharing } else { LARGE };
        #[cfg(test)]
        let edges = crate::testing::threshold(edges);
        if self.is_listed_within(edges, model, root, budget)? {
            return Ok(None);
        }
        if !shared.as_ref().map_or(Ok(false), |it| it.write().cover(root, tries_all, structure, budget))? {
            let solution = Layered::solve(root, tries_all, structure, budget);
            let Some(solution) = solution.map_err(|error| self.blame(error))? else { return Ok(None) };
            *shared = Some(Large(Arc::new(RwLock::new(solution))));
        }
        #[cfg(test)]
        crate::testing::LAYERED.set(crate::testing::LAYERED.get() + 1);
        Ok(shared.clone())
    }

    /// The same from the start.
    pub(super) fn large_from_start(
        &self,
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<Option<&Large>, Error> {
        let from_start = self.large_from_start.get_or_try(|| match model.start() {
            (start, None) => self.large(model, &start, false, budget),
            (_, Some(_)) => Ok(None),
        });
        from_start.map(Option::as_ref)
    }

    fn ask_large<T>(
        &self,
        model: &dyn Model,
        budget: &Budget,
        ask: impl FnOnce(&mut Layered, &[i64], &dyn Structure) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let both = self.large_from_start(model, budget)?.zip(model.structure());
        both.map_or(Ok(None), |(solution, model)| ask(&mut solution.write(), &model.start().0, model))
    }

    /// These three are as in `Shortcut`.
    pub fn surely_ends(&self, model: &dyn Model, budget: &Budget) -> Result<bool, Error> {
        Ok(self.large_from_start(model, budget)?.is_some())
    }

    pub fn endings(&self, model: &dyn Model, budget: &Budget) -> Result<Option<Endings>, Error> {
        let listing = self.large_from_start(model, budget)?.map(|it| it.check_listing(SHARE_PLAYED, budget));
        let last_resort = matches!(listing, Some(Err(Error::Outgrown(Stop::Memory(_), _))));
        self.ask_large(model, budget, |solution, start, model| {
            solution.endings(start, last_resort, model, budget)
        })
    }

    pub fn mean(
        &self,
        reward: Reward,
        start: &Amount,
        model: &dyn Model,
        budget: &Budget,
    ) -> Result<Option<Number>, Error> {
        self.ask_large(model, budget, |solution, state, model| {
            solution.mean(reward, start.to_f64(), state, model, budget)
        })
    }
}
