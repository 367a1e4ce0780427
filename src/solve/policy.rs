//! The actions that the players' strategies take. With them, a model induces a Markov chain.

use std::sync::{Arc, OnceLock};

use super::decision::Solution;
use super::{Action, Actions, Error, Halt, MOVER, Model, Sampler, Strategy};

type Solve<'a> = dyn Fn(&[i64]) -> Result<Arc<Solution>, Error> + Sync + 'a;

/// All threads of a simulation share one. The default knows no best play.
#[derive(Default)]
pub(crate) struct Policy<'a> {
    solve: Option<&'a Solve<'a>>,
    solution: OnceLock<Result<Arc<Solution>, Error>>,
}

impl<'a> Policy<'a> {
    /// `solve` is called with the state in which a `Best` player first has a choice, so that a game too large to
    /// solve can be played up to there.
    pub fn new(solve: &'a Solve<'a>) -> Self {
        Self { solve: Some(solve), solution: OnceLock::new() }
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
        let Some(solve) = self.solve else { return Ok(None) };
        let solution = self.solution.get_or_init(|| solve(state)).as_ref().map_err(Error::clone)?;
        Ok(Some(solution.choice_in(model, state)))
    }
}
