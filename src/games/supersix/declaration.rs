//! `supersix` declarations and their settings.

use std::sync::Arc;

use super::play::{PLAY_QUERIES, hands, holes};
use super::solver::SimpleSolver;
use super::{Boxed, HOLES, SuperSix, strategy, workbook};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::declaration::{Declared, EVERY_GAME, Game, Kind, KindHelps, Setting, Settings};
use crate::games::turns::{self, Chooser, InTurns, Seats, SolutionCache, Solver, play, seats, simulation};
use crate::solve::{Model, Strategy};
use crate::value::{Fault, List, Total, Value};

/// Leaves room in 64 bits for the sticks of the largest table together.
const MOST_STICKS: i64 = 1_000_000_000_000_000;

/// The values of the setting `rules`, each with whether the players then have choices.
const RULES: &[(&str, bool)] = &[("simple", false), ("boxed", true)];
const BOXED_ONLY: [&str; 2] = ["opening", "strategy"];

pub(crate) static KIND: Kind = Kind {
    keyword: "supersix",
    noun: "a Super Six game",
    summary: "On 1 to 5 a player puts a stick into that hole if it is empty, and takes the stick if it is filled. On 6 a stick drops into the cylinder for good. The first player with no sticks wins.",
    sample: r#"supersix evening { players: ["Anna", "Blanka", "Csaba"], sticks: 3, first: "Blanka" }"#,
    settings: SETTINGS,
    queries: &[&turns::QUERIES, &EVERY_GAME],
    play_queries: &[&play::QUERIES, &PLAY_QUERIES],
    simulation_queries: &[&simulation::QUERIES],
    build: |settings, evaluator, parent| Ok(build(settings, evaluator.budget(), parent)?),
    begin: turns::begin,
    picture: None,
    workbook: Some(workbook::of),
    helps: KindHelps {
        text_settings: &[("players", &[]), ("first", &[]), ("rules", &[]), ("strategy", &[])],
        ..KindHelps::GENERAL
    },
};

static SETTINGS: &[Setting] = &[
    Setting {
        name: "players",
        default: None,
        summary: "Two or more: distinct names in seat order, or a count.",
        example: r#"["Anna", "Blanka"]"#,
        read: seats::read_players,
    },
    seats::FIRST,
    Setting {
        name: "sticks",
        default: None,
        summary: "Per player: the sticks at the start, 1 or more.",
        example: "5",
        read: |game, _| Ok(super_six(game).sticks.clone()),
    },
    Setting {
        name: "holes",
        default: Some("`[]`"),
        summary: "Which of holes 1 to 5 are filled at the start.",
        example: "[2, 5]",
        read: |game, _| Ok(super_six(game).holes.clone()),
    },
    Setting {
        name: "rules",
        default: Some(r#"`"simple"`"#),
        summary: r#"`"simple"`: one roll a turn, and after a 6 the player rolls again. `"boxed"`: after placing a stick, a 6 included, the player rolls on or stops, and taking a stick ends the turn."#,
        example: r#""boxed""#,
        read: |game, _| Ok(Value::text(RULES[usize::from(super_six(game).boxed.is_some())].0)),
    },
    Setting {
        name: "opening",
        default: Some("whether the lid is empty and all hands are equal"),
        summary: "Boxed only: whether every player's first turn is exactly one roll.",
        example: "false",
        read: |game, _| Ok(super_six(game).boxed.as_ref().is_some_and(|boxed| boxed.opening).into()),
    },
    Setting {
        name: "strategy",
        default: Some(r#"`"best"`"#),
        summary: r#"Boxed only, per player: `"best"`, `"random"` or `stop_at(n)`."#,
        example: "stop_at(3)",
        read: read_strategies,
    },
];

pub(super) struct SuperSixGame {
    pub table: Arc<SuperSix>,
    /// Given under the boxed rules.
    pub boxed: Option<Arc<Boxed>>,
    /// The hands and the filled holes at the start.
    pub sticks: Value,
    pub holes: Value,
}

impl Game for SuperSixGame {
    fn uses(&self, setting: &str) -> bool {
        self.boxed.is_some() || !BOXED_ONLY.contains(&setting)
    }
}

pub(super) fn super_six(game: &Declared) -> &SuperSixGame {
    game.turn_game()
}

fn build(settings: &Settings, budget: &Budget, parent: Option<&Declared>) -> Result<Arc<dyn Game>> {
    let seats = Seats::new(settings, 2)?;
    let sticks = settings.required("sticks");
    let sticks = sticks.per_player(seats.names.len(), |hand| {
        hand.whole(1..=MOST_STICKS, "a whole number from 1 to 10^15")
    })?;
    let mut lid = 0;
    if let Some(holes) = settings.get("holes") {
        for hole in holes.items("a list of the filled holes")? {
            let bit =
                1 << (hole.whole(1..=HOLES as i64, "holes from 1 to 5, since hole 6 holds no stick")? - 1);
            if lid & bit != 0 {
                return Err(hole.invalid("each hole at most once, since it holds one stick"));
            }
            lid |= bit;
        }
    }
    let table = Arc::new(SuperSix { hands: sticks, lid, first: seats.first, die: Arc::new(Total::even(6)?) });
    let (boxed, solver): (_, Arc<dyn Solver>) =
        if settings.get("rules").map_or(Ok(false), |rules| rules.choice(RULES))? {
            let boxed = Arc::new(boxed(settings, &table)?);
            let cache: &SolutionCache<()> = settings.shared();
            let ((), solution) = cache.get(strategy::values(&boxed), |()| true, || Ok::<_, Fault>(()))?;
            (Some(boxed.clone()), Arc::new(Chooser::new(boxed, solution)))
        } else if let Some(setting) = BOXED_ONLY.iter().find_map(|name| settings.get(name)) {
            let help = r#"add `rules: "boxed"`; under the simple rules nobody has a choice"#;
            return Err(setting.invalid("the boxed rules").with_help(help));
        } else {
            (None, Arc::new(SimpleSolver(table.clone())))
        };
    let (start, _) = table.start();
    let game =
        SuperSixGame { sticks: hands(&table, &start, budget)?, holes: holes(&start, budget)?, table, boxed };
    Ok(InTurns::build(seats, solver, game, parent))
}

fn boxed(settings: &Settings, table: &Arc<SuperSix>) -> Result<Boxed> {
    let players = table.hands.len();
    let is_fresh = table.lid == 0 && table.hands.iter().all(|hand| *hand == table.hands[0]);
    let opening = settings.get("opening").map_or(Ok(is_fresh), |opening| opening.truth())?;
    let chosen = settings.get("strategy").map_or(Ok(vec![(Strategy::Best, 0); players]), |setting| {
        setting.per_player(players, strategy::read)
    })?;
    let (strategies, stops_at) = chosen.into_iter().unzip();
    Ok(Boxed { table: table.clone(), opening, strategies, stops_at })
}

fn read_strategies(game: &Declared, _: &Budget) -> Result<Value, Fault> {
    let simple = || vec![Value::text("best"); game.in_turns().seats.names.len()];
    Ok(List::new(super_six(game).boxed.as_deref().map_or_else(simple, strategy::values))?.into())
}
