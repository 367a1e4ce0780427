//! Finds out from a few sample games how best to store and to order the states. No answer rests on the plan.

use super::expander::Expander;
use super::sample::Sample;
use crate::budget::Budget;
use crate::solve::builder::hash_of;
use crate::solve::{Ending, Error, MOVER, Places, Structure};

/// A place must change this often in the sample to show what is reset when it does.
const FEWEST_CHANGES: usize = 16;

/// The graphs of so many stored states, or of as many as have so many terms, show what such graphs depend on.
const SAMPLED_GRAPHS: usize = 64;
const SAMPLED_TERMS: usize = 100_000;

#[derive(Default)]
pub(super) struct Plan {
    /// Places that matter only between stored states, such as a hand of dice, each with the value to which it is reset.
    /// A state in which they all have those is at rest.
    pub scratch: Vec<(usize, i64)>,
    /// All the others.
    pub outer: Vec<usize>,
    /// The same, as far as the set can hold them.
    pub outer_places: Places,
    /// States that agree in these places tend to have one graph.
    pub key: Vec<usize>,
    /// Whether the key leaves out a place that varies, so that graphs are shared.
    pub shares_graphs: bool,
    /// As in `Structure`, if it is used.
    pub mirror: Option<Vec<usize>>,
    /// The quantities that were seen to move one way only, with its sign, the most often moved first.
    pub monotone: Vec<(usize, i64)>,
    /// For each quantity, the sign of the way in which it mostly moves.
    drift: Vec<i64>,
}

/// Two states of a sample, the first as it would be stored and the second seen from the same seat.
struct Step {
    before: Vec<i64>,
    after: Vec<i64>,
    /// As it would be stored.
    arrived: Vec<i64>,
    ends_turn: bool,
}

impl Plan {
    pub fn new(
        sample: &Sample,
        mirror: Option<&[usize]>,
        model: &dyn Structure,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut plan = Self { mirror: mirror.map(<[usize]>::to_vec), ..Self::default() };
        let step = |pair: &[(Vec<i64>, bool)]| {
            let (before, mut after, arrived) =
                (plan.turned(&pair[0].0), pair[1].0.clone(), plan.turned(&pair[1].0));
            if let Some(mirror) = mirror.filter(|_| pair[0].0[MOVER] == 1) {
                after = mirror.iter().map(|place| after[*place]).collect();
                after[MOVER] ^= 1;
            }
            Step { before, after, arrived, ends_turn: pair[1].1 }
        };
        let steps: Vec<Step> = sample.games.iter().flat_map(|game| game.windows(2)).map(step).collect();
        let width = sample.games[0][0].0.len();
        let mut most_saved = 0;
        for place in 0..width {
            budget.check()?;
            let scratch = reset_with(place, &steps);
            let saved = steps.iter().filter(|step| is_inner(&scratch, step)).count();
            if saved > most_saved {
                (most_saved, plan.scratch) = (saved, scratch);
            }
        }
        plan.outer = (0..width).filter(|place| plan.scratch.iter().all(|(own, _)| own != place)).collect();
        plan.outer_places = plan.outer.iter().fold(0, |all, place| all | 1u64.unbounded_shl(*place as u32));
        plan.find_key(&steps, model, budget)?;
        plan.find_drift(&steps, model);
        Ok(plan)
    }

    fn find_key(&mut self, steps: &[Step], model: &dyn Structure, budget: &Budget) -> Result<(), Error> {
        let stored: Vec<&[i64]> =
            steps.iter().map(|step| &*step.before).filter(|it| self.is_at_rest(it)).collect();
        let (mut expander, mut key, mut terms) = (Expander::new([None; 2]), vec![MOVER], 0);
        // Stepping by a prime visits all phases of a game.
        for state in (0..SAMPLED_GRAPHS.min(stored.len())).map(|index| stored[index * 7919 % stored.len()]) {
            let graph = expander.graph_of(state, self, model, budget)?;
            key.extend(graph.fixed_places(self));
            terms += graph.terms.len();
            if terms > SAMPLED_TERMS {
                break;
            }
        }
        let varies = |place: &usize| stored.iter().any(|state| state[*place] != stored[0][*place]);
        self.shares_graphs = self.outer.iter().any(|place| !key.contains(place) && varies(place));
        self.key = self.outer.iter().copied().filter(|place| key.contains(place)).collect();
        Ok(())
    }

