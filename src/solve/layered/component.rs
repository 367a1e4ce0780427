//! Value iteration on one strongly connected component, and then the iteration that bounds its error.

use super::anderson::{Anderson, DEPTH};
use super::bounded::Bounded;
use super::rows::{BoundSpace, Rows};
use crate::budget::Budget;
use crate::platform::Threads;
use crate::solve::linear::floating::larger;
use crate::solve::{Error, Imprecision};

/// The Bellman residual at which sweeping stops, relative to the size of the values: a fiftieth of that within which
/// actions tie. Where it takes more than `QUICK` sweeps, the error is many times the residual and could hide a tie,
/// so sweeping goes on towards the rounding of floats.
const RESIDUAL: f64 = 2e-14;
const QUICK: f64 = 30.0;
const LEAST_SHARE_OF_RESIDUAL: f64 = 0.05;

/// Action elimination: at the first residual, the actions that are worse than the best by the second are left out.
/// That is done anew, so many times at most, until the values have moved too little to bring one back.
const ROUGH_RESIDUAL: f64 = 2e-5;
const GAP: f64 = 1e-3;
const ELIMINATIONS: usize = 8;

/// A larger error, relative to the size of the values, is no use, and rounding could hide that it still grows.
/// It is far below `GAP`, so the actions that are left out add nothing to the errors.
const LARGEST_ERROR: f64 = 1e-9;

/// Sweeping gives up after so many sweeps that do not halve the residual.
const PATIENCE: usize = 200;

/// After so many of those, plain sweeps take turns with accelerated ones, which can go astray where actions change.
const SETBACKS: usize = 10;

/// A component of more states is swept in so many blocks, of so many parts each. The states of a block are updated at
/// once, so that threads can share its parts and the result does not depend on how many they are.
const LARGEST_UNBLOCKED: usize = if cfg!(test) { 8 } else { 1 << 15 };
const BLOCKS: usize = if cfg!(test) { 2 } else { 64 };
const PARTS: usize = if cfg!(test) { 2 } else { 8 };

pub(super) struct Component<'a> {
    /// How many rows each part has, but the last.
    part: usize,
    threads: Threads,
    budget: &'a Budget,
    progress: &'a (dyn Fn() -> Result<(), Error> + Sync),
}

