//! One played game as a value.

use std::sync::Arc;

use super::final_distribution::UNFINISHED;
use super::picture;
use super::replay::{MoveNames, PlaySetup, Played, Step, Unplayable, Watch};
use super::sheet::ScoreSheet;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::declaration::{Declared, Kind};
use crate::eval::failure::Failure;
use crate::eval::object::{Queryable, Saved};
use crate::number::Number;
use crate::report::Page;
use crate::report::rows::Rows;
use crate::solve::MOVER;
use crate::solve::chain::Earnings;
use crate::solve::memo::Memo;
use crate::span::Span;
use crate::syntax::tree::ExprKind;
use crate::value::{Arguments, Fault, List, Record, Value, operators};
use crate::words;

/// In rolls.
pub(super) const DEFAULT_LIMIT: u64 = 1_000_000;

pub(crate) static QUERIES: Group = Group {
    title: "Queries of a play",
    entries: &[
        Builtin {
            name: "winner",
            parameters: &[],
            summary: r#"The winner's name, `"everyone"`, `"nobody"` or `"unfinished"`."#,
            example: "evening.play(dice: [6, 6, 6]).winner",
            run: Run::Pure(|a| Ok(a.receiver::<Play>().winner())),
        },
        Builtin {
            name: "rolls",
            parameters: &[],
            summary: "How many rolls all players made together.",
            example: "evening.play(dice: [6, 6, 6]).rolls",
            run: Run::Pure(|a| Ok(a.receiver::<Play>().played.dice.len().into())),
        },
        Builtin {
            name: "turns",
            parameters: &[],
            summary: "How many turns they took. Rolling again belongs to the same turn.",
            example: "evening.play(dice: [6, 6, 6]).turns",
            run: Run::Pure(|a| Ok(a.receiver::<Play>().played.turns.into())),
        },
        Builtin {
            name: "dice",
            parameters: &[],
            summary: "The result of each roll.",
            example: "evening.play(seed: 7, limit: 4).dice",
            run: Run::Pure(|a| Ok(a.receiver::<Play>().played.dice.clone().into())),
        },
        Builtin {
            name: "moves",
            parameters: &[],
            summary: r#"The name of each move of a `game`, or each choice between `"roll"` and `"stop"` in boxed Super Six."#,
            example: r#"evening.with(rules: "boxed").play(seed: 7).moves"#,
            run: Run::Pure(|a| Ok(a.receiver::<Play>().moves(a.budget)?.clone().into())),
        },
        Builtin {
            name: "seed",
            parameters: &[],
            summary: "Its seed.",
            example: "evening.play(seed: 7).seed",
            run: Run::Pure(|a| Ok(Number::from(a.receiver::<Play>().seed).into())),
        },
        Builtin {
            name: "log",
            parameters: &[],
            summary: "A table with a row for each roll: `roll`, `player`, `die`, and then Super Six's `sticks`, `holes` and `cylinder`, or a board's `from`, `landed` (before any teleporter) and `ended`. A `game` has a row for each move: `turn`, `player`, `move`, `rolled` and the variables.",
            example: "small.play(dice: [3]).log",
            run: Run::Pure(|a| Ok(a.receiver::<Play>().log(a.budget)?.rows.clone().into())),
        },
    ],
};

pub(crate) struct Play {
    game: Value,
    played: Played,
    seed: u64,
    limit: u64,
    /// The dice, unless they came from the seed.
    given: Option<List>,
    given_moves: Option<List>,
    steps: Option<usize>,
    /// These are made by playing again, since most plays are never asked for them.
    log: Memo<Log>,
    moves: Memo<List>,
}

struct Log {
    rows: List,
    /// For each move that has no row, how many rows came before it.
    rowless: Vec<usize>,
}

