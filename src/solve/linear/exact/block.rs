//! Eliminates the unknowns of one component modulo a prime, always the one that can cause the least fill.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;
use std::ops::Range;

use foldhash::HashMap;

use super::prime::Prime;
use super::solver::{check_time, seconds_of_lifting};
use crate::budget::{Budget, Stop};
use crate::solve::Error;

/// What an entry of the factors takes while they are made.
const BYTES_PER_ENTRY: usize = 32;

/// What a product takes, with its look-up in a row.
const SECONDS_PER_PRODUCT: f64 = 1e-8;

const PRODUCTS_PER_CHECK: usize = 1 << 16;

/// After this many products, and whenever they have doubled, the fill that is still to come is estimated.
const FIRST_FORECAST: usize = 1 << 20;

/// An unknown with its row of L and its row of U.
pub(super) struct Pivot {
    pub unknown: u32,
    pub inverse: i64,
    pub earlier: Vec<(u32, i64)>,
    /// Already divided by the pivot.
    pub later: Vec<(u32, i64)>,
}

#[derive(Clone, Default)]
struct Row {
    diagonal: i64,
    /// The terms of unknowns that are eliminated, or that belong to earlier blocks.
    earlier: Vec<(u32, i64)>,
    /// The other terms, by their unknown's place in the block. Hashed, so that a row of a million terms is no slower.
    open: HashMap<u32, i64>,
    /// The rows that have or had a term of this one's unknown, and how many of them are left.
    users: Vec<u32>,
    users_left: usize,
    eliminated: bool,
}

impl Row {
    /// Markowitz's count.
    fn cost(&self) -> usize {
        self.open.len() * self.users_left
    }
}

pub(super) struct Block {
    prime: Prime,
    first: u32,
    rows: Vec<Row>,
    left: usize,
    /// Holds each row that is left at its cost or below.
    queue: BinaryHeap<Reverse<(usize, u32)>>,
    products: usize,
    next_check: usize,
    next_forecast: usize,
}

impl Block {
    /// `row` gives a row's diagonal, and its terms of other unknowns.
    pub fn new<T: Iterator<Item = (u32, i64)>>(
        unknowns: Range<u32>,
        row: impl Fn(u32) -> (i64, T),
        prime: Prime,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        budget.check()?;
        let mut block = Self {
            prime,
            first: unknowns.start,
            rows: budget.filled(Row::default(), unknowns.len())?,
            left: unknowns.len(),
            queue: BinaryHeap::new(),
            products: 0,
            next_check: PRODUCTS_PER_CHECK,
            next_forecast: FIRST_FORECAST,
        };
        for (place, unknown) in unknowns.clone().enumerate() {
            budget.check_at(place)?;
            let terms;
            (block.rows[place].diagonal, terms) = row(unknown);
            for (other, weight) in terms {
                if unknowns.contains(&other) {
                    block.add(place as u32, other - unknowns.start, weight.into());
                } else {
                    block.rows[place].earlier.push((other, weight));
                }
            }
        }
        block.queue = block.rows.iter().zip(0..).map(|(row, place)| Reverse((row.cost(), place))).collect();
        Ok(block)
    }

    #[inline]
    fn add(&mut self, place: u32, other: u32, amount: i128) {
        let row = &mut self.rows[place as usize];
        if place == other {
            row.diagonal = self.prime.reduce(i128::from(row.diagonal) - amount);
        } else if let Some(weight) = row.open.get_mut(&other) {
            *weight = self.prime.reduce(i128::from(*weight) + amount);
        } else {
            row.open.insert(other, self.prime.reduce(amount));
            self.rows[other as usize].users.push(place);
            self.rows[other as usize].users_left += 1;
        }
    }

    fn cheapest(&mut self) -> u32 {
        loop {
            let Reverse((queued, place)) = self.queue.pop().expect("a row is left");
            match &self.rows[place as usize] {
                row if row.eliminated => {}
                row if row.cost() <= queued => return place,
                row => self.queue.push(Reverse((row.cost(), place))),
            }
        }
    }

    /// `None` if the pivot is a multiple of the prime. The denominator is forecast to have so many `bits`.
    pub fn eliminate_next(&mut self, bits: f64, budget: &Budget) -> Result<Option<Pivot>, Error> {
        let place = self.cheapest();
        let Row { diagonal, earlier, open, mut users, .. } = take(&mut self.rows[place as usize]);
        self.rows[place as usize].eliminated = true;
        self.left -= 1;
        let Some(inverse) = self.prime.inverse(diagonal) else { return Ok(None) };
        let mut later: Vec<_> =
            open.into_iter().map(|(it, weight)| (it, self.prime.times(weight, inverse))).collect();
        later.sort_unstable();
        users.retain(|user| !self.rows[*user as usize].eliminated);
        let neighbours = users.iter().copied().chain(later.iter().map(|term| term.0));
        let costs: Vec<_> = neighbours.map(|it| (self.rows[it as usize].cost(), it)).collect();
        later.iter().for_each(|term| self.rows[term.0 as usize].users_left -= 1);
        for user in users {
            let row = &mut self.rows[user as usize];
            let weight = row.open.remove(&place).expect("a user has the term");
            row.earlier.push((self.first + place, weight));
            for &(other, multiplier) in &later {
                self.add(user, other, i128::from(weight) * i128::from(multiplier));
            }
            self.count(later.len() + 1, budget)?;
        }
        for (before, neighbour) in costs {
            let cost = self.rows[neighbour as usize].cost();
            if cost < before {
                self.queue.push(Reverse((cost, neighbour)));
            }
        }
        if self.products >= self.next_forecast.max(8 * self.rows.len()) {
            self.next_forecast = 2 * self.products;
            let width = self.width(budget)? as f64;
            let eliminating = width.powi(3) / 3.0 * SECONDS_PER_PRODUCT;
            check_time(eliminating + seconds_of_lifting(width * width, bits), budget)?;
            // Memory is refused only if half the width would be too much.
            budget.reserve((width * width / 4.0) as usize * BYTES_PER_ENTRY)?;
        }
        later.iter_mut().for_each(|term| term.0 += self.first);
        Ok(Some(Pivot { unknown: self.first + place, inverse, earlier, later }))
    }

    fn count(&mut self, products: usize, budget: &Budget) -> Result<(), Stop> {
        self.products += products;
        if self.products >= self.next_check {
            self.next_check = self.products + PRODUCTS_PER_CHECK;
            let size = self.rows.len() as u64;
            budget.progress("eliminating positions", size - self.left as u64, Some(size))?;
        }
        Ok(())
    }

    /// Estimates the side of the dense matrix that elimination will end with, as the widest level of a
    /// breadth-first search. Hubs are passed over: they make levels wide, but cost only a row each.
    fn width(&self, budget: &Budget) -> Result<usize, Stop> {
        let mean_length = self.rows.iter().map(|row| row.open.len()).sum::<usize>() / self.left.max(1);
        let mut closed: Vec<bool> =
            self.rows.iter().map(|row| row.eliminated || row.open.len() > 16 * (mean_length + 1)).collect();
        let (mut widest, mut seen) = (0, 0);
        for root in 0..self.rows.len() {
            let mut level = if std::mem::replace(&mut closed[root], true) { continue } else { vec![root] };
            while !level.is_empty() {
                widest = widest.max(level.len());
                for place in take(&mut level) {
                    seen += 1;
                    budget.check_at(seen)?;
                    let others = self.rows[place].open.keys().map(|other| *other as usize);
                    level.extend(others.filter(|other| !std::mem::replace(&mut closed[*other], true)));
                }
            }
        }
        Ok(widest)
    }
}