    fn find_drift(&mut self, steps: &[Step], model: &dyn Structure) {
        let of = |state: &[i64]| {
            let (mut state, mut quantities) = (state.to_vec(), vec![]);
            self.put_to_rest(&mut state);
            model.quantities(&state, &mut quantities);
            quantities
        };
        let mut moves = vec![[0usize; 2]; steps.first().map_or(0, |step| of(&step.before).len())];
        for step in steps {
            for ((before, after), [falls, rises]) in
                of(&step.before).into_iter().zip(of(&step.arrived)).zip(&mut moves)
            {
                *falls += usize::from(after < before);
                *rises += usize::from(after > before);
            }
        }
        self.drift = moves.iter().map(|[falls, rises]| rises.cmp(falls) as i64).collect();
        let is_monotone = |index: &usize| moves[*index].contains(&0) && self.drift[*index] != 0;
        self.monotone =
            (0..moves.len()).filter(is_monotone).map(|index| (index, self.drift[index])).collect();
        self.monotone.sort_by_key(|(index, _)| std::cmp::Reverse(moves[*index][0] + moves[*index][1]));
    }

    #[inline]
    pub fn is_at_rest(&self, state: &[i64]) -> bool {
        self.scratch.iter().all(|(place, rest)| state[*place] == *rest)
    }

    pub fn put_to_rest(&self, state: &mut [i64]) {
        self.scratch.iter().for_each(|(place, rest)| state[*place] = *rest);
    }

    /// Symmetry reduction: writes `state` as the first seat would have it, and says whether that has changed it.
    #[inline]
    pub fn turn(&self, state: &[i64], turned: &mut [i64]) -> bool {
        let Some(mirror) = self.mirror.as_ref().filter(|_| state[MOVER] == 1) else {
            turned.iter_mut().zip(state).for_each(|(to, from)| *to = *from);
            return false;
        };
        turned.iter_mut().zip(mirror).for_each(|(to, place)| *to = state[*place]);
        turned[MOVER] = 0;
        true
    }

    pub fn turned(&self, state: &[i64]) -> Vec<i64> {
        let mut turned = state.to_vec();
        self.turn(state, &mut turned);
        turned
    }

    /// Adds to `endings` what they are with the seats changed, if states are turned.
    pub fn with_mirrored(&self, mut endings: Vec<Ending>) -> Vec<Ending> {
        if self.mirror.is_some() && endings.iter().any(|ending| matches!(ending, Ending::Won(_))) {
            endings.extend([Ending::Won(0), Ending::Won(1)]);
        }
        endings
    }

    pub fn key_of(&self, state: &[i64]) -> u64 {
        let scratch = self.scratch.iter().map(|(place, _)| place);
        hash_of(self.key.iter().chain(scratch).map(|place| state[*place]))
    }

    /// Tends to rise as play goes on, given the `quantities` of a state.
    pub fn potential(&self, quantities: &[i64]) -> i64 {
        quantities
            .iter()
            .zip(&self.drift)
            .fold(0, |sum, (own, sign)| sum.wrapping_add(own.wrapping_mul(*sign)))
    }
}

/// The places that have one value whenever `place` has just changed, and others at other times. For the mover, the
/// end of a turn counts as a change.
fn reset_with(place: usize, steps: &[Step]) -> Vec<(usize, i64)> {
    let changes = |step: &&Step| step.before[place] != step.after[place] || place == MOVER && step.ends_turn;
    let changed: Vec<&[i64]> = steps.iter().filter(changes).map(|step| &*step.arrived).collect();
    if changed.len() < FEWEST_CHANGES {
        return vec![];
    }
    let is_reset = |(other, rest): &(usize, i64)| {
        ![MOVER, place].contains(other)
            && changed.iter().all(|state| state[*other] == *rest)
            && steps.iter().any(|step| step.arrived[*other] != *rest)
    };
    changed[0].iter().copied().enumerate().filter(is_reset).collect()
}

/// Whether `step` changes only the `scratch` places, and does not put them all to rest.
fn is_inner(scratch: &[(usize, i64)], Step { before, after, .. }: &Step) -> bool {
    let is_scratch = |place: usize| scratch.iter().any(|(own, _)| *own == place);
    scratch.iter().any(|(place, rest)| after[*place] != *rest)
        && (0..before.len()).all(|place| before[place] == after[place] || is_scratch(place))
}
