//! `supersix` declarations and their queries.

use std::fmt;
use std::sync::Arc;

use super::choosing::{Chooser, Rulers};
use super::given::{Givens, Part};
use super::seats::{self, Seats};
use super::{Declared, EVERY_GAME, Engine, Kind, Play, Setting, play, turns};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::Context;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::games::supersix::{Boxed, HOLES, SuperSix};
use crate::games::turns::replay::Step;
use crate::report::Layout;
use crate::solve::{MOVER, Model, Strategy};
use crate::value::functions::Arguments;
use crate::value::{Dice, Fault, List, Object, Record, Value};

/// Leaves room in 64 bits for the sticks of the largest table together.
const MOST_STICKS: i64 = 1_000_000_000_000_000;

/// Whether each is the boxed one.
const RULES: &[(&str, bool)] = &[("simple", false), ("boxed", true)];
const STRATEGIES: &[(&str, Strategy)] = &[("best", Strategy::Best), ("random", Strategy::Random)];
pub(super) const BOXED_ONLY: [&str; 2] = ["opening", "strategy"];

pub(super) static KIND: Kind = Kind {
    keyword: "supersix",
    noun: "a Super Six game",
    summary: "On 1 to 5 a player puts a stick into that hole if it is empty, and takes the stick if it is filled. On 6 a stick drops into the cylinder for good. The first player with no sticks wins.",
    sample: r#"supersix evening { players: ["Anna", "Blanka", "Csaba"], sticks: 3, first: "Blanka" }"#,
    settings: SETTINGS,
    queries: &[&turns::QUERIES, &EVERY_GAME],
    play_queries: &[&play::QUERIES, &PLAY_QUERIES],
    build: |givens, evaluator| build(givens, evaluator.context),
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "players",
        default: None,
        summary: "Two or more: distinct names in seat order, or a count.",
        example: r#"["Anna", "Blanka"]"#,
        read: seats::read_players,
    },
    seats::FIRST,
    Setting {
        name: "sticks",
        default: None,
        summary: "Per player: the sticks at the start, 1 or more.",
        example: "5",
        read: |game, budget| hands(game.super_six(), &game.super_six().start().0, budget),
    },
    Setting {
        name: "holes",
        default: Some("`[]`"),
        summary: "Which of holes 1 to 5 are filled at the start.",
        example: "[2, 5]",
        read: |game, budget| holes(&game.super_six().start().0, budget),
    },
    Setting {
        name: "rules",
        default: Some(r#"`"simple"`"#),
        summary: r#"`"simple"`: one roll a turn, and after a 6 the player rolls again. `"boxed"`: after placing a stick, a 6 included, the player rolls on or stops, and taking a stick ends the turn."#,
        example: r#""boxed""#,
        read: |game, _| Ok(Value::text(RULES[usize::from(game.boxed().is_some())].0)),
    },
    Setting {
        name: "opening",
        default: Some("whether the lid is empty and all hands are equal"),
        summary: "Boxed only: whether every player's first turn is exactly one roll.",
        example: "false",
        read: |game, _| Ok(game.boxed().is_some_and(|boxed| boxed.opening).into()),
    },
    Setting {
        name: "strategy",
        default: Some(r#"`"best"`"#),
        summary: r#"Boxed only, per player: `"best"`, `"random"` or `stop_at(n)`."#,
        example: "stop_at(3)",
        read: read_strategies,
    },
];

pub(in crate::eval) static PLAY_QUERIES: Group = Group {
    title: "Queries of a play of `supersix`",
    entries: &[
        Builtin {
            name: "sticks",
            parameters: &[],
            summary: "Everyone's sticks at the end, in seat order.",
            example: "evening.play(dice: [4, 6, 4]).sticks",
            run: Run::Pure(|a| {
                hands(a.receiver::<Play>().game().super_six(), a.receiver::<Play>().position(), a.budget)
            }),
        },
        Builtin {
            name: "holes",
            parameters: &[],
            summary: "The filled holes at the end, ascending.",
            example: "evening.play(dice: [4, 6, 2]).holes",
            run: Run::Pure(|a| holes(a.receiver::<Play>().position(), a.budget)),
        },
        Builtin {
            name: "cylinder",
            parameters: &[],
            summary: "How many sticks have dropped.",
            example: "evening.play(dice: [4, 6, 4]).cylinder",
            run: Run::Pure(|a| {
                Ok(a.receiver::<Play>()
                    .game()
                    .super_six()
                    .cylinder_in(a.receiver::<Play>().position())
                    .into())
            }),
        },
    ],
};

/// The strategy that stops once so many holes are filled.
struct StopAt(i64);

impl Object for StopAt {
    fn kind(&self) -> &'static str {
        "a strategy"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stop_at({})", self.0)
    }

    fn plain_tag(&self) -> Option<&'static str> {
        Some("strategy")
    }

    /// The other strategies are texts, such as `"best"`.
    fn equals(&self, other: &Value) -> Option<bool> {
        other.as_object::<Self>().map(|other| self.0 == other.0).or(other.as_text().map(|_| false))
    }

    fn written_size(&self) -> usize {
        "stop_at(3)".len()
    }
}

