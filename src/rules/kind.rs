//! `game` as a kind of game: its settings, and building one from its rules.

use std::sync::Arc;

use super::compile::{compile, compile_question};
use super::finals::{QUERIES, SIMULATION_QUERIES};
use super::lower::Instance;
use super::machine::{CompiledGame, Program};
use super::play::PLAY_QUERIES;
use super::questions::{PositionCache, QUESTIONS, SIMULATION_QUESTIONS, usage};
use super::start::starting_values;
use super::tallies::{self, Tallies};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::declaration::{
    Book, Declared, EVERY_GAME, Game, Kind, KindHelps, Question, Replacement, Setting, SettingValue, Settings,
};
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::{Evaluated, MapError};
use crate::games::turns::{self, Chooser, InTurns, Seats, SolutionCache, play, seats, simulation};
use crate::solve::chain::Reward;
use crate::solve::memo::Memo;
use crate::solve::{Measure, Objective, Strategy};
use crate::span::Span;
use crate::syntax::tree::{ExprKind, Role, Rulebook};
use crate::value::{List, Value};

pub(crate) static KIND: Kind = Kind {
    keyword: "game",
    noun: "a game",
    summary: "Rules of your own: parameters, variables, moves, endings and strategies. Parameters and starting values read back, and `with` replaces them, as if they were settings.",
    sample: "game greed { shared pot = 0; move add if pot < 9 { pot += roll(d4); nobody wins if pot == 4 }; move keep { mover wins }; maximise pot }",
    settings: SETTINGS,
    queries: &[&turns::QUERIES, &QUERIES, &QUESTIONS, &EVERY_GAME],
    play_queries: &[&play::QUERIES, &PLAY_QUERIES],
    simulation_queries: &[&simulation::QUERIES, &SIMULATION_QUERIES, &SIMULATION_QUESTIONS],
    build: |settings, evaluator, parent| {
        build(settings, evaluator, parent).map_error(|error| {
            if let Some((parent, replacement)) = parent.and_then(|it| Some((it, unbagged(it, settings)?))) {
                return explain_unbagged(parent, replacement, error);
            }
            match parent.and_then(|it| flattened(it, settings)) {
                Some(replacement) => explain_flattened(replacement, error),
                None => error,
            }
        })
    },
    begin: turns::begin,
    picture: None,
    workbook: None,
    helps: KindHelps {
        text_settings: &[("players", &[]), ("first", &[]), ("strategy", &[])],
        ..KindHelps::GENERAL
    },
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
        read: |game, _| Ok(written(game).strategy_names.clone()),
    },
    Setting {
        name: "setup",
        default: Some("true"),
        summary: "With `false`, the game's `setup` is left out, and play begins with the starting values.",
        example: "false",
        read: |game, _| Ok(written(game).runs_setup.into()),
    },
];

pub(super) struct WrittenGame {
    pub chooser: Chooser,
    pub rules: Arc<CompiledGame>,
    /// The parameters and the starting values, as they read back.
    values: List,
    strategy_names: Value,
    strategies: Vec<(Strategy, usize)>,
    runs_setup: bool,
    /// Whether it has a `setup`, and no parameter or variable of that name.
    shows_setup: bool,
    /// What `final` gives, by precision.
    pub finals: [Memo<Value>; 2],
    pub positions: [PositionCache; 2],
}

impl Game for WrittenGame {
    fn uses(&self, setting: &str) -> bool {
        setting != "setup" || self.shows_setup
    }

    fn own_values(&self) -> Option<&List> {
        Some(&self.values)
    }

    fn compile(&self, settings: &Settings, question: &Question, evaluator: &mut Evaluator) -> Evaluated {
        let compiled = self.with_instance(settings, |instance| {
            compile_question(
                &Instance { question: Some(question), ..instance },
                question,
                &self.rules,
                evaluator,
            )
        });
        Ok(Value::object(Arc::new(compiled?)))
    }

    fn usage(&self, declared: &Declared, span: Span, evaluator: &mut Evaluator) -> Evaluated {
        usage(declared, span, evaluator)
    }
}

