//! Describes the built-ins and the settings from their tables, for `:help` and completion.

use super::builtins::{self, Builtin, GROUPS, Group};
use super::games::{KINDS, Kind, Setting};
use crate::diagnostic::Code;
use crate::syntax::tree::GameKind;

#[cfg(test)]
mod pages;
mod words;

pub(crate) fn builtin_names() -> Vec<&'static str> {
    builtins::function_names().collect()
}

pub(crate) fn setting_names(kind: GameKind) -> Vec<&'static str> {
    Kind::of(kind).settings().map(|setting| setting.name).collect()
}

/// The built-in names by group.
pub(crate) fn overview() -> String {
    let line = |group: &&Group| {
        format!(
            "{}: {}",
            group.title,
            group.entries.iter().map(|entry| entry.name).collect::<Vec<_>>().join(" ")
        )
    };
    let kinds: Vec<&str> = KINDS.iter().map(|kind| kind.keyword).collect();
    let kinds = format!("Kinds of game: {}", kinds.join(" "));
    [kinds].into_iter().chain(words::overview()).chain(GROUPS.iter().map(line)).collect::<Vec<_>>().join("\n")
}

/// Every name that `help` knows.
pub(crate) fn topics() -> Vec<&'static str> {
    let entries = GROUPS.iter().flat_map(|group| group.entries).map(|entry| entry.name);
    let kinds =
        KINDS.iter().flat_map(|kind| kind.settings().map(|setting| setting.name).chain([kind.keyword]));
    entries.chain(kinds).chain(words::names()).chain(Code::ALL.iter().map(|code| code.name())).collect()
}

/// A paragraph for each thing that is called `name`.
pub(super) fn help(name: &str) -> Vec<String> {
    let mut pages: Vec<String> =
        KINDS.iter().filter(|kind| kind.keyword == name).map(|kind| kind_help(kind)).collect();
    for group in GROUPS {
        pages.extend(
            group.entries.iter().filter(|entry| entry.name == name).map(|entry| entry_help(group, entry)),
        );
    }
    for kind in KINDS {
        pages.extend(
            kind.settings().filter(|setting| setting.name == name).map(|setting| setting_help(kind, setting)),
        );
    }
    pages.extend(words::help(name));
    pages.extend(Code::named(name).map(|code| format!("{name} (an error code)\n  {}", code.summary())));
    pages
}

fn entry_help(group: &Group, entry: &Builtin) -> String {
    format!("{}  ({})\n  {}\n  Example: {}", entry.usage(), group.title, entry.summary, entry.example)
}

fn setting_help(kind: &Kind, setting: &Setting) -> String {
    let Setting { name, summary, example, .. } = setting;
    format!(
        "{name}  (a setting of `{}`, {})\n  {summary}\n  Example: {name}: {example}",
        kind.keyword,
        default_of(setting)
    )
}

fn default_of(setting: &Setting) -> String {
    setting.default.map_or("required".into(), |default| format!("by default {default}"))
}

fn kind_help(kind: &Kind) -> String {
    let setting =
        |setting: &Setting| format!("\n  {} ({}): {}", setting.name, default_of(setting), setting.summary);
    let queries: Vec<&str> =
        kind.queries.iter().flat_map(|group| group.entries).map(|entry| entry.name).collect();
    let settings: String = kind.settings().map(setting).collect();
    format!("{}\n  {}\nSettings:{settings}\nQueries: {}", kind.sample, kind.summary, queries.join(", "))
}
