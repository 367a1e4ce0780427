//! The zip file around the sheets, and rewriting the first of them where the library falls short.

use std::io::{self, BufWriter, Cursor, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use super::XlsxResult;

pub(crate) const PROGRAM: &str = concat!("Croupier ", env!("CARGO_PKG_VERSION"));

const FIRST_SHEET: &str = "xl/worksheets/sheet1.xml";
const QUICK_COMPRESSION: i64 = 2;

pub(crate) fn pack(mut book: Workbook) -> XlsxResult<Vec<u8>> {
    // The same script and seed give the same bytes on any day.
    let date = ExcelDateTime::from_ymd(1980, 1, 1)?;
    book.set_properties(&DocProperties::new().set_author(PROGRAM).set_creation_datetime(&date));
    Ok(book.save_to_buffer()?)
}

/// `rewrite` is given the XML of the first sheet, and writes what takes its place.
pub(crate) fn with_first_sheet(
    package: &[u8],
    mut rewrite: impl FnMut(&str, &mut dyn Write) -> XlsxResult,
) -> XlsxResult<Vec<u8>> {
    let mut old = ZipArchive::new(Cursor::new(package))?;
    let mut new = ZipWriter::new(Cursor::new(vec![]));
    let first = old.index_for_name(FIRST_SHEET);
    for index in 0..old.len() {
        let part = old.by_index(index)?;
        if Some(index) != first {
            new.raw_copy_file(part)?;
            continue;
        }
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::default())
            .compression_level(Some(QUICK_COMPRESSION));
        new.start_file(FIRST_SHEET, options)?;
        let mut out = BufWriter::with_capacity(1 << 16, &mut new);
        rewrite(&io::read_to_string(part)?, &mut out)?;
        out.flush()?;
    }
    Ok(new.finish()?.into_inner())
}

/// Writes the sheet `xml` with more `rows` below its own, the last of which ends at `last_cell`.
pub(crate) fn add_rows(
    xml: &str,
    last_cell: &str,
    out: &mut dyn Write,
    rows: impl FnOnce(&mut dyn Write) -> XlsxResult,
) -> XlsxResult {
    let (head, rest) = xml.split_once("<dimension").expect("a sheet states its size");
    let (_, rest) = rest.split_once("/>").expect("a tag ends");
    let (own_rows, tail) = rest.split_once("</sheetData>").expect("a sheet with headings has data");
    write!(out, r#"{head}<dimension ref="A1:{last_cell}"/>{own_rows}"#)?;
    rows(out)?;
    Ok(write!(out, "</sheetData>{tail}")?)
}
