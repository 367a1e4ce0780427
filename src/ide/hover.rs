//! Says what the word at the cursor stands for.

use std::ops::Range;
use std::ptr;

use super::index::{Index, Meaning};
use super::recover::tokens_in;
use super::{Document, Location};
use crate::diagnostic::Code;
use crate::eval::builtins::Builtin;
use crate::eval::declaration::Declared;
use crate::eval::help::{self, Topic};
use crate::eval::scope::Binding;
use crate::host::Host;
use crate::library::LIBRARY;
use crate::source::line_at;
use crate::syntax::TokenKind;
use crate::value::Value;

/// How much of a long line of a definition is shown.
const SHOWN_BYTES: usize = 200;

impl Document<'_> {
    /// The word at the byte `at`, and what it is in Markdown.
    pub fn hover(&self, at: usize, host: &mut dyn Host) -> Option<(Range<usize>, String)> {
        let index = Index::new(self, &[], host);
        let named = index.name_at(at);
        if let Some((span, Meaning::Defined(definition))) = named {
            let mut text = quoted(&index.locate(definition));
            if index.definitions[&definition].is_global {
                // The name of a `let` is visible only after its statement.
                let after = index.definitions[&definition].statement.range().end + 1;
                let from = if span == definition { after } else { span.range().end };
                let mut cursor = self.cursor(span.range().end);
                cursor.typed = self.text[span.range()].into();
                let value = cursor.session(from, host).peek(&cursor.typed);
                text.extend(
                    value.map(|value| format!("\n\nThis is {}.", help::describe(&Binding::Value(value)))),
                );
            }
            return Some((span.range(), text));
        }
        let words = tokens_in(self.text, line_at(self.text, at));
        let words = words
            .filter(|token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword | TokenKind::Text));
        let range = words.map(|token| token.range).find(|range| range.start <= at && at <= range.end)?;
        if let Some(code) = Code::named(self.text[range.clone()].trim_matches('"')) {
            return Some((range, code.summary().into()));
        }
        let topics = self.topics(range.clone(), named.is_some(), host);
        let paragraphs: Vec<String> = topics.iter().map(paragraph).collect();
        (!paragraphs.is_empty()).then(|| (range, paragraphs.join("\n\n---\n\n")))
    }

    /// What the tables say of the word in `range`, as it is used there.
    fn topics(&self, range: Range<usize>, is_name: bool, host: &mut dyn Host) -> Vec<Topic> {
        let (word, cursor) = (&self.text[range.clone()], self.cursor(range.start));
        let before = cursor.before();
        let end = before.tokens.len();
        let function = LIBRARY.builtins.function(word);
        let is_function = |entry: &Builtin| function.is_some_and(|function| ptr::eq(entry, function));
        let kind_of = |value: &Value| value.as_object().map(Declared::kind);
        if before.text(end, 1) == "." {
            let (queries, value) = before.queries(end - 1, &cursor.session(range.start, host));
            let is_unknown = value.is_none() && queries.is_empty();
            let is_asked = |entry: &Builtin| is_unknown || queries.iter().any(|query| ptr::eq(entry, *query));
            let mut topics =
                LIBRARY.builtin_topics(|entry| entry.name == word && !is_function(entry) && is_asked(entry));
            let kind = value.as_ref().and_then(kind_of);
            topics.extend(kind.into_iter().flat_map(|kind| LIBRARY.setting_topics(word, Some(kind))));
            topics
        } else if self.text[range.end..].trim_start().starts_with(':') {
            let Some(open) = before.open_bracket(end) else { return vec![] };
            match (before.text(open, 2), before.text(open, 1)) {
                (".", "with") => {
                    let game = cursor.session(range.start, host).peek(before.receiver(open - 2));
                    LIBRARY.setting_topics(word, game.as_ref().and_then(kind_of))
                }
                (keyword, _) => {
                    LIBRARY.kind(keyword).map_or(vec![], |kind| LIBRARY.setting_topics(word, Some(kind)))
                }
            }
        } else if is_name && function.is_some() {
            LIBRARY.builtin_topics(is_function)
        } else {
            LIBRARY.keyword_topic(word).into_iter().collect()
        }
    }
}

fn paragraph(Topic { usage, group, summary, example }: &Topic) -> String {
    format!("```game\n{usage}\n```\n{summary} ({group})\n\n```game\n{example}\n```")
}

/// The line of a definition, under the comments directly above it.
fn quoted(Location { source, range }: &Location) -> String {
    let line = line_at(&source.text, range.start);
    let above = source.text[..line.start].lines().rev().map(str::trim);
    let mut lines: Vec<&str> = above.take_while(|line| line.starts_with('#')).collect();
    lines.reverse();
    let line = source.text[line].trim();
    let shown = &line[..line.floor_char_boundary(SHOWN_BYTES)];
    lines.push(shown);
    format!("```game\n{}{}\n```", lines.join("\n"), if shown == line { "" } else { " …" })
}
