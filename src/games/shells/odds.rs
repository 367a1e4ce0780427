//! The exact chances of where the ball ends and where it began.

use super::action::ShellAction;
use super::deduction::{Shells, work};
use crate::budget::Budget;
use crate::number::Number;
use crate::solve::meter::Meter;
use crate::value::{Fault, Finite, Value};

impl Shells {
    pub fn odds(&self, budget: &Budget) -> Result<Finite, Fault> {
        let since = self.actions.iter().rposition(is_sighting).unwrap_or(0);
        self.follow(self.actions[since..].iter(), budget)
    }

    /// By Bayes' rule from an even start, a shell's chance is in proportion to the chance of all that was
    /// seen given the ball began there. Every action is a symmetric matrix, so that is the same walk backwards.
    pub fn origin(&self, budget: &Budget) -> Result<Finite, Fault> {
        let until = self.actions.iter().position(is_sighting).map_or(self.actions.len(), |at| at + 1);
        self.follow(self.actions[..until].iter().rev(), budget)
    }

    fn follow<'a>(
        &self,
        actions: impl Iterator<Item = &'a ShellAction>,
        budget: &Budget,
    ) -> Result<Finite, Fault> {
        let mut weights = budget.filled(Number::ONE, self.count)?;
        let at = |shell: i64| shell as usize - 1;
        let mut meter = Meter::new(0, budget);
        for action in actions {
            meter.spend(work(action))?;
            match *action {
                ShellAction::Swap(a, b) => weights.swap(at(a), at(b)),
                ShellAction::Ball(shell) => {
                    weights.fill(Number::ZERO);
                    weights[at(shell)] = Number::ONE;
                }
                ShellAction::Empty(shell) => weights[at(shell)] = Number::ZERO,
                ShellAction::Shuffle(ref shells) if shells.is_empty() => {}
                ShellAction::Shuffle(ref shells) => {
                    let sum =
                        shells.iter().try_fold(Number::ZERO, |sum, shell| sum.add(&weights[at(*shell)]))?;
                    let share = sum.divide(&Number::Int(shells.len() as i64))?;
                    if share.heap_bytes() > 1000 {
                        budget.check()?;
                    }
                    shells.iter().for_each(|shell| weights[at(*shell)] = share.clone());
                }
            }
        }
        Finite::weighted("shell", (1i64..).map(Value::from).zip(weights), budget)
    }
}

/// What lies beyond a sighting of the ball changes no chance.
fn is_sighting(action: &ShellAction) -> bool {
    matches!(action, ShellAction::Ball(_))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::deduction::ShellsError;
    use super::*;
    use crate::value::Distribution;

    const COUNT: i64 = 4;

    fn actions() -> impl Strategy<Value = Vec<ShellAction>> {
        let shells = |sizes| prop::sample::subsequence(Vec::from_iter(1..=COUNT), sizes);
        let action = prop_oneof![
            4 => shells(2..=2).prop_map(|pair| ShellAction::Swap(pair[0], pair[1])),
            1 => (1..=COUNT).prop_map(ShellAction::Ball),
            3 => (1..=COUNT).prop_map(ShellAction::Empty),
            2 => shells(2..=4).prop_map(|shells| ShellAction::Shuffle(shells.into())),
        ];
        prop::collection::vec(action, 0..9)
    }

    /// Every way that the ball may have gone: where it began, where it is, and the chance of that way.
    fn ways(actions: &[ShellAction]) -> Vec<(i64, i64, f64)> {
        actions.iter().fold((1..=COUNT).map(|shell| (shell, shell, 1.0)).collect(), |ways: Vec<_>, action| {
            let onward = |(began, at, chance): (i64, i64, f64)| match action {
                ShellAction::Swap(a, b) if [*a, *b].contains(&at) => vec![(began, a + b - at, chance)],
                ShellAction::Ball(shell) if *shell != at => vec![],
                ShellAction::Empty(shell) if *shell == at => vec![],
                ShellAction::Shuffle(to) if to.contains(&at) => {
                    to.iter().map(|at| (began, *at, chance / to.len() as f64)).collect()
                }
                _ => vec![(began, at, chance)],
            };
            ways.into_iter().flat_map(onward).collect()
        })
    }

    #[test]
    fn a_few_long_shuffles_can_be_stopped() {
        let shuffles = vec![ShellAction::Shuffle((1..=20_000).collect()); 20];
        assert!(Shells::new(20_000, shuffles.clone(), &crate::testing::spent_after(10)).is_err());
        let shells = Shells::new(20_000, shuffles, &Budget::default()).unwrap();
        assert!(shells.odds(&crate::testing::spent_after(20)).is_err());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn updating_the_candidates_agrees_with_listing_them(actions in actions()) {
            let mut candidates = crate::games::shells::candidates::Candidates::all(COUNT as usize, &Budget::default()).unwrap();
            for action in &actions {
                let before: Vec<i64> = candidates.iter().collect();
                candidates.apply(action);
                prop_assert_eq!(candidates.updated(before.into_iter(), action), Vec::from_iter(candidates.iter()));
            }
        }

        #[test]
        fn deduction_agrees_with_following_every_ball(actions in actions()) {
            let (budget, all) = (Budget::default(), ways(&actions));
            match Shells::new(COUNT as usize, actions.clone(), &budget) {
                Ok(shells) => for shell in 1..=COUNT {
                    let share = |test: &dyn Fn(i64, i64) -> bool| {
                        all.iter().filter(|way| test(way.0, way.1)).map(|way| way.2).sum::<f64>() / all.iter().map(|way| way.2).sum::<f64>()
                    };
                    let chance = |odds: Finite| odds.chance(&shell.into(), &budget).unwrap().to_f64();
                    prop_assert!((chance(shells.odds(&budget).unwrap()) - share(&|_, at| at == shell)).abs() < 1e-12);
                    prop_assert!((chance(shells.origin(&budget).unwrap()) - share(&|began, _| began == shell)).abs() < 1e-12);
                    prop_assert_eq!(shells.candidates.iter().any(|at| at == shell), all.iter().any(|way| way.1 == shell));
                },
                Err(ShellsError::Contradiction { action, causes }) => {
                    prop_assert!(!ways(&actions[..action]).is_empty());
                    let named: Vec<ShellAction> = causes.iter().rev().chain([&action]).map(|at| actions[*at].clone()).collect();
                    prop_assert!(all.is_empty() && ways(&named).is_empty());
                }
                Err(other) => prop_assert!(false, "{other:?}"),
            }
        }
    }
}
