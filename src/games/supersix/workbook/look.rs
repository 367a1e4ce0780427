//! How the workbook looks on screen and on paper: headings, widths and shading.

use rust_xlsxwriter::{ConditionalFormatFormula, Format, FormatAlign, FormatBorder, Worksheet};
use unicode_width::UnicodeWidthStr;

use super::addresses::{
    Addresses, DIE, FIRST_HAND, FIRST_ROLL_ROW, HEADING_ROW, PLAYER, START_ROW, STARTER_ROW, TITLE_ROW,
    WINNER, fixed, in_column,
};
use super::recorded::RecordedPlay;
use crate::report::xlsx::{A4, DARK, WHITE, XlsxResult, cell};

const PALE: u32 = 0xEEF2F7;
const LINE: u32 = 0xC9D2DE;
const GREY: u32 = 0x667080;
const INPUT: u32 = 0xFFF4CC;
const MOVER: u32 = 0xDCE9F8;
const WON: u32 = 0xCDEBD3;
const WARNING: u32 = 0xB3261E;

/// With more players, the page is printed in landscape.
const MOST_UPRIGHT: usize = 5;
/// With more players, the sheet is several pages wide.
const MOST_ON_A_PAGE: usize = 16;
/// A shorter play is printed with this many rows, which leaves room for dice that are typed in later.
const FEWEST_PRINTED: usize = 50;

pub(super) struct Styles {
    pub heading: Format,
    pub winner: Format,
    pub name_input: Format,
    pub number_input: Format,
    pub start: Format,
    pub player: Format,
    pub die: Format,
    pub number: Format,
    pub helper: Format,
}

impl Styles {
    pub fn new() -> Self {
        let plain = Format::new().set_align(FormatAlign::VerticalCenter);
        let centred = || plain.clone().set_align(FormatAlign::Center);
        let input = || ruled(centred().set_bold().set_background_color(INPUT));
        Self {
            heading: centred().set_bold().set_font_color(WHITE).set_background_color(DARK),
            winner: plain
                .clone()
                .set_align(FormatAlign::Left)
                .set_bold()
                .set_font_size(14)
                .set_font_color(DARK),
            // The format for text keeps a name like `=1+1` from turning into a formula when it is typed.
            name_input: input().set_num_format("@"),
            number_input: input().set_num_format("0"),
            start: ruled(centred().set_background_color(PALE)),
            player: plain.clone().set_align(FormatAlign::Left).set_indent(1),
            die: centred().set_bold(),
            number: centred().set_num_format("0"),
            helper: centred().set_font_color(GREY).set_num_format("0"),
        }
    }
}

fn ruled(format: Format) -> Format {
    format.set_border(FormatBorder::Thin).set_border_color(LINE)
}

pub(super) fn format_sheet(
    sheet: &mut Worksheet,
    places: &Addresses,
    record: &RecordedPlay,
    styles: &Styles,
) -> XlsxResult {
    headings(sheet, places, record, styles)?;
    sizes(sheet, places, record)?;
    shading(sheet, places)?;
    sheet.set_screen_gridlines(false).set_freeze_panes(FIRST_ROLL_ROW, FIRST_HAND)?;
    sheet.set_selection(STARTER_ROW, DIE, STARTER_ROW, DIE)?;
    page_setup(sheet, places, record)
}

fn headings(sheet: &mut Worksheet, places: &Addresses, record: &RecordedPlay, styles: &Styles) -> XlsxResult {
    let label = Format::new().set_align(FormatAlign::VerticalCenter).set_font_color(GREY);
    let left = |format: &Format| format.clone().set_align(FormatAlign::Left).set_indent(1);
    let helper = styles.helper.clone().set_bold().set_background_color(PALE);
    for (row, column, text, format) in [
        (TITLE_ROW, PLAYER, "Super Six", &styles.winner.clone().set_font_size(20)),
        (TITLE_ROW, WINNER - 1, "Winner:", &label.clone().set_align(FormatAlign::Right).set_indent(1)),
        (STARTER_ROW, PLAYER, "Who starts", &left(&label)),
        (HEADING_ROW, PLAYER, "Player", &left(&styles.heading)),
        (HEADING_ROW, DIE, "Die", &styles.heading),
        (HEADING_ROW, places.cylinder, "Cylinder", &styles.heading),
        (START_ROW, PLAYER, "At the start", &left(&styles.start).set_italic()),
        (START_ROW, DIE, "", &styles.start),
        (HEADING_ROW, places.seat, "Seat", &helper),
        (HEADING_ROW, places.change, "Change", &helper),
        (HEADING_ROW, places.left, "Left", &helper),
        (HEADING_ROW, places.next, "Next", &helper),
    ] {
        sheet.write_string_with_format(row, column, text, format)?;
    }
    let over = label.clone().set_align(FormatAlign::CenterAcross);
    for (first, last, text) in [
        (FIRST_HAND, places.last_hand, "Sticks in hand"),
        (places.first_hole, places.last_hole, "Holes"),
        (places.seat, places.next, "Helper columns"),
    ] {
        for column in first..=last {
            sheet.write_string_with_format(
                STARTER_ROW,
                column,
                if column == first { text } else { "" },
                &over,
            )?;
        }
    }
    let hint = if record.is_live { "Press F9 for a new game." } else { "The dice are in column B." };
    sheet.write_string_with_format(TITLE_ROW, places.seat, hint, &label.set_italic())?;
    Ok(())
}

