//! Makes a die of faces that come in any order, and may repeat.

use dashu_base::Gcd;
use dashu_int::UBig;
use foldhash::HashMap;

use super::{Total, too_many_outcomes};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Number, check_bits};
use crate::value::face::Face;
use crate::value::{Fault, Value};

/// Adds up the weight of each face.
#[derive(Default)]
pub(in crate::value) struct FaceWeights {
    places: HashMap<Face, usize>,
    entries: Vec<(Value, Number)>,
}

impl FaceWeights {
    pub fn add(&mut self, face: Value, weight: &Number, budget: &Budget) -> Result<(), Fault> {
        if weight.is_zero() {
            return Ok(());
        }
        if self.places.len() == self.places.capacity() {
            budget.reserve(5 * self.places.len() * size_of::<(Face, usize)>() / 2)?;
        }
        let place = *self.places.entry(Face(face.clone())).or_insert(self.entries.len());
        if let Some((_, sum)) = self.entries.get_mut(place) {
            *sum = sum.add(weight)?;
        } else if place < limits::SIZE {
            budget.grow(&mut self.entries, 1)?;
            self.entries.push((face, weight.clone()));
        } else {
            return Err(too_many_outcomes());
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Multiplies every weight so far by `factor`.
    pub fn scale(&mut self, factor: &Number, budget: &Budget) -> Result<(), Fault> {
        for (step, (_, weight)) in self.entries.iter_mut().enumerate() {
            budget.check_at(step)?;
            *weight = weight.multiply(factor)?;
        }
        Ok(())
    }

    pub fn into_dice(self, budget: &Budget) -> Result<Total, Fault> {
        let Self { places, mut entries } = self;
        drop(places);
        budget.reserve(size_of_val(&entries[..]))?;
        entries.sort_by(|(a, _), (b, _)| match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => a.total_cmp(b),
            (a, b) => b.is_some().cmp(&a.is_some()),
        });
        Total::ordered(entries, budget)
    }
}

/// Scales exact positive weights to whole numbers with no common factor.
pub(super) fn lowest_terms(weights: Vec<Number>, budget: &Budget) -> Result<Vec<Number>, Fault> {
    let (mut common, mut multiple) = (UBig::ZERO, UBig::ONE);
    for (step, weight) in weights.iter().filter_map(Number::to_ratio).enumerate() {
        budget.check_at(step)?;
        if !common.is_one() {
            common = (&common).gcd(weight.numerator());
        }
        if !weight.is_int() {
            multiple *= weight.denominator() / (&multiple).gcd(weight.denominator());
            check_bits(64.0 * (multiple.as_words().len() - 1) as f64)?;
        }
    }
    let scale = Number::whole(multiple)?.divide(&Number::whole(common)?)?;
    if matches!(scale, Number::Int(1)) {
        return Ok(weights);
    }
    budget.reserve(weights.len().saturating_mul(scale.heap_bytes()))?;
    weights.iter().map(|weight| Ok(weight.multiply(&scale)?)).collect()
}
