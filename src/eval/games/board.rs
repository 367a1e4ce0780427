//! `board` declarations and their queries.

use std::sync::Arc;

use super::given::{Givens, Part};
use super::seats::{self, Seats};
use super::{Declared, EVERY_GAME, Engine, Kind, Play, Setting, play, solved, teleporters, turns};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Context;
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::failure::Failure;
use crate::games::board::{Board, Overshoot, Square};
use crate::games::turns::replay::Step;
use crate::solve::MOVER;
use crate::value::functions::Arguments;
use crate::value::{Dice, Fault, List, Record, Value, advice, operators};

pub(super) const OVERSHOOTS: &[(&str, Overshoot)] =
    &[("clamp", Overshoot::Clamp), ("stay", Overshoot::Stay), ("bounce", Overshoot::Bounce)];

pub(super) static KIND: Kind = Kind {
    keyword: "board",
    noun: "a board",
    summary: "Squares run from 0 to `last`. A roll moves a token, and a teleporter on which it lands moves it on. The first to reach `last` wins.",
    sample: "board small { last: 10, teleporters: [3 -> 1, 5 -> 10, 8 -> 2] }",
    settings: SETTINGS,
    queries: &[&QUERIES, &turns::QUERIES, &EVERY_GAME],
    play_queries: &[&play::QUERIES, &PLAY_QUERIES],
    build: |givens, evaluator| build(givens, evaluator.context),
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "last",
        default: None,
        summary: "The winning square, 1 or more.",
        example: "100",
        read: |game, _| Ok(i64::from(game.board().last).into()),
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
        summary: "Any dice of whole numbers. A negative result moves back, stopping at 0.",
        example: "2d6",
        read: |game, _| Ok(Value::Dice(game.board().die.clone())),
    },
    Setting {
        name: "start",
        default: Some("0"),
        summary: "Per player: the starting square, which does not teleport.",
        example: "1",
        read: |game, budget| numbers(&game.board().starts, budget),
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
        read: |game, _| Ok(game.board().jumps.chained.into()),
    },
    Setting {
        name: "again",
        default: Some("`[]`"),
        summary: "The results that give the same player another roll.",
        example: "[6]",
        read: |game, budget| numbers(&game.board().again, budget),
    },
    Setting {
        name: "enter",
        default: Some("any"),
        summary: "The only results on which a token leaves square 0.",
        example: "[1, 6]",
        read: |game, budget| numbers(game.board().enter.as_ref().unwrap_or(&game.board().results), budget),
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

pub(in crate::eval) static QUERIES: Group = Group {
    title: "Queries of `board`, about the first player's token",
    entries: &[
        Builtin {
            name: "step",
            parameters: &["square", "result"],
            summary: "Where that roll takes it from that square.",
            example: "small.step(2, 3)",
            run: Run::Pure(|a| Ok(i64::from(board(a).end(square(a, 1)?, a.whole(2)?)).into())),
        },
        Builtin {
            name: "landings",
            parameters: &["square?"],
            summary: "The distinct squares after one roll from its start, or from `square`, ascending.",
            example: "small.landings",
            run: Run::Pure(landings),
        },
        Builtin {
            name: "finishable",
            parameters: &[],
            summary: "Whether it can reach `last`.",
            example: "small.finishable",
            run: Run::Pure(|a| Ok(board(a).is_finishable(a.budget)?.into())),
        },
        Builtin {
            name: "traps",
            parameters: &[],
            summary: "The squares that it can reach, and from which it cannot reach `last`, ascending.",
            example: "small.with(die: d1).traps",
            run: Run::Pure(|a| numbers(&board(a).traps(a.budget)?, a.budget)),
        },
        Builtin {
            name: "shortest_dice",
            parameters: &[],
            summary: "The dice of a shortest game, the smallest results first among equals.",
            example: "small.with(die: d4).shortest_dice",
            run: Run::Game(shortest_dice),
        },
        Builtin {
            name: "after",
            parameters: &["n"],
            summary: "The distribution of its square after `n` rolls.",
            example: "small.after(2).chance(10)",
            run: Run::Pure(solved::after),
        },
        Builtin {
            name: "visits",
            parameters: &["square?"],
            summary: "For each square, or for `square`: how many rolls of a lone game are expected to have `landed` there, before any teleporter, and to have `ended` there.",
            example: "small.visits(3)",
            run: Run::Pure(solved::visits),
        },
    ],
};

pub(in crate::eval) static PLAY_QUERIES: Group = Group {
    title: "Queries of a play of `board`",
    entries: &[Builtin {
        name: "squares",
        parameters: &[],
        summary: "Where each token is at the end, in seat order.",
        example: "small.with(players: 2).play(dice: [3, 4]).squares",
        run: Run::Pure(|a| numbers(Board::tokens_in(a.receiver::<Play>().position()), a.budget)),
    }],
};

impl Declared {
    pub(super) fn board(&self) -> &Arc<Board> {
        let Engine::Board(_, board) = &self.engine else { unreachable!("a query is found by its receiver") };
        board
    }
}

fn build(givens: &Givens, context: &Context) -> Result<Engine> {
    let last = givens.required("last").size(1, "squares")? as Square;
    let seats = Seats::new(givens, 1)?;
    let die = match givens.get("die") {
        Some(setting) => whole_dice(&setting)?,
        None => Arc::new(Dice::standard(1, 6, &context.budget)?),
    };
    context.budget.reserve(8 * die.faces().list().len())?;
    let results = die.faces().list().iter().filter_map(|face| face.as_i64()).collect();
    let on_board =
        |start: &Part| Ok(start.whole(0..=last.into(), &format!("a square from 0 to {last}"))? as Square);
    let players = seats.names.len();
    let starts =
        givens.get("start").map_or(Ok(vec![0; players]), |start| start.per_player(players, on_board))?;
    let overshoot =
        givens.get("overshoot").map_or(Ok(Overshoot::Clamp), |setting| setting.choice(OVERSHOOTS))?;
    let again = givens.get("again").map_or(Ok(vec![]), |setting| set_of_results(&setting))?;
    let enter = givens.get("enter").map(|setting| set_of_results(&setting)).transpose()?;
    let chained = givens.get("chain").map_or(Ok(false), |setting| setting.truth())?;
    let jumps = teleporters::jumps(givens.get("teleporters"), last, chained, context)?;
    let board = Board { last, jumps, die, results, overshoot, again, enter, starts, first: seats.first };
    Ok(Engine::Board(seats, Arc::new(board)))
}

fn whole_dice(setting: &Part) -> Result<Arc<Dice>> {
    match &setting.value {
        Value::Dice(dice) if dice.faces().list().iter().all(|face| face.as_i64().is_some()) => {
            Ok(dice.clone())
        }
        Value::Dice(_) => Err(setting.invalid("dice whose results are whole numbers of up to 18 digits")),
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

fn set_of_results(setting: &Part) -> Result<Vec<i64>> {
    let wanted = "a list of results of the die";
    let mut results = setting
        .items(wanted)?
        .map(|item| item.whole(i64::MIN..=i64::MAX, wanted))
        .collect::<Result<Vec<_>>>()?;
    results.sort_unstable();
    results.dedup();
    Ok(results)
}

fn numbers<T: Copy + Into<i64>>(numbers: &[T], budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(numbers.iter().map(|number| (*number).into()), budget)?.into())
}

fn read_teleporters(game: &Declared, budget: &Budget) -> Result<Value, Fault> {
    let teleporter = |&(from, to): &(Square, Square)| {
        operators::arrow(&i64::from(from).into(), &i64::from(to).into(), None)
    };
    Ok(List::try_collect(game.board().jumps.pairs.iter().map(teleporter), budget)?.into())
}

fn read_overshoot(game: &Declared, _: &Budget) -> Result<Value, Fault> {
    let chosen = OVERSHOOTS.iter().find(|(_, overshoot)| *overshoot == game.board().overshoot);
    Ok(Value::text(chosen.map_or("", |(name, _)| name)))
}

pub(super) fn board<'a>(arguments: &'a Arguments) -> &'a Arc<Board> {
    arguments.receiver::<Declared>().board()
}

