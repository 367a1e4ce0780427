//! Takes a small walk very far, by squaring its matrix again and again.

use dashu_base::BitTest;
use dashu_int::UBig;
use foldhash::HashMap;

use super::RandomWalk;
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::solve::{Error, Limit};

const MOST_STATES: usize = 2000;

/// A smaller chance counts as nothing, so that no product is subnormal.
const LEAST: f64 = 1e-150;

/// So few steps cannot make anything of what was dropped.
const MOST_STEPS: f64 = 1e100;

/// Where a walk may be, and with what chance.
#[derive(Clone, PartialEq)]
struct Row {
    chances: Vec<f64>,
    /// One bit for each state.
    possible: Vec<u64>,
}

impl Row {
    fn new(states: usize, entries: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut row = Self { chances: vec![0.0; states], possible: vec![0; states.div_ceil(64)] };
        for (state, chance) in entries {
            row.chances[state] += chance;
            row.possible[state / 64] |= 1 << (state % 64);
        }
        row
    }

    fn states(&self) -> impl Iterator<Item = usize> {
        (0..self.chances.len()).filter(|state| self.possible[state / 64] >> (state % 64) & 1 == 1)
    }

    /// Scaled back to a sum of 1, without which each squaring would double the rounding so far.
    fn times(&self, matrix: &[Row], budget: &Budget) -> Result<Self, Stop> {
        let mut product = Self::new(matrix.len(), std::iter::empty());
        for state in self.states() {
            let (chance, onward) = (self.chances[state], &matrix[state]);
            product.possible.iter_mut().zip(&onward.possible).for_each(|(bits, more)| *bits |= more);
            if chance > 0.0 {
                product.chances.iter_mut().zip(&onward.chances).for_each(|(sum, next)| *sum += chance * next);
            }
        }
        let total: f64 = product.chances.iter().sum();
        product
            .chances
            .iter_mut()
            .for_each(|chance| *chance = if *chance < LEAST { 0.0 } else { *chance / total });
        budget.check().map(|()| product)
    }
}

/// The chance of each possible state, ascending; or `None` if single steps are the better way.
pub(super) fn after(
    walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
    steps: &UBig,
    budget: &Budget,
) -> Result<Option<Vec<(usize, f64)>>, Error> {
    let (mut states, mut numbers) = (vec![walk.start], HashMap::from_iter([(walk.start, 0)]));
    let mut listed = 0;
    while let Some(&state) = states.get(listed) {
        for to in walk.onward(state) {
            numbers.entry(to).or_insert_with(|| (states.push(to), states.len() - 1).1);
        }
        if states.len() > MOST_STATES {
            return Ok(None);
        }
        budget.check()?;
        listed += 1;
    }
    let (size, count) = (states.len(), steps.to_f64().value());
    // Against single steps, whose products are several times slower.
    let is_quicker = ((size * size * steps.bit_len()) as f64) < 4.0 * count * walk.chances.len() as f64;
    if count < 10_000.0 || (!is_quicker && count <= limits::SIZE as f64) {
        return Ok(None);
    }
    if count > MOST_STEPS {
        return Err(Limit::SquaredSteps.into());
    }
    budget.reserve(2 * size * size * size_of::<f64>())?;
    let faces: Vec<f64> = walk.chances.iter().map(|chance| chance.to_f64().value()).collect();
    let row =
        |state: &usize| Row::new(size, walk.onward(*state).map(|to| numbers[&to]).zip(faces.iter().copied()));
    let mut power: Vec<Row> = states.iter().map(row).collect();
    let mut now = Row::new(size, [(0, 1.0)].into_iter());
    let mut settled = false;
    for bit in 0..steps.bit_len() {
        budget.progress("following rolls", bit as u64, Some(steps.bit_len() as u64))?;
        if bit > 0 && !settled {
            let square = power.iter().map(|row| row.times(&power, budget)).collect::<Result<Vec<_>, _>>()?;
            (settled, power) = (square == power, square);
        }
        if steps.bit(bit) {
            now = now.times(&power, budget)?;
        }
    }
    let mut chances: Vec<_> = now.states().map(|number| (states[number], now.chances[number])).collect();
    chances.sort_unstable_by_key(|(state, _)| *state);
    Ok(Some(chances))
}
