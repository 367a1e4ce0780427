//! Follows a walk one step at a time, and skips whole periods once it repeats itself.

use dashu_base::EstimatedLog2;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{RandomWalk, Reachable};
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::phase;
use crate::solve::linear::exact::common_multiple;
use crate::solve::meter::Meter;
use crate::solve::semiring::Semiring;
use crate::solve::transient::arithmetic::{Dithered, StepArithmetic};
use crate::solve::transient::{LEAST_MASS, SparseAccumulator, SparseVector, WeightedEdge, step};
use crate::solve::{Error, Limit};

/// A mass below this may be made up of nothing but `LEAST_MASS`, added up over all edges and steps.
const ROUNDED_UP: f64 = 1e-280;

/// Past 20 million steps, so much mass may still be moving when the walk counts as absorbed: a thousandth of the bound.
const NEGLIGIBLE: f64 = 1e-13;

/// How much work goes into looking for a period, if there is no answer without one: some seconds' worth.
const SEARCH_IN_FLOATS: u64 = 2_000_000_000;
const SEARCH_IN_FRACTIONS: u64 = 500_000_000;

/// A chance whose products are rounded up to `LEAST_MASS`, so that underflow takes no state out of the support.
#[derive(Clone, Copy)]
struct NonVanishing(f64);

impl Semiring for NonVanishing {
    const ZERO: Self = Self(0.0);
    const ONE: Self = Self(1.0);

    #[inline]
    fn is_zero(&self) -> bool {
        self.0 == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.0 += other.0;
    }

    /// Neither stands for 0.
    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self((self.0 * other.0).max(LEAST_MASS))
    }
}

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

    /// For when the present step is like the one that was saved.
    fn skip_periods(&mut self) {
        self.left %= UBig::from(self.done - self.saved_at);
    }

    fn save_if_due(&mut self, present: impl FnOnce() -> S) {
        if self.done.is_power_of_two() {
            (self.saved, self.saved_at) = (present(), self.done);
        }
    }
}

fn edges<T>(
    successors: impl Iterator<Item = usize>,
    weights: &[T],
) -> impl Iterator<Item = WeightedEdge<'_, T>> {
    successors.zip(weights).map(|(to, weight)| WeightedEdge { to, reward: 0, weight })
}

/// The chance of each possible state. Floats seldom repeat exactly, so a period is one of the support alone, and
/// counts only once all mass is absorbed or lies on one state.
pub(super) fn in_floats(
    walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
    steps: &UBig,
    budget: &Budget,
) -> Result<SparseVector<f64>, Error> {
    let is_far = *steps > UBig::from(limits::SIZE);
    let is_absorbing = |state: usize| walk.successors(state).all(|to| to == state);
    let mut dithered = Dithered::new(walk.chances.iter().map(|chance| (chance, 1)), budget)?;
    let mut next = [SparseAccumulator::new(walk.states, budget)?];
    let (mut now, mut absorbed, mut weights) = (vec![(walk.start, NonVanishing::ONE)], vec![], vec![]);
    let (mut countdown, mut meter, mut has_skipped) =
        (Countdown::new(steps, vec![]), Meter::new(0, budget), false);
    while !countdown.left.is_zero() {
        let (mut moving, before) = (0.0, meter.work());
        // Absorbed mass is carried over as it is, so that it gathers no rounding.
        now.retain(|&(state, mass)| {
            let stays = is_absorbing(state);
            if stays {
                absorbed.push((state, mass))
            } else {
                moving += mass.0
            }
            !stays
        });
        weights.clear();
        weights.extend(dithered.weights().iter().copied().map(NonVanishing));
        step(&now, |state| edges(walk.successors(state), &weights), &mut next, &mut meter)?;
        meter.spend((absorbed.len() * weights.len()) as u64)?;
        absorbed.drain(..).for_each(|(state, mass)| next[0].entry(state).add(&mass));
        next[0].gather(&mut now, budget)?;
        dithered.advance();
        countdown.count_step();
        if before >> 20 != meter.work() >> 20 {
            countdown.report(steps, budget)?;
        }
        let (support, is_absorbed) =
            (now.iter().map(|(state, _)| *state), moving < if is_far { NEGLIGIBLE } else { ROUNDED_UP });
        if (is_absorbed || now.len() == 1) && support.clone().eq(countdown.saved.iter().copied()) {
            countdown.skip_periods();
            has_skipped = is_absorbed;
        } else if is_far
            && !has_skipped
            && (meter.work() > SEARCH_IN_FLOATS || countdown.done > limits::SIZE as u64)
        {
            return Err(Limit::Steps.into());
        } else {
            countdown.save_if_due(|| support.collect());
        }
    }
    let is_nothing = |state, mass| mass < ROUNDED_UP || (has_skipped && !is_absorbing(state));
    let chance = |(state, NonVanishing(mass))| (state, if is_nothing(state, mass) { 0.0 } else { mass });
    Ok(now.into_iter().map(chance).collect())
}

/// The numerator of each possible state, and their denominator.
type Numerators = (SparseVector<UBig>, UBig);

pub(super) fn in_fractions(
    walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
    steps: &UBig,
    budget: &Budget,
) -> Result<Numerators, Error> {
    let denominator = common_multiple(walk.chances.iter().map(RBig::denominator), budget)?;
    let whole = |chance: &RBig| (&denominator / chance.denominator() * chance.numerator()).into_parts().1;
    let weights: Vec<UBig> = walk.chances.iter().map(whole).collect();
    let digits = steps.to_f64().value() * f64::from(denominator.log2_est()) * std::f64::consts::LOG10_2;
    let mut is_too_long = !denominator.is_one() && digits > limits::DIGITS as f64;
    // States go by their numbers, since a whole number for every square of a large board would take too much memory.
    let (mut reachable, mut next) = (Reachable::new(walk.start), [SparseAccumulator::new(0, budget)?]);
    let mut now: Numerators = (vec![(0, UBig::ONE)], UBig::ONE);
    let (mut countdown, mut meter) = (Countdown::new(steps, now.clone()), Meter::new(0, budget));
    while !countdown.left.is_zero() {
        for _ in reachable.expanded..reachable.states.len() {
            reachable.expand_next(walk, budget)?;
        }
        if next[0].capacity() < reachable.states.len() {
            next = [SparseAccumulator::new(2 * reachable.states.len(), budget)?];
        }
        step(&now.0, |number| edges(reachable.successors(walk, number), &weights), &mut next, &mut meter)?;
        next[0].gather(&mut now.0, budget)?;
        now.1 *= &denominator;
        countdown.count_step();
        if countdown.done.is_multiple_of(64) {
            countdown.report(steps, budget)?;
        }
        // Brent's method finds a period within three times its length and that of the way to it. Both are taken
        // to be within the number of states.
        let may_repeat = countdown.done <= 4 * walk.states as u64 + 64;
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

fn are_equal((a, a_total): &Numerators, (b, b_total): &Numerators) -> bool {
    let pairs = || a.iter().zip(b);
    a.len() == b.len()
        && pairs().all(|(x, y)| x.0 == y.0)
        && pairs().all(|(x, y)| &x.1 * b_total == &y.1 * a_total)
}
