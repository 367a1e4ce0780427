use std::fs;
use std::path::Path;

use super::{Files, PIG, ask};
use crate::ide::Location;
use crate::ide::index::Index;

fn edited(text: &str, places: &[Location], file: &str, new: &str) -> String {
    let mut text = text.to_owned();
    for place in places.iter().rev().filter(|place| place.source.name == file) {
        text.replace_range(place.range.clone(), new);
    }
    text
}

fn rename(marked: &str, new: &str) -> Result<String, String> {
    ask(marked, |document, at| {
        Ok(edited(document.text, &document.rename(at, new, &[], &mut Files(&[]))?, "main.game", new))
    })
}

/// `@` stands for each place of the name `old`, which is renamed from each of them.
#[track_caller]
fn renames(old: &str, script: &str) {
    for (at, _) in script.match_indices('@') {
        let marked = [&script[..at], "|", &script[at..]].concat().replace('@', old);
        assert_eq!(rename(&marked, "fresh"), Ok(script.replace('@', "fresh")), "{marked}");
    }
}

#[test]
fn a_name_is_told_from_others_that_are_spelled_alike() {
    renames("x", "let x = 1; let @ = x; show (@), [x for x in [@]], { x: @ }.x, \"x\" # x");
    renames("x", "let f(@) = @; let x = 1; show f(@: x)");
    renames("bag", "let @(n) = n; let g = 1; show @(g), { bag: 1 }");
    renames("é", "let @ = 1; show @");
    assert_eq!(rename("let |é = 1; show e\u{301}", "e"), Ok("let e = 1; show e".into()));
}

#[test]
fn the_parts_of_a_game_are_renamed_wherever_they_are_named() {
    let with = |old: &str, rest: &str| renames(old, &format!("{}{rest}", PIG.replace(old, "@")));
    with("goal", "let g(n) = pig.with(@: n)\nshow [{ goal: g(n).@ } for n in 1..2][1].goal, pig.exact.@");
    with(
        "score",
        "let score = 1; let p = pig.simulate(9)
         show \"score\", score, pig.final.@, p.final.@.mean, [row.@ for row in pig.play.log]
         show p.ever(@ > 3), pig.after_turns(score, all.@), pig.with(@: score).advice",
    );
    with("ahead", "show pig.ever(@ or next.@)");
    with("take", "");
    with("bold", "show pig.with(strategy: “@”), pig.with(strategy: [\"best\", (\"@\")])");
    renames("n", &PIG.replace("(n", "(@").replace("= n ", "= @ "));
    renames("pay", "game g { procedure @(n) { again }; move m { @(1) } }");
    renames("dice", "game g { shared @ = 1; move m { mover wins } }; show g.@, g.play.dice, g.play.final.@");
}

#[test]
fn a_rename_that_may_change_the_meaning_is_refused() {
    let pig = |old: &str, rest: &str| format!("{}{rest}", PIG.replacen(old, &format!("|{old}"), 1));
    for (script, new, reason) in [
        ("let |a = 1".into(), "two words", "cannot be a name"),
        ("let |a = 1".into(), "d6", "cannot be a name"),
        ("let |a = 1".into(), "if", "cannot be a name"),
        ("let |a = 1".into(), "", "cannot be a name"),
        ("show |sqrt(2)".into(), "root", "no declaration of `sqrt`"),
        ("let |a = 1; let b = 2\nshow a".into(), "b", "`a` at main.game:2 would mean"),
        ("let |a = 1\nshow max(a, 2)".into(), "max", "`max` at main.game:2 would mean"),
        ("let f(|a, b) = a".into(), "b", "would mean"),
        ("let |a = 1\nshow a +".into(), "b", "main.game:2 has a syntax error"),
        (pig("score", ""), "goal", "already a parameter or variable"),
        (pig("score", ""), "turns", "cannot be called `turns`"),
        (pig("score", ""), "n", "would hide"),
        (pig("throw", ""), "take", "already a move"),
        (pig("goal", "show pig.usage"), "usage", "`usage` at main.game:10"),
        (pig("goal", "let top = 1; show pig.ever(score > top)"), "top", "`top` at main.game:10"),
        (pig("goal", "for k in [1] { show pig.ever(goal > 1) }"), "k", "both the game's and a loop variable"),
        (pig("goal", "let f(g) = g.with(goal: 3)"), "aim", "only a run can tell"),
        (pig("score", "let f(g) = g.ever(score > 3)"), "points", "only a run can tell"),
        (pig("score", "let top = 1; let f(g) = g.ever(top > 3)"), "top", "only a run can tell"),
        (format!("{PIG}let |top = 1; let f(g) = g.ever(top > 3)"), "goal", "only a run can tell"),
        (pig("score", "show sort(pig.play.log, by: \"score\")"), "points", "the text at main.game:10"),
        (pig("score", "expect pig.play.final == { score: [9, 0] }"), "points", "the record at"),
        (
            pig("score", "game h { each score = 0 }; expect h.play.log == pig.play.log"),
            "points",
            "another game",
        ),
        ("expect error \"setup::duplicate\" { game g { move |a {}; move a {} } }".into(), "b", "no longer"),
        (
            pig("take", "game h { move throw {}; move take {} }; let a = [h.advice, pig.advice]"),
            "add",
            "another game",
        ),
        (pig("take", "expect pig.advice[1].move == \"take(1)\""), "add", "the text at"),
        (pig("bold", "for s in [\"Bold\"] { show pig.with(strategy: s) }"), "brave", "the text at"),
    ] {
        let refusal = rename(&script, new).expect_err(&script);
        assert!(refusal.contains(reason), "{script}\n{refusal}");
    }
}

#[test]
fn the_files_that_use_a_name_are_renamed_too() {
    let files = [
        ("far.game", "use \"near.game\"\nshow short.goal"),
        ("near.game", "use \"main.game\"\nlet short = pig.with(goal: 3)"),
        ("apart.game", "use \"helpers.game\"\nlet goal = 1"),
        ("helpers.game", "let f(g) = g.goal"),
        ("both.game", "use \"helpers.game\"; use \"main.game\"; show f(pig)"),
    ];
    let rename = |mut files: Files| {
        ask(&PIG.replacen("goal", "|goal", 1), |document, at| {
            document.rename(at, "aim", &files.paths(), &mut files)
        })
    };
    let places: Vec<_> = rename(Files(&files[..4])).unwrap().iter().map(Location::describe).collect();
    assert_eq!(places, ["main.game:2", "main.game:7", "far.game:2", "near.game:2"]);
    assert!(rename(Files(&files)).is_err_and(|refusal| refusal.contains("helpers.game:1")));
}

#[test]
fn the_bundled_scripts_stay_free_of_errors_whatever_is_renamed() {
    for name in ["pig", "craps", "monty", "orchard", "tour"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scripts/{name}.game"));
        let mut text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let definitions = |text: &str| {
            let index = ask(text, |document, _| Index::new(&document, &[], &mut Files(&[])));
            let mut starts: Vec<usize> = index.definitions.keys().map(|span| span.range().start).collect();
            starts.sort_unstable();
            starts
        };
        let (count, mut renamed) = (definitions(&text).len(), 0);
        for number in 0..count {
            let at = definitions(&text)[number];
            if let Ok(new) = rename(&[&text[..at], "|", &text[at..]].concat(), &format!("name{number}")) {
                (text, renamed) = (new, renamed + 1);
            }
        }
        assert!(2 * renamed > count, "{name}: only {renamed} of {count}");
        assert!(ask(&text, |document, _| document.problems(&mut Files(&[]))).is_empty(), "{text}");
    }
}
