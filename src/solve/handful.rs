//! Like dice that are rolled together, so that the order of their results does not matter.

use std::sync::Arc;

use super::SIMULATE_INSTEAD;
use super::memo::Memo;
use super::meter::Meter;
use crate::budget::{Budget, Stop};
use crate::limits;
use crate::value::{Dice, Fault, FaultKind, Number};

/// A roll with fewer results than this is not what uses up memory or time.
const MANY_HANDS: f64 = 10_000.0;

const FEWER_HANDS: &str = "roll fewer dice, or make one face of those that the rules treat alike, as in `die([0, 1], weights: [14, 6])`";

pub(crate) struct Handful {
    pub dice: Arc<Dice>,
    pub count: usize,
    /// Listed only for solving, so that a handful with too many results can still be played.
    results: Memo<Results>,
}

pub(super) struct Results {
    /// Has a face for each result.
    pub die: Arc<Dice>,
    /// For one result after another, the indices of its faces, ascending.
    faces: Vec<u32>,
}

impl Handful {
    pub fn new(dice: Arc<Dice>, count: usize) -> Self {
        Self { dice, count, results: Memo::default() }
    }

    pub(super) fn results(&self, budget: &Budget) -> Result<&Results, Fault> {
        self.results.get_or_try(|| {
            let sides = self.dice.faces().list().len();
            let results = (1..=self.count.min(sides - 1))
                .fold(1.0, |ways, k| ways * (self.count + sides - k) as f64 / k as f64);
            if results > limits::SIZE as f64 {
                let help = format!("{FEWER_HANDS}. Otherwise {SIMULATE_INSTEAD}");
                return Err(Fault::too_many("different hands in one roll", &help));
            }
            self.list(results, budget).map_err(|fault| match fault.0.kind {
                FaultKind::Stopped(Stop::Memory(_) | Stop::Time(_)) if results > MANY_HANDS => {
                    fault.with_help(format!("this roll has {results:.0} different hands, so {FEWER_HANDS}"))
                }
                _ => fault,
            })
        })
    }

    fn list(&self, results: f64, budget: &Budget) -> Result<Results, Fault> {
        let sides = self.dice.faces().list().len();
        budget.reserve(results as usize * (4 * self.count + 100))?;
        let (mut hand, mut faces, mut weights) = (vec![0; self.count], vec![], vec![]);
        let mut meter = Meter::new(0, budget);
        loop {
            weights.push(self.weight(&hand, &mut meter)?);
            faces.extend_from_slice(&hand);
            let Some(raised) = hand.iter().rposition(|face| *face as usize + 1 < sides) else { break };
            let face = hand[raised] + 1;
            hand[raised..].fill(face);
        }
        let die = Dice::weighted(
            weights.into_iter().enumerate().map(|(result, weight)| (result.into(), weight)),
            budget,
        )?;
        Ok(Results { die: Arc::new(die), faces })
    }

    /// The number of orders in which `hand` can fall, times the weights of its faces.
    fn weight(&self, hand: &[u32], meter: &mut Meter) -> Result<Number, Fault> {
        let (mut weight, mut placed) = (Number::ONE, 0);
        for alike in hand.chunk_by(|a, b| a == b) {
            for nth in 1..=alike.len() as i64 {
                meter.spend(100 + weight.heap_bytes() as u64)?;
                placed += 1;
                weight = weight.multiply(&Number::Int(placed))?.divide(&Number::Int(nth))?;
                weight = weight.multiply(self.dice.faces().weight(alike[0] as usize))?;
            }
        }
        Ok(weight)
    }
}

impl Results {
    pub fn faces_of(&self, result: usize, count: usize) -> Vec<usize> {
        self.faces[result * count..][..count].iter().map(|face| *face as usize).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::spent_after;

    #[test]
    fn listing_few_results_of_many_dice_can_be_stopped() {
        let coins = Handful::new(Arc::new(Dice::standard(1, 2, &Budget::default()).unwrap()), 1000);
        assert!(coins.results(&spent_after(50)).is_err());
    }
}
