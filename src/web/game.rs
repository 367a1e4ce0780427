//! A match, for a page that plays it by buttons.

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Playground, failure, for_browsers, parse};
use crate::diagnostic::Result;
use crate::play::{self, Event, OpenMatch};

/// The most sentences in one answer, so that the page hears of a long stretch without a prompt.
const MOST_SENTENCES: usize = 200;

#[wasm_bindgen]
impl Playground {
    /// Starts a match of the expression `game` in the script `text`, which need not have been run.
    pub fn begin(
        &mut self,
        text: &str,
        game: &str,
        humans: Vec<String>,
        seed: u32,
        seconds: Option<f64>,
    ) -> Option<String> {
        (self.open_match, self.plays_on) = (None, false);
        self.start_clock(seconds);
        let mut session = self.blank.clone().with_seed(seed.into());
        *session.budget_mut() = self.session.budget().clone();
        failure(parse(&mut session, text).and_then(|mut script| {
            play::keep_definitions(&mut script, Some(game));
            session.execute(&script, &mut self.worker)?;
            self.open_match = Some(OpenMatch::new(session, game, &humans, &mut self.worker)?);
            Ok(())
        }))
    }

    /// The games that `text` declares, and then the other names of the latest run that stand for games.
    pub fn games(&self, text: &str) -> Vec<String> {
        let mut games =
            parse(&mut self.blank.clone(), text).map_or(vec![], |script| play::declared_in(&script));
        let others: Vec<String> =
            self.session.games().into_iter().filter(|name| name != "_" && !games.contains(name)).collect();
        games.extend(others);
        games
    }

    /// Plays on up to a prompt or the end, as a `Turn`. Calls that stop short of those share their time limit.
    pub fn advance(&mut self, seconds: Option<f64>) -> String {
        if !self.plays_on {
            self.start_clock(seconds);
        }
        let mut turn = json!({});
        let mut told = vec![];
        if let Some(html) = failure(self.play_on(&mut turn, &mut told)) {
            turn["error"] = html.into();
        }
        self.plays_on = ["prompt", "over", "error"].iter().all(|end| turn.get(end).is_none());
        turn["told"] = told.into();
        if let Some(open_match) = &self.open_match {
            turn["position"] = json!(open_match.position().unwrap_or_default());
            if turn.get("over").or(turn.get("error")).is_some() {
                turn["replay"] = json!(open_match.replay().unwrap_or_default());
            }
        }
        turn.to_string()
    }

    /// Answers the prompt with the move at this index.
    pub fn choose(&mut self, index: usize) {
        self.open_match.iter_mut().for_each(|open_match| open_match.choose(index));
    }

    pub fn undo(&mut self) -> bool {
        self.open_match.as_mut().is_some_and(OpenMatch::undo)
    }

    /// As HTML, which may be that of an error.
    pub fn hint(&mut self, seconds: Option<f64>) -> String {
        self.start_clock(seconds);
        let budget = self.session.budget();
        let hint = self
            .open_match
            .as_ref()
            .map(|open_match| -> Result<String> { Ok(open_match.hint(budget)?.html(budget)?) });
        hint.map_or(String::new(), |hint| hint.unwrap_or_else(|error| for_browsers(error).html()))
    }
}

impl Playground {
    fn play_on(&mut self, turn: &mut Value, told: &mut Vec<String>) -> Result<()> {
        let Some(open_match) = &mut self.open_match else { return Ok(()) };
        let mut budget = self.session.budget().clone();
        while told.len() < MOST_SENTENCES {
            match open_match.next(&budget)? {
                Event::Told(sentence) => told.push(sentence),
                Event::Unsolved(error) => {
                    turn["unsolved"] = for_browsers(error).html().into();
                    budget.start_clock(None);
                }
                Event::Asks(prompt) => {
                    turn["prompt"] = json!({ "question": prompt.question, "moves": prompt.moves });
                    break;
                }
                Event::Over(sentence) => {
                    turn["over"] = sentence.into();
                    break;
                }
            }
        }
        Ok(())
    }
}
