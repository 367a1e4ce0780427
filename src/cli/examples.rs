//! `croupier examples`: the scripts of `scripts/`, carried inside the program.

use super::{Options, Status};
use crate::words;

struct Example {
    name: &'static str,
    text: &'static str,
}

macro_rules! examples {
    ($($name:literal),* $(,)?) => {
        &[$(Example { name: $name, text: include_str!(concat!("../../scripts/", $name, ".game")) }),*]
    };
}

/// In the order of the list. A test fails if a file of `scripts/` is missing here.
const EXAMPLES: &[Example] = examples![
    "tour",
    "hustler",
    "starter",
    "classroom",
    "chutes",
    "homemade",
    "pepys",
    "efron",
    "abilities",
    "cards",
    "pocket",
    "pig",
    "craps",
    "shutbox",
    "lcr",
    "orchard",
    "monty",
    "goose",
    "monopoly",
    "blackjack",
    "farkle",
    "yahtzee",
    "ur"
];

impl Example {
    /// The first line of its opening comment.
    fn summary(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

pub(super) fn exists(name: &str) -> bool {
    EXAMPLES.iter().any(|example| example.name == name)
}

pub(super) fn run(options: &Options, name: Option<&str>) -> Status {
    let mut terminal = options.terminal();
    let Some(name) = name else {
        return terminal.print_all(&list());
    };
    let name = name.strip_suffix(".game").unwrap_or(name);
    if let Some(example) = EXAMPLES.iter().find(|example| example.name == name) {
        return terminal.print_all(example.text);
    }
    let names = || EXAMPLES.iter().map(|example| example.name);
    let help = match words::nearest(name, names()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the examples are {}", words::names(names(), "and")),
    };
    terminal.complain(&format!("there is no example `{}`", words::excerpt(name)), &help);
    Status::Usage
}

fn list() -> String {
    let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
    EXAMPLES.iter().map(|example| format!("{:width$}  {}\n", example.name, example.summary())).collect()
}
