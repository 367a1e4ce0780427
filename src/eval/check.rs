//! `croupier check`: goes on after an error, and skips long work.
//!
//! Statements that a run would reach are evaluated, a loop's body for its first item only. In the others, only
//! the names of values and settings are looked at, since their values may be errors that no run meets.

use super::context::Script;
use super::evaluator::{Evaluator, Mode};
use super::expect;
use super::failure::NoValue;
use super::scope::Binding;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, with_stack};
use crate::resolve::Resolution;
use crate::syntax::Dialect;
use crate::syntax::tree::{Block, Name, Statement, StatementKind};
use crate::value::Value;

/// One more than `check` reports, so that it can say when there are more.
const MOST_ERRORS: usize = limits::CHECK_ERRORS + 1;

#[derive(Default)]
struct Findings {
    errors: Vec<Diagnostic>,
    /// A `use` failed, so a name that seems unknown may be in that file.
    names_are_missing: bool,
    /// Once the budget is spent, the names of the remaining statements are still looked at.
    outlasts_budget: bool,
}

impl Findings {
    fn is_full(&self) -> bool {
        self.errors.len() >= MOST_ERRORS
            || !self.outlasts_budget && self.errors.last().is_some_and(Diagnostic::ends_the_run)
    }

    /// Keeps an error that is worth reporting, and gives the value if there is one.
    fn note<T>(&mut self, outcome: Result<T, impl Into<NoValue>>) -> Option<T> {
        let is_ignored = |error: &Diagnostic| {
            error.is(Code::ExpectFailed) || (self.names_are_missing && error.is(Code::UnknownName))
        };
        match outcome.map_err(Into::into) {
            Ok(value) => return Some(value),
            Err(NoValue::Error(error)) if !is_ignored(&error) => self.errors.push(error),
            Err(_) => {}
        }
        None
    }
}

impl Evaluator<'_> {
    pub fn check(mut self, script: &Script, outlasts_budget: bool) -> Vec<Diagnostic> {
        self.mode = Mode::Check;
        self.begin_file(script);
        let mut findings = Findings { outlasts_budget, ..Findings::default() };
        self.check_statements(&script.statements, true, &mut findings);
        findings.errors
    }

    /// Defines the names of some statements of `script`, with values only for those that are marked as needed. A `for`
    /// stands for its variable, which gets the first item.
    pub fn define_names(mut self, script: &Script, statements: &[(&Statement, bool)]) {
        self.mode = Mode::Check;
        self.begin_file(script);
        for &(statement, is_needed) in statements {
            if let StatementKind::For(binder, _) = &statement.kind {
                let runs = is_needed && self.resolve(&statement.kind, 1).1.is_empty();
                let list = runs.then(|| self.sequence(&binder.list, None).ok()).flatten();
                let first = list.and_then(|list| list.iter().next());
                self.define(&binder.name, first.map_or(Binding::Unknown, Binding::Value));
            } else if is_needed {
                let mut findings = Findings { outlasts_budget: true, ..Findings::default() };
                self.check_statements(std::slice::from_ref(statement), true, &mut findings);
            } else {
                self.define_as_unknown(&statement.kind);
            }
        }
    }

    /// The value of the expression `text`, if it has one and that is known without solving.
    pub fn peek(mut self, text: &str) -> Option<Value> {
        self.mode = Mode::Check;
        let script = self.context.parse("", None, text.into(), Dialect::Interactive).ok()?;
        let statement @ StatementKind::Bare(expr) = &script.statements.first()?.kind else { return None };
        let (_, errors) = self.resolve(statement, 1);
        if errors.is_empty() { self.evaluate(expr).ok() } else { None }
    }

    fn check_statements(&mut self, statements: &[Statement], mut reached: bool, findings: &mut Findings) {
        for statement in statements {
            if findings.is_full() {
                return;
            }
            if reached
                && findings.outlasts_budget
                && let Err(stop) = self.budget().check()
            {
                findings.errors.push(Diagnostic::from(stop).or_at(statement.span));
                reached = false;
            }
            let room = MOST_ERRORS - findings.errors.len();
            let (resolution, mut errors) = self.resolve(&statement.kind, room);
            if let StatementKind::Declare(declaration) = &statement.kind {
                errors.extend(self.declarations.setting_errors(declaration, room - errors.len()));
            }
            let runnable = (reached && errors.is_empty()).then_some(resolution);
            for error in errors {
                findings.note(Err::<(), _>(error));
            }
            with_stack(|| self.check_statement(statement, reached, runnable, findings));
        }
    }

    /// `runnable` is its resolution, if it is `reached` and its names are right.
    fn check_statement(
        &mut self,
        statement: &Statement,
        reached: bool,
        runnable: Option<Resolution>,
        findings: &mut Findings,
    ) {
        let runs = runnable.is_some();
        match &statement.kind {
            StatementKind::ExpectError(code, _) => {
                findings.note(expect::known_code(code));
            }
            StatementKind::Test(_, body) => self.check_block(body, false, None, reached, findings),
            StatementKind::For(binder, body) => {
                let list = if runs { findings.note(self.sequence(&binder.list, None)) } else { None };
                let first = list.and_then(|list| list.iter().next());
                let (reached, first) = (first.is_some(), first.map_or(Binding::Unknown, Binding::Value));
                self.check_block(body, true, Some((&binder.name, first)), reached, findings);
            }
            StatementKind::If(branches, otherwise) => {
                let chosen = if runs {
                    findings.note(self.chosen_branch(branches, otherwise.as_ref())).flatten()
                } else {
                    None
                };
                for body in branches.iter().map(|(_, body)| body).chain(otherwise) {
                    self.check_block(
                        body,
                        true,
                        None,
                        chosen.is_some_and(|chosen| std::ptr::eq(chosen, body)),
                        findings,
                    );
                }
            }
            StatementKind::Use(path) => {
                findings.names_are_missing |= findings.note(self.use_file(path)).is_none()
            }
            other => {
                if runnable
                    .and_then(|resolution| findings.note(self.perform(statement, resolution)))
                    .is_none()
                {
                    self.define_as_unknown(other);
                }
            }
        }
    }

    fn check_block(
        &mut self,
        body: &Block,
        control: bool,
        variable: Option<(&Name, Binding)>,
        reached: bool,
        findings: &mut Findings,
    ) {
        let outer = self.scope.enter(control);
        if let Some((name, binding)) = variable {
            self.scope.bind_loop_variable(name.text.clone(), binding, name.span);
        }
        self.check_statements(body, reached, findings);
        self.scope.leave(outer);
    }
}

