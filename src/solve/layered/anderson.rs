//! Anderson acceleration (1965) of a fixed-point iteration: each step goes to the mixture of the latest few results
//! whose changes cancel best. A bad step only costs sweeps, so single precision is enough.

use std::collections::VecDeque;

/// How many earlier steps are mixed in.
pub(super) const DEPTH: usize = 3;

/// A step is left out if less than this share of its square is new beside the later ones.
const INDEPENDENT: f64 = 1e-6;

/// From one step to the next, how the change and the result have differed.
#[derive(Default)]
struct Difference {
    of_change: Vec<f32>,
    of_result: Vec<f32>,
}

#[derive(Default)]
pub(super) struct Anderson {
    /// The latest first.
    history: VecDeque<Difference>,
    /// The latest change and the correction after it, which the next change turns into a difference.
    pending: Option<Difference>,
}

impl Anderson {
    /// Gives what to add to the result of a step that has made this `change`.
    pub fn correction(&mut self, change: &[f32]) -> &[f32] {
        if let Some(mut latest) = self.pending.take() {
            for ((of_change, of_result), change) in
                latest.of_change.iter_mut().zip(&mut latest.of_result).zip(change)
            {
                (*of_change, *of_result) = (change - *of_change, change + *of_result);
            }
            self.history.push_front(latest);
        }
        let weights = self.weights(change);
        let is_full = self.history.len() == DEPTH;
        let mut next = self.history.pop_back_if(|_| is_full).unwrap_or_default();
        next.of_result.iter_mut().for_each(|own| *own *= -weights[DEPTH - 1] as f32);
        next.of_result.resize(change.len(), 0.0);
        for (earlier, weight) in self.history.iter().zip(weights) {
            next.of_result
                .iter_mut()
                .zip(&earlier.of_result)
                .for_each(|(own, other)| *own -= weight as f32 * other);
        }
        next.of_change.clear();
        next.of_change.extend_from_slice(change);
        &self.pending.insert(next).of_result
    }

    /// The mixture of the differences that is nearest to `change`, by the normal equations.
    fn weights(&self, change: &[f32]) -> [f64; DEPTH] {
        let (count, mut rows) = (self.history.len(), [[0.0; DEPTH + 1]; DEPTH]);
        for (index, own) in self.history.iter().enumerate() {
            rows[index][DEPTH] = dot(&own.of_change, change);
            for (other, later) in self.history.iter().enumerate().take(index + 1) {
                rows[index][other] = dot(&own.of_change, &later.of_change);
                rows[other][index] = rows[index][other];
            }
        }
        let (squares, mut weights): ([f64; DEPTH], _) =
            (std::array::from_fn(|at| rows[at][at]), [0.0; DEPTH]);
        let mut used = 0;
        while used < count && rows[used][used] > INDEPENDENT * squares[used] {
            let pivot = rows[used];
            for row in &mut rows[used + 1..count] {
                let factor = row[used] / pivot[used];
                row.iter_mut().zip(pivot).for_each(|(own, other)| *own -= factor * other);
            }
            used += 1;
        }
        for at in (0..used).rev() {
            let later: f64 = (at + 1..used).map(|other| rows[at][other] * weights[other]).sum();
            weights[at] = (rows[at][DEPTH] - later) / rows[at][at];
        }
        weights
    }
}

/// In several sums side by side, which the compiler turns into vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let ((a, rest_of_a), (b, rest_of_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let (mut sums, product) = ([0.0; 8], |(a, b): (&f32, &f32)| f64::from(*a) * f64::from(*b));
    for (a, b) in a.iter().zip(b) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, pair)| *sum += product(pair));
    }
    sums.into_iter().chain(rest_of_a.iter().zip(rest_of_b).map(product)).sum()
}
