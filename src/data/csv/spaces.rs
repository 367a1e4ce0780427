//! Tells columns that are parted by spaces from texts and grouped thousands, which hold spaces too.

use pest::unicode::XID_CONTINUE;

use super::cell::{Numeral, is_text};
use super::header::{ArrowEnd, all_texts, is_wordy, names_both_sides, side_of};
use super::rows::{CsvRow, CsvRows, RawCell, Separator};
use super::{SAMPLE, counts, line_of};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Source;

/// The rows below any title, if spaces part them better than the separator of `other` does.
pub(super) fn rows_of<'a>(other: &CsvRows<'a>, budget: &Budget) -> Result<Option<CsvRows<'a>>> {
    let (source, rows) = (other.source, CsvRows { separator: Separator::Spaces, ..other.clone() });
    let mut sample = vec![];
    for row in rows.clone().take(SAMPLE) {
        budget.check()?;
        let Ok(row) = row else { return Ok(None) };
        sample.push(row);
    }
    let Some(start) = first_data_row(&sample, source) else { return Ok(None) };
    let (above, data) = sample.split_at(start);
    let header = above.last().filter(|row| is_header(row, &data[0], source));
    let names_sides = header.is_some_and(names_both_sides);
    let below_titles = &above[..start - usize::from(header.is_some())];
    let is_counted = below_titles.last().and_then(counts::count).is_some();
    let titles = match below_titles.iter().position(|row| !is_wordy(&row.cells[0].text)) {
        Some(first) if !names_sides => first,
        _ => below_titles.len() - usize::from(is_counted),
    };
    // Rows with words are most often texts, and so is a list in which only a few lines have numbers.
    let is_table = names_sides
        || ((header.is_some() || is_counted || start == 0 || !has_text(&data[0]))
            && 2 * data.iter().filter(|row| is_tabular(row, source)).count() >= data.len()
            && (titles <= data.len() || is_counted));
    if !is_table
        || is_one_named_column(&sample, data, names_sides || is_counted, source)
        || suffices(other, above.last(), data, names_sides, budget)?
    {
        return Ok(None);
    }
    if !names_sides {
        above[..titles].iter().try_for_each(|title| refuse_reversed_sides(title, source))?;
    }
    Ok(Some(rows.starting_at(&sample[titles])))
}

fn has_text(row: &CsvRow) -> bool {
    row.numbers() < row.cells.len()
}

/// Whether more than one space, or a tab, stands between two neighbours.
fn are_apart(left: &RawCell, right: &RawCell, source: &Source) -> bool {
    &source.text[left.span.range().end..right.span.range().start] != " "
}

fn is_aligned(row: &CsvRow, source: &Source) -> bool {
    row.cells.windows(2).any(|pair| are_apart(&pair[0], &pair[1], source))
}

/// `4 14` and `Ann   3` look like rows of a table, but `Player 3` and `1 May 2024` do not.
fn is_tabular(row: &CsvRow, source: &Source) -> bool {
    row.cells.windows(2).any(|pair| {
        let numbers = pair.iter().filter(|cell| Numeral::parse(&cell.text).is_some()).count();
        numbers == 2 || (numbers == 1 && are_apart(&pair[0], &pair[1], source))
    })
}

fn first_data_row(sample: &[CsvRow], source: &Source) -> Option<usize> {
    let is_named = |pair: &[CsvRow]| {
        names_both_sides(&pair[0]) && pair[1].numbers() > 1 && is_header(&pair[0], &pair[1], source)
    };
    let last = sample.iter().rfind(|row| is_tabular(row, source));
    let is_title =
        |row: &CsvRow| is_wordy(&row.cells[0].text) && last.is_some_and(|last| last.width != row.width);
    let first = sample.iter().position(|row| is_tabular(row, source) && !is_title(row));
    first.into_iter().chain(sample.windows(2).position(is_named).map(|header| header + 1)).min()
}

/// A line such as `Board 2` counts too, so that it is refused as it is among commas.
fn is_header(row: &CsvRow, data: &CsvRow, source: &Source) -> bool {
    let fits = row.width == data.width || (all_texts(row) && is_aligned(row, source));
    let top = &row.cells[0].text;
    fits && is_wordy(top) && top != "#" && (!data.follows_gap || names_both_sides(row))
}