impl Queryable for Play {
    fn noun(&self) -> &'static str {
        "a play"
    }

    fn title(&self) -> String {
        format!("play of {}", self.game().name())
    }

    fn queries(&self) -> &'static [&'static Group] {
        let Kind { play_queries, .. } = self.game().kind();
        play_queries
    }

    fn page(&self, this: &Value, budget: &Budget) -> Result<Page> {
        Ok(self.sheet(this, budget)?.page(self.game().in_turns().game.clone())?)
    }

    fn rows(&self, _: &Value, budget: &Budget) -> Saved<Rows> {
        let game = self.game().in_turns();
        Ok(Some(Rows::with_seats(&self.log(budget)?.rows, &game.game.fields_by_seat(), &game.seats.names)))
    }

    fn picture(&self, this: &Value, budget: &Budget) -> Saved<String> {
        let sheet = self.sheet(this, budget)?;
        let plot = self.game().in_turns().game.plot(self.game(), &sheet, budget)?;
        picture::draw(&format!("A {}", self.title()), &sheet, plot).map(Some)
    }

    fn workbook(&self, this: &Value, seed: u64, budget: &Budget) -> Saved<Vec<u8>> {
        self.game().workbook(this, seed, budget)
    }
}

impl Play {
    /// The play of the receiver of `call` that stops after so many `steps`. These `dice` and `moves` must be theirs.
    pub fn of_steps(call: &Call, dice: List, moves: List, steps: usize) -> Result<Value, Fault> {
        let (game, seed, limit, steps) =
            (call.arguments.value(0).clone(), call.context.seed, u64::MAX, Some(steps));
        let setup = PlaySetup { seed, dice: Some(&dice), moves: Some(&moves), limit, steps };
        let solver = &call.arguments.receiver::<Declared>().in_turns().solver;
        let played =
            solver.play(&setup, false, call.arguments.budget, &mut |_, _| Ok(()))?.map_err(|_| {
                Fault::bad_value(
                    "the example cannot be replayed, since two of its moves have the same name",
                    "give the moves shorter arguments",
                )
            })?;
        let (given, given_moves, log, moves) = (Some(dice), Some(moves), Memo::default(), Memo::default());
        Ok(Value::queryable(Self { game, played, seed, limit, given, given_moves, steps, log, moves }))
    }

    pub fn game(&self) -> &Declared {
        self.game.as_object().expect("a play is of a game")
    }

    /// At the end.
    pub fn position(&self) -> &[i64] {
        &self.played.position
    }

    pub fn earned(&self) -> &Earnings {
        &self.played.earned
    }

    pub fn rolls(&self) -> usize {
        self.played.dice.len()
    }

    /// What plays it again.
    pub fn setup(&self) -> PlaySetup<'_> {
        PlaySetup {
            seed: self.seed,
            dice: self.given.as_ref(),
            moves: self.given_moves.as_ref(),
            limit: self.limit,
            steps: self.steps,
        }
    }

    fn winner(&self) -> Value {
        self.played
            .ending
            .map_or(Value::text(UNFINISHED), |ending| self.game().in_turns().seats.winner(ending))
    }

    fn log(&self, budget: &Budget) -> Result<&Log, Fault> {
        self.log.get_or_try(|| {
            let game = self.game().in_turns();
            let names: Vec<Value> = game.seats.names.iter().cloned().map(Value::text).collect();
            let fields: Arc<[_]> = game.game.log_fields().into();
            let (mut rows, mut rowless) = (vec![], vec![]);
            let mut watch = |step: Step, name_of: &MoveNames| {
                let player = names[step.before[MOVER] as usize].clone();
                match game.game.log_row(rows.len() + 1, player, &step, name_of, budget)? {
                    Some(row) => {
                        List::push(&mut rows, Value::Record(Record::new(fields.clone(), row, None)?), budget)?
                    }
                    None => rowless.push(rows.len()),
                }
                Ok(())
            };
            self.play_again(budget, &mut watch)?;
            Ok(Log { rows: List::new(rows)?, rowless })
        })
    }

    fn moves(&self, budget: &Budget) -> Result<&List, Fault> {
        self.moves.get_or_try(|| {
            let mut names = vec![];
            self.play_again(budget, &mut |step, name_of| match step.chosen.filter(|_| step.turn > 0) {
                Some(chosen) => List::push(&mut names, name_of(chosen, step.before)?, budget),
                None => Ok(()),
            })?;
            List::new(names)
        })
    }

    /// It has been played before, so its dice and its moves fit.
    fn play_again(&self, budget: &Budget, watch: &mut Watch) -> Result<(), Fault> {
        self.game().in_turns().solver.play(&self.setup(), true, budget, watch).map(drop)
    }

    /// `this` is this play as a value.
    fn sheet(&self, this: &Value, budget: &Budget) -> Result<ScoreSheet, Fault> {
        let queries = self
            .queries()
            .iter()
            .flat_map(|group| group.entries)
            .filter(|query| !matches!(query.name, "log" | "moves"));
        let ask = |query: &Builtin| {
            let answer =
                query.apply(&Arguments { function: query.name, values: &[Some(this.clone())], budget })?;
            Some(answer.map(|answer| (query.name, answer)))
        };
        let facts = queries.filter_map(ask).collect::<Result<_, _>>()?;
        let Log { rows, rowless } = self.log(budget)?;
        let players = self.game().in_turns().seats.names.clone();
        Ok(ScoreSheet { players, facts, log: rows.clone(), rowless: rowless.clone(), result: self.result() })
    }

    /// How it ended, in a sentence.
    fn result(&self) -> String {
        let (rolls, turns) = (words::count(self.rolls(), "roll"), words::count(self.played.turns, "turn"));
        let seed = if self.played.drew { format!(" (seed {})", self.seed) } else { String::new() };
        let winner = match self.played.ending {
            Some(ending) => self.game().in_turns().seats.subject(ending),
            None if self.steps.is_some() => {
                return format!("The example stops here, after {rolls} in {turns}.");
            }
            None if self.played.at_limit => {
                let limit = self.limit as usize;
                let limit = if limit == self.rolls() { rolls } else { words::count(limit, "move") };
                return format!(
                    "Warning: the game is unfinished. Nobody has won within the limit of {limit}{seed}."
                );
            }
            None => return format!("The game is unfinished: the dice ran out after {rolls}{seed}."),
        };
        format!("{winner} wins after {rolls} in {turns}{seed}.")
    }
}

