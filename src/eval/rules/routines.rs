//! Compiles the routines of one seat: listing its moves, making them, and following a strategy.

use super::Compiler;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::call::arrange;
use crate::games::rules::{Kind, Label, Operand, Program, RULES_PER_GAME, Routines, leave};
use crate::solve::{Measure, Objective, Strategy};
use crate::syntax::tree::{Binder, MoveRule, Operator, StrategyLine, StrategyRule, When};
use crate::value::{Fault, Value};
use crate::words;

/// One choice of arguments in the making: its number so far, and what the next offset counts in that.
#[derive(Clone)]
struct Numbering {
    chosen: Operand,
    weight: Operand,
}

impl<'a> Compiler<'a> {
    pub(super) fn routines(&mut self, seat: usize, width: usize) -> Result<Routines> {
        let book = self.design.book;
        self.seat = seat;
        let mut routines = Routines { legal: self.routine(Self::legal)?, ..Routines::default() };
        let arguments = Operand::Scalar(Kind::Whole, Program::arguments(width));
        for rule in &book.moves {
            routines.make.push(self.routine(|this| {
                this.with_arguments(&rule.binders, arguments.clone(), &mut |this| this.make(rule))
            })?);
            routines.name.push(self.routine(|this| {
                this.with_arguments(&rule.binders, arguments.clone(), &mut |this| this.name(rule))
            })?);
        }
        if !book.skips.is_empty() {
            routines.skip = Some(self.routine(Self::skip)?);
        }
        if let Some(ending) = book.endings.iter().find(|ending| matches!(ending.when, When::Stuck)) {
            routines.stuck = Some(self.routine(|this| this.ending(ending))?);
        }
        // The first seat compiles every strategy, so that each is checked whether it is played or not.
        for (index, strategy) in book.strategies.iter().enumerate() {
            let is_played = self.design.strategies[seat] == (Strategy::Own, index);
            if is_played || seat == 0 {
                let routine = self.routine(|this| this.strategy(strategy))?;
                routines.strategy = routines.strategy.or(is_played.then_some(routine));
            }
        }
        if let (Objective::Mean { of: Measure::Score, .. }, Some(aim)) = (self.design.aim, book.aims.first())
        {
            routines.score = Some(self.routine(|this| {
                let score = this.value(&aim.value)?;
                let score = this.apply(aim.value.span, vec![score], |values, _| finite_score(&values[0]))?;
                this.code.give(score);
                Ok(())
            })?);
        }
        Ok(routines)
    }

