//! Bags: items in no order, which the field calls multisets.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::face::{Face, order};
use super::{Arguments, Fault, FaultKind, List, Value, operators};
use crate::budget::Budget;
use crate::limits;
use crate::number::Arithmetic;

/// An item, and how many copies of it there are.
pub(super) type Run = (Value, usize);

/// Its items are all whole numbers, all texts or all truths. It is kept as its ascending list, in runs.
#[derive(Clone)]
pub(crate) struct Bag(List);

impl Bag {
    /// From items in any order, which may repeat, each with its number of copies.
    fn new(items: impl Iterator<Item = Run>, budget: &Budget) -> Result<Self, Fault> {
        let (mut runs, mut length) = (Vec::<Run>::new(), 0usize);
        for (item, copies) in items {
            budget.check_at(runs.len())?;
            check_item(&item, runs.first().map(|(first, _)| first))?;
            length = length.saturating_add(copies);
            if length > limits::SIZE {
                return Err(Fault::too_many("items in a bag", "use fewer items, or fewer copies"));
            }
            budget.grow(&mut runs, 1)?;
            runs.push((item, copies));
        }
        budget.reserve(size_of_val(&runs[..]))?;
        runs.retain(|(_, copies)| *copies > 0);
        runs.sort_by(|(a, _), (b, _)| order(a, b));
        runs.dedup_by(|later, earlier| {
            let is_alike = order(&later.0, &earlier.0).is_eq();
            earlier.1 += if is_alike { later.1 } else { 0 };
            is_alike
        });
        Ok(Self::of_runs(runs))
    }

    /// From runs as `runs` gives them.
    pub fn of_runs(runs: Vec<Run>) -> Self {
        Self(List::of_runs(runs))
    }

    /// Each different item, ascending, with its number of copies, which is never 0.
    pub fn runs(&self) -> &[(Value, usize)] {
        self.0.as_runs().expect("a bag is made of runs")
    }

    /// All its items, ascending.
    pub fn items(&self) -> &List {
        &self.0
    }

    /// One of each different item, ascending.
    pub fn distinct(&self, budget: &Budget) -> Result<List, Fault> {
        List::collect(self.runs().iter().map(|(item, _)| item.clone()), budget)
    }

    /// The same as a bag.
    pub fn one_of_each(&self) -> Self {
        Self::of_runs(self.runs().iter().map(|(item, _)| (item.clone(), 1)).collect())
    }

    /// `self + other` or `self - other`, where `other` is an item, a list or a bag.
    pub(super) fn change(&self, operator: Arithmetic, other: &Value, budget: &Budget) -> Result<Self, Fault> {
        let other = match other {
            Value::Bag(bag) => bag.clone(),
            Value::List(list) => Self::new(list.iter().map(|item| (item, 1)), budget)?,
            item => Self::new([(item.clone(), 1)].into_iter(), budget)?,
        };
        match operator {
            Arithmetic::Add => Self::new(self.runs().iter().chain(other.runs()).cloned(), budget),
            _ => self.without(&other, budget),
        }
    }

    pub fn without(&self, taken: &Self, budget: &Budget) -> Result<Self, Fault> {
        budget.reserve(2 * size_of_val(self.runs()))?;
        let mut runs = self.runs().to_vec();
        for (item, wanted) in taken.runs() {
            check_item(item, runs.first().map(|(first, _)| first))?;
            match runs.binary_search_by(|(own, _)| order(own, item)) {
                Ok(at) if runs[at].1 >= *wanted => runs[at].1 -= wanted,
                found => return Err(not_there(item, *wanted, found.map_or(0, |at| runs[at].1))),
            }
        }
        runs.retain(|(_, copies)| *copies > 0);
        Ok(Self::of_runs(runs))
    }

    /// How many copies of `item` it holds. `None` unless that could be one of its items, which makes the search quick.
    pub fn copies_of(&self, item: &Value) -> Option<usize> {
        let runs = self.runs();
        let is_alike =
            runs.first()?.0.kind() == item.kind() && item.as_number().is_none_or(|it| it.is_exact());
        is_alike.then(|| runs.binary_search_by(|(own, _)| order(own, item)).map_or(0, |at| runs[at].1))
    }

