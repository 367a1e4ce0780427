//! Compiled rules as a model for the engine: each question runs a routine on the machine.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::code::{self, Address, Routines, leave};
use super::explain::RuleError;
use super::interner::Made;
use super::interpreter::{Caller, Machine};
use super::program::Program;
use crate::budget::Budget;
use crate::number::Number;
use crate::rules::ir::RULES_PER_GAME;
use crate::rules::tallies::Tallies;
use crate::solve::chain::Earnings;
use crate::solve::simulate::{GameSampler, Playout, Stepwise, step_to_the_end};
use crate::solve::{
    Action, Actions, Ending, Error, Halt, MOVER, Model, Next, Objective, Policy, Sampler, Strategy,
    Structure, copy_state,
};
use crate::value::{Fault, FaultKind, Value};

/// Stands in for a move when the mover has none, and an ending says what then happens.
const STUCK: Action = RULES_PER_GAME as Action - 1;

/// Stands for `setup`. Like `STUCK`, it belongs to the one rule that no `move` can be.
const SETUP: Action = STUCK + RULES_PER_GAME as Action;

#[inline]
fn is_a_move(action: Action) -> bool {
    action % RULES_PER_GAME as Action != STUCK
}

/// A program, and the position in which it starts.
pub(crate) struct CompiledGame {
    pub program: Arc<Program>,
    pub tallies: Tallies,
    /// The position before the first turn is given.
    start: Vec<i64>,
    first: usize,
    /// The game as it was declared, if `with` has replaced a parameter or a starting value, or left out `setup`.
    pub declared: Option<Arc<CompiledGame>>,
}

/// Rules at work on one thread.
pub(crate) struct RulesModel<'a> {
    pub(super) program: &'a Program,
    pub(super) budget: &'a Budget,
    pub(super) machine: RefCell<Machine<'a>>,
    start: (Vec<i64>, Option<Ending>),
}

impl CompiledGame {
    /// There is one of the `starting_values` for each variable.
    pub fn new(
        program: Arc<Program>,
        starting_values: &[Value],
        tallies: Tallies,
        first: usize,
        runs_setup: bool,
        declared: Option<Arc<Self>>,
    ) -> Self {
        let mut start = vec![0; program.width];
        for (variable, value) in program.variables.iter().zip(starting_values) {
            program.code.write(&variable.registers, value, &mut start, &mut Made::default());
        }
        if let Some(flag) = program.setup_flag {
            start[flag] = runs_setup.into();
        }
        Self { program, tallies, start, first, declared }
    }

    /// The same start, for another `program` to which a position means the same. Its tallies are not the game's.
    pub fn with_program(&self, program: Program) -> Self {
        let (program, tallies) = (Arc::new(program), Tallies::default());
        Self { program, tallies, start: self.start.clone(), first: self.first, declared: None }
    }

    /// Compares two sets of values of the registers from `first` on.
    pub fn order(&self, first: usize, a: &[i64], b: &[i64]) -> Ordering {
        let Program { text_registers, bag_registers, code, .. } = &*self.program;
        let bag_around = |at: usize| {
            let start = bag_registers[..bag_registers.partition_point(|start| *start <= at)].last()?;
            (at < start + code.packing.width()).then(|| start - first..start - first + code.packing.width())
        };
        match (first..).zip(a.iter().zip(b)).find(|(_, (a, b))| a != b) {
            None => Ordering::Equal,
            Some((at, (a, b))) if text_registers.binary_search(&at).is_ok() => {
                code.texts.order(*a, *b, text_registers.iter().map(|at| self.start[*at]))
            }
            Some((at, _)) if let Some(bag) = bag_around(at) => code.packing.order(&a[bag.clone()], &b[bag]),
            Some((_, (a, b))) => a.cmp(b),
        }
    }

    /// Lets `work` use the game. An error in a rule comes back with its position and a way to get there.
    pub fn run<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&RulesModel) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let mut model = RulesModel::new(&self.program, (self.start.clone(), None), budget);
        model.begin(self.first).and_then(|()| work(&model)).map_err(|error| model.explain(error))
    }

    /// For each `move` rule, whether it is among `actions`.
    pub fn rules_among(&self, actions: impl Iterator<Item = Action>) -> Vec<bool> {
        let mut is_played = vec![false; self.program.seats[0].make.len()];
        for action in actions.filter(|action| is_a_move(*action)) {
            is_played[(action % RULES_PER_GAME as Action) as usize] = true;
        }
        is_played
    }
}

