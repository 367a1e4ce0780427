//! Lowers the counting of rules for `usage`.

use dashu_base::Sign;

use super::Lowering;
use crate::eval::failure::Evaluated;
use crate::rules::ir::{InstructionKind, SeatRules};
use crate::span::Span;

impl Lowering<'_> {
    /// The rules with a tally for each of the ascending `places` in place of their own, which counts how often the
    /// rule there happens. With them comes whether a move may come to each, as far as folding constants tells.
    pub(in crate::rules) fn counted_rules(
        &mut self,
        places: &[Span],
    ) -> Evaluated<(Vec<SeatRules>, Vec<bool>)> {
        self.counted = places.iter().map(|place| (*place, false)).collect();
        Ok((self.rules()?, self.counted.iter().map(|(_, is_possible)| *is_possible).collect()))
    }

    /// The rule at `span` happens here.
    pub(super) fn count(&mut self, span: Span) {
        if let Ok(tally) = self.counted.binary_search_by_key(&span.start, |(place, _)| place.start) {
            // No strategy changes what `setup` does, so there is no need to search for its rules.
            self.counted[tally].1 |= self.code.is_reachable() && !self.in_setup;
            self.code.emit(InstructionKind::Earn {
                tally,
                seat: 0.into(),
                sign: Sign::Positive,
                amount: 1.into(),
            });
        }
    }
}
