//! What is summed over a game, and what the players who play best make of it.

use crate::solve::chain::Reward;
use crate::solve::decision::RewardFunction;
use crate::solve::{Ending, Error, MOVER, Measure, Objective, Strategy, Structure};

use super::space::Space;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Payoff {
    /// What the endings are worth that are not worth 0.
    ends: Vec<(Ending, f64)>,
    pub earned: Option<Reward>,
    /// Whether the model's terminal reward counts.
    is_score: bool,
    /// Whether it changes its sign when the table is turned. Otherwise it stays the same.
    pub is_odd: bool,
}

/// A constant, plus multiples of payoffs.
#[derive(Default)]
pub(super) struct Combination {
    pub constant: f64,
    pub parts: Vec<(f64, Payoff)>,
}

/// The one payoff that all `Best` players care about.
#[derive(Clone, PartialEq)]
pub(super) struct Aim {
    pub payoff: Payoff,
    /// For each seat, -1 if it plays for less of it, and else 1.
    pub signs: Vec<f64>,
}

impl Payoff {
    pub fn total(reward: Reward) -> Self {
        Self { earned: Some(reward), ..Self::default() }
    }

    /// What the player in `seat` would aim at, if it is a mean.
    pub fn of_measure(measure: Measure, seat: usize) -> Self {
        Self { earned: measure.step_reward(seat), is_score: measure == Measure::Score, ..Self::default() }
    }

    #[inline]
    pub fn of_end(&self, ending: Ending, state: &[i64], model: &dyn Structure) -> Result<f64, Error> {
        if self.is_score {
            debug_assert_eq!(state[MOVER], 0, "only a lone player has a score");
            return Ok(model.terminal_reward(state)?.to_f64());
        }
        Ok(self.ends.iter().find(|(own, _)| *own == ending).map_or(0.0, |(_, worth)| *worth))
    }
}

impl Combination {
    pub fn of(payoff: Payoff) -> Self {
        Self { constant: 0.0, parts: vec![(1.0, payoff)] }
    }

    /// The mean `worth` of the ending, given that play ends. Its payoffs are in a normal form, so that like questions
    /// share them: in a game of two without draws, one serves for both chances of winning and for best play.
    pub fn of_endings(worth: impl Fn(Ending) -> f64, space: &Space) -> Self {
        let mirrored = |ending: Ending| match (ending, &space.plan.mirror) {
            (Ending::Won(seat), Some(_)) => Ending::Won(1 - seat),
            _ => ending,
        };
        let part = |ending: Ending, sign: f64| (worth(ending) + sign * worth(mirrored(ending))) / 2.0;
        let constant = space.endings.last().map_or(0.0, |last| part(*last, 1.0));
        let parts = [(1.0, constant), (-1.0, 0.0)].into_iter().filter_map(|(sign, constant)| {
            let ends = space.endings.iter().map(|ending| (*ending, part(*ending, sign) - constant));
            let mut ends: Vec<_> = ends.filter(|(_, worth)| *worth != 0.0).collect();
            // With a range of 1, actions tie as they do by their chances.
            let (least, most) =
                ends.iter().fold((0.0, 0.0), |(least, most), (_, it)| (it.min(least), it.max(most)));
            let unit = (most - least).copysign(ends.first()?.1);
            ends.iter_mut().for_each(|(_, worth)| *worth /= unit);
            Some((unit, Payoff { ends, is_odd: sign < 0.0, ..Payoff::default() }))
        });
        Self { constant, parts: parts.collect() }
    }

    /// What the player in `seat` plays for, or would if they played `Best`.
    pub fn of_result(seat: usize, space: &Space, model: &dyn Structure) -> Self {
        match model.objective() {
            Objective::Mean { of, .. } => Self::of(Payoff::of_measure(of, seat)),
            Objective::Win => {
                let result = |ending| RewardFunction::result(seat, model.strategies().len(), &[Some(ending)]);
                Self::of_endings(|ending| result(ending).ends[0].to_f64().value(), space)
            }
        }
    }
}

impl Aim {
    /// `None` if the game is neither cooperative nor zero-sum, as far as its endings show.
    pub fn of(space: &Space, model: &dyn Structure) -> Option<Self> {
        let seats = model.strategies().len();
        let best = || (0..seats).filter(|seat| model.strategies()[*seat] == Strategy::Best);
        let maximises = model.objective().maximises();
        let (mut payoff, mut signs) = (None, vec![1.0; seats]);
        for seat in best() {
            let mut parts = Combination::of_result(seat, space, model).parts;
            let (unit, own) = parts.pop().unwrap_or_default();
            if !parts.is_empty() || *payoff.get_or_insert_with(|| own.clone()) != own {
                return None;
            }
            signs[seat] = if (unit >= 0.0) == maximises { 1.0 } else { -1.0 };
        }
        Some(Self { payoff: payoff.unwrap_or_default(), signs })
    }
}
