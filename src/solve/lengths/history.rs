//! The steps of a first passage that have been taken so far, and whether more are worth taking.

use std::sync::Arc;

use crate::budget::Budget;
use crate::limits;
use crate::number::Number;
use crate::phase;
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::chain::Reward;
use crate::solve::compensated::CompensatedSum;
use crate::solve::transient::LEAST_MASS;
use crate::solve::transient::{FirstPassage, StepChances};
use crate::solve::{Error, Limit};

/// No step is taken past this count.
pub(super) const HORIZON: u64 = limits::SIZE as u64;

/// The growth of fractions is measured up to this count.
const SAMPLE: u64 = 256;

/// The chances at one count.
pub(super) struct CountChances {
    pub count: u64,
    /// Of finishing with just this count.
    pub finishing: Number,
    /// Of finishing with this count or less.
    pub finished: Number,
    /// Of going on, and still being able to finish.
    pub remaining: Number,
}

pub(super) struct PassageHistory {
    analysis: Arc<dyn Analysis>,
    reward: Reward,
    precision: Precision,
    passage: Option<Box<dyn FirstPassage>>,
    /// The three chances of each step. Only one of these is used; floats take half the room of numbers.
    floats: Vec<[f64; 3]>,
    fractions: Vec<[Number; 3]>,
    finished: CompensatedSum,
    surely_ends: bool,
    /// The work up to count 1, 2, 4 and so on.
    work: Vec<u64>,
    /// A bound on the chance of finishing before the horizon.
    most_before_horizon: Option<f64>,
}

impl PassageHistory {
    pub fn new(analysis: Arc<dyn Analysis>, reward: Reward, precision: Precision) -> Self {
        let (passage, floats, fractions, finished, work, most_before_horizon) = Default::default();
        Self {
            analysis,
            reward,
            precision,
            passage,
            floats,
            fractions,
            finished,
            surely_ends: false,
            work,
            most_before_horizon,
        }
    }

    fn len(&self) -> u64 {
        (self.floats.len() + self.fractions.len()) as u64
    }

    fn known(&self, count: u64) -> CountChances {
        let [finishing, finished, remaining] = match self.precision {
            Precision::Floating => self.floats[count as usize].map(Number::Approximate),
            Precision::Exact => self.fractions[count as usize].clone(),
        };
        CountChances { count, finishing, finished, remaining }
    }

    /// Takes the steps up to `count` that have not been taken yet.
    pub fn at(&mut self, count: u64, budget: &Budget) -> Result<CountChances, Error> {
        if count > HORIZON {
            return Err(self.too_far());
        }
        while self.len() <= count {
            if let Err(error) = self.step(budget) {
                *self = Self::new(self.analysis.clone(), self.reward, self.precision);
                return Err(error);
            }
        }
        Ok(self.known(count))
    }

    /// The work up to `count`, a power of two that it has passed.
    pub fn work_to(&self, count: u64) -> u64 {
        self.work[count.ilog2() as usize]
    }

    fn step(&mut self, budget: &Budget) -> Result<(), Error> {
        let count = self.len();
        let passage = match &mut self.passage {
            Some(passage) => passage,
            None => {
                self.surely_ends = !self.analysis.may_be_endless(budget)?;
                self.passage.insert(self.analysis.first_passage(self.reward, budget)?)
            }
        };
        let before = passage.work();
        let StepChances { finishing, remaining } = passage.step(budget)?;
        if count < 1024 || count.is_multiple_of(1024) || before >> 20 != passage.work() >> 20 {
            budget.progress(phase::TRANSIENT, count, None)?;
        }
        if count.is_power_of_two() {
            self.work.push(passage.work());
        }
        if self.precision == Precision::Exact {
            let finished = match self.fractions.last() {
                _ if self.surely_ends => Number::ONE.subtract(&remaining)?,
                last => last.map_or(&Number::ZERO, |[_, finished, _]| finished).add(&finishing)?,
            };
            budget.grow(&mut self.fractions, 1)?;
            self.fractions.push([finishing, finished, remaining]);
            return Ok(());
        }
        let [finishing, remaining] = [finishing, remaining]
            .map(|chance| if chance.to_f64() < LEAST_MASS { 0.0 } else { chance.to_f64().min(1.0) });
        self.finished.add(finishing);
        // The smaller of two chances that add up to 1 has the better digits.
        let finished =
            if self.surely_ends && remaining < 0.5 { 1.0 - remaining } else { self.finished.value() };
        budget.grow(&mut self.floats, 1)?;
        self.floats.push([finishing, finished.min(1.0), remaining]);
        Ok(())
    }

