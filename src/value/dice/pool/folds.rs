//! What each question keeps of the faces that the members have shown so far.

use std::f64::consts::PI;
use std::hash::Hash;

use smallvec::SmallVec;

use super::schedule::{Schedule, Step};
use crate::number::Number;
use crate::value::dice::chosen::Chosen;
use crate::value::face::Face;
use crate::value::{Fault, List, Value};

pub(super) trait Fold {
    /// The default is the state before any face.
    type State: Clone + Default + Ord + Hash;

    /// Whether one state comes up with different members remaining, so that its successors are worth remembering.
    const RECURS: bool = true;

    /// After `kept` more members show the face of `step`, which may be none.
    fn next(&self, state: &Self::State, step: &Step, kept: u32) -> Result<Self::State, Fault>;

    fn outcome(&self, state: Self::State, schedule: &Schedule) -> Result<Value, Fault>;

    /// What each member that shows `face` adds to the outcome, if that is a sum of whole numbers.
    fn score(&self, _face: &Value) -> Option<i64> {
        None
    }

    /// About how many states there are at most with so many members kept, up to and including `step`.
    fn most_states(&self, kept: u32, step: &Step) -> f64;
}

/// The total of the members. Where they are not numbers, there is only one.
pub(super) struct Sum {
    first: Option<Number>,
    /// The greatest common divisor of the distances between the faces.
    unit: Number,
}

impl Sum {
    pub fn new(schedule: &Schedule) -> Result<Self, Fault> {
        let faces =
            || schedule.steps.iter().filter_map(|step| step.face.as_number().filter(|face| face.is_exact()));
        let mut unit = Number::ZERO;
        for (face, next) in faces().zip(faces().skip(1)) {
            let mut other = face.subtract(next)?.abs()?;
            while !other.is_zero() {
                (unit, other) = (other.clone(), unit.modulo(&other)?);
            }
        }
        Ok(Self { first: faces().next().cloned(), unit })
    }
}

impl Fold for Sum {
    type State = Option<Face>;

    fn score(&self, face: &Value) -> Option<i64> {
        face.as_i64()
    }

    fn next(&self, sum: &Self::State, step: &Step, kept: u32) -> Result<Self::State, Fault> {
        let Value::Number(face) = &step.face else {
            return Ok(if kept == 0 { sum.clone() } else { Some(Face(step.face.clone())) });
        };
        Ok(match (kept, sum.as_ref().and_then(|sum| sum.0.as_number())) {
            (0, _) => sum.clone(),
            (_, sum) => Some(Face(
                face.multiply(&Number::Int(kept.into()))?.add(sum.unwrap_or(&Number::ZERO))?.into(),
            )),
        })
    }

    fn outcome(&self, sum: Self::State, _: &Schedule) -> Result<Value, Fault> {
        Ok(sum.map_or(0i64.into(), |sum| sum.0))
    }

    fn most_states(&self, kept: u32, step: &Step) -> f64 {
        let units = || self.first.as_ref()?.subtract(step.face.as_number()?).ok()?.divide(&self.unit).ok();
        units().map_or(f64::INFINITY, |units| 1.0 + f64::from(kept) * units.to_f64().abs().min(f64::MAX))
    }
}

pub(super) struct Count<'a>(pub &'a Chosen);

impl Fold for Count<'_> {
    type State = u32;

    fn score(&self, face: &Value) -> Option<i64> {
        Some(self.0.has(face).into())
    }

    fn next(&self, count: &u32, step: &Step, kept: u32) -> Result<u32, Fault> {
        Ok(count + if self.0.has(&step.face) { kept } else { 0 })
    }

    fn outcome(&self, count: u32, _: &Schedule) -> Result<Value, Fault> {
        Ok(i64::from(count).into())
    }

    fn most_states(&self, kept: u32, _: &Step) -> f64 {
        f64::from(kept + 1)
    }
}

/// Goes down the faces of two pools, and counts the pairs in which the member of the second came first.
pub(super) struct Beats;

impl Fold for Beats {
    /// The wins, and how many more members the second pool has shown.
    type State = (u32, i64);

    fn next(&self, &(wins, lead): &Self::State, step: &Step, kept: u32) -> Result<Self::State, Fault> {
        Ok(match step.pool {
            0 => (wins + lead.clamp(0, kept.into()) as u32, lead - i64::from(kept)),
            _ => (wins, lead + i64::from(kept)),
        })
    }

    fn outcome(&self, (wins, _): Self::State, _: &Schedule) -> Result<Value, Fault> {
        Ok(i64::from(wins).into())
    }

    fn most_states(&self, kept: u32, _: &Step) -> f64 {
        f64::from(kept / 2 + 1)
    }
}

pub(super) struct LargestSet;

impl Fold for LargestSet {
    /// The largest so far, and the members that show the present face, which unlike dice add to one by one.
    type State = (u32, u32);

