//! Solves whole-number equations in fractions: guesses the denominator, and lifts until nothing is left over.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::digits::Radix;
use super::dixon::{DixonSolver, Residual, RightHandSide};
use super::prime::BITS;
use super::rational::RationalElimination;
use super::system::{IntegerSystem, check_sized};
use super::{Fractions, reconstruction};
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::phase;
use crate::solve::forecast;
use crate::solve::random::Stream;
use crate::solve::{Error, Growth, Job, Limit};

const MOST_BITS: f64 = limits::DIGITS as f64 * std::f64::consts::LOG2_10;

/// What lifting takes for each product of its factors, as measured on boards and on Pig.
const SECONDS_PER_PRODUCT: f64 = 4e-9;

/// How long a short denominator is looked for, before a forecast of too much work leads to a refusal.
const SECONDS_OF_SEARCH: f64 = 0.5;

pub(super) enum ExactSolver {
    Rational(RationalElimination),
    Dixon(DixonSolver),
}

/// A denominator for all unknowns, and the length of the numerators over it.
struct Guess {
    denominator: UBig,
    numerator_bits: usize,
}

impl ExactSolver {
    pub fn new(system: IntegerSystem, budget: &Budget) -> Result<Self, Error> {
        if let Some(rational) = RationalElimination::new(&system, budget)? {
            return Ok(Self::Rational(rational));
        }
        DixonSolver::new(system, budget)?.map(Self::Dixon).ok_or(Limit::SolutionDigits.into())
    }

    /// The `wanted` unknowns. `right` lists the rows whose right-hand side is not 0, and `likely` is a denominator
    /// to try first.
    pub fn solve(
        &self,
        right: impl IntoIterator<Item = (usize, IBig)>,
        wanted: Range<usize>,
        likely: Option<&UBig>,
        budget: &Budget,
    ) -> Result<Fractions, Error> {
        match self {
            Self::Rational(rational) => Ok(rational.solve(right, wanted, budget)?),
            Self::Dixon(dixon) => dixon.solve(right, wanted, likely, budget),
        }
    }
}

impl DixonSolver {
    /// No guess can make the result wrong: it is returned only when the residual of every row is 0.
    fn solve(
        &self,
        right: impl IntoIterator<Item = (usize, IBig)>,
        wanted: Range<usize>,
        mut likely: Option<&UBig>,
        budget: &Budget,
    ) -> Result<Fractions, Error> {
        let mut radix = Radix::new(self.factors.prime);
        let mut rows = vec![];
        for (row, number) in right.into_iter().filter(|(_, number)| !number.is_zero()) {
            check_sized(budget, rows.len(), number.bit_len())?;
            budget.grow(&mut rows, 1)?;
            rows.push((row as u32, radix.split(number)));
        }
        let (mut feed, mut numerator_bits) = (RightHandSide::Rows(rows), 0);
        // The solution is (numerators + prime^place × the solution for `feed`) / denominator.
        let mut found =
            Fractions { numerators: budget.filled(IBig::ZERO, wanted.len())?, denominator: UBig::ONE };
        let (mut place, mut factor, mut mixer) = (0, UBig::ONE, Stream::of_dice(0));
        loop {
            let most = feed.digits().max(Radix::digits_for(numerator_bits)) + 1;
            let (digits, count, residual) = self.lift(&feed, most, wanted.clone(), budget)?;
            let place_value = radix.power(place);
            budget.reserve(wanted.len() * count * size_of::<i64>())?;
            for (index, (numerator, digits)) in
                found.numerators.iter_mut().zip(digits.chunks(most)).enumerate()
            {
                check_sized(budget, index, (place + count) * BITS)?;
                *numerator = &*numerator * &factor + radix.join(&digits[..count]) * &place_value;
            }
            if residual.is_zero() {
                return Ok(found);
            }
            drop((digits, feed));
            place += count;
            Guess { denominator: factor, numerator_bits } = match likely.take() {
                Some(likely) => Guess { denominator: likely.clone(), numerator_bits: likely.bit_len() },
                None => self.guess(residual.clone(), wanted.len(), &mut radix, &mut mixer, budget)?,
            };
            found.denominator *= &factor;
            if found.denominator.bit_len() as f64 > MOST_BITS + 1.0 {
                return Err(Limit::SolutionDigits.into());
            }
            feed = RightHandSide::Multiple(residual, radix.split(factor.clone().into()));
        }
    }

