//! The equations of a chain in whole numbers, read forwards or backwards.

use std::hash::BuildHasher;
use std::ops::Range;

use dashu_base::{BitTest, EstimatedLog2, Gcd};
use dashu_int::{IBig, UBig};
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use crate::budget::{Budget, Stop};
use crate::solve::chain::ordered::OrderedChain;
use crate::solve::chain::{Edge, Reward};

/// The part of a determinant that other components do not share. It is 0.26 in Pig and 0.5 in Super Six.
const UNSHARED: f64 = 0.25;

/// The chances of a chain as whole weights: those of a state add up to its total.
pub(super) struct IntegerChain<'a> {
    pub chain: &'a OrderedChain,
    /// Each number once; the fields below are places in it.
    numbers: NumberTable,
    totals: Vec<u32>,
    of_edges: Vec<u32>,
}

#[derive(Clone, Default)]
struct NumberTable {
    list: Vec<IBig>,
    places: HashMap<IBig, u32>,
}

impl NumberTable {
    fn place(&mut self, number: IBig) -> u32 {
        *self.places.entry(number).or_insert_with_key(|number| {
            self.list.push(number.clone());
            self.list.len() as u32 - 1
        })
    }
}

impl<'a> IntegerChain<'a> {
    pub fn new(chain: &'a OrderedChain, budget: &Budget) -> Result<Self, Stop> {
        let mut numbers = NumberTable::default();
        let (mut totals, mut of_edges) = (budget.filled(0, chain.states())?, vec![]);
        budget.grow(&mut of_edges, chain.edges.len())?;
        for (state, place) in totals.iter_mut().enumerate() {
            let chances = || chain.edges_of(state).iter().map(|edge| &chain.transition(*edge).chance);
            let total = common_multiple(chances().map(|chance| chance.denominator()), budget)?;
            for chance in chances() {
                check_sized(budget, of_edges.len(), total.bit_len())?;
                of_edges.push(numbers.place(chance.numerator() * (&total / chance.denominator())));
            }
            *place = numbers.place(total.into());
        }
        Ok(Self { chain, numbers, totals, of_edges })
    }

    pub fn total(&self, state: usize) -> &IBig {
        &self.numbers.list[self.totals[state] as usize]
    }

    fn places(&self, state: usize) -> impl Iterator<Item = (Edge, u32)> {
        let places = &self.of_edges[self.chain.first_edge[state] as usize..];
        self.chain.edges_of(state).iter().copied().zip(places.iter().copied())
    }

    pub fn edges(&self, state: usize) -> impl Iterator<Item = (Edge, &IBig)> {
        self.places(state).map(|(edge, place)| (edge, &self.numbers.list[place as usize]))
    }

    /// Unknown `s` is the value of state `s`; the right-hand side is what its edges earn, by weight.
    pub fn backwards(&self, budget: &Budget) -> Result<IntegerSystem, Stop> {
        let (mut terms, mut first_term) = (vec![], vec![0]);
        budget.grow(&mut terms, self.of_edges.len())?;
        budget.grow(&mut first_term, self.totals.len())?;
        for state in 0..self.chain.states() {
            budget.check_at(state)?;
            let term = |(edge, weight): (Edge, u32)| Some(Term { unknown: edge.to.state()? as u32, weight });
            terms.extend(self.places(state).filter_map(term));
            first_term.push(terms.len());
        }
        Ok(IntegerSystem {
            numbers: self.numbers.list.clone(),
            diagonal: self.totals.clone(),
            first_term,
            terms,
            blocks: self.chain.components().map(|states| states.start as u32..states.end as u32).collect(),
            forecast_bits: self.forecast_bits(budget)?,
        })
    }

