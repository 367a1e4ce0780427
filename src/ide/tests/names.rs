//! Hover, definition and symbols.

use super::{Files, PIG, ask};

fn hover(marked: &str) -> String {
    let hover = ask(marked, |document, at| document.hover(at, &mut Files(&[("pig.game", PIG)])));
    hover.map(|(_, text)| text).unwrap_or_default()
}

#[test]
fn a_built_in_is_described_as_it_is_used() {
    for (script, has, lacks) in [
        ("show m|ax([1])", "(Functions)", "distribution"),
        ("show d6.m|ax", "distribution", "(Functions)"),
        ("let f(d) = d.me|an", "distribution", "(Functions)"),
        ("board b { pla|yers: 2 }", "a setting of `board`", "supersix"),
        (
            "supersix s { players: 2, sticks: 1 }\nshow s.with(pla|yers: 2)",
            "a setting of `supersix`",
            "board",
        ),
        ("game g { move m { let x = ro|ll(d6) } }", "In a move", "Queries"),
        ("sh|ow 1 +", "Prints values", "Queries"),
    ] {
        let text = hover(script);
        assert!(text.contains(has) && !text.contains(lacks), "{script}: {text}");
    }
    for script in ["# sh|ow", "show \"m|ax\"", "show { me|an: 1 }.mean", "show { mean: 1 }.me|an"] {
        assert_eq!(hover(script), "", "{script}");
    }
}

#[test]
fn a_name_of_the_script_shows_its_definition_and_value() {
    let expected = "```game\n# Six sevens.\nlet max = 6 * 7\n```\n\nThis is 42.";
    assert_eq!(hover("# Title\n\n# Six sevens.\nlet max = 6 * 7\nshow m|ax"), expected);
    assert_eq!(hover("let max = 1\n# Six sevens.\nlet m|ax = 6 * 7"), expected);
    assert_eq!(hover("use \"pig.game\"\nshow pig.with(go|al: 1)"), "```game\nparam goal = 9 # points\n```");
}

#[test]
fn a_definition_is_found_in_spite_of_errors() {
    let definition = |marked: &str| {
        let place = ask(marked, |document, at| document.definition(at, &mut Files(&[("pig.game", PIG)])));
        place.map(|place| place.describe()).unwrap_or_default()
    };
    assert_eq!(definition("show 1\nlet x = 1 +\nshow |x"), "main.game:2");
    assert_eq!(definition("let x = 1\nlet x = 2\nshow (x|)"), "main.game:2");
    let broken = PIG.replace("roll(d6)", "*").replace("next.score", "next.").replace(">= goal", ">= go|al");
    assert_eq!(definition(&broken), "main.game:2");
    assert_eq!(definition("use \"pig.game\"\nlet score = 1\nshow pig.ever(sco|re > 1)"), "pig.game:3");
    assert_eq!(definition("show 1\nuse \"pi|g.game\""), "pig.game:1");
    assert_eq!(definition("show sq|rt(2)"), "");
}

#[test]
fn the_outline_has_the_rules_under_their_game() {
    let script = format!("{}let f(x) = x\ntest \"t\" {{}}", PIG.replace("roll(d6)", "*"));
    let symbols = ask(&script, |document, _| document.symbols());
    let names = |symbols: &[crate::ide::Symbol]| symbols.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&symbols), ["pig", "f", "\"t\""]);
    assert_eq!(names(&symbols[0].children), ["goal", "score", "ahead", "take", "bold"]);
    assert_eq!(&script[symbols[0].children[0].range.clone()], "param goal = 9");
}
