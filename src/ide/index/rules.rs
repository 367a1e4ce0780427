//! Indexes the rules of a `game`.

use std::sync::Arc;

use super::statement::Indexer;
use crate::ide::Kind;
use crate::ide::symbols::declared_by;
use crate::syntax::tree::{Act, EndingRule, Rulebook, When, Who};

impl Indexer<'_> {
    pub(super) fn rules(&mut self, book: &Arc<Rulebook>) {
        for (name, kind) in declared_by(book) {
            self.define(name, kind).game = Some(book.clone());
        }
        book.lets
            .iter()
            .for_each(|rule| self.define_parameters(&rule.name, rule.parameters.iter().flatten()));
        book.procedures.iter().for_each(|rule| self.define_parameters(&rule.name, &rule.parameters));
        for rule in &book.moves {
            self.define_parameters(&rule.name, rule.binders.iter().map(|binder| &binder.name));
            self.each(rule.binders.iter().map(|binder| &binder.list).chain(&rule.condition));
        }
        self.each(book.variables.iter().map(|rule| &rule.value));
        self.each(book.lets.iter().map(|rule| &rule.value));
        self.each(book.aims.iter().map(|aim| &aim.value).chain(&book.skips));
        book.acts().for_each(|act| self.act(act));
        book.endings.iter().for_each(|ending| self.ending(ending));
        for line in book.strategies.iter().flat_map(|strategy| &strategy.lines) {
            self.call(&line.name, &line.arguments);
            self.each(&line.condition);
        }
    }

    /// Leaves out the blocks of `act`. Its variables can be assigned to, so their origins stay unknown.
    fn act(&mut self, act: &Act) {
        match act {
            Act::Let(name, value) => {
                self.define(name, Kind::Variable);
                self.each([value]);
            }
            Act::For(binder, _) => {
                self.define(&binder.name, Kind::Variable);
                self.each([&binder.list]);
            }
            Act::Assign(assignment) => self.each([&assignment.target, &assignment.value]),
            Act::If(branches) => self.each(branches.iter().flat_map(|branch| &branch.condition)),
            Act::While(expr, _) | Act::Expect(expr) | Act::Call(expr) | Act::Pass(expr) => self.each([expr]),
            Act::End(ending) => self.ending(ending),
            Act::Again(_) => {}
        }
    }

    fn ending(&mut self, ending: &EndingRule) {
        if let Who::Player(expr) | Who::Highest(expr) | Who::Lowest(expr) = &ending.who {
            self.each([expr]);
        }
        if let When::If(condition) = &ending.when {
            self.each([condition]);
        }
    }
}
