//! Follows a walk one step at a time, and skips whole periods once it repeats itself.

use dashu_base::EstimatedLog2;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::non_vanishing::NonVanishing;
use super::{InnerEdges, Reachable, Walk, weighted};
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::phase;
use crate::solve::compensated::CompensatedSum;
use crate::solve::linear::exact::common_multiple;
use crate::solve::meter::Meter;
use crate::solve::semiring::Semiring;
use crate::solve::transient::arithmetic::{Dithered, STEPS_PER_RENORMALISATION, StepArithmetic};
use crate::solve::transient::{SparseAccumulator, SparseVector, step};
use crate::solve::{Error, Limit};

/// A mass below this may be made up of nothing but `LEAST_MASS`, added up over all edges and steps.
const ROUNDED_UP: f64 = 1e-280;

/// Past 20 million steps, so much mass may still be moving when the walk counts as absorbed: a thousandth of the bound.
const NEGLIGIBLE: f64 = 1e-13;

/// How much work goes into looking for a period, if there is no answer without one: some seconds' worth.
const SEARCH_IN_FLOATS: u64 = 2_000_000_000;
const SEARCH_IN_FRACTIONS: u64 = 500_000_000;

/// After so much work, with as much to come, it pays to find the limit that a walk converges to.
const WORTH_A_LIMIT: u64 = 10_000_000;

/// Counts the steps, and finds a period by Brent's method: each step is compared with that at the last power of two.
struct Countdown<S> {
    left: UBig,
    done: u64,
    saved: S,
    saved_at: u64,
}

impl<S> Countdown<S> {
    fn new(steps: &UBig, start: S) -> Self {
        Self { left: steps.clone(), done: 0, saved: start, saved_at: 0 }
    }

    fn count_step(&mut self) {
        self.left -= 1u8;
        self.done += 1;
    }

    fn report(&self, steps: &UBig, budget: &Budget) -> Result<(), Stop> {
        budget.progress(phase::TRANSIENT, self.done, u64::try_from(steps).ok())
    }

    /// The steps since the one that was saved.
    fn period(&self) -> u64 {
        self.done - self.saved_at
    }

    /// For when the present step is like the one that was saved.
    fn skip_periods(&mut self) {
        self.left %= UBig::from(self.period());
    }

    fn save_if_due(&mut self, present: impl FnOnce() -> S) {
        if self.done.is_power_of_two() {
            (self.saved, self.saved_at) = (present(), self.done);
        }
    }
}

/// The chance of each possible state, and the most that skipping has changed them by.
/// Floats seldom repeat exactly, so a period is one of the support alone, and
/// counts only once all mass is absorbed, lies on one state, or has converged.
pub(super) fn in_floats(
    walk: &impl Walk,
    steps: &UBig,
    budget: &Budget,
) -> Result<(SparseVector<f64>, f64), Error> {
    let mut is_far = *steps > UBig::from(limits::SIZE);
    let (mut inner_edges, mut error) = (InnerEdges::of(walk, budget)?, 0f64);
    let mut dithered = Dithered::new(walk.chances().iter().map(|chance| (chance, 1)), budget)?;
    let mut next = [SparseAccumulator::new(walk.states(), budget)?];
    let (mut now, mut absorbed, mut weights) = (vec![(walk.start(), NonVanishing::ONE)], vec![], vec![]);
    let (mut countdown, mut meter, mut has_skipped) =
        (Countdown::new(steps, vec![]), Meter::new(0, budget), false);
    while !countdown.left.is_zero() {
        let (mut moving, before) = (0.0, meter.work());
        // Absorbed mass is carried over as it is, so that it gathers no rounding.
        now.retain(|&(state, mass)| {
            let stays = walk.is_absorbing(state);
            if stays {
                absorbed.push((state, mass))
            } else {
                moving += mass.0
            }
            !stays
        });
        if let Some(inner_edges) = &mut inner_edges {
            if countdown.done.is_multiple_of(STEPS_PER_RENORMALISATION) {
                renormalise(&mut now, &absorbed);
            }
            inner_edges.follow(&mut now, &mut meter)?;
        }
        weights.clear();
        weights.extend(dithered.weights().iter().copied().map(NonVanishing));
        step(&now, |state| walk.edges(state, &weights).map(weighted), &mut next, &mut meter)?;
        meter.spend(absorbed.iter().map(|(state, _)| walk.edges(*state, &weights).count() as u64).sum())?;
        absorbed.drain(..).for_each(|(state, mass)| next[0].entry(state).add(&mass));
        next[0].gather(&mut now, budget)?;
        dithered.advance();
        countdown.count_step();
        if before >> 20 != meter.work() >> 20 {
            countdown.report(steps, budget)?;
        }
        let (support, is_absorbed) =
            (now.iter().map(|(state, _)| *state), moving < if is_far { NEGLIGIBLE } else { ROUNDED_UP });
        let repeats = || support.clone().eq(countdown.saved.iter().copied());
        if (is_absorbed || now.len() == 1) && repeats() {
            countdown.skip_periods();
            has_skipped = is_absorbed;
            error = error.max(if is_absorbed { 2.0 * moving } else { 0.0 });
        } else if meter.work() > WORTH_A_LIMIT
            && countdown.left > UBig::from(countdown.done)
            && repeats()
            && let Some(distance) = walk.convergence(
                now.iter().map(|(state, mass)| (*state, mass.0)),
                countdown.period(),
                budget,
            )?
        {
            countdown.skip_periods();
            (is_far, error) = (false, distance);
        } else if is_far
            && !has_skipped
            && (meter.work() > SEARCH_IN_FLOATS || countdown.done > limits::SIZE as u64)
        {
            return Err(Limit::Steps.into());
        } else {
            countdown.save_if_due(|| support.collect());
        }
    }
    let is_nothing = |state, mass| mass < ROUNDED_UP || (has_skipped && !walk.is_absorbing(state));
    let chance = |(state, NonVanishing(mass))| (state, if is_nothing(state, mass) { 0.0 } else { mass });
    Ok((now.into_iter().map(chance).collect(), error))
}

