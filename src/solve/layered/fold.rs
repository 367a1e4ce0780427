//! Works a graph out from its leaves up. What depends on states that are not yet solved is written down as a row.

use super::actions::Term;
use super::bounded::{Bounded, Entry, ROUNDING, Sum, decide};
use super::graph::{Branch, Graph};
use super::payoff::{Aim, Payoff};
use super::rows::{Operand, Rows};
use super::space::{Leaves, Space};
use crate::solve::{Error, Structure};

/// One payoff, and the values of the stored states under it.
#[derive(Clone, Copy)]
pub(super) struct Valuation<'a> {
    pub payoff: &'a Payoff,
    pub entries: &'a [Entry],
    /// -1 if the mover wants less of it, and else 1.
    pub sign: f64,
    /// Whether it is not the aim. It then earns the graph's second reward, and each node takes the action that the last
    /// fold has chosen.
    pub follows: bool,
}

impl Aim {
    pub fn valuation<'a>(&'a self, mover: i64, entries: &'a [Entry]) -> Valuation<'a> {
        Valuation { payoff: &self.payoff, entries, sign: self.signs[mover as usize], follows: false }
    }
}

#[derive(Default)]
pub(super) struct Folder {
    leaves: Leaves,
    /// For each node and leaf: its value for the mover, or else what its unknown is multiplied by.
    values: Vec<Bounded>,
    unknowns: Vec<Option<Operand>>,
    has_unknowns: bool,
    /// After a fold that left nothing unknown: for each node which action is taken, and the values of the root's.
    pub choices: Vec<u32>,
    pub actions: Vec<Bounded>,
}

impl Folder {
    /// Looks the leaves up. Says `false` if one is neither solved nor in the layer in hand.
    pub fn load(
        &mut self,
        graph: &Graph,
        root: &[i64],
        of: Valuation,
        space: &Space,
        model: &dyn Structure,
    ) -> Result<bool, Error> {
        self.values.resize(self.values.len().max(graph.targets()), Bounded::default());
        self.unknowns.clear();
        self.unknowns.resize(graph.targets(), None);
        self.leaves.find(graph, root, space, of.entries, |to, ending, state| {
            let value = of.sign * of.payoff.of_end(ending, state, model)?;
            self.values[to] = Bounded { value, error: 2.0 * ROUNDING * value.abs() };
            Ok(())
        })?;
        self.has_unknowns = false;
        for (&(to, is_turned), number) in self.leaves.targets.iter().zip(&self.leaves.numbers) {
            let Entry { value, error } = of.entries[number.expect("all that follows is stored") as usize];
            let sign = if is_turned && of.payoff.is_odd { -of.sign } else { of.sign };
            self.values[to as usize] = match (error >= 0.0, value >= 0.0) {
                (true, _) => Bounded { value: sign * value, error: error.into() },
                (false, true) => {
                    (self.unknowns[to as usize], self.has_unknowns) =
                        (Some(Operand::state(value as usize)), true);
                    Bounded { value: sign, error: 0.0 }
                }
                (false, false) => return Ok(false),
            };
        }
        Ok(true)
    }

    /// Finds the `choices` of a graph. If it has any, its leaves must all be solved.
    pub fn choose(
        &mut self,
        graph: &Graph,
        root: &[i64],
        of: Valuation,
        space: &Space,
        model: &dyn Structure,
    ) -> Result<(), Error> {
        self.choices.clear();
        if graph.nodes.iter().any(|node| node.actions.len() > 1 && !node.is_random) {
            self.load(graph, root, of, space, model)?;
            self.fold(graph, of, &mut Rows::default());
        }
        self.choices.resize(graph.nodes.len(), 0);
        Ok(())
    }

    /// Gives the value of the root, unless that is unknown and has been added to `rows`.
    pub fn fold(&mut self, graph: &Graph, of: Valuation, rows: &mut Rows) -> Option<Bounded> {
        self.choices.resize(graph.nodes.len(), 0);
        let (mut inner, first_term) = (0, rows.terms());
        for index in graph.order.iter().map(|index| *index as usize) {
            let node = &graph.nodes[index];
            let mut branches = &graph.branches[node.actions.start as usize..node.actions.end as usize];
            if of.follows && !node.is_random && !(index == 0 && graph.tries_all) {
                branches = &branches[self.choices[index] as usize..][..1];
            }
            let terms = branches[0].terms.start as usize..branches[branches.len() - 1].terms.end as usize;
            if self.has_unknowns
                && graph.terms[terms].iter().any(|term| self.unknowns[term.to as usize].is_some())
            {
                self.write_node(graph, branches, node.is_random, of, rows);
                self.values[index] = Bounded { value: 1.0, error: 0.0 };
                self.unknowns[index] = Some(Operand::inner(inner));
                inner += 1;
                continue;
            }
            self.actions.clear();
            self.actions.extend(branches.iter().map(|branch| {
                let mut sum = Sum::of(branch, of);
                terms_of(branch, graph)
                    .iter()
                    .for_each(|term| sum.add(term.chance, self.values[term.to as usize]));
                sum.bounded(branch.terms.len())
            }));
            let chosen;
            (self.values[index], chosen) =
                if node.is_random { (mean(&self.actions), 0) } else { decide(&self.actions) };
            if !of.follows {
                self.choices[index] = chosen as u32;
            }
        }
        if self.unknowns[0].is_some() {
            rows.end_row(of.sign, inner);
            return None;
        }
        rows.forget_from(first_term);
        Some(Bounded { value: of.sign * self.values[0].value, ..self.values[0] })
    }

    /// A random pick makes one action of all its `branches`.
    #[inline]
    fn write_node(
        &self,
        graph: &Graph,
        branches: &[Branch],
        is_random: bool,
        of: Valuation,
        rows: &mut Rows,
    ) {
        let share = if is_random { 1.0 / branches.len() as f64 } else { 1.0 };
        for branch in branches {
            let (mut sum, before) = (Sum::of(branch, of), rows.terms());
            for term in terms_of(branch, graph) {
                let known = self.values[term.to as usize];
                match self.unknowns[term.to as usize] {
                    Some(unknown) => rows.add_term(share * term.chance * known.value, unknown),
                    None => sum.add(term.chance, known),
                }
            }
            let Bounded { value, error } = sum.bounded(branch.terms.len());
            if rows.terms() == before || value != 0.0 || error > 0.0 {
                rows.add_constant(Bounded { value: share * value, error: share * error });
            }
            if !is_random {
                rows.end_action();
            }
        }
        rows.end_node();
    }
}

#[inline]
fn terms_of<'a>(branch: &Branch, graph: &'a Graph) -> &'a [Term] {
    &graph.terms[branch.terms.start as usize..branch.terms.end as usize]
}

fn mean(actions: &[Bounded]) -> Bounded {
    let mut sum = Sum::default();
    actions.iter().for_each(|action| sum.add(1.0 / actions.len() as f64, *action));
    sum.bounded(actions.len())
}

impl Sum {
    /// What `branch` earns.
    #[inline]
    fn of(branch: &Branch, of: Valuation) -> Self {
        let earned = branch.earned[usize::from(of.follows)];
        Self { value: of.sign * earned.mean, error: 0.0, size: earned.size }
    }
}
