//! Lets a game's distribution say whose it is, for the headings of charts.

use std::sync::Arc;

use arcstr::ArcStr;

use crate::budget::Budget;
use crate::value::{Distribution, Fault, List, Listing, Number, Title, Value};

struct Titled {
    inner: Arc<dyn Distribution>,
    title: Title,
}

/// `distribution` as one of the game called `game`.
pub(super) fn of_game(game: &ArcStr, distribution: Value) -> Value {
    with(Title { game: game.clone(), variable: None, player: None }, distribution)
}

pub(super) fn with(title: Title, distribution: Value) -> Value {
    let Value::Distribution(inner) = distribution else { return distribution };
    Value::distribution(Titled { inner: Arc::clone(&**inner), title })
}

macro_rules! pass_on {
    ($($query:ident($($argument:ident: $kind:ty)?) -> $answer:ty;)*) => {$(
        fn $query(&self, $($argument: $kind,)? budget: &Budget) -> Result<$answer, Fault> {
            self.inner.$query($($argument,)? budget)
        }
    )*};
}

impl Distribution for Titled {
    fn subject(&self) -> &str {
        self.inner.subject()
    }

    fn title(&self) -> Option<&Title> {
        Some(&self.title)
    }

    fn finished(&self, budget: &Budget) -> Result<Option<Arc<dyn Distribution>>, Fault> {
        let titled = |inner| Arc::new(Self { inner, title: self.title.clone() }) as _;
        Ok(self.inner.finished(budget)?.map(titled))
    }

    pass_on! {
        chance(outcome: &Value) -> Number;
        at_most(bound: &Number) -> Number;
        at_least(bound: &Number) -> Number;
        mean() -> Number;
        variance() -> Number;
        sd() -> Number;
        min() -> Value;
        max() -> Value;
        mode() -> Value;
        quantile(share: &Number) -> Value;
        median() -> Value;
        outcomes() -> List;
        listing() -> Listing;
    }
}
