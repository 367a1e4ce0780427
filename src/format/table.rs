//! Keeps the columns of a list of numbers that the author has lined up with spaces.

use std::ops::Range;

use super::token::{Kind, Layout, Lines, Shape};
use crate::budget::{Budget, Stop};
use crate::syntax::Precedence;

pub(super) fn keep_columns(layout: &mut Layout, budget: &Budget) -> Result<(), Stop> {
    for open in 0..layout.tokens.len() {
        budget.check_at(open)?;
        let list =
            layout.bracket(open).filter(|list| list.shape == Shape::List && list.lines == Lines::Broken);
        let Some(inside) = list.map(|list| open + 1..list.close as usize) else { continue };
        if !inside.clone().all(|at| may_be_in_table(layout, at)) {
            continue;
        }
        let rows: Vec<usize> = inside.clone().filter(|&at| layout.begins_line(at)).collect();
        if rows.len() > 1 && rows.iter().all(|&at| layout.tokens[at].begins_item) {
            let is_padded = [keep_padding(layout, inside), keep_first_column(layout, &rows)];
            if is_padded.contains(&true) {
                layout.update(open, |list| list.lines = Lines::Table);
            }
        }
    }
    Ok(())
}

fn may_be_in_table(layout: &Layout, at: usize) -> bool {
    match layout.tokens[at].kind {
        Kind::Open(row) => row.shape == Shape::List && row.lines == Lines::One,
        kind => matches!(kind, Kind::Number | Kind::Sign | Kind::Tight | Kind::Close) || is_arrow(kind),
    }
}

fn is_arrow(kind: Kind) -> bool {
    kind == Kind::Operator(Precedence::Pair)
}

/// Keeps the spaces before each cell, and says whether any has more than the usual.
fn keep_padding(layout: &mut Layout, inside: Range<usize>) -> bool {
    let mut is_padded = false;
    for at in inside {
        let (before, token) = (&layout.tokens[at - 1], &layout.tokens[at]);
        let spaces = match before.kind {
            _ if layout.begins_line(at) => continue,
            // The space in `[ 1, 2 ]` lines nothing up.
            Kind::Open(row) => {
                spaces_before(layout, at).saturating_sub(spaces_before(layout, row.close as usize))
            }
            kind if token.begins_item || is_arrow(kind) || is_arrow(token.kind) => spaces_before(layout, at),
            _ => continue,
        };
        if spaces > token.spaces {
            (layout.tokens[at].spaces, is_padded) = (spaces, true);
        }
    }
    is_padded
}

fn spaces_before(layout: &Layout, at: usize) -> u32 {
    let before = &layout.text[..layout.tokens[at].range.start as usize];
    (before.len() - before.trim_end_matches(' ').len()) as u32
}

/// If the first numbers of the `rows` end in one column, keeps them so. Says whether that takes any spaces.
fn keep_first_column(layout: &mut Layout, rows: &[usize]) -> bool {
    // The width of a row's first number, and the column in which it was written to end.
    let measure = |&at: &usize| {
        let number = if layout.tokens[at].kind == Kind::Sign { at + 1 } else { at };
        let line =
            layout.text[..layout.tokens[number].range.end as usize].rsplit('\n').next().unwrap_or_default();
        (layout.word(number).len() + number - at, line.chars().count())
    };
    let cells: Vec<(usize, usize)> = rows.iter().map(measure).collect();
    let widest = cells.iter().map(|(width, _)| *width).max().unwrap_or(0);
    let is_aligned = cells.iter().all(|(_, end)| *end == cells[0].1);
    for (&at, (width, _)) in rows.iter().zip(&cells) {
        layout.tokens[at].spaces = if is_aligned { (widest - width) as u32 } else { 0 };
    }
    is_aligned && cells.iter().any(|(width, _)| *width < widest)
}
