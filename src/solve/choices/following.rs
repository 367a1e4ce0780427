//! A game with choices, played by its strategies.

use std::sync::atomic::{AtomicBool, Ordering};

use super::solution::Solution;
use super::{Choices, Move, Moves, Strategy};
use crate::solve::{Ending, Game, Halt, Layout, MOVER, Next, Roller};
use crate::value::{Fault, FaultKind};

pub(super) struct Following<'a> {
    game: &'a dyn Choices,
    only_move: Option<Move>,
    solution: Option<&'a Solution>,
    missed_solution: AtomicBool,
}

impl<'a> Following<'a> {
    /// Without a `solution`, play fails as soon as a `Best` player has a choice.
    pub fn new(game: &'a dyn Choices, solution: Option<&'a Solution>) -> Self {
        Self { game, only_move: game.only_move(), solution, missed_solution: AtomicBool::new(false) }
    }

    /// Whether play has failed for that reason.
    pub fn missed_solution(&self) -> bool {
        self.missed_solution.load(Ordering::Relaxed)
    }

    fn choose(&self, position: &mut [i64], roller: &mut dyn Roller) -> Result<Move, Halt> {
        let mut legal = Moves::new();
        self.game.legal(position, &mut legal)?;
        if let [only] = legal[..] {
            return Ok(only);
        }
        let index = match (self.game.strategies()[position[MOVER] as usize], self.solution) {
            (Strategy::Random, _) => roller.pick(legal.len())?,
            (Strategy::Own, _) => self.game.own_choice(position, &legal)?,
            (Strategy::Best, Some(solution)) => solution.choice_in(self.game, position),
            (Strategy::Best, None) => {
                self.missed_solution.store(true, Ordering::Relaxed);
                return Err(Fault::new(FaultKind::Value, "best play is not known yet").into());
            }
        };
        Ok(legal[index])
    }
}

impl Game for Following<'_> {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        self.game.start()
    }

    fn step(&self, position: &mut [i64], roller: &mut dyn Roller) -> Result<Next, Halt> {
        let chosen = self.only_move.map_or_else(|| self.choose(position, roller), Ok)?;
        self.game.make(position, chosen, roller)
    }

    fn play_out(&self, position: &mut [i64], roller: &mut dyn Roller) -> Option<Result<(Ending, u64), Halt>> {
        self.only_move.map(|only| self.game.play_out(position, only, roller))
    }

    fn layout(&self) -> &dyn Layout {
        self.game
    }
}
