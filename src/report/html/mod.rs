//! Results as HTML that needs no script and has no inline style, so that it suits a strict content security policy.
//! `results.css` goes with it.

mod chart;
mod page;

pub(crate) use page::{Outline, Report};

use super::layout::{self, Block};
use super::table::{Table, TextCell};
use super::{Shown, escape_controls};
use crate::budget::{Budget, Stop};

/// The columns at which the long lists of a declaration are wrapped.
const WIDTH: usize = 72;

impl Shown {
    /// Draws pictures too, which may take solving. One that cannot be drawn is left out.
    pub(crate) fn html(&self, budget: &Budget) -> Result<String, Stop> {
        let inner = match &self.picture {
            Some(file) => picture(file),
            None => blocks(&layout::of_show(&self.items, WIDTH), budget)?,
        };
        Ok(format!("<div class=\"result\">\n{inner}</div>\n"))
    }
}

fn blocks(all: &[Block], budget: &Budget) -> Result<String, Stop> {
    all.iter().map(|one| block(one, budget)).collect()
}

fn block(block: &Block, budget: &Budget) -> Result<String, Stop> {
    budget.check()?;
    Ok(match block {
        Block::Text(text) => format!("<p>{}</p>\n", escape(text)),
        Block::Code(code) => format!("<pre>{}</pre>\n", escape(code)),
        Block::Table(own) => table(own),
        Block::Chart(own, parts) => chart::html(own, *parts),
        Block::Sections(sections) => {
            let section = |(heading, own): &(Option<String>, Vec<Block>)| {
                let heading =
                    heading.as_ref().map(|it| format!("<h2>{}</h2>\n", escape(it.trim_end_matches(':'))));
                Ok(format!("<section>\n{}{}</section>\n", heading.unwrap_or_default(), blocks(own, budget)?))
            };
            sections.iter().map(section).collect::<Result<_, _>>()?
        }
        Block::Picture(draw) => {
            let file = draw(budget);
            budget.check()?;
            picture(&file.unwrap_or_default())
        }
    })
}

fn picture(file: &str) -> String {
    file.find("<svg").map_or(String::new(), |start| scrolling("picture", &file[start..]))
}

/// What may be wider than a phone scrolls by itself, and takes the focus so that keys can scroll it.
fn scrolling(class: &str, content: &str) -> String {
    format!("<div class=\"scrolling {class}\" tabindex=\"0\">{content}</div>\n")
}

fn table(table: &Table) -> String {
    let row = |cells: &[TextCell], tag: &str| {
        format!("<tr>{}</tr>\n", String::from_iter(cells.iter().map(|own| cell(tag, own))))
    };
    let mut rows: Vec<String> = table.rows.iter().map(|cells| row(cells, "td")).collect();
    if let Some((at, note)) = &table.gap {
        rows.insert(*at, format!("<tr><td colspan=\"{}\">{note}</td></tr>\n", table.headings.len()));
    }
    let (head, foot) = (row(&table.headings, "th"), table.foot.iter().map(|note| format!("<p>{note}</p>")));
    let table = format!("<table>\n<thead>{head}</thead>\n<tbody>\n{}</tbody></table>", rows.concat());
    scrolling("table", &table) + &String::from_iter(foot)
}

fn cell(tag: &str, cell: &TextCell) -> String {
    format!("<{tag}{}>{}</{tag}>", if cell.right { " class=\"number\"" } else { "" }, escape(&cell.text))
}

/// For the content of an element, or an attribute in double quotes.
pub(crate) fn escape(text: &str) -> String {
    escape_controls(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// The same, with what stands in a pair of backticks as code.
pub(super) fn prose(text: &str) -> String {
    let pieces: Vec<&str> = text.split('`').collect();
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 => escape(piece),
        _ if index + 1 == pieces.len() => format!("`{}", escape(piece)),
        _ => format!("<code>{}</code>", escape(piece)),
    };
    pieces.iter().enumerate().map(piece).collect()
}

#[cfg(test)]
mod tests;
