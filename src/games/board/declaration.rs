//! `board` declarations and their settings.

use std::sync::Arc;

use super::play::PLAY_QUERIES;
use super::queries::{Answers, QUERIES, numbers};
use super::solver::BoardSolver;
use super::{Board, Overshoot, Square, picture, teleporters};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::builtins::Synonyms;
use crate::eval::context::Context;
use crate::eval::declaration::{
    Declared, EVERY_GAME, Game, Kind, KindHelps, Setting, SettingValue, Settings,
};
use crate::games::turns::{self, InTurns, Seats, play, seats, simulation};
use crate::value::{Dice, Fault, List, Value, advice, operators};

const JUMPS: &[&str] = &["ladders", "snakes", "chutes", "slides", "jumps"];

pub(crate) const SYNONYMS: Synonyms =
    &[(JUMPS, "teleporters"), (&["size", "squares", "goal", "end", "finish"], "last")];

const OVERSHOOTS: &[(&str, Overshoot)] =
    &[("clamp", Overshoot::Clamp), ("stay", Overshoot::Stay), ("bounce", Overshoot::Bounce)];

const OVERSHOOT_MEANINGS: &str = "past `last`, `\"clamp\"` wins all the same; for an exact finish, \
    `\"stay\"` does not move and `\"bounce\"` counts the rest backwards";

pub(crate) static KIND: Kind = Kind {
    keyword: "board",
    noun: "a board",
    summary: "Squares run from 0 to `last`. A roll moves a token, and a teleporter on which it lands moves it on. The first to reach `last` wins.",
    sample: "board small { last: 10, teleporters: [3 -> 1, 5 -> 10, 8 -> 2] }",
    settings: SETTINGS,
    queries: &[&QUERIES, &turns::QUERIES, &EVERY_GAME],
    play_queries: &[&play::QUERIES, &PLAY_QUERIES],
    simulation_queries: &[&simulation::QUERIES],
    build: |settings, evaluator, parent| Ok(build(settings, evaluator.context, parent)?),
    begin: turns::begin,
    picture: Some(picture::draw),
    workbook: None,
    helps: KindHelps {
        text_settings: &[("overshoot", &["clamp", "stay", "bounce"]), ("players", &[]), ("first", &[])],
        unknown_settings: &[(
            JUMPS,
            "those that go up and those that go down are all in one list: `teleporters: [3 -> 14, 27 -> 8]`",
        )],
        saving: "choose what to save of it, such as `.rolls`, `.visits` or `.play`, or draw it as `.svg`",
    },
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "last",
        default: None,
        summary: "The winning square, 1 or more.",
        example: "100",
        read: |game, _| Ok(i64::from(board_of(game).last).into()),
    },
    Setting {
        name: "teleporters",
        default: Some("`[]`"),
        summary: r#"A list of `a -> b` or of texts `"a,b"`, or a table with the columns `from` and `to`, as `read` gives it. No two start on one square, and none on `last`."#,
        example: "[3 -> 1, 5 -> 10]",
        read: read_teleporters,
    },
    Setting {
        name: "die",
        default: Some("`d6`"),
        summary: "Any dice of whole numbers that are not endless. A negative result moves back, stopping at 0.",
        example: "2d6",
        read: |game, _| Ok(Value::Dice(game.turn_game::<BoardGame>().dice.clone())),
    },
    Setting {
        name: "start",
        default: Some("0"),
        summary: "Per player: the starting square, which does not teleport.",
        example: "1",
        read: |game, budget| numbers(&board_of(game).starts, budget),
    },
    Setting {
        name: "overshoot",
        default: Some(r#"`"clamp"`"#),
        summary: r#"Past `last`, `"clamp"` lands on it, `"stay"` does not move, and `"bounce"` counts the rest backwards."#,
        example: r#""bounce""#,
        read: read_overshoot,
    },
    Setting {
        name: "chain",
        default: Some("`false`"),
        summary: "Whether a destination that is a source teleports again.",
        example: "true",
        read: |game, _| Ok(board_of(game).jumps.chained.into()),
    },
    Setting {
        name: "again",
        default: Some("`[]`"),
        summary: "The results that give the same player another roll.",
        example: "[6]",
        read: |game, budget| numbers(&board_of(game).again, budget),
    },
    Setting {
        name: "enter",
        default: Some("any"),
        summary: "The only results on which a token leaves square 0.",
        example: "[1, 6]",
        read: |game, budget| {
            numbers(board_of(game).enter.as_ref().unwrap_or(&board_of(game).results), budget)
        },
    },
    Setting {
        name: "players",
        default: Some("1"),
        summary: "Distinct names in seat order, or a count.",
        example: r#"["Ann", "Bob"]"#,
        read: seats::read_players,
    },
    seats::FIRST,
];