pub(super) fn play(call: &Call) -> Result<Value, Failure> {
    Ok(try_to_play(call, true)?.expect("best play is solved when it is needed"))
}

pub(super) fn check(call: &Call) -> Result<Option<Value>, Failure> {
    try_to_play(call, false)
}

/// `None` if a player who plays best has a choice, unless it `may_solve` the game.
fn try_to_play(call: &Call, may_solve: bool) -> Result<Option<Value>, Failure> {
    let arguments = &call.arguments;
    let (seed, limit) = (seed(call, 1)?, limit(call, 2)?);
    let dice = arguments.optional(3).map(|_| arguments.list(3)).transpose()?;
    let moves = given_moves(arguments, 4)?;
    let solver = &arguments.receiver::<Declared>().in_turns().solver;
    let played = match solver.play(
        &PlaySetup { seed, dice, moves, limit, steps: None },
        may_solve,
        arguments.budget,
        &mut |_, _| Ok(()),
    )? {
        Err(Unplayable::NeedsBestPlay) => return Ok(None),
        played => played.map_err(|error| explain(error, call))?,
    };
    let (game, given) = (arguments.value(0).clone(), dice.cloned());
    let (given_moves, log, moves) = (moves.cloned(), Memo::default(), Memo::default());
    Ok(Some(Value::queryable(Play {
        game,
        played,
        seed,
        limit,
        given,
        given_moves,
        steps: None,
        log,
        moves,
    })))
}

/// The argument at `index` as the names of moves.
fn given_moves<'a>(arguments: &'a Arguments, index: usize) -> Result<Option<&'a List>, Fault> {
    let Some(moves) = arguments.optional(index).map(|_| arguments.list(index)).transpose()? else {
        return Ok(None);
    };
    match moves.iter().find(|name| name.as_text().is_none()) {
        None => Ok(Some(moves)),
        Some(other) => Err(Fault::wrong_type(
            format!("a move is named by a text, not by {}", other.kind()),
            "write each as a play's `log` does, as in `moves: [\"take(2)\"]`",
        )
        .of_operand(index)),
    }
}

/// The argument at `index` as a seed, or else the seed of the run.
pub(super) fn seed(call: &Call, index: usize) -> Result<u64, Fault> {
    let Some(given) = call.arguments.optional(index) else { return Ok(call.context.seed) };
    let whole = operators::whole(given, "a seed").map_err(|fault| match given {
        Value::List(_) => fault.with_help("to replay these results, name them: `play(dice: […])`"),
        _ => fault,
    });
    let seed = whole
        .map_err(|fault| fault.of_operand(index))?
        .to_natural()
        .and_then(|seed| u64::try_from(seed).ok());
    seed.ok_or_else(|| {
        Fault::bad_value("a seed is from 0 to 2^64 - 1", "write it like `seed: 7`").of_operand(index)
    })
}

