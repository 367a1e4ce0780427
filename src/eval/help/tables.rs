//! Describes the built-ins and the settings from their tables, for `:help` and completion.

use std::iter::repeat;

use super::topic::Topic;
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

    /// The functions and queries that are `wanted`.
    pub fn builtin_topics(&self, wanted: impl Fn(&Builtin) -> bool) -> Vec<Topic> {
        let entries = self.sections().flat_map(|(title, entries)| entries.into_iter().zip(repeat(title)));
        entries.filter(|(entry, _)| wanted(entry)).map(|(entry, title)| entry_help(title, entry)).collect()
    }

    /// The settings that are called `name`, of one kind of game or else of all.
    pub fn setting_topics(&self, name: &str, of: Option<&Kind>) -> Vec<Topic> {
        let kinds = self.kinds.iter().filter(|kind| of.is_none_or(|of| of.keyword == kind.keyword));
        let named = |kind: &Kind| kind.settings().find(|setting| setting.name == name);
        kinds.filter_map(|kind| Some(setting_help(kind, named(kind)?))).collect()
    }

    /// What a keyword is for.
    pub fn keyword_topic(&self, word: &str) -> Option<Topic> {
        let Some(Kind { summary, sample, .. }) = self.kind(word) else { return words::help(word) };
        Some(Topic {
            usage: word.into(),
            group: "Kinds of game".into(),
            summary,
            example: sample.to_string(),
        })
    }

    /// A paragraph for each thing that is called `name`.
    pub(super) fn help(&self, name: &str) -> Vec<String> {
        let mut pages: Vec<String> = self.kind(name).map(kind_help).into_iter().collect();
        let topics = self.builtin_topics(|entry| entry.name == name).into_iter();
        let topics = topics.chain(self.setting_topics(name, None)).chain(words::help(name));
        pages.extend(topics.map(|topic| topic.to_string()));
        pages.extend(Code::named(name).map(|code| format!("{name} (an error code)\n  {}", code.summary())));
        pages
    }
}

fn entry_help(title: &str, entry: &Builtin) -> Topic {
    Topic { usage: entry.usage(), group: title.into(), summary: entry.summary, example: entry.example.into() }
}

fn setting_help(kind: &Kind, setting: &Setting) -> Topic {
    let Setting { name, summary, example, .. } = setting;
    let group = format!("a setting of `{}`, {}", kind.keyword, default_of(setting));
    Topic { usage: name.to_string(), group, summary, example: format!("{name}: {example}") }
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