    /// As it is written, with `copies` if that is shorter.
    pub fn shortest_text(&self) -> String {
        let list = |part: fn(&Run) -> String| self.runs().iter().map(part).collect::<Vec<_>>().join(", ");
        let copies = match self.runs() {
            [(_, first), others @ ..] if others.iter().all(|(_, copies)| copies == first) => {
                first.to_string()
            }
            _ => format!("[{}]", list(|(_, copies)| copies.to_string())),
        };
        let with_copies = format!("bag([{}], copies: {copies})", list(|(item, _)| item.to_string()));
        std::cmp::min_by_key(self.to_string(), with_copies, String::len)
    }
}

impl PartialEq for Bag {
    fn eq(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Run, &Run)| a.1 == b.1 && order(&a.0, &b.0).is_eq();
        self.runs().len() == other.runs().len() && self.runs().iter().zip(other.runs()).all(alike)
    }
}

impl Eq for Bag {}

impl Hash for Bag {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.runs().iter().for_each(|(item, copies)| (Face(item.clone()), copies).hash(state));
    }
}

impl fmt::Display for Bag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bag(")?;
        Value::from(self.0.clone()).fmt(f)?;
        f.write_str(")")
    }
}

impl From<Bag> for Value {
    fn from(bag: Bag) -> Self {
        Self::Bag(bag)
    }
}

/// `bag(items, copies)`
pub(crate) fn bag(arguments: &Arguments) -> Result<Value, Fault> {
    let items = match (arguments.optional(0), arguments.optional(1)) {
        (None, None) => return Ok(Bag::of_runs(vec![]).into()),
        (None, Some(_)) => {
            return Err(Fault::new(FaultKind::Arguments, "`bag` needs the items to make copies of")
                .with_help("list them first, as in `bag(1..13, copies: 4)`"));
        }
        _ => arguments.list(0)?,
    };
    let copies = copies(arguments, items.len()).map_err(|fault| fault.of_operand(1))?;
    let bag = Bag::new(items.iter().zip(copies.into_iter().cycle()), arguments.budget);
    Ok(bag.map_err(|fault| fault.of_operand(0))?.into())
}

/// One number for each of the `items`, or one for them all.
fn copies(arguments: &Arguments, items: usize) -> Result<Vec<usize>, Fault> {
    let count = |value: &Value| {
        let whole = operators::whole(value, "a number of copies")?;
        if whole.sign().is_lt() {
            return Err(Fault::bad_value(
                "a number of copies cannot be negative",
                "give 0 to leave an item out",
            ));
        }
        Ok(whole.to_i64_saturating().and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX))
    };
    match arguments.optional(1) {
        None => Ok(vec![1]),
        Some(Value::List(list)) if list.len() == items => list.iter().map(|item| count(&item)).collect(),
        Some(Value::List(list)) => {
            let message = format!("the items number {items}, but their `copies` {}", list.len());
            Err(Fault::bad_value(message, "give one number for each item, or one for all, as in `copies: 4`"))
        }
        Some(value) => Ok(vec![count(value)?]),
    }
}

/// Whether `item` may lie in a bag, beside its `neighbour` if it has one.
fn check_item(item: &Value, neighbour: Option<&Value>) -> Result<(), Fault> {
    let (what, help) = match item {
        Value::Number(number) if !number.is_whole() => {
            (item.brief(), "count in a smaller unit, or `round` the number")
        }
        Value::Number(_) | Value::Text(_) | Value::Truth(_) => {
            let Some(other) = neighbour.filter(|other| other.kind() != item.kind()) else { return Ok(()) };
            let message = format!("one bag cannot hold both {} and {}", other.kind(), item.kind());
            return Err(Fault::wrong_type(message, "write all the items as numbers, or all as texts"));
        }
        Value::Dice(_) => (
            item.kind().into(),
            "put in what the dice show, as in `die(bag([a, b]) for a in d6 for b in d6)`",
        ),
        _ => {
            (item.kind().into(), "put a number or a name for each in the bag, and look the rest up in a list")
        }
    };
    Err(Fault::wrong_type(format!("a bag holds whole numbers, texts or truths, not {what}"), help))
}

fn not_there(item: &Value, wanted: usize, held: usize) -> Fault {
    let item = item.brief();
    let message = match held {
        0 => format!("there is no {item} in the bag to take out"),
        _ => format!("cannot take {wanted} copies of {item} out of a bag that holds {held}"),
    };
    Fault::bad_value(message, "take out only what is there, as in `if x in b then b - x else b`")
}
