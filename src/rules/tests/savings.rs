//! Holds the savings for large games to the plain solver in fractions, by forcing them on for tiny random games.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::budget::Watcher;
use crate::host::Silent;
use crate::testing::{LAYERED, SAVINGS, Savings, seeded};
use crate::{Session, phase};

/// `pot` and `hand` are scratch, `fuel` mostly falls, and the seats are alike unless a rule numbers them.
const GAME: &str = "{
  players: %players
  strategy: %strategy
  each own = %small
  shared a = %small
  shared fuel = 3
  shared marks = [0, 1]
  shared pot = 0
  shared hand = bag()
  tally won = 1
  move throw if pot < %top { pot += roll(d2); %inner; again }
  move spend if pot > 0 { %outer; %outer; pot = 0; hand = bag(); %fuel; %again }
  %other
  %ending
  %ending
  %who wins if fuel == 0
  strategy plan { spend if %test; throw; spend }
  %aim
}";

#[rustfmt::skip]
const FORMS: &[(&str, &[&str])] = &[
    ("small", &["0", "1", "2"]),
    ("top", &["1", "1", "2", "3"]),
    ("whole", &[
        "a", "own", "next.own", "pot", "fuel", "%small", "a + %small", "own - a", "%small - own", "a + pot", "min(a, %whole)",
        "max(%small, own)", "marks[1 + a mod 2]", "2 * a", "length(hand)", "sum(hand)", "length(unique([a, own]))",
    ]),
    ("test", &["%whole < %whole", "%whole <= %whole", "%whole == %whole", "%whole != %small", "%whole >= 3", "own > 2", "2 in hand"]),
    ("inner", &[
        "won += 0", "won += 0", "if length(hand) == 0 { hand += roll(d2, count: 2) }", "if %test { won += 1 }", "if %test { a = %small }",
        "if roll(d3) == 1 { pot = 1 }", "if roll(d4) == 1 { pot = 0; hand = bag() }", "if pot == 2 and roll(d2) == 1 { own = min(4, own + 1) }",
    ]),
    ("outer", &[
        "own = min(4, own + pot)", "own = min(4, own + pot)", "a = min(3, a + 1)", "a = max(0, a - pot)", "a = (%whole) mod 4",
        "next.own = max(0, next.own - 1)", "won += %whole", "won -= pot / 2", "own = a", "marks[1 + pot mod 2] = min(1, a)",
        "if %test { %outer }", "if roll(d3) == 1 { %outer } else { %outer }", "if roll(d2) == 1 { a = 1 }",
    ]),
    ("fuel", &["fuel -= 1", "if roll(d2) == 1 { fuel -= 1 }", "fuel = min(3, fuel + roll(die([-1, 0, 1], weights: [40, 8, 1])))"]),
    ("again", &["won += 0", "won += 0", "if %test { again }"]),
    ("other", &[
        "", "move wait if pot > 0 { pot = 0; hand = bag(); %fuel }", "move wait if pot == 0 and %test { }",
        "move give(n in 1..min(2, pot)) { next.own = min(4, next.own + n); pot = 0; hand = bag(); %fuel }",
        "move drop(n in hand) { hand -= n; again }", "move lean if pot > 0 and own < seat { own += 1; pot = 0; hand = bag() }",
    ]),
    ("ending", &["", "%who wins if own >= 4", "%who wins if own + pot >= 5", "%who wins if a == 3 and %test", "skip if own == 3 and next.own < 3"]),
    ("who", &["mover", "mover", "mover", "next", "highest own", "nobody", "everyone", "player(1)"]),
];