impl<'a> RulesModel<'a> {
    pub(super) fn new(program: &'a Program, start: (Vec<i64>, Option<Ending>), budget: &'a Budget) -> Self {
        Self { program, budget, machine: RefCell::new(Machine::new(&program.code, budget)), start }
    }

    /// Gives the first turn, which may pass players over or end the game. If there is a `setup`, that does it.
    fn begin(&mut self, first: usize) -> Result<(), Error> {
        if self.is_before_setup(&self.start.0) {
            self.start.0[MOVER] = first as i64;
            return Ok(());
        }
        let (program, machine) = (self.program, self.machine.get_mut());
        machine.load(&self.start.0);
        let next = begin_turn(program, machine, first, None);
        self.start.0[MOVER] = machine.registers[MOVER];
        match next.map_err(|halt| self.failed(halt, &self.start.0, None).into_error())? {
            Next::Over(ending) => self.start.1 = Some(ending),
            Next::NewTurn | Next::SameTurn => {}
        }
        Ok(())
    }

    /// Makes what plays simulated games of this model, for any thread.
    pub fn playouts<'p>(
        &'p self,
        policy: &'p Policy<'p>,
        tallies: usize,
    ) -> impl Fn() -> RulesPlayout<'p> + Sync + use<'p> {
        let (program, start, budget): (&Program, _, &Budget) =
            (self.program, self.start.clone(), self.budget);
        move || {
            RulesPlayout(
                Stepwise::new(Box::new(RulesModel::new(program, start.clone(), budget)), policy),
                tallies,
            )
        }
    }

    /// As a text: `hold`, or `take(1)`.
    pub fn name_of(&self, action: Action, state: &[i64]) -> Result<Value, Error> {
        if action == SETUP {
            return Ok(Value::text("setup"));
        }
        let rule = unpack(self.program, &mut self.machine.borrow_mut(), action);
        self.ask(self.routines(state).name[rule], state)
    }

    /// Whether the mover in `state` is stuck, and an ending says what then happens.
    pub fn ends_for_want_of_a_move(&self, state: &[i64]) -> bool {
        let mut legal = Actions::new();
        self.routines(state).stuck.is_some() && self.actions(state, &mut legal).is_ok() && legal[0] == STUCK
    }

    fn routines(&self, state: &[i64]) -> &'a Routines {
        &self.program.seats[state[MOVER] as usize]
    }

    /// Runs a routine that changes no variable.
    #[inline(always)]
    fn consult(&self, routine: Address, state: &[i64], caller: Caller) -> Result<i64, Error> {
        let outcome = {
            let machine = &mut *self.machine.borrow_mut();
            machine.load(state);
            machine.run(routine, caller)
        };
        outcome.map_err(|halt| self.failed(halt, state, None).into_error())
    }

    fn ask(&self, routine: Address, state: &[i64]) -> Result<Value, Error> {
        let mut answer = None;
        self.consult(routine, state, Caller::Asking(&mut answer))?;
        Ok(answer.expect("this routine gives a value"))
    }

    /// Notes the position in which a rule has failed, and the move that was being made.
    #[cold]
    fn failed(&self, halt: Halt, state: &[i64], action: Option<Action>) -> Halt {
        let Halt::Error(error) = halt else { return halt };
        let mut state = state.to_vec();
        self.canonicalize(&mut state);
        RuleError::around(*error, state, action.filter(|action| *action != STUCK)).into()
    }

    fn make_lasting(&self, registers: Range<usize>, state: &mut [i64]) {
        let Program { text_registers, bag_registers, code, .. } = self.program;
        for text in text_registers.iter().filter(|text| registers.contains(text)) {
            state[*text] = self.machine.borrow().made().texts.made_lasting(state[*text], &code.texts.lasting);
        }
        for bag in bag_registers.iter().filter(|bag| registers.contains(bag)) {
            code.packing.make_lasting(&mut state[*bag..], &self.machine.borrow().made().bags);
        }
    }
}

/// Gives the rule of a move, and leaves the rest where its code looks for it.
#[inline]
fn unpack(program: &Program, machine: &mut Machine, action: Action) -> usize {
    machine.registers[Program::arguments(program.width) as usize] =
        (action / RULES_PER_GAME as Action) as i64;
    (action % RULES_PER_GAME as Action) as usize
}

