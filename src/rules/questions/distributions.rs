//! `at_end`, `after_turns` and `long_run`: the distribution of an expression over that of the positions.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::{Arc, Mutex, PoisonError};

use dashu_int::UBig;

use super::compiled;
use crate::budget::Budget;
use crate::eval::builtins::Call;
use crate::eval::declaration::Declared;
use crate::eval::failure::Failure;
use crate::games::turns::{
    Chooser, Deferred, FinalDistribution, MomentCheck, UNFINISHED, suggest_a_smaller_game,
};
use crate::number::Number;
use crate::rules::kind::written;
use crate::rules::machine::{CompiledGame, CompiledQuestion, Observer};
use crate::solve::analysis::{Analysis, Precision};
use crate::solve::builder::FinalStates;
use crate::solve::chain::Reward;
use crate::solve::memo::Memo;
use crate::solve::{Error, Imprecision, course};
use crate::value::{Distribution, Face, Fault, Scale, Title, Value, operators};
use crate::words;

/// When play is looked at.
#[derive(Clone, PartialEq)]
pub(super) enum Moment {
    End,
    AfterTurns(UBig),
    LongRun,
}

/// The distributions of the positions of one game in one precision. It keeps that of `final`, and the latest for
/// each kind of `Moment`.
#[derive(Default)]
pub(in crate::rules) struct PositionCache(Mutex<Vec<Arc<Positions>>>);

/// Where play is at one moment.
pub(in crate::rules) struct Positions {
    moment: Moment,
    /// The tallies that are followed with them.
    rewards: Vec<Reward>,
    chooser: Chooser,
    pub rules: Arc<CompiledGame>,
    /// For the end, the game's own.
    analysis: Option<Arc<dyn Analysis>>,
    add_help: fn(Fault) -> Fault,
    /// That in which the players choose.
    precision: Precision,
    /// In each precision.
    chances: [Memo<FinalStates>; 2],
}

pub(super) fn at_end(call: &Call) -> Result<Value, Failure> {
    Ok(distribution(call, Moment::End))
}

pub(super) fn after_turns(call: &Call) -> Result<Value, Failure> {
    let turns = operators::whole(call.arguments.value(1), "a number of turns")
        .map_err(|fault| fault.of_operand(1))?;
    let turns = turns.to_natural().ok_or_else(|| {
        Fault::bad_value("a number of turns cannot be negative", "write it like `after_turns(3, …)`")
            .of_operand(1)
    })?;
    Ok(distribution(call, Moment::AfterTurns(turns)))
}

pub(super) fn long_run(call: &Call) -> Result<Value, Failure> {
    Ok(distribution(call, Moment::LongRun))
}

fn distribution(call: &Call, moment: Moment) -> Value {
    let (game, question) = (call.arguments.receiver::<Declared>(), compiled(call));
    let precision = game.in_turns().precision;
    let rewards = question.tallies.iter().map(|(number, _)| Reward::tally(*number)).collect();
    let positions = written(game).positions[precision as usize].at(moment, rewards, game);
    let title = Title { is_exact: precision == Precision::Exact, ..positions.moment.title(game, question) };
    Value::labelled_distribution(
        Arc::new(positions.deferred(question, precision)),
        Some(title),
        Scale::Amount,
    )
}

/// Refuses the outcome that stands for endless play.
pub(super) fn check_apart_from_endless(outcome: &Value, question: &CompiledQuestion) -> Result<(), Fault> {
    if outcome.as_text().is_some_and(|text| text == UNFINISHED) {
        let message = "this can be `\"unfinished\"`, which here also stands for play that does not end";
        return Err(Fault::bad_value(message, "use another word").at(question.site));
    }
    Ok(())
}

impl Moment {
    fn subject(&self) -> &'static str {
        if *self == Self::End { "final" } else { "value" }
    }

    /// What follows the subject in the title of a chart.
    pub fn title(&self, game: &Declared, question: &CompiledQuestion) -> Title {
        let text = words::excerpt(&question.text);
        let variable = match self {
            Self::End => text,
            Self::AfterTurns(turns) => format!("of {text} after turn {}", words::excerpt(&turns.to_string())),
            Self::LongRun => format!("of {text} in the long run"),
        };
        Title { variable: Some(variable.into()), ..Title::of_game(game.name()) }
    }
}

