//! Explains an error in a rule: in which position it happens, and how play can get there.

use std::sync::Arc;

use super::model::RulesModel;
use super::program::Variable;
use crate::budget::Stop;
use crate::games::turns::replay;
use crate::solve::builder::witness::{THOROUGH, WitnessSearch, WitnessStep};
use crate::solve::{Action, Error, Growth, Halt, MOVER, Model};
use crate::span::Span;
use crate::value::{Fault, FaultKind, Value};
use crate::words;

/// A longer way is told by its two ends.
const MOST_MOVES_TOLD: usize = 16;

/// A variable whose values lie this far apart may well be what makes a game too large.
const WIDE_RANGE: u64 = 10;

/// The fault of a rule, with the position in which it failed and the move that was being made.
pub(super) struct RuleError {
    fault: Fault,
    position: Vec<i64>,
    chosen: Option<Action>,
}

impl RuleError {
    pub fn around(error: Error, position: Vec<i64>, chosen: Option<Action>) -> Error {
        fault_in(&error).map_or(error, |fault| Error::Model(Arc::new(Self { fault, position, chosen })))
    }
}

/// The fault of a question, with the position that it was asked about and, for a condition, the seat that had moved.
pub(super) struct QuestionError {
    fault: Fault,
    position: Vec<i64>,
    mover: Option<usize>,
}

impl QuestionError {
    #[cold]
    pub fn around(error: Error, position: &[i64], mover: Option<usize>) -> Error {
        match fault_in(&error) {
            Some(fault) => Error::Model(Arc::new(Self { fault, position: position.into(), mover })),
            None => error,
        }
    }
}

/// Being stopped has nothing to do with the position.
fn fault_in(error: &Error) -> Option<Fault> {
    let Error::Model(inner) = error else { return None };
    inner.downcast_ref::<Fault>().filter(|fault| !matches!(fault.0.kind, FaultKind::Stopped(_))).cloned()
}

/// Places an error at the rule that was running. A lack of memory or time is left for the engine to explain.
#[cold]
pub(super) fn at_site(halt: Halt, site: Span) -> Halt {
    match halt {
        Halt::Error(error) if !matches!(*error, Error::Stopped(_)) => Fault::from(*error).at(site).into(),
        other => other,
    }
}

