//! Lowers the rules of one seat: listing its moves, making them, and following a strategy.

use super::Lowering;
use super::builder::OpenRegion;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::failure::{Evaluated, MapError};
use crate::eval::signature::arrange;
use crate::resolve::DefinitionKind;
use crate::rules::ir::{
    Atom, Condition, InstructionKind, RULES_PER_GAME, Region, Root, ScalarType, SeatRules, Type,
};
use crate::solve::{Measure, Objective, Strategy};
use crate::syntax::tree::{Binder, MoveRule, Operator, StrategyLine, When};
use crate::value::{Fault, Value};
use crate::words;

/// The number of a move, as far as its arguments are chosen, and the place value of the next argument's offset.
/// The numbering is in mixed radix. The first argument has the lowest place, since later lists may depend on it.
struct Numbering {
    number: Atom,
    place_value: Atom,
}

impl Numbering {
    fn of_rule(index: usize) -> Self {
        Self { number: (index as i64).into(), place_value: RULES_PER_GAME.into() }
    }
}

impl Lowering<'_> {
    pub(super) fn seat_rules(&mut self) -> Evaluated<SeatRules> {
        let (book, mut rules) = (self.instance.book, SeatRules::default());
        self.code.open = OpenRegion::new(true);
        for (index, rule) in book.moves.iter().enumerate() {
            let (offers, ()) = self.nested(|this| this.offer(index, rule))?;
            self.code.open.reachable = offers.reachable;
            rules.legal.push(offers.region);
        }
        self.code.open.reachable = true;
        let choice = Atom::read(Root::Choice, Type::WHOLE);
        for rule in &book.moves {
            for (regions, lower) in
                [(&mut rules.make, Self::make as fn(&mut _, &_) -> _), (&mut rules.name, Self::name)]
            {
                regions.push(self.routine(|this| {
                    if this.bind_arguments(&rule.binders, choice.clone())? {
                        lower(this, rule)
                    } else {
                        Ok(())
                    }
                })?);
            }
        }
        self.in_setup = true;
        rules.setup =
            book.setups.first().map(|setup| self.routine(|this| this.body(&setup.body))).transpose()?;
        self.in_setup = false;
        if !book.skips.is_empty() {
            rules.skip = Some(self.short_circuit(&book.skips, true, "`skip if`")?);
        }
        if let Some(ending) = book.endings.iter().find(|ending| matches!(ending.when, When::Stuck)) {
            rules.stuck = Some(self.routine(|this| this.ending(ending))?);
        }
        for (index, strategy) in book.strategies.iter().enumerate() {
            let is_played = self.instance.strategies[self.seat] == (Strategy::Own, index);
            if is_played || self.seat == 0 {
                let lines =
                    self.routine(|this| strategy.lines.iter().try_for_each(|line| this.prefer(line)))?;
                rules.strategies.push((lines, is_played));
            }
        }
        if let (Objective::Mean { of: Measure::Score, .. }, Some(aim)) =
            (self.instance.aim, book.aims.first())
        {
            rules.score = Some(self.routine(|this| {
                let score = this.value(&aim.value)?;
                let score = this.apply(aim.value.span, vec![score], |values, _| finite_score(&values[0]))?;
                this.code.emit(InstructionKind::Return(score));
                Ok(())
            })?);
        }
        rules.numbers_seats = self.numbers_seats.get();
        Ok(rules)
    }

    fn routine(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<()>) -> Evaluated<Region> {
        Ok(self.nested(work)?.0.region)
    }

    fn offer(&mut self, index: usize, rule: &MoveRule) -> Evaluated<()> {
        self.each_choice(&rule.binders, None, Numbering::of_rule(index), &mut |this, number| {
            let legal = this.guard(rule.condition.as_ref())?;
            this.when(legal, |this| {
                this.code.emit(InstructionKind::Offer(number));
                Ok(())
            })
        })
    }

    /// Gives `take` the number of each choice of arguments, or only of those that equal `wanted`.
    fn each_choice(
        &mut self,
        binders: &[Binder],
        wanted: Option<&[Atom]>,
        so_far: Numbering,
        take: &mut dyn FnMut(&mut Self, Atom) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let Some((binder, rest)) = binders.split_first() else { return take(self, so_far.number) };
        let (span, list) = (binder.list.span, self.options(&binder.list)?);
        let length = self.length(&list, span)?;
        let place_value = if rest.is_empty() {
            0.into()
        } else {
            self.binary(Operator::Multiply, so_far.place_value.clone(), length.clone(), span)?
        };
        self.for_each(&list, &length, span, &mut |this, item, offset| {
            this.scoped(|this| {
                let is_wanted = match wanted {
                    Some(wanted) => this.compare(Operator::Equal, item.clone(), wanted[0].clone(), span)?,
                    None => Condition::Constant(true),
                };
                this.when(is_wanted, |this| {
                    let added = this.binary(Operator::Multiply, offset, so_far.place_value.clone(), span)?;
                    let number = this.binary(Operator::Add, added, so_far.number.clone(), span)?;
                    let number =
                        this.at(span, |code| code.need(ScalarType::Whole, &number, "the number of a move"))?;
                    this.locals.insert(binder.name.span, item);
                    let next = Numbering { number, place_value: place_value.clone() };
                    this.each_choice(rest, wanted.map(|wanted| &wanted[1..]), next, take)
                })
            })
        })
    }

    /// Binds the arguments that the `number` of a choice stands for. False if there is never a choice.
    fn bind_arguments(&mut self, binders: &[Binder], mut number: Atom) -> Evaluated<bool> {
        for (index, binder) in binders.iter().enumerate() {
            let (span, list) = (binder.list.span, self.options(&binder.list)?);
            if list.length() == Some(0) {
                return Ok(false);
            }
            let mut offset = number.clone();
            if index + 1 < binders.len() {
                let length = self.length(&list, span)?;
                offset = self.binary(Operator::Mod, number.clone(), length.clone(), span)?;
                number = self.binary(Operator::Div, number, length, span)?;
            }
            let item = self.item(&list, offset, span)?;
            self.locals.insert(binder.name.span, item);
        }
        Ok(true)
    }

    fn make(&mut self, rule: &MoveRule) -> Evaluated<()> {
        self.count(rule.name.span);
        self.body(&rule.body)?;
        let mut endings =
            self.instance.book.endings.iter().filter(|ending| !matches!(ending.when, When::Stuck));
        endings.try_for_each(|ending| self.ending(ending))
    }

    fn name(&mut self, rule: &MoveRule) -> Evaluated<()> {
        let name = rule.name.text.clone();
        let arguments = rule.binders.iter().map(|binder| self.locals[&binder.name.span].clone()).collect();
        let written = self.apply(rule.name.span, arguments, move |values, _| {
            let arguments: Vec<String> = values.iter().map(|value| value.cut_to(1000)).collect();
            Ok(Value::text(if arguments.is_empty() {
                name.clone()
            } else {
                arcstr::format!("{name}({})", arguments.join(", "))
            }))
        })?;
        self.code.emit(InstructionKind::Return(written));
        Ok(())
    }

    fn prefer(&mut self, line: &StrategyLine) -> Evaluated<()> {
        let Some(&DefinitionKind::Move(index)) = self.definition(line.name.span).map(|it| &it.kind) else {
            return Err(self.no_such_move(line).into());
        };
        let binders = &self.instance.book.moves[index].binders;
        let parameters: Vec<&str> = binders.iter().map(|binder| binder.name.text.as_str()).collect();
        let slots = arrange(&line.name, &parameters, &line.arguments, line.name.span)?;
        let applies = self.guard(line.condition.as_ref())?;
        self.scoped(|this| {
            this.when(applies, |this| {
                let given = this.arguments(&line.arguments)?;
                let wanted: Vec<Atom> = slots.into_iter().flatten().map(|at| given[at].clone()).collect();
                this.each_choice(binders, Some(&wanted), Numbering::of_rule(index), &mut |this, number| {
                    this.code.emit(InstructionKind::Prefer(number));
                    Ok(())
                })
                .map_error(|error| error.via(line.name.span, "for this line of the strategy"))
            })
        })
    }

    fn no_such_move(&self, line: &StrategyLine) -> Diagnostic {
        let names = self.instance.book.moves.iter().map(|rule| rule.name.text.as_str());
        let nearest = words::nearest(&line.name.text, names.clone());
        let help = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("its moves are {}", words::names(names, "and")),
        };
        Diagnostic::new(Code::UnknownName, format!("the game has no move `{}`", line.name.text))
            .label(line.name.span, "unknown move")
            .with_help(help)
            .with_fix(line.name.span, nearest)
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