    /// The first step that is `enough`, as all later ones must be too. It comes before the horizon only if
    /// the chance of finishing by then is `needed` or more.
    pub fn first(
        &mut self,
        enough: impl Fn(&CountChances) -> bool,
        needed: f64,
        budget: &Budget,
    ) -> Result<CountChances, Error> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if enough(&self.known(middle)) { high = middle } else { low = middle + 1 }
        }
        loop {
            let step = self.at(low, budget)?;
            if enough(&step) {
                return Ok(step);
            }
            self.check_horizon(low, needed, budget)?;
            low += 1;
        }
    }

    /// Now and then, refuses to go on from `count` if less than `needed` will finish before the horizon.
    pub fn check_horizon(&mut self, count: u64, needed: f64, budget: &Budget) -> Result<(), Error> {
        // The check costs a linear solve, so it waits until stepping has taken about as long.
        let is_due =
            count.is_power_of_two() && count >= 256 && (count >= 4096 || self.work_to(count) > 100_000_000);
        if !is_due || needed <= 0.0 {
            return Ok(());
        }
        let most = match self.most_before_horizon {
            Some(most) => most,
            None => *self.most_before_horizon.insert(self.analysis.most_finishing_within(
                self.reward,
                HORIZON,
                budget,
            )?),
        };
        if most < needed || self.projected(count, budget)?.is_some_and(|projected| projected < needed) {
            return Err(self.too_far());
        }
        Ok(())
    }

    /// An overestimate of the chance of finishing before the horizon, if play now ends at a constant hazard that
    /// also accounts for its mean length. It only decides whether to refuse early, and enters no answer.
    fn projected(&self, count: u64, budget: &Budget) -> Result<Option<f64>, Error> {
        let remaining = |count: u64| self.known(count).remaining.to_f64();
        let rate = |from: u64| (remaining(from) / remaining(2 * from)).ln() / from as f64;
        let (earlier, rate) = (rate(count / 4), rate(count / 2));
        let share_left = (-rate * (HORIZON - count) as f64).exp();
        // The hazard is constant if it has kept four digits. A smaller share left is within rounding of none.
        if !(share_left > 1e-13 && (earlier - rate).abs() < 1e-4 * rate) {
            return Ok(None);
        }
        let Some(mean) = Error::if_known(self.analysis.mean(self.reward, budget))? else { return Ok(None) };
        let finish = self.analysis.finish_chance(budget)?.to_f64();
        let tail = finish - self.known(count).finished.to_f64();
        // A mean well below what this hazard implies shows that it rises later. The last 2% allow for its drift.
        Ok((mean.to_f64() * finish > 0.9 * tail / rate).then_some(finish - 0.98 * tail * share_left))
    }

    /// Refuses to run to `count` in fractions that grow, at their pace so far, far past the limit on digits.
    pub fn check_digits(&mut self, count: u64, budget: &Budget) -> Result<(), Error> {
        // The sample is only worth taking if it is a small part of the way.
        if count <= 16 * SAMPLE {
            return Ok(());
        }
        if self.forecast_bytes(count, budget)? <= limits::DIGITS as f64 {
            return Ok(());
        }
        Err(Limit::TransientDigits.into())
    }

    /// The size of the fractions at `count`, if they go on growing at their early pace.
    pub fn forecast_bytes(&mut self, count: u64, budget: &Budget) -> Result<f64, Error> {
        let sample = SAMPLE.min(count.max(2));
        let mut bytes = |count: u64| self.at(count, budget).map(|step| step.remaining.heap_bytes());
        Ok(bytes(sample)?.saturating_sub(bytes(sample / 2)?) as f64 / (sample / 2) as f64 * count as f64)
    }

    pub fn too_far(&self) -> Error {
        Limit::Horizon(self.reward).into()
    }
}
