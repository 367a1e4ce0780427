//! The Bellman equations of one layer, in little more than four bytes a term.
//!
//! A row is a list of nodes, of which the last gives the value of its state. A node is the greatest of its actions,
//! and an action a sum of terms: a coefficient times a state of the layer, an earlier node, or a constant.

use std::sync::Arc;

use foldhash::HashMap;

use super::bounded::{Bounded, Sum, decide};
use crate::budget::Budget;
use crate::solve::chain::components::Successor;
use crate::solve::{Error, Limit};

/// What a term multiplies, and in its high bits what ends with it.
#[derive(Clone, Copy)]
pub(super) struct Operand(u32);

const INDEX_BITS: u32 = 27;
const ENDS_ACTION: u32 = 1 << 29;
const ENDS_NODE: u32 = 1 << 30;
/// On the last term of a row whose mover wants less.
const NEGATES: u32 = 1 << 31;

const STATE: usize = 0;
const INNER: usize = 1;
const CONSTANT: usize = 2;

/// A layer has fewer states, and fewer constants.
pub(super) const MOST_IN_LAYER: usize = 1 << INDEX_BITS;

impl Operand {
    pub fn state(place: usize) -> Self {
        Self::new(STATE, place)
    }

    pub fn inner(node: usize) -> Self {
        Self::new(INNER, node)
    }

    fn new(kind: usize, index: usize) -> Self {
        Self((kind << INDEX_BITS | index) as u32)
    }

    #[inline]
    fn kind(self) -> usize {
        (self.0 >> INDEX_BITS & 3) as usize
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize % MOST_IN_LAYER
    }
}

impl Successor for Operand {
    #[inline]
    fn successor(&self) -> Option<usize> {
        (self.kind() == STATE).then(|| self.index())
    }
}

#[derive(Default)]
pub(super) struct Rows {
    /// Where the terms of each row end.
    ends: Vec<u32>,
    operands: Vec<Operand>,
    /// For each term of a row, an index into `coefficients`. A row that has those of the one before it shares them.
    factors: Vec<u16>,
    first_factors: Vec<u32>,
    coefficients: Arc<Vec<f64>>,
    /// By the bits of a coefficient.
    factor_of: HashMap<u64, u16>,
    constants: Vec<f64>,
    constant_errors: Vec<f32>,
    /// The most nodes in a row.
    pub nodes: usize,
}

/// What `Rows::bounded` works with.
#[derive(Default)]
pub(super) struct BoundSpace {
    nodes: Vec<Bounded>,
    actions: Vec<Bounded>,
}

impl Rows {
    #[inline]
    pub fn terms(&self) -> usize {
        self.operands.len()
    }

    #[inline]
    pub fn add_term(&mut self, coefficient: f64, operand: Operand) {
        let factor = self.factor(coefficient);
        self.factors.push(factor);
        self.operands.push(operand);
    }

    #[inline]
    fn factor(&mut self, coefficient: f64) -> u16 {
        *self.factor_of.entry(coefficient.to_bits()).or_insert_with(|| {
            Arc::make_mut(&mut self.coefficients).push(coefficient);
            (self.coefficients.len() - 1) as u16
        })
    }

    pub fn add_constant(&mut self, known: Bounded) {
        let operand = self.constant(known);
        self.add_term(1.0, operand);
    }

    #[inline]
    fn constant(&mut self, Bounded { value, error }: Bounded) -> Operand {
        self.constants.push(value);
        self.constant_errors.push((error as f32).next_up());
        Operand::new(CONSTANT, self.constants.len() - 1)
    }

    #[inline]
    fn mark(&mut self, flag: u32) {
        self.operands.last_mut().expect("a term was added").0 |= flag;
    }

    #[inline]
    pub fn end_action(&mut self) {
        self.mark(ENDS_ACTION);
    }

    /// Ends its last action too.
    #[inline]
    pub fn end_node(&mut self) {
        self.mark(ENDS_ACTION | ENDS_NODE);
    }

    #[inline]
    pub fn end_row(&mut self, sign: f64, nodes: usize) {
        self.mark(if sign < 0.0 { NEGATES } else { 0 });
        self.nodes = self.nodes.max(nodes);
        self.close_row();
    }

