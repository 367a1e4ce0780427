//! The services for an editor, with places counted in UTF-16 as JavaScript counts them.

use std::ops::Range;
use std::time::Duration;

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use super::worker::Worker;
use super::{Playground, SCRIPT};
use crate::ide::{self, Completion, Document};
use crate::syntax;

/// For the part of each question that evaluates.
const TIMEOUT: Duration = Duration::from_millis(300);

/// For each character of a text and for its end, its offset in bytes and in UTF-16.
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    fn of(text: &str) -> Self {
        let after = text.chars().scan((0, 0), |at, character| {
            *at = (at.0 + character.len_utf8(), at.1 + character.len_utf16());
            Some(*at)
        });
        Self([(0, 0)].into_iter().chain(after).collect())
    }

    fn in_bytes(&self, units: usize) -> usize {
        self.0[self.0.partition_point(|at| at.1 <= units) - 1].0
    }

    fn in_units(&self, bytes: usize) -> usize {
        self.0[self.0.partition_point(|at| at.0 <= bytes) - 1].1
    }

    /// Adds `from` and `to` to an object.
    fn placed(&self, range: &Range<usize>, mut object: Value) -> Value {
        (object["from"], object["to"]) = (self.in_units(range.start).into(), self.in_units(range.end).into());
        object
    }

    fn completions(&self, (start, offers): (usize, Vec<Completion>)) -> String {
        let each = offers
            .iter()
            .map(|it| json!({ "text": it.text, "kind": format!("{:?}", it.kind), "summary": it.summary }));
        json!({ "from": self.in_units(start), "options": Vec::from_iter(each) }).to_string()
    }
}

#[wasm_bindgen]
impl Playground {
    /// A list of `Token`s.
    pub fn highlight(text: &str) -> String {
        let (offsets, tokens) = (Offsets::of(text), Vec::from_iter(syntax::tokens(text)));
        let classed = tokens.iter().zip(ide::classes(text, &tokens));
        let each = classed
            .filter_map(|(token, class)| Some(offsets.placed(&token.range, json!({ "class": class? }))));
        json!(Vec::from_iter(each)).to_string()
    }

    /// A list of `Problem`s.
    pub fn problems(&mut self, text: &str) -> String {
        let offsets = Offsets::of(text);
        let each = self.edit(text, |document, host| document.problems(host)).into_iter().map(|it| {
            let fixes = it.fixes.iter().map(|fix| offsets.placed(&fix.range, json!({ "title": fix.title, "insert": fix.replacement })));
            let fixes = Vec::from_iter(fixes);
            let problem = json!({ "isError": it.is_error, "code": it.code, "message": it.message, "help": it.help, "fixes": fixes });
            offsets.placed(&it.range, problem)
        });
        json!(Vec::from_iter(each)).to_string()
    }

    /// `Completions`.
    pub fn complete(&mut self, text: &str, at: usize) -> String {
        let offsets = Offsets::of(text);
        offsets.completions(self.edit(text, |document, host| document.complete(offsets.in_bytes(at), host)))
    }

    /// `Completions` for the end of a question, in the session of the latest run.
    pub fn complete_question(&self, typed: &str) -> String {
        Offsets::of(typed).completions(ide::complete_entry(&self.session, typed))
    }

    /// A `Hover`, or `null`.
    pub fn hover(&mut self, text: &str, at: usize) -> String {
        let offsets = Offsets::of(text);
        let hover = self.edit(text, |document, host| document.hover(offsets.in_bytes(at), host));
        json!(hover.map(|(range, markdown)| offsets.placed(&range, json!({ "markdown": markdown }))))
            .to_string()
    }

    /// `None` if it has a syntax error.
    pub fn format(&mut self, text: &str) -> Option<String> {
        self.edit(text, |document, _| document.format())
    }
}

impl Playground {
    fn edit<T>(&mut self, text: &str, ask: impl FnOnce(Document, &mut Worker) -> T) -> T {
        let mut session = self.blank.clone().with_timeout(TIMEOUT);
        session.budget_mut().watcher = None;
        ask(Document { path: SCRIPT.as_ref(), text, session: &session }, &mut self.worker)
    }
}
