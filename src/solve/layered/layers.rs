//! Solves the stored states layer by layer, from the end of play back. A layer is the states that agree in a quantity
//! which play never lowers, so only one layer at a time needs its equations.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::bounded::Entry;
use super::expander::{ROOTS_PER_REPORT, Workers};
use super::fold::{Folder, Valuation};
use super::payoff::{Aim, Payoff};
use super::rows::{MOST_IN_LAYER, Rows};
use super::space::Space;
use super::sweep;
use crate::budget::Budget;
use crate::phase;
use crate::solve::{Error, Limit, MOVER, Objective, Strategy, Structure};

/// Finds the values of a payoff for the states that have none yet.
pub(super) struct Pass<'a> {
    pub space: &'a Space,
    pub model: &'a dyn Structure,
    pub aim: &'a Aim,
    /// Another payoff, and the values of the aim, by which the players choose. Without these the aim itself is solved.
    pub following: Option<(&'a Payoff, &'a [Entry])>,
    pub budget: &'a Budget,
}

impl Pass<'_> {
    /// If it fails, `entries` are as they were.
    pub fn extend(&self, entries: &mut Vec<Entry>) -> Result<(), Error> {
        let (known, states) = (entries.len(), self.space.states.len());
        if known == states {
            return Ok(());
        }
        self.budget.grow(entries, states - known)?;
        entries.resize(states, Entry::UNSOLVED);
        self.solve_from(known, entries).inspect_err(|_| entries.truncate(known))
    }

    fn solve_from(&self, known: usize, entries: &mut [Entry]) -> Result<(), Error> {
        let rewards = [self.aim.payoff.earned, self.following.and_then(|(payoff, _)| payoff.earned)];
        let (workers, total, mut done) =
            (Workers::new(self.model, rewards, self.budget), entries.len() - known, 0);
        let budget = self.budget;
        // A quantity that play is seen to lower after all gives way to the next, and the last to one layer for all.
        for quantity in self.space.plan.monotone.iter().copied().map(Some).chain([None]) {
            let mut waiting = self.layers(known, entries, quantity, &workers)?;
            while let Some(mut layer) = waiting.pop() {
                let progress = |more: usize| {
                    Ok(budget.steady_progress(
                        phase::VALUE_ITERATION,
                        (2 * done + more) as u64 / 2,
                        total as u64,
                    )?)
                };
                if !self.solve_layer(&mut layer, entries, &workers, &progress)? {
                    layer.iter().for_each(|state| entries[*state as usize] = Entry::UNSOLVED);
                    break;
                }
                done += layer.len();
            }
            if done == total {
                break;
            }
        }
        Ok(())
    }

    /// The unsolved states by their value of a `quantity` with its sign, ascending.
    fn layers(
        &self,
        known: usize,
        entries: &[Entry],
        quantity: Option<(usize, i64)>,
        workers: &Workers,
    ) -> Result<Vec<Vec<u32>>, Error> {
        let mut layers = BTreeMap::<i128, Vec<u32>>::new();
        let level = |_: &[i64], quantities: &[i64]| {
            quantity.map_or(0, |(index, sign)| i128::from(quantities[index]) * i128::from(sign))
        };
        for first in (known..entries.len()).step_by(1 << 16) {
            let unsolved =
                (first..entries.len().min(first + (1 << 16))).filter(|it| !entries[*it].is_solved());
            let unsolved: Vec<u32> = unsolved.map(|number| number as u32).collect();
            self.space.describe(&unsolved, workers, self.budget, level, |number, level| {
                let layer = layers.entry(level).or_default();
                self.budget.grow(layer, 1)?;
                layer.push(number);
                Ok(())
            })?;
        }
        layers.values_mut().for_each(Vec::shrink_to_fit);
        Ok(layers.into_values().collect())
    }

    /// Says `false` if a state of `layer` leads to one that is neither in it nor solved. `progress` counts each
    /// state twice: when it has its row, and when it is solved.
    fn solve_layer(
        &self,
        layer: &mut [u32],
        entries: &mut [Entry],
        workers: &Workers,
        progress: &(dyn Fn(usize) -> Result<(), Error> + Sync),
    ) -> Result<bool, Error> {
        let (model, budget) = (self.model, self.budget);
        if layer.len() > MOST_IN_LAYER {
            return Err(Limit::States.into());
        }
        let potentials = self.space.order(layer, workers, budget)?;
        layer.iter().enumerate().for_each(|(place, state)| entries[*state as usize] = Entry::in_layer(place));
        let (mut rows, begun) = (Rows::default(), AtomicUsize::new(0));
        let begin = |roots: usize| progress(begun.fetch_add(roots, Ordering::Relaxed));
        for wave in layer.chunks(Workers::wave(budget)) {
            for share in self.rows_of(wave, entries, workers, begin)? {
                let Some(share) = share else { return Ok(false) };
                rows.append(&share, layer.len(), budget)?;
            }
        }
        // Several players who aim at a mean must be unable to play for ever, which sweeps do not show.
        let allows_cycles = model.objective() == Objective::Win
            || model.strategies().len() == 1
            || !model.strategies().contains(&Strategy::Best);
        let progress = &|solved: usize| progress(layer.len() + solved);
        sweep::solve(&rows, (layer, potentials), entries, allows_cycles, budget, progress)?;
        Ok(true)
    }

    /// `begin` hears of every few roots before their rows are made.
    fn rows_of(
        &self,
        roots: &[u32],
        entries: &[Entry],
        workers: &Workers,
        begin: impl Fn(usize) -> Result<(), Error> + Sync,
    ) -> Result<Vec<Option<Rows>>, Error> {
        let Self { space, aim, following, budget, .. } = *self;
        workers.share_out(roots, |roots, model, expander| {
            let (mut root, mut folder, mut rows) =
                (vec![0; space.states.width()], Folder::default(), Rows::default());
            for (step, number) in roots.iter().enumerate() {
                if step % ROOTS_PER_REPORT == 0 {
                    begin(ROOTS_PER_REPORT.min(roots.len() - step))?;
                }
                space.states.read(*number as usize, &mut root);
                let graph = expander.graph_of(&root, &space.plan, model, budget)?;
                let mut of = aim.valuation(root[MOVER], entries);
                if let Some((payoff, best)) = following {
                    folder.choose(graph, &root, aim.valuation(root[MOVER], best), space, model)?;
                    of = Valuation { payoff, entries, sign: 1.0, follows: true };
                }
                if !folder.load(graph, &root, of, space, model)? {
                    return Ok(None);
                }
                if let Some(known) = folder.fold(graph, of, &mut rows) {
                    rows.add_known(known);
                }
            }
            Ok(Some(rows))
        })
    }
}