impl PositionCache {
    fn at(&self, moment: Moment, rewards: Vec<Reward>, game: &Declared) -> Arc<Positions> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(positions) = known.iter().find(|known| known.moment == moment && known.rewards == rewards)
        {
            return positions.clone();
        }
        let is_final = |known: &Positions| known.moment == Moment::End && known.rewards.is_empty();
        known.retain(|known| is_final(known) || discriminant(&known.moment) != discriminant(&moment));
        let positions = Arc::new(Positions {
            analysis: (moment == Moment::End).then(|| game.distributions().analysis.clone()),
            // A simulation answers only about the end.
            add_help: if moment == Moment::End {
                game.distributions().add_help
            } else {
                suggest_a_smaller_game
            },
            moment,
            rewards,
            chooser: written(game).chooser.clone(),
            rules: written(game).rules.clone(),
            precision: game.in_turns().precision,
            chances: Default::default(),
        });
        known.push(positions.clone());
        positions
    }
}

impl Positions {
    /// Those in which `game` ends.
    pub fn finals(game: &Declared) -> Arc<Self> {
        written(game).positions[game.in_turns().precision as usize].at(Moment::End, vec![], game)
    }

    fn deferred(self: &Arc<Self>, question: &Arc<CompiledQuestion>, precision: Precision) -> Deferred {
        let (positions, question) = (self.clone(), question.clone());
        let solve = move |budget: &Budget| positions.solve(&question, precision, budget);
        self.defer(solve)
    }

    pub fn defer(
        &self,
        solve: impl Fn(&Budget) -> Result<Arc<dyn Distribution>, Fault> + Send + Sync + 'static,
    ) -> Deferred {
        Deferred::new(self.moment.subject(), self.add_help, solve)
    }

    pub fn chances(&self, precision: Precision, budget: &Budget) -> Result<&FinalStates, Fault> {
        self.chances[precision as usize].get_or_try(|| {
            self.chooser.follow(self.precision, budget, |model, policy| match &self.moment {
                Moment::End => course::at_end(&self.rewards, model, policy, precision, budget),
                Moment::AfterTurns(turns) => {
                    match course::after_turns(turns, &self.rewards, model, policy, precision, budget) {
                        // The fractions were wanted only to make sure of a mean.
                        Err(Error::TooLarge(_)) if precision != self.precision => {
                            Err(Imprecision::Unverified.into())
                        }
                        answer => answer,
                    }
                }
                Moment::LongRun => course::long_run(model, policy, precision, budget),
            })
        })
    }

    fn solve(
        self: &Arc<Self>,
        question: &Arc<CompiledQuestion>,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Arc<dyn Distribution>, Fault> {
        let positions =
            self.chances(precision, budget).map_err(|fault| question.keeping_its_variables(fault))?;
        let observer = Observer::new(question, budget);
        #[allow(clippy::mutable_key_type, reason = "no outcome holds a die")]
        let mut by_outcome: BTreeMap<Face, Vec<&Number>> = BTreeMap::new();
        self.rules.run(budget, |model| {
            positions.for_each(budget, |position, earned, chance| {
                by_outcome.entry(observer.value(model, position, earned)?).or_default().push(chance);
                Ok(())
            })
        })?;
        let (endless, mut outcomes) = (positions.endless(), vec![]);
        for (Face(outcome), chances) in by_outcome {
            budget.check_at(outcomes.len())?;
            if endless.is_some() {
                check_apart_from_endless(&outcome, question)?;
            }
            outcomes.push((outcome, precision.sum(chances.into_iter(), budget)?));
        }
        self.distribution(outcomes, precision, || self.deferred(question, Precision::Exact), budget)
    }

    /// The distribution with these `outcomes`. It turns to the `exact` one where floats cannot vouch for a mean.
    pub fn distribution(
        &self,
        outcomes: Vec<(Value, Number)>,
        precision: Precision,
        exact: impl FnOnce() -> Deferred,
        budget: &Budget,
    ) -> Result<Arc<dyn Distribution>, Fault> {
        let (positions, subject) = (self.chances(precision, budget)?, self.moment.subject());
        let check =
            (precision == Precision::Floating).then(|| MomentCheck::new(positions.error, Arc::new(exact())));
        let all =
            FinalDistribution::new(subject, outcomes, positions.endless(), self.analysis.clone(), precision)?;
        Ok(Arc::new(all.with_moment_check(check)))
    }
}
