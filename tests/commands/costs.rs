//! Work that has no fixed limit, and so must be cheap or be stopped by the caps on memory and time.

use super::{Folder, run};

cases![
    an_error_on_a_very_long_line_is_short,
    a_long_chain_of_games_is_freed,
    calls_that_double_meet_the_timeout,
    a_game_that_keeps_growing_names_its_variable,
    a_way_round_solving_suits_best_play,
    many_hands_are_blamed_on_their_roll,
    simulating_takes_little_memory_for_any_number_of_games,
    hopeless_work_is_refused,
    the_json_of_a_large_die_stays_within_the_memory,
    large_uneven_dice_are_added,
    ways_that_end_alike_take_little_memory,
    #[cfg(target_os = "linux")]
    the_default_memory_limit_lies_below_that_of_the_shell,
];

fn an_error_on_a_very_long_line_is_short() {
    let (items, letters) = ("1,".repeat(50_000), "a".repeat(100_000));
    for (script, code) in [
        (format!("show [{items} nope]"), "eval::unknown_name"),
        (format!("show [{items} @]"), "syntax::unexpected"),
        (format!("show [{items} 1] + 1"), "eval::type"),
        (format!("expect [{items} 1] == [{items} 2]"), "expect::failed"),
        (format!("show \"{letters}"), "syntax::unclosed"),
        (format!("show round({letters}: 1)"), "eval::arguments"),
        (format!("use \"{letters}\""), "io::read"),
        (format!("shells s {{ actions: \"{}x\" }}", "12".repeat(50_000)), "shells::action"),
    ] {
        let run = Folder::with(&[("a.game", &script)]).run(&["run", "a.game"]).fails(1, &[code]);
        assert!(run.err.len() < 3000, "{}", run.err);
    }
}

/// Each game keeps the one before it, whose parameter it reads.
fn a_long_chain_of_games_is_freed() {
    let game = |start| format!("game g {{ param p = {start}; move m {{ mover wins }} }}\n");
    let script = game("0") + &game("g.p + 1").repeat(50_000) + "expect g.p == 50000";
    Folder::with(&[("a.game", &script)]).run(&["test"]).success();
}

fn calls_that_double_meet_the_timeout() {
    let script = format!("let f() = 1\n{}f()", "let f() = f() + f()\n".repeat(90));
    let run = run(&["run", "--max-memory", "10MB", "--timeout", "200ms", "-e", &script]);
    assert!(run.fails(1, &["limit::time", "--timeout"]).err.len() < 3000);
}

fn a_game_that_keeps_growing_names_its_variable() {
    let script = "game g { shared coin = 0; shared pot = 0; move m { coin = roll(d2); pot += 1 }; mover wins if pot < 0 }; g.winner";
    run(&["run", "--max-memory", "5MB", "-e", script]).fails(1, &["limit::memory", "`pot`", "simulate"]);
    run(&["run", "--timeout", "500ms", "-e", script]).fails(1, &["limit::time", "`pot`", "simulate"]);
}

fn a_way_round_solving_suits_best_play() {
    let game = "game g { shared pot = 0; move add { pot += 1 }; move stop if pot >= 0 { mover wins } }\n";
    let ask = |question: &str| run(&["run", "--max-memory", "5MB", "-e", &format!("{game}{question}")]);
    for question in ["g.winner", "g.turns.mean", "g.final.pot", "g.simulate(10)", "g.play"] {
        ask(question).fails(1, &["limit::memory", "`pot`", r#"`.with(strategy:"#]);
    }
    assert!(!ask("g.advice").fails(1, &["limit::memory", "`pot`"]).err.contains("simulate"));
    ask(r#"g.with(strategy: "random").simulate(1000)"#).success();
}

fn many_hands_are_blamed_on_their_roll() {
    let ask = |body: &str| {
        let script = format!("game g {{ shared x = 0; move m {{ {body}; mover wins }} }}; g.final.x");
        run(&["run", "--max-memory", "5MB", "-e", &script])
    };
    // 9 of 20 faces, with repeats, are 28 choose 9.
    assert!(!ask("x = max(roll(d20, count: 9))").fails(1, &["limit::memory", "6906900"]).err.contains("`x`"));
    assert!(!ask("for i in 1..8 { x += roll(d6) }").fails(1, &["limit::memory", "ways"]).err.contains("`x`"));
    let refused = ask("x = max(roll(d20, count: 10))").fails(1, &["limit::size", "hands"]);
    assert!(!refused.err.contains("`count:`"));
}

/// Nearly every game has dice, texts and final values that no other has.
fn simulating_takes_little_memory_for_any_number_of_games() {
    let script = "game g { shared n = 1; shared word = \"\"; shared left = 4\n\
                  move m { n = roll(die([n, 2 * n] + [n + roll(d1000000)])); left -= 1\n\
                  for i in 1..8 { word += [\"a\", \"b\", \"c\", \"d\"][roll(d4)] } }\n\
                  mover wins if left == 0 }; let games = g.simulate(30_000, seed: 1)\n\
                  show games.turns.max, games.ever(word + \"e\" == \"e\") ~= 0";
    assert_eq!(run(&["run", "--threads", "2", "--max-memory", "12MB", "-e", script]).success(), "4 true\n");
}

/// Without the forecasts, these would run out of memory, late and with another message.
fn hopeless_work_is_refused() {
    let ask = |script: &str| run(&["run", "--max-memory", "100MB", "-e", script]);
    ask("game g { move m { let x = roll(d20, count: 5) + roll(d20, count: 5) } }; g.winner")
        .fails(1, &["limit::size", "ways"]);
    let pig = "game g { players: 2; each score = 0; shared pot = 0; mover wins if score + pot >= 40\n\
               move throw { let face = roll(d6); if face == 1 { pot = 0 } else { pot += face; again } }\n\
               move hold if pot > 0 { score += pot; pot = 0 } }; g.exact.winner";
    ask(pig).fails(1, &["limit::memory", "leave out `.exact`"]);
}

fn the_json_of_a_large_die_stays_within_the_memory() {
    let run = run(&["run", "--json", "--max-memory", "2MB", "-e", "d20000000"]).fails(1, &["limit::memory"]);
    assert!(run.out.starts_with("{\"error\"") && run.out.lines().count() == 1, "{run:#?}");
}

/// Of the 6^7 ways, 5^7 have no six.
fn ways_that_end_alike_take_little_memory() {
    let script = "game g { shared six = false; move m { for i in 1..7 { if roll(d6) == 6 { six = true } } }; \
                  mover wins if six; nobody wins }; g.exact.winner.chance(\"nobody\") == (5/6)^7";
    assert_eq!(run(&["run", "--max-memory", "10MB", "-e", script]).success(), "true\n");
}

/// Pair by pair, this would be 400 million products.
fn large_uneven_dice_are_added() {
    assert_eq!(run(&["run", "-e", "2d10000 + 2d10000 == 4d10000"]).success(), "true\n");
}

#[cfg(target_os = "linux")]
fn the_default_memory_limit_lies_below_that_of_the_shell() {
    let limited = r#"ulimit -v 524288; exec "$0" run -e 'reverse(1..20000000)'"#;
    let shell =
        std::process::Command::new("sh").args(["-c", limited, env!("CARGO_BIN_EXE_croupier")]).output();
    crate::program::Run::from(shell.unwrap()).fails(1, &["limit::memory", "256 MB"]);
}
