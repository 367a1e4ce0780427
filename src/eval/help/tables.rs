//! Describes the built-ins and the settings from their tables, for `:help` and completion.

use super::words;
use crate::diagnostic::Code;
use crate::eval::builtins::Builtin;
use crate::eval::declaration::{Kind, Setting};
use crate::eval::library::Library;

impl Library {
    /// The built-ins under their headings, in the order of the manual.
    pub(super) fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<&'static Builtin>)> {
        let queries = self.builtins.query_groups().map(|group| (group.title, group.entries.iter().collect()));
        [("Functions", self.builtins.functions().collect())].into_iter().chain(queries)
    }

    /// The built-in names by group.
    pub fn overview(&self) -> String {
        let line = |(title, entries): (&str, Vec<&Builtin>)| {
            format!("{title}: {}", entries.iter().map(|entry| entry.name).collect::<Vec<_>>().join(" "))
        };
        let kinds: Vec<&str> = self.kinds.iter().map(|kind| kind.keyword).collect();
        let kinds = format!("Kinds of game: {}", kinds.join(" "));
        [kinds]
            .into_iter()
            .chain(words::overview())
            .chain(self.sections().map(line))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Every name that `help` knows.
    pub fn topics(&self) -> Vec<&'static str> {
        let entries = self.sections().flat_map(|(_, entries)| entries).map(|entry| entry.name);
        let kinds = self
            .kinds
            .iter()
            .flat_map(|kind| kind.settings().map(|setting| setting.name).chain([kind.keyword]));
        entries.chain(kinds).chain(words::names()).chain(Code::ALL.iter().map(|code| code.name())).collect()
    }

    /// A paragraph for each thing that is called `name`.
    pub(super) fn help(&self, name: &str) -> Vec<String> {
        let mut pages: Vec<String> = self.kind(name).map(kind_help).into_iter().collect();
        for (title, entries) in self.sections() {
            pages.extend(
                entries.iter().filter(|entry| entry.name == name).map(|entry| entry_help(title, entry)),
            );
        }
        for kind in self.kinds {
            pages.extend(
                kind.settings()
                    .filter(|setting| setting.name == name)
                    .map(|setting| setting_help(kind, setting)),
            );
        }
        pages.extend(words::help(name));
        pages.extend(Code::named(name).map(|code| format!("{name} (an error code)\n  {}", code.summary())));
        pages
    }
}

fn entry_help(title: &str, entry: &Builtin) -> String {
    format!("{}  ({title})\n  {}\n  Example: {}", entry.usage(), entry.summary, entry.example)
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
