//! What a script can ask a board about the first player's token.

use std::sync::{Arc, Mutex, PoisonError};

use dashu_int::UBig;

use super::declaration::{BoardGame, board_of};
use super::visits::Visits;
use super::{Board, Square};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::builtins::{Builtin, Call, Group, ResultKind, Run};
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::games::turns::{Deferred, titled};
use crate::solve::memo::Memo;
use crate::solve::transient::{RandomWalk, Reached, Walk};
use crate::value::{Arguments, Distribution, Fault, Finite, List, Record, Scale, Value, operators};

pub(crate) static QUERIES: Group = Group {
    title: "Queries of `board`, about the first player's token",
    entries: &[
        Builtin {
            name: "step",
            parameters: &["square", "result"],
            summary: "Where that roll takes it from that square.",
            example: "small.step(2, 3)",
            run: Run::Typed(ResultKind::Whole, |a| {
                Ok(i64::from(board(a).end(square(a, 1)?, a.whole(2)?)).into())
            }),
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
            run: Run::Game(|call| Ok(after(&call.arguments)?)),
        },
        Builtin {
            name: "visits",
            parameters: &["square?"],
            summary: "For each square, or for `square`: how many rolls of a lone game are expected to have `landed` there, before any teleporter, and to have `ended` there.",
            example: "small.visits(3)",
            run: Run::Game(|call| Ok(visits(&call.arguments)?)),
        },
    ],
};

/// What is remembered of these queries.
#[derive(Default)]
pub(super) struct Answers {
    /// The last that was asked of `after`.
    after: Mutex<Option<(UBig, Value)>>,
    visits: Memo<Visits>,
}

fn answers(game: &Declared) -> &Answers {
    &game.turn_game::<BoardGame>().answers[game.in_turns().precision as usize]
}

pub(super) fn numbers<T: Copy + Into<i64>>(numbers: &[T], budget: &Budget) -> Result<Value, Fault> {
    Ok(List::collect(numbers.iter().map(|number| (*number).into()), budget)?.into())
}

fn board<'a>(arguments: &'a Arguments) -> &'a Arc<Board> {
    board_of(arguments.receiver())
}

/// The argument at `index` as a square of the board.
fn square(arguments: &Arguments, index: usize) -> Result<Square, Fault> {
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

fn after(arguments: &Arguments) -> Result<Value, Fault> {
    let rolls =
        operators::whole(arguments.value(1), "a number of rolls").map_err(|fault| fault.of_operand(1))?;
    let rolls = rolls.to_natural().ok_or_else(|| {
        Fault::bad_value("a number of rolls cannot be negative", "write it like `after(3)`").of_operand(1)
    })?;
    let game = arguments.receiver::<Declared>();
    let mut last = answers(game).after.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = last.as_ref().filter(|(asked, _)| *asked == rolls) {
        return Ok(known.clone());
    }
    let (board, precision, steps) = (board_of(game).clone(), game.in_turns().precision, rolls.clone());
    let follow = move |budget: &Budget| {
        let chance = |face: usize| budget.check_at(face).map(|()| board.face_chance(face));
        let walk = RandomWalk {
            states: board.last as usize + 1,
            start: board.origin() as usize,
            chances: (0..board.results.len()).map(chance).collect::<Result<_, _>>()?,
            next: |square: usize, face: usize| board.end(square as u32, board.results[face]) as usize,
        };
        let Reached { states: squares, weights, total, .. } = walk.after(&steps, precision, budget)?;
        let squares = List::collect(squares, budget)?;
        Ok(Arc::new(Finite::new("square", squares, Some(weights), total)) as Arc<dyn Distribution>)
    };
    let squares =
        titled(game.name(), precision, Scale::Amount, Deferred::new("square", |fault| fault, follow));
    Ok(last.insert((rolls, squares)).1.clone())
}

fn visits(arguments: &Arguments) -> Result<Value, Fault> {
    let (game, budget) = (arguments.receiver::<Declared>(), arguments.budget);
    let asked = arguments.optional(1).map(|_| square(arguments, 1)).transpose()?;
    let Visits { landed, ended } =
        answers(game).visits.get_or_try(|| board_of(game).visits(game.in_turns().precision, budget))?;
    let row = Record::rows(["square", "landed", "ended"]);
    let row =
        |square: usize| row([square.into(), landed[square].clone().into(), ended[square].clone().into()]);
    match asked {
        Some(square) => row(square as usize),
        None => Ok(List::try_collect((0..landed.len()).map(row), budget)?.into()),
    }
}
