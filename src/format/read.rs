//! Lists the tokens of a script that parses, with the author's line ends and the style's spaces.

use std::iter::Peekable;
use std::ops::Range;
use std::slice;

use unicode_width::UnicodeWidthStr;

use super::table;
use super::token::{Bracket, Comment, Gap, Kind, Layout, Lines, Punctuation, Shape, TOP, Token};
use crate::budget::{Budget, Stop};
use crate::syntax::{self, Rule, SyntaxNode, TokenKind};

pub(super) fn read<'a>(text: &'a str, nodes: &[SyntaxNode], budget: &Budget) -> Result<Layout<'a>, Stop> {
    let mut reader = Reader {
        layout: Layout { text, tokens: Vec::new(), comments: Vec::new() },
        nodes: nodes.iter().peekable(),
        enclosing: Vec::new(),
        open: TOP,
        gap: Gap::LineEnd,
    };
    reader.push(0..0, opening(Shape::Statements), false, 0);
    reader.gap = Gap::LineEnd;
    reader.layout.update(TOP, |top| top.lines = Lines::Broken);
    let (mut line_start, mut last_end) = (0, 0);
    for (step, syntax::Token { kind, range }) in syntax::tokens(text).enumerate() {
        budget.check_at(step)?;
        budget.grow(&mut reader.layout.tokens, 2)?;
        match (kind, &text[range.clone()]) {
            (TokenKind::LineEnd, _) => {
                let gap = if last_end == line_start { Gap::BlankLine } else { Gap::LineEnd };
                (reader.gap, line_start) = (reader.gap.max(gap), range.end);
            }
            (TokenKind::Comment, _) => {
                budget.grow(&mut reader.layout.comments, 1)?;
                let spaces = text[last_end..range.start].chars().count();
                reader.comment(range.clone(), text[line_start..last_end].width() + spaces, spaces);
            }
            (_, word @ ("," | ";")) => reader.punctuation(word),
            _ => reader.token(kind, range.clone()),
        }
        last_end = range.end;
    }
    reader.gap = Gap::LineEnd;
    reader.push(0..0, Kind::Close, false, 0);

    let mut layout = reader.layout;
    table::keep_columns(&mut layout, budget)?;
    for at in 1..layout.tokens.len() {
        let width = layout.word(at - 1).width() + usize::from(layout.tokens[at - 1].punctuation.is_some());
        layout.tokens[at].offset = layout.tokens[at - 1].offset + width as u32 + layout.tokens[at].spaces;
    }
    Ok(layout)
}

struct Reader<'a, 'n> {
    layout: Layout<'a>,
    nodes: Peekable<slice::Iter<'n, SyntaxNode>>,
    /// The nodes that hold the latest token, outermost first.
    enclosing: Vec<SyntaxNode>,
    /// The innermost bracket that is not closed yet.
    open: usize,
    /// Since the latest token or comment.
    gap: Gap,
}

impl Reader<'_, '_> {
    fn comment(&mut self, range: Range<usize>, column: usize, spaces: usize) {
        let (gap, next) = (std::mem::replace(&mut self.gap, Gap::SameLine), self.layout.tokens.len());
        self.layout.comments.push(Comment { range, gap, next, column, spaces });
    }

    fn punctuation(&mut self, word: &str) {
        let last = self.layout.tokens.len() - 1;
        let Some(bracket) = self.layout.bracket(self.open).filter(|_| last != self.open) else { return };
        self.layout.tokens[last].punctuation = Some(match (bracket.shape, word) {
            (Shape::Record, _) => Punctuation::Separator(','),
            (Shape::Rules, _) | (_, ";") => Punctuation::Separator(';'),
            _ => Punctuation::Comma,
        });
    }

    fn token(&mut self, lexed: TokenKind, range: Range<usize>) {
        let begins_part = self.enter_nodes(range.start as u32);
        let node = self.enclosing.last().copied().expect("every token lies in a statement");
        let last = self.layout.tokens.len() - 1;
        // The lexer takes `−=` for two tokens.
        if node.rule == Rule::assigns && node.start < range.start as u32 {
            self.layout.tokens[last].range.end = node.end;
            return;
        }
        let kind = kind_of(lexed, &self.layout.text[range.clone()], node, range.start as u32);
        let follows_comma = self.layout.tokens[last].punctuation == Some(Punctuation::Comma);
        let in_braces = self.layout.bracket(self.open).is_some_and(|open| open.shape.has_braces());
        let begins_item =
            last == self.open || kind == Kind::Clause || if in_braces { begins_part } else { follows_comma };
        let spaces = u32::from(self.needs_space(kind, node.rule));
        self.push(range, kind, begins_item, spaces);
        match kind {
            Kind::Open(_) => {
                self.layout.update(self.open, |around| around.is_plain = false);
                self.open = last + 1;
            }
            Kind::Close => self.close(last + 1),
            Kind::Colon => self.layout.update(self.open, |around| around.is_plain = false),
            Kind::Clause => self.layout.update(self.open, |around| around.has_clauses = true),
            Kind::Number => self.keep_fraction(last + 1),
            _ => {}
        }
    }

