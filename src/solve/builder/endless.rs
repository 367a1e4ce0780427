//! Finds out early that the dice can keep a loop within one action going for ever.
//!
//! Such an action has ever longer ways, and listing them costs the square of their length. They are listed depth
//! first, so the present way follows one endless way further and further, and that one soon repeats itself. So the
//! repeating faces are played on, without any chances. If the loop ends after all, nothing is concluded.

use crate::budget::Budget;
use crate::solve::chain::Amount;
use crate::solve::urn::take_in_turn;
use crate::solve::{Copies, Die, Error, Halt, Limit, Multinomial, Next, Sampler, Urn, rank_of};

/// A loop is tested when it has made this many rolls, and again each time that they have doubled.
pub(super) const FIRST_TEST: usize = 16;

/// The chances of the ways that branch off one with so many rolls take gigabytes.
const MOST_ROLLS: usize = 20_000;

/// Stands for the last face of any die, since a die may grow from lap to lap.
const LAST: usize = usize::MAX;

/// Fails if `step` can be made to roll too often. `way` has each face so far, and how many it could have been.
#[cold]
pub(super) fn test(
    way: &[(usize, usize)],
    step: impl FnOnce(&mut dyn Sampler) -> Result<Next, Halt>,
) -> Result<(), Error> {
    // The first rolls may come before the loop, and the latest may be on their way out of it.
    let (settled, kept) = (way.len() / 4, &way[..way.len() - way.len() / 4]);
    let faces: Vec<usize> =
        kept.iter().map(|&(face, count)| if face + 1 == count { LAST } else { face }).collect();
    let middle = &faces[settled..];
    let period = (1..middle.len()).find(|period| middle.iter().zip(&middle[*period..]).all(|(a, b)| a == b));
    let mut sampler =
        Repeating { faces: &faces, period: period.unwrap_or(middle.len()), next: 0, branchings: 0 };
    step(&mut sampler).map(drop).map_err(Halt::into_error)
}

/// Gives `faces`, and then the last `period` of them again and again.
struct Repeating<'a> {
    faces: &'a [usize],
    period: usize,
    next: usize,
    /// The rolls so far that had more than one face.
    branchings: usize,
}

impl Sampler for Repeating<'_> {
    fn roll(&mut self, die: Die) -> Result<usize, Halt> {
        self.pick(die.weights.outcomes())
    }

    fn roll_several(&mut self, die: Die, several: &Multinomial, budget: &Budget) -> Result<Vec<usize>, Halt> {
        let hands = several.hands(die.weights, budget)?;
        Ok(hands.faces_of(self.pick(hands.weights.outcomes())?, several.count))
    }

    fn draw(&mut self, urn: &dyn Urn) -> Result<usize, Halt> {
        let copies = urn.copies();
        Ok(rank_of(&copies, self.pick(copies.len())?))
    }

    fn draw_several(&mut self, urn: &dyn Urn, count: usize, _: &Budget) -> Result<Copies, Halt> {
        let mut all = urn.copies();
        take_in_turn(&mut all, count, |most, cases| Ok(most.taken - self.pick(cases)? as u32))?;
        Ok(all)
    }

    fn pick(&mut self, count: usize) -> Result<usize, Halt> {
        if self.next == self.faces.len() {
            self.next -= self.period;
        }
        self.next += 1;
        self.branchings += usize::from(count > 1);
        Ok(self.faces[self.next - 1].min(count - 1))
    }

    fn earn(&mut self, _: usize, _: &Amount) -> Result<(), Halt> {
        Ok(())
    }

    fn lap(&mut self) -> Result<(), Halt> {
        if self.branchings > MOST_ROLLS { Err(Error::from(Limit::Rolls).into()) } else { Ok(()) }
    }
}
