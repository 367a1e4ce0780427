//! Turns declarations into games, and holds the queries of each kind.

#[cfg(test)]
mod agreement;
pub(super) mod board;
mod choosing;
mod finals;
mod given;
mod picture;
pub(super) mod play;
mod seats;
pub(super) mod shells;
pub(super) mod simulation;
mod solved;
pub(super) mod supersix;
mod teleporters;
mod titled;
pub(super) mod turns;
mod winner;
pub(super) mod workbook;
pub(super) mod written;

use std::sync::Arc;

use arcstr::ArcStr;
use choosing::Chooser;
use given::{Given, Givens};
pub(super) use play::Play;
use seats::Seats;
pub(super) use simulation::Simulation;
use solved::Solutions;
use written::{Book, Written};

use super::Evaluator;
use super::builtins::{Builtin, Group, Run};
use super::hints::foreign;
use super::rules::start::Replacement;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::games::board::Board;
use crate::games::shells::Shells;
use crate::games::supersix::SuperSix;
use crate::solve::model::Precision;
use crate::span::Span;
use crate::syntax::tree::{Argument, Declaration, Expr, GameKind, Name, StatementKind, VariableRule};
use crate::value::{Fault, List, Object, Value};
use crate::words;

/// A kind of game.
pub(super) struct Kind {
    pub keyword: &'static str,
    /// With its article.
    noun: &'static str,
    pub summary: &'static str,
    /// A declaration, which the examples of the tables use.
    pub sample: &'static str,
    settings: &'static [Setting],
    pub queries: &'static [&'static Group],
    pub play_queries: &'static [&'static Group],
    build: fn(&Givens, &mut Evaluator) -> Result<Engine>,
}

pub(super) struct Setting {
    pub name: &'static str,
    /// For the manual; `None` if it is required.
    pub default: Option<&'static str>,
    pub summary: &'static str,
    pub example: &'static str,
    read: fn(&Declared, &Budget) -> Result<Value, Fault>,
}

pub(super) static KINDS: &[&Kind] = &[&shells::KIND, &supersix::KIND, &board::KIND, &written::KIND];

pub(super) static EVERY_GAME: Group = Group {
    title: "Queries of every game",
    entries: &[Builtin {
        name: "with",
        parameters: &["setting: value, …"],
        summary: "The same declaration with these settings replaced.",
        example: "small.with(last: 20, die: d4).landings",
        run: Run::With,
    }],
};

impl Kind {
    pub fn of(kind: GameKind) -> &'static Kind {
        match kind {
            GameKind::Shells => &shells::KIND,
            GameKind::SuperSix => &supersix::KIND,
            GameKind::Board => &board::KIND,
            GameKind::Written => &written::KIND,
        }
    }

    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + Clone + use<> {
        self.settings.iter()
    }

    #[cfg(test)]
    pub fn sample_name(&self) -> &'static str {
        self.sample.split(' ').nth(1).unwrap_or_default()
    }

    fn missing_setting(&self, Setting { name, example, .. }: &Setting, at: Span) -> Diagnostic {
        Diagnostic::new(Code::SetupMissing, format!("{} needs the setting `{name}`", self.noun))
            .label(at, format!("this has no `{name}`"))
            .with_help(format!("add it, as in `{name}: {example}`"))
    }

    fn unknown_setting(&self, name: &Name, variables: &[VariableRule]) -> Diagnostic {
        let ours =
            foreign::query(&name.text).filter(|ours| self.settings().any(|setting| setting.name == *ours));
        let known = self
            .settings()
            .map(|setting| setting.name)
            .chain(variables.iter().map(|rule| rule.name.text.as_str()));
        let listed = format!("its settings are {}", words::names(known.clone(), "and"));
        let help = match words::nearest(&name.text, known).or(ours) {
            Some("teleporters") if ours.is_some() => {
                let example = "`teleporters: [3 -> 14, 27 -> 8]`";
                format!("those that go up and those that go down are all in one list: {example}")
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if self.keyword == "shells" && matches!(&*name.text, "ball" | "start") => {
                r#"to show where the ball starts, begin with a lift, as in `actions: "1b 12"`"#.into()
            }
            None if self.keyword == "game" => {
                format!("{listed}; declare one of your own with `param {} = …`", words::excerpt(&name.text))
            }
            None => listed,
        };
        let message = format!("{} has no setting `{}`", self.noun, words::excerpt(&name.text));
        Diagnostic::new(Code::SetupUnknown, message).label(name.span, "unknown setting").with_help(help)
    }
}

