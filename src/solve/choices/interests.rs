//! What each end is worth to each player, and which players want the same or the opposite.

use dashu_ratio::RBig;

use super::arena::Arena;
use super::{Aim, Choices, Measure, Strategy};
use crate::solve::Ending;
use crate::solve::chain::Reward;
use crate::value::Fault;

/// What floats are trusted with: the worth of any end, and that of both a gain and a loss.
const MOST_WORTH: f64 = 1e9;
const MOST_CANCELLED: f64 = 1e5;

/// One way to value a game: the worth of its end, plus what is counted on the way.
#[derive(Clone, PartialEq)]
pub(super) struct Stake {
    /// For each end; the first is that of endless play.
    pub ends: Vec<RBig>,
    pub counted: Option<Reward>,
    /// Whether some end was worth an approximate number, which `ends` holds as if it were exact.
    pub is_approximate: bool,
}

/// Players who want the same.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Side {
    pub stake: usize,
    pub maximises: bool,
}

pub(super) struct Interests {
    pub stakes: Vec<Stake>,
    /// For each seat that plays `Best`.
    pub sides: Vec<Option<Side>>,
    /// Whether only strategies count under which the game surely ends.
    pub must_end: bool,
}

impl Stake {
    /// A win counts 1 and another's win 0. A draw, and endless play, count an equal share, or 0 for a lone player.
    pub fn result(seat: usize, players: usize, endings: &[Option<Ending>]) -> Self {
        let share = if players == 1 { RBig::ZERO } else { RBig::ONE / RBig::from(players) };
        Self::with_draws_at(share, seat, endings)
    }

    pub fn count(counter: Reward, ends: usize) -> Self {
        Self { ends: vec![RBig::ZERO; ends], counted: Some(counter), is_approximate: false }
    }

    pub fn wins(seat: usize, endings: &[Option<Ending>]) -> Self {
        Self::with_draws_at(RBig::ZERO, seat, endings)
    }

    fn with_draws_at(draw: RBig, seat: usize, endings: &[Option<Ending>]) -> Self {
        let worth = |ending: &Option<Ending>| match ending {
            Some(Ending::Won(winner)) => RBig::from(u8::from(*winner == seat)),
            Some(Ending::Everyone) => RBig::ONE,
            Some(Ending::Nobody) | None => draw.clone(),
        };
        Self { ends: endings.iter().map(worth).collect(), counted: None, is_approximate: false }
    }

    /// What the player in `seat` plays for, or would if they played `Best`.
    pub fn of_aim(game: &dyn Choices, arena: &Arena, seat: usize) -> Result<Self, Fault> {
        let endings = &arena.lister.endings;
        match game.aim() {
            Aim::Win => Ok(Self::result(seat, game.strategies().len(), endings)),
            Aim::Mean { of: Measure::Count(counter), .. } => Ok(Self::count(counter, endings.len())),
            Aim::Mean { of: Measure::Score, .. } => {
                let (mut position, mut ends) = (game.start().0, vec![RBig::ZERO]);
                let mut is_approximate = false;
                for end in 1..endings.len() {
                    arena.lister.read_end(end, &mut position);
                    let score = game.score(&mut position)?;
                    is_approximate |= !score.is_exact();
                    ends.push(score.to_ratio().expect("a score is finite").into_owned());
                }
                Ok(Self { ends, counted: None, is_approximate })
            }
        }
    }

    /// Whether floats would miss small differences between such ends, or lose a mean in which they cancel.
    pub fn needs_fractions(&self) -> bool {
        let worths = || self.ends.iter().map(|end| end.to_f64().value());
        let (gain, loss) = (worths().fold(0.0, f64::max), -worths().fold(0.0, f64::min));
        gain.max(loss) > MOST_WORTH || gain.min(loss) > MOST_CANCELLED
    }

    fn is_opposite_of(&self, other: &Stake) -> bool {
        self.ends.iter().zip(&other.ends).all(|(a, b)| a + b == &self.ends[0] + &other.ends[0])
    }
}

impl Interests {
    pub fn new(game: &dyn Choices, arena: &Arena) -> Result<Self, Fault> {
        let maximises = !matches!(game.aim(), Aim::Mean { maximise: false, .. });
        let (mut stakes, mut sides) = (Vec::<Stake>::new(), vec![None; game.strategies().len()]);
        for (seat, _) in
            game.strategies().iter().enumerate().filter(|(_, strategy)| **strategy == Strategy::Best)
        {
            let own = Stake::of_aim(game, arena, seat)?;
            let stake = stakes.iter().position(|stake| *stake == own).unwrap_or(stakes.len());
            stakes.extend((stake == stakes.len()).then_some(own));
            sides[seat] = Some(Side { stake, maximises });
        }
        if let [first, second] = &stakes[..]
            && first.is_opposite_of(second)
        {
            stakes.pop();
            sides.iter_mut().flatten().for_each(|side| *side = Side { stake: 0, maximises: side.stake == 0 });
        }
        Ok(Self { stakes, sides, must_end: game.aim() != Aim::Win })
    }

    /// Whether they are neither shared nor strictly opposed.
    pub fn are_mixed(&self) -> bool {
        self.stakes.len() > 1
    }

    /// The side of the player who chooses in `state`.
    #[inline]
    pub fn side(&self, arena: &Arena, state: usize) -> Option<Side> {
        self.sides[arena.chooser(state)?]
    }

    pub fn distinct_sides(&self) -> Vec<Side> {
        self.sides.iter().flatten().fold(vec![], |mut sides, side| {
            sides.extend((!sides.contains(side)).then_some(*side));
            sides
        })
    }
}
