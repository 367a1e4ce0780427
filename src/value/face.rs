//! What may be the face of a die, how faces are told apart, and how one is found among many.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use super::{Fault, List, Value, WrittenSize};
use crate::budget::Budget;
use crate::number::Number;

pub(super) fn check(face: &Value) -> Result<(), Fault> {
    face.extent().walkable()?;
    match face {
        Value::Number(number) if !number.is_exact() => Err(Fault::wrong_type(
            "dice are exact, but this number is not",
            "make it exact with `round(x, digits)`",
        )),
        Value::Number(_) | Value::Text(_) | Value::Truth(_) | Value::Bag(_) => Ok(()),
        Value::List(list) => list.iter().try_for_each(|item| check(&item)),
        _ => {
            let message = format!("{} cannot be the face of a die", face.kind());
            Err(Fault::wrong_type(message, "a face is a number, a text, a truth, a bag, or a list of those"))
        }
    }
}

/// Like `check`, for the answer of a question about a game, which may be approximate.
pub(crate) fn check_outcome(value: &Value) -> Result<(), Fault> {
    value.extent().walkable()?;
    match value {
        Value::Number(number) if number.is_infinite() => Err(Fault::bad_value(
            "`infinity` cannot be an outcome here, since it stands for play that does not end",
            "use a large number or a text instead",
        )),
        Value::Number(_) | Value::Text(_) | Value::Truth(_) | Value::Bag(_) => Ok(()),
        Value::List(list) => list.iter().try_for_each(|item| check_outcome(&item)),
        _ => Err(Fault::wrong_type(
            format!("{} cannot be an outcome", value.kind()),
            "ask about a number, a text, a truth, a bag, or a list of those",
        )),
    }
}

/// Like `check`, for a face that is about to be hashed.
pub(super) fn admit(face: &Value, budget: &Budget) -> Result<(), Fault> {
    if let Value::List(_) | Value::Bag(_) = face {
        WrittenSize::new(budget).add(face)?;
        budget.check()?;
    } else if face.is_long() {
        budget.check()?;
    }
    check(face)
}

/// The order of the members of a pool, the items of a bag and the headings of a grid: numbers, texts, truths, and then
/// lists and bags, item by item.
pub(crate) fn order(a: &Value, b: &Value) -> Ordering {
    let kind = |face: &Value| match face {
        Value::Number(_) => 0,
        Value::Text(_) => 1,
        Value::Truth(_) => 2,
        Value::List(_) => 3,
        _ => 4,
    };
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::Text(a), Value::Text(b)) => a.item.cmp(&b.item),
        (Value::Truth(a), Value::Truth(b)) => a.cmp(b),
        _ if kind(a) == kind(b)
            && let (Some(a), Some(b)) = (a.as_items(), b.as_items()) =>
        {
            let mut items = a.iter().zip(b.iter()).map(|(a, b)| order(&a, &b));
            items.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
        }
        _ => kind(a).cmp(&kind(b)),
    }
}

/// A face as a key. Only an exact one may be hashed, since equal ones are then built alike.
#[derive(Clone)]
pub(crate) struct Face(pub Value);

impl PartialEq for Face {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Value::Number(Number::Int(a)), Value::Number(Number::Int(b))) => a == b,
            (Value::Number(a), Value::Number(b)) => a.total_cmp(b).is_eq(),
            (Value::Text(a), Value::Text(b)) => a.item == b.item,
            (Value::Truth(a), Value::Truth(b)) => a == b,
            (Value::List(a), Value::List(b)) => a.iter().map(Face).eq(b.iter().map(Face)),
            (Value::Bag(a), Value::Bag(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Face {}

impl Ord for Face {
    fn cmp(&self, other: &Self) -> Ordering {
        order(&self.0, &other.0)
    }
}

impl PartialOrd for Face {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Face {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Value::Number(Number::Int(int)) => int.hash(state),
            Value::Number(Number::Big(ratio)) => ratio.hash(state),
            Value::Text(text) => text.item.hash(state),
            Value::Truth(truth) => truth.hash(state),
            Value::List(list) => {
                list.len().hash(state);
                list.iter().for_each(|item| Face(item).hash(state));
            }
            Value::Bag(bag) => bag.hash(state),
            _ => {}
        }
    }
}

/// Finds an outcome that is not a number without going through them all.
#[derive(Default)]
pub(super) struct FaceIndex {
    places: HashMap<Face, usize>,
    kinds: Vec<&'static str>,
}

impl FaceIndex {
    /// Whether `outcome` can be looked up here.
    pub fn can_find(outcome: &Value, budget: &Budget) -> bool {
        outcome.as_number().is_none() && admit(outcome, budget).is_ok()
    }

    /// Of the outcomes from `first` on.
    pub fn new(outcomes: &List, first: usize, budget: &Budget) -> Result<Self, Fault> {
        let mut index = Self::default();
        budget.reserve((outcomes.len() - first) * 2 * size_of::<(Face, usize)>())?;
        index.places.reserve(outcomes.len() - first);
        for place in first..outcomes.len() {
            budget.check_at(place)?;
            let outcome = outcomes.at(place);
            if !index.has_the_kind_of(&outcome) {
                index.kinds.push(outcome.kind());
            }
            index.places.insert(Face(outcome), place);
        }
        Ok(index)
    }

    pub fn has_the_kind_of(&self, outcome: &Value) -> bool {
        self.kinds.contains(&outcome.kind())
    }

    pub fn place(&self, outcome: &Value) -> Option<usize> {
        self.places.get(&Face(outcome.clone())).copied()
    }
}