    fn routine(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<u32> {
        let entry = self.code.begin_routine();
        write(self).map(|()| entry)
    }

    fn legal(&mut self) -> Result<()> {
        for (index, rule) in self.design.book.moves.iter().enumerate() {
            let first = Numbering { chosen: (index as i64).into(), weight: RULES_PER_GAME.into() };
            self.each_choice(&rule.binders, None, first, &mut |this, chosen| {
                let mut illegal = Label::default();
                if let Some(condition) = &rule.condition {
                    this.branch(condition, "`if`", false, &mut illegal)?;
                }
                this.code.propose(chosen, false);
                this.code.place(illegal);
                Ok(())
            })?;
        }
        self.code.leave(&0.into());
        Ok(())
    }

    /// Goes through each choice of arguments, or only those that equal `wanted`. They are numbered in mixed radix,
    /// the first argument in the lowest place, since the later lists may depend on it.
    fn each_choice(
        &mut self,
        binders: &[Binder],
        wanted: Option<&[Operand]>,
        so_far: Numbering,
        take: &mut dyn FnMut(&mut Self, &Operand) -> Result<()>,
    ) -> Result<()> {
        let Some((binder, rest)) = binders.split_first() else { return take(self, &so_far.chosen) };
        let (span, list) = (binder.list.span, self.value(&binder.list)?);
        let length = self.length(&list, span)?;
        let weight = if rest.is_empty() {
            0.into()
        } else {
            self.binary(Operator::Multiply, so_far.weight.clone(), length.clone(), span)?
        };
        self.for_each(&list, &length, span, &mut |this, item, offset| {
            let (mut other, mark) = (Label::default(), this.code.mark());
            if let Some(wanted) = wanted {
                this.compare(
                    Operator::Equal,
                    [item.clone(), wanted[0].clone()],
                    this.code.site,
                    false,
                    &mut other,
                )?;
            }
            if this.code.reachable {
                let added = this.binary(Operator::Multiply, offset, so_far.weight.clone(), span)?;
                let chosen = this.binary(Operator::Add, added, so_far.chosen.clone(), span)?;
                let chosen = this.at(span, |code| code.need(Kind::Whole, &chosen, "the number of a move"))?;
                let next = Numbering { chosen, weight: weight.clone() };
                this.with_local(&binder.name, item, |this| {
                    this.each_choice(rest, wanted.map(|wanted| &wanted[1..]), next, take)
                })?;
            }
            this.code.place(other);
            this.code.release(mark);
            Ok(())
        })
    }

    /// Runs `work` with the arguments that `number` stands for.
    fn with_arguments(
        &mut self,
        binders: &[Binder],
        number: Operand,
        work: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((binder, rest)) = binders.split_first() else { return work(self) };
        let (span, list) = (binder.list.span, self.value(&binder.list)?);
        if list.length() == Some(0) {
            self.code.leave(&0.into());
            return Ok(());
        }
        let (offset, remaining) = if rest.is_empty() {
            (number, 0.into())
        } else {
            let length = self.length(&list, span)?;
            (
                self.binary(Operator::Mod, number.clone(), length.clone(), span)?,
                self.binary(Operator::Div, number, length, span)?,
            )
        };
        let item = self.item(&list, offset, span)?;
        self.with_local(&binder.name, item, |this| this.with_arguments(rest, remaining, work))
    }

    fn make(&mut self, rule: &MoveRule) -> Result<()> {
        self.onward = self.code.temporaries(1);
        self.go_on(&(self.next_seat() as i64).into());
        self.block(&rule.body, &rule.body)?;
        // The arguments of the move mean nothing to the endings.
        let arguments = std::mem::take(&mut self.locals);
        let endings = self.design.book.endings.iter().filter(|ending| !matches!(ending.when, When::Stuck));
        endings.into_iter().try_for_each(|ending| self.ending(ending))?;
        self.locals = arguments;
        self.code.leave(&Operand::Scalar(Kind::Whole, self.onward));
        Ok(())
    }

    fn name(&mut self, rule: &MoveRule) -> Result<()> {
        let (name, arguments) =
            (rule.name.text.clone(), self.locals.iter().map(|local| local.place.shape.clone()).collect());
        let written = self.apply(rule.name.span, arguments, move |values, _| {
            let arguments: Vec<String> = values.iter().map(|value| value.cut_to(1000)).collect();
            Ok(Value::text(if arguments.is_empty() {
                name.clone()
            } else {
                arcstr::format!("{name}({})", arguments.join(", "))
            }))
        })?;
        self.code.give(written);
        Ok(())
    }

    fn skip(&mut self) -> Result<()> {
        let mut skipped = Label::default();
        self.design
            .book
            .skips
            .iter()
            .try_for_each(|condition| self.branch(condition, "`skip if`", true, &mut skipped))?;
        self.code.leave(&0.into());
        self.code.place(skipped);
        self.code.leave(&1.into());
        Ok(())
    }

    fn strategy(&mut self, strategy: &StrategyRule) -> Result<()> {
        for line in &strategy.lines {
            let (index, rule) = self.move_of(line)?;
            let parameters: Vec<&str> = rule.binders.iter().map(|binder| binder.name.text.as_str()).collect();
            let slots = arrange(&line.name, &parameters, &line.arguments, line.name.span)?;
            let (mut passed, mark) = (Label::default(), self.code.mark());
            if let Some(condition) = &line.condition {
                self.branch(condition, "`if`", false, &mut passed)?;
            }
            if self.code.reachable {
                let given = self.values(line.arguments.iter().map(|argument| &argument.value))?;
                let wanted: Vec<Operand> = slots.into_iter().flatten().map(|at| given[at].clone()).collect();
                let first = Numbering { chosen: (index as i64).into(), weight: RULES_PER_GAME.into() };
                self.each_choice(&rule.binders, Some(&wanted), first, &mut |this, chosen| {
                    this.code.propose(chosen, true);
                    Ok(())
                })
                .map_err(|error| error.via(line.name.span, "for this line of the strategy"))?;
            }
            self.code.place(passed);
            self.code.release(mark);
        }
        self.code.leave(&leave::NO_MOVE.into());
        Ok(())
    }

    fn move_of(&self, line: &StrategyLine) -> Result<(usize, &'a MoveRule)> {
        let moves = &self.design.book.moves;
        moves.iter().enumerate().find(|(_, rule)| rule.name.text == line.name.text).ok_or_else(|| {
            let names = moves.iter().map(|rule| rule.name.text.as_str());
            let help = match words::nearest(&line.name.text, names.clone()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("its moves are {}", words::names(names, "and")),
            };
            let error =
                Diagnostic::new(Code::UnknownName, format!("the game has no move `{}`", line.name.text));
            error.label(line.name.span, "unknown move").with_help(help)
        })
    }
}

fn finite_score(score: &Value) -> Result<Value, Fault> {
    match score.as_number() {
        Some(number) if number.is_infinite() => {
            Err(Fault::bad_value("a game cannot be worth `infinity`", "use a large number instead"))
        }
        Some(_) => Ok(score.clone()),
        None => {
            let message = format!("only a number has a mean to aim at, not {}", score.kind());
            Err(Fault::wrong_type(message, "to count a truth, write `if condition then 1 else 0`"))
        }
    }
}
