//! The positions and moves of a `game` in words, for people who play it.

use arcstr::ArcStr;

use super::kind::WrittenGame;
use crate::budget::Budget;
use crate::eval::declaration::interactive::Position;
use crate::games::turns::{Narrated, TurnGame};
use crate::solve::MOVER;
use crate::solve::chain::Earnings;
use crate::value::{Fault, Value, compare};
use crate::words;

/// The most characters of one value.
const VALUE: usize = 400;

/// A bag that changes by more items is given whole.
const FEW: usize = 6;

/// A variable or a tally, for one seat if each has its own.
struct Holding {
    name: ArcStr,
    seat: Option<usize>,
    value: Value,
}

impl Holding {
    fn text(&self) -> String {
        match &self.value {
            Value::Bag(bag) => {
                let run = |(item, copies): &(Value, usize)| match copies {
                    ..=3 => vec![item.cut_to(VALUE); *copies].join(", "),
                    _ => format!("{} ×{copies}", item.cut_to(VALUE)),
                };
                let runs = Vec::from_iter(bag.runs().iter().take(VALUE).map(run));
                words::cut(&format!("[{}]", runs.join(", ")), VALUE)
            }
            value => value.cut_to(VALUE),
        }
    }
}

fn holdings(game: &WrittenGame, position: &[i64], earned: &Earnings) -> Result<Vec<Holding>, Fault> {
    let (by_seat, mut all) = (game.fields_by_seat(), vec![]);
    for (name, value) in game.fields().into_iter().zip(game.values_with(position, earned)?) {
        match value.as_list().filter(|_| by_seat.contains(&name)) {
            Some(own) => all.extend(own.iter().enumerate().map(|(seat, value)| Holding {
                name: name.clone(),
                seat: Some(seat),
                value,
            })),
            None => all.push(Holding { name, seat: None, value }),
        }
    }
    Ok(all)
}

/// A line for each player who has variables, and one for each that they share.
pub(super) fn position(
    game: &WrittenGame,
    players: &[ArcStr],
    position: &[i64],
    earned: &Earnings,
) -> Result<Position, Fault> {
    let (mut own, mut shared) = (vec![vec![]; players.len()], vec![]);
    for holding in holdings(game, position, earned)? {
        match holding.seat {
            Some(seat) => own[seat].push(format!("{} {}", holding.name, holding.text())),
            None => shared.push((holding.name.to_string(), holding.text())),
        }
    }
    let own = players.iter().zip(own).filter(|(_, own)| !own.is_empty());
    Ok(own.map(|(player, own)| (player.to_string(), own.join(", "))).chain(shared).collect())
}

/// For a bag to which a few items have been added, or from which a few have been taken.
fn gained_or_lost(old: &Value, new: &Value) -> Option<String> {
    let (Value::Bag(old), Value::Bag(new)) = (old, new) else { return None };
    let (verb, more, fewer) =
        if new.items().len() > old.items().len() { ("gains", new, old) } else { ("loses", old, new) };
    let items = more.without(fewer, &Budget::default()).ok().filter(|it| it.items().len() <= FEW)?;
    Some(format!("{verb} {}", Vec::from_iter(items.items().iter().map(|item| item.cut_to(VALUE))).join(", ")))
}

/// `Ann plays throw and rolls 4: pot is now 4`
pub(super) fn sentence(game: &WrittenGame, players: &[ArcStr], told: &Narrated) -> Result<String, Fault> {
    let (step, player) = (&told.step, &players[told.step.before[MOVER] as usize]);
    let mut sentence = match told.name {
        _ if step.turn == 0 => "The game is set up".into(),
        Some(name) => format!("{player} plays {name}"),
        None => format!("{player} has no move"),
    };
    if !step.rolled.is_empty() {
        let verb = match told.draws {
            _ if step.turn == 0 => "with",
            0 => "and rolls",
            draws if draws == step.rolled.len() => "and draws",
            _ => "and gets",
        };
        let results: Vec<String> = step.rolled.iter().map(|result| result.cut_to(VALUE)).collect();
        sentence += &format!(" {verb} {}", results.join(", then "));
    }
    let before = holdings(game, step.before, told.earned_before)?;
    let changed = holdings(game, step.after, step.earned)?.into_iter().zip(before);
    let changes: Vec<String> = changed
        .filter(|(new, old)| !compare::is_same(&new.value, &old.value))
        .map(|(new, old)| {
            let whose = new.seat.map_or(String::new(), |seat| format!("{}'s ", players[seat]));
            let change =
                gained_or_lost(&old.value, &new.value).unwrap_or_else(|| format!("is now {}", new.text()));
            format!("{whose}{} {change}", new.name)
        })
        .collect();
    Ok(if changes.is_empty() { sentence } else { format!("{sentence}: {}", words::series(changes, "and")) })
}
