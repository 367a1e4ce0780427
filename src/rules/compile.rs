//! Compiles rules in two phases: `lower` makes the intermediate form, and `codegen` makes the machine's code of it.

use super::codegen::{Generated, generate, generate_question};
use super::ir::Type;
use super::lower::{Instance, ItemTypes, lower};
use super::machine::{CompiledGame, CompiledQuestion, Program, Variable};
use crate::eval::declaration::Question;
use crate::eval::evaluator::Evaluator;
use crate::eval::failure::Evaluated;
use crate::resolve::tallies::first_uses;
use crate::solve::Strategy;
use crate::syntax::tree::Role;

pub(super) fn compile(instance: &Instance, evaluator: &mut Evaluator) -> Evaluated<Program> {
    let book = instance.book;
    let (rules, starts): (Vec<_>, Vec<_>) = (book.variables.iter().zip(instance.values))
        .filter(|(rule, _)| rule.role != Role::Param && !rule.is_tally)
        .map(|(rule, value)| (rule, value.clone()))
        .unzip();
    let (seats, types) = ItemTypes::infer(|item_types| {
        let types: Vec<Type> = (rules.iter().zip(&starts))
            .map(|(rule, start)| item_types.of_variable(rule.name.span, Type::of(start)))
            .collect();
        Ok((lower(instance, &types, item_types, evaluator, |lowering| lowering.rules())?, types))
    })?;
    // Whether `setup` is still to run is kept as one more variable, after the others.
    let has_setup = !book.setups.is_empty();
    let stored: Vec<Type> = types.iter().cloned().chain(has_setup.then_some(Type::TRUTH)).collect();
    let Generated { code, seats, variables, width } = generate(&stored, &starts, &seats, evaluator.budget())?;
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
    Ok(CompiledQuestion { code, routines, tallies, text: evaluator.context.sources.slice(site).into(), site })
}
