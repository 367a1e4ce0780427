//! Spreadsheet files: the Super Six workbook, and any table as a plain sheet.

mod about;
mod formulas;
mod look;
mod package;
mod places;
mod plain;
mod rolls;
mod workbook;

use rust_xlsxwriter::XlsxError;

pub(crate) use self::plain::plain;
pub(crate) use self::workbook::{Position, Record, workbook};
use crate::budget::Stop;
use crate::value::{Fault, FaultKind};
use crate::words;

/// What a sheet holds.
const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
/// What a cell holds, in UTF-16 units.
const LONGEST_TEXT: usize = 32_767;

/// Lets `?` take the errors of the libraries too.
struct Trouble(Fault);

type Written<T = ()> = Result<T, Trouble>;

macro_rules! troubles {
    ($($error:ty),*) => {$(
        impl From<$error> for Trouble {
            fn from(error: $error) -> Self {
                Self(Fault::new(FaultKind::Size, format!("this does not fit into a spreadsheet: {error}")))
            }
        }
    )*};
}

troubles!(XlsxError, zip::result::ZipError, std::io::Error);

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Self {
        Self(stop.into())
    }
}

fn too_large(message: String, help: &str) -> Fault {
    Fault::new(FaultKind::Size, message).with_help(help)
}

fn check_text(text: &str, help: &str) -> Result<(), Fault> {
    if text.len() <= LONGEST_TEXT || text.encode_utf16().count() <= LONGEST_TEXT {
        return Ok(());
    }
    let excerpt = words::excerpt(text);
    Err(too_large(format!("a cell holds at most {LONGEST_TEXT} characters, and `{excerpt}` has more"), help))
}
