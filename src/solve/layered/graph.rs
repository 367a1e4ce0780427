//! All that can happen between one stored state and the next ones, as a graph without cycles.
//!
//! Its inner nodes differ from its root only in the scratch places, and its leaves are stored states or endings.
//! Leaves are written as changes to the root, so one graph serves every root in a box. An action that leads only to
//! leaves, an exit, has a box of its own and is replaced by itself, so that it does not narrow that of the graph.

use std::ops::Range;

use smallvec::SmallVec;

use super::actions::{ActionSource, Earned, Term};
use super::exits::Exits;
use super::plan::Plan;
use crate::solve::builder::RowSet;
use crate::solve::builder::summaries::apply;
use crate::solve::{Action, Actions, Bound, Ending, Error, Limit, MOVER, Next, Places, Strategy};

/// Some hundred megabytes, with the leaves.
const MOST_TERMS: usize = 1 << 22;

/// While a graph is built, this bit tells the number of a leaf from that of a node.
const LEAF: u32 = 1 << 31;

pub(super) struct Node {
    pub actions: Range<u32>,
    /// Whether the mover picks among them at random. Else they are those among which the best is played.
    pub is_random: bool,
}

pub(super) struct Branch {
    pub action: Action,
    pub terms: Range<u32>,
    pub earned: [Earned; 2],
}

#[derive(Default)]
pub(super) struct Graph {
    /// The first is the root.
    pub nodes: Vec<Node>,
    pub branches: Vec<Branch>,
    pub terms: Vec<Term>,
    /// The nodes, each after all that it leads to.
    pub order: Vec<u32>,
    /// The terms that lead to leaves, ascending.
    pub leaf_terms: Vec<u32>,
    /// Whether a cycle was cut, by making a leaf of a node.
    pub is_cut: bool,
    /// Whether the root has all its enabled actions, whatever the mover's strategy.
    pub tries_all: bool,
    /// The scratch places of each node.
    scratch: RowSet,
    /// The numbers of each leaf, and then the places that they shift and the code of its ending.
    leaves: RowSet,
    /// A bound on each place of the roots that it serves. Empty if it serves only one.
    region: Vec<Bound>,
    /// The places that the region fixes to one value.
    all_fixed: Places,
    /// Those whose box may not hold another root of the region.
    exits: Exits,
    state: Vec<i64>,
    row: Vec<i64>,
    /// The box of the latest listing or action, if it was traced.
    fixed: Option<Places>,
    bounds: Vec<Bound>,
}

/// What the graph of a root is to hold.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// Otherwise all that follows the root is a leaf.
    pub has_inner_nodes: bool,
    /// Whether the root has all its enabled actions, whatever the mover's strategy.
    pub tries_all: bool,
}

impl Graph {
    pub fn build(
        &mut self,
        root: &[i64],
        extent: Extent,
        plan: &Plan,
        source: &mut ActionSource,
    ) -> Result<(), Error> {
        self.tries_all = extent.tries_all;
        self.nodes.clear();
        self.branches.clear();
        self.terms.clear();
        self.exits.clear();
        self.region.clear();
        if source.is_tracing() {
            self.region.extend((0..root.len()).map(Bound::any));
        }
        self.scratch.reset(plan.scratch.len());
        self.leaves.reset(root.len() + 2);
        self.row.clear();
        self.row.extend(plan.scratch.iter().map(|(place, _)| root[*place]));
        self.scratch.insert(&self.row);
        let mut all_fixed = !plan.outer_places;
        let (mut enabled, mut exits, mut exit_bounds) = (Actions::new(), vec![], vec![]);
        while self.nodes.len() < self.scratch.len() {
            let node = self.nodes.len();
            self.go_to(node, root, plan);
            self.bounds.clear();
            let tries_all = extent.tries_all && node == 0;
            self.fixed = source.played(&self.state, tries_all, &mut enabled, &mut self.bounds)?;
            self.keep_to_outer(plan);
            self.narrow(&mut all_fixed);
            let strategy = source.model.strategies()[self.state[MOVER] as usize];
            let is_random = strategy == Strategy::Random && enabled.len() > 1 && !tries_all;
            let first = self.branches.len() as u32;
            for action in &enabled {
                let start = self.terms.len();
                let earned = self.add_terms(*action, extent, plan, source)?;
                if start >> 10 != self.terms.len() >> 10 {
                    source.budget.check()?;
                    if self.terms.len() + self.leaves.len() * root.len() / 4 > MOST_TERMS {
                        return Err(Limit::Outcomes.into());
                    }
                }
                if self.terms[start..].iter().any(|term| term.to & LEAF == 0) {
                    self.narrow(&mut all_fixed);
                } else if let Some(fixed) = self.fixed {
                    exits.push((
                        node,
                        self.branches.len(),
                        fixed,
                        exit_bounds.len()..exit_bounds.len() + self.bounds.len(),
                    ));
                    exit_bounds.extend_from_slice(&self.bounds);
                }
                self.branches.push(Branch {
                    action: *action,
                    terms: start as u32..self.terms.len() as u32,
                    earned,
                });
            }
            self.nodes.push(Node { actions: first..self.branches.len() as u32, is_random });
        }
        self.sort(root, plan);
        self.leaf_terms.clear();
        for (at, term) in self.terms.iter_mut().enumerate().filter(|(_, term)| term.to & LEAF != 0) {
            term.to = (term.to ^ LEAF) + self.nodes.len() as u32;
            self.leaf_terms.push(at as u32);
        }
        if self.region.is_empty() {
            return Ok(());
        }
        self.region
            .iter_mut()
            .filter(|it| has(all_fixed, it.place))
            .for_each(|it| *it = Bound::point(it.place, root));
        self.all_fixed = all_fixed;
        for (node, index, fixed, bounds) in exits {
            let Branch { terms, earned, .. } = &self.branches[index];
            let mut bounds = beyond(fixed & !all_fixed, &exit_bounds[bounds], root, &self.region).peekable();
            if bounds.peek().is_some() {
                let terms = &self.terms[terms.start as usize..terms.end as usize];
                self.exits.add(node as u32, index as u32, bounds, terms, *earned);
            }
        }
        Ok(())
    }