#[derive(Clone)]
enum Engine {
    Shells(Arc<Shells>),
    /// Under the boxed rules it has choices.
    SuperSix(Seats, Arc<SuperSix>, Option<Chooser>),
    Board(Seats, Arc<Board>),
    Written(Seats, Arc<Written>),
}

/// A game as a value.
#[derive(Clone)]
pub(super) struct Declared {
    pub name: ArcStr,
    /// Settings depend on nothing that can change, so `with` needs their values and not their expressions.
    givens: Givens,
    engine: Engine,
    precision: Precision,
    solutions: Arc<Solutions>,
}

impl Object for Declared {
    fn kind(&self) -> &'static str {
        self.givens.kind.noun
    }

    fn title(&self) -> String {
        format!("{} {}", self.givens.kind.keyword, self.name)
    }

    fn contents(&self) -> Option<&List> {
        self.as_written().map(|written| &written.contents)
    }
}

impl Declared {
    fn build(name: ArcStr, givens: Givens, precision: Precision, evaluator: &mut Evaluator) -> Result<Value> {
        givens.check_required()?;
        let engine = (givens.kind.build)(&givens, evaluator)?;
        Ok(Value::object(Self { name, givens, engine, precision, solutions: Arc::default() }))
    }

    pub fn kind(&self) -> &'static Kind {
        self.givens.kind
    }

    /// The parameters and the starting values of a `game`.
    fn own_values(&self) -> &[(ArcStr, Value)] {
        self.as_written().map_or(&[], |written| &written.values)
    }

    /// All that `with` takes.
    pub fn setting_names(&self) -> Vec<String> {
        let own = self.own_values().iter().map(|(name, _)| name.to_string());
        self.kind().settings().map(|setting| setting.name.into()).chain(own).collect()
    }

    /// The names of the strategies of a `game`.
    pub fn strategy_names(&self) -> Vec<String> {
        self.givens
            .book
            .iter()
            .flat_map(|book| &book.rules.strategies)
            .map(|own| own.name.text.to_string())
            .collect()
    }

    /// Reads a setting back, if there is one of that name.
    pub fn setting(&self, name: &str, budget: &Budget) -> Option<Result<Value, Fault>> {
        let own = self.own_values().iter().find(|(own, _)| own == name).map(|(_, value)| Ok(value.clone()));
        own.or_else(|| {
            self.kind()
                .settings()
                .find(|setting| setting.name == name)
                .map(|setting| (setting.read)(self, budget))
        })
    }

    /// Those that apply to it.
    pub fn settings(&self, budget: &Budget) -> Result<Vec<(ArcStr, Value)>, Fault> {
        let applies =
            |setting: &&Setting| self.chooser().is_some() || !supersix::BOXED_ONLY.contains(&setting.name);
        let read = |setting: &Setting| Ok((setting.name.into(), (setting.read)(self, budget)?));
        self.kind()
            .settings()
            .filter(applies)
            .map(read)
            .chain(self.own_values().iter().cloned().map(Ok))
            .collect()
    }
}

