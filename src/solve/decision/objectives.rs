//! Each player's reward function, and whether the game is cooperative, zero-sum or general-sum.

use std::cmp::Ordering;

use dashu_base::Sign;
use dashu_ratio::RBig;

use crate::solve::Ending;
use crate::solve::builder::StateSpace;
use crate::solve::chain::{Amount, Reward};
use crate::solve::{Error, Model, Objective, Strategy};

/// Beyond this reward, values that differ by 1e-5 would tie in floats.
pub(crate) const MOST_REWARD: f64 = 1e9;

/// Gains and losses that both pass this may cancel, and leave a rounding error above the promised 1e-10.
const MOST_CANCELLED: f64 = 1e5;

/// Gains and losses that both pass this may leave a rounding error near the 1e-12 within which actions tie.
const MOST_CANCELLED_IN_TIES: f64 = 100.0;

/// A terminal reward for each end, plus a reward that is earned on the way.
#[derive(Clone)]
pub(in crate::solve) struct RewardFunction {
    /// For each end; the first is that of endless play.
    pub ends: Vec<RBig>,
    pub step_reward: Option<Reward>,
    /// What each transition earns of that, if there is one.
    pub amounts: Vec<Amount>,
    /// Whether some end was worth an approximate number, which `ends` holds as if it were exact.
    pub is_approximate: bool,
}

/// Players with the same reward function, given by its index.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Coalition {
    pub reward: usize,
    pub maximises: bool,
}

pub(super) struct Objectives {
    pub rewards: Vec<RewardFunction>,
    /// For each seat that plays `Best`.
    pub coalitions: Vec<Option<Coalition>>,
    /// Whether only proper policies count: those under which the game surely ends.
    pub proper_only: bool,
}

impl RewardFunction {
    /// A win counts 1 and another's win 0. A draw, and endless play, count an equal share, or 0 for a lone player.
    pub fn result(seat: usize, players: usize, endings: &[Option<Ending>]) -> Self {
        let share = if players == 1 { RBig::ZERO } else { RBig::ONE / RBig::from(players) };
        Self::with_draws_at(share, seat, endings)
    }

    pub fn total(earned: Reward, space: &StateSpace) -> Self {
        let amounts = space.transitions().iter().map(|transition| transition.rewards.of(earned)).collect();
        let ends = vec![RBig::ZERO; space.successors.endings.len()];
        Self { ends, step_reward: Some(earned), amounts, is_approximate: false }
    }

    pub fn wins(seat: usize, endings: &[Option<Ending>]) -> Self {
        Self::with_draws_at(RBig::ZERO, seat, endings)
    }

    fn with_draws_at(draw: RBig, seat: usize, endings: &[Option<Ending>]) -> Self {
        let value = |ending: &Option<Ending>| match ending {
            Some(Ending::Won(winner)) => RBig::from(u8::from(*winner == seat)),
            Some(Ending::Everyone) => RBig::ONE,
            Some(Ending::Nobody) | None => draw.clone(),
        };
        Self {
            ends: endings.iter().map(value).collect(),
            step_reward: None,
            amounts: vec![],
            is_approximate: false,
        }
    }

    /// What the player in `seat` plays for, or would if they played `Best`.
    pub fn of_objective(model: &dyn Model, space: &StateSpace, seat: usize) -> Result<Self, Error> {
        let endings = &space.successors.endings;
        match model.objective() {
            Objective::Win => Ok(Self::result(seat, model.strategies().len(), endings)),
            Objective::Mean { of, .. } if let Some(earned) = of.step_reward(seat) => {
                Ok(Self::total(earned, space))
            }
            Objective::Mean { .. } => {
                let (mut position, mut ends) = (model.start().0, vec![RBig::ZERO]);
                let mut is_approximate = false;
                for end in 1..endings.len() {
                    space.successors.read_end(end, &mut position);
                    let score = model.terminal_reward(&position)?;
                    is_approximate |= !score.is_exact();
                    ends.push(score.to_ratio().expect("a score is finite").into_owned());
                }
                Ok(Self { ends, step_reward: None, amounts: vec![], is_approximate })
            }
        }
    }

