//! What `:help` says of statements, and of the words in the rules of a `game`.

use super::topic::Topic;

struct WordHelp {
    name: &'static str,
    summary: &'static str,
    example: &'static str,
}

const STATEMENTS: &[WordHelp] = &[
    WordHelp {
        name: "let",
        summary: "Names a value, or a function of one expression.",
        example: "let double(x) = 2 * x",
    },
    WordHelp {
        name: "show",
        summary: "Prints values, with spaces between them.",
        example: "show \"Two dice:\", 2d6",
    },
    WordHelp {
        name: "for",
        summary: "Runs a block for each item of a list. Between `[ ]` it builds a list.",
        example: "for n in 1..3 { show [k * n for k in 1..3] }",
    },
    WordHelp {
        name: "if",
        summary: "Runs a block if a condition holds. With `then` and `else` it chooses a value.",
        example: "if 2 > 1 { show if 3 > 2 then \"yes\" else \"no\" }",
    },
    WordHelp {
        name: "expect",
        summary: "Fails unless its condition is `true`. `expect error \"code\" { … }` demands an error. In a move, it checks the rules in play.",
        example: "expect d6.mean == 3.5",
    },
    WordHelp {
        name: "test",
        summary: "A block that `croupier test` runs, and `croupier run` skips.",
        example: "test \"a fair die\" { expect d6.chance(1) == 1/6 }",
    },
    WordHelp {
        name: "use",
        summary: "Takes in the names of another script.",
        example: "use \"boards.game\"",
    },
    WordHelp {
        name: "save",
        summary: "Writes a value to a `.csv`, `.json`, `.svg` or `.xlsx` file. In the REPL, `:save` writes the session.",
        example: "save 2d6 to \"sums.svg\"",
    },
];

/// Their examples make up one game.
const RULES: &[WordHelp] = &[
    WordHelp { name: "param", summary: "A constant, which `with` can replace.", example: "param goal = 100" },
    WordHelp { name: "shared", summary: "One variable for the whole table.", example: "shared pot = 0" },
    WordHelp {
        name: "each",
        summary: "A variable for each player. In the rules its name is the mover's; others are `next.x`, `previous.x`, `player(n).x` and `all.x`.",
        example: "each score = 0",
    },
    WordHelp {
        name: "tally",
        summary: "A running total that the rules add to and never read, so it multiplies no positions. `each tally` is one for each player.",
        example: "tally won = 0",
    },
    WordHelp {
        name: "move",
        summary: "Something that a player may do when its condition holds, once for each choice of its arguments.",
        example: "move take(n in 1..3) if n <= pot { pot -= n }",
    },
    WordHelp {
        name: "roll",
        summary: "In a move: one result of any dice, or with `count` an ascending list of results.",
        example: "move throw { pot += roll(2d6) + max(roll(d6, count: 3)) }",
    },
    WordHelp {
        name: "draw",
        summary: "In a move: takes an item at random out of a bag, or with `count` an ascending list of items.",
        example: "move deal { let deck = bag(1..13, copies: 4); pot += draw(deck) + sum(draw(deck, count: 2)) }",
    },
    WordHelp {
        name: "procedure",
        summary: "Steps that a move runs by name. A `let` at the top of a game names a value in the same way.",
        example: "procedure pay(n) { score -= n; pot += n }",
    },
    WordHelp {
        name: "setup",
        summary: "Steps that run once, before the first turn.",
        example: "setup { pay(roll(d6)) }",
    },
    WordHelp {
        name: "while",
        summary: "In a move: runs a block for as long as a condition holds.",
        example: "move fill { while pot < 17 { pot += roll(d10) } }",
    },
    WordHelp {
        name: "again",
        summary: "In a move: the same turn goes on afterwards.",
        example: "move add { pot += 1; again }",
    },
    WordHelp {
        name: "pass",
        summary: "In a move: the next turn is that of this seat.",
        example: "move back { pass to previous.seat }",
    },
    WordHelp {
        name: "wins",
        summary: "Ends the game. Before it stands `mover`, `next`, `previous`, `player(n)`, `anyone`, `highest …`, `lowest …`, `everyone` or `nobody`.",
        example: "mover wins if score >= goal",
    },
    WordHelp {
        name: "skip",
        summary: "Passes over a player whose turn would begin.",
        example: "skip if score < 0",
    },
    WordHelp {
        name: "stuck",
        summary: "In an ending: the mover has no legal move.",
        example: "nobody wins if stuck",
    },
    WordHelp {
        name: "strategy",
        summary: "A way to play: its first line whose condition holds and whose move is legal.",
        example: "strategy timid { add if pot < 5; throw }",
    },
    WordHelp {
        name: "maximise",
        summary: "Best play aims at the greatest mean of this at the end; among several players, it is the name of a tally. `minimise` aims at the least.",
        example: "maximise score",
    },
];

const GROUPS: [(&str, &[WordHelp]); 2] = [("Statements", STATEMENTS), ("Rules of a `game`", RULES)];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    STATEMENTS.iter().chain(RULES).map(|word| word.name)
}

pub(super) fn overview() -> [String; 2] {
    GROUPS.map(|(title, words)| {
        format!("{title}: {}", words.iter().map(|word| word.name).collect::<Vec<_>>().join(" "))
    })
}

pub(super) fn help(name: &str) -> Option<Topic> {
    let name = if matches!(name, "maximize" | "minimise" | "minimize") { "maximise" } else { name };
    GROUPS.iter().find_map(|(title, words)| {
        let WordHelp { summary, example, .. } = words.iter().find(|word| word.name == name)?;
        Some(Topic { usage: name.into(), group: title.to_string(), summary, example: example.to_string() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::testing::run;

    #[test]
    fn every_example_runs() {
        let lines =
            |words: &[WordHelp]| words.iter().map(|word| format!("{}\n", word.example)).collect::<String>();
        let script = format!("game g {{\n{}}}\n{}", lines(RULES), lines(STATEMENTS));
        // Only the last statement fails, since this host takes no files.
        let error = run(&script, &[("boards.game", "")]).unwrap_err();
        assert!(error.message().starts_with("cannot save `sums.svg`"), "{error}");
        assert!(help("minimize").is_some_and(|page| page.summary.contains("`minimise` aims at the least")));
    }
}