/// The argument at `index` as a square of the board.
pub(super) fn square(arguments: &Arguments, index: usize) -> Result<Square, Fault> {
    let last = board(arguments).last;
    Square::try_from(arguments.whole(index)?).ok().filter(|square| *square <= last).ok_or_else(|| {
        let message = format!("there is no square {}", arguments.value(index).brief());
        Fault::bad_value(message, format!("the squares run from 0 to `last`, which is {last}"))
            .of_operand(index)
    })
}

fn landings(arguments: &Arguments) -> Result<Value, Fault> {
    let board = board(arguments);
    let from = if arguments.optional(1).is_some() { square(arguments, 1)? } else { board.origin() };
    numbers(&board.landings(from), arguments.budget)
}

fn shortest_dice(call: &Call) -> Result<Value, Failure> {
    let (board, budget) = (board(&call.arguments), call.arguments.budget);
    let Some(dice) = board.shortest_dice(budget)? else {
        let message = format!("no dice lead from square {} to square {}", board.origin(), board.last);
        let error =
            Diagnostic::new(Code::BoardUnfinishable, message).label(call.span, "there is no shortest game");
        return Err(error
            .with_help("ask `.finishable` first; `.traps` lists the squares where the token is caught")
            .into());
    };
    Ok(numbers(&dice, budget)?)
}

pub(super) fn log_row<'a>(board: &'a Board, names: &'a [Value]) -> play::Row<'a> {
    let row = Record::rows(["roll", "player", "die", "from", "landed", "ended"]);
    Box::new(move |number, Step { before, after, rolled, .. }| {
        let seat = before[MOVER] as usize;
        let (from, ended) = (Board::tokens_in(before)[seat], Board::tokens_in(after)[seat]);
        let landed = rolled[0]
            .as_i64()
            .and_then(|result| board.landing(from as Square, result))
            .map_or(from, i64::from);
        row([number.into(), names[seat].clone(), rolled[0].clone(), from.into(), landed.into(), ended.into()])
            .map(Some)
    })
}
