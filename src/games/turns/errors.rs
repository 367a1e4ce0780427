//! Puts the engine's errors into words, and says what to try instead.

use std::sync::Arc;

use crate::budget::Stop;
use crate::solve::{Error, Growth, Halt, Imprecision, Job, Limit};
use crate::value::{Fault, FaultKind};
use crate::words;

/// The help for a game that is too large to solve.
pub(crate) const SIMULATE_INSTEAD: &str = "estimate the answer by playing, as in `.simulate(1_000_000)`";

/// The same where a player's strategy is best play, which a simulation would have to solve too.
const SIMULATE_WITHOUT_BEST: &str = "estimate the answer for players who need no solving, as in `.with(strategy: \"random\").simulate(1_000_000)`";

const WITHOUT_EXACT: &str = "leave out `.exact` for an answer within 1e-10";
const ASK_FOR_MOMENTS: &str =
    "ask for `.mean` or `.sd` of the tally in `final`, which are found without listing its values";
const FEWER_DICE: &str = "roll fewer dice in it, or split it into two moves joined by `again`";
const FEWER_HANDS: &str = "roll fewer dice, or make one face of those that the rules treat alike, as in `die([0, 1], weights: [14, 6])`";

/// A fault passes through the engine unread, unless it says no more than that the work was stopped.
impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault.0.kind {
            FaultKind::Stopped(stop) if fault.0.site.is_none() && fault.full_help().is_none() => {
                Self::Stopped(stop)
            }
            _ => Self::Model(Arc::new(fault)),
        }
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Error::from(fault).into()
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(stop) => stop.into(),
            Error::Outgrown(stop, growth) => outgrown(stop, growth),
            Error::EndlessGrowth(_) => too_large(Limit::States),
            Error::Number(error) => error.into(),
            Error::Model(fault) => fault.downcast_ref::<Self>().expect("games fail with faults").clone(),
            Error::TooLarge(limit) => too_large(limit),
            Error::TooSlow(job, seconds) => too_slow(job, seconds),
            Error::Imprecise(imprecision) => imprecise(imprecision),
            Error::NeverFinishes => {
                Self::bad_value("this game never ends, so it has no finished plays", "ask without `.finished`")
            }
            Error::NoEquilibrium => Self::new(
                FaultKind::NoEquilibrium,
                "no equilibrium was found: the players' best answers to each other go round in circles",
            )
            .with_help("best play for one against fixed others always exists, as in `strategy: [\"best\", \"random\", \"random\"]`; a smaller game may settle too"),
            Error::NoProperPolicy => Self::bad_value(
                "no strategy is sure to end this game, so none has a mean to better",
                "give every position a way to an ending, or choose a `strategy` of your own",
            ),
            Error::ImproperPolicy(_) => Self::bad_value(
                "these players can keep the game going for ever, so they have no mean to aim at",
                "among several players who aim at a tally, the game must end whatever they play: limit the moves that go round in circles, or give the players a `strategy`",
            ),
            Error::UnboundedReward => Self::bad_value(
                "no strategy is best: play can be drawn out for as long as the player likes",
                "limit the moves that go round in circles, or `minimise` instead",
            ),
        }
    }
}

fn outgrown(stop: Stop, growth: Growth) -> Fault {
    Fault::from(stop).with_help(match growth {
        // Only a game with variables can say more about these.
        Growth::States(_) => return stop.into(),
        Growth::Listing(positions) => format!(
            "this question lists the positions, which are about {positions}; `winner`, `advice` and the means of tallies, rolls and turns do not"
        ),
        Growth::Solving(positions) => format!(
            "all its positions were found, about {positions}, but not yet solved; they are fewer if what a turn works with is set back at its end"
        ),
        Growth::Outcomes(ways) => format!("one move can go in over {ways} ways, so {FEWER_DICE}"),
        Growth::Hands(hands) => format!("this roll has {hands} different hands, so {FEWER_HANDS}"),
        Growth::Totals => ASK_FOR_MOMENTS.into(),
        Growth::Fractions => WITHOUT_EXACT.into(),
    })
}

