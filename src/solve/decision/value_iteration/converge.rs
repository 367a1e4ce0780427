//! Gauss-Seidel sweeps over a component, until its values converge or are seen to oscillate.

use super::component::{Component, LocalState};
use crate::budget::Stop;
use crate::solve::decision::action_values::tie_at;

/// The Bellman residual at which sweeping stops, relative to the size of the values: a few roundings of a float.
pub(super) const RESIDUAL: f64 = 1e-15;

/// After so many sweeps a state keeps its action as long as it ties. In a general-sum game, switching between
/// near-ties could otherwise go on for ever.
const SWEEPS_BEFORE_HOLDING_TIES: usize = 100;

/// If actions still switch after that, and so many sweeps do not cut the residual by a tenth, the values oscillate.
const WINDOW: usize = 40;

/// How often the held ties are broken by the usual rule again, once the values have converged.
const RELEASES: usize = 8;

/// The edges that may be followed in one component, some seconds of work, before policy iteration takes over.
const MOST_WORK: usize = 2_000_000_000;

/// With one reward function, policy iteration costs about as much as so many sweeps, and takes over if more are
/// forecast. But it solves all components again, so a small one may still follow `LITTLE_WORK` edges.
const WORTH_SWEEPING: usize = 5000;
const LITTLE_WORK: usize = 20_000_000;

/// Before so many sweeps the residual may only seem to stall, while values spread from the ends.
const SWEEPS_BEFORE_FORECAST: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convergence {
    Converged,
    Slow,
    Oscillating,
}

impl Component<'_> {
    /// Sweeps until the values converge; with `roughly`, only enough to start policy iteration from.
    pub fn converge(
        &mut self,
        roughly: bool,
        progress: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<Convergence, Stop> {
        let most = if roughly { 100 } else { (MOST_WORK / (self.edges.len() + 1)).clamp(1000, 50_000) };
        let outcome = match self.sweep_up_to(most, false, progress)? {
            // Best play is defined as the limit of Jacobi iteration, so that is tried before giving up.
            Convergence::Oscillating => {
                self.values
                    .chunks_mut(self.width)
                    .for_each(|values| values.copy_from_slice(&self.end_values[..self.width]));
                self.sweep_up_to(most, true, progress)?
            }
            outcome => outcome,
        };
        if outcome == Convergence::Converged && self.width > 1 {
            self.release_ties(most, progress)?;
        }
        Ok(outcome)
    }

    /// Two actions may come to tie only after many sweeps, and the first of them is then due all the same.
    fn release_ties(&mut self, most: usize, progress: &dyn Fn() -> Result<(), Stop>) -> Result<(), Stop> {
        for _ in 0..RELEASES {
            if !(0..self.states.len()).any(|place| self.holds_a_tie(self.states[place])) {
                break;
            }
            let converged = (self.values.clone(), self.states.clone());
            if self.sweep_up_to(most, false, progress)? != Convergence::Converged {
                (self.values, self.states) = converged;
                break;
            }
        }
        Ok(())
    }

    /// Weighs the actions of `state`, and gives the least value that ties with the best.
    #[inline]
    fn least_tied(&mut self, state: LocalState) -> f64 {
        let best = self.weigh(state);
        best - tie_at(best)
    }

    fn holds_a_tie(&mut self, state: LocalState) -> bool {
        state.chosen != state.first_action && {
            let least = self.least_tied(state);
            self.first_at_least(state, least) != state.chosen
        }
    }

    fn sweep_up_to(
        &mut self,
        most: usize,
        jacobi: bool,
        progress: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<Convergence, Stop> {
        let (mut last_change, mut last_rate) = (f64::INFINITY, 0.0);
        let (mut least, mut least_before) = (f64::INFINITY, f64::INFINITY);
        for sweep in 1..=most {
            if self.states.len() > 4096 || sweep % 256 == 0 {
                progress()?;
            }
            self.before.clone_from(&self.values);
            if self.width == 1 {
                self.sweep_one_reward()
            } else {
                self.sweep_rewards(sweep > SWEEPS_BEFORE_HOLDING_TIES, jacobi)
            }
            let change = self.change();
            if change <= RESIDUAL || self.edges.is_empty() {
                return Ok(Convergence::Converged);
            }
            let rate = change / std::mem::replace(&mut last_change, change);
            if self.width == 1
                && rate < 0.99
                && (rate - std::mem::replace(&mut last_rate, rate)).abs() < 0.02 * (1.0 - rate)
            {
                // Aitken extrapolation: the changes shrink by a steady factor, so their sum is known.
                // A bad guess only costs sweeps.
                self.values
                    .iter_mut()
                    .zip(&self.before)
                    .for_each(|(value, before)| *value += (*value - before) * rate / (1.0 - rate));
                (last_change, last_rate) = (f64::INFINITY, -1.0);
            }
            least = least.min(change);
            if sweep % WINDOW == 0 {
                if std::mem::take(&mut self.switched)
                    && sweep > SWEEPS_BEFORE_HOLDING_TIES
                    && least > 0.9 * least_before
                {
                    return Ok(Convergence::Oscillating);
                }
                if self.width == 1 && sweep >= SWEEPS_BEFORE_FORECAST && self.is_slow(least, least_before) {
                    break;
                }
                (least_before, least) = (least_before.min(least), f64::INFINITY);
            }
        }
        Ok(Convergence::Slow)
    }

    /// Whether the residual would take too long to get small enough, at its pace over the last window. One that is
    /// nearly there is held up by rounding, and has no pace.
    fn is_slow(&self, residual: f64, before: f64) -> bool {
        let windows = WORTH_SWEEPING.max(LITTLE_WORK / self.edges.len()) / WINDOW;
        let pace = (residual / before).min(1.0);
        residual > 1000.0 * RESIDUAL
            && (0..windows.min(1000)).fold(residual, |left, _| left * pace) > RESIDUAL
    }

    /// The largest change in the latest sweep, relative to the size of its value.
    fn change(&self) -> f64 {
        self.values.iter().zip(&self.before).fold(0.0, |most, (now, before)| {
            let (change, size) = ((now - before).abs(), if now.abs() > 1.0 { now.abs() } else { 1.0 });
            if change > most * size { change / size } else { most }
        })
    }

    fn sweep_one_reward(&mut self) {
        for (place, state) in self.states.iter().enumerate() {
            let sign = f64::from(state.sign);
            let values =
                (state.first_action..state.end_action).map(|action| sign * self.action_value(action, 0, 1));
            self.values[place] =
                sign * values.fold(f64::NEG_INFINITY, |best, value| if value > best { value } else { best });
        }
    }

    /// Which of two tied actions is made matters to the others, so the rule for ties is part of each sweep.
    /// With `jacobi`, every state is updated from the values before the sweep.
    fn sweep_rewards(&mut self, hold_ties: bool, jacobi: bool) {
        for place in 0..self.states.len() {
            let state = self.states[place];
            if state.end_action - state.first_action > 1 {
                let least = self.least_tied(state);
                if !hold_ties || self.action_values[(state.chosen - state.first_action) as usize] < least {
                    self.states[place].chosen = self.first_at_least(state, least);
                    self.switched |= self.states[place].chosen != state.chosen;
                }
            }
            for reward in 0..self.width {
                let value = self.action_value(self.states[place].chosen, reward, self.width);
                (if jacobi { &mut self.before } else { &mut self.values })[place * self.width + reward] =
                    value;
            }
        }
        if jacobi {
            std::mem::swap(&mut self.values, &mut self.before);
        }
    }
}
