//! The types of the intermediate form.

use std::sync::Arc;

use crate::value::{Bag, List, Value};

/// `Item` and `Roll` know the type of an item of a constant list that is at most this long.
const LONGEST_TYPED_CONSTANT: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScalarType {
    /// A whole number that fits in 64 bits.
    Whole,
    Truth,
    Text,
}

/// What is known of the items of a bag. Bags are stored alike whatever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemType {
    /// It has none.
    Empty,
    /// Any that it has are of this type.
    Of(ScalarType),
    /// They are scalars, whose type is known only in play.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Scalar(ScalarType),
    /// A list of fixed length, with the type of each item.
    List(Arc<[Type]>),
    Bag(ItemType),
    /// Any value of the language. Its kind is known only in play.
    Any,
}

impl ScalarType {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Truth(_) => Some(Self::Truth),
            Value::Text(_) => Some(Self::Text),
            _ => value.as_i64().map(|_| Self::Whole),
        }
    }
}

impl ItemType {
    /// `None` if an item does not fit in 64 bits.
    pub fn of(bag: &Bag) -> Option<Self> {
        let (Some((least, _)), Some((greatest, _))) = (bag.runs().first(), bag.runs().last()) else {
            return Some(Self::Empty);
        };
        ScalarType::of(least).and(ScalarType::of(greatest)).map(Self::Of)
    }

    /// The narrowest that covers both.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Empty, wider) | (wider, Self::Empty) => wider,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

impl Type {
    pub const WHOLE: Self = Self::Scalar(ScalarType::Whole);
    pub const TRUTH: Self = Self::Scalar(ScalarType::Truth);

    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(items) => Self::List(items.iter().map(|item| Self::of(&item)).collect()),
            Value::Bag(bag) => ItemType::of(bag).map_or(Self::Any, Self::Bag),
            _ => ScalarType::of(value).map_or(Self::Any, Self::Scalar),
        }
    }

    /// What covers the items of all the bags in it, if it has any.
    pub fn bag_items(&self) -> Option<ItemType> {
        match self {
            Self::Bag(items) => Some(*items),
            Self::List(types) => types.iter().filter_map(Self::bag_items).reduce(ItemType::join),
            _ => None,
        }
    }

    /// The same, with these `items` in all its bags.
    pub fn with_bag_items(&self, items: ItemType) -> Self {
        match self {
            Self::Bag(_) => Self::Bag(items),
            Self::List(types) => Self::List(types.iter().map(|ty| ty.with_bag_items(items)).collect()),
            other => other.clone(),
        }
    }

    /// Whether all values of this type have the type `wider`, and are stored alike.
    pub fn is_within(&self, wider: &Self) -> bool {
        match (self, wider) {
            _ if self == wider => true,
            (Self::Bag(own), Self::Bag(wider)) => own.join(*wider) == *wider,
            (Self::List(own), Self::List(wider)) => {
                own.len() == wider.len()
                    && own.iter().zip(wider.iter()).all(|(own, wider)| own.is_within(wider))
            }
            _ => false,
        }
    }

    /// The type of an item that is picked from a constant list in play.
    pub fn of_items(list: &List) -> Self {
        if list.as_range().is_some() {
            return Self::WHOLE;
        }
        let mut scalars = list.iter().map(|item| ScalarType::of(&item));
        match scalars.next().flatten() {
            Some(first) if list.len() <= LONGEST_TYPED_CONSTANT && scalars.all(|it| it == Some(first)) => {
                Self::Scalar(first)
            }
            None if !list.is_empty() && list.len() <= LONGEST_TYPED_CONSTANT => {
                let joined = list.iter().try_fold(ItemType::Empty, |joined, item| match item {
                    Value::Bag(bag) => Some(joined.join(ItemType::of(&bag)?)),
                    _ => None,
                });
                joined.map_or(Self::Any, Self::Bag)
            }
            _ => Self::Any,
        }
    }

    /// The type of every item, if this is a list whose items are alike and hold something.
    pub fn common_item(&self) -> Option<&Self> {
        let Self::List(items) = self else { return None };
        items.first().filter(|first| first.registers(1) > 0 && items.iter().all(|item| item == *first))
    }

    /// How many registers a value of this type takes, if a bag takes `per_bag`.
    pub fn registers(&self, per_bag: usize) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::List(items) => items.iter().map(|item| item.registers(per_bag)).sum(),
            Self::Bag(_) => per_bag,
            Self::Any => 0,
        }
    }

    /// A value of this type, unless a part of it is `Any`.
    pub fn sample(&self) -> Option<Value> {
        Some(match self {
            Self::Scalar(ScalarType::Whole) => 1i64.into(),
            Self::Scalar(ScalarType::Truth) => true.into(),
            Self::Scalar(ScalarType::Text) => Value::text("…"),
            Self::List(items) => {
                List::new(items.iter().map(Self::sample).collect::<Option<_>>()?).ok()?.into()
            }
            // Any bag may be empty, and then takes items of any kind.
            Self::Bag(_) => Bag::of_runs(vec![]).into(),
            Self::Any => return None,
        })
    }
}