/// Edges within a step are not dithered, so the `moving` mass is set back to 1 less all that is `absorbed`.
/// Once little is left, that difference has lost its digits, and a bias no longer matters.
fn renormalise(moving: &mut [(usize, NonVanishing)], absorbed: &[(usize, NonVanishing)]) {
    let [present, gone] = [moving, absorbed].map(|masses| {
        let mut sum = CompensatedSum::from(0.0);
        masses.iter().for_each(|(_, mass)| sum.add(mass.0));
        sum.value()
    });
    if present > 1e-4 {
        moving.iter_mut().for_each(|(_, mass)| mass.0 *= (1.0 - gone) / present);
    }
}

/// The numerator of each possible state, and their denominator.
type Numerators = (SparseVector<UBig>, UBig);

pub(super) fn in_fractions(walk: &impl Walk, steps: &UBig, budget: &Budget) -> Result<Numerators, Error> {
    let denominator = common_multiple(walk.chances().iter().map(RBig::denominator), budget)?;
    let weights: Vec<UBig> = walk.chances().iter().map(|chance| over(&denominator, chance)).collect();
    let digits = steps.to_f64().value() * f64::from(denominator.log2_est()) * std::f64::consts::LOG10_2;
    let mut is_too_long = !denominator.is_one() && digits > limits::DIGITS as f64;
    // States go by their numbers, since a whole number for every square of a large board would take too much memory.
    let (mut reachable, mut next) = (Reachable::new(walk.start()), [SparseAccumulator::new(0, budget)?]);
    let mut now: Numerators = (vec![(0, UBig::ONE)], UBig::ONE);
    let (mut countdown, mut meter) = (Countdown::new(steps, now.clone()), Meter::new(0, budget));
    let (mut inner_edges, mut expanded) = (InnerEdges::of(walk, budget)?, 0);
    while !countdown.left.is_zero() {
        if let Some(inner_edges) = &mut inner_edges {
            follow_in_whole_numbers(inner_edges, &mut now, &mut reachable, &mut meter)?;
        }
        let found = reachable.states.len();
        for number in std::mem::replace(&mut expanded, found)..found {
            walk.edges(reachable.states[number], &weights).for_each(|(to, _)| _ = reachable.number(to));
            budget.check()?;
        }
        if next[0].capacity() < reachable.states.len() {
            next = [SparseAccumulator::new(2 * reachable.states.len(), budget)?];
        }
        let edges = |number: usize| {
            let edges = walk.edges(reachable.states[number], &weights);
            edges.map(|(to, weight)| weighted((reachable.numbers[&to], weight)))
        };
        step(&now.0, edges, &mut next, &mut meter)?;
        next[0].gather(&mut now.0, budget)?;
        now.1 *= &denominator;
        countdown.count_step();
        if countdown.done.is_multiple_of(64) {
            countdown.report(steps, budget)?;
        }
        // Brent's method finds a period within three times its length and that of the way to it. Both are taken
        // to be within the number of states.
        let may_repeat = countdown.done <= 4 * walk.states() as u64 + 64;
        if may_repeat && are_equal(&now, &countdown.saved) {
            countdown.skip_periods();
            is_too_long = false;
        } else if is_too_long && (!may_repeat || meter.work() > SEARCH_IN_FRACTIONS) {
            return Err(Limit::TransientDigits.into());
        } else if may_repeat {
            countdown.save_if_due(|| now.clone());
        }
    }
    Ok((reachable.by_state(now.0), now.1))
}

/// The denominator grows by what the fractions on the way have in common.
fn follow_in_whole_numbers(
    inner_edges: &mut InnerEdges<RBig>,
    (numerators, denominator): &mut Numerators,
    reachable: &mut Reachable,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let entering = numerators.drain(..).map(|(number, mass)| (reachable.states[number], mass.into()));
    let mut masses: SparseVector<RBig> = entering.collect();
    inner_edges.follow(&mut masses, meter)?;
    let scale = common_multiple(masses.iter().map(|(_, mass)| mass.denominator()), meter.budget)?;
    numerators.extend(masses.iter().map(|(state, mass)| (reachable.number(*state), over(&scale, mass))));
    *denominator *= scale;
    Ok(())
}

/// The numerator that `fraction` has over a multiple of its own `denominator`.
fn over(denominator: &UBig, fraction: &RBig) -> UBig {
    (denominator / fraction.denominator() * fraction.numerator()).into_parts().1
}

fn are_equal((a, a_total): &Numerators, (b, b_total): &Numerators) -> bool {
    let pairs = || a.iter().zip(b);
    a.len() == b.len()
        && pairs().all(|(x, y)| x.0 == y.0)
        && pairs().all(|(x, y)| &x.1 * b_total == &y.1 * a_total)
}
