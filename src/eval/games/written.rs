//! `game` declarations, whose rules a script has written, and their queries.

use std::sync::Arc;

use arcstr::ArcStr;
use foldhash::HashMap;

use super::choosing::{Chooser, MoveNames, Rulers};
use super::given::{Givens, Part};
use super::seats::{self, Seats};
use super::{Declared, EVERY_GAME, Engine, Kind, Play, Setting, finals, play, turns};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Evaluator;
use crate::eval::builtins::{Builtin, Group, Run};
use crate::eval::rules::start::Replacement;
use crate::eval::rules::{self, Design};
use crate::eval::scope::Binding;
use crate::games::rules::{Operand, Program, Rules, Variable, shape};
use crate::games::turns::replay::Step;
use crate::solve::MOVER;
use crate::solve::chain::Reward;
use crate::solve::{Measure, Objective, Strategy};
use crate::syntax::tree::{Role, Rulebook};
use crate::value::{Fault, List, Record, Value};

pub(super) static KIND: Kind = Kind {
    keyword: "game",
    noun: "a game",
    summary: "Rules of your own: parameters, variables, moves, endings and strategies. Parameters and starting values read back, and `with` replaces them, as if they were settings.",
    sample: "game greed { shared pot = 0; move add if pot < 9 { pot += roll(d4); nobody wins if pot == 4 }; move keep { mover wins }; maximise pot }",
    settings: SETTINGS,
    queries: &[&turns::QUERIES, &QUERIES, &EVERY_GAME],
    play_queries: &[&play::QUERIES, &PLAY_QUERIES],
    build,
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "players",
        default: Some("1"),
        summary: "Distinct names in seat order, or a count.",
        example: r#"["Ann"]"#,
        read: seats::read_players,
    },
    seats::FIRST,
    Setting {
        name: "strategy",
        default: Some(r#"`"best"`"#),
        summary: r#"Per player: `"best"`, `"random"`, or the name of one of the game's strategies."#,
        example: r#""random""#,
        read: |game, _| Ok(game.written().strategies.clone()),
    },
];

pub(in crate::eval) static QUERIES: Group = Group {
    title: "Queries of `game`",
    entries: &[Builtin {
        name: "final",
        parameters: &[],
        summary: "A record with the distribution of each variable when the game ends; for an `each` variable, a list of them in seat order.",
        example: "greed.final.pot.mean",
        run: Run::Pure(|a| finals::solved(a.receiver::<Declared>())),
    }],
};

pub(in crate::eval) static PLAY_QUERIES: Group = Group {
    title: "Queries of a play of `game`",
    entries: &[Builtin {
        name: "final",
        parameters: &[],
        summary: "A record of the variables at the end.",
        example: "greed.play(dice: [3, 3, 4]).final",
        run: Run::Pure(|a| final_values(a.receiver::<Play>())),
    }],
};

/// The rules as they were declared, and what `with` has replaced in them.
#[derive(Clone)]
pub(super) struct Book {
    pub rules: Arc<Rulebook>,
    pub outer: Arc<HashMap<ArcStr, Binding>>,
    pub replaced: Vec<Replacement>,
}

pub(super) struct Written {
    pub chooser: Chooser,
    pub program: Arc<Program>,
    /// The parameters and the starting values, as they read back.
    pub values: Vec<(ArcStr, Value)>,
    /// The same without their names.
    pub contents: List,
    strategies: Value,
}

impl Declared {
    pub(super) fn as_written(&self) -> Option<&Written> {
        if let Engine::Written(_, written) = &self.engine { Some(written) } else { None }
    }

    /// The names that the rules of a `game` declare, under their headings.
    pub fn outline(&self) -> Vec<(&'static str, Vec<String>)> {
        let Some(Book { rules, .. }) = &self.givens.book else { return vec![] };
        let with_role = |role| {
            let variables = rules.variables.iter().filter(|rule| rule.role == role);
            variables.map(|rule| rule.name.text.to_string()).collect()
        };
        vec![
            ("parameters", with_role(Role::Param)),
            ("shared variables", with_role(Role::Shared)),
            ("variables for each player", with_role(Role::Each)),
            ("moves", rules.moves.iter().map(|rule| rule.name.text.to_string()).collect()),
        ]
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.as_written()?.program.variables.iter().find(|variable| variable.name == name)
    }

    /// An `each` variable that holds a list for each player here, and is given one flat list in `givens`.
    pub(super) fn flattened(&self, givens: &Givens) -> Option<Flattened> {
        let is_nested = |value: &Value| Some(value.as_list()?.iter().next()?.as_list().is_some());
        let is_flattened = |new: &&Replacement| {
            let old = self.own_values().iter().find(|(name, _)| *name == new.name.text);
            self.variable(&new.name.text).is_some_and(|variable| variable.each)
                && old.and_then(|(_, old)| is_nested(old)) == Some(true)
                && is_nested(&new.value) == Some(false)
        };
        givens.book.as_ref()?.replaced.iter().find(is_flattened).cloned().map(Flattened)
    }

    pub(super) fn written(&self) -> &Written {
        self.as_written().expect("a query is found by its receiver")
    }
}

/// One player's list, given where `with` takes a value for each seat.
pub(super) struct Flattened(Replacement);

