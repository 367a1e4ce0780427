//! A board as a winding grid, with its teleporters as arrows and its visits as a heat map.

use super::declaration::board_of;
use crate::budget::Budget;
use crate::eval::declaration::Declared;
use crate::number::Number;
use crate::report::svg::axis::{Axis, extremes};
use crate::report::svg::canvas::{BLUE, Canvas, INK, MARGIN, Spot, text_width};
use crate::report::svg::heat::{draw_scale, heat};
use crate::solve::analysis::Precision;
use crate::value::{Fault, FaultKind};

const MOST_SQUARES: usize = 2500;

/// More would hide the board, so each is then written in its square.
const MOST_ARROWS: usize = 150;

const FINISH: &str = "#bfe3f7";
const TRAP: &str = "#e8e8e8";

struct BoardMap {
    last: usize,
    start: usize,
    teleporters: Vec<(usize, usize)>,
    /// For each square from 0, how many rolls of a lone game are expected to end there.
    visits: Vec<f64>,
    /// Ascending.
    traps: Vec<usize>,
}

pub(super) fn draw(game: &Declared, budget: &Budget) -> Result<String, Fault> {
    let (board, last) = (board_of(game), board_of(game).last as usize);
    if last > MOST_SQUARES {
        let message = format!("a picture has room for {MOST_SQUARES} squares, and this board has {last}");
        return Err(Fault::new(FaultKind::Size, message)
            .with_help(r#"chart its visits instead, as in `save b.visits to "visits.svg"`"#));
    }
    let map = BoardMap {
        last,
        start: board.origin() as usize,
        teleporters: board.jumps.pairs.iter().map(|&(from, to)| (from as usize, to as usize)).collect(),
        // A shade needs no exact fraction.
        visits: board.visits(Precision::Floating, budget)?.ended.iter().map(Number::to_f64).collect(),
        traps: board.traps(budget)?.into_iter().map(|square| square as usize).collect(),
    };
    Ok(draw_map(game.name(), &map))
}

/// Square 1 is at the bottom left, with square 0 beside it.
struct Winding {
    columns: usize,
    rows: usize,
    side: f64,
    top: f64,
}

impl Winding {
    fn corner(&self, square: usize) -> Spot {
        let (row, along) = (square.saturating_sub(1) / self.columns, square.saturating_sub(1) % self.columns);
        let column = match square {
            0 => 0,
            _ if row % 2 == 0 => along + 1,
            _ => self.columns - along,
        };
        (MARGIN + self.side * column as f64, self.top + self.side * (self.rows - 1 - row) as f64)
    }

    /// Where arrows meet a square: below its number.
    fn middle(&self, square: usize) -> Spot {
        let (x, y) = self.corner(square);
        (x + 0.55 * self.side, y + 0.6 * self.side)
    }
}

fn draw_map(title: &str, map: &BoardMap) -> String {
    let (columns, side) = match map.last {
        0..=30 => (5, 96.0),
        31..=150 => (10, 66.0),
        151..=500 => (20, 46.0),
        501..=1200 => (40, 38.0),
        _ => (50, 38.0),
    };
    let mut canvas = Canvas::new(2.0 * MARGIN + side * (columns + 1) as f64, title);
    canvas.note(&format!("From square {} to square {}.", map.start, map.last));
    let grid = Winding { columns, rows: map.last.div_ceil(columns), side, top: canvas.bottom + 26.0 };
    let is_trap = |square: &usize| map.traps.binary_search(square).is_ok();
    // Every finished game ends once on the last square, which would dim a long board.
    let visits = (0..map.last).filter(|square| !is_trap(square)).map(|square| map.visits[square]);
    let most = extremes(visits).map(|(_, most)| most).filter(|most| *most > 0.0).unwrap_or(1.0);
    let scale = Axis::spanning((0.0, most), 5.0, false);
    let fill = |square: usize| match square {
        _ if is_trap(&square) => TRAP.into(),
        _ if square == map.last => FINISH.into(),
        _ => heat(scale.share(map.visits[square])),
    };
    let fills: Vec<String> = (0..=map.last).map(fill).collect();
    for (square, fill) in fills.iter().enumerate() {
        canvas.rect(
            grid.corner(square),
            (side, side),
            &format!(r##"class="square" fill="{fill}" stroke="#c4bba8""##),
        );
    }
    map.traps.iter().for_each(|trap| hatch(&mut canvas, grid.corner(*trap), (side, side)));
    draw_walls(&mut canvas, &grid, map.last);
    draw_teleporters(&mut canvas, &grid, &map.teleporters);
    draw_numbers(&mut canvas, &grid, &fills);
    draw_ends(&mut canvas, &grid, map);
    canvas.bottom = grid.top + side * grid.rows as f64;
    draw_legend(&mut canvas, &scale, map);
    canvas.finish()
}

/// Between the rows, open where the way turns.
fn draw_walls(canvas: &mut Canvas, grid: &Winding, last: usize) {
    for turn in (grid.columns..last).step_by(grid.columns) {
        let (first, y) = grid.corner(turn + 1 - grid.columns);
        let (before_turn, _) = grid.corner(turn - 1);
        let (left, right) = (first.min(before_turn), first.max(before_turn) + grid.side);
        canvas.line((left, y), (right, y), r##"stroke="#7a705c" stroke-width="2""##);
    }
}

fn draw_teleporters(canvas: &mut Canvas, grid: &Winding, teleporters: &[(usize, usize)]) {
    let weight = if teleporters.len() > 40 || grid.side < 50.0 { 2.0 } else { 3.0 };
    for &(from, to) in teleporters {
        if teleporters.len() > MOST_ARROWS || from == to {
            let (x, y) = grid.corner(from);
            let (sign, colour) = if to > from { ('↑', BLUE) } else { ('↓', INK) };
            let style = format!(r#"class="destination" font-size="10" font-weight="bold" fill="{colour}""#);
            canvas.text((x + 3.0, y + grid.side - 6.0), &style, &format!("{sign}{to}"));
        } else {
            draw_arrow(canvas, grid.middle(from), grid.middle(to), to > from, weight);
        }
    }
}

/// A ladder is solid and straight. A chute is dashed and bent, so that it hides no ladder between the same squares.
fn draw_arrow(canvas: &mut Canvas, from: Spot, to: Spot, is_ladder: bool, weight: f64) {
    let (class, colour, dashes) = if is_ladder { ("ladder", BLUE, "none") } else { ("chute", INK, "7 4") };
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let bend = if is_ladder { 0.0 } else { (28.0 / dx.hypot(dy)).min(0.2) };
    let via = (from.0 + dx / 2.0 + bend * dy, from.1 + dy / 2.0 - bend * dx);
    let (head, last_leg) = (4.5 * weight, (to.0 - via.0).hypot(to.1 - via.1));
    let back = ((via.0 - to.0) / last_leg * head, (via.1 - to.1) / last_leg * head);
    let neck = (to.0 + back.0, to.1 + back.1);
    let pair = |(x, y): Spot| format!("{x:.1} {y:.1}");
    let barb = |side: f64| pair((neck.0 + side * back.1, neck.1 - side * back.0));
    let shaft = format!(r#"<path d="M{}Q{} {}" fill="none""#, pair(from), pair(via), pair(neck));
    canvas.add(&format!(r#"<g class="{class}" fill="{colour}">"#));
    canvas.add(&format!(
        r##"{shaft} stroke="#ffffff" stroke-opacity="0.7" stroke-width="{}"/>"##,
        weight + 2.5
    ));
    canvas
        .add(&format!(r#"{shaft} stroke="{colour}" stroke-width="{weight}" stroke-dasharray="{dashes}"/>"#));
    canvas.add(&format!(r#"<path class="head" d="M{}L{}L{}z"/>"#, pair(to), barb(0.45), barb(-0.45)));
    canvas.dot(from, 1.6 * weight, r#"class="foot""#);
    canvas.add("</g>");
}

/// Each stands on a patch in the fill of its square, which keeps the arrows off it.
fn draw_numbers(canvas: &mut Canvas, grid: &Winding, fills: &[String]) {
    let size = (grid.side / 4.5).clamp(11.0, 18.0).round();
    canvas.add(&format!(r#"<g font-size="{size}">"#));
    for (square, fill) in fills.iter().enumerate() {
        let ((x, y), number) = (grid.corner(square), square.to_string());
        let patch = (text_width(&number, size) + 2.0, 0.75 * size + 4.0);
        canvas.rect((x + 2.5, y + 0.25 * size), patch, &format!(r#"rx="3" fill="{fill}""#));
        canvas.text((x + 4.0, y + size + 2.0), r#"class="number""#, &number);
    }
    canvas.add("</g>");
}

/// Plain lines, since programs differ in how they draw a `pattern`.
fn hatch(canvas: &mut Canvas, (x, y): Spot, (width, height): Spot) {
    let stripe = |along: f64| {
        let (left, right) = ((along - height).max(0.0), along.min(width));
        format!("M{:.1} {:.1}L{:.1} {:.1}", x + left, y + along - left, x + right, y + along - right)
    };
    let stripes: String = (10..(width + height) as u32).step_by(10).map(f64::from).map(stripe).collect();
    canvas.add(&format!(r##"<path class="hatching" d="{stripes}" stroke="#b0b0b0" stroke-width="2"/>"##));
}

fn draw_ends(canvas: &mut Canvas, grid: &Winding, map: &BoardMap) {
    for (square, word) in [(map.start, "start"), (map.last, "finish")] {
        let (x, y) = grid.corner(square);
        canvas.rect(
            (x, y),
            (grid.side, grid.side),
            &format!(r#"fill="none" stroke="{INK}" stroke-width="2""#),
        );
        let has_room_above = square == 0 || word == "finish";
        let y = if has_room_above { y } else { y + grid.side };
        canvas.text((x + grid.side / 2.0, y - 5.0), r#"font-weight="bold" text-anchor="middle""#, word);
    }
}

fn draw_legend(canvas: &mut Canvas, scale: &Axis, map: &BoardMap) {
    const LENGTH: f64 = 280.0;
    let (left, top) = (MARGIN + 4.0, canvas.bottom + 34.0);
    canvas.text((left, top - 8.0), r#"font-weight="bold""#, "visits: rolls that end here, per lone game");
    draw_scale(canvas, (left, top), LENGTH, scale);
    let (mut x, y) = (left + LENGTH + 36.0, top + 7.0);
    for (name, is_ladder) in [("ladder", true), ("chute", false)] {
        let is_of_kind = |(from, to): &(usize, usize)| from != to && (to > from) == is_ladder;
        if map.teleporters.len() <= MOST_ARROWS && map.teleporters.iter().any(is_of_kind) {
            draw_arrow(canvas, (x, y), (x + 52.0, y), is_ladder, 2.5);
            canvas.text((x + 26.0, top + 32.0), r#"text-anchor="middle""#, name);
            x += 84.0;
        }
    }
    canvas.bottom = top + 40.0;
    if !map.traps.is_empty() {
        canvas.rect((x, top - 3.0), (52.0, 20.0), &format!(r#"fill="{TRAP}" stroke="{INK}""#));
        hatch(canvas, (x, top - 3.0), (52.0, 20.0));
        canvas.text((x + 26.0, top + 32.0), r#"text-anchor="middle""#, "trap");
        canvas.note("A token can reach a trap, but can never finish from there.");
    }
    if map.teleporters.len() > MOST_ARROWS {
        canvas
            .note("There are too many teleporters for arrows: ↑ and ↓ give the square to which each leads.");
    }
}
