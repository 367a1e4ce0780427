//! The games whose workbooks are tested.

use serde_json::{Value, json};

#[derive(Debug, Default)]
pub struct Case {
    pub settings: String,
    pub seed: u64,
    /// The arguments of `play`; `None` for the live workbook.
    pub play: Option<String>,
    /// What is typed into the sheet, and the same as arguments of `with`.
    pub edits: Vec<(String, Value)>,
    pub edited: &'static str,
    /// The winner and the number of rolls, where they are worked out by hand.
    pub outcome: Option<(&'static str, usize)>,
    /// What E1 says, where the edits leave no game.
    pub warning: Option<&'static str>,
}

impl Case {
    fn live(settings: &str, seed: u64) -> Self {
        Self { settings: settings.into(), seed, ..Self::default() }
    }

    fn play(settings: &str, arguments: &str) -> Self {
        Self { play: Some(arguments.into()), ..Self::live(settings, 0) }
    }

    fn edit(mut self, edits: Value, edited: &'static str) -> Self {
        self.edits = edits.as_object().unwrap().clone().into_iter().collect();
        Self { edited, ..self }
    }

    fn ends(self, winner: &'static str, rolls: usize) -> Self {
        Self { outcome: Some((winner, rolls)), ..self }
    }
}

const THREE: &str = r#"players: ["Anna", "Blanka", "Csaba"], sticks: 4"#;

pub fn cases() -> Vec<Case> {
    let mut cases = vec![];
    for first in 1..=3 {
        let settings = format!("{THREE}, first: {first}");
        cases.extend([Case::live(&settings, first), Case::play(&settings, &format!("seed: {}", 10 + first))]);
    }
    for settings in [
        "players: 2, sticks: [9, 3], first: 2",
        "players: 5, sticks: [3, 9, 4, 7, 5], holes: [2, 5], first: 5",
        "players: 30, sticks: 3, holes: 1..5, first: 29",
        "players: 2, sticks: 100000000000000",
        r#"players: ["Anna", "A*", "a*", "A???", "=1+1"], sticks: 6, first: "A*""#,
        r#"players: ["<b>&", "=1+1", "Játékos", " a \"b\" "], sticks: 6, first: "=1+1""#,
        r##"players: ["7", "007", "TRUE", "Nan", "#N/A"], sticks: 6, first: "007""##,
    ] {
        cases.extend([Case::live(settings, 4), Case::play(settings, "seed: 5, limit: 150")]);
    }
    cases.extend([
        Case::play(r#"players: ["Nan", "7"], sticks: 1"#, "dice: [3]").ends("Nan", 1),
        Case::play(THREE, "dice: [6, 6, 6, 6]").ends("Anna", 4),
        Case::play(THREE, "dice: []").ends("unfinished", 0),
        Case::play(THREE, "limit: 1").ends("unfinished", 1),
        Case::play(THREE, "dice: [4, 6, 4]").ends("unfinished", 3),
        Case::live("players: 3, sticks: 101", 6).ends("unfinished", 100),
    ]);
    cases.extend(long_games());
    cases.extend(edited_games());
    cases
}

/// With nothing but ones, Anna takes the stick each time and Blanka puts one back, on every even roll.
fn long_games() -> [Case; 7] {
    let duel = |sticks: usize| format!(r#"players: ["Anna", "Blanka"], sticks: {sticks}, holes: [1]"#);
    let ones = |count: usize| format!("dice: {:?}", vec![1; count]);
    let typed = || (5..=104).map(|row| (format!("B{row}"), json!(1))).collect::<Value>();
    [
        Case::play(&duel(50), &ones(100)).ends("Blanka", 100),
        Case::play(&duel(200), &ones(400)).ends("Blanka", 400),
        // Past a thousand rolls, the rows share their formulas.
        Case::play(&duel(600), &ones(1200)).ends("Blanka", 1200),
        Case::play(&duel(600), &ones(1001)).ends("unfinished", 1001),
        Case::play(r#"players: ["007", " <b>& ", "TRUE"], sticks: 70"#, "seed: 1"),
        Case::live(&duel(50), 0).edit(typed(), "").ends("Blanka", 100),
        Case::live(&duel(51), 0).edit(typed(), "").ends("unfinished", 100),
    ]
}

fn edited_games() -> Vec<Case> {
    let broken = |edits| Case {
        warning: Some("Check the starting player, names and sticks"),
        ..Case::live(THREE, 0).edit(edits, "")
    };
    let renamed = json!({ "C3": "Al", "D3": "=1+1", "E3": "A*", "B2": "A*" });
    vec![
        Case::live(THREE, 0).edit(json!({ "B2": "Csaba", "C4": 9, "E4": 3 }), "first: 3, sticks: [9, 4, 3]"),
        Case::live(THREE, 0).edit(renamed, r#"players: ["Al", "=1+1", "A*"], first: 3"#),
        Case::play(THREE, "seed: 1").edit(json!({ "B2": "Blanka", "H4": 1 }), "first: 2, holes: [2]"),
        Case::play(THREE, "dice: [6, 6, 6, 6]").edit(json!({ "C4": 2 }), "sticks: [2, 4, 4]").ends("Anna", 2),
        Case::play(THREE, "dice: [6, 6, 6, 6]")
            .edit(json!({ "C4": 5 }), "sticks: [5, 4, 4]")
            .ends("unfinished", 4),
        Case::play(THREE, "dice: [6, 6]").edit(json!({ "B7": 6, "B8": 2 }), "").ends("Anna", 4),
        broken(json!({ "B2": "anna" })),
        broken(json!({ "D3": "Anna" })),
        broken(json!({ "D4": 0 })),
    ]
}
