//! Compiles rules in two phases: `lower` makes the intermediate form, and `codegen` makes the machine's code of it.

use super::codegen::{Generated, generate, generate_question};
use super::ir::{SeatRules, Type};
use super::lower::{Instance, ItemTypes, lower};
use super::machine::{Bytecode, CompiledGame, CompiledQuestion, Program, Variable, mirror_of};
use crate::eval::builtins::Expression;
use crate::eval::declaration::Question;
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::Evaluated;
use crate::resolve::tallies::first_uses;
use crate::solve::Strategy;
use crate::span::Span;
use crate::syntax::tree::{Role, VariableRule};
use crate::value::Value;

pub(super) fn compile(instance: &Instance, evaluator: &mut Evaluator) -> Evaluated<Program> {
    let (seats, types) = ItemTypes::infer(|item_types| {
        let types: Vec<Type> =
            stored(instance).map(|(rule, start)| item_types.of(rule.name.span, Type::of(start))).collect();
        Ok((lower(instance, &types, item_types, evaluator, |lowering| lowering.rules())?, types))
    })?;
    assemble(instance, &seats, types, None, evaluator)
}

/// Rules with the positions of `program`, to which `instance` has been compiled, but with a tally for each of the
/// ascending `places`. With them comes whether any code but that of `setup` counts the rule at each.
pub(super) fn compile_counted(
    instance: &Instance,
    places: &[Span],
    program: &Program,
    evaluator: &mut Evaluator,
) -> Evaluated<(Program, Vec<bool>)> {
    let ((seats, is_possible), types) = ItemTypes::infer(|item_types| {
        let variables = program.variables.iter();
        let types: Vec<Type> = variables.map(|it| item_types.of(it.site, it.ty.clone())).collect();
        Ok((
            lower(instance, &types, item_types, evaluator, |lowering| lowering.counted_rules(places))?,
            types,
        ))
    })?;
    Ok((assemble(instance, &seats, types, Some(&program.code), evaluator)?, is_possible))
}

/// The variables that make up a position, with their starting values.
fn stored<'a>(instance: &'a Instance) -> impl Iterator<Item = (&'a VariableRule, &'a Value)> {
    let declared = instance.book.variables.iter().zip(instance.values);
    declared.filter(|(rule, _)| rule.role != Role::Param && !rule.is_tally)
}

fn assemble(
    instance: &Instance,
    seats: &[SeatRules],
    types: Vec<Type>,
    like: Option<&Bytecode>,
    evaluator: &Evaluator,
) -> Evaluated<Program> {
    let book = instance.book;
    let (rules, starts): (Vec<_>, Vec<_>) =
        stored(instance).map(|(rule, start)| (rule, start.clone())).unzip();
    // Whether `setup` is still to run is kept as one more variable, after the others.
    let has_setup = !book.setups.is_empty();
    let stored: Vec<Type> = types.iter().cloned().chain(has_setup.then_some(Type::TRUTH)).collect();
    let is_symmetric = matches!(instance.strategies, [first, second] if first == second)
        && !seats.iter().any(|rules| rules.numbers_seats)
        && !book.variables.iter().any(|rule| rule.is_tally && rule.role == Role::Each);
    let Generated { code, seats, variables, width } =
        generate(&stored, &starts, seats, like, evaluator.budget())?;
    let unread = book.variables.iter().zip(first_uses(book, instance.resolution));
    let unread: Vec<_> = unread.filter(|(_, used)| used.is_none()).map(|(rule, _)| rule.name.span).collect();
    let variables: Vec<Variable> = (rules.into_iter().zip(types).zip(variables))
        .map(|((rule, ty), registers)| Variable {
            name: rule.name.text.clone(),
            site: rule.name.span,
            each: rule.role == Role::Each,
            start: Some(evaluator.context.sources.slice(rule.value.span))
                .filter(|text| text.len() <= 40 && !text.contains('\n'))
                .unwrap_or("…")
                .into(),
            ty,
            registers,
        })
        .collect();
    let name_of = |(_, index): &(Strategy, usize)| {
        book.strategies.get(*index).map(|own| (own.name.text.clone(), own.name.span)).unwrap_or_default()
    };
    Ok(Program {
        packs_its_start: starts.iter().all(|start| code.packing.can_pack(start)),
        code,
        seats,
        players: instance.players.into(),
        parts: Variable::part_ranges(&variables),
        text_registers: Variable::text_registers(&variables),
        bag_registers: Variable::bag_registers(&variables),
        write_only: Variable::numbers(variables.iter().filter(|variable| unread.contains(&variable.site))),
        mirror: mirror_of(&variables, width).filter(|_| is_symmetric),
        variables,
        width,
        strategies: instance.strategies.iter().map(|(strategy, _)| *strategy).collect(),
        strategy_names: instance.strategies.iter().map(name_of).collect(),
        setup_flag: has_setup.then_some(width - 1),
        has_only_one_move: matches!(&book.moves[..], [only] if only.binders.is_empty() && only.condition.is_none()),
        aim: instance.aim,
        site: book.name.span,
    })
}

/// `game` is what `instance` has been compiled to, and stays as it is.
pub(super) fn compile_question(
    instance: &Instance,
    question: &Question,
    game: &CompiledGame,
    evaluator: &mut Evaluator,
) -> Evaluated<CompiledQuestion> {
    let (program, starts) = (&*game.program, &game.tallies.starts);
    let types: Vec<Type> = program.variables.iter().map(|variable| variable.ty.clone()).collect();
    // Nothing is assigned, so no type of items can widen.
    let asked = lower(instance, &types, &mut ItemTypes::default(), evaluator, |lowering| {
        lowering.question(question)
    })?;
    let (code, routines, read) = generate_question(program, &asked, starts.len(), evaluator.budget())?;
    let tallies = read.into_iter().map(|number| (number, starts[number].clone())).collect();
    let site = question.expr.span;
    let is_read = |variable: &&Variable| {
        question.resolution.references.iter().any(|used| used.definition.span == Some(variable.site))
    };
    let read = Variable::numbers(program.variables.iter().filter(is_read));
    let write_only = program.write_only.iter().copied().filter(|register| !read.contains(register)).collect();
    let is_needed = |variable: &&Variable| {
        let is_write_only = |register| program.write_only.contains(register);
        question.takes != Expression::OfPositionAndTallies
            && Variable::numbers([*variable].into_iter()).iter().any(is_write_only)
    };
    let needed = program.variables.iter().filter(is_read).filter(is_needed);
    Ok(CompiledQuestion {
        needs_as_variables: needed.map(|variable| (variable.name.clone(), variable.site)).collect(),
        code,
        routines,
        tallies,
        write_only,
        text: evaluator.context.sources.slice(site).into(),
        site,
    })
}
