//! Checks the operands of a roll: when it is lowered if they are known, and else in play.

use std::sync::Arc;

use crate::budget::Budget;
use crate::value::{Fault, List, Total, Value, advice, operators};

pub(crate) fn dice_to_roll<'a>(value: &'a Value, budget: &Budget) -> Result<&'a Arc<Total>, Fault> {
    let Value::Dice(dice) = value else {
        let help = match value {
            Value::List(_) => "make a die of the list: `roll(die([1, 2]))`".into(),
            Value::Bag(_) => {
                "to take an item out, write `draw(…)`; to leave it in, make a die of them: `roll(die(…))`"
                    .into()
            }
            Value::Distribution(_) => advice::as_dice(),
            _ => "write it like `roll(d6)`".into(),
        };
        return Err(Fault::wrong_type(format!("`roll` needs dice, not {}", value.kind()), help));
    };
    dice.total(budget)
}

pub(crate) fn count_to_roll(value: &Value) -> Result<usize, Fault> {
    let count = operators::whole(value, "the `count` of a roll")?.to_i64_saturating().unwrap_or_default();
    let count = usize::try_from(count)
        .map_err(|_| Fault::bad_value("a `count` cannot be negative", "write it like `count: 5`"))?;
    List::check_length(count).map(|()| count)
}