    /// Moves to the nodes that hold the byte `at`, and says whether a statement, rule or field begins there.
    fn enter_nodes(&mut self, at: u32) -> bool {
        while self.enclosing.pop_if(|node| node.end <= at).is_some() {}
        let mut begins_part = false;
        while let Some(&node) = self.nodes.next_if(|node| node.start <= at) {
            begins_part |= match self.enclosing.last().map(|outer| outer.rule) {
                None | Some(Rule::block | Rule::body | Rule::game | Rule::strategy_rule) => true,
                Some(outer) => outer == Rule::record && node.rule == Rule::key,
            };
            self.enclosing.push(node);
        }
        begins_part
    }

    /// Whether a space stands between the latest token and one of this `kind`, in a node of this `rule`.
    fn needs_space(&self, kind: Kind, rule: Rule) -> bool {
        let last = self.layout.tokens.len() - 1;
        let in_braces = self.layout.bracket(self.open).is_some_and(|open| open.shape.has_braces());
        match (self.layout.tokens[last].kind, kind) {
            (Kind::Open(_), Kind::Close) => false,
            (Kind::Open(_), _) | (_, Kind::Close) => in_braces,
            (Kind::Sign | Kind::Dot | Kind::Tight, _) | (_, Kind::Dot | Kind::Colon | Kind::Tight) => false,
            (_, Kind::Open(open)) => {
                !matches!(open.shape, Shape::Arguments | Shape::Index) && rule != Rule::who
            }
            _ => true,
        }
    }

    fn push(&mut self, range: Range<usize>, kind: Kind, begins_item: bool, spaces: u32) {
        let gap = std::mem::replace(&mut self.gap, Gap::SameLine);
        let (range, parent) = (range.start as u32..range.end as u32, self.open as u32);
        let token = Token { range, kind, gap, spaces, offset: 0, begins_item, punctuation: None, parent };
        self.layout.tokens.push(token);
        if gap != Gap::SameLine {
            self.layout.update(self.open, |around| around.lines = Lines::Broken);
        }
    }

    fn close(&mut self, close: usize) {
        let (layout, open) = (&mut self.layout, self.open);
        self.open = layout.tokens[open].parent as usize;
        layout.tokens[close - 1].punctuation = None;
        layout.update(open, |bracket| bracket.close = close as u32);
        let Bracket { shape, lines, .. } = layout.around(close);
        if close == open + 1 && layout.comments.last().is_none_or(|comment| comment.next != close) {
            layout.tokens[close].gap = Gap::SameLine;
            layout.update(open, |bracket| bracket.lines = Lines::One);
        } else if lines != Lines::One {
            if lines == Lines::Broken || shape.has_braces() {
                layout.break_bracket(open);
            }
            layout.update(self.open, |around| around.lines = around.lines.max(Lines::Hugging));
        }
    }

    /// `1/6` reads as one number, so it gets no spaces unless it had some. `at` is the second number.
    fn keep_fraction(&mut self, at: usize) {
        if self.layout.word(at - 1) == "/"
            && let [.., above, bar, below] = &mut self.layout.tokens[..]
            && above.kind == Kind::Number
            && above.range.end + 1 == below.range.start
        {
            (bar.kind, bar.spaces, below.spaces) = (Kind::Tight, 0, 0);
        }
    }
}

/// What the token `word` at the byte `start` is, given the innermost `node` that holds it.
fn kind_of(lexed: TokenKind, word: &str, node: SyntaxNode, start: u32) -> Kind {
    match (node.rule, word) {
        _ if lexed == TokenKind::Close => Kind::Close,
        (Rule::block, "{") => opening(Shape::Statements),
        (Rule::record, "{") => opening(Shape::Record),
        (_, "{") => opening(Shape::Rules),
        (Rule::list, "[") => opening(Shape::List),
        (_, "[") => opening(Shape::Index),
        (Rule::group | Rule::who, "(") => opening(Shape::Group),
        (_, "(") => opening(Shape::Arguments),
        (Rule::number, _) => Kind::Number,
        (Rule::negate, _) => Kind::Sign,
        (Rule::operator, "^" | "..") => Kind::Tight,
        (Rule::operator, _) => syntax::infix(word).map_or(Kind::Other, |(level, _)| Kind::Operator(level)),
        (Rule::for_clause | Rule::if_clause, _) if node.start == start => Kind::Clause,
        (Rule::conditional, "if") => Kind::If,
        (Rule::conditional, "then") => Kind::Then,
        (Rule::conditional, "else") => Kind::Else,
        (Rule::if_statement | Rule::if_act, "else") => Kind::Otherwise,
        (Rule::assigns, _) | (_, "=") => Kind::Equals,
        (_, ".") => Kind::Dot,
        (_, ":") => Kind::Colon,
        _ => Kind::Other,
    }
}

fn opening(shape: Shape) -> Kind {
    Kind::Open(Bracket { shape, lines: Lines::One, close: 0, is_plain: true, has_clauses: false })
}
