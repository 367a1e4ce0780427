//! How large a value is with everything inside it. Through sharing, one that takes little memory
//! can hold too many items to visit.

use super::{Dice, Fault, FaultKind, Value};
use crate::budget::Budget;
use crate::limits;
use crate::number::Number;

/// Kept with each list and record, so it is known at once.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    depth: u8,
    items: u32,
}

impl Extent {
    /// Ten times the longest list, so that the longest table can still be compared and shown.
    const WALKABLE: usize = 10 * limits::SIZE;

    /// Of a list whose items hold no others.
    pub(super) fn flat(length: usize) -> Self {
        Self { depth: 1, items: length as u32 + 1 }
    }

    pub(super) fn around(values: &[Value]) -> Result<Self, Fault> {
        let (mut depth, mut items) = (0, 1u32);
        for inner in values.iter().map(Value::extent) {
            depth = depth.max(inner.depth);
            items = items.saturating_add(inner.items);
        }
        if usize::from(depth) >= limits::NESTING {
            return Err(Fault::too_deep());
        }
        Ok(Self { depth: depth + 1, items })
    }

    /// Refuses a value that is too large to visit part by part.
    pub fn walkable(self) -> Result<(), Fault> {
        if self.items as usize <= Self::WALKABLE {
            return Ok(());
        }
        let message = "this value holds more than 200 million items in all, too many to go through";
        Err(Fault::new(FaultKind::Size, message).with_help("take only the part that you need, as in `xs[1]`"))
    }
}

impl Value {
    pub fn extent(&self) -> Extent {
        match self {
            Self::List(list) => list.extent(),
            Self::Bag(bag) => bag.items().extent(),
            Self::Record(record) => record.extent(),
            Self::Object(object) if let Some(contents) = object.item.contents() => contents.extent(),
            _ => Extent { depth: 0, items: 1 },
        }
    }

    /// Whether this one item, leaving aside any inside it, takes long enough to be worth a look at the budget.
    #[inline]
    pub(super) fn is_long(&self) -> bool {
        match self {
            Self::Number(number) => number.is_long(),
            Self::Text(text) => text.item.len() > 10_000,
            Self::Object(object) => object.item.written_size() > 10_000,
            Self::Bag(bag) => bag.runs().len() > 100,
            Self::Dice(_) => true,
            _ => false,
        }
    }
}

/// Adds up about how many bytes it takes to write some values, and refuses too many.
pub(crate) struct WrittenSize<'a> {
    pub bytes: usize,
    steps: usize,
    budget: &'a Budget,
}

impl<'a> WrittenSize<'a> {
    const MOST: usize = 1 << 30;

    /// What is written round the figures of a distribution, a game or a play.
    const FRAME: usize = 300;

    pub fn new(budget: &'a Budget) -> Self {
        Self { bytes: 0, steps: 0, budget }
    }

    /// Says whether `value` is plain: free of distributions, games and plays.
    pub fn add(&mut self, value: &Value) -> Result<bool, Fault> {
        value.extent().walkable()?;
        match value {
            // By itself it is a chart of a few lines, however many faces it has.
            Value::Dice(_) => Ok(false),
            _ => self.part(value),
        }
    }

    fn part(&mut self, value: &Value) -> Result<bool, Fault> {
        self.count(match value {
            Value::Number(number) => digits(number),
            Value::Truth(_) => 5,
            Value::Text(text) => text.item.len() + 2,
            Value::List(_) => 2,
            Value::Bag(_) => 5,
            Value::Record(record) => record.fields().iter().map(|field| field.len() + 2).sum(),
            Value::Arrow(arrow) => digits(&arrow.item.from) + digits(&arrow.item.to) + 4,
            Value::Object(object) if !value.is_opaque() => object.item.written_size(),
            Value::Dice(_) | Value::Distribution(_) | Value::Object(_) => Self::FRAME,
        })?;
        match value {
            Value::List(list) => list.iter().try_fold(true, |plain, item| Ok(self.part(&item)? && plain)),
            Value::Bag(bag) => self.part(&bag.items().clone().into()),
            Value::Record(record) => {
                record.values().iter().try_fold(true, |plain, item| Ok(self.part(item)? && plain))
            }
            Value::Dice(dice) => self.faces(dice).map(|()| false),
            Value::Object(object) if let Some(contents) = object.item.contents() => {
                contents.iter().try_for_each(|item| self.part(&item).map(drop)).map(|()| false)
            }
            _ => Ok(!value.is_opaque()),
        }
    }

    fn faces(&mut self, dice: &Dice) -> Result<(), Fault> {
        let Some(faces) = dice.written_faces() else { return Ok(()) };
        for (index, face) in faces.list().iter().enumerate() {
            self.part(&face)?;
            self.count(digits(faces.weight(index)))?;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, bytes: usize) -> Result<(), Fault> {
        self.steps += 1;
        self.budget.check_at(self.steps)?;
        self.bytes += bytes + ", ".len();
        if self.bytes > Self::MOST {
            let message = "this value would take more than a gigabyte to write";
            return Err(Fault::new(FaultKind::Size, message)
                .with_help("take only the part that you need, as in `xs[1]` or `length(xs)`"));
        }
        Ok(())
    }
}

fn digits(number: &Number) -> usize {
    match number {
        Number::Int(int) => int.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1,
        Number::Big(_) => (number.heap_bytes() - Number::BIG_OVERHEAD) * 5 / 2 + 3,
        Number::Approximate(_) | Number::Estimate(_) => 12,
    }
}
