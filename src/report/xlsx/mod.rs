//! Spreadsheet files: any table as a plain sheet, and what a game needs to write a workbook of its own.

pub(crate) mod package;
pub(crate) mod plain;

use rust_xlsxwriter::XlsxError;
use rust_xlsxwriter::utility::column_number_to_name;

use crate::budget::Stop;
use crate::value::{Fault, FaultKind};
use crate::words;

/// What a sheet holds.
pub(crate) const MOST_ROWS: usize = 1_048_576;
pub(crate) const MOST_COLUMNS: usize = 16_384;
/// What a cell holds, in UTF-16 units.
const LONGEST_TEXT: usize = 32_767;

pub(crate) const DARK: u32 = 0x1F3A5F;
pub(crate) const WHITE: u32 = 0xFFFFFF;
/// The code of that paper size.
pub(crate) const A4: u8 = 9;

/// A fault that `?` also makes of the errors of the libraries.
pub(crate) struct XlsxFault(pub Fault);

pub(crate) type XlsxResult<T = ()> = Result<T, XlsxFault>;

macro_rules! from_library_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for XlsxFault {
            fn from(error: $error) -> Self {
                Self(Fault::new(FaultKind::Size, format!("this does not fit into a spreadsheet: {error}")))
            }
        }
    )*};
}

from_library_errors!(XlsxError, zip::result::ZipError, std::io::Error);

impl From<Fault> for XlsxFault {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl From<Stop> for XlsxFault {
    fn from(stop: Stop) -> Self {
        Self(stop.into())
    }
}

pub(crate) fn too_large(message: String, help: &str) -> Fault {
    Fault::new(FaultKind::Size, message).with_help(help)
}

pub(crate) fn check_text(text: &str, help: &str) -> Result<(), Fault> {
    if text.len() <= LONGEST_TEXT || text.encode_utf16().count() <= LONGEST_TEXT {
        return Ok(());
    }
    let excerpt = words::excerpt(text);
    Err(too_large(format!("a cell holds at most {LONGEST_TEXT} characters, and `{excerpt}` has more"), help))
}

pub(crate) fn letters(column: u16) -> String {
    column_number_to_name(column)
}

/// Like `C5`. Rows and columns count from 0.
pub(crate) fn cell(row: u32, column: u16) -> String {
    format!("{}{}", letters(column), row + 1)
}
