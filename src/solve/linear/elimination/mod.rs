//! GTH elimination (Grassmann, Taksar and Heyman, 1985): a sparse LU factorisation that never subtracts.
//!
//! Of a set of states, `P` holds the chances of moving within it, and the rest of each row leaks out.
//! A pivot is the sum of the chances of leaving its state, not 1 less that of staying, so no digits cancel.
//! From every state some leak must be in reach.

mod row;

pub(crate) use row::WorkRow;

use super::markowitz::Markowitz;
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::solve::semiring::Scalar;

/// The factors of `I - P`. One value may factor many sets in turn and keep its memory, but not after a `Stop`.
pub(crate) struct LuFactors<T> {
    /// Row by row: the entries before the diagonal, then those after it, which are divided by the pivot.
    entries: Vec<(u32, T)>,
    rows: Vec<FactoredRow<T>>,
    /// The states in the order of elimination; empty if it is their own.
    order: Vec<u32>,
    row: WorkRow<T>,
    /// How many products all factoring has taken so far.
    pub work: u64,
    next_check: u64,
}

struct FactoredRow<T> {
    /// Where in `entries` it begins, passes the diagonal and ends.
    bounds: [usize; 3],
    inverse_pivot: T,
    /// Divided by the pivot.
    leak: T,
}

/// In the states' own order, how many products an entry of `P` may cost on average: that of a few sweeps over it.
const NARROW: u64 = 16;

impl<T: Scalar> Default for LuFactors<T> {
    fn default() -> Self {
        Self { entries: vec![], rows: vec![], order: vec![], row: WorkRow::new(), work: 0, next_check: 0 }
    }
}

impl<T: Scalar> LuFactors<T> {
    /// Factors `size` states, whatever it takes. `fill` gives the moves of a state, and may be asked again.
    pub fn new(size: usize, fill: impl FnMut(usize, &mut WorkRow<T>), budget: &Budget) -> Result<Self, Stop> {
        let mut factors = Self::default();
        factors.factor(size, fill, u64::MAX, budget)?;
        Ok(factors)
    }

    /// Finds an order that keeps the factors sparse. Says `false` if that is over about `most_work` products.
    pub fn factor(
        &mut self,
        size: usize,
        mut fill: impl FnMut(usize, &mut WorkRow<T>),
        most_work: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if self.factor_narrow(size, &mut fill, budget)? {
            return Ok(true);
        }
        let targets = |state: usize| {
            self.row.begin(state);
            fill(state, &mut self.row);
            self.row.take(state as u32);
            let mut targets = std::mem::take(&mut self.row.later);
            targets.iter().for_each(|place| drop(self.row.take(*place)));
            targets.extend(std::iter::from_fn(|| self.row.take_earliest()).map(|(place, _)| place));
            targets
        };
        let Some(order) = sparse_order(size, targets, most_work, budget)? else { return Ok(false) };
        self.row.places = budget.filled(0, size)?;
        (0..).zip(&order).for_each(|(place, state)| self.row.places[*state as usize] = place);
        self.order = order;
        self.eliminate(size, fill, u64::MAX, budget)
    }

    /// Keeps the states' own order, and says `false` as soon as the factors turn out much fuller than `P`.
    pub fn factor_narrow(
        &mut self,
        size: usize,
        fill: impl FnMut(usize, &mut WorkRow<T>),
        budget: &Budget,
    ) -> Result<bool, Stop> {
        self.order.clear();
        self.row.places.clear();
        // The allowance lets a few full rows pass, and keeps a try that fails below a millisecond.
        self.eliminate(size, fill, (1000 + 4 * size as u64).min(200_000), budget)
    }

    /// Stops when the work is `allowance` more than narrow factors would take.
    fn eliminate(
        &mut self,
        size: usize,
        mut fill: impl FnMut(usize, &mut WorkRow<T>),
        allowance: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Self { entries, rows, order, row, work, next_check } = self;
        entries.clear();
        rows.clear();
        row.make_room(size, budget)?;
        let mut most_work = work.saturating_add(allowance);
        for at in 0..size {
            if *work > most_work {
                return Ok(false);
            }
            row.begin(at);
            fill(order.get(at).map_or(at, |state| *state as usize), row);
            most_work = most_work.saturating_add(NARROW * row.entries() as u64);
            let first = entries.len();
            while let Some((place, chance)) = row.take_earliest() {
                let FactoredRow { bounds: [_, middle, end], leak, .. } = &rows[place as usize];
                for (to, onward) in &entries[*middle..*end] {
                    row.entry(*to).add_product(&chance, onward);
                }
                row.leaked.add_product(&chance, leak);
                *work += (end - middle) as u64 + 1;
                if *work > *next_check {
                    *next_check = *work + T::PRODUCTS_PER_CHECK;
                    budget.progress(phase::ELIMINATION, at as u64, Some(size as u64))?;
                }
                budget.grow(entries, 1)?;
                entries.push((place, chance));
            }
            row.take(at as u32);
            let (middle, mut pivot) = (entries.len(), row.leaked.clone());
            budget.grow(entries, row.later.len())?;
            while let Some(place) = row.later.pop() {
                let chance = row.take(place);
                pivot = pivot.plus(&chance);
                entries.push((place, chance));
            }
            let inverse_pivot = pivot.inverse();
            entries[middle..].iter_mut().for_each(|(_, chance)| *chance = chance.times(&inverse_pivot));
            let leak = row.leaked.times(&inverse_pivot);
            budget.grow(rows, 1)?;
            rows.push(FactoredRow { bounds: [first, middle, entries.len()], inverse_pivot, leak });
        }
        Ok(true)
    }