fn sizes(sheet: &mut Worksheet, places: &Addresses, record: &RecordedPlay) -> XlsxResult {
    let width = |characters: usize| (characters as f64 * 1.15 + 3.0).clamp(11.0, 40.0);
    let name = width(record.names.iter().map(|name| name.width()).max().unwrap_or(0));
    let sticks = width(record.start.sticks.iter().max().map_or(0, |most| most.to_string().len()));
    sheet.set_column_width(PLAYER, name.max(14.0))?.set_column_width(DIE, name)?;
    sheet.set_column_range_width(FIRST_HAND, places.last_hand, name.max(sticks))?;
    sheet.set_column_width(places.last_hand + 1, 2)?.set_column_range_width(
        places.first_hole,
        places.last_hole,
        4,
    )?;
    sheet.set_column_width(places.cylinder, 11)?.set_column_width(places.cylinder + 1, 4)?;
    sheet.set_column_range_width(places.seat, places.next, sticks)?;
    for (row, height) in [(TITLE_ROW, 34), (STARTER_ROW, 21), (HEADING_ROW, 21), (START_ROW, 19)] {
        sheet.set_row_height(row, height)?;
    }
    Ok(())
}

/// All shading of the rolls is conditional, so that the rows after the last look empty.
/// No two ranges overlap and the first rule that holds is the whole look, since LibreOffice applies only one.
fn shading(sheet: &mut Worksheet, places: &Addresses) -> XlsxResult {
    let mut shade = |(top, first), (bottom, last), rules: &[(&str, &Format)]| -> XlsxResult {
        for (rule, format) in rules {
            let rule =
                ConditionalFormatFormula::new().set_rule(*rule).set_format(*format).set_stop_if_true(true);
            sheet.add_conditional_format(top, first, bottom, last, &rule)?;
        }
        Ok(())
    };
    let filled = |colour: u32| ruled(Format::new().set_background_color(colour));
    let (top, bottom) = (FIRST_ROLL_ROW, places.last_row);
    let (seat, left) = (in_column(top, places.seat), in_column(top, places.left));
    let won = (&*format!("AND(ISNUMBER({left}),{left}=0)"), &filled(WON).set_bold());
    let rolled = (&*format!("ISNUMBER({seat})"), &ruled(Format::new()));
    let own = format!("{seat}=COLUMN()-COLUMN({})", fixed(HEADING_ROW, DIE));
    // A play's dice stay in their cells when other inputs end the game sooner.
    let over = format!(r#"{}="""#, in_column(top - 1, places.next));
    let hidden = Format::new().set_font_color(WHITE).set_num_format(";;;");
    shade((top, PLAYER), (bottom, PLAYER), &[won, rolled])?;
    shade((top, DIE), (bottom, DIE), &[won, rolled, (&over, &hidden)])?;
    shade((top, FIRST_HAND), (bottom, places.last_hand), &[won, (&own, &filled(MOVER).set_bold()), rolled])?;
    shade((top, places.cylinder), (bottom, places.cylinder), &[won, rolled])?;

    let hole = cell(START_ROW, places.first_hole);
    let full = (&*format!("{hole}=1"), &filled(DARK).set_font_color(WHITE));
    let empty = (&*format!("ISNUMBER({hole})"), &filled(PALE).set_font_color(GREY));
    shade((START_ROW, places.first_hole), (bottom, places.last_hole), &[full, empty])?;

    let nobody = format!("ISNA({})", places.winning_roll());
    shade((TITLE_ROW, WINNER), (TITLE_ROW, WINNER), &[(&nobody, &Format::new().set_font_color(WARNING))])
}

fn page_setup(sheet: &mut Worksheet, places: &Addresses, record: &RecordedPlay) -> XlsxResult {
    let (players, rolls) = (record.names.len(), record.rolls.len());
    let printed = if record.is_live { RecordedPlay::ROLLS } else { rolls.max(FEWEST_PRINTED) };
    // Rows that look empty are printed too, so those share one page with the rolls. 0 is any number of pages.
    let pages_down = u16::from(record.is_live || rolls < printed);
    sheet.set_paper_size(A4).set_print_center_horizontally(true).set_footer("&LSuper Six&RPage &P of &N");
    sheet
        .set_print_area(TITLE_ROW, PLAYER, START_ROW + printed as u32, places.cylinder)?
        .set_repeat_rows(TITLE_ROW, START_ROW)?;
    sheet.set_margins(0.5, 0.5, 0.4, 0.6, 0.3, 0.3);
    if players > MOST_UPRIGHT && !record.is_live {
        sheet.set_landscape();
    }
    if players > MOST_ON_A_PAGE {
        sheet.set_repeat_columns(PLAYER, DIE)?;
    }
    let pages_across = u16::from(players <= MOST_ON_A_PAGE);
    if pages_across + pages_down > 0 {
        sheet.set_print_fit_to_pages(pages_across, pages_down);
    }
    Ok(())
}