    fn next(&self, &(largest, present): &Self::State, step: &Step, kept: u32) -> Result<Self::State, Fault> {
        Ok((largest.max(present + kept), if step.is_last_of_face { 0 } else { present + kept }))
    }

    fn outcome(&self, (largest, _): Self::State, _: &Schedule) -> Result<Value, Fault> {
        Ok(i64::from(largest).into())
    }

    fn most_states(&self, kept: u32, step: &Step) -> f64 {
        let sizes = f64::from(kept + 1);
        if step.is_last_of_face { sizes } else { sizes * sizes / 4.0 + 1.0 }
    }
}

pub(super) struct LongestRun;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Runs {
    longest: u32,
    /// The length and the last face of the run that can still grow.
    open: Option<(u32, Face)>,
}

impl Fold for LongestRun {
    type State = Runs;

    fn next(&self, runs: &Runs, step: &Step, kept: u32) -> Result<Runs, Fault> {
        let Some(face) = step.face.as_number().filter(|face| face.is_whole()) else {
            return Ok(runs.clone());
        };
        let (length, distance) = match &runs.open {
            Some((length, Face(Value::Number(last)))) => (*length, last.subtract(face)?.abs()?),
            _ => (0, Number::ONE),
        };
        let length = match distance {
            Number::Int(0) => return Ok(runs.clone()),
            Number::Int(1) if kept == 0 && !step.is_last_of_face => return Ok(runs.clone()),
            _ if kept == 0 => return Ok(Runs { longest: runs.longest, open: None }),
            Number::Int(1) => length + 1,
            _ => 1,
        };
        Ok(Runs { longest: runs.longest.max(length), open: Some((length, Face(step.face.clone()))) })
    }

    fn outcome(&self, runs: Runs, _: &Schedule) -> Result<Value, Fault> {
        Ok(i64::from(runs.longest).into())
    }

    fn most_states(&self, kept: u32, step: &Step) -> f64 {
        f64::from(kept.min(step.rank + 1) + 2).powi(2) / 4.0
    }
}

pub(super) struct Sets;

impl Fold for Sets {
    /// The sizes of the sets of earlier faces, descending, and that of the present face.
    type State = (SmallVec<[u32; 6]>, u32);

    const RECURS: bool = false;

    fn next(&self, (sizes, present): &Self::State, step: &Step, kept: u32) -> Result<Self::State, Fault> {
        let present = present + kept;
        Ok(if step.is_last_of_face {
            (with_set(sizes.clone(), present), 0)
        } else {
            (sizes.clone(), present)
        })
    }

    fn outcome(&self, (sizes, present): Self::State, _: &Schedule) -> Result<Value, Fault> {
        Ok(List::new(with_set(sizes, present).iter().map(|size| i64::from(*size).into()).collect())?.into())
    }

    /// The partitions of `kept`: Hardy and Ramanujan's estimate, or else a bound on those with few parts.
    fn most_states(&self, kept: u32, step: &Step) -> f64 {
        let (n, parts) = (f64::from(kept.max(1)), (step.rank + 1).min(kept).clamp(1, 1000));
        let all = (PI * (2.0 * n / 3.0).sqrt()).exp() / (4.0 * n * 3f64.sqrt());
        let orders: f64 = (1..=parts).map(|part| f64::from(part).ln()).sum();
        all.min((ln_binomial(kept + parts * (parts + 1) / 2 - 1, parts - 1) - orders).exp()).max(1.0)
    }
}

fn with_set(mut sizes: SmallVec<[u32; 6]>, size: u32) -> SmallVec<[u32; 6]> {
    if size > 0 {
        sizes.insert(sizes.partition_point(|other| *other > size), size);
    }
    sizes
}

pub(super) struct Sorted;

impl Fold for Sorted {
    /// The faces of the members, ascending, each as its `Step::key`.
    type State = SmallVec<[u32; 6]>;

    const RECURS: bool = false;

    fn next(&self, keys: &Self::State, step: &Step, kept: u32) -> Result<Self::State, Fault> {
        let (lower, higher) = keys.split_at(keys.partition_point(|key| *key < step.key));
        Ok(lower.iter().chain(std::iter::repeat_n(&step.key, kept as usize)).chain(higher).copied().collect())
    }

    fn outcome(&self, keys: Self::State, Schedule { steps, .. }: &Schedule) -> Result<Value, Fault> {
        let face = |key: &u32| {
            steps[steps.partition_point(|step| step.rank < key.abs_diff(steps[0].key))].face.clone()
        };
        Ok(List::new(keys.iter().map(face).collect())?.into())
    }

    fn most_states(&self, _: u32, _: &Step) -> f64 {
        f64::INFINITY
    }
}

/// The logarithm of `n` choose `k`. It stops after 100 factors, by when it is past every limit.
pub(super) fn ln_binomial(n: u32, k: u32) -> f64 {
    (0..k.min(n - k).min(100)).map(|taken| (f64::from(n - taken) / f64::from(taken + 1)).ln()).sum()
}
