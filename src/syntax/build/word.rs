//! Reads single words: names, texts, numbers and dice.

use arcstr::ArcStr;
use unicode_normalization::UnicodeNormalization;

use super::TreeBuilder;
use crate::diagnostic::Result;
use crate::syntax::grammar::SyntaxNode;
use crate::syntax::tree::{Decimal, ExprKind, Name, Quoted};
use crate::syntax::{explain, text};

impl TreeBuilder<'_> {
    /// Takes a `name` or a `key`.
    pub(super) fn name(&mut self) -> Name {
        let node = self.take();
        self.name_of(node)
    }

    pub(super) fn name_of(&mut self, node: SyntaxNode) -> Name {
        let written = self.written(node);
        let text =
            if written.is_ascii() { self.intern(written) } else { self.intern(&written.nfc().to_string()) };
        Name { text, span: self.span(node) }
    }

    pub(super) fn quoted(&mut self) -> Quoted {
        let node = self.take();
        Quoted { text: self.text_of(node), span: self.span(node) }
    }

    pub(super) fn text_of(&mut self, node: SyntaxNode) -> ArcStr {
        self.intern(&text::unquote(self.written(node)))
    }
}

/// Fails on the first name that repeats an earlier one.
pub(super) fn check_distinct<'a>(names: impl Iterator<Item = &'a Name>, noun: &str) -> Result<()> {
    let mut seen = foldhash::HashMap::default();
    for name in names {
        if let Some(first) = seen.insert(name.text.as_str(), name.span) {
            return Err(explain::repeated(name, first, noun));
        }
    }
    Ok(())
}

/// The value of the digits in `written`, or `None` past 64 bits.
fn whole(written: &str) -> Option<i64> {
    let mut digits = written.bytes().filter(u8::is_ascii_digit);
    digits.try_fold(0i64, |value, digit| value.checked_mul(10)?.checked_add(i64::from(digit - b'0')))
}

pub(super) fn number(written: &str) -> ExprKind {
    let is_plain = written.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    match is_plain.then(|| whole(written)).flatten() {
        Some(integer) => ExprKind::Integer(integer),
        None => ExprKind::Decimal(Box::new(decimal(written))),
    }
}

fn decimal(written: &str) -> Decimal {
    let (mantissa, power) = written.split_once(['e', 'E']).unwrap_or((written, ""));
    let fraction = mantissa.split_once('.').map_or("", |(_, fraction)| fraction);
    let percent = if written.ends_with('%') { 2 } else { 0 };
    let places = fraction.bytes().filter(u8::is_ascii_digit).count() as i64 + percent;
    let size = whole(power).unwrap_or(i64::MAX);
    let power = if power.starts_with(['-', '−']) { -size } else { size };
    Decimal {
        digits: mantissa.chars().filter(char::is_ascii_digit).collect(),
        exponent: power.saturating_sub(places),
    }
}

pub(super) fn dice(written: &str) -> ExprKind {
    let (count, sides) = written.split_once('d').unwrap_or_default();
    let read = |digits: &str| digits.parse().unwrap_or(u32::MAX);
    ExprKind::Dice { count: if count.is_empty() { 1 } else { read(count) }, sides: read(sides) }
}