    /// Ends the row whose terms have been added.
    #[inline]
    fn close_row(&mut self) {
        self.ends.push(self.terms() as u32);
        let count = self.range(self.len() - 1).len();
        let (earlier, own) = self.factors.split_at(self.factors.len() - count);
        let is_shared = earlier.ends_with(own);
        self.factors.truncate(earlier.len() + if is_shared { 0 } else { count });
        self.first_factors.push((self.factors.len() - count) as u32);
    }

    #[inline(always)]
    fn factors(&self, row: usize) -> &[u16] {
        &self.factors[self.first_factors[row] as usize..][..self.range(row).len()]
    }

    /// Forgets the terms from `first` on.
    pub fn forget_from(&mut self, first: usize) {
        self.factors.truncate(self.factors.len() - (self.terms() - first));
        self.operands.truncate(first);
    }

    /// The row of a state whose value is `known`.
    pub fn add_known(&mut self, known: Bounded) {
        self.add_constant(known);
        self.end_node();
        self.end_row(1.0, 1);
    }

    /// It makes room for all of so many `rows` at once, at the size of those so far, since they may fill much of the memory.
    pub fn append(&mut self, other: &Rows, rows: usize, budget: &Budget) -> Result<(), Error> {
        let factors: Vec<u16> = other.coefficients.iter().map(|it| self.factor(*it)).collect();
        let (terms, constants, first_factor) =
            (self.terms(), self.constants.len(), self.factors.len() as u32);
        if self.coefficients.len() > 1 << u16::BITS
            || terms + other.terms() > u32::MAX as usize
            || constants + other.constants.len() > MOST_IN_LAYER
        {
            return Err(Limit::States.into());
        }
        let growth = rows as f64 / (self.len() + other.len()) as f64;
        let moved = |it: &Operand| Operand(it.0 + if it.kind() == CONSTANT { constants as u32 } else { 0 });
        extend(&mut self.operands, other.operands.iter().map(moved), growth, budget)?;
        extend(
            &mut self.factors,
            other.factors.iter().map(|factor| factors[*factor as usize]),
            growth,
            budget,
        )?;
        extend(
            &mut self.first_factors,
            other.first_factors.iter().map(|first| first + first_factor),
            growth,
            budget,
        )?;
        extend(&mut self.ends, other.ends.iter().map(|end| end + terms as u32), growth, budget)?;
        extend(&mut self.constants, other.constants.iter().copied(), growth, budget)?;
        extend(&mut self.constant_errors, other.constant_errors.iter().copied(), growth, budget)?;
        self.nodes = self.nodes.max(other.nodes);
        Ok(())
    }

    /// The rows of `members` alone, so that sweeping them stays in the cache. `outside` gives a state's value, or else
    /// its place among them.
    pub fn gather(
        &self,
        members: &[u32],
        outside: impl Fn(usize) -> Result<Bounded, usize>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let terms = members.iter().map(|row| self.range(*row as usize).len()).sum();
        let mut own = Self { nodes: self.nodes, ..Self::default() };
        budget.grow(&mut own.operands, terms)?;
        own.coefficients = self.coefficients.clone();
        for (step, row) in members.iter().map(|row| *row as usize).enumerate() {
            budget.check_at(step)?;
            own.factors.extend_from_slice(self.factors(row));
            for operand in self.operands(row) {
                let at = operand.index();
                let moved = match operand.kind() {
                    INNER => Operand::inner(at),
                    STATE => outside(at).map_or_else(Operand::state, |known| own.constant(known)),
                    _ => own.constant(Bounded {
                        value: self.constants[at],
                        error: self.constant_errors[at].into(),
                    }),
                };
                own.operands.push(Operand(moved.0 | operand.0 & (ENDS_ACTION | ENDS_NODE | NEGATES)));
            }
            own.close_row();
        }
        if own.constants.len() > MOST_IN_LAYER { Err(Limit::States.into()) } else { Ok(own) }
    }