    /// With 1 on the right at the start, unknown `s` is the visits to state `s` over its total.
    /// After the states come the chance of each end, then the mean of each of `Reward::COUNTS`.
    pub fn forwards(&self, budget: &Budget) -> Result<IntegerSystem, Stop> {
        let (states, mut numbers) = (self.chain.states(), self.numbers.clone());
        let first_mean = states + self.chain.ends;
        let size = first_mean + Reward::COUNTS.len();
        let row = |edge: Edge| edge.to.end().map(|end| states + end).or(edge.to.state()).unwrap_or_default();
        let mut first_term = budget.filled(0, size + 1)?;
        self.chain.edges.iter().for_each(|edge| first_term[row(*edge)] += 1);
        first_term[first_mean..size].fill(states);
        (0..size).for_each(|row| first_term[row + 1] += first_term[row]);
        // Rows are filled from their ends, which leaves `first_term` at their beginnings.
        let mut terms = budget.filled(Term { unknown: 0, weight: 0 }, first_term[size])?;
        for state in (0..states).rev() {
            check_sized(budget, state, self.total(state).bit_len())?;
            let mut add = |row: usize, weight| {
                first_term[row] -= 1;
                terms[first_term[row]] = Term { unknown: state as u32, weight };
            };
            self.places(state).for_each(|(edge, weight)| add(row(edge), weight));
            for (row, reward) in (first_mean..size).zip(Reward::COUNTS) {
                let counts =
                    self.edges(state).map(|(edge, it)| it * self.chain.transition(edge).count(reward));
                add(row, numbers.place(counts.sum()));
            }
        }
        let mut diagonal = self.totals.clone();
        diagonal.resize(size, numbers.place(IBig::ONE));
        let blocks = self.chain.components().rev().chain((states..size).map(|row| row..row + 1));
        let blocks = blocks.map(|rows| rows.start as u32..rows.end as u32).collect();
        let forecast_bits = self.forecast_bits(budget)?;
        Ok(IntegerSystem { numbers: numbers.list, diagonal, first_term, terms, blocks, forecast_bits })
    }

    /// The length of the denominator unless much cancels: the greatest product of determinants along a path of
    /// components. Each pivot is at least the weight of the edges that lead to states eliminated later.
    ///
    /// Unlike cycles that lie side by side each add a factor too. Most of a determinant is shared with the
    /// others, as a power of the sides of the dice, so those count for a part only.
    fn forecast_bits(&self, budget: &Budget) -> Result<f64, Stop> {
        let mut from_state = budget.filled(0.0, self.chain.states())?;
        let (mut cycles, mut of_cycles) = (HashSet::default(), 0.0);
        for members in self.chain.components() {
            let (mut own, mut beyond) = (0.0, 0.0f64);
            for state in members.clone() {
                budget.check_at(state)?;
                let mut onward = IBig::ZERO;
                for (edge, weight) in self.edges(state).filter(|(edge, _)| edge.to.state() < Some(state)) {
                    onward += weight;
                    beyond = beyond.max(edge.to.state().map_or(0.0, |to| from_state[to]));
                }
                own += f64::from(onward.max(IBig::ONE).log2_bounds().0);
            }
            if members.len() > 1 && cycles.insert(self.fingerprint(members.clone())) {
                of_cycles += own;
            }
            from_state[members].fill(own + beyond);
        }
        Ok(from_state[self.chain.start].max(UNSHARED * of_cycles))
    }

    /// The same for components that are copies of each other.
    fn fingerprint(&self, members: Range<usize>) -> u64 {
        members.clone().flat_map(|state| self.places(state)).fold(0, |sum: u64, (edge, weight)| {
            let within = edge.to.state().and_then(|to| to.checked_sub(members.start));
            sum.wrapping_add(FixedState::default().hash_one((within, weight)))
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub unknown: u32,
    /// A place in `IntegerSystem::numbers`.
    pub weight: u32,
}

/// Row `i` says: its diagonal times unknown `i` is its right-hand side plus its terms, which may name `i` too.
pub(super) struct IntegerSystem {
    /// None is negative.
    pub numbers: Vec<IBig>,
    /// Places in `numbers`.
    pub diagonal: Vec<u32>,
    first_term: Vec<usize>,
    terms: Vec<Term>,
    /// No row names an unknown of a later block.
    pub blocks: Vec<Range<u32>>,
    pub forecast_bits: f64,
}

impl IntegerSystem {
    pub fn size(&self) -> usize {
        self.diagonal.len()
    }

    #[inline]
    pub fn terms_of(&self, row: usize) -> &[Term] {
        &self.terms[self.first_term[row]..self.first_term[row + 1]]
    }
}

pub(crate) fn common_multiple<'a>(
    numbers: impl Iterator<Item = &'a UBig>,
    budget: &Budget,
) -> Result<UBig, Stop> {
    let mut multiple = UBig::ONE;
    for (step, number) in numbers.enumerate() {
        if *number != multiple {
            check_sized(budget, step, multiple.bit_len())?;
            multiple *= number / (&multiple).gcd(number);
        }
    }
    Ok(multiple)
}

/// `Budget::check_at`, for steps that take long when they work on numbers of many `bits`.
pub(super) fn check_sized(budget: &Budget, step: usize, bits: usize) -> Result<(), Stop> {
    if bits > 2048 { budget.check() } else { budget.check_at(step) }
}
