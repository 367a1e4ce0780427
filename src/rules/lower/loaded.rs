//! Lowers `roll(die(FACES, weights: LIST))`, with constant faces and whole weights, so that play need not make the die.

use super::Lowering;
use super::expression::Meaning;
use crate::budget::Budget;
use crate::eval::failure::Evaluated;
use crate::number::Number;
use crate::rules::ir::{Atom, Comparison, Condition, Instruction, InstructionKind, Root, Rvalue, Type};
use crate::span::Span;
use crate::syntax::tree::{Expr, ExprKind};
use crate::value::{List, Total};

/// Each roll reads all the weights, and the compiler lists them for each seat.
const MOST_FACES: usize = 1 << 10;

impl Lowering<'_> {
    /// The roll at `span` of `dice`, to which `expr` has just been lowered; `None` if that is not such a die.
    ///
    /// The face has the type `Any`, as that of any dice made in play has. Scripts may count on its arithmetic.
    pub(super) fn roll_loaded(&mut self, expr: &Expr, dice: &Atom, span: Span) -> Evaluated<Option<Atom>> {
        let Some((faces, weights)) = self.faces_and_weights(expr, dice)? else { return Ok(None) };
        let making = self.code.open.region.0.pop().expect("the die has just been made");
        let offset = self.code.bind(Type::WHOLE, Rvalue::RollLoaded(weights));
        let is_whole = Type::of_items(&faces) == Type::WHOLE;
        let ty = if is_whole { Type::WHOLE } else { Type::Any };
        let face = self.code.declare(ty.clone());
        let assign = |value| InstructionKind::Assign { target: face.clone(), offsets: vec![], value };
        let (plain, ()) = self.nested(|this| {
            this.code.open.region.0.push(making);
            let rolled = this.at(span, |code| code.roll(dice, None))?;
            let value = if is_whole { this.code.assume(Type::WHOLE, rolled) } else { rolled };
            this.code.emit(assign(value));
            Ok(())
        })?;
        let (quick, ()) = self.nested(|this| {
            let item = Rvalue::Item { list: Atom::Constant(faces.into()), offsets: vec![offset.clone()] };
            let value = this.code.bind(ty, item);
            this.code.emit(assign(value));
            Ok(())
        })?;
        let declines = Condition::Compare(Comparison::Less, offset, 0.into());
        self.code.choose(vec![(declines, plain), (Condition::Constant(true), quick)]);
        let face = Atom::Read(face);
        Ok(Some(if is_whole { self.code.untyped(face) } else { face }))
    }

    /// In the order that the die has them, if the latest instruction makes `dice` by the call `expr`.
    fn faces_and_weights(&mut self, expr: &Expr, dice: &Atom) -> Evaluated<Option<(List, Vec<Atom>)>> {
        let ExprKind::Call(call) = &expr.kind else { return Ok(None) };
        let slots = match self.meaning(call.name.span)? {
            Meaning::Builtin(builtin) if builtin.name == "die" => {
                builtin.arrange(&call.name, &call.arguments, expr.span)?
            }
            _ => return Ok(None),
        };
        Ok(match (&slots[..], self.code.open.region.0.last()) {
            (
                &[Some(faces), Some(weights), None],
                Some(Instruction {
                    kind: InstructionKind::Let { temporary, value: Rvalue::Apply(_, given), .. },
                    ..
                }),
            ) if dice.reads(Root::Temporary(*temporary)) => {
                in_order(&given[faces], &given[weights], self.code.budget)
            }
            _ => None,
        })
    }
}

/// `None` unless the faces are constant and all different, and each has a whole weight.
fn in_order(faces: &Atom, weights: &Atom, budget: &Budget) -> Option<(List, Vec<Atom>)> {
    let faces = faces.as_constant()?.as_list().filter(|faces| (1..=MOST_FACES).contains(&faces.len()))?;
    if weights.length()? != faces.len() || !weights.items().all(|weight| weight.is_whole()) {
        return None;
    }
    // With its place as its weight, each face shows where it has come from.
    let die = Total::weighted(faces.iter().zip((1..).map(Number::Int)), budget).ok()?;
    let weight_at = |(_, place): (_, Number)| Some(weights.item(place.to_i64_saturating()? as usize - 1));
    let sorted = Some(die.faces().list()).filter(|sorted| sorted.len() == faces.len())?;
    Some((sorted.clone(), die.entries().map(weight_at).collect::<Option<_>>()?))
}