fn too_large(limit: Limit) -> Fault {
    let size = |message: &str, help: &str| Fault::new(FaultKind::Size, message).with_help(help);
    match limit {
        Limit::States => {
            Fault::new(FaultKind::Size, "this game has billions of positions, too many to solve")
                .with_workaround(SIMULATE_INSTEAD)
        }
        Limit::Outcomes => Fault::too_many(
            "ways for one move to go",
            &format!(
                "{FEWER_DICE}. Like dice that are rolled one by one have fewer ways together, with `count:`"
            ),
        )
        .with_workaround(SIMULATE_INSTEAD),
        Limit::Rolls => size(
            "the dice could keep this loop going too long to list all the ways that it can go",
            "check that the body changes what the condition reads, or make each lap a move of its own, with `if` in place of `while` and `again` at its end",
        )
        .with_workaround(SIMULATE_INSTEAD),
        Limit::Hands => {
            Fault::too_many("different hands in one roll", FEWER_HANDS).with_workaround(SIMULATE_INSTEAD)
        }
        Limit::Draws => Fault::too_many(
            "different hands in one draw",
            "draw fewer at a time, or make items alike that play alike, such as the suits of one rank",
        )
        .with_workaround(SIMULATE_INSTEAD),
        Limit::Support => Fault::too_many("items in a list", "ask for `.min` and `.max`"),
        Limit::Totals => size("this takes following a tally through too many values", ASK_FOR_MOMENTS)
            .with_workaround(SIMULATE_INSTEAD),
        Limit::SolutionDigits => {
            size("solving this game exactly takes numbers of more than a million digits", WITHOUT_EXACT)
        }
        Limit::TransientDigits => {
            size("this would take fractions of more than a million digits", "ask without `.exact`")
        }
        Limit::Horizon(counter) => size(
            &format!("the answer lies past 20 million {}", super::lengths::name_of(counter)),
            "ask for `.mean` or `.sd`, which are found for a game of any length",
        ),
        Limit::Steps => size(
            "the token cannot be followed for so many rolls on this board",
            "ask about 20 million rolls or fewer",
        ),
        Limit::Turns => size(
            "this game cannot be followed for so many turns",
            "ask about fewer, or for the average over all turns with `long_run(…)`",
        ),
        Limit::SquaredSteps => {
            size("a token cannot be followed for more than 1e100 rolls", "ask about fewer")
        }
    }
}

fn too_slow(job: Job, seconds: f64) -> Fault {
    let (work, workaround) = match job {
        Job::ExactSolution => ("solving this game exactly".into(), WITHOUT_EXACT),
        Job::Simulation { endless, tried } => (
            format!(
                "{endless} of the first {tried} games had not ended after a million rolls, so all of them"
            ),
            "if the game should end, check its endings; if not, cut it off sooner with `limit: 1000`",
        ),
    };
    // Twice the forecast, since a machine may be slower.
    let hours = (2.0 * seconds / 3600.0).ceil();
    let waiting = format!("; to wait for it, run with `--timeout {hours}h`");
    Fault::new(FaultKind::Size, format!("{work} would take about {}", words::duration(seconds)))
        .with_help(format!("{workaround}{}", if hours < 2000.0 { &waiting } else { "" }))
}

fn imprecise(imprecision: Imprecision) -> Fault {
    let precision = |message: &str, help: &str| Fault::new(FaultKind::Precision, message).with_help(help);
    match imprecision {
        Imprecision::Unverified => {
            precision("this answer could not be worked out to 10 digits", "try a smaller game")
                .with_workaround(SIMULATE_INSTEAD)
        }
        Imprecision::Overflow => precision(
            "this answer is above 1e308, too large for floating point",
            "ask for fractions: put `.exact` after the game",
        ),
        Imprecision::Race => precision(
            "this answer about the race cannot be found to ten digits in floating point",
            "ask for fractions with `.exact`",
        ),
        Imprecision::RarelyFinishes => precision(
            "this game ends too rarely to tell its finished plays apart",
            "ask for fractions with `.exact`",
        ),
        Imprecision::CloseActions => precision(
            "only fractions could tell which moves are best here, and this game is too large for them",
            "try a smaller game, or fix the moves with `.with(strategy: \"random\")`",
        ),
    }
}

/// Gives work that ran out of time or memory a help that names the way round solving.
pub(crate) fn suggest_simulating(fault: Fault) -> Fault {
    suggest(SIMULATE_INSTEAD, fault)
}

/// The same for a game with best play, in which no limit may lead to a plain simulation.
pub(crate) fn suggest_simulating_without_best(fault: Fault) -> Fault {
    match fault.0.workaround {
        Some(SIMULATE_INSTEAD) => fault.with_workaround(SIMULATE_WITHOUT_BEST),
        _ => suggest(SIMULATE_WITHOUT_BEST, fault),
    }
}

pub(crate) fn suggest_fewer_games(fault: Fault) -> Fault {
    suggest("simulate fewer games", fault)
}

/// For a question that no simulation answers, so that no limit may lead to one.
pub(crate) fn suggest_a_smaller_game(fault: Fault) -> Fault {
    const SMALLER: &str = "ask about a smaller game, or start nearer its end with `with`";
    match fault.0.workaround {
        Some(SIMULATE_INSTEAD | SIMULATE_WITHOUT_BEST) if fault.0.help.is_some() => {
            fault.without_workaround()
        }
        Some(SIMULATE_INSTEAD | SIMULATE_WITHOUT_BEST) => fault.with_workaround(SMALLER),
        _ => suggest(SMALLER, fault),
    }
}

/// Gives work that ran out of time or memory this `workaround`, unless it has one.
pub(crate) fn suggest(workaround: &'static str, fault: Fault) -> Fault {
    match (fault.0.kind, fault.0.workaround) {
        (FaultKind::Stopped(Stop::Memory(_) | Stop::Time(_)), None) => fault.with_workaround(workaround),
        _ => fault,
    }
}
