//! Work that has no fixed limit, and so must be cheap or be stopped by the caps on memory and time.

use super::{Folder, run};

cases![
    an_error_on_a_very_long_line_is_short,
    a_long_chain_of_games_is_freed,
    calls_that_double_meet_the_timeout,
    a_game_that_keeps_growing_names_its_variable,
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
    let script = "game g { shared coin = 0; shared pot = 0; move m { coin = roll(d2); pot += 1 } }; g.winner";
    run(&["run", "--max-memory", "5MB", "-e", script]).fails(1, &["limit::memory", "`pot`", "simulate"]);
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
