use super::{Files, PIG, ask};

fn offers(marked: &str) -> Vec<String> {
    let (_, offers) = ask(marked, |document, at| document.complete(at, &mut Files(&[("pig.game", PIG)])));
    offers.into_iter().map(|offer| offer.text).collect()
}

#[test]
fn a_receiver_is_found_through_files_blocks_and_errors() {
    for script in [
        "show pig.go|",
        "let broken = (1 +\nlet short = pig.with(goal: 3)\nshow short.go|\nshow 1",
        "test \"t\" {\n  let g = pig\n  expect g.go|\n}",
        "for g in [pig] { show g.go| }",
        "if false { let g = 1 } else {\n  let g = pig\n  show (g.go|\n}",
        "let g = pig\nlet g = g.go|\nlet g = 1",
        "let f(n) = pig.with(goal: n)\nshow f(3)\n  .go|",
    ] {
        assert_eq!(offers(&format!("use \"pig.game\"\n{script}")), ["goal"], "{script}");
    }
    assert_eq!(offers("for row in [{ a: 1 }] { show row.| }"), ["a"]);
    assert_eq!(offers("use \"pig.game\"\nshow pig.play(seed: 1).lo|"), ["log"]);
    assert_eq!(offers("use \"pig.game\"\nshow pig.final.sc|"), ["score"]);
}

#[test]
fn what_the_receiver_does_not_need_is_not_evaluated() {
    let endless = "let n = sum([sum([b for b in 1..1000000]) for a in 1..1000000])";
    assert_eq!(offers(&format!("{endless}\nlet r = {{ a: 1 }}\nshow r.|")), ["a"]);
}

#[test]
fn names_are_those_visible_at_the_cursor() {
    assert_eq!(offers("let zeal = 1\nif true { let zone = 2 }\nshow z|\nlet zest = 3"), ["zeal"]);
    assert_eq!(offers("let zeal = 1 +\nshow z|"), ["zeal"]);
    assert_eq!(offers(&PIG.replace("= 9", "= *").replace("+= n", "+= sc|")), ["score"]);
    assert_eq!(offers(&PIG.replace("next.score", "next.|")), ["score", "seat"]);
}

#[test]
fn a_quote_that_the_editor_has_closed_is_not_closed_again() {
    assert_eq!(offers(&format!("{PIG}show pig.with(strategy: \"bo|\")")), ["bold"]);
    assert_eq!(offers(&format!("{PIG}show pig.with(strategy: \"bo|")), ["bold\""]);
}