/// Joins the words of headings such as `From square   To square`, if there are more words than columns.
pub(super) fn join_headings(header: &mut CsvRow, columns: usize, source: &Source) {
    if header.width <= columns || !all_texts(header) {
        return;
    }
    let headings = header.cells.chunk_by(|left, right| !are_apart(left, right, source));
    let join = |(column, words): (usize, &[RawCell])| RawCell {
        column,
        text: words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ").into(),
        span: words[0].span.to(words[words.len() - 1].span),
    };
    header.cells = headings.enumerate().map(join).collect();
    header.width = header.cells.len();
}

/// One word over texts like `555 1234` is their heading, as in the files that `save` writes.
/// `is_announced` says that a count, or a header with `from` and `to`, stands above the `data`.
fn is_one_named_column(sample: &[CsvRow], data: &[CsvRow], is_announced: bool, source: &Source) -> bool {
    let ([name], Some(next)) = (&sample[0].cells[..], sample.get(1)) else { return false };
    let is_title = name.text.starts_with(char::is_uppercase)
        && (is_announced || data.iter().any(|row| is_aligned(row, source)));
    // A few lines like `80 100` would be numbers in a column of texts, which `save` would have marked.
    let is_grouped = |row: &&CsvRow| row.width > 1 && Numeral::parse(source.slice(row.span)).is_some();
    let has_stray_numbers = (1..=data.len() / 2).contains(&data.iter().filter(is_grouped).count());
    is_text(&name.text)
        && name.text.trim_start_matches('\'').chars().all(XID_CONTINUE)
        && !(next.follows_gap || is_title || has_stray_numbers)
}

/// Whether `other` makes sense of the `data`: as grouped thousands, or as the cells of its separator.
fn suffices(
    other: &CsvRows,
    above: Option<&CsvRow>,
    data: &[CsvRow],
    names_sides: bool,
    budget: &Budget,
) -> Result<bool> {
    let rest = other.clone().starting_at(&data[0]);
    let Ok(mut rows) = rest.clone().take(data.len()).collect::<Result<Vec<_>>>() else { return Ok(false) };
    rows.retain(|row| counts::count(row).is_none());
    if rows.iter().all(|row| row.width == 1) {
        // Every line is looked at, since a long board may begin with many rows like `980 125`.
        for (index, row) in rest.map_while(Result::ok).enumerate() {
            budget.check_at(index)?;
            // A unit, as in `12 500 Ft`, does not make two numbers of one.
            let line = row.cells[0].text.trim_matches(|character: char| !character.is_ascii_digit());
            let has_pair = line.split_whitespace().filter(|word| Numeral::parse(word).is_some()).count() > 1;
            if names_sides || (has_pair && Numeral::parse(line).is_none()) {
                return Ok(false);
            }
        }
        return Ok(!data.iter().any(|row| is_aligned(row, other.source)));
    }
    if rows.iter().any(|row| row.width == 1) {
        return Ok(false);
    }
    let needed = rows.iter().filter_map(|row| row.cells.last()).map(|cell| cell.column + 1).max();
    let is_ragged = rows.iter().any(|row| Some(row.width) < needed);
    let header = above.and_then(|row| other.clone().starting_at(row).next()?.ok());
    let is_full = |row: &CsvRow| row.cells.len() > 1 && Some(row.cells.len()) == needed;
    let has_header = header.as_ref().is_some_and(is_full) && rows.iter().any(is_full);
    let has_word_header =
        names_sides && above.is_some_and(|row| !other.source.slice(row.span).contains('\t'));
    Ok(data.iter().any(has_text)
        || !(is_ragged || has_word_header || (!has_header && rows.iter().any(has_text))))
}

/// Skipping `to square from square` as a title would swap the meaning of the two columns.
fn refuse_reversed_sides(title: &CsvRow, source: &Source) -> Result<()> {
    let mut sides = title.cells.iter().filter_map(side_of);
    if sides.next() != Some(ArrowEnd::To) || !sides.any(|side| side == ArrowEnd::From) {
        return Ok(());
    }
    let message = format!("line {} may be a title or a header", line_of(source, title.span));
    Err(Diagnostic::new(Code::CsvAmbiguous, message)
        .label(title.span, "this seems to put the destination first")
        .with_help(
            "put a header with one word for each column, such as `to from`, right above the first row",
        ))
}
