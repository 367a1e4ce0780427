//! The values of the language, and the pure functions on them.

pub(crate) mod advice;
pub(crate) mod algebra;
mod arguments;
pub(crate) mod bag;
pub(crate) mod compare;
mod cross_table;
mod dice;
pub(crate) mod dice_functions;
mod distribution;
mod extent;
pub(crate) mod face;
mod fault;
mod finite;
mod labelled;
mod list;
pub(crate) mod list_functions;
mod object;
mod open_ended;
pub(crate) mod operators;
pub(crate) mod parts;
mod print;
mod record;
pub(crate) mod rolls;
mod sampled;
mod stack_safe;
pub(crate) mod table_functions;
pub(crate) mod tabulate;

use std::any::Any;
use std::sync::Arc;

use arcstr::ArcStr;

pub(crate) use arguments::{Arguments, Function};
pub(crate) use bag::Bag;
pub(crate) use cross_table::CrossTable;
pub(crate) use dice::{Dice, Total, functions as pools};
pub(crate) use distribution::{Distribution, Listing, Scale, Tail, Title, pass_on_queries};
pub(crate) use extent::{Extent, WrittenSize};
pub(crate) use face::Face;
pub(crate) use fault::{Fault, FaultKind};
pub(crate) use finite::Finite;
pub(crate) use list::List;
pub(crate) use object::Object;
pub(crate) use open_ended::OpenEnded;
pub(crate) use record::Record;
pub(crate) use sampled::{SampleMoments, Sampled, cut_off};

use self::stack_safe::StackSafe;
use crate::number::Number;
use crate::span::Span;

/// Cheap to clone, and never changed once made.
#[derive(Clone)]
pub(crate) enum Value {
    Number(Number),
    Truth(bool),
    Text(Arc<Placed<ArcStr>>),
    List(List),
    Bag(Bag),
    Record(Record),
    Arrow(Arc<Placed<Arrow>>),
    Dice(Arc<Dice>),
    /// A game's distribution. Boxed again so that a value stays two words wide.
    Distribution(Arc<StackSafe<Arc<dyn Distribution>>>),
    Object(Arc<Placed<StackSafe<Box<dyn Object>>>>),
}

// Lists hold millions of them.
const _: () = assert!(size_of::<Value>() <= 16);

/// A value that remembers where it was written, so that an error found much later can point there.
pub(crate) struct Placed<T> {
    pub item: T,
    pub origin: Option<Span>,
}

/// `from -> to`, which scripts call a teleporter.
pub(crate) struct Arrow {
    pub from: Number,
    pub to: Number,
}

impl Value {
    pub fn text(text: impl Into<ArcStr>) -> Self {
        Self::Text(Arc::new(Placed { item: text.into(), origin: None }))
    }

    pub fn object(object: impl Object) -> Self {
        Self::Object(Arc::new(Placed { item: StackSafe::new(Box::new(object)), origin: None }))
    }

    pub fn distribution(distribution: impl Distribution + 'static) -> Self {
        Self::shared_distribution(Arc::new(distribution))
    }

    pub fn shared_distribution(distribution: Arc<dyn Distribution>) -> Self {
        Self::Distribution(Arc::new(StackSafe::new(distribution)))
    }

    /// With its article, for messages: `a number`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Truth(_) => "a truth",
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::Bag(_) => "a bag",
            Self::Record(_) => "a record",
            Self::Arrow(_) => "a teleporter",
            Self::Dice(_) => "a die",
            Self::Distribution(_) => "a game's distribution",
            Self::Object(object) => object.item.kind(),
        }
    }

    pub fn origin(&self) -> Option<Span> {
        match self {
            Self::Text(text) => text.origin,
            Self::Arrow(arrow) => arrow.origin,
            Self::Object(object) => object.origin,
            Self::Record(record) => record.origin(),
            _ => None,
        }
    }

    /// Whether it is written as a mere name, as a game and its distributions are.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Distribution(_) => true,
            Self::Object(object) => object.item.plain_tag().is_none(),
            _ => false,
        }
    }

    /// Whether it is a distribution whose answers take solving a game, or a record with one.
    pub fn is_deferred(&self) -> bool {
        let is_deferred = |value: &Self| value.as_distribution().is_some_and(Distribution::is_deferred);
        is_deferred(self) || matches!(self, Self::Record(record) if record.values().iter().any(is_deferred))
    }

    /// Notes that a call at `span` made this, if it is a new object of plain data.
    pub fn written_at(mut self, span: Span) -> Self {
        if let Self::Object(object) = &mut self
            && object.item.plain_tag().is_some()
            && let Some(object) = Arc::get_mut(object)
        {
            object.origin.get_or_insert(span);
        }
        self
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Number(Number::Int(int)) = self { Some(*int) } else { None }
    }

    pub fn as_text(&self) -> Option<&ArcStr> {
        if let Self::Text(text) = self { Some(&text.item) } else { None }
    }

    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// A list, or the ascending list of a bag.
    pub fn as_items(&self) -> Option<&List> {
        if let Self::Bag(bag) = self { Some(bag.items()) } else { self.as_list() }
    }

    pub fn as_distribution(&self) -> Option<&dyn Distribution> {
        match self {
            Self::Dice(dice) => Some(&**dice),
            Self::Distribution(distribution) => Some(&****distribution),
            _ => None,
        }
    }

    pub fn as_object<T: Any>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        let outer: &dyn Any = &**object.item;
        outer.downcast_ref().or_else(|| object.item.wrapped()?.downcast_ref())
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<i64> for Value {
    fn from(int: i64) -> Self {
        Self::Number(Number::Int(int))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(Number::from(count as u64))
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(list)
    }
}
