//! Tells the numbers and truths in a CSV file from its texts.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::rows::is_blank;

/// What a cell holds.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Literal<'a> {
    Text(Cow<'a, str>),
    Truth(bool),
    Integer(i64),
    /// `digits` × 10^`exponent`, divided by the digits of `over`, which are not all zero.
    Exact {
        negative: bool,
        digits: String,
        exponent: i64,
        over: Option<String>,
    },
    Infinity {
        negative: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn character(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// A number as it is written, which may depend on the decimal mark.
pub(super) enum Numeral {
    /// With the decimal mark that it proves, if any.
    Sure(Literal<'static>, Option<DecimalMark>),
    /// Like `1,234`: a `decimal` if `mark` is the decimal mark, and else `grouped` in thousands.
    Either { mark: DecimalMark, decimal: Literal<'static>, grouped: Literal<'static> },
}

impl Numeral {
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(integer) = text.parse() {
            return Some(Self::Sure(Literal::Integer(integer), None));
        }
        let text = text.trim_matches(is_blank);
        if text.starts_with(|first| is_full_width(first) || first == '-') && text.contains(is_full_width) {
            let narrow: String = text.nfkc().collect();
            return Self::parse(&narrow);
        }
        // Accountants write `(5)` and `5-`.
        let unsigned = (text.strip_prefix(['-', '−', '–']))
            .or_else(|| text.strip_prefix('(')?.strip_suffix(')'))
            .or_else(|| text.strip_suffix('-'));
        let negative = unsigned.is_some();
        let text = unsigned.or(text.strip_prefix('+')).unwrap_or(text);
        if text == "infinity" {
            return Some(Self::Sure(Literal::Infinity { negative }, None));
        }
        if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '.' | ',')) {
            return None;
        }
        if let Some((above, below)) = text.split_once('/') {
            // A leading zero belongs to a date.
            let is_plain = |part: &str| is_digits(part) && !part.starts_with('0');
            let fraction =
                Literal::Exact { negative, digits: above.into(), exponent: 0, over: Some(below.into()) };
            return (is_plain(above) && is_plain(below)).then_some(Self::Sure(fraction, None));
        }
        let (text, shift) =
            text.strip_suffix('%').map_or((text, 0), |text| (text.trim_end_matches(is_blank), -2));
        let (mantissa, power) = match text.split_once(['e', 'E']) {
            Some((mantissa, power)) => (mantissa, Some(power.parse::<i32>().ok()?)),
            None => (text, None),
        };
        let reading = |mark: DecimalMark| {
            let (whole, places) = mantissa.split_once(mark.character()).unwrap_or((mantissa, ""));
            let is_whole = is_digits(whole) || (power.is_none() && is_grouped(whole, mark.other()));
            let fits = if places.is_empty() {
                is_whole
            } else {
                is_digits(places) && (is_whole || whole.is_empty())
            };
            fits.then(|| Literal::Exact {
                negative,
                digits: mantissa.chars().filter(char::is_ascii_digit).collect(),
                exponent: i64::from(power.unwrap_or(0)) + shift - places.len() as i64,
                over: None,
            })
        };
        Some(match (reading(DecimalMark::Point), reading(DecimalMark::Comma)) {
            (Some(point), Some(comma)) if point == comma => Self::Sure(point, None),
            (Some(decimal), Some(grouped)) if mantissa.contains('.') => {
                Self::Either { mark: DecimalMark::Point, decimal, grouped }
            }
            (Some(grouped), Some(decimal)) => Self::Either { mark: DecimalMark::Comma, decimal, grouped },
            // `1.` is an ordinal as often as not, so it proves nothing.
            (Some(point), None) => {
                Self::Sure(point, (!mantissa.ends_with('.')).then_some(DecimalMark::Point))
            }
            (None, Some(_)) if mantissa.ends_with(',') => return None,
            (None, Some(comma)) => Self::Sure(comma, Some(DecimalMark::Comma)),
            (None, None) => return None,
        })
    }
}

fn is_full_width(character: char) -> bool {
    matches!(character, '０'..='９' | '－' | '．')
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1,234,567`, with `mark`, a space or an apostrophe between the groups; or India's `12,34,567`.
fn is_grouped(whole: &str, mark: DecimalMark) -> bool {
    let is_gap = |gap: &char| {
        *gap == mark.character() || matches!(gap, ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}' | '\'' | '’')
    };
    let Some(gap) = whole.chars().find(is_gap) else { return false };
    let mut groups = whole.split(gap);
    let has = |group: &str, length: usize| group.len() == length && is_digits(group);
    groups.next().is_some_and(|first| first.len() <= 3 && is_digits(first) && !first.starts_with('0'))
        && groups.next_back().is_some_and(|last| has(last, 3))
        && (groups.clone().all(|group| has(group, 3)) || (gap == ',' && groups.all(|group| has(group, 2))))
}

/// As spreadsheets write it in English, German, French, Spanish, Italian, Dutch and Hungarian.
pub(super) fn truth(text: &str) -> Option<bool> {
    let text = text.trim_matches(is_blank);
    match text {
        "WAHR" | "VRAI" | "VERDADERO" | "VERO" | "WAAR" | "IGAZ" => Some(true),
        "FALSCH" | "FAUX" | "FALSO" | "ONWAAR" | "HAMIS" => Some(false),
        _ if text.eq_ignore_ascii_case("true") => Some(true),
        _ => text.eq_ignore_ascii_case("false").then_some(false),
    }
}

pub(super) fn is_text(text: &str) -> bool {
    truth(text).is_none() && Numeral::parse(text).is_none()
}

/// The text after an apostrophe that keeps it from being taken for a formula, a number or a truth.
pub(super) fn unguarded(text: &str) -> Option<&str> {
    text.strip_prefix('\'').filter(|rest| rest.is_empty() || needs_guard(rest))
}

/// What begins a formula. Spreadsheets for East Asia take the full-width forms too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Whether `text` is read as it is only with an apostrophe before it.
pub(crate) fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let start = bare.trim_start_matches(|first: char| is_blank(first) || first.is_control());
    !text.is_empty() && (start.is_empty() || start.starts_with(FORMULA_STARTS) || !is_text(bare))
}