/// Makes a move in the position that the machine holds.
#[inline(always)]
fn make(
    program: &Program,
    machine: &mut Machine,
    action: Action,
    sampler: &mut dyn Sampler,
) -> Result<Next, Halt> {
    let mover = machine.registers[MOVER] as usize;
    if !is_a_move(action) {
        return match action {
            SETUP => set_up(program, machine, sampler),
            _ => end_stuck(program, machine, Some(sampler), &|| {
                format!("{} has no legal move", program.players[mover])
            }),
        };
    }
    let rule = unpack(program, machine, action);
    match machine.run(program.seats[mover].make[rule], Caller::Rolling(sampler))? {
        leave::AGAIN => Ok(Next::SameTurn),
        seat @ 0.. => begin_turn(program, machine, seat as usize, Some(sampler)),
        ending => Ok(Next::Over(code::ending(ending))),
    }
}

/// Runs `setup`, and gives the first turn.
#[inline(never)]
fn set_up(program: &Program, machine: &mut Machine, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
    let routine = program.seats[machine.registers[MOVER] as usize].setup;
    let (routine, flag) = routine.zip(program.setup_flag).expect("these rules have a `setup`");
    machine.registers[flag] = 0;
    Ok(match machine.run(routine, Caller::Rolling(sampler))? {
        first @ 0.. => match begin_turn(program, machine, first as usize, Some(sampler))? {
            Next::NewTurn => Next::SameTurn,
            over => over,
        },
        ending => Next::Over(code::ending(ending)),
    })
}

/// Gives the turn to `seat`, or to the first after it who is not skipped. Only the start of a game has no `sampler`.
#[inline(always)]
fn begin_turn(
    program: &Program,
    machine: &mut Machine,
    seat: usize,
    sampler: Option<&mut dyn Sampler>,
) -> Result<Next, Halt> {
    machine.registers[MOVER] = seat as i64;
    if program.seats[seat].skip.is_none() {
        Ok(Next::NewTurn)
    } else {
        skip_from(program, machine, seat, sampler)
    }
}

#[inline(never)]
fn skip_from(
    program: &Program,
    machine: &mut Machine,
    first: usize,
    sampler: Option<&mut dyn Sampler>,
) -> Result<Next, Halt> {
    for seat in (first..program.seats.len()).chain(0..first) {
        machine.registers[MOVER] = seat as i64;
        let skip = program.seats[seat].skip.expect("every seat has the same rules");
        if machine.run(skip, Caller::Nobody)? == 0 {
            return Ok(Next::NewTurn);
        }
    }
    machine.registers[MOVER] = first as i64;
    end_stuck(program, machine, sampler, &|| "every player is skipped".into())
}

#[cold]
fn end_stuck(
    program: &Program,
    machine: &mut Machine,
    sampler: Option<&mut dyn Sampler>,
    why: &dyn Fn() -> String,
) -> Result<Next, Halt> {
    let routines = &program.seats[machine.registers[MOVER] as usize];
    let Some(ending) = routines.stuck else {
        let (why, help) = match routines.make.is_empty() {
            true => {
                ("it has no moves".into(), "say what a player does, as in `move throw { score += roll(d6) }`")
            }
            false => (
                why(),
                "add a move or an ending for this position, or say what then happens, as in `nobody wins if stuck`",
            ),
        };
        let fault = Fault::new(FaultKind::Stuck, format!("the game is stuck: {why}"));
        return Err(fault.with_help(help).at(program.site).into());
    };
    Ok(Next::Over(code::ending(machine.run(ending, sampler.map_or(Caller::Nobody, Caller::Rolling))?)))
}

