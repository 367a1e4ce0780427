//! Follows a walk in whole numbers over one denominator, skipping whole periods once it repeats itself.

use std::collections::BTreeMap;

use dashu_base::{BitTest, EstimatedLog2};
use dashu_int::UBig;

use super::RandomWalk;
use crate::budget::Budget;
use crate::limits;
use crate::solve::meter::Meter;
use crate::solve::transient::common_denominator;
use crate::solve::{Error, Limit};

/// How long a repeat is looked for, if the fractions would be too long without one.
const PATIENCE: u64 = 500_000_000;

/// The weight of each possible state, and their total.
type Weights = (BTreeMap<usize, UBig>, UBig);

pub(super) fn after(
    walk: &RandomWalk<impl Fn(usize, usize) -> usize>,
    steps: &UBig,
    budget: &Budget,
) -> Result<Weights, Error> {
    let denominator = common_denominator(walk.chances.iter());
    let whole = |chance: &dashu_ratio::RBig| &denominator / chance.denominator() * chance.numerator();
    let faces: Vec<UBig> = walk.chances.iter().map(|chance| whole(chance).into_parts().1).collect();
    let digits = steps.to_f64().value() * f64::from(denominator.log2_est()) * std::f64::consts::LOG10_2;
    let mut too_long = !denominator.is_one() && digits > limits::DIGITS as f64;
    let mut now: Weights = ([(walk.start, UBig::ONE)].into(), UBig::ONE);
    let (mut left, mut meter) = (steps.clone(), Meter::new(0, budget));
    // Brent's method: each state of affairs is held against the one at the last power of two.
    let (mut saved, mut saved_at, mut done) = (now.clone(), 0u64, 0u64);
    while !left.is_zero() {
        let mut next = BTreeMap::<usize, UBig>::new();
        for (state, weight) in &now.0 {
            meter.spend(faces.len() as u64 * (50 + weight.bit_len() as u64 / 32))?;
            walk.onward(*state)
                .zip(&faces)
                .for_each(|(to, face)| *next.entry(to).or_default() += weight * face);
        }
        (now, left, done) = ((next, now.1 * &denominator), left - 1u8, done + 1);
        if done.is_multiple_of(64) {
            budget.progress("following rolls", done, u64::try_from(steps).ok())?;
        }
        let may_repeat = done <= 4 * walk.states as u64 + 64;
        if may_repeat && are_alike(&now, &saved) {
            (left, too_long) = (left % UBig::from(done - saved_at), false);
        } else if too_long && (!may_repeat || meter.work() > PATIENCE) {
            return Err(Limit::TransientDigits.into());
        } else if may_repeat && done.is_power_of_two() {
            (saved, saved_at) = (now.clone(), done);
        }
    }
    Ok(now)
}

fn are_alike(a: &Weights, b: &Weights) -> bool {
    a.0.keys().eq(b.0.keys()) && a.0.values().zip(b.0.values()).all(|(x, y)| x * &b.1 == y * &a.1)
}
