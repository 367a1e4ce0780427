//! What other languages, spreadsheets and rule books call things, and how a script says them.

use crate::eval::builtins::{Builtins, Synonyms};

const STATISTICS: Synonyms = &[
    (&["average", "avg", "expected", "expectation"], "mean"),
    (&["std", "stdev", "stddev", "deviation"], "sd"),
    (&["var"], "variance"),
    (&["probability", "prob", "p", "odds"], "chance"),
    (&["percentile"], "quantile"),
    (&["minimum"], "min"),
    (&["maximum"], "max"),
];

/// How to ask `distribution` for the chance of any of `outcomes`.
pub(in crate::eval) fn several_outcomes(distribution: &str, outcomes: &str) -> String {
    format!(
        "for the chance of any of several outcomes, write `sum([{distribution}.chance(x) for x in {outcomes}])`"
    )
}

/// Our name for a function.
pub(in crate::eval) fn function(name: &str) -> Option<&'static str> {
    Some(match &*name.to_lowercase() {
        "len" | "size" | "counta" => "length",
        "all" => "every",
        "sorted" => "sort",
        "reversed" => "reverse",
        "str" | "string" => "text",
        "inf" => "infinity",
        "yes" | "on" => "true",
        "no" | "off" => "false",
        "dice" => "die",
        "int" | "trunc" | "rounddown" => "floor",
        "ceiling" | "roundup" => "ceil",
        "average" | "avg" => "mean",
        "countif" => "count",
        "distinct" | "set" | "dedup" => "unique",
        "subsets" | "combinations" | "powerset" => "parts",
        "prod" => "product",
        "fact" => "factorial",
        "comb" | "combin" | "binomial" | "ncr" => "choose",
        "ln" => "log",
        "seq" | "arange" => "range",
        "keys" => "fields",
        "getattr" => "field",
        "pivot" | "crosstab" => "grid",
        "json" | "load_json" => "read_json",
        "read_csv" | "open" => "read",
        _ => return None,
    })
}

/// How to do what a function or a method called `name` does elsewhere.
pub(in crate::eval) fn recipe(name: &str) -> Option<String> {
    let help = match &*name.to_lowercase() {
        "print" | "println" => "print with `show`, as in `show 1 + 2`",
        "log2" | "log10" => "the base comes second, as in `log(1000, 10)`",
        "sort_by" | "sortby" => "a table is sorted as in `sort(rows, by: \"score\")`",
        "if" => "a choice is written as in `if 2 > 1 then \"yes\" else \"no\"`",
        "and" | "or" | "mod" => {
            "this goes between its two sides, in small letters, as in `7 mod 2 == 1 and 2 > 1`"
        }
        "pow" | "power" => "a power is written as in `2^10`",
        "filter" | "map" | "sumif" => "build a list, as in `[2 * x for x in xs if x > 1]`",
        "contains" | "includes" => "look for an item with `in`, as in `6 in xs`",
        "append" | "push" | "concat" | "concatenate" => "`+` joins two lists or two texts, as in `xs + [1]`",
        "random" | "rand" | "randint" | "randbetween" | "choice" | "sample" => {
            "dice such as `d6` stand for all their results at once; a game's `play` rolls them"
        }
        _ => return None,
    };
    Some(help.into())
}

/// The help for an unknown `name` that people often try. It differs `in_rules` of a `game` and outside them.
pub(in crate::eval) fn word(name: &str, in_rules: bool) -> Option<String> {
    let help = match (name, in_rules) {
        ("roll", true) => {
            "only the body of a `move`, a `procedure` or `setup` can roll; keep the result in a variable if other rules need it"
        }
        ("roll", false) => {
            "only a `move` of a `game` can roll; elsewhere `d6` stands for all its results at once, as in `d6.at_least(5)`"
        }
        ("stuck", _) => {
            "`stuck` stands alone in an ending at the top of a game, as in `nobody wins if stuck`"
        }
        ("mover" | "me" | "self" | "current", true) => {
            "the mover's variables go by their bare names, as in `score`; the mover's number is `seat`, and the name `players[seat]`"
        }
        ("opponent" | "other" | "others" | "enemy" | "rival", true) => {
            "another player's variable is `next.score`, `previous.score` or `player(2).score`, and everyone's `all.score`"
        }
        ("rolls" | "turns" | "turn", true) => {
            "rules cannot read the counts of rolls and turns, though in a game for one `minimise rolls` and `minimise turns` may aim at one by itself; count in a variable such as `shared taken = 0`"
        }
        ("draw", true) => {
            "only the body of a `move`, a `procedure` or `setup` can draw from a bag; keep the item in a variable if other rules need it. A drawn game is `nobody wins`"
        }
        ("draw", false) => {
            "only a `move` of a `game` can draw; elsewhere `deck.deal(1)` stands for all that can be drawn from a bag"
        }
        ("tie", true) => {
            "`highest …` and `lowest …` give a tie to nobody; to test for one, compare, as in `score == next.score`"
        }
        ("final", true) => {
            "`final` is asked of the game from outside; the rules, `maximise` too, name the variable itself"
        }
        ("exit" | "quit", false) => "to leave the REPL, write `:quit`",
        ("help", false) => "in the REPL, write `:help`",
        _ => return None,
    };
    Some(help.into())
}

impl Builtins {
    /// Our name for a query or a setting.
    pub(in crate::eval) fn our_query(&self, name: &str) -> Option<&'static str> {
        let name = name.to_lowercase();
        let mut synonyms = STATISTICS.iter().chain(self.synonyms.iter().copied().flatten());
        synonyms.find(|(words, _)| words.contains(&&*name)).map(|(_, ours)| *ours)
    }

    /// The help for a `query` that a value lacks. `known` are the queries that it has, and `operands` the text
    /// of the value and of any arguments.
    pub fn instead_of_query(&self, query: &str, operands: &str, known: &[String]) -> Option<String> {
        let function = self.function(function(query).unwrap_or(query)).filter(|_| known.is_empty());
        if let Some(ours) = self.our_query(query).filter(|ours| known.iter().any(|known| known == ours)) {
            Some(format!("did you mean `{ours}`?"))
        } else if let Some(function) = function {
            Some(format!("`{0}` is a function: write `{0}({operands})`", function.name))
        } else if !known.is_empty() && !known.iter().any(|known| known == "chance") {
            None
        } else if query == "roll" {
            Some("a `move` of a `game` rolls dice, as in `roll(d6)`".into())
        } else {
            recipe(query)
        }
    }
}
