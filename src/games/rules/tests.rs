//! Neither compiling rules nor running them can go on unchecked. `eval::rules::tests` has what they mean.

use super::machine::{Client, Machine};
use super::{Assembler, Calculation, Label, Test};
use crate::budget::Budget;
use crate::testing::spent_after;
use crate::value::FaultKind;

#[test]
fn compiling_stops_after_ten_million_steps() {
    let budget = Budget::default();
    let mut code = Assembler::new(1, 0, &budget);
    (0..10_000_000).try_for_each(|_| code.tick()).unwrap();
    assert_eq!(code.tick().unwrap_err().0.kind, FaultKind::Size);
}

#[test]
fn a_long_loop_within_one_move_looks_at_the_budget() {
    let budget = Budget::default();
    let mut code = Assembler::new(1, 0, &budget);
    let (top, mut end) = (code.begin_routine(), Label::default());
    let (count, one, rounds) = (0, code.constant(1), code.constant(100_000));
    code.jump_if(Test::Less, (count, rounds), false, &mut end);
    code.calculate_into(count, Calculation::Add, count, one);
    code.repeat(top);
    code.place(end);
    code.leave(&0.into());
    let code = code.finish();
    let finishes = |budget: &Budget| Machine::new(&code, budget).run(top, Client::Nobody).is_ok();
    assert!(finishes(&budget) && !finishes(&spent_after(20)));
}
