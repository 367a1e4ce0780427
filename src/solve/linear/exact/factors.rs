//! Sparse LU factors modulo a prime, kept as the list of steps that solves the equations in place.

use std::ops::Range;

use foldhash::HashMap;

use super::block::Block;
use super::prime::{LAZY_TERMS, Prime};
use super::system::System;
use crate::budget::{Budget, Stop};
use crate::solve::Error;

/// Replaces one unknown by `own` times itself, plus multiples of others.
struct Step {
    unknown: u32,
    others: u32,
    own: i64,
}

pub(super) struct Factors {
    pub prime: Prime,
    steps: Vec<Step>,
    /// The others of all steps in a row, and their multipliers.
    others: Vec<u32>,
    multipliers: Vec<i64>,
}

impl Factors {
    /// `None` if the prime is unlucky, and divides a pivot.
    pub fn new(system: &System, prime: Prime, budget: &Budget) -> Result<Option<Self>, Error> {
        let mut factors = Self { prime, steps: vec![], others: vec![], multipliers: vec![] };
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
            } else if !factors.push_block(
                rows,
                Block::new(rows.clone(), row, prime, budget)?,
                system.forecast_bits,
                budget,
            )? {
                return Ok(None);
            }
        }
        Ok(Some(factors))
    }

    /// Says whether the prime was lucky.
    fn push_block(
        &mut self,
        rows: &Range<u32>,
        mut block: Block,
        bits: f64,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let mut upper = vec![];
        budget.grow(&mut upper, rows.len())?;
        for _ in rows.clone() {
            let Some(pivot) = block.eliminate_next(bits, budget)? else { return Ok(false) };
            self.push(pivot.unknown, pivot.inverse, pivot.earlier.into_iter(), budget)?;
            upper.push((pivot.unknown, pivot.later));
        }
        for (index, (unknown, later)) in upper.into_iter().rev().enumerate() {
            budget.check_at(index)?;
            self.push(unknown, 1, later.into_iter(), budget)?;
        }
        Ok(true)
    }

    /// Adds the step that adds `terms` to `unknown`, and multiplies the sum by `scale`.
    fn push(
        &mut self,
        unknown: u32,
        scale: i64,
        terms: impl Iterator<Item = (u32, i64)>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut step = Step { unknown, others: 0, own: scale };
        for (other, multiplier) in terms {
            if step.others as usize == LAZY_TERMS {
                budget.grow(&mut self.steps, 1)?;
                self.steps.push(std::mem::replace(&mut step, Step { unknown, others: 0, own: 1 }));
            }
            budget.grow(&mut self.others, 1)?;
            budget.grow(&mut self.multipliers, 1)?;
            self.others.push(other);
            self.multipliers.push(self.prime.times(multiplier, scale));
            step.others += 1;
        }
        budget.grow(&mut self.steps, 1)?;
        self.steps.push(step);
        Ok(())
    }

    /// How many products a solve takes.
    pub fn cost(&self) -> usize {
        self.steps.len() + self.others.len()
    }

    /// Turns the right-hand side into the solution.
    pub fn solve(&self, values: &mut [i64], budget: &Budget) -> Result<(), Stop> {
        let (mut others, mut multipliers) = (&self.others[..], &self.multipliers[..]);
        for steps in self.steps.chunks(1 << 18) {
            budget.check()?;
            for step in steps {
                let (its_others, its_multipliers);
                (its_others, others) = others.split_at(step.others as usize);
                (its_multipliers, multipliers) = multipliers.split_at(step.others as usize);
                let mut sum = i128::from(values[step.unknown as usize]) * i128::from(step.own);
                for (other, multiplier) in its_others.iter().zip(its_multipliers) {
                    sum += i128::from(values[*other as usize]) * i128::from(*multiplier);
                }
                values[step.unknown as usize] = self.prime.reduce(sum);
            }
        }
        Ok(())
    }
}
