//! What the engine must know of a game: a turn-based stochastic game, given by its successor function.
//!
//! With one player it is a Markov decision process, and without choices a Markov chain. Users call a state
//! a position, and an action a move.

use std::any::Any;

use smallvec::SmallVec;

use super::chain::{Amount, Reward};
use super::{Copies, Error, Multinomial, Structure, Urn};
use crate::budget::{Budget, Stop};
use crate::number::{Number, Weights};

/// A state is a row of whole numbers, of one length in each model. This one is the seat to act, from 0.
pub(crate) const MOVER: usize = 0;

/// Names an action in a way that only its model understands.
pub(crate) type Action = u64;

/// In the order that breaks ties.
pub(crate) type Actions = SmallVec<[Action; 16]>;

/// Chance is a callback, so that one `step` serves solving, simulation and replay. A game without choices needs
/// only `start` and `step`, and has the one action 0.
pub(crate) trait Model {
    /// The initial state, and the result if the game is over before it starts.
    fn start(&self) -> (Vec<i64>, Option<Ending>);

    /// Takes `action`, with as many rolls as it needs. If it halts, `state` is as it was.
    fn step(&self, state: &mut [i64], action: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt>;

    /// If play may begin with a setup: the number of a state that is 1 before it, and 0 ever after. The setup is the
    /// one action of such a state. It counts no turn, even if it ends the game, and else gives `Next::SameTurn`.
    fn setup_flag(&self) -> Option<usize> {
        None
    }

    #[inline]
    fn is_before_setup(&self, state: &[i64]) -> bool {
        self.setup_flag().is_some_and(|flag| state[flag] != 0)
    }

    /// Whether any state after the setup could have another action than 0.
    fn has_choices(&self) -> bool {
        false
    }

    /// Adds the actions that are enabled in `state`, of which there is at least one.
    fn actions(&self, _state: &[i64], actions: &mut Actions) -> Result<(), Error> {
        actions.push(0);
        Ok(())
    }

    /// One for each seat, if there are choices or an objective other than winning.
    fn strategies(&self) -> &[Strategy] {
        &[]
    }

    /// Which of several `enabled` actions a mover with `Strategy::Own` takes, as an index.
    fn own_choice(&self, _state: &[i64], _enabled: &[Action]) -> Result<usize, Error> {
        Ok(0)
    }

    fn objective(&self) -> Objective {
        Objective::Win
    }

    /// The reward for ending in `state`, under `Measure::Score`.
    fn terminal_reward(&self, _state: &[i64]) -> Result<Number, Error> {
        Ok(Number::ZERO)
    }

    /// Whether `action` counts towards the limit on a play, as rolls do. That stops a game without dice too.
    fn counts_towards_limit(&self, _action: Action) -> bool {
        false
    }

    /// Symmetry reduction: replaces `state` by the one that stands for all that play alike.
    /// It must not change which actions are enabled.
    fn canonicalize(&self, _state: &mut [i64]) {}

    /// The places of a state that actions only add to, and on which nothing depends.
    fn write_only(&self) -> &[usize] {
        &[]
    }

    /// A lower bound on the number of canonical states, so that a huge game is refused at once.
    fn fewest_states(&self) -> f64 {
        1.0
    }

    /// If the model can tell more of its rules. Outside a simulation, all its states must be canonical.
    fn structure(&self) -> Option<&dyn Structure> {
        None
    }
}

/// Decides the chance events of a `step`, and hears what it earns.
pub(crate) trait Sampler {
    /// Gives the index of an outcome of `die`.
    fn roll(&mut self, die: Die) -> Result<usize, Halt>;

    /// One roll of several like dice. Gives the index of each outcome, ascending.
    fn roll_several(&mut self, die: Die, several: &Multinomial, budget: &Budget) -> Result<Vec<usize>, Halt>;

