//! One played game as a value.

use arcstr::ArcStr;

use super::choosing::MoveNames;
use super::{Declared, Engine, board, supersix, written};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::builtins::{Builtin, Call, Group, Run};
use crate::eval::failure::Failure;
use crate::games::turns::UNFINISHED;
use crate::games::turns::replay::{self, PlaySetup, Played, Step, Unplayable};
use crate::report::{Layout, PlayResult, Sheet};
use crate::solve::memo::Memo;
use crate::solve::{Ending, Model, Policy};
use crate::span::Span;
use crate::syntax::tree::ExprKind;
use crate::value::functions::Arguments;
use crate::value::{Fault, List, Number, Object, Value, operators};
use crate::words;

/// In rolls.
const DEFAULT_LIMIT: u64 = 1_000_000;

pub(in crate::eval) static QUERIES: Group = Group {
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

pub(in crate::eval) struct Play {
    game: Value,
    played: Played,
    seed: u64,
    limit: u64,
    /// The dice, unless they came from the seed.
    given: Option<List>,
    /// Made by playing again, since most plays are never asked for it.
    log: Memo<Log>,
}

impl Object for Play {
    fn kind(&self) -> &'static str {
        "a play"
    }

    fn title(&self) -> String {
        format!("play of {}", self.game().name)
    }
}

impl Play {
    pub fn game(&self) -> &Declared {
        self.game.as_object().expect("a play is of a game")
    }

    /// At the end.
    pub(super) fn position(&self) -> &[i64] {
        &self.played.position
    }

    pub(super) fn rolls(&self) -> usize {
        self.played.dice.len()
    }

    /// What plays it again.
    pub(super) fn setup(&self) -> PlaySetup<'_> {
        PlaySetup { seed: self.seed, dice: self.given.as_ref(), limit: self.limit }
    }

    fn winner(&self) -> Value {
        self.played.ending.map_or(Value::text(UNFINISHED), |ending| self.game().seats().winner(ending))
    }

    fn log(&self, budget: &Budget) -> Result<&Log, Fault> {
        let game = self.game();
        let names: Vec<Value> = (0..game.seats().names.len()).map(|seat| game.seats().name(seat)).collect();
        let setup = self.setup();
        let write = |model: &dyn Model, policy: &Policy, name_of: &MoveNames| {
            let row = match &game.engine {
                Engine::Board(_, board) => board::log_row(board, &names),
                Engine::Written(_, written) => written::log_row(&written.program, name_of, &names),
                _ => supersix::log_row(game.super_six(), &names, budget),
            };
            let (mut rows, mut rowless) = (vec![], vec![]);
            let mut watch = |step: Step| match row(rows.len() + 1, &step)? {
                Some(row) => List::push(&mut rows, row, budget),
                None => {
                    rowless.push(rows.len());
                    Ok(())
                }
            };
            // It has been played before, so its dice fit.
            let _ = replay::play(model, policy, &setup, budget, &mut watch)?;
            Ok(Log { rows: List::new(rows)?, rowless })
        };
        self.log.get_or_try(|| game.follow(budget, write))
    }

    /// The fields of the log that hold a list with an item for each player.
    pub fn fields_by_seat(&self) -> Vec<ArcStr> {
        match &self.game().engine {
            Engine::SuperSix(..) => vec![arcstr::literal!("sticks")],
            Engine::Written(_, written) => {
                let own = written.program.variables.iter().filter(|variable| variable.each);
                own.map(|variable| variable.name.clone()).collect()
            }
            _ => vec![],
        }
    }

    /// `play` is this play as a value.
    pub fn sheet(&self, play: &Value, budget: &Budget) -> Result<Sheet, Fault> {
        let game = self.game();
        let mut facts = vec![];
        for query in game
            .kind()
            .play_queries
            .iter()
            .flat_map(|group| group.entries)
            .filter(|query| query.name != "log")
        {
            if let Run::Pure(answer) = query.run {
                facts.push((
                    query.name,
                    answer(&Arguments { function: query.name, values: &[Some(play.clone())], budget })?,
                ));
            }
        }
        let Log { rows, rowless } = self.log(budget)?;
        let layout = match &game.engine {
            Engine::SuperSix(_, rules, _) => supersix::layout(rules, rowless.clone(), budget)?,
            Engine::Board(..) => Layout::Board,
            _ => Layout::Moves,
        };
        let result = match self.played.ending {
            Some(Ending::Won(seat)) => PlayResult::Won(game.seats().names[seat].clone()),
            Some(Ending::Everyone) => PlayResult::Won("Everyone".into()),
            Some(Ending::Nobody) => PlayResult::Won("Nobody".into()),
            None if self.played.at_limit => PlayResult::Limit(self.limit),
            None => PlayResult::OutOfDice,
        };
        let (players, seed) = (game.seats().names.clone(), self.played.drew.then_some(self.seed));
        let (rolls, turns) = (self.played.dice.len(), self.played.turns);
        Ok(Sheet { layout, players, facts, rolls, turns, log: rows.clone(), result, seed })
    }
}

struct Log {
    rows: List,
    /// For each move that has no row, how many rows came before it.
    rowless: Vec<usize>,
}

/// Makes the row of a log from its number and its move, if that has one.
pub(super) type Row<'a> = Box<dyn Fn(usize, &Step) -> Result<Option<Value>, Fault> + 'a>;

pub(super) fn play(call: &Call) -> Result<Value, Failure> {
    let arguments = &call.arguments;
    let (seed, limit) = (seed(call, 1)?, limit(call, 2)?);
    let dice = arguments.optional(3).map(|_| arguments.list(3)).transpose()?;
    let setup = PlaySetup { seed, dice, limit };
    let played = call.arguments.receiver::<Declared>().follow(arguments.budget, |model, policy, _| {
        replay::play(model, policy, &setup, arguments.budget, &mut |_| Ok(()))
    });
    let played = played?.map_err(|error| explain(error, call))?;
    Ok(Value::object(Play {
        game: arguments.value(0).clone(),
        played,
        seed,
        limit,
        given: dice.cloned(),
        log: Memo::default(),
    }))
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
    let given = call.arguments.optional(3).and_then(Value::as_list);
    let place = |first: usize, last: usize| -> Span {
        match call.exprs[3] {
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
        _ => unreachable!("only given dice can be wrong, and the policy knows best play"),
    }
}