impl Component<'_> {
    /// The values of `members`, and their errors. `outside` is as in `Rows::gather`.
    pub fn solve(
        rows: &Rows,
        members: &[u32],
        outside: impl Fn(usize) -> Result<Bounded, usize> + Sync,
        budget: &Budget,
        progress: &(dyn Fn() -> Result<(), Error> + Sync),
    ) -> Result<(Vec<f64>, Vec<f64>), Error> {
        let is_blocked = members.len() > LARGEST_UNBLOCKED;
        let part = members.len().div_ceil(if is_blocked { BLOCKS * PARTS } else { 1 });
        Threads::with(if is_blocked { budget.threads } else { 1 }, |threads| {
            let parts = threads.map(members.chunks(part), |members| rows.gather(members, &outside, budget));
            let component = Component { part, threads, budget, progress };
            let mut values = budget.filled(0.0, members.len())?;
            let (parts, size) =
                component.values(parts.into_iter().collect::<Result<_, _>>()?, &mut values)?;
            component.errors(&parts, &values, size).map(|errors| (values, errors))
        })
    }

    /// Gives the rows of the actions that are nearly best, and the size of the values.
    fn values(&self, parts: Vec<Rows>, values: &mut [f64]) -> Result<(Vec<Rows>, f64), Error> {
        let converge = |parts: &[Rows], values: &mut [f64], residual: f64| {
            let update =
                |rows: &Rows, row, values: &[f64], nodes: &mut Vec<f64>| rows.value(row, values, nodes);
            self.converge(
                parts,
                values,
                |size| residual * size.max(1.0),
                |rows| vec![0.0; rows.nodes],
                update,
            )
        };
        let mut size = converge(&parts, values, ROUGH_RESIDUAL)?.max(1.0);
        for _ in 0..ELIMINATIONS {
            self.budget.reserve(size_of_val(values))?;
            let (rough, gap) = (values.to_vec(), GAP * size);
            let near_best = self.threads.map(&parts, |rows| rows.near_best(&rough, gap, self.budget));
            let near_best = near_best.into_iter().collect::<Result<Vec<_>, _>>()?;
            size = converge(&near_best, values, RESIDUAL)?.max(1.0);
            if values.iter().zip(rough).all(|(value, rough)| (value - rough).abs() < gap / 4.0) {
                return Ok((near_best, size));
            }
        }
        Err(Imprecision::Unverified.into())
    }

    /// They are swept until they change by less than half of the residual, which makes twice them a bound.
    fn errors(&self, parts: &[Rows], values: &[f64], size: f64) -> Result<Vec<f64>, Error> {
        let given = || parts.iter().flat_map(Rows::errors_of_constants);
        let mut errors =
            self.budget.filled(given().sum::<f64>() / given().count().max(1) as f64, values.len())?;
        let residual = RESIDUAL * size;
        let update = |rows: &Rows, row, errors: &[f64], space: &mut BoundSpace| {
            residual + rows.bounded(row, |at| Bounded { value: values[at], error: errors[at] }, space).error
        };
        let largest =
            self.converge(parts, &mut errors, |_| 0.49 * residual, |_| BoundSpace::default(), update)?;
        let is_small = given().fold(largest, larger) <= LARGEST_ERROR * size;
        if is_small { Ok(errors) } else { Err(Imprecision::Unverified.into()) }
    }

    /// Gauss-Seidel sweeps of `update`, until none changes an unknown by more than the `tolerance` for the size of the
    /// largest. Gives that size.
    fn converge<S>(
        &self,
        parts: &[Rows],
        unknowns: &mut [f64],
        tolerance: impl Fn(f64) -> f64,
        workspace: impl Fn(&Rows) -> S + Sync,
        update: impl Fn(&Rows, usize, &[f64], &mut S) -> f64 + Sync,
    ) -> Result<f64, Error> {
        self.budget.reserve(unknowns.len() * size_of::<f32>() * (2 * DEPTH + 1))?;
        let (mut changes, mut anderson, mut own) =
            (vec![0.0; unknowns.len()], Anderson::default(), workspace(&parts[0]));
        let (mut least, mut setbacks, mut sweeps) = (f64::INFINITY, 0, 0.0);
        loop {
            let (mut most, mut size) = (0.0, 0.0);
            let mut store = |unknown: &mut f64, change: &mut f32, new: f64| {
                let difference = new - std::mem::replace(unknown, new);
                (*change, most, size) =
                    (difference as f32, larger(most, difference.abs()), larger(size, new.abs()));
            };
            if let [rows] = parts {
                self.budget.check()?;
                for (row, change) in changes.iter_mut().enumerate() {
                    let new = update(rows, row, unknowns, &mut own);
                    store(&mut unknowns[row], change, new);
                }
            } else {
                for (block, first) in parts.chunks(PARTS).zip((0..).step_by(PARTS * self.part)) {
                    (self.progress)()?;
                    let updated = self.threads.map(block, |rows| {
                        let mut own = workspace(rows);
                        Vec::from_iter((0..rows.len()).map(|row| update(rows, row, unknowns, &mut own)))
                    });
                    for (part, first) in updated.iter().zip((first..).step_by(self.part)) {
                        let places = unknowns[first..].iter_mut().zip(&mut changes[first..]);
                        places.zip(part).for_each(|((unknown, change), new)| store(unknown, change, *new));
                    }
                }
            }
            if !(most + size).is_finite() {
                return Err(Imprecision::Overflow.into());
            }
            sweeps += 1.0;
            // Rounding may keep it from getting any nearer.
            let share = if setbacks < 4 * SETBACKS { (QUICK / sweeps).powi(2) } else { 1.0 };
            if most <= share.clamp(LEAST_SHARE_OF_RESIDUAL, 1.0) * tolerance(size) {
                return Ok(size);
            }
            (least, setbacks) = if most < least / 2.0 { (most, 0) } else { (least, setbacks + 1) };
            if setbacks == PATIENCE {
                return Err(Imprecision::Unverified.into());
            }
            if setbacks / SETBACKS % 2 == 1 {
                anderson = Anderson::default();
            } else {
                let corrections = anderson.correction(&changes);
                unknowns.iter_mut().zip(corrections).for_each(|(unknown, more)| *unknown += f64::from(*more));
            }
        }
    }
}
