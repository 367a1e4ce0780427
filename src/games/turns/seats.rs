//! Who plays, and who starts.

use arcstr::ArcStr;
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::final_distribution::UNFINISHED;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::builtins::Synonyms;
use crate::eval::declaration::{Declared, Setting, SettingValue, Settings};
use crate::limits;
use crate::solve::Ending;
use crate::value::{Fault, List, Value};
use crate::words;

pub(crate) const SYNONYMS: Synonyms = &[(&["names"], "players"), (&["starter", "starts"], "first")];

/// The outcomes of `winner` that are no player.
pub(super) const OTHER_OUTCOMES: [&str; 3] = ["everyone", "nobody", UNFINISHED];

#[derive(Clone)]
pub(crate) struct Seats {
    pub names: Vec<ArcStr>,
    /// From 0.
    pub first: usize,
}

pub(crate) const FIRST: Setting = Setting {
    name: "first",
    default: Some("seat 1"),
    summary: "Who starts: a name or a seat number.",
    example: "1",
    read: |game, _| Ok(game.in_turns().seats.name(game.in_turns().seats.first)),
};

pub(crate) fn read_players(game: &Declared, budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(game.in_turns().seats.names.iter().cloned().map(Value::text), budget)?.into())
}

impl Seats {
    /// Without a `players` setting there is one player.
    pub fn new(settings: &Settings, least: usize) -> Result<Self> {
        let names = settings.get("players").map_or(Ok(numbered(1)), |players| names(&players, least))?;
        let mut seats = Self { names, first: 0 };
        if let Some(first) = settings.get("first") {
            seats.first = seats.find(&first.value).ok_or_else(|| {
                let wanted = format!("a player's name, or a seat from 1 to {}", seats.names.len());
                first.invalid(&wanted).with_help(seats.hint(&first.value))
            })?;
        }
        Ok(seats)
    }

    pub fn name(&self, seat: usize) -> Value {
        Value::text(self.names[seat].clone())
    }

    /// The outcome of `winner` for a game that ends so.
    pub fn winner(&self, ending: Ending) -> Value {
        match ending {
            Ending::Won(seat) => self.name(seat),
            Ending::Everyone => Value::text(OTHER_OUTCOMES[0]),
            Ending::Nobody => Value::text(OTHER_OUTCOMES[1]),
        }
    }

    /// The seat, from 0, of a name or a seat number.
    pub fn find(&self, player: &Value) -> Option<usize> {
        match player.as_text() {
            Some(text) => self.names.iter().position(|name| name.nfc().eq(text.nfc())),
            None => {
                usize::try_from(player.as_i64()?).ok()?.checked_sub(1).filter(|seat| *seat < self.names.len())
            }
        }
    }

    /// The same for a player who must be there.
    pub fn of(&self, player: &Value) -> Result<usize, Fault> {
        let missing =
            || Fault::bad_value(format!("there is no player {}", player.brief()), self.hint(player));
        self.find(player).ok_or_else(missing)
    }

    /// Who has won, as a sentence starts.
    pub fn subject(&self, ending: Ending) -> &str {
        match ending {
            Ending::Won(seat) => &self.names[seat],
            Ending::Everyone => "Everyone",
            Ending::Nobody => "Nobody",
        }
    }

    /// The help for a `player` who is not there.
    pub fn hint(&self, player: &Value) -> String {
        match player.as_text().and_then(|text| words::nearest(text, self.names.iter().map(ArcStr::as_str))) {
            Some(nearest) => format!("did you mean `{}`?", Value::text(nearest).brief()),
            None => format!(
                "the players are {}",
                words::series((0..self.names.len()).map(|seat| self.name(seat).brief()), "and")
            ),
        }
    }
}

fn numbered(count: usize) -> Vec<ArcStr> {
    (1..=count).map(|seat| arcstr::format!("Player {seat}")).collect()
}

fn names(players: &SettingValue, least: usize) -> Result<Vec<ArcStr>> {
    let wanted = format!("a list of names or a count, for at least {}", words::count(least, "player"));
    let count = match &players.value {
        Value::List(list) => list.len() as i64,
        other => other.as_number().and_then(|count| count.to_i64_saturating()).unwrap_or(0),
    };
    if count < least as i64 {
        return Err(players.invalid(&wanted));
    }
    if count > limits::PLAYERS as i64 {
        return Err(Diagnostic::new(Code::LimitSize, "a game cannot have more than 1000 players")
            .label(players.span, "too many players")
            .with_help("try the same game at a smaller table"));
    }
    if players.value.as_list().is_none() {
        return Ok(numbered(count as usize));
    }
    let mut seen = HashMap::default();
    let name = |item: SettingValue| {
        let name = item.value.as_text().ok_or_else(|| item.invalid("names in quotes"))?;
        if OTHER_OUTCOMES.contains(&name.as_str()) {
            let help = format!("`\"{name}\"` is a result that a game can have; pick another name");
            return Err(item.invalid("names that cannot be taken for a result").with_help(help));
        }
        match seen.insert(name.nfc().collect::<String>(), item.span) {
            Some(first) => {
                let error = item
                    .invalid("a different name for each player")
                    .with_help("tell them apart, with an initial for example");
                Err(if first == item.span { error } else { error.label(first, "the same name") })
            }
            None => Ok(name.clone()),
        }
    };
    players.items(&wanted)?.map(name).collect()
}
