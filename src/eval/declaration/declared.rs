//! The kinds of game, and a declared game as a value.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;
use foldhash::HashMap;

use super::interactive::Begin;
use super::setting_value::{Given, SettingValue};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::builtins::{Builtin, Expression, Group, Run};
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::Evaluated;
use crate::eval::object::{CHOOSE_A_PART, Queryable, Saved};
use crate::eval::present;
use crate::eval::scope::Binding;
use crate::report::layout::Block;
use crate::report::{Item, Page, text};
use crate::resolve::Resolution;
use crate::span::Span;
use crate::syntax::tree::{Expr, Name, Role, Rulebook};
use crate::value::{Fault, List, Record, Value};

/// A kind of game.
pub(crate) struct Kind {
    pub keyword: &'static str,
    /// With its article.
    pub noun: &'static str,
    pub summary: &'static str,
    /// A declaration, which the examples of the tables use.
    pub sample: &'static str,
    pub settings: &'static [Setting],
    pub queries: &'static [&'static Group],
    pub play_queries: &'static [&'static Group],
    pub simulation_queries: &'static [&'static Group],
    pub build: Build,
    pub begin: Begin,
    /// Draws a game as SVG.
    pub picture: Option<Draw>,
    /// Makes a spreadsheet of a game or of a play of one, given the seed of the run.
    pub workbook: Option<WriteWorkbook>,
    pub helps: KindHelps,
}

/// The last argument is the game that `with` is changing. Each required setting is there.
type Build = fn(&Settings, &mut Evaluator, Option<&Declared>) -> Evaluated<Arc<dyn Game>>;
type Draw = fn(&Declared, &Budget) -> Result<String, Fault>;
type WriteWorkbook = fn(&Value, u64, &Budget) -> Result<Vec<u8>, Fault>;

/// What a kind of game adds to the helps of errors.
pub(crate) struct KindHelps {
    /// The settings that take a text, each with its texts if those are fixed. They are often written without quotes.
    pub text_settings: &'static [(&'static str, &'static [&'static str])],
    /// For names that people try as settings.
    pub unknown_settings: &'static [(&'static [&'static str], &'static str)],
    /// For a format that cannot hold the game.
    pub saving: &'static str,
}

impl KindHelps {
    pub const GENERAL: Self = Self { text_settings: &[], unknown_settings: &[], saving: CHOOSE_A_PART };
}

pub(crate) struct Setting {
    pub name: &'static str,
    /// For the manual; `None` if it is required.
    pub default: Option<&'static str>,
    pub summary: &'static str,
    pub example: &'static str,
    pub read: fn(&Declared, &Budget) -> Result<Value, Fault>,
}

pub(crate) static EVERY_GAME: Group = Group {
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
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + Clone + use<> {
        self.settings.iter()
    }

    #[cfg(test)]
    pub fn sample_name(&self) -> &'static str {
        self.sample.split(' ').nth(1).unwrap_or_default()
    }
}

/// What a kind builds from its settings. Its queries get their own type back from `Declared::game`.
pub(crate) trait Game: Any + Send + Sync {
    /// Whether a setting has any effect here, and so is shown.
    fn uses(&self, _setting: &str) -> bool {
        true
    }

    /// The values of the parameters and variables of its `Book` at the start, in their order.
    fn own_values(&self) -> Option<&List> {
        None
    }

    /// The expression of `question`, as the value that a `Run::Question` is given.
    fn compile(&self, _: &Settings, _question: &Question, _: &mut Evaluator) -> Evaluated {
        unreachable!("only a game with rules has such queries")
    }

    /// The answer to `Run::Usage`, which is asked at `span` of the `declared` game that this is behind.
    fn usage(&self, _declared: &Declared, _span: Span, _: &mut Evaluator) -> Evaluated {
        unreachable!("only a game with rules has this query")
    }
}

