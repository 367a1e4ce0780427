//! Writes a value on one line, as it would be written in a script.

use std::fmt::{self, Write};

use super::{Fault, Value};
use crate::budget::Budget;
use crate::limits;
use crate::number::{Number, numerals};

/// A precision, as in `{:.20}`, is the most characters that any one number may take.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => within_room(number, f),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Text(text) => quoted(&text.item, f),
            Self::List(list) => {
                f.write_char('[')?;
                for (index, item) in list.iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { ", " })?;
                    fmt::Display::fmt(&item, f)?;
                }
                f.write_char(']')
            }
            Self::Bag(bag) => bag.fmt(f),
            Self::Record(record) if record.fields().is_empty() => f.write_str("{}"),
            Self::Record(record) => {
                for (index, (field, value)) in record.iter().enumerate() {
                    write!(f, "{} {field}: ", if index == 0 { "{" } else { "," })?;
                    fmt::Display::fmt(value, f)?;
                }
                f.write_str(" }")
            }
            Self::Arrow(arrow) => {
                within_room(&arrow.item.from, f)?;
                f.write_str(" -> ")?;
                within_room(&arrow.item.to, f)
            }
            Self::Dice(dice) => dice.fmt(f),
            Self::Distribution(distribution) => write!(f, "<{}>", distribution.subject()),
            Self::Object(object) => object.item.write(f),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.brief())
    }
}

/// Cut digits would read as another number, so one that is too long is rounded, and says so.
fn within_room(number: &Number, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some(room) = f.precision() else { return write!(f, "{number}") };
    // Writing out a huge number only to measure it would take long.
    let written = (number.heap_bytes() <= 64 + room).then(|| number.to_string());
    let rounded = || format!("≈ {}", numerals::significant(number, numerals::SHOWN_DIGITS));
    f.write_str(&written.filter(|written| written.len() <= room).unwrap_or_else(rounded))
}

fn quoted(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' => f.write_str("\\\"")?,
            '\\' => f.write_str("\\\\")?,
            '\n' => f.write_str("\\n")?,
            '\t' => f.write_str("\\t")?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}

impl Value {
    /// As `text(…)` gives it: a text bare, anything else as it is written.
    pub fn to_text(&self, budget: &Budget) -> Result<String, Fault> {
        if let Self::Text(text) = self {
            return Ok(text.item.to_string());
        }
        let mut capped = Capped { text: String::new(), room: limits::SIZE, budget: Some(budget) };
        if write!(capped, "{self}").is_err() {
            budget.check()?;
            return Err(text_too_long());
        }
        Ok(capped.text)
    }

    /// Short enough to quote in a message.
    pub fn brief(&self) -> String {
        self.cut_to(60)
    }

    /// As it is written, or the first `characters` of that. No number is cut short.
    pub fn cut_to(&self, characters: usize) -> String {
        let mut capped = Capped { text: String::new(), room: characters, budget: None };
        if write!(capped, "{self:.characters$}").is_err() {
            capped.text.push('…');
        }
        capped.text
    }
}

/// `text`, unless it has more than so many `characters`.
pub(super) fn within(characters: usize, text: fmt::Arguments) -> Option<String> {
    let mut capped = Capped { text: String::new(), room: characters, budget: None };
    capped.write_fmt(text).ok().map(|()| capped.text)
}

pub(super) fn text_too_long() -> Fault {
    Fault::too_many("characters in a text", "keep the parts in a list, or show them one by one")
}

/// Stops the writing once its room, in characters, is used up.
struct Capped<'a> {
    text: String,
    room: usize,
    budget: Option<&'a Budget>,
}

impl Write for Capped<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if let Some((end, _)) = piece.char_indices().nth(self.room.min(piece.len())) {
            if !piece.ends_with(|last: char| last.is_ascii_digit()) {
                self.text.push_str(&piece[..end]);
            }
            return Err(fmt::Error);
        }
        let before = self.text.len();
        self.text.push_str(piece);
        self.room -= piece.chars().count();
        match self.budget {
            Some(budget) if before >> 16 != self.text.len() >> 16 => budget.check().map_err(|_| fmt::Error),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::List;

    #[test]
    fn a_number_is_whole_or_rounded_but_never_cut() {
        let power = |exponent| Value::from(Number::decimal("1", exponent).unwrap());
        assert_eq!(power(79).cut_to(80), format!("1{}", "0".repeat(79)));
        for exponent in [80, 90, 100, 5000] {
            assert_eq!(power(exponent).cut_to(80), format!("≈ 1e{exponent}"));
        }
        let list = Value::from(List::new(vec![power(90), power(5), power(5)]).unwrap());
        assert_eq!(list.cut_to(20), "[≈ 1e90, 100000, …");
    }
}