impl WrittenGame {
    /// Gives `work` what this game was compiled from.
    pub fn with_instance<T>(&self, settings: &Settings, work: impl FnOnce(Instance) -> T) -> T {
        let Book { rules: book, outer, resolution, .. } = settings.book.as_ref().expect("a `game` has rules");
        let Program { players, aim, .. } = &*self.rules.program;
        let (values, strategies) = (&self.values.iter().collect::<Vec<_>>(), &self.strategies);
        work(Instance { book, resolution, outer, values, players, strategies, aim: *aim, question: None })
    }
}

pub(super) fn written(game: &Declared) -> &WrittenGame {
    game.turn_game()
}

/// An `each` variable that holds a list for each player in `parent`, and is given one flat list in `settings`.
fn flattened<'a>(parent: &Declared, settings: &'a Settings) -> Option<&'a Replacement> {
    let is_nested = |value: &Value| Some(value.as_list()?.iter().next()?.as_list().is_some());
    settings.book.as_ref()?.replaced.iter().find(|new| {
        parent.is_each(&new.name.text) == Some(true)
            && parent.own_value(&new.name.text).and_then(|old| is_nested(&old)) == Some(true)
            && is_nested(&new.value) == Some(false)
    })
}

/// A variable that holds a bag in `parent`, and is given something without one in `settings`.
fn unbagged<'a>(parent: &Declared, settings: &'a Settings) -> Option<&'a Replacement> {
    let has_bag = |value: &Value| {
        let first = value.as_list().and_then(|list| list.iter().next());
        matches!(first.as_ref().unwrap_or(value), Value::Bag(_))
    };
    settings.book.as_ref()?.replaced.iter().find(|new| {
        parent.is_each(&new.name.text).is_some()
            && parent.own_value(&new.name.text).is_some_and(|old| has_bag(&old))
            && !has_bag(&new.value)
    })
}

fn explain_unbagged(
    parent: &Declared,
    Replacement { name, span, .. }: &Replacement,
    error: Diagnostic,
) -> Diagnostic {
    let is_here = error.0.labels.iter().any(|label| label.span == *span);
    if !is_here && !error.is(Code::Type) {
        return error;
    }
    let error = if is_here { error } else { error.label(*span, "this is no bag") };
    let name = &name.text;
    error.with_help(match parent.is_each(name) {
        Some(true) => format!(
            "`{name}` is declared as a bag: give one for all, as in `{name}: bag(…)`, or one for each seat, as in `{name}: [bag(…), …]`"
        ),
        _ => format!("`{name}` is declared with `bag(…)`, so put its items in one here too"),
    })
}

fn explain_flattened(Replacement { name, value, span }: &Replacement, error: Diagnostic) -> Diagnostic {
    let is_here = error.0.labels.iter().any(|label| label.span == *span);
    if !is_here && !error.is(Code::Type) {
        return error;
    }
    let error = if is_here { error } else { error.label(*span, "this gives each player one of its items") };
    let (name, own) = (&name.text, value.brief());
    error.with_help(format!(
        "`{name}` is a list for each player, so give a list of lists in seat order: `{name}: [{own}, …]`"
    ))
}