pub(in crate::eval) fn stop_at(arguments: &Arguments) -> Result<Value, Fault> {
    match arguments.whole(0)? {
        ..0 => Err(Fault::bad_value("a number of holes cannot be negative", "write it like `stop_at(3)`")
            .of_operand(0)),
        holes => Ok(Value::object(StopAt(holes))),
    }
}

impl Declared {
    fn boxed(&self) -> Option<&Boxed> {
        if let Rulers::Boxed(boxed) = &self.chooser()?.rules { Some(boxed) } else { None }
    }

    pub(super) fn super_six(&self) -> &SuperSix {
        let Engine::SuperSix(_, game, _) = &self.engine else {
            unreachable!("a query is found by its receiver")
        };
        game
    }
}

fn build(givens: &Givens, context: &Context) -> Result<Engine> {
    let seats = Seats::new(givens, 2)?;
    let sticks = givens.required("sticks");
    let hands = sticks.per_player(seats.names.len(), |hand| {
        hand.whole(1..=MOST_STICKS, "a whole number from 1 to 10^15")
    })?;
    let mut lid = 0;
    if let Some(holes) = givens.get("holes") {
        for hole in holes.items("a list of the filled holes")? {
            let bit =
                1 << (hole.whole(1..=HOLES as i64, "holes from 1 to 5, since hole 6 holds no stick")? - 1);
            if lid & bit != 0 {
                return Err(hole.invalid("each hole at most once, since it holds one stick"));
            }
            lid |= bit;
        }
    }
    let game = Arc::new(SuperSix {
        hands,
        lid,
        first: seats.first,
        die: Arc::new(Dice::standard(1, 6, &context.budget)?),
    });
    let chooser = match givens.get("rules").map_or(Ok(false), |rules| rules.choice(RULES))? {
        true => Some(boxed(givens, &game)?),
        false => match BOXED_ONLY.iter().find_map(|name| givens.get(name)) {
            Some(setting) => {
                return Err(setting
                    .invalid("the boxed rules")
                    .with_help(r#"add `rules: "boxed"`; under the simple rules nobody has a choice"#));
            }
            None => None,
        },
    };
    Ok(Engine::SuperSix(seats, game, chooser))
}

fn boxed(givens: &Givens, table: &Arc<SuperSix>) -> Result<Chooser> {
    let players = table.hands.len();
    let is_fresh = table.lid == 0 && table.hands.iter().all(|hand| *hand == table.hands[0]);
    let opening = givens.get("opening").map_or(Ok(is_fresh), |opening| opening.truth())?;
    let strategy = |setting: &Part| match setting.value.as_object() {
        Some(StopAt(holes)) => Ok((Strategy::Own, *holes)),
        None => setting
            .choice(STRATEGIES)
            .map(|strategy| (strategy, 0))
            .map_err(|_| setting.invalid(r#"`"best"`, `"random"` or `stop_at(n)`"#)),
    };
    let chosen = givens
        .get("strategy")
        .map_or(Ok(vec![(Strategy::Best, 0); players]), |setting| setting.per_player(players, strategy))?;
    let (strategies, stops_at) = chosen.into_iter().unzip();
    let boxed = Boxed { table: table.clone(), opening, strategies, stops_at };
    let relative = givens.family.relative(strategy_values(&boxed), |_| true, || Ok::<_, Fault>(None))?;
    Ok(Chooser::new(Rulers::Boxed(Arc::new(boxed)), relative))
}

fn strategy_values(boxed: &Boxed) -> Vec<Value> {
    let value = |(strategy, holes): (&Strategy, &i64)| {
        STRATEGIES
            .iter()
            .find(|(_, known)| known == strategy)
            .map_or_else(|| Value::object(StopAt(*holes)), |(name, _)| Value::text(*name))
    };
    boxed.strategies.iter().zip(&boxed.stops_at).map(value).collect()
}

fn read_strategies(game: &Declared, _: &Budget) -> Result<Value, Fault> {
    let simple = || vec![Value::text(STRATEGIES[0].0); game.seats().names.len()];
    Ok(List::new(game.boxed().map_or_else(simple, strategy_values))?.into())
}

pub(super) fn hands(game: &SuperSix, position: &[i64], budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(SuperSix::hands_in(position)[..game.hands.len()].iter().copied(), budget)?.into())
}

fn holes(position: &[i64], budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(SuperSix::holes_in(position), budget)?.into())
}

pub(super) fn layout(game: &SuperSix, stops: Vec<usize>, budget: &Budget) -> Result<Layout, Fault> {
    let (start, _) = game.start();
    Ok(Layout::SuperSix { sticks: hands(game, &start, budget)?, holes: holes(&start, budget)?, stops })
}

/// Stopping is no roll, and has no row.
pub(super) fn log_row<'a>(game: &'a SuperSix, names: &'a [Value], budget: &'a Budget) -> play::Row<'a> {
    let row = Record::rows(["roll", "player", "die", "sticks", "holes", "cylinder"]);
    Box::new(move |number, Step { before, after, rolled, .. }| {
        let Some(die) = rolled.first() else { return Ok(None) };
        let (player, cylinder) = (names[before[MOVER] as usize].clone(), game.cylinder_in(after).into());
        row([
            number.into(),
            player,
            die.clone(),
            hands(game, after, budget)?,
            holes(after, budget)?,
            cylinder,
        ])
        .map(Some)
    })
}
