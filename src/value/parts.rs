//! Lists the different bags that can be taken from a bag.

use super::bag::{Bag, Run};
use super::{Arguments, Fault, FaultKind, List, Value};
use crate::limits;
use crate::number::count_hands;

/// The most runs in all the parts together. A few parts of a very large bag can be as long as many of a small one.
const MOST_RUNS: usize = 10 * limits::SIZE;

/// `parts(bag, size)`
pub(crate) fn parts(arguments: &Arguments) -> Result<Value, Fault> {
    let (given, budget) = (arguments.value(0), arguments.budget);
    let Value::Bag(bag) = given else {
        let message = format!("`parts` needs a bag, not {}", given.kind());
        return Err(
            Fault::wrong_type(message, "make one of a list, as in `parts(bag([1, 1, 5]))`").of_operand(0)
        );
    };
    let (runs, length) = (bag.runs(), bag.items().len());
    let (sizes, count) = match arguments.optional(1).map(|_| arguments.whole(1)).transpose()? {
        None => (0..=length, runs.iter().fold(1, |count: usize, run| count.saturating_mul(run.1 + 1))),
        Some(..0) => {
            return Err(
                Fault::bad_value("a `size` cannot be negative", "write it like `size: 2`").of_operand(1)
            );
        }
        Some(size) => match usize::try_from(size) {
            Ok(size) if size <= length => {
                (size..=size, count_hands(runs.iter().map(|run| run.1), size.min(length - size), budget)?)
            }
            _ => return Ok(List::new(vec![])?.into()),
        },
    };
    let all_runs = count.saturating_mul(runs.len().min(*sizes.end()));
    if count > limits::SIZE || all_runs > MOST_RUNS {
        return Err(Fault::new(FaultKind::Size, "this bag has too many parts to list")
            .with_help("ask for small ones, as in `size: 2`, or use fewer different items"));
    }
    // On average a part has at least about half of the runs that it could have.
    budget.reserve((all_runs / 2).saturating_mul(size_of::<Run>()))?;
    let (mut parts, mut part) = (vec![], Part { bag, taken: vec![] });
    for size in sizes {
        part.taken.clear();
        part.take(size, 0);
        loop {
            budget.reserve(2 * part.taken.len() * size_of::<Run>())?;
            List::push(&mut parts, part.to_bag().into(), budget)?;
            if !part.advance() {
                break;
            }
        }
    }
    Ok(List::new(parts)?.into())
}

/// Goes through the parts of one size, in the order of their ascending items.
struct Part<'a> {
    bag: &'a Bag,
    /// The index of each run that it takes from, ascending, and how many items it takes.
    taken: Vec<(usize, usize)>,
}

impl Part<'_> {
    /// Adds the lowest `count` items of the runs from `first` on, which hold enough.
    fn take(&mut self, mut count: usize, first: usize) {
        for (run, (_, copies)) in (first..).zip(&self.bag.runs()[first..]) {
            if count == 0 {
                break;
            }
            self.taken.push((run, count.min(*copies)));
            count = count.saturating_sub(*copies);
        }
    }

    /// Gives up the last item that later runs can make up for. False if there is none.
    fn advance(&mut self) -> bool {
        let (items, mut given_up) = (self.bag.items(), 0);
        while let Some((run, count)) = self.taken.pop() {
            if given_up < items.len() - items.end_of_run(run) {
                self.taken.extend((count > 1).then_some((run, count - 1)));
                self.take(given_up + 1, run + 1);
                return true;
            }
            given_up += count;
        }
        false
    }

    fn to_bag(&self) -> Bag {
        Bag::of_runs(
            self.taken.iter().map(|(run, count)| (self.bag.runs()[*run].0.clone(), *count)).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::budget::Budget;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn the_parts_are_the_subsets_without_repeats(copies in prop::collection::vec(1usize..4, 0..5)) {
            let bag = Bag::of_runs((0i64..).map(Value::from).zip(copies).collect());
            let (items, budget) = (bag.items(), Budget::default());
            let subset = |mask: usize| {
                let chosen = (0..items.len()).filter(|at| mask >> at & 1 == 1);
                (mask.count_ones() as usize, chosen.filter_map(|at| items.at(at).as_i64()).collect::<Vec<_>>())
            };
            let subsets: BTreeSet<_> = (0..1 << items.len()).map(subset).collect();
            let written: Vec<_> = subsets.iter().map(|(_, items)| format!("bag({items:?})")).collect();
            let listed = parts(&Arguments { function: "parts", values: &[Some(bag.clone().into())], budget: &budget });
            prop_assert_eq!(listed.unwrap().to_string(), format!("[{}]", written.join(", ")));
            for size in 0..=items.len() / 2 {
                let count = subsets.iter().filter(|subset| subset.0 == size).count();
                prop_assert_eq!(count_hands(bag.runs().iter().map(|run| run.1), size, &budget).unwrap(), count);
            }
        }
    }
}
