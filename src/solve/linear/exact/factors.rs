//! Sparse LU factors modulo a prime, kept as the list of updates that solves the equations in place.

use std::ops::Range;

use foldhash::HashMap;

use super::block::BlockElimination;
use super::prime::{LAZY_TERMS, Prime};
use super::system::IntegerSystem;
use crate::budget::{Budget, Stop};
use crate::solve::Error;

/// Replaces one unknown by `own` times itself, plus multiples of others.
struct Update {
    unknown: u32,
    others: u32,
    own: i64,
}

pub(super) struct ModularFactors {
    pub prime: Prime,
    updates: Vec<Update>,
    /// The others of all updates in a row, and their multipliers.
    others: Vec<u32>,
    multipliers: Vec<i64>,
}

impl ModularFactors {
    /// `None` if the prime is unlucky, and divides a pivot.
    pub fn new(system: &IntegerSystem, prime: Prime, budget: &Budget) -> Result<Option<Self>, Error> {
        let mut factors = Self { prime, updates: vec![], others: vec![], multipliers: vec![] };
        let residues: Vec<i64> = system.numbers.iter().map(|number| prime.reduce_big(number)).collect();
        // Most blocks of one row have the same few pivots.
        let mut inverses = HashMap::default();
        for (index, rows) in system.blocks.iter().enumerate() {
            budget.check_at(index)?;
            let terms = |row: u32| {
                system
                    .terms_of(row as usize)
                    .iter()
                    .map(|term| (term.unknown, residues[term.weight as usize]))
            };
            let diagonal = |row: u32| {
                let to_itself = terms(row).filter(|term| term.0 == row).map(|term| i128::from(term.1));
                let total = residues[system.diagonal[row as usize] as usize];
                prime.reduce(i128::from(total) - to_itself.sum::<i128>())
            };
            let row = |row: u32| (diagonal(row), terms(row).filter(move |term| term.0 != row));
            if rows.len() == 1 {
                let (pivot, terms) = row(rows.start);
                let Some(inverse) = *inverses.entry(pivot).or_insert_with(|| prime.inverse(pivot)) else {
                    return Ok(None);
                };
                factors.push(rows.start, inverse, terms, budget)?;
            } else if !factors.push_block(rows, row, system.forecast_bits, budget)? {
                return Ok(None);
            }
        }
        Ok(Some(factors))
    }

    /// Says `false` if the prime divides a pivot.
    fn push_block<T: Iterator<Item = (u32, i64)>>(
        &mut self,
        rows: &Range<u32>,
        row: impl Fn(u32) -> (i64, T),
        bits: f64,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let (mut block, mut order) = (BlockElimination::new(rows.clone(), row, self.prime, budget)?, vec![]);
        budget.grow(&mut order, rows.len())?;
        for _ in rows.clone() {
            let Some(pivot) = block.eliminate_next(bits)? else { return Ok(false) };
            self.push(pivot.unknown, pivot.inverse, pivot.lower.into_iter(), budget)?;
            order.push(pivot.unknown);
        }
        for (index, unknown) in order.into_iter().rev().enumerate() {
            budget.check_at(index)?;
            self.push(unknown, 1, block.take_upper(unknown), budget)?;
        }
        Ok(true)
    }

    /// Adds the update that adds `terms` to `unknown`, and multiplies the sum by `scale`.
    fn push(
        &mut self,
        unknown: u32,
        scale: i64,
        terms: impl Iterator<Item = (u32, i64)>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut update = Update { unknown, others: 0, own: scale };
        for (other, multiplier) in terms {
            if update.others as usize == LAZY_TERMS {
                budget.grow(&mut self.updates, 1)?;
                self.updates.push(std::mem::replace(&mut update, Update { unknown, others: 0, own: 1 }));
            }
            budget.grow(&mut self.others, 1)?;
            budget.grow(&mut self.multipliers, 1)?;
            self.others.push(other);
            self.multipliers.push(self.prime.times(multiplier, scale));
            update.others += 1;
        }
        budget.grow(&mut self.updates, 1)?;
        self.updates.push(update);
        Ok(())
    }

    /// How many products a solve takes.
    pub fn cost(&self) -> usize {
        self.updates.len() + self.others.len()
    }

    /// Turns the right-hand side into the solution.
    pub fn solve(&self, values: &mut [i64], budget: &Budget) -> Result<(), Stop> {
        let (mut others, mut multipliers) = (&self.others[..], &self.multipliers[..]);
        for updates in self.updates.chunks(1 << 18) {
            budget.check()?;
            for update in updates {
                let (its_others, its_multipliers);
                (its_others, others) = others.split_at(update.others as usize);
                (its_multipliers, multipliers) = multipliers.split_at(update.others as usize);
                let mut sum = i128::from(values[update.unknown as usize]) * i128::from(update.own);
                for (other, multiplier) in its_others.iter().zip(its_multipliers) {
                    sum += i128::from(values[*other as usize]) * i128::from(*multiplier);
                }
                values[update.unknown as usize] = self.prime.reduce(sum);
            }
        }
        Ok(())
    }
}
