//! The value that a script gave a setting, and its checks.

use std::ops::{Range, RangeInclusive};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::context::Context;
use crate::eval::failure::this_is;
use crate::limits;
use crate::span::Span;
use crate::syntax;
use crate::syntax::tree::{Expr, ExprKind};
use crate::value::Value;
use crate::words;

/// One setting of a declaration.
pub(super) struct Given {
    pub name: &'static str,
    /// Of a value that it may have.
    example: &'static str,
    value: Value,
    span: Span,
    /// Where each item stands, if the value was written as a list and its items do not know.
    items: Box<[Span]>,
}

/// The value of a setting, or one item of it.
#[derive(Clone)]
pub(crate) struct SettingValue<'a> {
    given: &'a Given,
    pub value: Value,
    pub span: Span,
}

impl Given {
    pub fn new(name: &'static str, example: &'static str, expr: &Expr, value: Value) -> Self {
        let items = match (&expr.kind, value.as_list()) {
            (ExprKind::List(items), Some(list))
                if items.iter().zip(list.iter()).any(|(item, value)| value.origin() != Some(item.span)) =>
            {
                items.iter().map(|item| item.span).collect()
            }
            _ => Box::default(),
        };
        Self { name, example, value, span: expr.span, items }
    }

    pub fn value(&self) -> SettingValue<'_> {
        SettingValue { given: self, value: self.value.clone(), span: self.span }
    }
}

impl<'a> SettingValue<'a> {
    /// `wanted` goes on "`last` needs".
    pub fn invalid(&self, wanted: &str) -> Diagnostic {
        let Given { name, example, .. } = self.given;
        let help = match &self.value {
            Value::Record(row) if self.given.value.as_list().is_some() && !row.fields().is_empty() => {
                format!(
                    "pick one column of the table, as in `{name}: [row.{} for row in rows]`",
                    row.fields()[0]
                )
            }
            _ => format!("write it like `{name}: {example}`"),
        };
        Diagnostic::new(Code::SetupInvalid, format!("`{name}` needs {wanted}"))
            .label(self.span, this_is(&self.value))
            .with_help(help)
    }

    /// The items of a list, each with the best place that is known for it.
    pub fn items(&self, wanted: &str) -> Result<impl ExactSizeIterator<Item = SettingValue<'a>>> {
        let list = self.value.as_list().ok_or_else(|| self.invalid(wanted))?;
        Ok((0..list.len()).map(|index| self.item(index)))
    }

    /// The item at `index` of a value that is a list.
    pub fn item(&self, index: usize) -> SettingValue<'a> {
        let value = self.value.as_list().map_or_else(|| self.value.clone(), |list| list.at(index));
        let span = self.given.items.get(index).copied().or(value.origin()).unwrap_or(self.span);
        SettingValue { given: self.given, value, span }
    }

    /// The place of some bytes of a text, or of the whole value if the text was computed.
    pub fn span_inside(&self, range: Range<usize>, context: &Context) -> Span {
        match self.value.origin() {
            Some(literal) => syntax::span_inside_text(context.sources.get(literal.source), literal, range),
            None => self.span,
        }
    }

    pub fn whole(&self, range: RangeInclusive<i64>, wanted: &str) -> Result<i64> {
        self.value.as_i64().filter(|whole| range.contains(whole)).ok_or_else(|| self.invalid(wanted))
    }

    /// A number of `things`, from `least` up to the limit on sizes.
    pub fn size(&self, least: i64, things: &str) -> Result<usize> {
        if self
            .value
            .as_number()
            .and_then(|size| size.to_i64_saturating())
            .is_some_and(|size| size > limits::SIZE as i64)
        {
            return Err(Diagnostic::new(
                Code::LimitSize,
                format!("a game cannot have more than 20 million {things}"),
            )
            .label(self.span, this_is(&self.value))
            .with_help("try the same design at a smaller scale"));
        }
        Ok(self.whole(least..=i64::MAX, &format!("a whole number of at least {least}"))? as usize)
    }

    pub fn truth(&self) -> Result<bool> {
        if let Value::Truth(truth) = self.value { Ok(truth) } else { Err(self.invalid("`true` or `false`")) }
    }

    /// One of several texts, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        self.explained_choice(choices, None)
    }

    /// `meanings` is the help for a text that resembles none of them.
    pub fn explained_choice<T: Copy>(&self, choices: &[(&str, T)], meanings: Option<&str>) -> Result<T> {
        let text = self.value.as_text().map_or("", |text| text.as_str());
        let same = choices.iter().find(|(name, _)| *name == text);
        same.or_else(|| choices.iter().find(|(name, _)| name.to_lowercase() == text.to_lowercase()))
            .map(|(_, choice)| *choice)
            .ok_or_else(|| {
                let error =
                    self.invalid(&words::names(choices.iter().map(|(name, _)| format!("\"{name}\"")), "or"));
                match words::nearest(text, choices.iter().map(|(name, _)| *name)) {
                    Some(nearest) => error.with_help(format!("did you mean `\"{nearest}\"`?")),
                    None if let Some(meanings) = meanings.filter(|_| !text.is_empty()) => {
                        error.with_help(meanings)
                    }
                    None => error,
                }
            })
    }

    /// One value for all, or a list in seat order.
    pub fn per_player<T: Clone>(
        &self,
        players: usize,
        read: impl Fn(&SettingValue) -> Result<T>,
    ) -> Result<Vec<T>> {
        match self.value.as_list() {
            None => Ok(vec![read(self)?; players]),
            Some(list) if list.len() == players => (0..players).map(|seat| read(&self.item(seat))).collect(),
            Some(list) => Err(self
                .invalid(&format!(
                    "one value for each of {}, not {}",
                    words::count(players, "player"),
                    list.len()
                ))
                .with_help("give a list in seat order, or one value without brackets for everyone")),
        }
    }
}
