//! Explains an error in a rule: in which position it happens, and how play can get there.

use super::{Operand, Running};
use crate::solve::choices::way::{self, Stride};
use crate::solve::choices::{Choices, Move};
use crate::solve::{Halt, Layout, MOVER};
use crate::value::{Fault, FaultKind, Value};
use crate::words;

/// A longer way is told by its two ends.
const MOST_MOVES_TOLD: usize = 16;

impl Running<'_> {
    /// Notes the position in which a rule failed, and the move that was being made.
    #[cold]
    pub(super) fn befell(&self, halt: Halt, position: &[i64], chosen: Option<Move>) -> Halt {
        let Halt::Fault(mut fault) = halt else { return halt };
        if fault.0.site.is_some() && !matches!(fault.0.kind, FaultKind::Stopped(_)) {
            fault.0.scene.get_or_insert_with(|| (position[..self.program.width].into(), chosen));
        }
        fault.into()
    }

    #[cold]
    pub(super) fn no_move(&self, position: &[i64], legal: &[Move]) -> Fault {
        let (strategy, site) = &self.program.strategy_names[position[MOVER] as usize];
        let names: Vec<String> = legal.iter().take(20).map(|chosen| self.told(*chosen, position)).collect();
        let message =
            format!("the strategy `{strategy}` does not say whether to play {}", words::names(&names, "or"));
        Fault::new(FaultKind::NoMove, message)
            .with_help(format!("end it with a line that has no condition, such as `{}`", names[0]))
            .at(*site)
    }

    pub(super) fn explain(&self, mut fault: Fault) -> Fault {
        let Some((mut position, chosen)) = fault.0.scene.take() else { return fault };
        self.make_lasting(0..position.len(), &mut position);
        let budget = self.machine.budget;
        let values = self.program.variables.iter().zip(self.program.values_in(&position).unwrap_or_default());
        let values: Vec<String> =
            values.map(|(variable, value)| format!("{} = {}", variable.name, value.cut_to(120))).collect();
        let mover = format!("{} to move", self.mover(&position));
        let mut lines = Vec::from_iter(fault.0.help.take());
        lines.push(format!("position: {}", values.into_iter().chain([mover]).collect::<Vec<_>>().join(", ")));
        lines.extend(way::to(self, &position, budget).map(|way| match way.len() {
            0 => "this is the starting position".into(),
            _ => format!("reached by: {}", self.tell(&way)),
        }));
        let failing = chosen.map(|chosen| way::failing(self, &position, chosen));
        lines.extend(failing.map(|stride| format!("and then: {}", self.tell(&[stride]))));

        fault.with_help(lines.join("\n"))
    }

    fn tell(&self, way: &[Stride]) -> String {
        let stride = |Stride { position, chosen, rolled }: &Stride| {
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
        let strides: Vec<String> = way.iter().map(stride).collect();
        let runs: Vec<&[String]> = strides.chunk_by(|a, b| a == b).collect();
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

    fn told(&self, chosen: Move, position: &[i64]) -> String {
        let name = self.name_of(chosen, position).ok();
        name.as_ref().and_then(Value::as_text).map_or("a move".into(), |name| words::excerpt(name))
    }

    fn mover(&self, position: &[i64]) -> String {
        words::excerpt(&self.program.players[position[MOVER] as usize])
    }

    /// Names the variable that has taken the widest range of values, given that range for each register.
    pub(super) fn blame_growth(&self, fault: Fault, spreads: &[u64]) -> Fault {
        fn spread(shape: &Operand, spreads: &[u64]) -> u64 {
            match shape {
                Operand::Scalar(_, register) => spreads[*register as usize],
                _ => (0..shape.length().unwrap_or_default())
                    .map(|at| spread(&shape.item(at), spreads))
                    .max()
                    .unwrap_or_default(),
            }
        }
        let varying = self.program.variables.iter().filter(|variable| spread(&variable.shape, spreads) > 0);
        let Some(widest) = varying.max_by_key(|variable| spread(&variable.shape, spreads)) else {
            return fault;
        };
        let help = format!(
            "`{}` has grown the most; if it keeps growing, cap it with `min` or an ending",
            widest.name
        );
        let mut fault = fault.with_help(help);
        fault.0.site = Some(widest.site);
        fault
    }
}
