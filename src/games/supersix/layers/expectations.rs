//! What the layers add up to, summed so that rounding does not grow with the number of positions.

/// Each seat's chance to win, and the expected numbers of rolls and turns, in all of a game or in a part.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::games::supersix) struct Expectations {
    pub wins: Vec<f64>,
    pub rolls: f64,
    pub turns: f64,
}

impl Expectations {
    pub(super) fn new(players: usize) -> Self {
        Self { wins: vec![0.0; players], rolls: 0.0, turns: 0.0 }
    }

    pub(super) fn sum(parts: &[Self], players: usize) -> Self {
        let total = |of: &dyn Fn(&Self) -> f64| pairwise_sum(&parts.iter().map(of).collect::<Vec<_>>());
        Self {
            wins: (0..players).map(|seat| total(&|part| part.wins[seat])).collect(),
            rolls: total(&|part| part.rolls),
            turns: total(&|part| part.turns),
        }
    }
}

pub(super) fn pairwise_sum(terms: &[f64]) -> f64 {
    if terms.len() > 256 {
        let (left, right) = terms.split_at(terms.len() / 2);
        return pairwise_sum(left) + pairwise_sum(right);
    }
    // Sums that do not wait for each other.
    let mut sums = [0.0; 8];
    for chunk in terms.chunks(sums.len()) {
        sums.iter_mut().zip(chunk).for_each(|(sum, term)| *sum += term);
    }
    sums.iter().fold(0.0, |total, sum| total + sum)
}