impl Flattened {
    pub fn explain(self, error: Diagnostic) -> Diagnostic {
        let Replacement { name, value, span } = self.0;
        let is_here = error.0.labels.iter().any(|label| label.span == span);
        if !is_here && !error.is(Code::Type) {
            return error;
        }
        let error =
            if is_here { error } else { error.label(span, "this gives each player one of its items") };
        let (name, own) = (name.text, value.brief());
        error.with_help(format!(
            "`{name}` is a list for each player, so give a list of lists in seat order: `{name}: [{own}, …]`"
        ))
    }
}

fn build(givens: &Givens, evaluator: &mut Evaluator) -> Result<Engine> {
    let Book { rules: book, outer, replaced } = givens.book.as_ref().expect("a `game` has rules");
    let seats = Seats::new(givens, 1)?;
    let (players, aim) =
        (List::new(seats.names.iter().cloned().map(Value::text).collect())?, aim(book, givens, &seats)?);
    let own = book
        .strategies
        .iter()
        .enumerate()
        .map(|(index, own)| (own.name.text.as_str(), (Strategy::Own, index)));
    let known: Vec<_> =
        [("best", (Strategy::Best, 0)), ("random", (Strategy::Random, 0))].into_iter().chain(own).collect();
    let chosen = |setting: Part| setting.per_player(players.len(), |strategy| strategy.choice(&known));
    let strategies = givens.get("strategy").map_or(Ok(vec![known[0].1; players.len()]), chosen)?;
    let name_of = |strategy| {
        Value::text(known.iter().find(|(_, known)| known == strategy).map_or("", |(name, _)| name))
    };
    let strategy_names = Value::from(List::new(strategies.iter().map(name_of).collect())?);

    let values = evaluator.starting_values(book, outer, replaced, &players)?;
    let contents = List::new(values.clone())?;
    let values: Vec<(ArcStr, Value)> =
        book.variables.iter().map(|rule| rule.name.text.clone()).zip(values).collect();
    let with_role = |parameter: bool| {
        book.variables.iter().zip(&values).filter(move |(rule, _)| (rule.role == Role::Param) == parameter)
    };
    let parameters: Vec<(ArcStr, Value)> = with_role(true).map(|(_, named)| named.clone()).collect();
    let starting_values: Vec<Value> = with_role(false).map(|(_, (_, value))| value.clone()).collect();

    let traits = [players.into(), strategy_names.clone()]
        .into_iter()
        .chain(parameters.iter().map(|(_, value)| value.clone()));
    let fits = |program: &Program| {
        program
            .variables
            .iter()
            .zip(&starting_values)
            .all(|(variable, value)| shape::fits(&variable.shape, &Operand::Constant(value.clone())))
    };
    let design = Design {
        book,
        outer,
        parameters: &parameters,
        starting_values: &starting_values,
        players: &seats.names,
        strategies: &strategies,
        aim,
    };
    let compile = || rules::compile(&design, evaluator.budget()).map(|program| Some(Arc::new(program)));
    let relative = givens.family.relative(traits.collect(), fits, compile)?;
    let program = relative.program.clone().expect("written rules are compiled");
    let rules = Rules {
        program: program.clone(),
        starting_values,
        first: seats.first,
        is_as_declared: replaced.is_empty(),
    };
    let chooser = Chooser::new(Rulers::Written(Arc::new(rules)), relative);
    Ok(Engine::Written(
        seats,
        Arc::new(Written { chooser, program, values, contents, strategies: strategy_names }),
    ))
}

fn aim(book: &Rulebook, givens: &Givens, seats: &Seats) -> Result<Objective> {
    let Some(rule) = book.aims.first() else { return Ok(Objective::Win) };
    if seats.names.len() > 1 {
        return Err(Diagnostic::new(Code::SetupInvalid, "only a game for one can aim at a mean")
            .label(rule.span, "this aims at a mean")
            .label(givens.required("players").span, "but there are several players")
            .with_help("let them compete with an ending such as `highest score wins if …`"));
    }
    let of = match rule.counter() {
        Some("rolls") => Measure::Count(Reward::ROLLS),
        Some(_) => Measure::Count(Reward::TURNS),
        None => Measure::Score,
    };
    Ok(Objective::Mean { of, maximise: rule.maximise })
}

fn final_values(play: &Play) -> Result<Value, Fault> {
    let program = &play.game().written().program;
    let fields = program.variables.iter().map(|variable| variable.name.clone()).collect();
    Ok(Value::Record(Record::new(fields, program.values_in(play.position())?, None)?))
}

pub(super) fn log_row<'a>(
    program: &'a Program,
    name_of: &'a MoveNames<'a>,
    names: &'a [Value],
) -> play::Row<'a> {
    let columns = ["turn", "player", "move", "rolled"].map(ArcStr::from).into_iter();
    let fields: Arc<[ArcStr]> =
        columns.chain(program.variables.iter().map(|variable| variable.name.clone())).collect();
    Box::new(move |_, Step { before, after, rolled, chosen, turn }| {
        let Some(chosen) = chosen else { return Ok(None) };
        let player = names[before[MOVER] as usize].clone();
        let mut values =
            vec![(*turn).into(), player, name_of(*chosen, before)?, List::new(rolled.to_vec())?.into()];
        values.extend(program.values_in(after)?);
        Ok(Some(Value::Record(Record::new(fields.clone(), values, None)?)))
    })
}
