//! Like dice that are rolled together, so that only the multiset of their outcomes matters: a hand.

use super::memo::Memo;
use super::meter::Meter;
use super::{Error, Growth, Limit};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Number, Weights};

/// A roll with fewer hands than this is not what uses up memory or time.
const MANY_HANDS: f64 = 10_000.0;

/// Belongs to one die, whose hands it remembers.
pub(crate) struct Multinomial {
    pub count: usize,
    /// Listed only for solving, so that a roll with too many can still be played.
    hands: Memo<Hands>,
}

pub(super) struct Hands {
    pub weights: Weights,
    /// For one hand after another, the indices of its faces, ascending.
    faces: Vec<u32>,
}

impl Multinomial {
    pub fn new(count: usize) -> Self {
        Self { count, hands: Memo::default() }
    }

    pub(super) fn hands(&self, die: &Weights, budget: &Budget) -> Result<&Hands, Error> {
        self.hands.get_or_try(|| {
            let sides = die.outcomes();
            let hands = (1..=self.count.min(sides - 1))
                .fold(1.0, |ways, k| ways * (self.count + sides - k) as f64 / k as f64);
            if hands > limits::SIZE as f64 {
                return Err(Limit::Hands.into());
            }
            self.list(die, hands as usize, budget).map_err(|error| match hands > MANY_HANDS {
                true => error.blame(|| Growth::Hands(hands.round() as u64)),
                false => error,
            })
        })
    }

    fn list(&self, die: &Weights, hands: usize, budget: &Budget) -> Result<Hands, Error> {
        budget.reserve(hands * (4 * self.count + 100))?;
        let (mut hand, mut faces, mut weights) = (vec![0; self.count], vec![], vec![]);
        let (mut meter, mut total) = (Meter::new(0, budget), Number::ZERO);
        loop {
            weights.push(weight(die, &hand, &mut meter)?);
            total = total.add(&weights[weights.len() - 1])?;
            faces.extend_from_slice(&hand);
            let Some(raised) = hand.iter().rposition(|face| *face as usize + 1 < die.outcomes()) else {
                break;
            };
            let face = hand[raised] + 1;
            hand[raised..].fill(face);
        }
        Ok(Hands { weights: Weights::new(weights.len(), Some(weights), total), faces })
    }
}

/// The number of orders in which `hand` can fall, times the weights of its faces.
fn weight(die: &Weights, hand: &[u32], meter: &mut Meter) -> Result<Number, Error> {
    let (mut weight, mut placed) = (Number::ONE, 0);
    for alike in hand.chunk_by(|a, b| a == b) {
        for nth in 1..=alike.len() as i64 {
            meter.spend(100 + weight.heap_bytes() as u64)?;
            placed += 1;
            weight = weight.multiply(&Number::Int(placed))?.divide(&Number::Int(nth))?;
            weight = weight.multiply(die.weight(alike[0] as usize))?;
        }
    }
    Ok(weight)
}

impl Hands {
    pub fn faces_of(&self, hand: usize, count: usize) -> Vec<usize> {
        self.faces[hand * count..][..count].iter().map(|face| *face as usize).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::spent_after;

    #[test]
    fn listing_few_hands_of_many_dice_can_be_stopped() {
        assert!(Multinomial::new(1000).hands(&Weights::even(2), &spent_after(50)).is_err());
    }
}