pub(super) struct BoardGame {
    pub board: Arc<Board>,
    /// The setting `die`, of which the board has only the total.
    dice: Arc<Dice>,
    /// By precision.
    pub answers: [Answers; 2],
}

impl Game for BoardGame {}

pub(super) fn board_of(game: &Declared) -> &Arc<Board> {
    &game.turn_game::<BoardGame>().board
}

fn build(settings: &Settings, context: &Context, parent: Option<&Declared>) -> Result<Arc<dyn Game>> {
    let last = settings.required("last").size(1, "squares")? as Square;
    let seats = Seats::new(settings, 1)?;
    let dice = match settings.get("die") {
        Some(setting) => whole_dice(&setting, context)?,
        None => Arc::new(Dice::standard(1, 6)?),
    };
    let die = dice.total(&context.budget)?.clone();
    context.budget.reserve(8 * die.faces().list().len())?;
    let results = die.faces().list().iter().filter_map(|face| face.as_i64()).collect();
    let on_board = |start: &SettingValue| {
        Ok(start.whole(0..=last.into(), &format!("a square from 0 to {last}"))? as Square)
    };
    let players = seats.names.len();
    let starts =
        settings.get("start").map_or(Ok(vec![0; players]), |start| start.per_player(players, on_board))?;
    let overshoot = settings.get("overshoot").map_or(Ok(Overshoot::Clamp), |setting| {
        setting.explained_choice(OVERSHOOTS, Some(OVERSHOOT_MEANINGS))
    })?;
    let again = settings.get("again").map_or(Ok(vec![]), |setting| set_of_results(&setting))?;
    let enter = settings.get("enter").map(|setting| set_of_results(&setting)).transpose()?;
    let chained = settings.get("chain").map_or(Ok(false), |setting| setting.truth())?;
    let jumps = teleporters::jumps(settings.get("teleporters"), last, chained, context)?;
    let board =
        Arc::new(Board { last, jumps, die, results, overshoot, again, enter, starts, first: seats.first });
    let solver = Arc::new(BoardSolver::new(board.clone()));
    Ok(InTurns::build(seats, solver, BoardGame { board, dice, answers: Default::default() }, parent))
}

fn whole_dice(setting: &SettingValue, context: &Context) -> Result<Arc<Dice>> {
    match &setting.value {
        Value::Dice(dice) => {
            let total =
                dice.total(&context.budget).map_err(|fault| Diagnostic::from(fault).or_at(setting.span))?;
            match total.faces().list().iter().all(|face| face.as_i64().is_some()) {
                true => Ok(dice.clone()),
                false => Err(setting.invalid("dice whose results are whole numbers of up to 18 digits")),
            }
        }
        other => {
            let error = setting.invalid("dice");
            Err(match other {
                Value::List(_) => {
                    error.with_help(format!("make a die of these faces: `die: die({})`", other.brief()))
                }
                Value::Distribution(_) => error.with_help(advice::as_dice()),
                _ if other.as_i64().is_some_and(|sides| sides > 0) => {
                    error.with_help(format!("write `die: d{other}`"))
                }
                _ => error,
            })
        }
    }
}

fn set_of_results(setting: &SettingValue) -> Result<Vec<i64>> {
    let wanted = "a list of results of the die";
    let mut results = setting
        .items(wanted)?
        .map(|item| item.whole(i64::MIN..=i64::MAX, wanted))
        .collect::<Result<Vec<_>>>()?;
    results.sort_unstable();
    results.dedup();
    Ok(results)
}

fn read_teleporters(game: &Declared, budget: &Budget) -> Result<Value, Fault> {
    let teleporter = |&(from, to): &(Square, Square)| {
        operators::arrow(&i64::from(from).into(), &i64::from(to).into(), None)
    };
    Ok(List::try_collect(board_of(game).jumps.pairs.iter().map(teleporter), budget)?.into())
}

fn read_overshoot(game: &Declared, _: &Budget) -> Result<Value, Fault> {
    let chosen = OVERSHOOTS.iter().find(|(_, overshoot)| *overshoot == board_of(game).overshoot);
    Ok(Value::text(chosen.map_or("", |(name, _)| name)))
}
