//! The types of the intermediate form.

use std::sync::Arc;

use crate::value::{List, Value};

/// `Item` and `Roll` know the type of an item of a constant list that is at most this long.
const LONGEST_TYPED_CONSTANT: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScalarType {
    /// A whole number that fits in 64 bits.
    Whole,
    Truth,
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Scalar(ScalarType),
    /// A list of fixed length, with the type of each item.
    List(Arc<[Type]>),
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

impl Type {
    pub const WHOLE: Self = Self::Scalar(ScalarType::Whole);
    pub const TRUTH: Self = Self::Scalar(ScalarType::Truth);

    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(items) => Self::List(items.iter().map(|item| Self::of(&item)).collect()),
            _ => ScalarType::of(value).map_or(Self::Any, Self::Scalar),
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
            _ => Self::Any,
        }
    }

    /// The type of every item, if this is a list whose items are alike and hold something.
    pub fn common_item(&self) -> Option<&Self> {
        let Self::List(items) = self else { return None };
        items.first().filter(|first| first.scalars() > 0 && items.iter().all(|item| item == *first))
    }

    /// How many scalars a value of this type is made of.
    pub fn scalars(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::List(items) => items.iter().map(Self::scalars).sum(),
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
            Self::Any => return None,
        })
    }
}
