//! Typical mistakes, each with the fix that its help must show.

use crate::eval::trial::{run, shown};

const GAMES: &str = r#"
    board b { last: 4, die: d2 }
    supersix s { players: ["Ann", "Bob"], sticks: 1 }
    game g { players: ["Ann", "Bob"]; each x = 3; each h = [0, 0]; shared y = 0; move m { x = 5; h[1] = 1; y = 2; mover wins } }
    let xs = [6, 1, 6, 3]
    let n = 3
"#;

const FILES: &[(&str, &str)] = &[
    ("t.csv", "name,from\nAnn,3\n"),
    ("arrows.csv", "3->11\n"),
    ("wide.csv", "Ladder start,Ladder end,Snake start,Snake end\n3,11,20,4\n"),
    ("lib.game", ""),
];

#[track_caller]
fn assert_helps(script: &str, fix: &str) {
    let error = run(&format!("{GAMES}{script}"), FILES).expect_err(script);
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
        ("d2 + 1 > d2 + 1", "1 - ((d2 + 1) - (d2 + 1)).at_most(0)", "0.25"),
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
        ("AVERAGE(xs)", "sum(xs) / length(xs)", "4"),
        ("xs.mean", "sum(xs) / length(xs)", "4"),
        ("xs.count(6)", "length([x for x in xs if x == 6])", "2"),
        ("sum([x == 6 for x in xs])", "length([x for x in xs if x == 6])", "2"),
        ("xs[-1]", "xs[length(xs)]", "3"),
        ("sum(1, 2, 3)", "sum([1, 2, 3])", "6"),
        ("range(1, 7)", "1..6", "[1, 2, 3, 4, 5, 6]"),
        ("IF(2 > 1, 1, 0)", r#"if 2 > 1 then "yes" else "no""#, "yes"),
        ("POWER(2, 10)", "2^10", "1024"),
    ] {
        assert_helps(&format!("show {wrong}"), &format!("`{right}`"));
        assert_eq!(shown(&format!("{GAMES}show {right}")), value, "{right}");
    }
    for (wrong, right, mean) in [
        ("max(d20, d20)", "die([max(a, b) for a in 1..20 for b in 1..20])", "13.825"),
        ("2d20.keep_lowest", "die([min(a, b) for a in 1..20 for b in 1..20])", "7.175"),
        ("nd6", "sum([d6 for k in 1..n])", "10.5"),
        (r#"g.final.x["Bob"]"#, "g.final.x[2]", "3"),
    ] {
        assert_helps(&format!("show {wrong}"), &format!("`{right}`"));
        assert_eq!(shown(&format!("{GAMES}show {right}.mean")), mean, "{right}");
    }
}

#[test]
fn slips_in_a_script_name_the_fix() {
    for (script, fix) in [
        ("show 2d6.average", "`mean`"),
        ("show s.winner.chance(Ann)", r#"write `"Ann"`"#),
        ("supersix c { players: [Ann, Bob], sticks: 3 }", r#"write `"Ann"`"#),
        ("show b.with(chain: yes)", "`true`"),
        ("show d6.more_than(3)", "`at_least`"),
        ("show die(1, 2, 3)", "`die([1, 2, 3])`"),
        ("show xs - [6]", "if not (x in ys)"),
        ("show b.play(dice: 123)", "`play(dice: [1, 6, 3])`"),
        ("show b.play.winner.chance(1)", "the game's own `.winner`"),
        ("shells c { ball: 1 }", "begin with a lift"),
        ("show True", "`true`"),
        ("show factorial(5)", "`let factorial(x) = …`"),
        ("show randint(1, 6)", "`play`"),
        ("show roll(d6)", "`d6.at_least(5)`"),
        ("show exit", "`:quit`"),
        ("show 1,000,000", "`10_000`"),
        ("show [100, 1,000]", "`10_000`"),
        ("show n == 1 or 2", "`x in [1, 2]`"),
        ("board c { last: 9, ladders: [] }", "`teleporters: [3 -> 14, 27 -> 8]`"),
        ("board c { size: 9 }", "`last`"),
        (r#"show b.with(overshoot: "exact")"#, "for an exact finish"),
        ("show g.with(h: [1, 2])", "`h: [[1, 2], …]`"),
        ("show g.with(h: [1, 2, 3])", "`h: [[1, 2, 3], …]`"),
        ("save b to b.svg", r#"`"b.svg"`"#),
        (r#"save b to "b.csv""#, "`.visits`"),
        (r#"save g.final.x to "x.svg""#, "save one of them"),
        ("show read(t.csv)", r#"`"t.csv"`"#),
        (r#"show read("t")"#, "`t.csv`"),
        (r#"show read("T.CSV")"#, "`t.csv`"),
        (r#"use "lib""#, "`lib.game`"),
        (r#"use "t.csv""#, r#"`let rows = read("t.csv")`"#),
        (r#"show b.with(players: read("t.csv"))"#, "`players: [row.name for row in rows]`"),
        (r#"show b.with(teleporters: read("arrows.csv"))"#, "`3,11`"),
        (r#"show b.with(teleporters: read("wide.csv"))"#, "row.ladder_start -> row.ladder_end"),
    ] {
        assert_helps(script, fix);
    }
    assert_eq!(shown("show [1,0], [1, 000], [1,100]"), "[1, 0] [1, 0] [1, 100]");
}

#[test]
fn slips_in_rules_name_the_fix() {
    for (rule, fix) in [
        ("goal: 10", "`param goal = …`"),
        ("shared z = d6", "`roll` in a first move"),
        ("param p = 1; move k { p += 1 }", "`p` with `shared` or `each`"),
        ("move k { f = 1 }", "`shared f = …`"),
        ("move k { if d6 == 6 { again } }", "`roll(d6) == 6`"),
        ("move k { x = d6.roll }", "`roll(d6)`"),
        ("move k { if 6 in roll(3d6) { again } }", "`roll(d6, count: 3)`"),
        ("move k { x = roll(d6, count: 3).count(6) }", "`length([x for x in xs if x == 6])`"),
        (r#"player("Bob") wins if x > 1"#, "write `2` for Bob"),
        (r#"move k { pass to "Ann" }"#, "write `1` for Ann"),
        (r#"move k { player("Cy").x = 1 }"#, "from 1 to 2"),
        ("move k { mover.x += 1 }", "bare names"),
        ("mover wins if x > opponent.x", "`next.score`"),
        ("move k { x[1] += 1 }", "`player(1).x`"),
        ("mover wins if x[2] > 1", "`player(1).x`"),
        ("mover wins if max(x) > 3", "`all.x`"),
        ("mover wins if turns > 3", "`shared taken = 0`"),
        ("move k { all.x = 0 }", "player(n).x = …"),
        ("move k { for p in players { p.x = 0 } }", "player(n).x = …"),
        ("move k { x = b.step(x, d6) }", "`roll(d6)`"),
        ("nobody wins if tie", "`score == next.score`"),
        ("maximise final.x", "the variable itself"),
        ("minimise rolls + 1", "by itself"),
    ] {
        assert_helps(
            &format!(r#"game t {{ players: ["Ann", "Bob"]; each x = 0; move m {{ x += 1 }}; {rule} }}"#),
            fix,
        );
    }
}