/// The expression of a question about the course of a game, with what its names stand for.
pub(crate) struct Question<'a> {
    pub expr: &'a Expr,
    pub takes: Expression,
    pub resolution: Resolution,
    /// Those that it takes from the place where it is asked.
    pub outer: HashMap<ArcStr, Binding>,
}

/// A declaration as the script gave it. Settings depend on nothing that can change, so `with` needs their values
/// and not their expressions.
#[derive(Clone)]
pub(crate) struct Settings {
    pub kind: &'static Kind,
    /// That of the game.
    pub name: ArcStr,
    pub(super) given: Vec<Arc<Given>>,
    /// For a declaration with rules.
    pub book: Option<Book>,
    pub(super) shared: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

/// The rules as they were declared, and what `with` has replaced in them.
#[derive(Clone)]
pub(crate) struct Book {
    pub rules: Arc<Rulebook>,
    pub resolution: Arc<Resolution>,
    pub outer: Arc<HashMap<ArcStr, Binding>>,
    pub replaced: Vec<Replacement>,
}

/// A parameter or a starting value that `with` has replaced.
#[derive(Clone)]
pub(crate) struct Replacement {
    pub name: Name,
    pub value: Value,
    pub span: Span,
}

impl Settings {
    pub fn get(&self, name: &str) -> Option<SettingValue<'_>> {
        self.given.iter().find(|given| given.name == name).map(|given| given.value())
    }

    pub fn required(&self, name: &str) -> SettingValue<'_> {
        self.get(name).expect("required settings are checked first")
    }

    /// A cache that a declaration shares with all that `with` makes of it.
    pub fn shared<T: Any + Send + Sync + Default>(&self) -> &T {
        let shared = self.shared.get_or_init(|| Box::new(T::default()));
        shared.downcast_ref().expect("a kind of game has one type of cache")
    }
}

/// A game as a value.
pub(crate) struct Declared {
    pub settings: Settings,
    pub(super) game: Arc<dyn Game>,
}

