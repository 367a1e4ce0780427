//! What is kept of one tally in simulated games, in bounded memory and whatever their order.

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;

use crate::solve::chain::Amount;

/// A fraction is cut to so many bits before it is summed, or unlike denominators would multiply without end.
const BITS: usize = 128;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct SampledTotals {
    counts: HashMap<Amount, u64>,
    /// Once there are too many different totals to count: the sums of their first four powers, without `counts`.
    powers: Option<[RBig; 4]>,
}

impl SampledTotals {
    /// Keeps no more than `most` different totals.
    pub(super) fn add(&mut self, total: Amount, count: u64, most: usize) {
        *self.counts.entry(total).or_default() += count;
        if self.counts.len() > most {
            self.powers = Some(self.power_sums());
            self.counts.clear();
        }
    }

    pub(super) fn merge(&mut self, other: Self, most: usize) {
        other.counts.into_iter().for_each(|(total, count)| self.add(total, count, most));
        if let Some(powers) = other.powers {
            self.powers.get_or_insert_default().iter_mut().zip(powers).for_each(|(sum, more)| *sum += more);
        }
    }

    /// How often each total came up, in no order. `None` if there were too many.
    pub fn counts(&self) -> Option<impl Iterator<Item = (&Amount, u64)>> {
        self.powers.is_none().then(|| self.counts.iter().map(|(total, count)| (total, *count)))
    }

    /// The sums of all totals to the powers 1 to 4.
    pub fn power_sums(&self) -> [RBig; 4] {
        let mut sums = self.powers.clone().unwrap_or_default();
        for (total, count) in &self.counts {
            let (total, mut term) = (shortened(total.to_ratio()), RBig::from(*count));
            for sum in &mut sums {
                term *= &total;
                *sum += &term;
            }
        }
        sums
    }
}

fn shortened(total: RBig) -> RBig {
    if total.is_int() {
        return total;
    }
    let shift = BITS + total.denominator().bit_len();
    RBig::from_parts((total.numerator() << shift) / total.denominator(), UBig::ONE << shift)
}
