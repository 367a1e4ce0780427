//! Tells the REPL about a session's values, for completion and `:help`.

use std::time::Duration;

use super::games::Declared;
use super::scope::Binding;
use super::{Context, Evaluator, Scope, builtins, present, reference};
use crate::host::Silent;
use crate::report::Shown;
use crate::syntax::Dialect;
use crate::syntax::tree::StatementKind;
use crate::value::Value;
use crate::words;

/// Pressing Tab must not feel like waiting.
const PATIENCE: Duration = Duration::from_millis(200);

/// The value of the expression `text`, if it has one and that is quick to find. Changes nothing.
pub(crate) fn glance(text: &str, scope: &Scope, context: &Context) -> Option<Value> {
    let (mut scope, mut context) = (scope.clone(), context.clone());
    context.budget.interrupted = Default::default();
    context.budget.watcher = None;
    context.budget.only_checking = true;
    context.budget.start_clock(Some(PATIENCE));
    let script = context.parse("", None, text.into(), Dialect::Interactive).ok()?;
    let StatementKind::Bare(expr) = &script.statements.first()?.kind else { return None };
    let mut host = Silent;
    Evaluator::new(&mut scope, &mut context, &mut host).evaluate(expr).ok()
}

/// What may follow `value.`: its queries, then its fields or settings.
pub(crate) fn queries(value: &Value) -> Vec<String> {
    let fields = if let Value::Record(record) = value { record.fields() } else { &[] };
    let queries = builtins::queries(value).map(|query| query.name.to_string());
    queries.chain(fields.iter().map(ToString::to_string)).chain(settings(value)).collect()
}

pub(crate) fn settings(value: &Value) -> Vec<String> {
    value.as_object::<Declared>().map(Declared::setting_names).unwrap_or_default()
}

pub(crate) fn strategies(value: &Value) -> Vec<String> {
    value.as_object::<Declared>().map(Declared::strategy_names).unwrap_or_default()
}

pub(crate) fn describe(binding: &Binding) -> String {
    match binding {
        Binding::Value(value) if value.is_opaque() => value.kind().into(),
        Binding::Value(value) => value.brief(),
        Binding::Function(closure) if !closure.function.parameters.is_empty() => {
            format!(
                "a function of {}",
                words::series(closure.function.parameters.iter().map(|name| &name.text), "and")
            )
        }
        Binding::Function(_) | Binding::Unknown => "a function".into(),
    }
}

pub(crate) fn help(name: &str, scope: &Scope, context: &Context) -> Result<String, String> {
    let own = scope.get(name).map(|binding| own_help(name, binding, context));
    let pages: Vec<String> = own.into_iter().chain(reference::help(name)).collect();
    if !pages.is_empty() {
        return Ok(pages.join("\n\n"));
    }
    let topics = reference::topics();
    let known = scope.visible().map(|(name, _)| name.as_str()).chain(topics.iter().copied());
    let nearest = words::nearest(name, known).map(|nearest| format!("; did you mean `{nearest}`?"));
    Err(format!("there is no help on `{}`{}", words::excerpt(name), nearest.unwrap_or_default()))
}

fn own_help(name: &str, binding: &Binding, context: &Context) -> String {
    let mut text = format!("`{name}` is {}.", describe(binding));
    if let Binding::Value(value) = binding {
        if value.as_object::<Declared>().is_some()
            && let Ok(item) = present::item(value, &context.budget)
        {
            text += &format!("\n{}", Shown { items: vec![item] }.text(80));
        }
        let outline = value.as_object::<Declared>().map(Declared::outline).unwrap_or_default();
        for (title, names) in outline.into_iter().chain([("strategies", strategies(value))]) {
            if !names.is_empty() {
                text += &format!("\nIts {title}: {}", names.join(", "));
            }
        }
        if let [first, rest @ ..] = queries(value).as_slice() {
            text += &rest.iter().fold(format!("\nAsk it: {first}"), |line, query| format!("{line}, {query}"));
        }
    } else if let Binding::Function(closure) = binding {
        text += &format!(
            "\nlet {}",
            context.sources.slice(closure.function.name.span.to(closure.function.body.span))
        );
    }
    text
}
