//! Declarations and `with`: gathers the settings, and says which are unknown, repeated or missing.

use std::sync::Arc;

use super::declared::{Book, Declared, Kind, Replacement, Setting, Settings};
use super::setting_value::Given;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::builtins::Builtins;
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::{Evaluated, MapError};
use crate::resolve::Resolution;
use crate::span::Span;
use crate::syntax::tree::{Argument, Declaration, Expr, Name, VariableRule};
use crate::value::Value;
use crate::words;

impl Evaluator<'_> {
    pub(in crate::eval) fn declare(
        &mut self,
        kind: &'static Kind,
        declaration: &Declaration,
        resolution: Resolution,
    ) -> Evaluated {
        let Name { text: name, span } = declaration.name.clone();
        let mut settings = Settings { kind, name, given: vec![], book: None, shared: Arc::default() };
        self.give(&mut settings, declaration.settings.iter().map(|(name, value)| (name, value)))?;
        let is_missing =
            |setting: &&Setting| setting.default.is_none() && settings.get(setting.name).is_none();
        if let Some(setting) = kind.settings().find(is_missing) {
            return Err(kind.missing_setting(setting, span).into());
        }
        settings.book = declaration.rules.clone().map(|rules| Book {
            rules,
            outer: Arc::new(self.globals_in(&resolution)),
            resolution: Arc::new(resolution),
            replaced: vec![],
        });
        self.build(settings, None)
    }

    pub(in crate::eval) fn with(&mut self, game: &Value, arguments: &[Argument], span: Span) -> Evaluated {
        let game: &Declared = game.as_object().expect("a query is found by its receiver");
        if let Some(unnamed) = arguments.iter().find(|argument| argument.name.is_none()) {
            let Setting { name, example, .. } = game.kind().settings[0];
            return Err(Diagnostic::new(Code::Arguments, "`with` needs the name of each setting")
                .label(unnamed.value.span, "which setting is this?")
                .with_help(format!("write it like `with({name}: {example})`"))
                .into());
        }
        let mut settings = game.settings.clone();
        self.give(
            &mut settings,
            arguments.iter().filter_map(|argument| Some((argument.name.as_ref()?, &argument.value))),
        )?;
        self.build(settings, Some(game)).map_error(|error| {
            let is_here = error.0.labels.iter().any(|label| span.contains(label.span));
            if is_here { error } else { error.or_at(span).via(span, "with these changes") }
        })
    }

    fn build(&mut self, settings: Settings, parent: Option<&Declared>) -> Evaluated {
        let game = (settings.kind.build)(&settings, self, parent)?;
        Ok(Value::queryable(Declared { settings, game }))
    }

    /// Puts the `written` ones into `settings`, in place of those of the same names.
    fn give<'t>(
        &mut self,
        settings: &mut Settings,
        written: impl Iterator<Item = (&'t Name, &'t Expr)>,
    ) -> Evaluated<()> {
        let mut seen: Vec<&Name> = vec![];
        for (name, expr) in written {
            if let Some(first) = seen.iter().find(|first| first.text == name.text) {
                return Err(repeated_setting(name, first.span).into());
            }
            seen.push(name);
            match (settings.kind.settings().find(|setting| setting.name == name.text), &mut settings.book) {
                (_, Some(book)) if book.rules.variables.iter().any(|rule| rule.name.text == name.text) => {
                    book.replaced.retain(|replaced| replaced.name.text != name.text);
                    book.replaced.push(Replacement {
                        name: name.clone(),
                        value: self.evaluate(expr)?,
                        span: expr.span,
                    });
                }
                (Some(setting), _) => {
                    settings.given.retain(|given| given.name != setting.name);
                    settings.given.push(Arc::new(Given::new(
                        setting.name,
                        setting.example,
                        expr,
                        self.evaluate(expr)?,
                    )));
                }
                (None, book) => {
                    return Err(settings
                        .kind
                        .unknown_setting(
                            name,
                            book.as_ref().map_or(&[], |book| &book.rules.variables),
                            self.builtins,
                        )
                        .into());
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
pub(in crate::eval) fn setting_errors(
    kind: &Kind,
    declaration: &Declaration,
    builtins: &Builtins,
    most: usize,
) -> Vec<Diagnostic> {
    let known = kind.settings().map(|setting| setting.name);
    let (mut errors, mut given, mut misspelt) = (vec![], Vec::<&Name>::new(), vec![]);
    for (name, _) in &declaration.settings {
        if errors.len() >= most {
            break;
        } else if known.clone().all(|known| known != name.text) {
            misspelt.extend(words::nearest(&name.text, known.clone()).or(builtins.our_query(&name.text)));
            errors.push(kind.unknown_setting(name, &[], builtins));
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

impl Kind {
    /// Whether an unknown name in the value of `setting` is most likely a text without its quotes.
    pub(in crate::eval) fn takes_the_word(&self, setting: &str, word: &str, resembles_a_name: bool) -> bool {
        let texts = self.helps.text_settings.iter().find(|(name, _)| *name == setting);
        texts.is_some_and(|(_, texts)| {
            !resembles_a_name || texts.iter().any(|text| text.eq_ignore_ascii_case(word))
        })
    }

    fn missing_setting(&self, Setting { name, example, .. }: &Setting, at: Span) -> Diagnostic {
        Diagnostic::new(Code::SetupMissing, format!("{} needs the setting `{name}`", self.noun))
            .label(at, format!("this has no `{name}`"))
            .with_help(format!("add it, as in `{name}: {example}`"))
    }

    fn unknown_setting(&self, name: &Name, variables: &[VariableRule], builtins: &Builtins) -> Diagnostic {
        let ours = builtins
            .our_query(&name.text)
            .filter(|ours| self.settings().any(|setting| setting.name == *ours));
        let known = self
            .settings()
            .map(|setting| setting.name)
            .chain(variables.iter().map(|rule| rule.name.text.as_str()));
        let listed = format!("its settings are {}", words::names(known.clone(), "and"));
        let is_tried = |tried: &&str| tried.eq_ignore_ascii_case(&name.text);
        let own_help = self.helps.unknown_settings.iter().find(|(names, _)| names.iter().any(is_tried));
        let nearest = words::nearest(&name.text, known).or(ours).filter(|_| own_help.is_none());
        let help = match nearest {
            _ if let Some((_, help)) = own_help => help.to_string(),
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if self.keyword == "game" => {
                format!("{listed}; declare one of your own with `param {} = …`", words::excerpt(&name.text))
            }
            None => listed,
        };
        let message = format!("{} has no setting `{}`", self.noun, words::excerpt(&name.text));
        Diagnostic::new(Code::SetupUnknown, message)
            .label(name.span, "unknown setting")
            .with_help(help)
            .with_fix(name.span, nearest)
    }
}