impl Model for RulesModel<'_> {
    fn start(&self) -> (Vec<i64>, Option<Ending>) {
        self.start.clone()
    }

    #[inline]
    fn step(&self, state: &mut [i64], action: Action, sampler: &mut dyn Sampler) -> Result<Next, Halt> {
        let next = {
            let machine = &mut *self.machine.borrow_mut();
            machine.load(state);
            make(self.program, machine, action, sampler)
                .inspect(|_| copy_state(state, &machine.registers[..self.program.width]))
        };
        next.map_err(|halt| self.failed(halt, state, Some(action)))
    }

    fn setup_flag(&self) -> Option<usize> {
        self.program.setup_flag
    }

    fn has_choices(&self) -> bool {
        !self.program.has_only_one_move
    }

    fn actions(&self, state: &[i64], actions: &mut Actions) -> Result<(), Error> {
        if self.is_before_setup(state) {
            actions.push(SETUP);
        } else if self.has_choices() {
            self.consult(self.routines(state).legal, state, Caller::Listing(actions))?;
        }
        if actions.is_empty() {
            actions.push(if self.has_choices() { STUCK } else { 0 });
        }
        Ok(())
    }

    fn strategies(&self) -> &[Strategy] {
        &self.program.strategies
    }

    fn own_choice(&self, state: &[i64], enabled: &[Action]) -> Result<usize, Error> {
        let strategy = self.routines(state).strategy.expect("this seat has a strategy of its own");
        usize::try_from(self.consult(strategy, state, Caller::Preferring(enabled))?)
            .map_err(|_| self.failed(self.no_move(state, enabled).into(), state, None).into_error())
    }

    fn objective(&self) -> Objective {
        self.program.aim
    }

    fn terminal_reward(&self, state: &[i64]) -> Result<Number, Error> {
        let routine = self.program.seats[0].score.expect("this game has a score");
        Ok(self.ask(routine, state)?.as_number().expect("the routine checks the kind").clone())
    }

    fn counts_towards_limit(&self, action: Action) -> bool {
        is_a_move(action)
    }

    fn write_only(&self) -> &[usize] {
        &self.program.write_only
    }

    fn structure(&self) -> Option<&dyn Structure> {
        Some(self)
    }

    /// A text or a bag that a simulated game has interned goes by its lasting number in every other state.
    fn canonicalize(&self, state: &mut [i64]) {
        self.make_lasting(0..state.len(), state);
    }
}

/// With the number of the engine's tallies.
pub(crate) struct RulesPlayout<'a>(Stepwise<'a, Box<RulesModel<'a>>>, usize);

impl<'a> RulesPlayout<'a> {
    /// Its model, which forgets what the last game has made.
    pub(super) fn for_a_new_game(&mut self) -> &RulesModel<'a> {
        self.0.model.machine.get_mut().begin_game();
        &self.0.model
    }

    /// Whether this game has interned nothing that the next one forgets.
    pub(super) fn has_made_nothing(&mut self) -> bool {
        let made = self.0.model.machine.get_mut().made();
        made.texts.is_empty() && made.bags.is_empty()
    }

    pub(super) fn last_position(&self) -> (&RulesModel<'a>, &[i64]) {
        (&self.0.model, &self.0.state)
    }
}

impl Playout for RulesPlayout<'_> {
    fn play(&mut self, sampler: &mut GameSampler) -> Result<(Ending, u64), Halt> {
        if self.for_a_new_game().has_choices() {
            return self.0.play(sampler);
        }
        if let Some(ending) = self.0.begin(sampler)? {
            return Ok((ending, 0));
        }
        let Stepwise { model, state, .. } = &mut self.0;
        // With one move, the position stays in the machine. `state` follows it only for the message of an error.
        let (program, machine) = (model.program, model.machine.get_mut());
        machine.load(state);
        let outcome = step_to_the_end(
            #[inline(always)]
            || {
                sampler.begin_step(true)?;
                let next = make(program, machine, 0, sampler)?;
                copy_state(state, &machine.registers[..program.width]);
                Ok(next)
            },
        );
        outcome.map_err(|halt| model.failed(halt, state, Some(0)))
    }

    fn with_model(&mut self, work: &mut dyn FnMut(&dyn Model, &Policy)) -> bool {
        self.for_a_new_game();
        self.0.with_model(work) && self.has_made_nothing()
    }

    fn end_in(&mut self, state: &[i64], _: &Earnings) -> Result<(), Halt> {
        copy_state(&mut self.0.state, state);
        Ok(())
    }

    fn parts(&self) -> usize {
        self.0.model.program.parts.len()
    }

    fn tallies(&self) -> usize {
        self.1
    }

    fn final_part(&mut self, part: usize) -> &[i64] {
        let Stepwise { model, state, .. } = &mut self.0;
        let registers = model.program.parts[part].clone();
        model.make_lasting(registers.clone(), state);
        &state[registers]
    }
}
