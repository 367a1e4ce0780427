//! The workbook's explanations: the notes on the helper columns, and the second sheet.

use rust_xlsxwriter::{Format, FormatAlign, Note, Worksheet};

use super::addresses::{Addresses, HEADING_ROW, START_ROW};
use super::recorded::RecordedPlay;
use crate::report::xlsx::package::PROGRAM;
use crate::report::xlsx::{A4, DARK, XlsxResult, cell, letters};

/// Of the column of explanations, in characters.
const WIDTH: usize = 80;
const LINE_HEIGHT: usize = 15;

fn helpers(places: &Addresses) -> [(u16, String); 4] {
    let first_seat = cell(START_ROW, places.next);
    [
        (places.seat, "Seat: who rolls, counted from the left. It is Next from the row above. Where it is empty there is no roll, and the whole row stays empty.".into()),
        (places.change, "Change: what the roll does to the player's sticks. It is +1 if the die shows a hole that was filled in the row above, and otherwise -1.".into()),
        (places.left, "Left: the sticks of the player who has just rolled. 0 is a win.".into()),
        (places.next, format!("Next: the same seat after a 6, otherwise the following one, and empty after a win. {first_seat} finds the seat of the name in B2, with EXACT so that a name matches only itself.")),
    ]
}

pub(super) fn notes(sheet: &mut Worksheet, places: &Addresses) -> XlsxResult {
    for (column, text) in helpers(places) {
        let note =
            Note::new(text).set_author(PROGRAM).add_author_prefix(false).set_width(280).set_height(110);
        sheet.insert_note(HEADING_ROW, column, &note)?;
    }
    Ok(())
}

pub(super) fn page(sheet: &mut Worksheet, places: &Addresses, record: &RecordedPlay) -> XlsxResult {
    sheet
        .set_name("How it works")?
        .set_screen_gridlines(false)
        .set_paper_size(A4)
        .set_print_fit_to_pages(1, 1);
    sheet.set_column_width(0, 18)?.set_column_width(1, WIDTH as f64)?.set_row_height(0, 34)?;
    let text = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let topic = Format::new().set_align(FormatAlign::Top).set_bold().set_font_color(DARK);
    sheet.write_string_with_format(0, 0, "How it works", &topic.clone().set_font_size(20))?;
    for (row, (heading, explanation)) in (1..).zip(explanations(places, record)) {
        sheet.set_row_height(row, (explanation.len().div_ceil(WIDTH) * LINE_HEIGHT + 8) as f64)?;
        sheet.write_string_with_format(row, 0, heading, &topic)?;
        sheet.write_string_with_format(row, 1, explanation, &text)?;
    }
    Ok(())
}

fn explanations(places: &Addresses, record: &RecordedPlay) -> Vec<(String, String)> {
    let (hands, cylinder) = (letters(places.last_hand), letters(places.cylinder));
    let holes = format!("{} to {}", letters(places.first_hole), letters(places.last_hole));
    let dice = if record.is_live {
        "RANDBETWEEN(1,6) rolls the die for as long as the game goes on. F9, or any change, plays a new game."
    } else {
        "The dice of one game, as plain numbers. Type over them or add more, and the game follows."
    };
    let seed = record.seed.map(|seed| format!(" The dice that it was saved with came from seed {seed}."));
    let mut lines = vec![
        ("The rules".into(), "Players roll a die in turn. On 1 to 5 they put a stick into that hole if it is empty, and take the stick if it is filled. On 6 a stick drops into the cylinder for good, and they roll again. The first player with no sticks wins.".into()),
        ("What to change".into(), "The yellow cells: who starts in B2, the names in row 3 and the sticks in row 4. After renaming the starting player, choose them in B2 again.".into()),
        ("The idea".into(), "Each row from row 5 is one roll, and is worked out from its die and the row above.".into()),
        ("Column A".into(), "INDEX turns the seat into a name.".into()),
        ("Column B".into(), dice.into()),
        (format!("Columns C to {hands}"), "The sticks of the row above, plus Change for the player who rolled.".into()),
        (format!("Columns {holes}"), "1 is a filled hole and 0 an empty one. The hole that the die shows flips, and conditional formatting makes it dark or light.".into()),
        (format!("Column {cylinder}"), "One more stick in the cylinder after each 6.".into()),
    ];
    lines.extend(helpers(places).map(|(column, text)| (format!("Column {}", letters(column)), text)));
    lines.extend([
        ("Cell E1".into(), "MATCH looks for a 0 under Left, and INDEX gives the name in that row. Without a 0, it warns that nobody has won.".into()),
        ("Written by".into(), format!("{PROGRAM}, after problem I. 335 of the journal KöMaL.{}", seed.unwrap_or_default())),
    ]);
    lines
}
