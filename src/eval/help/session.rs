//! Describes the names that a session has defined.

use crate::eval::context::Context;
use crate::eval::declaration::Declared;
use crate::eval::library::Library;
use crate::eval::scope::{Binding, Scope};
use crate::eval::{members, present};
use crate::report::Shown;
use crate::words;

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

pub(crate) fn help(
    name: &str,
    scope: &Scope,
    context: &Context,
    library: &Library,
) -> Result<String, String> {
    let own = scope.get(name).map(|binding| own_help(name, binding, context));
    let pages: Vec<String> = own.into_iter().chain(library.help(name)).collect();
    if !pages.is_empty() {
        return Ok(pages.join("\n\n"));
    }
    let topics = library.topics();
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
            text += &format!("\n{}", Shown::of(vec![item]).text(80));
        }
        let outline = value.as_object::<Declared>().map(Declared::outline).unwrap_or_default();
        for (title, names) in outline.into_iter().chain([("strategies", members::strategies(value))]) {
            if !names.is_empty() {
                text += &format!("\nIts {title}: {}", names.join(", "));
            }
        }
        if let [first, rest @ ..] = members::names(value).as_slice() {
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
