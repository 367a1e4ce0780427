//! The shells under which the ball may be, kept up in constant time for each swap or lift.

use super::action::ShellAction;
use crate::budget::{Budget, Stop};

pub(crate) struct Candidates {
    /// A shell is a candidate if its mark is `current`, so that seeing the ball clears all others at once.
    marks: Vec<u32>,
    current: u32,
    size: usize,
}

impl Candidates {
    pub fn all(count: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut marks = budget.filled(1, count + 1)?;
        marks[0] = 0;
        Ok(Self { marks, current: 1, size: count })
    }

    pub fn is_empty(&self) -> bool {
        self.size == 0
    }

    /// Ascending.
    pub fn iter(&self) -> impl Iterator<Item = i64> {
        (1..self.marks.len() as i64).filter(|shell| self.has(*shell)).take(self.size)
    }

    /// Says whether `action` changed anything. Every action reads the same backwards in time.
    pub fn apply(&mut self, action: &ShellAction) -> bool {
        let size = self.size;
        match *action {
            ShellAction::Swap(a, b) => {
                self.marks.swap(a as usize, b as usize);
                return self.has(a) != self.has(b);
            }
            ShellAction::Ball(shell) => {
                let possible = self.has(shell);
                (self.current, self.size) = (self.current + 1, 0);
                self.set(shell, possible);
            }
            ShellAction::Empty(shell) => self.set(shell, false),
            ShellAction::Shuffle(ref shells) => {
                if shells.iter().any(|shell| self.has(*shell)) {
                    shells.iter().for_each(|shell| self.set(*shell, true));
                }
            }
        }
        self.size != size
    }

    /// The same as `iter`, from what it gave `before` the latest `action`, without a look at every shell.
    pub fn updated(&self, before: impl Iterator<Item = i64>, action: &ShellAction) -> Vec<i64> {
        let named = match action {
            ShellAction::Swap(a, b) => &[*a, *b],
            ShellAction::Shuffle(shells) => &shells[..],
            ShellAction::Ball(_) | ShellAction::Empty(_) => &[],
        };
        let mut shells: Vec<i64> =
            before.chain(named.iter().copied()).filter(|shell| self.has(*shell)).collect();
        // This sort takes one pass over the part that is in order.
        shells.sort();
        shells.dedup();
        shells
    }

    fn has(&self, shell: i64) -> bool {
        self.marks[shell as usize] == self.current
    }

    fn set(&mut self, shell: i64, candidate: bool) {
        self.size = self.size + usize::from(candidate) - usize::from(self.has(shell));
        self.marks[shell as usize] = if candidate { self.current } else { 0 };
    }
}