    /// Turns `b` into the `x` with `x = b + P x`: from each state, the expected sum of `b` until play leaks.
    pub fn solve_backward(&self, values: &mut [T], budget: &Budget) -> Result<(), Stop> {
        self.in_order(values, budget, |values, pace| {
            let gather = |values: &[T], at: usize, entries: &[(u32, T)]| {
                let mut sum = values[at].clone();
                entries.iter().for_each(|(to, chance)| sum.add_product(chance, &values[*to as usize]));
                sum
            };
            for (at, FactoredRow { bounds: [first, middle, _], inverse_pivot, .. }) in
                self.rows.iter().enumerate()
            {
                values[at] =
                    gather(values, at, pace.over(&self.entries[*first..*middle])?).times(inverse_pivot);
            }
            for (at, FactoredRow { bounds: [_, middle, end], .. }) in self.rows.iter().enumerate().rev() {
                values[at] = gather(values, at, pace.over(&self.entries[*middle..*end])?);
            }
            Ok(())
        })
    }

    /// Turns `b` into the `y` with `y = b + y P`: the expected visits to each state, if play enters by `b`.
    pub fn solve_forward(&self, values: &mut [T], budget: &Budget) -> Result<(), Stop> {
        self.in_order(values, budget, |values, pace| {
            let scatter = |values: &mut [T], at: usize, entries: &[(u32, T)]| {
                let value = values[at].clone();
                entries.iter().for_each(|(to, chance)| values[*to as usize].add_product(chance, &value));
            };
            for (at, FactoredRow { bounds: [_, middle, end], .. }) in self.rows.iter().enumerate() {
                scatter(values, at, pace.over(&self.entries[*middle..*end])?);
            }
            for (at, FactoredRow { bounds: [first, middle, _], inverse_pivot, .. }) in
                self.rows.iter().enumerate().rev()
            {
                values[at] = values[at].times(inverse_pivot);
                scatter(values, at, pace.over(&self.entries[*first..*middle])?);
            }
            Ok(())
        })
    }

    fn in_order(
        &self,
        values: &mut [T],
        budget: &Budget,
        solve: impl FnOnce(&mut [T], &mut Pace) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut pace = Pace { products: 0, budget };
        if self.order.is_empty() {
            return solve(values, &mut pace);
        }
        budget.reserve(size_of_val(values))?;
        let mut ordered: Vec<T> = self.order.iter().map(|state| values[*state as usize].clone()).collect();
        solve(&mut ordered, &mut pace)?;
        self.order.iter().zip(ordered).for_each(|(state, value)| values[*state as usize] = value);
        Ok(())
    }
}

/// The order of Markowitz, or `None` if elimination in it would take more than about `most_work` products.
fn sparse_order(
    size: usize,
    targets_of: impl FnMut(usize) -> Vec<u32>,
    most_work: u64,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Stop> {
    let mut ordering = Markowitz::new(size, targets_of, phase::ORDERING, budget)?;
    let mut order = Vec::with_capacity(size);
    while let Some((state, cost)) = ordering.cheapest() {
        // What is left will cost at least about as much as a band of this state's width.
        let (left, width) = (ordering.left as u64, cost.isqrt());
        if ordering.work.saturating_add(cost.saturating_mul(left - width.min(left) * 2 / 3)) > most_work {
            return Ok(None);
        }
        // The rest is so nearly dense that its order hardly matters.
        if 2 * width > left {
            order.extend((0..size as u32).filter(|state| ordering.is_left(*state)));
            break;
        }
        ordering.eliminate(state)?;
        order.push(state);
    }
    Ok(Some(order))
}

/// Looks at the budget as often as the cost of a product calls for.
struct Pace<'a> {
    products: u64,
    budget: &'a Budget,
}

impl Pace<'_> {
    #[inline]
    fn over<'e, T: Scalar>(&mut self, entries: &'e [(u32, T)]) -> Result<&'e [(u32, T)], Stop> {
        self.products += entries.len() as u64;
        if self.products > T::PRODUCTS_PER_CHECK {
            self.products = 0;
            self.budget.check()?;
        }
        Ok(entries)
    }
}

#[cfg(test)]
mod tests;