/// The number of players, their strategies, and their aim.
#[rustfmt::skip]
const TABLES: &[[&str; 3]] = &[
    ["2", r#""best""#, ""], ["2", r#""best""#, ""], ["2", r#""best""#, ""], ["2", r#""random""#, ""], ["2", r#""plan""#, ""],
    ["2", r#"["best", "random"]"#, ""], ["2", r#"["plan", "best"]"#, ""], ["3", r#"["best", "plan", "random"]"#, ""],
    ["2", r#""best""#, "maximise won"], ["1", r#""best""#, ""], ["1", r#""best""#, "maximise won"], ["1", r#""best""#, "minimise won"],
    ["1", r#""best""#, "minimise rolls"], ["1", r#""best""#, "maximise own - a"],
];

const QUESTIONS: &str = r#"
let worth(row) = if "chance" in fields(row) then row.chance else row.mean
let starts(g) = [g.with(pot: 1), g.with(pot: 2, a: 3, first: length(g.players)), g.with(own: 3, fuel: 2, pot: 1)]
let numbers(g) = [g.winner.chance(who) for who in g.winner.outcomes] + [g.rolls.mean, g.turns.mean, g.final.won.finished.mean] +
  [g.final.a.chance(1), g.ever(own == 2)] + [worth(row) for h in starts(g) for row in h.advice] + [worth(row) for row in g.policy]
let words(g) = [round(g.simulate(20, seed: 1, limit: 50).rolls.at_most(8) * 20)] + g.winner.outcomes + [row.move for h in starts(g) for row in h.advice] + [row.move for row in g.policy] +
  [g.play(seed: n, limit: 30).moves for n in 1..4]
"#;

fn game(picks: &[usize]) -> String {
    let mut picks = picks.iter().copied().chain(std::iter::repeat(0));
    let [players, strategy, aim] = TABLES[picks.next().unwrap() % TABLES.len()];
    let mut text = GAME.replace("%players", players).replace("%strategy", strategy).replace("%aim", aim);
    while let Some(at) = text.find('%') {
        let (name, forms) = FORMS.iter().find(|(name, _)| text[at + 1..].starts_with(name)).unwrap();
        text.replace_range(at..=at + name.len(), forms[picks.next().unwrap() % forms.len()]);
    }
    text
}

/// Says whether the plain solver has an answer.
fn check(game: &str) -> Result<bool, String> {
    let mut session = Session::new().with_seed(1);
    let mut run = |savings, threads, script: &str| {
        SAVINGS.set(savings);
        session.budget_mut().threads = threads;
        let outcome = session.run("random", format!("game g {game}\n{script}"), &mut Silent);
        outcome.map_err(|error| (error.code().to_string(), format!("{}\n{game}", error.text(100))))
    };
    let truth = run(Savings::Off, 1, &format!("{QUESTIONS}\nlet truth = [numbers(g.exact), words(g.exact)]"));
    if let Err((code, text)) = truth {
        return if ["eval::value", "solve::no_equilibrium"].contains(&&*code) {
            Ok(false)
        } else {
            Err(text)
        };
    }
    let checks = [
        (3, "expect words(g) == truth[2]"),
        (1, "expect [numbers(g.exact), words(g.exact)] == truth"),
        (1, "let alone = numbers(g)\nexpect alone ~= truth[1]\nexpect words(g) == truth[2]"),
        (
            3,
            "let shared = numbers(g)\nfor n in 1..length(alone) { if abs(alone[n]) < 1e9 { expect (shared[n] - alone[n]) * 1e30 ~= 0 } }",
        ),
    ];
    checks
        .into_iter()
        .try_for_each(|(threads, script)| run(Savings::Forced, threads, script))
        .map_err(|(_, text)| text)?;
    Ok(true)
}

#[test]
fn the_savings_change_no_answer_and_threads_change_no_digit() {
    let (cases, answered, layered) = (60, Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(seeded(cases)).run(&vec(0usize..1000, 60).no_shrink(), |picks| {
        LAYERED.set(0);
        answered.set(answered.get() + u32::from(check(&game(&picks)).map_err(TestCaseError::fail)?));
        layered.set(layered.get() + u32::from(LAYERED.get() > 0));
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert!(answered.get().min(layered.get()) > cases / 2, "{answered:?} answered, {layered:?} by layers");
}

#[test]
fn a_choice_among_values_beyond_floats_is_left_to_fractions() {
    let script = r#"
        game g { shared x = 0; move low { x = 1; mover wins }; move high { x = 2; mover wins }; maximise 10^15 + x }
        expect g.advice[1].move == "high" and g.play.moves == ["high"]"#;
    SAVINGS.set(Savings::Forced);
    Session::new().run("huge", script, &mut Silent).unwrap_or_else(|error| panic!("{}", error.text(100)));
}

#[derive(Default)]
struct Reports(Mutex<Vec<(&'static str, u64)>>);

impl Watcher for Reports {
    fn progress(&self, task: &'static str, done: u64, _: Option<u64>) {
        self.0.lock().unwrap().push((task, done));
    }

    fn pulse(&self) {}
}

/// Where each state has a large graph, one wave of them takes seconds.
#[test]
fn progress_is_told_from_within_a_wave_of_states() {
    let script = "
        game g { shared x = 0; move stop { mover wins }; move throw { x = (x + roll(d160)) mod 320; mover wins if roll(d2) == 1 }; maximise x }
        let advice = g.advice";
    let (reports, mut session) = (Arc::new(Reports::default()), Session::new());
    SAVINGS.set(Savings::Forced);
    session.budget_mut().threads = 1;
    session.budget_mut().watcher = Some(reports.clone());
    session.run("wide", script, &mut Silent).unwrap_or_else(|error| panic!("{}", error.text(100)));
    let reports = reports.0.lock().unwrap();
    let of = |wanted| reports.iter().filter(move |(task, _)| *task == wanted).map(|(_, done)| *done);
    assert!(of(phase::BUILDING).count() >= 320 / 16);
    assert!(BTreeSet::from_iter(of(phase::VALUE_ITERATION)).len() >= 320 / 16);
}
