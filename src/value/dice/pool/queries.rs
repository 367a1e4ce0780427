//! The questions that a pool answers, each with a total.

use super::evaluate::evaluate;
use super::folds::{Beats, Count, Fold, LargestSet, LongestRun, Sets, Sorted, Sum};
use super::schedule::{Direction, Schedule};
use super::{Pool, need_an_order};
use crate::budget::Budget;
use crate::number::Arithmetic;
use crate::value::Fault;
use crate::value::dice::Total;
use crate::value::dice::chosen::Chosen;

/// Indexes into the bounds of a total.
const LEAST: usize = 0;
const GREATEST: usize = 1;

impl Pool {
    pub fn total(&self, budget: &Budget) -> Result<Total, Fault> {
        if let Some(face) = self.odd_face().filter(|_| !self.has_total()) {
            let message = format!("this pool has no total, since a member may be {}", face.kind());
            let help = format!("ask about its members, as in `.count({})` or `.sorted`", face.brief());
            return Err(Fault::wrong_type(message, help));
        }
        // Keeping all the members is the same as not choosing.
        let keeps_all = self.most_kept() == self.most_members();
        if keeps_all && !self.groups().is_empty() && (self.groups().len() == 1 || self.odd_face().is_none()) {
            let mut sums = self.groups().iter().map(|group| group.die.compound(&group.counts, budget));
            let first = sums.next().expect("there is a group")?;
            return sums.try_fold(first, |sum, more| sum.combine(Arithmetic::Add, &more?, budget));
        }
        let sum = |pool: &Self| {
            let schedule = pool.schedule(budget)?;
            evaluate(&schedule, &Sum::new(&schedule)?, budget)
        };
        let total = sum(self)?.made_of(self.dice(), budget)?;
        if !total.is_endless() {
            return Ok(total);
        }
        let bound = |end| Ok::<_, Fault>(sum(&self.at_bound(end)?)?.bounds()[end].clone());
        Ok(total.bounded_by([bound(LEAST)?, bound(GREATEST)?]))
    }

    pub fn count(
        &self,
        faces: &Chosen,
        again: Option<&Chosen>,
        times: Option<u64>,
        budget: &Budget,
    ) -> Result<Total, Fault> {
        if self.has_exploded {
            let message = "a die that has exploded no longer shows the face to be counted";
            let help = "let `count` add the dice, as in `7d10.count(8..10, again: 10)`";
            return Err(Fault::bad_value(message, help).of_operand(0));
        }
        if again.is_some() || self.all_rolled().is_some() {
            return self.with_each("again", |die| die.count(faces, again, times, budget))?.total(budget);
        }
        let count = evaluate(&self.schedule(budget)?, &Count(faces), budget)?;
        Ok(count.made_of(self.dice(), budget)?.counting_to(self.most_kept()))
    }

    pub fn beats(&self, other: &Self, budget: &Budget) -> Result<Total, Fault> {
        need_an_order(&[self.a_face_of_each_kind(), other.a_face_of_each_kind()].concat())?;
        // The other pool comes first at each face, so that a tie is no win.
        let beats = |mine: &Self, theirs: &Self| {
            evaluate(&Schedule::new(&[theirs, mine], Direction::Descending, budget)?, &Beats, budget)
        };
        let wins = beats(self, other)?.made_of(self.dice().chain(other.dice()), budget)?;
        if !wins.is_endless() {
            return Ok(wins);
        }
        let bound = |end| {
            Ok::<_, Fault>(
                beats(&self.at_bound(end)?, &other.at_bound(if end == LEAST { GREATEST } else { LEAST })?)?
                    .bounds()[end]
                    .clone(),
            )
        };
        Ok(wins.bounded_by([bound(LEAST)?, bound(GREATEST)?]))
    }

    pub fn largest_set(&self, budget: &Budget) -> Result<Total, Fault> {
        self.of_every_face(&LargestSet, budget)
    }

    pub fn longest_run(&self, budget: &Budget) -> Result<Total, Fault> {
        if let Some(face) = self.odd_face() {
            let message = format!("a run is made of numbers, but a member may be {}", face.kind());
            return Err(Fault::wrong_type(message, "number the faces in their order").of_operand(0));
        }
        self.of_every_face(&LongestRun, budget)
    }

    pub fn sets(&self, budget: &Budget) -> Result<Total, Fault> {
        self.of_every_face(&Sets, budget)
    }

    pub fn sorted(&self, budget: &Budget) -> Result<Total, Fault> {
        self.of_every_face(&Sorted, budget)
    }

    fn of_every_face(&self, fold: &impl Fold, budget: &Budget) -> Result<Total, Fault> {
        self.dice().try_for_each(|(die, _)| die.need_an_end()).map_err(|fault| fault.of_operand(0))?;
        evaluate(&self.schedule(budget)?, fold, budget)
    }

    /// Work ends with the last member that is kept, so it begins at the end that is nearer. Unlike dice go from the
    /// top, where a d8 that is below 7 becomes a d6.
    fn schedule(&self, budget: &Budget) -> Result<Schedule, Fault> {
        let window = self.window(self.most_members());
        let is_low = window.above > window.below && self.groups().len() <= 1;
        Schedule::new(&[self], if is_low { Direction::Ascending } else { Direction::Descending }, budget)
    }

    /// Each kind of die, with the most that there are of it.
    fn dice(&self) -> impl Iterator<Item = (&Total, u32)> {
        self.groups().iter().map(|group| (&*group.die, group.most()))
    }

    /// With every die showing the one of its bounds that `end` names.
    fn at_bound(&self, end: usize) -> Result<Self, Fault> {
        self.with_dice(|die| Total::certain(die.bounds()[end].clone().into()))
    }
}