    /// Room for `most` digits of each wanted unknown, how many were needed, and what is left over.
    fn lift(
        &self,
        feed: &RightHandSide,
        most: usize,
        wanted: Range<usize>,
        budget: &Budget,
    ) -> Result<(Vec<i64>, usize, Residual), Stop> {
        let mut kept = budget.filled(0, wanted.len().saturating_mul(most))?;
        let (mut lifting, fed) = (self.start(feed, budget)?, feed.digits());
        while lifting.done < most && (lifting.done < fed || !lifting.residual.is_zero()) {
            let done = lifting.done;
            budget.steady_progress(phase::LIFTING, done as u64, most as u64)?;
            let digits = &lifting.next_digits(budget)?[wanted.clone()];
            kept.chunks_mut(most).zip(digits).for_each(|(kept, digit)| kept[done] = *digit);
        }
        Ok((kept, lifting.done, lifting.residual))
    }

    /// Lifts until a random linear combination of the unknowns looks like a fraction. Its denominator is that
    /// of them all, but for a small factor now and then, which the next round finds in a few digits.
    fn guess(
        &self,
        right: Residual,
        wanted: usize,
        radix: &mut Radix,
        mixer: &mut Stream,
        budget: &Budget,
    ) -> Result<Guess, Error> {
        let (system, feed) = (&self.system, RightHandSide::Multiple(right, vec![1]));
        let mut shares = budget.filled(0, system.size())?;
        shares.fill_with(|| (mixer.word() >> 48) as u16);
        let refusal = self.check_forecast(wanted, budget).err();
        // Rational reconstruction needs room for both numerator and denominator, and some bits to spare.
        let mut last = Radix::digits_for(2 * MOST_BITS as usize + 256);
        if refusal.is_some() {
            // Much may cancel, so a forecast is believed only once the denominator is longer than a few chances.
            let longest = system.numbers.iter().map(BitTest::bit_len).max().unwrap_or(0);
            let affordable =
                ((SECONDS_OF_SEARCH / SECONDS_PER_PRODUCT / self.factors.cost() as f64) as usize).min(1000);
            last = last.min(Radix::digits_for(1024 + 4 * longest).max(affordable));
        }
        let (mut lifting, mut mixture) = (self.start(&feed, budget)?, vec![]);
        while lifting.done < last {
            // Reconstruction is tried more often where it is cheap beside lifting, as in a large system.
            let growth = if self.factors.cost() > 64 * lifting.done { 16 } else { 2 };
            for _ in lifting.done..last.min(lifting.done + lifting.done / growth + 2) {
                budget.progress(phase::RECONSTRUCTION, lifting.done as u64, None)?;
                let digits = lifting.next_digits(budget)?.iter().zip(&shares);
                mixture
                    .push(digits.map(|(digit, share)| i128::from(*digit) * i128::from(*share)).sum::<i128>());
            }
            let fraction = reconstruction::fraction(radix.join(&mixture), radix.power(lifting.done), budget)?;
            if let Some((numerator_bits, denominator)) = fraction {
                return Ok(Guess { denominator, numerator_bits });
            }
        }
        Err(refusal.unwrap_or(Limit::SolutionDigits.into()))
    }

    fn check_forecast(&self, wanted: usize, budget: &Budget) -> Result<(), Error> {
        let bits = self.system.forecast_bits;
        if bits > MOST_BITS {
            return Err(Limit::SolutionDigits.into());
        }
        check_time(seconds_of_lifting(self.factors.cost() as f64, bits), budget)?;
        // Each numerator is held as digits and as a number.
        let bytes = 2.0 * wanted as f64 * bits / 8.0;
        budget.reserve(bytes as usize).map_err(|stop| Error::from(stop).blame(|| Growth::Fractions))
    }
}

/// With factors of so many `entries`. Finding a denominator takes twice its `bits`, and the numerators once more.
pub(super) fn seconds_of_lifting(entries: f64, bits: f64) -> f64 {
    3.0 * bits / BITS as f64 * entries * SECONDS_PER_PRODUCT
}

pub(super) fn check_time(seconds: f64, budget: &Budget) -> Result<(), Error> {
    forecast::check(Job::ExactSolution, seconds, budget)
}
