//! What compiled rules tell the engine beyond single steps: their traces, their symmetry, and sums of their variables.

use super::model::RulesModel;
use super::operand::Operand;
use super::packing::is_packed;
use super::program::Variable;
use super::tracer::Tracer;
use crate::rules::ir::ScalarType;
use crate::solve::{Bound, Fork, Model, Places, Structure};

impl Structure for RulesModel<'_> {
    fn fork(&self) -> Fork<'_> {
        Box::new(RulesModel::new(self.program, self.start(), self.budget))
    }

    fn begin_trace(&self) -> bool {
        let (program, machine) = (self.program, &mut *self.machine.borrow_mut());
        if machine.tracer.is_none() {
            machine.tracer = Tracer::new(&program.code, program.width, program.setup_flag).map(Box::new);
        }
        machine.is_traced = machine.tracer.as_mut().map(|tracer| tracer.begin()).is_some();
        machine.is_traced
    }

    fn shifted(&self) -> Places {
        self.machine.borrow_mut().tracer.as_mut().map_or(0, |tracer| tracer.shifted())
    }

    fn end_trace(&self, state: &[i64], bounds: &mut Vec<Bound>) -> Places {
        let machine = &mut *self.machine.borrow_mut();
        machine.is_traced = false;
        machine.tracer.as_ref().expect("a trace has begun").end(state, bounds)
    }

    fn mirror(&self) -> Option<&[usize]> {
        self.program.mirror.as_deref()
    }

    /// For each variable, over all seats: how much it holds, and the same with each item weighed by how far along
    /// it lies in its list or its bag.
    fn quantities(&self, state: &[i64], quantities: &mut Vec<i64>) {
        for variable in &self.program.variables {
            let (mut total, mut moment) = (0i64, 0i64);
            let mut add = |rank: usize, amount: i64| {
                total = total.wrapping_add(amount);
                moment = moment.wrapping_add(amount.wrapping_mul(rank as i64));
            };
            for part in variable.parts() {
                let mut rank = 0;
                part.each_leaf(&mut |leaf| {
                    let registers = &state[leaf.registers().start as usize..leaf.registers().end as usize];
                    match leaf {
                        // The numbers of texts and of unpacked bags depend on who has met them first.
                        Operand::Scalar(ScalarType::Text, _) => {}
                        Operand::Bag { .. } if is_packed(registers) => {
                            self.program.code.packing.each_run(registers, &mut add)
                        }
                        Operand::Bag { .. } => add(0, registers[0]),
                        _ => add(rank, registers[0]),
                    }
                    rank += 1;
                });
            }
            quantities.extend([total, moment]);
        }
    }
}

/// For each of `width` registers, the one that the other of two seats has in its place. `None` if the seats have
/// values of different types.
pub(crate) fn mirror_of(variables: &[Variable], width: usize) -> Option<Vec<usize>> {
    let mut mirror: Vec<usize> = (0..width).collect();
    for variable in variables.iter().filter(|variable| variable.each) {
        variable.ty.common_item()?;
        let [first, second] = variable.parts() else { return None };
        let [first, second] = [first, second].map(|part| {
            let mut registers = vec![];
            part.each_leaf(&mut |leaf| registers.extend(leaf.registers()));
            registers
        });
        first.into_iter().zip(second).for_each(|(a, b)| mirror.swap(a as usize, b as usize));
    }
    Some(mirror)
}
