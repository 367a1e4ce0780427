//! Eliminates the unknowns of one component modulo a prime, in the order of Markowitz.

use std::mem::take;
use std::ops::Range;

use super::prime::Prime;
use super::solver::{check_time, seconds_of_lifting};
use crate::budget::{Budget, Stop};
use crate::phase;
use crate::solve::Error;
use crate::solve::linear::markowitz::{Markowitz, Neighbours};
use crate::solve::meter::Meter;

/// What an entry of the factors takes while they are made.
const BYTES_PER_ENTRY: usize = 32;

/// A generous figure for one product, with finding its place in the factors.
const SECONDS_PER_PRODUCT: f64 = 1e-8;

/// After this many products, and whenever they have doubled, the fill that is still to come is estimated.
const FIRST_FORECAST: usize = 1 << 20;

/// Unknowns with their multipliers.
type Terms = Vec<(u32, i64)>;

/// An unknown with the inverse of its pivot and its row of L.
pub(super) struct Pivot {
    pub unknown: u32,
    pub inverse: i64,
    /// The terms of unknowns that are eliminated, or that belong to earlier blocks.
    pub lower: Terms,
}

/// Unknowns are known by their place in the block.
pub(super) struct BlockElimination<'a, R> {
    prime: Prime,
    unknowns: Range<u32>,
    row: R,
    ordering: Markowitz<'a>,
    /// For each row that is left, the eliminated unknowns that it has a term of, in their order.
    lower: Vec<Vec<u32>>,
    /// For each row that is eliminated, its row of U, divided by the pivot.
    upper: Vec<Terms>,
    /// The row in hand. Zero between rows.
    dense: Vec<i64>,
    /// How many products all eliminations so far call for, and how many at the next forecast.
    products: usize,
    next_forecast: usize,
    meter: Meter<'a>,
}

impl<'a, T: Iterator<Item = (u32, i64)>, R: Fn(u32) -> (i64, T)> BlockElimination<'a, R> {
    /// `row` gives a row's diagonal, and its terms of other unknowns.
    pub fn new(unknowns: Range<u32>, row: R, prime: Prime, budget: &'a Budget) -> Result<Self, Stop> {
        let (first, size) = (unknowns.start, unknowns.len());
        let within = |(other, _)| unknowns.contains(&other).then(|| other - first);
        let targets_of = |place| row(first + place as u32).1.filter_map(within);
        Ok(Self {
            ordering: Markowitz::new(size, targets_of, phase::MODULAR_ELIMINATION, budget)?,
            lower: budget.filled(vec![], size)?,
            upper: budget.filled(vec![], size)?,
            dense: budget.filled(0, size)?,
            products: 0,
            next_forecast: FIRST_FORECAST.max(8 * size),
            meter: Meter::new(0, budget),
            prime,
            unknowns,
            row,
        })
    }

    /// `None` if the pivot is a multiple of the prime. The denominator is forecast to have so many `bits`.
    pub fn eliminate_next(&mut self, bits: f64) -> Result<Option<Pivot>, Error> {
        let (place, _) = self.ordering.cheapest().expect("a row is left");
        let Neighbours { mut targets, sources } = self.ordering.eliminate(place)?;
        sources.iter().for_each(|source| self.lower[*source as usize].push(place));
        self.products += sources.len() * (targets.len() + 1);
        self.check_forecast(bits)?;

        let (prime, first, dense) = (self.prime, self.unknowns.start, &mut self.dense[..]);
        let ((diagonal, terms), mut lower) = ((self.row)(first + place), vec![]);
        for (other, weight) in terms {
            if self.unknowns.contains(&other) {
                let sum = &mut dense[(other - first) as usize];
                *sum = prime.reduce(i128::from(*sum) + i128::from(weight));
            } else {
                lower.push((other, weight));
            }
        }
        for via in take(&mut self.lower[place as usize]) {
            let (weight, onward) = (take(&mut dense[via as usize]), &self.upper[via as usize]);
            for &(other, multiplier) in onward {
                let sum = &mut dense[other as usize];
                *sum = prime.reduce(i128::from(*sum) + i128::from(weight) * i128::from(multiplier));
            }
            lower.push((first + via, weight));
            self.meter.spend(onward.len() as u64 + 1)?;
        }
        let pivot = prime.reduce(i128::from(diagonal) - i128::from(take(&mut dense[place as usize])));
        let Some(inverse) = prime.inverse(pivot) else { return Ok(None) };
        targets.sort_unstable();
        let divided = |other: u32| (other, prime.times(take(&mut dense[other as usize]), inverse));
        self.upper[place as usize] = targets.into_iter().map(divided).collect();
        Ok(Some(Pivot { unknown: first + place, inverse, lower }))
    }

    /// The row of U of `unknown`, once all are eliminated.
    pub fn take_upper(&mut self, unknown: u32) -> impl Iterator<Item = (u32, i64)> {
        let first = self.unknowns.start;
        let terms = take(&mut self.upper[(unknown - first) as usize]);
        terms.into_iter().map(move |(place, multiplier)| (first + place, multiplier))
    }

    /// Refuses to go on if the dense matrix that elimination will end with needs too much time or memory.
    fn check_forecast(&mut self, bits: f64) -> Result<(), Error> {
        if self.products < self.next_forecast {
            return Ok(());
        }
        self.next_forecast = 2 * self.products;
        let (width, budget) = (self.ordering.dense_width()? as f64, self.meter.budget);
        let eliminating = width.powi(3) / 3.0 * SECONDS_PER_PRODUCT;
        check_time(eliminating + seconds_of_lifting(width * width, bits), budget)?;
        // The width is a guess, so memory is refused only if half of it would be too much.
        Ok(budget.reserve((width * width / 4.0) as usize * BYTES_PER_ENTRY)?)
    }
}