impl Evaluator<'_> {
    /// `statement` is that of the declaration.
    pub(super) fn declare(&mut self, declaration: &Declaration, statement: &StatementKind) -> Result<Value> {
        let (kind, at) = (Kind::of(declaration.kind), declaration.name.span);
        let mut givens = Givens { kind, at, list: vec![], book: None, family: Arc::default() };
        self.give(&mut givens, declaration.settings.iter().map(|(name, value)| (name, value)))?;
        givens.book = declaration.rules.clone().map(|rules| Book {
            rules,
            outer: Arc::new(self.capture(statement)),
            replaced: vec![],
        });
        Declared::build(declaration.name.text.clone(), givens, Precision::Floating, self)
    }

    pub(super) fn with(&mut self, game: &Value, arguments: &[Argument], span: Span) -> Result<Value> {
        let game: &Declared = game.as_object().expect("a query is found by its receiver");
        if let Some(unnamed) = arguments.iter().find(|argument| argument.name.is_none()) {
            let Setting { name, example, .. } = game.kind().settings[0];
            return Err(Diagnostic::new(Code::Arguments, "`with` needs the name of each setting")
                .label(unnamed.value.span, "which setting is this?")
                .with_help(format!("write it like `with({name}: {example})`")));
        }
        let mut givens = Givens { at: span, ..game.givens.clone() };
        self.give(
            &mut givens,
            arguments.iter().filter_map(|argument| Some((argument.name.as_ref()?, &argument.value))),
        )?;
        let flattened = game.flattened(&givens);
        Declared::build(game.name.clone(), givens, game.precision, self).map_err(|error| {
            let error = match flattened {
                Some(flattened) => flattened.explain(error),
                None => error,
            };
            let is_here = error.0.labels.iter().any(|label| span.contains(label.span));
            if is_here { error } else { error.or_at(span).via(span, "with these changes") }
        })
    }

    /// Puts `settings` into `givens`, in place of those of the same names.
    fn give<'t>(
        &mut self,
        givens: &mut Givens,
        settings: impl Iterator<Item = (&'t Name, &'t Expr)>,
    ) -> Result<()> {
        let mut seen: Vec<&Name> = vec![];
        for (name, expr) in settings {
            if let Some(first) = seen.iter().find(|first| first.text == name.text) {
                return Err(repeated_setting(name, first.span));
            }
            seen.push(name);
            match (givens.kind.settings().find(|setting| setting.name == name.text), &mut givens.book) {
                (Some(setting), _) => {
                    givens.list.retain(|given| given.setting.name != setting.name);
                    givens.list.push(Arc::new(Given::new(setting, expr, self.evaluate(expr)?)));
                }
                (None, Some(book)) if book.rules.variables.iter().any(|rule| rule.name.text == name.text) => {
                    book.replaced.retain(|replaced| replaced.name.text != name.text);
                    book.replaced.push(Replacement {
                        name: name.clone(),
                        value: self.evaluate(expr)?,
                        span: expr.span,
                    });
                }
                (None, book) => {
                    return Err(givens
                        .kind
                        .unknown_setting(name, book.as_ref().map_or(&[], |book| &book.rules.variables)));
                }
            }
        }
        Ok(())
    }
}

fn repeated_setting(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::new(Code::SetupDuplicate, format!("`{}` is set twice", name.text))
        .label(name.span, "set again here")
        .label(first, "first set here")
        .with_help("keep one of them; to try another value, use `.with(…)`")
}

/// Up to `most` unknown, repeated and missing settings, found without evaluating any.
pub(super) fn setting_errors(declaration: &Declaration, most: usize) -> Vec<Diagnostic> {
    let kind = Kind::of(declaration.kind);
    let known = kind.settings().map(|setting| setting.name);
    let (mut errors, mut given, mut misspelt) = (vec![], Vec::<&Name>::new(), vec![]);
    for (name, _) in &declaration.settings {
        if errors.len() >= most {
            break;
        } else if known.clone().all(|known| known != name.text) {
            misspelt.extend(words::nearest(&name.text, known.clone()).or(foreign::query(&name.text)));
            errors.push(kind.unknown_setting(name, &[]));
        } else if let Some(first) = given.iter().find(|first| first.text == name.text) {
            errors.push(repeated_setting(name, first.span));
        } else {
            given.push(name);
        }
    }
    let missing = kind.settings().filter(|setting| {
        setting.default.is_none()
            && given.iter().all(|name| name.text != setting.name)
            && !misspelt.contains(&setting.name)
    });
    errors.extend(missing.map(|setting| kind.missing_setting(setting, declaration.name.span)));
    errors.truncate(most);
    errors
}

/// Whether an unknown name in the value of `setting` is most likely a text without its quotes.
pub(super) fn takes_the_word(setting: &str, word: &str, resembles_a_name: bool) -> bool {
    match setting {
        "overshoot" => {
            !resembles_a_name || board::OVERSHOOTS.iter().any(|(name, _)| name.eq_ignore_ascii_case(word))
        }
        "players" | "first" | "rules" | "strategy" => !resembles_a_name,
        _ => false,
    }
}

/// Whether `receiver` is a game whose plays answer `query`.
pub(super) fn play_would_answer(receiver: &Value, query: &str) -> bool {
    let groups = receiver.as_object::<Declared>().map_or(&[][..], |game| game.kind().play_queries);
    groups.iter().flat_map(|group| group.entries).any(|entry| entry.name == query)
}
