//! Typical mistakes, each with the fix that its help must show and the value of that fix.

use crate::eval::names::MOST_COMPARED;
use crate::eval::testing::{run, shown};

const GAMES: &str = r#"
    board b { last: 4, die: d2 }
    supersix s { players: ["Ann", "Bob"], sticks: 1 }
    game g { players: ["Ann", "Bob"]; each x = 3; each h = [0, 0]; shared y = 0; move m { x = 5; h[1] = 1; y = 2; mover wins } }
    let xs = [6, 1, 6, 3]
    let n = 3
"#;

#[track_caller]
fn assert_helps(script: &str, fix: &str) {
    let error = run(&format!("{GAMES}{script}"), &[]).expect_err(script);
    assert!(error.help().is_some_and(|help| help.contains(fix)), "{script}: {error}: {:?}", error.help());
}

#[test]
fn the_fix_gives_what_was_meant() {
    for (wrong, right, value) in [
        ("d20 >= 15", "d20.at_least(15)", "0.3"),
        ("d20 > 15", "1 - d20.at_most(15)", "0.25"),
        ("15 > d20", "1 - d20.at_least(15)", "0.7"),
        ("15 <= d20", "d20.at_least(15)", "0.3"),
        ("d4 + 1 != 2", "1 - (d4 + 1).chance(2)", "0.75"),
        ("d2 + 1 > d2 + 1", "chance(a > b for a in d2 + 1 for b in d2 + 1)", "0.25"),
        ("b.rolls <= 2", "b.rolls.at_most(2)", "0.25"),
        (r#"s.winner == "Ann""#, r#"s.winner.chance("Ann")"#, "1"),
        ("s.winner.Ann", r#"s.winner.chance("Ann")"#, "1"),
        (r#"s.winner["Bob"]"#, r#"s.winner.chance("Bob")"#, "0"),
        (r#"b.visits(1)["Ended"]"#, "b.visits(1).ended", "0.5"),
        ("2d6.chance([7, 11])", "sum([2d6.chance(x) for x in [7, 11]])", "2/9 ≈ 0.222222222"),
        ("2d6.chance(7, 11)", "sum([2d6.chance(x) for x in [7, 11]])", "2/9 ≈ 0.222222222"),
        ("d4 + 1 in 2..3", "sum([(d4 + 1).chance(x) for x in 2..3])", "0.5"),
        ("d20.between(5, 10)", "sum([d20.chance(x) for x in 5..10])", "0.3"),
        ("b.rolls.mean.exact", "b.exact.rolls.mean", "2.875"),
        ("[0] * 5", "[0 for k in 1..5]", "[0, 0, 0, 0, 0]"),
        ("b.average", "b.rolls.mean", "2.875"),
        ("g.y.mean", "g.final.y.mean", "2"),
        ("g.x.mean", "g.final.x[1].mean", "5"),
        ("max(b.visits)", "max([row.square for row in b.visits])", "4"),
        ("xs.average", "mean(xs)", "4"),
        ("xs.mean", "mean(xs)", "4"),
        ("mean(d4 + 1)", "(d4 + 1).mean", "3.5"),
        ("xs.count(6)", "count(xs, 6)", "2"),
        ("sum([x > 3 for x in xs])", "count([x > 3 for x in xs], true)", "2"),
        ("xs[n - 1..n]", "slice(xs, n - 1, n)", "[1, 6]"),
        ("xs[[4, 2]]", "[xs[k] for k in [4, 2]]", "[3, 1]"),
        ("log10(1000)", "log(1000, 10)", "3"),
        ("xs[-1]", "xs[length(xs)]", "3"),
        ("sum(1, 2, 3)", "sum([1, 2, 3])", "6"),
        ("IF(2 > 1, 1, 0)", r#"if 2 > 1 then "yes" else "no""#, "yes"),
        ("POWER(2, 10)", "2^10", "1024"),
    ] {
        assert_helps(&format!("show {wrong}"), &format!("`{right}`"));
        assert_eq!(shown(&format!("{GAMES}show {right}")), value, "{right}");
    }
    for (wrong, right, mean) in [
        ("max(d20, d20)", "2d20.highest", "13.825"),
        ("2d20.keep_lowest", "2d20.lowest", "7.175"),
        ("nd6", "pool(n, d6)", "10.5"),
        (r#"g.final.x["Bob"]"#, "g.final.x[2]", "3"),
    ] {
        assert_helps(&format!("show {wrong}"), &format!("`{right}`"));
        assert_eq!(shown(&format!("{GAMES}show {right}.mean")), mean, "{right}");
    }
}

#[test]
fn a_function_from_elsewhere_gets_our_name() {
    for (theirs, ours) in
        [("AVERAGE", "mean"), ("COUNTIF", "count"), ("ln", "log"), ("comb", "choose"), ("FACT", "factorial")]
    {
        assert_helps(&format!("show {theirs}(xs)"), &format!("did you mean `{ours}`?"));
    }
}

#[test]
fn a_comma_that_cannot_group_thousands_separates() {
    assert_eq!(shown("show [1,0], [1, 000], [1,100]"), "[1, 0] [1, 0] [1, 100]");
}

#[test]
fn an_unknown_name_is_compared_with_a_bounded_number_of_names() {
    let script = |later: usize| {
        let names: String = (0..later).map(|number| format!("let n{number} = 0\n")).collect();
        format!("let sticks = 5\n{names}show stick")
    };
    assert_helps(&script(MOST_COMPARED - 1), "did you mean `sticks`?");
    assert_helps(&script(MOST_COMPARED), "name a value first");
}