    pub fn is_tally(&self) -> bool {
        self.step_reward.is_some_and(|reward| !reward.is_count())
    }

    /// The largest gain and the largest loss among the ends, the amounts, and some `values` of states.
    fn extremes(&self, values: impl Iterator<Item = f64>) -> (f64, f64) {
        let all =
            self.ends.iter().map(|end| end.to_f64().value()).chain(self.amounts.iter().map(Amount::to_f64));
        all.chain(values).fold((0.0, 0.0), |(gain, loss), value| (value.max(gain), (-value).max(loss)))
    }

    /// The size of the largest gain or loss on one transition.
    pub fn largest_amount(&self) -> f64 {
        self.amounts.iter().map(|amount| amount.to_f64().abs()).fold(0.0, f64::max)
    }

    /// Whether gains and losses may cancel on the way.
    pub fn has_both_signs(&self) -> bool {
        [Ordering::Less, Ordering::Greater]
            .iter()
            .all(|sign| self.amounts.iter().any(|amount| amount.number().sign() == *sign))
    }

    /// Whether floats would miss small differences between such rewards, or lose a mean in which they cancel.
    pub fn needs_fractions(&self) -> bool {
        let (gain, loss) = self.extremes(std::iter::empty());
        gain.max(loss) > MOST_REWARD || gain.min(loss) > MOST_CANCELLED
    }

    /// The same for the `values` that a tally adds up to. In a small game, fractions also keep ties from rounding.
    pub fn totals_need_fractions(&self, values: impl Iterator<Item = f64>, is_small: bool) -> bool {
        let (gain, loss) = if self.is_tally() { self.extremes(values) } else { return false };
        gain.min(loss) > if is_small { MOST_CANCELLED_IN_TIES } else { MOST_CANCELLED }
    }

    fn is_same_as(&self, other: &RewardFunction) -> bool {
        self.ends == other.ends && self.amounts == other.amounts
    }

    fn is_opposite_of(&self, other: &RewardFunction) -> bool {
        self.ends.iter().zip(&other.ends).all(|(a, b)| a + b == &self.ends[0] + &other.ends[0])
            && self.amounts.iter().zip(&other.amounts).all(|(a, b)| *a == b.times(Sign::Negative))
    }
}

impl Objectives {
    pub fn new(model: &dyn Model, space: &StateSpace) -> Result<Self, Error> {
        let maximises = model.objective().maximises();
        let (mut rewards, mut coalitions) =
            (Vec::<RewardFunction>::new(), vec![None; model.strategies().len()]);
        for (seat, _) in
            model.strategies().iter().enumerate().filter(|(_, strategy)| **strategy == Strategy::Best)
        {
            let own = RewardFunction::of_objective(model, space, seat)?;
            let reward = rewards.iter().position(|reward| reward.is_same_as(&own)).unwrap_or(rewards.len());
            rewards.extend((reward == rewards.len()).then_some(own));
            coalitions[seat] = Some(Coalition { reward, maximises });
        }
        if let [first, second] = &rewards[..]
            && first.is_opposite_of(second)
        {
            rewards.pop();
            coalitions.iter_mut().flatten().for_each(|coalition| {
                *coalition = Coalition { reward: 0, maximises: maximises == (coalition.reward == 0) }
            });
        }
        Ok(Self { rewards, coalitions, proper_only: model.objective() != Objective::Win })
    }

    /// Whether the game is general-sum: neither cooperative nor zero-sum.
    pub fn are_general_sum(&self) -> bool {
        self.rewards.len() > 1
    }

    /// The coalition of the player who chooses in `state`.
    #[inline]
    pub fn coalition(&self, space: &StateSpace, state: usize) -> Option<Coalition> {
        self.coalitions[space.chooser(state)?]
    }

    pub fn distinct_coalitions(&self) -> Vec<Coalition> {
        self.coalitions.iter().flatten().fold(vec![], |mut coalitions, coalition| {
            coalitions.extend((!coalitions.contains(coalition)).then_some(*coalition));
            coalitions
        })
    }
}