impl RulesModel<'_> {
    #[cold]
    pub(super) fn no_move(&self, position: &[i64], legal: &[Action]) -> Fault {
        let (strategy, site) = &self.program.strategy_names[position[MOVER] as usize];
        let names: Vec<String> = legal.iter().take(20).map(|chosen| self.told(*chosen, position)).collect();
        let message =
            format!("the strategy `{strategy}` does not say whether to play {}", words::names(&names, "or"));
        Fault::new(FaultKind::NoMove, message)
            .with_help(format!("end it with a line that has no condition, such as `{}`", names[0]))
            .at(*site)
    }

    pub(super) fn explain(&self, error: Error) -> Fault {
        match &error {
            Error::Outgrown(stop, Growth::States(ranges)) => self.blame_growth(*stop, ranges),
            Error::EndlessGrowth(register) => self.blame_endless_growth(*register),
            Error::Model(inner) if let Some(failed) = inner.downcast_ref() => self.show_the_way(failed),
            Error::Model(inner) if let Some(failed) = inner.downcast_ref() => {
                self.show_what_was_asked(failed)
            }
            Error::UnboundedReward if self.program.tally_aimed_at(0).is_some() => Fault::from(error)
                .with_help("some moves go round in a circle that pays: limit how often, or charge for them"),
            Error::ImproperPolicy(position) => {
                let fault = Fault::from(error.clone()).at(self.program.site);
                self.show_the_way(&RuleError { fault, position: position.clone(), chosen: None })
            }
            _ => error.into(),
        }
    }

    fn show_the_way(&self, RuleError { fault, position, chosen }: &RuleError) -> Fault {
        let (mut fault, mut search) = (fault.clone(), WitnessSearch::new(self, replay::describe));
        let mover = format!("{} to move", self.mover(position));
        let mut lines = Vec::from_iter(fault.0.help.take());
        lines.push(self.describe(position, mover));
        lines.extend(search.path_to(position, self.budget).map(|way| match way.len() {
            0 => "this is the starting position".into(),
            _ => format!("reached by: {}", self.tell(&way)),
        }));
        let is_the_same = |error: &Error| {
            let Error::Model(inner) = error else { return false };
            let other = inner.downcast_ref::<RuleError>().map(|other| &other.fault.0);
            other.is_some_and(|other| (&other.message, other.site) == (&fault.0.message, fault.0.site))
        };
        let failing = chosen.map(|chosen| search.failing_step(position, chosen, is_the_same));
        lines.extend(failing.map(|step| format!("and then: {}", self.tell(&[step]))));

        fault.with_help(lines.join("\n"))
    }

    /// The position may be a final one, and it does not matter who is to move in it.
    fn show_what_was_asked(&self, QuestionError { fault, position, mover }: &QuestionError) -> Fault {
        let mut lines = Vec::from_iter(fault.0.help.clone());
        let seat = words::excerpt(&self.program.players[mover.unwrap_or(0)]);
        lines.push(self.describe(position, format!("seen by {seat}")));
        let is_there = |state: &[i64]| state[MOVER + 1..] == position[MOVER + 1..];
        if mover.is_none() && is_there(&self.start().0) {
            lines.push("this is the starting position".into());
        } else {
            let is_wanted = |seat, action, after: &[i64]| {
                Ok(is_there(after)
                    && mover.is_none_or(|mover| mover == seat && self.counts_towards_limit(action)))
            };
            let way = WitnessSearch::new(self, replay::describe).shortest(THOROUGH, self.budget, is_wanted);
            // A loop without a last lap ends that search, while this one cuts it off.
            let way = way.unwrap_or_else(|_| {
                WitnessSearch::new(self, replay::describe).path_to(position, self.budget)
            });
            lines.extend(
                way.filter(|way| !way.is_empty()).map(|way| format!("reached by: {}", self.tell(&way))),
            );
        }
        fault.clone().with_help(lines.join("\n"))
    }

    /// The variables, and then `whose` position it is.
    fn describe(&self, position: &[i64], whose: String) -> String {
        let values = self.program.variables.iter().zip(self.program.values_in(position).unwrap_or_default());
        let values = values.map(|(variable, value)| format!("{} = {}", variable.name, value.cut_to(120)));
        format!("position: {}", values.chain([whose]).collect::<Vec<_>>().join(", "))
    }

    fn tell(&self, way: &[WitnessStep<Value>]) -> String {
        let step = |WitnessStep { state: position, action: chosen, rolled }: &WitnessStep<Value>| {
            let who = if self.program.players.len() > 1 {
                format!("{}: ", self.mover(position))
            } else {
                String::new()
            };
            let rolls = if rolled.is_empty() {
                String::new()
            } else {
                format!(" rolling {}", words::series(rolled.iter().map(Value::brief), "and"))
            };
            format!("{who}{}{rolls}", self.told(*chosen, position))
        };
        let steps: Vec<String> = way.iter().map(step).collect();
        let runs: Vec<&[String]> = steps.chunk_by(|a, b| a == b).collect();
        let run = |run: &&[String]| match run.len() {
            ..3 => run.join("; "),
            times => format!("{} ({times} times)", run[0]),
        };
        let ends = MOST_MOVES_TOLD / 2;
        let skipped = if runs.len() > MOST_MOVES_TOLD { ends..runs.len() - ends } else { 0..0 };
        let left_out = runs[skipped.clone()].iter().map(|run| run.len()).sum::<usize>();
        let gap = (left_out > 0).then(|| format!("… {} …", words::count(left_out, "more move")));
        let told =
            runs[..skipped.start].iter().map(run).chain(gap).chain(runs[skipped.end..].iter().map(run));
        told.collect::<Vec<_>>().join("; ")
    }

    fn told(&self, chosen: Action, position: &[i64]) -> String {
        let name = self.name_of(chosen, position).ok();
        name.as_ref().and_then(Value::as_text).map_or("a move".into(), |name| words::excerpt(name))
    }

    fn mover(&self, position: &[i64]) -> String {
        words::excerpt(&self.program.players[position[MOVER] as usize])
    }

    /// Names the variable that has taken the widest range of values, given that range for each register.
    fn blame_growth(&self, stop: Stop, spreads: &[u64]) -> Fault {
        let spread = |variable: &Variable| {
            let mut widest = 0;
            variable.registers.each_leaf(&mut |leaf| {
                let (first, is_bag) = (leaf.registers().start as usize, leaf.registers().len() > 1);
                widest = widest.max(match is_bag {
                    true => self.program.code.packing.spread(&spreads[first..][..leaf.registers().len()]),
                    false => spreads[first],
                });
            });
            widest
        };
        let varying = self.program.variables.iter().filter(|variable| spread(variable) > 0);
        let Some(widest) = varying.max_by_key(|variable| spread(variable)) else {
            return stop.into();
        };
        let is_write_only = |variable: &&Variable| {
            Variable::numbers([*variable].into_iter())
                .first()
                .is_some_and(|it| self.program.write_only.contains(it))
        };
        // A tally is the better fix, unless the variable has played only a small part.
        let unread =
            self.program.variables.iter().filter(is_write_only).max_by_key(|variable| spread(variable));
        if let Some(unread) = unread.filter(|unread| spread(unread) >= spread(widest).min(WIDE_RANGE)) {
            let help = format!("`{}` multiplies the positions, and {}", unread.name, as_tally(unread));
            return Fault::from(stop).with_help(help).at(unread.site);
        }
        let help = match widest.ty.bag_items() {
            Some(_) => "keep fewer items in it, and make those alike that play alike",
            None => "if it keeps growing, cap it with `min` or an ending",
        };
        let help = format!("`{}` has grown the most; {help}", widest.name);
        Fault::from(stop).with_help(help).at(widest.site)
    }

    /// The error that listing the positions would come to in the end, since the number in `register` has no bound.
    fn blame_endless_growth(&self, register: usize) -> Fault {
        let holds = |variable: &&Variable| Variable::numbers([*variable].into_iter()).contains(&register);
        let variable = self.program.variables.iter().find(holds).expect("a register is a variable's");
        let fault = match self.budget.memory {
            Some(limit) => Stop::Memory(limit.bytes).into(),
            None => Fault::from(Error::EndlessGrowth(register)),
        };
        let help = format!("`{}` can grow for ever, and {}", variable.name, as_tally(variable));
        fault.with_help(help).without_workaround().at(variable.site)
    }
}

fn as_tally(variable: &Variable) -> String {
    let each = if variable.each { "each " } else { "" };
    format!("the rules never read it, so declare it as `{each}tally {} = {}`", variable.name, variable.start)
}
