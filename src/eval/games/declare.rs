//! Declarations and `with`: gathers the settings, and says which are unknown, repeated or missing.

use std::sync::Arc;

use super::given::{Given, Givens};
use super::written::Book;
use super::{Declared, Kind, Setting, board};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Evaluator;
use crate::eval::hints::foreign;
use crate::eval::rules::start::Replacement;
use crate::solve::analysis::Precision;
use crate::span::Span;
use crate::syntax::tree::{Argument, Declaration, Expr, Name, StatementKind, VariableRule};
use crate::value::Value;
use crate::words;

impl Evaluator<'_> {
    /// `statement` is that of the declaration.
    pub(in crate::eval) fn declare(
        &mut self,
        declaration: &Declaration,
        statement: &StatementKind,
    ) -> Result<Value> {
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

    pub(in crate::eval) fn with(
        &mut self,
        game: &Value,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Value> {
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
pub(in crate::eval) fn setting_errors(declaration: &Declaration, most: usize) -> Vec<Diagnostic> {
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
pub(in crate::eval) fn takes_the_word(setting: &str, word: &str, resembles_a_name: bool) -> bool {
    match setting {
        "overshoot" => {
            !resembles_a_name || board::OVERSHOOTS.iter().any(|(name, _)| name.eq_ignore_ascii_case(word))
        }
        "players" | "first" | "rules" | "strategy" => !resembles_a_name,
        _ => false,
    }
}

impl Kind {
    pub(super) fn missing_setting(&self, Setting { name, example, .. }: &Setting, at: Span) -> Diagnostic {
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
