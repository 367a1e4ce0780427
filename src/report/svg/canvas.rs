//! Writes SVG elements, and keeps users' texts harmless and within their room.

use unicode_width::UnicodeWidthChar;

use crate::report::{escape_controls, html};

pub(crate) const WIDTH: f64 = 800.0;
pub(crate) const MARGIN: f64 = 24.0;
pub(crate) const FONT: f64 = 13.0;

pub(crate) const INK: &str = "#1a1a1a";
pub(crate) const GREY: &str = "#595959";
// From the palette of Okabe and Ito, whose colours stay apart for colour-blind readers.
pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const SKY: &str = "#56b4e9";
pub(crate) const VERMILION: &str = "#d55e00";
pub(crate) const COLOURS: [&str; 7] = [BLUE, VERMILION, "#009e73", INK, "#cc79a7", "#e69f00", SKY];

pub(crate) type Spot = (f64, f64);

/// A picture that grows downwards.
pub(crate) struct Canvas {
    pub width: f64,
    /// Where the free room begins.
    pub bottom: f64,
    title: String,
    body: String,
}

impl Canvas {
    pub fn new(width: f64, title: &str) -> Self {
        let title = fit(title, width - 2.0 * MARGIN, 21.0);
        let mut canvas = Self { width, bottom: 46.0, title: escape(&title), body: String::new() };
        canvas.text((MARGIN, 36.0), r#"class="title" font-size="19" font-weight="bold""#, &title);
        canvas
    }

    /// `element` holds no text of a user's.
    pub fn add(&mut self, element: &str) {
        self.body.push_str(element);
        self.body.push('\n');
    }

    pub fn text(&mut self, (x, y): Spot, style: &str, text: &str) {
        self.add(&format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escape(text)));
    }

    pub fn line(&mut self, (x1, y1): Spot, (x2, y2): Spot, style: &str) {
        self.add(&format!(r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" {style}/>"#));
    }

    pub fn rect(&mut self, (x, y): Spot, (width, height): Spot, style: &str) {
        self.add(&format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {style}/>"#
        ));
    }

    pub fn dot(&mut self, (x, y): Spot, radius: f64, style: &str) {
        self.add(&format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {style}/>"#));
    }

    /// The margin of an estimate, between two spots on a horizontal or vertical line.
    pub fn whisker(&mut self, from: Spot, to: Spot, colour: &str) {
        self.line(from, to, &format!(r#"class="margin" stroke="{colour}" stroke-width="1.3""#));
    }

    /// A paragraph below all that is drawn so far.
    pub fn note(&mut self, note: &str) {
        for line in textwrap::wrap(note, ((self.width - 2.0 * MARGIN) / (0.55 * FONT)) as usize) {
            self.bottom += 18.0;
            self.text((MARGIN, self.bottom - 4.0), &format!(r#"class="note" fill="{GREY}""#), &line);
        }
    }

    pub fn finish(self) -> String {
        let Self { width, title, body, .. } = self;
        let height = (self.bottom + 16.0).ceil();
        format!(
            r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" fill="{INK}">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#ffffff"/>
{body}</svg>
"##
        )
    }
}

/// Writes out what XML cannot hold, or would not show.
fn visible(text: &str) -> String {
    let text = escape_controls(text).replace('\n', "\\n").replace('\t', "\\t");
    text.replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}

fn escape(text: &str) -> String {
    html::escape(&visible(text))
}

/// A generous guess, since the reader's program picks the font.
pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |character: char| match character {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | ' ' | '.' | ',' | ':' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.98,
        _ if character.is_uppercase() => 0.76,
        _ => 0.6 * character.width().unwrap_or(1) as f64,
    };
    size * text.chars().map(ems).sum::<f64>()
}

/// Cuts out the middle of a text that is too wide, since long names often differ only at the end.
pub(crate) fn fit(text: &str, room: f64, size: f64) -> String {
    const MOST_KEPT: usize = 100;
    if text.len() <= 8 * MOST_KEPT && text_width(&visible(text), size) <= room {
        return visible(text);
    }
    let keeping = |kept: usize| {
        let head: String = text.chars().take(kept - kept / 3).collect();
        let tail = text.char_indices().rev().take(kept / 3).last().map_or("", |(at, _)| &text[at..]);
        visible(&format!("{head}…{tail}"))
    };
    let mut cuts = (0..text.chars().take(MOST_KEPT).count()).rev().map(keeping);
    cuts.find(|cut| text_width(cut, size) <= room).unwrap_or_default()
}

pub(crate) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| text_width(text, FONT)).fold(0.0, f64::max)
}
