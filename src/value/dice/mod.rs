//! Dice: distributions that are independent of each other, and so can be combined.

mod chosen;
pub(crate) mod functions;
mod pool;
mod total;

use std::fmt;
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;

use self::pool::Pool;
pub(super) use self::total::FaceWeights;
pub(crate) use self::total::Total;
use super::{Distribution, Fault, Finite, List, Listing, Value, pass_on_queries, print};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Arithmetic, Number};

/// The longest text that says how dice were made, as `4d6.highest(3)` does.
const LONGEST_NAME: usize = 200;

/// A total, or a pool. That of a pool waits until it is needed, since many questions about members are far
/// less work.
pub(crate) struct Dice {
    members: Option<Pool>,
    total: OnceLock<Arc<Total>>,
    name: Option<ArcStr>,
}

impl Dice {
    /// `count` dice that show 1 to `sides`.
    pub fn standard(count: u64, sides: u64) -> Result<Self, Fault> {
        // Without any dice, no number of sides is too many.
        let die = Total::even(if count == 0 { sides.min(limits::SIZE as u64) } else { sides })?;
        if count == 1 {
            return Ok(Self::single(die));
        }
        die.check_times(count)?;
        Ok(Self::of_pool(Pool::of(count as u32, Arc::new(die)), Some(arcstr::format!("{count}d{sides}"))))
    }

    /// The pool whose only member is `die`.
    pub fn single(die: Total) -> Self {
        let die = Arc::new(die);
        Self { members: Some(Pool::of(1, die.clone())), name: die.name().cloned(), total: die.into() }
    }

    fn of_pool(pool: Pool, name: Option<ArcStr>) -> Self {
        Self { members: Some(pool), total: OnceLock::new(), name }
    }

    fn of_total(total: Total, name: impl FnOnce() -> Option<ArcStr>) -> Self {
        // Other totals are written face by face.
        let total = if total.is_endless() { total.named(name()) } else { total };
        Self { members: None, name: total.name().cloned(), total: Arc::new(total).into() }
    }

    /// Their total, for any use that needs every face of it.
    pub fn total(&self, budget: &Budget) -> Result<&Arc<Total>, Fault> {
        let total = self.total_or_endless(budget)?;
        total.need_an_end().map(|()| total)
    }

    fn total_or_endless(&self, budget: &Budget) -> Result<&Arc<Total>, Fault> {
        if let (None, Some(pool)) = (self.total.get(), &self.members) {
            let total = pool.total(budget)?.named(self.name.clone());
            self.total.get_or_init(|| Arc::new(total));
        }
        Ok(self.total.wait())
    }

    pub fn has_total(&self) -> bool {
        self.members.as_ref().is_none_or(Pool::has_total)
    }

    pub fn has_exploded(&self) -> bool {
        self.members.as_ref().is_some_and(Pool::has_exploded)
    }

    pub fn is_endless(&self, budget: &Budget) -> bool {
        self.total_or_endless(budget).is_ok_and(|total| total.is_endless())
    }

    /// Whether `pool([…])` takes them as one member.
    pub fn is_one_member(&self) -> bool {
        self.members.as_ref().is_none_or(|pool| pool.only_die().is_some())
    }

    /// `a + b`, `a - b` or `a * b`, where each side is dice or a number.
    pub(super) fn combine(
        a: &Value,
        operator: Arithmetic,
        b: &Value,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let total = |operand: usize, side: &Value| {
            let total = match side {
                Value::Dice(dice) if operator == Arithmetic::Multiply && a.kind() == b.kind() => {
                    dice.total(budget).cloned()
                }
                Value::Dice(dice) => dice.total_or_endless(budget).cloned(),
                _ => Total::constant(side.clone()).map(Arc::new),
            };
            total.map_err(|fault| fault.of_operand(operand))
        };
        let total = total(0, a)?.combine(operator, &*total(1, b)?, budget)?;
        Ok(Self::of_total(total, || name(format_args!("({a} {} {b})", operator.symbol()))))
    }

    /// The faces that their text lists, unless it is a name.
    pub(super) fn written_faces(&self) -> Option<&Finite> {
        self.written_total().map(Total::faces)
    }

    /// The total, if listing its faces says all about the dice.
    fn written_total(&self) -> Option<&Total> {
        let total = match &self.members {
            Some(pool) => pool.plain_die(),
            None => self.total.get(),
        };
        total
            .map(|total| &**total)
            .filter(|total| self.name.is_none() && total.name().is_none() && !total.is_endless())
    }

    /// Whether no script could tell them apart.
    pub(super) fn is_written_as(&self, other: &Self) -> bool {
        match (self.written_total(), other.written_total()) {
            (Some(mine), Some(theirs)) => {
                self.members.is_some() == other.members.is_some() && mine.is_written_as(theirs)
            }
            _ => std::ptr::eq(self, other) || (self.name.is_some() && self.name == other.name),
        }
    }
}

/// The expression that makes some dice, if it is short. Equal names mean equal dice, so one with a `<` is left out:
/// it may hold the `<dice>` that stands for any without a name.
fn name(expression: fmt::Arguments) -> Option<ArcStr> {
    print::within(LONGEST_NAME, expression).filter(|name| !name.contains('<')).map(ArcStr::from)
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.written_total() {
            Some(total) => total.fmt(f),
            None => f.write_str(self.name.as_deref().unwrap_or("<dice>")),
        }
    }
}

impl Distribution for Dice {
    fn subject(&self) -> &str {
        "result"
    }

    fn listing(&self, budget: &Budget) -> Result<Listing, Fault> {
        match &self.members {
            Some(pool) if !pool.has_total() => pool.sorted(budget)?.listing(budget),
            _ => self.total_or_endless(budget)?.listing(budget),
        }
    }

    pass_on_queries! {
        |this, budget, ask| ask(&**this.total_or_endless(budget)?);
        chance(outcome: Value) -> Number,
        at_most(bound: Number) -> Number,
        at_least(bound: Number) -> Number,
        mean() -> Number,
        variance() -> Number,
        min() -> Value,
        max() -> Value,
        mode() -> Value,
        quantile(share: Number) -> Value,
        outcomes() -> List
    }
}

impl From<Dice> for Value {
    fn from(dice: Dice) -> Self {
        Self::Dice(Arc::new(dice))
    }
}
