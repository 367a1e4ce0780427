//! Checks that the actions can all be true, and finds those that contradict each other if not.

use super::action::ShellAction;
use super::candidates::Candidates;
use crate::budget::{Budget, Stop};
use crate::solve::meter::Meter;

/// A record of actions that can all be true.
pub(crate) struct Shells {
    pub count: usize,
    pub actions: Vec<ShellAction>,
    /// Where the ball may be at the end.
    pub candidates: Candidates,
}

/// `action` and `causes` are positions in the list of actions, from 0.
#[derive(Debug, PartialEq)]
pub(crate) enum ShellsError {
    NoSuchShell {
        action: usize,
        shell: i64,
    },
    SameShell {
        action: usize,
        shell: i64,
    },
    /// The causes are the latest first.
    Contradiction {
        action: usize,
        causes: Vec<usize>,
    },
    Stopped(Stop),
}

impl From<Stop> for ShellsError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Shells {
    pub fn new(count: usize, actions: Vec<ShellAction>, budget: &Budget) -> Result<Self, ShellsError> {
        let mut meter = Meter::new(0, budget);
        for (index, action) in actions.iter().enumerate() {
            meter.spend(work(action))?;
            check_shells(index, action, count)?;
        }
        let mut candidates = Candidates::all(count, budget)?;
        for (index, action) in actions.iter().enumerate() {
            meter.spend(work(action))?;
            candidates.apply(action);
            if candidates.is_empty() {
                let causes = causes(count, &actions[..index], action, budget)?;
                return Err(ShellsError::Contradiction { action: index, causes });
            }
        }
        Ok(Self { count, actions, candidates })
    }
}

/// For a `Meter`. One shuffle may name millions of shells.
pub(super) fn work(action: &ShellAction) -> u64 {
    100 * if let ShellAction::Shuffle(shells) = action { 1 + shells.len() as u64 } else { 1 }
}

fn check_shells(index: usize, action: &ShellAction, count: usize) -> Result<(), ShellsError> {
    let (pair, mut sorted);
    let shells: &[i64] = match action {
        ShellAction::Ball(shell) | ShellAction::Empty(shell) => std::slice::from_ref(shell),
        ShellAction::Swap(a, b) => {
            pair = [*a, *b];
            &pair
        }
        ShellAction::Shuffle(shells) => {
            sorted = shells.to_vec();
            sorted.sort_unstable();
            &sorted
        }
    };
    if let Some(&shell) = shells.iter().find(|shell| !(1..=count as i64).contains(shell)) {
        return Err(ShellsError::NoSuchShell { action: index, shell });
    }
    match shells.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(ShellsError::SameShell { action: index, shell: pair[0] }),
        None => Ok(()),
    }
}

/// Follows back in time the places where the ball would have to be for `impossible` to be true. Each
/// action that moves them or rules one out is a cause, until none is left.
fn causes(
    count: usize,
    earlier: &[ShellAction],
    impossible: &ShellAction,
    budget: &Budget,
) -> Result<Vec<usize>, Stop> {
    let mut needed = Candidates::all(count, budget)?;
    needed.apply(impossible);
    let (mut causes, mut meter) = (vec![], Meter::new(0, budget));
    for (index, action) in earlier.iter().enumerate().rev() {
        if needed.is_empty() {
            break;
        }
        meter.spend(work(action))?;
        if needed.apply(action) {
            causes.push(index);
        }
    }
    Ok(causes)
}
