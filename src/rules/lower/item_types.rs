//! Infers the type of the items that the bags of each variable and local hold.
//!
//! Nothing declares it, and an empty bag takes any. So the rules are lowered with the types that the bags start
//! with, and again with wider ones whenever an assignment does not fit, up to a fixed point.

use foldhash::HashMap;

use crate::diagnostic::Code;
use crate::eval::failure::{Evaluated, NoValue};
use crate::rules::ir::{ItemType, Type};
use crate::span::Span;

#[derive(Default)]
pub(in crate::rules) struct ItemTypes {
    /// By the place of the declaration.
    found: HashMap<Span, ItemType>,
    /// Whether one has been widened after it was used.
    has_widened: bool,
    /// Whether all are taken as unknown, so that lowering gets past errors to the assignments that follow them.
    is_looking_ahead: bool,
}

impl ItemTypes {
    /// Calls `lower` until the types that it has used are wide enough.
    pub fn infer<T>(mut lower: impl FnMut(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        let mut types = Self::default();
        loop {
            let outcome = lower(&mut types);
            let may_be_too_narrow = matches!(&outcome, Err(NoValue::Error(error)) if error.is(Code::Type));
            if may_be_too_narrow && !types.has_widened && !types.found.is_empty() {
                types.is_looking_ahead = true;
                // Only what it notes matters. Any error of its own comes up again once the first is mended.
                let _ = lower(&mut types);
                types.is_looking_ahead = false;
            }
            if !std::mem::take(&mut types.has_widened) {
                return outcome;
            }
        }
    }

    /// The type of the variable or local that is `declared` there, and starts with a value of type `start`. A local that
    /// is lowered several times has one type of items for all.
    pub fn of(&mut self, declared: Span, start: Type) -> Type {
        let Some(items) = start.bag_items() else { return start };
        if self.is_looking_ahead {
            return start.with_bag_items(ItemType::Unknown);
        }
        let found = self.found.entry(declared).or_insert(items);
        *found = found.join(items);
        start.with_bag_items(*found)
    }

    /// Notes that what is `declared` there, with items of the type `held`, is assigned bags of these `items`.
    pub(super) fn assign(&mut self, declared: Span, held: ItemType, items: ItemType) {
        if self.is_looking_ahead && items == ItemType::Unknown {
            return;
        }
        let found = self.found.entry(declared).or_insert(items);
        let used = if self.is_looking_ahead { *found } else { held };
        self.has_widened |= used.join(items) != used;
        *found = found.join(items);
    }
}