impl Declared {
    pub fn kind(&self) -> &'static Kind {
        self.settings.kind
    }

    pub fn name(&self) -> &ArcStr {
        &self.settings.name
    }

    pub fn game<T: Game>(&self) -> &T {
        let game: &dyn Any = &*self.game;
        game.downcast_ref().expect("a query is found by its receiver")
    }

    /// The same declaration, with another `game` behind it.
    pub fn with_game(&self, game: impl Game) -> Value {
        Value::queryable(Self { settings: self.settings.clone(), game: Arc::new(game) })
    }

    pub(in crate::eval) fn compile(&self, question: &Question, evaluator: &mut Evaluator) -> Evaluated {
        self.game.compile(&self.settings, question, evaluator)
    }

    pub(in crate::eval) fn usage(&self, span: Span, evaluator: &mut Evaluator) -> Evaluated {
        self.game.usage(self, span, evaluator)
    }

    fn rules(&self) -> Option<&Rulebook> {
        self.settings.book.as_ref().map(|book| &*book.rules)
    }

    /// The parameters and the starting values of its rules.
    pub fn own_values(&self) -> impl Iterator<Item = (&ArcStr, Value)> {
        let names = self.rules().into_iter().flat_map(|rules| &rules.variables).map(|rule| &rule.name.text);
        names.zip(self.game.own_values().into_iter().flat_map(List::iter))
    }

    pub fn own_value(&self, name: &str) -> Option<Value> {
        self.own_values().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Whether each player has their own, if its rules have a variable of that name.
    pub fn is_each(&self, variable: &str) -> Option<bool> {
        let role = self.rules()?.variables.iter().find(|rule| rule.name.text == variable)?.role;
        (role != Role::Param).then_some(role == Role::Each)
    }

    pub fn has_let(&self, name: &str) -> bool {
        self.rules().is_some_and(|rules| rules.lets.iter().any(|rule| rule.name.text == name))
    }

    /// The names that its rules declare, under their headings.
    pub fn outline(&self) -> Vec<(&'static str, Vec<String>)> {
        let Some(rules) = self.rules() else { return vec![] };
        let with_role = |role, is_tally| {
            let variables =
                rules.variables.iter().filter(|rule| (rule.role, rule.is_tally) == (role, is_tally));
            variables.map(|rule| rule.name.text.to_string()).collect()
        };
        vec![
            ("parameters", with_role(Role::Param, false)),
            ("shared variables", with_role(Role::Shared, false)),
            ("variables for each player", with_role(Role::Each, false)),
            ("tallies", with_role(Role::Shared, true)),
            ("tallies for each player", with_role(Role::Each, true)),
            ("lets", rules.lets.iter().map(|rule| rule.name.text.to_string()).collect()),
            ("procedures", rules.procedures.iter().map(|rule| rule.name.text.to_string()).collect()),
            ("moves", rules.moves.iter().map(|rule| rule.name.text.to_string()).collect()),
        ]
    }

    /// Those that its rules declare.
    pub fn strategy_names(&self) -> Vec<String> {
        self.rules().iter().flat_map(|rules| &rules.strategies).map(|own| own.name.text.to_string()).collect()
    }

    /// All that `with` takes.
    pub fn setting_names(&self) -> Vec<String> {
        let own = self.own_values().map(|(name, _)| name.to_string());
        self.kind().settings().map(|setting| setting.name.into()).chain(own).collect()
    }

    /// Reads a setting back, if there is one of that name.
    pub fn setting(&self, name: &str, budget: &Budget) -> Option<Result<Value, Fault>> {
        let built_in = || self.kind().settings().find(|setting| setting.name == name);
        self.own_value(name).map(Ok).or_else(|| Some((built_in()?.read)(self, budget)))
    }

    pub fn has_play_query(&self, name: &str) -> bool {
        self.kind().play_queries.iter().flat_map(|group| group.entries).any(|entry| entry.name == name)
    }
}

impl Queryable for Declared {
    fn noun(&self) -> &'static str {
        self.kind().noun
    }

    fn title(&self) -> String {
        format!("{} {}", self.kind().keyword, self.name())
    }

    fn contents(&self) -> Option<&List> {
        self.game.own_values()
    }

    fn queries(&self) -> &'static [&'static Group] {
        self.kind().queries
    }

    fn page(&self, _: &Value, budget: &Budget) -> Result<Page> {
        let used = self.kind().settings().filter(|setting| self.game.uses(setting.name));
        let built_in = used.map(|setting| Ok((setting.name.into(), (setting.read)(self, budget)?)));
        let own = self.own_values().map(|(name, value)| Ok((name.clone(), value)));
        let (names, values): (Vec<ArcStr>, Vec<Value>) = built_in.chain(own).collect::<Result<_, Fault>>()?;
        let items = values.iter().map(|value| present::item(value, budget)).collect::<Result<_>>()?;
        let (tag, title, settings) =
            (self.kind().keyword, self.title(), Record::new(names.into(), values, None)?);
        Ok(Page {
            tag,
            file_entry: Some(("kind", Value::text(tag))),
            entries: vec![
                ("name", Item::Plain(Value::text(self.name().clone()))),
                ("settings", Item::Record(settings.clone(), items)),
            ],
            layout: Box::new(move |width| vec![Block::Code(text::block(&title, &settings, width))]),
        })
    }

    fn picture(&self, _: &Value, budget: &Budget) -> Saved<String> {
        self.kind().picture.map(|draw| draw(self, budget)).transpose()
    }

    fn workbook(&self, this: &Value, seed: u64, budget: &Budget) -> Saved<Vec<u8>> {
        self.kind().workbook.map(|write| write(this, seed, budget)).transpose()
    }

    fn saving_help(&self) -> &'static str {
        self.kind().helps.saving
    }
}
