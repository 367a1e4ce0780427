//! The actions that the players' strategies take. With them, a model induces a Markov chain.

use smallvec::SmallVec;

use super::{Action, Actions, Error, Halt, MOVER, Model, Sampler, Strategy};

pub(crate) trait BestChoices: Sync {
    /// Which of the enabled actions is best in a canonical state that play can come to.
    fn choice_in(&self, state: &[i64]) -> Result<usize, Error>;

    /// Fails if it is known by now that the states which best play comes to are too many to list.
    fn check_listing(&self) -> Result<(), Error>;
}

/// All threads of a simulation share one. The default knows no best play.
#[derive(Default)]
pub(crate) struct Policy<'a> {
    best: Option<&'a dyn BestChoices>,
}

impl<'a> Policy<'a> {
    pub fn new(best: &'a dyn BestChoices) -> Self {
        Self { best: Some(best) }
    }

    pub(super) fn check_listing(&self) -> Result<(), Error> {
        self.best.map_or(Ok(()), BestChoices::check_listing)
    }

    /// `None` if a `Best` player has a choice, and this policy knows no best play.
    #[inline]
    pub fn choose(
        &self,
        model: &(impl Model + ?Sized),
        state: &[i64],
        sampler: &mut impl Sampler,
    ) -> Result<Option<Action>, Halt> {
        if !model.has_choices() && !model.is_before_setup(state) {
            return Ok(Some(0));
        }
        let mut enabled = Actions::new();
        model.actions(state, &mut enabled)?;
        self.choose_among(&enabled, model, state, sampler)
    }

    /// The same for a caller that has listed the `enabled` actions.
    #[inline]
    pub fn choose_among(
        &self,
        enabled: &[Action],
        model: &(impl Model + ?Sized),
        state: &[i64],
        sampler: &mut impl Sampler,
    ) -> Result<Option<Action>, Halt> {
        if let [only] = enabled {
            return Ok(Some(*only));
        }
        let index = match model.strategies()[state[MOVER] as usize] {
            Strategy::Random => Some(sampler.pick(enabled.len())?),
            Strategy::Own => Some(model.own_choice(state, enabled)?),
            Strategy::Best => self.best_choice(model, state)?,
        };
        Ok(index.map(|index| enabled[index]))
    }

    /// The index of the best among the actions of `state`, if this policy knows best play.
    pub(super) fn best_choice(
        &self,
        model: &(impl Model + ?Sized),
        state: &[i64],
    ) -> Result<Option<usize>, Error> {
        let Some(best) = self.best else { return Ok(None) };
        let mut canonical: SmallVec<[i64; 32]> = SmallVec::from_slice(state);
        model.canonicalize(&mut canonical);
        best.choice_in(&canonical).map(Some)
    }
}