    /// Rolls a die of which only the `weights` are known. Some may be 0, and their sum is from 1 to `u32::MAX`. It must
    /// go as `roll` does with the others in lowest terms. A sampler that needs the die itself gives `None`.
    fn roll_loaded(&mut self, _weights: &[u32]) -> Result<Option<usize>, Halt> {
        Ok(None)
    }

    /// Draws one item of an urn that is not empty, which is one roll. Gives the rank of any copy of it, from 0.
    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt>;

    /// One roll that draws `count` items, which the urn holds. Gives how many of each different item are taken.
    fn draw_several(&mut self, urn: &dyn Urn, count: usize, budget: &Budget) -> Result<Copies, Halt>;

    /// Picks evenly from 0 to `count` - 1, which is no roll.
    fn pick(&mut self, count: usize) -> Result<usize, Halt>;

    /// Adds to one of the model's tallies, which are rewards and no part of a state.
    fn earn(&mut self, tally: usize, amount: &Amount) -> Result<(), Halt>;

    /// Hears of each lap of a loop that may have no end, and can stop it.
    fn lap(&mut self) -> Result<(), Halt> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Die<'a> {
    /// Whole numbers.
    pub weights: &'a Weights,
    /// What the outcomes stand for, for a sampler that reports them. The engine never looks.
    pub faces: &'a dyn Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Best,
    Random,
    /// One that the model itself knows.
    Own,
}

/// What `Strategy::Best` plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    Win,
    /// An expected reward. Only proper policies count: those under which the game surely ends. Among several
    /// players, all must be.
    Mean {
        of: Measure,
        maximise: bool,
    },
}

impl Objective {
    pub fn maximises(self) -> bool {
        !matches!(self, Self::Mean { maximise: false, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The total of a reward that is earned on the way.
    Total(Reward),
    /// That of a tally for each seat, of which this is the first.
    OwnTally(usize),
    /// The terminal reward.
    Score,
}

impl Measure {
    /// What the player in `seat` earns on the way.
    pub fn step_reward(self, seat: usize) -> Option<Reward> {
        match self {
            Self::Total(reward) => Some(reward),
            Self::OwnTally(first) => Some(Reward::tally(first + seat)),
            Self::Score => None,
        }
    }
}

/// What follows an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    SameTurn,
    NewTurn,
    Over(Ending),
}

impl Next {
    /// A different number for each.
    #[inline]
    pub fn code(self) -> i64 {
        match self {
            Self::SameTurn => -4,
            Self::NewTurn => -3,
            Self::Over(Ending::Nobody) => -2,
            Self::Over(Ending::Everyone) => -1,
            Self::Over(Ending::Won(seat)) => seat as i64,
        }
    }

    /// The ending that has this `code`, if any has.
    #[inline]
    pub fn ending_of(code: i64) -> Option<Ending> {
        match code {
            0.. => Some(Ending::Won(code as usize)),
            -1 => Some(Ending::Everyone),
            -2 => Some(Ending::Nobody),
            _ => None,
        }
    }
}

/// Ordered as the outcomes of `winner` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ending {
    /// By this seat.
    Won(usize),
    Everyone,
    /// A draw, or a loss for all.
    Nobody,
}

/// Why a step was not completed.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The sampler has stopped the step, as when a play has no more dice.
    CutOff,
    /// Boxed, so that the result of a step stays small.
    Error(Box<Error>),
}

impl Halt {
    /// For a sampler that never stops a step.
    pub fn into_error(self) -> Error {
        match self {
            Self::Error(error) => *error,
            Self::CutOff => unreachable!("this sampler never stops a step"),
        }
    }
}

impl From<Error> for Halt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Error(Box::new(error))
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Error::from(stop).into()
    }
}

/// Copies `from` to the start of `to`. States are short and were just written word by word, which makes
/// the wide loads of `memcpy` wait.
#[inline]
pub(crate) fn copy_state(to: &mut [i64], from: &[i64]) {
    if from.len() > 16 {
        return to[..from.len()].copy_from_slice(from);
    }
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
        std::hint::black_box(());
    }
}
