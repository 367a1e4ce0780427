//! A run as one page that fetches nothing: the comments of its scripts as prose, their results, and their code folded.

use std::ops::Range;

use super::{escape, prose};
use crate::budget::{Budget, Stop};
use crate::diagnostic::Diagnostic;
use crate::report::Shown;
use crate::source::Source;
use crate::span::Span;

const STYLE: &str = concat!(include_str!("results.css"), include_str!("page.css"));

/// A longer first line is no title.
const TITLE: usize = 120;

/// A script, and where its outermost statements lie.
pub(crate) struct Outline<'a> {
    pub source: &'a Source,
    pub statements: Vec<Range<usize>>,
}

/// What a run has shown so far, each with the place of its `show`.
#[derive(Default)]
pub(crate) struct Report(Vec<(Option<Span>, String)>);

enum Part {
    /// Its lines.
    Paragraph(Vec<String>),
    Heading(String),
    /// Its items.
    List(Vec<String>),
    Code(Range<usize>),
}

impl Part {
    /// `None` for code, and where the title has been taken and left nothing.
    fn html(&self) -> Option<String> {
        let element = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>\n", prose(text));
        match self {
            Self::Paragraph(lines) if !lines.is_empty() => Some(element("p", &lines.join(" "))),
            Self::Heading(text) if !text.is_empty() => Some(element("h2", text)),
            Self::List(items) => {
                Some(format!("<ul>\n{}</ul>\n", String::from_iter(items.iter().map(|it| element("li", it)))))
            }
            _ => None,
        }
    }
}

impl Report {
    /// Gives the HTML of `shown`.
    pub fn add(&mut self, shown: &Shown, budget: &Budget) -> Result<&str, Stop> {
        self.0.push((shown.span, shown.html(budget)?));
        Ok(&self.0[self.0.len() - 1].1)
    }

    /// The `scripts` are in the order in which they ran. The page ends with the statement that has the `error`.
    pub fn page(&self, scripts: &[Outline], error: Option<&Diagnostic>) -> String {
        let mut parts: Vec<(&Source, Part)> = scripts
            .iter()
            .flat_map(|script| script.parts().into_iter().map(|part| (script.source, part)))
            .collect();
        let title = match parts.first_mut() {
            Some((_, Part::Paragraph(lines))) if is_title(lines) => Some(lines.remove(0)),
            Some((_, Part::Heading(heading))) => Some(std::mem::take(heading)),
            _ => None,
        };
        let name = |script: &Outline| Some(script.source.path.as_ref()?.file_stem()?.display().to_string());
        let title = title.or_else(|| scripts.first().and_then(name)).unwrap_or("Croupier".into());

        // The outermost place of an error is in the statement that was running.
        let failed =
            error.and_then(|error| error.0.trail.last().or(error.0.labels.first())).map(|label| label.span);
        let (mut body, mut code, mut results) = (String::new(), String::new(), self.0.iter().peekable());
        let mut after = 0;
        for (source, part) in parts {
            let range = match part {
                Part::Code(range) => range,
                words => {
                    body.extend(words.html().map(|html| folded(&mut code) + &html));
                    continue;
                }
            };
            let between = source.text.get(after..range.start).filter(|gap| gap.trim().is_empty());
            code.extend([between.unwrap_or("\n"), &source.text[range.clone()]]);
            after = range.end;
            let is_here = |span: Span| span.source == source.id && range.contains(&span.range().start);
            while let Some((_, html)) = results.next_if(|(span, _)| span.is_some_and(is_here)) {
                body.extend([&folded(&mut code), html.as_str()]);
            }
            if results.peek().is_none() && failed.is_some_and(is_here) {
                break;
            }
        }
        body += &folded(&mut code);
        body.extend(results.map(|(_, html)| html.clone()).chain(error.map(Diagnostic::html)));
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<h1>{}</h1>
{body}</main>
<footer>Worked out by Croupier {}</footer>
</body>
</html>
"#,
            escape(&title),
            prose(&title),
            env!("CARGO_PKG_VERSION"),
        )
    }
}

/// Whether the first of these `lines` is short, and the next does not go on with its sentence.
fn is_title(lines: &[String]) -> bool {
    lines[0].chars().count() <= TITLE && lines.get(1).is_none_or(|next| next.starts_with(char::is_uppercase))
}

/// Takes the `code` so far.
fn folded(code: &mut String) -> String {
    match std::mem::take(code).trim_matches('\n') {
        "" => String::new(),
        code => format!("<details><summary>Code</summary><pre>{}</pre></details>\n", escape(code)),
    }
}

impl Outline<'_> {
    /// Each part of code is whole lines, so a comment beside a statement stays with it.
    fn parts(&self) -> Vec<Part> {
        let (text, mut parts, mut done) = (self.source.text.as_str(), vec![], 0);
        for statement in &self.statements {
            let end = text[statement.end.max(done)..]
                .find('\n')
                .map_or(text.len(), |rest| statement.end.max(done) + rest);
            match parts.last_mut() {
                Some(Part::Code(range)) if statement.start < done => range.end = end,
                _ => {
                    let start = text[done..statement.start].rfind('\n').map_or(done, |at| done + at + 1);
                    parts.extend(comments(&text[done..start]));
                    parts.push(Part::Code(start..end));
                }
            }
            done = end;
        }
        parts.extend(comments(&text[done..]));
        parts
    }
}

/// The prose between two statements. As in Markdown, `#` begins a heading and `-` an item. A line without words ends
/// a paragraph or a list.
fn comments(gap: &str) -> Vec<Part> {
    let (mut parts, mut is_open) = (vec![], false);
    for line in gap.lines() {
        let line = line.trim().strip_prefix('#').filter(|words| !words.starts_with('!')).unwrap_or("").trim();
        let has_words = line.contains(char::is_alphanumeric);
        let item = line.strip_prefix("- ").or(line.strip_prefix("* "));
        match (parts.last_mut().filter(|_| is_open), item) {
            _ if !has_words => {}
            _ if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') => {
                parts.push(Part::Heading(line.trim_matches(['#', ' ']).into()))
            }
            (Some(Part::List(items)), Some(item)) => items.push(item.into()),
            (_, Some(item)) => parts.push(Part::List(vec![item.into()])),
            (Some(Part::List(items)), None) => {
                *items.last_mut().expect("a list has an item") += &format!(" {line}")
            }
            (Some(Part::Paragraph(lines)), None) => lines.push(line.into()),
            _ => parts.push(Part::Paragraph(vec![line.into()])),
        }
        is_open = has_words;
    }
    parts
}