fn build(
    settings: &Settings,
    evaluator: &mut Evaluator,
    parent: Option<&Declared>,
) -> Evaluated<Arc<dyn Game>> {
    let declared @ Book { rules: book, outer, resolution, replaced } =
        settings.book.as_ref().expect("a `game` has rules");
    let seats = Seats::new(settings, 1)?;
    let (players, aim) =
        (List::new(seats.names.iter().cloned().map(Value::text).collect())?, aim(book, settings, &seats)?);
    let own = book
        .strategies
        .iter()
        .enumerate()
        .map(|(index, own)| (own.name.text.as_str(), (Strategy::Own, index)));
    let known: Vec<_> =
        [("best", (Strategy::Best, 0)), ("random", (Strategy::Random, 0))].into_iter().chain(own).collect();
    let chosen =
        |setting: SettingValue| setting.per_player(players.len(), |strategy| strategy.choice(&known));
    let strategies = settings.get("strategy").map_or(Ok(vec![known[0].1; players.len()]), chosen)?;
    let name_of = |strategy| {
        Value::text(known.iter().find(|(_, known)| known == strategy).map_or("", |(name, _)| name))
    };
    let strategy_names = Value::from(List::new(strategies.iter().map(name_of).collect())?);

    let values = starting_values(evaluator, declared, &players)?;
    let with_role = |parameter: bool| {
        let named = book.variables.iter().zip(&values);
        named
            .filter(move |(rule, _)| !rule.is_tally && (rule.role == Role::Param) == parameter)
            .map(|(_, value)| value.clone())
    };
    let starting_values: Vec<Value> = with_role(false).collect();
    let key = [players.into(), strategy_names.clone()].into_iter().chain(with_role(true));
    let instance = Instance {
        book,
        resolution,
        outer,
        values: &values,
        players: &seats.names,
        strategies: &strategies,
        aim,
        question: None,
    };
    let (program, solution) = settings.shared::<SolutionCache<Arc<Program>>>().get(
        key.collect(),
        |program: &Arc<Program>| program.accepts(&starting_values),
        || compile(&instance, evaluator).map(Arc::new),
    )?;
    let runs_setup = settings.get("setup").map_or(Ok(true), |setting| setting.truth())?;
    let as_declared = parent.filter(|_| !replaced.is_empty() || !runs_setup).map(|parent| {
        let rules = &written(parent).rules;
        rules.declared.as_ref().unwrap_or(rules).clone()
    });
    let tallies = Tallies::new(book, &values, seats.names.len())?;
    let rules =
        Arc::new(CompiledGame::new(program, &starting_values, tallies, seats.first, runs_setup, as_declared));
    let chooser = Chooser::new(rules.clone(), solution);
    let solver = Arc::new(chooser.clone());
    let game = WrittenGame {
        chooser,
        rules,
        values: List::new(values)?,
        strategy_names,
        strategies,
        runs_setup,
        shows_setup: !book.setups.is_empty() && book.variables.iter().all(|rule| rule.name.text != "setup"),
        finals: Default::default(),
        positions: Default::default(),
    };
    Ok(InTurns::build(seats, solver, game, parent))
}

fn aim(book: &Rulebook, settings: &Settings, seats: &Seats) -> Result<Objective> {
    let Some(rule) = book.aims.first() else { return Ok(Objective::Win) };
    let (players, name) =
        (seats.names.len(), if let ExprKind::Name(name) = &rule.value.kind { Some(name) } else { None });
    let named = book.variables.iter().enumerate().find(|(_, variable)| Some(&variable.name.text) == name);
    if let Some((index, tally)) = named.filter(|(_, variable)| variable.is_tally) {
        let number = tallies::number_of(book, index, players);
        let of = if tally.role == Role::Each {
            Measure::OwnTally(number)
        } else {
            Measure::Total(Reward::tally(number))
        };
        return Ok(Objective::Mean { of, maximise: rule.maximise });
    }
    if players > 1 {
        let variable = named.map(|(_, variable)| variable).filter(|variable| variable.role != Role::Param);
        let name = variable.map_or("points", |variable| &variable.name.text);
        let each = if variable.is_some_and(|variable| variable.role == Role::Shared) { "" } else { "each " };
        let verb = if rule.maximise { "maximise" } else { "minimise" };
        return Err(Diagnostic::new(Code::SetupInvalid, "several players can aim only at the mean of a tally")
            .label(rule.span, "this aims at something else")
            .label(settings.required("players").span, "and there are several players")
            .with_help(format!(
                "add what counts to `{each}tally {name} = 0` and write `{verb} {name}`, or let them compete with an ending such as `highest score wins if …`"
            )));
    }
    let of = match rule.counter() {
        Some("rolls") => Measure::Total(Reward::ROLLS),
        Some(_) => Measure::Total(Reward::TURNS),
        None => Measure::Score,
    };
    Ok(Objective::Mean { of, maximise: rule.maximise })
}
