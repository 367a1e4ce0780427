//! Lists. A range is a list that is never written out, and so are the items of a bag.

use std::sync::Arc;

use super::{Extent, Fault, Value};
use crate::budget::Budget;
use crate::limits;

#[derive(Clone)]
pub(crate) struct List(Arc<Items>);

enum Items {
    Range {
        first: i64,
        length: usize,
    },
    Values(Vec<Value>, Extent),
    /// Items that hold no others, each with its number of copies; and how many items there are up to the end of each run.
    Runs {
        runs: Box<[(Value, usize)]>,
        ends: Box<[usize]>,
    },
}

impl List {
    pub fn new(mut values: Vec<Value>) -> Result<Self, Fault> {
        Self::check_length(values.len())?;
        values.shrink_to_fit();
        let extent = Extent::around(&values)?;
        Ok(Self(Arc::new(Items::Values(values, extent))))
    }

    /// Both ends are included.
    pub fn range(first: i64, last: i64) -> Result<Self, Fault> {
        let length = usize::try_from((i128::from(last) - i128::from(first) + 1).max(0)).unwrap_or(usize::MAX);
        Self::check_length(length)?;
        Ok(Self(Arc::new(Items::Range { first, length })))
    }

    /// The caller has checked the length.
    pub(super) fn of_runs(runs: Vec<(Value, usize)>) -> Self {
        let mut end = 0;
        let ends = runs.iter().map(|(_, copies)| {
            end += copies;
            end
        });
        Self(Arc::new(Items::Runs { ends: ends.collect(), runs: runs.into() }))
    }

    /// Gathers `items`, within the limits on size and memory.
    pub fn collect<T: Into<Value>>(
        items: impl IntoIterator<Item = T>,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        Self::try_collect(items.into_iter().map(|item| Ok::<_, Fault>(item.into())), budget)
    }

    pub fn try_collect<E: From<Fault>>(
        items: impl IntoIterator<Item = Result<Value, E>>,
        budget: &Budget,
    ) -> Result<Self, E> {
        let items = items.into_iter();
        let mut values = Vec::new();
        Self::check_length(items.size_hint().0)?;
        budget.grow(&mut values, items.size_hint().0).map_err(Fault::from)?;
        for item in items {
            Self::push(&mut values, item?, budget)?;
        }
        Ok(Self::new(values)?)
    }

    /// Adds to a list in the making, within the limits on size and memory.
    #[inline]
    pub fn push(values: &mut Vec<Value>, value: Value, budget: &Budget) -> Result<(), Fault> {
        Self::check_length(values.len() + 1)?;
        budget.check_at(values.len())?;
        budget.grow(values, 1)?;
        values.push(value);
        Ok(())
    }

    #[inline]
    pub fn check_length(length: usize) -> Result<(), Fault> {
        if length > limits::SIZE {
            return Err(Fault::too_many("items in a list", "use a shorter range, or work in several parts"));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        match &*self.0 {
            Items::Range { length, .. } => *length,
            Items::Values(values, _) => values.len(),
            Items::Runs { ends, .. } => ends.last().copied().unwrap_or(0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `index`, which counts from 0 and must be in the list.
    #[inline]
    pub fn at(&self, index: usize) -> Value {
        match &*self.0 {
            Items::Range { first, .. } => Value::from(first + index as i64),
            Items::Values(values, _) => values[index].clone(),
            Items::Runs { runs, ends } => runs[ends.partition_point(|end| *end <= index)].0.clone(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + '_ {
        (0..self.len()).map(|index| self.at(index))
    }

    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The first and the last of a range that is not empty.
    pub fn as_range(&self) -> Option<(i64, i64)> {
        match *self.0 {
            Items::Range { first, length } if length > 0 => Some((first, first + (length as i64 - 1))),
            _ => None,
        }
    }

    pub(super) fn as_runs(&self) -> Option<&[(Value, usize)]> {
        if let Items::Runs { runs, .. } = &*self.0 { Some(runs) } else { None }
    }

    /// How many items lie in the runs up to and including this one, in a list that is made of runs.
    pub(super) fn end_of_run(&self, run: usize) -> usize {
        let Items::Runs { ends, .. } = &*self.0 else { unreachable!("it is made of runs") };
        ends[run]
    }

    /// How many items come before the first for which `before` fails, in a list sorted that way.
    pub fn partition_point(&self, mut before: impl FnMut(&Value) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if before(&self.at(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub(super) fn extent(&self) -> Extent {
        match &*self.0 {
            Items::Range { .. } | Items::Runs { .. } => Extent::flat(self.len()),
            Items::Values(_, extent) => *extent,
        }
    }
}
