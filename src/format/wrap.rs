//! Breaks a line that is too long, at the place that binds most loosely.
//!
//! Whether a line is broken depends on that line alone, so formatting the result changes nothing.

use unicode_width::UnicodeWidthStr;

use super::token::{Kind, Layout, Lines, Punctuation, Shape};
use crate::syntax::Precedence;

/// The columns that the code of a line may take. A comment may go beyond them.
const WIDTH: usize = 120;

/// The places for a break, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// Before a statement, a rule, a field, a clause, or an item that is not plain.
    Item,
    Block,
    /// Before an item of a plain list.
    PlainItem,
    /// Before a branch of a conditional expression.
    Branch,
    /// In a bracket that would not fit a line by itself.
    LongBracket,
    /// After a comma of a `show`.
    Comma,
    Then,
    Operator(Precedence),
    /// Between two queries of a chain.
    Dot,
    Bracket,
}

/// The line that begins with the token `start`, after `indent` columns.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    indent: usize,
}

/// Breaks the line until it fits, or has no place left for a break.
pub(super) fn wrap(layout: &mut Layout, start: usize, indent: usize) {
    let line = Line { start, indent };
    if layout.around(start).lines == Lines::Table && layout.tokens[start].kind != Kind::Close {
        return;
    }
    while !line.fits(layout)
        && let Some((at, place)) = line.best_place(layout)
    {
        if matches!(place, Place::Item | Place::Block | Place::Branch) {
            line.break_all(layout, place);
        } else {
            break_at(layout, at, place);
        }
    }
}

impl Line {
    fn column(self, layout: &Layout, at: usize) -> usize {
        self.indent + (layout.tokens[at].offset - layout.tokens[self.start].offset) as usize
    }

    fn fits(self, layout: &Layout) -> bool {
        let last = (self.start..).find(|&at| layout.begins_line(at + 1) || self.column(layout, at) > WIDTH);
        last.is_some_and(|last| self.fits_up_to(layout, last))
    }

    fn fits_up_to(self, layout: &Layout, last: usize) -> bool {
        let punctuation = usize::from(layout.punctuation_after(last).is_some());
        self.column(layout, last) + layout.word(last).width() + punctuation <= WIDTH
    }

    /// Every place for a break in the line up to a `column`, with its token. Brackets that lie on one line are not entered.
    fn places(self, layout: &Layout, column: usize) -> impl Iterator<Item = (usize, Place)> {
        let next = |&at: &usize| {
            let whole = layout.bracket(at).filter(|bracket| bracket.lines == Lines::One);
            Some(whole.map_or(at, |bracket| bracket.close as usize) + 1)
                .filter(|&next| !layout.begins_line(next))
        };
        let tokens = std::iter::successors(Some(self.start), next);
        tokens.take_while(move |&at| self.column(layout, at) <= column).flat_map(move |at| {
            let before = place_before(layout, at).filter(|_| at != self.start);
            let before = before.filter(|&place| place != Place::Dot || self.fits_up_to(layout, at - 1));
            [before, self.place_inside(layout, at)].into_iter().flatten().map(move |place| (at, place))
        })
    }

    fn place_inside(self, layout: &Layout, open: usize) -> Option<Place> {
        let bracket =
            layout.bracket(open).filter(|it| it.lines == Lines::One && it.close as usize > open + 1)?;
        match bracket.shape.is_block() {
            true => Some(Place::Block),
            false if !self.fits_up_to(layout, open) => None,
            false if self.indent + width_inside(layout, open) > WIDTH => Some(Place::LongBracket),
            false => Some(Place::Bracket),
        }
    }

    /// Among the best kind of place, the widest bracket, or the last place that fits, or else the first.
    fn best_place(self, layout: &Layout) -> Option<(usize, Place)> {
        let first = self.places(layout, usize::MAX).next()?;
        // Looking at all of a very long line for each break would take quadratic time.
        let near = self.places(layout, 2 * WIDTH);
        [first].into_iter().chain(near).min_by_key(|&(at, place)| {
            let merit = match place {
                Place::Bracket | Place::LongBracket => width_inside(layout, at),
                _ if self.fits_up_to(layout, at.saturating_sub(1).max(self.start)) => at,
                _ => 0,
            };
            (place, std::cmp::Reverse(merit))
        })
    }

    fn break_all(self, layout: &mut Layout, place: Place) {
        let chosen: Vec<_> = self.places(layout, usize::MAX).filter(|(_, other)| *other == place).collect();
        chosen.into_iter().for_each(|(at, _)| break_at(layout, at, place));
    }
}

fn width_inside(layout: &Layout, open: usize) -> usize {
    let close = layout.bracket(open).map_or(open, |bracket| bracket.close as usize);
    (layout.tokens[close].offset - layout.tokens[open].offset) as usize
}

/// The grammar allows a line end at each of these places, and takes it for the same thing as what stood there.
fn place_before(layout: &Layout, at: usize) -> Option<Place> {
    let (before, token, around) = (&layout.tokens[at - 1], &layout.tokens[at], layout.around(at));
    Some(match (before.kind, token.kind) {
        _ if around.lines < Lines::Broken => return None,
        (_, Kind::Clause) => Place::Item,
        _ if let Some(punctuation) = before.punctuation => match (punctuation, around.shape) {
            (Punctuation::Comma, Shape::Statements) => Place::Comma,
            (Punctuation::Comma, _) if around.is_plain => Place::PlainItem,
            _ => Place::Item,
        },
        (Kind::Equals, Kind::If) | (_, Kind::Else) => Place::Branch,
        (_, Kind::Then) => Place::Then,
        (Kind::Operator(level), _) if level != Precedence::Pair => Place::Operator(level),
        (Kind::Close, Kind::Dot) => Place::Dot,
        _ => return None,
    })
}

fn break_at(layout: &mut Layout, mut at: usize, place: Place) {
    if !matches!(place, Place::Block | Place::LongBracket | Place::Bracket) {
        return layout.break_before(at);
    }
    // A list or record that is the only argument stays on the line of the call.
    if let (Some(outer), Some(inner)) = (layout.bracket(at), layout.bracket(at + 1))
        && outer.shape == Shape::Arguments
        && matches!(inner.shape, Shape::List | Shape::Record)
        && inner.close + 1 == outer.close
        && inner.close as usize > at + 2
    {
        layout.update(at, |outer| outer.lines = Lines::Hugging);
        at += 1;
    }
    layout.break_bracket(at);
    Line { start: at + 1, indent: 0 }.break_all(layout, Place::Item);
}