    /// The same without the actions that are worse than the best by more than `gap`, given the `values` of its states.
    pub fn near_best(&self, values: &[f64], gap: f64, budget: &Budget) -> Result<Self, Error> {
        budget.reserve(self.terms() * size_of::<u64>())?;
        let (coefficients, constants, constant_errors) =
            (self.coefficients.clone(), self.constants.clone(), self.constant_errors.clone());
        let mut own = Self { coefficients, constants, constant_errors, nodes: self.nodes, ..Self::default() };
        let (mut nodes, mut actions) = (vec![0.0; self.nodes], vec![]);
        for row in 0..self.len() {
            budget.check_at(row)?;
            let (operands, factors, mut node, mut first) = (self.operands(row), self.factors(row), 0, 0);
            self.evaluate(row, values, &mut nodes, |end, value| actions.push((end, value)));
            for (end, value) in actions.drain(..) {
                if value >= nodes[node] - gap {
                    own.operands
                        .extend(operands[first..end].iter().map(|it| Operand(it.0 & !(ENDS_NODE | NEGATES))));
                    own.factors.extend(factors[first..end].iter().copied());
                }
                if operands[end - 1].0 & ENDS_NODE != 0 {
                    own.mark(operands[end - 1].0 & (ENDS_NODE | NEGATES));
                    node += 1;
                }
                first = end;
            }
            own.close_row();
        }
        Ok(own)
    }

    pub fn errors_of_constants(&self) -> impl ExactSizeIterator<Item = f64> {
        self.constant_errors.iter().map(|error| f64::from(*error))
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    fn range(&self, row: usize) -> std::ops::Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize
    }

    #[inline]
    pub fn operands(&self, row: usize) -> &[Operand] {
        &self.operands[self.range(row)]
    }

    /// The right side of `row`, given the `values` of the layer. `nodes` has room for its nodes.
    #[inline(always)]
    pub fn value(&self, row: usize, values: &[f64], nodes: &mut [f64]) -> f64 {
        self.evaluate(row, values, nodes, |_, _| {})
    }

    /// Also shows `visit` where the terms of each action end, and its value.
    #[inline(always)]
    fn evaluate(
        &self,
        row: usize,
        values: &[f64],
        nodes: &mut [f64],
        mut visit: impl FnMut(usize, f64),
    ) -> f64 {
        let (mut sum, mut best, mut node, mut last) = (0.0, f64::NEG_INFINITY, 0, 0);
        let coefficients = &self.coefficients[..];
        for (at, (operand, factor)) in self.operands(row).iter().zip(self.factors(row)).enumerate() {
            let source = [values, nodes, &self.constants, &[]][operand.kind()];
            sum += coefficients[*factor as usize] * source[operand.index()];
            if operand.0 & ENDS_ACTION != 0 {
                visit(at + 1, sum);
                (best, sum) = (if sum > best { sum } else { best }, 0.0);
                if operand.0 & ENDS_NODE != 0 {
                    (nodes[node], node, best) = (best, node + 1, f64::NEG_INFINITY);
                }
            }
            last = operand.0;
        }
        if last & NEGATES != 0 { -nodes[node - 1] } else { nodes[node - 1] }
    }

    /// The same with its error, given that of each `state`.
    #[inline]
    pub fn bounded(&self, row: usize, state: impl Fn(usize) -> Bounded, space: &mut BoundSpace) -> Bounded {
        let (mut sum, mut count) = (Sum::default(), 0);
        space.nodes.clear();
        for (operand, factor) in self.operands(row).iter().zip(self.factors(row)) {
            let (coefficient, at) = (self.coefficients[*factor as usize], operand.index());
            let term = match operand.kind() {
                STATE => state(at),
                INNER => space.nodes[at],
                _ => Bounded { value: self.constants[at], error: self.constant_errors[at].into() },
            };
            sum.add(coefficient, term);
            count += 1;
            if operand.0 & ENDS_ACTION != 0 {
                space.actions.push(sum.bounded(count));
                (sum, count) = (Sum::default(), 0);
                if operand.0 & ENDS_NODE != 0 {
                    space.nodes.push(decide(&space.actions).0);
                    space.actions.clear();
                }
            }
        }
        let (last, negates) =
            (space.nodes[space.nodes.len() - 1], self.operands[self.range(row).end - 1].0 & NEGATES);
        Bounded { value: if negates != 0 { -last.value } else { last.value }, ..last }
    }
}

/// Adds `more` to `items`. If they have no room for that, it makes room for `growth` times as many as they then are.
fn extend<T>(
    items: &mut Vec<T>,
    more: impl ExactSizeIterator<Item = T>,
    growth: f64,
    budget: &Budget,
) -> Result<(), Error> {
    if items.capacity() - items.len() < more.len() {
        let extra = (growth.max(1.02) * (items.len() + more.len()) as f64) as usize - items.len();
        budget.reserve(extra * size_of::<T>())?;
        items.reserve_exact(extra);
    }
    items.extend(more);
    Ok(())
}
