//! Plays a few games with a fixed seed, in which `Best` players move at random.

use crate::budget::Budget;
use crate::solve::chain::Amount;
use crate::solve::random::Stream;
use crate::solve::urn::draw_one_by_one;
use crate::solve::{
    Actions, Copies, Die, Ending, Error, Halt, Imprecision, Limit, MOVER, Multinomial, Next, Sampler,
    Strategy, Structure, Urn,
};

/// Games are played until there are so many, and so many steps; the second is also the most in one game.
const GAMES: usize = 8;
const STEPS: usize = if cfg!(test) { 200 } else { 5000 };

/// The most laps of loops in one step.
const LAPS: usize = 100_000;

pub(super) struct Sample {
    /// Each game's states, and whether a turn has ended before each.
    pub games: Vec<Vec<(Vec<i64>, bool)>>,
    pub endings: Vec<Ending>,
}

impl Sample {
    /// Fails if most games are very long, since sweeps would then be too slow.
    pub fn from(root: &[i64], model: &dyn Structure, budget: &Budget) -> Result<Self, Error> {
        let mut sample = Self { games: vec![], endings: vec![] };
        let (mut dice, mut steps, mut unfinished) =
            (Dice { stream: Stream::of_dice(0), laps: 0, budget }, 0, 0);
        while sample.games.len() < GAMES || steps < STEPS {
            let mut game = vec![(root.to_vec(), false)];
            let ending = loop {
                budget.check()?;
                let mut state = game[game.len() - 1].0.clone();
                match dice.step(&mut state, model).map_err(Halt::into_error)? {
                    Next::Over(ending) => break Some(ending),
                    _ if game.len() == STEPS => break None,
                    next => game.push((state, next == Next::NewTurn)),
                }
            };
            (steps, unfinished) = (steps + game.len(), unfinished + usize::from(ending.is_none()));
            if 2 * unfinished > GAMES {
                return Err(Imprecision::Unverified.into());
            }
            sample.endings.extend(ending.filter(|ending| !sample.endings.contains(ending)));
            sample.games.push(game);
        }
        Ok(sample)
    }
}

struct Dice<'a> {
    stream: Stream,
    laps: usize,
    budget: &'a Budget,
}

impl Dice<'_> {
    fn step(&mut self, state: &mut [i64], model: &dyn Structure) -> Result<Next, Halt> {
        let mut enabled = Actions::new();
        model.actions(state, &mut enabled)?;
        let is_own = enabled.len() > 1 && model.strategies()[state[MOVER] as usize] == Strategy::Own;
        let index = if is_own { model.own_choice(state, &enabled)? } else { self.pick(enabled.len())? };
        self.laps = 0;
        model.step(state, enabled[index], self)
    }
}

impl Sampler for Dice<'_> {
    fn roll(&mut self, die: Die) -> Result<usize, Halt> {
        Ok(self.stream.face(die.weights, self.budget)?)
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, _: &Budget) -> Result<Vec<usize>, Halt> {
        let mut faces = (0..several.count).map(|_| self.roll(die)).collect::<Result<Vec<_>, _>>()?;
        faces.sort_unstable();
        Ok(faces)
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        self.pick(urn.size())
    }

    fn draw_several(&mut self, urn: &dyn Urn, count: usize, _: &Budget) -> Result<Copies, Halt> {
        draw_one_by_one(urn, count, |size| self.pick(size))
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        Ok(if count > 1 { self.stream.index(count) } else { 0 })
    }

    fn earn(&mut self, _: usize, _: &Amount) -> Result<(), Halt> {
        Ok(())
    }

    fn lap(&mut self) -> Result<(), Halt> {
        self.laps += 1;
        if self.laps < LAPS { Ok(()) } else { Err(Error::from(Limit::Rolls).into()) }
    }
}
