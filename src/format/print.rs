//! Indents the lines and writes them, with their comments.

use unicode_width::UnicodeWidthStr;

use super::token::{Comment, Gap, Kind, Layout, Lines, Shape};
use super::{too_large, wrap};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits::SOURCE_BYTES;

const INDENT: usize = 2;

/// A comment after code. It is written last, since its column depends on its neighbours.
struct Trailing {
    comment: Comment,
    /// The byte of the output at which its line ends, and the width of that line.
    at: usize,
    code_width: usize,
    /// How many blank lines lie above it.
    paragraph: usize,
}

#[derive(Default)]
struct Printer {
    /// Without the last line end.
    text: String,
    line_start: usize,
    /// That of the latest line of code.
    indent: usize,
    /// For each open bracket, the indentation of the items in it.
    levels: Vec<usize>,
    paragraph: usize,
    trailing: Vec<Trailing>,
}

pub(super) fn print(mut layout: Layout, name: &str, budget: &Budget) -> Result<String> {
    let mut printer = Printer::default();
    let mut comments = std::mem::take(&mut layout.comments).into_iter().peekable();
    let end = layout.tokens.len() - 1;
    for at in 1..=end {
        budget.check_at(at)?;
        if printer.text.len() > SOURCE_BYTES {
            return Err(too_large(name));
        }
        if layout.begins_line(at) {
            let (indent, is_close) = (printer.indent_of(&layout, at), layout.tokens[at].kind == Kind::Close);
            // No blank line follows an opening bracket, and none comes before a closing one.
            let mut may_be_blank = !matches!(layout.tokens[at - 1].kind, Kind::Open(_));
            while let Some(comment) = comments.next_if(|comment| comment.next == at) {
                if comment.gap == Gap::SameLine {
                    printer.add_trailing(comment);
                } else {
                    let indent = if is_close { printer.level() } else { indent };
                    printer.begin_line(indent, may_be_blank && comment.gap == Gap::BlankLine);
                    printer.text += layout.text[comment.range].trim_end();
                    may_be_blank = true;
                }
            }
            if at == end {
                break;
            }
            printer.begin_line(indent, may_be_blank && !is_close && layout.tokens[at].gap == Gap::BlankLine);
            printer.indent = indent;
            // An `else` joins a `}` that would otherwise stand alone.
            if is_close
                && layout.tokens[at + 1].kind == Kind::Otherwise
                && comments.peek().is_none_or(|comment| comment.next != at + 1)
            {
                layout.tokens[at + 1].gap = Gap::SameLine;
            }
            wrap::wrap(&mut layout, at, indent);
        }
        printer.token(&layout, at);
    }
    printer.finish(layout.text).ok_or_else(|| too_large(name))
}

impl Printer {
    fn level(&self) -> usize {
        self.levels.last().copied().unwrap_or(0)
    }

    /// The indentation of the line that begins with the token `at`.
    fn indent_of(&self, layout: &Layout, at: usize) -> usize {
        let (token, level) = (&layout.tokens[at], self.level());
        let continued = if layout.around(at).shape == Shape::Group { level } else { level + INDENT };
        match (layout.tokens[at - 1].kind, token.kind) {
            (_, Kind::Close) => level.saturating_sub(INDENT),
            (_, kind) if token.begins_item || kind == Kind::Otherwise => level,
            (Kind::Then | Kind::Else, _) => self.indent.min(continued) + INDENT,
            _ => continued,
        }
    }

    fn begin_line(&mut self, indent: usize, after_blank: bool) {
        if !self.text.is_empty() {
            self.text += if after_blank { "\n\n" } else { "\n" };
        }
        self.paragraph += usize::from(after_blank);
        self.line_start = self.text.len();
        pad(&mut self.text, indent);
    }

    fn token(&mut self, layout: &Layout, at: usize) {
        if !layout.begins_line(at) || layout.around(at).lines == Lines::Table {
            pad(&mut self.text, layout.tokens[at].spaces as usize);
        }
        self.text += layout.word(at);
        self.text.extend(layout.punctuation_after(at));
        match layout.tokens[at].kind {
            // A block is indented from the start of its statement, even if the condition takes several lines.
            Kind::Open(bracket) if bracket.shape.is_block() => self.levels.push(self.level() + INDENT),
            Kind::Open(_) => self.levels.push(self.indent + INDENT),
            Kind::Close => _ = self.levels.pop(),
            _ => {}
        }
    }

    fn add_trailing(&mut self, comment: Comment) {
        let code_width = self.text[self.line_start..].width();
        self.trailing.push(Trailing { comment, at: self.text.len(), code_width, paragraph: self.paragraph });
    }

    /// The whole text, unless it is too large. Comments that the author had in one column stay in one.
    fn finish(self, source: &str) -> Option<String> {
        let (mut whole, mut done) = (String::with_capacity(self.text.len() + 1), 0);
        let place = |it: &Trailing| (it.paragraph, it.comment.column);
        for run in self.trailing.chunk_by(|above, below| place(above) == place(below)) {
            let least = run.iter().map(|it| it.comment.spaces).min().filter(|_| run.len() > 1);
            let column = run.iter().map(|it| it.code_width).max().unwrap_or(0) + least.unwrap_or(1).max(1);
            for Trailing { comment, at, code_width, .. } in run {
                whole += &self.text[std::mem::replace(&mut done, *at)..*at];
                pad(&mut whole, column - code_width);
                whole += source[comment.range.clone()].trim_end();
                if whole.len() > SOURCE_BYTES {
                    return None;
                }
            }
        }
        whole += &self.text[done..];
        whole.extend((!whole.is_empty()).then_some('\n'));
        Some(whole)
    }
}

fn pad(text: &mut String, spaces: usize) {
    text.extend(std::iter::repeat_n(' ', spaces));
}
