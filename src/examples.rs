//! The scripts of `scripts/`, carried inside the program.

pub(crate) struct Example {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal),* $(,)?) => {
        &[$(Example { name: $name, text: include_str!(concat!("../scripts/", $name, ".game")) }),*]
    };
}

/// In the order of the list. A test fails if a file of `scripts/` is missing here.
pub(crate) const EXAMPLES: &[Example] = examples![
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
    pub fn summary(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}