/// The argument at `index` as a limit on rolls.
pub(super) fn limit(call: &Call, index: usize) -> Result<u64, Fault> {
    if call.arguments.optional(index).is_none() {
        return Ok(DEFAULT_LIMIT);
    }
    u64::try_from(call.arguments.whole(index)?).map_err(|_| {
        Fault::bad_value("a limit cannot be negative", "write it like `limit: 100`").of_operand(index)
    })
}

fn explain(error: Unplayable, call: &Call) -> Failure {
    let argument =
        if matches!(error, Unplayable::IllegalMove { .. } | Unplayable::ExtraMoves { .. }) { 4 } else { 3 };
    let given = call.arguments.optional(argument).and_then(Value::as_items);
    let place = |first: usize, last: usize| -> Span {
        match call.exprs[argument] {
            Some(expr) => match &expr.kind {
                ExprKind::List(items) => items[first].span.to(items[last].span),
                _ => expr.span,
            },
            None => call.span,
        }
    };
    match (error, given) {
        (Unplayable::ImpossibleRoll { index, dice, faces }, Some(given)) => {
            let faces = faces.map_or(
                "lists of that many of its faces, so one roll of two is `dice: [[2, 5]]`".into(),
                |faces| match faces.as_range() {
                    Some((first, last)) if first < last => format!("{first} to {last}"),
                    _ => words::series(faces.iter().map(|face| face.cut_to(20)), "or"),
                },
            );
            Diagnostic::new(
                Code::PlayImpossibleRoll,
                format!("`{}` cannot give {}", words::excerpt(&dice), given.at(index).brief()),
            )
            .label(place(index, index), format!("roll {}", index + 1))
            .with_help(format!("its results are {faces}"))
            .into()
        }
        (Unplayable::ImpossibleDraw { index, bag, count }, Some(given)) => {
            let wanted =
                count.map_or("one item".into(), |count| format!("a list of {}", words::count(count, "item")));
            Diagnostic::new(
                Code::PlayImpossibleRoll,
                format!("this draw cannot give {}", given.at(index).brief()),
            )
            .label(place(index, index), format!("roll {}", index + 1))
            .with_help(format!("give {wanted} out of what the bag then holds: {}", bag))
            .into()
        }
        (Unplayable::ExtraDice { used }, Some(given)) => {
            let message = format!(
                "the game is over after {}, but the dice go on to {}",
                words::count(used, "roll"),
                given.len()
            );
            Diagnostic::new(Code::PlayExtraDice, message)
                .label(place(used, given.len() - 1), "left over")
                .with_help(format!("keep only the first {used}, or look for a slip in them"))
                .into()
        }
        (Unplayable::IllegalMove { index, seat, legal }, Some(given)) => {
            let player = words::excerpt(&call.arguments.receiver::<Declared>().in_turns().seats.names[seat]);
            let legal: Vec<String> = legal.iter().map(|name| name.cut_to(60)).collect();
            Diagnostic::new(
                Code::PlayIllegalMove,
                format!("{player} cannot play {} here", given.at(index).brief()),
            )
            .label(place(index, index), format!("move {}", index + 1))
            .with_help(format!("what is legal here is {}", words::series(legal.into_iter(), "or")))
            .into()
        }
        (Unplayable::ExtraMoves { used }, Some(given)) => {
            let message = format!(
                "the game is over after {}, but the moves go on to {}",
                words::count(used, "move"),
                given.len()
            );
            let help = match call.arguments.receiver::<Declared>().in_turns().solver.chooser() {
                Ok(_) => format!("keep only the first {used}, or look for a slip in them or in the dice"),
                Err(_) => "nobody has a choice in this game, so leave the moves out".into(),
            };
            Diagnostic::new(Code::PlayExtraMoves, message)
                .label(place(used, given.len() - 1), "left over")
                .with_help(help)
                .into()
        }
        _ => unreachable!("only given dice and moves can be wrong, and the policy knows best play"),
    }
}