#[cfg(test)]
mod tests {
    use crate::Session;
    use crate::eval::testing::run;
    use crate::host::Silent;
    use crate::syntax::Dialect;

    /// Solving it is an error, so checking would tell if it tried.
    const UNSOLVABLE: &str =
        "game g { players: 2; shared n = 0; move a { n = 1 div n }; move b { mover wins } }\n";

    fn codes(script: &str) -> Vec<String> {
        let mut session = Session::new();
        let script = session.parse("", None, format!("{UNSOLVABLE}{script}").into(), Dialect::File).unwrap();
        session.check(&script, &mut Silent).iter().map(|error| error.code().into()).collect()
    }

    #[test]
    fn what_takes_solving_stays_unknown() {
        for script in [
            "show g.rolls.mean",
            "show g.advice, g.policy",
            "show g.play.winner",
            "show g.ever(n > 5)",
            "show g.example(n > 5).log",
            "show g.at_end(n).mean, g.long_run(n)",
            "show g.after_turns(2, n).mean",
            "show g.simulate(10).ever(n > 5), g.simulate(10).at_end(n).mean",
            "show g.simulate(10).final.n.mean",
            "let m = g.turns.median; let f(x) = x + m; show f(1) / 0",
            "let r = g.rolls; game h { shared x = 0; move m { x = floor(r.chance(x)); mover wins } }; show h.play",
            "show chance(n > 1 for n in g.exact.rolls)",
            "let r = g.exact.final.n; game h { move m { mover wins if roll(die(n for n in r)) > 1 } }; show h.play",
            "let m = g.rolls.max; game h { move m { mover wins if m > 1 } }; show h.play",
        ] {
            let error = run(&format!("{UNSOLVABLE}{script}"), &[]).expect_err(script);
            assert_eq!(error.code(), "eval::division_by_zero", "{script}");
            assert_eq!(codes(script), [""; 0], "{script}");
        }
    }

    #[test]
    fn an_unknown_value_does_not_hide_a_later_built_in() {
        assert_eq!(codes("let bag = g.rolls.mean; show bag([0.5])"), ["eval::type"]);
        assert_eq!(codes("let bag(x) = nope; let f() = bag([0.5]); show f()"), ["eval::unknown_name"]);
    }

    #[test]
    fn the_arguments_of_such_a_question_are_checked() {
        for (script, code) in [
            ("show g.rolls.quantile(2)", "eval::value"),
            ("show g.rolls.finished.at_most(\"a\")", "eval::type"),
            ("show g.winner.mean", "eval::type"),
            ("show die(n for n in g.rolls)", "eval::type"),
            ("show g.simulate(10).winner.chance(\"Ann\")", "eval::value"),
            ("show g.policy(3)", "eval::value"),
            ("show g.ever(n)", "eval::type"),
            ("show g.after_turns(-1, n)", "eval::value"),
            ("for n in [1] { show g.long_run(n) }", "eval::shadow"),
            ("let f(h) = h.at_end(nope); show f(g)", "eval::unknown_name"),
            ("show g.ever(n > 0), g.exact.simulate(5).ever(nope)", "eval::unknown_name"),
            ("if false { show g.ever(nope) }", "eval::unknown_name"),
            ("let m = g.rolls.mean; show m, nope", "eval::unknown_name"),
        ] {
            assert_eq!(codes(script), [code], "{script}");
        }
    }
}