    /// Whether it serves no other root: it has no box, or its exits have too many forms.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.region.is_empty() || self.exits.is_full()
    }

    #[inline]
    pub fn serves(&self, root: &[i64]) -> bool {
        !self.is_spent() && self.region.iter().all(|bound| bound.holds_in(root))
    }

    /// Makes it the graph of another `root` that it serves, or else says `false` and must be built anew.
    #[inline]
    pub fn move_to(
        &mut self,
        root: &[i64],
        extent: Extent,
        plan: &Plan,
        source: &mut ActionSource,
    ) -> Result<bool, Error> {
        for index in 0..self.exits.len() {
            if self.exits.fits(index, root) {
                continue;
            }
            let branch = &mut self.branches[self.exits.action(index).1];
            if let Some((terms, earned)) = self.exits.find_form(index, root) {
                self.terms[branch.terms.start as usize..]
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(old, new)| *old = *new);
                branch.earned = earned;
            } else if !self.replace_exit(index, root, extent, plan, source)? {
                return Ok(false);
            }
        }
        source.credit(self.branches.len());
        Ok(true)
    }

    /// Says `false` if the action now has other numbers of leaves or nodes.
    fn replace_exit(
        &mut self,
        index: usize,
        root: &[i64],
        extent: Extent,
        plan: &Plan,
        source: &mut ActionSource,
    ) -> Result<bool, Error> {
        let ((node, branch), start) = (self.exits.action(index), self.terms.len());
        self.go_to(node, root, plan);
        let earned = self.add_terms(self.branches[branch].action, extent, plan, source)?;
        let (branch, (old, new)) = (&mut self.branches[branch], self.terms.split_at_mut(start));
        let is_alike = new.len() == branch.terms.len() && new.iter().all(|term| term.to & LEAF != 0);
        let Some(fixed) = self.fixed.filter(|_| is_alike) else { return Ok(false) };
        new.iter_mut().for_each(|term| term.to = (term.to ^ LEAF) + self.nodes.len() as u32);
        old[branch.terms.start as usize..branch.terms.end as usize].copy_from_slice(new);
        self.exits.add_form(
            index,
            beyond(fixed & !self.all_fixed, &self.bounds, root, &self.region),
            new,
            earned,
        );
        branch.earned = earned;
        self.terms.truncate(start);
        Ok(true)
    }

    /// Adds the terms of `action` from `state`, and leaves in `bounds` the box of roots in which they are the same.
    #[inline]
    fn add_terms(
        &mut self,
        action: Action,
        extent: Extent,
        plan: &Plan,
        source: &mut ActionSource,
    ) -> Result<[Earned; 2], Error> {
        let (summary, weights) = source.summary(&self.state, action)?;
        let (state, width, mut earned) = (&self.state, self.state.len(), [Earned::default(); 2]);
        self.bounds.clear();
        self.bounds.extend(summary.bounds.iter().copied());
        self.fixed = summary.fixed;
        for (outcome, numbers) in summary.outcomes(width) {
            let weight = &weights[outcome.transition as usize];
            earned.iter_mut().zip(&weight.earned).for_each(|(sum, own)| sum.add(own));
            self.row.clear();
            self.row.extend(numbers.iter().copied());
            let mut shifted = outcome.shifted;
            for (place, _) in plan.scratch.iter().filter(|(place, _)| has(outcome.shifted, *place)) {
                self.row[*place] = self.row[*place].wrapping_add(state[*place]);
                shifted ^= 1 << place;
            }
            let ending = if let Next::Over(_) = outcome.next { outcome.next } else { Next::SameTurn };
            let mut is_inner =
                extent.has_inner_nodes && ending == Next::SameTurn && !plan.is_at_rest(&self.row);
            is_inner &= plan.outer.iter().all(|place| !has(shifted, *place) || numbers[*place] == 0);
            if is_inner {
                // Whether setting a place changes it depends on what it was.
                self.fixed = self.fixed.map(|fixed| fixed | !shifted);
                for place in plan.outer.iter().copied().filter(|place| !has(shifted, *place)) {
                    is_inner &= numbers[place] == state[place];
                }
            }
            let to = if is_inner {
                (0..plan.scratch.len()).for_each(|at| self.row[at] = self.row[plan.scratch[at].0]);
                self.scratch.insert(&self.row[..plan.scratch.len()]) as u32
            } else {
                self.row.extend([shifted as i64, ending.code()]);
                self.leaves.insert(&self.row) as u32 | LEAF
            };
            self.terms.push(Term { chance: weight.chance, to });
        }
        self.keep_to_outer(plan);
        Ok(earned)
    }

    /// Makes the box of a node's state into one of the root. Without a trace, it serves no other root.
    #[inline]
    fn keep_to_outer(&mut self, plan: &Plan) {
        self.bounds.retain(|bound| has(plan.outer_places, bound.place));
        if self.fixed.is_none() || self.region.is_empty() {
            self.fixed = None;
            self.region.clear();
        }
    }

    #[inline]
    fn narrow(&mut self, all_fixed: &mut Places) {
        if let Some(fixed) = self.fixed {
            *all_fixed |= fixed;
            self.bounds
                .iter()
                .for_each(|bound| self.region[bound.place] = self.region[bound.place].and(bound));
        }
    }

    #[inline]
    fn go_to(&mut self, node: usize, root: &[i64], plan: &Plan) {
        let mut state = std::mem::take(&mut self.state);
        self.read_node(node, root, plan, &mut state);
        self.state = state;
    }

    #[inline]
    pub fn read_node(&self, node: usize, root: &[i64], plan: &Plan, state: &mut Vec<i64>) {
        state.clear();
        state.extend(root.iter().copied());
        plan.scratch
            .iter()
            .zip(self.scratch.row(node))
            .for_each(|((place, _), value)| state[*place] = *value);
    }

    /// Finds the `order` by a depth-first search. A term that closes a cycle is made to lead to a stored state.
    fn sort(&mut self, root: &[i64], plan: &Plan) {
        self.order.clear();
        self.is_cut = false;
        let terms_of = |graph: &Self, node: usize| {
            let Range { start, end } = graph.nodes[node].actions;
            graph.branches[start as usize].terms.start..graph.branches[end as usize - 1].terms.end
        };
        // For each node that has been entered, whether it has been left.
        let mut is_left: SmallVec<[Option<bool>; 32]> = SmallVec::from_elem(None, self.nodes.len());
        let mut path: SmallVec<[(u32, Range<u32>); 8]> = SmallVec::from_iter([(0, terms_of(self, 0))]);
        is_left[0] = Some(false);
        while let Some((node, terms)) = path.last_mut() {
            let is_open = |at: &u32| {
                is_left.get(self.terms[*at as usize].to as usize).is_some_and(|it| *it != Some(true))
            };
            let Some(at) = terms.find(is_open) else {
                is_left[*node as usize] = Some(true);
                self.order.push(*node);
                path.pop();
                continue;
            };
            let to = self.terms[at as usize].to as usize;
            if is_left[to].replace(false).is_none() {
                path.push((to as u32, terms_of(self, to)));
                continue;
            }
            self.go_to(to, root, plan);
            let shifted = plan.outer_places;
            plan.outer.iter().filter(|place| has(shifted, **place)).for_each(|place| self.state[*place] = 0);
            self.state.extend([shifted as i64, Next::SameTurn.code()]);
            self.terms[at as usize].to = self.leaves.insert(&self.state) as u32 | LEAF;
            self.is_cut = true;
        }
    }

    /// How many numbers the terms may lead to.
    pub fn targets(&self) -> usize {
        self.nodes.len() + self.leaves.len()
    }

    /// Writes the state of the leaf that a term leads `to`, and gives its ending if it has one.
    #[inline(always)]
    pub fn read_leaf(&self, to: u32, root: &[i64], state: &mut [i64]) -> Option<Ending> {
        let row = self.leaves.row(to as usize - self.nodes.len());
        apply(row[root.len()] as Places, row, root, state);
        Next::ending_of(row[root.len() + 1])
    }

    /// The outer places in which all the roots that it serves agree.
    pub fn fixed_places(&self, plan: &Plan) -> impl Iterator<Item = usize> {
        plan.outer.iter().copied().filter(|place| self.region.get(*place).is_none_or(Bound::is_point))
    }
}

#[inline]
fn has(places: Places, place: usize) -> bool {
    places.unbounded_shr(place as u32) & 1 == 1
}

/// The sides of a box round `root` that do not hold in all of `region`.
fn beyond(fixed: Places, bounds: &[Bound], root: &[i64], region: &[Bound]) -> impl Iterator<Item = Bound> {
    let rest = |places: &Places| Some(places & places.wrapping_sub(1));
    let places = std::iter::successors(Some(fixed), rest).take_while(|places| *places != 0);
    let points = places.map(|places| Bound::point(places.trailing_zeros() as usize, root));
    points.chain(bounds.iter().copied()).filter(|bound| !region[bound.place].implies(bound))
}
