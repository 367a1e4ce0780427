//! The values of the language, and the pure functions on them.

mod action;
pub(crate) mod advice;
mod arguments;
pub(crate) mod compare;
mod dice;
mod distribution;
mod extent;
mod face;
mod fault;
mod finite;
pub(crate) mod functions;
mod held;
mod list;
mod open_ended;
pub(crate) mod operators;
mod print;
mod record;
mod sampled;

use std::any::Any;
use std::sync::Arc;

use arcstr::ArcStr;

pub(crate) use action::Action;
pub(crate) use dice::Dice;
pub(crate) use distribution::{Distribution, Listing, Tail, Title};
pub(crate) use extent::{Extent, WrittenSize};
pub(crate) use fault::{Fault, FaultKind};
pub(crate) use finite::Finite;
pub(crate) use list::List;
pub(crate) use open_ended::OpenEnded;
pub(crate) use record::Record;
pub(crate) use sampled::Sampled;

use self::held::Held;
pub(crate) use crate::number::{Estimate, Number, numerals};
use crate::span::Span;

/// Cheap to clone, and never changed once made.
#[derive(Clone)]
pub(crate) enum Value {
    Number(Number),
    Truth(bool),
    Text(Arc<Placed<ArcStr>>),
    List(List),
    Record(Record),
    Teleporter(Arc<Placed<Teleporter>>),
    Action(Arc<Placed<Action>>),
    /// `stop_at(n)`
    StopAt(i64),
    Dice(Arc<Dice>),
    /// A game's distribution. Boxed again so that a value stays two words wide.
    Distribution(Arc<Held<Arc<dyn Distribution>>>),
    Object(Arc<Held<Box<dyn Object>>>),
}

// Lists hold millions of them.
const _: () = assert!(size_of::<Value>() <= 16);

/// A value that remembers where it was written, so that an error found much later can point there.
pub(crate) struct Placed<T> {
    pub item: T,
    pub origin: Option<Span>,
}

pub(crate) struct Teleporter {
    pub from: Number,
    pub to: Number,
}

/// A game, a play, or anything else that only the evaluator can look into.
pub(crate) trait Object: Any + Send + Sync {
    /// With its article: `a board`.
    fn kind(&self) -> &'static str;

    /// What stands for it inside a list or a text.
    fn title(&self) -> String;

    /// The values of any kind that are shown with it, and count as lying inside it.
    fn contents(&self) -> Option<&List> {
        None
    }
}

impl Value {
    pub fn text(text: impl Into<ArcStr>) -> Self {
        Self::Text(Arc::new(Placed { item: text.into(), origin: None }))
    }

    pub fn object(object: impl Object) -> Self {
        Self::Object(Held::shared(Box::new(object)))
    }

    pub fn distribution(distribution: impl Distribution + 'static) -> Self {
        Self::shared_distribution(Arc::new(distribution))
    }

    pub fn shared_distribution(distribution: Arc<dyn Distribution>) -> Self {
        Self::Distribution(Held::shared(distribution))
    }

    /// With its article, for messages: `a number`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Truth(_) => "a truth",
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::Record(_) => "a record",
            Self::Teleporter(_) => "a teleporter",
            Self::Action(_) => "an action",
            Self::StopAt(_) => "a strategy",
            Self::Dice(_) => "a die",
            Self::Distribution(_) => "a game's distribution",
            Self::Object(object) => object.kind(),
        }
    }

    pub fn origin(&self) -> Option<Span> {
        match self {
            Self::Text(text) => text.origin,
            Self::Teleporter(teleporter) => teleporter.origin,
            Self::Action(action) => action.origin,
            Self::Record(record) => record.origin(),
            _ => None,
        }
    }

    /// Notes that a call at `span` made this, if it is a new action.
    pub fn written_at(mut self, span: Span) -> Self {
        if let Self::Action(action) = &mut self
            && let Some(action) = Arc::get_mut(action)
        {
            action.origin.get_or_insert(span);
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

    pub fn as_distribution(&self) -> Option<&dyn Distribution> {
        match self {
            Self::Dice(dice) => Some(dice.faces()),
            Self::Distribution(distribution) => Some(&****distribution),
            _ => None,
        }
    }

    pub fn as_object<T: Object>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        let object: &dyn Any = &****object;
        object.downcast_ref()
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

impl From<Dice> for Value {
    fn from(dice: Dice) -> Self {
        Self::Dice(Arc::new(dice))
    }
}
