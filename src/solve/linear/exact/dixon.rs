//! Dixon's p-adic lifting (1982): the solution of whole-number equations, one digit at a time, lowest first.

use dashu_base::{BitTest, DivRemAssign};
use dashu_int::IBig;

use super::factors::ModularFactors;
use super::prime::{BITS, Prime};
use super::system::{IntegerSystem, check_sized};
use crate::budget::{Budget, Stop};
use crate::solve::Error;

/// A system with its factors.
pub(super) struct DixonSolver {
    pub system: IntegerSystem,
    pub factors: ModularFactors,
    /// The system's numbers, cut off at the greatest that fits.
    short: Vec<i64>,
    /// The rows whose weights add up to 2^61 or more. The residual of any other stays below 2^62 in size.
    wide_rows: Vec<u32>,
}

/// The right-hand side of the equations for the digits that are still to come.
#[derive(Clone)]
pub(super) struct Residual {
    /// 0 for a wide row.
    narrow: Vec<i64>,
    wide: Vec<IBig>,
}

impl Residual {
    pub fn is_zero(&self) -> bool {
        self.narrow.iter().all(|owed| *owed == 0) && self.wide.iter().all(IBig::is_zero)
    }
}

/// A right-hand side, which joins the residual digit by digit and so may be of any size.
pub(super) enum RightHandSide {
    /// The rows that are not 0, each with its digits.
    Rows(Vec<(u32, Vec<i64>)>),
    /// An earlier residual times the number with these digits.
    Multiple(Residual, Vec<i64>),
}

impl RightHandSide {
    pub fn digits(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.iter().map(|(_, digits)| digits.len()).max().unwrap_or(0),
            Self::Multiple(_, digits) => digits.len(),
        }
    }
}

impl DixonSolver {
    /// `None` if every prime divides a pivot, which takes pivots of millions of digits.
    pub fn new(system: IntegerSystem, budget: &Budget) -> Result<Option<Self>, Error> {
        let factors = Prime::all().find_map(|prime| ModularFactors::new(&system, prime, budget).transpose());
        let Some(factors) = factors.transpose()? else { return Ok(None) };
        let short: Vec<i64> = system.numbers.iter().map(|it| it.try_into().unwrap_or(i64::MAX)).collect();
        let is_wide = |row: &u32| {
            let places = system.terms_of(*row as usize).iter().map(|term| term.weight);
            let weights = places.chain([system.diagonal[*row as usize]]).map(|it| short[it as usize]);
            weights.fold(0, i64::saturating_add) >= 1 << BITS
        };
        let wide_rows = (0..system.size() as u32).filter(is_wide).collect();
        Ok(Some(Self { system, factors, short, wide_rows }))
    }

    pub fn start<'a>(&'a self, right: &'a RightHandSide, budget: &Budget) -> Result<Lifting<'a>, Stop> {
        let size = self.system.size();
        let (narrow, wide) = (budget.filled(0, size)?, budget.filled(IBig::ZERO, self.wide_rows.len())?);
        let (owed, digits) = (budget.filled(0, size)?, budget.filled(0, size)?);
        Ok(Lifting { dixon: self, right, residual: Residual { narrow, wide }, owed, digits, done: 0 })
    }
}

/// Keeps `A × (the digits so far) + prime^done × residual` equal to the right-hand side as far as it is taken in.
pub(super) struct Lifting<'a> {
    dixon: &'a DixonSolver,
    right: &'a RightHandSide,
    pub residual: Residual,
    /// The residual of each narrow row with a digit of the right-hand side added.
    owed: Vec<i128>,
    digits: Vec<i64>,
    pub done: usize,
}

impl Lifting<'_> {
    /// The next digit of every unknown.
    pub fn next_digits(&mut self, budget: &Budget) -> Result<&[i64], Stop> {
        self.take_in(budget)?;
        self.dixon.factors.solve(&mut self.digits, budget)?;
        self.carry(budget)?;
        self.done += 1;
        Ok(&self.digits)
    }

    /// Adds a digit of the right-hand side to the residual, and leaves the residues of the sum in `digits`.
    fn take_in(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (prime, wide_rows) = (self.dixon.factors.prime, &self.dixon.wide_rows);
        let Residual { narrow, wide } = &mut self.residual;
        match self.right {
            RightHandSide::Rows(rows) => {
                self.owed.iter_mut().zip(narrow).for_each(|(owed, residual)| *owed = (*residual).into());
                for (row, digit) in
                    rows.iter().filter_map(|(row, digits)| Some((row, *digits.get(self.done)?)))
                {
                    match wide_rows.binary_search(row) {
                        Ok(index) => wide[index] += digit,
                        Err(_) => self.owed[*row as usize] += i128::from(digit),
                    }
                }
            }
            RightHandSide::Multiple(base, digits) => {
                let digit = digits.get(self.done).copied().unwrap_or(0);
                for ((owed, residual), base) in self.owed.iter_mut().zip(narrow).zip(&base.narrow) {
                    *owed = i128::from(*residual) + i128::from(*base) * i128::from(digit);
                }
                wide.iter_mut().zip(&base.wide).for_each(|(owed, base)| *owed += base * digit);
            }
        }
        self.digits.iter_mut().zip(&self.owed).for_each(|(residue, owed)| *residue = prime.reduce(*owed));
        for (index, (row, owed)) in wide_rows.iter().zip(wide).enumerate() {
            check_sized(budget, index, owed.bit_len())?;
            self.digits[*row as usize] = prime.reduce_big(owed);
        }
        Ok(())
    }

    /// Takes what the new digits account for out of the residual, and divides it by the prime. This is done in
    /// whole numbers from the equations themselves, so it checks everything that was done modulo the prime.
    fn carry(&mut self, budget: &Budget) -> Result<(), Stop> {
        let DixonSolver { system, factors: ModularFactors { prime, .. }, short, wide_rows } = self.dixon;
        let (digits, mut wide, mut solved) = (&self.digits[..], 0, true);
        for (row, (residual, &diagonal)) in self.residual.narrow.iter_mut().zip(&system.diagonal).enumerate()
        {
            let terms = system.terms_of(row).iter().map(|term| (term.weight as usize, term.unknown as usize));
            if wide_rows.get(wide) == Some(&(row as u32)) {
                let owed = &mut self.residual.wide[wide];
                check_sized(budget, wide, owed.bit_len())?;
                terms.for_each(|(weight, unknown)| *owed += &system.numbers[weight] * digits[unknown]);
                *owed -= &system.numbers[diagonal as usize] * digits[row];
                solved &= owed.div_rem_assign(prime.value) == 0;
                wide += 1;
            } else {
                let product =
                    |(weight, it): (usize, usize)| i128::from(short[weight]) * i128::from(digits[it]);
                let owed =
                    self.owed[row] - product((diagonal as usize, row)) + terms.map(product).sum::<i128>();
                *residual = prime.divide_exactly(owed as i64);
                solved &= i128::from(*residual) * i128::from(prime.value) == owed;
            }
        }
        assert!(solved, "the digits solve the equations modulo the prime");
        Ok(())
    }
}
